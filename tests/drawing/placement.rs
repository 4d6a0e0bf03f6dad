//! Where things land in the picture: sprites, text, canvases, the camera and the debug view.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Font, Harness, Renderer, Result, Surface, View};

const WHITE: u32 = 0xffffff;
const RED: u32 = 0xff0000;
const GREEN: u32 = 0x00c000;
const BLUE: u32 = 0x0000ff;
const YELLOW: u32 = 0xffd700;

/// 100 by 100 pixels, at ten to the metre.
fn stage() -> Result<World> {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO)?;
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    Ok(world)
}

fn picture(world: World, draw: impl FnOnce(&Frame<()>)) -> Result<Image> {
    let mut simulation = Simulation::new(world, ());
    Renderer::new().screenshot(&simulation.sample(), 100, 100, |frame| {
        draw(frame);
        Ok(())
    })
}

fn at(image: &Image, x: u32, y: u32) -> u32 {
    image.pixels()[(y * image.width() + x) as usize] & 0xffffff
}

/// Top left, top right, bottom left, bottom right.
fn quadrants(image: &Image) -> [u32; 4] {
    [(35, 35), (65, 35), (35, 65), (65, 65)].map(|(x, y)| at(image, x, y))
}

/// The bounds of what is not white.
fn ink(image: &Image) -> Rect {
    let pixels = (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)));
    let inked = pixels.filter(|(x, y)| at(image, *x, *y) != WHITE);
    let cells = inked.map(|(x, y)| Rect::centered(vec2(x as f32, y as f32) + 0.5, Vec2::ONE));
    cells.reduce(Rect::union).expect("something is drawn")
}

fn four_colours() -> Result<Image> {
    let colours = [[Color::RED, Color::GREEN], [Color::BLUE, Color::YELLOW]];
    Image::from_fn(2, 2, |x, y| colours[y as usize][x as usize])
}

fn flag() -> Result<Sprite> {
    Ok(Sprite::new(&four_colours()?)
        .size(6.0, 6.0)
        .sampling(Sampling::Nearest))
}

#[test]
fn a_sprite_is_upright_and_flips_turns_and_tints() -> Result<()> {
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    for (sprite, angle, expected) in [
        (flag()?, 0.0, [RED, GREEN, BLUE, YELLOW]),
        (flag()?.flip_x(true), 0.0, [GREEN, RED, YELLOW, BLUE]),
        (flag()?.flip_y(true), 0.0, [BLUE, YELLOW, RED, GREEN]),
        (flag()?, quarter_turn, [GREEN, YELLOW, RED, BLUE]),
        (flag()?.tint(Color::RED), 0.0, [RED, 0, 0, RED]),
    ] {
        let mut world = stage()?;
        world.spawn(Body::decor(Look::sprite(sprite)).angle(angle))?;
        assert_eq!(quadrants(&picture(world, |_| {})?), expected);
    }
    let sprite = flag()?.size(60.0, 60.0);
    let on_screen = picture(stage()?, |frame| {
        frame.screen().sprite(&sprite, vec2(50.0, 50.0))
    })?;
    assert_eq!(quadrants(&on_screen), [RED, GREEN, BLUE, YELLOW]);
    Ok(())
}

#[test]
fn an_animation_loops_or_stops_by_simulated_time() -> Result<()> {
    let walk = Sheet::new(&four_colours()?, 1, 1)?.animation([0, 2, 3], Duration::from_secs(1))?;
    for (sprite, expected) in [
        (walk.clone(), [RED, BLUE, YELLOW, RED]),
        (walk.once(), [RED, BLUE, YELLOW, YELLOW]),
    ] {
        let mut world = stage()?;
        world.spawn(Body::decor(Look::sprite(sprite)))?;
        let (mut simulation, mut renderer) = (Simulation::new(world, ()), Renderer::new());
        for colour in expected {
            let image = renderer.screenshot(&simulation.sample(), 100, 100, |_| Ok(()))?;
            assert_eq!(at(&image, 50, 50), colour);
            simulation.step_by(Duration::from_secs(1), &[])?;
        }
    }
    Ok(())
}

#[test]
fn draw_order_is_behind_then_z_then_age_then_world_then_screen() -> Result<()> {
    let mut world = stage()?;
    let square = |side: f32| Shape::rect(side, side);
    world.spawn(Body::decor(Look::shape(square(4.0), Color::BLUE).z(1)))?;
    world.spawn(Body::decor(Look::shape(square(8.0), Color::RED)))?;
    world.spawn(Body::decor(Look::shape(square(6.0), Color::GREEN)))?;
    let image = picture(world, |frame| {
        frame
            .screen()
            .shape(&square(10.0), vec2(50.0, 50.0), Color::BLACK);
        frame.world().shape(&square(2.0), Vec2::ZERO, Color::WHITE);
        frame
            .behind()
            .shape(&square(10.0), Vec2::ZERO, Color::YELLOW);
    })?;
    let outside_in = [5, 15, 25, 35, 42, 50].map(|x| at(&image, x, 50));
    assert_eq!(outside_in, [YELLOW, RED, GREEN, BLUE, WHITE, 0]);
    Ok(())
}

