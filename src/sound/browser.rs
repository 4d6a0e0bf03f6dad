//! The output in a browser: a timer that mixes blocks a little ahead, and gives each to Web Audio
//! with the time at which it starts.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use wasm_bindgen::JsValue;
use web_sys::{AudioContext, AudioContextState};

use super::clip::Stereo;
use super::device_mixer::{DeviceMixer, Housekeeper};
use super::queue::SharedSender;
use crate::error::warn;
use crate::page;
use crate::time::Instant;

const MIX_EVERY: Duration = Duration::from_millis(10);
/// Seconds of sound that wait to be played. The page's one thread may be busy for nearly that long.
const AHEAD: f64 = 0.06;
const BLOCK_FRAMES: usize = 512;
/// A context that takes longer waits for a gesture, and sounds go by unheard meanwhile.
const STARTS_WITHIN: Duration = Duration::from_millis(300);
/// A browser lets sound start only from one of these.
const GESTURES: [&str; 3] = ["keydown", "pointerup", "touchend"];

thread_local! {
    /// One for the page. It is kept here because a run must be `Send`, which it is not.
    static CONTEXT: RefCell<Option<AudioContext>> = const { RefCell::new(None) };
}

#[derive(Debug)]
pub(super) struct Output {
    sender: SharedSender,
    /// Shared with the timer, which outlives the run while its last sounds end.
    playback: Arc<Mutex<(DeviceMixer, Housekeeper)>>,
}

struct Stream {
    context: AudioContext,
    /// The frame of the context's clock at which the next block starts, once one has been played.
    next: Option<f64>,
    blocked_since: Option<Instant>,
    frames: Vec<Stereo>,
    channel: Vec<f32>,
}

impl Output {
    pub(super) fn start(device_mixer: DeviceMixer, housekeeper: Housekeeper) -> Option<Self> {
        if CONTEXT.with_borrow(Option::is_none) {
            let context = AudioContext::new().map_err(give_up).ok()?;
            for gesture in GESTURES {
                let context = context.clone();
                page::listen(gesture, move || drop(context.resume()));
            }
            CONTEXT.set(Some(context));
        }
        let sender = housekeeper.sender.clone();
        sender.lock().asleep = true;
        let playback = Arc::new(Mutex::new((device_mixer, housekeeper)));
        Some(Self { sender, playback })
    }

    pub(super) fn wake(&self) {
        let Some(context) = CONTEXT.with_borrow(Clone::clone) else {
            return;
        };
        let mut stream = Stream {
            context,
            next: None,
            blocked_since: None,
            frames: Vec::new(),
            channel: Vec::new(),
        };
        let playback = self.playback.clone();
        page::repeat(MIX_EVERY, move || {
            let mut playback = playback.lock();
            let (device_mixer, housekeeper) = &mut *playback;
            let goes_on = stream.advance(device_mixer, housekeeper).map_err(give_up) == Ok(true);
            housekeeper.sender.lock().asleep = !goes_on;
            goes_on
        });
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.sender.lock().closed = true;
    }
}

impl Stream {
    /// Says whether there is more to play.
    fn advance(
        &mut self,
        device_mixer: &mut DeviceMixer,
        housekeeper: &mut Housekeeper,
    ) -> Result<bool, JsValue> {
        let rate = self.context.sample_rate();
        device_mixer.catch_up(housekeeper);
        if housekeeper.has_run_ended() && device_mixer.mixer.has_only_loops() {
            device_mixer.mixer.stop_all();
        }
        if self.context.state() != AudioContextState::Running {
            self.next = None;
            let since = *self.blocked_since.get_or_insert_with(|| {
                device_mixer.prepare(housekeeper);
                Instant::now()
            });
            if since.elapsed() < STARTS_WITHIN {
                return Ok(true);
            }
            device_mixer.play_unheard(housekeeper);
            return Ok(device_mixer.prepare(housekeeper));
        }
        self.blocked_since = None;
        let now = self.context.current_time() * f64::from(rate);
        let horizon = now + AHEAD * f64::from(rate);
        // After a stall, what was missed is left out.
        let mut next = match self.next.filter(|next| *next >= now) {
            Some(next) => next,
            None if device_mixer.prepare(housekeeper) => horizon.floor() - 1.0,
            None => return Ok(false),
        };
        while next < horizon {
            self.frames.resize(BLOCK_FRAMES, [0.0; 2]);
            let delay = (next - now) / f64::from(rate);
            device_mixer.fill(&mut self.frames, rate as u32, delay);
            self.play(rate, next / f64::from(rate))?;
            next += BLOCK_FRAMES as f64;
        }
        self.next = Some(next);
        Ok(!device_mixer.has_long_been_silent())
    }

    fn play(&mut self, rate: f32, at: f64) -> Result<(), JsValue> {
        let buffer = self.context.create_buffer(2, BLOCK_FRAMES as u32, rate)?;
        for side in 0..2 {
            self.channel.clear();
            (self.channel).extend(self.frames.iter().map(|frame| frame[side]));
            buffer.copy_to_channel(&self.channel, side as i32)?;
        }
        let source = self.context.create_buffer_source()?;
        source.set_buffer(Some(&buffer));
        source.connect_with_audio_node(&self.context.destination())?;
        source.start_with_when(at)
    }
}

fn give_up(thrown: JsValue) {
    let why = page::refusal(thrown);
    warn(format_args!("the game goes on without sound: {why}"));
}
