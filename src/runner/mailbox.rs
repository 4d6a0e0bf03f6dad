//! All that the two sides share besides snapshots: settings, input and cues.

use std::collections::VecDeque;
use std::time::Duration;

use crate::input::InputQueue;
use crate::sim::{Control, Game, Settings, Simulation};

pub(super) const MOST_CUES: usize = 4096;

#[derive(Debug)]
pub(super) struct WaitingCue<C> {
    pub tick: u64,
    /// Where its tick stands on the timeline.
    pub at: Duration,
    pub cue: C,
}

#[derive(Debug)]
pub(super) struct Mailbox<C> {
    /// As they will be once the simulation has taken `requests`.
    pub settings: Settings,
    /// Controls for the simulation that came from outside a tick.
    requests: Vec<Control>,
    pub stop: bool,
    pub input: InputQueue,
    pub cues: VecDeque<WaitingCue<C>>,
    pub cues_dropped: u64,
    pub snapshots_dropped: u64,
    pub max_queued: usize,
    /// The last tick that ran to its end.
    pub ticks: u64,
    /// No more ticks will run.
    pub ended: bool,
    /// Set by each sample before it looks at the link, and taken by the next publish.
    pub wants_wake: bool,
}

impl<C> Mailbox<C> {
    pub(super) fn new(ticks: u64) -> Self {
        Self {
            settings: Settings::default(),
            requests: Vec::with_capacity(16),
            stop: false,
            input: InputQueue::default(),
            cues: VecDeque::with_capacity(MOST_CUES),
            cues_dropped: 0,
            snapshots_dropped: 0,
            max_queued: 0,
            ticks,
            ended: false,
            wants_wake: true,
        }
    }

    /// `control` must be valid.
    pub(super) fn apply(&mut self, control: Control) {
        self.settings.apply(control);
        self.stop |= control == Control::Quit;
        if control.is_for_simulation() && !self.ended {
            self.requests.push(control);
        }
    }

    /// Hands `simulation` the controls that wait for it, and takes over what it then says.
    pub(super) fn deliver<G: Game>(&mut self, simulation: &mut Simulation<G>) {
        for control in self.requests.drain(..) {
            // Each was checked when it was sent.
            simulation.apply(control).ok();
        }
        simulation.report_to(&mut self.settings);
    }

    /// Moves as many of `cues` in as there is room for, and counts the rest.
    pub(super) fn post_cues(&mut self, cues: &mut Vec<C>, tick: u64, at: Duration) {
        let taken = cues.len().min(MOST_CUES - self.cues.len());
        let waiting = cues.drain(..taken).map(|cue| WaitingCue { tick, at, cue });
        self.cues.extend(waiting);
        self.cues_dropped += cues.len() as u64;
    }
}
