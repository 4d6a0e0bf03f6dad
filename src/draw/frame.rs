//! What a game's drawing code is given.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use arrayvec::ArrayVec;

use super::basis::Space;
use super::canvas::Destination;
use super::figures::sooner;
use super::overlay::{MOST_VIEWS, Overlay, Views};
use super::pane::{Display, Pane};
use super::{Canvas, Light, View, debug, scenery};
use crate::control::{Control, Request};
use crate::error::{Error, Result};
use crate::graphics::{Color, Cursor};
use crate::id::BodyId;
use crate::input::{Binding, Command, Input, Player, Save, Value, help};
use crate::math::{Rect, Vec2, check};
use crate::sample::{Sample, Viewport};
use crate::sim::Game;
use crate::sound::Sound;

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
    display: Display,
    /// Which view it is for, unless it is the whole frame.
    only: Option<usize>,
}

impl<'a, G: Game> Frame<'a, G> {
    /// Empties `overlay`, and draws the engine's own part of it.
    pub(crate) fn begin(
        sample: &'a Sample<'a, G>,
        overlay: &'a mut Overlay,
        input: &'a Input,
        display: Display,
    ) -> Self {
        overlay.screen.begin(Space::Screen {
            scale: display.scale_factor,
            surface: display.size.as_vec2(),
        });
        overlay.clips.get_mut().clear();
        overlay.frames += 1;
        overlay.requests.get_mut().clear();
        overlay.saved.get_mut().clone_from(sample.saved);
        overlay.takes_input.set(false);
        overlay.takes_pointer.get_mut().clear();
        overlay.cursor.take();
        overlay.text_area.set(None);
        overlay.redraw_after.set(None);
        overlay.next_cel.set(None);
        let frame = Self {
            sample,
            overlay,
            input,
            display,
            only: None,
        };
        frame.open(&[View::new()]);
        frame
    }

