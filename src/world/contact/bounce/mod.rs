//! Bounces. They are worked out before rapier's solver runs, which then finds the bodies parting.
//!
//! rapier bounces one point at a time, once, at the end of a step. That spins a box that lands flat,
//! loses an impact that should pass through touching bodies, and adds the energy of pushing an
//! overlap apart. It is left only what it does right: a lone point that is well short of elastic.
//! It also gets heaps, which are too large to solve here.

pub(in crate::world) mod group;
mod solver;
mod step;
