//! What the viewer asks of a run, and what it is told.

mod trail;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::id::BodyId;
use crate::math::Vec2;
use crate::model::{BodyType, Collider, JointType};
use crate::world::{BodyRef, Touch, World};
pub(crate) use trail::{TRAIL_TICKS, Trail};

/// Into how many stretches the history is divided for its marks.
pub(crate) const STRETCHES: usize = 1024;
/// How many of one body's colliders, contacts or joints are listed.
const MOST_LISTED: usize = 64;

/// It goes with each snapshot while the viewer is open.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// Differs for each inspection, so that a frame can tell that it changed.
    pub number: u64,
    /// For each stretch of the history, whether it has a press or a command.
    pub presses: Box<[bool]>,
    pub divergence: Option<u64>,
    pub notice: Option<Arc<str>>,
    pub has_selection: bool,
    /// `None` while the selected body does not exist.
    pub body: Option<BodyFacts>,
    /// The selected body's place and speed, by how many ticks ago that was, the oldest first.
    pub trail: Vec<(u64, Vec2, f32)>,
    pub game_lines: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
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

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct JointFacts {
    pub joint_type: JointType,
    pub other: String,
    /// On the selected body.
    pub force: Vec2,
    pub torque: f32,
}

impl BodyFacts {
    pub(crate) fn of(body: BodyRef<'_>, world: &World) -> Self {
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
