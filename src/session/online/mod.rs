//! A session in a room.
//!
//! It has two states. The *confirmed* one runs each tick once, when its input is final; saves, cues,
//! checksums and the recording come from that. The session's own is *predicted*: it runs ahead on a guess
//! of the others' input, and frames show it. When a guess was wrong, it becomes a copy of the confirmed
//! one again, and the ticks between the two are run anew.

mod checks;
mod controller;
mod effects;
mod entry;
mod pacing;
mod picture;
mod rollback;
