//! The session's fields, and how it runs the next tick of the present. `seeking` has the ways to
//! every other tick.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::inbox::Inbox;
use super::journal::Journal;
use super::play::Play;
use super::release::{Pass, Release};
use super::rooms::Rooms;
use super::viewer_state::ViewerState;
use crate::control::{Connection, Control, Settings};
use crate::error::{Error, Result, catch_panic};
use crate::files::{Soundtrack, StoreWriter};
use crate::input::{InputEvent, Message, Player, Rumble, Save, Saved};
use crate::sample::{Continuity, Cues, Moment};
use crate::sim::{Game, State, TickOutput, TickTiming};
use crate::sound::MixSettings;

pub(crate) struct Session<G: Game> {
    /// The present: what frames show, and what the next tick goes on from.
    pub state: State<G>,
    /// Whether the world or the game may have been changed by hand since the last tick.
    pub(super) is_edited: bool,
    pub play: Play,
    /// The game has quit, or a tick has failed. Only a seek makes it go on.
    pub(super) has_ended: bool,
    /// Whether the game has paused itself, with no time passing since in a live tick. A run that
    /// returns from the past stops there again.
    pub(super) ends_paused: bool,
    /// See [`Control::WaitAtEnd`].
    pub(super) waits_at_end: bool,
    /// While time runs backwards, how many more ticks may be resimulated ahead of need before the
    /// next step.
    pub(super) prefetch_ticks: u32,
    pub(super) inbox: Inbox,
    pub(super) journal: Journal<G>,
    /// `None` unless the game can play in a room.
    pub(super) rooms: Option<Box<dyn Rooms<Self>>>,
    /// Whether a frame has asked for a pause in a room, where that stops nothing.
    pub(super) is_paused_alone: bool,
    /// In a room, how many ticks the last one took to confirm, correct and predict.
    pub steps: u32,
    pub(super) viewer: ViewerState,
    pub(super) store: Option<StoreWriter>,
    pub(super) soundtrack: Option<Soundtrack>,
    /// What was released of the last tick, or what the last seek calls for, apart from cues.
    pub output: TickOutput<G::Cue>,
    pub shown: Shown<G>,
}

/// What a session has for frames, besides its world.
pub(crate) struct Shown<G: Game> {
    pub status: G::Status,
    status_changed: bool,
    /// These two wait until they are taken.
    pub cues: Cues<G::Cue>,
    pub rumbles: Cues<Rumble>,
    pub continuity: Continuity,
    /// How often the run has arrived from a seek, or stepped backwards.
    pub rewinds: u64,
    /// Why the store cannot be written.
    pub save_error: Option<Arc<str>>,
    /// `None` unless the run is in a room, or was when it ended.
    pub connection: Option<Connection>,
    /// Whether something that a frame shows has changed outside a tick.
    pub has_news: bool,
}

impl<G: Game> Session<G> {
    pub(super) fn new(state: State<G>) -> Self {
        Self {
            is_edited: false,
            play: Play::Playing,
            has_ended: false,
            ends_paused: false,
            waits_at_end: false,
            prefetch_ticks: 0,
            inbox: Inbox::new(state.saved.clone()),
            journal: Journal::new(),
            rooms: None,
            is_paused_alone: false,
            steps: 0,
            viewer: ViewerState::default(),
            store: None,
            soundtrack: None,
            output: TickOutput::new(),
            shown: Shown {
                status: state.game.status(),
                status_changed: false,
                cues: Cues::with_capacity(0),
                rumbles: Cues::with_capacity(0),
                continuity: Continuity::default(),
                rewinds: 0,
                save_error: None,
                connection: None,
                has_news: false,
            },
            state,
        }
    }

