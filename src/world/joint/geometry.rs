//! A joint's current geometry: its anchors, position, speed and Jacobians.

use std::f32::consts::TAU;

use rapier2d::prelude as rp;

use super::table::{JointRecord, Joints};
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::jacobian::{InverseMass, Jacobian};
use crate::world::rapier::Rapier;
use crate::world::velocity::Velocity;

pub(crate) struct Geometry<'a> {
    pub record: &'a JointRecord,
    /// rapier's joint.
    pub live: &'a rp::ImpulseJoint,
    pub bodies: [&'a rp::RigidBody; 2],
    /// The anchors on `a` and `b`, in world coordinates.
    pub anchors: [Vec2; 2],
    /// From each centre of mass to where the joint acts: the anchor on `b`.
    pub arms: [Vec2; 2],
}

impl<'a> Geometry<'a> {
    /// The joint must exist.
    #[inline]
    pub(crate) fn of(
        rapier: &'a Rapier,
        joints: &'a Joints,
        handle: rp::ImpulseJointHandle,
    ) -> Self {
        let live = (rapier.impulse_joints.get(handle)).expect("the joint is alive");
        let (a, b) = (&rapier.bodies[live.body1()], &rapier.bodies[live.body2()]);
        let anchor = b.position() * live.data.local_anchor2();
        let arm = |body: &rp::RigidBody| anchor - body.position() * body.local_center_of_mass();
        Self {
            record: joints.record(handle),
            live,
            bodies: [a, b],
            anchors: [a.position() * live.data.local_anchor1(), anchor],
            arms: [arm(a), arm(b)],
        }
    }

    pub(crate) fn kind(&self) -> JointKind {
        self.record.definition.kind
    }

    pub(in crate::world) fn inverse_masses(&self) -> [InverseMass; 2] {
        self.bodies.map(InverseMass::of)
    }

    /// The unit direction of a prismatic or wheel joint's axis, or along a rope or a spring.
    pub(crate) fn axis(&self) -> Vec2 {
        match self.kind() {
            JointKind::Rope | JointKind::Spring { .. } => {
                (self.anchors[1] - self.anchors[0]).normalize_or_zero()
            }
            // Not rapier's `local_axis1`, which wrongly adds the anchor to the axis.
            _ => *self.bodies[0].rotation() * (self.live.data.local_frame1.rotation * Vec2::X),
        }
    }

    /// The rotation of `b` relative to `a` since they were joined.
    pub(crate) fn rotation(&self) -> rp::Rotation {
        let [a, b] = self.bodies.map(|body| *body.rotation());
        (a * self.record.zero).inverse() * b
    }

    /// The joint's angle. The bodies' rotations fix it only modulo whole turns, so this gives the
    /// value nearest to `guess`.
    pub(crate) fn angle_near(&self, guess: f32) -> f32 {
        let angle = self.rotation().angle();
        angle + TAU * ((guess - angle) / TAU).round()
    }

    pub(crate) fn angle(&self) -> f32 {
        self.angle_near(self.record.angle)
    }

    pub(crate) fn position(&self) -> f32 {
        match self.kind() {
            JointKind::Revolute | JointKind::Weld => self.angle(),
            _ => (self.anchors[1] - self.anchors[0]).dot(self.axis()),
        }
    }

    /// The Jacobian of `position`.
    pub(in crate::world) fn free_jacobian(&self) -> Jacobian {
        match self.kind() {
            JointKind::Revolute | JointKind::Weld => Jacobian::TURN,
            _ => self.jacobian(self.axis()),
        }
    }

    /// The Jacobian of the axis that a motor drives.
    pub(in crate::world) fn motor_jacobian(&self) -> Jacobian {
        match self.kind() {
            JointKind::Prismatic { .. } => self.free_jacobian(),
            _ => Jacobian::TURN,
        }
    }

    pub(in crate::world) fn speed_along(&self, jacobian: Jacobian) -> f32 {
        jacobian.speed(self.bodies.map(Velocity::of))
    }

    /// The Jacobians of the joint's locked axes. They are orthogonalised in the same order as in
    /// rapier, so that its stored impulses apply to them.
    #[inline]
    pub(in crate::world) fn locks(&self) -> Locks {
        let indices: &[usize] = match self.kind() {
            JointKind::Revolute => &[0, 1],
            JointKind::Weld => &[2, 0, 1],
            JointKind::Prismatic { .. } => &[2, 1],
            JointKind::Wheel { .. } => &[1],
            JointKind::Rope | JointKind::Spring { .. } => &[],
        };
        let (mut jacobians, axis, inverse_masses) =
            ([Jacobian::default(); 3], self.axis(), self.inverse_masses());
        for (count, index) in indices.iter().enumerate() {
            let jacobian = match index {
                0 => self.jacobian(axis),
                1 => self.jacobian(axis.perp()),
                _ => Jacobian::TURN,
            };
            jacobians[count] = jacobian.independent_of(&jacobians[..count], inverse_masses);
        }
        Locks { indices, jacobians }
    }

    fn jacobian(&self, direction: Vec2) -> Jacobian {
        Jacobian::along(direction, self.arms)
    }
}

pub(in crate::world) struct Locks {
    /// For each Jacobian, the index of its impulse in rapier's joint.
    pub indices: &'static [usize],
    jacobians: [Jacobian; 3],
}

impl Locks {
    pub(in crate::world) fn jacobians(&self) -> &[Jacobian] {
        &self.jacobians[..self.indices.len()]
    }
}
