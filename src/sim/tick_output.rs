//! All that one tick asks of the world outside its state. None of it has happened yet.

use std::time::Duration;

use crate::control::Control;
use crate::input::{Player, Rumble, Save};
use crate::sound::Orders;
use crate::world::Events;

/// `C` is the game's [`Cue`](crate::Game::Cue). One is reused for every tick, so that a steady tick
/// allocates nothing.
#[derive(Debug)]
pub(crate) struct TickOutput<C> {
    pub cues: Vec<C>,
    /// Each cue that a player's own machine is to get at once: its index in `cues`, and that player.
    pub early_cues: Vec<(usize, Player)>,
    pub rumbles: Vec<Rumble>,
    pub sounds: Orders,
    /// The saved values that the game changed.
    pub saves: Vec<Save>,
    /// What an online tick saved, and for whom.
    pub player_saves: Vec<(Player, Save)>,
    pub controls: Vec<Control>,
    pub wake_after: Option<Duration>,
    /// Room for a copy of the world's events, which the game reads while it changes the world.
    pub(super) scratch: Events,
}

impl<C> TickOutput<C> {
    pub(crate) fn new() -> Self {
        Self {
            cues: Vec::new(),
            early_cues: Vec::new(),
            player_saves: Vec::new(),
            rumbles: Vec::new(),
            sounds: Orders::default(),
            saves: Vec::new(),
            controls: Vec::new(),
            wake_after: None,
            scratch: Events::default(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.cues.clear();
        self.early_cues.clear();
        self.player_saves.clear();
        self.rumbles.clear();
        self.sounds.list.clear();
        self.sounds.refused = None;
        self.saves.clear();
        self.controls.clear();
        self.wake_after = None;
    }
}
