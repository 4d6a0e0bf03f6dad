//! The window's part of the timing sample: the load, the graph of frame times, and the settings
//! that it borrows.

use std::collections::VecDeque;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Loop, Result, Settings};
use web_time::Instant;

use super::layout::{self, GAP};
use super::widgets::{CORNER, Widgets};
use crate::theme;

const MOST_BARS: usize = 400;
const BAR_PITCH: f32 = 5.0;
/// The figures cover this much of the latest time.
const SUMMED: Duration = Duration::from_secs(1);
/// A frame is late if it took this many of its periods.
const LATE: f32 = 1.5;
/// The graph is this many periods high.
const CEILING: f32 = 3.5;

/// It lasts for as long as the timing sample is open.
#[derive(Debug)]
pub struct Stopwatch {
    fps_before: Option<f64>,
    loop_before: Loop,
    last_frame: Option<Instant>,
    /// From each frame to the next, the newest first.
    intervals: VecDeque<Duration>,
}

impl Stopwatch {
    /// The graph needs a frame rate to compare with, so it sets `fps` unless the user chose one.
    pub fn start<G: Game>(frame: &Frame<G>, fps: f64) -> Result<Self> {
        let Settings {
            fps: fps_before,
            run_loop,
            ..
        } = *frame.settings();
        frame.control(Control::Fps(fps_before.or(Some(fps))))?;
        Ok(Self {
            fps_before,
            loop_before: run_loop,
            last_frame: None,
            intervals: VecDeque::with_capacity(MOST_BARS),
        })
    }

    /// Gives the settings back. The next sample brings its own tick rate.
    pub fn stop<G: Game>(self, frame: &Frame<G>) -> Result<()> {
        frame.control(Control::Fps(self.fps_before))?;
        frame.control(Control::Loop(self.loop_before))
    }

    pub fn note_frame<G: Game>(&mut self, frame: &Frame<G>) {
        let now = (!frame.settings().paused).then(Instant::now);
        if let Some((last, now)) = self.last_frame.zip(now) {
            self.intervals.truncate(MOST_BARS - 1);
            self.intervals.push_front(now - last);
        }
        self.last_frame = now;
        if now.is_some() {
            // A frame that had nothing new to show would otherwise count as a late one.
            frame.redraw_after(Duration::ZERO);
        }
    }

    pub fn draw<G: Game>(&self, frame: &Frame<G>, widgets: &Widgets, area: Rect) {
        widgets
            .canvas
            .rounded_rect(area, 1.5 * CORNER, theme::CONTROL);
        let mut plot = layout::inset(area, vec2(1.5 * GAP, GAP));
        let heading = layout::take_top(&mut plot, 18.0);
        widgets.write(
            "Frame times",
            heading,
            Align::Left,
            theme::caption(theme::MUTED),
        );
        let summary = self.summary(frame.stats().tick_time);
        widgets.write(&summary, heading, Align::Right, theme::caption(theme::TEXT));

        let period = 1.0 / frame.settings().fps.unwrap_or(60.0) as f32;
        let bars = (plot.size().x / BAR_PITCH) as usize;
        for (age, interval) in self.intervals.iter().take(bars).enumerate() {
            let periods = interval.as_secs_f32() / period;
            let height = ((periods / CEILING).min(1.0) * (plot.size().y - 2.0)).ceil();
            let foot = plot.max - Vec2::X * age as f32 * BAR_PITCH;
            let color = if periods < LATE {
                theme::MINT
            } else {
                theme::CORAL
            };
            widgets.fill(Rect::new(foot - vec2(BAR_PITCH - 2.0, height), foot), color);
        }
    }

    fn summary(&self, tick_time: Duration) -> String {
        let (mut frames, mut total, mut worst) = (0.0, Duration::ZERO, Duration::ZERO);
        for interval in &self.intervals {
            if total >= SUMMED {
                break;
            }
            (frames, total, worst) = (frames + 1.0, total + *interval, worst.max(*interval));
        }
        let fps = frames / total.as_secs_f32().max(1e-3);
        let [worst, tick] = [worst, tick_time].map(|time| time.as_millis());
        format!("{fps:.0} fps  ·  worst {worst} ms  ·  tick {tick} ms")
    }
}
