//! The one place that decides whether the picture has changed.
//!
//! It asks three questions, and stops at the first no: has anything changed that the drawing code
//! can see; then, having run that code, do the draw lists differ; and then, which pixels.

use std::sync::Arc;
use std::time::Duration;

use super::{Display, Frame, Renderer};
use crate::control::{Connection, Settings};
use crate::error::Result;
use crate::graphics::Color;
use crate::history::RewindStatus;
use crate::input::{Input, Saved};
use crate::sample::{Reads, Sample, Stats};
use crate::sim::Game;

/// A renderer that runs a game's drawing code only when its result may differ.
pub(crate) struct OnChange<G: Game> {
    pub renderer: Renderer,
    /// When the drawing code asked to run again, in real time since the run began.
    pub redraw_at: Option<Duration>,
    /// What the drawing code read and could see when it last ran.
    last: Option<(Reads, Seen, G::Status)>,
    saved: Saved,
}

/// What a frame is given besides its sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Host<'a> {
    pub display: Display,
    pub input: &'a Input,
    /// Whether `input` has events that no frame has seen.
    pub has_input: bool,
    /// Whether the system has lost the last picture.
    pub exposed: bool,
}

/// What the drawing code can see, besides the bodies and the status. A value that it did not read
/// is `None`.
#[derive(Clone, Debug, PartialEq)]
struct Seen {
    settings: Settings,
    background: Color,
    debug_marks: usize,
    overloaded: bool,
    still: bool,
    load_error: Option<Arc<str>>,
    save_error: Option<Arc<str>>,
    /// Its counts are zero, unless the drawing code read it.
    connection: Option<Connection>,
    inspection: Option<u64>,
    statuses_differ: Option<bool>,
    /// Also `None` while it has nothing to interpolate.
    alpha: Option<f32>,
    tick: Option<u64>,
    time: Option<Duration>,
    stats: Option<Stats>,
    rewind_status: Option<RewindStatus>,
}

impl Seen {
    fn of<G: Game>(sample: &Sample<'_, G>, reads: Reads) -> Self {
        let statuses_differ = || sample.status != sample.previous_status;
        Self {
            settings: sample.settings,
            background: sample.background(),
            debug_marks: sample.interpolation.after.debug_marks.len(),
            overloaded: sample.stats.overloaded,
            still: sample.still,
            load_error: sample.load_error.cloned(),
            save_error: sample.save_error.cloned(),
            connection: sample.connection.map(|it| {
                if reads.connection {
                    it.clone()
                } else {
                    it.without_counts()
                }
            }),
            inspection: sample.inspection.map(|it| it.number),
            statuses_differ: reads.previous_status.then(statuses_differ),
            alpha: (reads.alpha && statuses_differ()).then_some(sample.alpha),
            tick: reads.tick.then_some(sample.tick),
            time: reads.time.then(|| sample.interpolation.time()),
            stats: reads.stats.then_some(sample.stats),
            rewind_status: sample.rewind_status.filter(|_| reads.rewind_status),
        }
    }
}

impl<G: Game> OnChange<G> {
    pub(crate) fn new() -> Self {
        Self {
            renderer: Renderer::new(),
            redraw_at: None,
            last: None,
            saved: Saved::default(),
        }
    }