    /// Draws in the world, behind the bodies and the map.
    pub fn behind(&self) -> Canvas<'a> {
        self.canvas(Destination::Behind(self.views_with(|view| view.drawing)))
    }

    /// Draws in the world, in front of the bodies. Lights and darkness leave it as it is.
    pub fn world(&self) -> Canvas<'a> {
        self.canvas(Destination::Front(self.views_with(|view| view.drawing)))
    }

    /// Draws on the screen, in front of everything, in logical pixels from the top left.
    pub fn screen(&self) -> Canvas<'a> {
        self.canvas(Destination::Screen)
    }

    /// The screen's width and height, in logical pixels. While the viewer is open, it ends above the timeline.
    pub fn size(&self) -> Vec2 {
        self.display.stage() / self.display.scale_factor
    }

    /// How the world maps to the logical pixels of [`screen`](Self::screen). Of several views, it is
    /// that of the first.
    pub fn view(&self) -> Viewport {
        (self.pane().outer).placed(Vec2::ZERO, self.display.scale_factor.recip())
    }

    /// The topmost body that [`view`](Self::view) shows at `point` of the world.
    pub fn pick(&self, point: Vec2) -> Option<BodyId> {
        let shown = self.pane().view.z;
        self.sample.pick_among(point, |z| shown.contains(z))
    }

    /// Shows the world through `views` in this frame, each over those before it. What none covers is
    /// black.
    ///
    /// # Errors
    /// There are none or over 16, one is not valid, or the world has been drawn in or lit already.
    pub fn set_views(&self, views: impl IntoIterator<Item = View>) -> Result<()> {
        if self.overlay.are_views_fixed.get() {
            let problem = "comes too late; call it before `behind`, `world`, `per_view`, `light` and `ambient`";
            return Err(Error::invalid("`Frame::set_views`", problem));
        }
        let views: ArrayVec<_, { MOST_VIEWS + 1 }> =
            views.into_iter().take(MOST_VIEWS + 1).collect();
        check::within("the number of views", views.len(), 1..=MOST_VIEWS)?;
        views.iter().try_for_each(View::validate)?;
        self.open(&views);
        Ok(())
    }

    /// This frame once for each view, in their order. Each draws, lights and picks in its own view
    /// alone, and its [`view`](Self::view) is that one.
    pub fn per_view(&self) -> impl Iterator<Item = Self> + use<'a, G> {
        let whole = Self { ..*self };
        let only = move |index| Self {
            only: Some(index),
            ..whole
        };
        self.views_with(|_| true).iter().map(only)
    }

    /// Which of the [views](Self::per_view) the pointer is in, counted from 0. During a drag it stays the
    /// one where that began. The pointer's place in the world, and the picked body, are by that view.
    pub fn pointer_view(&self) -> Option<usize> {
        (self.overlay.pointer_view.get()).filter(|index| *index < self.overlay.panes.borrow().len())
    }

    /// Darkens the world in this frame: where no lamp shines, its colours are multiplied by `color`.
    pub fn ambient(&self, color: Color) {
        for view in self.views_with(|view| view.lights).iter() {
            self.overlay.drawings[view].lighting.borrow_mut().ambient = Some(color);
        }
    }

    /// Adds a lamp's light to the [`ambient`](Self::ambient) in this frame. That is black unless it is
    /// set. Nothing gets brighter than it is with no lights at all.
    pub fn light(&self, light: Light) {
        for view in self.views_with(|view| view.lights).iter() {
            self.overlay.drawings[view]
                .lighting
                .borrow_mut()
                .lights
                .push(light);
        }
    }

    /// The share of the screen's resolution at which the world is drawn. It is below 1 only while a
    /// window [cannot hold its frame rate](Control::DynamicResolution).
    pub fn resolution(&self) -> f32 {
        self.display.reduction.recip()
    }

    /// What the user did since the last frame: for menus and settings, which need not wait for a
    /// tick. What they decide reaches the game as a [`command`](Self::command).
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// Whether the player is at a touch screen: from the start on a phone or a tablet, and otherwise from
    /// a touch until a key or a button is pressed. [Touch controls](crate::TouchControl) show only then,
    /// and menus are larger.
    pub fn uses_touch(&self) -> bool {
        self.display.uses_touch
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

    /// Gives every action of every player its default bindings again, after this frame.
    pub fn reset_bindings(&self) {
        let saved = self.overlay.saved.borrow().clone();
        for removal in saved.binding_removals() {
            // A removal is never refused.
            self.request_save(Save::plain(removal)).ok();
        }
    }

    /// Help that names the keys as they are bound now. Each `{action}` in `template` becomes the first
    /// thing that `player` presses for that action: on a pad or a touch screen, if that is what they play with.
    ///
    /// ```
    /// # fn draw(frame: &tickframe::Frame<()>) -> tickframe::Result<()> {
    /// let help = frame.help(tickframe::Player::ONE, "{-run} and {run} run, {jump} jumps")?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// The game has no such action, or a brace is not closed.
    pub fn help(&self, player: Player, template: &str) -> Result<String> {
        let prefers_pad = self.input.is_using_pad(player);
        help::fill(
            template,
            self.sample.bindings(),
            player,
            prefers_pad,
            self.uses_touch(),
        )
    }

    /// Plays a sound of the interface, such as a click, at the volume of the
    /// [effects](crate::Bus::Effects). It is heard through a pause and keeps its pitch in slow motion.
    /// No tick, recording or other player knows of it.
    pub fn play(&self, sound: &Sound) {
        self.request(Request::Sound(sound.clone()));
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

    /// Hides or replaces the mouse's cursor over the window, until a frame does not call this. The
    /// viewer always has the arrow.
    pub fn set_cursor(&self, cursor: &Cursor) {
        self.overlay.cursor.borrow_mut().clone_from(cursor);
    }

    /// Says that the player is typing in `area` of the screen, until a frame does not call this. Only
    /// then is the system's input method on, which turns keys into Japanese, Chinese or Korean text, and
    /// on macOS into accents. A menu's [text field](crate::Menu::text_field) calls it.
    pub fn expect_text(&self, area: Rect) {
        self.overlay.text_area.set(Some(area));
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

    /// Whether [`take_input`](Self::take_input) has been called.
    pub(crate) fn is_input_taken(&self) -> bool {
        self.overlay.takes_input.get()
    }

    /// Marks this frame's presses as answered by a menu.
    pub(crate) fn use_presses(&self) {
        self.overlay.uses_presses.set(true);
    }

    /// The same frame, for drawing code that is to see other input.
    pub(crate) fn with_input<'b>(&'b self, input: &'b Input) -> Frame<'b, G> {
        Frame { input, ..*self }
    }

    /// The same frame, whose [`size`](Self::size) includes the viewer's part of the screen.
    pub(crate) fn with_whole_screen(&self) -> Self {
        let display = Display {
            docked: 0.0,
            ..self.display
        };
        Self { display, ..*self }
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

    /// Empties the world's lists, and draws the engine's own part of them.
    fn open(&self, views: &[View]) {
        let (overlay, interpolation) = (self.overlay, &self.sample.interpolation);
        let panes = views
            .iter()
            .map(|view| Pane::new(*view, interpolation, self.display));
        overlay.panes.replace(panes.collect());
        overlay.are_views_fixed.set(false);
        for (index, pane) in overlay.panes.borrow().iter().enumerate() {
            let drawing = &overlay.drawings[index];
            drawing.begin(pane);
            // Any other has a picture that starts as its background.
            if pane.enlargement.is_none() && !(index == 0 && pane.area.size() == self.display.size)
            {
                let (list, area) = (&mut drawing.behind.list.borrow_mut(), pane.outer.area());
                // Wider than the view, so that it counts as covering the tiles at its edges.
                scenery::push_rect(
                    list,
                    Rect::new(area.min - 2.0, area.max + 2.0),
                    pane.background,
                );
            }
            if self.sample.settings().debug_view {
                let canvas = self.canvas(Destination::Front(Views::only(index)));
                debug::draw(interpolation, &pane.inner, canvas);
            }
        }
    }

    fn pane(&self) -> Pane {
        self.overlay.panes.borrow()[self.only.unwrap_or(0)]
    }

    /// Its own view, or for the whole frame those that are `chosen`.
    fn views_with(&self, chosen: fn(&View) -> bool) -> Views {
        self.overlay.are_views_fixed.set(true);
        if let Some(index) = self.only {
            return Views::only(index);
        }
        let panes = self.overlay.panes.borrow();
        let bits = (0..)
            .zip(&*panes)
            .map(|(index, pane)| u16::from(chosen(&pane.view)) << index);
        Views(bits.sum())
    }

    fn canvas(&self, destination: Destination) -> Canvas<'a> {
        let interpolation = &self.sample.interpolation;
        let origin = interpolation.after.globals.origin;
        Canvas::new(self.overlay, destination, interpolation.time(), origin)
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
            .field("view", &self.view())
            .finish_non_exhaustive()
    }
}
