//! The device where the mixer has to run on the page: each block goes to Web Audio a little ahead,
//! with the time at which it starts.

use std::time::Duration;

use wasm_bindgen::JsValue;
use web_sys::js_sys::Reflect;
use web_sys::{AudioContext, AudioContextState};

use super::playback::Device;
use super::port::give_up;
use crate::sound::clip::Stereo;

/// Seconds of sound that wait to be played, beyond what the browser takes at a time. The page may
/// be busy for nearly that long.
const AHEAD: f64 = 0.06;

pub(super) struct Buffers {
    context: AudioContext,
    /// The frame of the context's clock at which the next block starts, once one has been asked for.
    next: Option<f64>,
    has_failed: bool,
}

impl Buffers {
    pub(super) fn new(context: AudioContext) -> Self {
        Self {
            context,
            next: None,
            has_failed: false,
        }
    }

    fn schedule(&self, block: &[Stereo], frame: f64) -> Result<(), JsValue> {
        let buffer = (self.context).create_buffer(2, block.len() as u32, self.rate())?;
        for side in 0..2 {
            let channel = Vec::from_iter(block.iter().map(|frame| frame[side]));
            buffer.copy_to_channel(&channel, side as i32)?;
        }
        let source = self.context.create_buffer_source()?;
        source.set_buffer(Some(&buffer));
        source.connect_with_audio_node(&self.context.destination())?;
        source.start_with_when(frame / f64::from(self.rate()))
    }
}

impl Device for Buffers {
    const BLOCK_FRAMES: usize = 512;
    const CHECK_EVERY: Duration = Duration::from_millis(10);

    fn rate(&self) -> f32 {
        self.context.sample_rate()
    }

    fn play(&mut self, block: &[Stereo]) {
        if let Some(next) = self.next.filter(|_| !self.has_failed) {
            self.has_failed = self.schedule(block, next).map_err(give_up).is_err();
            self.next = Some(next + block.len() as f64);
        }
    }

    fn set_awake(&mut self, _: bool) {
        self.next = None;
    }

    fn poll(&mut self) -> Option<f64> {
        if self.has_failed || self.context.state() != AudioContextState::Running {
            return None;
        }
        let rate = f64::from(self.rate());
        let now = self.context.current_time() * rate;
        let horizon = now + (AHEAD + base_latency(&self.context)) * rate;
        // After a stall, what was missed is left out.
        self.next.take_if(|next| *next < now);
        let next = *self.next.get_or_insert(horizon.floor() - 1.0);
        (next < horizon).then_some((next - now) / rate)
    }
}

/// The seconds of sound that the browser takes at a time. Firefox gives zero.
pub(super) fn base_latency(context: &AudioContext) -> f64 {
    let seconds = Reflect::get(context, &"baseLatency".into());
    seconds.ok().and_then(|it| it.as_f64()).unwrap_or_default()
}
