//! Checksums of final ticks: some go to the relay, and the latest are kept for the case of a desync.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::error::warn;
use crate::online::{CHECK_EVERY, Client};
use crate::session::journal::Journal;
use crate::sim::{Game, State};
use crate::world::checksum::{Checksummer, Checksums};

/// The checksums of so many ticks are kept, or of fewer if those have over `MOST_BODIES` in all.
const MOST_TICKS: usize = 240;
const MOST_BODIES: usize = 1 << 18;

#[derive(Debug, Default)]
pub(super) struct Checks {
    checksummer: Checksummer,
    latest: VecDeque<Checked>,
    is_answered: bool,
}

#[derive(Debug)]
struct Checked {
    tick: u64,
    world: Checksums,
    game: u64,
}

impl Checks {
    /// Keeps the checksums of `state`, and returns one of them all.
    pub(super) fn note<G: Game>(&mut self, state: &State<G>) -> u64 {
        let capacity = (MOST_BODIES / state.world.body_count().max(1)).clamp(1, MOST_TICKS);
        let dropped = self
            .latest
            .drain(..(self.latest.len() + 1).saturating_sub(capacity))
            .next();
        let mut world = dropped.map(|old| old.world).unwrap_or_default();
        self.checksummer.fill(&mut world, &state.world);
        let game = state.game_hash().unwrap_or(0);
        let total = world.total() ^ game.rotate_left(1);
        self.latest.push_back(Checked {
            tick: state.tick,
            world,
            game,
        });
        total
    }

    /// To be called with the state after each final tick.
    pub(super) fn follow<G: Game>(&mut self, state: &State<G>, client: &mut Client) {
        // A late joiner runs hours in seconds, so it checks ever fewer of the old ticks.
        let is_recent = client
            .feed
            .announced
            .is_some_and(|latest| latest <= state.tick + MOST_TICKS as u64);
        let is_due = state.tick.is_multiple_of(CHECK_EVERY)
            && (is_recent || (state.tick / CHECK_EVERY).is_power_of_two());
        if is_recent || is_due {
            let checksum = self.note(state);
            if is_due {
                client.send_check(state.tick, checksum);
            }
        }
    }

    /// The first time that the relay has told of a desync, keeps the recording with the latest checksums,
    /// and returns the message for the player.
    pub(super) fn answer_desync<G: Game>(
        &mut self,
        client: &Client,
        journal: &mut Journal<G>,
        confirmed: &State<G>,
    ) -> Option<Arc<str>> {
        // The machine that is ahead hears of it at once, and one that is behind once it has run that tick.
        let tick = client
            .desync
            .filter(|tick| !self.is_answered && *tick <= confirmed.tick)?;
        self.is_answered = true;
        if let Some(recorder) = &mut journal.recorder {
            recorder.check_last(confirmed);
            for Checked { tick, world, game } in &self.latest {
                recorder.add_sums(*tick, world, *game);
            }
        }
        let message = format!(
            "the machines of this room no longer agree, as of tick {tick}; `tickframe compare` shows where \
             two of their recordings differ{}",
            journal.keep_recording(confirmed)
        );
        warn(&message);
        Some(message.into())
    }
}
