//! What the viewer asks of a run, and what it is told.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use crate::id::BodyId;
use crate::math::Vec2;
use crate::model::{BodyType, Collider, JointType};
use crate::world::{BodyRef, Touch, World};

/// How many ticks a trail goes back.
pub(crate) const TRAIL_TICKS: u64 = 180;
/// Into how many stretches the history is divided for its marks.
pub(crate) const STRETCHES: usize = 1024;
/// How many of one body's colliders, contacts or joints are listed.
const MOST_LISTED: usize = 64;

/// Writes the world after a tick to a file, and says what came of it.
pub(crate) type SaveScene = fn(&World, u64) -> String;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Ask {
    Select(Option<BodyId>),
    Save(SaveScene),
}

/// It goes with each snapshot while the viewer is open.
#[derive(Debug)]
pub(crate) struct Inspection {
    /// Differs for each inspection, so that a frame can tell that it changed.
    pub number: u64,
    /// For each stretch of the history, whether it has a press or a command.
    pub presses: [bool; STRETCHES],
    pub divergence: Option<u64>,
    pub notice: Option<Arc<str>>,
    pub has_selection: bool,
    /// `None` while the selected body does not exist.
    pub body: Option<BodyFacts>,
    /// The selected body's place and speed, by how many ticks ago that was, the oldest first.
    pub trail: Vec<(u64, Vec2, f32)>,
    pub game_lines: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct BodyFacts {
    pub id: BodyId,
    pub name: String,
    pub body_type: BodyType,
    pub position: Vec2,
    pub angle: f32,
    pub velocity: Vec2,
    pub spin: f32,
    pub mass: f32,
    pub is_asleep: bool,
    pub is_lost: bool,
    pub colliders: Listed<Collider>,
    /// Each with the other body's name.
    pub touches: Listed<(String, Touch)>,
    pub joints: Listed<JointFacts>,
}

/// The first few, and how many there are in all.
pub(crate) type Listed<T> = (Vec<T>, usize);

#[derive(Debug)]
pub(crate) struct JointFacts {
    pub joint_type: JointType,
    pub other: String,
    /// On the selected body.
    pub force: Vec2,
    pub torque: f32,
}

impl BodyFacts {
    pub(super) fn of(body: BodyRef<'_>, world: &World) -> Self {
        let name_of = |id: BodyId| {
            let name = world.body(id).ok().and_then(|body| body.name());
            name.map_or_else(|| id.to_string(), str::to_owned)
        };
        Self {
            id: body.id(),
            name: name_of(body.id()),
            body_type: body.body_type(),
            position: body.position(),
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.spin(),
            mass: body.mass(),
            is_asleep: body.is_asleep(),
            is_lost: body.is_lost(),
            colliders: list(body.colliders().iter(), Collider::clone),
            touches: list(body.touches(), |touch| (name_of(touch.other), touch)),
            joints: list(body.joints(), |joint| {
                let [a, b] = joint.bodies();
                let (other, sign) = if b == body.id() { (a, 1.0) } else { (b, -1.0) };
                JointFacts {
                    joint_type: joint.joint_type(),
                    other: name_of(other),
                    force: joint.force() * sign,
                    torque: joint.torque() * sign,
                }
            }),
        }
    }
}

fn list<T, U>(mut items: impl Iterator<Item = T>, describe: impl FnMut(T) -> U) -> Listed<U> {
    let first = Vec::from_iter(items.by_ref().take(MOST_LISTED).map(describe));
    let count = first.len() + items.count();
    (first, count)
}

/// Where the selected body was, and how fast, at the ticks around the present.
#[derive(Debug)]
pub(super) struct Trail {
    body: BodyId,
    /// The places count from the first origin. `None` where the body did not exist.
    points: BTreeMap<u64, Option<(DVec2, f32)>>,
}

impl Trail {
    pub(super) fn new(body: BodyId) -> Self {
        let points = BTreeMap::new();
        Self { body, points }
    }

    /// A world that a tick builds is an unrelated one each time that tick runs.
    pub(super) fn body<'w>(&self, world: &'w World) -> Option<BodyRef<'w>> {
        let id = self.body.in_lineage(world.lineage());
        world.contains(id).then(|| world.body(id).ok())?
    }

    pub(super) fn note(&mut self, tick: u64, world: &World) {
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
    pub(super) fn missing(&self, first: u64, present: u64) -> Option<u64> {
        let first = first.max(present.saturating_sub(TRAIL_TICKS));
        (first..present).find(|tick| !self.points.contains_key(tick))
    }

    pub(super) fn up_to(&self, present: u64, world: &World) -> Vec<(u64, Vec2, f32)> {
        let points = (self.points).range(present.saturating_sub(TRAIL_TICKS)..=present);
        Vec::from_iter(points.filter_map(|(tick, point)| {
            let (place, speed) = (*point)?;
            let place = (place - DVec2::from(world.origin())).as_vec2();
            Some((present - tick, place, speed))
        }))
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        self.points.split_off(&(tick + 1));
    }
}
