//! What the physics side does next: a tick, a resimulated tick, or a wait.

use std::time::Duration;

use super::ticker::{Job, Mode, Next, Ticker, Work};
use crate::control::Settings;
use crate::session::Urgency;
use crate::sim::Game;
use crate::time::{Forecast, Loop, Rate};

/// The variable loop's longest step, before the time scale. Stacks fall apart at longer ones.
const LONGEST_VARIABLE_STEP: Duration = Duration::from_millis(50);
/// While paused, input runs at most one tick in this time.
const EDIT_INTERVAL: Duration = Duration::from_millis(8);

impl Job {
    /// One that takes no time of the run's.
    fn at_once(work: Work, now: Duration) -> Next {
        Next::Tick(Self {
            work,
            dt: Duration::ZERO,
            due: now,
            held: Duration::ZERO,
        })
    }
}

impl<G: Game> Ticker<G> {
    pub(super) fn plan(&mut self, now: Duration, on_thread: bool) -> Next {
        let has_history = self.simulation.rewind_status().is_some();
        let debugged = self.settings.debug_view;
        let (stop, hidden, has_input, forecast) = self.mailbox.with(|mailbox| {
            mailbox.deliver(&mut self.simulation.session);
            self.settings = mailbox.settings;
            self.events.clear();
            while has_history && !self.simulation.session.takes_input() && !mailbox.input.is_empty()
            {
                mailbox.input.take(&mut self.events, false);
            }
            let has_input = mailbox.has_input() || self.simulation.session.has_messages();
            (mailbox.stop, mailbox.hidden, has_input, mailbox.forecast)
        });
        if !self.events.is_empty() {
            self.simulation.session.skip_input(&self.events);
        }
        self.sound
            .follow(&self.simulation.session, &self.settings, hidden, now);
        if stop || self.simulation.is_finished() || self.mode == Mode::Failed {
            return self.stop(now);
        }
        let has_news = std::mem::take(&mut self.simulation.session.shown.has_news)
            || self.settings.debug_view != debugged;
        if has_news && self.mode != Mode::Running {
            self.publish(now);
        }
        if on_thread != (self.settings.run_loop == Loop::Threaded) {
            return Next::HandOver;
        }
        let resimulation = self.simulation.session.resimulation();
        let next = match resimulation {
            Some(Urgency::Now) => return self.plan_urgent_resimulation(now),
            // With no schedule there is never a wait, so a rewind does its groundwork first.
            Some(Urgency::WhenIdle)
                if self.settings.rewinding && !self.settings.run_loop.has_schedule() =>
            {
                return Job::at_once(Work::Resimulate, now);
            }
            _ => self.plan_run(now, on_thread, has_input, forecast),
        };
        match (next, resimulation) {
            (Next::Wait(_) | Next::Rest(_), Some(_)) => Job::at_once(Work::Resimulate, now),
            _ => next,
        }
    }

    fn plan_urgent_resimulation(&mut self, now: Duration) -> Next {
        // A step backwards that is a little late is caught up, as a tick is.
        let is_late = now > self.schedule.due() + 2 * self.schedule.period();
        if is_late || self.simulation.session.play.goal().is_some() {
            self.rest(Mode::Seeking, now);
        }
        Job::at_once(Work::Resimulate, now)
    }

    fn plan_run(
        &mut self,
        now: Duration,
        on_thread: bool,
        has_input: bool,
        forecast: Option<Forecast>,
    ) -> Next {
        let is_rewinding = self.settings.rewinding;
        if is_rewinding && !self.simulation.session.can_step_back() {
            self.rest(Mode::Seeking, now);
            return Next::Rest(None);
        }
        if self.simulation.session.play.is_stopped() && !is_rewinding {
            return self.plan_paused(now, has_input);
        }
        let is_roused = has_input || is_rewinding || self.simulation.session.play.is_stepping();
        if let Mode::Idle { until } = self.mode
            && !(is_roused || until.is_some_and(|at| at <= now))
        {
            return Next::Rest(until);
        }
        if std::mem::replace(&mut self.mode, Mode::Running) != Mode::Running {
            self.schedule.resume(now);
            self.hold.waive();
        }
        // A frame can count on a tick only if that is published as soon as it has run.
        if !on_thread || self.options.publish_every > 1 || is_rewinding {
            self.hold.waive();
        }
        self.plan_tick(now, forecast)
    }

    fn plan_tick(&mut self, now: Duration, forecast: Option<Forecast>) -> Next {
        let Settings {
            run_loop,
            time_scale,
            ..
        } = self.settings;
        let rate = self.simulation.world().rate();
        let (mut dt, mut held) = (rate.period(), Duration::ZERO);
        if run_loop.has_schedule() {
            if now < self.schedule.due() {
                return Next::Wait(self.schedule.due());
            }
            self.schedule.set_rate(rate.scaled(time_scale));
            held = self.hold.decide(now, &self.schedule, forecast);
            if now < self.schedule.due() + held {
                return Next::Wait(self.schedule.due() + held);
            }
            (self.schedule).limit_lateness(now - held, self.lateness_cap());
        } else if run_loop == Loop::Variable {
            let elapsed = self.schedule.advance_to(now, LONGEST_VARIABLE_STEP);
            // No time has been measured for the first tick after a rest.
            let step = Some(elapsed).filter(|elapsed| !elapsed.is_zero());
            let step = step.unwrap_or(dt.min(LONGEST_VARIABLE_STEP));
            dt = step.mul_f64(time_scale).max(Duration::from_micros(1));
        } else {
            self.schedule.advance_to(now, dt);
        }
        let due = self.schedule.due();
        let work = match self.settings.rewinding {
            true => Work::StepBack,
            false => Work::Tick,
        };
        if work == Work::StepBack {
            dt = self.simulation.session.state.dt;
        }
        Next::Tick(Job {
            work,
            dt,
            due,
            held,
        })
    }

    fn plan_paused(&mut self, now: Duration, has_input: bool) -> Next {
        let (next_edit, until) = match self.mode {
            Mode::Paused { next_edit, until } => (next_edit, until),
            Mode::Idle { until } => (now, until),
            _ => (now, self.deadline),
        };
        self.rest(Mode::Paused { next_edit, until }, now);
        if !self.simulation.session.takes_input() {
            return Next::Rest(None);
        }
        if !(has_input || until.is_some_and(|at| at <= now)) {
            return Next::Rest(until);
        }
        if now < next_edit {
            return Next::Wait(next_edit);
        }
        self.mode = Mode::Paused {
            next_edit: now + EDIT_INTERVAL,
            until: None,
        };
        Job::at_once(Work::Tick, now)
    }

    /// On one thread a tick cannot run before its frame, and that wait is not lateness.
    fn lateness_cap(&self) -> Duration {
        let frame_rate = self
            .settings
            .fps
            .and_then(|fps| Rate::from_hz("", fps).ok());
        let waits_for_frame = frame_rate.filter(|_| self.settings.run_loop == Loop::Fixed);
        let wait = waits_for_frame.map_or(Duration::ZERO, Rate::period);
        self.options.lateness_cap.saturating_add(wait)
    }
}
