//! Where things are. The large level is the small one at twice its size, with more pillars.

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;

const FLOOR: Vec2 = vec2(26.0, 15.0);
const ICE: Vec2 = vec2(8.0, 6.0);
const BELT: Vec2 = vec2(12.0, 2.0);
const BELT_Y: f32 = 5.5;
const HOME_X: f32 = 11.0;
/// Each has a twin across the middle.
const BARRELS: [Vec2; 2] = [vec2(3.0, -2.0), vec2(8.0, 5.0)];
/// Each has three mirror images. The small level has only the first.
const PILLARS: [Vec2; 5] = [
    vec2(6.5, 2.2),
    vec2(9.0, 1.2),
    vec2(2.0, 3.8),
    vec2(10.5, 5.5),
    vec2(5.0, 0.8),
];

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) enum Level {
    /// All of it is always in sight.
    Small,
    /// Each player has a camera.
    Large,
}

impl Level {
    pub fn other(self) -> Self {
        match self {
            Self::Small => Self::Large,
            Self::Large => Self::Small,
        }
    }

    pub fn floor(self) -> Rect {
        Rect::centered(Vec2::ZERO, FLOOR * self.scale())
    }

    pub fn ice(self) -> Rect {
        Rect::centered(Vec2::ZERO, ICE * self.scale())
    }

    /// It runs right along the top. Its twin across the middle runs left.
    pub fn belt(self) -> Rect {
        Rect::centered(
            Vec2::Y * BELT_Y * self.scale(),
            BELT * vec2(self.scale(), 1.0),
        )
    }

    pub fn homes(self) -> [Vec2; 2] {
        [-1.0, 1.0].map(|side| Vec2::X * side * HOME_X * self.scale())
    }

    pub fn barrels(self) -> impl Iterator<Item = Vec2> {
        let places = BARRELS.map(|place| place * self.scale());
        places.into_iter().flat_map(|place| [place, -place])
    }

    pub fn pillars(self) -> impl Iterator<Item = Vec2> {
        let count = match self {
            Self::Small => 1,
            Self::Large => PILLARS.len(),
        };
        let mirrors = [vec2(-1.0, 1.0), Vec2::NEG_ONE, Vec2::ONE, vec2(1.0, -1.0)];
        let places = PILLARS.into_iter().take(count);
        places.flat_map(move |place| mirrors.map(|mirror| place * mirror * self.scale()))
    }

    fn scale(self) -> f32 {
        match self {
            Self::Small => 1.0,
            Self::Large => 2.0,
        }
    }
}
