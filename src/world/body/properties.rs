//! Changing what a living body is: its type, colliders, material and look.

use std::borrow::Cow;
use std::sync::Arc;

use rapier2d::prelude as rp;

use super::registry::Needs;
use crate::graphics::{Color, Look};
use crate::math::check;
use crate::model::{BodyType, Collider, Layers};
use crate::world::BodyMut;
use crate::world::collider::build::{self, plain_look};
use crate::world::rapier::slot_of;

impl BodyMut<'_> {
    /// Changes how it is drawn. Another animation starts from its beginning. The same one runs on,
    /// however it is flipped, tinted or placed, so a game can choose its look on every tick.
    pub fn set_look(&mut self, look: Look) -> &mut Self {
        let slot = slot_of(self.handle);
        if self.world.writer.info(slot).look == look || self.accepts(look.validate()) {
            self.world.registry.records[slot].color = None;
            self.show(look);
        }
        self
    }

    /// Draws its colliders in this colour, in place of any look and at the same `z`.
    pub fn set_color(&mut self, color: Color) -> &mut Self {
        let slot = slot_of(self.handle);
        if self.world.registry.records[slot].color.replace(color) != Some(color) {
            self.show_colliders(color);
        }
        self
    }

    /// Replaces all its colliders, and with them its mass. Unless it has a look of its own, it is
    /// drawn as the new ones.
    pub fn set_colliders(
        &mut self,
        colliders: impl IntoIterator<Item = impl Into<Collider>>,
    ) -> &mut Self {
        let new: Arc<[Collider]> = colliders.into_iter().map(Into::into).collect();
        if *self.read().colliders() != *new
            && self.accepts(new.iter().try_for_each(Collider::validate))
        {
            self.replace_colliders(new);
        }
        self
    }

    /// Changes each of its colliders through their own methods. Its contacts go on, unless a shape,
    /// an offset or a sensor changes.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let puck = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
    /// world.body_mut(puck)?.edit_colliders(|_index, collider| collider.friction(0.0));
    /// assert_eq!(world.body(puck)?.colliders()[0].material().friction, 0.0);
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    pub fn edit_colliders(
        &mut self,
        mut edit: impl FnMut(usize, Collider) -> Collider,
    ) -> &mut Self {
        let old = Arc::clone(&self.world.writer.info(slot_of(self.handle)).colliders);
        // The copy is made at the first difference, so that no change allocates nothing.
        let mut new = Cow::Borrowed(&*old);
        for (index, collider) in old.iter().enumerate() {
            let edited = edit(index, collider.clone());
            if edited != *collider {
                new.to_mut()[index] = edited;
            }
        }
        let Cow::Owned(new) = new else {
            return self;
        };
        if !self.accepts(new.iter().try_for_each(Collider::validate)) {
            return self;
        }
        let is_same_solid = |(old, new): (&Collider, &Collider)| {
            (&old.shape, old.offset, old.sensor) == (&new.shape, new.offset, new.sensor)
        };
        if old.iter().zip(&new).all(is_same_solid) {
            build::update(&mut self.world.rapier, self.handle, &new);
            self.note_colliders(new.into());
        } else {
            self.replace_colliders(new.into());
        }
        self
    }

    /// Sets the [friction](Collider::friction) of all its colliders.
    pub fn set_friction(&mut self, friction: f32) -> &mut Self {
        self.edit_colliders(|_, collider| collider.friction(friction))
    }

    /// Sets the [restitution](Collider::restitution) of all its colliders.
    pub fn set_restitution(&mut self, restitution: f32) -> &mut Self {
        self.edit_colliders(|_, collider| collider.restitution(restitution))
    }

    /// Sets the [layers](Collider::layers) of all its colliders.
    pub fn set_layers(&mut self, on: Layers, collides_with: Layers) -> &mut Self {
        self.edit_colliders(|_, collider| collider.layers(on, collides_with))
    }

    /// Scales the densities of its colliders so that it weighs this many kilograms. It must have a
    /// collider, and must not be lost.
    pub fn set_mass(&mut self, mass: f32) -> &mut Self {
        let scale = mass / self.read().mass();
        // Rounding must not make the same mass a change in every tick.
        if !self.accepts(check::within("mass", mass, f32::MIN_POSITIVE..=f32::MAX))
            || (scale - 1.0).abs() < 1e-5
        {
            return self;
        }
        self.edit_colliders(|_, collider| Collider {
            density: collider.density * scale,
            ..collider
        })
    }

    /// Changes what moves it. It keeps its id, joints and velocity, except that a fixed body has no
    /// velocity.
    pub fn set_body_type(&mut self, body_type: BodyType) -> &mut Self {
        if self.read().body_type() == body_type {
            return self;
        }
        let (world, handle, slot) = (&mut *self.world, self.handle, slot_of(self.handle));
        let body = &mut world.rapier.bodies[handle];
        body.set_next_kinematic_position(*body.position());
        body.set_body_type(
            match body_type {
                BodyType::Dynamic => rp::RigidBodyType::Dynamic,
                BodyType::Fixed => rp::RigidBodyType::Fixed,
                BodyType::Kinematic => rp::RigidBodyType::KinematicVelocityBased,
            },
            true,
        );
        world.writer.has_made_fixed |= body.is_fixed();
        world.note_edited(handle, false);
        (world.writer).change_info(slot, |info| info.is_fixed = body_type == BodyType::Fixed);
        world.registry.records[slot].walker = None;
        let colliders = Arc::clone(&world.writer.info(slot).colliders);
        build::update(&mut world.rapier, handle, &colliders);
        self.note_colliders(colliders);
        self
    }

    /// Sets how fast its velocity and its spin decay, per second.
    pub fn set_damping(&mut self, linear: f32, angular: f32) -> &mut Self {
        let checked = check::not_negative("linear_damping", linear)
            .and(check::not_negative("angular_damping", angular));
        if self.accepts(checked)
            && (self.read().linear_damping(), self.read().angular_damping()) != (linear, angular)
        {
            let body = &mut self.world.rapier.bodies[self.handle];
            body.set_linear_damping(linear);
            body.set_angular_damping(angular);
        }
        self
    }

    /// Sets whether it falls asleep when it is still. Switching that off wakes it.
    pub fn set_can_sleep(&mut self, can_sleep: bool) -> &mut Self {
        self.world.registry.records[slot_of(self.handle)].can_sleep = can_sleep;
        self.world.apply_can_sleep(self.handle);
        self
    }

    /// Sets its [draw order](Look::z). Its look and any animation go on.
    pub fn set_z(&mut self, z: i32) -> &mut Self {
        if self.read().z() != z {
            (self.world.writer).change_info(slot_of(self.handle), |info| info.look.z = z);
        }
        self
    }

    /// Like `set_colliders` for a fixed body with a look of its own, but removes nothing from rapier.
    /// They must be valid, and be sensors if and only if the old ones are.
    pub(in crate::world) fn reshape(&mut self, colliders: Vec<Collider>) {
        if *self.read().colliders() != *colliders {
            let (world, handle) = (&mut *self.world, self.handle);
            world.seams.forget(&world.rapier, handle);
            build::reshape(&mut world.rapier, handle, &colliders);
            self.note_colliders(colliders.into());
        }
    }

    /// To be called once rapier has `colliders` by [`build::splice`], which gave `changed`.
    pub(in crate::world) fn note_spliced(
        &mut self,
        colliders: Arc<[Collider]>,
        changed: &[rp::ColliderHandle],
        has_grown: bool,
    ) {
        let (world, handle, slot) = (&mut *self.world, self.handle, slot_of(self.handle));
        world
            .registry
            .set_needs(slot, Needs::of(&world.rapier.bodies[handle], &colliders));
        (world.writer).change_info(slot, |info| info.colliders = colliders);
        for collider in changed {
            world.seams.forget_collider(*collider);
            world.unindexed.add_collider(*collider);
        }
        if has_grown {
            world.fall.note_placed(&world.rapier, handle);
            world.wake_around(changed);
        }
        world.edited = true;
    }

    pub(in crate::world) fn replace_colliders(&mut self, new: Arc<[Collider]>) {
        let (world, handle) = (&mut *self.world, self.handle);
        world.contacts.note_departure(&world.rapier, handle);
        world.seams.forget(&world.rapier, handle);
        build::replace(&mut world.rapier, handle, &new);
        self.note_colliders(new);
        if let Some(color) = self.world.registry.records[slot_of(handle)].color {
            self.show_colliders(color);
        }
    }

    /// To be called once rapier has `colliders`.
    fn note_colliders(&mut self, colliders: Arc<[Collider]>) {
        let needs = Needs::of(self.read().rigid, &colliders);
        let (world, handle, slot) = (&mut *self.world, self.handle, slot_of(self.handle));
        world.registry.set_needs(slot, needs);
        world.registry.records[slot].has_own_seams = false;
        world.refresh_joints_of(handle);
        world.note_placed(handle);
        (world.writer).change_info(slot, |info| info.colliders = colliders);
        self.change(|body| body.wake_up(true));
    }

    fn show_colliders(&mut self, color: Color) {
        let info = self.world.writer.info(slot_of(self.handle));
        self.show(plain_look(&info.colliders, color).z(info.look.z));
    }

    fn show(&mut self, look: Look) {
        let (slot, now) = (slot_of(self.handle), self.world.time());
        if self.world.writer.info(slot).look != look {
            self.world.writer.change_info(slot, |info| {
                if !look.continues(&info.look) {
                    info.animation.restart(now);
                }
                info.look = look;
            });
        }
    }
}
