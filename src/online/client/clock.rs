//! How a client's time relates to its room's.

use std::collections::VecDeque;
use std::time::Duration;

/// The estimates are of this many of the latest pings.
const MEMORY: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Clock {
    pings: VecDeque<Ping>,
    /// What to add to our time for the room's time at which a message sent now has most likely arrived.
    /// It needs no guess of how a round trip divides.
    pub lead: Option<f64>,
    pub round_trip: Duration,
}

/// In seconds.
#[derive(Debug)]
struct Ping {
    /// The room's time at its arrival, less ours at its start.
    lead: f64,
    round_trip: f64,
}

impl Clock {
    /// `arrived` is the room's time, and the other two are ours.
    pub(super) fn note_ping(&mut self, sent: Duration, arrived: Duration, answered: Duration) {
        if self.pings.len() == MEMORY {
            self.pings.pop_front();
        }
        self.pings.push_back(Ping {
            lead: arrived.as_secs_f64() - sent.as_secs_f64(),
            round_trip: answered.saturating_sub(sent).as_secs_f64(),
        });
        self.lead = Some(self.quantile(|ping| ping.lead, 0.75));
        self.round_trip = Duration::from_secs_f64(self.quantile(|ping| ping.round_trip, 0.5));
    }

    /// A new connection may take another route, or follow a sleep in which our clock stood still.
    pub(super) fn forget_pings(&mut self) {
        self.pings.clear();
    }

    fn quantile(&self, value: fn(&Ping) -> f64, share: f64) -> f64 {
        let mut values = Vec::from_iter(self.pings.iter().map(value));
        values.sort_by(f64::total_cmp);
        values[((values.len() - 1) as f64 * share) as usize]
    }
}
