//! Reading a joint's state.

use std::fmt;

use rapier2d::prelude as rp;

use super::build::rest_length;
use super::geometry::Geometry;
use crate::error::Result;
use crate::id::{BodyId, JointId};
use crate::math::Vec2;
use crate::model::JointType;
use crate::world::jacobian::Jacobian;
use crate::world::rapier::joint_id_of;
use crate::world::{BodyRef, World};

/// A joint in a world, to read. [`World::joint`] gives one.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let hook = world.spawn(Body::fixed(Shape::circle(0.1)))?;
/// let crate_ = world.spawn(Body::dynamic(Shape::rect(1.0, 1.0)).at(0.0, -2.0).density(10.0))?;
/// let rope = world.join(Joint::rope(hook, crate_, Vec2::ZERO, vec2(0.0, -2.0)))?;
/// let mut simulation = Simulation::new(world, ());
/// simulation.step(&[])?;
/// assert!((simulation.world().joint(rope)?.force().y - 98.1).abs() < 0.1);
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    world: &'a World,
    handle: rp::ImpulseJointHandle,
}

impl World {
    /// A joint, to read.
    ///
    /// # Errors
    /// It was removed or has broken, or belongs to another world.
    #[track_caller]
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        let handle = self.joint_handle(id)?;
        Ok(JointRef {
            world: self,
            handle,
        })
    }

    /// Every joint, in order of creation.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        (self.joints.handles()).map(|handle| JointRef {
            world: self,
            handle,
        })
    }
}

impl<'a> BodyRef<'a> {
    /// The joints attached to this body, in no set order.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'a>> + use<'a> {
        let world = self.world;
        let joints = world.rapier.impulse_joints.attached_joints(self.handle);
        joints.map(move |(_, _, handle, _)| JointRef { world, handle })
    }
}

impl<'a> JointRef<'a> {
    /// The joint's id.
    pub fn id(&self) -> JointId {
        joint_id_of(self.handle, self.world.lineage())
    }

    /// The kind of joint.
    pub fn joint_type(&self) -> JointType {
        self.now().kind().joint_type()
    }

    /// Its two bodies, `a` and `b`.
    pub fn bodies(&self) -> [BodyId; 2] {
        let joint = &self.now().record.definition;
        [joint.a, joint.b]
    }

    /// The anchor points on `a` and `b`, in world coordinates.
    pub fn anchors(&self) -> [Vec2; 2] {
        self.now().anchors
    }

    /// For a hinge or a weld, its [angle](Self::angle). For a prismatic or wheel joint, the travel
    /// along its axis in metres. For a rope or a spring, the metres between its anchors.
    pub fn position(&self) -> f32 {
        self.now().position()
    }

    /// The metres to which a rope can stretch, or at which a spring is at rest. It is 0 for any other
    /// joint. [`World::set_length`] changes it.
    pub fn length(&self) -> f32 {
        let joint = &self.now().record.definition;
        if joint.kind.has_length() {
            rest_length(joint)
        } else {
            0.0
        }
    }

    /// How fast its [position](Self::position) changes, per second.
    pub fn speed(&self) -> f32 {
        let now = self.now();
        now.speed_along(now.free_jacobian())
    }

    /// The rotation of `b` relative to `a` since they were joined, in radians. It counts whole
    /// turns, so it does not wrap.
    pub fn angle(&self) -> f32 {
        self.now().angle()
    }

    /// The angular velocity of `b` relative to `a`, in radians a second.
    pub fn spin(&self) -> f32 {
        self.now().speed_along(Jacobian::TURN)
    }

    /// Its limits, as `[min, max]`.
    pub fn limits(&self) -> Option<[f32; 2]> {
        self.now().record.definition.limits
    }

    /// The force on `b` at its anchor, in newtons: the mean over the last step, with that of any
    /// motor, spring or limit. `a` feels the opposite. A sleeping joint keeps its last load.
    pub fn force(&self) -> Vec2 {
        self.world.load_of(self.handle).force
    }

    /// The torque on `b` besides that force, in newton metres counter-clockwise.
    pub fn torque(&self) -> f32 {
        self.world.load_of(self.handle).torque
    }

    fn now(&self) -> Geometry<'a> {
        Geometry::of(&self.world.rapier, &self.world.joints, self.handle)
    }
}

impl fmt::Debug for JointRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JointRef")
            .field("id", &self.id())
            .field("type", &self.joint_type())
            .field("position", &self.position())
            .field("force", &self.force())
            .finish_non_exhaustive()
    }
}
