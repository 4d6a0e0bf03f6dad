//! All that the two sides share besides snapshots: settings, input and cues.

use std::collections::VecDeque;
use std::time::Duration;

use crate::input::InputQueue;
use crate::sim::{Control, Settings};
use crate::time::Rate;

const MOST_CUES: usize = 4096;

#[derive(Debug)]
pub(super) struct WaitingCue<C> {
    pub tick: u64,
    /// Where its tick stands on the timeline.
    pub at: Duration,
    pub cue: C,
}

#[derive(Debug)]
pub(super) struct Mailbox<C> {
    pub settings: Settings,
    /// A tick rate asked for from outside a tick, which the world does not have yet.
    pub new_rate: Option<Rate>,
    /// Single steps asked for and not yet run.
    pub steps: u32,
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
    pub(super) fn new(tick_hz: f64, ticks: u64) -> Self {
        Self {
            settings: Settings {
                tick_hz,
                ..Settings::default()
            },
            new_rate: None,
            steps: 0,
            stop: false,
            input: InputQueue::new(),
            cues: VecDeque::with_capacity(MOST_CUES),
            cues_dropped: 0,
            snapshots_dropped: 0,
            max_queued: 0,
            ticks,
            ended: false,
            wants_wake: true,
        }
    }

    /// A buffer that holds every cue that can be waiting.
    pub(super) fn cue_buffer() -> Vec<C> {
        Vec::with_capacity(MOST_CUES)
    }

    /// `control` must be valid.
    pub(super) fn apply(&mut self, control: Control) {
        self.settings.apply(control);
        match control {
            Control::Step => self.steps = self.steps.saturating_add(1),
            Control::TickHz(hz) => self.new_rate = Rate::from_hz("tick rate", hz).ok(),
            Control::Quit => self.stop = true,
            _ => {}
        }
        if !self.settings.paused {
            self.steps = 0;
        }
    }

    /// Moves as many of `cues` in as there is room for, and counts the rest.
    pub(super) fn post_cues(&mut self, cues: &mut Vec<C>, tick: u64, at: Duration) {
        let taken = cues.len().min(MOST_CUES - self.cues.len());
        let waiting = cues.drain(..taken).map(|cue| WaitingCue { tick, at, cue });
        self.cues.extend(waiting);
        self.cues_dropped += cues.len() as u64;
    }
}
