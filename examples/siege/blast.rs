//! What an explosion does: it carves the ground, shatters blocks, lights kegs and throws people.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Player, Result};

use crate::assets::Assets;
use crate::bomb::Bombs;
use crate::kinds::{SCENERY, SCENERY_AND_SHARDS, tag};
use crate::knight::Knight;
use crate::particles;
use crate::rubble::Rubble;

/// A blast is felt this many times as far as it carves.
const REACH: f32 = 2.2;
/// Ground that is cut off falls, if it has no more square metres than this.
const LARGEST_CLOD: f32 = 8.0;
/// At the very middle: a share of a knight's health, metres a second, and newton seconds a metre.
const DAMAGE: f32 = 0.6;
const THROW_SPEED: f32 = 17.0;
const PUSH: f32 = 14.0;
/// For how long a knight who is hit flies without control.
const DAZE: Duration = Duration::from_millis(400);

pub struct Blast {
    pub center: Vec2,
    /// That of the crater.
    pub radius: f32,
    pub owner: Player,
}

impl Blast {
    pub fn show(&self, tick: &mut Tick, assets: &Assets) -> Result<()> {
        let (center, radius) = (self.center, self.radius);
        tick.world.burst(&particles::smoke(radius), center, 14)?;
        tick.world.burst(&particles::flames(radius), center, 22)?;
        tick.world.burst(&particles::embers(), center, 30)?;
        tick.world
            .shake(0.14 * radius, Duration::from_millis(350))?;
        let sound = &assets.sounds.blast;
        tick.play(sound).at(center).pitch(1.6 / radius);
        Ok(())
    }

    pub fn wreck(
        &self,
        tick: &mut Tick,
        assets: &Assets,
        rubble: &mut Rubble,
        bombs: &mut Bombs,
    ) -> Result<()> {
        let (center, crater) = (self.center, Shape::circle(self.radius));
        for id in tick.world.bodies_in(&crater, center, SCENERY)? {
            match tick.world.body(id)?.tag() {
                tag::GROUND => rubble.add(tick.world.carve(id, &crater, center, LARGEST_CLOD)?),
                tag::BLOCK => rubble.shatter(tick, assets, id, center)?,
                tag::KEG => bombs.light_keg(tick.world, id, self.owner),
                _ => {}
            }
        }
        tick.world
            .blast(center, REACH * self.radius, PUSH, SCENERY_AND_SHARDS)
    }

    pub fn hit(&self, tick: &mut Tick, knights: &mut [Knight]) -> Result<()> {
        let now = tick.world.time();
        for knight in knights {
            let Some(body) = knight.body else {
                continue;
            };
            let strength = self.throw(tick.world, body)?;
            if strength > 0.0 {
                knight.hurt(now, DAMAGE * strength);
                knight.dazed_until = now + DAZE;
                if knight.player != self.owner {
                    knight.last_hit_by = Some(self.owner);
                }
                tick.rumble(knight.player, strength, DAZE);
            }
        }
        Ok(())
    }

    pub fn throw_all(&self, world: &mut World, bodies: impl Iterator<Item = BodyId>) -> Result<()> {
        for body in bodies {
            self.throw(world, body)?;
        }
        Ok(())
    }

    /// People are thrown more upwards than a real blast would, which is more fun. Returns how hard,
    /// from 0 to 1.
    fn throw(&self, world: &mut World, id: BodyId) -> Result<f32> {
        let body = world.body(id)?;
        let away = body.position() - self.center;
        let strength = (1.0 - away.length() / (REACH * self.radius)).max(0.0);
        if strength > 0.0 {
            let direction = (away + Vec2::Y).normalize_or(Vec2::Y);
            let impulse = direction * THROW_SPEED * strength * body.mass();
            world.body_mut(id)?.apply_impulse(impulse);
        }
        Ok(strength)
    }
}