    /// Brings the draw lists up to date, and says whether they need presenting. `overlay` draws
    /// whenever `draw` does, but what it reads never causes a frame.
    pub(crate) fn update(
        &mut self,
        sample: &Sample<'_, G>,
        host: Host<'_>,
        draw: impl FnOnce(&Frame<'_, G>) -> Result<()>,
        overlay: impl FnOnce(&Frame<'_, G>),
    ) -> Result<bool> {
        let always = host.exposed || !sample.settings.draw_on_change;
        let bodies_changed = !self.renderer.is_current(sample, host.display);
        if !(always || bodies_changed || host.has_input || self.has_changed(sample)) {
            return Ok(false);
        }
        let frame = self.renderer.begin_frame(sample, host.input, host.display);
        sample.reads.take();
        draw(&frame)?;
        let reads = sample.reads.get();
        overlay(&frame);
        self.remember(sample, reads);

        let wait = self.renderer.overlay.redraw_after.get();
        self.redraw_at = wait.and_then(|wait| sample.elapsed.checked_add(wait));
        Ok(self.renderer.end_frame(sample) || always)
    }

    fn has_changed(&self, sample: &Sample<'_, G>) -> bool {
        let Some((reads, seen, status)) = &self.last else {
            return true;
        };
        let next_cel = self.renderer.overlay.next_cel.get();
        *seen != Seen::of(sample, *reads)
            || status != sample.status
            || !sample.cues().is_empty()
            || sample.rewound
            || !self.saved.is_same(sample.saved)
            || self.redraw_at.is_some_and(|at| at <= sample.elapsed)
            || next_cel.is_some_and(|at| at <= sample.interpolation.time())
    }

    fn remember(&mut self, sample: &Sample<'_, G>, reads: Reads) {
        let seen = Seen::of(sample, reads);
        self.saved.clone_from(sample.saved);
        match &mut self.last {
            // In place, so that a steady frame does not allocate.
            Some(last) => {
                (last.0, last.1) = (reads, seen);
                last.2.clone_from(sample.status);
            }
            None => self.last = Some((reads, seen, sample.status.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::{Surface, TextStyle};
    use crate::math::{Shape, vec2};
    use crate::session::Simulation;
    use crate::world::World;

    /// How often `read` runs as drawing code over ten ticks in which nothing moves.
    fn runs(read: fn(&Frame<'_, ()>)) -> u32 {
        let (mut simulation, mut picture) = (Simulation::new(World::new(), ()), OnChange::new());
        let mut runs = 0;
        for _ in 0..10 {
            simulation.step(&[]).unwrap();
            let sample = simulation.sample();
            let host = Host {
                display: Display::new(64, 64),
                input: &Input::default(),
                has_input: false,
                exposed: false,
            };
            let draw = |frame: &Frame<'_, ()>| {
                runs += 1;
                read(frame);
                Ok(())
            };
            // The second sample of a tick is no change.
            picture
                .update(&sample, host, draw, |frame| _ = frame.stats())
                .unwrap();
            picture
                .update(&sample, host, |_| unreachable!(), |_| {})
                .unwrap();
        }
        runs
    }

    #[test]
    fn a_reduced_world_is_the_same_picture_blurred_while_its_text_and_the_screen_stay_sharp() {
        let mut simulation = Simulation::new(World::new(), ());
        let sample = simulation.sample();
        let mut picture = OnChange::new();
        let mut at = |reduction: f32| {
            let host = Host {
                display: Display {
                    reduction,
                    ..Display::new(200, 100)
                },
                input: &Input::default(),
                has_input: false,
                exposed: false,
            };
            let draw = |frame: &Frame<'_, ()>| {
                let (world, style) = (frame.world(), |size| TextStyle::new(size, Color::BLACK));
                world.shape(&Shape::circle(3.0), vec2(-5.0, 0.0), Color::BLACK);
                world.text("near", vec2(1.0, 4.0), &style(2.0));
                world.shape(&Shape::circle(1.0), vec2(2.0, 3.0), Color::RED);
                frame.screen().text("menu", vec2(110.0, 60.0), &style(20.0));
                Ok(())
            };
            assert!(picture.update(&sample, host, draw, |_| {}).unwrap());
            let mut pixels = vec![0; 200 * 100];
            picture.renderer.paint_targets();
            (picture.renderer).rasterise(Surface::new(&mut pixels, 200, 100).unwrap());
            let half = |side: usize| pixels.chunks(100).skip(side).step_by(2).flatten().copied();
            [0, 1].map(|side| Vec::from_iter(half(side)))
        };
        let [disc, text] = at(1.0);
        let ink = |pixels: &[u32]| pixels.iter().map(|it| f64::from(!*it as u8)).sum::<f64>();
        for reduction in [1.5, 2.0, 3.0] {
            let [blurred, same_text] = at(reduction);
            assert!(same_text == text && blurred != disc);
            assert!((ink(&blurred) / ink(&disc) - 1.0).abs() < 0.005);
            let mut pairs = blurred.iter().zip(&disc);
            assert!(pairs.all(|(a, b)| (*a as u8).abs_diff(*b as u8) < 128));
        }
    }

    #[test]
    fn drawing_follows_the_ticks_only_if_it_reads_something_that_does() {
        assert_eq!(runs(|frame| _ = frame.time()), 10);
        assert_eq!(runs(|frame| _ = frame.tick()), 10);
        assert_eq!(runs(|frame| _ = frame.stats()), 10);
        assert_eq!(
            runs(|frame| _ = (frame.screen(), frame.bodies(), frame.alpha())),
            1
        );
    }
}
