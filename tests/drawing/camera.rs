//! The camera eases, looks ahead, has a dead zone, shakes and turns.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Renderer, Result, Sample, Smoothing, Viewport};

use crate::maps;

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn plain() -> Camera {
    Camera::new(Vec2::ZERO, 10.0)
}

/// A ball that coasts to the right, followed by `camera`.
fn chase(tick_hz: f64, speed: f32, camera: Camera) -> Result<(World, BodyId)> {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO)?;
    world.set_tick_hz(tick_hz)?;
    let ball = world.spawn(Body::dynamic(Shape::circle(0.5)).velocity(speed, 0.0))?;
    world.set_camera(camera.follow(ball))?;
    Ok((world, ball))
}

fn still(camera: Camera) -> Result<Simulation<()>> {
    let mut world = World::new();
    world.set_camera(camera)?;
    Ok(Simulation::new(world, ()))
}

fn run<G: Game>(simulation: &mut Simulation<G>, seconds: f64) -> Result<()> {
    let ticks = (seconds * simulation.world().tick_hz()).round() as u32;
    (0..ticks).try_for_each(|_| simulation.step(&[]).map(drop))
}

fn view<G: Game>(sample: &Sample<'_, G>) -> Viewport {
    sample.viewport(100, 100)
}

fn center<G: Game>(sample: &Sample<'_, G>) -> Vec2 {
    view(sample).to_world(vec2(50.0, 50.0))
}

fn at_fps(fps: f64) -> RunOptions {
    RunOptions::new().control(Control::Fps(Some(fps)))
}

#[track_caller]
fn assert_near(got: f32, expected: f32, tolerance: f32) {
    assert!((got - expected).abs() <= tolerance, "{got}, not {expected}");
}

#[test]
fn easing_and_looking_ahead_follow_their_laws_at_any_tick_rate() -> Result<()> {
    // Each closes on `speed * time` as 1 - e^(-t / time).
    let offset = 4.0 * 0.5 * (1.0 - (-2.0_f32).exp());
    for tick_hz in [5.0, 60.0, 1000.0] {
        for (camera, expected) in [
            (plain().ease(ms(500)), 4.0 - offset),
            (plain().look_ahead(ms(500)), 4.0 + offset),
        ] {
            let mut simulation = Simulation::new(chase(tick_hz, 4.0, camera)?.0, ());
            run(&mut simulation, 1.0)?;
            assert_near(center(&simulation.sample()).x, expected, 2e-3);
        }
    }
    Ok(())
}

#[test]
fn place_size_and_angle_ease_together_and_turn_the_shorter_way() -> Result<()> {
    let mut simulation = still(plain().angle(3.0))?;
    run(&mut simulation, 0.1)?;
    let far = Camera::new(vec2(8.0, 0.0), 20.0).angle(-3.0).ease(ms(500));
    simulation.world_mut().set_camera(far)?;
    assert_eq!(simulation.world().camera(), far);
    run(&mut simulation, 0.5)?;
    let (sample, share) = (simulation.sample(), 1.0 - (-1.0_f32).exp());
    assert_near(center(&sample).x, 8.0 * share, 1e-3);
    assert_near(100.0 / view(&sample).scale(), 10.0 + 10.0 * share, 1e-3);
    let angle = 3.0 + (2.0 * PI - 6.0) * share;
    assert_near(view(&sample).angle(), angle - 2.0 * PI, 1e-3);
    Ok(())
}

#[test]
fn the_dead_zone_holds_the_view_until_the_body_reaches_its_edge() -> Result<()> {
    for (angle, half) in [(0.0, 2.0), (FRAC_PI_2, 3.0)] {
        let camera = plain().dead_zone(vec2(4.0, 6.0)).angle(angle);
        let (world, ball) = chase(20.0, 2.0, camera)?;
        Harness::new(Simulation::new(world, ()), at_fps(90.0))?.run(ms(3000), |frame| {
            let x = frame.body(ball).unwrap().pose.position.x;
            if x < half - 0.1 {
                assert_eq!(center(frame), Vec2::ZERO);
            } else if x > half + 0.1 {
                assert_near(center(frame).x, x - half, 1e-4);
            }
        })?;
    }
    Ok(())
}

#[test]
fn the_view_moves_evenly_at_any_frame_rate_and_across_a_shift_of_the_origin() -> Result<()> {
    for smoothing in [Smoothing::Interpolate, Smoothing::Extrapolate] {
        for fps in [24.0, 60.0, 144.0] {
            let camera = plain().ease(ms(200)).look_ahead(ms(300));
            let (world, ball) = chase(30.0, 6.0, camera.dead_zone(Vec2::ONE))?;
            let simulation = Simulation::from_fn(world, |tick| match tick.number % 20 {
                0 => tick.world.shift_origin(vec2(7.0, -3.0)),
                _ => Ok(()),
            });
            let options = at_fps(fps).control(Control::Smoothing(smoothing));
            let mut harness = Harness::new(simulation, options)?;
            harness.run(ms(4000), |_| {})?;
            harness.run(ms(2000), |frame| {
                let ahead = center(frame) - frame.body(ball).unwrap().pose.position;
                assert_near(ahead.x, 6.0 * (0.3 - 0.2) - 0.5, 2e-3);
                assert_near(ahead.y, 0.0, 2e-3);
            })?;
        }
    }
    Ok(())
}

