//! Follows a picture's layers from frame to frame, and repaints the tiles that are out of date.

use arrayvec::ArrayVec;
use fearless_simd::Level;

use super::bins::Bins;
use super::damage::{Damage, PixelRect, Redrawn};
use super::draw_list::DrawList;
use super::enlargement::Enlargement;
use super::row_painter::{Content, RowPainter, Scene, VisibleLayer};
use super::surface::PixelFormat;
use super::thread_pool::Workload;
use super::tiling::{TILE, Tiling};
use super::upright::Source;
use super::{InstructionSet, Surface, thread_pool};
use crate::graphics::Color;

pub(crate) const MOST_LAYERS: usize = 132;
/// After a target's last pixel, so that a vector may overhang it.
const SPARE_PIXELS: usize = 4;

/// Something to paint, and the area of the picture outside which none of it shows.
pub(crate) enum Layer<'a> {
    List(&'a mut DrawList, PixelRect),
    /// It must have been updated, or drawn, before the picture that shows it is.
    Target(&'a Target, Enlargement, PixelRect),
}

/// A layer's area and its enlargement. If either changes, the layer counts as a new one.
type Placing = (PixelRect, Option<Enlargement>);

impl Layer<'_> {
    fn placing(&self) -> Placing {
        match *self {
            Self::List(_, area) => (area, None),
            Self::Target(_, enlargement, area) => (area, Some(enlargement)),
        }
    }
}

pub(crate) struct Rasteriser {
    level: Level,
    tiling: Tiling,
    /// Premultiplied.
    background: u32,
    /// Both have one for each layer.
    placings: Vec<Placing>,
    bins: Vec<Bins>,
    damage: Damage,
    redrawn: Redrawn,
    workload: Workload,
    /// The first is the calling thread's.
    painters: Vec<RowPainter>,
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
            placings: Vec::new(),
            bins: Vec::new(),
            damage: Damage::default(),
            redrawn: Redrawn::default(),
            workload: Workload::default(),
            painters: vec![RowPainter::default()],
        }
    }

    /// An empty picture that is painted with the same instruction set.
    pub(crate) fn new_target(&self) -> Target {
        Target {
            rasteriser: Self::with_level(self.level),
            pixels: Vec::new(),
        }
    }

    /// Has the next [`Self::update`] take every layer as new.
    pub(crate) fn forget(&mut self) {
        self.placings.clear();
    }

    /// Takes in the changes of the layers, bottom layer first. Says whether the picture may differ
    /// from the last one drawn: changes add up until [`Self::draw`].
    pub(crate) fn update(
        &mut self,
        layers: &mut [Layer<'_>],
        background: Color,
        width: u32,
        height: u32,
    ) -> bool {
        let (tiling, placings) = (
            Tiling::new(width, height),
            layers.iter().map(Layer::placing),
        );
        let start_over =
            tiling != self.tiling || placings.clone().ne(self.placings.iter().copied());
        if start_over {
            self.tiling = tiling;
            self.placings.clear();
            self.placings.extend(placings);
            self.bins.resize_with(layers.len(), Bins::default);
            self.damage.resize(tiling);
        }
        if background.premultiplied() != self.background {
            self.background = background.premultiplied();
            self.damage.mark_all();
        }
        for (layer, bins) in layers.iter_mut().zip(&mut self.bins) {
            match layer {
                Layer::List(list, area) => {
                    if start_over {
                        bins.start_over(list, tiling, *area);
                    } else {
                        bins.update(list, tiling, &mut self.damage);
                    }
                    list.mark_seen();
                }
                Layer::Target(Target { rasteriser, .. }, enlargement, area) => {
                    let small = (&rasteriser.damage, rasteriser.tiling);
                    enlargement.spread(small, *area, (&mut self.damage, tiling));
                }
            }
        }
        self.damage.is_pending()
    }

    /// Brings `surface` up to date on at most so many threads, and returns the area that was
    /// redrawn. The layers and the size must be those of the last [`Self::update`].
    pub(crate) fn draw(
        &mut self,
        layers: &[Layer<'_>],
        surface: Surface<'_>,
        most_threads: usize,
    ) -> &[PixelRect] {
        let tiling = self.tiling;
        debug_assert_eq!(tiling, Tiling::new(surface.width, surface.height));
        debug_assert_eq!(layers.len(), self.bins.len());
        self.redrawn.clear(tiling);
        let mut stale = 0;
        for row in 0..tiling.rows() {
            for run in self.damage.stale_runs(tiling, row, surface.age) {
                stale += run.len();
                self.redrawn.add(tiling, row, run);
            }
        }
        let shown: ArrayVec<_, MOST_LAYERS> =
            layers.iter().zip(&self.bins).filter_map(shown).collect();
        let scene = Scene {
            level: self.level,
            tiling,
            background: self.background,
            format: surface.format,
            layers: &shown,
            damage: &self.damage,
            age: surface.age,
        };
        let entries = self.bins.iter().map(Bins::entry_count).sum::<usize>();
        let stale_entries = (entries as u64 * stale as u64 / tiling.tiles() as u64) as usize;
        let threads = self
            .workload
            .threads(stale, stale_entries)
            .min(most_threads)
            .max(1);
        (self.painters).resize_with(threads.max(self.painters.len()), RowPainter::default);
        let rows = surface.pixels.chunks_mut(tiling.width * TILE).enumerate();
        thread_pool::share(
            &mut self.painters[..threads],
            rows,
            |painter, (row, pixels)| {
                painter.draw_row(&scene, row, pixels);
            },
        );
        self.damage.finish_draw();
        self.redrawn.rects()
    }
}

/// `None` if there is nothing of it to paint.
fn shown<'a>((layer, bins): (&'a Layer<'_>, &'a Bins)) -> Option<VisibleLayer<'a>> {
    let (content, area) = match layer {
        Layer::List(..) if bins.entry_count() == 0 => return None,
        Layer::List(list, area) => (Content::Items(list.items(), bins), *area),
        Layer::Target(target, enlargement, area) => {
            let source = Source {
                texels: &target.pixels,
                stride: target.rasteriser.tiling.width,
                period: None,
            };
            (Content::Enlarged(source, *enlargement), *area)
        }
    };
    Some(VisibleLayer { content, area })
}

/// A picture with pixels of its own, which are premultiplied.
pub(crate) struct Target {
    pub rasteriser: Rasteriser,
    pixels: Vec<u32>,
}

impl Target {
    /// Follows the rasteriser's `update`.
    pub(crate) fn draw(&mut self, layers: &[Layer<'_>], most_threads: usize) {
        let Tiling { width, height } = self.rasteriser.tiling;
        self.pixels.resize(width * height + SPARE_PIXELS, 0);
        let surface = Surface {
            pixels: &mut self.pixels[..width * height],
            width: width as u32,
            height: height as u32,
            age: 1,
            format: PixelFormat::Premultiplied,
        };
        self.rasteriser.draw(layers, surface, most_threads);
    }

    /// As they were last drawn.
    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels[..self.pixels.len() - SPARE_PIXELS]
    }
}
