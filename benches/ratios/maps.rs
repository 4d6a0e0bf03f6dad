//! A scrolling map beside vello_cpu, and a very large map beside a small one.

use std::sync::Arc;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Error, Renderer, Result, Rng, Surface};
use vello_cpu::kurbo::{self, Affine};
use vello_cpu::peniko::{ImageQuality, ImageSampler};
use vello_cpu::{ImageSource, Pixmap, Resources};

use crate::drawing::{self, HEIGHT, WIDTH};
use crate::redraw::{beside_vello, in_turns};
use crate::table::{Row, Target, time};

/// Tiles of each kind: opaque ground, cut-out scenery and translucent cover.
const KINDS: u32 = 8;
/// The share of cells that a layer of each kind fills.
const LEVEL: [(u32, f32); 3] = [(0, 1.0), (1, 0.5), (2, 0.25)];
/// Pixels a frame.
const SCROLL: (u32, u32) = (3, 1);

pub fn rows() -> Result<Vec<Row>> {
    let compare = |work: &str, peer, mut sides: [View; 2], target| {
        let [large, small] = &mut sides;
        let [large, small] = in_turns([&mut || large.frame(), &mut || small.frame()]);
        Row::timed(work, large, (peer, small), target)
    };
    let scrolling = |side| View::new(&Level::new(side, 32, &LEVEL), 1.0);
    // The same square of the screen, in 16 full layers.
    let whole = |side| View::new(&Level::new(side, 4, &[(2, 1.0); 16]), 250.0 / side as f32);
    Ok(vec![
        level_row("three layers of 32-pixel tiles", 32, 1.0)?,
        level_row("three layers of 16-pixel tiles, enlarged 3 times", 16, 3.0)?,
        compare(
            "Scrolling a 1,000 by 1,000 map",
            "100 by 100",
            [scrolling(1_000)?, scrolling(100)?],
            Target::Cost(2.0),
        ),
        compare(
            "16 layers of 1,000 by 1,000, all in view",
            "316 by 316",
            [whole(1_000)?, whole(316)?],
            Target::Cost(2.0),
        ),
    ])
}

fn level_row(name: &str, tile: u32, zoom: f32) -> Result<Row> {
    let level = Level::new(100, tile, &LEVEL);
    let mut ours = View::new(&level, zoom)?;
    // An image for each tile is its quickest way, and tells it which are opaque.
    let paints = (0..3 * KINDS).map(|number| {
        let image = Image::from_fn(tile, tile, |x, y| level.texel(number * tile + x, y))?;
        let mut pixmap = drawing::pixmap_of(&image);
        pixmap.recompute_may_have_transparency();
        Ok(vello_cpu::Image {
            image: ImageSource::Pixmap(Arc::new(pixmap)),
            sampler: ImageSampler::new().with_quality(ImageQuality::Low),
        })
    });
    let paints = paints.collect::<Result<Vec<_>>>()?;
    let mut context = drawing::context(drawing::instruction_set());
    let (mut pixmap, mut resources) = (Pixmap::new(WIDTH as u16, HEIGHT as u16), Resources::new());
    let (pitch, mut frames) = ((tile as f32 * zoom) as u32, 0);
    let square = kurbo::Rect::new(0.0, 0.0, tile.into(), tile.into());
    let mut vello = || {
        frames += 1;
        let (left, top) = (SCROLL.0 * frames, SCROLL.1 * frames);
        time(|| {
            context.reset();
            for cells in &level.layers {
                for y in top / pitch..(top + HEIGHT).div_ceil(pitch) {
                    for x in left / pitch..(left + WIDTH).div_ceil(pitch) {
                        let Some(number) = cells[(y * level.side + x) as usize] else {
                            continue;
                        };
                        let place =
                            |cell: u32, from: u32| f64::from(cell * pitch) - f64::from(from);
                        let corner = Affine::translate((place(x, left), place(y, top)));
                        context.set_transform(corner * Affine::scale(zoom.into()));
                        context.set_paint(paints[usize::from(number)].clone());
                        context.fill_rect(&square);
                    }
                }
            }
            drawing::finish(&mut context, &mut pixmap, &mut resources);
        })
    };
    let times = in_turns([&mut || ours.frame(), &mut vello]);
    drawing::assert_alike(&ours.pixels, &pixmap);
    Ok(beside_vello(name, times, 6.0))
}

