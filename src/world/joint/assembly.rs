//! An assembly is a set of dynamic bodies connected by joints, such as a chain or a car. Unlike an
//! island, it does not extend through contacts. Its bodies wake and sleep together.

use std::collections::VecDeque;

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use super::geometry::Geometry;
use super::load_cache::LoadCache;
use super::table::Joints;
use crate::math::Vec2;
use crate::model::JointKind;
use crate::world::contact::points::Impulse;
use crate::world::rapier::Rapier;

#[derive(Clone, Debug, Default)]
pub(crate) struct Assembly {
    /// A breadth-first spanning tree from the anchors: each member comes after its parent.
    pub members: Vec<Member>,
    pub joints: Vec<AssemblyJoint>,
    /// Whether it is joined to a body that is not dynamic.
    pub anchored: bool,
    /// Whether a joint has a break load.
    pub can_break: bool,
    pub effort: Effort,
    /// Its island in the last step.
    pub island: Island,
    /// Whether a contact pushed it in the last step.
    pub touched: bool,
    /// The kilograms of the heaviest other dynamic body that it touched in the last step, or 0.
    pub cargo: f32,
    /// Whether a member was moved, or may have been stopped, without the others.
    pub displaced: bool,
    /// Whether every joint must be tuned for the next step, as when it is new or has friction.
    pub needs_tuning: bool,
    /// The fastest spin of a member after the last step.
    pub fastest_spin: f32,
    /// The joules that it gained in the last step, beyond the work of gravity, forces and damping.
    pub gained: f32,
    /// Its share of the joules that its island has lost recently.
    pub lost: f32,
    /// The most radians by which a joint may have turned since their angles were last noted.
    pub turned: f32,
    /// The seconds of the last step, if its loads in that step are not yet in the joints' records.
    pub weighed: Option<f32>,
    pub loads: LoadCache,
    pub debt: Debt,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub handle: rp::RigidBodyHandle,
    /// The index in `joints` of the joint to its parent or anchor. `None` for the root of an
    /// unanchored assembly.
    pub hangs_by: Option<usize>,
    /// Its place in the line from an anchor or from the root, counted from 1.
    pub depth: usize,
    /// How many of its joints have a spring.
    pub springs: f32,
    /// What its joints gave it in the last step.
    pub impulse: Impulse,
}

/// A joint of an assembly.
#[derive(Clone, Debug)]
pub(crate) struct AssemblyJoint {
    pub handle: rp::ImpulseJointHandle,
    /// The indices of its two bodies in `members`, or `None` for one that is not dynamic.
    pub ends: [Option<usize>; 2],
    /// Whether it must be tuned before every step.
    pub varies: bool,
    /// Whether it is a bare hinge or weld between two members, which no step needs to look at.
    pub is_plain: bool,
}

/// What an assembly needs of the solver.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub mass: f32,
    /// The inverse mass of the lightest body at a joint other than a spring, or 0.
    pub lightness: f32,
    /// How many times its own inertia a body at a weld or on a rail may have to carry.
    pub leverage: f32,
    /// If a joint can break: the most members in a line from an anchor. Otherwise 0.
    pub depth: f32,
    /// The extra passes that its motors need in each of the world's own substeps.
    pub passes: f32,
}

/// The set of bodies that rapier solves an assembly with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Island {
    /// How many bodies it has, or 0 if it is one assembly alone.
    pub bodies: usize,
    pub substeps: usize,
}

/// The energy that an assembly is owed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Debt {
    pub joules: f32,
    /// The fraction of its kinetic energy that it was predicted to lose since the last payment.
    pub expected: f32,
    /// The steps since then.
    pub steps: usize,
}

/// Every assembly, in the order of their oldest joints.
pub(super) fn find_all(rapier: &Rapier, joints: &Joints) -> Vec<Assembly> {
    let mut places = FxHashMap::default();
    let mut assemblies = Vec::new();
    for live in joints
        .handles()
        .filter_map(|joint| rapier.impulse_joints.get(joint))
    {
        for body in [live.body1(), live.body2()] {
            if is_member(rapier, body) && !places.contains_key(&body) {
                assemblies.push(around(rapier, joints, body, &mut places));
            }
        }
    }
    assemblies
}

