//! Ragdolls and loose chains land without being flung, and come to rest.

use tickframe::Rng;
use tickframe::prelude::*;

use crate::linkages::*;
use crate::rig::*;
use crate::support::*;

fn any_pose(rng: &mut Rng, height: f32) -> Pose {
    Pose::new(vec2(rng.range(-0.3..0.3), height), rng.range(-3.1..3.1))
}

fn require_sleep(rig: &mut Rig, seconds: u32) -> Result<(), String> {
    require(seconds_until_asleep(rig, seconds).is_some(), || {
        format!("awake after {seconds} s")
    })
}

#[test]
fn a_dropped_ragdoll_falls_asleep() {
    for_seeds(30, |rng| {
        let mut rig = Rig::new();
        any_rate(&mut rig, rng);
        rig.floor();
        let height = rng.range(1.5..6.0);
        ragdoll(
            &mut rig,
            any_pose(rng, height),
            vec2(rng.range(-4.0..4.0), 0.0),
        );
        require_sleep(&mut rig, 12)
    });
}

#[test]
fn a_heap_of_ragdolls_falls_asleep_in_the_open_and_in_a_shaft() {
    for_seeds(6, |rng| {
        let mut rig = Rig::new();
        rig.floor();
        let half_width = pick(rng, &[2.0, 50.0]);
        for x in [-half_width, half_width] {
            rig.spawn(Body::fixed(Shape::rect(0.5, 40.0)).at(x, 20.0));
        }
        for index in 0..8_u8 {
            ragdoll(
                &mut rig,
                any_pose(rng, 1.5 + 2.6 * f32::from(index)),
                Vec2::ZERO,
            );
        }
        require_sleep(&mut rig, 30)
    });
}

#[test]
fn two_bodies_that_lean_on_the_limit_of_their_hinge_sleep_where_they_lie() {
    for_seeds(60, |rng| {
        let mut rig = Rig::new();
        rig.floor();
        let (size, height) = (
            vec2(rng.range(0.2..0.6), rng.range(0.05..0.2)),
            rng.range(0.3..0.5),
        );
        let trunk = rig.spawn(Body::dynamic(Shape::rect(0.3, 0.3)).at(0.0, 0.35));
        let limb = Body::dynamic(Shape::rect(size.x, size.y)).at(0.15 + size.x / 2.0, height);
        let (limb, limit) = (rig.spawn(limb), rng.range(0.1..0.6));
        rig.join(Joint::revolute(trunk, limb, vec2(0.15, height)).limits(-limit, limit));
        require_sleep(&mut rig, 5)
    });
}

#[test]
fn a_chain_that_lands_in_a_knot_falls_asleep() {
    for_seeds(30, |rng| {
        let mut rig = Rig::new();
        rig.floor();
        let step = Vec2::from_angle(rng.range(0.7..1.55)) * pick(rng, &[0.25, 0.5, 1.0]);
        links(
            &mut rig,
            2 + rng.below(18) as u16,
            Vec2::Y,
            step,
            Joint::revolute,
        );
        require_sleep(&mut rig, 15)
    });
}

#[test]
fn a_ragdoll_that_lands_hard_is_not_flung() {
    for_seeds(60, |rng| {
        let mut rig = Rig::new();
        let hz = any_rate(&mut rig, rng);
        rig.floor();
        ragdoll(
            &mut rig,
            any_pose(rng, 2.0),
            vec2(0.0, -rng.range(3.0..28.0)),
        );
        let (start, mut lowest) = (energy(&rig), f32::MAX);
        for _ in 0..2 * hz {
            rig.run(1);
            lowest = lowest.min(energy(&rig));
            let gain = (energy(&rig) - lowest) / start;
            require(gain < 0.1, || {
                format!("{hz} Hz: it got back {gain} of its energy")
            })?;
        }
        Ok(())
    });
}

#[test]
fn a_limb_that_is_teleported_draws_its_ragdoll_along_gently() {
    let mut rig = Rig::weightless();
    let doll = ragdoll(&mut rig, Pose::default(), Vec2::ZERO);
    let beside = rig.at(doll[9]) + vec2(0.5, 0.0);
    rig.edit(doll[9]).teleport(beside);
    rig.run(30);
    for joint in rig.0.world().joints() {
        assert_at(joint.anchors()[0], joint.anchors()[1], 0.005);
    }
    assert!(
        doll.iter()
            .all(|limb| rig.body(*limb).velocity().length() < 3.0)
    );
}

#[test]
fn a_seesaw_that_slept_tips_however_slowly_once_a_weight_is_taken_off() {
    let mut rig = Rig::new();
    let post = post(&mut rig);
    let plank = rig.spawn(Body::dynamic(Shape::rect(4.0, 0.2)).density(50.0));
    rig.join(Joint::revolute(post, plank, Vec2::ZERO).limits(-0.3, 0.3));
    let weights = [-1.0, 1.0].map(|x| rig.spawn(Body::dynamic(Shape::rect(0.5, 0.5)).at(x, 0.35)));
    assert!(seconds_until_asleep(&mut rig, 5).is_some());
    rig.world().remove(weights[0]).unwrap();
    assert!(seconds_until_asleep(&mut rig, 15).is_some());
    assert_near(rig.body(plank).angle(), -0.3, 0.01);
}
