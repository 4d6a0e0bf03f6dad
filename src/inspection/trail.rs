//! The path of the body that the viewer has selected.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::id::BodyId;
use crate::math::Vec2;
use crate::world::{BodyRef, World};

/// How many ticks a trail goes back.
pub(crate) const TRAIL_TICKS: u64 = 180;

/// Where the selected body was, and how fast, at the ticks around the present.
#[derive(Debug)]
pub(crate) struct Trail {
    body: BodyId,
    /// The places count from the first origin. `None` where the body did not exist.
    points: BTreeMap<u64, Option<(DVec2, f32)>>,
}

impl Trail {
    pub(crate) fn new(body: BodyId) -> Self {
        let points = BTreeMap::new();
        Self { body, points }
    }

    /// A world that a tick builds is an unrelated one each time that tick runs.
    pub(crate) fn body<'w>(&self, world: &'w World) -> Option<BodyRef<'w>> {
        let id = self.body.in_lineage(world.lineage());
        world.contains(id).then(|| world.body(id).ok())?
    }

    pub(crate) fn note(&mut self, tick: u64, world: &World) {
        let point = self.body(world).map(|body| {
            let place = body.position().as_dvec2() + DVec2::from(world.origin());
            (place, body.velocity().length())
        });
        self.points.insert(tick, point);
        if self.points.len() as u64 > 8 * TRAIL_TICKS {
            (self.points).retain(|at, _| at.abs_diff(tick) <= 2 * TRAIL_TICKS);
        }
    }

    /// The earliest tick from `first` on that the trail at `present` lacks.
    pub(crate) fn missing(&self, first: u64, present: u64) -> Option<u64> {
        let first = first.max(present.saturating_sub(TRAIL_TICKS));
        (first..present).find(|tick| !self.points.contains_key(tick))
    }

    pub(crate) fn up_to(&self, present: u64, world: &World) -> Vec<(u64, Vec2, f32)> {
        let points = (self.points).range(present.saturating_sub(TRAIL_TICKS)..=present);
        Vec::from_iter(points.filter_map(|(tick, point)| {
            let (place, speed) = (*point)?;
            let place = (place - DVec2::from(world.origin())).as_vec2();
            Some((present - tick, place, speed))
        }))
    }

    pub(crate) fn forget_after(&mut self, tick: u64) {
        self.points.split_off(&(tick + 1));
    }
}
