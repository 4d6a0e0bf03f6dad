//! Moving and pushing a living body.
//!
//! Borrowing a rapier body mutably makes the next step rebuild its solver's tables, so nothing
//! here does that unless the physics changes.

use std::fmt;

use rapier2d::prelude as rp;

use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::{Pose, Vec2, check};
use crate::world::character::stride::WalkRequest;
use crate::world::collider::user_data::UserData;
use crate::world::joint::assembly::joined_to;
use crate::world::rapier::{slot_of, to_rapier};
use crate::world::state::Refusal;
use crate::world::zone::effect::ZoneEffect;
use crate::world::{BodyRef, Character, Stride, World};

/// A body in a world, to change. [`World::body_mut`] gives one.
///
/// Its methods chain. A value that is not finite or is out of range is ignored, and the tick then
/// fails with an error that names it. Forces and impulses move dynamic bodies only.
///
/// ```
/// use tickframe::prelude::*;
///
/// let mut world = World::new();
/// let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// world.body_mut(ball)?.teleport(vec2(0.0, 3.0)).set_velocity(Vec2::ZERO);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct BodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) handle: rp::RigidBodyHandle,
}

impl World {
    /// A body, to change.
    ///
    /// # Errors
    /// It was removed, or belongs to another world.
    #[track_caller]
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        let handle = self.handle(id)?;
        Ok(BodyMut::new(self, handle))
    }
}

impl<'a> BodyMut<'a> {
    pub(in crate::world) fn new(world: &'a mut World, handle: rp::RigidBodyHandle) -> Self {
        Self { world, handle }
    }

