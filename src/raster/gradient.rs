//! Linear and radial gradients. A pixel's *share* says where it lies among the stops.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*, u16x32, u32x16};
use glam::DAffine2;

use super::blend::{Channels, ColorStep};
use super::bounds::Bounds;
use super::coverage::Points;
use super::output::Output;
use super::tile_buffer::{lane_columns, lane_rows};
use super::tiling::{BLOCK, TILE_BLOCKS};
use super::weight::{FULL, Weights};
use crate::graphics::Color;
use crate::math::Vec2;
use crate::math::bits::Bits;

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
    step: ColorStep,
}

impl Span {
    /// Adds as much of its step as `shares` have passed.
    #[inline(always)]
    fn advance<S: Simd>(self, colors: Channels<S>, shares: f32x16<S>) -> Channels<S> {
        let passed = ((shares - self.start) * self.per_share)
            .at_least(0.0)
            .at_most(f32::from(FULL));
        colors.advance(self.step, Weights::from_floats(passed))
    }
}

/// The share is x in `to_paint`'s coordinates, or with `RADIAL` the distance from their origin.
/// `stops` is not empty.
#[inline(never)]
pub(super) fn shade<S: Simd, const RADIAL: bool>(
    simd: S,
    mut out: Output<'_>,
    spans: &mut Vec<Span>,
    to_paint: DAffine2,
    stops: &[(f32, Color)],
) {
    let extent = out.extent;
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
    match *stops {
        [(_, color)] => return out.fill(simd, color.premultiplied()),
        [(start, from), (end, to)] if !RADIAL && first == last => {
            let shares = [origin.x - start, across.x, down.x].map(|share| share / (end - start));
            return ramp(simd, out, shares, [from, to]);
        }
        _ => {}
    }

    let span = |pair: &[(f32, Color)]| Span {
        start: pair[0].0,
        per_share: f32::from(FULL) / (pair[1].0 - pair[0].0).max(SHARP),
        step: ColorStep::new(pair[0].1, pair[1].1),
    };
    spans.clear();
    spans.extend(stops.windows(2).map(span));

    let (first_span, spans, first_color) = (spans[0], &spans[1..], stops[0].1);

    simd.vectorize(
        #[inline(always)]
        move || {
            let first_color = Channels::splat(simd, first_color);
            let Points { x, y } = Points::of_block(simd, 0, 0);
            let first_u = x * across.x + (y * down.x + origin.x);
            let first_v = x * across.y + (y * down.y + origin.y);
            let lefts = (lane_rows(simd) * BLOCK as f32 + lane_columns(simd)) * BLOCK as f32;
            let steps_u: [f32; TILE_BLOCKS] = (lefts * across.x).into();
            let steps_v: [f32; TILE_BLOCKS] = (lefts * across.y).into();
            for row in 0..extent.rows {
                let line = down * f32::from((row * BLOCK) as u8);
                let (u, v) = (first_u + line.x, first_v + line.y);
                for column in out.begin_row(simd, row) {
                    let mut shares = u + steps_u[column % TILE_BLOCKS];
                    if RADIAL {
                        let other = v + steps_v[column % TILE_BLOCKS];
                        shares = (shares * shares + other * other).sqrt();
                    }
                    let mut colors = first_span.advance(first_color, shares);
                    for span in spans {
                        colors = span.advance(colors, shares);
                    }
                    out.set(column, row, colors.pack());
                }
            }
        },
    );
}

/// For an extent that lies between two stops of a linear gradient, as most of a large one do. Each
/// channel then rises evenly, and is counted in 256ths of a level from block to block.
///
/// The shares are of the way between the two: at the extent's corner, and for each pixel from there.
#[inline(never)]
fn ramp<S: Simd>(
    simd: S,
    mut out: Output<'_>,
    [at_corner, across, down]: [f32; 3],
    colors: [Color; 2],
) {
    let extent = out.extent;
    let [from, to] = colors.map(|color| color.premultiplied().to_le_bytes().map(f32::from));
    let rise: [f32; 4] = std::array::from_fn(|channel| (to[channel] - from[channel]) * 256.0);
    // Blue with red, and green with alpha, each pair in one word.
    let steps = |share: f32| {
        let step = |channel: usize| {
            u32::from((rise[channel] * share * BLOCK as f32).round() as i32 as u16)
        };
        [step(0) | step(2) << 16, step(1) | step(3) << 16]
    };
    simd.vectorize(
        #[inline(always)]
        move || {
            let (rightwards, downwards) = (steps(across), steps(down));
            let Points { x, y } = Points::of_block(simd, 0, 0);
            let shares = x * across + (y * down + at_corner);
            let mut levels = [u32x16::splat(simd, 0); 2];
            for channel in 0..4 {
                let level = shares * rise[channel] + (from[channel] + 0.5) * 256.0;
                let level = level.to_int::<i32x16<S>>().cast_unsigned() & 0xffff;
                levels[channel % 2] |= level << (channel as u32 / 2 * 16);
            }
            for row in 0..extent.rows {
                let [mut blue_red, mut green_alpha] = levels;
                let Bits(columns) = out.begin_row(simd, row);
                for column in 0..extent.columns {
                    if columns >> column & 1 == 1 {
                        let low: u32x16<S> = (blue_red.bitcast::<u16x32<S>>() >> 8).bitcast();
                        out.set(column, row, low | (green_alpha & 0xff00_ff00));
                    }
                    blue_red = add_pairs(blue_red, rightwards[0]);
                    green_alpha = add_pairs(green_alpha, rightwards[1]);
                }
                levels = [
                    add_pairs(levels[0], downwards[0]),
                    add_pairs(levels[1], downwards[1]),
                ];
            }
        },
    );
}

/// Adds to each half of each word apart.
#[inline(always)]
fn add_pairs<S: Simd>(pairs: u32x16<S>, step: u32) -> u32x16<S> {
    let step: u16x32<S> = u32x16::splat(pairs.simd, step).bitcast();
    (pairs.bitcast::<u16x32<S>>() + step).bitcast()
}
