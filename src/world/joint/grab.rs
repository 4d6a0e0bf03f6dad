//! The methods that grab, drag and release a body. `drag` computes the pull.

use super::drag::Drag;
use crate::error::Result;
use crate::id::BodyId;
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
        let target = check::vector("grab point", point)?;
        let pose = self.body(body)?.rigid.position();
        let grip = pose.inverse_transform_point(target);
        self.drag = Some(Drag { body, grip, target });
        Ok(())
    }

    /// Says where the held point should go. It does nothing if no body is held.
    ///
    /// # Errors
    /// The point is not finite.
    pub fn drag_to(&mut self, point: Vec2) -> Result<()> {
        let target = check::vector("drag point", point)?;
        if let Some(drag) = &mut self.drag {
            drag.target = target;
        }
        Ok(())
    }

    /// Lets go. The body keeps its velocity, so it can be thrown.
    pub fn release(&mut self) {
        self.drag = None;
    }

    /// The body that is held.
    pub fn grabbed(&self) -> Option<BodyId> {
        self.drag.map(|drag| drag.body)
    }

    pub(in crate::world) fn drag_while_paused(&mut self) {
        let Some(drag) = self.drag else {
            return;
        };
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

    pub(in crate::world) fn pull_dragged(&mut self, dt: f32) {
        let Some(drag) = self.drag else {
            return;
        };
        let (handle, gravity) = (handle_of(drag.body), self.gravity());
        let body = &self.rapier.bodies[handle];
        if body.is_dynamic() {
            BodyMut::new(self, handle).change(|body| drag.pull(body, gravity, dt));
        } else if body.is_kinematic() {
            let pose = drag.pose_at_target(body);
            BodyMut::new(self, handle).aim(pose);
        } else {
            self.drag_while_paused();
        }
    }
}
