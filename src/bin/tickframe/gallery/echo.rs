//! A choice shows at once, though the tick that carries it out may be a second away.

use std::time::Duration;

use tickframe::prelude::*;

/// After this the game is taken not to have agreed, as in a replay.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub struct Echo<T> {
    /// What was asked for, and until when it is shown.
    asked: Option<(T, Duration)>,
}

impl<T: Copy + PartialEq> Echo<T> {
    pub fn ask<G: Game>(&mut self, frame: &Frame<G>, value: T) {
        self.asked = Some((value, frame.elapsed() + PATIENCE));
        frame.redraw_after(Duration::ZERO);
    }

    /// What to show, given what the game has.
    pub fn shown<G: Game>(&mut self, frame: &Frame<G>, actual: T) -> T {
        let now = frame.elapsed();
        self.asked
            .take_if(|(value, until)| *value == actual || *until <= now);
        let Some((value, until)) = self.asked else {
            return actual;
        };
        frame.redraw_after(until - now);
        value
    }
}
