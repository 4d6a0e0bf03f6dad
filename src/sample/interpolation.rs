//! Poses between two snapshots. Nothing is blended across a teleport, a reused slot or a new world.

use std::f32::consts::TAU;
use std::time::Duration;

use crate::graphics::{ParticleView, Sprite};
use crate::id::BodyId;
use crate::math::{Pose, Vec2};
use crate::snapshot::{BodyInfo, Motion, Revision, Snapshot};

/// Above this cosine, a straight blend of two rotations is within 0.002 rad of the true one.
const SMALL_TURN: f32 = 0.9;

/// An instant between two snapshots, or past the later. The later one says which bodies exist.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interpolation<'a> {
    pub before: &'a Snapshot,
    pub after: &'a Snapshot,
    /// From 0 at `before` to 1 at `after`.
    pub alpha: f32,
    /// Simulated seconds past `after`. They are negative while time runs backwards.
    pub ahead: f32,
    /// What a position in `before` needs added, if the origin was shifted between the two.
    pub shift: Vec2,
}

/// A pose whose angle is kept as its cosine and sine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub position: Vec2,
    pub rotation: Vec2,
}

impl Placement {
    /// Where something sits that has `offset` from this.
    #[inline]
    pub(crate) fn then(self, offset: Pose) -> Self {
        Self {
            position: self.apply(offset.position),
            rotation: if offset.angle == 0.0 {
                self.rotation
            } else {
                self.rotation.rotate(Vec2::from_angle(offset.angle))
            },
        }
    }

    #[inline]
    pub(crate) fn apply(self, local: Vec2) -> Vec2 {
        self.position + self.rotation.rotate(local)
    }

    pub(crate) fn pose(self) -> Pose {
        Pose::new(self.position, self.rotation.to_angle())
    }
}

impl From<Pose> for Placement {
    fn from(pose: Pose) -> Self {
        Self {
            position: pose.position,
            rotation: Vec2::from_angle(pose.angle),
        }
    }
}

impl<'a> Interpolation<'a> {
    /// The two must be of one world, or of its keyframes.
    pub(crate) fn new(before: &'a Snapshot, after: &'a Snapshot, alpha: f32, ahead: f32) -> Self {
        Self {
            shift: (before.globals.origin - after.globals.origin).as_vec2(),
            before,
            after,
            alpha,
            ahead,
        }
    }

    /// Simulated time.
    pub(crate) fn time(&self) -> Duration {
        let (from, to) = (self.before.globals.time, self.after.globals.time);
        let left = to.abs_diff(from).mul_f32(1.0 - self.alpha);
        let ahead = Duration::from_secs_f32(self.ahead.abs());
        if from > to || self.ahead < 0.0 {
            (to + left).saturating_sub(ahead)
        } else {
            to.saturating_sub(left) + ahead
        }
    }

    /// Bodies that have not changed since this revision stand exactly as `after` has them.
    pub(crate) fn unchanged_since(&self) -> Revision {
        if self.alpha >= 1.0 && self.ahead == 0.0 {
            self.after.revision()
        } else if self.before.epoch() == self.after.epoch() {
            self.before.revision()
        } else {
            Revision::default()
        }
    }

    pub(crate) fn slot(&self, id: BodyId) -> Option<usize> {
        let slot = id.slot as usize;
        (self.after.id(slot) == Some(id)).then_some(slot)
    }

    pub(crate) fn infos(&self) -> impl Iterator<Item = (usize, &'a BodyInfo)> + use<'a> {
        let slots = self.after.infos().iter().enumerate();
        slots.filter_map(|(slot, info)| Some((slot, info.as_ref()?)))
    }

    #[inline]
    pub(crate) fn particles(
        &self,
    ) -> impl Iterator<Item = (ParticleView, Option<&'a Sprite>)> + use<'a> {
        let (time, origin) = (self.time(), self.after.globals.origin);
        (self.after.emissions.iter()).flat_map(move |emission| {
            emission
                .particles(time, origin)
                .map(|particle| (particle, emission.sprite()))
        })
    }

    /// The least is drawn first.
    #[inline]
    pub(crate) fn draw_order(&self, slot: usize, info: &BodyInfo) -> (i32, u64) {
        if !self.after.globals.y_sort {
            return (info.look.z, info.order);
        }
        // Adding zero makes -0 equal to 0. The bits are then changed to fall as the number rises.
        let bits = (self.placement(slot).position.y + 0.0).to_bits();
        let depth = if bits >> 31 == 0 {
            bits ^ (u32::MAX >> 1)
        } else {
            bits
        };
        (
            info.look.z,
            u64::from(depth) << 32 | u64::from(info.order as u32),
        )
    }

    #[inline(always)]
    pub(crate) fn placement(&self, slot: usize) -> Placement {
        let to = &self.after.motions()[slot];
        let arrived = Placement {
            position: to.position,
            rotation: to.rotation,
        };
        match self.before.motions().get(slot) {
            Some(from) if from.cuts == to.cuts && self.alpha < 1.0 => Placement {
                position: from.position
                    + self.shift
                    + (to.position - (from.position + self.shift)) * self.alpha,
                rotation: rotation_between(from, to, self.alpha),
            },
            Some(from) if self.ahead != 0.0 && from != to => Placement {
                position: to.position + to.velocity * self.ahead,
                rotation: to.rotation.rotate(Vec2::from_angle(to.spin * self.ahead)),
            },
            _ => arrived,
        }
    }
}

#[inline]
fn rotation_between(from: &Motion, to: &Motion, alpha: f32) -> Vec2 {
    let (start, end) = (from.rotation, to.rotation);
    let turns = to.turns.wrapping_sub(from.turns);
    if turns == 0 && start == end {
        return end;
    }
    let straddles_pi = end.x < 0.0 && start.y.is_sign_negative() != end.y.is_sign_negative();
    if turns == 0 && !straddles_pi && start.dot(end) > SMALL_TURN {
        let chord = start + (end - start) * alpha;
        // The chord is nearly of unit length, so two Newton steps replace the square root, which
        // the deterministic maths library computes in software.
        let once = chord * (1.5 - 0.5 * chord.length_squared());
        return once * (1.5 - 0.5 * once.length_squared());
    }
    let swept = f32::from(turns) * TAU + end.to_angle() - start.to_angle();
    start.rotate(Vec2::from_angle(swept * alpha))
}
