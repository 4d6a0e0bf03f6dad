//! Cues that the picture has yet to reach.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::sample::{Cues, MOST_CUES, Moment};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct CueQueue<C> {
    queue: VecDeque<Queued<C>>,
    /// How many cues at the front of the queue are due, whichever instant the picture shows.
    overdue: usize,
    /// Whether all cues have been made due, since the queue was last taken for a page.
    has_skipped: bool,
    pub dropped: u64,
}

#[derive(Debug, Serialize, Deserialize)]
struct Queued<C> {
    cue: C,
    moment: Moment,
    /// Its tick's place on the timeline.
    at: Duration,
}

impl<C> CueQueue<C> {
    pub(super) fn new() -> Self {
        Self {
            queue: VecDeque::with_capacity(MOST_CUES),
            overdue: 0,
            has_skipped: false,
            dropped: 0,
        }
    }

    /// Moves as many of `cues` in as there is room for, and counts the rest.
    pub(super) fn post(&mut self, cues: &mut Cues<C>, at: Duration) {
        let room = MOST_CUES - self.queue.len();
        self.dropped += cues.items.len().saturating_sub(room) as u64;
        let kept = cues.drain().take(room);
        (self.queue).extend(kept.map(|(cue, moment)| Queued { cue, moment, at }));
    }

    /// Makes every waiting cue due, for when the picture will never reach their ticks.
    pub(super) fn make_all_due(&mut self) {
        (self.overdue, self.has_skipped) = (self.queue.len(), true);
    }

    /// Empties a worker's queue, for the page to [`append`](Self::append) to its own.
    #[cfg(any(worker, test))]
    pub(super) fn take(&mut self) -> Self {
        Self {
            queue: self.queue.drain(..).collect(),
            overdue: std::mem::take(&mut self.overdue),
            has_skipped: std::mem::take(&mut self.has_skipped),
            dropped: std::mem::take(&mut self.dropped),
        }
    }

    #[cfg(any(worker, test))]
    pub(super) fn append(&mut self, later: Self) {
        let room = MOST_CUES - self.queue.len();
        if later.has_skipped {
            self.overdue = self.queue.len() + later.overdue.min(room);
        }
        self.dropped += later.dropped + later.queue.len().saturating_sub(room) as u64;
        self.queue.extend(later.queue.into_iter().take(room));
    }

    /// Moves into `due` those up to `instant` on the timeline, of ticks up to `tick`.
    pub(super) fn release(&mut self, instant: Duration, tick: u64, due: &mut Cues<C>) {
        self.release_overdue(due);
        let is_due = |queued: &mut Queued<C>| queued.at <= instant && queued.moment.tick <= tick;
        while let Some(queued) = self.queue.pop_front_if(is_due) {
            due.push(queued.cue, queued.moment);
        }
    }

    pub(super) fn release_overdue(&mut self, due: &mut Cues<C>) {
        for queued in self.queue.drain(..std::mem::take(&mut self.overdue)) {
            due.push(queued.cue, queued.moment);
        }
    }
}
