//! Keeps a client far enough ahead of its room's clock for its input to arrive in time, and no farther.

use std::time::Duration;

use crate::control::ConnectionState;
use crate::online::Client;
use crate::session::rooms::Pace;
use crate::time::Rate;

/// How far past the last final tick a client predicts. It then stands still.
const WINDOW: Duration = Duration::from_millis(750);
/// In seconds: a tick may begin a period or a frame after it is due, and a ping cannot show all jitter.
const FRAME: f64 = 1.0 / 60.0;
const JITTER: f64 = 0.004;
/// In seconds: how far a spectator stays behind the final ticks as they arrive, so that it need not guess.
const SPECTATOR_DELAY: f64 = 0.06;
/// A small error is steered out by this share of the speed at most, which is too little to see. It is
/// the most for an error of `FULL_STEERING` seconds.
const MOST_STEERING: f64 = 0.02;
const FULL_STEERING: f64 = 0.01;
/// With an error of more seconds than this, a client hurries or waits.
const FAR: f64 = 0.2;
const HURRY: f64 = 8.0;

#[derive(Debug)]
pub(super) struct Pacing {
    rate: Rate,
    /// [`WINDOW`] in ticks.
    pub window: u64,
    pub stalls: u64,
    is_stalled: bool,
    is_hurrying: bool,
    /// While a progress bar is shown, the tick at which that began.
    catching_up_from: Option<u64>,
    has_played: bool,
}

/// The ticks that a client's states have reached.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReachedTicks {
    pub confirmed: u64,
    pub predicted: Option<u64>,
    /// No tick may be predicted until this one is confirmed.
    pub failed_guess: u64,
}

impl Pacing {
    pub(super) fn new(rate: Rate) -> Self {
        Self {
            rate,
            window: rate.count(WINDOW).max(3),
            stalls: 0,
            is_stalled: false,
            is_hurrying: true,
            catching_up_from: None,
            has_played: false,
        }
    }

    /// The next tick is `due` at that time of ours.
    pub(super) fn decide(
        &mut self,
        client: &Client,
        reached: ReachedTicks,
        due: Duration,
    ) -> (Pace, ConnectionState) {
        let Some((present, lead)) = reached.predicted.zip(client.clock.lead) else {
            self.is_hurrying = true;
            return self.catch_up(client, reached);
        };
        (self.catching_up_from, self.has_played) = (None, true);
        let was_stalled = std::mem::replace(
            &mut self.is_stalled,
            present >= client.feed.last_final + self.window,
        );
        if self.is_stalled {
            self.stalls += u64::from(!was_stalled);
            self.is_hurrying = true;
            return (Pace::Hold, waiting_state(client));
        }
        let period = self.rate.period().as_secs_f64();
        let margin = if client
            .seats()
            .is_some_and(|(seats, _)| seats.iter().next().is_some())
        {
            period.max(FRAME) + JITTER
        } else {
            -client.clock.round_trip.as_secs_f64() - SPECTATOR_DELAY
        };
        let late = due.as_secs_f64() + lead + margin - self.rate.span(present + 1).as_secs_f64();
        self.is_hurrying = late > FAR.max(2.0 * period) || (self.is_hurrying && late > period);
        let pace = if self.is_hurrying {
            Pace::Play { speed: HURRY }
        } else if late < -FAR {
            Pace::Hold
        } else {
            Pace::Play {
                speed: 1.0 + MOST_STEERING * (late / FULL_STEERING).clamp(-1.0, 1.0),
            }
        };
        (pace, ConnectionState::Playing)
    }

    /// For a client that is not predicting.
    fn catch_up(&mut self, client: &Client, reached: ReachedTicks) -> (Pace, ConnectionState) {
        let ReachedTicks {
            confirmed,
            failed_guess,
            ..
        } = reached;
        let (feed, since) = (
            &client.feed,
            client.seats().map(|(_, since)| since.saturating_sub(1)),
        );
        let goal = feed.announced.max(since).unwrap_or(0).max(feed.last_final);
        if goal > confirmed + self.window {
            self.catching_up_from.get_or_insert(confirmed);
        }
        let state = match self.catching_up_from {
            Some(from) => {
                let percent = 100 * (confirmed - from) / (goal - from).max(1);
                ConnectionState::CatchingUp(percent as f32 / 100.0)
            }
            None if !self.has_played => ConnectionState::Connecting,
            None if client.is_connected => ConnectionState::Playing,
            None => ConnectionState::Reconnecting,
        };
        let can_predict =
            feed.is_up_to_date() && client.clock.lead.is_some() && confirmed >= failed_guess;
        let pace = if confirmed < feed.last_final || can_predict {
            Pace::CatchUp
        } else {
            Pace::Hold
        };
        (pace, state)
    }
}

fn waiting_state(client: &Client) -> ConnectionState {
    if client.is_connected {
        ConnectionState::Waiting
    } else {
        ConnectionState::Reconnecting
    }
}
