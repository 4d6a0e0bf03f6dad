//! Keeps the draw list of the bodies and the map's layers up to date.
//!
//! While the camera stays the same, only the items of bodies that changed are rewritten, so
//! sleeping bodies cost a frame nothing.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::body_list::BodyList;
use super::map_layer::Options;
use super::nearby::Nearby;
use super::pass::Pass;
use crate::graphics::map_layer::MapLayer;
use crate::sample::{Interpolation, Viewport};
use crate::snapshot::{Epoch, Revision, Snapshot};

#[derive(Debug, Default)]
pub(super) struct Composer {
    pub bodies: BodyList,
    nearby: Nearby,
    built: Option<Built>,
}

/// What the list shows.
#[derive(Debug)]
struct Built {
    /// The snapshot's epoch, and whether its bodies are sorted by height.
    history: (Epoch, bool),
    infos: Revision,
    layout: (Viewport, Options),
    map_layers: Arc<[MapLayer]>,
    poses: Poses,
    unchanged_since: Revision,
    /// The simulated times for which no visible animation changes.
    valid: Range<Duration>,
}

impl Built {
    /// Whether the revisions of `snapshot` tell what has changed since.
    fn is_past_of(&self, snapshot: &Snapshot) -> bool {
        self.history == (snapshot.epoch(), snapshot.globals.y_sort)
            && self.infos <= snapshot.info_revision()
    }

    /// Whether all but the bodies would be listed as they were.
    fn has_layout(&self, interpolation: &Interpolation<'_>, layout: (Viewport, Options)) -> bool {
        self.layout == layout
            && Arc::ptr_eq(&self.map_layers, &interpolation.after.globals.map_layers)
            && self.valid.contains(&interpolation.time())
    }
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

impl Composer {
    /// Whether the list shows this already.
    pub(super) fn is_current(
        &self,
        interpolation: &Interpolation<'_>,
        viewport: Viewport,
        options: Options,
    ) -> bool {
        (self.built.as_ref()).is_some_and(|built| {
            built.is_past_of(interpolation.after)
                && built.poses == Poses::of(interpolation)
                && built.has_layout(interpolation, (viewport, options))
        })
    }

    pub(super) fn update(
        &mut self,
        interpolation: Interpolation<'_>,
        viewport: Viewport,
        options: Options,
    ) {
        let (after, poses) = (interpolation.after, Poses::of(&interpolation));
        let mut pass = Pass::new(interpolation, viewport, options);
        let earlier = (self.built.as_ref())
            .filter(|built| built.is_past_of(after) && self.nearby.suits(pass.visible));
        let since = |built: &Built| built.unchanged_since.min(interpolation.unchanged_since());
        let mut reordered = false;
        match earlier {
            None => {
                self.nearby.gather(&interpolation, pass.visible);
                self.bodies.start_over();
            }
            Some(built) if built.poses != poses => {
                (self.nearby).follow(&interpolation, since(built), built.infos);
                reordered = after.globals.y_sort
                    && (self.nearby.follow_heights(&interpolation)
                        || built.infos != after.info_revision());
            }
            Some(_) => {}
        }
        let reusable = earlier
            .filter(|built| !reordered && built.has_layout(&interpolation, (viewport, options)));
        if reusable.is_some_and(|built| built.poses == poses) {
            return;
        }

        // When most bodies move, writing the list in order is the faster way.
        let few_move = after.awake().len() * 2 <= self.nearby.len();
        let patchable = reusable.filter(|_| few_move || !after.globals.map_layers.is_empty());
        let valid_until = match patchable {
            Some(built) if self.bodies.patch(&mut pass, since(built), built.infos) => {
                built.valid.end
            }
            _ => {
                self.bodies.rebuild(&mut pass, &mut self.nearby);
                Duration::MAX
            }
        };
        let next_change = pass.next_change.map(|wait| pass.time.saturating_add(wait));
        self.built = Some(Built {
            history: (after.epoch(), after.globals.y_sort),
            infos: after.info_revision(),
            layout: (viewport, options),
            map_layers: Arc::clone(&after.globals.map_layers),
            poses,
            unchanged_since: interpolation.unchanged_since(),
            valid: pass.time..valid_until.min(next_change.unwrap_or(Duration::MAX)),
        });
    }
}
