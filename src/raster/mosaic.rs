//! A tile layer whose cells are a few pixels each.

use fearless_simd::{Simd, i32x16, prelude::*, u32x16};
use glam::{DAffine2, IVec2};

use super::coverage::Points;
use super::output::Output;
use crate::graphics::Mosaic;

/// A cell is the unit square of `to_paint`.
#[inline(never)]
pub(super) fn shade<S: Simd>(simd: S, mut out: Output<'_>, to_paint: DAffine2, mosaic: &Mosaic) {
    let extent = out.extent;
    let origin = to_paint.transform_point2(extent.origin);
    let mut read = mosaic.reader(origin.floor().as_ivec2());
    let [across, down, origin] = [to_paint.x_axis, to_paint.y_axis, origin - origin.floor()]
        .map(|cells| cells.as_vec2() * Mosaic::SIDE as f32);
    simd.vectorize(
        #[inline(always)]
        move || {
            for row in 0..extent.rows {
                for column in out.begin_row(simd, row) {
                    let Points { x, y } = Points::of_block(simd, column, row);
                    let u = x * across.x + (y * down.x + origin.x);
                    let v = x * across.y + (y * down.y + origin.y);
                    let u: [i32; 16] = u.floor().to_int::<i32x16<S>>().into();
                    let v: [i32; 16] = v.floor().to_int::<i32x16<S>>().into();
                    let mut texels = [0; 16];
                    for lane in 0..16 {
                        texels[lane] = read(IVec2::new(u[lane], v[lane]));
                    }
                    out.set(column, row, u32x16::load_array(simd, texels));
                }
            }
        },
    );
}
