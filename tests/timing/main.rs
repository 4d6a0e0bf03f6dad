//! Scheduling, evenness, input and idling, through the real code in virtual time; and the real
//! threads under stress.

mod allocations;
mod clock;
mod cues;
mod evenness;
mod idle;
mod input;
mod lag;
mod loops;
mod packing;
mod picture;
mod redraw;
mod stress;
mod support;

#[path = "../support/heap.rs"]
mod heap;
#[path = "../../src/bin/tickframe/plain_pile.rs"]
mod pile;
#[path = "../support/wait.rs"]
mod wait;
#[path = "../support/zigzag.rs"]
mod zigzag;
