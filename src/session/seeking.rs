//! How a session reaches other ticks: seeking, running backwards, and taking over.
//!
//! All of that resimulates recorded ticks on a [`Seek`]'s own state, one for each call of
//! [`Session::resimulate`], so a driver can fit them between its other work.

use std::time::Duration;

use super::play::{Goal, Play};
use super::present::Session;
use super::release::Pass;
use crate::control::Control;
use crate::error::{Result, catch_panic, warn};
use crate::history::{Focus, History, RewindStatus, Seek};
use crate::id::BodyId;
use crate::inspection::Inspection;
use crate::sim::{Game, State};

/// How many ticks may be resimulated ahead of need between two steps backwards. It is enough to
/// halve any gap, and bounds the waste where a small budget drops the keyframes again.
const MOST_PREFETCH_TICKS: u32 = 16;

/// How soon a tick must be resimulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// The run cannot go on before it.
    Now,
    /// It is for when no tick is due.
    WhenIdle,
}

impl<G: Game> Session<G> {
    fn history(&self) -> Option<&History<G>> {
        self.journal.history.as_deref()
    }

    fn history_mut(&mut self) -> Option<&mut History<G>> {
        self.journal.history.as_deref_mut()
    }

    /// Applies a control that needs a history.
    pub(super) fn travel(&mut self, control: Control) -> Result<()> {
        self.history().ok_or_else(Control::no_history)?;
        self.shown.has_news = true;
        match control {
            Control::Seek(tick) => self.begin_seek(tick),
            Control::StepBack => {
                let from = self.play.goal().map_or(self.state.tick, |goal| goal.tick);
                self.begin_seek(from.saturating_sub(1));
            }
            Control::Rewinding(on) => {
                self.keep_edits();
                self.play.set_rewinding(on);
                self.prefetch_ticks = MOST_PREFETCH_TICKS;
            }
            Control::TakeOver => self.take_over(),
            _ => {}
        }
        self.drop_idle_seeks();
        Ok(())
    }

    /// A tick outside the history stands for the nearest one in it.
    pub(super) fn begin_seek(&mut self, tick: u64) {
        self.keep_edits();
        let goal = self.history().and_then(|history| {
            let tick = tick.clamp(history.first()?, self.journal.last_tick());
            (tick != self.state.tick).then_some(Goal {
                tick,
                start: history.nearest(tick)?,
                takes_over: false,
            })
        });
        self.has_ended &= goal.is_none();
        self.play.set_goal(goal);
    }

    pub(super) fn finish_seek(&mut self) -> Result<()> {
        while self.play.goal().is_some() {
            self.resimulate()?;
        }
        Ok(())
    }

    /// Stops rewinding, for a run whose driver is leaving. A seek is given up, unless a take-over
    /// waits for it. A room is left.
    pub(crate) fn settle(&mut self) -> Result<()> {
        self.end_rooms()?;
        if self.play.goal().is_some_and(|goal| goal.takes_over) {
            self.finish_seek()?;
        }
        self.play = self.play.settled().clone();
        self.play.set_hidden(false);
        self.drop_idle_seeks();
        Ok(())
    }

    /// Forgets every later tick, and takes the user's input from here on. During a seek, that waits
    /// for its arrival.
    pub(super) fn take_over(&mut self) {
        if self.history().is_none() {
            return;
        }
        self.play.set_rewinding(false);
        if let Play::Seeking { goal, .. } = &mut self.play {
            goal.takes_over = true;
            return;
        }
        if self.is_replay() {
            // The run goes on with the recording's saved values, which must not replace the player's.
            self.inbox.saved.clone_from(&self.state.saved);
            self.store = None;
        }
        self.ends_paused &= self.is_live();
        self.journal.branch(&self.state);
        self.viewer.forget_after(self.state.tick);
        self.shown.has_news = true;
    }

    /// Makes what was changed by hand since the last tick part of the history. It ends any future.
    pub(super) fn keep_edits(&mut self) {
        if !std::mem::take(&mut self.is_edited) {
            return;
        }
        if self.next_pass() == Pass::Repeated {
            self.take_over();
        }
        self.state.is_cut = true;
        if let Some(history) = &mut self.journal.history {
            history.keep_edit(&self.state);
        }
    }

    /// After a tick of the present: keeps a new one, or repeats the edit that followed an old one.
    pub(super) fn follow_history(&mut self, pass: Pass) {
        let Some(history) = &mut self.journal.history else {
            return;
        };
        if pass != Pass::Repeated {
            history.follow(&self.state, Focus::on(self.state.tick));
        } else if let Some(edited) = history.edit_at(self.state.tick) {
            self.state = edited;
        }
    }

