//! A game whose picture, level and sound are assets, which `page.test.mjs` serves.

use tickframe::prelude::*;
use tickframe::{Result, Sound, asset};

struct Gallery {
    tone: Sound,
}

impl Game for Gallery {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.pressed(Key::Space) {
            tick.play(&self.tone);
        }
        Ok(())
    }

    fn status(&self) {}
}

pub fn play() -> Result<()> {
    let picture = Image::open(asset("levels/../art\\a b#1?%41 \"<b>é'.bmp"))?;
    let picture = Sprite::new(&picture).size(20.0, 20.0);
    let level = Map::open(asset("levels/one.tmx"))?;
    let tone = Sound::open(asset("tone.wav"))?;
    App::new(level.world()).run(
        tickframe::Setup::new(Gallery { tone }).worker(),
        |frame: &Frame<Gallery>| {
            frame.screen().sprite(&picture, vec2(10.0, 10.0));
            Ok(())
        },
    )
}
