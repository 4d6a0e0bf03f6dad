//! Gradients and repeating images.

use std::sync::Arc;

use tickframe::prelude::*;
use tickframe::{Fill, Result, Rng};
use vello_cpu::color::PremulRgba8;
use vello_cpu::kurbo::Affine;
use vello_cpu::peniko::{Extend, Gradient, ImageQuality, ImageSampler};
use vello_cpu::{ImageSource, PaintType, Pixmap};

use crate::support::*;

fn color(rng: &mut Rng) -> Color {
    let alpha = [255, rng.below(256) as u8][rng.below(2) as usize];
    Color::hex(rng.below(1 << 24)).with_alpha(alpha)
}

fn noise(rng: &mut Rng) -> Image {
    Image::from_fn(1 + rng.below(9), 1 + rng.below(9), |_, _| color(rng)).unwrap()
}

/// Both pictures. Only a polygon's edge is exact, so the edges of the others are blacked out.
fn filled(seed: u64, rng: &mut Rng, fill: &Fill, theirs: (PaintType, Affine)) -> [Vec<u32>; 2] {
    let (shape, pose) = (solid(rng, seed), pose(rng));
    let ours = on_screen(|canvas| canvas.fill(&shape, pose, fill));
    let theirs = vello(1, |context| {
        context.set_transform(affine(pose));
        context.set_paint(theirs.0);
        context.set_paint_transform(theirs.1);
        context.fill_path(&flattened(path_of(&shape)));
    });
    if let Shape::Polygon { .. } = shape {
        return [ours, theirs];
    }
    let mask = vello(1, |context| {
        context.set_paint(paint(Color::WHITE));
        context.fill_path(&(affine(pose) * flattened(path_of(&shape))));
    });
    let own_mask = on_screen(|canvas| canvas.shape(&shape, pose, Color::WHITE));
    [ours, theirs].map(|mut pixels| {
        for (pixel, (a, b)) in pixels.iter_mut().zip(mask.iter().zip(&own_mask)) {
            *pixel *= u32::from(a == b);
        }
        pixels
    })
}

#[test]
fn gradients_agree_with_vello() {
    assert_agree(6, 80, |seed, rng| {
        let count = 2 + rng.below(3);
        let stop = |n| (n as f32 / (count - 1) as f32, color(rng));
        let stops = Vec::from_iter((0..count).map(stop));
        let (from, length) = (place(rng) / 4.0 - 15.0, rng.range(20.0..90.0));
        let to = from + Vec2::from_angle(rng.range(0.0..7.0)) * length;
        // In any order.
        let given = stops.iter().rev().copied();
        let (fill, gradient) = match rng.chance(0.5) {
            true => (
                Fill::linear(from, to, given),
                Gradient::new_linear(point(from), point(to)),
            ),
            false => (
                Fill::radial(from, length, given),
                Gradient::new_radial(point(from), length),
            ),
        };
        let stops = Vec::from_iter(stops.iter().map(|(at, color)| (*at, paint(*color))));
        let gradient = gradient.with_stops(stops.as_slice());
        filled(seed, rng, &fill, (gradient.into(), Affine::IDENTITY))
    });
}

#[test]
fn two_stops_at_one_share_make_a_sharp_change() {
    let stops = [(0.5, Color::RED), (0.5, Color::BLUE)];
    let fill = Fill::linear(Vec2::ZERO, vec2(140.0, 0.0), stops);
    let pixels = on_screen(|canvas| canvas.fill(&Shape::circle(500.0), Vec2::ZERO, &fill));
    let row = [0, 69, 70, WIDTH - 1].map(|x| at(&pixels, x, 50));
    assert_eq!(row, [0xff_0000, 0xff_0000, 0xff, 0xff]);
}

#[test]
fn a_repeating_image_agrees_with_vello() {
    assert_agree(5, 60, |seed, rng| {
        let image = noise(rng);
        let mut pixmap = Pixmap::new(image.width() as u16, image.height() as u16);
        for (to, from) in pixmap.data_mut().iter_mut().zip(image.pixels()) {
            let [a, r, g, b] = from.to_be_bytes();
            *to = PremulRgba8 { r, g, b, a };
        }
        let sampler = ImageSampler::new().with_quality(ImageQuality::Medium);
        let theirs = vello_cpu::Image {
            image: ImageSource::Pixmap(Arc::new(pixmap)),
            sampler: sampler.with_extend(Extend::Repeat),
        };
        let scale = vec2(rng.range(1.0..6.0), rng.range(1.0..6.0));
        let size = vec2(image.width() as f32, image.height() as f32) * scale;
        let stretch = Affine::scale_non_uniform(scale.x.into(), scale.y.into());
        let fill = Fill::image(&image, size);
        filled(seed, rng, &fill, (theirs.into(), stretch))
    });
}

#[test]
fn a_repeating_image_is_upright_in_the_world() -> Result<()> {
    let colors = [[Color::RED, Color::GREEN], [Color::BLUE, Color::WHITE]];
    let image = Image::from_fn(2, 2, |x, y| colors[y as usize][x as usize])?;
    let fill = Fill::image(&image, vec2(2.0, 2.0)).sampling(Sampling::Nearest);
    let mut world = stage();
    world.spawn(Body::decor(Look::fill(Shape::circle(50.0), fill)))?;
    let pixels = picture(&world, |_| {});
    let copy = [(75, 55), (85, 55), (75, 65), (94, 74)].map(|(x, y)| at(&pixels, x - 40, y + 20));
    assert_eq!(copy, [0xff_0000, 0xc000, 0xff, 0xff_ffff]);
    Ok(())
}

