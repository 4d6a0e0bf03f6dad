//! Additive blending and clips, and all kinds of painting together.

use tickframe::prelude::*;
use tickframe::{Canvas, Fill, LineJoin, Renderer, Result, Rng, Stroke, Surface};
use vello_cpu::kurbo;
use vello_cpu::peniko::{BlendMode, Compose, Mix};

use crate::support::*;

/// One of everything, sized and placed by `number`.
fn everything(canvas: Canvas<'_>, image: &Image, mut number: impl FnMut() -> f32) {
    let color = Color::rgba(200, 120, 40, 180);
    let stops = [(0.0, color), (1.0, Color::BLUE)];
    let stroke = Stroke::new(number() / 8.0, color).join(LineJoin::Miter);
    let [a, b, c, d, e] = [(); 5].map(|()| vec2(number(), number()));
    let chain = Shape::chain([a, b, c]);
    canvas.fill(&Shape::rect(a.x, a.y), b, Fill::image(image, c));
    canvas.fill(&Shape::circle(d.x), c, Fill::radial(Vec2::ZERO, d.y, stops));
    canvas.fill(&chain, d, Fill::linear(a, e, stops));
    canvas.rounded_rect(
        Rect::new(d, e),
        a.x,
        Fill::linear(b, c, stops).anchored(true),
    );
    canvas.rounded_outline(Rect::new(a, e), b.x, &stroke);
    canvas.polyline(&[a, b, c, d, e], &stroke);
    canvas.polyline(&[e, c, a], &stroke.join(LineJoin::Round));
    canvas.arc(a, b.x, c.x..c.y, &stroke);
    canvas.outline(&Shape::circle(e.x), d, &stroke);
    canvas.outline(&Shape::capsule(e.x, e.y), Pose::new(b, a.x), &stroke);
    canvas.sprite(&Sprite::new(image).size(b.x, b.y), e);
    canvas.line(b, d, 3.0, color);
}

fn texture() -> Image {
    let texel = |x, y| Color::rgba(30 * x as u8, 40 * y as u8, 99, 255 - 20 * x as u8);
    Image::from_fn(7, 5, texel).unwrap()
}

#[test]
fn additive_shapes_agree_with_vello() {
    assert_agree(4, 20, |_, rng| {
        let shapes = [(); 8].map(|()| {
            let color = Color::hex(rng.below(1 << 24)).with_alpha(rng.below(256) as u8);
            (solid(rng, 3), pose(rng), color)
        });
        let ours = on_screen(|canvas| {
            for (shape, pose, color) in &shapes {
                canvas.additive().shape(shape, *pose, *color);
            }
        });
        let theirs = vello(1, |context| {
            for (shape, pose, color) in &shapes {
                // On a layer, so that an edge dims the light before the sum is clamped, not after.
                context.push_blend_layer(BlendMode::new(Mix::Normal, Compose::Plus));
                context.set_paint(paint(*color));
                context.fill_path(&(affine(*pose) * path_of(shape)));
                context.pop_layer();
            }
        });
        [ours, theirs]
    });
}

#[test]
fn every_figure_of_an_additive_look_adds_its_light() -> Result<()> {
    let (light, disc) = (Color::rgba(200, 100, 250, 102), Shape::circle(1.0));
    let image = Image::from_fn(1, 1, |_, _| light)?;
    for look in [
        Look::shape(disc.clone(), light),
        Look::sprite(Sprite::new(&image)),
        Look::fill(disc.clone(), Fill::image(&image, Vec2::ONE)),
        Look::outline(disc, &Stroke::new(3.0, light)),
    ] {
        let mut world = stage();
        world.set_background(Color::rgb(10, 20, 200));
        world.spawn(Body::decor(look.additive(true).at(vec2(0.1, 0.0))))?;
        let pixel = at(&picture(&world, |_| {}), 75, 55);
        assert_eq!(pixel.to_be_bytes(), [0, 10 + 80, 20 + 40, 255]);
    }
    Ok(())
}

#[test]
fn a_clip_agrees_with_vello() {
    assert_agree(3, 40, |_, rng| {
        let (shape, pose) = (solid(rng, 3), pose(rng));
        let clip = Rect::new(place(rng), place(rng));
        let ours = on_screen(|canvas| canvas.clip(clip).shape(&shape, pose, Color::YELLOW));
        let theirs = vello(1, |context| {
            let clip = kurbo::Rect::from_points(point(clip.min), point(clip.max));
            context.push_clip_layer(&flattened(clip));
            context.set_paint(paint(Color::YELLOW));
            context.fill_path(&(affine(pose) * path_of(&shape)));
            context.pop_layer();
        });
        [ours, theirs]
    });
}