/// A square map. All its tiles are on one sheet.
struct Level {
    side: u32,
    tile: u32,
    layers: Vec<Vec<Option<u8>>>,
}

impl Level {
    fn new(side: u32, tile: u32, layers: &[(u32, f32)]) -> Self {
        let mut rng = Rng::new(1);
        let layers = layers.iter().map(|&(kind, share)| {
            let cell = |_| (rng.chance(share)).then(|| (kind * KINDS + rng.below(KINDS)) as u8);
            (0..side * side).map(cell).collect()
        });
        let layers = layers.collect();
        Self { side, tile, layers }
    }

    fn texel(&self, x: u32, y: u32) -> Color {
        let color = Color::hex((x + 1) * (y + 1) * 401 % (1 << 24));
        let place = (vec2((x % self.tile) as f32, y as f32) + 0.5) / self.tile as f32;
        match x / self.tile / KINDS {
            0 => color,
            1 if place.distance(Vec2::splat(0.5)) < 0.45 => color,
            1 => Color::TRANSPARENT,
            _ => color.with_alpha(100),
        }
    }

    fn world(&self) -> Result<World> {
        let Self { side, tile, .. } = *self;
        let folder = tempfile::tempdir().map_err(Error::game)?;
        let sheet = Image::from_fn(3 * KINDS * tile, tile, |x, y| self.texel(x, y))?;
        sheet.save_png(folder.path().join("sheet.png"))?;
        let layers = self.layers.iter().map(|cells| {
            let gids = cells
                .iter()
                .map(|cell| cell.map_or(0, |it| it + 1).to_string());
            let gids = Vec::from_iter(gids).join(",");
            format!(r#"<layer><data encoding="csv">{gids}</data></layer>"#)
        });
        let size = format!(r#"tilewidth="{tile}" tileheight="{tile}""#);
        let text = format!(
            r#"<map orientation="orthogonal" width="{side}" height="{side}" {size}>
            <tileset firstgid="1" {size}><image source="sheet.png"/></tileset>{}</map>"#,
            String::from_iter(layers)
        );
        let path = folder.path().join("map.tmx");
        std::fs::write(&path, text).map_err(Error::game)?;
        Ok(Map::open(path)?.world())
    }
}

/// Scrolls away from a level's top left corner, so that every pixel is drawn in each frame.
struct View {
    simulation: Simulation<()>,
    renderer: Renderer,
    pixels: Vec<u32>,
    /// A tile is a metre wide.
    pixels_per_meter: f32,
    frames: u32,
}

impl View {
    fn new(level: &Level, zoom: f32) -> Result<Self> {
        Ok(Self {
            simulation: Simulation::new(level.world()?, ()),
            renderer: drawing::one_thread().instruction_set(drawing::instruction_set())?,
            pixels: vec![0; (WIDTH * HEIGHT) as usize],
            pixels_per_meter: level.tile as f32 * zoom,
            frames: 0,
        })
    }

    fn frame(&mut self) -> Duration {
        self.frames += 1;
        let (x, y) = (
            SCROLL.0 * self.frames + WIDTH / 2,
            SCROLL.1 * self.frames + HEIGHT / 2,
        );
        let center = vec2(x as f32, -(y as f32)) / self.pixels_per_meter;
        let camera = Camera::new(center, HEIGHT as f32 / self.pixels_per_meter);
        (self.simulation.world_mut().set_camera(camera)).expect("the camera is valid");
        let sample = self.simulation.sample();
        let surface = Surface::new(&mut self.pixels, WIDTH, HEIGHT).expect("the size is valid");
        time(|| {
            let drawn = self.renderer.draw(&sample, surface.age(1), |_| Ok(()));
            drawn.expect("nothing more is drawn");
        })
    }
}
