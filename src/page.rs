//! The web page around a game: its message, its downloads, its storage and its timers.
//!
//! The page has a canvas with the id `game`, and an element with the id `message`. Whatever is put
//! in it is set as text, never as markup. In the physics worker, what needs the page is passed on to it,
//! or does nothing.
#![cfg_attr(not(all(feature = "window", feature = "speaker")), allow(dead_code))]

pub(crate) mod worker;

use std::cell::{Cell, RefCell};
use std::sync::Once;
use std::time::Duration;
use std::{io, panic};

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{self, Array, Object, Uint8Array};
use web_sys::{Blob, Element, HtmlAnchorElement, Location, Storage, Url, Window};

use worker::{Subject, tell_page};

type MakeRecording = Box<dyn Fn() -> Option<Vec<u8>>>;

thread_local! {
    static RECORDING: RefCell<Option<MakeRecording>> = const { RefCell::new(None) };
    static AT_END: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
    static HAS_ENDED: Cell<bool> = const { Cell::new(false) };
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
}

/// A panic cannot be caught in a browser, so it is shown on its way to ending the game.
pub(crate) fn show_panics() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            earlier(panic);
            // What was left half done panics again at the next event.
            if !HAS_PANICKED.replace(true) {
                end(&format!("The game has failed: it {panic}"));
            }
        }));
    });
}

/// Unlike `web_sys::window`, it does not count as the game's own use of the page in a worker.
pub(crate) fn window() -> Option<Window> {
    worker::scope().map_or_else(web_sys::window, |_| None)
}

/// The page's link. A worker is given a copy, in the same place.
pub(crate) fn location() -> Location {
    js_sys::global().unchecked_into::<Window>().location()
}

/// Changes the part of the page's link that begins with `#`.
pub(crate) fn set_link(fragment: &str) {
    if !tell_page(Subject::Link, fragment, &[])
        && let Some(history) = window().and_then(|window| window.history().ok())
    {
        // A page that may not change its link still plays.
        (history.replace_state_with_url(&JsValue::NULL, "", Some(fragment))).ok();
    }
}

pub(crate) fn element(id: &str) -> Option<Element> {
    window()?.document()?.get_element_by_id(id)
}

pub(crate) fn set_title(title: &str) {
    if let Some(document) = window().and_then(|window| window.document()) {
        document.set_title(title);
    }
}

/// An empty message is not shown.
pub(crate) fn say(text: &str) {
    if let Some(message) = element("message") {
        message.set_text_content(Some(text));
    }
}

/// Asks for a line of text in the browser's own dialog, and waits. `None` if that is cancelled.
pub(crate) fn ask(question: &str, suggestion: &str) -> Option<String> {
    let answer = window()?.prompt_with_message_and_default(question, suggestion);
    answer.ok().flatten()
}

/// Whether the device is pointed at mainly with a finger, as a phone or a tablet is.
pub(crate) fn has_touch_screen() -> bool {
    let query = window().and_then(|window| window.match_media("(pointer: coarse)").ok()?);
    query.is_some_and(|query| query.matches())
}

pub(crate) fn warn(text: &str) {
    web_sys::console::warn_1(&text.into());
}

/// The page shows it if `main` returns.
pub(crate) fn note_error(text: &str) {
    if let Some(message) = element("message") {
        message.set_attribute("data-error", text).ok();
    }
    tell_page(Subject::Refused, text, &[]);
}

/// `make` gives the file that [`end`] offers. A worker's may come after that.
pub(crate) fn set_recording(make: impl Fn() -> Option<Vec<u8>> + 'static) {
    RECORDING.set(Some(Box::new(make)));
    if HAS_ENDED.get() {
        offer_recording();
    }
}

pub(crate) fn take_recording() -> Option<Vec<u8>> {
    RECORDING.take().and_then(|make| make())
}

fn offer_recording() -> Option<()> {
    let link = link_to("recording.tfr", &take_recording()?).ok()?;
    link.set_text_content(Some("Download the recording"));
    element("message")?.append_child(&link).ok().map(drop)
}

/// `work` is called by [`end`], even for a panic.
pub(crate) fn at_end(work: impl FnOnce() + 'static) {
    AT_END.set(Some(Box::new(work)));
}

/// Says how the run ended, and offers its recording.
pub(crate) fn end(text: &str) {
    say(text);
    HAS_ENDED.set(true);
    if let Some(work) = AT_END.take() {
        work();
    }
    let Some(message) = element("message") else {
        return warn(text);
    };
    offer_recording();
    // In fullscreen, only the canvas shows.
    let document = message.owner_document();
    if let Some(document) = document.filter(|it| it.fullscreen_element().is_some()) {
        document.exit_fullscreen();
    }
}

/// Downloads the recording of the run so far.
#[cfg(feature = "online")]
pub(crate) fn download_recording() {
    let recording = RECORDING.with_borrow(|make| make.as_ref()?());
    if let Some(Err(why)) = recording.map(|bytes| download("room.tfr", &bytes)) {
        warn(&format!("the recording cannot be downloaded: {why}"));
    }
}

pub(crate) fn download(name: &str, bytes: &[u8]) -> io::Result<()> {
    if tell_page(Subject::Download, name, bytes) {
        return Ok(());
    }
    let link = link_to(name, bytes).map_err(refusal)?;
    link.click();
    Url::revoke_object_url(&link.href()).map_err(refusal)
}

fn link_to(name: &str, bytes: &[u8]) -> Result<HtmlAnchorElement, JsValue> {
    let document = window().and_then(|window| window.document());
    let link = document.ok_or("there is no page")?.create_element("a")?;
    let link: HtmlAnchorElement = link.unchecked_into();
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    link.set_href(&Url::create_object_url_with_blob(&blob)?);
    link.set_download(name);
    Ok(link)
}

/// A browser may deny it to a game in a frame of another site.
pub(crate) fn storage() -> io::Result<Storage> {
    let storage = window().map(|window| window.local_storage());
    let storage = storage.transpose().map_err(refusal)?.flatten();
    storage.ok_or_else(|| io::Error::other("the browser has no local storage"))
}

/// What the browser threw.
pub(crate) fn refusal(thrown: JsValue) -> io::Error {
    io::Error::other(String::from(Object::from(thrown).to_string()))
}

/// Calls `work` after each `pause`, until it gives false or the game has panicked.
pub(crate) fn repeat(pause: Duration, mut work: impl FnMut() -> bool + 'static) {
    let once = Closure::once_into_js(move || {
        if !HAS_PANICKED.get() && work() {
            repeat(pause, work);
        }
    });
    set_timeout(&once, pause.as_millis() as u32);
}

#[wasm_bindgen]
extern "C" {
    /// A worker has it too, but has no `window`.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(work: &JsValue, millis: u32);
}

/// Calls `work` at each such event of the page, for as long as that is open.
pub(crate) fn listen(event: &str, work: impl FnMut() + 'static) {
    let listener = Closure::<dyn FnMut()>::new(work).into_js_value();
    if let Some(window) = window() {
        (window.add_event_listener_with_callback(event, listener.unchecked_ref())).ok();
    }
}
