//! The list of contacts that a tick reads.

use std::collections::HashSet;

use crate::rig::*;
use tickframe::Rng;
use tickframe::prelude::*;

#[test]
fn a_hit_reports_its_point_its_normal_and_its_whole_impulse_at_any_speed() {
    for speed in [0.3, 0.7, 1.0, 1.3, 5.0, 40.0] {
        for gap in [0.5, 0.505, 0.511, 0.517] {
            let mut rig = Rig::weightless();
            let floor = rig.floor();
            let ball = rig.spawn(ball().at(2.0, 0.5 + gap).velocity(0.0, -speed));
            rig.run(130);
            let [contact] = rig.contacts() else {
                panic!("{:?}", rig.contacts());
            };
            assert!(contact.began && !contact.sensor);
            assert_eq!((contact.a, contact.b), (floor, ball));
            assert_at(contact.point, vec2(2.0, 0.0), 0.01);
            assert_at(contact.normal, Vec2::Y, 1e-3);
            let momentum = rig.body(ball).mass() * speed;
            // The last 0.1 m/s of a blow is not waited for.
            assert_near(contact.impulse, momentum, 0.1 * rig.body(ball).mass());
        }
    }
}

#[test]
fn a_bounce_is_a_beginning_and_then_an_end() {
    let mut rig = Rig::weightless();
    let ball = rig.spawn(ball().at(0.0, 2.0).velocity(0.0, -6.0).restitution(2.0));
    let floor = rig.floor();
    rig.run(60);
    assert_eq!(rig.edges(ball, floor), [true, false]);
    let hit = rig.contacts()[0];
    assert_at(hit.normal, Vec2::NEG_Y, 1e-3);
    assert_near(hit.impulse, 12.0 * rig.body(ball).mass(), 0.1);
}

#[test]
fn several_colliders_make_one_contact_that_outlasts_a_change_of_colliders() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    let leg = |x| Collider::new(Shape::rect(0.2, 1.0)).at(x, 0.0);
    let table = rig.spawn(Body::dynamic(leg(-1.0)).with(leg(1.0)).at(0.0, 1.0));
    rig.run(60);
    assert_near(rig.contacts()[0].point.x, 0.0, 0.1);
    rig.edit(table)
        .set_colliders([leg(-2.0), leg(0.0), leg(2.0)]);
    rig.run(60);
    assert_eq!(rig.edges(table, floor), [true]);
}

#[test]
fn removing_a_body_ends_its_contacts_even_if_its_slot_is_reused_at_once() {
    let mut rig = Rig::new();
    let floor = rig.floor();
    let zone = rig.spawn(Body::fixed(Shape::circle(3.0)).sensor(true));
    let old = rig.spawn(block().at(0.0, 0.5));
    rig.run(60);
    rig.world().remove(old).unwrap();
    let new = rig.spawn(block().at(0.0, 0.5));
    rig.run(3);
    for other in [floor, zone] {
        assert_eq!(rig.edges(other, old), [true, false]);
        assert_eq!(rig.edges(other, new), [true]);
    }
}

#[test]
fn a_sensor_reports_a_body_and_does_not_slow_it() {
    for speed in [3.0, 300.0] {
        let mut rig = Rig::weightless();
        let ball = rig.spawn(ball().velocity(speed, 0.0));
        let gate = rig.spawn(Body::fixed(Shape::rect(0.1, 4.0)).at(2.5, 0.0).sensor(true));
        rig.run(90);
        assert_eq!(rig.edges(ball, gate), [true, false]);
        assert!(rig.contacts().iter().all(|c| c.sensor && c.impulse == 0.0));
        assert_near(rig.contacts()[0].point.x, 2.5, 0.06);
        assert_near(rig.at(ball).x, speed * 1.5, 0.01);
    }
}

