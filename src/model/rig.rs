//! A camera on its way to where it was told to be: easing, looking ahead and the dead zone.
//!
//! Each step solves the motion exactly for a target that moves in a straight line, so the path is
//! the same at any tick rate.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use glam::BVec2;
use serde::{Deserialize, Serialize};

use super::camera::{Camera, camera_axis};
use crate::math::Vec2;

/// What is left of a move when it ends, in heights of the view or in radians: a tenth of a pixel.
const UNSEEN: f32 = 1e-4;

/// The camera keeps pace with a body while their speeds differ by less than this share.
const SAME_PACE: f32 = 0.125;

/// The values of a camera that can be part of the way from one setting to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub center: Vec2,
    pub size: Vec2,
    pub angle: f32,
}

impl Shot {
    /// What `camera` asks for, while the body that it follows is at `followed`.
    pub(crate) fn of(camera: &Camera, followed: Vec2) -> Self {
        Self {
            center: followed + camera.center,
            size: camera.size,
            angle: camera.angle,
        }
    }

    /// The change from `from` to this. It turns the shorter way round.
    pub(crate) fn since(self, from: Self) -> Self {
        let turn = self.angle - from.angle;
        Self {
            center: self.center - from.center,
            size: self.size - from.size,
            angle: if turn.abs() > PI {
                turn - TAU * (turn / TAU).round()
            } else {
                turn
            },
        }
    }

    /// This, and `share` of `change`.
    pub(crate) fn plus(self, change: Self, share: f32) -> Self {
        Self {
            center: self.center + change.center * share,
            size: self.size + change.size * share,
            angle: self.angle + change.angle * share,
        }
    }
}

/// The state of a camera that does not simply stand where it is told.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Rig {
    /// Where the followed body last was, or zero if there is none.
    followed: Vec2,
    /// How far ahead of the body it looks.
    lead: Vec2,
    /// The middle of the dead zone.
    zone: Vec2,
    /// Where it would be if it did not ease.
    goal: Shot,
    /// How far it is from the goal. Added into it, a small lag far from the origin would be
    /// rounded, and never die away.
    lag: Shot,
    /// That of the view's middle in the last step.
    pub velocity: Vec2,
    /// The axes along which it moved with the followed body in the last step.
    pub keeps_pace: BVec2,
}

impl Rig {
    /// At rest, showing what `camera` asks for.
    pub(crate) fn new(camera: &Camera, followed: Vec2) -> Self {
        let goal = Shot::of(camera, followed);
        let mut rig = Self {
            followed,
            lead: Vec2::ZERO,
            zone: goal.center,
            goal,
            lag: Shot::default(),
            velocity: Vec2::ZERO,
            keeps_pace: BVec2::FALSE,
        };
        rig.aim(camera);
        rig
    }

    pub(crate) fn shot(&self) -> Shot {
        self.goal.plus(self.lag, 1.0)
    }

    /// Follows another body, or none. The way there is not taken for that body's motion.
    pub(crate) fn retarget(&mut self, followed: Vec2) {
        self.followed = followed;
    }

    /// Jumps with the body if it was teleported to `followed`, and says whether it was.
    pub(crate) fn carry(&mut self, camera: &Camera, followed: Vec2) -> bool {
        if followed == self.followed || !followed.is_finite() {
            return false;
        }
        let by = followed - std::mem::replace(&mut self.followed, followed);
        self.zone += by;
        // Not aimed anew, which would skip the easing of a change of camera in the same tick.
        self.goal.center = camera.confine(self.zone, self.goal.size, self.goal.angle);
        true
    }

    /// Moves with the whole world.
    pub(crate) fn shift(&mut self, camera: &Camera, by: Vec2) {
        if camera.follow.is_some() {
            self.followed += by;
        }
        self.zone += by;
        self.goal.center += by;
    }

    /// Lets `dt` pass, in which the body has moved to `followed`. With no time, as during a pause,
    /// a change shows at once.
    pub(crate) fn advance(&mut self, camera: &Camera, followed: Vec2, dt: Duration) {
        let (shown, old_goal) = (self.shot(), self.goal);
        self.aim(camera);
        let start = self.goal;
        let moved = followed - std::mem::replace(&mut self.followed, followed);
        if dt.is_zero() {
            return self.aim(camera);
        }
        let unseen = UNSEEN * camera.size.y;
        let look = Decay::new(camera.look_ahead, dt);
        self.lead = self.lead * look.kept + moved * look.trailed;
        if moved == Vec2::ZERO && self.lead.length() < unseen {
            self.lead = Vec2::ZERO;
        }
        self.aim(camera);

        let ease = Decay::new(camera.ease, dt);
        let behind = self.lag.plus(old_goal.since(start), 1.0);
        self.lag = Shot::default()
            .plus(behind.since(Shot::default()), ease.kept)
            .plus(start.since(self.goal), ease.trailed);
        let distance = self.lag.center.abs().max(self.lag.size.abs()).max_element();
        if self.goal == old_goal && distance < unseen && self.lag.angle.abs() < UNSEEN {
            self.lag = Shot::default();
        }

        let travelled = self.shot().center - shown.center;
        self.velocity = travelled / dt.as_secs_f32();
        self.keeps_pace = (travelled - moved).abs().cmplt(moved.abs() * SAME_PACE);
    }

    /// Whether further steps would change nothing, while the body stands still.
    pub(crate) fn is_at_rest(&self, camera: &Camera) -> bool {
        let mut aimed = *self;
        aimed.aim(camera);
        aimed.goal == self.goal
            && self.lag == Shot::default()
            && self.lead == Vec2::ZERO
            && self.velocity == Vec2::ZERO
    }

    /// Drags the dead zone until it holds the target, and sets the goal from that.
    fn aim(&mut self, camera: &Camera) {
        let wanted = Shot::of(camera, self.followed + self.lead);
        let (half, axis) = (camera.dead_zone / 2.0, camera_axis(camera.angle));
        let offset = Vec2::new(axis.x, -axis.y).rotate(wanted.center - self.zone);
        let excess = offset - offset.clamp(-half, half);
        // Turning there and back rounds, which must not keep the zone creeping.
        let rounding = 4.0 * f32::EPSILON * (wanted.center.abs() + half).max_element();
        if half == Vec2::ZERO {
            self.zone = wanted.center;
        } else if excess.abs().max_element() > rounding {
            self.zone += axis.rotate(excess);
        }
        self.goal = Shot {
            // Only a frame knows how much more than `size` is shown, so it confines the view again.
            center: camera.confine(self.zone, wanted.size, wanted.angle),
            ..wanted
        };
    }
}

/// One step of a value that closes on its target at a speed in proportion to the distance.
struct Decay {
    /// The share of the distance that is left.
    kept: f32,
    /// The share of the target's own move that is added to the distance.
    trailed: f32,
}

impl Decay {
    fn new(time_constant: Duration, dt: Duration) -> Self {
        // With no time constant this is infinite, and both shares are zero.
        let steps = dt.div_duration_f32(time_constant);
        let closed = -libm::expm1f(-steps);
        Self {
            kept: 1.0 - closed,
            trailed: closed / steps,
        }
    }
}
