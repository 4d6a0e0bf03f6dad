//! What passes between the ticks and the mixer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, MessagePort};

use crate::error::warn;
use crate::page;
use crate::sound::order::Order;
use crate::sound::playhead::Lateness;

/// One tick's orders. The ticks post each as bytes, and then `null` when the run has ended. The
/// answers say whether the mixer is asleep.
#[derive(Serialize, Deserialize)]
pub(super) struct TickOrders {
    /// When the run began, by `Date::now`. No finer clock is the same in every thread.
    pub began_millis: f64,
    pub at: Duration,
    pub lateness: Lateness,
    pub orders: Vec<Order>,
}

pub(super) fn on_message(port: &MessagePort, mut handle: impl FnMut(JsValue) + 'static) {
    let listener = Closure::<dyn FnMut(_)>::new(move |event: MessageEvent| handle(event.data()));
    port.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
}

pub(super) fn give_up(thrown: JsValue) {
    let why = page::refusal(thrown);
    warn(format_args!("the game goes on without sound: {why}"));
}