    /// Runs the next tick of the present. A live one covers `dt` and sees `events`; any other takes
    /// its recorded input. A seek that the game asks for is only begun.
    pub(crate) fn tick(&mut self, dt: Duration, events: &[InputEvent]) -> Result<()> {
        self.clear_output();
        if self.has_ended {
            return Ok(());
        }
        if self.is_in_room() {
            return self.tick_in_room(events);
        }
        self.keep_edits();
        if !dt.is_zero() {
            self.play.use_step();
        }
        let pass = self.next_pass();
        if self.gather_input(pass, dt, events) {
            if let Err(cause) = self.advance(pass) {
                self.fail(self.state.tick, cause)?;
                // The half-done state must never be shown.
                return self.finish_seek();
            }
            if pass == Pass::Recorded {
                self.check_present()?;
            }
        }
        self.wait_if_at_end();
        Ok(())
    }

    /// Gives false at the end of a replay.
    fn gather_input(&mut self, pass: Pass, dt: Duration, events: &[InputEvent]) -> bool {
        if pass != Pass::Live {
            self.skip_input(events);
            return self.journal.read(self.state.tick + 1);
        }
        let rate = self.state.world.rate();
        let timing = TickTiming { dt, rate };
        (self.inbox).take(&self.state, timing, events, &mut self.journal.input);
        true
    }

    fn advance(&mut self, pass: Pass) -> Result<()> {
        let release = self.release(pass);
        let loops_before = release.loops_to_compare(&self.state.loops);
        self.journal.step(&mut self.state, &mut self.output)?;
        release.filter(&mut self.output);
        if let Some(before) = &loops_before {
            (self.state.loops).change_from(before, &mut self.output.sounds.list);
        }
        if pass == Pass::Live && !self.inbox.saved.is_same(&self.state.saved) {
            self.inbox.saved.clone_from(&self.state.saved);
        }
        self.follow_history(pass);
        self.show_tick()?;
        if let Some(store) = &mut self.store {
            self.output
                .saves
                .drain(..)
                .for_each(|save| store.save(save));
        }
        self.mix_sound(self.state.dt);
        self.apply_game_controls()?;
        match pass {
            Pass::Live => self.note_own_pause(),
            _ => self.stop_at_own_pause(),
        }
        Ok(())
    }

    pub(super) fn note_own_pause(&mut self) {
        let mut controls = self.output.controls.iter();
        let has_asked = controls.any(|control| control.pauses(false).is_some());
        let is_unchanged = self.ends_paused && self.state.dt.is_zero();
        self.ends_paused = self.play.is_paused() && (has_asked || is_unchanged);
    }

    /// To be called when the present has moved to a tick that had run before.
    pub(super) fn stop_at_own_pause(&mut self) {
        if self.ends_paused && self.is_live() {
            self.play.stop();
        }
    }

    pub(super) fn release(&self, pass: Pass) -> Release {
        let history = self.journal.history.as_ref();
        Release::of(pass, history.is_some_and(|it| it.options.repeat_effects))
    }

    pub(super) fn show_tick(&mut self) -> Result<()> {
        let (state, shown) = (&self.state, &mut self.shown);
        let status = catch_panic(|| Ok(state.game.status()))?;
        shown.status_changed = status != shown.status;
        shown.status = status;
        let moment = Moment {
            tick: state.tick,
            time: state.world.time(),
        };
        shown.cues.add_tick(&mut self.output.cues, moment);
        shown.rumbles.add_tick(&mut self.output.rumbles, moment);
        if state.is_cut {
            shown.continuity.interrupt();
        }
        self.viewer.follow(state);
        Ok(())
    }

    pub(super) fn apply_game_controls(&mut self) -> Result<()> {
        // A replay that waits at its end stays open, though the recorded game quit there.
        if self.waits_at_end && self.is_replay() {
            (self.output.controls).retain(|control| *control != Control::Quit);
        }
        for index in 0..self.output.controls.len() {
            self.control(self.output.controls[index])?;
        }
        Ok(())
    }

