//! Contacts: which ones rapier may solve, and what the game is told of them.

mod bullets;
mod collector;
pub(super) mod event;
pub(super) mod hooks;
pub(super) mod points;
mod seams;
pub(super) mod tracker;
