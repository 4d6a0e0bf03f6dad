//! Going on from where a recorded run ended, with code that may have changed since.

use super::play::Play;
use super::present::Session;
use super::release::Pass;
use super::source::Source;
use crate::error::Result;
use crate::files::{Recording, Replay};
use crate::input::Input;
use crate::sim::Game;

impl<G: Game> Session<G> {
    /// Runs all of `recording` at once and unseen, whatever its hashes say, and then takes the user's
    /// input. The ticks go into the history and the recorder, as if they had been played.
    pub(crate) fn resume(&mut self, recording: Recording) -> Result<()> {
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
