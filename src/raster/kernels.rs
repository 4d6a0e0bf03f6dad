//! Chooses the kernel for a shape, and the shader for its colours.

use fearless_simd::Simd;

use super::extent::Extent;
use super::gradient::{self, Span};
use super::item::{Colors, Primitive, Shader};
use super::output::Output;
use super::placed_image::PlacedImage;
use super::polygon::{self, Deltas};
use super::sampling::{Lookups, Texels};
use super::tile_buffer::TileBuffer;
use super::upright::Lines;
use super::{image, light, mosaic, pattern, solid};
use crate::graphics::{Color, Sampling};

/// The working memory of the kernels and the shaders.
#[derive(Default)]
pub(super) struct Kernels {
    deltas: Deltas,
    lookups: Lookups,
    spans: Vec<Span>,
    pub lines: Lines,
}

impl Kernels {
    /// Sets those blocks of a buffer to the shader's colours.
    pub(super) fn shade<S: Simd>(&mut self, simd: S, out: Output<'_>, shader: &Shader) {
        let (spans, place) = (&mut self.spans, shader.to_paint);
        let memory = (&mut self.lookups, &mut self.lines);
        match &shader.colors {
            Colors::Linear(stops) => gradient::shade::<S, false>(simd, out, spans, place, stops),
            Colors::Radial(stops) => gradient::shade::<S, true>(simd, out, spans, place, stops),
            Colors::Mosaic(tiles) => mosaic::shade(simd, out, place, tiles),
            Colors::Light(color, cone) => light::shade(simd, out, place, *color, *cone),
            Colors::Pattern(image, Sampling::Nearest) => {
                pattern::shade::<S, false>(simd, out, memory, place, image);
            }
            Colors::Pattern(image, Sampling::Bilinear) => {
                pattern::shade::<S, true>(simd, out, memory, place, image);
            }
        }
    }

    /// One copy of [`Self::paint`] that is not inlined, for all callers outside the hot loop.
    #[inline(never)]
    pub(super) fn paint_out_of_line<S: Simd>(
        &mut self,
        simd: S,
        tile: &mut TileBuffer,
        extent: Extent,
        primitive: &Primitive,
        color: Color,
    ) {
        simd.vectorize(
            #[inline(always)]
            || self.paint(simd, tile, extent, primitive, color),
        );
    }

    #[inline(always)]
    pub(super) fn paint<S: Simd>(
        &mut self,
        simd: S,
        tile: &mut TileBuffer,
        extent: Extent,
        primitive: &Primitive,
        color: Color,
    ) {
        match *primitive {
            Primitive::Nothing => {}
            // The painter sees to these.
            Primitive::Shaded(_) | Primitive::Clipped(_) => {}
            Primitive::BeginGroup | Primitive::EndGroup => {}
            Primitive::Ring {
                center,
                inner,
                outer,
            } => solid::ring(simd, tile, extent, color, center, [inner, outer]),
            Primitive::RoundedBox(ref shape) => {
                solid::rounded_box(simd, tile, extent, color, shape)
            }
            Primitive::Path(ref path) => {
                polygon::fill_path(simd, tile, &mut self.deltas, extent, color, path);
            }
            Primitive::Circle { center, radius } => {
                solid::circle(simd, tile, extent, color, center, radius);
            }
            Primitive::Rect {
                center,
                half_size,
                axis,
            } => solid::rect(simd, tile, extent, color, center, half_size, axis),
            Primitive::Capsule { a, b, radius } => {
                solid::capsule(simd, tile, extent, color, [a, b], radius);
            }
            Primitive::Polygon {
                ref points,
                to_screen,
            } => polygon::fill(
                simd,
                tile,
                &mut self.deltas,
                extent,
                color,
                points,
                to_screen,
            ),
            Primitive::Image {
                ref image,
                region,
                to_screen,
                sampling,
                smooth_edges,
            } => {
                let placed = PlacedImage {
                    texels: Texels::new(image, region),
                    to_screen,
                    sampling,
                    smooth_edges,
                    tint: color,
                };
                image::draw(simd, tile, &mut self.lookups, extent, &placed);
            }
        }
    }
}
