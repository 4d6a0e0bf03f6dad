//! Reading a living body.

use std::fmt;

use rapier2d::prelude as rp;

use crate::error::Result;
use crate::graphics::Look;
use crate::id::BodyId;
use crate::math::polygon::bounding_box;
use crate::math::{Pose, Rect, Shape, Vec2};
use crate::model::{Body, BodyType, Collider, Joint};
use crate::world::collider::build::with_shape;
use crate::world::rapier::{inertia_of, slot_of, to_rapier};
use crate::world::{Stride, World, snapshot_writer};

/// A body in a world, to read. [`World::body`] gives one.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(in crate::world) world: &'a World,
    pub(in crate::world) handle: rp::RigidBodyHandle,
    pub(in crate::world) rigid: &'a rp::RigidBody,
}

impl World {
    /// The oldest body with this name.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.snapshot().id(self.registry.find(name)? as usize)
    }

    /// A body, to read.
    ///
    /// # Errors
    /// It was removed, or belongs to another world.
    #[track_caller]
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef::new(self, self.handle(id)?))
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

    /// A body's name or id, for a message.
    pub(in crate::world) fn describe(&self, handle: rp::RigidBodyHandle) -> String {
        BodyRef::new(self, handle).title()
    }
}

impl<'a> BodyRef<'a> {
    pub(in crate::world) fn new(world: &'a World, handle: rp::RigidBodyHandle) -> Self {
        Self {
            world,
            handle,
            rigid: &world.rapier.bodies[handle],
        }
    }

    /// Its name or id, for a message.
    pub(crate) fn title(&self) -> String {
        self.name()
            .map_or_else(|| self.id().to_string(), |name| format!("body \"{name}\""))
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

    /// Its resistance to spin about its centre of mass, in kilogram square metres.
    pub fn inertia(&self) -> f32 {
        inertia_of(self.rigid)
    }

    /// Where its centre of mass is, in the world.
    pub fn center_of_mass(&self) -> Vec2 {
        self.rigid.position() * self.rigid.local_center_of_mass()
    }

    /// The smallest upright rectangle around its colliders, in the world. If it has none, that is
    /// just its position.
    pub fn bounds(&self) -> Rect {
        let mut bounds = None;
        for collider in self.colliders() {
            let pose = self.rigid.position() * to_rapier(collider.offset);
            let own = match &collider.shape {
                Shape::Polygon { points } | Shape::Chain { points } => {
                    bounding_box(points.iter().map(|point| pose * *point))
                }
                shape => {
                    let around = with_shape(shape, |shape| shape.compute_aabb(&pose));
                    Rect::new(around.mins, around.maxs)
                }
            };
            bounds = Some(own.union(bounds.unwrap_or(own)));
        }
        bounds.unwrap_or(Rect::new(self.position(), self.position()))
    }

    /// The velocity of the point of it that is at `point` in the world.
    pub fn velocity_at(&self, point: Vec2) -> Vec2 {
        self.velocity() + (point - self.center_of_mass()).perp() * self.spin()
    }

    /// How fast its velocity decays, per second.
    pub fn linear_damping(&self) -> f32 {
        self.rigid.linear_damping()
    }

    /// How fast its spin decays, per second.
    pub fn angular_damping(&self) -> f32 {
        self.rigid.angular_damping()
    }

    /// What multiplies the gravity that it feels.
    pub fn gravity_scale(&self) -> f32 {
        self.rigid.gravity_scale()
    }

    /// Whether it is a [bullet](Body::bullet).
    pub fn is_bullet(&self) -> bool {
        self.rigid.is_ccd_enabled()
    }

    /// Whether it [may sleep](Body::can_sleep), if the world lets anything.
    pub fn can_sleep(&self) -> bool {
        self.world.registry.records[self.slot()].can_sleep
    }

    /// Its colliders, with their materials and layers. Contacts and hits name one by its index here.
    pub fn colliders(&self) -> &'a [Collider] {
        &self.world.writer.info(self.slot()).colliders
    }

    /// How it is drawn.
    pub fn look(&self) -> &'a Look {
        &self.world.writer.info(self.slot()).look
    }

    /// Its [draw order](Look::z).
    pub fn z(&self) -> i32 {
        self.look().z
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
        let walker = self.world.registry.records[self.slot()].walker.as_ref();
        walker.map_or_else(Stride::default, |walker| walker.stride)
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
            can_sleep: self.can_sleep(),
            lost: self.is_lost(),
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
