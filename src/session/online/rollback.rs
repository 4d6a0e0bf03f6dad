//! Runs a room's ticks: confirming those that are final, correcting wrong guesses, and predicting.

use std::collections::VecDeque;
use std::time::Duration;

use super::checks::Checks;
use super::controller::Controller;
use super::effects::Effects;
use super::pacing::{Pacing, ReachedTicks};
use super::picture::EasedSnapshot;
use crate::control::ConnectionState;
use crate::error::{Result, warn};
use crate::input::{ActionNames, InputEvent, Message};
use crate::online::Client;
use crate::session::present::Session;
use crate::session::rooms::Pace;
use crate::sim::{self, Game, State, TickInput, TickOutput, TickTiming};

pub(super) struct Rollback<G: Game> {
    client: Client,
    actions: ActionNames,
    confirmed: State<G>,
    /// The input with which each tick after the confirmed one was predicted.
    guesses: VecDeque<Vec<Message>>,
    /// Whether the session's state is no prediction, and must be made anew from the confirmed one.
    is_stale: bool,
    /// The last tick that failed when it was predicted. Only a final tick may fail a run, so no more are
    /// predicted until that one is.
    failed_guess: u64,
    /// How often the confirmed and the predicted state have had their world replaced.
    confirmed_cuts: u64,
    predicted_cuts: u64,
    pacing: Pacing,
    controller: Controller,
    effects: Effects,
    checks: Checks,
    pub picture: EasedSnapshot,
    input: TickInput,
    output: TickOutput<G::Cue>,
}

impl<G: Game + Clone> Rollback<G> {
    pub(super) fn new(
        client: Client,
        first: &State<G>,
        actions: ActionNames,
        sends_pointer: bool,
    ) -> Self {
        let rate = first.world.rate();
        let pacing = Pacing::new(rate);
        Self {
            client,
            controller: Controller::new(actions.clone(), sends_pointer),
            actions,
            confirmed: first.clone(),
            guesses: VecDeque::new(),
            is_stale: true,
            failed_guess: 0,
            confirmed_cuts: 0,
            predicted_cuts: 0,
            effects: Effects::new(rate, pacing.window),
            pacing,
            checks: Checks::default(),
            picture: EasedSnapshot::new(first.world.snapshot()),
            input: TickInput {
                timing: TickTiming {
                    dt: rate.period(),
                    rate,
                },
                ..TickInput::default()
            },
            output: TickOutput::new(),
        }
    }

    /// An error is the reason why the room is lost.
    pub(super) fn poll(
        &mut self,
        session: &mut Session<G>,
        now: Duration,
        due: Duration,
    ) -> Result<Pace, String> {
        let (present, window) = (self.present(), self.pacing.window);
        self.client.poll(now, present + window + 1)?;
        if self.client.feed.last_final > present + window {
            self.give_up_guessing();
        }
        let (seats, since) = self.client.seats().unzip();
        (self.effects.seats, self.effects.since) = (seats.unwrap_or_default(), since);
        let reached = ReachedTicks {
            confirmed: self.confirmed.tick,
            predicted: (!self.is_stale).then_some(present),
            failed_guess: self.failed_guess,
        };
        let (pace, state) = self.pacing.decide(&self.client, reached, due);
        let desync = self
            .checks
            .answer_desync(&self.client, &mut session.journal, &self.confirmed);
        if let Some(connection) = &mut session.shown.connection {
            if state == ConnectionState::Reconnecting && connection.state != state {
                warn("the connection to the relay has dropped; trying again");
            }
            session.shown.has_news |= connection.state != state || desync.is_some();
            connection.desync = desync.or(connection.desync.take());
            (connection.state, connection.stalls) = (state, self.pacing.stalls);
            (connection.round_trip, connection.bytes_sent) =
                (self.client.clock.round_trip, self.client.bytes_sent);
            connection.local = self.effects.seats;
        }
        Ok(pace)
    }

    /// Sends what this machine's players did, and predicts one more tick.
    pub(super) fn tick(&mut self, session: &mut Session<G>, events: &[InputEvent]) -> Result<()> {
        let present = self.present();
        self.controller
            .send(&mut self.client, present + 1, &mut session.inbox, events);
        let first_wrong = self.first_wrong_guess();
        if let Some(tick) = first_wrong {
            self.effects.sounds.doubt_from(tick);
        }
        let cuts = self.confirmed_cuts;
        self.confirm_up_to(present, first_wrong, session)?;
        // A world that a tick builds gets other ids in the confirmed state than in the predicted
        // one. Cues come from the first and frames from the second, so the ids must be made to
        // agree.
        let needs_rollback = first_wrong.is_some() || self.confirmed_cuts != cuts;
        if session.has_ended {
            return session.apply_game_controls();
        }
        let is_predicted = (!needs_rollback || self.roll_back(present, first_wrong, session))
            && self.predict(session);
        if is_predicted {
            self.effects
                .release_predicted(present + 1, &mut self.output, session);
            self.show(session)?;
        } else {
            self.failed_guess = session.state.tick;
            self.give_up_guessing();
            session.state = self.confirmed.clone();
            session.state.is_cut = false;
        }
        session.apply_game_controls()
    }

