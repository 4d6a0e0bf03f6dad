//! Lights and shadows, against their formula and against rays cast by the physics.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Light, MapOptions, Particles, Result, Rng, View};

use crate::maps;
use crate::support::*;

/// A stage whose unlit pixels are all white, so that the picture is the light itself.
fn white_stage() -> World {
    let mut world = stage();
    world.set_background(Color::WHITE);
    world
}

fn unseen(body: Body) -> Body {
    body.look(Look::default())
}

/// The blue of each pixel, from 0 to 1, with the point of the world at its centre.
fn levels(pixels: &[u32]) -> impl Iterator<Item = (Vec2, f32)> {
    (0..).zip(pixels).map(|(index, pixel): (u32, _)| {
        let place = vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
        let point = (place - vec2(WIDTH as f32, HEIGHT as f32) / 2.0) * vec2(0.1, -0.1);
        (point, f32::from(*pixel as u8) / 255.0)
    })
}

fn level_at(pixels: &[u32], point: Vec2) -> f32 {
    let nearest = levels(pixels).min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)));
    nearest.unwrap().1
}

fn falloff(distance: f32, radius: f32) -> f32 {
    (1.0 - (distance / radius).powi(2)).max(0.0).powi(2)
}

#[test]
fn ambient_light_multiplies_the_world_but_not_what_is_drawn_in_front() {
    let pixels = picture(&white_stage(), |frame| {
        frame
            .behind()
            .shape(&Shape::circle(1.0), vec2(-4.0, 0.0), Color::hex(0x80ff00));
        frame
            .world()
            .shape(&Shape::circle(1.0), vec2(4.0, 0.0), Color::hex(0x80ff00));
        frame.ambient(Color::hex(0x804020));
    });
    assert_eq!(
        [35, 75, 115].map(|x| at(&pixels, x, 55)),
        [0x404000, 0x804020, 0x80ff00]
    );
}

#[test]
fn point_lights_fall_off_by_their_formula_and_add_up() {
    let lamps = [(vec2(-2.3, 1.1), 6.0, 160), (vec2(9.0, -2.0), 9.0, 255)];
    let pixels = picture(&white_stage(), |frame| {
        frame.ambient(Color::rgb(0, 0, 30));
        for (place, radius, alpha) in lamps {
            frame.light(Light::point(place, radius, Color::BLUE.with_alpha(alpha)));
        }
    });
    for (point, level) in
        levels(&pixels).filter(|(point, _)| point.abs().cmplt(vec2(7.2, 5.2)).all())
    {
        let each =
            lamps.map(|(at, radius, alpha)| f32::from(alpha) * falloff(point.distance(at), radius));
        let expected = ((30.0 + each[0] + each[1]) / 255.0).min(1.0);
        assert!(
            (level - expected).abs() < 0.015,
            "{level} at {point}, not {expected}"
        );
    }
}

#[test]
fn a_cone_is_whole_in_its_middle_and_fades_to_nothing_at_its_sides() {
    let lamp = Pose::new(vec2(-5.0, -3.0), 0.5);
    let pixels = picture(&white_stage(), |frame| {
        frame.light(Light::cone(lamp, 30.0, 1.2, Color::WHITE))
    });
    let share_at = |angle: f32| {
        level_at(&pixels, lamp.to_world(Vec2::from_angle(angle) * 6.0)) / falloff(6.0, 30.0)
    };
    for side in [-1.0, 1.0] {
        let [middle, core, rim, outside] =
            [0.0, 0.2, 0.47, 0.7].map(|angle| share_at(angle * side));
        assert!(middle > 0.98 && core > 0.98 && outside == 0.0);
        assert!((0.35..0.65).contains(&rim), "{rim}");
    }
}

