//! The world: everything that a tick changes. Only this module names rapier.
//!
//! `state` holds the fields and `step` advances them. Each feature has a folder: `state` imports its
//! files of plain data, and its files that add methods to `World` import `state`.

mod body;
mod camera;
mod character;
#[cfg(feature = "online")]
pub(crate) mod checksum;
mod collider;
mod contact;
mod debug_marks;
pub(crate) mod hash;
mod jacobian;
mod joint;
mod matter;
mod origin;
mod packing;
mod particles;
mod query;
mod rapier;
mod shared;
mod size;
mod sleep;
mod snapshot_writer;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod tiles;
mod velocity;
mod zone;

pub use body::edit::BodyMut;
pub use body::read::BodyRef;
pub use character::stride::{Character, Stride};
pub(crate) use contact::event::Events;
pub use contact::event::{BrokenJoint, Contact};
pub use contact::read::{Impact, Touch};
pub use joint::read::JointRef;
pub use query::filter::{Filter, Hit};
pub use state::World;
pub(crate) use step::physics_version;
pub use tiles::read::Tile;
pub(crate) use tiles::source::TileSource;
