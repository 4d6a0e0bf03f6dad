//! Spawning and removing bodies.

use std::sync::Arc;

use rapier2d::prelude as rp;

use super::registry::{BodyRecord, Needs};
use crate::error::Result;
use crate::graphics::Color;
use crate::graphics::animation::AnimationClock;
use crate::id::BodyId;
use crate::model::{Body, BodyType};
use crate::snapshot::BodyInfo;
use crate::world::World;
use crate::world::collider::build;
use crate::world::rapier::{slot_of, to_rapier};

const PALETTE: [Color; 8] = [
    Color::hex(0x3b7dd8),
    Color::hex(0xe8743b),
    Color::hex(0x2fa36b),
    Color::hex(0xd9455f),
    Color::hex(0x8e63ce),
    Color::hex(0xe0ac24),
    Color::hex(0x22a3b4),
    Color::hex(0xd867b0),
];
const FIXED_COLOR: Color = Color::hex(0x5b6470);

impl World {
    /// Adds a body. Queries see it at once.
    ///
    /// # Errors
    /// One of its values is not finite or is out of range, or a shape is degenerate.
    pub fn spawn(&mut self, body: Body) -> Result<BodyId> {
        body.validate()?;
        let body = if body.carvable { body.divided() } else { body };
        let handle = self.rapier.insert_body(rigid_body(&body));
        build::attach(&mut self.rapier, handle, &body.colliders);
        if body.carvable && body.body_type == BodyType::Fixed {
            build::add_spares(&mut self.rapier, handle);
        }

        let order = self.registry.next_order();
        let color = body.color.unwrap_or(match body.body_type {
            BodyType::Fixed => FIXED_COLOR,
            _ => PALETTE[(order % PALETTE.len() as u64) as usize],
        });
        let slot = slot_of(handle);
        let record = BodyRecord {
            name: body.name.map(Arc::from),
            order,
            color: body.look.is_none().then_some(color),
            can_sleep: body.can_sleep,
            ..BodyRecord::default()
        };
        self.registry.add(slot, record);
        let needs = Needs::of(&self.rapier.bodies[handle], &body.colliders);
        self.registry.set_needs(slot, needs);
        self.registry.records[slot].copy_motion(&self.rapier.bodies[handle]);

        let id = self.id(handle);
        let look = body.look;
        let info = BodyInfo {
            generation: id.generation,
            order,
            tag: body.tag,
            is_fixed: self.rapier.bodies[handle].is_fixed(),
            look: look.unwrap_or_else(|| build::plain_look(&body.colliders, color)),
            animation: AnimationClock::new(self.time()),
            colliders: Arc::from(body.colliders),
        };
        self.writer.add(slot, info, &self.rapier.bodies[handle]);
        self.note_placed(handle);
        self.apply_can_sleep(handle);
        if body.lost {
            self.freeze(handle);
        }
        Ok(id)
    }

    /// Removes a body and its joints. Whatever it touched gets the end of that contact.
    ///
    /// # Errors
    /// It was already removed, or belongs to another world.
    #[track_caller]
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        let handle = self.handle(id)?;
        self.stop_following(id);
        self.store_loads_around(handle);
        // Every field is named, so that a new one does not compile until it is dealt with here.
        let Self {
            rapier,
            registry,
            writer,
            joints,
            contacts,
            seams,
            emitter: _,
            drags,
            edited,
            // Whoever reads these checks that each body still lives.
            events: _,
            forced: _,
            walking: _,
            sweeps: _,
            unindexed: _,
            tiles: _,
            zones: _,
            // Found anew, since the joints have changed.
            assemblies: _,
            // These keep nothing of any one body from step to step.
            fall: _,
            sleep: _,
            bounces: _,
            island_search: _,
            packing: _,
            camera: _,
            map_images: _,
            gaits: _,
            obstacles: _,
            refused: _,
            debug: _,
            rng: _,
            rate: _,
            max_substeps: _,
        } = self;
        joints.remove_all_of(rapier, handle);
        for drag in drags {
            drag.take_if(|drag| drag.body == id);
        }
        contacts.note_departure(rapier, handle);
        seams.forget(rapier, handle);
        rapier.remove_body(handle);
        registry.remove(id);
        writer.remove(slot_of(handle));
        *edited = true;
        Ok(())
    }

    /// Copies an edited body to its record and to the snapshot. With `cut`, it is not blended from
    /// where it was.
    pub(in crate::world) fn note_edited(&mut self, handle: rp::RigidBodyHandle, cut: bool) {
        let (slot, body) = (slot_of(handle), &self.rapier.bodies[handle]);
        self.registry.records[slot].copy_motion(body);
        self.writer.copy(slot, body, cut);
    }

    /// To be called when a body has been spawned, teleported or reshaped.
    pub(in crate::world) fn note_placed(&mut self, handle: rp::RigidBodyHandle) {
        self.registry.records[slot_of(handle)].start = self.rapier.bodies[handle].translation();
        self.fall.note_placed(&self.rapier, handle);
        self.store_loads_around(handle);
        self.unindexed.add(slot_of(handle), &mut self.registry);
        self.edited = true;
    }
}

fn rigid_body(body: &Body) -> rp::RigidBodyBuilder {
    let moving = |builder: rp::RigidBodyBuilder| builder.linvel(body.velocity).angvel(body.spin);
    let builder = match body.body_type {
        BodyType::Dynamic => moving(rp::RigidBodyBuilder::dynamic()),
        BodyType::Kinematic => moving(rp::RigidBodyBuilder::kinematic_velocity_based()),
        BodyType::Fixed => rp::RigidBodyBuilder::fixed(),
    };
    let mut locked = rp::LockedAxes::empty();
    locked.set(rp::LockedAxes::ROTATION_LOCKED, body.lock_rotation);
    builder
        .pose(to_rapier(body.pose))
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .gravity_scale(body.gravity_scale)
        .ccd_enabled(body.bullet)
        .locked_axes(locked)
        // Otherwise spin is silently capped at 45 degrees a tick.
        .allow_fast_rotation(true)
}
