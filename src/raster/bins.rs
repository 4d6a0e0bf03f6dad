//! Which items of one list reach each tile, in draw order.
//!
//! All tiles share one array, so a moving scene allocates nothing. That array cannot be edited in
//! place: an item that a patch takes to other tiles becomes a stray, and only the strays are
//! sorted again, into a second array.

use super::damage::{Damage, PixelRect};
use super::draw_list::{Blend, Changes, DrawList, Item, Primitive};
use super::reach::Reach;
use super::tiling::Tiling;
use crate::math::bits::BitSet;
use crate::math::{Rect, Vec2};

/// Item indices grouped by tile.
#[derive(Debug, Default)]
struct Table {
    /// Tile `t` has `entries[starts[t]..starts[t + 1]]`.
    starts: Vec<usize>,
    entries: Vec<u32>,
}

impl Table {
    /// A counting sort, which keeps the order of `items` within each tile.
    fn fill(&mut self, tiling: Tiling, items: impl Iterator<Item = (u32, Reach)> + Clone) {
        // Tile `t` is counted in `starts[t + 2]`, so after the running sum `starts[t + 1]` is its
        // start. That serves as its write cursor, and ends as the start of the next tile.
        self.starts.clear();
        self.starts.resize(tiling.tiles() + 2, 0);
        let starts = self.starts.as_mut_slice();
        for (_, reach) in items.clone() {
            reach.for_each_tile(tiling, |tile| starts[tile + 2] += 1);
        }
        let mut total = 0;
        for start in starts.iter_mut() {
            total += *start;
            *start = total;
        }
        self.entries.resize(total, 0);
        let entries = self.entries.as_mut_slice();
        for (index, reach) in items {
            reach.for_each_tile(tiling, |tile| {
                entries[starts[tile + 1]] = index;
                starts[tile + 1] += 1;
            });
        }
    }

    fn reserve(&mut self, tiling: Tiling, entries: usize) {
        reserve_total(&mut self.starts, tiling.tiles() + 2);
        reserve_total(&mut self.entries, entries);
    }

    #[inline]
    fn get(&self, tile: usize) -> &[u32] {
        &self.entries[self.starts[tile]..self.starts[tile + 1]]
    }
}

fn reserve_total<T>(vec: &mut Vec<T>, total: usize) {
    vec.reserve(total.saturating_sub(vec.len()));
}

/// Every item of a list, by tile: `base` without the strays, merged with `strays`.
#[derive(Debug, Default)]
struct Sorted {
    /// As they were at the last full sort. Its entries for strays are stale.
    base: Table,
    strays: Table,
    stray_items: BitSet,
}

impl Sorted {
    fn sort_all(&mut self, tiling: Tiling, reaches: &[Reach]) {
        self.base.fill(tiling, (0..).zip(reaches.iter().copied()));
        self.stray_items.clear();
        self.stray_items.grow(reaches.len());
    }

    fn sort_strays(&mut self, tiling: Tiling, reaches: &[Reach]) {
        let indices = self.stray_items.iter();
        let strays = indices.map(|index| (index as u32, reaches[index]));
        self.strays.fill(tiling, strays);
    }

    fn reserve(&mut self, tiling: Tiling, items: usize, entries: usize) {
        self.base.reserve(tiling, entries);
        self.strays.reserve(tiling, entries);
        self.stray_items.reserve(items);
    }

    /// The items that reach `tile`. They are merged into `scratch` if need be.
    #[inline]
    fn members<'a>(&'a self, tile: usize, scratch: &'a mut Vec<u32>) -> &'a [u32] {
        let base = self.base.get(tile);
        if self.stray_items.len() == 0 {
            return base;
        }
        let mut strays = self.strays.get(tile).iter().copied().peekable();
        scratch.clear();
        for &index in base {
            if !self.stray_items.contains(index as usize) {
                while let Some(stray) = strays.next_if(|stray| *stray < index) {
                    scratch.push(stray);
                }
                scratch.push(index);
            }
        }
        scratch.extend(strays);
        scratch
    }
}

/// Follows one draw list.
#[derive(Debug, Default)]
pub(super) struct Bins {
    /// Items count only as far as they reach into this.
    window: Rect,
    reaches: Vec<Reach>,
    /// May be true though no item is large any more.
    has_large_item: bool,
    /// Scratch space: for each open group, where it begins and what its items reach.
    groups: Vec<(usize, Reach)>,
    now: Sorted,
    /// What `now` was before the last rebuild.
    before: Sorted,
    /// How often a stray that had not moved was sorted again, since the last full sort.
    wasted: usize,
    scratch: Vec<u32>,
    /// During a rebuild: for each item, the old one that it has been found to equal.
    equals: Vec<Option<u32>>,
}

impl Bins {
    /// Forgets everything, and follows `list` inside `area` from now on.
    pub(super) fn start_over(&mut self, list: &DrawList, tiling: Tiling, area: PixelRect) {
        self.window = Rect::new(
            area.corner().as_vec2(),
            (area.corner() + area.size()).as_vec2(),
        );
        if area.width == 0 || area.height == 0 {
            // Nothing can reach into this.
            (self.window.min, self.window.max) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        }
        self.reset(list, tiling);
    }

