//! Seams: where the surface of one collider carries on in another, as in a floor of tiles.
//!
//! rapier sees each collider alone, so a body that glides along meets the corner of the next one.
//! That is a ghost: in the surface as a whole, there is no corner.

mod find;
pub(super) mod ghost;
pub(in crate::world) mod table;
