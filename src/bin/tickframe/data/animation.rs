//! The GIF of a run. Each picture lasts for the simulated time that led up to it.

use std::path::Path;
use std::time::Duration;

use tickframe::Gif;
use tickframe::prelude::*;

use crate::args::Size;
use crate::exit::{Exit, Outcome};
use crate::game::SceneGame;
use crate::picture::Painter;

pub struct Animation {
    gif: Gif,
    painter: Painter,
    last: Option<Image>,
    /// How much of the run's time the pictures so far cover.
    covered: Duration,
}

impl Animation {
    pub fn create(path: &Path, size: Size) -> Outcome<Self> {
        Ok(Self {
            gif: Gif::create(path, size.width, size.height).map_err(Exit::refused)?,
            painter: Painter::new(size),
            last: None,
            covered: Duration::ZERO,
        })
    }

    pub fn add(&mut self, simulation: &mut Simulation<SceneGame>) -> Outcome<()> {
        let now = simulation.game().elapsed();
        // The GIF would leave the picture out, so it is not worth drawing.
        if now - self.covered < Gif::SHORTEST_FRAME {
            return Ok(());
        }
        let picture = self.painter.draw(simulation)?;
        self.show(picture, now)
    }

    /// Makes the GIF as long as the run. It ends on the last tick if that is `sampled`, or if it
    /// has no other picture.
    pub fn finish(mut self, simulation: &mut Simulation<SceneGame>, sampled: bool) -> Outcome<()> {
        let now = simulation.game().elapsed();
        if now > self.covered || self.last.is_none() {
            let picture = match self.last.take() {
                Some(last) if !sampled => last,
                _ => self.painter.draw(simulation)?,
            };
            self.show(picture, now)?;
        }
        self.gif.finish().map_err(Exit::failed)
    }

    fn show(&mut self, picture: Image, until: Duration) -> Outcome<()> {
        let added = self.gif.add(&picture, until - self.covered);
        (self.last, self.covered) = (Some(picture), until);
        added.map_err(Exit::failed)
    }
}
