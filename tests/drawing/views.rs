//! Several views in one frame, and views of a lower resolution.

use std::num::NonZero;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{
    Fill, Harness, Light, Particles, Player, Renderer, Result, Rng, Stroke, Surface, View,
};

use crate::support::*;

const LEFT: Rect = Rect {
    min: Vec2::ZERO,
    max: vec2(73.0, 110.0),
};
const RIGHT: Rect = Rect {
    min: vec2(77.0, 0.0),
    max: vec2(150.0, 110.0),
};

/// Bodies that drift and turn, two of which have a player's camera.
fn crowd() -> Result<(World, [BodyId; 2])> {
    let (mut world, rng) = (stage(), &mut Rng::new(3));
    world.set_background(Color::hex(0x305070));
    let mut ids = Vec::new();
    for index in 0..30 {
        let shape = if index % 2 == 0 {
            Shape::circle(0.8)
        } else {
            Shape::rect(1.9, 0.7)
        };
        let place = vec2(rng.range(-9.0..9.0), rng.range(-7.0..7.0));
        let body = Body::kinematic(shape)
            .pose(place)
            .color(Color::hex(rng.below(1 << 24)));
        let speed = f32::from(index < 6);
        ids.push(
            world.spawn(
                body.velocity(rng.range(-3.0..3.0) * speed, speed)
                    .spin(speed),
            )?,
        );
    }
    world.set_camera_for(Player::ONE, Camera::new(Vec2::ZERO, 11.0).follow(ids[0]))?;
    world.set_camera_for(
        Player::TWO,
        Camera::new(Vec2::ZERO, 16.0).follow(ids[1]).angle(0.4),
    )?;
    Ok((world, [ids[0], ids[1]]))
}

fn decorate(frame: &Frame<()>) {
    let stops = [(0.0, Color::GREEN), (1.0, Color::TRANSPARENT)];
    frame.behind().fill(
        &Shape::circle(8.0),
        Vec2::ZERO,
        Fill::radial(Vec2::ZERO, 8.0, stops),
    );
    frame.world().outline(
        &Shape::circle(5.0),
        vec2(1.0, 2.0),
        &Stroke::new(0.3, Color::RED),
    );
}

fn split(frame: &Frame<()>) -> Result<()> {
    frame.set_views(View::split([Player::ONE, Player::TWO], frame.size()))
}

fn shot(
    world: &World,
    (width, height): (u32, u32),
    draw: impl Fn(&Frame<()>) -> Result<()>,
) -> Result<Vec<u32>> {
    let mut simulation = Simulation::new(world.clone(), ());
    let image = Renderer::new().screenshot(&simulation.sample(), width, height, draw)?;
    Ok(image
        .pixels()
        .iter()
        .map(|pixel| pixel & 0xff_ffff)
        .collect())
}

fn cropped(pixels: &[u32], Rect { min, max }: Rect) -> Vec<u32> {
    let rows = pixels
        .chunks(WIDTH as usize)
        .take(max.y as usize)
        .skip(min.y as usize);
    rows.flat_map(|row| &row[min.x as usize..max.x as usize])
        .copied()
        .collect()
}

#[test]
fn each_part_of_a_split_screen_is_what_its_camera_shows_alone() -> Result<()> {
    let (world, _) = crowd()?;
    let lit = |frame: &Frame<()>| {
        decorate(frame);
        frame.ambient(Color::GRAY);
        frame.light(Light::point(vec2(0.5, 0.5), 9.0, Color::YELLOW));
    };
    let pixels = picture(&world, |frame| {
        split(frame).unwrap();
        lit(frame);
    });
    for (player, area) in [(Player::ONE, LEFT), (Player::TWO, RIGHT)] {
        let alone = shot(&world, (73, 110), |frame| {
            frame.set_views([View::of(player)])?;
            lit(frame);
            Ok(())
        })?;
        assert!(worst(&cropped(&pixels, area), &alone) <= 2, "{player:?}");
    }
    let gap = Rect::new(vec2(73.0, 0.0), vec2(77.0, 110.0));
    assert!(cropped(&pixels, gap).iter().all(|pixel| *pixel == 0));
    Ok(())
}

