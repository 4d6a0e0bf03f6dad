//! The mixer's end of the port: it takes in orders, mixes the blocks that a device asks for, and
//! sleeps while there is nothing to hear.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessagePort;
use web_sys::js_sys::{Date, Uint8Array};

use super::port::{TickOrders, on_message};
use crate::error::warn;
use crate::page;
use crate::sound::clip::Stereo;
use crate::sound::device_mixer::{DeviceMixer, Housekeeper, LINGER};
use crate::time::Instant;
use crate::wire::Decoder;

/// A device that asks for nothing for this long waits for a gesture, and sounds go by unheard.
const ASKS_WITHIN: Duration = Duration::from_millis(300);
/// The time that is allowed for taking in a sound, for each of its bytes.
const DECODING_PER_BYTE: Duration = Duration::from_nanos(30);
const LONGEST_DECODING: Duration = Duration::from_secs(2);

pub(super) type SharedPlayback<D> = Rc<RefCell<Playback<D>>>;

/// What plays the blocks, one after another.
pub(super) trait Device: 'static {
    const BLOCK_FRAMES: usize;
    const CHECK_EVERY: Duration;

    fn rate(&self) -> f32;

    fn play(&mut self, block: &[Stereo]);

    /// It asks for blocks only while it is awake.
    fn set_awake(&mut self, is_awake: bool);

    /// For a device that has to be polled: if it wants a block, the seconds until that is heard.
    fn poll(&mut self) -> Option<f64> {
        None
    }

    /// The run has ended, and its last sound too.
    fn close(&mut self) {}
}

pub(super) struct Playback<D> {
    device: D,
    orders: MessagePort,
    decoder: Decoder,
    device_mixer: DeviceMixer,
    housekeeper: Housekeeper,
    block: Vec<Stereo>,
    /// While it is awake: until when the device may take to ask for a block.
    deadline: Option<Instant>,
    /// When the device will have played all that it has. After that there is a gap, and so no beat
    /// to keep: sounds are heard as soon as they can be, and not as late as those before them.
    runs_dry: Option<Instant>,
    /// Orders have had to wait, as for the worker to start.
    is_behind: bool,
    run_ended: Option<Instant>,
}

pub(super) fn start<D: Device>(orders: MessagePort, device: D) -> SharedPlayback<D> {
    let (device_mixer, housekeeper) = DeviceMixer::new(Instant::now());
    let playback = Rc::new(RefCell::new(Playback {
        device,
        orders: orders.clone(),
        decoder: Decoder::default(),
        device_mixer,
        housekeeper,
        block: vec![[0.0; 2]; D::BLOCK_FRAMES],
        deadline: None,
        runs_dry: None,
        is_behind: true,
        run_ended: None,
    }));
    let shared = playback.clone();
    on_message(&orders, move |message| {
        let mut playback = shared.borrow_mut();
        playback.receive(message);
        if playback.deadline.is_none() && playback.wake() {
            let shared = shared.clone();
            page::repeat(D::CHECK_EVERY, move || shared.borrow_mut().check());
        }
    });
    playback
}

impl<D: Device> Playback<D> {
    /// Gives the device a block, which is heard in `delay` seconds.
    pub(super) fn answer(&mut self, delay: f64) {
        // The device's request may have been on its way when the mixer went to sleep.
        if self.deadline.is_none() {
            return;
        }
        let now = Instant::now();
        let follows_gap = self.runs_dry.is_some_and(|it| now > it);
        if std::mem::take(&mut self.is_behind) || follows_gap {
            self.device_mixer.skip_to_present();
        }
        self.mix(delay);
        let length = D::BLOCK_FRAMES as f64 / f64::from(self.device.rate());
        self.runs_dry = Some(now + Duration::from_secs_f64(delay + length));
        self.deadline = Some(now + ASKS_WITHIN);
    }

    fn mix(&mut self, delay: f64) {
        let rate = self.device.rate() as u32;
        self.device_mixer.fill(&mut self.block, rate, delay);
        self.device.play(&self.block);
        self.housekeeper.run();
    }

    fn receive(&mut self, message: JsValue) {
        let Ok(bytes) = message.dyn_into::<Uint8Array>() else {
            self.run_ended.get_or_insert_with(Instant::now);
            return;
        };
        self.mix_ahead((DECODING_PER_BYTE * bytes.length()).min(LONGEST_DECODING));
        let Ok(message) = (self.decoder.decode::<TickOrders>(&bytes.to_vec())).map_err(warn) else {
            return;
        };
        let seconds = (Date::now() - message.began_millis) / 1000.0;
        (self.device_mixer).set_time(Duration::try_from_secs_f64(seconds).unwrap_or_default());
        let mut sender = self.housekeeper.sender.lock();
        sender.lateness = message.lateness;
        sender.send(message.at, &message.orders);
        drop(sender);
        self.device_mixer.catch_up(&mut self.housekeeper);
    }

    /// Gives the device enough to play while this thread is busy for `time`.
    fn mix_ahead(&mut self, time: Duration) {
        let blocks = (time.as_secs_f32() * self.device.rate()) as usize / D::BLOCK_FRAMES;
        // The device's own queue covers a wait that is this short.
        if blocks < 2 {
            return;
        }
        if let Some(deadline) = self.deadline.filter(|_| !self.is_behind) {
            (0..blocks).for_each(|_| self.mix(0.0));
            self.deadline = Some(deadline + time);
        }
        self.is_behind = true;
    }

    /// Wakes if there is something to hear, and says whether there is.
    fn wake(&mut self) -> bool {
        let has_sound = self.device_mixer.prepare(&mut self.housekeeper);
        if has_sound {
            self.deadline = Some(Instant::now() + ASKS_WITHIN);
            self.device.set_awake(true);
            _ = self.orders.post_message(&JsValue::FALSE);
        } else {
            self.rest();
        }
        has_sound
    }

    /// Runs on a timer while it is awake, and says whether it stays so.
    fn check(&mut self) -> bool {
        if let Some(ended) = self.run_ended
            && (self.device_mixer.mixer.has_only_loops() || ended.elapsed() > LINGER)
        {
            self.device_mixer.mixer.stop_all();
        }
        while let Some(delay) = self.device.poll() {
            self.answer(delay);
        }
        let is_unheard = self.deadline.is_some_and(|it| Instant::now() > it);
        if is_unheard {
            self.is_behind = true;
            self.device_mixer.play_unheard(&mut self.housekeeper);
        }
        let is_playing = !is_unheard && !self.device_mixer.has_long_been_silent();
        // An order that still waits may end the silence.
        let stays_awake = is_playing || self.device_mixer.prepare(&mut self.housekeeper);
        if !stays_awake {
            (self.deadline, self.runs_dry) = (None, None);
            self.device.set_awake(false);
            self.rest();
        }
        stays_awake
    }

    fn rest(&mut self) {
        _ = self.orders.post_message(&JsValue::TRUE);
        if self.run_ended.is_some() {
            self.orders.close();
            self.device.close();
        }
    }
}
