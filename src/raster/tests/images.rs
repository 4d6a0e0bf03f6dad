//! What images promise beyond looking like vello's.

use super::{WIDTH, difference, draw, scenes, white};
use crate::graphics::{Color, Image, Region, Sampling};
use crate::math::{Affine2, Rng, Vec2, vec2};
use crate::raster::draw_list::{Item, Primitive};

const SAMPLINGS: [Sampling; 2] = [Sampling::Nearest, Sampling::Bilinear];

fn sprite(image: &Image, region: Region, to: Affine2, sampling: Sampling, smooth: bool) -> Item {
    white(Primitive::Image {
        image: image.clone(),
        region,
        to_screen: to,
        sampling,
        smooth_edges: smooth,
    })
}

#[test]
fn an_unscaled_image_on_whole_pixels_is_copied_exactly_even_when_mirrored() {
    let mut rng = Rng::new(3);
    for case in 0..200 {
        let (width, height) = (1 + rng.below(80), 1 + rng.below(20));
        let opaque = rng.chance(0.5);
        let image = scenes::noise(&mut rng, width, height, opaque);
        let corner = scenes::place(&mut rng).round();
        let mirror = if rng.chance(0.3) { -1.0 } else { 1.0 };
        let to_screen = Affine2::from_cols(Vec2::X * mirror, Vec2::Y, corner);
        let (sampling, smooth) = (SAMPLINGS[case % 2], rng.chance(0.5));
        let item = sprite(&image, image.whole(), to_screen, sampling, smooth);
        for (index, pixel) in (0..).zip(draw(&[item], Color::BLACK)) {
            let center = vec2((index % WIDTH) as f32, (index / WIDTH) as f32) + 0.5;
            let texel = ((center - corner) * vec2(mirror, 1.0)).floor().as_ivec2();
            let (x, y) = (texel.x as u32, texel.y as u32);
            // Over black, a premultiplied colour is itself.
            let expected = if x < width && y < height {
                image.pixels()[(y * width + x) as usize] & 0xff_ffff
            } else {
                0
            };
            assert_eq!(pixel, expected, "case {case} at {center}");
        }
    }
}

#[test]
fn texels_outside_the_region_never_show() {
    let mut rng = Rng::new(4);
    for case in 0..200 {
        let (width, height) = (1 + rng.below(4), 1 + rng.below(4));
        let texel = |x, y| {
            if (1..=width).contains(&x) && (1..=height).contains(&y) {
                Color::BLUE
            } else {
                Color::RED
            }
        };
        let image = Image::from_fn(width + 2, height + 2, texel).unwrap();
        let region = image.region(1, 1, width, height).unwrap();
        let (scale, angle) = if rng.chance(0.3) {
            (1.0, 0.0)
        } else {
            (rng.range(1.0..12.0), rng.range(0.0..7.0))
        };
        let position = vec2(rng.range(50.0..70.0), rng.range(50.0..70.0));
        let to_screen = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, position);
        let (sampling, smooth) = (SAMPLINGS[case % 2], rng.chance(0.5));
        let pixels = draw(
            &[sprite(&image, region, to_screen, sampling, smooth)],
            Color::BLACK,
        );
        assert!(pixels.iter().all(|pixel| pixel >> 8 == 0), "case {case}");
        assert!(pixels.iter().any(|pixel| *pixel != 0), "case {case}");
    }
}

#[test]
fn tiles_with_hard_edges_cover_each_pixel_once() {
    let image = Image::from_fn(16, 16, |_, _| Color::WHITE.with_alpha(128)).unwrap();
    let mut rng = Rng::new(5);
    for case in 0..80 {
        // Half the cases put edges exactly on the centres of pixels.
        let offset = if rng.chance(0.5) {
            Vec2::splat(0.5)
        } else {
            vec2(rng.range(0.0..1.0), rng.range(0.0..1.0))
        };
        let scale = [1.0, 1.5, 2.0, rng.range(1.0..3.0)][rng.below(4) as usize];
        let angle = if case < 60 { 0.0 } else { rng.range(0.0..7.0) };
        let center = vec2(100.0, 75.0) + offset;
        let map = Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, center);
        let tile = |index: i32| {
            let corner = vec2((index % 18 - 9) as f32, (index / 18 - 9) as f32) * 16.0;
            let to_screen = map * Affine2::from_translation(corner);
            sprite(&image, image.whole(), to_screen, SAMPLINGS[case % 2], false)
        };
        let pixels = draw(&(0..18 * 18).map(tile).collect::<Vec<_>>(), Color::BLACK);
        assert!(!pixels.contains(&0), "a gap in case {case}");
        // The slack that closes gaps may double a stray pixel along a slanted seam.
        let doubled = pixels.iter().filter(|pixel| **pixel != 0x80_8080).count();
        assert!(doubled <= if angle == 0.0 { 0 } else { 12 }, "case {case}");
    }
}

#[test]
fn a_tint_multiplies_colour_and_opacity() {
    let image = Image::from_fn(8, 8, |_, _| Color::rgba(200, 100, 255, 204)).unwrap();
    for scale in [1.0, 3.0] {
        let to_screen = Affine2::from_scale(Vec2::splat(scale));
        let mut item = sprite(&image, image.whole(), to_screen, Sampling::Bilinear, true);
        item.color = Color::rgba(255, 51, 0, 159);
        // 0.8 of 159/255 is a half, of the way from the background to (200, 20, 0).
        let pixel = draw(&[item], Color::rgb(0, 100, 200))[WIDTH as usize * 4 + 4];
        assert!(difference(pixel, 0x64_3c64) <= 1, "{pixel:06x}");
    }
}

#[test]
fn an_upright_image_looks_as_it_does_when_turned_by_a_hair() {
    let mut rng = Rng::new(6);
    for case in 0..300 {
        let (width, height) = (1 + rng.below(40), 1 + rng.below(40));
        let opaque = rng.chance(0.5);
        let image = scenes::noise(&mut rng, width + 3, height + 2, opaque);
        let region = image
            .region(rng.below(4), rng.below(3), width, height)
            .unwrap();
        // No edge of a texel is then so near the centre of a pixel that the turn decides.
        let corner = scenes::place(&mut rng).round() + vec2(0.3, 0.65);
        let mut scale = || [1.0, -1.0, 1.5, 3.0, -4.0][rng.below(5) as usize];
        let is_smooth = case % 2 == 1;
        let scale = if is_smooth {
            Vec2::ONE
        } else {
            vec2(scale(), scale())
        };
        let [upright, turned] = [0.0, 1e-3 / width.max(height) as f32].map(|angle| {
            let to_screen = Affine2::from_scale_angle_translation(scale, angle, corner);
            let mut item = sprite(&image, region, to_screen, SAMPLINGS[case % 2], is_smooth);
            item.color = [Color::WHITE, Color::WHITE, Color::YELLOW.with_alpha(200)][case % 3];
            draw(&[item], Color::GRAY)
        });
        let worst = upright
            .iter()
            .zip(&turned)
            .map(|(a, b)| difference(*a, *b))
            .max();
        assert!(
            worst <= Some(if is_smooth { 3 } else { 0 }),
            "case {case}: {worst:?}"
        );
    }
}
