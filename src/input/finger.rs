//! Fingers on a touch screen.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::index;
use crate::math::Vec2;

pub(crate) const FINGERS: usize = 10;

/// One of ten fingers. A finger that comes down takes the first id that is free, and keeps it until it
/// is lifted.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct FingerId(#[serde(deserialize_with = "index::below::<FINGERS, _>")] u8);

impl FingerId {
    /// That of a finger that is alone on the screen when it comes down.
    pub const FIRST: Self = Self(0);
    /// That of the finger that joins it.
    pub const SECOND: Self = Self(1);

    /// The id with this index, from 0 to 9.
    pub fn from_index(index: usize) -> Option<Self> {
        (index < FINGERS).then_some(Self(index as u8))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..FINGERS as u8).map(Self)
    }

    /// From 0, for an array.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Its index.
impl fmt::Display for FingerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A finger that is on the screen, or has just left it. [`Input::fingers`](crate::Input::fingers) lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finger {
    /// Tells it from the others for as long as it is down.
    pub id: FingerId,
    /// Its place in the world, in metres, by the view in which it came down.
    pub position: Vec2,
    /// Its place on the screen, in logical pixels from the top left.
    pub screen_position: Vec2,
    /// Whether it came down since the last tick.
    pub pressed: bool,
    /// Whether it is down.
    pub held: bool,
    /// Whether it was lifted since the last tick.
    pub released: bool,
}

/// Where a finger was last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct FingerPlace {
    pub world: Vec2,
    pub screen: Vec2,
}
