//! A heavy ball on a rope, and a tower to swing it into.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Particles, Result};

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const MASS: Slider = Slider::new("Ball", 2.0..=60.0, 12.0).step(2.0).unit("kg");
const FLOORS: Slider = Slider::new("Floors", 1.0..=8.0, 6.0).rebuilds();
const PIVOT: Vec2 = vec2(-1.5, 11.0);
const ROPE: f32 = 8.5;
/// A pillar and the slab on it, in metres.
const PILLAR: Vec2 = vec2(0.35, 1.15);
const SLAB: Vec2 = vec2(1.5, 0.3);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WreckingBall {
    ball: BodyId,
}

impl Sample for WreckingBall {
    const ABOUT: About = About::new(
        "wrecking-ball",
        "Wrecking ball",
        "Pull the ball back and let it go. Moving Floors builds the tower again.",
    )
    .sliders(&[MASS, FLOORS]);

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 20.0, -1.0, 12.5)?;
        world.spawn(kit::ground(-FAR, FAR, 0.0))?;
        let pivot = world.spawn(kit::fixture(Shape::circle(0.3)).pose(PIVOT))?;
        let at = PIVOT + Vec2::from_angle(-3.0) * ROPE;
        let ball = world.spawn(kit::piece(Shape::circle(0.95), theme::STEEL).pose(at))?;
        kit::set_mass(&mut world, ball, MASS.start)?;
        world.join(Joint::rope(pivot, ball, PIVOT, at))?;

        for floor in 0..sliders.get(&FLOORS) as usize {
            let (base, color) = (
                floor as f32 * (PILLAR.y + SLAB.y),
                theme::spectrum(floor as f32 / 7.0),
            );
            for bay in 0..3 {
                let x = 1.2 + bay as f32 * (SLAB.x + 0.02);
                for side in [-0.5, 0.5] {
                    let pillar = kit::piece(Shape::rect(PILLAR.x, PILLAR.y), color);
                    world.spawn(pillar.at(x + side, base + PILLAR.y / 2.0))?;
                }
                let slab = kit::piece(Shape::rect(SLAB.x, SLAB.y), theme::CREAM);
                world.spawn(slab.at(x, base + PILLAR.y + SLAB.y / 2.0))?;
            }
        }
        Ok((world, Self { ball }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        let dust = Particles::new(Duration::from_millis(700))
            .speed(0.5..3.0)
            .drag(3.0)
            .sizes([0.12, 0.3])
            .colors([theme::CREAM.with_alpha(150), Color::TRANSPARENT]);
        for impact in tick.impacts(6.0) {
            tick.world.burst(&dust, impact.point, 5)?;
        }
        if let Some(mass) = sliders.moved(&MASS) {
            kit::set_mass(tick.world, self.ball, mass)?;
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, _: &Sliders) -> Result<()> {
        let canvas = frame.behind();
        canvas.line(PIVOT, PIVOT + Vec2::Y * FAR, 0.22, theme::GROUND);
        if let Some(ball) = frame.body(self.ball) {
            kit::draw_rope(canvas, PIVOT, ball.pose.position, ROPE);
        }
        Ok(())
    }
}