    /// The same body, to read.
    pub fn read(&self) -> BodyRef<'_> {
        BodyRef::new(self.world, self.handle)
    }

    /// Puts it somewhere else at once, keeping its velocity. It is never drawn in between. This
    /// brings back a body that was lost.
    ///
    /// Its joints would pull it back: for a jointed body, use
    /// [`teleport_assembly`](Self::teleport_assembly).
    pub fn teleport(&mut self, pose: impl Into<Pose>) -> &mut Self {
        let pose = pose.into();
        if self.accepts(check::pose(pose)) {
            self.place(to_rapier(pose));
        }
        self
    }

    /// Teleports it together with all that is joined to it, short of fixed bodies, as one rigid
    /// thing. Their velocities turn with them.
    pub fn teleport_assembly(&mut self, pose: impl Into<Pose>) -> &mut Self {
        let pose = pose.into();
        if !self.accepts(check::pose(pose)) {
            return self;
        }
        let (from, to) = (*self.read().rigid.position(), to_rapier(pose));
        let rapier = &self.world.rapier;
        for handle in joined_to(rapier, self.handle, |other| {
            !rapier.bodies[other].is_fixed()
        }) {
            let mut body = BodyMut::new(self.world, handle);
            let velocity = to.rotation * from.inverse_transform_vector(body.read().velocity());
            body.place(to * from.inv_mul(body.read().rigid.position()));
            body.change(|body| body.set_linvel(velocity, true));
        }
        self
    }

    /// Moves a kinematic body to `pose` over this tick, pushing and carrying what it meets. It
    /// then stops.
    pub fn move_to(&mut self, pose: impl Into<Pose>) -> &mut Self {
        let pose = pose.into();
        if self.accepts(self.check_kinematic("move_to").and(check::pose(pose))) {
            self.aim(to_rapier(pose));
        }
        self
    }

    /// Moves a body at `velocity` for this tick, as a [`Character`]: it slides along walls, climbs
    /// slopes, rides platforms and pushes dynamic bodies. The next tick reads the outcome from
    /// [`BodyRef::stride`]. Of several calls in one tick, only the last counts.
    ///
    /// A **kinematic** body goes exactly as it is told, and gravity is the game's to add.
    ///
    /// A **dynamic** body must have [locked rotation](crate::Body::lock_rotation). It makes for the
    /// speed `velocity.x` with a bounded [acceleration](Character::acceleration), so gravity, ropes,
    /// water and blasts move it too. A positive `velocity.y` is a jump at that speed if it stands on
    /// something, and is otherwise ignored. Call this in every tick, with zero to stand still: in a
    /// tick without it, the body slides like any other.
    pub fn walk(&mut self, character: Character, velocity: Vec2) -> &mut Self {
        let checked = (self.check_walker())
            .and(character.validate())
            .and(check::vector("velocity", velocity));
        if self.accepts(checked) {
            let id = self.world.id(self.handle);
            let record = &mut self.world.registry.records[slot_of(self.handle)];
            record.walker.get_or_insert_default().request = Some(WalkRequest {
                character,
                velocity,
            });
            self.world.walking.push(id);
        }
        self
    }

    /// Sets the velocity of a dynamic or kinematic body, in metres a second.
    pub fn set_velocity(&mut self, velocity: Vec2) -> &mut Self {
        if self.accepts(check::vector("velocity", velocity)) {
            self.coast();
            if self.read().velocity() != velocity {
                self.change(|body| body.set_linvel(velocity, true));
            }
        }
        self
    }

    /// Sets the spin of a dynamic or kinematic body, in radians a second.
    pub fn set_spin(&mut self, spin: f32) -> &mut Self {
        if self.accepts(check::bounded("spin", spin)) {
            self.coast();
            if self.read().spin() != spin {
                self.change(|body| body.set_angvel(spin, true));
            }
        }
        self
    }

    /// Pushes its centre of mass for this tick, in newtons.
    pub fn apply_force(&mut self, force: Vec2) -> &mut Self {
        if self.accepts(check_finite("force", force)) && force != Vec2::ZERO {
            self.force(|body| body.add_force(force, true));
        }
        self
    }

    /// Pushes it for this tick at a point in the world, in newtons.
    pub fn apply_force_at(&mut self, force: Vec2, point: Vec2) -> &mut Self {
        if self.accepts(check_finite("force", force).and(check::vector("point", point))) {
            self.force(|body| body.add_force_at_point(force, point, true));
        }
        self
    }

    /// Twists it counter-clockwise for this tick, in newton metres.
    pub fn apply_torque(&mut self, torque: f32) -> &mut Self {
        if self.accepts(check::finite("torque", torque)) && torque != 0.0 {
            self.force(|body| body.add_torque(torque, true));
        }
        self
    }

    /// Kicks its centre of mass, in newton seconds. Its velocity changes at once.
    pub fn apply_impulse(&mut self, impulse: Vec2) -> &mut Self {
        if self.accepts(check_finite("impulse", impulse)) && impulse != Vec2::ZERO {
            self.change(|body| body.apply_impulse(impulse, true));
        }
        self
    }

    /// Kicks it at a point in the world, in newton seconds.
    pub fn apply_impulse_at(&mut self, impulse: Vec2, point: Vec2) -> &mut Self {
        if self.accepts(check_finite("impulse", impulse).and(check::vector("point", point))) {
            self.change(|body| body.apply_impulse_at_point(impulse, point, true));
        }
        self
    }

    /// Multiplies the gravity that it feels.
    pub fn set_gravity_scale(&mut self, scale: f32) -> &mut Self {
        if self.accepts(check::bounded("gravity_scale", scale))
            && self.read().rigid.gravity_scale() != scale
        {
            self.world.rapier.bodies[self.handle].set_gravity_scale(scale, false);
            self.change(|body| body.wake_up(true));
        }
        self
    }

    /// Sets the game's own number for it.
    pub fn set_tag(&mut self, tag: u64) -> &mut Self {
        if self.read().tag() != tag {
            let slot = slot_of(self.handle);
            self.world.writer.change_info(slot, |info| info.tag = tag);
        }
        self
    }

    /// A teleport, to a pose that has been checked.
    pub(in crate::world) fn place(&mut self, pose: rp::Pose) {
        let (world, handle) = (&mut *self.world, self.handle);
        world.store_loads_around(handle);
        let body = &mut world.rapier.bodies[handle];
        let was_lost = !body.is_enabled();
        body.set_enabled(true);
        body.set_position(pose, true);
        body.wake_up(true);
        world.note_edited(handle, true);
        if was_lost {
            // rapier would leave its colliders out of its mass until the next step.
            let rapier = &mut *world.rapier;
            for collider in rapier.bodies[handle].colliders() {
                let collider = &mut rapier.colliders[*collider];
                collider.set_enabled(false);
                collider.set_enabled(!UserData::of(collider).is_parked());
            }
            rapier.bodies[handle].recompute_mass_properties_from_colliders(&rapier.colliders);
            world.refresh_joints_of(handle);
        }
        if let Some(walker) = &mut world.registry.records[slot_of(handle)].walker {
            walker.stride = Stride::default();
        }
        world.note_placed(handle);
    }

    /// Gives a kinematic body a target that has been checked.
    pub(in crate::world) fn aim(&mut self, pose: rp::Pose) {
        let targeted = rp::RigidBodyType::KinematicPositionBased;
        let body = self.read().rigid;
        if body.body_type() != targeted || *body.next_position() != pose {
            self.change(|body| {
                body.set_body_type(targeted, true);
                body.set_next_kinematic_position(pose);
            });
        }
    }

    /// Makes a kinematic body that was moved by targets move by its velocity again.
    fn coast(&mut self) {
        if self.read().rigid.body_type() == rp::RigidBodyType::KinematicPositionBased {
            self.change(|body| {
                body.set_next_kinematic_position(*body.position());
                body.set_body_type(rp::RigidBodyType::KinematicVelocityBased, true);
                body.set_vels(rp::RigidBodyVelocity::zero(), true);
            });
        }
    }

    /// Applies a change of motion, unless the body is fixed or lost.
    pub(in crate::world) fn change(&mut self, change: impl FnOnce(&mut rp::RigidBody)) {
        if self.read().rigid.is_fixed() || self.read().is_lost() {
            return;
        }
        change(&mut self.world.rapier.bodies[self.handle]);
        self.world.note_edited(self.handle, false);
    }

    fn force(&mut self, add: impl FnOnce(&mut rp::RigidBody)) {
        self.change(|body| {
            ZoneEffect::remove(body);
            add(body);
        });
        if self.world.forced.last() != Some(&self.handle) {
            self.world.forced.push(self.handle);
        }
    }

    fn check_walker(&self) -> Result<()> {
        let body = self.read().rigid;
        if body.is_kinematic() || (body.is_dynamic() && body.is_rotation_locked()) {
            return Ok(());
        }
        let problem = "needs a kinematic body, or a dynamic one with locked rotation";
        Err(Error::invalid("walk", problem))
    }

    fn check_kinematic(&self, what: &str) -> Result<()> {
        if self.read().rigid.is_kinematic() {
            return Ok(());
        }
        Err(Error::invalid(what, "needs a kinematic body"))
    }

    /// Whether a check passed. The first failure is kept for the step to return.
    pub(super) fn accepts<T>(&mut self, checked: Result<T>) -> bool {
        let Err(error) = checked else {
            return true;
        };
        if self.world.refused.is_none() {
            let body = self.world.describe(self.handle);
            self.world.refused = Some(Refusal {
                what: format!("{body}:"),
                problem: error.to_string(),
            });
        }
        false
    }
}

impl fmt::Debug for BodyMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BodyMut").field(&self.read()).finish()
    }
}

/// A heavy body needs forces beyond the range of a coordinate.
fn check_finite(what: &str, value: Vec2) -> Result<()> {
    check::finite(what, value.x)?;
    check::finite(what, value.y).map(drop)
}
