//! Moons in orbit, and crates that lie all around a planet. The world itself has no gravity.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Field, Fill, Result, Stroke};

use super::kit::{self, About, Recipe, Sample, Slider, Sliders};
use crate::theme;

const PULL: Slider = Slider::new("Surface gravity", 0.0..=20.0, 10.0).unit("m/s²");
const MOONS: Slider = Slider::new("Moons", 0.0..=120.0, 60.0)
    .step(10.0)
    .rebuilds();
const RADIUS: f32 = 2.4;
const ORBITS: [f32; 5] = [4.6, 5.5, 6.4, 7.3, 8.2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Planet {
    well: BodyId,
}

fn attraction(pull: f32) -> Field {
    Field::planet(pull, RADIUS)
}

impl Sample for Planet {
    const ABOUT: About = About::new(
        "planet",
        "Planet",
        "Throw a crate into orbit, or change gravity and watch the circles become ellipses.",
    )
    .sliders(&[PULL, MOONS]);

    fn build(recipe: Recipe, sliders: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 18.0, -9.0, 9.0)?;
        world.set_gravity(Vec2::ZERO)?;
        let well = Body::fixed(Shape::circle(kit::FAR)).look(Look::default());
        let well = world.spawn(well.field(attraction(PULL.start)))?;
        let stops = [
            (0.0, theme::MINT),
            (0.55, theme::SKY),
            (1.0, theme::HORIZON),
        ];
        let daylight = Fill::radial(vec2(-0.5, 0.5) * RADIUS, 1.9 * RADIUS, stops);
        let globe = Shape::circle(RADIUS);
        world.spawn(Body::fixed(globe.clone()).look(Look::fill(globe, daylight)))?;

        for index in 0..9 {
            let angle = TAU * (index as f32 + world.rng().range(0.0..0.45)) / 9.0;
            let shape = Shape::rect(world.rng().range(0.4..0.9), world.rng().range(0.4..0.8));
            let pose = Pose::new(Vec2::from_angle(angle) * (RADIUS + 0.5), angle);
            world.spawn(kit::piece(shape, theme::color(index)).pose(pose))?;
        }
        let each = sliders.get(&MOONS) as usize / ORBITS.len();
        for (ring, distance) in ORBITS.into_iter().enumerate() {
            let speed = RADIUS * (PULL.start / distance).sqrt();
            for index in 0..each {
                let turn = (index as f32 + world.rng().range(0.0..0.5)) / each as f32;
                let (up, size) = (Vec2::from_angle(TAU * turn), world.rng().range(0.16..0.3));
                let moon = kit::piece(Shape::circle(size), theme::spectrum(ring as f32 / 4.0));
                world.spawn(
                    moon.pose(up * distance)
                        .velocity(-up.y * speed, up.x * speed),
                )?;
            }
        }
        Ok((world, Self { well }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if let Some(field) = sliders.moved(&PULL).map(attraction) {
            (tick.world.body_mut(self.well)?).edit_colliders(|_, collider| collider.field(field));
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, _: &Sliders) -> Result<()> {
        let path = Stroke::new(0.03, theme::STEEL.with_alpha(60));
        for distance in ORBITS {
            (frame.behind()).outline(&Shape::circle(distance), Vec2::ZERO, &path);
        }
        Ok(())
    }
}
