//! Players, and the sticks and triggers of their pads.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{PadAxis, index};
use crate::math::{Vec2, vec2};

pub(crate) const PLAYERS: usize = 8;
/// A stick or a trigger that is nearer to its rest than this counts as resting.
pub(crate) const DEAD_ZONE: f32 = 0.15;
/// An axis has this many steps on either side of zero, so that a trembling one sends few events.
const STEPS: f32 = 128.0;

/// One of eight seats. A pad that is plugged in takes the first seat that has none.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct Player(#[serde(deserialize_with = "index::below::<PLAYERS, _>")] u8);

impl Player {
    /// The first player, and the only one in most games.
    pub const ONE: Self = Self(0);
    /// The second player.
    pub const TWO: Self = Self(1);

    /// The player with this number, from 1 to 8.
    pub fn new(number: usize) -> Option<Self> {
        (1..=PLAYERS)
            .contains(&number)
            .then(|| Self(number as u8 - 1))
    }

    /// All eight, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..PLAYERS as u8).map(Self)
    }

    /// From 0, for an array.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Its number, from 1.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 1).fmt(f)
    }
}

/// Some of the eight players: one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PlayerSet(pub u8);

impl PlayerSet {
    pub(crate) fn contains(self, player: Player) -> bool {
        self.0 & 1 << player.0 != 0
    }

    pub(crate) fn insert(&mut self, player: Player) {
        self.0 |= 1 << player.0;
    }

    pub(crate) fn remove(&mut self, player: Player) {
        self.0 &= !(1 << player.0);
    }

    pub(crate) fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// In order.
    pub(crate) fn iter(self) -> impl Iterator<Item = Player> + Clone {
        Player::all().filter(move |player| self.contains(*player))
    }
}

impl FromIterator<Player> for PlayerSet {
    fn from_iter<I: IntoIterator<Item = Player>>(players: I) -> Self {
        let mut set = Self::default();
        players.into_iter().for_each(|player| set.insert(player));
        set
    }
}

/// What [`Tick::rumble`](crate::Tick::rumble) asked of a pad.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rumble {
    /// Whose pad it is.
    pub player: Player,
    /// From 0 to 1.
    pub strength: f32,
    /// In real time.
    pub duration: Duration,
}

/// Where a pad's sticks and triggers stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Axes([f32; PadAxis::ALL.len()]);

impl Axes {
    pub(super) fn set(&mut self, axis: PadAxis, value: f32) {
        let least = if partner(axis).is_some() { -1.0 } else { 0.0 };
        // Adding zero turns -0 into 0.
        self.0[axis as usize] = (value.clamp(least, 1.0) * STEPS).round() / STEPS + 0.0;
    }

    pub(super) fn raw(&self, axis: PadAxis) -> f32 {
        self.0[axis as usize]
    }

    /// The raw value, or zero inside the dead zone.
    pub(super) fn gated(&self, axis: PadAxis) -> f32 {
        if self.reach(axis) > DEAD_ZONE {
            self.raw(axis)
        } else {
            0.0
        }
    }

    /// Rises from zero at the edge of the dead zone. That is round, so it bends no direction.
    pub(super) fn value(&self, axis: PadAxis) -> f32 {
        let reach = self.reach(axis);
        if reach <= DEAD_ZONE {
            return 0.0;
        }
        self.raw(axis) / reach * ((reach.min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE))
    }

    pub(super) fn stick(&self, x: PadAxis, y: PadAxis) -> Vec2 {
        vec2(self.value(x), self.value(y))
    }

    pub(super) fn is_resting(&self) -> bool {
        PadAxis::ALL.iter().all(|axis| self.gated(*axis) == 0.0)
    }

    fn reach(&self, axis: PadAxis) -> f32 {
        let across = partner(axis).map_or(0.0, |other| self.raw(other));
        vec2(self.raw(axis), across).length()
    }
}

/// The other axis of the same stick.
pub(super) fn partner(axis: PadAxis) -> Option<PadAxis> {
    match axis {
        PadAxis::LeftX => Some(PadAxis::LeftY),
        PadAxis::LeftY => Some(PadAxis::LeftX),
        PadAxis::RightX => Some(PadAxis::RightY),
        PadAxis::RightY => Some(PadAxis::RightX),
        PadAxis::LeftTrigger | PadAxis::RightTrigger => None,
    }
}
