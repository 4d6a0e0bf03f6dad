//! Finds what a later item hides: all of a tile, so that nothing below is painted at all, or some
//! blocks, so that no shader is run for them.

use fearless_simd::{Simd, prelude::*, u32x16};

use super::blocks::Blocks;
use super::extent::Extent;
use super::item::{Item, Primitive};
use super::mask;
use super::overlap::{self, Overlap};
use super::reach::Reach;
use super::tiling::{BLOCKS, TILE_BLOCKS};
use crate::graphics::Color;

/// An item that reaches fewer blocks hides too little to be worth a look.
const LEAST_BLOCKS: usize = 25;

/// The place among `members` of the last that fills all of `tile` with opaque colours.
#[inline(never)]
pub(super) fn last_cover(
    members: &[u32],
    (items, reaches): (&[Item], &[Reach]),
    tile: Extent,
) -> Option<usize> {
    let mut depth = 0;
    members.iter().rposition(|&index| {
        // A group reaches at least as far as its items, so its ends are never passed over.
        if !reaches[index as usize].spans(tile) {
            return false;
        }
        let item = &items[index as usize];
        depth -= item.primitive.nesting();
        let covers = |shape| overlap::of(shape, tile) == Overlap::Whole;
        depth == 0 && opaque_shape(item).is_some_and(covers)
    })
}

/// For each block, the index of the last item that fills it with opaque colours, or else zero.
pub(super) struct Occlusion([[u32; TILE_BLOCKS]; BLOCKS / TILE_BLOCKS]);

impl Default for Occlusion {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl Occlusion {
    /// The blocks of `extent` that an item after that with `index` hides.
    #[inline(always)]
    pub(super) fn hidden<S: Simd>(&self, simd: S, extent: Extent, index: u32) -> Blocks {
        let (left, top) = extent.corner();
        let mut hidden = Blocks::default();
        for (columns, hiders) in hidden.0.iter_mut().zip(&self.0[top..top + extent.rows]) {
            let is_later = u32x16::load_array_ref(simd, hiders).simd_gt(index);
            *columns = (is_later.to_bitmask() >> left) as u16;
        }
        hidden
    }

    /// Starts afresh with these items, in draw order, of which the first is inside `depth` groups.
    /// Only circles and boxes outside any group count.
    #[inline(never)]
    pub(super) fn find<'a, S: Simd>(
        &mut self,
        simd: S,
        mut depth: i32,
        items: impl Iterator<Item = (u32, &'a Item, Extent)>,
    ) {
        *self = Self::default();
        for (index, item, extent) in items {
            depth += item.primitive.nesting();
            if depth > 0 || extent.columns * extent.rows < LEAST_BLOCKS {
                continue;
            }
            let sorted = opaque_shape(item).and_then(|it| mask::of_convex(simd, it, extent, None));
            if let Some(sorted) = sorted {
                self.note(simd, index, extent, sorted.whole);
            }
        }
    }

    fn note<S: Simd>(&mut self, simd: S, index: u32, extent: Extent, blocks: Blocks) {
        const LANES: [u32; 16] = {
            let (mut lanes, mut lane) = ([0; 16], 0);
            while lane < 16 {
                lanes[lane] = 1 << lane;
                lane += 1;
            }
            lanes
        };
        let (left, top) = extent.corner();
        simd.vectorize(
            #[inline(always)]
            move || {
                for (columns, hiders) in blocks.0.iter().zip(&mut self.0[top..top + extent.rows]) {
                    let lanes = u32x16::load_array(simd, LANES) & (u32::from(*columns) << left);
                    let old = u32x16::load_array_ref(simd, hiders);
                    let new = lanes.simd_eq(0).select(old, u32x16::splat(simd, index));
                    new.store_array(hiders);
                }
            },
        );
    }
}

fn opaque_shape(item: &Item) -> Option<&Primitive> {
    let (shape, is_opaque) = match &item.primitive {
        Primitive::Shaded(shaded) => (&shaded.shape, shaded.shader.as_ref()?.colors.are_opaque()),
        Primitive::Image { image, .. } => (
            &item.primitive,
            image.is_opaque() && item.color == Color::WHITE,
        ),
        plain => (plain, item.color.a == u8::MAX),
    };
    (is_opaque && item.blend.is_over()).then_some(shape)
}
