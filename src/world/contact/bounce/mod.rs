//! Restitution. Bounces are solved before rapier's solver runs, which then finds the bodies already
//! separating.
//!
//! rapier applies restitution one point at a time, once, at the end of a step. That spins a box
//! that lands flat, loses an impact that should pass through touching bodies, and adds the energy
//! of resolving penetration. Two cases are left to rapier: a single contact point whose restitution
//! is well below 1, and a bounce that is too slow to see.

pub(in crate::world) mod graph;
mod solver;
mod step;
