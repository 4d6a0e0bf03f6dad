//! The bodies that a frame has to look at, in draw order: those in or near the view, and those that
//! move. The others cost nothing until they change or the camera has gone a view's width.

use crate::math::bits::BitSet;
use crate::math::{Rect, Vec2};
use crate::sample::Interpolation;
use crate::snapshot::{BodyInfo, Revision};

/// The region is this many views wide, and is chosen anew if zooming in makes it twice that.
const VIEWS: f32 = 3.0;

/// A `z`, and a rank within it. The least is drawn first.
pub(super) type Key = (i32, u64);

#[derive(Debug, Default)]
pub(super) struct Nearby {
    /// A body that reaches into it is a member.
    region: Rect,
    members: BitSet,
    /// Whether any body is not a member.
    has_outsiders: bool,
    /// The members' slots from the bottom of the picture up, unless `is_stale`.
    sorted: Vec<(i32, u64, u32)>,
    is_stale: bool,
}

impl Nearby {
    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn suits(&self, visible: Rect) -> bool {
        self.region.contains(visible.min)
            && self.region.contains(visible.max)
            && (self.region.size().cmple(2.0 * VIEWS * visible.size())).all()
    }

    /// Looks at every body.
    pub(super) fn gather(&mut self, interpolation: &Interpolation<'_>, visible: Rect) {
        let region = Rect::centered(visible.center(), VIEWS * visible.size());
        // Far from the origin, rounding could leave the view outside.
        self.region = region.union(visible);
        (self.has_outsiders, self.is_stale) = (false, true);
        let slots = interpolation.after.infos().len();
        let members = interpolation.infos().filter(|(slot, info)| {
            let belongs = belongs(interpolation, *slot, info, self.region);
            self.has_outsiders |= !belongs;
            belongs
        });
        self.members.refill(slots, members.map(|(slot, _)| slot));
        self.sorted.clear();
        self.sorted.reserve(slots);
    }

    /// Looks at the bodies that have changed after `since`, or got a new look after `infos_since`.
    pub(super) fn follow(
        &mut self,
        interpolation: &Interpolation<'_>,
        since: Revision,
        infos_since: Revision,
    ) {
        let after = interpolation.after;
        if !self.has_outsiders && after.info_revision() == infos_since {
            return;
        }
        self.members.grow(after.infos().len());
        after.for_each_changed(since, |slot| {
            let is_new = after.info_revision_of(slot) > infos_since;
            if is_new || !self.members.contains(slot) {
                let info = after.infos()[slot].as_ref();
                let belongs = info.is_some_and(|it| belongs(interpolation, slot, it, self.region));
                self.has_outsiders |= info.is_some() && !belongs;
                self.is_stale |= self.members.set(slot, belongs) || belongs;
            }
        });
    }

    /// The members in draw order. Each that it has to sort is shown to `sorted` with its key.
    pub(super) fn in_order(
        &mut self,
        interpolation: &Interpolation<'_>,
        mut sorted: impl FnMut(usize, Key),
    ) -> &[(i32, u64, u32)] {
        if std::mem::take(&mut self.is_stale) {
            self.sorted.clear();
            self.sorted.extend(self.members.iter().filter_map(|slot| {
                let info = interpolation.after.infos()[slot].as_ref()?;
                let (z, rank) = interpolation.draw_order(slot, info);
                sorted(slot, (z, rank));
                Some((z, rank, slot as u32))
            }));
            self.sorted.sort_unstable();
        }
        &self.sorted
    }

    /// Follows bodies that are sorted by height, and says whether their order may have changed.
    pub(super) fn follow_heights(&mut self, interpolation: &Interpolation<'_>) -> bool {
        if self.is_stale {
            return true;
        }
        for (_, rank, slot) in &mut self.sorted {
            if let Some(info) = &interpolation.after.infos()[*slot as usize] {
                (_, *rank) = interpolation.draw_order(*slot as usize, info);
            }
        }
        let reordered = !self.sorted.is_sorted();
        if reordered {
            self.sorted.sort_unstable();
        }
        reordered
    }
}

#[inline]
pub(super) fn is_moving(interpolation: &Interpolation<'_>, slot: usize) -> bool {
    interpolation.after.motions()[slot].velocity != Vec2::ZERO
}

/// Whether a body at `position` may show in `area`.
#[inline]
pub(super) fn reaches(info: &BodyInfo, position: Vec2, area: Rect) -> bool {
    let reach = info.look.reach;
    (position + reach).cmpge(area.min).all() && (position - reach).cmple(area.max).all()
}

#[inline]
fn belongs(interpolation: &Interpolation<'_>, slot: usize, info: &BodyInfo, region: Rect) -> bool {
    is_moving(interpolation, slot) || reaches(info, interpolation.placement(slot).position, region)
}
