//! Paints the items of one tile, in order.

use fearless_simd::Simd;

use super::blocks::Blocks;
use super::damage::PixelRect;
use super::enlargement::Enlargement;
use super::extent::Extent;
use super::item::{Blend, Item, Primitive};
use super::kernels::Kernels;
use super::layer::{self, Stencil};
use super::mask::{self, Mask};
use super::occlusion::Occlusion;
use super::overlap::{self, Overlap};
use super::prefetch::Prefetch;
use super::reach::Reach;
use super::shared_edge::SharedCoverages;
use super::tile_buffer::TileBuffer;
use super::upright::Source;
use super::{clip, scissor};
use crate::graphics::Color;

#[derive(Default)]
pub(super) struct Painter {
    /// What is being painted on: the tile, or the layer of the innermost open group.
    pub tile: Box<TileBuffer>,
    /// What each open group will be laid on, and after those, clear layers for further groups.
    groups: Vec<Box<TileBuffer>>,
    depth: usize,
    pub prefetch: Prefetch,
    /// Clear between items.
    layer: TileBuffer,
    scratch: TileBuffer,
    /// The tile as it was before a layer that may paint only a part of it.
    before_scissor: TileBuffer,
    kernels: Kernels,
    coverages: SharedCoverages,
    /// Found when the first of a tile's items is painted in steps.
    occlusion: Occlusion,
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
                _ => None,
            };
            if item.primitive.is_plain() && shared.is_none() {
                let is_direct = item.blend.is_over();
                let target = if is_direct {
                    &mut *self.tile
                } else {
                    &mut self.layer
                };
                (self.kernels).paint(simd, target, extent, &item.primitive, item.color);
                if !is_direct {
                    layer::merge(
                        simd,
                        &mut self.tile,
                        &mut self.layer,
                        extent,
                        (item.blend, u8::MAX),
                    );
                }
            } else if item.primitive.nesting() != 0 {
                self.nest(simd, item, extent);
            } else {
                if !std::mem::replace(&mut knows_occlusion, true) {
                    let later = members[place + 1..].iter().map(|&index| {
                        let extent = reaches[index as usize].extent(column, row);
                        (index, &items[index as usize], extent)
                    });
                    self.occlusion.find(simd, self.depth as i32, later);
                }
                let stencil = Stencil {
                    tile: &mut self.tile,
                    layer: &mut self.layer,
                    scratch: &mut self.scratch,
                    prefetch: &mut self.prefetch,
                    shared,
                    blend: item.blend,
                    extent,
                };
                let hidden = self.occlusion.hidden(simd, extent, index);
                paint_in_steps(simd, &mut self.kernels, stencil, item, hidden);
            }
        }
    }

    /// Lays a picture of a lower resolution on all of the tile.
    #[inline(never)]
    pub(super) fn enlarge<S: Simd>(
        &mut self,
        simd: S,
        enlargement: Enlargement,
        picture: (Source<'_>, PixelRect),
        extent: Extent,
    ) {
        let mut stencil = Stencil {
            tile: &mut self.tile,
            layer: &mut self.layer,
            scratch: &mut self.scratch,
            prefetch: &mut self.prefetch,
            shared: None,
            blend: enlargement.blend,
            extent,
        };
        let lines = &mut self.kernels.lines;
        stencil.lay(simd, (Mask::all(extent), Blocks::default()), true, |out| {
            enlargement.shade(simd, out, lines, picture);
        });
    }

    pub(super) fn begin_scissor(&mut self) {
        self.before_scissor.clone_from(&self.tile);
    }

    /// Takes back what has been painted outside `part` since [`Self::begin_scissor`].
    pub(super) fn end_scissor<S: Simd>(&mut self, simd: S, part: PixelRect) {
        scissor::restore(simd, &mut self.tile, &self.before_scissor, part);
    }

    /// Begins or ends a group. Its items all lie within `extent`.
    #[inline(never)]
    fn nest<S: Simd>(&mut self, simd: S, item: &Item, extent: Extent) {
        if item.primitive == Primitive::BeginGroup {
            if self.groups.len() == self.depth {
                self.groups.push(Box::default());
            }
            std::mem::swap(&mut self.tile, &mut self.groups[self.depth]);
            self.depth += 1;
        } else {
            self.depth -= 1;
            let group = &mut self.groups[self.depth];
            std::mem::swap(&mut self.tile, group);
            layer::merge(
                simd,
                &mut self.tile,
                group,
                extent,
                (item.blend, item.color.a),
            );
        }
    }
}

/// For an item with a shader, a clip or a shared edge.
#[inline(never)]
fn paint_in_steps<S: Simd>(
    simd: S,
    kernels: &mut Kernels,
    mut stencil: Stencil<'_>,
    item: &Item,
    hidden: Blocks,
) {
    let extent = stencil.extent;
    if (Blocks::all(extent) & !hidden).is_empty() {
        return;
    }
    let (shape, shader) = item.primitive.unwrapped();
    let clips = (item.primitive.clips()).filter(|clip| !clip::spares(clip, extent));
    let is_cut = clips.clone().next().is_some();
    let mut paint = |target: &mut TileBuffer, color: Color| {
        kernels.paint_out_of_line(simd, target, extent, shape, color);
        (clips.clone()).for_each(|clip| clip::cut(simd, target, extent, clip));
    };
    if shader.is_none() && stencil.shared.is_none() {
        if !is_cut && item.blend.is_over() {
            return paint(stencil.tile, item.color);
        }
        paint(stencil.layer, item.color);
        return layer::merge(
            simd,
            stencil.tile,
            stencil.layer,
            extent,
            (item.blend, u8::MAX),
        );
    }
    let known = match overlap::of(shape, extent) {
        Overlap::None => return,
        _ if is_cut => None,
        Overlap::Whole => Some(Mask::all(extent)),
        Overlap::Part => mask::of_convex(simd, shape, extent, Some(stencil.layer)),
    };
    let mask = known.unwrap_or_else(|| {
        paint(stencil.layer, Color::WHITE);
        mask::of_layer(simd, stencil.layer, extent)
    });
    let are_opaque = shader.map_or(item.color.a == u8::MAX, |it| it.colors.are_opaque());
    stencil.lay(simd, (mask, hidden), are_opaque, |out| match shader {
        Some(shader) => kernels.shade(simd, out, shader),
        None => out.fill(simd, item.color.premultiplied()),
    });
}
