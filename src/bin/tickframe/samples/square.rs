//! One square at a constant speed. It is no rigid body: frames read it from the status.

use serde::{Deserialize, Serialize};
use tickframe::Result;
use tickframe::prelude::*;

use super::kit::{About, Pointer, Recipe, Sample, Slider, Sliders};
use crate::{hand, theme};

const SPEED: Slider = Slider::new("Speed", 0.0..=7.0, 3.0).step(0.5).unit("m/s");
const WIDTH: f32 = 16.0;
const SIDE: f32 = 1.2;
/// The heights of the two lanes.
const INTERPOLATED: f32 = 1.3;
const RAW: f32 = -1.7;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Square {
    /// From the left edge, where it starts again after each crossing.
    travelled: f32,
}

impl Sample for Square {
    const ABOUT: About = About::new(
        "square",
        "Interpolation",
        "One square, drawn twice. Lower the tick rate, and the upper one still glides.",
    )
    .sliders(&[SPEED, Slider::TICK_RATE])
    // The tick rate is low, so that the raw position visibly jumps.
    .tick_hz(10.0)
    .pointer(Pointer::Own);

    fn build(_: Recipe, _: &Sliders) -> Result<(World, Self)> {
        let mut world = World::new();
        world.set_background(theme::ZENITH);
        world.set_camera(Camera::fit(Rect::centered(
            Vec2::ZERO,
            vec2(WIDTH + 3.0, 8.0),
        )))?;
        Ok((world, Self { travelled: 0.0 }))
    }

    fn tick(&mut self, tick: &mut Tick, sliders: &Sliders) -> Result<()> {
        self.travelled = (self.travelled + sliders.get(&SPEED) * tick.dt.as_secs_f32()) % WIDTH;
        for player in tick.players() {
            if hand::tool(tick, player)?.held {
                let x = tick.input.pointer_of(player).x;
                self.travelled = (x + WIDTH / 2.0).clamp(0.0, WIDTH.next_down());
            }
        }
        Ok(())
    }

    fn draw<G: Game>(&self, frame: &Frame<G>, before: &Self, _: &Sliders) -> Result<()> {
        // The shorter way round, since time may run backwards.
        let ahead = (self.travelled - before.travelled).rem_euclid(WIDTH);
        let step = if ahead > WIDTH / 2.0 {
            ahead - WIDTH
        } else {
            ahead
        };
        let interpolated = (before.travelled + step * frame.alpha()).rem_euclid(WIDTH);
        let canvas = frame.world();
        let label = TextStyle::em((14.0 / frame.view().scale()).max(0.36), theme::MUTED);
        for (text, travelled, y, color) in [
            (
                "Interpolated between two ticks",
                interpolated,
                INTERPOLATED,
                theme::CORAL,
            ),
            (
                "Raw, as the last tick left it",
                self.travelled,
                RAW,
                theme::STEEL,
            ),
        ] {
            let lane = Rect::centered(Vec2::Y * y, vec2(WIDTH, 0.0) + SIDE + 0.4);
            canvas.rounded_rect(lane, 0.35, theme::PAGE.with_alpha(120));
            let square = Rect::centered(vec2(travelled - WIDTH / 2.0, y), Vec2::splat(SIDE));
            canvas.rounded_rect(square, 0.18, color);
            let corner = vec2(lane.min.x + 0.2, lane.max.y + 0.1 + label.line_height());
            canvas.text(text, corner, &label);
        }
        Ok(())
    }
}