    fn reset(&mut self, list: &DrawList, tiling: Tiling) {
        let items = list.items();
        self.reaches.clear();
        let reaches = items.iter().map(|item| Reach::of(item, self.window));
        self.reaches.extend(reaches);
        self.has_large_item = self
            .reaches
            .iter()
            .fold(false, |any, it| any | it.is_large());
        if list.has_groups() {
            self.reach_around_groups(items);
        }
        self.now.sort_all(tiling, &self.reaches);
        self.wasted = 0;

        // Reserved so that movement never allocates: a small item reaches four tiles at most, and
        // a large one about as many as now. The last term is for large ones that come into sight.
        let entries = 4 * items.len() + 2 * self.now.base.entries.len() + 16 * tiling.tiles();
        if self.before.base.entries.capacity() < entries {
            self.now.reserve(tiling, 2 * items.len(), 2 * entries);
            self.before.reserve(tiling, 2 * items.len(), 2 * entries);
        }
        reserve_total(&mut self.scratch, items.len());
        reserve_total(&mut self.equals, items.len());
    }

    /// Takes in the changes of `list`, and marks the tiles whose items now differ.
    pub(super) fn update(&mut self, list: &DrawList, tiling: Tiling, damage: &mut Damage) {
        match list.changes() {
            _ if list.items().is_empty() && self.reaches.is_empty() => {}
            Changes::Rebuilt { before } if before.len() == self.reaches.len() => {
                self.rebuild(before, list, tiling, damage);
            }
            Changes::Patched { replaced } if list.items().len() == self.reaches.len() => {
                self.patch(replaced, list.items(), tiling, damage);
            }
            // Another list has taken the place of the one that was followed.
            _ => {
                self.reset(list, tiling);
                damage.mark_all();
            }
        }
    }

    /// The indices of the items that reach `tile`, and the reach of every item.
    #[inline]
    pub(super) fn members<'a>(
        &'a self,
        tile: usize,
        scratch: &'a mut Vec<u32>,
    ) -> (&'a [u32], &'a [Reach]) {
        (self.now.members(tile, scratch), &self.reaches)
    }

    /// About how many items all tiles have together. It is zero only if they have none.
    pub(super) fn entry_count(&self) -> usize {
        self.now.base.entries.len() + self.now.stray_items.len()
    }

    /// Whether any item may cover a whole tile.
    pub(super) fn has_large_item(&self) -> bool {
        self.has_large_item
    }

    /// Has both ends of each group reach whatever its items do.
    fn reach_around_groups(&mut self, items: &[Item]) {
        for (index, item) in items.iter().enumerate() {
            if item.primitive == Primitive::BeginGroup {
                self.groups.push((index, Reach::NOTHING));
            } else if item.primitive == Primitive::EndGroup {
                let (begin, mut reach) = self.groups.pop().expect("a group ends after it begins");
                // A mask also takes away what it does not reach.
                if let (Blend::Mask, Some((_, masked))) = (item.blend, self.groups.last()) {
                    reach = reach.union(*masked);
                }
                (self.reaches[begin], self.reaches[index]) = (reach, reach);
            }
            if let Some((_, reach)) = self.groups.last_mut() {
                *reach = reach.union(self.reaches[index]);
            }
        }
    }

    /// Compares tile by tile, not index by index. An insertion then damages only its own tiles,
    /// and where everything moves the first item of each tile decides.
    fn rebuild(&mut self, before: &[Item], list: &DrawList, tiling: Tiling, damage: &mut Damage) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.reset(list, tiling);
        let items = list.items();
        self.equals.clear();
        self.equals.resize(items.len(), None);
        for tile in 0..tiling.tiles() {
            if damage.is_marked(tile) {
                continue;
            }
            let old = self.before.members(tile, &mut self.scratch);
            let new = self.now.base.get(tile);
            // A large item is in many tiles, and may take long to compare.
            let same = |(&old, &new): (&u32, &u32)| {
                let known = &mut self.equals[new as usize];
                let is_same = *known == Some(old) || before[old as usize] == items[new as usize];
                *known = is_same.then_some(old);
                is_same
            };
            if old.len() != new.len() || !old.iter().zip(new).all(same) {
                damage.mark(tile);
            }
        }
    }

    fn patch(
        &mut self,
        replaced: &[(u32, Item)],
        items: &[Item],
        tiling: Tiling,
        damage: &mut Damage,
    ) {
        let mut changed_tiles = false;
        for (index, old_item) in replaced {
            let index = *index as usize;
            if items[index] == *old_item {
                continue;
            }
            let reach = Reach::of(&items[index], self.window);
            self.has_large_item |= reach.is_large();
            let old_reach = std::mem::replace(&mut self.reaches[index], reach);
            reach.for_each_tile(tiling, |tile| damage.mark(tile));
            if !reach.has_same_tiles(old_reach) {
                old_reach.for_each_tile(tiling, |tile| damage.mark(tile));
                self.now.stray_items.set(index, true);
                changed_tiles = true;
            }
        }
        if !changed_tiles {
            return;
        }
        // Strays that came to rest cost something in every frame. A full sort ends that, and is
        // made once they have cost as much as it does.
        self.wasted += self.now.stray_items.len().saturating_sub(replaced.len());
        if self.wasted + 2 * self.now.stray_items.len() > items.len() {
            self.now.sort_all(tiling, &self.reaches);
            self.wasted = 0;
        } else {
            self.now.sort_strays(tiling, &self.reaches);
        }
    }
}
