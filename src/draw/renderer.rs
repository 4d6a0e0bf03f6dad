//! Drawing in three steps, each of which can find that the next is not needed.

use std::fmt;
use std::num::NonZero;

use super::Frame;
use super::map_layer::Options;
use super::overlay::{MOST_VIEWS, Overlay};
use super::pane::{Display, Pane};
use super::scenery::{LayerStack, Scenery, TargetStep};
use super::shadows::Casters;
use crate::error::{Error, Result};
use crate::graphics::{Color, Image, replacement};
use crate::id::BodyId;
use crate::input::Input;
use crate::math::{Vec2, check};
use crate::raster::{self, InstructionSet, Layer, MOST_LAYERS, PixelRect, Rasteriser, Surface};
use crate::sample::Sample;
use crate::sim::Game;
use crate::time::Loop;

/// A physics thread that works for more than this share of the time has a core to itself.
const BUSY_LOAD: f64 = 0.25;

// A view has up to eight layers, and the screen one.
const _: () = assert!(8 * MOST_VIEWS < MOST_LAYERS);

/// Draws samples on the CPU, with no window: for screenshots, tests and hosts that own the pixels.
///
/// It remembers the last picture, so keep one for each surface. A steady frame allocates nothing,
/// except to share a large one among cores.
///
/// ```
/// use tickframe::prelude::*;
/// use tickframe::Renderer;
///
/// let mut world = World::new();
/// world.spawn(Body::fixed(Shape::circle(1.0)).color(Color::RED))?;
/// let mut simulation = Simulation::new(world, ());
/// let picture = Renderer::new().screenshot(&simulation.sample(), 64, 64, |_| Ok(()))?;
/// assert_eq!(picture.pixels()[32 * 64 + 32], 0xffff0000);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Renderer {
    /// One for each view.
    sceneries: Vec<Scenery>,
    casters: Casters,
    pub(crate) overlay: Overlay,
    rasteriser: Rasteriser,
    parallax: bool,
    /// That of the last frame.
    display: Display,
    /// The most that may paint.
    threads: usize,
    is_physics_busy: bool,
    /// What drawing code sees without a window: the game's actions, none of them held.
    no_input: Input,
    scale_factor: f32,
    /// How many saved pictures the sceneries have taken in.
    replacements: u32,
}

impl Renderer {
    /// A renderer that uses the widest instruction set of this machine.
    pub fn new() -> Self {
        Self {
            sceneries: Vec::new(),
            casters: Casters::default(),
            overlay: Overlay::default(),
            rasteriser: Rasteriser::new(),
            parallax: true,
            display: Display::new(0, 0),
            threads: usize::MAX,
            is_physics_busy: false,
            no_input: Input::default(),
            scale_factor: 1.0,
            replacements: 0,
        }
    }

    /// Uses one of [`InstructionSet::available`], to compare them.
    ///
    /// # Errors
    /// This machine lacks it.
    pub fn instruction_set(mut self, set: InstructionSet) -> Result<Self> {
        self.rasteriser = Rasteriser::with_instruction_set(set)
            .ok_or_else(|| Error::invalid(set.to_string(), "is not available on this machine"))?;
        self.sceneries.clear();
        Ok(self)
    }

    /// Physical pixels for each logical one of [`Frame::screen`]. The default is 1.
    ///
    /// # Errors
    /// It is not positive.
    pub fn scale_factor(mut self, factor: f32) -> Result<Self> {
        self.scale_factor = check::positive("scale factor", factor)?;
        Ok(self)
    }

    /// The most threads that paint a frame, the calling one included. By default a large scene that
    /// keeps changing is painted on up to eight cores. The pixels are the same.
    #[must_use]
    pub fn max_threads(mut self, most: NonZero<usize>) -> Self {
        self.threads = most.get();
        self
    }

    /// Whether a map's layers scroll by their parallax factors. The default is on.
    #[must_use]
    pub fn parallax(mut self, parallax: bool) -> Self {
        self.parallax = parallax;
        self
    }

    /// Draws `sample`, and what `draw` adds to it. That sees no input, and what it sends goes nowhere.
    ///
    /// # Errors
    /// What `draw` returns.
    pub fn draw<G: Game>(
        &mut self,
        sample: &Sample<'_, G>,
        surface: Surface<'_>,
        draw: impl FnOnce(&Frame<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let display = Display {
            scale_factor: self.scale_factor,
            ..Display::new(surface.width, surface.height)
        };
        let mut no_input = std::mem::take(&mut self.no_input);
        no_input.bindings.clone_from(sample.bindings());
        let drawn = draw(&self.begin_frame(sample, &no_input, display));
        self.no_input = no_input;
        drawn?;
        self.end_frame(sample);
        self.paint_targets();
        self.rasterise(surface);
        Ok(())
    }

    /// Like [`draw`](Self::draw), into a new image.
    ///
    /// # Errors
    /// The size is too large for an image, or `draw` fails.
    pub fn screenshot<G: Game>(
        &mut self,
        sample: &Sample<'_, G>,
        width: u32,
        height: u32,
        draw: impl FnOnce(&Frame<'_, G>) -> Result<()>,
    ) -> Result<Image> {
        Image::check_size(width, height)?;
        let mut pixels = vec![0; width as usize * height as usize];
        self.draw(sample, Surface::new(&mut pixels, width, height)?, draw)?;
        for pixel in &mut pixels {
            *pixel |= 0xff00_0000;
        }
        Ok(Image::from_premultiplied(width, height, pixels))
    }

    /// Whether the last frame's views would show the same bodies, map and particles again.
    pub(super) fn is_current<G: Game>(&self, sample: &Sample<'_, G>, display: Display) -> bool {
        let (panes, interpolation) = (self.overlay.panes.borrow(), sample.interpolation);
        let is_current = |(pane, scenery): (&Pane, &Scenery)| {
            *pane == Pane::new(pane.view, &interpolation, display)
                && scenery.is_current(interpolation, pane, self.options(sample, pane))
        };
        display == self.display
            && self.replacements == replacement::count()
            && panes.iter().zip(&self.sceneries).all(is_current)
    }

    pub(super) fn begin_frame<'a, G: Game>(
        &'a mut self,
        sample: &'a Sample<'a, G>,
        input: &'a Input,
        display: Display,
    ) -> Frame<'a, G> {
        self.display = display;
        let replacements = replacement::count();
        if std::mem::replace(&mut self.replacements, replacements) != replacements {
            self.sceneries.clear();
            self.rasteriser.forget();
        }
        Frame::begin(sample, &mut self.overlay, input, display)
    }

