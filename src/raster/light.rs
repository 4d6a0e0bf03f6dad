//! The light that one lamp adds to a light map.

use fearless_simd::{Simd, prelude::*};
use glam::DAffine2;

use super::blend::Channels;
use super::coverage::{Points, unit};
use super::item::Cone;
use super::output::Output;
use super::weight::{FULL, Weights};
use crate::graphics::Color;

/// Keeps the very middle of a lamp, which has no direction, from dividing by zero.
const NEAREST: f32 = 1e-12;

/// The light ends on the unit circle of `to_paint`, and a cone points along its x axis.
#[inline(never)]
pub(super) fn shade<S: Simd>(
    simd: S,
    mut out: Output<'_>,
    to_paint: DAffine2,
    color: Color,
    cone: Option<Cone>,
) {
    let extent = out.extent;
    let origin = to_paint.transform_point2(extent.origin);
    let [across, down, origin] = [to_paint.x_axis, to_paint.y_axis, origin].map(|it| it.as_vec2());
    simd.vectorize(
        #[inline(always)]
        move || {
            let color = Channels::splat(simd, color);
            for row in 0..extent.rows {
                for column in out.begin_row(simd, row) {
                    let Points { x, y } = Points::of_block(simd, column, row);
                    let u = x * across.x + (y * down.x + origin.x);
                    let v = x * across.y + (y * down.y + origin.y);
                    let squared = u * u + v * v;
                    let nearness = unit(-squared + 1.0);
                    let mut strength = nearness * nearness;
                    if let Some(Cone { outer, sharpness }) = cone {
                        let inside = unit((u / (squared + NEAREST).sqrt() - outer) * sharpness);
                        strength *= inside * inside * (inside * -2.0 + 3.0);
                    }
                    let weights = Weights::from_floats(strength * f32::from(FULL));
                    out.set(column, row, color.fade(weights).pack());
                }
            }
        },
    );
}