#[test]
fn text_fills_what_it_measures_at_each_alignment() -> Result<()> {
    for (align, share) in [
        (Align::Left, 0.0),
        (Align::Center, 0.5),
        (Align::Right, 1.0),
    ] {
        let style = TextStyle::new(20.0, Color::BLACK).align(align);
        let size = style.measure("MMM\nMgM");
        let on_screen = picture(stage()?, |frame| {
            frame.screen().text("MMM\nMgM", vec2(50.0, 30.0), &style)
        })?;
        let in_metres = TextStyle::new(2.0, Color::BLACK).align(align);
        let in_world = picture(stage()?, |frame| {
            frame.world().text("MMM\nMgM", vec2(0.0, 2.0), &in_metres)
        })?;
        for inked in [ink(&on_screen), ink(&in_world)] {
            let corner = vec2(50.0 - share * size.x, 30.0);
            assert!((inked.min - corner).abs().max_element() <= 4.0, "{inked:?}");
            assert!(
                (inked.max - corner - size).abs().max_element() <= 4.0,
                "{inked:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn a_users_font_is_used_and_a_broken_one_refused() -> Result<()> {
    let font = Font::from_bytes(epaint_default_fonts::UBUNTU_LIGHT)?;
    let (built_in, own) = (
        TextStyle::new(20.0, Color::BLACK).font(&Font::monospace()),
        TextStyle::new(20.0, Color::BLACK).font(&font),
    );
    assert_eq!(built_in.measure("iii"), built_in.measure("WWW"));
    assert!(own.measure("iii").x < own.measure("WWW").x / 2.0);
    assert!(
        Font::from_bytes(*b"no font")
            .unwrap_err()
            .to_string()
            .contains("TrueType")
    );
    Ok(())
}

#[test]
fn the_screen_canvas_is_magnified_on_a_dense_display() -> Result<()> {
    let mut simulation = Simulation::new(stage()?, ());
    let mut renderer = Renderer::new().scale_factor(2.0)?;
    let image = renderer.screenshot(&simulation.sample(), 100, 100, |frame| {
        assert_eq!(frame.size(), vec2(50.0, 50.0));
        frame
            .screen()
            .shape(&Shape::rect(10.0, 10.0), vec2(10.0, 10.0), Color::RED);
        Ok(())
    })?;
    assert_eq!(ink(&image), Rect::new(vec2(10.0, 10.0), vec2(30.0, 30.0)));
    Ok(())
}

#[test]
fn a_letterbox_shows_its_area_and_black_bars() -> Result<()> {
    let mut world = stage()?;
    world.spawn(Body::decor(Look::shape(
        Shape::rect(99.0, 99.0),
        Color::RED,
    )))?;
    world.set_camera(Camera::fit(Rect::centered(Vec2::ZERO, vec2(20.0, 10.0))).letterbox(true))?;
    let image = picture(world, |_| {})?;
    assert_eq!([24, 25, 74, 75].map(|y| at(&image, 0, y)), [0, RED, RED, 0]);
    Ok(())
}

#[test]
fn the_camera_stays_in_its_bounds_and_zooms_around_a_point() -> Result<()> {
    let viewport = |camera: Camera| -> Result<_> {
        let mut world = stage()?;
        world.set_camera(camera)?;
        Ok(Simulation::new(world, ()).sample().viewport(200, 100))
    };
    let camera = Camera::new(vec2(-50.0, 0.0), 10.0);
    let bounded = viewport(camera.bounds(Rect::new(Vec2::ZERO, vec2(100.0, 4.0))))?;
    assert_eq!(
        bounded.visible(),
        Rect::new(vec2(0.0, -3.0), vec2(20.0, 7.0))
    );

    let point = vec2(-47.0, 2.0);
    let (before, zoomed) = (viewport(camera)?, viewport(camera.zoom(2.0, point))?);
    assert_eq!(zoomed.scale(), 2.0 * before.scale());
    assert_eq!(zoomed.to_world(before.to_screen(point)), point);
    Ok(())
}

#[test]
fn pixel_snapping_leaves_no_blurred_edge() -> Result<()> {
    let mut world = stage()?;
    world.set_camera(Camera::new(vec2(0.033, 0.071), 10.0).pixel_snap(true))?;
    world.spawn(
        Body::fixed(Shape::rect(2.0, 2.0))
            .at(0.517, -0.26)
            .color(Color::RED),
    )?;
    let image = picture(world, |_| {})?;
    assert!(
        image
            .pixels()
            .iter()
            .all(|pixel| [RED, WHITE].contains(&(pixel & 0xffffff)))
    );
    assert_eq!(ink(&image).size(), vec2(20.0, 20.0));
    Ok(())
}

fn invisible_box_in_the_debug_view() -> Result<Harness<()>> {
    let mut world = stage()?;
    world.spawn(Body::fixed(Shape::rect(4.0, 2.0)).look(Look::default()))?;
    let options = RunOptions::new().control(Control::DebugView(true));
    let mut harness = Harness::new(Simulation::new(world, ()), options)?;
    harness.run(Duration::from_millis(100), |_| {})?;
    Ok(harness)
}

#[test]
fn the_debug_view_outlines_colliders_that_are_not_drawn() -> Result<()> {
    let harness = invisible_box_in_the_debug_view()?;
    let image = Renderer::new().screenshot(&harness.last_sample(), 100, 100, |_| Ok(()))?;
    assert_eq!(ink(&image), Rect::new(vec2(29.0, 39.0), vec2(71.0, 61.0)));
    assert_eq!(at(&image, 50, 50), WHITE);
    Ok(())
}

#[test]
fn the_debug_view_is_as_strong_in_pixel_art_as_on_a_small_screen() -> Result<()> {
    let harness = invisible_box_in_the_debug_view()?;
    let sample = harness.last_sample();
    let small = Renderer::new().screenshot(&sample, 20, 20, |_| Ok(()))?;
    let enlarged = Renderer::new().screenshot(&sample, 100, 100, |frame| {
        frame.set_views([View::new().pixel_rows(20)])?;
        Ok(())
    })?;
    assert_ne!(at(&small, 10, 8), WHITE);
    for y in 0..20 {
        assert_eq!(at(&enlarged, 52, 5 * y + 2), at(&small, 10, y), "row {y}");
    }
    Ok(())
}

#[test]
fn nonsense_is_not_drawn_and_a_wrong_surface_is_refused() -> Result<()> {
    let (sprite, nowhere) = (flag()?, Vec2::NAN);
    let image = picture(stage()?, |frame| {
        let canvas = frame.world();
        canvas.shape(&Shape::circle(f32::NAN), Vec2::ZERO, Color::RED);
        canvas.shape(&Shape::circle(-1.0), Vec2::ZERO, Color::RED);
        canvas.shape(&Shape::polygon([]), Vec2::ZERO, Color::RED);
        canvas.line(Vec2::ZERO, nowhere, 1.0, Color::RED);
        canvas.sprite(&sprite, nowhere);
        canvas.text("x", nowhere, &TextStyle::new(1.0, Color::RED));
        canvas.text("x", Vec2::ZERO, &TextStyle::new(f32::INFINITY, Color::RED));
    })?;
    assert!(image.pixels().iter().all(|pixel| pixel & 0xffffff == WHITE));
    assert!(Surface::new(&mut [0; 5], 2, 2).is_err() && Surface::new(&mut [], 0, 0).is_err());
    Ok(())
}

#[test]
fn the_view_gives_the_screens_own_pixels_on_a_dense_display() -> Result<()> {
    let mut simulation = Simulation::new(World::new(), ());
    let mut renderer = Renderer::new().scale_factor(2.0)?;
    renderer.screenshot(&simulation.sample(), 80, 40, |frame| {
        let top_left = frame.view().visible().center() + vec2(-10.0, 5.0);
        assert_eq!(frame.view().to_screen(top_left), Vec2::ZERO);
        assert_eq!(frame.view().to_screen(Vec2::ZERO), vec2(20.0, 10.0));
        Ok(())
    })?;
    Ok(())
}

#[test]
fn a_host_can_read_the_cell_that_a_body_shows_and_its_order() -> Result<()> {
    let image = Image::from_fn(8, 4, |_, _| Color::RED)?;
    let each = Duration::from_millis(100);
    let blink = Sheet::new(&image, 4, 4)?.animation(0..2, each)?;
    let mut world = World::new();
    let id = world.spawn(Body::fixed(Shape::circle(1.0)))?;
    let mut simulation = Simulation::new(world, ());
    simulation.step_by(each, &[])?;
    let look = Look::sprite(blink.clone()).z(5);
    simulation.world_mut().body_mut(id)?.set_look(look);
    for left in [0.0, 4.0, 0.0] {
        let shown = blink.view(simulation.sample().body(id).unwrap().look_age);
        assert_eq!(shown.image, &image);
        assert_eq!(
            shown.region,
            Rect::new(vec2(left, 0.0), vec2(left + 4.0, 4.0))
        );
        simulation.step_by(each, &[])?;
    }
    simulation.world_mut().body_mut(id)?.set_color(Color::BLUE);
    assert_eq!(simulation.sample().body(id).unwrap().draw_order.0, 5);
    Ok(())
}
