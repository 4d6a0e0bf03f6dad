//! Particles: where they fly, when they show, and that the physics never knows.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{FnGame, Harness, ParticleView, Particles, Pose, Renderer, Result, Surface};

use crate::support::{picture, stage, worst};

fn seconds(count: f32) -> Duration {
    Duration::from_secs_f32(count)
}

/// Each flies along x at 3 m/s.
fn jet(life: f32) -> Particles {
    Particles::new(seconds(life)).speed(3.0..3.0).spread(0.0)
}

fn at_tick(
    number: u64,
    act: impl Fn(&mut World) -> Result<()> + Send + 'static,
) -> Simulation<FnGame> {
    Simulation::from_fn(World::new(), move |tick| match tick.number == number {
        true => act(tick.world),
        false => Ok(()),
    })
}

fn after<G: Game>(simulation: &mut Simulation<G>, ticks: u32) -> Vec<ParticleView> {
    (0..ticks).for_each(|_| simulation.step(&[]).unwrap());
    simulation.sample().particles().collect()
}

#[test]
fn a_particle_flies_as_its_equation_says_under_any_drag() {
    for drag in [0.0_f64, 1e-4, 0.04, 0.06, 2.0, 500.0] {
        let kind = jet(4.0).gravity(vec2(0.0, -10.0)).drag(drag as f32);
        let upwards = Pose::new(vec2(5.0, 1.0), std::f32::consts::FRAC_PI_2);
        let mut simulation = at_tick(1, move |world| world.burst(&kind, upwards, 1));
        let (mut height, mut speed) = (1.0, 3.0);
        for _ in 0..1_000_000 {
            speed += (-10.0 - drag * speed) * 1e-6;
            height += speed * 1e-6;
        }
        let place = after(&mut simulation, 60)[0].position;
        assert!(
            place.distance(vec2(5.0, height as f32)) < 0.002,
            "{drag}: {place}"
        );
    }
}

#[test]
fn a_burst_fills_its_fan_and_changes_over_its_life() {
    let kind = jet(1.0).speed(2.0..4.0).spread(1.0).sizes([1.0, 0.0]);
    let kind = kind.colors([Color::RED, Color::TRANSPARENT]);
    let mut simulation = at_tick(1, move |world| world.burst(&kind, Vec2::ZERO, 4000));
    let particles = after(&mut simulation, 15);
    let mut quarters = [0; 4];
    for particle in &particles {
        let (angle, speed) = (
            particle.position.to_angle(),
            particle.position.length() * 4.0,
        );
        assert!(angle.abs() <= 0.5 && (1.99..4.01).contains(&speed));
        quarters[2 * usize::from(angle > 0.0) + usize::from(speed > 3.0)] += 1;
        // A quarter to a half of its life has passed.
        assert!((0.249..0.376).contains(&particle.radius));
        assert!((f32::from(particle.color.a) - 510.0 * particle.radius).abs() < 2.0);
        assert_eq!(particle.color.with_alpha(255), Color::RED);
    }
    assert!(
        quarters.iter().all(|count| (900..1100).contains(count)),
        "{quarters:?}"
    );
    assert!((1850..2150).contains(&after(&mut simulation, 30).len()));
    assert_eq!(after(&mut simulation, 16), []);
}

#[test]
fn a_stream_keeps_its_rate_and_leaves_no_gaps_at_any_tick_rate() {
    for (hz, rate) in [(10, 200.0), (60, 120.0), (240, 7.0)] {
        let mut world = World::new();
        world.set_tick_hz(hz.into()).unwrap();
        let trail = jet(60.0)
            .speed(0.0..0.0)
            .drag(1e6)
            .source_velocity(vec2(30.0, 0.0));
        let mut simulation = Simulation::from_fn(world, move |tick| {
            let at = Vec2::X * 30.0 * tick.world.time().as_secs_f32();
            tick.world.stream(&trail, at, rate)
        });
        let particles = after(&mut simulation, 2 * hz);
        assert!((particles.len() as f32 - 2.0 * rate).abs() <= 1.0);
        let gaps = particles
            .windows(2)
            .map(|pair| pair[1].position.x - pair[0].position.x);
        assert!(gaps.fold(0.0, f32::max) < 2.01 * 30.0 / rate);
    }
}

