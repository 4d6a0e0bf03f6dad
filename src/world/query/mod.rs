//! Rays, points, overlaps and shape casts.

pub(super) mod candidates;
mod cast;
pub(super) mod filter;
pub(super) mod index;
