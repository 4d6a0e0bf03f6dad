//! What the page and its worker say to each other.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::changes::SnapshotChanges;
use crate::control::Request;
use crate::error::Error;
use crate::input::{Rumble, Saves};
use crate::runner::cue_queue::CueQueue;
use crate::runner::message::RunState;
use crate::runner::report::TicksReport;
use crate::sample::Packet;
use crate::sim::Game;
use crate::time::Forecast;

/// A game whose status and cues can cross.
pub(crate) trait Crosses:
    Game<Status: Serialize + DeserializeOwned, Cue: Serialize + DeserializeOwned>
{
}

impl<G: Game<Status: Serialize + DeserializeOwned, Cue: Serialize + DeserializeOwned>> Crosses
    for G
{
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ToWorker {
    /// How many updates have arrived since the last such message.
    pub acknowledged: usize,
    pub requests: Vec<Request>,
    pub forecast: Option<Forecast>,
}

/// All that has happened in the worker since the last update.
#[derive(Serialize, Deserialize)]
pub(super) struct Update<S, C> {
    /// How many more of the page's messages it accounts for.
    pub acknowledged: usize,
    pub state: RunState,
    pub cues: CueQueue<C>,
    pub rumbles: CueQueue<Rumble>,
    /// For the store, which only the page can write.
    pub saves: Saves,
    /// A packet crosses without its snapshot.
    pub packets: Vec<(Box<Packet<S>>, SnapshotChanges)>,
    pub snapshots_dropped: u64,
}

/// The worker's last message. It has no shared values, so it can be sent in the middle of a panic.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    pub failure: Option<String>,
    pub saves: Saves,
    pub ticks_report: Option<TicksReport>,
}

/// The engine's own types always cross, so the cause is in the game's.
pub(super) fn cannot_cross(cause: postcard::Error) -> Error {
    let problem = format!(
        "cannot cross from the worker to the page: {cause}. serde's `flatten`, `untagged`, `tag` and \
         `skip_serializing_if` cannot be used in them"
    );
    Error::invalid("the game's status or cue", problem)
}
