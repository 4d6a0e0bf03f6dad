//! Keeping the action near the origin, where an `f32` is precise.

use std::sync::Arc;

use rapier2d::prelude as rp;

use super::World;
use super::body::lost::parked;
use super::rapier::{handle_of, slot_of};
use crate::error::Result;
use crate::math::{Vec2, check, vec2};

/// In metres. Beyond it a position moves in steps of 0.25 mm, which a walking pace feels.
const USEFUL_RANGE: f32 = 2048.0;

impl World {
    /// Makes the point `to` the new origin, by moving everything else the other way: bodies, the
    /// camera and a map's layers. The picture does not jump. It wakes every body.
    ///
    /// Do this when the action is a kilometre or two from the origin, and subtract `to` from any
    /// position that the game keeps.
    ///
    /// # Errors
    /// `to` is not finite, or would put a body or the camera out of range.
    pub fn shift_origin(&mut self, to: Vec2) -> Result<()> {
        let by = -check::vector("new origin", to)?;
        for body in self.bodies().filter(|body| !body.is_lost()) {
            check::vector("a shifted position", body.position() + by)?;
        }
        for framing in self.snapshot().globals.framings() {
            framing.camera.shifted(by).validate()?;
        }

        self.store_loads();
        let globals = &mut self.writer.snapshot.globals;
        globals.framings_mut().for_each(|framing| framing.shift(by));
        globals.origin += to.as_dvec2();
        for layer in Arc::make_mut(&mut globals.map_layers) {
            layer
                .plane
                .shift(by * vec2(1.0, -1.0) * layer.plane.pixels_per_meter);
        }
        for slot in 0..self.snapshot().infos().len() {
            if let Some(id) = self.snapshot().id(slot) {
                self.shift_body(handle_of(id), by);
            }
        }
        self.fall.shift(by);
        self.contacts.shift(by);
        self.events.shift(by);
        (self.rapier.bounced.values_mut()).for_each(|bounce| bounce.point += by);
        for drag in self.drags.iter_mut().flatten() {
            drag.target += by;
        }
        // A contact that rapier reuses holds a fixed body's side in the old coordinates.
        self.rapier.integration_parameters.contact_recycling = false;
        self.edited = true;
        Ok(())
    }

    /// Where the origin is now in the coordinates that the world began with, as `[x, y]`.
    pub fn origin(&self) -> [f64; 2] {
        self.snapshot().globals.origin.to_array()
    }

    /// What about this world may give wrong results, in words for whoever made it.
    pub fn warnings(&self) -> Vec<String> {
        let far = self
            .bodies()
            .find(|body| !body.is_lost() && body.position().abs().max_element() > USEFUL_RANGE);
        let first = far.map(|body| {
            format!(
                "{} is at {}, over {USEFUL_RANGE} m from the origin, where slow motion is rounded \
                 away; move the scene nearer to it",
                self.describe(body.handle),
                body.position(),
            )
        });
        first.into_iter().collect()
    }

    fn shift_body(&mut self, handle: rp::RigidBodyHandle, by: Vec2) {
        let (body, slot) = (&mut self.rapier.bodies[handle], slot_of(handle));
        let target = body.next_position().append_translation(by);
        let shifted = body.translation() + by;
        body.set_translation(
            if body.is_enabled() {
                shifted
            } else {
                parked(shifted)
            },
            true,
        );
        body.set_next_kinematic_position(target);
        self.note_edited(handle, false);
        let record = &mut self.registry.records[slot];
        record.start += by;
        record.recent_motion.shift(by);
        if let Some(walker) = &mut record.walker {
            let hits = [&mut walker.stride.ground, &mut walker.stride.obstacle];
            hits.into_iter().flatten().for_each(|hit| hit.point += by);
        }
        self.unindexed.add(slot, &mut self.registry);
    }
}
