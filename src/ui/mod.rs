//! Menus and touch controls: a few immediate-mode widgets, built on `Frame` and `Canvas`.
//!
//! A widget answers input by where it was last drawn, which is what the user saw. Layout and
//! painting follow once the whole panel has been listed.

mod focus;
mod layout;
mod menu;
mod open_panel;
mod paint;
mod panel;
mod rebind;
mod scale;
mod slide;
mod state;
mod style;
mod swipe;
mod touch_controls;
mod transition;

pub use menu::Menu;
pub use panel::{Anchor, Panel};
pub(crate) use state::FINGER_SIZE;
pub use state::Ui;
pub use style::Style;
pub(crate) use touch_controls::{PlacedControl, place_controls};
pub use transition::Transition;
