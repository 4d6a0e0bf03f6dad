use tickframe::JointType;
use tickframe::prelude::*;

use crate::linkages::hung_links;
use crate::rig::*;
use crate::support::*;

fn load(rig: &Rig, joint: JointId) -> (Vec2, f32) {
    let joint = rig.0.world().joint(joint).unwrap();
    (joint.force(), joint.torque())
}

#[test]
fn a_hanging_mass_loads_any_joint_with_its_weight_awake_or_asleep() {
    type Make = fn(BodyId, BodyId) -> Joint;
    const AT: Vec2 = vec2(0.0, -2.0);
    let kinds: [(JointType, Make); 6] = [
        (JointType::Rope, |a, b| Joint::rope(a, b, Vec2::ZERO, AT)),
        (JointType::Revolute, |a, b| {
            Joint::revolute(a, b, Vec2::ZERO)
        }),
        (JointType::Weld, |a, b| Joint::weld(a, b, Vec2::ZERO)),
        (JointType::Prismatic, |a, b| {
            Joint::prismatic(a, b, AT, Vec2::ONE).limits(0.0, 1.0)
        }),
        (JointType::Spring, |a, b| {
            Joint::spring(a, b, Vec2::ZERO, AT, 500.0, 100.0)
        }),
        (JointType::Wheel, |a, b| {
            Joint::wheel(a, b, AT, Vec2::Y, 500.0, 100.0)
        }),
    ];
    for (kind, make) in kinds {
        for (hz, can_sleep) in [(30, true), (60, false), (240, true)] {
            let mut rig = Rig::new();
            rig.world().set_tick_hz(hz.into()).unwrap();
            let (post, mass) = (
                post(&mut rig),
                rig.spawn(block().pose(AT).density(7.0).can_sleep(can_sleep)),
            );
            let joint = rig.join(make(post, mass));
            rig.run(4 * hz);
            assert_eq!(rig.body(mass).is_asleep(), can_sleep, "{kind:?}");
            assert_eq!(rig.0.world().joint(joint).unwrap().joint_type(), kind);
            assert_at(load(&rig, joint).0, vec2(0.0, 7.0 * G), 0.07 * G);
            assert_near(load(&rig, joint).1, 0.0, 0.1);
        }
    }
}

#[test]
fn an_arm_held_level_loads_its_joint_with_its_moment() {
    type Make = fn(BodyId, BodyId) -> Joint;
    let kinds: [Make; 4] = [
        |a, b| Joint::weld(a, b, Vec2::ZERO),
        |a, b| Joint::revolute(a, b, Vec2::ZERO).motor(0.0, 1e3),
        |a, b| Joint::revolute(a, b, Vec2::ZERO).limits(0.0, 1.0),
        |a, b| Joint::prismatic(a, b, Vec2::ZERO, Vec2::X),
    ];
    for make in kinds {
        let mut rig = Rig::new();
        let (post, arm) = (
            post(&mut rig),
            rig.spawn(Body::dynamic(Shape::rect(4.0, 0.5)).at(2.0, 0.0)),
        );
        let joint = rig.join(make(post, arm));
        rig.run(120);
        assert_at(load(&rig, joint).0, vec2(0.0, 2.0 * G), 0.02 * G);
        assert_near(load(&rig, joint).1, 4.0 * G, 0.04 * G);
    }
}

#[test]
fn two_ropes_share_a_weight_as_statics_says() {
    let mut rig = Rig::new();
    let (post, mass) = (post(&mut rig), rig.spawn(block().at(0.0, -3.0)));
    let ropes =
        [-4.0, 3.0].map(|x| rig.join(Joint::rope(post, mass, vec2(x, 0.0), vec2(0.0, -3.0))));
    rig.run(120);
    assert_at(load(&rig, ropes[0]).0, vec2(-4.0, 3.0) * G / 7.0, 0.01 * G);
    assert_at(load(&rig, ropes[1]).0, vec2(4.0, 4.0) * G / 7.0, 0.01 * G);
}

#[test]
fn the_joints_of_a_welded_beam_bear_all_of_its_weight() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let beams = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0].map(|y| {
        let beam = rig.spawn(Body::dynamic(Shape::rect(4.0, 0.5)).at(0.0, y));
        [-2.0, 2.0].map(|x| rig.join(Joint::weld(post, beam, vec2(x, y))))
    });
    rig.run(60);
    for [left, right] in beams.map(|welds| welds.map(|weld| load(&rig, weld))) {
        assert_at(left.0 + right.0, vec2(0.0, 2.0 * G), 0.02 * G);
        assert_near(
            left.1 + right.1 + 2.0 * (right.0.y - left.0.y),
            0.0,
            0.04 * G,
        );
    }
}