    fn check_present(&mut self) -> Result<()> {
        let checked = self.journal.check(&self.state, self.waits_at_end);
        self.has_ended |= checked.is_err();
        let has_just_diverged = checked?;
        if has_just_diverged && self.waits_at_end {
            self.play.stop();
        }
        Ok(())
    }

    /// Ends the run with the error of `tick`. A replay that waits heads for the tick before instead.
    pub(super) fn fail(&mut self, tick: u64, cause: Error) -> Result<()> {
        self.clear_output();
        let can_go_back = (self.journal.history.as_ref()).is_some_and(|it| it.first().is_some());
        if can_go_back && self.waits_at_end && self.is_replay() {
            self.viewer.note_failure(tick, &cause);
            self.play = Play::Paused { steps: 0 };
            self.begin_seek(tick - 1);
            return Ok(());
        }
        self.has_ended = true;
        Err(self.journal.fail(tick, cause))
    }

    /// Applies a valid control, if it is one of those that change the session itself.
    pub(crate) fn control(&mut self, control: Control) -> Result<()> {
        if self.is_in_room() && control.bends_time() {
            return Err(control.not_in_a_room());
        }
        if let Some(pauses) = control
            .pauses(self.is_paused_alone)
            .filter(|_| self.is_in_room())
        {
            self.is_paused_alone = pauses;
            return Ok(());
        }
        if control.needs_history() {
            self.travel(control)?;
        }
        self.play.apply_pause(control);
        match control {
            Control::TickHz(hz) => self.state.world.set_tick_hz(hz)?,
            Control::Quit => self.has_ended = true,
            Control::WaitAtEnd(on) => self.waits_at_end = on,
            Control::Viewer(on) => {
                self.viewer.set_open(on);
                self.waits_at_end |= on;
            }
            _ => {}
        }
        self.wait_if_at_end();
        Ok(())
    }

    /// Takes a command or a reload from outside a tick. A replay ignores it.
    pub(crate) fn send(&mut self, message: Message) -> Result<()> {
        if self.takes_input() {
            self.inbox.messages.push(message)?;
        } else if !self.is_replay() {
            let has_dropped = self.inbox.messages.push_or_replace(message)?;
            self.inbox.commands_dropped += u64::from(has_dropped);
        }
        Ok(())
    }

    /// Takes a save from outside a tick, wherever in time the run stands. A replay ignores it.
    pub(crate) fn save(&mut self, save: Save) -> Result<()> {
        if !self.is_replay()
            && self.inbox.saved.apply(&save)?
            && let Some(store) = &mut self.store
        {
            store.save(save);
        }
        Ok(())
    }

    /// For a page whose worker runs the game in its place.
    #[cfg(any(worker, test))]
    pub(crate) fn take_store(&mut self) -> Option<StoreWriter> {
        self.store.take()
    }

    /// Brings [`Shown::save_error`] up to date, and says whether it may change again by itself.
    pub(crate) fn follow_store(&mut self) -> bool {
        // In this order, a write that ends between the two is not missed.
        let is_writing = self.store.as_ref().is_some_and(StoreWriter::is_writing);
        let error = self.store.as_ref().and_then(StoreWriter::error);
        if error != self.shown.save_error {
            (self.shown.save_error, self.shown.has_news) = (error, true);
        }
        is_writing
    }

    /// Follows events that no tick will see, so that the next live tick is told what is held.
    pub(crate) fn skip_input(&mut self, events: &[InputEvent]) {
        self.inbox.skip(events, &self.state.input);
    }

    /// Completes the recording and the sound file, and writes the store.
    pub(crate) fn finish(&mut self) -> Result<()> {
        let recorded = self.journal.finish(&self.state);
        let stored = self.store.as_mut().map_or(Ok(()), StoreWriter::finish);
        let mixed = self.soundtrack.take().map_or(Ok(()), Soundtrack::finish);
        recorded.and(stored).and(mixed)
    }

    pub(super) fn clear_output(&mut self) {
        self.steps = 0;
        self.output.clear();
        self.shown.cues.end_last_tick();
    }

