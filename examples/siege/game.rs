//! The way from the title through a round to its results.
//!
//! In a room every machine has to be on the same screen, also one that joins late. So the phase is a
//! part of the game, which the menus follow, and they ask for a change with a command.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Bindings, Player, Result, StateHasher, Value};

use crate::assets::Assets;
use crate::controls::{self, MOST_KNIGHTS, seats};
use crate::knight::Knight;
use crate::round::Round;

pub const COUNTDOWN: Duration = Duration::from_secs(2);
/// How long the last ragdoll is watched before the results.
const AFTERMATH: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Phase {
    /// The chosen level stands empty behind the menu.
    Title,
    Countdown,
    Fight,
    /// At most one knight is left. The results show at this time of the world.
    Aftermath(Duration),
    Results,
}

/// What is chosen on the title.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Choices {
    pub level: usize,
    /// How many fight. The computer plays those that nobody else does.
    pub knights: usize,
    /// How many people play at this machine. In a room, everyone with a seat does.
    pub people: usize,
}

/// What the drawing code needs to know.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub phase: Phase,
    pub choices: Choices,
    pub knights: Vec<Knight>,
    pub winner: Option<Player>,
    pub sea: BodyId,
}

#[derive(Clone)]
pub struct Siege {
    assets: Arc<Assets>,
    choices: Choices,
    pub phase: Phase,
    pub round: Round,
}

impl Game for Siege {
    type Status = Status;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        for player in tick.left() {
            self.round.hand_to_computer(player);
        }
        let has_new_world = self.obey_commands(tick)?;
        // After a change of world, this tick's contacts are of bodies that are gone.
        if has_new_world || tick.is_paused() {
            return Ok(());
        }
        self.round
            .tick(tick, &self.assets, self.phase == Phase::Fight)?;
        self.advance_phase(tick);
        Ok(())
    }

    fn status(&self) -> Status {
        Status {
            phase: self.phase,
            choices: self.choices,
            knights: self.round.knights.clone(),
            winner: self.round.survivors().next(),
            sea: self.round.sea.body,
        }
    }

    fn bindings(&self) -> Bindings {
        controls::bindings()
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.phase, self.choices).hash(hasher);
        for knight in &self.round.knights {
            (knight.lives, knight.knockouts, knight.health.to_bits()).hash(hasher);
        }
    }
}

impl Siege {
    pub fn new(assets: &Arc<Assets>) -> Result<(World, Self)> {
        let choices = Choices {
            level: 0,
            knights: 2,
            people: 1,
        };
        let (world, round) = Round::new(assets, choices.level)?;
        let game = Self {
            assets: Arc::clone(assets),
            choices,
            phase: Phase::Title,
            round,
        };
        Ok((world, game))
    }

    /// Returns whether the world was replaced. A command may come from any machine, and late, so
    /// each is checked against the phase, and its number against its range.
    fn obey_commands(&mut self, tick: &mut Tick) -> Result<bool> {
        let mut has_new_world = false;
        for command in tick.input.commands() {
            let number = |least, most| number_in(&command.value, least, most);
            match (&*command.name, self.phase) {
                ("knights", Phase::Title) => self.choices.knights = number(2, MOST_KNIGHTS),
                ("people", Phase::Title) => self.choices.people = number(1, MOST_KNIGHTS),
                ("level", Phase::Title | Phase::Results) => {
                    self.choices.level = number(0, self.assets.levels.len() - 1);
                    self.open_level(tick.world)?;
                    has_new_world = true;
                }
                ("fight", Phase::Title | Phase::Results) => {
                    self.open_level(tick.world)?;
                    self.start_round(tick)?;
                    has_new_world = true;
                }
                ("title", _) => {
                    self.open_level(tick.world)?;
                    has_new_world = true;
                }
                _ => {}
            }
        }
        Ok(has_new_world)
    }

    fn open_level(&mut self, world: &mut World) -> Result<()> {
        // A clone of the level would bring the same chances to every round.
        let rng = world.rng().clone();
        (*world, self.round) = Round::new(&self.assets, self.choices.level)?;
        *world.rng() = rng;
        self.phase = Phase::Title;
        Ok(())
    }

    fn start_round(&mut self, tick: &mut Tick) -> Result<()> {
        let people = if tick.is_online() {
            Vec::from_iter(tick.players())
        } else {
            Vec::from_iter(seats().take(self.choices.people))
        };
        let mut computers = self.choices.knights.saturating_sub(people.len());
        for player in seats() {
            if people.contains(&player) {
                self.round.enlist(tick.world, &self.assets, player)?;
            } else if computers > 0 {
                computers -= 1;
                self.round.enlist(tick.world, &self.assets, player)?;
                self.round.hand_to_computer(player);
            }
        }
        self.phase = Phase::Countdown;
        Ok(())
    }

    fn advance_phase(&mut self, tick: &mut Tick) {
        let now = tick.world.time();
        match self.phase {
            Phase::Countdown if now >= COUNTDOWN => {
                tick.play(&self.assets.sounds.horn);
                self.phase = Phase::Fight;
            }
            Phase::Fight if self.round.survivors().count() < 2 => {
                self.phase = Phase::Aftermath(now + AFTERMATH);
            }
            Phase::Aftermath(until) if now >= until => {
                tick.play(&self.assets.sounds.fanfare);
                self.phase = Phase::Results;
            }
            _ => {}
        }
    }
}

fn number_in(value: &Value, least: usize, most: usize) -> usize {
    (value.number().unwrap_or(0.0) as usize).clamp(least, most)
}