#[test]
fn a_split_gives_equal_parts_that_do_not_overlap() -> Result<()> {
    for (count, size) in (0..=8).flat_map(|count| [(count, (400, 300)), (count, (300, 400))]) {
        shot(&stage(), size, |frame| {
            frame.set_views(View::split(vec![Player::ONE; count], frame.size()))?;
            let areas = Vec::from_iter(frame.per_view().map(|it| it.view().area()));
            assert_eq!(areas.len(), count.max(1));
            for (index, area) in areas.iter().enumerate() {
                assert!(
                    area.size().abs_diff_eq(areas[0].size(), 1.0)
                        && area.size().min_element() > 90.0
                );
                assert!(
                    areas[..index]
                        .iter()
                        .all(|other| !other.contains(area.center()))
                );
            }
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn a_view_shows_only_what_it_chooses_and_what_is_drawn_for_it_alone() -> Result<()> {
    let mut world = stage();
    let dot = |color: Color, z: i32| Look::shape(Shape::circle(0.9), color).z(z);
    world.spawn(
        Body::fixed(Shape::circle(0.1))
            .at(0.0, 4.0)
            .look(dot(Color::RED, 0)),
    )?;
    world.spawn(
        Body::fixed(Shape::circle(0.1))
            .at(0.0, 2.0)
            .look(dot(Color::RED, 5)),
    )?;
    let spark = Particles::new(Duration::from_secs(9))
        .speed(0.0..0.0)
        .sizes([1.8])
        .colors([Color::RED]);
    world.burst(&spark, Vec2::ZERO, 1)?;
    let mut simulation = Simulation::new(world, ());
    simulation.step(&[])?;
    let pixels = picture(simulation.world(), |frame| {
        let choosy = View::new()
            .z(1..)
            .particles(false)
            .drawing(false)
            .background(Color::BLUE);
        frame
            .set_views([View::new().area(LEFT), choosy.area(RIGHT)])
            .unwrap();
        frame
            .world()
            .shape(&Shape::circle(0.9), vec2(0.0, -2.0), Color::RED);
        let own = frame.per_view().last().unwrap();
        own.behind()
            .shape(&Shape::circle(0.9), vec2(0.0, -4.0), Color::RED);
        assert!(frame.pick(vec2(0.0, 4.0)).is_some() && own.pick(vec2(0.0, 4.0)).is_none());
    });
    let column = |x: u32| [15, 35, 55, 75, 95].map(|y| at(&pixels, x, y));
    let (red, blue) = (0xff0000, 0x0000ff);
    assert_eq!(
        [column(36), column(113)],
        [[red, red, red, red, 0], [blue, red, blue, blue, red]]
    );
    Ok(())
}

#[test]
fn a_view_of_fewer_rows_is_the_small_picture_with_hard_pixels() -> Result<()> {
    let (world, _) = crowd()?;
    let small = shot(&world, (30, 22), |frame| {
        decorate(frame);
        Ok(())
    })?;
    let pixels = picture(&world, |frame| {
        frame.set_views([View::new().pixel_rows(22)]).unwrap();
        decorate(frame);
        frame
            .screen()
            .shape(&Shape::rect(1.0, 1.0), vec2(0.5, 0.5), Color::WHITE);
    });
    assert_eq!(pixels[0], 0xffffff);
    for index in 1..WIDTH * HEIGHT {
        let (x, y) = (index % WIDTH, index / WIDTH);
        assert_eq!(
            at(&pixels, x, y),
            small[(y / 5 * 30 + x / 5) as usize],
            "{x}, {y}"
        );
    }
    Ok(())
}

#[test]
fn every_view_is_interpolated() -> Result<()> {
    let (mut world, players) = crowd()?;
    world.set_tick_hz(4.0)?;
    let mut harness = Harness::new(Simulation::new(world, ()), RunOptions::new())?;
    harness.run(Duration::from_secs(2), |_| {})?;
    let mut seen: Vec<[Vec2; 3]> = Vec::new();
    harness.play(Duration::from_secs(1), |frame| {
        let chase = View::through(Camera::new(Vec2::ZERO, 30.0).follow(players[1]));
        frame.set_views(View::split([Player::ONE, Player::TWO], frame.size()).chain([chase]))?;
        let mut views = frame.per_view();
        seen.push([(); 3].map(|()| views.next().unwrap().view().to_screen(Vec2::ZERO)));
        Ok(())
    })?;
    assert!(seen.len() >= 59);
    for view in 0..3 {
        let steps = Vec::from_iter(seen.windows(2).map(|it| it[1][view].distance(it[0][view])));
        assert!(
            steps[0] > 0.2 && steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.1),
            "{steps:?}"
        );
    }
    Ok(())
}

#[test]
fn the_pointer_and_a_click_go_by_the_view_that_a_drag_began_in() -> Result<()> {
    let mut world = stage();
    let far = world.spawn(Body::fixed(Shape::circle(1.0)).at(100.0, 0.0))?;
    let (sender, ticks) = std::sync::mpsc::channel();
    let simulation = Simulation::from_fn(world, move |tick| {
        _ = sender.send((tick.input.pointer(), tick.input.picked()));
        Ok(())
    });
    let mut harness = Harness::new(simulation, RunOptions::new())?;
    harness.set_screen_size(WIDTH, HEIGHT)?;
    let mut after = |events: &[InputEvent]| -> Result<_> {
        events
            .iter()
            .for_each(|event| harness.send_from_device(*event));
        let mut view = None;
        harness.play(Duration::from_millis(100), |frame| {
            let elsewhere = View::through(Camera::new(vec2(100.0, 0.0), 11.0));
            frame.set_views([View::new().area(LEFT), elsewhere.area(RIGHT)])?;
            view = frame.pointer_view();
            Ok(())
        })?;
        let (pointer, picked) = ticks.try_iter().last().unwrap();
        Ok((view, pointer.round(), picked))
    };
    after(&[])?;
    let [left, right] = [LEFT, RIGHT].map(|area| InputEvent::ScreenPointer(area.center()));
    assert_eq!(after(&[left])?, (Some(0), Vec2::ZERO, None));
    let (press, release) = (
        InputEvent::ButtonDown(Button::Left),
        InputEvent::ButtonUp(Button::Left),
    );
    assert_eq!(
        after(&[right, press])?,
        (Some(1), vec2(100.0, 0.0), Some(far))
    );
    assert_eq!(after(&[left])?, (Some(1), vec2(92.0, 0.0), Some(far)));
    assert_eq!(after(&[release])?, (Some(0), Vec2::ZERO, Some(far)));
    Ok(())
}

#[test]
fn views_that_come_too_late_or_make_no_sense_are_refused() {
    let error =
        |draw: fn(&Frame<()>) -> Result<()>| shot(&stage(), (9, 9), draw).unwrap_err().to_string();
    let late = error(|frame| {
        decorate(frame);
        split(frame)
    });
    assert!(late.contains("call it before"), "{late}");
    assert!(error(|frame| frame.set_views([])).contains("number of views"));
    assert!(
        error(|frame| frame.set_views(std::iter::repeat(View::new()))).contains("number of views")
    );
    assert!(error(|frame| frame.set_views([View::new().pixel_rows(0)])).contains("rows"));
    assert!(
        error(|frame| frame.set_views([View::through(Camera::new(Vec2::ZERO, 0.0))]))
            .contains("camera")
    );
    let nowhere = Rect::new(Vec2::ZERO, Vec2::NAN);
    let refused = shot(&stage(), (9, 9), |frame| {
        frame.set_views([View::new().area(Rect {
            max: Vec2::NAN,
            ..nowhere
        })])
    });
    assert!(refused.is_err());
}

/// Views, lights, groups and resolutions that change now and then, and otherwise stand still.
fn everything(frame: &Frame<()>, seed: u64, step: u64) -> Result<()> {
    let every = |steps: u64| Rng::new(seed << 32 | steps << 16 | (step / steps));
    let (rng, size) = (&mut every(9), frame.size());
    let mut views = Vec::new();
    for _ in 0..1 + rng.below(3) {
        let mut corner = || vec2(rng.range(-0.2..1.2), rng.range(-0.2..1.2)) * size;
        let view = View::through(Camera::new(Vec2::ZERO, 20.0)).area(Rect::new(corner(), corner()));
        views.push(if rng.chance(0.4) {
            view.pixel_rows(1 + rng.below(150))
        } else {
            view
        });
    }
    views[0] = views[0].area(Rect::new(
        Vec2::ZERO,
        size * if rng.chance(0.5) { 1.0 } else { 0.8 },
    ));
    frame.set_views(views)?;
    decorate(frame);
    let somewhere = |rng: &mut Rng| vec2(rng.range(-9.0..9.0), rng.range(-9.0..9.0));
    if every(7).chance(0.7) {
        frame.ambient(Color::GRAY);
        frame.light(Light::point(somewhere(&mut every(2)), 3.0, Color::WHITE));
    }
    frame.world().group(every(3).range(0.0..1.0), |group| {
        group.shape(&Shape::circle(1.0), somewhere(&mut every(4)), Color::RED);
        let hole = |mask: &tickframe::Canvas| {
            mask.shape(&Shape::circle(6.0), somewhere(&mut every(5)), Color::WHITE)
        };
        group.masked(hole, |it| {
            it.multiply()
                .shape(&Shape::rect(7.0, 2.0), Vec2::ZERO, Color::BLUE)
        });
    });
    Ok(())
}

#[test]
fn a_partial_redraw_of_views_lights_and_groups_equals_a_full_one() -> Result<()> {
    const SIZE: (u32, u32) = (430, 310);
    let mut spared = 0;
    for seed in 0..4 {
        let (mut simulation, mut renderer) = (Simulation::new(crowd()?.0, ()), Renderer::new());
        let mut buffers = [(); 2].map(|()| vec![0; (SIZE.0 * SIZE.1) as usize]);
        for step in 0..27 {
            if step % 3 == 0 {
                simulation.step(&[])?;
            }
            let (sample, draw) = (simulation.sample(), |frame: &Frame<()>| {
                everything(frame, seed, step)
            });
            let pixels = &mut buffers[step as usize % 2];
            // The top byte shows which pixels are left alone.
            pixels.iter_mut().for_each(|pixel| *pixel |= 0xff << 24);
            let age = if step < 2 { 0 } else { 2 };
            renderer.draw(
                &sample,
                Surface::new(pixels, SIZE.0, SIZE.1)?.age(age),
                draw,
            )?;
            spared += pixels.iter().filter(|pixel| *pixel >> 24 != 0).count();
            let full = Renderer::new().screenshot(&sample, SIZE.0, SIZE.1, draw)?;
            let mut pairs = pixels.iter().zip(full.pixels());
            assert!(
                pairs.all(|(a, b)| a << 8 == b << 8),
                "seed {seed}, step {step}"
            );
        }
    }
    assert!(spared > 10 * (SIZE.0 * SIZE.1) as usize, "{spared}");
    Ok(())
}

#[test]
fn several_threads_paint_the_same_pixels_as_one() -> Result<()> {
    let mut simulation = Simulation::new(crowd()?.0, ());
    let [mut one, mut all] =
        [1, 8].map(|most| Renderer::new().max_threads(NonZero::new(most).unwrap()));
    // Threads start only for a large scene that keeps changing. A tall strip is the cheapest of those.
    let (sample, (width, height)) = (simulation.sample(), (70, 16_000));
    for _ in 0..11 {
        all.screenshot(&sample, width, height, |frame| {
            frame.set_views([View::new().z(1..)])
        })?;
    }
    let draw = |frame: &Frame<()>| {
        frame.set_views([View::through(Camera::new(Vec2::ZERO, 20.0))])?;
        decorate(frame);
        Ok(())
    };
    let [alone, shared] =
        [&mut one, &mut all].map(|it| it.screenshot(&sample, width, height, draw));
    assert!(alone?.pixels() == shared?.pixels());
    Ok(())
}
