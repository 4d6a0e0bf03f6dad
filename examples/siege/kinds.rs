//! The kinds of body: tags say what a blast does to each, and layers say what it touches.

use tickframe::Player;
use tickframe::prelude::*;

pub mod tag {
    /// Is carved.
    pub const GROUND: u64 = 1;
    /// Shatters.
    pub const BLOCK: u64 = 2;
    /// Explodes in its turn.
    pub const KEG: u64 = 3;
    /// Is only thrown about.
    pub const SHARD: u64 = 4;
}

/// The ground, the blocks and the sea.
const LEVEL: u32 = Layers::DEFAULT.bits();
const FENCE: u32 = 1 << 1;
const SHARD: u32 = 1 << 2;
const RAGDOLL: u32 = 1 << 3;
const BOMB: u32 = 1 << 4;
/// Each knight has one of these four, so that a bomb can pass through its thrower.
const KNIGHTS: u32 = 0b1111 << 5;

/// The layers that a body is on, and those that it meets.
pub struct Collision {
    pub on: Layers,
    pub meets: Layers,
}

impl Collision {
    /// The unseen walls and floor around a level.
    pub const FENCE: Self = Self::new(FENCE, !BOMB);
    /// Shards and ragdolls get in no player's way.
    pub const SHARD: Self = Self::new(SHARD, LEVEL | FENCE | SHARD);
    pub const RAGDOLL: Self = Self::new(RAGDOLL, LEVEL | FENCE);

    pub fn knight(player: Player) -> Self {
        Self::new(layer_of(player), LEVEL | FENCE | BOMB | KNIGHTS)
    }

    pub fn bomb(thrower: Player) -> Self {
        Self::new(BOMB, LEVEL | (KNIGHTS & !layer_of(thrower)))
    }

    const fn new(on: u32, meets: u32) -> Self {
        Self {
            on: Layers::from_bits(on),
            meets: Layers::from_bits(meets),
        }
    }
}

/// What one can stand on, and what a hook catches.
pub const SCENERY: Filter = Filter::SOLID.layers(Layers::from_bits(LEVEL));
pub const SCENERY_AND_SHARDS: Filter = Filter::SOLID.layers(Layers::from_bits(LEVEL | SHARD));

fn layer_of(player: Player) -> u32 {
    1 << (KNIGHTS.trailing_zeros() as usize + player.index())
}