#[test]
fn an_anchored_fill_runs_on_over_chunks_and_through_a_shift_of_the_origin() -> Result<()> {
    let image = Image::from_fn(5, 3, |x, y| Color::rgb(50 * x as u8, 100 * y as u8, 90))?;
    let stops = [(0.0, Color::RED), (1.0, Color::BLUE)];
    for fill in [
        Fill::image(&image, vec2(1.7, 1.3)).anchored(true),
        Fill::linear(vec2(-6.0, 0.0), vec2(6.0, 3.0), stops).anchored(true),
    ] {
        let whole = picture(&stage(), |frame| {
            frame.world().fill(&Shape::circle(99.0), Vec2::ONE, &fill);
        });
        let chunk = Body::decor(Look::fill(Shape::rect(5.13, 20.0), &fill));
        let mut world = stage();
        world.spawn(chunk.clone().at(-5.13, 0.0))?;
        world.spawn(chunk.clone().at(0.0, 1.0))?;
        let shift = vec2(100.37, -20.5);
        world.shift_origin(shift)?;
        world.spawn(chunk.at(5.13 - shift.x, -shift.y))?;
        assert!(worst(&picture(&world, |_| {}), &whole) <= 2);
    }
    Ok(())
}

#[test]
fn a_body_with_a_senseless_fill_is_refused() -> Result<()> {
    let stop = [(0.0, Color::RED)];
    let image = Image::from_fn(1, 1, |_, _| Color::RED)?;
    for (fill, cause) in [
        (Fill::linear(Vec2::ONE, Vec2::ONE, stop), "gradient length"),
        (Fill::radial(Vec2::ONE, f32::NAN, stop), "gradient radius"),
        (Fill::radial(Vec2::ONE, 1.0, []), "at least one stop"),
        (Fill::radial(Vec2::ONE, 1.0, [(2.0, Color::RED)]), "stop"),
        (Fill::image(&image, Vec2::X), "image height"),
    ] {
        let look = Look::fill(Shape::circle(1.0), fill);
        let error = stage().spawn(Body::decor(look)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    Ok(())
}

#[test]
fn an_upright_repeating_image_follows_its_formula_at_any_scale_and_upside_down() {
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let image = Image::from_fn(1 + rng.below(40), 1 + rng.below(9), |_, _| color(rng)).unwrap();
        let texels = vec2(image.width() as f32, image.height() as f32);
        let scale = [(); 2]
            .map(|()| [rng.range(0.7..1.0), 1.0, rng.range(1.0..9.0)][rng.below(3) as usize]);
        let (scale, origin) = (Vec2::from(scale), place(rng));
        let is_hard = seed % 3 == 0 && scale.min_element() >= 1.0;
        let sampling = if is_hard {
            Sampling::Nearest
        } else {
            Sampling::Bilinear
        };
        let (fill, side) = (
            Fill::image(&image, texels * scale).sampling(sampling),
            [1.0, -1.0][seed as usize % 2],
        );
        // Only a camera turns by exactly half a turn. Its pixels are a tenth of a metre.
        let mut world = stage();
        world
            .set_camera(
                world
                    .camera()
                    .angle((1.0 - side) * std::f32::consts::FRAC_PI_2),
            )
            .unwrap();
        let pixels = picture(&world, |frame| {
            let canvas = frame.world().at(frame.view().to_world(origin)).scaled(0.1);
            canvas.fill(&Shape::circle(999.0), Vec2::ZERO, &fill);
        });
        let blue = |texel: Vec2| {
            let [x, y] = texel.rem_euclid(texels).to_array().map(|it| it as u32);
            f32::from(image.pixels()[(y * image.width() + x) as usize] as u8)
        };
        let wrong = (0..WIDTH * HEIGHT).filter(|index| {
            let texel = (vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5 - origin)
                * side
                / scale;
            let (first, share) = ((texel - 0.5).floor(), (texel - 0.5).rem_euclid(Vec2::ONE));
            let across = |left: Vec2| blue(left) + (blue(left + Vec2::X) - blue(left)) * share.x;
            let smooth = across(first) + (across(first + Vec2::Y) - across(first)) * share.y;
            let expected = if is_hard { blue(texel.floor()) } else { smooth };
            (f32::from(pixels[*index as usize] as u8) - expected).abs() > 1.5
        });
        assert_eq!(wrong.count(), 0, "seed {seed}");
    }
}

#[test]
fn a_gradient_that_is_longer_than_a_tile_is_within_a_level_of_its_formula() {
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let along = Vec2::from_angle(rng.range(0.0..7.0)) * rng.range(150.0..900.0);
        let (from, [first, last]) = (
            place(rng) - along / 2.0,
            [(); 2].map(|()| rng.below(256) as u8),
        );
        let stops = [
            (0.0, Color::rgb(last, 0, first)),
            (1.0, Color::rgb(first, 255, last)),
        ];
        let fill = Fill::linear(from, from + along, stops);
        let pixels = on_screen(|canvas| canvas.fill(&Shape::circle(999.0), Vec2::ZERO, &fill));
        for (index, pixel) in (0..).zip(pixels) {
            let center = vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
            let share = (along.dot(center - from) / along.length_squared()).clamp(0.0, 1.0);
            let mixed = |a: u8, b: u8| f32::from(a) + (f32::from(b) - f32::from(a)) * share;
            let expected = [0.0, mixed(last, first), mixed(0, 255), mixed(first, last)];
            let mut levels = pixel.to_be_bytes().into_iter().zip(expected);
            assert!(
                levels.all(|(level, it)| (f32::from(level) - it).abs() < 0.6),
                "seed {seed}"
            );
        }
    }
}
