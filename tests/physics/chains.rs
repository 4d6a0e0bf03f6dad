//! Chains and beams keep their length and shape, and nothing that is jointed gains energy.

use tickframe::Rng;
use tickframe::prelude::*;

use crate::linkages::*;
use crate::rig::*;
use crate::support::*;

/// The greatest value after any of so many ticks.
fn greatest(rig: &mut Rig, ticks: u32, measure: impl Fn(&Rig) -> f32) -> f32 {
    let values = (0..ticks).map(|_| {
        rig.run(1);
        measure(rig)
    });
    values.fold(f32::MIN, f32::max)
}

#[test]
fn a_wrecking_ball_keeps_its_reach_and_gains_no_energy() {
    for (hz, ratio) in [
        (60, 30.0),
        (60, 251.0),
        (60, 707.0),
        (30, 251.0),
        (144, 1000.0),
    ] {
        let mut rig = Rig::new();
        rig.world().set_tick_hz(hz.into()).unwrap();
        let ball = wrecking_ball(&mut rig, ratio);
        let (start, fall) = (energy(&rig), rig.body(ball).mass() * G * 3.0);
        for _ in 0..15 * hz {
            rig.run(1);
            let (reach, gain) = (rig.at(ball).length(), (energy(&rig) - start) / fall);
            assert!(
                reach < 3.15 && gain < 0.001,
                "{ratio} to 1, {hz} Hz: {reach} m, {gain}"
            );
        }
    }
}

#[test]
fn a_hanging_chain_of_any_length_stretches_by_under_a_hundredth() {
    for count in [10, 100, 500] {
        let mut rig = Rig::new();
        let (_, last) = hung_links(&mut rig, count, vec2(0.0, -0.1), Joint::revolute);
        let length = -rig.at(last).y;
        let longest = greatest(&mut rig, 120, |rig| -rig.at(last).y);
        assert_near(longest, length, 0.01 * length);
    }
}

#[test]
fn a_beam_of_welded_planks_sags_by_under_a_fiftieth() {
    for count in [2, 6, 10, 20] {
        let mut rig = Rig::new();
        let (_, tip) = hung_links(&mut rig, count, Vec2::X, Joint::weld);
        let sag = greatest(&mut rig, 300, |rig| -rig.at(tip).y);
        assert!(sag < 0.02 * f32::from(count), "{count} planks: {sag} m");
    }
}

#[test]
fn max_substeps_trades_stiffness_for_speed_and_substeps_stay_the_least() {
    let stretch = |substeps: u32, most: u32| {
        let mut rig = Rig::new();
        rig.world().set_substeps(substeps).unwrap();
        rig.world().set_max_substeps(most).unwrap();
        let (_, last) = hung_links(&mut rig, 100, vec2(0.0, -0.1), Joint::revolute);
        greatest(&mut rig, 120, |rig| -rig.at(last).y - 9.95)
    };
    // A joint gives with the square of the substep.
    assert_near(stretch(4, 4) / stretch(4, 8), 4.0, 0.5);
    assert_near(stretch(4, 64) / stretch(40, 40), 4.0, 0.5);
    // Four times the world's substeps give an assembly twice its own.
    assert_near(stretch(4, 64) / stretch(16, 64), 4.0, 0.5);

    let mut world = World::new();
    let refusal = world.set_max_substeps(3).unwrap_err().to_string();
    assert!(refusal.contains("max_substeps"), "{refusal}");
    world.set_max_substeps(4).unwrap();
    world.set_substeps(6).unwrap();
    assert_eq!(world.max_substeps(), 6);
}

#[test]
fn a_light_bridge_carries_a_load_of_hundreds_of_planks() {
    let mut rig = Rig::new();
    let (_, last) = hung_links(&mut rig, 10, vec2(0.5, 0.0), Joint::revolute);
    let post = post(&mut rig);
    rig.join(Joint::revolute(last, post, vec2(5.0, 0.0)));
    let cargo = rig.spawn(block().at(2.5, 1.5).density(15.0));
    assert!(greatest(&mut rig, 600, |rig| -rig.at(cargo).y) < 0.3);
}

