//! Mixes a run's orders into the blocks that a device asks for.
//!
//! [`DeviceMixer::fill`] runs in the device's callback, so it takes no lock and leaves decoding and
//! freeing to the [`Housekeeper`]. It allocates only if a burst of orders outgrows the mixer.

use std::time::Duration;

use rtrb::{Consumer, Producer, RingBuffer};

use super::clip::Stereo;
use super::mixer::Mixer;
use super::playhead::{Block, Playhead};
use super::queue::{self, Receiver, SharedSender};
use super::resampler;
use super::streaming::Prefetcher;
use super::voice::Playing;
use crate::time::Instant;

/// An output stays open through this much silence, so that a beat keeps its time.
const HOLD_OPEN: Duration = Duration::from_millis(1500);
/// When the run ends, its last sounds get this long.
pub(super) const LINGER: Duration = Duration::from_millis(300);
/// Nobody hears what is mixed with no device, so a low rate is enough.
const UNHEARD_RATE: u32 = 4000;
const LONGEST_UNHEARD: Duration = Duration::from_secs(6);
/// Finished voices that can wait for the housekeeper. The device mixer drops any more itself.
const MOST_FINISHED: usize = 512;

/// The device's callback owns it while a stream is open, and the output does at other times.
#[derive(Debug)]
pub(super) struct DeviceMixer {
    /// All times count from `time_at_start` before this.
    start: Instant,
    time_at_start: Duration,
    pub mixer: Mixer,
    orders: Receiver,
    finished: Producer<Playing>,
    playhead: Option<Playhead>,
    last_filled: Duration,
    last_heard: Duration,
}

/// Does for the device mixer whatever may block. The output runs it often while anything plays.
#[derive(Debug)]
pub(super) struct Housekeeper {
    pub sender: SharedSender,
    finished: Consumer<Playing>,
    prefetchers: Vec<Prefetcher>,
}

impl DeviceMixer {
    pub(super) fn new(start: Instant) -> (Self, Housekeeper) {
        resampler::prepare();
        let (sender, orders) = queue::channel();
        let (finished_in, finished_out) = RingBuffer::new(MOST_FINISHED);
        let device_mixer = Self {
            start,
            time_at_start: Duration::ZERO,
            mixer: Mixer::new(false),
            orders,
            finished: finished_in,
            playhead: None,
            last_filled: start.elapsed(),
            last_heard: start.elapsed(),
        };
        let housekeeper = Housekeeper {
            sender,
            finished: finished_out,
            prefetchers: Vec::new(),
        };
        (device_mixer, housekeeper)
    }

    /// Sets the run's time. A worker's `Instant` cannot name a moment before the worker began.
    #[cfg(web)]
    pub(super) fn set_time(&mut self, now: Duration) {
        (self.start, self.time_at_start) = (Instant::now(), now);
    }

    /// Carries out the orders that are overdue, and has the next block find its place anew.
    #[cfg(web)]
    pub(super) fn skip_to_present(&mut self) {
        let now = self.now();
        self.mixer.carry_out(|at| at <= now);
        self.playhead = None;
    }

    fn now(&self) -> Duration {
        self.time_at_start + self.start.elapsed()
    }

    pub(super) fn has_long_been_silent(&self) -> bool {
        self.last_filled.saturating_sub(self.last_heard) > HOLD_OPEN
    }

    /// Prepares for a new stream, and says whether it would have anything to play.
    pub(super) fn prepare(&mut self, housekeeper: &mut Housekeeper) -> bool {
        self.catch_up(housekeeper);
        if self.mixer.is_silent() {
            self.mixer.carry_out(|_| true);
        }
        let now = self.now();
        (self.playhead, self.last_filled, self.last_heard) = (None, now, now);
        !self.mixer.is_silent()
    }

    /// Mixes the next block. `delay` is the seconds until its first frame is heard.
    pub(super) fn fill(&mut self, out: &mut [Stereo], rate: u32, delay: f64) {
        self.exchange();
        self.last_filled = self.now();
        if !self.mixer.is_silent() {
            self.last_heard = self.last_filled;
        }
        let block = Block {
            now: self.last_filled.as_secs_f64(),
            length: out.len() as f64 / f64::from(rate),
            delay,
            next_start: self.mixer.next_start().map(|at| at.as_secs_f64()),
        };
        let lateness = self.orders.lateness;
        let playhead = self
            .playhead
            .get_or_insert_with(|| Playhead::new(block, lateness));
        let from = playhead.advance(block, lateness);
        self.mixer.mix(from, rate, out);
    }

