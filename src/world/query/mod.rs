//! Rays, points, overlaps and shape casts.

pub(super) mod candidates;
mod cast;
pub(super) mod convex;
pub(super) mod filter;
pub(super) mod pair;
pub(super) mod unindexed;
