//! The characters' stage of a step.
//!
//! A walk is only asked for in the tick, and is worked out here. By then every platform has its
//! orders, so it does not matter which of the two the game moved first.

use super::stride::{WalkRequest, Walker};
use super::walk::{Push, Walk};
use crate::id::BodyId;
use crate::world::rapier::{handle_of, slot_of};
use crate::world::{BodyMut, World};

impl World {
    /// Gives each body that was asked to walk its target or its gait, unless no time passes.
    pub(in crate::world) fn move_characters(&mut self, dt: f32) {
        let mut walking = std::mem::take(&mut self.walking);
        let mut obstacles = std::mem::take(&mut self.obstacles);
        for id in walking.drain(..) {
            let request = self.walker(id).and_then(|walker| walker.request.take());
            let Some(WalkRequest {
                character,
                velocity,
            }) = request.filter(|_| dt > 0.0)
            else {
                continue;
            };
            if self.rapier.bodies[handle_of(id)].is_dynamic() {
                self.start_gait(handle_of(id), character, velocity, dt);
                continue;
            }
            let outcome = Walk::run(self, id, character, velocity, dt, &mut obstacles);
            if let Some(walker) = self.walker(id) {
                walker.stride = outcome.stride;
            }
            BodyMut::new(self, handle_of(id)).aim(outcome.pose);
            if let Some(Push { body, impulse }) = outcome.push {
                BodyMut::new(self, body).apply_impulse(impulse);
            }
        }
        self.gaits.sort_unstable_by_key(|gait| slot_of(gait.body));
        (self.walking, self.obstacles) = (walking, obstacles);
    }

    fn walker(&mut self, id: BodyId) -> Option<&mut Walker> {
        self.contains(id).then_some(())?;
        self.registry.records[id.slot as usize]
            .walker
            .as_deref_mut()
    }
}
