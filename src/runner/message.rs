//! All that the two sides of a runner say to each other, besides snapshots. It is plain data that
//! reaches into neither side, so a browser's worker can be sent the same.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::control::{Request, Settings};
use crate::input::{Rumble, Save, Saved};
use crate::sample::Cues;
use crate::time::Forecast;

/// From the frames' side: what has been asked since the last such message.
#[derive(Debug, Default)]
pub(super) struct ToSession {
    /// Controls come first, so that input which follows a seek or a take-over meets its result.
    pub requests: Vec<Request>,
    /// When the next frames will be, unless that cannot be foretold.
    pub forecast: Option<Forecast>,
}

/// To the frames' side. It accounts for every [`ToSession`] that the session has taken.
#[derive(Debug)]
pub(super) struct FromSession<C> {
    pub state: RunState,
    /// What ticks have emitted since the last such message.
    pub cues: Cues<C>,
    pub rumbles: Cues<Rumble>,
    /// The place of those ticks on the timeline.
    pub at: Duration,
    /// Whether the run has left the ticks of all earlier cues, by a seek or a step back.
    pub has_rewound: bool,
}

/// How a run stands. Each one replaces the last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct RunState {
    pub settings: Settings,
    pub saved: Saved,
    pub save_error: Option<Arc<str>>,
    /// The last tick that ran to its end.
    pub tick: u64,
    /// How many commands wait in the session for a tick.
    pub commands_waiting: usize,
    /// How much input the session's side has had no room for.
    pub input_dropped: u64,
    pub is_in_room: bool,
    /// No more ticks will run.
    pub has_ended: bool,
}

impl RunState {
    /// Applies what will come of a request that is on its way to the session.
    pub(super) fn anticipate(&mut self, request: &Request) {
        match request {
            Request::Control(control) => self.settings.apply(*control),
            Request::Save(save) => self.anticipate_save(save),
            Request::Message(_) => self.commands_waiting += 1,
            _ => {}
        }
    }

    pub(super) fn anticipate_save(&mut self, save: &Save) {
        // If it is one value too many by now, the session says so.
        self.saved.apply(save).ok();
    }
}
