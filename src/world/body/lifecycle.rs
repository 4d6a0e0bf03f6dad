//! Spawning, finding and removing bodies.

use std::sync::Arc;

use rapier2d::prelude as rp;

use crate::error::{Error, Result};
use crate::graphics::{Color, Figure, Look, Part};
use crate::id::BodyId;
use crate::model::{Body, BodyType, Collider, Joint};
use crate::snapshot::BodyInfo;
use crate::world::collider::build;
use crate::world::rapier::{handle_of, id_of, slot_of, to_rapier};
use crate::world::{BodyMut, BodyRef, World};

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
        let handle = self.rapier.insert_body(rigid_body(&body));
        build::attach(&mut self.rapier, handle, &body.colliders);

        let order = self.registry.next_order();
        let color = body.color.unwrap_or(match body.body_type {
            BodyType::Fixed => FIXED_COLOR,
            _ => PALETTE[(order % PALETTE.len() as u64) as usize],
        });
        let slot = slot_of(handle);
        let plain_color = body.look.is_none().then_some(color);
        self.registry.add(slot, body.name, plain_color);

        let id = self.id(handle);
        if body.bullet && body.body_type == BodyType::Dynamic {
            self.bullets.insert(id);
        }
        let look = body.look;
        let info = BodyInfo {
            generation: id.generation,
            order,
            tag: body.tag,
            look: look.unwrap_or_else(|| plain_look(&body.colliders, color)),
            look_since: self.time(),
            colliders: Arc::from(body.colliders),
        };
        self.writer.add(slot, info, &self.rapier.bodies[handle]);
        self.note_placed(handle);
        Ok(id)
    }

    /// Removes a body and its joints. Whatever it touched gets the end of that contact.
    ///
    /// # Errors
    /// It was already removed, or belongs to another world.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        let handle = self.handle(id)?;
        self.stop_following(id);
        self.forget_joints_of(handle);
        self.drag.take_if(|drag| drag.body == id);
        self.walkers.forget(id);
        self.bullets.remove(&id);
        self.contacts.note_departure(&self.rapier, handle);
        self.rapier.remove_body(handle);
        self.registry.remove(slot_of(handle));
        self.writer.remove(slot_of(handle));
        self.edited = true;
        Ok(())
    }

    /// Whether `id` names a body that is in this world.
    pub fn contains(&self, id: BodyId) -> bool {
        id.lineage == self.lineage() && self.rapier.bodies.contains(handle_of(id))
    }

    /// The oldest body with this name.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.snapshot().id(self.registry.find(name)? as usize)
    }

    /// A body, to read.
    ///
    /// # Errors
    /// It was removed, or belongs to another world.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef::new(self, self.handle(id)?))
    }

    /// A body, to change.
    ///
    /// # Errors
    /// It was removed, or belongs to another world.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        let handle = self.handle(id)?;
        Ok(BodyMut::new(self, handle))
    }

    /// Every body, in order of creation.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.registry.slots().filter_map(|slot| {
            let (_, handle) = self.rapier.bodies.get_unknown_gen(slot)?;
            Some(BodyRef::new(self, handle))
        })
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.rapier.bodies.len()
    }

    /// What would make the bodies and joints as they stand now, in order of creation.
    pub(crate) fn definitions(&self) -> (Vec<(BodyId, Body)>, Vec<Joint>) {
        let bodies = self.bodies().map(|body| (body.id(), body.definition()));
        (bodies.collect(), self.joint_definitions())
    }

    pub(in crate::world) fn handle(&self, id: BodyId) -> Result<rp::RigidBodyHandle> {
        if self.contains(id) {
            Ok(handle_of(id))
        } else {
            Err(Error::StaleBody(id))
        }
    }

    pub(in crate::world) fn id(&self, handle: rp::RigidBodyHandle) -> BodyId {
        id_of(handle, self.lineage())
    }

    /// To be called when a body has been spawned, teleported or reshaped.
    pub(in crate::world) fn note_placed(&mut self, handle: rp::RigidBodyHandle) {
        self.fall.note_placed(&self.rapier, handle);
        self.unindexed.add(slot_of(handle), &mut self.registry);
        self.edited = true;
    }
}

/// The colliders' own shapes, in one colour.
pub(crate) fn plain_look(colliders: &[Collider], color: Color) -> Look {
    Look::from_parts(colliders.iter().map(|collider| Part {
        figure: Figure::Shape(collider.shape.clone(), color),
        offset: collider.offset,
    }))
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
