//! A joint as it stands now: its ends, position and speed, and the directions in which it holds.

use std::f32::consts::TAU;

use rapier2d::prelude as rp;

use super::table::{JointRecord, Joints};
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::rapier::Rapier;
use crate::world::row::{Mobility, Row};

pub(crate) struct Geometry<'a> {
    pub record: &'a JointRecord,
    pub live: &'a rp::ImpulseJoint,
    pub bodies: [&'a rp::RigidBody; 2],
    /// In the world.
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

    pub(in crate::world) fn mobility(&self) -> [Mobility; 2] {
        self.bodies.map(Mobility::of)
    }

    /// The direction of a rail, a wheel's slide, a rope or a spring.
    pub(crate) fn axis(&self) -> Vec2 {
        match self.kind() {
            JointKind::Rope | JointKind::Spring { .. } => {
                (self.anchors[1] - self.anchors[0]).normalize_or_zero()
            }
            // rapier's `local_axis1` adds the anchor to it.
            _ => *self.bodies[0].rotation() * (self.live.data.local_frame1.rotation * Vec2::X),
        }
    }

    /// Of the angles that the two rotations allow, the one nearest to `guess`.
    pub(crate) fn angle_near(&self, guess: f32) -> f32 {
        let [a, b] = self.bodies.map(|body| *body.rotation());
        let angle = ((a * self.record.zero).inverse() * b).angle();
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

    /// The row along which `position` grows.
    pub(in crate::world) fn free_row(&self) -> Row {
        match self.kind() {
            JointKind::Revolute | JointKind::Weld => Row::TURN,
            _ => self.row(self.axis()),
        }
    }

    /// The row along which a motor drives.
    pub(in crate::world) fn motor_row(&self) -> Row {
        match self.kind() {
            JointKind::Prismatic { .. } => self.free_row(),
            _ => Row::TURN,
        }
    }

    pub(in crate::world) fn speed_along(&self, row: Row) -> f32 {
        row.speed(self.bodies.map(|body| (body.linvel(), body.angvel())))
    }

    /// The rows that it locks, with the index of each among rapier's impulses. They are made
    /// independent in the same order as rapier does it.
    #[inline]
    pub(in crate::world) fn locks(&self) -> Locks {
        let indices: &[usize] = match self.kind() {
            JointKind::Revolute => &[0, 1],
            JointKind::Weld => &[2, 0, 1],
            JointKind::Prismatic { .. } => &[2, 1],
            JointKind::Wheel { .. } => &[1],
            JointKind::Rope | JointKind::Spring { .. } => &[],
        };
        let (mut rows, axis, mobility) = ([Row::default(); 3], self.axis(), self.mobility());
        for (count, index) in indices.iter().enumerate() {
            let row = match index {
                0 => self.row(axis),
                1 => self.row(axis.perp()),
                _ => Row::TURN,
            };
            rows[count] = row.independent_of(&rows[..count], mobility);
        }
        Locks { indices, rows }
    }

    fn row(&self, direction: Vec2) -> Row {
        Row::along(direction, self.arms)
    }
}

pub(in crate::world) struct Locks {
    pub indices: &'static [usize],
    rows: [Row; 3],
}

impl Locks {
    pub(in crate::world) fn rows(&self) -> &[Row] {
        &self.rows[..self.indices.len()]
    }
}
