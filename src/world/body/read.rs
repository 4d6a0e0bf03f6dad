//! Reading a living body.

use std::fmt;

use rapier2d::prelude as rp;

use crate::id::BodyId;
use crate::math::{Pose, Vec2};
use crate::model::{Body, BodyType};
use crate::world::rapier::slot_of;
use crate::world::{Stride, World, snapshot_writer};

/// A body in a world, to read. [`World::body`] gives one.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    world: &'a World,
    handle: rp::RigidBodyHandle,
    pub(in crate::world) rigid: &'a rp::RigidBody,
}

impl<'a> BodyRef<'a> {
    pub(in crate::world) fn new(world: &'a World, handle: rp::RigidBodyHandle) -> Self {
        Self {
            world,
            handle,
            rigid: &world.rapier.bodies[handle],
        }
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.world.id(self.handle)
    }

    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&'a str> {
        self.world.registry.records[self.slot()].name.as_deref()
    }

    /// The game's own number for it.
    pub fn tag(&self) -> u64 {
        self.world.writer.info(self.slot()).tag
    }

    /// What moves it.
    pub fn body_type(&self) -> BodyType {
        if self.rigid.is_dynamic() {
            BodyType::Dynamic
        } else if self.rigid.is_fixed() {
            BodyType::Fixed
        } else {
            BodyType::Kinematic
        }
    }

    /// Where its origin is.
    pub fn position(&self) -> Vec2 {
        self.rigid.translation()
    }

    /// Its angle in radians, from -pi to pi.
    pub fn angle(&self) -> f32 {
        self.rigid.rotation().angle()
    }

    /// Its position and angle.
    pub fn pose(&self) -> Pose {
        Pose::new(self.position(), self.angle())
    }

    /// The velocity of its centre of mass, in metres a second.
    pub fn velocity(&self) -> Vec2 {
        self.rigid.linvel()
    }

    /// Radians a second, counter-clockwise.
    pub fn spin(&self) -> f32 {
        self.rigid.angvel()
    }

    /// Kilograms: the area of each collider times its density.
    pub fn mass(&self) -> f32 {
        self.rigid.mass()
    }

    /// Whether it is still and costs no time. A fixed or lost body always is.
    pub fn is_asleep(&self) -> bool {
        snapshot_writer::is_asleep(self.rigid)
    }

    /// Whether it fell past [`World::fall_limit`]. It is then frozen and touches nothing, until it
    /// is teleported.
    pub fn is_lost(&self) -> bool {
        !self.rigid.is_enabled()
    }

    /// What came of its last [`walk`](crate::BodyMut::walk). Before the first, and after a
    /// teleport, it is still and in the air.
    pub fn stride(&self) -> Stride {
        self.world.walkers.stride(self.id())
    }

    pub(in crate::world) fn definition(&self) -> Body {
        let info = self.world.writer.info(self.slot());
        let color = self.world.registry.records[self.slot()].color;
        // The velocity of a body that is moved by targets ends with the tick.
        let coasts = self.rigid.body_type() != rp::RigidBodyType::KinematicPositionBased;
        Body {
            colliders: info.colliders.to_vec(),
            pose: self.pose(),
            velocity: if coasts { self.velocity() } else { Vec2::ZERO },
            spin: if coasts { self.spin() } else { 0.0 },
            linear_damping: self.rigid.linear_damping(),
            angular_damping: self.rigid.angular_damping(),
            gravity_scale: self.rigid.gravity_scale(),
            bullet: self.rigid.is_ccd_enabled(),
            lock_rotation: self.rigid.is_rotation_locked(),
            name: self.name().map(str::to_owned),
            tag: info.tag,
            color,
            look: (color.is_none() || info.look.z != 0).then(|| info.look.clone()),
            ..Body::empty(self.body_type())
        }
    }

    fn slot(&self) -> usize {
        slot_of(self.handle)
    }
}

impl fmt::Debug for BodyRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BodyRef")
            .field("id", &self.id())
            .field("name", &self.name())
            .field("pose", &self.pose())
            .field("velocity", &self.velocity())
            .finish_non_exhaustive()
    }
}
