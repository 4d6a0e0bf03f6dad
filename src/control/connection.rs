//! How a run stands with its room.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::input::{Player, PlayerSet};

/// How a run stands with its room. Counts are since it joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Connection {
    /// The room's URL.
    pub url: Arc<str>,
    /// Whether the game goes on, or what it waits for.
    pub state: ConnectionState,
    /// To the relay and back: the median of the last three seconds.
    pub round_trip: Duration,
    /// How often a guess of the others' input was wrong, and was corrected.
    pub rollbacks: u64,
    /// How many ticks were run again for that.
    pub ticks_rerun: u64,
    /// How often the game has stood still, because the relay had not been heard for too long.
    pub stalls: u64,
    /// With WebSocket's headers, and without those of TLS and TCP.
    pub bytes_sent: u64,
    /// If two machines of the room have come to different states, a message that says so, and where this
    /// one's recording is. The run goes on.
    pub desync: Option<Arc<str>>,
    pub(crate) local: PlayerSet,
    pub(crate) seated: PlayerSet,
}

/// Whether an online game goes on, or what it waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ConnectionState {
    /// The relay has not answered yet.
    Connecting,
    /// It runs the ticks that it has missed, and has done this share of them, from 0 to 1.
    CatchingUp(f32),
    /// The game goes on.
    Playing,
    /// The game stands still until the relay is heard again.
    Waiting,
    /// The same, while a connection that has dropped is made again. The seats are kept.
    Reconnecting,
    /// It was refused or has lost the room for good, for this reason.
    Failed(Arc<str>),
}

impl Connection {
    /// The room's code, which is the end of its URL.
    pub fn code(&self) -> &str {
        last_segment(&self.url)
    }

    #[cfg(feature = "online")]
    pub(crate) fn new(url: Arc<str>) -> Self {
        Self {
            url,
            state: ConnectionState::Connecting,
            round_trip: Duration::ZERO,
            rollbacks: 0,
            ticks_rerun: 0,
            stalls: 0,
            bytes_sent: 0,
            desync: None,
            local: PlayerSet::default(),
            seated: PlayerSet::default(),
        }
    }

    /// The same, without what changes all the time.
    pub(crate) fn without_counts(&self) -> Self {
        Self {
            round_trip: Duration::ZERO,
            rollbacks: 0,
            ticks_rerun: 0,
            bytes_sent: 0,
            ..self.clone()
        }
    }

    /// Everyone who has a seat, in order.
    pub fn players(&self) -> impl Iterator<Item = Player> + Clone + use<> {
        self.seated.iter()
    }
}

/// Of a room's URL or of its path, that is the room's code.
pub(crate) fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
