//! Scheduling, evenness, input and idling, through the real code in virtual time.

mod clock;
mod cues;
mod evenness;
mod idle;
mod input;
mod lag;
mod loops;
mod picture;
mod redraw;
mod support;
#[path = "../support/zigzag.rs"]
mod zigzag;
