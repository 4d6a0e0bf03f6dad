//! Where an app's input comes from, and where it is recorded. The game can choose, and so can whoever
//! starts it, by a variable of the environment.

#[cfg(not(web))]
use std::path::PathBuf;

use crate::control::Control;
#[cfg(not(web))]
use crate::error::Error;
use crate::error::Result;
use crate::files::{Recorder, Recording};
use crate::session::Simulation;
use crate::sim::Game;

#[cfg(not(web))]
const REPLAY: &str = "TICKFRAME_REPLAY";
#[cfg(not(web))]
const RESUME: &str = "TICKFRAME_RESUME";

#[derive(Default)]
pub(super) struct InputSource {
    pub recorder: Option<Recorder>,
    pub recording: Option<Recording>,
    /// The file whose input runs before the user's, and which then records both.
    #[cfg(not(web))]
    resumed: Option<PathBuf>,
}

impl InputSource {
    /// A recording that the game itself plays stays, whatever the environment says.
    #[cfg(not(web))]
    pub(super) fn follow_environment(&mut self) -> Result<()> {
        let path_in = |name: &str| std::env::var_os(name).filter(|it| !it.is_empty());
        match (path_in(REPLAY), path_in(RESUME)) {
            _ if self.recording.is_some() => {}
            (Some(_), Some(_)) => {
                let problem = format!("cannot be set together with {RESUME}");
                return Err(Error::invalid(REPLAY, problem));
            }
            (Some(path), None) => {
                self.recording = Some(Recording::open(path)?);
                // The game may be about to record over the very file that it plays.
                self.recorder = None;
            }
            (None, path) => self.resumed = path.map(PathBuf::from),
        }
        Ok(())
    }

    /// The recording of a failure opens in the viewer. The seek runs into the failing tick, so it stops
    /// at the one before and shows the error.
    pub(super) fn start_replay<G: Game>(&mut self, simulation: &mut Simulation<G>) -> Result<()> {
        let Some(recording) = self.recording.take() else {
            return Ok(());
        };
        let failed_tick = recording.ends_in_failure().then(|| recording.ticks());
        simulation.replay(recording)?;
        let has_viewer = (simulation.rewind_status()).is_some_and(|it| it.viewer_key.is_some());
        // The app's own options come later, so they can choose another tick.
        if let Some(tick) = failed_tick.filter(|_| has_viewer) {
            simulation.session.control(Control::Paused(true))?;
            simulation.session.control(Control::Seek(tick))?;
            simulation.session.control(Control::Viewer(true))?;
        }
        Ok(())
    }

    /// This empties the file, so it waits until nothing else can keep the run from starting.
    pub(super) fn start_recording<G: Game>(self, simulation: &mut Simulation<G>) -> Result<()> {
        let is_live = !simulation.session.is_replay();
        let Some(recorder) = (self.recorder).or_else(|| is_live.then(Recorder::on_failure)) else {
            return Ok(());
        };
        #[cfg(not(web))]
        if let Some(path) = self.resumed {
            return simulation.resume(&path, recorder);
        }
        simulation.record(recorder)
    }
}
