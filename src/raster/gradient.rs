//! Linear and radial gradients. A pixel's *share* says where it lies among the stops.

use fearless_simd::{Simd, f32x16, prelude::*};
use glam::DAffine2;

use super::blend::{Channels, Step};
use super::coverage::Points;
use super::layer::Stencil;
use super::reach::Extent;
use super::tiling::BLOCK;
use super::weight::{FULL, Weights};
use crate::graphics::Color;
use crate::math::Vec2;

/// Far beyond the last stop, and small enough to square.
const FAR: f32 = 1e9;
/// Stops that are closer than this make a sharp change.
const SHARP: f32 = 1e-6;

/// The blend from one stop to the next.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: f32,
    /// The weight of its step that a whole share adds.
    per_share: f32,
    step: Step,
}

/// The share is x in `to_paint`'s coordinates, or with `RADIAL` the distance from their origin.
/// `stops` is not empty.
#[inline(never)]
pub(super) fn shade<S: Simd, const RADIAL: bool>(
    simd: S,
    stencil: &mut Stencil<'_>,
    spans: &mut Vec<Span>,
    extent: Extent,
    to_paint: DAffine2,
    stops: &[(f32, Color)],
) {
    let bounded = |values: Vec2| values.clamp(Vec2::splat(-FAR), Vec2::splat(FAR));
    let origin = to_paint.transform_point2(extent.origin);
    let [across, down, origin] =
        [to_paint.x_axis, to_paint.y_axis, origin].map(|values| bounded(values.as_vec2()));

    // Only the stops around the shares of this extent matter.
    let half = extent.size().as_vec2() / 2.0;
    let middle = origin + across * half.x + down * half.y;
    let spread = across.abs() * half.x + down.abs() * half.y;
    let (middle, spread) = if RADIAL {
        (
            middle.length_squared().sqrt(),
            spread.length_squared().sqrt(),
        )
    } else {
        (middle.x, spread.x)
    };
    let first = stops.partition_point(|(share, _)| *share < middle - spread);
    let last = stops.partition_point(|(share, _)| *share <= middle + spread);
    let stops = &stops[first.saturating_sub(1)..stops.len().min(last + 1)];
    let are_opaque = stops.iter().all(|(_, color)| color.a == u8::MAX);

    let span = |pair: &[(f32, Color)]| Span {
        start: pair[0].0,
        per_share: f32::from(FULL) / (pair[1].0 - pair[0].0).max(SHARP),
        step: Step::new(pair[0].1, pair[1].1),
    };
    spans.clear();
    spans.extend(stops.windows(2).map(span));

    let (spans, first_color) = (spans.as_slice(), stops[0].1);

    simd.vectorize(
        #[inline(always)]
        move || {
            let first_color = Channels::splat(simd, first_color);
            let Points { x, y } = Points::of_block(simd, 0, 0);
            let first_u = x * across.x + (y * down.x + origin.x);
            let first_v = x * across.y + (y * down.y + origin.y);
            let mut line = Vec2::ZERO;
            for row in 0..extent.rows {
                let mut next = line;
                line += down * BLOCK as f32;
                for column in 0..extent.columns {
                    let offset = next;
                    next += across * BLOCK as f32;
                    let block = extent.block(column, row);
                    if !stencil.is_open(simd, block) {
                        continue;
                    }
                    let mut shares = first_u + offset.x;
                    if RADIAL {
                        let other = first_v + offset.y;
                        shares = (shares * shares + other * other).sqrt();
                    }
                    let mut colors = first_color;
                    for span in spans {
                        let passed = (shares - span.start) * span.per_share;
                        let passed = within_full(passed);
                        colors = colors.advance(span.step, Weights::from_floats(passed));
                    }
                    stencil.lay(simd, block, colors, are_opaque);
                }
            }
        },
    );
}

/// WebAssembly's minimum and maximum take pains over NaN, at several times the cost of a comparison.
#[inline(always)]
fn within_full<S: Simd>(weights: f32x16<S>) -> f32x16<S> {
    if !cfg!(target_feature = "simd128") {
        return weights.max(0.0).min(f32::from(FULL));
    }
    let (none, full) = (
        f32x16::splat(weights.simd, 0.0),
        f32x16::splat(weights.simd, FULL.into()),
    );
    let weights = weights.simd_lt(none).select(none, weights);
    full.simd_lt(weights).select(full, weights)
}
