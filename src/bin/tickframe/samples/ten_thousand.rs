//! Ten thousand beads, a paddle that stirs them, and a ball to plough through them.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const BEADS: Slider = Slider::new("Bodies", 1000.0..=10_000.0, 10_000.0)
    .step(1000.0)
    .rebuilds();
const STIR: Slider = Slider::new("Stir", -1.0..=1.0, 0.3).step(0.1).unit("rad/s");
const COLUMNS: usize = 200;
const SPACING: f32 = 0.5;
const HALF_WIDTH: f32 = 51.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TenThousand {
    paddle: BodyId,
}

impl Sample for TenThousand {
    const ABOUT: About = About::new(
        "ten-thousand",
        "Ten thousand",
        "Plough through them with the big ball, and zoom in with the wheel.",
    )
    .touch_hint("Plough through them with the big ball, and pinch to zoom in.")
    .sliders(&[STIR, BEADS])
    .tick_hz(30.0)
    .solo("its world is too large to copy, and too slow to run again");

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 108.0, -4.0, 54.0)?;
        let wall = theme::GROUND.lerp(theme::STEEL, 0.3);
        let floor = Body::fixed(Shape::rect(2.0 * HALF_WIDTH + 6.0, 2.0)).at(0.0, -1.0);
        world.spawn(floor.color(wall))?;
        for side in [-1.0, 1.0] {
            let upright = Body::fixed(Shape::rect(2.0, FAR - 10.0)).color(wall);
            world.spawn(upright.at(side * (HALF_WIDTH + 1.0), FAR / 2.0 - 5.0))?;
        }
        let paddle = Body::kinematic(Shape::rect(24.0, 1.4)).color(theme::CREAM);
        let paddle = world.spawn(paddle.at(0.0, 13.5).spin(STIR.start))?;

        for index in 0..sliders.get(&BEADS) as usize {
            let (column, row) = ((index % COLUMNS) as f32, (index / COLUMNS) as f32);
            let x = (column - COLUMNS as f32 / 2.0) * SPACING + world.rng().range(0.23..0.27);
            let color = theme::spectrum(column / COLUMNS as f32);
            let bead = Body::dynamic(Shape::circle(world.rng().range(0.19..0.23)));
            world.spawn(bead.at(x, 15.0 + row * SPACING).color(color).friction(0.1))?;
        }
        world.spawn(kit::piece(Shape::circle(4.0), theme::CREAM).at(-28.0, 47.0))?;
        Ok((world, Self { paddle }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if let Some(spin) = sliders.moved(&STIR) {
            tick.world.body_mut(self.paddle)?.set_spin(spin);
        }
        Ok(())
    }
}
