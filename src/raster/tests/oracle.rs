//! Agreement with vello_cpu, an independent path renderer.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;
use vello_cpu::color::{AlphaColor, PremulRgba8, Srgb};
use vello_cpu::kurbo::{Affine, BezPath};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{ImageSource, Pixmap, RenderContext, Resources};

use super::scenes::{self, KINDS, Kind};
use super::{HEIGHT, WIDTH, difference, draw};
use crate::graphics::{Color, Image, Region, Sampling};
use crate::math::{Rng, Vec2, vec2};
use crate::raster::draw_list::{Item, Primitive};

/// Half a circle, in so many pieces that vello's coarser flattening plays no part.
fn half_circle(center: Vec2, radius: f32, facing: DVec2) -> impl Iterator<Item = DVec2> {
    let pieces = 32 + (40.0 * radius.sqrt()) as u32;
    (0..=pieces).map(move |piece| {
        let turn = DVec2::from_angle(PI * (f64::from(piece) / f64::from(pieces) - 0.5));
        center.as_dvec2() + facing.rotate(turn) * f64::from(radius)
    })
}

fn outline(primitive: &Primitive) -> Vec<DVec2> {
    let capsule = |a: Vec2, b: Vec2, radius| {
        let axis = (b.as_dvec2() - a.as_dvec2()).normalize_or(DVec2::X);
        let halves = half_circle(b, radius, axis).chain(half_circle(a, radius, -axis));
        halves.collect()
    };
    let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    match *primitive {
        Primitive::Nothing => Vec::new(),
        Primitive::Ring { .. }
        | Primitive::RoundedBox(_)
        | Primitive::Path(_)
        | Primitive::Shaded(_)
        | Primitive::Clipped(_)
        | Primitive::BeginGroup
        | Primitive::EndGroup => {
            unreachable!("these are compared by way of a canvas, in tests/drawing")
        }
        Primitive::Circle { center, radius } => capsule(center, center, radius),
        Primitive::Capsule { a, b, radius } => capsule(a, b, radius),
        Primitive::Rect {
            center,
            half_size,
            axis,
        } => (square.iter())
            .map(|corner| ((corner * 2.0 - 1.0) * half_size).as_dvec2())
            .map(|corner| center.as_dvec2() + axis.as_dvec2().rotate(corner))
            .collect(),
        Primitive::Polygon {
            ref points,
            to_screen,
        } => (points.iter())
            .map(|point| to_screen.as_daffine2().transform_point2(point.as_dvec2()))
            .collect(),
        Primitive::Image {
            region, to_screen, ..
        } => (square.iter())
            .map(|corner| corner * vec2(region.width.into(), region.height.into()))
            .map(|corner| to_screen.as_daffine2().transform_point2(corner.as_dvec2()))
            .collect(),
    }
}

fn paint(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(color.r, color.g, color.b, color.a)
}

fn tinted_region(image: &Image, region: Region, tint: Color) -> Pixmap {
    let mut pixmap = Pixmap::new(region.width, region.height);
    let tint = tint.premultiplied().to_be_bytes();
    for y in 0..region.height {
        for x in 0..region.width {
            let index = u32::from(region.y + y) * image.width() + u32::from(region.x + x);
            let texel = image.pixels()[index as usize].to_be_bytes();
            let channel = |c: usize| (f32::from(texel[c]) * f32::from(tint[c]) / 255.0).round();
            let [a, r, g, b] = [0, 1, 2, 3].map(|c| channel(c) as u8);
            pixmap.set_pixel(x, y, PremulRgba8 { r, g, b, a });
        }
    }
    pixmap
}

fn vello(items: &[Item], background: Color) -> Vec<u32> {
    let mut context = RenderContext::new(WIDTH as u16, HEIGHT as u16);
    let backdrop = Item::new(scenes::polygon_around_the_picture(), background);
    for item in [&backdrop].into_iter().chain(items) {
        context.set_paint(paint(item.color));
        if let Primitive::Image {
            image,
            region,
            to_screen,
            sampling,
            ..
        } = &item.primitive
        {
            let quality = match sampling {
                Sampling::Nearest => ImageQuality::Low,
                Sampling::Bilinear => ImageQuality::Medium,
            };
            context.set_paint(vello_cpu::Image {
                image: ImageSource::Pixmap(Arc::new(tinted_region(image, *region, item.color))),
                sampler: ImageSampler::new().with_quality(quality),
            });
            context.set_paint_transform(Affine::new(to_screen.as_daffine2().to_cols_array()));
        }
        let mut path = BezPath::new();
        let corners = outline(&item.primitive);
        path.move_to((corners[0].x, corners[0].y));
        for corner in &corners[1..] {
            path.line_to((corner.x, corner.y));
        }
        path.close_path();
        context.fill_path(&path);
    }
    context.flush();
    let mut pixmap = Pixmap::new(WIDTH as u16, HEIGHT as u16);
    context.render(&mut pixmap, &mut Resources::new());
    let pixels = pixmap.data().iter();
    pixels
        .map(|pixel| u32::from_be_bytes([0, pixel.r, pixel.g, pixel.b]))
        .collect()
}

/// vello has no edge that is decided by a pixel's centre, so those are tested apart.
fn smoothed(mut item: Item) -> Item {
    if let Primitive::Image { smooth_edges, .. } = &mut item.primitive {
        *smooth_edges = true;
    }
    item
}

fn differences(items: &[Item], background: Color) -> Vec<u8> {
    let pairs = draw(items, background).into_iter();
    let pairs = pairs.zip(vello(items, background));
    pairs.map(|(a, b)| difference(a, b)).collect()
}

fn is_nearest(item: &Item) -> bool {
    matches!(item.primitive, Primitive::Image { sampling, .. } if sampling == Sampling::Nearest)
}

#[test]
fn each_kind_of_primitive_agrees_with_vello_in_every_pixel() {
    for kind in KINDS {
        // In levels. Polygons are exact, and the rest approximate corners and tight curves.
        let limit = if kind == Kind::Polygon { 2 } else { 24 };
        for seed in 0..200 {
            let mut item = smoothed(scenes::item(&mut Rng::new(seed), kind));
            if kind != Kind::Image {
                item.color = Color::WHITE;
            }
            // A pixel's centre on the border of two texels may go to either.
            let ties = if is_nearest(&item) { 8 } else { 0 };
            let mut differences = differences(&[item], Color::BLACK);
            differences.sort_unstable_by(|a, b| b.cmp(a));
            let worst = differences[ties];
            assert!(worst <= limit, "{kind:?}, seed {seed}: off by {worst}");
        }
    }
}

#[test]
fn crowded_scenes_agree_with_vello() {
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let items = scenes::mixed(&mut rng, 150).into_iter().map(smoothed);
        let differences = differences(&items.collect::<Vec<_>>(), Color::hex(0x336699));
        let share_over = |levels: u8| {
            let count = differences.iter().filter(|d| **d > levels).count();
            count as f64 / differences.len() as f64
        };
        assert!(share_over(4) < 0.005, "seed {seed}: {}", share_over(4));
        assert!(share_over(24) < 0.0002, "seed {seed}: {}", share_over(24));
    }
}
