//! What reading and writing agree on: the version, the limits, and the words for types.

use crate::files::disk::MEGABYTE;
use crate::graphics::{LineCap, LineJoin};
use crate::id::{BodyId, Lineage};
use crate::math::Vec2;
use crate::model::{BodyType, CombineRule, JointKind};

pub(super) const VERSION: u32 = 1;

pub(super) const MAX_FILE_BYTES: u64 = 64 * MEGABYTE;
pub(super) const MAX_BODIES: usize = 250_000;
pub(super) const MAX_JOINTS: usize = 250_000;
/// A step costs the square of the joints on one dynamic body.
pub(super) const MAX_JOINTS_ON_A_BODY: u32 = 1000;
/// Of all colliders and looks together.
pub(super) const MAX_SHAPES: usize = 500_000;
/// Of all polygons and chains together.
pub(super) const MAX_POINTS: usize = 1_000_000;
/// Of one gradient.
pub(super) const MAX_STOPS: usize = 256;

/// The first word for a type is the one that is written.
pub(super) const BODY_TYPES: &[(&str, BodyType)] = &[
    ("dynamic", BodyType::Dynamic),
    ("fixed", BodyType::Fixed),
    ("static", BodyType::Fixed),
    ("kinematic", BodyType::Kinematic),
];

pub(super) const COMBINE_RULES: &[(&str, CombineRule)] = &[
    ("average", CombineRule::Average),
    ("min", CombineRule::Min),
    ("multiply", CombineRule::Multiply),
    ("max", CombineRule::Max),
];

pub(super) const LINE_JOINS: &[(&str, LineJoin)] = &[
    ("round", LineJoin::Round),
    ("miter", LineJoin::Miter),
    ("bevel", LineJoin::Bevel),
];

pub(super) const LINE_CAPS: &[(&str, LineCap)] = &[
    ("round", LineCap::Round),
    ("butt", LineCap::Butt),
    ("square", LineCap::Square),
];

const STIFFNESS: f32 = 100.0;
const DAMPING: f32 = 1.0;

/// Each with its defaults.
pub(super) const JOINT_TYPES: &[(&str, JointKind)] = &[
    ("revolute", JointKind::Revolute),
    ("prismatic", JointKind::Prismatic { axis: Vec2::X }),
    ("weld", JointKind::Weld),
    ("rope", JointKind::Rope),
    (
        "spring",
        JointKind::Spring {
            stiffness: STIFFNESS,
            damping: DAMPING,
        },
    ),
    (
        "wheel",
        JointKind::Wheel {
            axis: Vec2::Y,
            stiffness: STIFFNESS,
            damping: DAMPING,
        },
    ),
];

/// Stands for the body at `index` in the file, until that is spawned.
pub(super) fn placeholder(index: usize) -> BodyId {
    BodyId::new((index as u32, 0), Lineage::UNBOUND)
}

/// Whether each body has an anchor of its own. Such a joint lets its bodies collide by default.
pub(super) fn has_two_anchors(kind: JointKind) -> bool {
    matches!(kind, JointKind::Rope | JointKind::Spring { .. })
}
