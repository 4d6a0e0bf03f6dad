//! Prevents ghost collisions at seams. A seam is where the surface of one collider continues in
//! another, as in a floor of tiles.
//!
//! rapier tests each collider alone, so a body that slides along such a floor catches on the corner
//! of the next tile, although the surface as a whole has no corner there.

mod find;
pub(super) mod ghost;
pub(in crate::world) mod table;
