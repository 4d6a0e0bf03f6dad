//! Rays, points, overlaps and shape casts.

pub(super) mod cast;
pub(super) mod index;