#[test]
fn a_teleported_body_keeps_its_place_on_the_screen() -> Result<()> {
    let (world, ball) = chase(10.0, 2.0, plain().ease(ms(100)))?;
    let simulation = Simulation::from_fn(world, move |tick| {
        if tick.number == 25 {
            tick.world.body_mut(ball)?.teleport(vec2(300.0, 40.0));
        }
        Ok(())
    });
    let mut harness = Harness::new(simulation, at_fps(60.0))?;
    harness.run(ms(2000), |_| {})?;
    harness.run(ms(1000), |frame| {
        let ahead = frame.body(ball).unwrap().pose.position - center(frame);
        assert!(ahead.distance(vec2(0.2, 0.0)) < 2e-3, "{ahead}");
    })?;
    assert!(center(&harness.last_sample()).x > 300.0);
    Ok(())
}

#[test]
fn the_view_comes_to_rest_on_a_removed_body_and_only_then_lets_the_run_idle() -> Result<()> {
    let camera = plain().ease(ms(300)).look_ahead(ms(100));
    let (mut world, ball) = chase(60.0, 3.0, camera)?;
    world.shift_origin(vec2(-1500.0, 0.0))?;
    let simulation = Simulation::from_fn(world, move |tick| match tick.number {
        61 => tick.world.remove(ball),
        _ => Ok(()),
    });
    let mut harness = Harness::new(simulation, at_fps(60.0).idle(true))?;
    let mut last = 1500.0;
    harness.run(ms(10_000), |frame| {
        let x = center(frame).x;
        assert_near(x, std::mem::replace(&mut last, x), 0.06);
    })?;
    assert_eq!(last, harness.simulation().world().camera().center.x);
    assert_near(last, 1503.0, 0.06);
    assert!((120..300).contains(&harness.simulation().ticks()));
    Ok(())
}

#[test]
fn a_cut_ends_easing_and_shaking_and_a_clone_goes_on_alike() -> Result<()> {
    let mut simulation = Simulation::new(chase(60.0, 5.0, plain().ease(ms(400)))?.0, ());
    simulation.world_mut().shake(1.0, ms(5000))?;
    run(&mut simulation, 0.5)?;
    let mut twin = Simulation::new(simulation.world().clone(), ());
    run(&mut simulation, 0.5)?;
    run(&mut twin, 0.5)?;
    assert_eq!(view(&twin.sample()), view(&simulation.sample()));

    let mut bare = Simulation::new(chase(60.0, 5.0, plain())?.0, ());
    run(&mut bare, 1.0)?;
    assert_eq!(bare.world().state_hash(), twin.world().state_hash());
    let camera = twin.world().camera();
    twin.world_mut().cut_camera(camera)?;
    assert_eq!(view(&twin.sample()), view(&bare.sample()));
    Ok(())
}

#[test]
fn a_shake_is_the_same_at_any_tick_rate_and_dies_away() -> Result<()> {
    let path = |tick_hz: f64| -> Result<Vec<Vec2>> {
        let mut simulation = still(plain())?;
        simulation.world_mut().set_tick_hz(tick_hz)?;
        simulation.world_mut().shake(0.5, ms(1000))?;
        simulation.world_mut().shake(0.01, ms(10))?;
        let places = (0..25).map(|_| {
            run(&mut simulation, 0.05)?;
            Ok(center(&simulation.sample()))
        });
        places.collect()
    };
    let (slow, fast) = (path(20.0)?, path(200.0)?);
    assert_eq!(slow, fast);
    assert!(slow.iter().all(|place| place.length() <= 0.5));
    assert_eq!(slow[20..], [Vec2::ZERO; 5]);

    // Frames between two ticks do not lie on a straight line, and the run idles afterwards.
    let mut simulation = still(plain())?;
    simulation.world_mut().set_tick_hz(2.0)?;
    simulation.world_mut().shake(0.5, ms(1000))?;
    let mut harness = Harness::new(simulation, at_fps(120.0).idle(true))?;
    let mut places = Vec::new();
    harness.run(ms(5000), |frame| places.push(center(frame)))?;
    assert!(places.iter().any(|place| place.length() > 0.25));
    let mut sides: Vec<bool> = places.iter().map(|place| place.x > 0.0).collect();
    sides.dedup();
    assert!(sides.len() > 15);
    assert_eq!(harness.simulation().ticks(), 2);
    Ok(())
}

