//! Panes that break where they are hit, and whose pieces break again.

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Fill, Result};

use super::kit::{self, About, FAR, Pointer, Recipe, Sample, Slider, Sliders};
use crate::{hand, theme};

const PIECES: Slider = Slider::new("Pieces", 2.0..=40.0, 18.0).step(2.0);
const TOUGHNESS: Slider = Slider::new("Breaks at", 2.0..=20.0, 7.0).unit("m/s");
/// Anything smaller than this, in square metres, breaks no further.
const SMALLEST: f32 = 0.8;
const GLASS: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shattering;

impl Sample for Shattering {
    const ABOUT: About = About::new(
        "shattering",
        "Shattering",
        "Click a pane to break it there, or throw the ball at one.",
    )
    .sliders(&[PIECES, TOUGHNESS])
    .pointer(Pointer::Tool);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 17.0, -1.0, 9.5)?;
        world.spawn(kit::ground(-FAR, FAR, 0.0))?;
        let diamond = [(0.0, -1.9), (1.6, 0.0), (0.0, 1.9), (-1.6, 0.0)].map(Vec2::from);
        for (shape, x, y, from, to) in [
            (Shape::rect(2.0, 5.0), -3.5, 2.5, theme::MINT, theme::SKY),
            (Shape::rect(2.0, 3.4), 1.0, 1.7, theme::SKY, theme::VIOLET),
            (Shape::rect(2.0, 4.2), 5.5, 2.1, theme::VIOLET, theme::CORAL),
            (Shape::circle(1.6), 0.0, 6.8, theme::AMBER, theme::CORAL),
            (Shape::polygon(diamond), 4.5, 7.0, theme::CREAM, theme::MINT),
        ] {
            let paint = Fill::linear(vec2(-1.0, 2.0), vec2(1.0, -2.0), [(0.0, from), (1.0, to)]);
            let look = Look::fill(shape.clone(), paint);
            world.spawn(Body::fixed(shape).look(look).at(x, y).tag(GLASS))?;
        }
        let ball = kit::piece(Shape::circle(0.55), theme::STEEL)
            .density(8.0)
            .linear_damping(0.2);
        world.spawn(ball.at(-15.0, 1.5).velocity(11.0, 7.0).angular_damping(3.0))?;
        Ok((world, Self))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        let mut blows = Vec::new();
        for impact in tick.impacts(sliders.get(&TOUGHNESS)) {
            blows.extend([impact.a, impact.b].map(|id| (id, impact.point)));
        }
        for player in tick.players() {
            if hand::tool(tick, player)?.pressed {
                let picked = tick.input.picked_of(player);
                blows.extend(picked.map(|id| (id, tick.input.pointer_of(player))));
            }
        }
        for (id, point) in blows {
            let world = &mut *tick.world;
            let is_brittle =
                |body: tickframe::BodyRef| body.tag() == GLASS && body.area() > SMALLEST;
            if world.body(id).is_ok_and(is_brittle) {
                let count = sliders.get(&PIECES).min(4.0 * world.body(id)?.area());
                // A click from a room may name any point, and one out of range breaks nothing.
                for piece in world.shatter(id, point, count as u32).unwrap_or_default() {
                    let shard = world.body(piece)?;
                    let outwards = (shard.center_of_mass() - point).normalize_or_zero();
                    let kick = 1.5 * shard.mass() * outwards;
                    world.body_mut(piece)?.apply_impulse(kick);
                }
            }
        }
        Ok(())
    }
}
