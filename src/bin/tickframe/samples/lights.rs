//! Lamps that swing in the dark. Bodies cast shadows.

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Light, Result};

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const REACH: Slider = Slider::new("Reach", 2.0..=20.0, 8.0).unit("m");
const DAYLIGHT: Slider = Slider::new("Daylight", 0.0..=100.0, 0.0)
    .step(5.0)
    .unit("%");
const NIGHT: Color = Color::hex(0x282e50);
const WALL: Color = Color::hex(0xf0e8e4);
/// The lamps and their hooks are on this layer, which casts no shadows.
const FITTINGS: Layers = Layers::from_bits(0b10);
const ROPE: f32 = 3.9;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lights {
    lamps: [Lamp; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lamp {
    body: BodyId,
    hook: Vec2,
    color: Color,
}

impl Sample for Lights {
    const ABOUT: About = About::new(
        "lights",
        "Lights",
        "Swing a lamp, or hold a crate up to one, and watch the shadows.",
    )
    .sliders(&[REACH, DAYLIGHT]);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 18.0, -1.0, 10.0)?;
        world.spawn(kit::ground(-FAR, FAR, 0.0))?;
        let mut lamp = |x: f32, angle: f32, color: Color| {
            let hook = vec2(x, 9.3);
            let at = hook + Vec2::from_angle(angle) * ROPE;
            let pivot = world.spawn(
                Body::fixed(Shape::circle(0.14))
                    .color(theme::ZENITH)
                    .layers(FITTINGS, Layers::ALL)
                    .pose(hook),
            )?;
            let body = world.spawn(
                kit::piece(Shape::circle(0.35), color)
                    .layers(FITTINGS, Layers::ALL)
                    .pose(at),
            )?;
            world.join(Joint::rope(pivot, body, hook, at))?;
            Result::Ok(Lamp { body, hook, color })
        };
        let lamps = [
            lamp(-6.0, -1.0, theme::CORAL)?,
            lamp(0.0, -1.1, theme::AMBER)?,
            lamp(6.0, -1.2, theme::SKY)?,
        ];
        for index in 0..5 {
            let x = 3.2 * (index as f32 - 2.0);
            let vane = kit::piece(Shape::rect(1.5, 0.25), theme::HORIZON).at(x, 3.3);
            let axle = world.spawn(Body::decor(Look::default()).at(x, 3.3))?;
            let vane = world.spawn(vane.angle(index as f32))?;
            world.join(Joint::revolute(axle, vane, vec2(x, 3.3)).motor(0.5, 5.0))?;
            for level in 0..=index % 2 {
                let block = kit::piece(Shape::rect(0.9, 0.9), theme::STEEL);
                world.spawn(block.at(x + 0.2 * level as f32, 0.45 + 0.9 * level as f32))?;
            }
        }
        Ok((world, Self { lamps }))
    }

    fn tick(&mut self, _: &mut Tick, _: &Sliders) -> Result<()> {
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, sliders: &Sliders) -> Result<()> {
        // Light only brings back a thing's own colour, so it needs a pale wall to fall on.
        (frame.behind()).rounded_rect(frame.view().visible(), 0.0, WALL);
        frame.ambient(NIGHT.lerp(Color::WHITE, sliders.get(&DAYLIGHT) / 100.0));
        for lamp in &self.lamps {
            let Some(at) = frame.body(lamp.body).map(|body| body.pose.position) else {
                continue;
            };
            frame.light(
                Light::point(at, sliders.get(&REACH), lamp.color.with_alpha(175))
                    .shadows(!FITTINGS),
            );
            kit::draw_rope(frame.world(), lamp.hook, at, ROPE);
            let bulb = lamp.color.lerp(Color::WHITE, 0.8);
            frame.world().shape(&Shape::circle(0.35), at, bulb);
        }
        Ok(())
    }
}
