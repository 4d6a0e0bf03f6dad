//! What is drawn between two snapshots, when those between them are dropped.

use std::f32::consts::{PI, TAU};

use tickframe::prelude::*;
use tickframe::{Error, FnGame, Harness, Link, Result};

use crate::support::*;

/// Seven or so ticks a frame through a triple buffer, so that most snapshots are dropped.
fn dropping(
    world: World,
    tick: impl FnMut(&mut Tick) -> Result<()> + Send + 'static,
) -> Result<Harness<FnGame>> {
    let options = at_fps(8.3).link(Link::Triple);
    let mut harness = Harness::new(Simulation::from_fn(world, tick), options)?;
    // A late tick makes the delay long, so that frames fall well between snapshots.
    harness.set_timer_lateness(ms(0)..=ms(40));
    Ok(harness)
}

fn ball() -> Body {
    Body::dynamic(Shape::circle(0.5))
}

fn turn_between(from: f32, to: f32) -> f32 {
    (to - from + PI).rem_euclid(TAU) - PI
}

#[test]
fn teleport_is_not_interpolated_when_its_snapshot_is_dropped() -> Result<()> {
    for when in 20..36 {
        let mut world = weightless(60.0)?;
        let body = world.spawn(ball())?;
        let mut harness = dropping(world, move |tick| {
            if tick.number == when {
                tick.world.body_mut(body)?.teleport(vec2(100.0, 0.0));
            }
            Ok(())
        })?;
        let mut places = Vec::new();
        harness.run(secs(1), |frame| {
            places.push(frame.body(body).unwrap().pose.position.x)
        })?;
        places.dedup();
        assert_eq!(places, [0.0, 100.0]);
        assert!(harness.report().stats.snapshots_dropped > 40);
    }
    Ok(())
}

#[test]
fn a_spawned_body_is_first_drawn_on_its_own_path() -> Result<()> {
    let mut harness = dropping(weightless(60.0)?, |tick| {
        let lane = tick.number as f32 * 2.0;
        tick.world
            .spawn(ball().at(50.0, lane).velocity(3.0, 0.0).tag(tick.number))?;
        Ok(())
    })?;
    let mut seen = 0;
    harness.run(secs(1), |frame| {
        for body in frame.bodies() {
            assert!(body.pose.position.x >= 50.0);
            assert_eq!(body.pose.position.y, body.tag as f32 * 2.0);
            seen += 1;
        }
    })?;
    assert!(seen > 100);
    Ok(())
}

#[test]
fn a_reused_slot_is_not_interpolated_and_the_old_id_is_an_error() -> Result<()> {
    let mut world = weightless(60.0)?;
    let first = world.spawn(ball())?;
    let mut current = first;
    let mut harness = dropping(world, move |tick| {
        let old = current;
        tick.world.remove(old)?;
        current = tick
            .world
            .spawn(ball().at(tick.number as f32, 0.0).tag(tick.number))?;
        assert!(matches!(
            tick.world.body_mut(old),
            Err(Error::StaleBody { .. })
        ));
        Ok(())
    })?;
    harness.run(secs(2), |frame| {
        let body = frame.bodies().next().unwrap();
        assert_eq!(body.pose.position.x, body.tag as f32);
        assert_eq!(frame.body(first).is_some(), body.tag == 0);
    })
}

#[test]
fn an_angle_that_passes_pi_turns_the_short_way() -> Result<()> {
    for spin in [0.5, -0.5] {
        let mut world = weightless(10.0)?;
        let body = world.spawn(ball().angle(3.0 * f32::signum(spin)).spin(spin))?;
        let mut harness = Harness::new(Simulation::new(world, ()), at_fps(144.0))?;
        let mut angles = Vec::new();
        harness.run(secs(1), |frame| {
            angles.push(frame.body(body).unwrap().pose.angle)
        })?;
        assert!(angles[0] * angles[angles.len() - 1] < 0.0, "it passed pi");
        for pair in angles.windows(2) {
            let turn = turn_between(pair[0], pair[1]) / spin;
            assert!((-1e-5..1.1 / 144.0).contains(&turn), "{pair:?}");
        }
    }
    Ok(())
}

