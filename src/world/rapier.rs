//! rapier's world with our settings, and the conversions between its ids and poses and ours.
//!
//! A body's slot and generation are those of its rapier handle.

use std::ops::{Deref, DerefMut};

use rapier2d::prelude as rp;
use rustc_hash::FxHashMap;

use super::collider::user_data::UserData;
use super::zone::effect::ZoneEffect;
use crate::id::{BodyId, JointId, Lineage};
use crate::math::{Pose, Vec2, check};

pub(super) struct Rapier {
    world: rp::PhysicsWorld,
    vacated: Vacated,
    /// The most that there have ever been. Their slots are never given back.
    pub most_colliders: usize,
    /// By pair of colliders: what the last step's bounces added to rapier's own impulses.
    pub bounced: FxHashMap<[rp::ColliderHandle; 2], ContactPoint>,
    /// The bodies that rapier has disabled in this step for not being finite. Its own list holds only
    /// those of its last run.
    pub quarantined: Vec<rp::RigidBodyHandle>,
}

/// A point at which two colliders touch, and what passed there in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactPoint {
    pub point: Vec2,
    /// From the first to the second.
    pub normal: Vec2,
    /// Along the normal.
    pub impulse: f32,
    /// All that the second got, with friction.
    pub push: Vec2,
    /// Of a bounce: how fast the two were closing.
    pub speed: f32,
    /// Where it is from each one's centre of mass.
    pub arms: [Vec2; 2],
    /// Each one's index among its body's colliders.
    pub colliders: [usize; 2],
}

impl ContactPoint {
    /// The same, with the two bodies the other way round.
    pub(super) fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            push: -self.push,
            arms: [self.arms[1], self.arms[0]],
            colliders: [self.colliders[1], self.colliders[0]],
            ..self
        }
    }
}

/// The slots of colliders removed since the last step, which no new collider may take before it.
///
/// rapier's broad phase notes a slot's new pairs before it drops the old ones, and so keeps those
/// for ever. Disabled stand-ins hold the slots until it has done so.
#[derive(Clone, Default)]
struct Vacated {
    /// Slots with no stand-in yet. They are the next that rapier would hand out.
    open: usize,
    stand_ins: Vec<rp::ColliderHandle>,
}

impl Rapier {
    /// How long the longest substep of a step of `dt` is.
    pub(super) fn substep(&self, dt: f32) -> f32 {
        dt / self.integration_parameters.num_solver_iterations as f32
    }

    /// The acceleration that gravity gives `body`, with that of any fluids and fields.
    pub(super) fn gravity_on(&self, body: &rp::RigidBody) -> rp::Vector {
        if !body.is_dynamic() {
            return rp::Vector::ZERO;
        }
        let plain = self.gravity * body.gravity_scale();
        ZoneEffect::of(body).map_or(plain, |effect| plain + effect.acceleration)
    }

    /// How strong gravity is where `body` is, before its own scale.
    pub(super) fn gravity_at(&self, body: &rp::RigidBody) -> f32 {
        ZoneEffect::of(body).map_or(self.gravity.length(), |effect| effect.gravity)
    }

    /// The substeps that `body` asks for. It gets more if a body in its island asks for more.
    pub(super) fn substeps_of(&self, body: &rp::RigidBody) -> usize {
        self.integration_parameters.num_solver_iterations + body.additional_solver_iterations()
    }

    /// How far the velocity of a falling `body` lags behind its position: by half a substep.
    pub(super) fn lead_of(&self, body: &rp::RigidBody, dt: f32) -> Vec2 {
        self.gravity_on(body) * (dt / self.substeps_of(body) as f32 / 2.0)
    }

    pub(super) fn is_jointed(&self, body: rp::RigidBodyHandle) -> bool {
        self.impulse_joints_with(body).next().is_some()
    }

    pub(super) fn new() -> Self {
        let mut world = rp::PhysicsWorld::new();
        // The default would silently slow anything above 400 metres a second.
        world.integration_parameters.normalized_max_linear_velocity = check::MAX_MAGNITUDE;
        Self {
            world,
            vacated: Vacated::default(),
            most_colliders: 0,
            bounced: FxHashMap::default(),
            quarantined: Vec::new(),
        }
    }

    // These four hide rapier's methods of the same names, so that none can bypass `Vacated`.

    pub(super) fn remove_body(&mut self, handle: rp::RigidBodyHandle) {
        let before = self.colliders.len();
        self.world.remove_body(handle);
        self.vacated.open += before - self.colliders.len();
    }

    pub(super) fn remove_collider(&mut self, handle: rp::ColliderHandle) {
        self.vacated.open += usize::from(self.world.remove_collider(handle).is_some());
    }