/// `body`, and every body connected to it by joints through bodies that `passes` accepts.
pub(crate) fn joined_to(
    rapier: &Rapier,
    body: rp::RigidBodyHandle,
    passes: impl Fn(rp::RigidBodyHandle) -> bool,
) -> Vec<rp::RigidBodyHandle> {
    let (mut found, mut next) = (vec![body], 0);
    let mut seen = rustc_hash::FxHashSet::from_iter([body]);
    while let Some(&member) = found.get(next) {
        let others = rapier
            .impulse_joints_with(member)
            .flat_map(|(a, b, ..)| [a, b]);
        found.extend(others.filter(|other| passes(*other) && seen.insert(*other)));
        next += 1;
    }
    found
}

fn is_member(rapier: &Rapier, body: rp::RigidBodyHandle) -> bool {
    rapier.bodies[body].is_dynamic() && rapier.bodies[body].is_enabled()
}

/// Builds the assembly that contains `start`, and adds each member's index to `places`.
fn around(
    rapier: &Rapier,
    joints: &Joints,
    start: rp::RigidBodyHandle,
    places: &mut FxHashMap<rp::RigidBodyHandle, usize>,
) -> Assembly {
    let joints_of = |body: rp::RigidBodyHandle| {
        let all = rapier.impulse_joints_with(body);
        let enabled = all.filter(|(.., live)| live.data.is_enabled());
        enabled.map(move |(a, b, joint, _)| (if a == body { b } else { a }, joint))
    };
    let mut queue = VecDeque::new();
    for body in joined_to(rapier, start, |body| is_member(rapier, body)) {
        let to_anchors = joints_of(body).filter(|(other, _)| !is_member(rapier, *other));
        queue.extend(to_anchors.map(|(_, joint)| (body, Some(joint), 1)));
    }
    let mut assembly = Assembly {
        anchored: !queue.is_empty(),
        needs_tuning: true,
        ..Assembly::default()
    };
    if !assembly.anchored {
        queue.push_back((start, None, 1));
    }
    let mut hung_by = Vec::new();
    while let Some((body, joint, depth)) = queue.pop_front() {
        if places.contains_key(&body) {
            continue;
        }
        places.insert(body, hung_by.len());
        hung_by.push((body, joint, depth));
        let onward = joints_of(body).filter(|(other, _)| is_member(rapier, *other));
        queue.extend(onward.map(|(other, joint)| (other, Some(joint), depth + 1)));
    }
    for (index, (body, hangs_by, depth)) in hung_by.into_iter().enumerate() {
        let mut member = Member {
            handle: body,
            hangs_by: None,
            depth,
            springs: 0.0,
            impulse: Impulse::default(),
        };
        for (other, joint) in joints_of(body) {
            let now = Geometry::of(rapier, joints, joint);
            member.springs += f32::from(now.kind().spring().is_some());
            // List each joint once, when the later of its two members is reached.
            if places.get(&other).is_some_and(|place| *place > index) {
                continue;
            }
            if hangs_by == Some(joint) {
                member.hangs_by = Some(assembly.joints.len());
            }
            let definition = &now.record.definition;
            let ends = [now.live.body1(), now.live.body2()].map(|end| places.get(&end).copied());
            assembly.can_break |= definition.break_force.or(definition.break_torque).is_some();
            assembly.joints.push(AssemblyJoint {
                handle: joint,
                ends,
                varies: super::tuning::varies(&now),
                is_plain: matches!(definition.kind, JointKind::Revolute | JointKind::Weld)
                    && (definition.limits, definition.motor) == (None, None)
                    && !ends.contains(&None),
            });
        }
        assembly.members.push(member);
    }
    assembly.effort = Effort::of(&assembly, rapier, joints);
    assembly
}

impl Assembly {
    pub(super) fn is_awake(&self, rapier: &Rapier) -> bool {
        !rapier.bodies[self.members[0].handle].is_sleeping()
    }

    pub(super) fn bodies<'a>(
        &'a self,
        rapier: &'a Rapier,
    ) -> impl Iterator<Item = &'a rp::RigidBody> {
        (self.members.iter()).map(|member| &rapier.bodies[member.handle])
    }

    pub(super) fn mass_and_center(&self, rapier: &Rapier) -> (f32, Vec2) {
        let mass: f32 = self.bodies(rapier).map(rp::RigidBody::mass).sum();
        let moments = self
            .bodies(rapier)
            .map(|it| it.center_of_mass() * it.mass());
        (mass, moments.sum::<Vec2>() / mass)
    }
}