#[test]
fn a_fast_wheel_is_drawn_turning_in_its_true_direction() -> Result<()> {
    // Over a whole turn passes between two snapshots that arrive.
    for spin in [16.0, -16.0] {
        let mut world = weightless(240.0)?;
        let body = world.spawn(ball().spin(spin))?;
        let options = at_fps(60.0).publish_every(120);
        let mut harness = Harness::new(Simulation::new(world, ()), options)?;
        harness.run(secs(1), |_| {})?;
        let mut angles = Vec::new();
        harness.run(secs(2), |frame| {
            angles.push(frame.body(body).unwrap().pose.angle)
        })?;
        assert_eq!(angles.len(), 120);
        for pair in angles.windows(2) {
            let turn = turn_between(pair[0], pair[1]);
            assert!((turn - spin / 60.0).abs() < 0.01, "{turn}");
        }
    }
    Ok(())
}

#[test]
fn a_followed_body_is_still_on_the_screen() -> Result<()> {
    for snap in [false, true] {
        let mut world = World::new();
        let body = world.spawn(ball().at(300.0, 0.0).velocity(40.0, 25.0))?;
        world.set_camera(Camera::new(Vec2::ZERO, 10.0).follow(body).pixel_snap(snap))?;
        let mut harness = Harness::new(Simulation::new(world, ()), at_fps(144.0))?;
        harness.set_tick_cost(ms(1)..=ms(12));
        harness.run(secs(3), |frame| {
            let position = frame.body(body).unwrap().pose.position;
            let pixel = frame.viewport(1280, 720).to_screen(position);
            // Snapping draws a body at the nearest whole pixel.
            let off = (pixel - vec2(640.0, 360.0)).abs().max_element();
            assert!(off < if snap { 0.51 } else { 0.01 }, "{pixel}");
        })?;
    }
    Ok(())
}

#[test]
fn a_body_that_fell_asleep_unseen_is_drawn_at_its_final_pose() -> Result<()> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(10.0, 1.0)))?;
    let body = world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).at(0.0, 2.0).angle(0.3))?;
    let mut harness = dropping(world, |_| Ok(()))?;
    harness.run(secs(6), |_| {})?;
    let truth = harness.simulation().world().body(body)?;
    let drawn = harness.last_sample().body(body).unwrap();
    assert!(truth.is_asleep() && drawn.asleep);
    assert_eq!(drawn.pose, truth.pose());
    Ok(())
}

#[test]
fn nothing_is_interpolated_across_a_change_of_level() -> Result<()> {
    let level = |x: f32| -> Result<World> {
        let mut world = weightless(60.0)?;
        world.spawn(ball().at(x, 0.0))?;
        world.set_camera(Camera::new(vec2(x, 0.0), 5.0))?;
        Ok(world)
    };
    let mut harness = dropping(level(0.0)?, move |tick| {
        if tick.number == 30 {
            *tick.world = level(80.0)?;
        }
        Ok(())
    })?;
    let mut places = Vec::new();
    harness.run(secs(1), |frame| {
        let body = frame.bodies().next().unwrap().pose.position;
        places.push((body.x, frame.viewport(100, 100).visible().center().x));
    })?;
    places.dedup();
    assert_eq!(places, [(0.0, 0.0), (80.0, 80.0)]);
    Ok(())
}

#[test]
fn a_moving_camera_is_interpolated_with_the_bodies() -> Result<()> {
    let mut world = weightless(10.0)?;
    let body = world.spawn(ball().velocity(2.0, 0.0))?;
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    let simulation = Simulation::from_fn(world, |tick| {
        let panned = tick.world.camera().pan(vec2(0.2, 0.0));
        tick.world.set_camera(panned)
    });
    let mut places = Vec::new();
    Harness::new(simulation, at_fps(60.0))?.run(secs(2), |frame| {
        let center = frame.viewport(640, 480).visible().center();
        assert!(center.distance(frame.body(body).unwrap().pose.position) < 1e-4);
        places.push(center.x);
    })?;
    places.dedup();
    assert!(
        places.len() > 100,
        "it moves with each frame, not each tick"
    );
    Ok(())
}