#[test]
fn a_spring_gains_no_energy_from_the_substeps_of_what_lies_on_it() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let tray = rig.spawn(
        Body::dynamic(Shape::rect(4.0, 0.5))
            .lock_rotation(true)
            .can_sleep(false),
    );
    rig.join(Joint::wheel(post, tray, Vec2::ZERO, Vec2::Y, 200.0, 0.0));
    links(
        &mut rig,
        12,
        vec2(-1.5, 0.275),
        vec2(0.25, 0.0),
        Joint::revolute,
    );
    let first = greatest(&mut rig, 120, |rig| -rig.at(tray).y);
    rig.run(1200);
    assert!(greatest(&mut rig, 120, |rig| -rig.at(tray).y) < 1.02 * first);
}

/// A spring between two bodies' centres.
struct Spring {
    ends: [BodyId; 2],
    joint: JointId,
    stiffness: f32,
    length: f32,
}

/// Bodies of masses up to 1,000 to 1 over a floor, in a chain or a tree of any joints.
fn any_linkage(rig: &mut Rig, rng: &mut Rng) -> Vec<Spring> {
    let (is_tree, ratio) = (rng.chance(0.5), pick(rng, &[1.0, 30.0, 1000.0]));
    let restitution = pick(rng, &[0.0, 0.0, 0.6]);
    let root = Body::dynamic(Shape::circle(0.2)).at(0.0, rng.range(2.0..5.0));
    let mut bodies = vec![rig.spawn(root)];
    if rng.chance(0.6) {
        rig.edit(bodies[0]).set_body_type(BodyType::Fixed);
    }
    let mut springs = Vec::new();
    for _ in 0..2 + rng.below(12) {
        let parent = if is_tree {
            pick(rng, &bodies)
        } else {
            bodies[bodies.len() - 1]
        };
        let from = rig.at(parent);
        let to = from + Vec2::from_angle(rng.range(-0.5..3.6)) * 0.6;
        if to.y < 0.5
            || bodies
                .iter()
                .any(|other| rig.at(*other).distance(to) < 0.55)
        {
            continue;
        }
        let body = Body::dynamic(any_shape(rng, 0.25))
            .pose(to)
            .restitution(restitution);
        let body = rig.spawn(body.velocity(rng.range(-1.0..1.0), 0.0));
        let mass = 0.1 * pick(rng, &[1.0, 1.0, ratio]);
        rig.edit(body).set_mass(mass);
        let (middle, stiffness) = (from.midpoint(to), mass * rng.range(20.0..200.0));
        let kind = rng.below(8);
        let mut joint = match kind {
            0 => Joint::spring(parent, body, from, to, stiffness, 0.0),
            1 => Joint::rope(parent, body, from, to),
            2 => Joint::weld(parent, body, middle),
            3 => Joint::prismatic(parent, body, middle, to - from).limits(-0.05, 0.3),
            4 | 5 => Joint::revolute(parent, body, middle).limits(-0.8, 0.5),
            _ => Joint::revolute(parent, body, middle),
        };
        if rng.chance(0.2) {
            joint = joint.break_force(mass * G * rng.range(0.5..20.0));
        }
        let joint = rig.join(joint);
        springs.extend((kind == 0).then_some(Spring {
            ends: [parent, body],
            joint,
            stiffness,
            length: 0.6,
        }));
        bodies.push(body);
    }
    springs
}

#[test]
fn no_chain_or_tree_of_any_joints_and_masses_gains_energy() {
    for_seeds(200, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        rig.floor();
        let springs = any_linkage(&mut rig, rng);
        let total = |rig: &Rig| {
            let whole = springs
                .iter()
                .filter(|it| rig.0.world().joint(it.joint).is_ok());
            let stored = whole.map(|spring| {
                let stretch =
                    rig.at(spring.ends[0]).distance(rig.at(spring.ends[1])) - spring.length;
                spring.stiffness * stretch * stretch / 2.0
            });
            energy(rig) + stored.sum::<f32>()
        };
        let start = total(&rig);
        // A body that rapier stops at the floor within a step has the speed of a whole step's fall.
        let unfallen = |rig: &Rig| {
            let bodies = rig.0.world().bodies();
            let momenta = bodies.map(|body| body.mass() * -body.velocity().y.min(0.0));
            momenta.sum::<f32>() * G / hz as f32
        };
        let most = greatest(&mut rig, 6 * hz, |rig| total(rig) - unfallen(rig));
        require(most <= 1.01 * start, || {
            format!("{hz} Hz: {} times its energy", most / start)
        })
    });
}
