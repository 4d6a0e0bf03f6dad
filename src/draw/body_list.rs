//! The draw list of the bodies and the map's layers, and where in it each body has its items.
//!
//! Items never shift. A removed body leaves blanks, and a spawned one takes blanks that were kept
//! for it at the top of its `z`, so that neither costs a look at the other bodies.

use std::ops::Range;

use super::looks;
use super::nearby::{self, Key, Nearby};
use super::pass::Pass;
use super::text::GlyphCache;
use crate::graphics::Color;
use crate::raster::draw_list::{DrawList, Primitive};
use crate::snapshot::{BodyInfo, Revision};

/// Blanks are kept at this many values of `z`: the latest at which a spawn found none.
const MOST_SPARES: usize = 4;
/// The blanks kept at each such `z`: this many, and one more for every so many bodies, so that
/// rebuilding stays rare.
const SPARE_ITEMS: usize = 16;

#[derive(Debug, Default)]
pub(super) struct BodyList {
    pub list: DrawList,
    /// The items of each slot. A body that stands out of sight has none.
    items: Vec<Range<u32>>,
    /// The slots that have any.
    listed: Vec<u32>,
    /// The key by which each of those got its place.
    keys: Vec<Key>,
    /// No body that has items is later than this in the order of creation.
    newest: u64,
    /// Blanks for bodies to come, by rising `z`.
    spares: Vec<Spare>,
    /// Scratch space: the order and the slot of bodies that need blanks.
    newcomers: Vec<(u64, usize)>,
    /// Of a map's text objects.
    glyphs: GlyphCache,
}

#[derive(Debug)]
struct Spare {
    z: i32,
    blanks: Range<u32>,
    /// The body for which it was last wanted, in the order of creation.
    wanted_by: u64,
}

impl BodyList {
    /// Forgets the bodies of another history.
    pub(super) fn start_over(&mut self) {
        self.newest = 0;
    }

    pub(super) fn rebuild(&mut self, pass: &mut Pass<'_>, nearby: &mut Nearby) {
        let (interpolation, after) = (pass.interpolation, pass.interpolation.after);
        self.grow(after.infos().len());
        (self.listed.drain(..)).for_each(|slot| self.items[slot as usize] = 0..0);
        self.listed.reserve(after.infos().len());
        self.list.clear();
        let spare_items = SPARE_ITEMS + nearby.len() / SPARE_ITEMS;
        let order = nearby.in_order(&interpolation, |slot, key| {
            self.keys[slot] = key;
            self.newest = self.newest.max(key.1);
        });

        let mut layers = after.globals.map_layers.iter().peekable();
        let mut spares = self.spares.iter_mut().peekable();
        // What lies under the bodies of `z`, or with `None`, all that is left.
        let mut push_below = |z: Option<i32>, pass: &mut Pass<'_>, list: &mut DrawList| loop {
            let spare = spares.next_if(|spare| z.is_none_or(|z| spare.z < z));
            let up_to = spare.as_ref().map(|spare| spare.z).or(z);
            while let Some(layer) = layers.next_if(|layer| up_to.is_none_or(|z| layer.z <= z)) {
                pass.push_layer(layer, &mut self.glyphs, list);
            }
            match spare {
                Some(spare) => spare.blanks = push_blanks(list, spare_items),
                None => break,
            }
        };
        let (list, mut last_z) = (&mut self.list, None);
        for &(z, _, slot) in order {
            if last_z.replace(z) != Some(z) {
                push_below(Some(z), pass, list);
            }
            let Some(info) = &after.infos()[slot as usize] else {
                continue;
            };
            let start = list.items().len() as u32;
            if let Some(placement) = pass.in_sight(slot as usize, info) {
                pass.emit(info, placement, list);
            } else if nearby::is_moving(&interpolation, slot as usize) {
                // It may soon come into sight, and should not cost a rebuild then.
                push_blanks(list, looks::least_room(&info.look));
            } else {
                continue;
            }
            self.items[slot as usize] = start..list.items().len() as u32;
            self.listed.push(slot);
        }
        push_below(None, pass, list);
    }

    /// Rewrites the bodies that changed after `since`, of which those that changed after
    /// `infos_since` may be new or gone. Fails if one finds no room.
    pub(super) fn patch(
        &mut self,
        pass: &mut Pass<'_>,
        since: Revision,
        infos_since: Revision,
    ) -> bool {
        let (interpolation, after) = (pass.interpolation, pass.interpolation.after);
        let has_new_infos = after.info_revision() > infos_since;
        self.grow(after.infos().len());
        self.newcomers.clear();
        let mut complete = true;
        after.for_each_changed(since, |slot| {
            let info = after.infos()[slot].as_ref();
            let key = |info: &BodyInfo| (info.look.z, info.order);
            if has_new_infos
                && after.info_revision_of(slot) > infos_since
                && info.map(key) != Some(self.keys[slot])
            {
                (self.list.overwrite(std::mem::take(&mut self.items[slot]))).finish();
            }
            let Some(info) = info.filter(|_| complete) else {
                return;
            };
            let placement = pass.in_sight(slot, info);
            if !self.items[slot].is_empty() {
                let mut patch = self.list.overwrite(self.items[slot].clone());
                if let Some(placement) = placement {
                    pass.emit(info, placement, &mut patch);
                }
                complete = patch.finish();
            } else if info.look.parts().is_empty() {
                // It draws nothing.
            } else if info.order <= self.newest || after.globals.y_sort {
                complete = placement.is_none();
            } else if placement.is_some() || nearby::is_moving(&interpolation, slot) {
                self.newcomers.push((info.order, slot));
            }
        });
        self.newcomers.sort_unstable();
        complete && (0..self.newcomers.len()).all(|index| self.admit(pass, self.newcomers[index].1))
    }

    /// Gives blanks to a body that is newer than all that have items. Fails if there are too few.
    fn admit(&mut self, pass: &mut Pass<'_>, slot: usize) -> bool {
        let Some(info) = &pass.interpolation.after.infos()[slot] else {
            return true;
        };
        let z = info.look.z;
        let Some(spare) = self.spares.iter_mut().find(|spare| spare.z == z) else {
            self.keep_blanks_at(z, info.order);
            return false;
        };
        spare.wanted_by = info.order;
        let room = looks::least_room(&info.look) as u32;
        if spare.blanks.len() < room as usize {
            return false;
        }
        let items = spare.blanks.start..spare.blanks.start + room;
        spare.blanks.start = items.end;
        (self.items[slot], self.keys[slot]) = (items.clone(), (z, info.order));
        self.listed.push(slot as u32);
        self.newest = info.order;
        let mut patch = self.list.overwrite(items);
        if let Some(placement) = pass.in_sight(slot, info) {
            pass.emit(info, placement, &mut patch);
        }
        patch.finish()
    }

    /// From the next rebuild on.
    fn keep_blanks_at(&mut self, z: i32, wanted_by: u64) {
        self.spares.sort_unstable_by_key(|spare| !spare.wanted_by);
        self.spares.truncate(MOST_SPARES - 1);
        self.spares.push(Spare {
            z,
            blanks: 0..0,
            wanted_by,
        });
        self.spares.sort_unstable_by_key(|spare| spare.z);
    }

    fn grow(&mut self, slots: usize) {
        self.items.resize(slots.max(self.items.len()), 0..0);
        self.keys.resize(self.items.len(), Key::default());
    }
}

fn push_blanks(list: &mut DrawList, count: usize) -> Range<u32> {
    let start = list.items().len() as u32;
    (0..count).for_each(|_| list.push(Primitive::Nothing, Color::TRANSPARENT));
    start..list.items().len() as u32
}
