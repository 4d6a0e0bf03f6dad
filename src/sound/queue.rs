//! Carries orders from the ticks to the device mixer, which never waits for them.
//!
//! Orders travel in batches of whole ticks, so a sound never starts without its settings. Each
//! batch's buffer is sent back to be used again, so the device mixer frees none.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rtrb::{Consumer, Producer, RingBuffer};

use super::mixer::{Mixer, Scheduled};
use super::order::{Change, Order};
use super::playhead::Lateness;
use super::reloads::Reloads;
use super::streaming::{self, Prefetcher};

/// Batches that can be on their way. With all of them in use, orders wait in the backlog.
const BATCHES: usize = 64;
/// While opening a device hangs, only stops and seeks join a backlog of this many orders.
const LONGEST_BACKLOG: usize = 1 << 16;

/// The ticks and the output share the sending end. The device's callback never touches it.
pub(super) type SharedSender = Arc<Mutex<Sender>>;

#[derive(Debug)]
struct OrderBatch {
    orders: Vec<Scheduled>,
    lateness: Lateness,
}

#[derive(Debug)]
pub(super) struct Sender {
    backlog: Vec<Scheduled>,
    batches: Producer<OrderBatch>,
    buffers: Consumer<Vec<Scheduled>>,
    pub lateness: Lateness,
    /// One for each streamed sound that has been ordered, until the output takes it over.
    pub prefetchers: Vec<Prefetcher>,
    reloads: Reloads,
    /// The output waits to be woken.
    #[cfg(not(web))]
    pub asleep: bool,
    /// The run has ended.
    #[cfg(not(web))]
    pub closed: bool,
}

#[derive(Debug)]
pub(super) struct Receiver {
    batches: Consumer<OrderBatch>,
    buffers: Producer<Vec<Scheduled>>,
    /// That of the latest batch.
    pub lateness: Lateness,
}

pub(super) fn channel() -> (SharedSender, Receiver) {
    let (batches_in, batches_out) = RingBuffer::new(BATCHES);
    let (mut buffers_in, buffers_out) = RingBuffer::new(BATCHES);
    // There are as many buffers as either ring has slots, so no later push can fail.
    while buffers_in.push(Vec::new()).is_ok() {}
    let sender = Sender {
        backlog: Vec::new(),
        batches: batches_in,
        buffers: buffers_out,
        lateness: Lateness::default(),
        prefetchers: Vec::new(),
        reloads: Reloads::default(),
        #[cfg(not(web))]
        asleep: false,
        #[cfg(not(web))]
        closed: false,
    };
    let receiver = Receiver {
        batches: batches_out,
        buffers: buffers_in,
        lateness: Lateness::default(),
    };
    (Arc::new(Mutex::new(sender)), receiver)
}

impl Sender {
    /// Sends one tick's orders, which are due `at` that time.
    pub(super) fn send<'a>(&mut self, at: Duration, orders: impl IntoIterator<Item = &'a Order>) {
        let has_room = self.backlog.len() < LONGEST_BACKLOG;
        for order in orders.into_iter().filter(|it| has_room || must_arrive(it)) {
            let order = self.reloads.update(order.clone());
            let chunks = order.tail().map(|tail| {
                let (prefetcher, chunks) = streaming::prefetch(tail);
                self.prefetchers.push(prefetcher);
                chunks
            });
            self.backlog.push(Scheduled { at, order, chunks });
        }
        // Even a batch with no orders brings the lateness up to date.
        self.send_batch();
    }

    /// Sends the sounds that have been saved again, and any backlog, if there is room for it now.
    pub(super) fn flush(&mut self) {
        let replacements = self.reloads.replacements();
        if !replacements.is_empty() {
            self.send(Duration::ZERO, &replacements);
        } else if !self.backlog.is_empty() {
            self.send_batch();
        }
    }

    /// Whether the device mixer has received every order.
    #[cfg(not(web))]
    pub(super) fn is_empty(&self) -> bool {
        self.backlog.is_empty() && self.buffers.slots() == BATCHES
    }

    fn send_batch(&mut self) {
        if let Ok(buffer) = self.buffers.pop() {
            let orders = std::mem::replace(&mut self.backlog, buffer);
            let lateness = self.lateness;
            _ = self.batches.push(OrderBatch { orders, lateness });
        }
    }
}

impl Receiver {
    /// Moves the orders that have arrived to `mixer`.
    pub(super) fn deliver(&mut self, mixer: &mut Mixer) {
        while let Ok(mut batch) = self.batches.pop() {
            batch.orders.drain(..).for_each(|it| mixer.schedule(it));
            self.lateness = batch.lateness;
            _ = self.buffers.push(batch.orders);
        }
    }
}

/// Whether losing `order` could leave a loop playing, or silent, for good.
fn must_arrive(order: &Order) -> bool {
    match order {
        Order::MixSettings(_) | Order::Seek | Order::Restore(..) | Order::Replace(_) => true,
        Order::Change(_, change) => matches!(change, Change::Stop | Change::Volume { to: 0.0, .. }),
        Order::Start(..) => false,
    }
}
