//! Works out the reaction force and torque of each joint of an assembly over a step.
//!
//! rapier keeps only the impulses of the last substep, which miss a jerk in an earlier one, so they
//! serve as a first estimate. Whatever they leave unexplained of a body's change in momentum is
//! then attributed to the joint to its parent, from the leaves of the spanning tree inwards. That
//! is exact for an assembly without loops.
//!
//! A step only weighs the bodies. The rest is done when a load is first read, or before an edit
//! would change the answer. So no result depends on whether or when anyone read a load.

use parking_lot::MutexGuard;
use rapier2d::prelude as rp;

use super::assembly::{Assembly, AssemblyJoint};
use super::build::{TAUT, rest_length};
use super::energy::gain;
use super::geometry::Geometry;
use super::load_cache::{Bearing, Holds, Loads};
use super::table::{Joints, Load};
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::World;
use crate::world::body::registry::BodyRecord;
use crate::world::contact::points::{Impulse, add_impulse, bodies_of, pairs_of};
use crate::world::jacobian::Jacobian;
use crate::world::rapier::{Rapier, inertia_of, slot_of};
use crate::world::velocity::Velocity;

impl World {
    /// The joint's mean load in the last step in which it was awake.
    pub(super) fn load_of(&self, joint: rp::ImpulseJointHandle) -> Load {
        let record = self.joints.record(joint);
        let newer = record.place.and_then(|[assembly, index]| {
            let assembly = &self.assemblies[assembly];
            let dt = assembly.weighed?;
            Some(assembly.loads(&self.rapier, &self.joints, dt).bearings[index].load(dt))
        });
        newer.unwrap_or(record.load)
    }

    /// To be called before a body is moved or removed, and when it is reshaped.
    pub(in crate::world) fn store_loads_around(&mut self, body: rp::RigidBodyHandle) {
        if self.rapier.is_jointed(body) {
            self.store_loads();
        }
    }

    /// Puts every load in its joint's record. Call it before a joint is removed or redefined.
    pub(in crate::world) fn store_loads(&mut self) {
        for assembly in &mut self.assemblies {
            assembly.store_loads(&self.rapier, &mut self.joints);
        }
    }
}

impl Assembly {
    /// Notes what each member's joints gave it in a step of `dt` seconds: its change in momentum,
    /// less gravity, forces and contacts. `records` hold each slot's state before the step. The
    /// same pass sums up how the members moved.
    pub(super) fn weigh(&mut self, rapier: &Rapier, records: &[BodyRecord], dt: f32) {
        (self.touched, self.cargo, self.weighed) = (false, 0.0, Some(dt));
        (self.gained, self.fastest_spin, self.displaced) = (0.0, 0.0, false);
        self.loads.clear();
        let substep = dt / self.island.substeps as f32;
        for member in &mut self.members {
            let (body, before) = (
                &rapier.bodies[member.handle],
                &records[slot_of(member.handle)],
            );
            let mut contacts = Impulse::default();
            for pair in pairs_of(rapier, body) {
                add_impulse(&mut contacts, rapier, pair, member.handle);
                for other in bodies_of(pair).into_iter().flatten() {
                    let is_outside = records[slot_of(other)].assembly != before.assembly;
                    if is_outside && rapier.bodies[other].is_dynamic() {
                        self.cargo = self.cargo.max(rapier.bodies[other].mass());
                    }
                }
            }
            self.touched |= contacts != Impulse::default();
            let (now, mass) = (Velocity::undamped(body, dt), body.mass());
            let weight = rapier.gravity * body.gravity_scale() * mass;
            let inertia = inertia_of(body);
            member.impulse = Impulse {
                linear: (now.linear - before.velocity.linear) * mass
                    - (weight + body.user_force()) * dt
                    - contacts.linear,
                angular: (now.angular - before.velocity.angular) * inertia
                    - body.user_torque() * dt
                    - contacts.angular,
            };
            self.gained += gain(body, before, rapier.gravity, dt, substep);
            self.fastest_spin = self.fastest_spin.max(body.angvel().abs());
            self.displaced |= body.is_ccd_active();
        }
    }

    pub(super) fn store_loads(&mut self, rapier: &Rapier, joints: &mut Joints) {
        let Some(dt) = self.weighed.take() else {
            return;
        };
        self.loads.clear();
        let loads = self.loads(rapier, joints, dt);
        for (joint, bearing) in self.joints.iter().zip(&loads.bearings) {
            let record = joints.record_mut(joint.handle);
            if !record.is_breaking {
                record.load = bearing.load(dt);
            }
        }
    }

