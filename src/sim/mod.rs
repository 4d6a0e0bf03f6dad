//! The world and the game that runs on it, with no thread and no clock.
//!
//! Only this module names rapier.

mod blow;
mod bodies;
mod body_mut;
mod body_ref;
mod bullets;
mod character;
mod collector;
mod colliders;
mod contact;
mod control;
mod decompose;
mod drag;
mod drifting;
mod fall;
mod framing;
mod game;
mod hash;
mod hooks;
mod index;
mod joints;
pub(crate) mod journal;
mod marks;
mod mirror;
mod physics;
mod query;
mod roster;
mod seams;
mod settling;
mod simulation;
mod step;
#[cfg(test)]
mod tests;
mod touches;
mod walk;
mod world;

pub use body_mut::BodyMut;
pub use body_ref::BodyRef;
pub use character::{Character, Stride};
pub use contact::Contact;
pub(crate) use contact::Events;
pub use control::{Control, Settings};
pub use game::{FnGame, Game, Tick};
pub use query::{Filter, Hit};
pub(crate) use simulation::LONGEST_DT;
#[cfg(feature = "app")]
pub(crate) use simulation::panic_message;
pub use simulation::{Checkpoint, Simulation};
pub use world::World;

/// Goes up with every change to this engine that gives some world another state after a step.
const PHYSICS_REVISION: u32 = 1;

/// Names the code that computes a step. A recording stores it, to explain a divergence.
pub(crate) fn physics_version() -> String {
    let rapier = rapier2d::VERSION;
    format!("rapier2d {rapier}, revision {PHYSICS_REVISION}")
}