    /// Runs one final tick, or when none is left begins to predict again.
    pub(super) fn catch_up(&mut self, session: &mut Session<G>) -> Result<()> {
        if self.confirmed.tick < self.client.feed.last_final {
            self.confirm_up_to(self.confirmed.tick + 1, None, session)?;
            self.confirmed.world.pack_contacts();
        } else {
            (session.state, self.predicted_cuts) = (self.confirmed.clone(), self.confirmed_cuts);
            self.is_stale = false;

            self.picture = EasedSnapshot::new(session.state.world.snapshot());
            session.state.is_cut = true;
            session.shown.has_news = true;
            self.show(session)?;
        }
        session.apply_game_controls()
    }

    /// Gives up the seats, and leaves the last final tick as the session's present.
    pub(super) fn leave(mut self, session: &mut Session<G>) -> Result<()> {
        let confirmed = self.confirm_up_to(self.present(), None, session);
        if confirmed.is_ok() {
            session.state = self.confirmed;
            session.state.loops = self.effects.sounds.into_loops();
            session.shown.continuity.interrupt();
            session.show_tick()?;
        }
        confirmed
    }

    fn present(&self) -> u64 {
        self.confirmed.tick + self.guesses.len() as u64
    }

    fn give_up_guessing(&mut self) {
        self.effects
            .sounds
            .doubt_from(self.client.feed.last_final + 1);
        self.guesses.clear();
        self.is_stale = true;
    }

    /// Puts into [`Self::input`] all that is known of `tick`.
    fn read_input(&mut self, tick: u64) {
        self.input.clear();
        (self.input.messages).extend((tick == 1).then(|| Message::Online(self.actions.clone())));
        self.client.feed.read(tick, &mut self.input.messages);
    }

    fn first_wrong_guess(&mut self) -> Option<u64> {
        let confirmed = self.confirmed.tick;
        (confirmed + 1..=self.present()).find(|tick| {
            self.read_input(*tick);
            self.input.messages != self.guesses[(tick - confirmed - 1) as usize]
        })
    }

    /// Runs the confirmed state up to tick `last`, as far as that is final. The ticks from `first_wrong` on
    /// may have other sounds than were heard.
    fn confirm_up_to(
        &mut self,
        last: u64,
        first_wrong: Option<u64>,
        session: &mut Session<G>,
    ) -> Result<()> {
        while self.confirmed.tick < last.min(self.client.feed.last_final) && !session.has_ended {
            let tick = self.confirmed.tick + 1;
            self.read_input(tick);
            self.client.feed.forget(tick);
            self.guesses.pop_front();
            std::mem::swap(&mut session.journal.input, &mut self.input);
            let stepped = session.journal.step(&mut self.confirmed, &mut self.output);
            std::mem::swap(&mut session.journal.input, &mut self.input);
            session.steps += 1;
            if let Err(cause) = stepped {
                return session.fail(tick, cause);
            }
            self.confirmed_cuts += u64::from(self.confirmed.is_cut);
            self.checks.follow(&self.confirmed, &mut self.client);
            if first_wrong.is_some_and(|first| first <= tick) {
                self.effects.release_corrected(tick, &self.output, session);
            }
            self.effects
                .release_confirmed(&self.confirmed, &mut self.output, session);
        }
        Ok(())
    }

    /// Predicts the ticks up to `present` anew, from the confirmed state. Says whether none failed.
    fn roll_back(
        &mut self,
        present: u64,
        first_wrong: Option<u64>,
        session: &mut Session<G>,
    ) -> bool {
        let cuts = std::mem::replace(&mut self.predicted_cuts, self.confirmed_cuts);
        let is_debugged = session.state.world.is_debugged();
        session.state = self.confirmed.clone();
        self.guesses.clear();
        if let Some(connection) = &mut session.shown.connection {
            connection.rollbacks += 1;
            // If the wrong ticks are all final by now, the confirmed state has run them again.
            connection.ticks_rerun += (present - self.confirmed.tick).max(1);
        }
        while self.present() < present {
            if !self.predict(session) {
                return false;
            }
            if first_wrong.is_some_and(|first| first <= self.present()) {
                self.effects
                    .release_corrected(self.present(), &self.output, session);
            }
        }
        session.state.world.set_debug(is_debugged);

        if self.predicted_cuts == cuts {
            self.picture.absorb(session.state.world.snapshot());
        } else {
            self.picture = EasedSnapshot::new(session.state.world.snapshot());
            session.shown.continuity.interrupt();
        }
        true
    }

    /// Steps the session's state with a guess, and says whether that tick did not fail.
    fn predict(&mut self, session: &mut Session<G>) -> bool {
        self.read_input(self.present() + 1);
        self.guesses.push_back(self.input.messages.clone());
        session.steps += 1;
        let stepped = sim::step(&mut session.state, &self.input, &mut self.output);
        self.predicted_cuts += u64::from(session.state.is_cut);
        stepped.is_ok()
    }

    fn show(&mut self, session: &mut Session<G>) -> Result<()> {
        let (state, orders) = (&session.state, &mut session.output.sounds.list);
        self.effects.sounds.match_loops(&state.loops, orders);
        self.effects
            .sounds
            .settle(state.tick, self.confirmed.tick, orders);
        if state.is_cut {
            self.picture = EasedSnapshot::new(state.world.snapshot());
        }
        self.picture.follow(
            state.world.snapshot(),
            state.dt,
            self.effects.seats.iter().next(),
        );
        if let Some((connection, seats)) = session
            .shown
            .connection
            .as_mut()
            .zip(state.input.seats.as_ref())
        {
            connection.seated = seats.taken;
        }
        session.mix_sound(session.state.dt);
        session.show_tick()
    }
}
