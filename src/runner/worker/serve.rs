//! In the worker: a thin driver that gives its end of the run real time, timers and messages.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;
use std::{mem, panic};

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Date, Function};
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent, MessagePort};

use super::message::{Crosses, Ending, cannot_cross};
use super::worker_end::WorkerEnd;
use crate::error::{Error, Result};
use crate::input::{Command, Saves};
use crate::link::Shared;
use crate::page;
use crate::page::worker::{Message, Subject, tell_page};
use crate::runner::ticker::Next;
use crate::runner::{Remote, RunOptions};
use crate::session::Simulation;
use crate::sim::Game;
use crate::time::Instant;
use crate::wire::{Decoder, Encoder};

/// Messages arrive only between tasks, so jobs run back to back for no longer than this.
const LONGEST_TASK: Duration = Duration::from_millis(1);
/// The worker's clock is set ahead by this much. That covers the date's rounding, so a snapshot never
/// seems to have been published earlier than it was.
const CLOCK_LEAD: Duration = Duration::from_millis(1);
/// Beyond this, the system's date has been changed while the first message was on its way.
const LONGEST_DELIVERY: Duration = Duration::from_secs(1);

thread_local! {
    static IS_IN_JOB: Cell<bool> = const { Cell::new(false) };
}

/// The page's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Begin {
    /// When the run began, in milliseconds. A worker's monotonic clock has an origin of its own.
    pub date: f64,
    pub stored: Option<Vec<Command>>,
}

enum Stage<G: Crosses> {
    Ready(Box<Simulation<G>>, RunOptions, Remote),
    Running(Box<WorkerEnd<G>>),
    Ended,
}

struct WorkerLoop<G: Crosses> {
    stage: Stage<G>,
    start: Instant,
    alarm: Alarm,
}

/// Has the driver run again, in a task of its own.
struct Alarm {
    scope: DedicatedWorkerGlobalScope,
    ring: Function,
    /// A message to oneself takes its turn behind those that wait, and has no least delay, as a timer has.
    to_self: MessagePort,
    _from_self: MessagePort,
    is_queued: bool,
    /// The browser's id of the timer.
    timer: Option<i32>,
}

/// What both instances must agree on, so that the ids and the data that the drawing code holds are true
/// of the game in the worker.
pub(super) fn fingerprint<G: Game>(simulation: &Simulation<G>) -> String {
    let state = &simulation.session.state;
    let (world, game) = (state.world.state_hash(), state.game_hash());
    format!("{:?} {world} {game:?}", state.world.lineage())
}

/// Tells the page that the game is built, and runs it when that asks.
pub(super) fn serve<G: Crosses>(
    scope: DedicatedWorkerGlobalScope,
    simulation: Simulation<G>,
    options: RunOptions,
    remote: Remote,
) -> Result<(), JsValue> {
    let ready = fingerprint(&simulation);
    let channel = MessageChannel::new()?;
    let driver = Rc::new_cyclic(|driver: &std::rc::Weak<RefCell<WorkerLoop<G>>>| {
        let driver = driver.clone();
        let ring = Closure::<dyn FnMut()>::new(move || {
            driver.upgrade().inspect(|it| it.borrow_mut().drive());
        });
        let ring: Function = ring.into_js_value().unchecked_into();
        channel.port2().set_onmessage(Some(&ring));
        RefCell::new(WorkerLoop {
            stage: Stage::Ready(Box::new(simulation), options, remote),
            start: Instant::now(),
            alarm: Alarm {
                scope: scope.clone(),
                ring,
                to_self: channel.port1(),
                _from_self: channel.port2(),
                is_queued: false,
                timer: None,
            },
        })
    });
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event| {
        if let Some(message) = Message::read(&event) {
            driver.borrow_mut().hear(message);
        }
    });
    scope.set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    tell_page(Subject::Ready, &ready, &[]);
    Ok(())
}

impl<G: Crosses> WorkerLoop<G> {
    fn hear(&mut self, message: Message) {
        let heard = match (message.subject, &mut self.stage) {
            (Subject::Begin, _) => self.begin(message),
            (Subject::Run, Stage::Running(end)) => end.receive(&message.bytes),
            (Subject::Stop, Stage::Running(end)) => {
                end.ticker.is_told_to_stop = true;
                Ok(())
            }
            _ => Ok(()),
        };
        match heard {
            // Ticks run in a later task, since a key may be next in the worker's queue.
            Ok(()) => self.alarm.ring_next(),
            Err(failure) => self.end(Some(failure)),
        }
    }

