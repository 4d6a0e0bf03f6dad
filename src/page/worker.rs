//! The physics worker as the browser has it: how it starts, and the messages that go either way.
//!
//! A message is an array of its [`Subject`], a text, some bytes and perhaps a port.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{self, Array, Reflect, Uint8Array};
use web_sys::{Blob, BlobPropertyBag, DedicatedWorkerGlobalScope, MessageEvent, MessagePort, Url};

/// It has the numbers of [`Subject::Refused`] and [`Subject::UsedPage`].
pub(crate) const BOOTSTRAP: &str = include_str!("worker.js");

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static GLUE_URL: String;
}

thread_local! {
    static SCOPE: Option<DedicatedWorkerGlobalScope> = {
        let is_ours = Reflect::has(&js_sys::global(), &"tickframeWorker".into()) == Ok(true);
        is_ours.then(|| js_sys::global().unchecked_into())
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    /// The worker's `main` is over. That is a failure only if it comes before `Ready`.
    Refused,
    /// The game's own code has reached for the page, which a worker does not have.
    UsedPage,
    /// The worker has built the game.
    Ready,
    /// The page starts the run.
    Begin,
    /// A message from one end of the run to the other.
    Run,
    /// The page has ended, and the worker is to follow.
    Stop,
    Ended,
    /// The file that the page offers at the end.
    Recording,
    Download,
    /// The end of the page's link.
    Link,
}

#[derive(Debug)]
pub(crate) struct Message {
    pub subject: Subject,
    pub text: String,
    pub bytes: Vec<u8>,
    pub port: Option<MessagePort>,
}

impl Subject {
    const ALL: [Self; 10] = [
        Self::Refused,
        Self::UsedPage,
        Self::Ready,
        Self::Begin,
        Self::Run,
        Self::Stop,
        Self::Ended,
        Self::Recording,
        Self::Download,
        Self::Link,
    ];
}

impl Message {
    /// `None` for a message that the game's own code has posted.
    pub(crate) fn read(event: &MessageEvent) -> Option<Self> {
        let parts: Array = event.data().dyn_into().ok()?;
        let bytes = parts.get(2).dyn_into::<Uint8Array>();
        Some(Self {
            subject: *Subject::ALL.get(parts.get(0).as_f64()? as usize)?,
            text: parts.get(1).as_string()?,
            bytes: bytes.map(|it| it.to_vec()).unwrap_or_default(),
            port: event.ports().get(0).dyn_into().ok(),
        })
    }
}

/// Where wasm-bindgen's script is, by which any worker starts an instance of this program.
pub(crate) fn glue_url() -> String {
    GLUE_URL.with(String::clone)
}

/// A script is made from text, so that a site needs no file for it, and a game's own page no change.
pub(crate) fn script_url(text: &str) -> Result<String, JsValue> {
    let options = BlobPropertyBag::new();
    options.set_type("text/javascript");
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options)?;
    Url::create_object_url_with_blob(&blob)
}

/// A message, and the list of what moves with it and is not copied.
pub(crate) fn pack(subject: Subject, text: &str, bytes: &[u8]) -> (Array, Array) {
    let bytes = Uint8Array::from(bytes);
    let parts = Array::of3(&(subject as u8).into(), &text.into(), &bytes);
    (parts, Array::of1(&bytes.buffer()))
}

/// The worker's global object, if this instance of the program is the one in the worker.
pub(crate) fn scope() -> Option<DedicatedWorkerGlobalScope> {
    SCOPE.with(Clone::clone)
}

/// Sends the page a message, and says whether this is the worker.
pub(crate) fn tell_page(subject: Subject, text: &str, bytes: &[u8]) -> bool {
    let Some(scope) = scope() else {
        return false;
    };
    let (parts, moved) = pack(subject, text, bytes);
    // Only what cannot be cloned is refused.
    scope.post_message_with_transfer(&parts, &moved).ok();
    true
}
