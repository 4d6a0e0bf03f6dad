//! Takes orders from the ticks to the device, past the frames.
//!
//! A thread starts with the first sound. It keeps a stream open while there is something to hear,
//! and otherwise sleeps. With no device it mixes into nothing, so that sounds are at the right place
//! when one comes. A tick only ever takes the lock of the inbox, to add to it.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::clip::Stereo;
use super::device::{self, Source};
use super::mixer::Mixer;
use super::order::{Change, Order, Room};
use super::playhead::{Block, Lateness, Playhead};
use crate::error::warn;

/// The stream stays open through this much silence, so that a beat keeps its time.
const HOLD_OPEN: Duration = Duration::from_millis(1500);
/// How often the thread looks at a stream, or mixes into nothing.
const CHECK_EVERY: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// A stream that has asked for nothing for this long is taken as lost.
const STALLED: Duration = Duration::from_secs(3);
/// So is one that reports a failure after asking for nothing for this long.
const FAILING: Duration = Duration::from_millis(500);
/// When the run ends, its last sounds get this long.
const LINGER: Duration = Duration::from_millis(300);
/// Lateness is remembered for one to two of these.
const MEMORY: Duration = Duration::from_secs(1);
/// While opening a device hangs, only orders to stop are added beyond this many.
const MOST_ORDERS: usize = 1 << 16;
/// Nobody hears what is mixed with no device, so a low rate does.
const UNHEARD_RATE: u32 = 4000;

/// The ticks' end.
#[derive(Debug)]
pub(crate) struct Speaker {
    start: Instant,
    link: Option<(Link, JoinHandle<()>)>,
    room: Option<Room>,
    /// The worst of this stretch and of the one before, and when this one ends.
    lateness: ([Option<Lateness>; 2], Duration),
}

#[derive(Clone, Debug)]
struct Link(Arc<(Mutex<Inbox>, Mutex<Deck>)>);

#[derive(Debug, Default)]
struct Inbox {
    orders: Vec<(Duration, Order)>,
    lateness: Lateness,
    /// The thread waits to be woken.
    asleep: bool,
    closed: bool,
}

/// What the stream's callback works with while there is one, and otherwise the thread.
#[derive(Debug)]
struct Deck {
    start: Instant,
    mixer: Mixer,
    playhead: Option<Playhead>,
    /// Emptied, and swapped for the inbox's.
    spare: Vec<(Duration, Order)>,
    last_filled: Duration,
    last_heard: Duration,
    lost: Option<String>,
    thread: Option<thread::Thread>,
}

impl Speaker {
    /// The times of orders count from `start`.
    pub(crate) fn new(start: Instant) -> Self {
        Self {
            start,
            link: None,
            room: None,
            lateness: ([None; 2], Duration::ZERO),
        }
    }

    /// A tick that was `due`, and whose orders are for `at`, has ended `now`, or up to `hold` later.
    pub(crate) fn note_tick(&mut self, due: Duration, at: Duration, now: Duration, hold: Duration) {
        let (worst, until) = &mut self.lateness;
        if now >= *until {
            (*worst, *until) = ([None, worst[0]], now + MEMORY);
        }
        let since = |then: Duration| now.as_secs_f64() - then.as_secs_f64();
        worst[0] = worse(
            worst[0],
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
            self.link = spawn(self.start);
        }
        let Some((link, thread)) = &self.link else {
            return;
        };
        let mut inbox = link.0.0.lock();
        inbox.lateness = worse(self.lateness.0[0], self.lateness.0[1]).unwrap_or_default();
        // A camera that moves is no reason to wake the thread.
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
                )
        };
        (inbox.orders).extend(
            orders
                .iter()
                .filter(is_kept)
                .map(|order| (at, order.clone())),
        );
        if std::mem::take(&mut inbox.asleep) {
            thread.thread().unpark();
        }
    }
}

