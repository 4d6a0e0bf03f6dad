//! The same view of a very large map and of one that just fills it.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Renderer, Rng, Surface};

use crate::table::{Row, Target, median, time};

const SIZE: (u32, u32) = (1280, 720);
const TILE: u32 = 16;
const FRAMES: usize = 101;

pub fn rows() -> tickframe::Result<Vec<Row>> {
    let mut sides = [Side::new(1_000)?, Side::new(100)?];
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..FRAMES {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.push(side.scroll(frame)?);
        }
    }
    let [large, small] = times.map(median);
    let work = "Scrolling a 1,000 by 1,000 map";
    let peer = ("a 100 by 100 map", small);
    Ok(vec![Row::timed(work, large, peer, Target::None)])
}

struct Side {
    simulation: Simulation<()>,
    renderer: Renderer,
    pixels: Vec<u32>,
}

impl Side {
    fn new(side: u32) -> tickframe::Result<Self> {
        let folder = tempfile::tempdir().map_err(tickframe::Error::game)?;
        let sheet = Image::from_fn(4 * TILE, TILE, |x, y| Color::hex(x * y * 4001))?;
        sheet.save_png(folder.path().join("sheet.png"))?;
        let mut rng = Rng::new(1);
        let cells = (0..side * side).map(|_| (1 + rng.below(4)).to_string());
        let text = format!(
            r#"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="{TILE}" tileheight="{TILE}">
            <tileset firstgid="1" tilewidth="{TILE}" tileheight="{TILE}"><image source="sheet.png"/></tileset>
            <layer><data encoding="csv">{}</data></layer></map>"#,
            cells.collect::<Vec<_>>().join(",")
        );
        let path = folder.path().join("map.tmx");
        std::fs::write(&path, text).map_err(tickframe::Error::game)?;
        Ok(Self {
            simulation: Simulation::new(Map::open(path)?.world(), ()),
            renderer: Renderer::new(),
            pixels: vec![0; (SIZE.0 * SIZE.1) as usize],
        })
    }

    fn scroll(&mut self, frame: usize) -> tickframe::Result<Duration> {
        let center = vec2(45.0 + 0.1 * frame as f32, -50.0);
        let camera = Camera::new(center, (SIZE.1 / TILE) as f32);
        self.simulation.world_mut().set_camera(camera)?;
        let sample = self.simulation.sample();
        let surface = Surface::new(&mut self.pixels, SIZE.0, SIZE.1)?.age(1);
        Ok(time(|| {
            (self.renderer.draw(&sample, surface, |_| Ok(()))).expect("nothing more is drawn");
        }))
    }
}