    /// With no device, mixes up to the present and discards the result. That keeps the voices at
    /// the right place for when a device comes.
    pub(super) fn play_unheard(&mut self, housekeeper: &mut Housekeeper) {
        let now = self.now();
        let last_filled = std::mem::replace(&mut self.last_filled, now);
        let span = now.saturating_sub(last_filled).min(LONGEST_UNHEARD);
        let frames = (span * UNHEARD_RATE).as_secs() as usize;
        // In short blocks, so that streamed sounds are refilled on the way.
        let mut block = [[0.0; 2]; 64];
        for done in (0..frames).step_by(block.len()) {
            self.catch_up(housekeeper);
            let from = (now - span).as_secs_f64() + done as f64 / f64::from(UNHEARD_RATE);
            let length = block.len().min(frames - done);
            self.mixer.mix(from, UNHEARD_RATE, &mut block[..length]);
        }
    }

    /// Takes in the orders that have arrived, and passes on the voices that have finished.
    fn exchange(&mut self) {
        self.orders.deliver(&mut self.mixer);
        for voice in self.mixer.finished.drain(..) {
            _ = self.finished.push(voice);
        }
    }

    /// Takes in every order. The first exchange makes room in the queue for any backlog.
    pub(super) fn catch_up(&mut self, housekeeper: &mut Housekeeper) {
        self.exchange();
        housekeeper.run();
        self.exchange();
    }
}

impl Housekeeper {
    /// Sends any backlog of orders, frees finished voices, and decodes ahead for streamed ones.
    pub(super) fn run(&mut self) {
        let mut sender = self.sender.lock();
        sender.flush();
        self.prefetchers.append(&mut sender.prefetchers);
        drop(sender);
        while self.finished.pop().is_ok() {}
        self.prefetchers.retain_mut(Prefetcher::refill);
    }

