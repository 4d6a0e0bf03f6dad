//! The methods that grab, drag and release a body. `drag` computes the pull.

use super::drag::Drag;
use crate::error::Result;
use crate::id::BodyId;
use crate::input::Player;
use crate::math::{Vec2, check};
use crate::world::rapier::handle_of;
use crate::world::{BodyMut, World};

impl World {
    /// Takes hold of a body at a point in the world, and lets go of any other.
    ///
    /// A dynamic body is pulled, so it still collides. Any other body, and every body during a
    /// pause, goes straight to where it is dragged.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let ball = world.spawn(Body::dynamic(Shape::circle(0.5)))?;
    /// world.grab(ball, Vec2::ZERO)?; // when the button is pressed
    /// world.drag_to(vec2(3.0, 1.0))?; // on every tick
    /// world.release(); // when it is released
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// The body is not in this world, or the point is not finite.
    #[track_caller]
    pub fn grab(&mut self, body: BodyId, point: Vec2) -> Result<()> {
        self.grab_for(Player::ONE, body, point)
    }

    /// Says where the held point should go. It does nothing if no body is held.
    ///
    /// # Errors
    /// The point is not finite.
    pub fn drag_to(&mut self, point: Vec2) -> Result<()> {
        self.drag_for(Player::ONE, point)
    }

    /// Lets go. The body keeps its velocity, so it can be thrown.
    pub fn release(&mut self) {
        self.release_for(Player::ONE);
    }

    /// The body that is held.
    pub fn grabbed(&self) -> Option<BodyId> {
        self.grabbed_of(Player::ONE)
    }

    /// [`grab`](Self::grab), for any player. Each can hold a body, and two can pull at the same one.
    ///
    /// # Errors
    /// The body is not in this world, or the point is not finite.
    #[track_caller]
    pub fn grab_for(&mut self, player: Player, body: BodyId, point: Vec2) -> Result<()> {
        let target = check::vector("grab point", point)?;
        let pose = self.body(body)?.rigid.position();
        let grip = pose.inverse_transform_point(target);
        self.drags[player.index()] = Some(Drag { body, grip, target });
        Ok(())
    }

    /// [`drag_to`](Self::drag_to), for any player.
    ///
    /// # Errors
    /// The point is not finite.
    pub fn drag_for(&mut self, player: Player, point: Vec2) -> Result<()> {
        let target = check::vector("drag point", point)?;
        if let Some(drag) = &mut self.drags[player.index()] {
            drag.target = target;
        }
        Ok(())
    }

    /// [`release`](Self::release), for any player.
    pub fn release_for(&mut self, player: Player) {
        self.drags[player.index()] = None;
    }

    /// The body that `player` holds.
    pub fn grabbed_of(&self, player: Player) -> Option<BodyId> {
        self.drags[player.index()].map(|drag| drag.body)
    }

    pub(in crate::world) fn drag_while_paused(&mut self) {
        for drag in self.drags.into_iter().flatten() {
            self.put_at_target(drag);
        }
    }

    pub(in crate::world) fn pull_dragged(&mut self, dt: f32) {
        for drag in self.drags.into_iter().flatten() {
            self.pull(drag, dt);
        }
    }

    fn put_at_target(&mut self, drag: Drag) {
        let handle = handle_of(drag.body);
        let body = &self.rapier.bodies[handle];
        let (pose, is_dynamic) = (drag.pose_at_target(body), body.is_dynamic());
        if !pose
            .translation
            .abs_diff_eq(body.translation(), check::MIN_POSITIVE)
        {
            let mut body = BodyMut::new(self, handle);
            body.place(pose);
            if is_dynamic {
                body.set_velocity(Vec2::ZERO).set_spin(0.0);
            }
        }
    }

    fn pull(&mut self, drag: Drag, dt: f32) {
        let handle = handle_of(drag.body);
        let body = &self.rapier.bodies[handle];
        if body.is_dynamic() {
            let gravity = self.rapier.gravity_on(body);
            BodyMut::new(self, handle).change(|body| drag.pull(body, gravity, dt));
        } else if body.is_kinematic() {
            let pose = drag.pose_at_target(body);
            BodyMut::new(self, handle).aim(pose);
        } else {
            self.put_at_target(drag);
        }
    }
}
