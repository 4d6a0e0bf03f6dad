//! Things of several densities float, tip over or sink in a pool.

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Fluid, Result};

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const DENSITY: Slider = Slider::new("Density of the water", 0.2..=3.0, 1.0).step(0.1);
const CURRENT: Slider = Slider::new("Current", -3.0..=3.0, 0.0)
    .step(0.5)
    .unit("m/s");
/// The surface is at y = 0.
const POOL: Rect = Rect {
    min: vec2(-7.5, -4.5),
    max: vec2(7.5, 0.0),
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Water {
    pool: BodyId,
}

impl Sample for Water {
    const ABOUT: About = About::new(
        "water",
        "Water",
        "Push a crate under and let it go, or load the boat. Denser water lifts the stone.",
    )
    .sliders(&[DENSITY, CURRENT]);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 17.0, -5.5, 5.0)?;
        world.spawn(kit::ground(POOL.min.x, POOL.max.x, POOL.min.y))?;
        world.spawn(kit::ground(-FAR, POOL.min.x, 0.8))?;
        world.spawn(kit::ground(POOL.max.x, FAR, 0.8))?;
        // It has no look, so that a click reaches what is in it.
        let water = Body::fixed(Shape::rect(POOL.size().x, POOL.size().y)).look(Look::default());
        let pool = world.spawn(water.pose(POOL.center()).fluid(Fluid::new(DENSITY.start)))?;

        let hull = [
            (-2.1, 0.6),
            (-1.4, -0.5),
            (1.4, -0.5),
            (2.1, 0.6),
            (1.7, 0.6),
            (1.3, 0.1),
            (-1.3, 0.1),
            (-1.7, 0.6),
        ];
        for (shape, color, density, x, y) in [
            (
                Shape::polygon(hull.map(Vec2::from)),
                theme::CORAL,
                0.3,
                -0.5,
                0.6,
            ),
            (Shape::rect(0.7, 0.7), theme::AMBER, 0.5, -0.9, 2.0),
            (Shape::circle(0.35), theme::CREAM, 0.5, 0.1, 2.8),
            (Shape::rect(1.3, 1.3), theme::AMBER, 0.25, -6.0, 2.5),
            (Shape::rect(1.3, 1.3), theme::MINT, 0.8, -4.0, 3.5),
            (Shape::rect(0.5, 2.8), theme::VIOLET, 0.5, 3.4, 2.0),
            (Shape::circle(0.6), theme::CREAM, 0.15, 6.4, -3.5),
            (Shape::circle(0.7), theme::STEEL, 2.0, 5.2, 4.0),
        ] {
            world.spawn(
                kit::piece(shape, color)
                    .density(density)
                    .at(x, y)
                    .angle(0.06),
            )?;
        }
        Ok((world, Self { pool }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if sliders
            .moved(&DENSITY)
            .or(sliders.moved(&CURRENT))
            .is_some()
        {
            let fluid = Fluid::new(sliders.get(&DENSITY)).flow(Vec2::X * sliders.get(&CURRENT));
            (tick.world.body_mut(self.pool)?).edit_colliders(|_, collider| collider.fluid(fluid));
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, sliders: &Sliders) -> Result<()> {
        let (canvas, size) = (frame.world(), POOL.size());
        let tint = theme::SKY.with_alpha((55.0 + 30.0 * sliders.get(&DENSITY)) as u8);
        canvas.shape(&Shape::rect(size.x, size.y), POOL.center(), tint);
        canvas.shape(&Shape::rect(size.x, 0.06), Vec2::ZERO, theme::SKY);
        Ok(())
    }
}
