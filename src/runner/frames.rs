//! Paces frames, times them, and gives each uneven one a cause.

use std::time::Duration;

use super::RunOptions;
use super::report::{Report, UnevenFrames};
use super::timings::Timings;
use super::trace::{Trace, Track};
use crate::control::Settings;
use crate::sample::Stats;
#[cfg(feature = "window")]
use crate::time::Refresh;
use crate::time::{Loop, Pacer, Rate};

#[derive(Debug)]
pub(crate) struct Frames {
    pacer: Pacer,
    #[cfg(feature = "window")]
    refresh: Refresh,
    paced: bool,
    /// The frame before, if the picture was moving then.
    previous: Option<FrameWork>,
    presented: u64,
    uneven: UnevenFrames,
    draw_times: Timings,
    frame_times: Timings,
    delays: Timings,
    lags: Timings,
    trace: Trace,
}

/// A frame that has begun.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Begun {
    /// The instant to sample.
    pub due: Duration,
    woke: Duration,
    /// When it would have been due, had none been missed.
    expected: Duration,
}

/// How a frame went. The times are those at which each stage ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameOutcome {
    pub sampled: Duration,
    /// `None` if nothing had changed, so that nothing was presented.
    pub drawn: Option<Duration>,
    pub done: Duration,
    pub starved: bool,
    /// The picture has come to rest.
    pub resting: bool,
    pub stats: Stats,
}

#[derive(Clone, Copy, Debug)]
struct FrameWork {
    ticking: Duration,
    drawing: Duration,
    done: Duration,
    /// From its due time to its end.
    latency: Duration,
}

impl Frames {
    pub(crate) fn new(options: &RunOptions) -> Self {
        Self {
            pacer: Pacer::new(Rate::DEFAULT),
            #[cfg(feature = "window")]
            refresh: Refresh::default(),
            paced: true,
            previous: None,
            presented: 0,
            uneven: UnevenFrames::default(),
            draw_times: Timings::new(),
            frame_times: Timings::new(),
            delays: Timings::new(),
            lags: Timings::new(),
            trace: Trace::new(options.trace),
        }
    }

    /// With no frame rate set, it is the monitor's, and failing that 60.
    pub(crate) fn configure(&mut self, settings: &Settings, monitor_hz: Option<f64>) {
        let hz = settings.fps.or(monitor_hz);
        #[cfg(feature = "window")]
        let hz = hz.or(self.refresh.hz());
        let rate = hz.and_then(|hz| Rate::from_hz("frame rate", hz).ok());
        self.pacer.set_rate(rate.unwrap_or(Rate::DEFAULT));
        self.paced = settings.run_loop != Loop::Simple;
    }

    /// The display asked for a frame `at` that time.
    #[cfg(feature = "window")]
    pub(crate) fn follow(&mut self, at: Duration) {
        self.refresh.note_frame(at);
        self.pacer.follow(at);
    }

    /// The time that a frame has, unless frames are not paced.
    #[cfg(feature = "window")]
    pub(crate) fn period(&self) -> Option<Duration> {
        self.paced.then(|| self.pacer.period())
    }

    /// When the next frame is due.
    pub(crate) fn due(&self) -> Duration {
        if self.paced {
            self.pacer.due()
        } else {
            Duration::ZERO
        }
    }

    pub(crate) fn begin(&mut self, now: Duration) -> Begun {
        let expected = self.pacer.due();
        let due = if now >= expected {
            self.pacer.take(now)
        } else {
            now
        };
        Begun {
            due: if self.paced { due } else { now },
            woke: now,
            expected,
        }
    }

    /// No frames were wanted for a while, so the gap before the next is no fault.
    #[cfg(feature = "window")]
    pub(crate) fn interrupt(&mut self) {
        self.previous = None;
    }

    pub(crate) fn end(&mut self, begun: Begun, outcome: FrameOutcome) {
        let FrameOutcome { sampled, done, .. } = outcome;
        let tick = outcome.stats.ticks;
        let work = FrameWork {
            ticking: sampled - begun.woke,
            drawing: done - sampled,
            done,
            latency: done.saturating_sub(begun.due),
        };
        let moved = outcome.drawn.is_some() || outcome.starved;
        if let Some(previous) = self.previous.filter(|_| moved && self.paced)
            && let Some(cause) = self.count_if_uneven(begun, outcome.starved, work, previous)
        {
            self.trace.span(Track::Uneven(cause), done..done, tick);
        }
        self.previous = outcome.drawn.map(|_| work);
        if let Some(drawn) = outcome.drawn {
            self.presented += 1;
            self.draw_times.record(drawn - sampled);
            self.frame_times.record(work.drawing);
            if !outcome.stats.delay.is_zero() {
                self.delays.record(outcome.stats.delay);
            }
            self.trace.span(Track::Draw, sampled..drawn, tick);
            self.trace.span(Track::Present, drawn..done, tick);
            if !outcome.resting {
                let lag = outcome.stats.lag + work.drawing;
                self.lags.record(lag);
                self.trace.span(Track::Lag, done..done + lag, tick);
            }
        }
    }

    pub(crate) fn add_to(&self, report: &mut Report) {
        report.frames = self.presented;
        report.uneven_frames = self.uneven;
        report.draw_time = self.draw_times.percentiles();
        report.frame_time = self.frame_times.percentiles();
        report.delay = self.delays.percentiles();
        report.lag = self.lags.percentiles();
        report.frame_trace = self.trace.clone();
    }

    /// A frame is uneven if it advanced wrongly, if one before it was missed, or if it reached the
    /// screen half a period later than the last did. The cause is whatever took the longest.
    fn count_if_uneven(
        &mut self,
        begun: Begun,
        starved: bool,
        work: FrameWork,
        previous: FrameWork,
    ) -> Option<&'static str> {
        let missed = begun.due > begun.expected;
        let late = work.latency > previous.latency + self.pacer.period() / 2;
        if !(starved || missed || late) {
            return None;
        }
        let overslept = begun.woke.saturating_sub(begun.expected.max(previous.done));
        let ticking = work.ticking.max(previous.ticking);
        let drawing = work.drawing.max(previous.drawing);
        let (count, cause) = if starved || ticking > drawing.max(overslept) {
            (&mut self.uneven.tick_late, "uneven: tick late")
        } else if drawing > overslept {
            (&mut self.uneven.frame_slow, "uneven: frame slow")
        } else {
            (&mut self.uneven.woke_late, "uneven: woke late")
        };
        *count += 1;
        Some(cause)
    }
}
