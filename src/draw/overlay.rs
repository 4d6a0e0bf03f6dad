//! What a game's drawing code leaves behind in one frame.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use super::text::GlyphCache;
use crate::control::Request;
use crate::input::Saved;
use crate::math::Rect;
use crate::raster::draw_list::DrawList;

/// The draw lists and requests of one frame. The cells let drawing code read the frame and draw in
/// one expression; none is borrowed across a call into that code.
#[derive(Debug, Default)]
pub(crate) struct Overlay {
    pub behind: RefCell<DrawList>,
    pub front: RefCell<DrawList>,
    pub screen: RefCell<DrawList>,
    pub requests: RefCell<Vec<Request>>,
    /// The saved values, as the requests so far will leave them.
    pub(super) saved: RefCell<Saved>,
    /// Whether the frame keeps every press from the game.
    pub takes_input: Cell<bool>,
    /// Whether a menu acted on the frame's presses, so that the game is never to see them held.
    pub uses_presses: Cell<bool>,
    /// Where on the screen it keeps clicks and the wheel.
    pub takes_pointer: RefCell<Vec<Rect>>,
    /// How many frames have begun.
    pub(super) frames: u64,
    pub redraw_after: Cell<Option<Duration>>,
    /// The simulated time at which a sprite drawn here changes.
    pub next_cel: Cell<Option<Duration>>,
    pub(super) glyphs: RefCell<GlyphCache>,
}
