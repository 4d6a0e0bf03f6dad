//! Sweeps: what a fast body passed through in a step, unseen by rapier.
//!
//! rapier sweeps a fast dynamic body against fixed ones, and a bullet against where other bodies end
//! the step. It does not sweep two moving bodies against each other, nor a kinematic body at all, and
//! gives up on one that starts in contact. Here each such path is traced as the other body saw it.

pub(in crate::world) mod movers;
mod path;
mod step;
