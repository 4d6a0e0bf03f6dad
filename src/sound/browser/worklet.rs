//! The device where the mixer has a worker of its own: an `AudioWorklet` that queues blocks.
//!
//! The mixer is not in the worklet itself, because taking in a long sound or opening a stream takes
//! longer than the browser's audio thread can spare.
//!
//! `worklet.js` is posted `true` to wake it, `false` to put it to sleep, `null` to end it, or a
//! block. It asks for each block by posting the seconds of sound that come before it. It keeps its
//! queue as short as it can while a margin is left at the worst moment, and so finds out by itself
//! how much the browser takes at a time and how late the answers come.

use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::MessagePort;
use web_sys::js_sys::{Array, Float32Array};

use super::playback::{self, Device};
use super::port::on_message;
use crate::sound::clip::Stereo;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = close)]
    fn close_worker();
}

struct Worklet {
    port: MessagePort,
    rate: f32,
}

/// What `worker.js` calls in place of the game's `main`.
#[wasm_bindgen(js_name = tickframeMix)]
pub fn mix(orders: MessagePort, worklet: MessagePort, rate: f32) {
    let port = worklet.clone();
    let playback = playback::start(orders, Worklet { port, rate });
    on_message(&worklet, move |delay| {
        (playback.borrow_mut()).answer(delay.as_f64().unwrap_or_default());
    });
}

impl Device for Worklet {
    /// As in `worklet.js`.
    const BLOCK_FRAMES: usize = 256;
    const CHECK_EVERY: Duration = Duration::from_millis(50);

    fn rate(&self) -> f32 {
        self.rate
    }

    fn play(&mut self, block: &[Stereo]) {
        let samples = Float32Array::from(block.as_flattened());
        _ = (self.port).post_message_with_transferable(&samples, &Array::of1(&samples.buffer()));
    }

    fn set_awake(&mut self, is_awake: bool) {
        _ = self.port.post_message(&is_awake.into());
    }

    fn close(&mut self) {
        _ = self.port.post_message(&JsValue::NULL);
        close_worker();
    }
}
