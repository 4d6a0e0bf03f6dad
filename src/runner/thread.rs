//! The physics thread: a thin driver that gives the ticker real time.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::ticker::{Next, Ticker};
use crate::link::Shared;
use crate::sim::Game;
use crate::time::Instant;

/// A parked thread's timer is coarse on Windows, so the end of each wait is a sleep, which is not.
/// Parking before that lets a stop or a control cut a long wait short.
const SLEEP_LAST: Duration = Duration::from_millis(40);

pub(super) struct PhysicsThread<G: Game> {
    handle: JoinHandle<()>,
    /// Holds the ticker before the thread takes it, and after the thread has done.
    ticker: Shared<Option<Box<Ticker<G>>>>,
}

impl<G: Game> PhysicsThread<G> {
    /// Hands the ticker back if no thread can be started.
    pub(super) fn spawn(
        ticker: Box<Ticker<G>>,
        start: Instant,
    ) -> Result<Self, Option<Box<Ticker<G>>>> {
        let ticker = Shared::new(Some(ticker));
        let slot = ticker.clone();
        let spawned = thread::Builder::new()
            .name("physics".to_owned())
            .spawn(move || {
                if let Some(mut ticker) = slot.with(Option::take) {
                    ticker.port.set_thread(Some(thread::current()));
                    drive(&mut ticker, start);
                    ticker.port.set_thread(None);
                    slot.with(|slot| *slot = Some(ticker));
                }
            });
        match spawned {
            Ok(handle) => Ok(Self { handle, ticker }),
            Err(_) => Err(ticker.with(Option::take)),
        }
    }

    /// Makes the thread look at its mailbox, if it is at rest or has long to wait.
    pub(super) fn nudge(&self) {
        self.handle.thread().unpark();
    }

    pub(super) fn is_finished(&self) -> bool {
        self.handle.is_finished()
    }

    /// Whether the thread finished within `patience`.
    pub(super) fn wait(&self, patience: Duration) -> bool {
        let began = Instant::now();
        while !self.is_finished() && began.elapsed() < patience {
            thread::sleep((began.elapsed() / 4).max(Duration::from_micros(50)));
        }
        self.is_finished()
    }

    /// There is no ticker if the thread panicked outside a tick: in a callback, or in a clone of
    /// the game's status.
    pub(super) fn join(self) -> Option<Box<Ticker<G>>> {
        self.handle.join().ok()?;
        self.ticker.with(Option::take)
    }
}

fn drive<G: Game>(ticker: &mut Ticker<G>, start: Instant) {
    loop {
        let now = start.elapsed();
        match ticker.next_on_thread(now) {
            Next::Run(job) => {
                ticker.run(job);
                ticker.complete(job, now, start.elapsed());
            }
            Next::Wait(until) if until - now > SLEEP_LAST => {
                thread::park_timeout(until - now - SLEEP_LAST / 2);
            }
            Next::Wait(until) => thread::sleep(until.saturating_sub(start.elapsed())),
            Next::Rest(Some(until)) => thread::park_timeout(until.saturating_sub(now)),
            Next::Rest(None) => thread::park(),
            Next::HandOver | Next::Stop => return,
        }
    }
}
