//! Contacts: filtering them, correcting rapier's ghost collisions, restitution and tunnelling, and
//! reporting them to the game.

mod approach;
pub(super) mod bounce;
pub(super) mod collector;
pub(super) mod event;
pub(super) mod hooks;
mod intrusion;
pub(super) mod points;
pub(super) mod read;
mod rolling;
pub(super) mod seam;
pub(super) mod sweep;
pub(super) mod tracker;
