//! A crane: a trolley on a beam, and a skip on two ropes whose length changes.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Recipe, Sample, Slider, Sliders};
use crate::theme;

const ROPE: Slider = Slider::new("Rope", 2.0..=9.0, 4.0).step(0.5).unit("m");
const TROLLEY: Slider = Slider::new("Trolley", -6.0..=6.0, 0.0).step(0.5).unit("m");
const BEAM: f32 = 9.5;
/// Of the winch and the trolley, in metres a second.
const SPEED: f32 = 2.0;
/// Where the right rope is tied to the trolley, and to the skip. The left one mirrors it.
const DRUM: Vec2 = vec2(0.6, 0.0);
const EYE: Vec2 = vec2(1.5, 1.2);
const SIDES: [Vec2; 2] = [vec2(-1.0, 1.0), vec2(1.0, 1.0)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Winch {
    trolley: BodyId,
    skip: BodyId,
    ropes: [JointId; 2],
    length: f32,
}

impl Sample for Winch {
    const ABOUT: About = About::new(
        "winch",
        "Winch",
        "Lower the skip, throw the crates into it, and carry them up to the ledge.",
    )
    .sliders(&[ROPE, TROLLEY]);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 17.0, -1.0, 10.5)?;
        world.spawn(kit::ground(-FAR, 4.0, 0.0))?;
        world.spawn(kit::ground(4.0, FAR, 3.0))?;
        let beam = Look::shape(Shape::rect(2.0 * FAR, 0.3), theme::GROUND);
        world.spawn(Body::decor(beam).at(0.0, BEAM + 0.2))?;
        let cab = Shape::rect(1.8, 0.7);
        let look = theme::shaded(&cab, theme::AMBER);
        let trolley = world.spawn(Body::kinematic(cab).look(look).at(-3.0, BEAM))?;

        let at = vec2(-3.0, 0.0);
        let outline = [
            (-1.6, 1.3),
            (-1.2, 0.0),
            (1.2, 0.0),
            (1.6, 1.3),
            (1.35, 1.3),
            (1.03, 0.25),
            (-1.03, 0.25),
            (-1.35, 1.3),
        ];
        let skip = kit::piece(Shape::polygon(outline.map(Vec2::from)), theme::AMBER);
        let skip = world.spawn(skip.pose(at).density(4.0).linear_damping(0.3))?;
        let ends = SIDES.map(|side| (vec2(at.x, BEAM) + side * DRUM, at + side * EYE));
        let [left, right] =
            ends.map(|(drum, eye)| world.join(Joint::rope(trolley, skip, drum, eye)));

        for index in 0..6 {
            let cell = vec2((index % 3) as f32 - 1.0, (index / 3) as f32 + 1.0);
            let color = theme::spectrum(0.5 + index as f32 / 10.0);
            world.spawn(kit::piece(Shape::circle(0.32), color).pose(at + 0.68 * cell))?;
            let block = kit::piece(Shape::rect(0.7, 0.7), color);
            world.spawn(block.pose(vec2(-6.8, -0.35) + 0.72 * cell))?;
        }
        let winch = Self {
            trolley,
            skip,
            ropes: [left?, right?],
            length: ends[0].0.distance(ends[0].1),
        };
        Ok((world, winch))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        let reach = SPEED * tick.dt.as_secs_f32();
        let paid_out = (sliders.get(&ROPE) - self.length).clamp(-reach, reach);
        if paid_out != 0.0 {
            self.length += paid_out;
            for rope in self.ropes {
                tick.world.set_length(rope, self.length)?;
            }
        }
        let at = tick.world.body(self.trolley)?.position();
        let to = at.move_towards(vec2(sliders.get(&TROLLEY), BEAM), reach / 2.0);
        if at.distance(to) > 1e-4 {
            tick.world.body_mut(self.trolley)?.move_to(to);
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, before: &Self, _: &Sliders) -> Result<()> {
        let length = before.length + (self.length - before.length) * frame.alpha();
        if let Some((trolley, skip)) = frame.body(self.trolley).zip(frame.body(self.skip)) {
            for side in SIDES {
                let (drum, eye) = (
                    trolley.pose.to_world(side * DRUM),
                    skip.pose.to_world(side * EYE),
                );
                kit::draw_rope(frame.behind(), drum, eye, length);
            }
        }
        Ok(())
    }
}
