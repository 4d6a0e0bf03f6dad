//! How a knight looks. The picture poses these parts, and a ragdoll makes a body of each.

use tickframe::Result;
use tickframe::prelude::*;

use crate::controls::MOST_KNIGHTS;

pub const INK: Color = Color::hex(0x221c30);
pub const NAMES: [&str; MOST_KNIGHTS] = ["Blue", "Red", "Gold", "Green"];
pub const COLORS: [Color; MOST_KNIGHTS] = [
    Color::hex(0x5aaaff),
    Color::hex(0xff6262),
    Color::hex(0xffc933),
    Color::hex(0x4cd964),
];

// Where the parts are, in metres from the middle of a knight who faces right.
pub const HEAD: Vec2 = vec2(0.0, 0.46);
pub const NECK: Vec2 = vec2(0.0, 0.18);
pub const TORSO: Vec2 = vec2(0.0, -0.14);
pub const SHOULDERS: [Vec2; 2] = [vec2(0.16, 0.06), vec2(-0.16, 0.06)];
pub const HIPS: [Vec2; 2] = [vec2(0.12, -0.36), vec2(-0.12, -0.36)];
/// From a shoulder or a hip to the middle of the limb that hangs from it.
pub const LIMB: Vec2 = vec2(0.0, -0.18);

/// The side of a cell of the sheet, in pixels and in metres.
const CELL: u32 = 64;
const CELL_SIZE: f32 = 1.1;

pub struct Figure {
    pub head: Sprite,
    pub torso: Sprite,
    pub arm: Sprite,
    pub leg: Sprite,
}

impl Figure {
    /// The sheet has a row for each player, and a column for each part.
    pub fn all_in(sheet: &Image) -> Result<Vec<Self>> {
        let figure = |row: u32| {
            let part = |column: u32| -> Result<Sprite> {
                let cell = Sprite::from_region(sheet, column * CELL, row * CELL, CELL, CELL)?;
                Ok(cell.size(CELL_SIZE, CELL_SIZE))
            };
            Ok(Self {
                head: part(0)?,
                torso: part(1)?,
                arm: part(2)?,
                leg: part(3)?,
            })
        };
        (0..MOST_KNIGHTS as u32).map(figure).collect()
    }

    /// `facing` is 1 for right and -1 for left.
    pub fn facing(&self, facing: f32) -> Self {
        let turned = |part: &Sprite| part.clone().flip_x(facing < 0.0);
        Self {
            head: turned(&self.head),
            torso: turned(&self.torso),
            arm: turned(&self.arm),
            leg: turned(&self.leg),
        }
    }
}
