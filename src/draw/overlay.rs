//! What a game's drawing code leaves behind in one frame.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use arrayvec::ArrayVec;

use super::basis::Space;
use super::clips::Clips;
use super::light::Lighting;
use super::pane::Pane;
use super::text::GlyphCache;
use crate::control::Request;
use crate::graphics::Cursor;
use crate::input::Saved;
use crate::math::bits::Bits;
use crate::math::{Rect, Vec2};
use crate::raster::draw_list::DrawList;

/// One for each player, and as many again.
pub(super) const MOST_VIEWS: usize = 16;

/// The draw lists and requests of one frame. The cells let drawing code read the frame and draw in
/// one expression; none is borrowed across a call into that code.
#[derive(Debug, Default)]
pub(crate) struct Overlay {
    /// From the bottom up. There is none before the first frame.
    pub(super) panes: RefCell<ArrayVec<Pane, MOST_VIEWS>>,
    /// By view.
    pub(super) drawings: Box<[ViewDrawing; MOST_VIEWS]>,
    /// Whether the drawing code has been given anything that depends on which views there are.
    pub(super) are_views_fixed: Cell<bool>,
    /// The view that the pointer is in, or that its drag began in.
    pub pointer_view: Cell<Option<usize>>,
    pub(super) screen: Drawing,
    pub(super) clips: RefCell<Clips>,
    pub requests: RefCell<Vec<Request>>,
    /// The saved values, as the requests so far will leave them.
    pub(super) saved: RefCell<Saved>,
    /// Whether the frame keeps every press from the game.
    pub takes_input: Cell<bool>,
    /// Whether a menu acted on the frame's presses, so that the game is never to see them held.
    pub uses_presses: Cell<bool>,
    /// Where on the screen it keeps clicks and the wheel.
    pub takes_pointer: RefCell<Vec<Rect>>,
    pub cursor: RefCell<Cursor>,
    /// Where on the screen the player is typing.
    pub text_area: Cell<Option<Rect>>,
    /// How many frames have begun.
    pub(super) frames: u64,
    pub redraw_after: Cell<Option<Duration>>,
    /// The simulated time at which a sprite drawn here changes.
    pub next_cel: Cell<Option<Duration>>,
    pub(super) glyphs: RefCell<GlyphCache>,
}

impl Overlay {
    /// The topmost view at this physical pixel.
    pub(super) fn view_at(&self, pixel: Vec2) -> Option<usize> {
        (self.panes.borrow().iter()).rposition(|pane| pane.outer.area().contains(pixel))
    }
}

/// A draw list, and the coordinates that a canvas gives it things in.
#[derive(Debug, Default)]
pub(super) struct Drawing {
    pub list: RefCell<DrawList>,
    pub space: Cell<Space>,
}

impl Drawing {
    pub(super) fn begin(&self, space: Space) {
        self.list.borrow_mut().clear();
        self.space.set(space);
    }
}

/// What is drawn in the world of one view.
#[derive(Debug, Default)]
pub(super) struct ViewDrawing {
    pub behind: Drawing,
    pub front: Drawing,
    /// Above `front`, and always at the surface's resolution.
    pub sharp: Drawing,
    /// Whether text that is drawn in front belongs in `sharp`.
    is_reduced: Cell<bool>,
    /// Whether some text has gone to `sharp`. All later drawing in front then does too, which keeps
    /// the order.
    is_sharp: Cell<bool>,
    pub lighting: RefCell<Lighting>,
}

impl ViewDrawing {
    pub(super) fn begin(&self, pane: &Pane) {
        self.behind.begin(Space::World(pane.inner));
        self.front.begin(Space::World(pane.inner));
        self.sharp.begin(Space::World(pane.outer));
        self.is_reduced.set(pane.is_reduced());
        self.is_sharp.set(false);
        self.lighting.borrow_mut().clear();
    }

    /// Where drawing in front of the bodies goes now.
    pub(super) fn in_front(&self) -> &Drawing {
        if self.is_sharp.get() {
            &self.sharp
        } else {
            &self.front
        }
    }

    /// Keeps what is drawn in front from now on out of an automatic reduction.
    pub(super) fn stay_sharp(&self) {
        self.is_sharp.set(self.is_reduced.get());
    }
}

/// Some of a frame's views.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Views(pub u16);

impl Views {
    pub(super) fn only(index: usize) -> Self {
        Self(1 << index)
    }

    pub(super) fn iter(self) -> Bits {
        Bits(self.0.into())
    }
}