#[test]
fn nested_clips_cut_everything_outside_and_change_nothing_inside() {
    let image = texture();
    for seed in 0..12 {
        let draw = |canvas: Canvas<'_>| {
            let rng = &mut Rng::new(seed);
            let canvas = if seed % 2 == 0 {
                canvas.additive()
            } else {
                canvas
            };
            everything(canvas, &image, || rng.range(5.0..100.0));
            let style = TextStyle::new(40.0, Color::WHITE);
            canvas.text("Clipped text", Vec2::ZERO, &style);
        };
        let mut expected = on_screen(draw);
        for (index, pixel) in (0..).zip(&mut expected) {
            let (x, y) = (index % WIDTH, index / WIDTH);
            *pixel *= u32::from((21..131).contains(&x) && (18..99).contains(&y));
        }
        let outer = Rect::new(vec2(21.0, -50.0), vec2(400.0, 99.0));
        let inner = Rect::new(vec2(3.0, 18.0), vec2(131.0, 105.0));
        let clipped = on_screen(|canvas| draw(canvas.clip(outer).clip(inner)));
        assert!(worst(&clipped, &expected) <= 3, "seed {seed}");
    }
}

#[test]
fn a_clip_in_the_world_is_in_metres_and_an_empty_one_hides_all() {
    let through = |first: Rect, second: Rect| {
        let pixels = picture(&stage(), |frame| {
            let canvas = frame.world().clip(first).clip(second);
            canvas.shape(&Shape::circle(99.0), Vec2::ZERO, Color::WHITE);
        });
        let lit = pixels.iter().filter(|pixel| **pixel != 0).count();
        (lit, at(&pixels, 76, 54))
    };
    let window = Rect::new(Vec2::ZERO, vec2(2.0, 3.0));
    assert_eq!(through(window, window), (20 * 30, 0xff_ffff));
    assert_eq!(through(window, Rect::new(-Vec2::ONE, vec2(-2.0, 5.0))).0, 0);
    assert_eq!(through(window, Rect::new(Vec2::NAN, Vec2::NAN)).0, 0);
}

#[test]
fn absurd_numbers_neither_panic_nor_spoil_what_follows() -> Result<()> {
    let extremes = [
        0.0,
        1e-45,
        1e-7,
        2e-4,
        9e5,
        1e19,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let (image, mut simulation) = (texture(), Simulation::new(stage(), ()));
    let last = |canvas: Canvas<'_>| {
        canvas.shape(&Shape::circle(999.0), Vec2::ZERO, Color::GRAY);
        let rng = &mut Rng::new(1);
        everything(canvas.additive(), &image, || rng.range(5.0..100.0));
    };
    let expected = on_screen(last);
    for seed in 0..150 {
        let rng = &mut Rng::new(seed);
        let mut number = || match rng.below(8) {
            0 => -extremes[rng.below(9) as usize],
            1..=2 => extremes[rng.below(9) as usize],
            _ => rng.range(0.0..150.0),
        };
        let shot = Renderer::new().screenshot(&simulation.sample(), WIDTH, HEIGHT, |frame| {
            let clip = Rect::new(vec2(number(), number()), vec2(number(), number()));
            everything(frame.world(), &image, &mut number);
            everything(frame.screen(), &image, &mut number);
            everything(frame.screen().clip(clip), &image, &mut number);
            last(frame.screen());
            Ok(())
        })?;
        let pixels = shot.pixels().iter().map(|pixel| pixel & 0xff_ffff);
        assert!(pixels.eq(expected.iter().copied()), "seed {seed}");
    }
    Ok(())
}

#[test]
fn a_partial_redraw_equals_a_full_one_and_leaves_still_tiles_alone() -> Result<()> {
    const SIDE: u32 = 400;
    let image = texture();
    let mut world = stage();
    world.set_y_sort(true);
    for index in 0..8_u8 {
        let ground = Body::fixed(Shape::rect(1.31, 2.0)).color(Color::GREEN);
        world.spawn(ground.at(1.31 * f32::from(index) - 5.0, -2.0))?;
    }
    let look = Look::fill(
        Shape::circle(0.7),
        Fill::image(&image, Vec2::ONE).anchored(true),
    )
    .with(Look::outline(Shape::rect(1.0, 1.0), &Stroke::new(0.1, Color::RED)).additive(true));
    let mover = Body::kinematic(Shape::circle(0.1)).look(look).spin(3.0);
    world.spawn(mover.velocity(4.0, -9.0))?;
    let (mut simulation, mut renderer) = (Simulation::new(world, ()), Renderer::new());
    let mut pixels = vec![0; (SIDE * SIDE) as usize];
    for tick in 0..30_u8 {
        let draw = |frame: &Frame<()>| {
            let rng = &mut Rng::new(u64::from(tick / 10));
            let clip = Rect::new(Vec2::ZERO, vec2(100.0 + f32::from(tick / 3), 120.0));
            everything(frame.screen().clip(clip), &image, || rng.range(5.0..100.0));
            Ok(())
        };
        simulation.step(&[])?;
        let sample = simulation.sample();
        // The top byte shows whether this pixel, under the canvas's figures, is drawn again.
        pixels[0] |= 1 << 24;
        renderer.draw(&sample, Surface::new(&mut pixels, SIDE, SIDE)?.age(1), draw)?;
        assert_eq!(pixels[0] >> 24 == 0, tick % 3 == 0 || tick % 10 == 0);
        let full = Renderer::new().screenshot(&sample, SIDE, SIDE, draw)?;
        let mut pairs = pixels.iter().zip(full.pixels());
        assert!(pairs.all(|(a, b)| a << 8 == b << 8), "tick {tick}");
    }
    Ok(())
}
