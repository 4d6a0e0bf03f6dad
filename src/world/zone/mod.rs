//! Zones: colliders with a fluid or a field, which act on the bodies inside them.
//!
//! Before each step every awake body gets one force and torque from all the zones that it is in.
//! rapier treats them as it does a game's forces, and so do joint loads and the energy cap.

mod convex;
pub(super) mod effect;
mod force;
mod immersion;
mod moments;
mod read;
mod step;
pub(super) mod table;
