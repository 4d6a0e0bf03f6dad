//! Carving, slicing and shattering. Each is geometry on a body's [`Matter`](crate::model::matter::Matter),
//! and leaves ordinary bodies with ordinary colliders. So a step knows nothing of it.

mod carve;
mod connection;
mod pieces;
mod split;
mod voronoi;
