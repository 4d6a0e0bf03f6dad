//! Times whole frames of the example games, and of screens of one paint, beside a plain fill of
//! the screen and beside vello_cpu. It prints a table in Markdown.
//!
//! ```text
//! cargo bench --bench games -- [hill] [arena] [platformer] [screens] [lights] [1080p] [4k]
//! ```
//!
//! Every frame is a full redraw on one thread. The sides take turns frame by frame, so a machine
//! that drifts affects all of them.

mod backdrops;
mod lights;
mod peer;
mod race;
mod screens;

#[allow(unused, reason = "neither its `main` nor its tests run here")]
#[path = "../../examples/arena/main.rs"]
mod arena;
#[allow(unused, reason = "neither its `main` nor its tests run here")]
#[path = "../../examples/hill.rs"]
mod hill;
#[allow(unused, reason = "neither its `main` nor its tests run here")]
#[path = "../../examples/platformer/main.rs"]
mod platformer;

use tickframe::prelude::*;
use tickframe::{Result, Ui};

use race::{Race, Size};

const SIZES: [(&str, Size); 2] = [("1080p", (1920, 1080)), ("4k", (3840, 2160))];

type Section = fn(Size) -> Result<()>;

const SECTIONS: [(&str, Section); 5] = [
    ("hill", hill),
    ("arena", arena),
    ("platformer", platformer),
    ("screens", screens::paints),
    ("lights", lights::over_tiles),
];

fn main() -> Result<()> {
    let words = Vec::from_iter(std::env::args().skip(1));
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !words.iter().any(|word| word == "--bench") {
        return Ok(());
    }
    println!("| Frame | Size | Ours | In plain fills | vello_cpu | Ours is as fast |");
    println!("| --- | --- | --: | --: | --: | --: |");
    for section in chosen(&SECTIONS, &words) {
        for size in chosen(&SIZES, &words) {
            section(size)?;
        }
    }
    Ok(())
}

/// Those that `words` name, or all if they name none.
fn chosen<T: Copy>(choices: &[(&str, T)], words: &[String]) -> Vec<T> {
    let is_named = |name: &str| words.iter().any(|word| word == name);
    let takes_all = !choices.iter().any(|(name, _)| is_named(name));
    let taken = choices
        .iter()
        .filter(|(name, _)| takes_all || is_named(name));
    taken.map(|(_, choice)| *choice).collect()
}

fn hill(size: Size) -> Result<()> {
    let (world, game) = hill::Hill::new()?;
    let mut ui = Ui::new();
    let mut race = Race::new(Simulation::new(world, game), size)?;
    race.hold(&[Key::Right]);
    race.run(
        "`hill`",
        |frame| hill::draw(frame, &mut ui),
        Some(&backdrops::hill),
    )
}

/// In its large level, where the screen is split and both cameras move.
fn arena(size: Size) -> Result<()> {
    for is_dark in [false, true] {
        let (world, game) = arena::Arena::new(arena::level::Level::Large)?;
        let mut picture = arena::picture::Picture { is_dark };
        let mut race = Race::new(Simulation::new(world, game), size)?;
        race.hold(&[Key::D, Key::F, Key::Left, Key::K]);
        if is_dark {
            race.run("`arena`, in the dark", |frame| picture.draw(frame), None)?;
        } else {
            race.run(
                "`arena`",
                |frame| picture.draw(frame),
                Some(&backdrops::arena),
            )?;
        }
    }
    Ok(())
}

fn platformer(size: Size) -> Result<()> {
    let (world, game) = platformer::Platformer::new()?;
    let mut screen = platformer::screen::Screen::new(&game)?;
    let mut race = Race::new(Simulation::new(world, game), size)?;
    race.hold(&[Key::Right]);
    race.tap(Key::Space);
    race.run(
        "`platformer`",
        |frame| screen.draw(frame),
        Some(&backdrops::platformer),
    )
}
