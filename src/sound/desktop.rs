//! The output on a desktop: a thread that keeps a stream open while there is something to hear, and
//! opens another when the default device changes, is missing or is lost.
//!
//! The thread lends the device mixer to each stream's callback, and watches it through atomics.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rtrb::{Consumer, Producer, RingBuffer};

use super::clip::Stereo;
use super::device::{self, Fault};
use super::device_mixer::{DeviceMixer, Housekeeper, LINGER};
use super::order::Order;
use super::playhead::Lateness;
use super::queue::SharedSender;
use crate::error::warn;

/// How often the thread checks an open stream, and decodes ahead for it.
const CHECK_EVERY: Duration = Duration::from_millis(20);
/// With no device, how often the voices are moved on, and how often a device is tried.
const SKIP_EVERY: Duration = Duration::from_millis(250);
const RETRY_EVERY: Duration = Duration::from_secs(1);
/// A stream that has asked for nothing for this long is taken as lost.
const STALLED: Duration = Duration::from_secs(3);
/// So is one that reports an error after asking for nothing for this long.
const FAILING: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Output {
    sender: SharedSender,
    thread: JoinHandle<()>,
}

impl Output {
    pub(super) fn start(start: Instant) -> Option<Self> {
        let (device_mixer, housekeeper) = DeviceMixer::new(start);
        let sender = housekeeper.sender.clone();
        let mut supervisor = Supervisor {
            housekeeper,
            has_warned: false,
        };
        let thread = thread::Builder::new().name("speaker".to_owned());
        let work = move || supervisor.run(device_mixer, open_default_device);
        let thread = thread.spawn(work).ok()?;
        Some(Self { sender, thread })
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.sender.lock().asleep
    }

    pub(super) fn send<'a>(
        &mut self,
        at: Duration,
        lateness: Lateness,
        orders: impl Iterator<Item = &'a Order>,
    ) {
        let mut sender = self.sender.lock();
        sender.lateness = lateness;
        sender.send(at, orders);
        if std::mem::take(&mut sender.asleep) {
            self.wake();
        }
    }

    fn wake(&self) {
        self.thread.thread().unpark();
    }
}

