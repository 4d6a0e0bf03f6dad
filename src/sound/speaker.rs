//! The ticks' handle on the sound device. Orders go straight from a tick to the mixer, and do not
//! wait for a frame.
//!
//! An output starts with the first sound. It plays while there is something to hear, and otherwise
//! sleeps.

use std::time::Duration;

use super::order::{MixSettings, Order};
use super::output::Output;
use super::playhead::Lateness;
use crate::time::Instant;

/// Lateness is remembered for one to two of these.
const LATENESS_WINDOW: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Speaker {
    start: Instant,
    output: Option<Output>,
    /// The one that was last sent.
    mix_settings: Option<MixSettings>,
    lateness: RecentLateness,
}

/// The worst lateness of the ticks in the current window of time, and in the one before.
#[derive(Debug, Default)]
struct RecentLateness {
    current: Option<Lateness>,
    previous: Option<Lateness>,
    window_end: Duration,
}

impl Speaker {
    /// The times of orders count from `start`.
    pub(crate) fn new(start: Instant) -> Self {
        Self {
            start,
            output: None,
            mix_settings: None,
            lateness: RecentLateness::default(),
        }
    }

    /// A tick that was `due`, and whose orders are for `at`, has ended `now`, or up to `hold` later.
    pub(crate) fn note_tick(&mut self, due: Duration, at: Duration, now: Duration, hold: Duration) {
        let recent = &mut self.lateness;
        if now >= recent.window_end {
            recent.previous = recent.current.take();
            recent.window_end = now + LATENESS_WINDOW;
        }
        let since = |then: Duration| now.as_secs_f64() - then.as_secs_f64();
        recent.current = worse(
            recent.current,
            Some(Lateness {
                orders: since(at) + hold.as_secs_f64(),
                picture: since(due),
            }),
        );
    }

    /// Whether it has ever had a sound to play.
    pub(crate) fn has_begun(&self) -> bool {
        self.output.is_some()
    }

    pub(crate) fn post(&mut self, at: Duration, mix_settings: MixSettings, orders: &[Order]) {
        if self.output.is_none() {
            self.output = Output::start(self.start);
        }
        let Some(output) = &mut self.output else {
            return;
        };
        // A camera that moves is no reason to wake the output.
        let unmoved = |last: MixSettings| {
            MixSettings {
                listener: last.listener,
                half_view: last.half_view,
                ..mix_settings
            } == last
        };
        if orders.is_empty() && output.is_asleep() && self.mix_settings.is_some_and(unmoved) {
            return;
        }
        let new_room = (self.mix_settings.replace(mix_settings) != Some(mix_settings))
            .then_some(Order::MixSettings(mix_settings));
        let lateness = worse(self.lateness.current, self.lateness.previous).unwrap_or_default();
        output.send(at, lateness, new_room.iter().chain(orders));
    }
}

fn worse(a: Option<Lateness>, b: Option<Lateness>) -> Option<Lateness> {
    a.into_iter().chain(b).reduce(|a, b| Lateness {
        orders: a.orders.max(b.orders),
        picture: a.picture.max(b.picture),
    })
}
