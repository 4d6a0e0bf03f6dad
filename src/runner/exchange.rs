//! The ticker's half of the conversation: it applies what frames ask, and reports how the run stands.

use std::mem;
use std::time::Duration;

use super::message::{FromSession, RunState};
use super::ticker::{Activity, Ticker};
use crate::control::{Control, Request};
use crate::error::{Result, warn};
use crate::sample::Cues;
use crate::sim::Game;

impl<G: Game> Ticker<G> {
    /// Applies the requests that have come, and says whether they call for a [report](Self::send).
    pub(super) fn receive(&mut self) -> bool {
        self.port.receive(&mut self.incoming);
        let mut requests = mem::take(&mut self.incoming.requests);
        let needs_report = (requests.iter()).any(|request| !matches!(request, Request::Event(_)));
        for request in requests.drain(..) {
            // The mailbox has already refused what it could tell was invalid, so this is rare.
            self.apply(request).unwrap_or_else(warn);
        }
        self.incoming.requests = requests;
        needs_report
    }

    pub(super) fn apply(&mut self, request: Request) -> Result<()> {
        let session = &mut self.simulation.session;
        match request {
            Request::Event(event) => self.input.push(event),
            Request::Message(message) => session.send(message)?,
            Request::Save(save) => {
                self.sound.has_new_volumes = true;
                session.save(save)?;
            }
            Request::Control(control) => self.apply_control(control)?,
            Request::Sound(sound) => self.sound.play_for_interface(sound),
            Request::Modal(is_modal) => self.is_behind_menu = is_modal,
            Request::Hidden(is_hidden) => self.is_hidden = is_hidden,
            Request::Select(body) => session.select(body),
            Request::Room(request) => session.request_room(request),
            Request::SaveScene => session.save_scene(),
            #[cfg(feature = "watch")]
            Request::LoadError(_) => {}
        }
        Ok(())
    }

    fn apply_control(&mut self, control: Control) -> Result<()> {
        let session = &mut self.simulation.session;
        match control {
            _ if session.is_in_room() && control.bends_time() => {
                return Err(control.not_in_a_room());
            }
            // The session is left able to go on, for whoever is handed it back.
            Control::Quit => self.is_told_to_stop = true,
            Control::TimeScale(scale) if !self.settings.viewer => self.game_time_scale = scale,
            Control::Viewer(false) => {
                self.settings.time_scale = self.game_time_scale;
                self.settings.debug_view = self.game_debug_view;
                session.shown.has_news = true;
            }
            Control::DebugView(on) => {
                if !self.settings.viewer {
                    self.game_debug_view = on;
                }
                session.shown.has_news = true;
            }
            _ => {}
        }
        if control.is_for_session() {
            session.control(control)?;
        }
        self.settings.apply(control);
        Ok(())
    }

    /// Applies to the settings the controls that the last tick or seek gave. Those that change the
    /// session have been applied there already.
    pub(super) fn apply_output_controls(&mut self) {
        for &control in &self.simulation.session.output.controls {
            match control {
                Control::TimeScale(scale) => self.game_time_scale = scale,
                Control::DebugView(on) => self.game_debug_view = on,
                _ => {}
            }
            self.settings.apply(control);
        }
    }

    /// Reports how the run stands, and hands over the cues that have been emitted.
    pub(super) fn send(&mut self) {
        self.simulation.session.report_to(&mut self.settings);
        let state = self.run_state();
        let shown = &mut self.simulation.session.shown;
        let mut message = FromSession {
            state,
            cues: mem::replace(&mut shown.cues, Cues::with_capacity(0)),
            rumbles: mem::replace(&mut shown.rumbles, Cues::with_capacity(0)),
            at: self.schedule.timeline(),
            has_rewound: mem::replace(&mut self.sent_rewinds, shown.rewinds) != shown.rewinds,
        };
        self.port.send(&mut message);
        // Their buffers are used again.
        (shown.cues, shown.rumbles) = (message.cues, message.rumbles);
    }

    fn run_state(&self) -> RunState {
        let session = &self.simulation.session;
        RunState {
            settings: self.settings,
            saved: session.saved().clone(),
            save_error: session.shown.save_error.clone(),
            tick: self.completed_tick,
            commands_waiting: session.commands_waiting(),
            input_dropped: self.input.dropped() + session.commands_dropped(),
            is_in_room: session.is_in_room(),
            has_ended: self.activity == Activity::Ended,
        }
    }

    pub(super) fn publish(&mut self, now: Duration) {
        let session = &mut self.simulation.session;
        // The game may have put in another world, which does not know of the debug view.
        session.state.world.set_debug(self.settings.debug_view);
        let resting = self.activity != Activity::Ticking;
        self.publisher.stamp(&self.schedule, now, resting);
        let packet = self.publisher.fill(self.port.snapshots.recycled(), session);
        self.port.publish(packet);
    }
}