impl Drop for Output {
    /// Lets the last sounds end, but does not wait for a device that hangs.
    fn drop(&mut self) {
        self.sender.lock().closed = true;
        self.wake();
        let began = Instant::now();
        while !self.thread.is_finished() && began.elapsed() < 2 * LINGER {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

/// What one stream's callbacks share with the thread.
struct Status {
    opened: Instant,
    has_filled: AtomicBool,
    /// From `opened` to the latest block.
    filled_micros: AtomicU64,
    has_long_been_silent: AtomicBool,
    has_only_loops: AtomicBool,
    /// Set by the thread, to have every voice stopped.
    should_stop: AtomicBool,
}

impl Status {
    fn new() -> Self {
        Self {
            opened: Instant::now(),
            has_filled: AtomicBool::new(false),
            filled_micros: AtomicU64::new(0),
            has_long_been_silent: AtomicBool::new(false),
            has_only_loops: AtomicBool::new(false),
            should_stop: AtomicBool::new(false),
        }
    }

    fn since_filled(&self) -> Duration {
        let filled = Duration::from_micros(self.filled_micros.load(Relaxed));
        self.opened.elapsed().saturating_sub(filled)
    }
}

/// The state of a stream's data callback. It is dropped when the stream closes or fails to open,
/// and then sends the device mixer back.
struct Callback {
    device_mixer: Option<DeviceMixer>,
    give_back: crossbeam_channel::Sender<DeviceMixer>,
    status: Arc<Status>,
}

impl Callback {
    fn fill(&mut self, out: &mut [Stereo], rate: u32, delay: f64) {
        let (Some(device_mixer), status) = (&mut self.device_mixer, &self.status) else {
            return;
        };
        if status.should_stop.load(Relaxed) {
            device_mixer.mixer.stop_all();
        }
        device_mixer.fill(out, rate, delay);
        let now = status.opened.elapsed().as_micros() as u64;
        let is_silent = device_mixer.has_long_been_silent();
        let has_only_loops = device_mixer.mixer.has_only_loops();
        status.has_filled.store(true, Relaxed);
        status.filled_micros.store(now, Relaxed);
        status.has_long_been_silent.store(is_silent, Relaxed);
        status.has_only_loops.store(has_only_loops, Relaxed);
    }
}

impl Drop for Callback {
    fn drop(&mut self) {
        if let Some(device_mixer) = self.device_mixer.take() {
            _ = self.give_back.send(device_mixer);
        }
    }
}

/// The state of a stream's error callback. It passes on the first fault that ends the stream.
struct FaultCallback {
    faults: Producer<Fault>,
    status: Arc<Status>,
}

impl FaultCallback {
    fn report(&mut self, fault: Fault) {
        let may_pass = matches!(fault, Fault::Other(_)) && self.status.since_filled() <= FAILING;
        if !may_pass {
            _ = self.faults.push(fault);
        }
    }
}

fn open_default_device(
    mut callback: Callback,
    mut on_fault: FaultCallback,
) -> Result<device::Stream, String> {
    device::open(
        move |out, rate, delay| callback.fill(out, rate, delay),
        move |fault| on_fault.report(fault),
    )
}

/// The state of the thread.
struct Supervisor {
    housekeeper: Housekeeper,
    has_warned: bool,
}

impl Supervisor {
    /// `open` gives a stream, which plays until it is dropped.
    fn run<Stream>(
        &mut self,
        mut device_mixer: DeviceMixer,
        mut open: impl FnMut(Callback, FaultCallback) -> Result<Stream, String>,
    ) {
        while self.wait_for_sound(&mut device_mixer) {
            let (give_back, given_back) = crossbeam_channel::bounded(1);
            let callback = Callback {
                device_mixer: Some(device_mixer),
                give_back,
                status: Arc::new(Status::new()),
            };
            let played = self.play(callback, &mut open);
            device_mixer = given_back.recv().expect("a dropped callback sends it");
            if let Err(why) = played {
                if !std::mem::replace(&mut self.has_warned, true) {
                    warn(format_args!("the game goes on without sound: {why}"));
                }
                self.wait_to_retry(&mut device_mixer);
            }
        }
    }

    /// Sleeps until there is something to hear, or gives false at the end of the run.
    fn wait_for_sound(&mut self, device_mixer: &mut DeviceMixer) -> bool {
        loop {
            let has_sound = device_mixer.prepare(&mut self.housekeeper);
            let mut sender = self.housekeeper.sender.lock();
            if sender.closed || has_sound {
                return !sender.closed;
            }
            sender.asleep = sender.is_empty();
            if sender.asleep {
                drop(sender);
                thread::park();
            }
        }
    }

    fn wait_to_retry(&mut self, device_mixer: &mut DeviceMixer) {
        let began = Instant::now();
        while began.elapsed() < RETRY_EVERY && !self.housekeeper.has_run_ended() {
            thread::park_timeout(SKIP_EVERY);
            device_mixer.play_unheard(&mut self.housekeeper);
        }
    }

    /// Opens a stream, and closes it when it is no longer needed, must be replaced or is lost.
    fn play<Stream>(
        &mut self,
        callback: Callback,
        open: impl FnOnce(Callback, FaultCallback) -> Result<Stream, String>,
    ) -> Result<(), String> {
        let status = callback.status.clone();
        let (faults_in, faults_out) = RingBuffer::new(1);
        let on_fault = FaultCallback {
            faults: faults_in,
            status: status.clone(),
        };
        let _stream = open(callback, on_fault)?;
        self.watch(&status, faults_out)
    }

    fn watch(&mut self, status: &Status, mut faults: Consumer<Fault>) -> Result<(), String> {
        let began = Instant::now();
        while !self.housekeeper.has_run_ended() {
            self.wait_for_next_check();
            if let Ok(fault) = faults.pop() {
                return match fault {
                    // The voices are still playing, so the next stream opens at once.
                    Fault::Invalidated if status.has_filled.load(Relaxed) => Ok(()),
                    Fault::Invalidated => Err("the device changed before it played".to_owned()),
                    Fault::Lost(error) | Fault::Other(error) => Err(error.to_string()),
                };
            }
            // The time that it took to open does not count.
            if status.since_filled().min(began.elapsed()) > STALLED {
                return Err("the device has stopped asking for it".to_owned());
            }
            // A device that works for a while and is then lost is worth a new warning.
            self.has_warned &= began.elapsed() < STALLED;
            if status.has_long_been_silent.load(Relaxed) {
                return Ok(());
            }
        }
        self.let_ring_out(status);
        Ok(())
    }

    fn let_ring_out(&mut self, status: &Status) {
        let began = Instant::now();
        while began.elapsed() < LINGER {
            // The status covers the last orders only once a block has been mixed with them.
            let has_every_order = self.housekeeper.sender.lock().is_empty();
            self.wait_for_next_check();
            if has_every_order && status.has_only_loops.load(Relaxed) {
                break;
            }
        }
        status.should_stop.store(true, Relaxed);
        // For the last glide to pass through the device's buffer.
        thread::sleep(Duration::from_millis(80));
    }

    fn wait_for_next_check(&mut self) {
        thread::sleep(CHECK_EVERY);
        self.housekeeper.run();
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::sound::{Orders, Sound};

    const RATE: u32 = 48_000;

    /// Plays a steady loop on a device whose first stream is invalidated after `first_blocks`.
    /// Gives the last sample of a second stream, and whether there was a warning.
    fn invalidate_after(first_blocks: u32) -> (f32, bool) {
        let (device_mixer, housekeeper) = DeviceMixer::new(Instant::now());
        let sender = housekeeper.sender.clone();
        let mut orders = Orders::default();
        let id = orders.start(0, &Sound::from_samples(RATE, [0.5; 1000]).unwrap());
        orders.voice(id, DVec2::ZERO).looped(true);
        sender.lock().send(Duration::ZERO, &orders.list);

        let mut supervisor = Supervisor {
            housekeeper,
            has_warned: false,
        };
        let (mut is_first, mut block) = (true, [[0.0; 2]; 480]);
        supervisor.run(device_mixer, |mut callback, mut on_fault| {
            if std::mem::take(&mut is_first) {
                (0..first_blocks).for_each(|_| callback.fill(&mut [[0.0; 2]; 480], RATE, 0.0));
                on_fault.report(Fault::Invalidated);
            } else {
                (0..20).for_each(|_| callback.fill(&mut block, RATE, 0.0));
                sender.lock().closed = true;
            }
            Ok(callback)
        });
        (block[479][0], supervisor.has_warned)
    }

    #[test]
    fn sound_moves_to_a_new_default_device_with_no_warning() {
        assert_eq!(invalidate_after(20), (0.5, false));
    }

    #[test]
    fn a_stream_that_is_invalidated_before_it_plays_counts_as_a_failed_device() {
        assert_eq!(invalidate_after(0), (0.5, true));
    }
}
