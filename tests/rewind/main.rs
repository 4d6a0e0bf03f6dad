//! Going back in time, and finding what would not repeat.

#[path = "../support/heap.rs"]
mod heap;
mod loops;
mod memory;
#[path = "../../src/bin/tickframe/scenes/pile.rs"]
mod pile;
mod repeating;
mod seeking;
mod support;
mod viewer;
