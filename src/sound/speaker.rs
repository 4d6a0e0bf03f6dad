//! Takes orders from the ticks to the device, past the frames.
//!
//! An output starts with the first sound. It plays while there is something to hear, and otherwise
//! sleeps. A tick only ever takes the lock of the inbox, to add to it.

use std::time::Duration;

use super::deck::Link;
use super::order::{Change, Order, Room};
use super::output::Output;
use super::playhead::Lateness;
use crate::time::Instant;

/// Lateness is remembered for one to two of these.
const LATENESS_WINDOW: Duration = Duration::from_secs(1);
/// While opening a device hangs, only stops and seeks are added beyond this many.
const MOST_ORDERS: usize = 1 << 16;

/// The ticks' end.
#[derive(Debug)]
pub(crate) struct Speaker {
    start: Instant,
    link: Option<(Link, Output)>,
    room: Option<Room>,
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
            link: None,
            room: None,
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
        self.link.is_some()
    }

    pub(crate) fn post(&mut self, at: Duration, room: Room, orders: &[Order]) {
        if self.link.is_none() {
            let link = Link::new(self.start);
            self.link = Output::start(link.clone()).map(|output| (link, output));
        }
        let Some((link, output)) = &self.link else {
            return;
        };
        let mut inbox = link.inbox();
        inbox.lateness = worse(self.lateness.current, self.lateness.previous).unwrap_or_default();
        // A camera that moves is no reason to wake the output.
        let unmoved = |last: Room| {
            Room {
                listener: last.listener,
                half_view: last.half_view,
                ..room
            } == last
        };
        if orders.is_empty() && inbox.asleep && self.room.is_some_and(unmoved) {
            return;
        }
        if self.room.replace(room) != Some(room) {
            inbox.orders.push((at, Order::Room(room)));
        }
        let has_room = inbox.orders.len() < MOST_ORDERS;
        let is_kept = |order: &&Order| {
            has_room
                || matches!(
                    order,
                    Order::Change(_, Change::Stop | Change::Volume { to: 0.0, .. })
                        | Order::Seek { .. }
                        | Order::Restore(..)
                )
        };
        (inbox.orders).extend(
            orders
                .iter()
                .filter(is_kept)
                .map(|order| (at, order.clone())),
        );
        if std::mem::take(&mut inbox.asleep) {
            output.wake();
        }
    }
}

fn worse(a: Option<Lateness>, b: Option<Lateness>) -> Option<Lateness> {
    a.into_iter().chain(b).reduce(|a, b| Lateness {
        orders: a.orders.max(b.orders),
        picture: a.picture.max(b.picture),
    })
}
