//! All that the two sides share besides snapshots: settings, saved values, input, cues and the
//! forecast of the frames.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::Thread;
use std::time::Duration;

use crate::control::{Control, Request, Settings};
use crate::error::Result;
use crate::input::Messages;
use crate::input::{InputQueue, Message, Rumble, Saved};
use crate::sample::{Cues, MOST_CUES, Moment};
use crate::session::Session;
use crate::sim::Game;
use crate::time::Forecast;

#[derive(Debug)]
pub(super) struct Mailbox<C> {
    /// As they will be once the simulation has taken `controls`.
    pub settings: Settings,
    /// Controls for the simulation that came from outside a tick.
    controls: Vec<Control>,
    asks: Vec<Request>,
    has_history: bool,
    /// As they will be once the simulation has taken `messages`.
    pub saved: Saved,
    pub messages: Messages,
    /// A replay takes no messages, until it is taken over.
    replaying: bool,
    pub load_error: Option<Arc<str>>,
    pub stop: bool,
    /// The window cannot be seen, and the game is paused for that.
    pub hidden: bool,
    pub input: InputQueue,
    pub cues: Waiting<C>,
    pub rumbles: Waiting<Rumble>,
    /// As of the last sample, unless the frames cannot be foretold.
    pub forecast: Option<Forecast>,
    pub snapshots_dropped: u64,
    pub max_queued: usize,
    /// The last tick that ran to its end.
    pub ticks: u64,
    /// No more ticks will run.
    pub ended: bool,
    /// Set by each sample before it looks at the link, and taken by the next publish.
    pub wants_wake: bool,
    /// The physics thread, while there is one.
    pub thread: Option<Thread>,
}

impl<C> Mailbox<C> {
    pub(super) fn new<G: Game>(session: &Session<G>) -> Self {
        let mut mailbox = Self {
            settings: Settings::default(),
            controls: Vec::with_capacity(16),
            asks: Vec::new(),
            has_history: session.rewind_status().is_some(),
            saved: Saved::default(),
            messages: Messages::default(),
            replaying: session.is_replay(),
            load_error: None,
            stop: false,
            hidden: false,
            input: InputQueue::default(),
            cues: Waiting::new(),
            rumbles: Waiting::new(),
            forecast: None,
            snapshots_dropped: 0,
            max_queued: 0,
            ticks: session.state.tick,
            ended: false,
            wants_wake: true,
            thread: None,
        };
        mailbox.follow_saved(session.saved());
        mailbox
    }

    pub(super) fn request(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Event(event) => self.input.push(event),
            Request::Control(control) if control.needs_history() && !self.has_history => {
                return Err(Control::no_history());
            }
            Request::Control(control) => self.apply(control),
            #[cfg(feature = "watch")]
            Request::LoadError(error) => self.load_error = error,
            Request::Select(_) | Request::SaveScene => self.asks.push(request),
            Request::Message(_) if self.replaying || self.ended => {}
            Request::Message(message) => {
                // Frames must not show a save that the queue refuses.
                let mut saved = self.saved.clone();
                if let Message::Save(save) = &message {
                    saved.set(save)?;
                }
                self.messages.push(message)?;
                self.saved = saved;
            }
        }
        Ok(())
    }

    pub(super) fn has_input(&self) -> bool {
        !self.input.is_empty() || !self.messages.is_empty()
    }

    /// `control` must be valid.
    pub(super) fn apply(&mut self, control: Control) {
        self.settings.apply(control);
        self.stop |= control == Control::Quit;
        self.replaying &= control != Control::TakeOver;
        if control.is_for_simulation() && !self.ended {
            self.controls.push(control);
        }
    }

    /// Hands `simulation` the controls that wait for it, and takes over what it then says.
    pub(super) fn deliver<G: Game>(&mut self, session: &mut Session<G>) {
        for control in self.controls.drain(..) {
            // Each was checked when it was sent.
            session.control(control).ok();
        }
        for ask in self.asks.drain(..) {
            match ask {
                Request::Select(body) => session.select(body),
                _ => session.save_scene(),
            }
        }
        session.report_to(&mut self.settings);
    }

    /// Takes over the simulation's saved values, and keeps the changes that it has yet to see.
    pub(super) fn follow_saved(&mut self, saved: &Saved) {
        self.saved.clone_from(saved);
        for message in self.messages.iter() {
            if let Message::Save(save) = message {
                // If it is one too many by now, the tick that takes it says so.
                self.saved.set(save).ok();
            }
        }
    }
}

/// Cues that the picture has yet to reach, each with its tick's place on the timeline.
#[derive(Debug)]
pub(super) struct Waiting<C> {
    queue: VecDeque<(C, Moment, Duration)>,
    /// How many of the first wait for nothing.
    overdue: usize,
    pub dropped: u64,
}

impl<C> Waiting<C> {
    fn new() -> Self {
        Self {
            queue: VecDeque::with_capacity(MOST_CUES),
            overdue: 0,
            dropped: 0,
        }
    }

    /// Moves as many of `cues` in as there is room for, and counts the rest.
    pub(super) fn post(&mut self, cues: &mut Cues<C>, at: Duration) {
        let room = MOST_CUES - self.queue.len();
        self.dropped += cues.items.len().saturating_sub(room) as u64;
        (self.queue).extend(
            cues.drain()
                .take(room)
                .map(|(cue, moment)| (cue, moment, at)),
        );
    }

    /// Makes them all due, since the picture will now never reach their ticks.
    pub(super) fn make_all_due(&mut self) {
        self.overdue = self.queue.len();
    }

    /// Moves out those up to `instant` whose tick is at most `tick`.
    pub(super) fn release(&mut self, (instant, tick): (Duration, u64), due: &mut Cues<C>) {
        for (cue, moment, _) in self.queue.drain(..std::mem::take(&mut self.overdue)) {
            due.push(cue, moment);
        }
        let is_due =
            |(_, moment, at): &mut (C, Moment, Duration)| *at <= instant && moment.tick <= tick;
        while let Some((cue, moment, _)) = self.queue.pop_front_if(is_due) {
            due.push(cue, moment);
        }
    }
}

/// With it, [`Waiting::release`] leaves none.
pub(super) const THE_END: (Duration, u64) = (Duration::MAX, u64::MAX);
