//! On the page: starts the worker, and passes messages between it and the page's end of the run.
//!
//! A page runs one `App`, so it has one worker. It is kept here because a runner must be `Send`, which
//! no object of the browser's is, and because it answers for a while after the run has ended.

use std::cell::RefCell;
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_sys::js_sys::{self, Array, Date, Reflect};
use web_sys::{ErrorEvent, Event, MessageEvent, Worker};

use super::message::{Crosses, Ending};
use super::page_end::PageEnd;
use super::serve::{self, Begin};
use crate::error::{Error, Result, warn};
use crate::id::Lineage;
use crate::page;
use crate::page::worker::{BOOTSTRAP, Message, Subject, glue_url, pack, script_url};
use crate::runner::plan::STORE_CHECK_INTERVAL;
use crate::runner::ticker::Ticker;
use crate::runner::{Remote, Report, RunOptions};
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::Loop;
use crate::wire::{Decoder, Encoder};

/// A worker that has not built the game by then is given up.
const STARTS_WITHIN: Duration = Duration::from_secs(20);
/// After the page has ended, the worker has this long to hand over its recording.
const ENDS_WITHIN: Duration = Duration::from_secs(10);

thread_local! {
    static LAUNCHED: RefCell<Option<Launched>> = const { RefCell::new(None) };
}

struct Launched {
    worker: Worker,
    stage: Stage,
    /// Called when the worker is ready, or has been given up.
    wake: Box<dyn Fn()>,
    has_warned: bool,
    /// Whether a timer looks for the outcome of the store's next try.
    follows_store: bool,
    /// Whether the worker has said that it has ended, and so has stopped its sounds.
    has_said_goodbye: bool,
}

enum Stage {
    /// With the fingerprint that the worker must report.
    Starting(String),
    Ready,
    Running(Box<dyn AnyPageEnd>),
}

/// A [`PageEnd`] of whichever game.
trait AnyPageEnd {
    fn message(&mut self) -> Result<Option<Vec<u8>>>;
    fn receive(&mut self, bytes: &[u8]) -> Result<()>;
    fn end(&mut self, ending: Ending);
    fn is_saving(&self) -> bool;
    fn finish(&mut self, report: &mut Report) -> Result<()>;
}

impl<G: Crosses> AnyPageEnd for PageEnd<G> {
    fn message(&mut self) -> Result<Option<Vec<u8>>> {
        PageEnd::message(self)
    }

    fn receive(&mut self, bytes: &[u8]) -> Result<()> {
        PageEnd::receive(self, bytes)
    }

    fn end(&mut self, ending: Ending) {
        PageEnd::end(self, ending);
    }

    fn is_saving(&self) -> bool {
        PageEnd::is_saving(self)
    }

    fn finish(&mut self, report: &mut Report) -> Result<()> {
        PageEnd::finish(self, report)
    }
}

type Serve<G> = fn(Simulation<G>, RunOptions, Remote) -> Error;

/// Both halves of the driver for one game. It is made where the game is known to be able to cross, so
/// using it needs no bound, and a game that does not ask for a worker does not link its code.
pub(crate) struct WorkerDriver<G: Game> {
    serve: Serve<G>,
    begin: fn(Ticker<G>),
}

impl<G: Game> WorkerDriver<G> {
    pub(crate) fn new() -> Self
    where
        G: Crosses,
    {
        Self {
            serve: serve_for_ever::<G>,
            begin: begin::<G>,
        }
    }

    /// In the worker, takes over the instance. It returns only if it cannot.
    pub(crate) fn serve(
        self,
        simulation: Simulation<G>,
        options: RunOptions,
        remote: Remote,
    ) -> Error {
        (self.serve)(simulation, options, remote)
    }

