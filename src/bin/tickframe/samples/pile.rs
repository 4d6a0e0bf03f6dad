//! Circles and rectangles fall into a container, and go to sleep.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{About, Recipe, Sample, Slider, Sliders};
use crate::{plain_pile, theme};

const GRAVITY: Slider = Slider::new("Gravity", 0.0..=300.0, 100.0)
    .step(5.0)
    .unit("%");
const BOUNCE: Slider = Slider::new("Bounce", 0.0..=100.0, 0.0).step(5.0).unit("%");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pile;

impl Sample for Pile {
    const ABOUT: About = About::new(
        "pile",
        "Pile",
        "Drag a body to throw it, or hold the right button to pour more.",
    )
    .touch_hint("Drag a body to throw it, or pinch to zoom.")
    .sliders(&[GRAVITY, BOUNCE])
    .tick_hz(30.0);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = plain_pile::world(recipe.bodies, recipe.seed)?;
        world.set_background(theme::ZENITH);
        let view = world.camera();
        let looks = Vec::from_iter(world.bodies().map(|body| {
            let shape = body.colliders()[0].shape();
            if body.body_type() == BodyType::Fixed {
                return (
                    body.id(),
                    theme::shaded(shape, theme::GROUND.lerp(theme::STEEL, 0.3)),
                );
            }
            let across = body.position().x / (0.82 * view.size.x) + 0.5;
            (body.id(), theme::shaded(shape, theme::spectrum(across)))
        }));
        for (id, look) in looks {
            world.body_mut(id)?.set_look(look);
        }
        Ok((world, Self))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if let Some(percent) = sliders.moved(&GRAVITY) {
            tick.world
                .set_gravity(Vec2::NEG_Y * 9.81 * percent / 100.0)?;
        }
        if let Some(percent) = sliders.moved(&BOUNCE) {
            for id in Vec::from_iter(tick.world.bodies().map(|body| body.id())) {
                tick.world.body_mut(id)?.set_restitution(percent / 100.0);
            }
        }
        Ok(())
    }
}