#[test]
fn a_jerk_counts_in_whichever_substep_it_comes_and_breaks_a_rope() {
    for slack in [0.50, 0.51, 0.52, 0.53, 0.54] {
        for breaks in [false, true] {
            let mut rig = Rig::weightless();
            let (post, mass) = (
                post(&mut rig),
                rig.spawn(block().at(0.0, -1.0).velocity(0.0, -3.0)),
            );
            let rope = Joint::rope(post, mass, Vec2::ZERO, Vec2::NEG_Y).length(1.0 + slack);
            let rope = rig.join(if breaks { rope.break_force(80.0) } else { rope });
            let mut impulse = 0.0;
            for _ in 0..30 {
                rig.run(1);
                impulse += rig
                    .0
                    .world()
                    .joint(rope)
                    .map_or(0.0, |rope| rope.force().y * DT);
            }
            assert_eq!(rig.0.game().broken.len(), usize::from(breaks));
            assert!(breaks || (impulse - 3.0).abs() < 0.03, "{impulse}");
        }
    }
}

#[test]
fn a_bridge_bears_a_light_load_and_breaks_under_a_heavy_one() {
    for (density, holds) in [(2.0, true), (100.0, false)] {
        let mut rig = Rig::new();
        let post = post(&mut rig);
        let point = |at: u8| vec2(at.into(), (f32::from(at) - 5.0).powi(2) / 20.0);
        let mut last = post;
        for at in 0..=10 {
            let span = point(at + 1) - point(at);
            let plank = Body::dynamic(Shape::rect(span.length(), 0.2))
                .pose(Pose::new(point(at) + span / 2.0, span.to_angle()));
            let plank = if at == 10 {
                post
            } else {
                rig.spawn(plank.density(5.0).linear_damping(1.0))
            };
            rig.join(Joint::revolute(last, plank, point(at)).break_force(600.0));
            last = plank;
        }
        let cargo = rig.spawn(block().at(5.0, 0.75).density(density));
        rig.run(1200);
        let broken = &rig.0.game().broken;
        assert_eq!((broken.is_empty(), rig.at(cargo).y > -1.0), (holds, holds));
        assert!(!holds || rig.body(cargo).is_asleep());
        assert_eq!(rig.0.world().joints().count(), 11 - broken.len());
        assert!(
            broken
                .iter()
                .all(|it| it.force.length() > 600.0 && rig.0.world().joint(it.joint).is_err())
        );
    }
}

#[test]
fn a_joint_tells_where_it_is_and_takes_new_limits() {
    let mut rig = Rig::weightless();
    let (post, slider) = (post(&mut rig), rig.spawn(block().velocity(0.6, 0.8)));
    let rail = rig.join(Joint::prismatic(post, slider, Vec2::ZERO, vec2(3.0, 4.0)));
    rig.run(60);
    let now = rig.body(slider).joints().next().unwrap();
    assert_eq!(
        (now.id(), now.bodies(), now.limits()),
        (rail, [post, slider], None)
    );
    assert_at(vec2(now.position(), now.speed()), Vec2::ONE, 1e-3);
    assert_at(now.anchors()[1], vec2(0.6, 0.8), 1e-3);

    rig.world().set_limits(rail, Some([0.0, 1.5])).unwrap();
    rig.run(120);
    assert_near(rig.at(slider).length(), 1.5, 0.01);
    rig.world().set_limits(rail, None).unwrap();
    rig.world().set_motor(rail, 1.0, 100.0).unwrap();
    rig.run(60);
    assert_near(rig.at(slider).length(), 2.5, 0.02);
    assert!(rig.world().set_limits(rail, Some([1.0, 0.0])).is_err());
    rig.world().set_break_load(rail, Some(5.0), None).unwrap();
    rig.edit(slider).apply_force(vec2(-8.0, 6.0));
    rig.run(2);
    assert_at(rig.0.game().broken[0].force, vec2(8.0, -6.0), 0.1);
}

#[test]
fn a_load_is_the_same_whenever_it_is_read_and_whatever_was_edited_since() {
    type Edit = fn(&mut Rig, JointId, BodyId);
    let edits: [Edit; 4] = [
        |rig, _, last| _ = rig.edit(last).set_velocity(vec2(9.0, 9.0)),
        |rig, _, last| rig.world().remove(last).unwrap(),
        |rig, top, _| rig.world().set_limits(top, Some([-3.0, 3.0])).unwrap(),
        |rig, _, _| rig.world().shift_origin(vec2(500.0, 0.0)).unwrap(),
    ];
    for edit in edits {
        let [early, late] = [true, false].map(|reads_first| {
            let mut rig = Rig::new();
            let (top, last) = hung_links(&mut rig, 5, vec2(0.5, 0.0), Joint::revolute);
            rig.run(40);
            let first = reads_first.then(|| load(&rig, top));
            edit(&mut rig, top, last);
            first.unwrap_or_else(|| load(&rig, top))
        });
        assert!(early.0.length() > 1.0);
        assert_eq!(early, late);
    }
}
