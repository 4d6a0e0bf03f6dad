//! Switching sleep off, for a body or for the world.

use rapier2d::prelude as rp;

use crate::world::World;
use crate::world::rapier::{handle_of, slot_of};

impl World {
    /// Whether bodies fall asleep when they are still.
    pub fn can_sleep(&self) -> bool {
        !self.sleep.forbidden
    }

    /// Switches sleep on or off for every body. Off wakes them all, and keeps the run from idling.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        if self.can_sleep() != can_sleep {
            self.sleep.forbidden = !can_sleep;
            for slot in 0..self.snapshot().infos().len() {
                if let Some(id) = self.snapshot().id(slot) {
                    self.apply_can_sleep(handle_of(id));
                }
            }
        }
    }

    pub(in crate::world) fn apply_can_sleep(&mut self, handle: rp::RigidBodyHandle) {
        let can_sleep = self.can_sleep() && self.registry.records[slot_of(handle)].can_sleep;
        let wait = if can_sleep {
            rp::RigidBodyActivation::default_time_until_sleep()
        } else {
            f32::INFINITY
        };
        if self.rapier.bodies[handle].activation().time_until_sleep != wait {
            let body = &mut self.rapier.bodies[handle];
            body.activation_mut().time_until_sleep = wait;
            body.wake_up(true);
            self.note_edited(handle, false);
            self.edited = true;
        }
    }
}
