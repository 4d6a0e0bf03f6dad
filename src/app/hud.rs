//! Rates, timings and settings, drawn over a frame. It never asks for a frame of its own.

use std::collections::VecDeque;
use std::fmt::{self, Write};
use std::time::Duration;

use crate::control::Settings;
use crate::draw::{Canvas, Font, Frame, TextStyle};
use crate::graphics::Color;
use crate::math::{Shape, Vec2, vec2};
use crate::sample::Stats;
use crate::sim::Game;

/// Figures that change faster than this cannot be read.
const REFRESH: Duration = Duration::from_millis(500);
const GRAPH_BARS: usize = 120;

/// In logical pixels.
const LINE_HEIGHT: f32 = 13.0;
const PADDING: f32 = 6.0;
const GRAPH_HEIGHT: f32 = 22.0;

const PANEL: Color = Color::rgba(16, 20, 28, 200);
const ALARM: Color = Color::rgba(150, 20, 20, 220);
const TICK: Color = Color::hex(0x5ec8ff);
const FRAME: Color = Color::hex(0xffc857);
const NOTE: Color = Color::hex(0xb0b8c4);

#[derive(Debug)]
pub(super) struct Hud {
    note: String,
    text: String,
    tick_times: Graph,
    frame_times: Graph,
    last_tick: u64,
    frames: u64,
    /// The time, the tick and the frame count from which the rates are being measured.
    measuring_from: (Duration, u64, u64),
    /// Ticks and frames a second.
    rates: (f64, f64),
    /// What the text says, where a change should show at once.
    described: Option<(Settings, &'static str)>,
}

#[derive(Debug)]
struct Graph(VecDeque<Duration>);

impl Hud {
    pub(super) fn new(note: String) -> Self {
        Self {
            note,
            text: String::with_capacity(512),
            tick_times: Graph::new(),
            frame_times: Graph::new(),
            last_tick: 0,
            frames: 0,
            measuring_from: (Duration::ZERO, 0, 0),
            rates: (0.0, 0.0),
            described: None,
        }
    }

    pub(super) fn note_frame(&mut self, time: Duration) {
        self.frames += 1;
        self.frame_times.push(time);
    }

    pub(super) fn draw<G: Game>(&mut self, frame: &Frame<'_, G>) {
        let (stats, settings) = (frame.stats(), frame.settings());
        if std::mem::replace(&mut self.last_tick, stats.ticks) != stats.ticks {
            self.tick_times.push(stats.tick_time);
        }
        let measured = self.measure(frame.elapsed(), stats.ticks, frame.is_still());
        if !settings.hud {
            self.described = None;
            return;
        }
        let state = if settings.rewinding {
            "rewinding"
        } else if settings.paused {
            "paused"
        } else if frame.is_still() {
            "idle"
        } else if stats.overloaded {
            "OVERLOADED"
        } else {
            "running"
        };
        let described = Some((*settings, state));
        if std::mem::replace(&mut self.described, described) != described || measured {
            // Writing to a string cannot fail.
            self.describe(stats, settings, state).ok();
            if frame.resolution() < 1.0 {
                let percent = frame.resolution() * 100.0;
                writeln!(self.text, "world at {percent:.0}% resolution").ok();
            }
        }
        self.paint(frame.screen(), stats.overloaded);
    }

    /// Says whether the rates are new.
    fn measure(&mut self, now: Duration, ticks: u64, still: bool) -> bool {
        let (since, first_tick, first_frame) = self.measuring_from;
        let span = now.saturating_sub(since);
        // A slow tick rate needs a longer look.
        let enough = span >= REFRESH && (ticks.abs_diff(first_tick) >= 4 || span >= 4 * REFRESH);
        if !enough && !still {
            return false;
        }
        let rate = |count: u64| count as f64 / span.as_secs_f64();
        self.rates = if still {
            (0.0, 0.0)
        } else {
            (
                rate(ticks.abs_diff(first_tick)),
                rate(self.frames - first_frame),
            )
        };
        self.measuring_from = (now, ticks, self.frames);
        enough
    }

