//! Contacts: which ones rapier may solve, what it gets wrong of them, and what the game is told.

pub(super) mod bounce;
pub(super) mod collector;
pub(super) mod event;
pub(super) mod hooks;
pub(super) mod points;
pub(super) mod read;
mod rolling;
pub(super) mod seam;
pub(super) mod sweep;
pub(super) mod tracker;
