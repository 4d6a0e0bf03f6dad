//! What a sample is.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::slider::{Slider, Sliders};

/// A world, and the rules and drawing that go with it. The value is all of the sample's own state,
/// so it is rewound with the world. `tick` also runs in rooms, where it may read only actions,
/// pointers and commands.
pub trait Sample: Sized {
    const ABOUT: About;

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)>;

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()>;

    /// Draws what is not a body. `before` is the state one snapshot earlier.
    fn draw<G: Game>(&self, _frame: &Frame<G>, _before: &Self, _sliders: &Sliders) -> Result<()> {
        Ok(())
    }
}

/// The options from which a sample is generated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub bodies: u32,
    pub seed: u64,
}

#[derive(Debug)]
pub struct About {
    /// On the command line and in recordings.
    pub name: &'static str,
    pub title: &'static str,
    /// What to try, in one line.
    pub hint: &'static str,
    /// For a touch screen, if the hint names a key or a part of the mouse.
    pub touch_hint: Option<&'static str>,
    pub sliders: &'static [Slider],
    pub tick_hz: f64,
    pub pointer: Pointer,
    /// Why it can be neither rewound nor shared in a room, if so.
    pub why_solo: Option<&'static str>,
}

/// What the pointer does in a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    /// It grabs and adds bodies, pans and zooms.
    Hand,
    /// The same, but a drag that grabs nothing is the sample's, and does not pan.
    Tool,
    /// Only what the sample makes of it.
    Own,
}

impl About {
    pub const fn new(name: &'static str, title: &'static str, hint: &'static str) -> Self {
        Self {
            name,
            title,
            hint,
            touch_hint: None,
            sliders: &[],
            tick_hz: 60.0,
            pointer: Pointer::Hand,
            why_solo: None,
        }
    }

    pub const fn touch_hint(self, hint: &'static str) -> Self {
        Self {
            touch_hint: Some(hint),
            ..self
        }
    }

    pub const fn sliders(self, sliders: &'static [Slider]) -> Self {
        Self { sliders, ..self }
    }

    pub const fn tick_hz(self, tick_hz: f64) -> Self {
        Self { tick_hz, ..self }
    }

    pub const fn pointer(self, pointer: Pointer) -> Self {
        Self { pointer, ..self }
    }

    pub const fn solo(self, why: &'static str) -> Self {
        let why_solo = Some(why);
        Self { why_solo, ..self }
    }
}
