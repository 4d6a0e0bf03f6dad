//! Counting the memory that clones share through an `Arc`.
//!
//! An old keyframe is often the last holder of a picture or a map, and many keyframes may hold the
//! same one. So each type with shared data has a `count_shared` method, which reports that data to a
//! [`Census`], and a [`Ledger`] counts each allocation once, by its address.

mod graph;
mod ledger;

pub(crate) use graph::Census;
pub(crate) use ledger::{Claim, Ledger};
