//! What a game's drawing code is given.

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use super::figures::{Space, sooner};
use super::overlay::Overlay;
use super::{Canvas, debug};
use crate::error::Result;
use crate::graphics::Color;
use crate::input::Input;
use crate::math::{Shape, Vec2};
use crate::raster::draw_list::DrawList;
use crate::sample::{Sample, Viewport};
use crate::sim::{Control, Game};

/// One frame being drawn. The bodies are drawn for you; this is for everything else.
///
/// It derefs to the [`Sample`] that it shows, which has the status, the cues and the bodies.
/// Drawing code runs on the main thread, and only when something changed: a body, the status, a
/// cue, input, a setting, or the time, tick or statistics if it read them. To animate by itself it
/// calls [`redraw_after`](Self::redraw_after).
///
/// ```
/// use tickframe::prelude::*;
///
/// fn draw<G: Game<Status = u32>>(frame: &Frame<G>) -> tickframe::Result<()> {
///     let style = TextStyle::new(24.0, Color::BLACK);
///     frame.screen().text(&format!("Score {}", frame.status()), vec2(10.0, 10.0), &style);
///     Ok(())
/// }
/// ```
pub struct Frame<'a, G: Game> {
    sample: &'a Sample<'a, G>,
    overlay: &'a Overlay,
    input: &'a Input,
    viewport: Viewport,
    scale_factor: f32,
}

impl<'a, G: Game> Frame<'a, G> {
    /// Empties `overlay`, and draws the engine's own part of it.
    pub(crate) fn begin(
        sample: &'a Sample<'a, G>,
        overlay: &'a mut Overlay,
        input: &'a Input,
        viewport: Viewport,
        scale_factor: f32,
    ) -> Self {
        for list in [&mut overlay.behind, &mut overlay.front, &mut overlay.screen] {
            list.get_mut().clear();
        }
        overlay.controls.get_mut().clear();
        overlay.redraw_after.set(None);
        overlay.next_cel.set(None);
        let frame = Self {
            sample,
            overlay,
            input,
            viewport,
            scale_factor,
        };
        if sample.settings().debug_view {
            debug::draw(&sample.interpolation, &viewport, frame.world());
        }
        let pixels = frame.canvas(&frame.overlay.screen, Space::Screen(1.0));
        for bar in viewport.bars() {
            let size = bar.size();
            if size.min_element() > 0.0 {
                pixels.shape(&Shape::rect(size.x, size.y), bar.center(), Color::BLACK);
            }
        }
        frame
    }

    /// Draws in the world, behind the bodies and the map.
    pub fn behind(&self) -> Canvas<'a> {
        self.canvas(&self.overlay.behind, Space::World(self.viewport))
    }

    /// Draws in the world, in front of the bodies.
    pub fn world(&self) -> Canvas<'a> {
        self.canvas(&self.overlay.front, Space::World(self.viewport))
    }

    /// Draws on the screen, in front of everything, in logical pixels from the top left.
    pub fn screen(&self) -> Canvas<'a> {
        self.canvas(&self.overlay.screen, Space::Screen(self.scale_factor))
    }

    /// The screen's width and height, in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.view().surface
    }

    /// How the world maps to the logical pixels of [`screen`](Self::screen).
    pub fn view(&self) -> Viewport {
        self.viewport.in_larger_pixels(self.scale_factor)
    }

    /// What the user did since the last frame: for menus and settings, which need not wait for a
    /// tick. What affects the game belongs in the tick, where it is recorded.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// Changes the run, after this frame.
    ///
    /// # Errors
    /// The control's value is out of range.
    pub fn control(&self, control: Control) -> Result<()> {
        let control = control.validate()?;
        self.overlay.controls.borrow_mut().push(control);
        Ok(())
    }

    /// Asks for another frame within `wait`, even if nothing changes. Zero is the next frame.
    pub fn redraw_after(&self, wait: Duration) {
        let asked = &self.overlay.redraw_after;
        asked.set(sooner(asked.get(), Some(wait)));
    }

    fn canvas(&self, list: &'a RefCell<DrawList>, space: Space) -> Canvas<'a> {
        Canvas {
            overlay: self.overlay,
            list,
            space,
            time: self.sample.interpolation.time(),
        }
    }
}

impl<'a, G: Game> Deref for Frame<'a, G> {
    type Target = Sample<'a, G>;

    fn deref(&self) -> &Self::Target {
        self.sample
    }
}

impl<G: Game> fmt::Debug for Frame<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("sample", self.sample)
            .field("viewport", &self.viewport)
            .finish_non_exhaustive()
    }
}