    pub(super) fn insert_collider(
        &mut self,
        collider: impl Into<rp::Collider>,
        body: Option<rp::RigidBodyHandle>,
    ) {
        let collider = collider.into();
        for _ in 0..std::mem::take(&mut self.vacated.open) {
            let stand_in = rp::ColliderBuilder::new(collider.shared_shape().clone()).enabled(false);
            let handle = self.world.colliders.insert(stand_in);
            self.vacated.stand_ins.push(handle);
        }
        self.world.insert_collider(collider, body);
        self.most_colliders = self.most_colliders.max(self.colliders.len());
    }

    pub(super) fn step_with_events(
        &mut self,
        hooks: &dyn rp::PhysicsHooks,
        events: &dyn rp::EventHandler,
    ) {
        self.world.step_with_events(hooks, events);
        (self.quarantined).extend_from_slice(self.world.quarantine().bodies());
        self.vacated.open = 0;
        for stand_in in self.vacated.stand_ins.drain(..) {
            self.world.remove_collider(stand_in);
        }
    }

    /// rapier searches the first collider's pairs, of which a floor may have very many.
    pub(super) fn contact_pair(&self, [a, b]: [rp::ColliderHandle; 2]) -> Option<&rp::ContactPair> {
        let body = self.colliders.get(a).and_then(rp::Collider::parent);
        if body.is_some_and(|body| self.bodies[body].is_dynamic()) {
            self.narrow_phase.contact_pair(a, b)
        } else {
            self.narrow_phase.contact_pair(b, a)
        }
    }

    /// Where a collider is. rapier's own answer lags a teleport until the next step.
    pub(super) fn collider_pose(body: &rp::RigidBody, collider: &rp::Collider) -> rp::Pose {
        body.position() * Self::offset(collider)
    }

    /// Where a collider is on its body.
    pub(super) fn offset(collider: &rp::Collider) -> rp::Pose {
        let offset = collider.position_wrt_parent();
        offset.copied().unwrap_or(rp::Pose::IDENTITY)
    }

    /// The box around a body's colliders, if it has any.
    pub(super) fn bounds(&self, body: &rp::RigidBody) -> Option<rp::Aabb> {
        let colliders = body
            .colliders()
            .iter()
            .map(|handle| &self.colliders[*handle]);
        let boxes = colliders
            .filter(|it| !UserData::of(it).is_parked())
            .map(|collider| {
                let pose = Self::collider_pose(body, collider);
                collider.shape().compute_aabb(&pose)
            });
        boxes.reduce(|a, b| rp::Aabb::new(a.mins.min(b.mins), a.maxs.max(b.maxs)))
    }
}

impl Clone for Rapier {
    /// The pipelines hold only scratch space and caches, so new ones give the same results.
    fn clone(&self) -> Self {
        let world = rp::PhysicsWorld {
            gravity: self.gravity,
            integration_parameters: self.integration_parameters,
            physics_pipeline: rp::PhysicsPipeline::new(),
            collision_pipeline: rp::CollisionPipeline::new(),
            islands: self.islands.clone(),
            broad_phase: self.broad_phase.clone(),
            narrow_phase: self.narrow_phase.clone(),
            bodies: self.bodies.clone(),
            colliders: self.colliders.clone(),
            impulse_joints: self.impulse_joints.clone(),
            multibody_joints: self.multibody_joints.clone(),
            soft_bodies: self.soft_bodies.clone(),
            ccd_solver: self.ccd_solver.clone(),
        };
        Self {
            world,
            vacated: self.vacated.clone(),
            most_colliders: self.most_colliders,
            bounced: self.bounced.clone(),
            quarantined: Vec::new(),
        }
    }
}

impl Deref for Rapier {
    type Target = rp::PhysicsWorld;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for Rapier {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

/// A body's moment of inertia about its centre of mass, even if its rotation is locked.
#[inline]
pub(super) fn inertia_of(body: &rp::RigidBody) -> f32 {
    body.mass_properties().local_mprops.principal_inertia()
}

pub(super) fn slot_of(handle: rp::RigidBodyHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

pub(super) fn handle_of(id: BodyId) -> rp::RigidBodyHandle {
    rp::RigidBodyHandle::from_raw_parts(id.slot, id.generation)
}

pub(super) fn id_of(handle: rp::RigidBodyHandle, lineage: Lineage) -> BodyId {
    BodyId::new(handle.into_raw_parts(), lineage)
}

pub(super) fn to_rapier(pose: Pose) -> rp::Pose {
    rp::Pose::new(pose.position, pose.angle)
}

pub(super) fn joint_handle_of(id: JointId) -> rp::ImpulseJointHandle {
    rp::ImpulseJointHandle::from_raw_parts(id.slot, id.generation)
}

pub(super) fn joint_id_of(handle: rp::ImpulseJointHandle, lineage: Lineage) -> JointId {
    JointId::new(handle.into_raw_parts(), lineage)
}