    /// Whether a seek is on its way to the latest tick, after which ticks take the user's input.
    pub(crate) fn is_returning(&self) -> bool {
        let is_to_last = |goal: Goal| goal.tick == self.journal.last_tick();
        !self.is_replay() && self.play.goal().is_some_and(is_to_last)
    }

    /// Whether the history has a tick before the present.
    pub(crate) fn can_step_back(&self) -> bool {
        let first = self.history().and_then(History::first);
        first.is_some_and(|first| first < self.state.tick)
    }

    /// One step of time running backwards. No resimulation may be [due now](Urgency::Now).
    pub(crate) fn step_back(&mut self) {
        let tick = self.state.tick - 1;
        if let Some(state) = self.history_mut().and_then(|it| it.fetch(tick)) {
            if self.state.is_cut {
                self.shown.continuity.interrupt();
            }
            self.jump_to(*state);
        }
        self.prefetch_ticks = MOST_PREFETCH_TICKS;
    }

    /// Whether [`Self::resimulate`] has anything to do, and how soon.
    pub(crate) fn resimulation(&self) -> Option<Urgency> {
        let (history, present) = (self.history()?, self.state.tick);
        match self.play {
            Play::Seeking { .. } => Some(Urgency::Now),
            Play::Rewinding { .. } => {
                history.next_needed(present)?;
                if history.has_keyframe(present - 1) {
                    (self.prefetch_ticks > 0).then_some(Urgency::WhenIdle)
                } else {
                    Some(Urgency::Now)
                }
            }
            _ => self.gap_in_trail().map(|_| Urgency::WhenIdle),
        }
    }

    /// Resimulates at most one tick: for a seek, for the next steps backwards, or for the trail of
    /// the viewer's body.
    pub(crate) fn resimulate(&mut self) -> Result<()> {
        self.clear_output();
        let done = match self.play {
            Play::Seeking { goal, .. } => self.approach(goal),
            Play::Rewinding { .. } => self.prefetch(),
            _ => self.extend_trail(),
        };
        self.drop_idle_seeks();
        done
    }

    fn approach(&mut self, goal: Goal) -> Result<()> {
        if let Some(state) = self.history_mut().and_then(|it| it.fetch(goal.tick)) {
            self.arrive(*state, goal);
            return Ok(());
        }
        let focus = self.focus();
        let Some(seek) = self.advance_seek(goal.tick)? else {
            return Ok(());
        };
        if seek.has_arrived() {
            self.arrive(*seek.state, goal);
            return Ok(());
        }
        let Some(history) = self.history_mut() else {
            return Ok(());
        };
        // Only a seek through a recording adds to the log.
        let adds_to_log = seek.state.tick == history.log.end;
        if adds_to_log && history.is_held_back_by(focus.present) {
            history.keep_scratch(&seek.state, focus);
            self.shown.continuity.interrupt();
            self.jump_to(*seek.state);
            return Ok(());
        }
        // A keyframe at each halfway point on the way is what steps back from the goal need.
        if history.next_needed(goal.tick + 1) == Some(seek.state.tick) {
            history.keep_scratch(&seek.state, focus);
        }
        history.suspend(seek);
        Ok(())
    }

    fn prefetch(&mut self) -> Result<()> {
        self.prefetch_ticks = self.prefetch_ticks.saturating_sub(1);
        let focus = self.focus();
        let Some(target) = self.history().and_then(|it| it.next_needed(focus.present)) else {
            return Ok(());
        };
        match (self.advance_seek(target)?, self.history_mut()) {
            (Some(seek), Some(history)) if seek.has_arrived() => {
                history.keep_scratch(&seek.state, focus);
            }
            (Some(seek), Some(history)) => history.suspend(seek),
            _ => {}
        }
        Ok(())
    }

    fn extend_trail(&mut self) -> Result<()> {
        let Some(target) = self.gap_in_trail() else {
            return Ok(());
        };
        if let (Some(seek), Some(history)) = (self.advance_seek(target)?, self.history_mut()) {
            history.suspend(seek);
        }
        Ok(())
    }

    /// Brings the nearest seek one tick closer to `target`, unless it is there. `None` if that tick
    /// failed, or if there is nothing to start from; the run's own seek is then over.
    fn advance_seek(&mut self, target: u64) -> Result<Option<Seek<G>>> {
        let focus = self.focus();
        let Some(mut seek) = self.history_mut().and_then(|it| it.seek(target, focus)) else {
            self.play.set_goal(None);
            return Ok(None);
        };
        if !seek.has_arrived() {
            let stepped = self.step_unseen(&mut seek.state, focus);
            if !matches!(stepped, Ok(true)) {
                return stepped.map(|_| None);
            }
        }
        self.viewer.follow(&seek.state);
        Ok(Some(seek))
    }