    /// Adds the sound orders in the output to the sound file, if one is being made.
    pub(super) fn mix_sound(&mut self, dt: Duration) {
        if let Some(mut soundtrack) = self.soundtrack.take() {
            soundtrack.add(dt, self.mix_settings(), &self.output.sounds.list);
            self.soundtrack = Some(soundtrack);
        }
    }

    pub(super) fn wait_if_at_end(&mut self) {
        if self.waits_at_end && self.is_at_end() {
            self.play.stop();
        }
    }

    /// Whether a replay is at its last tick, and is not on its way to another.
    fn is_at_end(&self) -> bool {
        let replay = self.journal.source.replay();
        replay.is_some_and(|it| it.last_tick() == self.state.tick) && !self.play.is_travelling()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.has_ended || (self.is_at_end() && !self.waits_at_end)
    }

    pub(crate) fn is_replay(&self) -> bool {
        !self.journal.source.is_live()
    }

    pub(super) fn next_pass(&self) -> Pass {
        self.journal.pass_of(self.state.tick + 1)
    }

    /// Whether the next tick would take the user's input.
    pub(crate) fn is_live(&self) -> bool {
        self.next_pass() == Pass::Live
    }

    /// Whether input would now run a tick that sees it. A pointer that moves over the viewer must
    /// not add ticks to a paused run.
    pub(crate) fn takes_input(&self) -> bool {
        let is_inspected = self.viewer.is_open && self.play.is_stopped();
        self.is_live() && !self.play.is_travelling() && !is_inspected && !self.waits_for_room()
    }

    pub(crate) fn commands_waiting(&self) -> usize {
        self.inbox.messages.len()
    }

    pub(crate) fn commands_dropped(&self) -> u64 {
        self.inbox.commands_dropped
    }

    /// Whether a command, a reload or a save waits for a tick.
    pub(crate) fn has_messages(&self) -> bool {
        !self.inbox.messages.is_empty() || !self.inbox.saved.is_same(&self.state.saved)
    }

    /// Whether a tick without input would, as far as the engine can tell, change nothing.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.state.world.is_at_rest()
            && !self.shown.status_changed
            && !self.state.input.any_held()
            && self.journal.input.events.is_empty()
            && self.journal.input.messages.is_empty()
            && self.is_live()
            && !self.is_in_room()
    }

    /// The saved values that frames show: the player's, or in a replay the recording's.
    pub(crate) fn saved(&self) -> &Saved {
        if self.is_replay() {
            &self.state.saved
        } else {
            &self.inbox.saved
        }
    }

    pub(crate) fn divergence(&self) -> Option<&Error> {
        self.journal.source.replay()?.divergence()
    }

    /// Puts into `settings` those that the session owns.
    pub(crate) fn report_to(&self, settings: &mut Settings) {
        settings.paused = self.play.is_paused() || self.is_paused_alone;
        settings.rewinding = self.play.is_rewinding();
        settings.tick_hz = self.state.world.tick_hz();
        settings.wait_at_end = self.waits_at_end;
        settings.viewer = self.viewer.is_open;
    }

    /// The volumes, and the view from which sounds are heard.
    pub(crate) fn mix_settings(&self) -> MixSettings {
        let connection = self.shown.connection.as_ref();
        // No tick of a room knows the screen's size.
        let devices = connection
            .and(self.inbox.devices.as_ref())
            .unwrap_or(&self.state.input);
        let (world, screen) = (&self.state.world, devices.screen_size());
        let aspect = if screen.min_element() > 0.0 {
            screen.x / screen.y
        } else {
            16.0 / 9.0
        };
        let player = connection.map_or(Some(Player::ONE), |it| it.local.iter().next());
        let view = world.view(player, aspect);
        let listener = view.center().as_dvec2() + DVec2::from(world.origin());
        MixSettings::new(self.saved(), listener, view.size() / 2.0)
    }
}