    fn loads(&self, rapier: &Rapier, joints: &Joints, dt: f32) -> MutexGuard<'_, Loads> {
        let mut loads = self.loads.0.lock();
        if !loads.bearings.is_empty() {
            return loads;
        }
        loads.unexplained.clear();
        (loads.unexplained).extend(self.members.iter().map(|member| member.impulse));
        for (index, joint) in self.joints.iter().enumerate() {
            let now = Geometry::of(rapier, joints, joint.handle);
            loads.bearings.push(Bearing {
                arms: now.arms,
                holds: holds(&now),
                impulse: Impulse::default(),
            });
            let Load { force, torque } = now.record.load;
            let estimate = if now.record.is_breaking {
                Impulse {
                    linear: force,
                    angular: torque,
                }
                .times(dt)
            } else {
                last_substep(&now).times(self.island.substeps as f32)
            };
            loads.attribute(estimate, joint, index);
        }
        for (place, member) in self.members.iter().enumerate().rev() {
            if let Some(index) = member.hangs_by {
                let joint = &self.joints[index];
                let end = usize::from(joint.ends[1] == Some(place));
                let turns = !rapier.bodies[member.handle].is_rotation_locked();
                let rest = loads.bearings[index].share_of(loads.unexplained[place], end, turns);
                loads.attribute(rest, joint, index);
            }
        }
        loads
    }
}

impl Loads {
    /// Adds an impulse on `b` to the joint at `index`, and takes it from what is unexplained.
    fn attribute(
        &mut self,
        Impulse { linear, angular }: Impulse,
        joint: &AssemblyJoint,
        index: usize,
    ) {
        let bearing = &mut self.bearings[index];
        bearing.impulse.linear += linear;
        bearing.impulse.angular += angular;
        for (end, sign) in [(0, -1.0), (1, 1.0)] {
            if let Some(member) = joint.ends[end] {
                let unexplained = &mut self.unexplained[member];
                unexplained.linear -= linear * sign;
                unexplained.angular -= (angular + bearing.arms[end].perp_dot(linear)) * sign;
            }
        }
    }
}

impl Bearing {
    fn load(&self, dt: f32) -> Load {
        Load {
            force: self.impulse.linear / dt,
            torque: self.impulse.angular / dt,
        }
    }

    /// The part of an impulse on one `end` that the joint can transmit, as an impulse on `b`.
    fn share_of(&self, Impulse { linear, angular }: Impulse, end: usize, turns: bool) -> Impulse {
        let (linear, angular) = match self.holds {
            Holds::ForceAndTorque if turns => (linear, angular - self.arms[end].perp_dot(linear)),
            Holds::ForceAndTorque | Holds::Force => (linear, 0.0),
            Holds::ForceAlong(axis) => (axis * linear.dot(axis), 0.0),
            Holds::Nothing => (Vec2::ZERO, 0.0),
        };
        Impulse { linear, angular }.times([-1.0, 1.0][end])
    }
}

/// The impulse that the joint gave `b` in the last substep. The angular part is about the anchor.
fn last_substep(now: &Geometry<'_>) -> Impulse {
    let (data, locks) = (&now.live.data, now.locks());
    let locked = locks.jacobians().iter().zip(locks.indices);
    // rapier stores the impulses on `a`, hence the negation.
    let mut sum = locked.fold(Jacobian::default(), |sum, (jacobian, index)| {
        sum.plus(*jacobian, -now.live.impulses[*index])
    });
    let joint = &now.record.definition;
    if joint.limits.is_some() || joint.kind == JointKind::Rope {
        let index = if joint.kind == JointKind::Revolute {
            2
        } else {
            0
        };
        let jacobian = now
            .free_jacobian()
            .independent_of(locks.jacobians(), now.inverse_masses());
        sum = sum.plus(jacobian, -data.limits[index].impulse);
    }
    if data.motor_axes.contains(rp::JointAxesMask::LIN_X) {
        sum = sum.plus(now.free_jacobian(), -data.motors[0].impulse);
    }
    sum = sum.plus(Jacobian::TURN, -data.motors[2].impulse);
    let angular = match joint.kind {
        JointKind::Weld | JointKind::Prismatic { .. } => {
            sum.levers[1] - now.arms[1].perp_dot(sum.linear)
        }
        JointKind::Revolute if joint.limits.is_some() => {
            -data.motors[2].impulse - data.limits[2].impulse
        }
        _ => -data.motors[2].impulse,
    };
    Impulse {
        linear: sum.linear,
        angular,
    }
}

fn holds(now: &Geometry<'_>) -> Holds {
    let joint = &now.record.definition;
    match joint.kind {
        _ if now.record.is_breaking => Holds::ForceAndTorque,
        JointKind::Weld | JointKind::Prismatic { .. } => Holds::ForceAndTorque,
        JointKind::Revolute if joint.limits.is_some() && now.live.data.limits[2].impulse != 0.0 => {
            Holds::ForceAndTorque
        }
        JointKind::Revolute | JointKind::Wheel { .. } => Holds::Force,
        JointKind::Rope if now.position() <= rest_length(joint) - TAUT => Holds::Nothing,
        JointKind::Rope | JointKind::Spring { .. } => Holds::ForceAlong(now.axis()),
    }
}