    fn describe(&mut self, stats: &Stats, settings: &Settings, state: &str) -> fmt::Result {
        let ms = |time: Duration| time.as_secs_f64() * 1000.0;
        let on = |on: bool| if on { "on" } else { "off" };
        let (tick_ms, frame_ms) = (ms(self.tick_times.peak()), ms(self.frame_times.peak()));
        let ((tick_hz, fps), text) = (self.rates, &mut self.text);
        text.clear();
        writeln!(text, "ticks  {tick_hz:5.1}/s  peak {tick_ms:6.2} ms")?;
        writeln!(text, "frames {fps:5.1}/s  peak {frame_ms:6.2} ms")?;
        write!(text, "{state}, {} awake", stats.awake)?;
        let drawing = self.frame_times.0.back().copied().unwrap_or_default();
        if !matches!(state, "paused" | "idle") {
            write!(text, ", lag {:.1} ms", ms(stats.lag + drawing))?;
        }
        writeln!(text)?;
        writeln!(
            text,
            "delay {:.1} ms, {} queued, {} dropped",
            ms(stats.delay),
            stats.queued,
            stats.snapshots_dropped
        )?;
        writeln!(
            text,
            "{:?}, {:?}, {:?} delay",
            settings.run_loop, settings.smoothing, settings.delay
        )?;
        write!(text, "{} Hz x{}, ", settings.tick_hz, settings.time_scale)?;
        match settings.fps {
            Some(fps) => writeln!(text, "{fps} fps")?,
            None => writeln!(text, "monitor's fps")?,
        }
        writeln!(
            text,
            "draw on change {}, partial {}",
            on(settings.draw_on_change),
            on(settings.partial_redraw)
        )
    }

    fn paint(&self, screen: Canvas<'_>, overloaded: bool) {
        let style = |color: Color| TextStyle::new(LINE_HEIGHT, color).font(&Font::monospace());
        let (figures, note) = (style(Color::WHITE), style(NOTE));
        let (figures_size, note_size) = (figures.measure(&self.text), note.measure(&self.note));
        let width = figures_size
            .x
            .max(note_size.x)
            .max(2.0 * GRAPH_BARS as f32 + PADDING);
        let graphs_top = PADDING + figures_size.y + GRAPH_HEIGHT + PADDING / 2.0;
        let note_top = graphs_top + PADDING / 2.0;
        let size = vec2(width + 2.0 * PADDING, note_top + note_size.y + PADDING).round();
        let panel = if overloaded { ALARM } else { PANEL };
        screen.shape(&Shape::rect(size.x, size.y), size / 2.0, panel);
        screen.text(&self.text, Vec2::splat(PADDING), &figures);
        screen.text(&self.note, vec2(PADDING, note_top), &note);
        let second = 2.0 * PADDING + GRAPH_BARS as f32;
        for (graph, left, color) in [
            (&self.tick_times, PADDING, TICK),
            (&self.frame_times, second, FRAME),
        ] {
            graph.paint(screen, vec2(left, graphs_top), color);
        }
    }
}

impl Graph {
    fn new() -> Self {
        Self(VecDeque::from(vec![Duration::ZERO; GRAPH_BARS]))
    }

    fn push(&mut self, time: Duration) {
        self.0.pop_front();
        self.0.push_back(time);
    }

    fn peak(&self) -> Duration {
        self.0.iter().copied().max().unwrap_or_default()
    }

    /// The tallest bar is the peak that the text gives.
    fn paint(&self, screen: Canvas<'_>, bottom_left: Vec2, color: Color) {
        let peak = self.peak().max(Duration::from_nanos(1));
        for (index, time) in self.0.iter().enumerate() {
            let height = (time.div_duration_f32(peak) * GRAPH_HEIGHT).max(1.0);
            let center = bottom_left + vec2(index as f32 + 0.5, -height / 2.0);
            screen.shape(&Shape::rect(1.0, height), center, color);
        }
    }
}
