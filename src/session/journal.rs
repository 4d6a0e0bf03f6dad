//! The input of a run, tick by tick: where it is read from, and where it is written down.

use super::release::Pass;
use super::source::Source;
use crate::error::{Error, Result};
use crate::files::RecordingWriter;
use crate::history::History;
use crate::sim::{self, Game, State, TickInput, TickOutput};

/// It holds no state of the game's, so it serves the present and a seek alike.
pub(super) struct Journal<G> {
    pub source: Source,
    /// `None` unless the run can be rewound.
    pub history: Option<Box<History<G>>>,
    pub recorder: Option<RecordingWriter>,
    /// That of the tick that ran last, or is about to.
    pub input: TickInput,
}

impl<G: Game> Journal<G> {
    pub(super) fn new() -> Self {
        Self {
            source: Source::Live,
            history: None,
            recorder: None,
            input: TickInput::default(),
        }
    }

    /// Whether `tick` has run before, so that its input is in the history.
    pub(super) fn has_run(&self, tick: u64) -> bool {
        (self.history.as_ref()).is_some_and(|history| tick <= history.log.end)
    }

    /// Why `tick` would run, as the next tick of the present.
    pub(super) fn pass_of(&self, tick: u64) -> Pass {
        match self.source {
            _ if self.has_run(tick) => Pass::Repeated,
            Source::Live => Pass::Live,
            Source::Recorded(_) => Pass::Recorded,
        }
    }

    /// The last tick whose input is known.
    pub(super) fn last_tick(&self) -> u64 {
        let logged = self.history.as_ref().map_or(0, |history| history.log.end);
        let recorded = self.source.replay().map_or(0, |replay| replay.last_tick());
        logged.max(recorded)
    }

    /// The first tick after `tick` with a press or a command.
    pub(super) fn next_press(&self, tick: u64) -> Option<u64> {
        match &self.source {
            Source::Live => self.history.as_ref()?.log.next_press(tick),
            Source::Recorded(replay) => replay.next_press(tick),
        }
    }

    /// Reads the input of `tick` from the history or the recording. Gives false if neither has it.
    pub(super) fn read(&mut self, tick: u64) -> bool {
        match (&self.history, &mut self.source) {
            (Some(history), _) if tick <= history.log.end => {
                history.log.read(tick, &mut self.input);
                true
            }
            (_, Source::Recorded(replay)) => replay.read(&mut self.input),
            (_, Source::Live) => false,
        }
    }

    /// Steps `state` with [`Self::input`]. A new tick is logged and recorded first, so that a
    /// recording leads to a failure in it.
    pub(super) fn step(
        &mut self,
        state: &mut State<G>,
        output: &mut TickOutput<G::Cue>,
    ) -> Result<()> {
        let tick = state.tick + 1;
        if self.has_run(tick) {
            return sim::step(state, &self.input, output);
        }
        if let Some(history) = &mut self.history {
            history.log.push(&self.input);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.before_tick(tick, &self.input);
        }
        sim::step(state, &self.input, output)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.after_tick(state);
        }
        Ok(())
    }

    /// Compares the state after a new tick with the recording's, and says whether this is the first
    /// to differ. That is an error unless the replay is unchecked or `goes_on`.
    pub(super) fn check(&mut self, state: &State<G>, goes_on: bool) -> Result<bool> {
        match &mut self.source {
            Source::Recorded(replay) if replay.divergence().is_none() => {
                replay.check(state, goes_on)?;
                Ok(replay.divergence().is_some())
            }
            _ => Ok(false),
        }
    }

    /// Forgets every tick after `state`, and takes the user's input from there on.
    pub(super) fn branch(&mut self, state: &State<G>) {
        if let Some(recorder) = &mut self.recorder {
            recorder.back(state);
        }
        if let Some(history) = &mut self.history {
            history.forget_after(state.tick);
        }
        self.source = Source::Live;
    }

    /// To be called before the run leaves `state`, by a seek or by ending. If that is the latest, a
    /// replay then checks it.
    pub(super) fn leave(&mut self, state: &State<G>) {
        let is_latest = !self.has_run(state.tick + 1);
        if let Some(recorder) = self.recorder.as_mut().filter(|_| is_latest) {
            recorder.check_last(state);
        }
    }

    /// Completes the recording, if there is one. It keeps any ticks after `state`.
    pub(super) fn finish(&mut self, state: &State<G>) -> Result<()> {
        self.leave(state);
        self.recorder.take().map_or(Ok(()), RecordingWriter::finish)
    }

    /// Keeps the recording up to `state` whatever comes next, and gives a line that says where, if there
    /// is anything to say.
    #[cfg(feature = "online")]
    pub(super) fn keep_recording(&mut self, state: &State<G>) -> String {
        self.leave(state);
        match self
            .recorder
            .as_ref()
            .map_or(Ok(None), RecordingWriter::keep)
        {
            Ok(Some(path)) => format!("\nThe recording is in {}", path.display()),
            Ok(None) => String::new(),
            Err(why) => format!("\nThere is no recording: {why}"),
        }
    }

    /// Ends the recording inside `tick`, and gives the error that says where it is.
    pub(super) fn fail(&mut self, tick: u64, cause: Error) -> Error {
        let written = self.recorder.take().map_or(Ok(None), RecordingWriter::fail);
        let (recording, unrecorded) = match written {
            Ok(path) => (path, None),
            Err(why) => (None, Some(Box::new(why))),
        };
        Error::Tick {
            tick,
            cause: Box::new(cause),
            recording,
            unrecorded,
        }
    }
}
