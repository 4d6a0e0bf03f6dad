//! Where a group of widgets stands, and how much input it takes.

use std::time::Duration;

use super::slide::Slide;
use crate::math::{Vec2, vec2};

/// A place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    #[default]
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// How far across and down the screen it is, from 0 to 1.
    pub(super) fn share(self) -> Vec2 {
        vec2(f32::from(self as u8 % 3), f32::from(self as u8 / 3)) / 2.0
    }
}

/// A box of widgets, for [`Ui::show`](crate::Ui::show). A title alone makes one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Panel<'a> {
    pub(super) title: &'a str,
    pub(super) anchor: Anchor,
    pub(super) modal: bool,
    pub(super) slide: Slide,
}

impl<'a> Panel<'a> {
    /// A menu in the middle of the screen, which takes all input. Its title may be empty. Panels
    /// are told apart by their title and their anchor.
    pub fn new(title: &'a str) -> Self {
        Self {
            title,
            anchor: Anchor::Center,
            modal: true,
            slide: Slide::default(),
        }
    }

    /// Puts it at a side or in a corner.
    pub fn anchor(mut self, anchor: Anchor) -> Self {
        self.anchor = anchor;
        self
    }

    /// When it opens, it slides in from beyond that side or corner of the screen, in `length` of real
    /// time. It answers input on the way.
    pub fn slide_in(mut self, from: Anchor, length: Duration) -> Self {
        let side = 2.0 * from.share() - 1.0;
        self.slide = Slide { side, length };
        self
    }

    /// Off, the game goes on getting the keys and the pads, and the panel takes only the clicks
    /// that fall on it: for tools beside a running game.
    pub fn modal(mut self, modal: bool) -> Self {
        self.modal = modal;
        self
    }
}

impl<'a> From<&'a str> for Panel<'a> {
    fn from(title: &'a str) -> Self {
        Self::new(title)
    }
}