    /// Lists all that the drawing code has not. Says whether the lists now give another picture than
    /// was last drawn.
    pub(super) fn end_frame<G: Game>(&mut self, sample: &Sample<'_, G>) -> bool {
        let (settings, stats) = (sample.settings(), sample.stats);
        let is_ticking =
            settings.run_loop == Loop::Threaded && !settings.paused && !sample.is_still();
        let load = stats.tick_time.as_secs_f64() * settings.tick_hz * settings.time_scale;
        self.is_physics_busy = is_ticking && load > BUSY_LOAD;

        let panes = self.overlay.panes.get_mut().clone();
        self.sceneries.resize_with(panes.len(), Scenery::default);
        for (index, pane) in panes.iter().enumerate() {
            let layout = (pane, self.options(sample, pane));
            let (drawing, tools) = (
                &mut self.overlay.drawings[index],
                (&self.rasteriser, &mut self.casters),
            );
            self.sceneries[index].compose(sample.interpolation, layout, drawing, tools);
        }
        let size = self.display.size;
        let background = if panes[0].area.size() == size {
            panes[0].background
        } else {
            Color::BLACK
        };
        let (rasteriser, mut layers) = self.layers(TargetStep::Update);
        rasteriser.update(&mut layers, background, size.x, size.y)
    }

    /// Follows [`Self::end_frame`]. Paints the pictures of a lower resolution, which need no surface.
    pub(crate) fn paint_targets(&mut self) {
        self.layers(TargetStep::Paint(self.most_threads()));
    }

    /// Follows [`Self::paint_targets`], for the same size. Returns the area that was drawn.
    pub(crate) fn rasterise(&mut self, surface: Surface<'_>) -> &[PixelRect] {
        let threads = self.most_threads();
        let (rasteriser, layers) = self.layers(TargetStep::Nothing);
        rasteriser.draw(&layers, surface, threads)
    }

    /// Notes which view of the last frame is at `point` of the screen, in logical pixels.
    pub(crate) fn point_at(&mut self, point: Vec2) {
        self.overlay.pointer_view.set(self.view_at(point));
    }

    /// The topmost view of the last frame at `point` of the screen.
    pub(crate) fn view_at(&self, point: Vec2) -> Option<usize> {
        self.overlay.view_at(point * self.display.scale_factor)
    }

    /// What the pointer's view of the last frame has at `point` of the screen.
    pub(crate) fn to_world(&self, point: Vec2) -> Option<Vec2> {
        self.to_world_in(self.overlay.pointer_view.get(), point)
    }

    /// The same for any view.
    pub(crate) fn to_world_in(&self, view: Option<usize>, point: Vec2) -> Option<Vec2> {
        Some((self.pane(view)?.outer).to_world(point * self.display.scale_factor))
    }

    /// The body that the pointer's view shows at `point` of the world.
    pub(crate) fn pick<G: Game>(&self, sample: &Sample<'_, G>, point: Vec2) -> Option<BodyId> {
        let shown = self.pane(self.overlay.pointer_view.get())?.view.z;
        sample.pick_among(point, |z| shown.contains(z))
    }

    /// A single view also has the pointer while that is outside it.
    fn pane(&self, view: Option<usize>) -> Option<Pane> {
        let panes = self.overlay.panes.borrow();
        let only = (panes.len() == 1).then_some(0);
        panes.get(only.or(view)?).copied()
    }

    fn options<G: Game>(&self, sample: &Sample<'_, G>, pane: &Pane) -> Options {
        Options {
            debug: sample.settings().debug_view,
            parallax: self.parallax,
            z: pane.view.z,
        }
    }

    fn most_threads(&self) -> usize {
        self.threads
            .min(raster::cores() - usize::from(self.is_physics_busy))
    }

    fn layers(&mut self, step: TargetStep) -> (&mut Rasteriser, LayerStack<'_>) {
        let (mut layers, overlay) = (LayerStack::new(), &mut self.overlay);
        let views = overlay
            .panes
            .get_mut()
            .iter()
            .zip(overlay.drawings.iter_mut());
        for (view, scenery) in views.zip(&mut self.sceneries) {
            if view.0.area.size().min_element() > 0 {
                scenery.add_layers(view, step, &mut layers);
            }
        }
        let whole = PixelRect::of_size(self.display.size);
        layers.push(Layer::List(overlay.screen.list.get_mut(), whole));
        (&mut self.rasteriser, layers)
    }
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").finish_non_exhaustive()
    }
}
