//! The frames' end of the exchange with a session: requests wait here to be taken, and what the
//! session has said waits for a frame.
//!
//! Any thread may add a request, so a mailbox is behind a lock. The session does none of its work
//! under that lock, so no frame waits for a tick, a seek or a file.

use std::sync::Arc;
use std::thread::Thread;

use super::cue_queue::CueQueue;
use super::message::{FromSession, RunState, ToSession};
use crate::control::{Control, Request};
use crate::error::{Error, Result};
use crate::input::{InputQueue, MessageQueue, Rumble, Saves};
use crate::time::Forecast;

#[derive(Debug)]
pub(super) struct Mailbox<C> {
    /// As the session last reported it, with the expected effect of every later request. So a frame
    /// sees its own controls and saves at once.
    pub state: RunState,
    has_history: bool,
    can_enter_rooms: bool,
    /// Every request that has no queue of its own below.
    other_requests: Vec<Request>,
    messages: MessageQueue,
    saves: Saves,
    pub input: InputQueue,
    pub forecast: Option<Forecast>,
    pub cues: CueQueue<C>,
    pub rumbles: CueQueue<Rumble>,
    pub load_error: Option<Arc<str>>,
    pub snapshots_dropped: u64,
    pub max_queued: usize,
    /// Set by each sample before it looks at the link, and taken by the next publish.
    pub wants_wake: bool,
    /// Whether the session has reported since a worker last told its page.
    pub has_report: bool,
    /// The physics thread, while there is one.
    pub thread: Option<Thread>,
}

impl<C> Mailbox<C> {
    pub(super) fn new(has_history: bool, can_enter_rooms: bool) -> Self {
        Self {
            state: RunState::default(),
            has_history,
            can_enter_rooms,
            other_requests: Vec::with_capacity(16),
            messages: MessageQueue::default(),
            saves: Saves::default(),
            input: InputQueue::default(),
            forecast: None,
            cues: CueQueue::new(),
            rumbles: CueQueue::new(),
            load_error: None,
            snapshots_dropped: 0,
            max_queued: 0,
            wants_wake: true,
            has_report: false,
            thread: None,
        }
    }

    /// Whatever the session would refuse is refused here, where the caller can be told.
    pub(super) fn request(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Control(control) if control.bends_time() && self.state.is_in_room => {
                return Err(control.not_in_a_room());
            }
            Request::Room(_) if !self.can_enter_rooms => {
                let problem = "cannot be played in a room; see `Simulation::set_online`";
                return Err(Error::invalid("the run", problem));
            }
            Request::Control(control) if control.needs_history() && !self.has_history => {
                return Err(Control::no_history());
            }
            #[cfg(feature = "watch")]
            Request::LoadError(error) => self.load_error = error,
            // A save is taken even after the last tick, since the store's last write is yet to
            // come.
            Request::Save(save) => {
                if self.state.saved.apply(&save)? {
                    self.saves.push(save);
                }
            }
            _ if self.state.has_ended => {}
            Request::Event(event) => self.input.push(event),
            Request::Message(message) => {
                (self.messages).push_behind(self.state.commands_waiting, message)?;
            }
            request => {
                self.state.anticipate(&request);
                self.other_requests.push(request);
            }
        }
        Ok(())
    }

    /// Moves every request into `message`.
    pub(super) fn take(&mut self, message: &mut ToSession) {
        self.state.commands_waiting += self.messages.len();
        message.requests.append(&mut self.other_requests);
        (message.requests).extend(self.messages.drain().map(Request::Message));
        (message.requests).extend(self.saves.drain().map(Request::Save));
        (message.requests).extend(self.input.drain().map(Request::Event));
        message.forecast = self.forecast;
    }

    /// Takes in `message`, and leaves its cues empty.
    pub(super) fn deliver(&mut self, message: &mut FromSession<C>) {
        if message.has_rewound {
            self.make_cues_due();
        }
        self.cues.post(&mut message.cues, message.at);
        self.rumbles.post(&mut message.rumbles, message.at);
        self.set_state(&message.state);
    }

    pub(super) fn set_state(&mut self, reported: &RunState) {
        self.state.clone_from(reported);
        self.has_report = true;
        if self.state.has_ended {
            // A host draws few frames after the end, so what is left does not wait for the picture.
            self.make_cues_due();
        }
        // The report does not account for the requests that still wait here.
        for request in &self.other_requests {
            self.state.anticipate(request);
        }
        for save in self.saves.iter() {
            self.state.anticipate_save(save);
        }
    }

    fn make_cues_due(&mut self) {
        self.cues.make_all_due();
        self.rumbles.make_all_due();
    }
}