    #[cfg(not(web))]
    pub(super) fn has_run_ended(&self) -> bool {
        self.sender.lock().closed
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use glam::DVec2;

    use super::*;
    use crate::error::Result;
    use crate::sound::{Chunks, Latest, Orders, Sound, SoundFile, Stream, Voice, VoiceId, heap};

    const RATE: u32 = 48_000;
    const HEAD: f32 = 0.125;
    const TAIL: f32 = 0.25;

    impl<F: Fn() -> Result<Chunks> + Send + Sync> Stream for F {
        fn decode(&self) -> Result<Chunks> {
            self()
        }

        fn file(&self) -> Result<SoundFile> {
            unreachable!("these tests send no sound to a worker")
        }
    }

    fn steady(level: f32) -> Sound {
        Sound::from_samples(RATE, [level; 1000]).unwrap()
    }

    /// A short head, and a tail that never ends.
    fn streamed() -> Sound {
        let chunks = || std::iter::repeat_with(|| Ok(vec![[TAIL; 2]; 700]));
        let tail = move || Ok(Box::new(chunks()) as Chunks);
        steady(HEAD).with_tail(Arc::new(tail), 0, u64::from(u32::MAX))
    }

    fn send(housekeeper: &Housekeeper, orders: Orders) {
        housekeeper.sender.lock().send(Duration::ZERO, &orders.list);
    }

    fn play(
        housekeeper: &Housekeeper,
        tick: u64,
        sound: Sound,
        set: fn(Voice) -> Voice,
    ) -> VoiceId {
        let mut orders = Orders::default();
        let id = orders.start(tick, &sound);
        set(orders.voice(id, DVec2::ZERO));
        send(housekeeper, orders);
        id
    }

    /// The last sample of that many blocks.
    fn fill(device_mixer: &mut DeviceMixer, blocks: u32) -> f32 {
        let mut block = [[0.0; 2]; 480];
        (0..blocks).for_each(|_| device_mixer.fill(&mut block, RATE, 0.0));
        block[479][0]
    }

    #[test]
    fn filling_a_block_neither_allocates_nor_frees() {
        let (mut device_mixer, mut housekeeper) = DeviceMixer::new(Instant::now());
        play(&housekeeper, 0, streamed(), |voice| voice);
        play(&housekeeper, 1, steady(0.5), |voice| voice.looped(true));
        for tick in 2..1000 {
            // Its voice holds the last handle of this sound.
            play(&housekeeper, tick, steady(0.0), |voice| voice.pitch(2.0));
            housekeeper.run();
            let (_, usage) = heap::measure(|| fill(&mut device_mixer, 1));
            assert_eq!((usage.allocations, usage.held_bytes), (0, 0), "{tick}");
        }
        assert_eq!(fill(&mut device_mixer, 1), 0.5 + TAIL);
    }

    #[test]
    fn a_saved_sound_takes_over_its_loops_and_later_voices_but_not_what_a_tick_reads() {
        let (mut device_mixer, mut housekeeper) = DeviceMixer::new(Instant::now());
        let latest = Arc::new(Latest::default());
        let sound = steady(0.5).following(latest.clone());
        let id = play(&housekeeper, 0, sound.clone(), |it| {
            it.looped(true).volume(0.5)
        });
        assert_eq!(fill(&mut device_mixer, 20), 0.25);
        for (version, level) in [(steady(0.75), 0.75), (streamed(), TAIL)] {
            latest.set(version);
            for _ in 0..20 {
                housekeeper.run();
                fill(&mut device_mixer, 1);
            }
            assert_eq!(fill(&mut device_mixer, 1), 0.5 * level);
        }
        let mut orders = Orders::default();
        orders.voice(id, DVec2::ZERO).stop();
        send(&housekeeper, orders);
        assert_eq!(fill(&mut device_mixer, 20), 0.0);

        latest.set(steady(-0.5));
        play(&housekeeper, 1, sound.clone(), |voice| voice.looped(true));
        assert_eq!(fill(&mut device_mixer, 20), -0.5);
        assert_eq!(sound.to_frames().unwrap(), [[0.5; 2]; 1000]);
    }

    #[test]
    fn blocks_are_filled_while_the_ticks_and_the_decoder_are_stalled() {
        let (mut device_mixer, housekeeper) = DeviceMixer::new(Instant::now());
        play(&housekeeper, 0, streamed(), |voice| voice);
        play(&housekeeper, 1, steady(0.5), |voice| voice.looped(true));
        let _stalled = housekeeper.sender.lock();
        let (done, heard) = crossbeam_channel::bounded(1);
        std::thread::spawn(move || done.send(fill(&mut device_mixer, 20)));
        assert_eq!(heard.recv_timeout(Duration::from_secs(60)), Ok(0.5));
    }

    #[test]
    fn a_stop_arrives_even_when_the_queue_and_its_backlog_are_full() {
        let (mut device_mixer, mut housekeeper) = DeviceMixer::new(Instant::now());
        let id = play(&housekeeper, 0, steady(0.5), |voice| voice.looped(true));
        assert_eq!(fill(&mut device_mixer, 20), 0.5);
        for _ in 0..100_000 {
            let mut orders = Orders::default();
            orders.voice(id, DVec2::ZERO).pan(0.0);
            send(&housekeeper, orders);
        }
        let mut orders = Orders::default();
        orders.voice(id, DVec2::ZERO).stop();
        send(&housekeeper, orders);
        assert_eq!(fill(&mut device_mixer, 1), 0.5);
        housekeeper.run();
        assert_eq!(fill(&mut device_mixer, 20), 0.0);
    }

    #[test]
    fn a_streamed_sound_keeps_its_place_while_there_is_no_device() {
        // Each second of it has its own level.
        let level = |chunk: u16| f32::from(chunk / 48) / 100.0;
        let chunks = move || (1..u16::MAX).map(move |it| Ok(vec![[level(it); 2]; 1000]));
        let tail = move || Ok(Box::new(chunks()) as Chunks);
        let sound = steady(0.0).with_tail(Arc::new(tail), 0, u64::from(u32::MAX));
        let (mut device_mixer, mut housekeeper) = DeviceMixer::new(Instant::now());
        play(&housekeeper, 0, sound, |voice| voice);
        device_mixer.start -= LONGEST_UNHEARD;
        device_mixer.last_filled = Duration::ZERO;
        device_mixer.play_unheard(&mut housekeeper);
        assert_eq!(fill(&mut device_mixer, 1), 0.06);
    }
}