#[test]
fn shadows_lie_where_rays_from_the_lamp_are_blocked() -> Result<()> {
    let (mut lit, mut shaded) = (0, 0);
    for seed in 0..12 {
        let (rng, mut world) = (&mut Rng::new(seed), white_stage());
        let notched = [
            (-1.0, -1.0),
            (1.0, -1.0),
            (1.0, 1.0),
            (0.0, -0.2),
            (-1.0, 1.0),
        ]
        .map(Vec2::from);
        let shapes = [
            Shape::circle(0.9),
            Shape::rect(2.5, 0.8),
            Shape::capsule(1.5, 0.5),
            Shape::polygon(notched),
            Shape::polygon(notched.into_iter().rev()),
        ];
        for shape in shapes {
            let place = Vec2::from_angle(rng.range(0.0..7.0)) * rng.range(2.5..6.0);
            let body = if seed % 2 == 0 {
                Body::fixed(shape)
            } else {
                Body::kinematic(shape)
            };
            world.spawn(unseen(body).pose(Pose::new(place, rng.range(0.0..7.0))))?;
        }
        world.spawn(unseen(Body::fixed(Shape::chain([
            vec2(-90.0, -4.0),
            vec2(90.0, -3.0),
        ]))))?;
        let lamp = vec2(0.3, 0.2);
        let pixels = picture(&world, |frame| {
            frame.light(Light::point(lamp, 30.0, Color::WHITE))
        });
        let is_blocked = |to: Vec2| -> Result<bool> {
            Ok(world.cast_ray(lamp, to, Filter::default())?.is_some())
        };
        for (point, level) in levels(&pixels).step_by(37) {
            // The light map's texels are 0.4 m, and are blended with their neighbours.
            let around = (0..49_u8)
                .map(|n| point + vec2(f32::from(n % 7) - 3.0, f32::from(n / 7) - 3.0) * 0.2);
            let (mut blocked, mut inside) = (0, false);
            for near in around {
                blocked += u8::from(is_blocked(near)?);
                inside |= !world.bodies_at(near, Filter::default())?.is_empty();
            }
            if blocked == 0 {
                let expected = falloff(point.distance(lamp), 30.0);
                assert!(
                    (level - expected).abs() < 0.04,
                    "seed {seed}: {level} at {point}"
                );
                lit += 1;
            } else if blocked == 49 && !inside {
                assert!(level < 0.04, "seed {seed}: {level} at {point}");
                shaded += 1;
            }
        }
    }
    assert!(lit > 1000 && shaded > 500, "{lit}, {shaded}");
    Ok(())
}

#[test]
fn a_wall_is_dark_a_moving_body_is_lit_and_some_colliders_cast_nothing() -> Result<()> {
    let block = Shape::rect(2.0, 4.0);
    let seen_with = |body: Body, shadows: Layers| -> Result<[bool; 2]> {
        let mut world = white_stage();
        world.spawn(unseen(body))?;
        let lamp = Light::point(vec2(-4.0, 0.0), 40.0, Color::WHITE).shadows(shadows);
        let pixels = picture(&world, |frame| frame.light(lamp));
        Ok([0.0, 4.0].map(|x| level_at(&pixels, vec2(x, 0.0)) > 0.5))
    };
    assert_eq!(
        seen_with(Body::fixed(block.clone()), Layers::ALL)?,
        [false, false]
    );
    assert_eq!(
        seen_with(Body::dynamic(block.clone()), Layers::ALL)?,
        [true, false]
    );
    assert_eq!(
        seen_with(Body::fixed(block.clone()), !Layers::DEFAULT)?,
        [true, true]
    );
    assert_eq!(
        seen_with(Body::fixed(block.clone()).sensor(true), Layers::ALL)?,
        [true, true]
    );
    assert_eq!(
        seen_with(Body::dynamic(block).at(-4.0, 0.0), Layers::ALL)?,
        [true, true]
    );
    Ok(())
}

