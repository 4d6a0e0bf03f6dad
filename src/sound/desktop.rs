//! The output on a desktop: a thread that keeps a stream open while there is something to hear, and
//! tries again when the device is missing or lost.

use std::thread::{self, JoinHandle, Thread};
use std::time::{Duration, Instant};

use super::clip::Stereo;
use super::deck::Link;
use super::device::{self, Source};
use crate::error::warn;
use crate::link::Shared;

/// How often the thread looks at a stream, or mixes into nothing.
const CHECK_EVERY: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// A stream that has asked for nothing for this long is taken as lost.
const STALLED: Duration = Duration::from_secs(3);
/// So is one that reports a failure after asking for nothing for this long.
const FAILING: Duration = Duration::from_millis(500);
/// When the run ends, its last sounds get this long.
const LINGER: Duration = Duration::from_millis(300);

#[derive(Debug)]
pub(super) struct Output {
    link: Link,
    thread: JoinHandle<()>,
}

/// The thread's end, and that of the stream's callbacks.
#[derive(Clone)]
struct Keeper {
    link: Link,
    thread: Thread,
    lost: Shared<Option<String>>,
}

impl Output {
    pub(super) fn start(link: Link) -> Option<Self> {
        let theirs = link.clone();
        let keep = move || {
            let keeper = Keeper {
                link: theirs,
                thread: thread::current(),
                lost: Shared::default(),
            };
            keeper.run();
        };
        let thread = thread::Builder::new().name("speaker".to_owned());
        let thread = thread.spawn(keep).ok()?;
        Some(Self { link, thread })
    }

    pub(super) fn wake(&self) {
        self.thread.thread().unpark();
    }
}

impl Drop for Output {
    /// Lets the last sounds end, but does not wait for a device that hangs.
    fn drop(&mut self) {
        self.link.inbox().closed = true;
        self.wake();
        let began = Instant::now();
        while !self.thread.is_finished() && began.elapsed() < 2 * LINGER {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Keeper {
    fn run(&self) {
        let mut warned = false;
        while self.wait_for_sound() {
            let Err(why) = device::open(self).and_then(|_stream| self.play(&mut warned)) else {
                continue;
            };
            if !std::mem::replace(&mut warned, true) {
                warn(format_args!("the game goes on without sound: {why}"));
            }
            let (began, mut nowhere) = (Instant::now(), Vec::new());
            while began.elapsed() < RETRY_EVERY && !self.link.inbox().closed {
                thread::park_timeout(CHECK_EVERY);
                self.link.play_unheard(&mut nowhere);
            }
        }
    }

    /// Sleeps until there is something to hear, or gives false at the end of the run.
    fn wait_for_sound(&self) -> bool {
        self.lost.with(Option::take);
        loop {
            let has_sound = self.link.cue();
            let mut inbox = self.link.inbox();
            if inbox.closed || has_sound {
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
        while !self.link.inbox().closed {
            thread::park_timeout(CHECK_EVERY);
            self.lost.with(Option::take).map_or(Ok(()), Err)?;
            let deck = self.link.deck();
            if deck.since_filled() > STALLED {
                return Err("the device has stopped asking for it".to_owned());
            }
            // A device that works for a while and is then lost is worth a new warning.
            *warned &= began.elapsed() < STALLED;
            if deck.has_long_been_silent() {
                return Ok(());
            }
        }
        self.let_ring_out();
        Ok(())
    }

    fn let_ring_out(&self) {
        let (began, nap) = (Instant::now(), Duration::from_millis(20));
        thread::sleep(nap);
        while began.elapsed() < LINGER && !self.link.deck().mixer.has_only_loops() {
            thread::sleep(nap);
        }
        self.link.deck().mixer.stop_all();
        // For the last glide to pass through the device's buffer.
        thread::sleep(4 * nap);
    }
}

impl Source for Keeper {
    fn fill(&self, out: &mut [Stereo], rate: u32, delay: f64) {
        self.link.fill(out, rate, delay);
    }

    fn failed(&self, why: String, is_final: bool) {
        if is_final || self.link.deck().since_filled() > FAILING {
            self.lost.with(|lost| _ = lost.get_or_insert(why));
            self.thread.unpark();
        }
    }
}
