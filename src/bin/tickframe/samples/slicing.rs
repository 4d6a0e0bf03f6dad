//! Bodies that a stroke of the pointer cuts in two.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{self, About, FAR, Pointer, Recipe, Sample, Slider, Sliders};
use crate::{hand, theme};

const KICK: Slider = Slider::new("Kick", 0.0..=8.0, 1.5).step(0.5).unit("m/s");
/// Anything smaller than this, in square metres, is cut no further.
const SMALLEST: f32 = 0.05;
/// The stroke that the sample makes by itself, and when.
const FIRST_CUT: [Vec2; 2] = [vec2(-7.5, 0.6), vec2(2.5, 5.6)];
const FIRST_CUT_AT: Duration = Duration::from_millis(900);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slicing {
    /// The two ends of each player's stroke, during a drag.
    strokes: [Option<[Vec2; 2]>; 8],
    has_cut: bool,
}

impl Sample for Slicing {
    const ABOUT: About = About::new(
        "slicing",
        "Slicing",
        "Drag a line from empty space across the bodies, and let go to cut.",
    )
    .sliders(&[KICK])
    .pointer(Pointer::Tool);

    fn build(recipe: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = kit::stage(recipe, 16.0, -1.0, 9.0)?;
        world.spawn(kit::ground(-FAR, FAR, 0.0))?;
        let disc = |radius: f32, color: Color| Look::shape(Shape::circle(radius), color);
        let melon = disc(1.7, theme::MINT)
            .with(disc(1.52, theme::CREAM))
            .with(disc(1.4, theme::CORAL));
        let seeds = (0..9_u8).map(|index| Vec2::from_angle(0.7 * f32::from(index)) * 0.85);
        let melon = seeds.fold(melon, |look, at| {
            look.with(disc(0.09, theme::ZENITH).at(at))
        });
        world.spawn(
            kit::piece(Shape::circle(1.7), theme::MINT)
                .look(melon)
                .at(-4.5, 1.7),
        )?;
        for (width, height, x, y, color) in [
            (2.4, 6.0, 0.0, 3.0, theme::AMBER),
            (3.2, 2.0, 4.6, 1.0, theme::SKY),
            (2.4, 2.0, 4.6, 3.0, theme::VIOLET),
            (1.6, 1.6, 4.6, 4.8, theme::CREAM),
        ] {
            world.spawn(kit::piece(Shape::rect(width, height), color).at(x, y))?;
        }
        let strokes = [None; 8];
        Ok((
            world,
            Self {
                strokes,
                has_cut: false,
            },
        ))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        if !self.has_cut {
            // Nothing moves yet, and an idle run would never get that far.
            tick.wake_after(Duration::ZERO);
            self.has_cut = tick.world.time() >= FIRST_CUT_AT;
            if self.has_cut {
                cut(tick.world, FIRST_CUT, sliders.get(&KICK))?;
            }
        }
        for player in tick.players() {
            let (tool, at) = (hand::tool(tick, player)?, tick.input.pointer_of(player));
            let from = self.strokes[player.index()].take().map(|[from, _]| from);
            let from = from.or(tool.pressed.then_some(at));
            match from.filter(|_| at.length() < FAR) {
                Some(from) if tool.held => self.strokes[player.index()] = Some([from, at]),
                Some(from) if from.distance(at) > 0.2 => {
                    cut(tick.world, [from, at], sliders.get(&KICK))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, _: &Self, _: &Sliders) -> Result<()> {
        let first = (!self.has_cut).then_some(FIRST_CUT);
        for [from, to] in self.strokes.into_iter().chain([first]).flatten() {
            frame
                .world()
                .line(from, to, 0.2, theme::TEXT.with_alpha(50));
            frame.world().line(from, to, 0.05, theme::TEXT);
        }
        Ok(())
    }
}

/// Slices what the stroke touches, and sends the halves apart at `kick` metres a second.
fn cut(world: &mut World, [from, to]: [Vec2; 2], kick: f32) -> Result<()> {
    let ((blade, pose), across) = (kit::rod(from, to, 0.01), (to - from).perp().normalize());
    for id in world.bodies_in(&blade, pose, Filter::default())? {
        let body = world.body(id)?;
        if body.body_type() != BodyType::Dynamic || body.area() < SMALLEST {
            continue;
        }
        for id in world.slice(id, from, to)? {
            let piece = world.body(id)?;
            let side = (piece.center_of_mass() - from).dot(across).signum();
            let impulse = side * kick * piece.mass() * across;
            world.body_mut(id)?.apply_impulse(impulse);
        }
    }
    Ok(())
}
