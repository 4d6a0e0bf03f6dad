//! Which outputs of a room's ticks count, and when.
//!
//! | The tick runs | Sounds | Early cues of our players | Other cues, rumbles, saves, controls |
//! | --- | --- | --- | --- |
//! | predicted, for the first time | yes | yes | no |
//! | again, after a wrong guess | those not yet heard | no | no |
//! | confirmed | no | those not yet given | yes |
//!
//! Of the ticks before this machine joined, only quitting counts.

use std::collections::VecDeque;
use std::time::Duration;

use crate::control::Control;
use crate::error::warn;
use crate::input::{Player, PlayerSet};
use crate::sample::Moment;
use crate::session::present::Session;
use crate::sim::{Game, State, TickOutput};
use crate::sound::SoundMatcher;
use crate::time::Rate;

/// How far a correction usually moves an impact.
const USUAL_SHIFT: Duration = Duration::from_millis(100);
/// By how many ticks a correction may bring a cue forward, and it still counts as the same.
const EARLIER_BY: u64 = 2;

#[derive(Debug)]
pub(super) struct Effects {
    /// This machine's seats.
    pub seats: PlayerSet,
    /// The tick from which this machine is in the room, once the relay has let it in.
    pub since: Option<u64>,
    pub sounds: SoundMatcher,
    /// The tick of each early cue that has been given, and that no confirmed tick has emitted yet.
    given_early: VecDeque<u64>,
    /// By how many ticks a correction can move something.
    window: u64,
}

impl Effects {
    pub(super) fn new(rate: Rate, window: u64) -> Self {
        Self {
            seats: PlayerSet::default(),
            since: None,
            sounds: SoundMatcher::new(rate.count(USUAL_SHIFT).max(1), window),
            given_early: VecDeque::new(),
            window,
        }
    }

    pub(super) fn release_predicted<G: Game>(
        &mut self,
        tick: u64,
        output: &mut TickOutput<G::Cue>,
        session: &mut Session<G>,
    ) {
        self.sounds.pass(
            tick,
            false,
            &output.sounds.list,
            &mut session.output.sounds.list,
        );
        for (index, cue) in output.cues.drain(..).enumerate() {
            if self.is_early(index, &output.early_cues) {
                self.given_early.push_back(tick);
                session.output.cues.push(cue);
            }
        }
    }

    pub(super) fn release_corrected<G: Game>(
        &mut self,
        tick: u64,
        output: &TickOutput<G::Cue>,
        session: &mut Session<G>,
    ) {
        self.sounds.pass(
            tick,
            true,
            &output.sounds.list,
            &mut session.output.sounds.list,
        );
    }

    /// `state` is the one after the tick.
    pub(super) fn release_confirmed<G: Game>(
        &mut self,
        state: &State<G>,
        output: &mut TickOutput<G::Cue>,
        session: &mut Session<G>,
    ) {
        let is_ours = self.since.is_some_and(|since| state.tick >= since);
        session.has_ended |= output.controls.contains(&Control::Quit);
        (session.output.controls).extend(
            output
                .controls
                .iter()
                .filter(|it| is_ours || **it == Control::Quit),
        );
        if !is_ours {
            return;
        }
        for (_, save) in output
            .player_saves
            .drain(..)
            .filter(|(player, _)| self.seats.contains(*player))
        {
            // It would fail on this machine alone, so it cannot fail the tick.
            session.save(save).unwrap_or_else(warn);
        }
        while self
            .given_early
            .pop_front_if(|tick| *tick + self.window < state.tick)
            .is_some()
        {}
        let mut indices = 0..;
        output.cues.retain(|_| {
            let is_early = indices
                .next()
                .is_some_and(|index| self.is_early(index, &output.early_cues));
            // An early cue that was given for a much later tick is not this one.
            let is_this_one = |tick: &mut u64| is_early && *tick <= state.tick + EARLIER_BY;
            self.given_early.pop_front_if(is_this_one).is_none()
        });
        output.rumbles.retain_mut(|rumble| {
            let local = Player::all()
                .zip(self.seats.iter())
                .find(|(_, seat)| *seat == rumble.player);
            local.map(|(pad, _)| rumble.player = pad).is_some()
        });
        let moment = Moment {
            tick: state.tick,
            time: state.world.time(),
        };
        session.shown.cues.add_tick(&mut output.cues, moment);
        session.shown.rumbles.add_tick(&mut output.rumbles, moment);
    }

    fn is_early(&self, index: usize, early_cues: &[(usize, Player)]) -> bool {
        let found = early_cues.binary_search_by_key(&index, |(index, _)| *index);
        found.is_ok_and(|at| self.seats.contains(early_cues[at].1))
    }
}
