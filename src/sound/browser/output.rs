//! The ticks' end of the port.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{fmt, panic};

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Array, Date, Uint8Array};
use web_sys::{MessageChannel, MessagePort};

use super::port::{TickOrders, give_up, on_message};
use super::start;
use crate::error::warn;
use crate::sound::order::Order;
use crate::sound::playhead::Lateness;
use crate::time::Instant;
use crate::wire::Encoder;

thread_local! {
    /// Set in a worker that runs the ticks.
    static TO_PAGE: RefCell<Option<MessagePort>> = const { RefCell::new(None) };
}

pub(in crate::sound) struct Output {
    start: Instant,
    port: MessagePort,
    encoder: Encoder,
    is_asleep: Arc<AtomicBool>,
}

/// For the page to give to a worker that will run the ticks. It opens nothing until a sound plays.
#[cfg(worker)]
pub(crate) fn port_for_worker() -> Option<MessagePort> {
    let channel = MessageChannel::new().ok()?;
    on_message(&channel.port1(), |orders| start::open(orders.into()));
    Some(channel.port2())
}

/// For that worker to call before its first tick.
#[cfg(worker)]
pub(crate) fn use_port(port: MessagePort) {
    TO_PAGE.set(Some(port));
}

impl Output {
    pub(in crate::sound) fn start(start: Instant) -> Option<Self> {
        let channel = MessageChannel::new().map_err(give_up).ok()?;
        // Orders wait in the port until the mixer has started.
        let (port, orders) = (channel.port1(), channel.port2());
        match TO_PAGE.with_borrow(Clone::clone) {
            Some(page) => {
                let sent = page.post_message_with_transferable(&orders, &Array::of1(&orders));
                sent.map_err(give_up).ok()?;
            }
            None => start::open(orders),
        }
        let is_asleep = Arc::new(AtomicBool::new(false));
        let noted = is_asleep.clone();
        on_message(&port, move |it| noted.store(it.is_truthy(), Relaxed));
        end_at_panic(port.clone());
        Some(Self {
            start,
            port,
            encoder: Encoder::default(),
            is_asleep,
        })
    }

    pub(in crate::sound) fn is_asleep(&self) -> bool {
        self.is_asleep.load(Relaxed)
    }

    pub(in crate::sound) fn send<'a>(
        &mut self,
        at: Duration,
        lateness: Lateness,
        orders: impl Iterator<Item = &'a Order>,
    ) {
        let message = TickOrders {
            began_millis: Date::now() - self.start.elapsed().as_secs_f64() * 1000.0,
            at,
            lateness,
            orders: orders.cloned().collect(),
        };
        if let Ok(bytes) = self.encoder.encode(&message).map_err(warn) {
            let bytes = Uint8Array::from(&bytes[..]);
            _ = (self.port).post_message_with_transferable(&bytes, &Array::of1(&bytes.buffer()));
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        _ = self.port.post_message(&JsValue::NULL);
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").finish_non_exhaustive()
    }
}

/// A panic drops nothing in a browser, so the mixer would play its loops for ever.
fn end_at_panic(port: MessagePort) {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        _ = port.post_message(&JsValue::NULL);
        earlier(panic);
    }));
}
