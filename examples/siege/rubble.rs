//! Shards of blocks and clods of ground. Their number is bounded, because a correction in a room
//! copies the world and runs several ticks again, within one frame.

use std::collections::VecDeque;

use tickframe::Result;
use tickframe::prelude::*;

use crate::assets::Assets;
use crate::kinds::{Collision, tag};
use crate::particles;

pub const MOST_PIECES: usize = 60;
const SHARDS_PER_SQUARE_METRE: f32 = 4.0;
/// A block that hits the ground at this many metres a second shatters.
const BREAKING_SPEED: f32 = 9.0;

/// The oldest piece is in front.
#[derive(Clone, Default)]
pub struct Rubble(VecDeque<BodyId>);

impl Rubble {
    pub fn add(&mut self, pieces: Vec<BodyId>) {
        self.0.extend(pieces);
    }

    pub fn shatter(
        &mut self,
        tick: &mut Tick,
        assets: &Assets,
        block: BodyId,
        point: Vec2,
    ) -> Result<()> {
        let count = (tick.world.body(block)?.area() * SHARDS_PER_SQUARE_METRE) as u32;
        let shards = tick.world.shatter(block, point, count.clamp(4, 8))?;
        for &shard in &shards {
            tick.world
                .body_mut(shard)?
                .set_tag(tag::SHARD)
                .set_layers(Collision::SHARD.on, Collision::SHARD.meets);
        }
        self.add(shards);
        let pitch = tick.world.rng().range(0.7..1.3);
        tick.play(&assets.sounds.crack).at(point).pitch(pitch);
        Ok(())
    }

    pub fn shatter_fallen_blocks(&mut self, tick: &mut Tick, assets: &Assets) -> Result<()> {
        for impact in tick.impacts(BREAKING_SPEED) {
            for (block, other) in [(impact.a, impact.b), (impact.b, impact.a)] {
                let is = |id, tag| tick.world.body(id).is_ok_and(|body| body.tag() == tag);
                if is(block, tag::BLOCK) && is(other, tag::GROUND) {
                    self.shatter(tick, assets, block, impact.point)?;
                }
            }
        }
        Ok(())
    }

    pub fn clear_oldest(&mut self, world: &mut World) -> Result<()> {
        // A later blast may have carved a clod away.
        self.0.retain(|piece| world.contains(*piece));
        let excess = self.0.len().saturating_sub(MOST_PIECES);
        for piece in self.0.drain(..excess) {
            let place = world.body(piece)?.position();
            world.burst(&particles::smoke(0.4), place, 3)?;
            world.remove(piece)?;
        }
        Ok(())
    }
}
