//! Keeps the draw list of the bodies and the map's layers up to date.
//!
//! While the camera and the looks stay the same, only the items of bodies that moved are
//! rewritten, so sleeping bodies cost a frame nothing.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::figures::{self, Space};
use super::fills::Anchor;
use super::looks;
use super::map_layer::{self, Options};
use crate::graphics::map_layer::MapLayer;
use crate::graphics::{CHAIN_RADIUS, Color};
use crate::math::{Rect, Vec2};
use crate::raster::draw_list::{DrawList, Item, Primitive, Sink};
use crate::sample::{Interpolation, Placement, Viewport};
use crate::snapshot::{BodyInfo, Epoch, Revision};

/// Pixels beyond a body's reach that smoothing, snapping or a chain's thickness may touch.
const CULL_MARGIN: f32 = 2.0;

#[derive(Debug, Default)]
pub(crate) struct Composer {
    pub list: DrawList,
    /// Slots from the bottom of the picture up, each with its sort key.
    order: Vec<(i32, u64, u32)>,
    /// The items of each slot. A sleeping body that is out of sight has none.
    items: Vec<Range<u32>>,
    built: Option<Built>,
}

/// What the list shows.
#[derive(Debug)]
struct Built {
    /// Also whether the bodies are sorted by height.
    infos: (Epoch, Revision, bool),
    layout: (Viewport, Options),
    map_layers: Arc<[MapLayer]>,
    poses: Poses,
    unchanged_since: Revision,
    /// The simulated times for which no visible animation changes.
    valid: Range<Duration>,
}

/// Equal instants have every body in the same place.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Poses {
    At(Revision),
    Between(Revision, Revision, f32, f32),
}

impl Poses {
    fn of(interpolation: &Interpolation<'_>) -> Self {
        let (from, to) = (
            interpolation.unchanged_since(),
            interpolation.after.revision(),
        );
        if from == to {
            Self::At(to)
        } else {
            Self::Between(from, to, interpolation.alpha, interpolation.ahead)
        }
    }
}

/// What every body of one frame is drawn with.
struct Pass<'a> {
    interpolation: Interpolation<'a>,
    space: Space,
    anchor: Anchor,
    visible: Rect,
    time: Duration,
    next_change: Option<Duration>,
}

impl Composer {
    /// Returns whether the list may have changed.
    pub(crate) fn update(
        &mut self,
        interpolation: Interpolation<'_>,
        viewport: Viewport,
        options: Options,
    ) -> bool {
        let after = interpolation.after;
        let margin = CULL_MARGIN / viewport.scale() + CHAIN_RADIUS;
        let visible = viewport.visible();
        let space = Space::World(viewport);
        let mut pass = Pass {
            interpolation,
            space,
            anchor: Anchor::new(&space, after.globals.origin),
            visible: Rect::new(visible.min - margin, visible.max + margin),
            time: interpolation.time(),
            next_change: None,
        };
        let infos = (after.epoch(), after.info_revision(), after.globals.y_sort);
        let poses = Poses::of(&interpolation);
        let same_infos = self.built.as_ref().filter(|built| built.infos == infos);
        if same_infos.is_none() {
            Self::sort(&mut self.order, &interpolation);
        }
        let has_moved = same_infos.is_some_and(|built| built.poses != poses);
        let reordered =
            after.globals.y_sort && has_moved && Self::sort_again(&mut self.order, &interpolation);
        let reusable = same_infos.filter(|_| !reordered).filter(|built| {
            built.layout == (viewport, options)
                && Arc::ptr_eq(&built.map_layers, &after.globals.map_layers)
                && built.valid.contains(&pass.time)
        });
        if reusable.is_some_and(|built| built.poses == poses) {
            return false;
        }

        // When most bodies move, writing the list in order is the faster way.
        let few_move = after.awake().len() * 2 <= self.order.len();
        let patchable = reusable.filter(|_| few_move || !after.globals.map_layers.is_empty());
        let patch = patchable.map(|built| {
            (
                built.unchanged_since.min(interpolation.unchanged_since()),
                built.valid.end,
            )
        });
        let valid_until = match patch {
            Some((since, valid_until)) if self.patch(&mut pass, since) => valid_until,
            _ => {
                self.rebuild(&mut pass, &viewport, options);
                Duration::MAX
            }
        };
        let next_change = pass.next_change.map(|wait| pass.time.saturating_add(wait));
        self.built = Some(Built {
            infos,
            layout: (viewport, options),
            map_layers: Arc::clone(&after.globals.map_layers),
            poses,
            unchanged_since: interpolation.unchanged_since(),
            valid: pass.time..valid_until.min(next_change.unwrap_or(Duration::MAX)),
        });
        true
    }

