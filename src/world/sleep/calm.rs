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
/// A pile of more bodies creeps under its own weight for ever longer, and would pay double without
/// sleeping. So it waits longer, by the fourth power of its size.
const SMALL_PILE: f32 = 1000.0;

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
        let calm = self.lively * 4 < self.awake;
        let size = (self.awake as f32 / SMALL_PILE).max(1.0);
        let patience = (size * size) * (size * size);
        *self = Self {
            calm_for: if calm {
                self.calm_for + dt
            } else {
                Duration::ZERO
            },
            ..Self::default()
        };
        self.calm_for.div_f64(patience.into()) < PATIENCE
    }
}
