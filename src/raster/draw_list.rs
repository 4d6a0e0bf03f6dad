//! What a frame draws, in physical pixels from the top left, bottom item first.

use std::ops::Range;

pub(crate) use super::item::{
    Blend, Clip, Colors, Cone, Item, LEAST_RING_RADIUS, Primitive, Shader,
};
pub(crate) use super::pool::Pool;
pub(crate) use super::rounded_box::RoundedBox;
use crate::graphics::Color;

/// Where items go: to the end of a list, or over some that it has.
pub(crate) trait Sink {
    fn put(&mut self, item: Item);

    fn pool(&mut self) -> &mut Pool;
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
    has_groups: bool,
    pool: Pool,
}

/// Overwrites a run of a list's items, one after the other.
pub(crate) struct Patch<'a> {
    items: std::slice::IterMut<'a, Item>,
    pool: &'a mut Pool,
    has_overflowed: bool,
}

impl Patch<'_> {
    /// Blanks the items that are left. Fails if more were put than the run has.
    #[inline]
    pub(crate) fn finish(self) -> bool {
        (self.items).for_each(|old| *old = Item::new(Primitive::Nothing, Color::TRANSPARENT));
        !self.has_overflowed
    }
}

impl Sink for Patch<'_> {
    #[inline]
    fn put(&mut self, item: Item) {
        match self.items.next() {
            Some(old) => *old = item,
            None => self.has_overflowed = true,
        }
    }

    fn pool(&mut self) -> &mut Pool {
        self.pool
    }
}

impl Sink for DrawList {
    #[inline]
    fn put(&mut self, item: Item) {
        if !self.rebuilt {
            self.begin_appending();
        }
        self.items.push(item);
    }

    fn pool(&mut self) -> &mut Pool {
        &mut self.pool
    }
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
        self.has_groups = false;
    }

    #[inline]
    pub(crate) fn push(&mut self, primitive: Primitive, color: Color) {
        self.put(Item::new(primitive, color));
    }

    /// Clips the items from `start` on. They must have been pushed since the rasteriser last saw the list.
    pub(crate) fn clip(&mut self, start: usize, clip: Clip) {
        for item in &mut self.items[start..] {
            item.primitive = self.pool.clipped(std::mem::take(&mut item.primitive), clip);
        }
    }

    /// The same for how they blend.
    pub(crate) fn set_blend(&mut self, start: usize, blend: Blend) {
        (self.items[start..].iter_mut()).for_each(|item| item.blend = blend);
    }

    /// The items up to [`Self::end_group`] are painted apart. A list with a group is never patched.
    pub(crate) fn begin_group(&mut self) {
        self.has_groups = true;
        self.push(Primitive::BeginGroup, Color::WHITE);
    }

    pub(crate) fn end_group(&mut self, blend: Blend, opacity: u8) {
        self.put(Item {
            primitive: Primitive::EndGroup,
            color: Color::WHITE.with_alpha(opacity),
            blend,
        });
    }

    pub(super) fn has_groups(&self) -> bool {
        self.has_groups
    }

    /// Overwrites the items in `range`, and remembers what they were.
    pub(crate) fn overwrite(&mut self, range: Range<u32>) -> Patch<'_> {
        self.patch(range.clone());
        Patch {
            items: self.items[range.start as usize..range.end as usize].iter_mut(),
            pool: &mut self.pool,
            has_overflowed: false,
        }
    }

    /// The items in `range`, to be overwritten.
    pub(super) fn patch(&mut self, range: Range<u32>) -> &mut [Item] {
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
        self.pool.restock();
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
