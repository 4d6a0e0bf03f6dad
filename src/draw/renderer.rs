//! Drawing in three steps, each of which can find that the next is not needed.

use std::fmt;
use std::num::NonZero;

use super::Frame;
use super::compose::Composer;
use super::map_layer::Options;
use super::overlay::Overlay;
use super::particles::ParticleLists;
use crate::error::{Error, Result};
use crate::graphics::{Color, Image};
use crate::input::Input;
use crate::math::check;
use crate::raster::{self, InstructionSet, Layer, PixelRect, Rasteriser, Surface};
use crate::sample::{Sample, Viewport};
use crate::sim::Game;
use crate::time::Loop;

/// A physics thread that works for more than this share of the time has a core to itself.
const BUSY_LOAD: f64 = 0.25;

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
    composer: Composer,
    particles: ParticleLists,
    pub(crate) overlay: Overlay,
    rasteriser: Rasteriser,
    parallax: bool,
    area: PixelRect,
    /// The most that may paint.
    threads: usize,
    is_physics_busy: bool,
    /// What drawing code sees without a window: the game's actions, none of them held.
    no_input: Input,
    pub(crate) scale_factor: f32,
}

impl Renderer {
    /// A renderer that uses the widest instruction set of this machine.
    pub fn new() -> Self {
        Self {
            composer: Composer::default(),
            particles: ParticleLists::default(),
            overlay: Overlay::default(),
            rasteriser: Rasteriser::new(),
            parallax: true,
            area: PixelRect::default(),
            threads: usize::MAX,
            is_physics_busy: false,
            no_input: Input::default(),
            scale_factor: 1.0,
        }
    }

    /// Uses one of [`InstructionSet::available`], to compare them.
    ///
    /// # Errors
    /// This machine lacks it.
    pub fn instruction_set(mut self, set: InstructionSet) -> Result<Self> {
        self.rasteriser = Rasteriser::with_instruction_set(set)
            .ok_or_else(|| Error::invalid(set.to_string(), "is not available on this machine"))?;
        self.composer = Composer::default();
        self.particles = ParticleLists::default();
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
    pub fn threads(mut self, most: NonZero<usize>) -> Self {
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
        let viewport = sample.viewport(surface.width, surface.height);
        self.compose(sample, viewport);
        let mut no_input = std::mem::take(&mut self.no_input);
        no_input.bindings.clone_from(sample.bindings());
        let drawn = draw(&self.begin_frame(sample, &no_input, viewport));
        self.no_input = no_input;
        drawn?;
        self.differs(sample.background(), surface.width, surface.height);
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

    /// Lists the bodies, the scenery and the particles, and says whether they may have changed.
    pub(super) fn compose<G: Game>(&mut self, sample: &Sample<'_, G>, viewport: Viewport) -> bool {
        let options = Options {
            debug: sample.settings().debug_view,
            parallax: self.parallax,
        };
        let (settings, stats) = (sample.settings(), sample.stats());
        let is_ticking =
            settings.run_loop == Loop::Threaded && !settings.paused && !sample.is_still();
        let load = stats.tick_time.as_secs_f64() * settings.tick_hz * settings.time_scale;
        self.is_physics_busy = is_ticking && load > BUSY_LOAD;
        let particles = self.particles.update(sample.interpolation, viewport);
        (self.composer).update(sample.interpolation, viewport, options) || particles
    }

    pub(super) fn begin_frame<'a, G: Game>(
        &'a mut self,
        sample: &'a Sample<'a, G>,
        input: &'a Input,
        viewport: Viewport,
    ) -> Frame<'a, G> {
        Frame::begin(
            sample,
            &mut self.overlay,
            input,
            viewport,
            self.scale_factor,
        )
    }

    /// Whether the lists now give another picture than was last drawn.
    pub(super) fn differs(&mut self, background: Color, width: u32, height: u32) -> bool {
        self.area = PixelRect::of_size(glam::UVec2::new(width, height));
        let (rasteriser, mut layers) = self.layers();
        rasteriser.update(&mut layers, background.with_alpha(u8::MAX), width, height)
    }

    /// Follows [`Self::differs`], for the same size. Returns the area that was drawn.
    pub(crate) fn rasterise(&mut self, surface: Surface<'_>) -> &[PixelRect] {
        let threads = self
            .threads
            .min(raster::cores() - usize::from(self.is_physics_busy));
        let (rasteriser, layers) = self.layers();
        rasteriser.draw(&layers, surface, threads)
    }

    fn layers(&mut self) -> (&mut Rasteriser, [Layer<'_>; 6]) {
        let lists = [
            self.overlay.behind.get_mut(),
            &mut self.particles.behind,
            &mut self.composer.bodies.list,
            &mut self.particles.front,
            self.overlay.front.get_mut(),
            self.overlay.screen.get_mut(),
        ];
        (
            &mut self.rasteriser,
            lists.map(|list| Layer::List(list, self.area)),
        )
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
