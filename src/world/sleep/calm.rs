//! Helps a pile that is nearly at rest to fall asleep.
//!
//! rapier reuses a contact until its bodies have drifted 5 cm, which halves the cost of a step. But
//! the stale lever arms can feed a rolling body for ever, so one pile in five would never sleep.
//! So a world that has long been calm, yet is still awake, gets fresh contacts in every step.

use std::time::Duration;

use crate::math::Vec2;

/// In metres a second.
const CALM_SPEED: f32 = 0.5;
/// Most piles are asleep by then, and never pay for fresh contacts.
const PATIENCE: Duration = Duration::from_secs(3);
/// A larger pile creeps under its own weight, and would pay double without sleeping.
const MOST_BODIES: u32 = 1000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Calm {
    awake: u32,
    lively: u32,
    calm_for: Duration,
}

impl Calm {
    /// Is shown the velocity of each body that is awake after a step.
    #[inline]
    pub(crate) fn watch(&mut self, velocity: Vec2) {
        self.awake += 1;
        self.lively += u32::from(velocity.length_squared() > CALM_SPEED * CALM_SPEED);
    }

    /// Ends a step of `dt`, and says whether the next may reuse contacts.
    pub(crate) fn may_reuse_contacts(&mut self, dt: Duration) -> bool {
        let calm = self.lively * 4 < self.awake && self.awake <= MOST_BODIES;
        *self = Self {
            calm_for: if calm {
                self.calm_for + dt
            } else {
                Duration::ZERO
            },
            ..Self::default()
        };
        self.calm_for < PATIENCE
    }
}
