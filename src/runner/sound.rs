//! Passes each tick's sound to the speaker, with the pause and the time scale.

use std::time::Duration;

use super::publisher::TickTimes;
use crate::control::Settings;
use crate::session::Session;
use crate::sim::Game;
use crate::sound::{Loops, MixSettings, Order, Sound, Speaker};
use crate::time::Instant;

/// It is mute until it is switched on, as in virtual time.
#[derive(Debug, Default)]
pub(super) struct SoundOut {
    speaker: Option<Speaker>,
    /// A frame has saved a value, which may be a volume.
    pub has_new_volumes: bool,
    /// Orders from outside a tick, which the next [`follow`](Self::follow) passes on.
    waiting_orders: Vec<Order>,
    /// As the speaker was last told it.
    time_flow: TimeFlow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct TimeFlow {
    paused: bool,
    /// Even music stands still for a hidden window.
    hidden: bool,
    time_scale: f64,
}

impl SoundOut {
    pub(super) fn switch_on(&mut self, start: Instant) {
        self.speaker = Some(Speaker::new(start));
    }

    /// The tick is heard `at` that time, or at once if it took none.
    pub(super) fn after_tick<G: Game>(
        &mut self,
        session: &Session<G>,
        times: TickTimes,
        longest_hold: Duration,
        at: Option<Duration>,
    ) {
        let at = at.unwrap_or(times.ended);
        if let Some(speaker) = self.speaker.as_mut().filter(|_| at != times.ended) {
            // Recent ticks do not show how long a later one will be held for input, so the speaker
            // allows for the longest hold.
            speaker.note_tick(times.due, at, times.ended - times.held, longest_hold);
        }
        self.time_flow.paused = session.play.is_paused();
        self.post(session, at, &session.output.sounds.list);
    }

    pub(super) fn after_jump<G: Game>(&mut self, session: &Session<G>, now: Duration) {
        self.post(session, now, &session.output.sounds.list);
    }

    pub(super) fn start_loops(&mut self, loops: &Loops) {
        loops.seek_from(&Loops::default(), &mut self.waiting_orders);
    }

    pub(super) fn play_for_interface(&mut self, sound: Sound) {
        self.waiting_orders.extend(Order::for_interface(sound));
    }

    /// Passes on what has changed outside a tick.
    pub(super) fn follow<G: Game>(
        &mut self,
        session: &Session<G>,
        settings: &Settings,
        hidden: bool,
        now: Duration,
    ) {
        let time_flow = TimeFlow {
            paused: session.play.is_paused(),
            hidden,
            time_scale: settings.time_scale,
        };
        let orders = std::mem::take(&mut self.waiting_orders);
        let has_new_volumes = std::mem::take(&mut self.has_new_volumes);
        if has_new_volumes || self.time_flow != time_flow || !orders.is_empty() {
            self.time_flow = time_flow;
            self.post(session, now, &orders);
        }
    }

    fn post<G: Game>(&mut self, session: &Session<G>, at: Duration, orders: &[Order]) {
        let is_needed = |speaker: &&mut Speaker| speaker.has_begun() || !orders.is_empty();
        if let Some(speaker) = self.speaker.as_mut().filter(is_needed) {
            let mix_settings = MixSettings {
                paused: self.time_flow.paused,
                hidden: self.time_flow.hidden,
                time_scale: self.time_flow.time_scale as f32,
                ..session.mix_settings()
            };
            speaker.post(at, mix_settings, orders);
        }
    }
}
