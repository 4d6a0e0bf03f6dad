//! Whether a finger on a panel means to scroll it, or to work a widget.

use crate::math::Vec2;

/// In logical pixels. A finger that has moved less than this has only tapped.
const SLOP: f32 = 10.0;

/// A finger on a panel, from when it comes down until it is lifted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Swipe {
    start: Vec2,
    /// How far the panel was scrolled then.
    start_scroll: f32,
    pub intent: Intent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    /// It has hardly moved so far.
    Tap,
    Scroll,
    /// It drags the widget on which it came down.
    Drag,
}

impl Swipe {
    pub(super) fn new(start: Vec2, start_scroll: f32) -> Self {
        Self {
            start,
            start_scroll,
            intent: Intent::Tap,
        }
    }

    /// Follows the finger, whose first clear move settles the intent. If that is to scroll, this says how far.
    pub(super) fn follow(&mut self, point: Vec2, can_scroll: bool) -> Option<f32> {
        let moved = point - self.start;
        if self.intent == Intent::Tap && moved.length() > SLOP {
            self.intent = if can_scroll && moved.y.abs() > moved.x.abs() {
                Intent::Scroll
            } else {
                Intent::Drag
            };
        }
        (self.intent == Intent::Scroll).then_some(self.start_scroll - moved.y)
    }
}