impl Drop for Speaker {
    /// Lets the last sounds end, but does not wait for a device that hangs.
    fn drop(&mut self) {
        let Some((link, thread)) = self.link.take() else {
            return;
        };
        link.0.0.lock().closed = true;
        thread.thread().unpark();
        let began = Instant::now();
        while !thread.is_finished() && began.elapsed() < 2 * LINGER {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

fn worse(a: Option<Lateness>, b: Option<Lateness>) -> Option<Lateness> {
    a.into_iter().chain(b).reduce(|a, b| Lateness {
        orders: a.orders.max(b.orders),
        picture: a.picture.max(b.picture),
    })
}

fn spawn(start: Instant) -> Option<(Link, JoinHandle<()>)> {
    let deck = Deck {
        start,
        mixer: Mixer::new(false),
        playhead: None,
        spare: Vec::with_capacity(1024),
        last_filled: start.elapsed(),
        last_heard: start.elapsed(),
        lost: None,
        thread: None,
    };
    let inbox = Inbox {
        orders: Vec::with_capacity(1024),
        ..Inbox::default()
    };
    let link = Link(Arc::new((Mutex::new(inbox), Mutex::new(deck))));
    let theirs = link.clone();
    let thread = thread::Builder::new().name("speaker".to_owned());
    Some((link, thread.spawn(move || theirs.run()).ok()?))
}

impl Link {
    fn run(&self) {
        self.0.1.lock().thread = Some(thread::current());
        let mut warned = false;
        while self.wait_for_sound() {
            let Err(why) = device::open(self).and_then(|_stream| self.play(&mut warned)) else {
                continue;
            };
            if !std::mem::replace(&mut warned, true) {
                warn(format_args!("the game goes on without sound: {why}"));
            }
            self.play_unheard();
        }
    }

    /// Sleeps until there is something to hear, or gives false at the end of the run.
    fn wait_for_sound(&self) -> bool {
        loop {
            let mut deck = self.0.1.lock();
            self.collect(&mut deck);
            if deck.mixer.is_silent() {
                deck.mixer.carry_out(|_| true);
            }
            let now = deck.start.elapsed();
            (deck.playhead, deck.lost, deck.last_filled, deck.last_heard) = (None, None, now, now);
            let is_silent = deck.mixer.is_silent();
            drop(deck);
            let mut inbox = self.0.0.lock();
            if inbox.closed || !is_silent {
                return !inbox.closed;
            }
            inbox.asleep = inbox.orders.is_empty();
            if inbox.asleep {
                drop(inbox);
                thread::park();
            }
        }
    }

    /// Watches an open stream until it is no longer needed, or is lost.
    fn play(&self, warned: &mut bool) -> Result<(), String> {
        let began = Instant::now();
        while !self.0.0.lock().closed {
            thread::park_timeout(CHECK_EVERY);
            let mut deck = self.0.1.lock();
            let now = deck.start.elapsed();
            deck.lost.take().map_or(Ok(()), Err)?;
            if now - deck.last_filled > STALLED {
                return Err("the device has stopped asking for it".to_owned());
            }
            // A device that works for a while and is then lost is worth a new warning.
            *warned &= began.elapsed() < STALLED;
            if deck.last_filled.saturating_sub(deck.last_heard) > HOLD_OPEN {
                return Ok(());
            }
        }
        self.let_ring_out();
        Ok(())
    }

    fn let_ring_out(&self) {
        let (began, nap) = (Instant::now(), Duration::from_millis(20));
        thread::sleep(nap);
        while began.elapsed() < LINGER && !self.0.1.lock().mixer.has_only_loops() {
            thread::sleep(nap);
        }
        self.0.1.lock().mixer.stop_all();
        // For the last glide to pass through the device's buffer.
        thread::sleep(4 * nap);
    }

    /// Keeps the voices in step with real time, until it is time to try the device again.
    fn play_unheard(&self) {
        let (began, mut nowhere) = (Instant::now(), Vec::new());
        while began.elapsed() < RETRY_EVERY && !self.0.0.lock().closed {
            thread::park_timeout(CHECK_EVERY);
            let mut deck = self.0.1.lock();
            self.collect(&mut deck);
            let now = deck.start.elapsed();
            let span = (now - std::mem::replace(&mut deck.last_filled, now)).min(2 * STALLED);
            nowhere.resize((span * UNHEARD_RATE).as_secs() as usize, [0.0; 2]);
            deck.mixer
                .mix((now - span).as_secs_f64(), UNHEARD_RATE, &mut nowhere);
        }
    }

    /// Moves the inbox's orders to the mixer.
    fn collect(&self, deck: &mut Deck) -> Lateness {
        let mut inbox = self.0.0.lock();
        std::mem::swap(&mut inbox.orders, &mut deck.spare);
        let lateness = inbox.lateness;
        drop(inbox);
        for (at, order) in deck.spare.drain(..) {
            deck.mixer.post(at, order);
        }
        lateness
    }
}

impl Source for Link {
    fn fill(&self, out: &mut [Stereo], rate: u32, delay: f64) {
        let mut deck = self.0.1.lock();
        let lateness = self.collect(&mut deck);
        deck.last_filled = deck.start.elapsed();
        if !deck.mixer.is_silent() {
            deck.last_heard = deck.last_filled;
        }
        let block = Block {
            now: deck.last_filled.as_secs_f64(),
            length: out.len() as f64 / f64::from(rate),
            delay,
            next_start: deck.mixer.next_start().map(|at| at.as_secs_f64()),
        };
        let playhead = deck
            .playhead
            .get_or_insert_with(|| Playhead::new(block, lateness));
        let from = playhead.advance(block, lateness);
        deck.mixer.mix(from, rate, out);
    }

    fn failed(&self, why: String, is_final: bool) {
        let mut deck = self.0.1.lock();
        if is_final || deck.start.elapsed() > deck.last_filled + FAILING {
            deck.lost.get_or_insert(why);
            deck.thread.iter().for_each(thread::Thread::unpark);
        }
    }
}
