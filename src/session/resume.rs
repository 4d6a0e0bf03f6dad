//! Going on from where a recorded run ended, with code that may have changed since.

use std::path::Path;

use super::Simulation;
use super::play::Play;
use super::present::Session;
use super::release::Pass;
use super::source::Source;
use crate::error::{Error, Result, warn};
use crate::files::{Recorder, Recording, Replay};
use crate::input::Input;
use crate::sim::Game;

impl<G: Game> Simulation<G> {
    /// Runs the input that is in the file at `path`, if it has any, and records the whole run there
    /// in place of where `recorder` would.
    pub(crate) fn resume(&mut self, path: &Path, recorder: Recorder) -> Result<()> {
        if self.session.is_in_room() {
            let problem = "cannot be resumed in a room, which has a past of its own";
            return Err(Error::file(path, problem));
        }
        let (in_memory, file) = recorder.redirect(path)?;
        let last_run = file.recording()?;
        self.record(in_memory)?;
        if let Some(recorder) = &self.session.journal.recorder {
            recorder.raise_memory_limit();
        }
        if let Some(recording) = last_run {
            self.session.resume(recording).inspect_err(|_| {
                let path = path.display();
                warn(format_args!(
                    "the input in {path} leads to a failure; that file is unchanged"
                ));
            })?;
        }
        // Only now is the last run overwritten, so code that fails on the way does not cost it.
        let recorder = self.session.journal.recorder.as_mut();
        recorder.map_or(Ok(()), |recorder| recorder.write_to(file))
    }
}

impl<G: Game> Session<G> {
    /// Runs all of `recording` at once and unseen, whatever its hashes say, and then takes the user's
    /// input. The ticks go into the history and the recorder, as if they had been played.
    fn resume(&mut self, recording: Recording) -> Result<()> {
        let replay = Replay::start(recording.unchecked(), &self.state)?;
        self.journal.source = Source::Recorded(Box::new(replay));
        while self.journal.read(self.state.tick + 1) {
            if let Err(cause) = self.resume_tick() {
                return Err(self.journal.fail(self.state.tick, cause));
            }
        }
        self.journal.source = Source::Live;
        // What the recording holds down is not what the user does.
        self.inbox.devices = Some(Input::default());
        self.play = Play::Playing;
        self.stop_at_own_pause();
        Ok(())
    }

    fn resume_tick(&mut self) -> Result<()> {
        self.journal.step(&mut self.state, &mut self.output)?;
        self.follow_pause();
        self.release(Pass::Resimulated).filter(&mut self.output);
        self.follow_history(Pass::Recorded);
        self.show_tick()
    }

    /// A game that has paused itself expects to be paused when it is handed over.
    fn follow_pause(&mut self) {
        self.play = Play::Playing;
        if self.state.dt.is_zero() {
            self.play.stop();
        }
        for control in &self.output.controls {
            self.play.apply_pause(*control);
        }
        self.note_own_pause();
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::control::Control;
    use crate::files::Recorder;
    use crate::input::{InputEvent, Key};
    use crate::session::Simulation;
    use crate::sim::FnGame;
    use crate::world::World;

    /// A game that pauses on P and quits on Q.
    fn resumed(path: &Path) -> Simulation<FnGame> {
        let mut game = Simulation::from_fn(World::new(), |tick| {
            if tick.input.pressed(Key::P) {
                tick.control(Control::TogglePause)?;
            }
            if tick.input.pressed(Key::Q) {
                tick.quit();
            }
            Ok(())
        });
        game.resume(path, Recorder::on_failure()).unwrap();
        game
    }

    #[test]
    fn a_resumed_game_keeps_its_own_pause_and_does_not_quit_again() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("last.tfr");
        for (run, is_paused) in [(0, false), (1, true), (2, false), (3, true)] {
            let mut game = resumed(&path);
            let state = (game.ticks(), game.session.play.is_paused());
            assert_eq!((state, game.is_finished()), ((2 * run, is_paused), false));
            for key in [Key::P, Key::Q] {
                let tap = [InputEvent::KeyDown(key), InputEvent::KeyUp(key)];
                game.step(&tap).unwrap();
            }
            assert!(game.is_finished());
            game.finish().unwrap();
        }
    }
}
