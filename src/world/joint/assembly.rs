//! An assembly is a set of dynamic bodies connected by joints, such as a chain or a car. Unlike an
//! island, it does not extend through contacts. Its bodies wake and sleep together.

use std::collections::VecDeque;

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use super::geometry::Geometry;
use super::table::{Joints, Load};
use crate::math::Vec2;
use crate::world::contact::points::Impulse;
use crate::world::rapier::Rapier;

/// The extra solver passes that an assembly may get in a substep, times its number of joints.
const PASS_BUDGET: usize = 512;
/// The extra passes that are always allowed, and the limit while touching other dynamic bodies.
const PASSES_IN_A_CROWD: usize = 7;

#[derive(Clone, Debug, Default)]
pub(crate) struct Assembly {
    /// A breadth-first spanning tree from the anchors: each member comes after its parent.
    pub members: Vec<Member>,
    pub joints: Vec<AssemblyJoint>,
    /// Whether it is joined to a body that is not dynamic.
    pub anchored: bool,
    /// The extra solver passes that it would get with no budget.
    passes_needed: usize,
    /// Whether it touched another dynamic body in the last step.
    pub crowded: bool,
    /// Joules that the solver has lost, and that `energy` has yet to give back.
    pub owed: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub handle: rp::RigidBodyHandle,
    /// The index in `joints` of the joint to its parent or anchor. `None` for the root of an
    /// unanchored assembly.
    pub hangs_by: Option<usize>,
    /// How many of its joints have a spring.
    pub springs: f32,
    /// Scratch space for `load`: the part of the step's change in momentum that is not yet
    /// attributed to a force, contact or joint.
    pub unexplained: Impulse,
    /// Whether its rotation was free in the last step.
    pub turns: bool,
}

/// A joint of an assembly.
#[derive(Clone, Debug)]
pub(crate) struct AssemblyJoint {
    pub handle: rp::ImpulseJointHandle,
    /// The indices of its two bodies in `members`, or `None` for one that is not dynamic.
    pub ends: [Option<usize>; 2],
    /// Whether it must be tuned before every step.
    pub varies: bool,
    pub bearing: Bearing,
}

/// A joint's lever arms and load after a step. They are copied here so that the second pass of
/// `load` need not fetch the joint and its bodies again, which would miss the cache.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bearing {
    pub arms: [Vec2; 2],
    pub holds: Holds,
    /// The mean force and torque on `b`.
    pub load: Load,
}

/// The kinds of load that a joint can transmit in its current state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Holds {
    #[default]
    Nothing,
    ForceAlong(Vec2),
    Force,
    ForceAndTorque,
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
        queue.extend(to_anchors.map(|(_, joint)| (body, Some(joint))));
    }
    let mut assembly = Assembly {
        anchored: !queue.is_empty(),
        ..Assembly::default()
    };
    if !assembly.anchored {
        queue.push_back((start, None));
    }
    let mut hung_by = Vec::new();
    while let Some((body, joint)) = queue.pop_front() {
        if places.contains_key(&body) {
            continue;
        }
        places.insert(body, hung_by.len());
        hung_by.push((body, joint));
        let onward = joints_of(body).filter(|(other, _)| is_member(rapier, *other));
        queue.extend(onward.map(|(other, joint)| (other, Some(joint))));
    }
    for (index, (body, hangs_by)) in hung_by.into_iter().enumerate() {
        let mut member = Member {
            handle: body,
            hangs_by: None,
            springs: 0.0,
            unexplained: Impulse::default(),
            turns: true,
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
            assembly.joints.push(AssemblyJoint {
                handle: joint,
                ends: [now.live.body1(), now.live.body2()].map(|end| places.get(&end).copied()),
                varies: super::tuning::varies(&now),
                bearing: Bearing::default(),
            });
        }
        assembly.members.push(member);
    }
    assembly.passes_needed = assembly.passes_needed(rapier, joints);
    assembly
}

impl Assembly {
    pub(super) fn is_awake(&self, rapier: &Rapier) -> bool {
        !rapier.bodies[self.members[0].handle].is_sleeping()
    }

    /// How many extra solver passes the assembly needs. A pass carries a load across one joint, and
    /// only the fraction that the lighter body can take, so the need grows with the mass ratio.
    /// rapier's warm starting does not help, since it solves each constraint right after warm
    /// starting it.
    fn passes_needed(&self, rapier: &Rapier, joints: &Joints) -> usize {
        let masses = self
            .members
            .iter()
            .map(|member| rapier.bodies[member.handle].mass());
        let (least, most) = masses.fold((f32::MAX, 0.0_f32), |(least, most), mass| {
            (least.min(mass), most.max(mass))
        });
        // rapier solves a motor as if its body turned freely about its centre of mass. The more
        // inertia the joint's lever arm adds, the more passes the motor takes to converge.
        let for_motors = self.joints.iter().map(|joint| {
            let now = Geometry::of(rapier, joints, joint.handle);
            let (free, inverse_masses) = (now.motor_jacobian(), now.inverse_masses());
            let held = free.independent_of(now.locks().jacobians(), inverse_masses);
            match now.record.definition.motor {
                Some(_) => {
                    12.0 * (free.response(free, inverse_masses)
                        / held.response(held, inverse_masses)
                        - 1.0)
                }
                None => 0.0,
            }
        });
        for_motors.fold(most / least / 16.0, f32::max) as usize
    }

    /// The extra solver passes that the assembly gets. They apply to its whole island, so it gets
    /// few while it touches other dynamic bodies.
    pub(super) fn extra_passes(&self) -> usize {
        let affordable = if self.crowded {
            0
        } else {
            PASS_BUDGET / self.joints.len().max(1)
        };
        self.passes_needed.min(affordable.max(PASSES_IN_A_CROWD))
    }
}
