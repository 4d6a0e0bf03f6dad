//! What is left of a knight who is knocked out: six bodies on hinges, light enough to float.

use std::collections::VecDeque;

use tickframe::Result;
use tickframe::prelude::*;

use crate::figure::{Figure, HEAD, HIPS, LIMB, NECK, SHOULDERS, TORSO};
use crate::kinds::Collision;

/// Joints cost more than anything else here, so the oldest ragdoll makes way.
pub const MOST_RAGDOLLS: usize = 4;
const DENSITY: f32 = 1.0;

/// The parts of each, with the oldest in front.
#[derive(Clone, Default)]
pub struct Ragdolls(VecDeque<Vec<BodyId>>);

impl Ragdolls {
    pub fn parts(&self) -> impl Iterator<Item = BodyId> {
        self.0.iter().flatten().copied()
    }

    pub fn add(
        &mut self,
        world: &mut World,
        figure: &Figure,
        place: Vec2,
        velocity: Vec2,
    ) -> Result<()> {
        if self.0.len() == MOST_RAGDOLLS {
            for part in self.0.pop_front().into_iter().flatten() {
                world.remove(part)?;
            }
        }
        let part = |shape: Shape, sprite: &Sprite, offset: Vec2, z: i32| {
            Body::dynamic(shape)
                .pose(place + offset)
                .velocity(velocity.x, velocity.y)
                .density(DENSITY)
                .angular_damping(1.0)
                .layers(Collision::RAGDOLL.on, Collision::RAGDOLL.meets)
                .look(Look::sprite(sprite.clone()).z(z))
        };
        let limb = |sprite, joint, z| part(Shape::capsule(0.3, 0.13), sprite, joint + LIMB, z);

        // Each part with its hinge, and the radians that this bends to either side.
        let mut hinged = vec![(part(Shape::circle(0.32), &figure.head, HEAD, 2), NECK, 0.6)];
        hinged.extend(SHOULDERS.map(|joint| (limb(&figure.arm, joint, 3), joint, 2.6)));
        hinged.extend(HIPS.map(|joint| (limb(&figure.leg, joint, 0), joint, 1.3)));

        let torso = part(Shape::rect(0.52, 0.62), &figure.torso, TORSO, 1);
        let tumble = -20.0 * velocity.x.signum();
        let torso = world.spawn(torso.spin(tumble))?;
        let mut parts = vec![torso];
        for (body, hinge, bend) in hinged {
            let part = world.spawn(body)?;
            world.join(Joint::revolute(torso, part, place + hinge).limits(-bend, bend))?;
            parts.push(part);
        }
        self.0.push_back(parts);
        Ok(())
    }
}
