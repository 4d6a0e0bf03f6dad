//! Sweeps: continuous collision detection (CCD) for the tunnelling that rapier misses.
//!
//! rapier sweeps a fast dynamic body against fixed ones, and a bullet against the final poses of
//! other bodies. It does not sweep two moving bodies against each other, nor a kinematic body at
//! all, and it skips a pair that starts in contact. This module finds the time of impact of such
//! pairs from their relative motion, and moves the bodies back to it.

pub(in crate::world) mod movers;
mod path;
mod step;
