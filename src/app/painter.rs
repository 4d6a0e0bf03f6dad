//! Decides whether a frame's drawing code must run, and runs it.

use std::time::Duration;

use super::hud::Hud;
use super::window::Window;
use crate::draw::{Frame, Renderer};
use crate::error::Result;
use crate::graphics::Color;
use crate::input::Input;
use crate::sample::Sample;
use crate::sim::{Game, Settings};

pub(super) type Draw<'a, G> = &'a mut dyn FnMut(&Frame<'_, G>) -> Result<()>;

pub(super) struct Painter<'a, G: Game> {
    pub renderer: Renderer,
    pub hud: Hud,
    /// When the drawing code asked to run again.
    pub redraw_at: Option<Duration>,
    draw: Draw<'a, G>,
    seen: Option<Seen>,
    status: Option<G::Status>,
    /// The drawing code last showed something between two statuses.
    mid_blend: bool,
    reads_alpha: bool,
}

/// What the drawing code could see, besides the bodies, the status and the input.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Seen {
    settings: Settings,
    background: Color,
    marks: usize,
    overloaded: bool,
    still: bool,
}

impl<'a, G: Game> Painter<'a, G> {
    pub(super) fn new(draw: Draw<'a, G>, hud: Hud) -> Self {
        Self {
            renderer: Renderer::new(),
            hud,
            redraw_at: None,
            draw,
            seen: None,
            status: None,
            mid_blend: false,
            reads_alpha: false,
        }
    }

    /// Brings the draw lists up to date, and says whether they need presenting.
    pub(super) fn prepare(
        &mut self,
        sample: &Sample<'_, G>,
        window: &Window,
        input: &Input,
        has_input: bool,
    ) -> Result<bool> {
        let (width, height) = (window.size.width, window.size.height);
        let viewport = sample.viewport(width, height);
        let always = window.exposed || !sample.settings().draw_on_change;
        let bodies_moved = self.renderer.compose(sample, viewport);
        if !(self.note_changes(sample) || bodies_moved || has_input || always) {
            return Ok(false);
        }
        self.renderer.scale_factor = window.scale_factor();
        let frame = self.renderer.begin_frame(sample, input, viewport);
        (self.draw)(&frame)?;
        self.hud.draw(&frame);

        self.reads_alpha = sample.alpha_read.get();
        self.mid_blend = self.is_blending(sample);
        let wait = self.renderer.overlay.redraw_after.get();
        self.redraw_at = wait.and_then(|wait| sample.elapsed().checked_add(wait));
        Ok(self.renderer.differs(sample.background(), width, height) || always)
    }

    fn is_blending(&self, sample: &Sample<'_, G>) -> bool {
        self.reads_alpha && sample.alpha != 1.0 && sample.status() != sample.previous_status()
    }

    fn note_changes(&mut self, sample: &Sample<'_, G>) -> bool {
        let seen = Some(Seen {
            settings: *sample.settings(),
            background: sample.background(),
            marks: sample.interpolation.after.debug_marks.len(),
            overloaded: sample.stats().overloaded,
            still: sample.is_still(),
        });
        let new_status = self.status.as_ref() != Some(sample.status());
        match &mut self.status {
            Some(status) if new_status => status.clone_from(sample.status()),
            Some(_) => {}
            None => self.status = Some(sample.status().clone()),
        }
        let next_cel = self.renderer.overlay.next_cel.get();
        std::mem::replace(&mut self.seen, seen) != seen
            || new_status
            || self.mid_blend
            || self.is_blending(sample)
            || !sample.cues().is_empty()
            || self.redraw_at.is_some_and(|at| at <= sample.elapsed())
            || next_cel.is_some_and(|at| at <= sample.time())
    }
}
