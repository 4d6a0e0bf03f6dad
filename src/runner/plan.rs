//! What the ticker does next: a tick, a step backwards, a resimulated tick, or a wait.

use std::time::Duration;

use super::ticker::{Activity, Job, Next, Ticker, Work};
use crate::session::{Pace, Urgency};
use crate::sim::Game;
use crate::time::{Loop, Rate};

/// The variable loop's longest step, before the time scale. Stacks fall apart at longer ones.
const LONGEST_VARIABLE_STEP: Duration = Duration::from_millis(50);
/// While the run is paused, input runs at most one tick in this time.
const PAUSED_TICK_INTERVAL: Duration = Duration::from_millis(8);
/// How often a run that stands still in a room looks for news from the relay.
const ROOM_CHECK_INTERVAL: Duration = Duration::from_millis(4);
pub(super) const STORE_CHECK_INTERVAL: Duration = Duration::from_millis(500);

/// A job that takes none of the run's time.
fn at_once(work: Work, now: Duration) -> Next {
    Next::Run(Job {
        work,
        dt: Duration::ZERO,
        due: now,
        held: Duration::ZERO,
    })
}

impl<G: Game> Ticker<G> {
    pub(super) fn plan(&mut self, now: Duration, on_thread: bool) -> Next {
        let needs_report = self.receive();
        let is_saving = self.simulation.session.follow_store();
        if needs_report || self.simulation.session.shown.has_news {
            self.send();
        }
        self.skip_unwanted_input();
        match self.plan_work(now, on_thread) {
            // The store's thread wakes nobody, so a resting run looks for the outcome itself.
            Next::Rest(deadline) if is_saving => {
                let check = now + STORE_CHECK_INTERVAL;
                Next::Rest(Some(deadline.map_or(check, |it| it.min(check))))
            }
            // Contacts are packed only in spare time, so that this delays no tick and no frame.
            Next::Wait(until) if on_thread && until > now + self.publisher.tick_time => {
                self.simulation.session.state.world.pack_contacts();
                Next::Wait(until)
            }
            next => next,
        }
    }

    fn plan_work(&mut self, now: Duration, on_thread: bool) -> Next {
        let session = &mut self.simulation.session;
        // This is set in every plan, since a pause may have ended while the window was hidden.
        let is_hidden = self.is_hidden && !session.is_in_room();
        session.play.set_hidden(is_hidden);
        (self.sound).follow(session, &self.settings, is_hidden, now);
        let is_over = matches!(self.activity, Activity::Failed | Activity::Ended);
        if is_over || self.is_told_to_stop || session.is_finished() {
            return self.stop(now);
        }
        let Some(pace) = self.follow_room(now) else {
            return self.stop(now);
        };
        let shown = &mut self.simulation.session.shown;
        if std::mem::take(&mut shown.has_news) && self.activity != Activity::Ticking {
            self.publish(now);
        }
        if on_thread != (self.settings.run_loop == Loop::Threaded) {
            return Next::HandOver;
        }
        let next = match pace {
            Pace::Offline => return self.plan_offline(now, on_thread),
            Pace::Play { speed } => return self.plan_present(now, on_thread, speed),
            Pace::CatchUp => at_once(Work::CatchUp, now),
            Pace::Hold => Next::Wait(now + ROOM_CHECK_INTERVAL),
            Pace::Failed => Next::Rest(None),
        };
        self.rest(Activity::Waiting, now);
        next
    }

    /// Lets the session talk to its room, enter one or leave it. `None` if that has ended the run.
    fn follow_room(&mut self, now: Duration) -> Option<Pace> {
        let is_ticking = self.activity == Activity::Ticking;
        let due = if is_ticking { self.schedule.due() } else { now };
        let rewinds = self.simulation.session.shown.rewinds;
        let polled = self.simulation.session.poll_room(now, due);
        if self.simulation.session.is_in_room() {
            self.settings.time_scale = 1.0;
            if !self.settings.run_loop.has_schedule() {
                self.settings.run_loop = Loop::Fixed;
            }
        }
        if self.simulation.session.shown.rewinds != rewinds {
            self.complete_jump(now);
        }
        self.completed_tick = self.simulation.ticks();
        polled.map_err(|failure| self.failure = Some(failure)).ok()
    }

    fn plan_offline(&mut self, now: Duration, on_thread: bool) -> Next {
        let speed = self.settings.time_scale;
        match self.simulation.session.resimulation() {
            None => self.plan_present(now, on_thread, speed),
            Some(Urgency::Now) => self.plan_urgent_resimulation(now),
            // A loop with no schedule is never idle, so it prefetches before it steps backwards.
            Some(Urgency::WhenIdle)
                if self.settings.rewinding && !self.settings.run_loop.has_schedule() =>
            {
                at_once(Work::Resimulate, now)
            }
            Some(Urgency::WhenIdle) => match self.plan_present(now, on_thread, speed) {
                Next::Wait(_) | Next::Rest(_) => at_once(Work::Resimulate, now),
                next => next,
            },
        }
    }