    fn begin(&mut self, message: Message) -> Result<()> {
        let Stage::Ready(simulation, mut options, remote) =
            mem::replace(&mut self.stage, Stage::Ended)
        else {
            return Ok(());
        };
        let begin: Begin = (Decoder::default().decode(&message.bytes)).map_err(cannot_cross)?;
        let delivery = Duration::try_from_secs_f64((Date::now() - begin.date) / 1000.0);
        let age = delivery.unwrap_or_default().min(LONGEST_DELIVERY) + CLOCK_LEAD;
        self.start = Instant::now().checked_sub(age).unwrap_or(self.start);

        #[cfg(feature = "speaker")]
        if let Some(port) = message.port {
            crate::sound::use_port(port);
        }
        // It is the page's end that wakes the host.
        options.on_publish = None;
        let mute = options.mute;
        let mut end = Box::new(WorkerEnd::new(*simulation, options, begin.stored)?);
        if !mute {
            end.ticker.sound.switch_on(self.start);
        }
        let mailbox = end.ticker.port.mailbox.clone();
        remote.forget_early();
        remote.connect(move |request| {
            // Whatever else `main` has set up to use the remote does so on the page too.
            if !IS_IN_JOB.get() {
                return Ok(());
            }
            mailbox.with(|it| it.request(request))
        });
        report_panics(end.saves.clone());
        self.stage = Stage::Running(end);
        Ok(())
    }

    fn drive(&mut self) {
        self.alarm.reset();
        match self.run_jobs() {
            Ok(Next::Run(_)) => self.alarm.ring_next(),
            Ok(Next::Wait(until) | Next::Rest(Some(until))) => {
                (self.alarm).ring_after(until.saturating_sub(self.start.elapsed()));
            }
            Ok(Next::Rest(None) | Next::HandOver) => {}
            Ok(Next::Stop) => self.end(None),
            Err(failure) => self.end(Some(failure)),
        }
    }

    /// Gives the last answer of the ticker. If that is a job, it has been done.
    fn run_jobs(&mut self) -> Result<Next> {
        let Stage::Running(end) = &mut self.stage else {
            return Ok(Next::Rest(None));
        };
        let began = self.start.elapsed();
        loop {
            let now = self.start.elapsed();
            let next = end.next(now);
            if let Next::Run(job) = next {
                IS_IN_JOB.set(true);
                end.ticker.run(job);
                IS_IN_JOB.set(false);
                end.ticker.complete(job, now, self.start.elapsed());
            }
            if let Some(update) = end.update()? {
                tell_page(Subject::Run, "", &update);
            }
            if !matches!(next, Next::Run(_)) || self.start.elapsed() - began >= LONGEST_TASK {
                return Ok(next);
            }
        }
    }

    fn end(&mut self, failure: Option<Error>) {
        let ending = match mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Running(end) => {
                let (update, ending) = end.end(failure);
                if let Some(update) = update {
                    tell_page(Subject::Run, "", &update);
                }
                ending
            }
            _ => Ending {
                failure: failure.map(|it| it.to_string()),
                ..Ending::default()
            },
        };
        send_ending(&ending);
    }
}

impl Alarm {
    fn reset(&mut self) {
        self.is_queued = false;
        if let Some(timer) = self.timer.take() {
            self.scope.clear_timeout_with_handle(timer);
        }
    }

    fn ring_next(&mut self) {
        if !mem::replace(&mut self.is_queued, true) {
            self.to_self.post_message(&JsValue::NULL).ok();
        }
    }

    /// A timer counts whole milliseconds. One that is too long for it rings early, and is set again.
    fn ring_after(&mut self, wait: Duration) {
        let millis = i32::try_from(wait.as_micros().div_ceil(1000)).unwrap_or(i32::MAX);
        let set =
            (self.scope).set_timeout_with_callback_and_timeout_and_arguments_0(&self.ring, millis);
        self.timer = set.ok();
    }
}

/// A panic cannot be caught, so the page is told of it on its way to ending the worker.
fn report_panics(saves: Shared<Saves>) {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        send_ending(&Ending {
            failure: Some(format!("it {panic}")),
            saves: saves.with(mem::take),
            ticks_report: None,
        });
        earlier(panic);
        page::worker::scope().inspect(DedicatedWorkerGlobalScope::close);
    }));
}

fn send_ending(ending: &Ending) {
    if let Some(recording) = page::take_recording() {
        tell_page(Subject::Recording, "", &recording);
    }
    let bytes = Encoder::default().encode(ending).unwrap_or_default();
    tell_page(Subject::Ended, "", &bytes);
}