#[test]
fn solid_tiles_cast_a_shadow_with_no_gaps_until_one_is_dug_away() -> Result<()> {
    let gids = Vec::from_iter((0..15 * 11).map(|cell| u32::from(cell % 15 == 7)));
    let content = maps::tileset("", "") + &maps::layer(r#"name="walls""#, &gids);
    let (text, sheet) = (
        maps::tmx(15, 11, "", &content),
        maps::png(16, 16, |_, _| maps::WHITE),
    );
    let files = [("level.tmx", text.as_bytes()), ("sheet.png", &sheet[..])];
    let mut world = MapOptions::new()
        .solid("walls")
        .editable(true)
        .from_files(files)?
        .world();
    world.set_background(Color::WHITE);
    world.set_camera(Camera::new(vec2(7.5, -5.5), 11.0))?;
    let lamp = Light::point(vec2(3.0, -5.5), 40.0, Color::WHITE);
    let pixels = picture(&world, |frame| frame.light(lamp));
    assert!(levels(&pixels).all(|(point, level)| point.x < 0.1 || level == 0.0));
    assert!(level_at(&pixels, vec2(-2.0, 0.0)) > 0.9);

    world.set_tile("walls", vec2(7.5, -5.5), None)?;
    let mut simulation = Simulation::new(world, ());
    simulation.step(&[])?;
    let pixels = picture(simulation.world(), |frame| frame.light(lamp));
    assert!(level_at(&pixels, vec2(5.0, 0.0)) > 0.8 && level_at(&pixels, vec2(5.0, 3.0)) == 0.0);
    Ok(())
}

#[test]
fn a_shadow_moves_evenly_between_slow_ticks() -> Result<()> {
    let mut world = white_stage();
    world.set_tick_hz(5.0)?;
    world.spawn(
        unseen(Body::kinematic(Shape::rect(20.0, 0.2)))
            .at(-14.0, 0.0)
            .velocity(3.0, 0.0),
    )?;
    let mut harness = Harness::new(Simulation::new(world, ()), RunOptions::new())?;
    harness.set_screen_size(WIDTH, HEIGHT)?;
    let draw = |frame: &Frame<()>| {
        frame.light(Light::point(vec2(0.0, 1000.0), 20_000.0, Color::WHITE));
        Ok(())
    };
    harness.play(Duration::from_secs(1), draw)?;
    let mut widths = Vec::new();
    for _ in 0..12 {
        harness.play(Duration::from_millis(50), draw)?;
        let shot = harness.screenshot().unwrap();
        let row = &shot.pixels()[(90 * WIDTH) as usize..][..WIDTH as usize];
        widths.push(
            row.iter()
                .map(|pixel| 1.0 - f32::from(*pixel as u8) / 255.0)
                .sum::<f32>(),
        );
    }
    // It covers a pixel and a half in each step.
    assert!(
        widths
            .windows(2)
            .all(|pair| (pair[1] - pair[0] - 1.5).abs() < 0.15),
        "{widths:?}"
    );
    Ok(())
}

#[test]
fn only_additive_particles_shine_in_the_dark() -> Result<()> {
    let mut world = stage();
    let still = Particles::new(Duration::from_secs(9))
        .speed(0.0..0.0)
        .sizes([2.0])
        .colors([Color::RED]);
    world.burst(&still, vec2(-4.0, 0.0), 1)?;
    world.burst(&still.additive(true), vec2(4.0, 0.0), 1)?;
    let mut simulation = Simulation::new(world, ());
    simulation.step(&[])?;
    let pixels = picture(simulation.world(), |frame| frame.ambient(Color::BLACK));
    assert_eq!([35, 115].map(|x| at(&pixels, x, 55)), [0, 0xff0000]);
    Ok(())
}

#[test]
fn a_light_whose_numbers_make_no_sense_gives_none() -> Result<()> {
    let mut world = white_stage();
    world.spawn(unseen(Body::fixed(Shape::circle(1.0))).at(3.0, 0.0))?;
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let pixels = picture(&world, |frame| {
            frame.set_views([View::new()]).unwrap();
            frame.light(Light::point(vec2(bad, 0.0), 5.0, Color::WHITE));
            frame.light(Light::point(Vec2::ZERO, bad, Color::WHITE));
            frame.light(Light::cone(
                Pose::new(Vec2::ZERO, bad),
                5.0,
                1.0,
                Color::WHITE,
            ));
            frame.light(Light::cone(Pose::default(), 5.0, -bad.abs(), Color::WHITE));
            frame.light(Light::point(Vec2::ZERO, -5.0, Color::WHITE));
        });
        assert!(pixels.iter().all(|pixel| *pixel == 0), "{bad}");
    }
    Ok(())
}
