//! Ropes and springs whose length changes.

use tickframe::prelude::*;

use crate::fluids::settle;
use crate::rig::*;
use crate::support::*;

fn hang(rig: &mut Rig, load: Body) -> (BodyId, JointId) {
    let (hook, load) = (post(rig), rig.spawn(load));
    (
        load,
        rig.join(Joint::rope(hook, load, Vec2::ZERO, rig.at(load))),
    )
}

fn wind(rig: &mut Rig, rope: JointId, speed: f32) {
    let world = rig.world();
    let length = world.joint(rope).unwrap().length() - speed / world.tick_hz() as f32;
    world.set_length(rope, length).unwrap();
    rig.run(1);
}

#[test]
fn a_winch_moves_its_load_at_its_own_speed_and_bears_its_weight() {
    for_seeds(24, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        let speed = pick(rng, &[-2.0, -0.3, 0.05, 1.0, 4.0, 9.0]);
        let mass = pick(rng, &[0.1, 500.0]);
        let (load, rope) = hang(&mut rig, block().density(mass).at(0.0, -20.0));
        for tick in 0..2 * hz {
            wind(&mut rig, rope, speed);
            let (moves, height) = (rig.body(load).velocity().y, rig.at(load).y);
            let rope = rig.world().joint(rope).unwrap();
            let (lag, pull) = (height + rope.length(), rope.force().y / (mass * G));
            let is_steady =
                (moves - speed).abs() < 0.01 && lag.abs() < 0.005 && (pull - 1.0).abs() < 0.1;
            require(tick < 3 * hz / 2 || is_steady, || {
                format!("{moves} for {speed} at {hz} Hz, off by {lag}, with {pull} of its weight")
            })?;
        }
        Ok(())
    });
}

#[test]
fn a_whirling_load_keeps_its_angular_momentum_as_the_rope_shortens() {
    for step in [0.02, 2.0] {
        let mut rig = Rig::weightless();
        let (load, rope) = hang(&mut rig, ball().at(4.0, 0.0).velocity(0.0, 2.0));
        for _ in 0..(2.0_f32 / step).round() as u32 {
            wind(&mut rig, rope, step / DT);
        }
        rig.run(75);
        assert_near(rig.at(load).perp_dot(rig.body(load).velocity()), 8.0, 0.2);
        assert!(rig.at(load).length() < 2.01);
    }
}

#[test]
fn one_large_change_flings_nothing_and_the_same_length_wakes_nothing() {
    let mut rig = Rig::new();
    let (load, rope) = hang(&mut rig, block().at(0.0, -8.0));
    assert!(settle(&mut rig, load, 5));
    rig.world().set_length(rope, 3.0).unwrap();
    for _ in 0..240 {
        wind(&mut rig, rope, 0.0);
        assert!(rig.at(load).y < -2.98);
    }
    assert_near(rig.at(load).y, -3.0, 0.005);
    assert!(rig.body(load).is_asleep());
}

#[test]
fn a_winch_drags_a_crate_and_stalls_when_that_meets_a_wall() {
    let mut rig = Rig::new();
    rig.spawn(Body::fixed(Shape::rect(40.0, 1.0)).at(0.0, -1.0));
    rig.spawn(Body::fixed(Shape::rect(1.0, 4.0)).at(3.0, 0.0));
    let (load, rope) = hang(&mut rig, block().at(8.0, 0.0));
    (0..120).for_each(|_| wind(&mut rig, rope, 1.0));
    assert_at(rig.body(load).velocity(), Vec2::NEG_X, 0.02);
    (0..240).for_each(|_| wind(&mut rig, rope, 1.0));
    assert_near(rig.at(load).x, 4.0, 0.1);
    assert!(settle(&mut rig, load, 5));
    assert_near(rig.at(load).x, 4.0, 0.1);
    rig.world().unjoin(rope).unwrap();
    assert!(settle(&mut rig, load, 5));
    assert_near(rig.at(load).x, 4.0, 0.1);
}

#[test]
fn a_winch_lifts_a_heavy_load_by_a_light_hook() {
    let mut rig = Rig::new();
    let (hook, rope) = hang(&mut rig, block().at(0.0, -8.0));
    let load = rig.spawn(block().density(50.0).at(0.0, -10.0));
    rig.join(Joint::rope(hook, load, rig.at(hook), rig.at(load)));
    (0..180).for_each(|_| wind(&mut rig, rope, 1.0));
    assert_near(rig.at(load).y, -7.0, 0.1);
    assert!(settle(&mut rig, load, 10));
    assert_near(rig.at(load).y, -7.0, 0.05);
}

#[test]
fn a_spring_takes_a_new_rest_length_and_a_hinge_none() {
    let mut rig = Rig::weightless();
    let (hook, load) = (post(&mut rig), rig.spawn(ball().at(2.0, 0.0)));
    let spring = rig.join(Joint::spring(
        hook,
        load,
        Vec2::ZERO,
        vec2(2.0, 0.0),
        20.0,
        6.0,
    ));
    rig.world().set_length(spring, 3.0).unwrap();
    rig.run(240);
    assert_near(rig.at(load).x, 3.0, 0.005);
    assert!(rig.world().set_length(spring, -1.0).is_err());
    let hinge = rig.join(Joint::revolute(hook, load, Vec2::ZERO));
    let refusal = rig.world().set_length(hinge, 1.0).unwrap_err();
    assert!(refusal.to_string().contains("rope"));
}
