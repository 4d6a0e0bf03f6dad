//! The page's part: it opens the audio context, and starts the mixer in a worker if it can.
//!
//! The worker is a further instance of the game's own module. Its script and the worklet's are made
//! from text, so a site needs no file for them.

use std::cell::OnceCell;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Array, Promise};
use web_sys::{
    AudioContext, AudioWorkletNode, AudioWorkletNodeOptions, MessageChannel, MessagePort, Worker,
    WorkerOptions, WorkerType,
};

use super::buffers::{Buffers, base_latency};
use super::playback;
use super::port::give_up;
use crate::error::warn;
use crate::page;
use crate::page::worker::{glue_url, script_url};

/// A browser lets sound start only from one of these.
const GESTURES: [&str; 3] = ["keydown", "pointerup", "touchend"];
/// A worker that has neither answered nor failed by then is given up.
const STARTS_WITHIN: Duration = Duration::from_secs(10);

thread_local! {
    static AUDIO: OnceCell<Result<Audio, JsValue>> = const { OnceCell::new() };
}

/// One for the page, whose runs share it.
#[derive(Clone)]
struct Audio {
    context: AudioContext,
    /// The loading of the worklet's script. A page on plain http has no worklets.
    worklet: Result<Promise, JsValue>,
}

/// Starts a mixer for the orders that come through that port.
pub(super) fn open(orders: MessagePort) {
    let audio = AUDIO.with(|audio| audio.get_or_init(Audio::new).clone());
    let Ok(Audio { context, worklet }) = audio.map_err(give_up) else {
        // Otherwise the orders would pile up in it.
        return orders.close();
    };
    let loading = worklet.and_then(|worklet| Ok((worklet, start_worker()?)));
    let (worklet, (worker, is_ready)) = match loading {
        Ok(loading) => loading,
        Err(thrown) => return mix_on_page(context, orders, thrown),
    };
    let fall_back = {
        let (context, orders, worker) = (context.clone(), orders.clone(), worker.clone());
        move |thrown| {
            worker.terminate();
            mix_on_page(context, orders, thrown);
        }
    };
    let on_failure = Closure::once(fall_back.clone());
    let on_ready = Closure::once(move |_: JsValue| {
        connect(&context, &worker, &orders).unwrap_or_else(fall_back);
    });
    drop(Promise::all(&Array::of2(&worklet, &is_ready)).then2(&on_ready, &on_failure));
    on_ready.forget();
    on_failure.forget();
}

/// For a run that could not tell its mixer that it had ended, whose loops would play for ever.
#[cfg(worker)]
pub(crate) fn close_device() {
    AUDIO.with(|audio| {
        if let Some(Ok(audio)) = audio.get() {
            drop(audio.context.close());
        }
    });
}

impl Audio {
    fn new() -> Result<Self, JsValue> {
        let context = AudioContext::new()?;
        for gesture in GESTURES {
            let context = context.clone();
            page::listen(gesture, move || drop(context.resume()));
        }
        let worklet = (context.audio_worklet())
            .and_then(|it| it.add_module(&script_url(include_str!("worklet.js"))?));
        Ok(Self {
            context,
            worklet: worklet.map(JsCast::unchecked_into),
        })
    }
}

/// The worker, and a promise that it is ready.
fn start_worker() -> Result<(Worker, Promise), JsValue> {
    let import = format!("import * as glue from {:?};\n", glue_url());
    let options = WorkerOptions::new();
    options.set_type(WorkerType::Module);
    options.set_name("sound");
    let url = script_url(&(import + include_str!("worker.js")))?;
    let worker = Worker::new_with_options(&url, &options)?;
    worker.post_message(&wasm_bindgen::module())?;
    let is_ready = Promise::new(&mut |resolve, reject| {
        worker.set_onmessage(Some(&resolve));
        let fail = reject.bind1(&JsValue::NULL, &"its worker did not start".into());
        worker.set_onerror(Some(fail.unchecked_ref()));
        page::repeat(STARTS_WITHIN, move || {
            _ = fail.call0(&JsValue::NULL);
            false
        });
    });
    Ok((worker, is_ready))
}

/// Joins the worker to the ticks and to a new worklet. Nothing passes through the page after this.
fn connect(context: &AudioContext, worker: &Worker, orders: &MessagePort) -> Result<(), JsValue> {
    let options = AudioWorkletNodeOptions::new();
    options.set_number_of_inputs(0);
    options.set_output_channel_count(&Array::of1(&2.into()));
    let node = AudioWorkletNode::new_with_options(context, "tickframe", &options)?;
    node.connect_with_audio_node(&context.destination())?;
    let channel = MessageChannel::new()?;
    let (to_worker, to_worklet) = (channel.port1(), channel.port2());
    node.port()?.post_message_with_transferable(
        &Array::of2(&to_worker, &base_latency(context).into()),
        &Array::of1(&to_worker),
    )?;
    worker.post_message_with_transfer(
        &Array::of3(orders, &to_worklet, &context.sample_rate().into()),
        &Array::of2(orders, &to_worklet),
    )
}

fn mix_on_page(context: AudioContext, orders: MessagePort, thrown: JsValue) {
    let why = page::refusal(thrown);
    warn(format_args!(
        "sound is mixed on the page, so a slow frame leaves a gap: {why}"
    ));
    playback::start(orders, Buffers::new(context));
}