#[test]
fn a_turned_and_eased_view_stays_inside_its_bounds() -> Result<()> {
    let bounds = Rect::centered(Vec2::ZERO, vec2(30.0, 30.0));
    let camera = plain().ease(ms(100)).angle(0.5).bounds(bounds);
    let mut simulation = Simulation::new(chase(60.0, 10.0, camera)?.0, ());
    run(&mut simulation, 4.0)?;
    let view = simulation.sample().viewport(200, 100);
    let corners = [(0.0, 0.0), (200.0, 0.0), (0.0, 100.0), (200.0, 100.0)];
    let corners = corners.map(|(x, y)| view.to_world(vec2(x, y)));
    let far = corners.into_iter().reduce(Vec2::max).unwrap();
    assert_near(far.x, 15.0, 1e-4);
    assert!(far.distance(view.visible().max) < 1e-4);
    Ok(())
}

#[test]
fn with_pixel_snap_the_scenery_never_goes_back_and_a_steady_body_keeps_its_pixel() -> Result<()> {
    let camera = plain().ease(ms(230)).dead_zone(Vec2::ONE).pixel_snap(true);
    let (world, ball) = chase(60.0, 3.7, camera)?;
    let (mut scenery, mut body) = (Vec::new(), Vec::new());
    Harness::new(Simulation::new(world, ()), at_fps(75.0))?.run(ms(4000), |frame| {
        scenery.push(view(frame).to_screen(Vec2::ZERO).x);
        let position = frame.body(ball).unwrap().pose.position;
        body.push(view(frame).to_screen(position).x.round());
    })?;
    assert!(scenery.iter().all(|x| (x - x.round()).abs() < 1e-3));
    assert!(scenery.windows(2).all(|pair| pair[1] < pair[0] + 0.5));
    assert!(body[150..].iter().all(|x| *x == body[150]));
    Ok(())
}

#[test]
fn a_turned_camera_draws_and_picks_a_body_in_the_corner_of_the_view() -> Result<()> {
    let angle = 0.7;
    let mut simulation = still(plain().angle(angle))?;
    // Outside what an unturned camera shows.
    let place = Vec2::from_angle(angle).rotate(vec2(4.0, 4.0));
    let bar = Body::fixed(Shape::rect(1.6, 0.2)).color(Color::RED);
    let bar = (simulation.world_mut()).spawn(bar.pose(Pose::new(place, angle)))?;
    let sample = simulation.sample();
    assert!(view(&sample).to_screen(place).distance(vec2(90.0, 10.0)) < 1e-3);
    let image = Renderer::new().screenshot(&sample, 100, 100, |_| Ok(()))?;
    for (x, y, on_bar) in [(83, 10, true), (96, 9, true), (90, 13, false)] {
        assert_eq!(image.pixels()[y * 100 + x] == 0xffff0000, on_bar);
        let point = view(&sample).to_world(vec2(x as f32, y as f32) + 0.5);
        assert_eq!(sample.pick(point), on_bar.then_some(bar));
    }
    Ok(())
}

#[test]
fn a_turned_map_has_each_texel_in_its_place_and_no_seam() -> Result<()> {
    let gids: Vec<u32> = (0..40 * 40).map(|index| 1 + index * 7 % 16).collect();
    let content = maps::tileset("", "") + &maps::layer("", &gids);
    let map = maps::open(&maps::tmx(40, 40, "", &content));
    for angle in [0.3, FRAC_PI_2, PI / 4.0, PI, -2.0] {
        let mut simulation = Simulation::new(map.world(), ());
        let camera = Camera::new(map.bounds().center() + 0.013, 9.0).angle(angle);
        simulation.world_mut().cut_camera(camera)?;
        let view = view(&simulation.sample());
        let picture = maps::Picture::take(&mut simulation, (100, 100));
        for (x, y) in (0..100).flat_map(|y| (0..100).map(move |x| (x, y))) {
            let texel = view.to_world(vec2(x as f32, y as f32) + 0.5) * vec2(4.0, -4.0);
            let nearby = [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].map(|(dx, dy)| {
                let [u, v] = (texel + vec2(dx, dy) * 0.02).as_uvec2().to_array();
                maps::tile_pixel(gids[(v / 4 * 40 + u / 4) as usize], u, v)
            });
            assert!(nearby.contains(&picture.at(x, y)), "{angle}: {x}, {y}");
        }
    }
    Ok(())
}

#[test]
fn the_settings_are_saved_and_bad_ones_refused() -> Result<()> {
    let camera = plain().angle(0.25).dead_zone(vec2(1.0, 2.0));
    let camera = (camera.ease(Duration::from_secs(1) / 3)).look_ahead(ms(100));
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let path = folder.path().join("scene.json");
    still(camera)?.world().save(&path)?;
    assert_eq!(World::open(&path)?.camera(), camera);

    std::fs::write(&path, r#"{"camera": {"ease": -1}, "bodies": []}"#).unwrap();
    assert!(World::open(&path).unwrap_err().to_string().contains("ease"));
    for (camera, name) in [
        (plain().angle(f32::NAN), "angle"),
        (plain().dead_zone(vec2(1.0, -1.0)), "dead zone"),
        (plain().ease(Duration::MAX), "ease"),
        (plain().look_ahead(Duration::MAX), "look-ahead"),
    ] {
        let error = World::new().set_camera(camera).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
    assert!(World::new().shake(f32::INFINITY, ms(1)).is_err());
    World::new().shake(1e6, Duration::MAX)
}
