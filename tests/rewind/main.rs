//! Going back in time, and finding what would not repeat.

mod repeating;
