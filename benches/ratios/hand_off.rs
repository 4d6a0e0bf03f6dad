//! Reading the poses from rapier and handing them over, beside the obvious way to do that.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::Duration;

use rapier2d::prelude as rp;

use crate::plan::Plan;
use crate::stages::{FIRST_TICKS, Stages};
use crate::table::{Row, Target, mean_step, time};

const BODIES: u32 = 2_000;
const TICKS: usize = 120;
const ROUNDS: usize = 15;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let plan = Plan::pile(BODIES)?;
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..ROUNDS).map(|_| round(&plan)).collect();
    Ok(vec![Row::timed(
        "Hand-off of 2,000 poses",
        mean_step(&ours),
        ("a new map, unbounded channel", mean_step(&theirs)),
        Target::AsFast(2.0),
    )])
}

fn round(plan: &Plan) -> (Vec<Duration>, Vec<Duration>) {
    let (mut stages, mut bare) = (Stages::new(plan), plan.bare());
    let (sender, receiver) = crossbeam_channel::unbounded();
    // Each side follows a step of its own, and finds the caches as that left them.
    let turns = (0..TICKS).map(|_| {
        let ours = stages.tick().hand_off;
        bare.step();
        let theirs = time(|| {
            sender.send(poses(&bare)).ok();
            black_box(receiver.try_recv().ok());
        });
        (ours, theirs)
    });
    let times = turns.skip(FIRST_TICKS).collect();
    assert!(stages.awake() * 100 >= BODIES as usize * 99, "it sleeps");
    times
}

fn poses(world: &rp::PhysicsWorld) -> HashMap<rp::RigidBodyHandle, rp::Pose> {
    let mut poses = HashMap::with_capacity(world.bodies.len());
    let awake = world.islands.active_bodies();
    poses.extend(awake.map(|handle| (handle, *world.bodies[handle].position())));
    poses
}
