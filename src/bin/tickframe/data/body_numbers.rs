//! The numbers that bodies have in `--track`.

use std::mem;

use tickframe::prelude::*;

use crate::game::SceneGame;

/// Each body's index in order of creation. It keeps that when an older body is removed.
#[derive(Default)]
pub struct BodyNumbers {
    /// In the order of `World::bodies`.
    numbered: Vec<(BodyId, usize)>,
    next: usize,
    restarts: u64,
}

impl BodyNumbers {
    /// To be called before the first tick and after every tick, so that it misses no body.
    pub fn update(&mut self, simulation: &Simulation<SceneGame>) {
        let restarts = simulation.game().restarts();
        if restarts != self.restarts {
            *self = Self {
                restarts,
                ..Self::default()
            };
        }
        // Bodies keep their order and new ones come last, so one pass finds all that were known.
        let mut known = mem::take(&mut self.numbered).into_iter();
        for body in simulation.world().bodies() {
            let found = known.find(|(id, _)| *id == body.id());
            let entry = found.unwrap_or_else(|| {
                self.next += 1;
                (body.id(), self.next - 1)
            });
            self.numbered.push(entry);
        }
    }

    /// In the order of `World::bodies`.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.numbered.iter().map(|(_, number)| *number)
    }
}
