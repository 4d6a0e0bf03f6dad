//! What the game loads from `assets/siege`. It never changes, so every copy of the game shares it.

use tickframe::prelude::*;
use tickframe::{Result, Sound, asset};

use crate::figure::Figure;
use crate::level::Level;

const LEVELS: [&str; 3] = ["keeps.tmx", "arch.tmx", "grotto.tmx"];

pub struct Assets {
    pub levels: Vec<Level>,
    /// One for each player.
    pub figures: Vec<Figure>,
    pub bomb: Sprite,
    pub icon: Image,
    pub sounds: Sounds,
}

pub struct Sounds {
    pub blast: Sound,
    pub click: Sound,
    pub crack: Sound,
    pub fanfare: Sound,
    pub hook: Sound,
    pub horn: Sound,
    pub jump: Sound,
    pub knockout: Sound,
    pub splash: Sound,
    pub throw: Sound,
}

impl Assets {
    pub fn open() -> Result<Self> {
        let bomb = Image::open(asset("siege/art/bomb.png"))?;
        Ok(Self {
            levels: LEVELS.into_iter().map(Level::open).collect::<Result<_>>()?,
            figures: Figure::all_in(&Image::open(asset("siege/art/knights.png"))?)?,
            bomb: Sprite::new(&bomb).size(0.9, 0.9),
            icon: bomb,
            sounds: Sounds::open()?,
        })
    }
}

impl Sounds {
    fn open() -> Result<Self> {
        let open = |name: &str| Sound::open(asset(format!("siege/sounds/{name}.wav")));
        Ok(Self {
            blast: open("blast")?,
            click: open("click")?,
            crack: open("crack")?,
            fanfare: open("fanfare")?,
            hook: open("hook")?,
            horn: open("horn")?,
            jump: open("jump")?,
            knockout: open("knockout")?,
            splash: open("splash")?,
            throw: open("throw")?,
        })
    }
}
