//! What the game loads from `assets/platformer`. Save a picture or a sound there while it runs, and
//! it changes at once.

use tickframe::prelude::*;
use tickframe::{Atlas, Error, MapObject, MapOptions, Result, Sound, asset};

/// A tile is 16 pixels wide, and one metre.
const PIXEL: f32 = 1.0 / 16.0;

pub struct Assets {
    pub map: Map,
    /// Has the animations `idle`, `run` and `jump`.
    pub hero: Atlas,
    /// The other things of the level, and the skin of the menu.
    pub things: Atlas,
    pub jump: Sound,
    pub coin: Sound,
    pub fall: Sound,
    pub fanfare: Sound,
}

impl Assets {
    pub fn open() -> Result<Self> {
        let things = Atlas::open(asset("platformer/things.json"))?;
        Ok(Self {
            map: (MapOptions::new().solid("earth")).open(asset("platformer/level.ldtk"))?,
            hero: Atlas::open(asset("platformer/hero.aseprite"))?.pixel_size(PIXEL),
            things: things.pixel_size(PIXEL).sampling(Sampling::Nearest),
            jump: Sound::open(asset("platformer/jump.wav"))?,
            coin: Sound::open(asset("platformer/coin.wav"))?,
            fall: Sound::open(asset("platformer/fall.wav"))?,
            fanfare: Sound::open(asset("platformer/fanfare.ogg"))?,
        })
    }

    /// The level's entity of this name.
    pub fn entity(&self, name: &str) -> Result<&MapObject> {
        let missing = || Error::game(format!("the level has no {name}"));
        self.map.object(name).ok_or_else(missing)
    }

    /// A waving flag, whose pole stands at the bottom of a cell.
    pub fn flag(&self, tint: Color) -> Result<Look> {
        let flag = self.things.animation("flag")?.tint(tint);
        Ok(Look::sprite(flag).at(vec2(0.0, -0.5)))
    }
}
