//! The grappling hook: a rope joint that a winch keeps shortening.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use crate::assets::Assets;
use crate::controls::Controls;
use crate::kinds::SCENERY;
use crate::particles;

/// In metres.
const REACH: f32 = 13.0;
const SHORTEST: f32 = 1.2;
/// In metres a second.
const WINCH_SPEED: f32 = 6.0;
/// The hook forgives a poor aim: it tries these radians to either side, in this order.
const TRIES: [f32; 5] = [0.0, 0.15, -0.15, 0.3, -0.3];
const RELOAD: Duration = Duration::from_millis(300);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Hook {
    pub rope: Option<Rope>,
    reloaded_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rope {
    joint: JointId,
    /// Where the hook is, in the world.
    pub end: Vec2,
}

impl Hook {
    pub fn work(
        &mut self,
        tick: &mut Tick,
        assets: &Assets,
        knight: BodyId,
        aim: Vec2,
        controls: Controls,
    ) -> Result<()> {
        match &mut self.rope {
            Some(rope) => {
                if controls.hooks && rope.follow(tick.world)? {
                    // Aiming down pays the rope out.
                    let speed = WINCH_SPEED * (1.0 + 2.0 * controls.aim.min(0.0));
                    rope.reel_in(tick.world, speed * tick.dt.as_secs_f32())
                } else {
                    self.let_go(tick.world)
                }
            }
            None if controls.hooks && tick.world.time() >= self.reloaded_at => {
                self.fire(tick, assets, knight, aim)
            }
            None => Ok(()),
        }
    }

    pub fn let_go(&mut self, world: &mut World) -> Result<()> {
        if let Some(rope) = self.rope.take() {
            self.reloaded_at = world.time() + RELOAD;
            if world.joint(rope.joint).is_ok() {
                world.unjoin(rope.joint)?;
            }
        }
        Ok(())
    }

    fn fire(&mut self, tick: &mut Tick, assets: &Assets, knight: BodyId, aim: Vec2) -> Result<()> {
        let from = tick.world.body(knight)?.position();
        for turn in TRIES {
            let to = from + aim.rotate(Vec2::from_angle(turn)) * REACH;
            if let Some(hit) = tick.world.cast_ray(from, to, SCENERY)? {
                let rope = Joint::rope(knight, hit.body, from, hit.point)
                    .length(hit.distance.max(SHORTEST))
                    .collide(true);
                self.rope = Some(Rope {
                    joint: tick.world.join(rope)?,
                    end: hit.point,
                });
                tick.play(&assets.sounds.hook).at(hit.point);
                let sparks = particles::sparks(Color::WHITE);
                return tick.world.burst(&sparks, hit.point, 6);
            }
        }
        self.reloaded_at = tick.world.time() + RELOAD;
        tick.play(&assets.sounds.throw).at(from).pitch(1.6);
        let along = Pose::new(from, aim.to_angle());
        tick.world.burst(&particles::streak(REACH), along, 40)
    }
}

impl Rope {
    /// Keeps `end` up to date. Returns false if what it hung on has been removed or carved away.
    fn follow(&mut self, world: &World) -> Result<bool> {
        let Ok(joint) = world.joint(self.joint) else {
            return Ok(false);
        };
        let ([_, holder], [_, end]) = (joint.bodies(), joint.anchors());
        self.end = end;
        let near = world.bodies_in(&Shape::circle(0.1), end, SCENERY)?;
        Ok(near.contains(&holder))
    }

    fn reel_in(&self, world: &mut World, metres: f32) -> Result<()> {
        let joint = world.joint(self.joint)?;
        // Any slack is taken in at once.
        let length = joint.length().min(joint.position()) - metres;
        world.set_length(self.joint, length.clamp(SHORTEST, REACH))
    }
}
