//! Passes each tick's sound to the speaker, with the pause and the time scale.

use std::time::Duration;

use super::publisher::TickTimes;
use crate::control::Settings;
use crate::session::Session;
use crate::sim::Game;
use crate::sound::{Order, Room, Speaker};
use crate::time::Instant;

/// It is mute until it is switched on, as in virtual time.
#[derive(Debug, Default)]
pub(super) struct SoundOut {
    speaker: Option<Speaker>,
    /// Whether the run is paused, whether it is hidden, and its time scale, as last posted.
    transport: (bool, bool, f64),
}

impl SoundOut {
    pub(super) fn switch_on(&mut self, start: Instant) {
        self.speaker = Some(Speaker::new(start));
    }

    /// The tick is heard `at` that time, or at once if it took none.
    pub(super) fn after_tick<G: Game>(
        &mut self,
        session: &Session<G>,
        settings: &Settings,
        times: TickTimes,
        longest_hold: Duration,
        at: Option<Duration>,
    ) {
        let at = at.unwrap_or(times.ended);
        if let Some(speaker) = self.speaker.as_mut().filter(|_| at != times.ended) {
            // Holds vary too slowly for recent ones to foretell the next, so the longest counts.
            speaker.note_tick(times.due, at, times.ended - times.held, longest_hold);
        }
        self.transport.0 = settings.paused;
        self.post(session, at, &session.output.sounds.list);
    }

    pub(super) fn after_seek<G: Game>(&mut self, session: &Session<G>, now: Duration) {
        self.post(session, now, &session.output.sounds.list);
    }

    /// Takes in what has changed outside a tick.
    pub(super) fn follow<G: Game>(
        &mut self,
        session: &Session<G>,
        settings: &Settings,
        hidden: bool,
        now: Duration,
    ) {
        let transport = (settings.paused, hidden, settings.time_scale);
        if std::mem::replace(&mut self.transport, transport) != transport {
            self.post(session, now, &[]);
        }
    }

    fn post<G: Game>(&mut self, session: &Session<G>, at: Duration, orders: &[Order]) {
        let is_needed = |speaker: &&mut Speaker| speaker.has_begun() || !orders.is_empty();
        if let Some(speaker) = self.speaker.as_mut().filter(is_needed) {
            let (paused, hidden, scale) = self.transport;
            let room = Room {
                paused,
                hidden,
                time_scale: scale as f32,
                ..session.room()
            };
            speaker.post(at, room, orders);
        }
    }
}
