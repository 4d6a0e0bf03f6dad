//! What a game's drawing code is given.

use std::cell::RefCell;
use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use super::basis::Space;
use super::figures::sooner;
use super::overlay::Overlay;
use super::{Canvas, debug};
use crate::control::{Control, Request};
use crate::error::Result;
use crate::graphics::Color;
use crate::input::{Binding, Command, Input, Player, Save, Value};
use crate::math::{Rect, Shape, Vec2};
use crate::raster::draw_list::DrawList;
use crate::sample::{Sample, Viewport};
use crate::sim::Game;

/// One frame being drawn. The bodies are drawn for you; this is for everything else.
///
/// It derefs to the [`Sample`] that it shows, which has the status, the cues and the bodies.
/// Drawing code runs on the main thread, and only when something changed: a body, the status, a
/// cue, input, a setting, a saved value, or the time, tick or statistics if it read them. To animate by itself it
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
        overlay.frames += 1;
        overlay.requests.get_mut().clear();
        overlay.saved.get_mut().clone_from(sample.saved);
        overlay.takes_input.set(false);
        overlay.takes_pointer.get_mut().clear();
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
        let pixels = frame.on_screen(1.0);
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
        self.on_screen(self.scale_factor)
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
    /// tick. What they decide reaches the game as a [`command`](Self::command).
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// Changes the run, after this frame.
    ///
    /// # Errors
    /// The control's value is out of range. One that needs a [history](crate::Rewind) ends a run that
    /// keeps none, with an error that says so.
    pub fn control(&self, control: Control) -> Result<()> {
        self.request(Request::Control(control.validate()?));
        Ok(())
    }

    /// Sends the game a command, after this frame. It is recorded, and wakes a paused or idle game,
    /// whose next tick finds it in [`Input::command`].
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit.
    pub fn command(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.request(Request::command(name, value)?);
        Ok(())
    }

    /// Like [`Tick::save`](crate::Tick::save), after this frame. The store gets it at once, and the
    /// next tick as recorded input.
    ///
    /// # Errors
    /// The name or the [value](Value) is past its limit, or 1,000 values are saved already.
    pub fn save(&self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.request_save(Save::plain(Command::new(name, value)?))
    }

    /// Like [`Tick::save_best`](crate::Tick::save_best), after this frame.
    ///
    /// # Errors
    /// `score` is not a finite number, or as for [`save`](Self::save).
    pub fn save_best(&self, name: &str, score: impl Into<Value>) -> Result<()> {
        self.request_save(Save::best(name, score)?)
    }

    /// Like [`Tick::rebind`](crate::Tick::rebind), after this frame.
    ///
    /// # Errors
    /// The game has no such action.
    pub fn rebind(&self, player: Player, action: &str, binding: Binding) -> Result<()> {
        let saves = (self.overlay.saved.borrow().bindings()).rebind(player, action, binding)?;
        saves
            .into_iter()
            .try_for_each(|entry| self.request_save(Save::plain(entry)))
    }

    /// Keeps presses, text, sticks and the wheel from the game, until a frame does not call this.
    /// Releases still reach it, so nothing sticks. A key that is still down afterwards is `held`,
    /// but not `pressed`.
    pub fn take_input(&self) {
        self.overlay.takes_input.set(true);
    }

    /// The same for only clicks and the wheel, while the pointer is in `area` of the screen.
    pub fn take_pointer(&self, area: Rect) {
        self.overlay.takes_pointer.borrow_mut().push(area);
    }

    /// How many times the drawing code has run, this time included.
    pub fn number(&self) -> u64 {
        self.overlay.frames
    }

    /// Asks for another frame within `wait`, even if nothing changes. Zero is the next frame.
    pub fn redraw_after(&self, wait: Duration) {
        let asked = &self.overlay.redraw_after;
        asked.set(sooner(asked.get(), Some(wait)));
    }

    /// Marks this frame's presses as answered by a menu.
    pub(crate) fn use_presses(&self) {
        self.overlay.uses_presses.set(true);
    }

    /// The same frame, for drawing code that is to see other input.
    pub(crate) fn with_input<'b>(&'b self, input: &'b Input) -> Frame<'b, G> {
        Frame { input, ..*self }
    }

    pub(crate) fn request(&self, request: Request) {
        self.overlay.requests.borrow_mut().push(request);
    }

    fn request_save(&self, save: Save) -> Result<()> {
        if self.overlay.saved.borrow_mut().apply(&save)? {
            self.request(Request::Save(save));
        }
        Ok(())
    }

    fn on_screen(&self, scale: f32) -> Canvas<'a> {
        let surface = self.viewport.surface;
        self.canvas(&self.overlay.screen, Space::Screen { scale, surface })
    }

    fn canvas(&self, list: &'a RefCell<DrawList>, space: Space) -> Canvas<'a> {
        Canvas {
            overlay: self.overlay,
            list,
            space,
            time: self.sample.interpolation.time(),
            world_origin: self.sample.interpolation.after.globals.origin,
            clip: None,
            additive: false,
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