#[test]
fn a_kinematic_body_meets_fixed_and_kinematic_ones() {
    let mut rig = Rig::new();
    let mover = rig.spawn(Body::kinematic(Shape::circle(0.5)).velocity(5.0, 0.0));
    let others = [
        rig.spawn(Body::fixed(Shape::circle(0.5)).at(2.0, 0.0).sensor(true)),
        rig.spawn(
            Body::kinematic(Shape::circle(0.5))
                .at(4.0, 0.0)
                .sensor(true),
        ),
        rig.spawn(Body::fixed(Shape::circle(0.5)).at(6.0, 0.0)),
        rig.spawn(Body::kinematic(Shape::circle(0.5)).at(8.0, 0.0)),
    ];
    rig.run(150);
    for other in others {
        assert_eq!(rig.edges(mover, other), [true, false]);
    }
    assert_eq!(rig.at(others[3]), vec2(8.0, 0.0));
}

#[test]
fn beginnings_and_ends_alternate_for_every_pair_while_bodies_come_and_go() {
    let (mut rig, mut rng) = (Rig::new(), Rng::new(5));
    let bowl = [
        vec2(-6.0, 9.0),
        vec2(-3.0, 0.0),
        vec2(3.0, 0.0),
        vec2(6.0, 9.0),
    ];
    let mut living = vec![
        rig.spawn(Body::fixed(Shape::chain(bowl))),
        rig.spawn(Body::fixed(Shape::circle(2.0)).sensor(true)),
    ];
    for _ in 0..500 {
        let body = if rng.chance(0.5) { ball() } else { block() };
        living.push(rig.spawn(body.at(rng.range(-3.0..3.0), rng.range(1.0..8.0))));
        let victim = 2 + rng.below(30) as usize;
        if victim < living.len() {
            rig.world().remove(living.swap_remove(victim)).unwrap();
        }
        rig.run(1 + rng.below(3));
    }
    for body in living {
        rig.world().remove(body).unwrap();
    }
    rig.run(2);
    let mut touching = HashSet::new();
    for contact in rig.contacts() {
        let pair = (contact.a, contact.b);
        let changed = if contact.began {
            touching.insert(pair)
        } else {
            touching.remove(&pair)
        };
        assert!(changed && contact.point.is_finite() && contact.normal.is_normalized());
    }
    assert!(touching.is_empty() && rig.contacts().len() > 1000);
}

#[test]
fn a_contact_just_before_a_pause_waits_for_time_to_pass() {
    let mut rig = Rig::weightless();
    let (hero, coin) = (rig.spawn(ball()), rig.spawn(block().sensor(true)));
    rig.run(1);
    rig.paused_tick();
    rig.paused_tick();
    assert_eq!(rig.contacts(), []);
    rig.run(3);
    assert_eq!(rig.edges(hero, coin), [true]);
}

#[test]
fn an_impact_is_listed_once_with_all_its_impulse_at_whatever_moment_of_a_step_it_comes() {
    for (shape, speed) in [
        (Shape::circle(0.5), 1.5),
        (Shape::rect(1.0, 1.0), 1.4),
        (Shape::rect(1.0, 1.0), 6.0),
    ] {
        for phase in 0..100_u8 {
            let mut rig = Rig::weightless();
            rig.floor();
            let height = 0.6 + speed * DT * f32::from(phase) / 100.0;
            let body = rig.spawn(
                Body::dynamic(shape.clone())
                    .at(0.0, height)
                    .velocity(0.0, -speed),
            );
            let mut impacts = Vec::new();
            for _ in 0..20 {
                rig.run(1);
                impacts.extend(rig.0.world().impacts(0.1));
            }
            assert_eq!(impacts.len(), 1, "{shape:?}, phase {phase}: {impacts:?}");
            assert_near(impacts[0].speed, speed, 0.1 * speed);
            assert_near(
                impacts[0].impulse / rig.body(body).mass(),
                speed,
                0.1 * speed,
            );
        }
    }
}

#[test]
fn a_pole_that_topples_slams_once() {
    for push in 0..40_u8 {
        let mut rig = Rig::new();
        rig.floor();
        let spin = -0.5 - f32::from(push) / 200.0;
        rig.spawn(
            Body::dynamic(Shape::rect(0.2, 4.0))
                .at(0.0, 2.0)
                .velocity(-2.0 * spin, 0.0)
                .spin(spin),
        );
        let slams = (0..240).map(|_| {
            rig.run(1);
            rig.0.world().impacts(1.5).count()
        });
        assert_eq!(slams.sum::<usize>(), 1, "push {push}");
    }
}
