//! Coverage against closed forms.

use std::f32::consts::PI;

use super::scenes::{self, Kind};
use super::{HEIGHT, WIDTH, draw, white};
use crate::graphics::Color;
use crate::math::{Affine2, Rng, Vec2, polygon, vec2};
use crate::raster::draw_list::{Item, Primitive};

fn coverage(primitive: Primitive) -> Vec<f32> {
    let pixels = draw(&[white(primitive)], Color::BLACK);
    let shares = pixels.iter().map(|pixel| (pixel & 0xff) as f32 / 255.0);
    shares.collect()
}

fn true_area(primitive: &Primitive) -> f32 {
    match primitive {
        Primitive::Circle { radius, .. } => PI * radius * radius,
        Primitive::Rect { half_size, .. } => 4.0 * half_size.x * half_size.y,
        Primitive::Capsule { a, b, radius } => (PI * radius + 2.0 * a.distance(*b)) * radius,
        Primitive::Polygon { points, to_screen } => {
            (polygon::signed_area(points) as f32 * to_screen.matrix2.determinant()).abs()
        }
        _ => unreachable!(),
    }
}

#[test]
fn coverage_adds_up_to_the_area_from_specks_and_hairlines_to_large_shapes() {
    let mut rng = Rng::new(1);
    for kind in [Kind::Circle, Kind::Rect, Kind::Capsule, Kind::Polygon] {
        for _ in 0..300 {
            // Around the corner of four tiles.
            let center = vec2(128.0, 64.0) + vec2(rng.range(-3.0..3.0), rng.range(-3.0..3.0));
            let size = scenes::between(&mut rng, 0.1, 29.0);
            let shape = scenes::shape(&mut rng, kind, center, size);
            let area = true_area(&shape);
            let drawn: f32 = coverage(shape.clone()).iter().sum();
            // Each pixel of the outline is rounded to a level.
            let rounding = (4.0 + 4.0 * size) / 255.0;
            let allowed = rounding + (0.05 * area).min(0.25 + 0.002 * area);
            assert!(
                (drawn - area).abs() <= allowed,
                "{drawn} for {area}: {shape:?}"
            );
        }
    }
}

#[test]
fn a_thin_line_is_equally_dark_all_along() {
    for slope in [0.0, 0.1, 0.5, 0.6] {
        for radius in [0.1, 0.5, 1.0, 2.0] {
            let (a, along) = (vec2(0.0, 10.3), vec2(1.0, slope));
            let shares = coverage(Primitive::Capsule {
                a: a - along * 1e4,
                b: a + along * 1e4,
                radius,
            });
            for x in 0..WIDTH as usize {
                let column: f32 = shares[x..].iter().step_by(WIDTH as usize).sum();
                let error = column - 2.0 * radius * along.length();
                assert!(error.abs() < 0.012, "{error} at {slope}, {radius}, {x}");
            }
        }
    }
}

#[test]
fn the_edge_of_an_enormous_shape_is_where_it_should_be() {
    // Each has its top at y = 64.25 or 64, and all these numbers are exact in `f32`.
    for (size, top) in [(1_048_576.0, 64.25), (536_870_912.0, 64.0_f32)] {
        let center = vec2(0.0, size + top);
        let diamond = [Vec2::X, Vec2::Y, Vec2::NEG_X];
        let shapes = [
            Primitive::Circle {
                center,
                radius: size,
            },
            Primitive::Rect {
                center,
                half_size: Vec2::splat(size),
                axis: Vec2::Y,
            },
            Primitive::Capsule {
                a: center - Vec2::X * size,
                b: center + Vec2::X * size,
                radius: size,
            },
            Primitive::Polygon {
                points: diamond.map(|corner| corner * size).into(),
                to_screen: Affine2::from_translation(vec2(0.0, top)),
            },
        ];
        for shape in shapes {
            for (index, share) in coverage(shape.clone()).into_iter().enumerate() {
                let bottom = (index as u32 / WIDTH + 1) as f32;
                let expected = (bottom - top).clamp(0.0, 1.0);
                assert!((share - expected).abs() < 0.025, "{index}: {shape:?}");
            }
        }
    }
}

#[test]
fn a_translucent_concave_polygon_is_one_even_colour_inside() {
    let corners = [(9, 9), (190, 9), (190, 140), (130, 140), (130, 50), (9, 50)];
    let points = corners.map(|(x, y)| vec2(x as f32, y as f32));
    let item = Item::new(
        Primitive::Polygon {
            points: points.into(),
            to_screen: Affine2::IDENTITY,
        },
        Color::rgba(250, 100, 0, 102),
    );
    let pixels = draw(&[item], Color::rgb(0, 200, 50));
    for (x, y) in (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
        let inside = polygon::contains(&points, vec2(x as f32, y as f32) + 0.5);
        // Two fifths of the way: 100, 160 and 30.
        let expected = if inside { 0x64_a01e } else { 0x00_c832 };
        assert_eq!(pixels[(y * WIDTH + x) as usize], expected, "at {x}, {y}");
    }
}
