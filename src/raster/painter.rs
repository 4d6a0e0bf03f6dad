//! Paints the items of one tile, each by the kernel for its kind.

use fearless_simd::Simd;

use super::gradient::{self, Span};
use super::item::{Blend, Clip, Colors, Item, Primitive, Shader};
use super::layer::{self, Stencil};
use super::occlusion::Occlusion;
use super::placed_image::PlacedImage;
use super::polygon::{self, Deltas};
use super::reach::{Extent, Reach};
use super::sampling::{Lookups, Texels};
use super::shared_edge::SharedCoverages;
use super::tile_buffer::TileBuffer;
use super::{clip, image, mosaic, pattern, solid};
use crate::graphics::{Color, Sampling};

#[derive(Default)]
pub(super) struct Painter {
    pub tile: TileBuffer,
    /// Clear between items.
    layer: TileBuffer,
    kernels: Kernels,
    coverages: SharedCoverages,
    /// Found when the first of a tile's items is painted in steps.
    occlusion: Occlusion,
}

/// Working memory of the kernels.
#[derive(Default)]
struct Kernels {
    deltas: Deltas,
    lookups: Lookups,
    spans: Vec<Span>,
}

impl Painter {
    /// Paints the `members` of `items` on the tile at `column` and `row`.
    #[inline(always)]
    pub(super) fn paint<S: Simd>(
        &mut self,
        simd: S,
        members: &[u32],
        (items, reaches): (&[Item], &[Reach]),
        (column, row): (usize, usize),
    ) {
        self.coverages.clear();
        let mut knows_occlusion = false;
        for (place, &index) in members.iter().enumerate() {
            let item = &items[index as usize];
            let extent = reaches[index as usize].extent(column, row);
            let shared = match item.blend {
                Blend::Abut => self.coverages.find(items, index, &members[place + 1..]),
                Blend::Over | Blend::Add => None,
            };
            let is_wrapped = matches!(item.primitive, Primitive::Shaded(_) | Primitive::Clipped(_));
            if is_wrapped || shared.is_some() {
                if !std::mem::replace(&mut knows_occlusion, true) {
                    let later = members[place + 1..].iter().map(|&index| {
                        let extent = reaches[index as usize].extent(column, row);
                        (index, &items[index as usize], extent)
                    });
                    self.occlusion.find(simd, later);
                }
                let stencil = Stencil {
                    tile: &mut self.tile,
                    mask: &mut self.layer,
                    occlusion: &self.occlusion,
                    index,
                    shared,
                    is_additive: item.blend == Blend::Add,
                };
                self.kernels.paint_in_steps(simd, stencil, extent, item);
                continue;
            }
            let is_additive = item.blend == Blend::Add;
            let target = if is_additive {
                &mut self.layer
            } else {
                &mut self.tile
            };
            (self.kernels).paint(simd, target, extent, &item.primitive, item.color);
            if is_additive {
                layer::merge::<S, true>(simd, &mut self.tile, &mut self.layer, extent);
            }
        }
    }
}

/// Takes a primitive apart into its shape, its shader and its clip.
fn unwrap(primitive: &Primitive) -> (&Primitive, Option<&Shader>, Option<&Clip>) {
    let (inner, clip) = match primitive {
        Primitive::Clipped(clipped) => (&clipped.inner, Some(&clipped.clip)),
        other => (other, None),
    };
    match inner {
        Primitive::Shaded(shaded) => (&shaded.shape, shaded.shader.as_ref(), clip),
        other => (other, None, clip),
    }
}

impl Kernels {
    /// For an item with a shader, a clip or a shared edge.
    #[inline(never)]
    fn paint_in_steps<S: Simd>(
        &mut self,
        simd: S,
        mut stencil: Stencil<'_>,
        extent: Extent,
        item: &Item,
    ) {
        let (shape, shader, clip) = unwrap(&item.primitive);
        let clip = clip.filter(|clip| !clip::spares(clip, extent));
        let (tile, layer) = (&mut *stencil.tile, &mut *stencil.mask);
        let is_additive = stencil.is_additive;
        let is_mask = shader.is_some() || stencil.shared.is_some();
        let is_direct = !is_mask && !is_additive && clip.is_none();
        let target = if is_direct { &mut *tile } else { &mut *layer };
        let color = if is_mask { Color::WHITE } else { item.color };
        simd.vectorize(
            #[inline(always)]
            || self.paint(simd, target, extent, shape, color),
        );
        if let Some(clip) = clip {
            clip::cut(simd, layer, extent, clip);
        }
        if is_mask {
            match shader {
                Some(shader) => self.shade(simd, &mut stencil, extent, shader),
                None => stencil.lay_color(simd, extent, item.color),
            }
        } else if is_additive {
            layer::merge::<S, true>(simd, tile, layer, extent);
        } else if !is_direct {
            layer::merge::<S, false>(simd, tile, layer, extent);
        }
    }

    fn shade<S: Simd>(&mut self, simd: S, to: &mut Stencil<'_>, extent: Extent, shader: &Shader) {
        let (spans, lookups, place) = (&mut self.spans, &mut self.lookups, shader.to_paint);
        match &shader.colors {
            Colors::Linear(stops) => {
                gradient::shade::<S, false>(simd, to, spans, extent, place, stops);
            }
            Colors::Radial(stops) => {
                gradient::shade::<S, true>(simd, to, spans, extent, place, stops);
            }
            Colors::Mosaic(tiles) => mosaic::shade(simd, to, extent, place, tiles),
            Colors::Pattern(image, Sampling::Nearest) => {
                pattern::shade::<S, false>(simd, to, lookups, extent, place, image);
            }
            Colors::Pattern(image, Sampling::Bilinear) => {
                pattern::shade::<S, true>(simd, to, lookups, extent, place, image);
            }
        }
    }

    #[inline(always)]
    fn paint<S: Simd>(
        &mut self,
        simd: S,
        tile: &mut TileBuffer,
        extent: Extent,
        primitive: &Primitive,
        color: Color,
    ) {
        match *primitive {
            // The last two are taken apart before they get here.
            Primitive::Nothing | Primitive::Shaded(_) | Primitive::Clipped(_) => {}
            Primitive::Ring {
                center,
                inner,
                outer,
            } => solid::ring(simd, tile, extent, color, center, [inner, outer]),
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
