//! Pictures of a run with no window, for `--png` and `--gif`.

use tickframe::Renderer;
use tickframe::prelude::*;

use crate::args::Size;
use crate::drawing::SceneDrawing;
use crate::exit::{Exit, Outcome};
use crate::game::SceneGame;
use crate::source::Source;

pub struct Painter {
    renderer: Renderer,
    drawing: SceneDrawing,
    size: Size,
}

impl Painter {
    pub fn new(size: Size) -> Self {
        Self {
            renderer: Renderer::new().parallax(false),
            drawing: SceneDrawing::default(),
            size,
        }
    }

    pub fn draw(&mut self, simulation: &mut Simulation<SceneGame>) -> Outcome<Image> {
        let Size { width, height } = self.size;
        let draw = |frame: &Frame<SceneGame>| self.drawing.draw(frame);
        let picture = (self.renderer).screenshot(&simulation.sample(), width, height, draw);
        picture.map_err(Exit::failed)
    }
}

/// A map's own size may be too large, which matters only if a picture is `wanted`.
pub fn size(asked: Option<Size>, source: &Source, wanted: bool) -> Outcome<Size> {
    match (asked, source.pixel_size.filter(|_| wanted)) {
        (Some(size), _) => Ok(size),
        (None, None) => Ok(Size::DEFAULT),
        (None, Some((width, height))) => Size::new(width, height).map_err(|limit| {
            Exit::refused(format_args!(
                "the map is {width}x{height} pixels, but {limit}; choose a --size"
            ))
        }),
    }
}
