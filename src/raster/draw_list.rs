//! What a frame draws, in physical pixels from the top left, bottom item first.

use std::ops::Range;

use crate::graphics::{Color, Image, Region, Sampling};
use crate::math::{Affine2, Vec2};

/// One thing to fill. Its numbers may be anything: huge, tiny, off screen or not finite.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Primitive {
    /// Holds the place of something that is out of sight.
    Nothing,
    Circle {
        center: Vec2,
        radius: f32,
    },
    Rect {
        center: Vec2,
        half_size: Vec2,
        /// The unit vector along its width.
        axis: Vec2,
    },
    /// Also a line with round ends.
    Capsule {
        a: Vec2,
        b: Vec2,
        radius: f32,
    },
    /// May be concave, in either winding.
    Polygon {
        points: std::sync::Arc<[Vec2]>,
        to_screen: Affine2,
    },
    /// A sprite, a tile or a glyph. Sampling never reads outside `region`.
    Image {
        image: Image,
        region: Region,
        /// From pixels of the region, whose top left is the origin.
        to_screen: Affine2,
        sampling: Sampling,
        /// Off, a pixel is in or out by its centre, so neighbouring tiles leave no seam.
        smooth_edges: bool,
    },
}

/// A primitive and its colour, which is the tint of an image.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub primitive: Primitive,
    pub color: Color,
}

/// Items in draw order. A list is either built anew, or patched where bodies moved. It keeps what
/// it held when the rasteriser last saw it, so that the rasteriser can tell what really changed.
#[derive(Debug, Default)]
pub(crate) struct DrawList {
    items: Vec<Item>,
    rebuilt: bool,
    /// The items that were last seen, once the list is being rebuilt.
    before: Vec<Item>,
    /// What each patch overwrote, and where, oldest first.
    replaced: Vec<(u32, Item)>,
}

/// How a list differs from when the rasteriser last saw it.
pub(crate) enum Changes<'a> {
    /// Any item may differ from these, and so may their number.
    Rebuilt { before: &'a [Item] },
    /// Only the items at these indices may differ from the ones beside them.
    Patched { replaced: &'a [(u32, Item)] },
}

impl DrawList {
    pub(crate) fn items(&self) -> &[Item] {
        &self.items
    }

    pub(crate) fn clear(&mut self) {
        if !self.rebuilt {
            std::mem::swap(&mut self.items, &mut self.before);
            self.begin_rebuild();
        }
        self.items.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, primitive: Primitive, color: Color) {
        if !self.rebuilt {
            self.begin_appending();
        }
        self.items.push(Item { primitive, color });
    }

    /// The items in `range`, to be overwritten.
    pub(crate) fn patch(&mut self, range: Range<u32>) -> &mut [Item] {
        let items = &mut self.items[range.start as usize..range.end as usize];
        if !self.rebuilt {
            self.replaced.extend(range.zip(items.iter().cloned()));
        }
        items
    }

    pub(crate) fn changes(&self) -> Changes<'_> {
        if self.rebuilt {
            Changes::Rebuilt {
                before: &self.before,
            }
        } else {
            Changes::Patched {
                replaced: &self.replaced,
            }
        }
    }

    /// Called by the rasteriser once it has seen the changes.
    pub(crate) fn mark_seen(&mut self) {
        self.rebuilt = false;
        self.before.clear();
        self.replaced.clear();
        // Now, so that the first later rebuild or large patch allocates nothing.
        self.before.reserve_exact(self.items.capacity());
        self.replaced.reserve_exact(self.items.capacity());
    }

    #[cold]
    fn begin_appending(&mut self) {
        self.before.clone_from(&self.items);
        self.begin_rebuild();
    }

    /// Takes the patches back out of `before`, since the rasteriser never saw them.
    fn begin_rebuild(&mut self) {
        for (index, item) in self.replaced.drain(..).rev() {
            self.before[index as usize] = item;
        }
        self.rebuilt = true;
    }
}
