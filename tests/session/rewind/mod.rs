//! Going back in time, and finding what would not repeat.

mod loops;
mod memory;
mod repeating;
mod returning;
mod seeking;
mod support;
mod viewer;