    /// Steps a seek's state with its recorded input, and says whether that worked.
    fn step_unseen(&mut self, state: &mut State<G>, focus: Focus) -> Result<bool> {
        let tick = state.tick + 1;
        let is_new = !self.journal.has_run(tick);
        let has_input = self.journal.read(tick);
        debug_assert!(has_input, "a seek's goal is within the known input");
        if let Err(cause) = self.journal.step(state, &mut self.output) {
            self.play.set_goal(None);
            return self.fail(tick, cause).map(|()| false);
        }
        self.release(Pass::Resimulated).filter(&mut self.output);
        if !is_new {
            return Ok(true);
        }
        if let Some(history) = self.history_mut() {
            history.follow(state, focus);
        }
        if let Err(divergence) = self.journal.check(state, self.waits_at_end) {
            self.play.set_goal(None);
            self.has_ended = true;
            return Err(divergence);
        }
        Ok(true)
    }

    fn arrive(&mut self, state: State<G>, goal: Goal) {
        self.play.set_goal(None);
        self.shown.continuity.interrupt();
        self.jump_to(state);
        self.viewer.save_scene_if_asked(&self.state);
        self.stop_at_own_pause();
        if goal.takes_over {
            self.take_over();
        }
        self.wait_if_at_end();
    }

    /// Makes `state` the present, and leaves in the output what sets sound and speed right for it.
    pub(super) fn jump_to(&mut self, state: State<G>) {
        self.clear_output();
        self.skip_input(&[]);
        self.journal.leave(&self.state);
        let old = std::mem::replace(&mut self.state, state);
        (self.state.loops).seek_from(&old.loops, &mut self.output.sounds.list);
        if self.state.time_scale != old.time_scale {
            let scale = self.state.time_scale.unwrap_or(1.0);
            self.output.controls.push(Control::TimeScale(scale));
        }
        self.mix_sound(Duration::ZERO);
        self.viewer.follow(&self.state);
        match catch_panic(|| Ok(self.state.game.status())) {
            Ok(status) => self.shown.status = status,
            Err(why) => warn(format_args!("the status at tick {} {why}", self.state.tick)),
        }
        self.shown.rewinds += 1;
    }

    /// A suspended seek holds as much memory as two keyframes, so none outlasts its use.
    fn drop_idle_seeks(&mut self) {
        let is_idle = !self.play.is_travelling() && self.gap_in_trail().is_none();
        if let Some(history) = self.history_mut().filter(|_| is_idle) {
            history.drop_seeks();
        }
    }

    fn focus(&self) -> Focus {
        let present = self.state.tick;
        let wanted = match self.play {
            Play::Seeking { goal, .. } => goal.tick,
            Play::Rewinding { .. } => present.saturating_sub(1),
            _ => present,
        };
        Focus { present, wanted }
    }

    /// The earliest tick that the trail of the viewer's body lacks.
    fn gap_in_trail(&self) -> Option<u64> {
        (self.viewer).gap_in_trail(self.history()?.first()?, self.state.tick)
    }

    pub(crate) fn rewind_status(&self) -> Option<RewindStatus> {
        let history = self.history()?;
        let progress = |goal: Goal| {
            let reached = history.nearest(goal.tick).unwrap_or(goal.start);
            reached.saturating_sub(goal.start) as f32 / (goal.tick - goal.start).max(1) as f32
        };
        Some(RewindStatus {
            first: history.first().unwrap_or(self.state.tick),
            last: self.journal.last_tick(),
            seeking: self.play.goal().map(progress),
            bytes: history.bytes(),
            is_replay: self.is_replay(),
            viewer_key: history.options.viewer_key,
        })
    }

    /// Chooses the body that the viewer inspects.
    pub(crate) fn select(&mut self, body: Option<BodyId>) {
        self.viewer.select(body, &self.state);
        self.shown.has_news = true;
    }

    /// Writes the world as a scene file, once any seek has arrived.
    pub(crate) fn save_scene(&mut self) {
        self.viewer.wants_scene = true;
        if self.play.goal().is_none() {
            self.viewer.save_scene_if_asked(&self.state);
        }
        self.shown.has_news = true;
    }

    /// What the viewer shows, if it is open. `number` must differ from call to call.
    pub(crate) fn inspect(&self, number: u64) -> Option<Inspection> {
        let status = self.viewer.is_open.then(|| self.rewind_status())??;
        Some((self.viewer).inspect(number, &self.state, &self.journal, status))
    }
}
