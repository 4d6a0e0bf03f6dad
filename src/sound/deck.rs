//! What the ticks share with an output: their orders, and the mixer that carries them out.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};

use super::clip::Stereo;
use super::mixer::Mixer;
use super::order::Order;
use super::playhead::{Block, Lateness, Playhead};
use crate::time::Instant;

/// An output stays open through this much silence, so that a beat keeps its time.
const HOLD_OPEN: Duration = Duration::from_millis(1500);
/// Nobody hears what is mixed with no device, so a low rate does.
const UNHEARD_RATE: u32 = 4000;
const LONGEST_UNHEARD: Duration = Duration::from_secs(6);

#[derive(Clone, Debug)]
pub(super) struct Link(Arc<(Mutex<Inbox>, Mutex<Deck>)>);

#[derive(Debug, Default)]
pub(super) struct Inbox {
    pub orders: Vec<(Duration, Order)>,
    pub lateness: Lateness,
    /// The output waits to be woken.
    pub asleep: bool,
    pub closed: bool,
}

/// What a device's callback works with while there is one, and otherwise the output.
#[derive(Debug)]
pub(super) struct Deck {
    start: Instant,
    pub mixer: Mixer,
    playhead: Option<Playhead>,
    /// Emptied, and swapped for the inbox's.
    spare: Vec<(Duration, Order)>,
    last_filled: Duration,
    last_heard: Duration,
}

impl Deck {
    #[cfg(not(web))]
    pub(super) fn since_filled(&self) -> Duration {
        self.start.elapsed() - self.last_filled
    }

    pub(super) fn has_long_been_silent(&self) -> bool {
        self.last_filled.saturating_sub(self.last_heard) > HOLD_OPEN
    }
}

impl Link {
    /// The times of orders count from `start`.
    pub(super) fn new(start: Instant) -> Self {
        let deck = Deck {
            start,
            mixer: Mixer::new(false),
            playhead: None,
            spare: Vec::with_capacity(1024),
            last_filled: start.elapsed(),
            last_heard: start.elapsed(),
        };
        let inbox = Inbox {
            orders: Vec::with_capacity(1024),
            ..Inbox::default()
        };
        Self(Arc::new((Mutex::new(inbox), Mutex::new(deck))))
    }

    pub(super) fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.0.0.lock()
    }

    pub(super) fn deck(&self) -> MutexGuard<'_, Deck> {
        self.0.1.lock()
    }

    /// Makes ready for a device that starts afresh, and says whether it would have anything to play.
    pub(super) fn cue(&self) -> bool {
        let mut deck = self.deck();
        self.collect(&mut deck);
        if deck.mixer.is_silent() {
            deck.mixer.carry_out(|_| true);
        }
        let now = deck.start.elapsed();
        (deck.playhead, deck.last_filled, deck.last_heard) = (None, now, now);
        !deck.mixer.is_silent()
    }

    /// `delay` is the seconds until the first frame is heard.
    pub(super) fn fill(&self, out: &mut [Stereo], rate: u32, delay: f64) {
        let mut deck = self.deck();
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

    /// Keeps the voices in step with real time, so that they are at the right place when a device
    /// comes. `nowhere` is room to mix in.
    pub(super) fn play_unheard(&self, nowhere: &mut Vec<Stereo>) {
        let mut deck = self.deck();
        self.collect(&mut deck);
        let now = deck.start.elapsed();
        let span = (now - std::mem::replace(&mut deck.last_filled, now)).min(LONGEST_UNHEARD);
        nowhere.resize((span * UNHEARD_RATE).as_secs() as usize, [0.0; 2]);
        (deck.mixer).mix((now - span).as_secs_f64(), UNHEARD_RATE, nowhere);
    }

    /// Moves the inbox's orders to the mixer.
    fn collect(&self, deck: &mut Deck) -> Lateness {
        let mut inbox = self.inbox();
        std::mem::swap(&mut inbox.orders, &mut deck.spare);
        let lateness = inbox.lateness;
        drop(inbox);
        for (at, order) in deck.spare.drain(..) {
            deck.mixer.post(at, order);
        }
        lateness
    }
}