    /// Events must not pile up while no tick takes them, to be played out long after.
    fn skip_unwanted_input(&mut self) {
        let session = &mut self.simulation.session;
        if !self.input.is_empty() && !session.takes_input() && !session.is_returning() {
            self.events.clear();
            self.events.extend(self.input.drain());
            session.skip_input(&self.events);
        }
    }

    fn plan_urgent_resimulation(&mut self, now: Duration) -> Next {
        // A step backwards that is a little late is caught up, as a tick is.
        let is_late = now > self.schedule.due() + 2 * self.schedule.period();
        if is_late || self.simulation.session.play.goal().is_some() {
            self.rest(Activity::Waiting, now);
        }
        at_once(Work::Resimulate, now)
    }

    /// What is next for the present state, as opposed to that of a seek. Its ticks run `speed` times as
    /// fast as their rate.
    fn plan_present(&mut self, now: Duration, on_thread: bool, speed: f64) -> Next {
        let session = &self.simulation.session;
        let is_rewinding = session.play.is_rewinding();
        if is_rewinding && !session.can_step_back() {
            self.rest(Activity::Waiting, now);
            return Next::Rest(None);
        }
        if session.play.is_stopped() && !is_rewinding {
            return self.plan_paused(now);
        }
        let has_input = !self.input.is_empty() || session.has_messages();
        let is_woken = has_input || is_rewinding || session.play.is_stepping();
        if self.activity == Activity::Idle && !is_woken && !self.is_past_deadline(now) {
            return Next::Rest(self.deadline);
        }
        if std::mem::replace(&mut self.activity, Activity::Ticking) != Activity::Ticking {
            self.schedule.resume(now);
            self.hold.waive();
        }
        // A frame can count on a held tick only if that is published as soon as it has run.
        if !on_thread || self.options.publish_every > 1 || is_rewinding {
            self.hold.waive();
        }
        self.plan_tick(now, speed)
    }

    fn plan_tick(&mut self, now: Duration, speed: f64) -> Next {
        let run_loop = self.settings.run_loop;
        let rate = self.simulation.world().rate();
        let (mut dt, mut held) = (rate.period(), Duration::ZERO);
        if run_loop.has_schedule() {
            if now < self.schedule.due() {
                return Next::Wait(self.schedule.due());
            }
            self.schedule.set_rate(rate.scaled(speed));
            held = (self.hold).decide(now, &self.schedule, self.incoming.forecast);
            if now < self.schedule.due() + held {
                return Next::Wait(self.schedule.due() + held);
            }
            (self.schedule).limit_lateness(now - held, self.lateness_cap());
        } else if run_loop == Loop::Variable {
            let elapsed = self.schedule.advance_to(now, LONGEST_VARIABLE_STEP);
            // No time has been measured for the first tick after a rest.
            let step = Some(elapsed).filter(|elapsed| !elapsed.is_zero());
            let step = step.unwrap_or(dt.min(LONGEST_VARIABLE_STEP));
            dt = step.mul_f64(speed).max(Duration::from_micros(1));
        } else {
            self.schedule.advance_to(now, dt);
        }
        let session = &self.simulation.session;
        let (work, dt) = if session.play.is_rewinding() {
            (Work::StepBack, session.state.dt)
        } else {
            (Work::Tick, dt)
        };
        Next::Run(Job {
            work,
            dt,
            due: self.schedule.due(),
            held,
        })
    }

    /// While time is stopped, a tick that takes none runs for a command, for the game's deadline, and
    /// for a deliberate event that no menu stands in front of. Other input waits for such a tick.
    fn plan_paused(&mut self, now: Duration) -> Next {
        self.rest(Activity::Waiting, now);
        let session = &self.simulation.session;
        if !session.takes_input() {
            return Next::Rest(None);
        }
        let has_action = !self.is_behind_menu && self.input.has_action();
        let has_input = has_action || session.commands_waiting() > 0;
        if !has_input && !self.is_past_deadline(now) {
            return Next::Rest(self.deadline);
        }
        if now < self.next_paused_tick {
            return Next::Wait(self.next_paused_tick);
        }
        self.next_paused_tick = now + PAUSED_TICK_INTERVAL;
        at_once(Work::Tick, now)
    }

    fn is_past_deadline(&self, now: Duration) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= now)
    }

    /// On one thread a tick cannot run before its frame, and that wait is not lateness.
    fn lateness_cap(&self) -> Duration {
        let frame_rate = (self.settings.fps).and_then(|fps| Rate::from_hz("", fps).ok());
        let waits_for_frame = frame_rate.filter(|_| self.settings.run_loop == Loop::Fixed);
        let wait = waits_for_frame.map_or(Duration::ZERO, Rate::period);
        self.options.lateness_cap.saturating_add(wait)
    }
}
