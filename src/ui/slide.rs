//! How a panel arrives when it opens.

use std::time::Duration;

use crate::math::{Ease, Rect, Vec2};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slide {
    /// The side that it comes from: -1, 0 or 1 along each axis of the screen.
    pub side: Vec2,
    pub length: Duration,
}

impl Slide {
    /// How much of its way a panel has come after being open for `age`, from 0 to 1.
    pub(super) fn progress(self, age: Duration) -> f32 {
        if age >= self.length {
            return 1.0;
        }
        Ease::Cubic.ease_out(age.div_duration_f32(self.length))
    }

    /// How far from `home` it is then. It starts just outside a screen of that size.
    pub(super) fn offset(self, age: Duration, home: Rect, screen: Vec2) -> Vec2 {
        let way = Vec2::select(self.side.cmplt(Vec2::ZERO), home.max, screen - home.min);
        (self.side * way * (1.0 - self.progress(age))).round()
    }
}
