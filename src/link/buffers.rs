//! The link: buffers go one way, dropping the oldest, and come back to be filled again.
//!
//! No call here blocks or allocates. The sender never learns that the receiver has gone, so
//! stopping needs a signal of its own.

use std::sync::Arc;

use crossbeam_channel::{TrySendError, bounded};
use crossbeam_utils::atomic::AtomicCell;

/// How many snapshots the channel holds.
const CAPACITY: usize = 4;
/// More than can be in use at once, so a returned buffer is never thrown away.
const RETURN_CAPACITY: usize = 32;

/// How snapshots reach the picture. Neither kind ever makes the physics wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Link {
    /// A queue of four that drops the oldest, so a frame sees the ticks since the one before.
    #[default]
    Channel,
    /// A triple buffer, which holds only the newest. It needs the least memory.
    Triple,
}

enum Carrier<T> {
    /// Both sides hold both ends: the sender takes the oldest out to make room.
    Channel(
        crossbeam_channel::Sender<Box<T>>,
        crossbeam_channel::Receiver<Box<T>>,
    ),
    /// The middle buffer of three, exchanged by one atomic swap of a pointer.
    Triple(AtomicCell<Option<Box<T>>>),
}

pub(crate) struct Sender<T> {
    carrier: Arc<Carrier<T>>,
    returned: crossbeam_channel::Receiver<Box<T>>,
    spare: Option<Box<T>>,
    dropped: u64,
}

pub(crate) struct Receiver<T> {
    carrier: Arc<Carrier<T>>,
    returns: crossbeam_channel::Sender<Box<T>>,
}

pub(crate) fn connect<T>(link: Link) -> (Sender<T>, Receiver<T>) {
    let carrier = Arc::new(match link {
        Link::Channel => {
            let (tail, head) = bounded(CAPACITY);
            Carrier::Channel(tail, head)
        }
        Link::Triple => Carrier::Triple(AtomicCell::new(None)),
    });
    let (returns, returned) = bounded(RETURN_CAPACITY);
    let sender = Sender {
        carrier: Arc::clone(&carrier),
        returned,
        spare: None,
        dropped: 0,
    };
    (sender, Receiver { carrier, returns })
}

impl<T> Sender<T> {
    /// A used buffer to fill, if there is one.
    pub(crate) fn recycled(&mut self) -> Option<Box<T>> {
        self.spare.take().or_else(|| self.returned.try_recv().ok())
    }

    /// Returns how many buffers now wait for the receiver.
    pub(crate) fn send(&mut self, mut buffer: Box<T>) -> usize {
        let (stale, queued) = match &*self.carrier {
            Carrier::Triple(middle) => (middle.swap(Some(buffer)), 1),
            Carrier::Channel(tail, head) => {
                let mut stale = None;
                // With one sender, a second try finds room whoever took the oldest.
                while let Err(TrySendError::Full(refused)) = tail.try_send(buffer) {
                    buffer = refused;
                    stale = stale.or_else(|| head.try_recv().ok());
                }
                (stale, tail.len().max(1))
            }
        };
        if stale.is_some() {
            self.dropped += 1;
            self.spare = stale;
        }
        queued
    }

    /// Counts those that were dropped on their way here.
    #[cfg(any(worker, test))]
    pub(crate) fn count_dropped(&mut self, count: u64) {
        self.dropped += count;
    }

    pub(crate) fn dropped(&self) -> u64 {
        self.dropped
    }
}

impl<T> Receiver<T> {
    /// What is waiting, oldest first. It ends even if the sender is the faster of the two.
    pub(crate) fn drain(&self) -> impl Iterator<Item = Box<T>> {
        let next = || match &*self.carrier {
            Carrier::Channel(_, head) => head.try_recv().ok(),
            Carrier::Triple(middle) => middle.take(),
        };
        std::iter::from_fn(next).take(CAPACITY)
    }

    pub(crate) fn recycle(&self, buffer: Box<T>) {
        // It fails only once the sender has gone, and then the buffer is of no use.
        self.returns.try_send(buffer).ok();
    }
}
