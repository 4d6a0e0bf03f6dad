//! An image that repeats in both directions.

use fearless_simd::{Simd, prelude::*};
use glam::{DAffine2, DVec2};

use super::coverage::Points;
use super::layer::Stencil;
use super::reach::Extent;
use super::sampling::{Lookup, Lookups, Texels};
use crate::graphics::Image;
use crate::math::bits::Bits;

/// More copies to a pixel than this look no different.
const MOST_COPIES: DVec2 = DVec2::splat(1024.0);

/// `image` is [wrapped](Image::wrapped), and one copy is the unit square of `to_paint`.
#[inline(never)]
pub(super) fn shade<S: Simd, const BILINEAR: bool>(
    simd: S,
    stencil: &mut Stencil<'_>,
    lookups: &mut Lookups,
    extent: Extent,
    to_paint: DAffine2,
    image: &Image,
) {
    let texels = Texels::new(image, image.whole());
    let period = DVec2::new(texels.width.into(), texels.height.into()) - 1.0;
    // Bilinear sampling counts from the centre of the first texel.
    let shift = if BILINEAR { 0.5 } else { 0.0 };
    let origin = to_paint.transform_point2(extent.origin) - shift / period;
    let origin = (origin - origin.floor()).as_vec2();
    let [across, down] = [to_paint.x_axis, to_paint.y_axis]
        .map(|copies| copies.clamp(-MOST_COPIES, MOST_COPIES).as_vec2());
    let units = (period * Lookup::UNITS).as_vec2();

    simd.vectorize(
        #[inline(always)]
        || {
            for row in 0..extent.rows {
                let (mut columns, mut count) = (0, 0);
                for column in 0..extent.columns {
                    if !stencil.is_open(simd, extent.block(column, row)) {
                        continue;
                    }
                    let Points { x, y } = Points::of_block(simd, column, row);
                    let u = x * across.x + (y * down.x + origin.x);
                    let v = x * across.y + (y * down.y + origin.y);
                    let (u, v) = ((u - u.floor()) * units.x, (v - v.floor()) * units.y);
                    lookups.0[count].locate::<S, BILINEAR>(texels, u, v);
                    columns |= 1 << column;
                    count += 1;
                }
                for (lookup, column) in lookups.0.iter().zip(Bits(columns)) {
                    let colors = lookup.fetch::<S, BILINEAR>(simd, texels);
                    stencil.lay(simd, extent.block(column, row), colors, texels.opaque);
                }
            }
        },
    );
}