#[test]
fn they_show_when_the_picture_reaches_their_tick_move_evenly_and_obey_the_controls() {
    let simulation = at_tick(181, |world| world.burst(&jet(60.0), Vec2::ZERO, 1));
    let options = RunOptions::new().control(Control::Fps(Some(144.0)));
    let mut harness = Harness::new(simulation, options).unwrap();
    harness.set_tick_cost(seconds(0.001)..=seconds(0.009));
    let run = |harness: &mut Harness<FnGame>, time: f32| {
        let mut places = Vec::new();
        let watch = |frame: &tickframe::Sample<'_, FnGame>| {
            let age = frame.time().as_secs_f32() - 3.0;
            let place = frame.particles().next().map(|it| it.position.x);
            assert!((place.unwrap_or(0.0) - 3.0 * age.max(0.0)).abs() < 1e-4);
            places.extend(place);
        };
        harness.run(seconds(time), watch).unwrap();
        Vec::from_iter(places.windows(2).map(|pair| (pair[1] - pair[0]) * 144.0))
    };
    for (control, speed) in [
        (Control::TimeScale(1.0), 3.0),
        (Control::TimeScale(0.5), 1.5),
        (Control::Paused(true), 0.0),
    ] {
        harness.control(control).unwrap();
        run(&mut harness, 4.0);
        let speeds = run(&mut harness, 1.0);
        assert!(speeds.len() > 140 && speeds.iter().all(|it| (it - speed).abs() <= speed / 10.0));
    }
}

#[test]
fn an_idle_run_plays_them_out_and_then_draws_nothing() {
    let simulation = at_tick(1, |world| world.burst(&jet(1.0), Vec2::ZERO, 50));
    let mut harness = Harness::new(simulation, RunOptions::new().idle(true)).unwrap();
    harness.play(seconds(3.0), |_| Ok(())).unwrap();
    assert!((60..70).contains(&harness.simulation().ticks()));
    assert!(
        harness
            .screenshot()
            .unwrap()
            .pixels()
            .iter()
            .all(|pixel| *pixel == u32::MAX)
    );
    harness
        .play(seconds(3.0), |_| panic!("a frame was drawn"))
        .unwrap();
}

#[test]
fn they_leave_the_hash_alone_and_go_with_a_clone_and_a_shift_of_the_origin() {
    let mut lively = at_tick(1, |world| world.burst(&jet(9.0).spread(3.0), Vec2::ZERO, 9));
    let mut bare = at_tick(1, |_| Ok(()));
    assert_eq!(
        (after(&mut lively, 5).len(), after(&mut bare, 5).len()),
        (9, 0)
    );
    assert_eq!(lively.world().state_hash(), bare.world().state_hash());

    let mut copy = Simulation::new(lively.world().clone(), ());
    copy.world_mut().shift_origin(vec2(64.0, 0.0)).unwrap();
    let shifted = after(&mut copy, 5);
    assert_eq!((shifted.len(), copy.sample().origin()), (9, [64.0, 0.0]));
    for (own, shifted) in after(&mut lively, 5).iter().zip(shifted) {
        assert!(own.position.distance(shifted.position + vec2(64.0, 0.0)) < 1e-4);
    }
}

#[test]
fn their_number_is_bounded_and_the_oldest_give_way() {
    for (bursts, each) in [(30_u16, 30_000), (50_000, 1)] {
        let mut simulation = at_tick(1, move |world| {
            (0..bursts)
                .try_for_each(|index| world.burst(&jet(9.0), Vec2::Y * f32::from(index), each))
        });
        let particles = after(&mut simulation, 1);
        assert!((7000..=100_000.min(8192 * each)).contains(&(particles.len() as u32)));
        assert_eq!(particles.last().unwrap().position.y, f32::from(bursts - 1));
    }
}

