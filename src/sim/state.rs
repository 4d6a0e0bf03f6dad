//! All of a simulation that a tick depends on or leaves behind.

use std::time::Duration;

use crate::input::{Input, Saved};
use crate::memory::Census;
use crate::sound::Loops;
use crate::world::World;

#[derive(Clone, Debug)]
pub(super) struct State<G> {
    pub world: World,
    pub game: G,
    pub input: Input,
    pub saved: Saved,
    pub ticks: u64,
    pub last_dt: Duration,
    pub lasting: Lasting,
}

/// What ticks have done to the run around them, which a seek must undo. It is kept up only while
/// the run can be rewound.
#[derive(Clone, Debug, Default)]
pub(super) struct Lasting {
    pub loops: Loops,
    /// The last that a tick set.
    pub time_scale: Option<f64>,
    /// How often the world has been replaced. Nothing is blended across that.
    pub cuts: u64,
}

impl<G> State<G> {
    pub(super) fn clone_with(&self, clone_game: fn(&G) -> G) -> Self {
        Self {
            world: self.world.clone(),
            game: clone_game(&self.game),
            input: self.input.clone(),
            saved: self.saved.clone(),
            lasting: self.lasting.clone(),
            ..*self
        }
    }

    pub(super) fn count_shared(&self, census: &mut Census<'_>) {
        self.world.count_shared(census);
        self.input.count_shared(census);
        self.saved.count_shared(census);
        self.lasting.loops.count_shared(census);
    }
}
