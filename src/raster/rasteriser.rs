//! Follows the draw lists from frame to frame, and repaints the tiles that are out of date.

use fearless_simd::Level;

use super::bins::Bins;
use super::damage::{Damage, PixelRect, Redrawn};
use super::draw_list::DrawList;
use super::tiling::{TILE, Tiling};
use super::worker::{Scene, Worker};
use super::{InstructionSet, Surface};
use crate::graphics::Color;

pub(crate) struct Rasteriser {
    level: Level,
    tiling: Tiling,
    /// `0x00RRGGBB`
    background: u32,
    /// One for each list.
    bins: Vec<Bins>,
    damage: Damage,
    redrawn: Redrawn,
    /// The first is the calling thread's.
    workers: Vec<Worker>,
    /// How many cores `parallel` must leave to other work.
    pub reserved_cores: usize,
}

impl Rasteriser {
    /// Uses the widest instruction set that the processor has.
    pub(crate) fn new() -> Self {
        Self::with_level(Level::new())
    }

    /// `None` if the processor does not have it.
    pub(crate) fn with_instruction_set(set: InstructionSet) -> Option<Self> {
        set.level().map(Self::with_level)
    }

    fn with_level(level: Level) -> Self {
        Self {
            level,
            tiling: Tiling::default(),
            background: 0,
            bins: Vec::new(),
            damage: Damage::default(),
            redrawn: Redrawn::default(),
            workers: vec![Worker::default()],
            reserved_cores: 0,
        }
    }

    /// Takes in the changes of the lists, bottom list first. Says whether the picture may differ
    /// from the last one drawn: changes add up until [`Self::draw`].
    ///
    /// The background's alpha is ignored.
    pub(crate) fn update(
        &mut self,
        lists: &mut [&mut DrawList],
        background: Color,
        width: u32,
        height: u32,
    ) -> bool {
        let tiling = Tiling::new(width, height);
        let start_over = tiling != self.tiling || lists.len() != self.bins.len();
        if start_over {
            self.tiling = tiling;
            self.bins.resize_with(lists.len(), Bins::default);
            self.damage.resize(tiling);
        }
        let background = u32::from_be_bytes([0, background.r, background.g, background.b]);
        if background != self.background {
            self.background = background;
            self.damage.mark_all();
        }
        for (list, bins) in lists.iter_mut().zip(&mut self.bins) {
            if tiling.tiles() > 0 && start_over {
                bins.reset(list.items(), tiling);
            } else if tiling.tiles() > 0 {
                bins.update(list, tiling, &mut self.damage);
            }
            list.mark_seen();
        }
        self.damage.is_pending()
    }

    /// Brings `surface` up to date, and returns the area that was redrawn. The lists and the size
    /// must be those of the last [`Self::update`].
    pub(crate) fn draw(&mut self, lists: &[&DrawList], surface: Surface<'_>) -> &[PixelRect] {
        let tiling = self.tiling;
        debug_assert_eq!(tiling, Tiling::new(surface.width, surface.height));
        debug_assert_eq!(lists.len(), self.bins.len());
        self.redrawn.clear(tiling);
        for row in 0..tiling.rows() {
            for run in self.damage.stale_runs(tiling, row, surface.age) {
                self.redrawn.add(tiling, row, run);
            }
        }
        let scene = Scene {
            level: self.level,
            tiling,
            background: self.background,
            lists,
            bins: &self.bins,
            damage: &self.damage,
            age: surface.age,
        };
        let rows = surface.pixels.chunks_mut(tiling.width * TILE).enumerate();
        #[cfg(not(feature = "parallel"))]
        rows.for_each(|(row, pixels)| self.workers[0].draw_row(&scene, row, pixels));
        #[cfg(feature = "parallel")]
        {
            let size = super::thread_pool::thread_count(self.redrawn.rects(), self.reserved_cores);
            (self.workers).resize_with(size.max(self.workers.len()), Worker::default);
            super::thread_pool::share(&mut self.workers[..size], rows, |worker, (row, pixels)| {
                worker.draw_row(&scene, row, pixels);
            });
        }
        self.damage.finish_draw();
        self.redrawn.rects()
    }
}
