//! An image that repeats in both directions.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::{DAffine2, DVec2};

use super::coverage::Points;
use super::output::Output;
use super::sampling::{Lookup, Lookups, Texels};
use super::upright::{self, Lines, Positions, Source};
use crate::graphics::Image;

/// More copies to a pixel than this look no different.
const MOST_COPIES: DVec2 = DVec2::splat(1024.0);

/// `image` is [wrapped](Image::wrapped), and one copy is the unit square of `to_paint`.
#[inline(never)]
pub(super) fn shade<S: Simd, const BILINEAR: bool>(
    simd: S,
    mut out: Output<'_>,
    (lookups, lines): (&mut Lookups, &mut Lines),
    to_paint: DAffine2,
    image: &Image,
) {
    let extent = out.extent;
    let mut region = image.whole();
    region.width -= Image::WRAPPED_COLUMNS - 1;
    let texels = Texels::new(image, region);
    let period = DVec2::new(texels.width.into(), texels.height.into()) - 1.0;
    // Bilinear sampling counts from the centre of the first texel.
    let shift = if BILINEAR { 0.5 } else { 0.0 };
    let origin = to_paint.transform_point2(extent.origin) - shift / period;
    let origin = (origin - origin.floor()).as_vec2();
    let [across, down] = [to_paint.x_axis, to_paint.y_axis]
        .map(|copies| copies.clamp(-MOST_COPIES, MOST_COPIES).as_vec2());

    if across.y == 0.0 && down.x == 0.0 {
        let source = Source {
            texels: &image.padded()[Image::MARGIN..],
            period: Some(period.x as u32),
            stride: image.width() as usize,
        };
        return simd.vectorize(
            #[inline(always)]
            move || {
                let positions = [
                    repeating(simd, origin.x, across.x, period.x as f32),
                    repeating(simd, origin.y, down.y, period.y as f32),
                ];
                upright::shade::<S, BILINEAR>(simd, out, lines, source, &positions);
            },
        );
    }
    let units = (period * Lookup::UNITS).as_vec2();
    simd.vectorize(
        #[inline(always)]
        move || {
            for row in 0..extent.rows {
                let columns = out.begin_row(simd, row);
                for (lookup, column) in lookups.0.iter_mut().zip(columns) {
                    let Points { x, y } = Points::of_block(simd, column, row);
                    let u = x * across.x + (y * down.x + origin.x);
                    let v = x * across.y + (y * down.y + origin.y);
                    let (u, v) = ((u - u.floor()) * units.x, (v - v.floor()) * units.y);
                    lookup.locate::<S, BILINEAR>(texels, u, v);
                }
                for (lookup, column) in lookups.0.iter().zip(columns) {
                    let colors = lookup.fetch::<S, BILINEAR>(simd, texels);
                    out.set(column, row, colors.pack());
                }
            }
        },
    );
}

/// `first` and `step` are in copies, of which each has `period` texels.
#[inline(always)]
fn repeating<S: Simd>(simd: S, first: f32, step: f32, period: f32) -> Positions {
    Positions::new(
        simd,
        period as usize,
        #[inline(always)]
        |centers: f32x16<S>| {
            let copies = centers * step + first;
            (copies - copies.floor()) * period
        },
    )
}