#[test]
fn a_wrong_value_is_refused_by_name() {
    let mut world = World::new();
    for (refused, word) in [
        (world.burst(&jet(61.0), Vec2::ZERO, 1), "life"),
        (
            world.burst(&jet(1.0), Vec2::ZERO, 100_001),
            "number of particles",
        ),
        (world.burst(&jet(1.0).drag(-1.0), Vec2::ZERO, 1), "drag"),
        (
            world.burst(&jet(1.0).sizes([1.0, f32::NAN]), Vec2::ZERO, 1),
            "size",
        ),
        (
            world.stream(&jet(1.0), Vec2::ZERO, f32::INFINITY),
            "a second",
        ),
        (world.stream(&jet(1.0), Vec2::NAN, 1.0), "position"),
    ] {
        let message = refused.unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
}

#[test]
fn a_partial_redraw_has_them_in_front_of_or_behind_a_body_as_a_full_one_does() {
    let mut simulation = at_tick(1, |world| {
        world.spawn(Body::fixed(Shape::rect(9.0, 9.0)).color(Color::BLUE))?;
        world.cut_camera(Camera::new(Vec2::ZERO, 20.0))?;
        let kind = jet(2.0).speed(0.0..9.0).spread(7.0).sizes([1.0]);
        world.burst(
            &kind.clone().colors([Color::GREEN]).behind(true),
            Vec2::ZERO,
            200,
        )?;
        world.burst(
            &kind.speed(0.0..0.0).colors([Color::RED]).additive(true),
            Vec2::ZERO,
            1,
        )
    });
    let (mut renderer, mut pixels) = (Renderer::new(), vec![0; 200 * 200]);
    for tick in 0..130 {
        simulation.step(&[]).unwrap();
        let surface = Surface::new(&mut pixels, 200, 200)
            .unwrap()
            .age(tick.min(1));
        renderer
            .draw(&simulation.sample(), surface, |_| Ok(()))
            .unwrap();
        let full = Renderer::new()
            .screenshot(&simulation.sample(), 200, 200, |_| Ok(()))
            .unwrap();
        assert!(
            pixels
                .iter()
                .zip(full.pixels())
                .all(|(a, b)| a << 8 == b << 8)
        );
        if tick == 50 {
            assert_eq!(
                [100, 120].map(|x| pixels[100 * 200 + x] & 0xff_ffff),
                [0xff00ff, 0x0000ff]
            );
            assert!(pixels.iter().any(|pixel| pixel & 0xff_00ff == 0));
        }
    }
}

#[test]
fn a_particle_with_a_sprite_is_that_sprite_at_its_pose_size_colour_and_age() -> Result<()> {
    let image = Image::from_fn(16, 4, |x, y| Color::rgb(x as u8 * 16, y as u8 * 60, 255))?;
    let sprite = Sheet::new(&image, 8, 4)?.animation([0, 1], Duration::from_millis(70))?;
    let kind = Particles::new(Duration::from_secs(2))
        .speed(2.0..9.0)
        .sizes([1.0, 3.0]);
    let kind = kind
        .colors([Color::WHITE, Color::RED])
        .sprite(&sprite)
        .spin(2.0..5.0);
    let mut world = stage();
    world.burst(&kind, Vec2::ZERO, 12)?;
    let mut simulation = Simulation::new(world, ());
    let (earlier, particles) = (after(&mut simulation, 23), after(&mut simulation, 1));
    for (before, now) in earlier.iter().zip(&particles) {
        assert!((1.99..5.01).contains(&((now.angle - before.angle) * 60.0)));
    }
    assert!(
        simulation
            .sample()
            .particles_with_sprites()
            .all(|(_, it)| it == Some(&sprite))
    );
    let second_cel = Sheet::new(&image, 8, 4)?.sprite(1)?;
    let expected = picture(&stage(), |frame| {
        for it in &particles {
            let sprite = second_cel
                .clone()
                .size(2.0 * it.radius, it.radius)
                .tint(it.color);
            frame
                .world()
                .sprite(&sprite, Pose::new(it.position, it.angle));
        }
    });
    assert!(worst(&picture(simulation.world(), |_| {}), &expected) <= 1);
    Ok(())
}
