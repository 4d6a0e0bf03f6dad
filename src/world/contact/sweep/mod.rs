//! Sweeps: continuous collision detection (CCD) for what rapier gets wrong about fast bodies.
//!
//! rapier sweeps a fast dynamic body against fixed ones, and a bullet against the final poses of
//! other bodies. It does not sweep two moving bodies against each other, nor a kinematic body at
//! all, and it skips a pair that starts in contact. `step` finds the time of impact of such pairs
//! from their relative motion, and moves the bodies back to it. `graze` handles the opposite fault.

mod graze;
pub(in crate::world) mod movers;
mod path;
mod step;