    /// On the page, starts a worker unless `options` choose a loop with one thread. `wake` is called
    /// once it [is no longer starting](is_starting).
    pub(crate) fn launch(
        &self,
        simulation: &Simulation<G>,
        options: &RunOptions,
        wake: impl Fn() + 'static,
    ) {
        if options.first_loop() != Loop::Threaded {
            return;
        }
        match spawn() {
            Ok(worker) => LAUNCHED.set(Some(Launched {
                worker,
                stage: Stage::Starting(serve::fingerprint(simulation)),
                wake: Box::new(wake),
                has_warned: false,
                follows_store: false,
                has_said_goodbye: false,
            })),
            Err(thrown) => warn_of_one_thread(&page::refusal(thrown).to_string()),
        }
    }

    pub(in crate::runner) fn is_ready(&self) -> bool {
        LAUNCHED.with_borrow(|it| {
            it.as_ref()
                .is_some_and(|it| matches!(it.stage, Stage::Ready))
        })
    }

    /// Has the worker run the game that `ticker` would have.
    pub(in crate::runner) fn begin(self, ticker: Ticker<G>) {
        (self.begin)(ticker);
    }
}

pub(crate) fn is_starting() -> bool {
    let is_starting = |it: &Launched| matches!(it.stage, Stage::Starting(_));
    LAUNCHED.with_borrow(|it| it.as_ref().is_some_and(is_starting))
}

/// Sends the worker what waits for it.
pub(crate) fn flush() {
    with_launched(Launched::flush);
}

/// Completes `report`, and says how the run ended.
pub(crate) fn finish(report: &mut Report) -> Result<()> {
    let finished = with_launched(|launched| match &mut launched.stage {
        Stage::Running(end) => end.finish(report),
        _ => Ok(()),
    });
    finished.unwrap_or(Ok(()))
}

/// `None` also within another such call, as when a game's `on_publish` sends a command. Each call that
/// can lead there ends with a flush.
fn with_launched<R>(work: impl FnOnce(&mut Launched) -> R) -> Option<R> {
    LAUNCHED.with(|launched| launched.try_borrow_mut().ok()?.as_mut().map(work))
}

fn serve_for_ever<G: Crosses>(
    simulation: Simulation<G>,
    options: RunOptions,
    remote: Remote,
) -> Error {
    let scope = page::worker::scope().ok_or_else(|| "this is no worker".into());
    match scope.and_then(|scope| serve::serve(scope, simulation, options, remote)) {
        // As winit does on the page, so that what follows `App::run` in `main` never runs.
        Ok(()) => wasm_bindgen::throw_str("the worker has left `main`"),
        Err(thrown) => Error::Window(page::refusal(thrown).to_string()),
    }
}

fn spawn() -> Result<Worker, JsValue> {
    let worker = Worker::new(&script_url(BOOTSTRAP)?)?;
    let assets = Reflect::get(&js_sys::global(), &"tickframeAssets".into())?;
    let script = glue_url().into();
    let link = page::location().href()?;
    worker.post_message(&Array::of4(
        &script,
        &wasm_bindgen::module(),
        &assets,
        &link.into(),
    ))?;

    let on_message = Closure::<dyn FnMut(MessageEvent)>::new(|event| {
        if let Some(message) = Message::read(&event) {
            hear(message);
        }
    });
    let on_error = Closure::<dyn FnMut(Event)>::new(|event: Event| {
        let message = event.dyn_ref().map(ErrorEvent::message);
        let why = message.unwrap_or_else(|| "the browser would not run it".to_owned());
        give_up(&why);
        with_launched(|launched| launched.fail(format!("its worker has stopped: {why}")));
    });
    worker.set_onmessage(Some(on_message.into_js_value().unchecked_ref()));
    worker.set_onerror(Some(on_error.into_js_value().unchecked_ref()));
    page::repeat(STARTS_WITHIN, || {
        give_up("it did not start in time");
        false
    });
    Ok(worker)
}