    fn sort(order: &mut Vec<(i32, u64, u32)>, interpolation: &Interpolation<'_>) {
        let keys = interpolation.infos();
        order.clear();
        order.extend(keys.map(|(slot, info)| {
            let (z, rank) = interpolation.draw_order(slot, info);
            (z, rank, slot as u32)
        }));
        order.sort_unstable();
    }

    /// Follows bodies that moved, and says whether one has passed another.
    fn sort_again(order: &mut [(i32, u64, u32)], interpolation: &Interpolation<'_>) -> bool {
        for (_, rank, slot) in order.iter_mut() {
            if let Some(info) = &interpolation.after.infos()[*slot as usize] {
                (_, *rank) = interpolation.draw_order(*slot as usize, info);
            }
        }
        let reordered = !order.is_sorted();
        if reordered {
            order.sort_unstable();
        }
        reordered
    }

    fn rebuild(&mut self, pass: &mut Pass<'_>, viewport: &Viewport, options: Options) {
        let after = pass.interpolation.after;
        let list = &mut self.list;
        list.clear();
        self.items.resize(after.infos().len(), 0..0);
        let mut layers = after.globals.map_layers.iter().peekable();
        let mut push_layers = |up_to: i32, pass: &mut Pass<'_>, list: &mut DrawList| {
            while let Some(layer) = layers.next_if(|layer| layer.z <= up_to) {
                let wait = map_layer::push(layer, viewport, pass.time, options, list);
                pass.next_change = figures::sooner(pass.next_change, wait);
            }
        };
        for &(z, _, slot) in &self.order {
            push_layers(z, pass, list);
            let slot = slot as usize;
            let Some(info) = &after.infos()[slot] else {
                continue;
            };
            let start = list.items().len() as u32;
            if let Some(placement) = pass.in_sight(slot, info) {
                pass.emit(info, placement, list);
            } else if after.motions()[slot].velocity != Vec2::ZERO {
                // It may soon come into sight, and should not cost a rebuild then.
                for _ in 0..looks::item_count(&info.look) {
                    list.push(Primitive::Nothing, Color::TRANSPARENT);
                }
            }
            self.items[slot] = start..list.items().len() as u32;
        }
        push_layers(i32::MAX, pass, list);
    }

    /// Rewrites the bodies that changed after `since`. Fails if one has no items to rewrite.
    fn patch(&mut self, pass: &mut Pass<'_>, since: Revision) -> bool {
        let after = pass.interpolation.after;
        let mut complete = true;
        after.for_each_changed(since, |slot| {
            let Some(info) = &after.infos()[slot] else {
                return;
            };
            let placement = pass.in_sight(slot, info);
            if self.items[slot].is_empty() {
                complete &= placement.is_none() || info.look.parts().is_empty();
                return;
            }
            let items = self.items[slot].clone();
            match placement {
                Some(placement) => pass.emit(info, placement, &mut self.list.overwrite(items)),
                None => {
                    (self.list.patch(items)).fill(Item::new(Primitive::Nothing, Color::TRANSPARENT))
                }
            }
        });
        complete
    }
}

impl Pass<'_> {
    #[inline]
    fn in_sight(&self, slot: usize, info: &BodyInfo) -> Option<Placement> {
        let placement = self.interpolation.placement(slot);
        let (position, reach) = (placement.position, info.look.reach);
        let seen = (position + reach).cmpge(self.visible.min).all()
            && (position - reach).cmple(self.visible.max).all();
        seen.then_some(placement)
    }

    #[inline]
    fn emit(&mut self, info: &BodyInfo, placement: Placement, sink: &mut impl Sink) {
        let age = || self.time.saturating_sub(info.look_since);
        let wait = looks::emit(info, placement, (&self.space, &self.anchor), age, sink);
        if wait.is_some() {
            self.next_change = figures::sooner(self.next_change, wait);
        }
    }
}
