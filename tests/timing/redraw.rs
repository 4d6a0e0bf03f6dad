//! A picture kept up from frame to frame equals one drawn from nothing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickframe::prelude::*;
use tickframe::{Harness, Link, Renderer, Result, Rng, Smoothing, Surface};

use crate::support::*;

const WIDTH: u32 = 300;
const HEIGHT: u32 = 200;

fn random_body(rng: &mut Rng, blink: &Sprite) -> Body {
    let shape = match rng.below(4) {
        0 => Shape::circle(rng.range(0.1..0.8)),
        1 => Shape::rect(rng.range(0.2..2.0), rng.range(0.2..2.0)),
        2 => Shape::capsule(0.6, 0.3),
        _ => Shape::polygon([
            vec2(0.0, 0.0),
            vec2(1.0, 0.0),
            vec2(0.3, 0.3),
            vec2(0.0, 1.0),
        ]),
    };
    let body = match rng.chance(0.7) {
        true => Body::fixed(shape),
        false => Body::dynamic(shape).velocity(rng.range(-20.0..20.0), 0.0),
    };
    let color = Color::hex(rng.below(1 << 24)).with_alpha(128 + rng.below(128) as u8);
    let body = body.pose(place(rng)).color(color);
    match rng.chance(0.05) {
        true => body.look(Look::sprite(blink.clone()).z(1)),
        false => body,
    }
}

/// Mostly in or near the first view, and else several views away.
fn place(rng: &mut Rng) -> Vec2 {
    let away = if rng.chance(0.3) { 40.0 } else { 0.0 };
    vec2(away + rng.range(-14.0..14.0), rng.range(-8.0..8.0))
}

/// Now and then it makes each kind of change that the picture must notice.
fn meddle(tick: &mut Tick, blink: &Sprite) -> Result<()> {
    let mut rng = Rng::new(tick.world.rng().below(u32::MAX).into());
    let chosen = rng.below(tick.world.body_count() as u32) as usize;
    let body = tick.world.bodies().nth(chosen).unwrap().id();
    let somewhere = place(&mut rng);
    match rng.below(70) {
        0 | 19..=28 => drop(tick.world.spawn(random_body(&mut rng, blink))?),
        1 | 29..=34 => tick.world.remove(body)?,
        2 => drop(tick.world.body_mut(body)?.set_color(Color::GREEN)),
        3 => tick.world.set_camera(Camera::new(somewhere / 4.0, 12.0))?,
        4 => tick.world.set_background(Color::hex(rng.below(1 << 24))),
        5 => *tick.world = tick.world.clone(),
        6 => tick.control(Control::Smoothing(Smoothing::Extrapolate))?,
        7 => tick.control(Control::Smoothing(Smoothing::None))?,
        8..=10 => tick.control(Control::Smoothing(Smoothing::Interpolate))?,
        11..=18 => drop(tick.world.body_mut(body)?.teleport(somewhere)),
        35 => tick.world.set_camera(Camera::new(somewhere, 12.0))?,
        36 | 37 => tick
            .world
            .set_camera(tick.world.camera().pan(Vec2::X * 5.0))?,
        38..=41 => drop(tick.world.body_mut(body)?.set_z(rng.below(3) as i32 - 1)),
        42 => drop(tick.world.body_mut(body)?.set_velocity(-somewhere)),
        43 => tick.world.set_y_sort(rng.chance(0.3)),
        _ => {}
    }
    Ok(())
}

fn check(seed: u64, age: u8, fps: f64) -> Result<()> {
    let cells = Image::from_fn(2, 1, |x, _| [Color::RED, Color::BLUE][x as usize])?;
    let blink = Sheet::new(&cells, 1, 1)?.animation(0..2, ms(130))?;
    let mut world = World::new();
    *world.rng() = Rng::new(seed);
    world.set_camera(Camera::new(Vec2::ZERO, 12.0))?;
    for _ in 0..60 {
        let body = random_body(world.rng(), &blink);
        world.spawn(body)?;
    }
    let simulation = Simulation::from_fn(world, move |tick| meddle(tick, &blink));
    let mut harness = Harness::new(simulation, at_fps(fps).link(Link::Triple))?;

    let blank = vec![0; (WIDTH * HEIGHT) as usize];
    let mut buffers = vec![blank.clone(); age.into()];
    let (mut renderer, mut frames) = (Renderer::new(), 0);
    harness.run(secs(2), |frame| {
        let kept = &mut buffers[frames % usize::from(age)];
        let known_age = if frames < age.into() { 0 } else { age };
        let surface = Surface::new(kept, WIDTH, HEIGHT).unwrap().age(known_age);
        renderer.draw(frame, surface, |_| Ok(())).unwrap();
        let mut fresh = blank.clone();
        let surface = Surface::new(&mut fresh, WIDTH, HEIGHT).unwrap();
        Renderer::new().draw(frame, surface, |_| Ok(())).unwrap();
        assert!(*kept == fresh, "frame {frames} differs");
        frames += 1;
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_partial_redraw_equals_a_full_one(seed: u64, age in 1..4_u8, fps in 15.0..100.0) {
        check(seed, age, fps).unwrap();
    }
}