fn begin<G: Crosses>(ticker: Ticker<G>) {
    let date = Date::now();
    let (end, stored) = PageEnd::new(ticker);
    Lineage::avoid_those_of_worker();
    page::set_recording(|| None);
    let bytes = Encoder::default().encode(&Begin { date, stored });
    let (parts, moved) = pack(Subject::Begin, "", &bytes.unwrap_or_default());
    #[cfg(feature = "speaker")]
    if let Some(port) = crate::sound::port_for_worker() {
        moved.push(&port);
    }
    with_launched(|launched| {
        let worker = launched.worker.clone();
        worker.post_message_with_transfer(&parts, &moved).ok();
        launched.stage = Stage::Running(Box::new(end));
        page::at_end(move || {
            post(&worker, Subject::Stop, &[]);
            page::repeat(ENDS_WITHIN, move || {
                worker.terminate();
                #[cfg(feature = "speaker")]
                if with_launched(|launched| launched.has_said_goodbye) == Some(false) {
                    crate::sound::close_device();
                }
                false
            });
        });
    });
}

fn hear(message: Message) {
    match message.subject {
        Subject::Refused => give_up(&message.text),
        Subject::UsedPage if is_starting() => give_up("its `main` uses the page"),
        Subject::Ready => accept(&message.text),
        // The page has done these itself, in its own `main`.
        Subject::Download | Subject::Link if is_starting() => {}
        Subject::Download => page::download(&message.text, &message.bytes).unwrap_or_else(warn),
        Subject::Link => page::set_link(&message.text),
        Subject::Recording => page::set_recording(move || Some(message.bytes.clone())),
        _ => drop(with_launched(|launched| launched.hear(&message))),
    }
}

fn accept(fingerprint: &str) {
    with_launched(|launched| {
        if matches!(&launched.stage, Stage::Starting(own) if own == fingerprint) {
            launched.stage = Stage::Ready;
            // winit runs its handler only after this returns.
            (launched.wake)();
        }
    });
    if is_starting() {
        give_up("its `main` built another world there than on the page");
    }
}

/// Lets the run begin on the page, if the worker is still starting.
fn give_up(why: &str) {
    if is_starting()
        && let Some(launched) = LAUNCHED.take()
    {
        launched.worker.terminate();
        warn_of_one_thread(why);
        (launched.wake)();
    }
}

fn warn_of_one_thread(why: &str) {
    warn(format_args!(
        "the game runs on one thread, since it cannot run in a worker: {why}"
    ));
}

fn post(worker: &Worker, subject: Subject, bytes: &[u8]) {
    let (parts, moved) = pack(subject, "", bytes);
    // Only what cannot be cloned is refused.
    worker.post_message_with_transfer(&parts, &moved).ok();
}

impl Launched {
    fn hear(&mut self, message: &Message) {
        let Stage::Running(end) = &mut self.stage else {
            return;
        };
        match message.subject {
            Subject::Run => {
                if let Err(failure) = end.receive(&message.bytes) {
                    self.fail(failure.to_string());
                }
            }
            Subject::Ended => match Decoder::default().decode(&message.bytes) {
                Ok(ending) => {
                    self.has_said_goodbye = true;
                    end.end(ending);
                }
                Err(why) => self.fail(why.to_string()),
            },
            Subject::UsedPage if !std::mem::replace(&mut self.has_warned, true) => {
                warn("a tick uses the page, which a worker does not have; choose `Loop::Fixed`");
            }
            _ => {}
        }
        self.flush();
        if self.is_saving() && !std::mem::replace(&mut self.follows_store, true) {
            page::repeat(STORE_CHECK_INTERVAL, || {
                with_launched(Self::follow_store) == Some(true)
            });
        }
    }

    fn is_saving(&self) -> bool {
        matches!(&self.stage, Stage::Running(end) if end.is_saving())
    }

    /// Says whether to look again.
    fn follow_store(&mut self) -> bool {
        self.flush();
        self.follows_store = self.is_saving();
        self.follows_store
    }

    fn flush(&mut self) {
        let Stage::Running(end) = &mut self.stage else {
            return;
        };
        match end.message() {
            Ok(Some(bytes)) => post(&self.worker, Subject::Run, &bytes),
            Ok(None) => {}
            Err(failure) => self.fail(failure.to_string()),
        }
    }

    fn fail(&mut self, failure: String) {
        if let Stage::Running(end) = &mut self.stage {
            end.end(Ending {
                failure: Some(failure),
                ..Ending::default()
            });
        }
    }
}
