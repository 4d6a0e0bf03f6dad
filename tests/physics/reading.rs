use tickframe::Impact;
use tickframe::prelude::*;

use crate::rig::*;

fn impacts_in(rig: &mut Rig, ticks: u32) -> Vec<Impact> {
    let each = (0..ticks).flat_map(|_| {
        rig.run(1);
        Vec::from_iter(rig.0.world().impacts(1.0))
    });
    each.collect()
}

#[test]
fn a_box_on_a_slope_is_held_by_its_weight_and_knows_its_sensor() {
    let mut rig = Rig::new();
    let slope = rig.spawn(
        Body::fixed(Shape::circle(0.1))
            .with(Shape::rect(9.0, 1.0))
            .angle(0.3),
    );
    let zone = rig.spawn(Body::fixed(Shape::circle(0.2)).at(-0.3, 1.0).sensor(true));
    let block = rig.spawn(
        block()
            .pose(Pose::new(Vec2::from_angle(0.3).perp(), 0.3))
            .density(3.0),
    );
    for ticks in [20, 100] {
        rig.run(ticks);
        let [solid, sensed] = Vec::from_iter(rig.body(block).touches())[..] else {
            panic!("it touches two things");
        };
        assert_eq!(
            (solid.other, solid.collider, solid.other_collider),
            (slope, 0, 1)
        );
        assert_at(solid.force, vec2(0.0, 3.0 * G), 0.03 * G);
        assert_at(solid.normal, Vec2::from_angle(0.3).perp(), 0.01);
        assert_eq!(
            (sensed.other, sensed.sensor, sensed.force),
            (zone, true, Vec2::ZERO)
        );
        assert_eq!(
            rig.body(slope).touches().next().unwrap().force,
            -solid.force
        );
    }
    rig.world().remove(slope).unwrap();
    assert_eq!(rig.body(block).touches().count(), 1);
}

#[test]
fn a_contact_an_impact_and_a_ray_name_the_collider_that_was_hit() {
    for restitution in [0.0, 1.0] {
        let mut rig = Rig::weightless();
        let limb = |y: f32| Collider::new(Shape::rect(1.0, 1.0)).at(0.0, y);
        let figure = rig.spawn(
            Body::fixed(limb(0.0))
                .with(limb(2.0))
                .with(limb(4.0))
                .restitution(restitution),
        );
        let hit = rig
            .0
            .world()
            .cast_ray(vec2(5.0, 4.0), vec2(0.0, 4.0), Filter::SOLID);
        assert_eq!(hit.unwrap().unwrap().collider, 2);
        let shot = rig.spawn(
            ball()
                .at(-3.0, 2.0)
                .velocity(7.0, 0.0)
                .restitution(restitution),
        );
        let impact = impacts_in(&mut rig, 60)[0];
        assert_eq!(
            (impact.other(shot), impact.collider_a + impact.collider_b),
            (Some(figure), 1)
        );
        let impulse = (1.0 + restitution) * 7.0 * rig.body(shot).mass();
        assert_at(vec2(impact.speed, impact.impulse), vec2(7.0, impulse), 0.1);
        assert_at(impact.point, vec2(-0.5, 2.0), 0.05);
        let contact = rig.contacts()[0];
        assert_eq!(
            (contact.a, contact.collider_a, contact.collider_b),
            (figure, 1, 0)
        );
        assert_near(contact.impulse, impulse, 0.1);
    }
}

#[test]
fn a_pole_that_topples_makes_an_impact_at_its_tip_though_it_never_left_the_floor() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    let pole = rig.spawn(
        Body::dynamic(Shape::rect(0.2, 4.0))
            .at(0.0, 2.01)
            .angle(-0.1)
            .friction(2.0),
    );
    let first = impacts_in(&mut rig, 240)[0];
    assert_eq!(rig.edges(pole, floor)[..1], [true]);
    // Its tip has the speed that the fall of its centre gives a rod about its foot.
    assert_near(first.speed, (3.0 * G * 4.0).sqrt(), 1.0);
    assert!(
        first.point.x > 2.0 && first.other(floor) == Some(pole),
        "{first:?}"
    );
}

#[test]
fn resting_and_rolling_are_no_impacts() {
    let mut rig = Rig::new();
    rig.floor();
    rig.spawn(ball().at(-90.0, 0.5).velocity(20.0, 0.0).spin(-40.0));
    for level in [0.5, 1.5, 2.5] {
        rig.spawn(block().at(0.0, level).density(50.0));
    }
    assert_eq!(impacts_in(&mut rig, 120), []);
}

#[test]
fn a_stale_id_is_reported_with_its_name_and_the_line_that_used_it() {
    let mut world = World::new();
    let coin = world.spawn(ball().name("gold coin")).unwrap();
    world.remove(coin).unwrap();
    world.spawn(ball().name("the slot's next body")).unwrap();
    let (first, line) = (world.body(coin).unwrap_err(), line!());
    let second = world.remove(coin).unwrap_err();
    for (error, line) in [(first, line), (second, line + 1)] {
        let message = error.to_string();
        assert!(message.contains("\"gold coin\""), "{message}");
        assert!(
            message.contains(&format!("{}:{line}:", file!())),
            "{message}"
        );
    }
}
