//! One square at a constant speed. It is no rigid body: frames read it from the status.

use tickframe::prelude::*;

const WIDTH: f32 = 16.0;
const SIDE: f32 = 1.2;
const METRES_A_SECOND: f32 = 3.0;

/// The tick rate is low, so that the raw position visibly jumps.
pub fn world() -> tickframe::Result<World> {
    let mut world = World::new();
    world.set_tick_hz(10.0)?;
    let view = Rect::centered(vec2(0.0, 1.5), vec2(WIDTH, 8.0));
    world.set_camera(Camera::fit(view))?;
    Ok(world)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Square {
    /// From the left edge, where it starts again after each crossing.
    travelled: f32,
}

impl Square {
    pub fn tick(&mut self, tick: &Tick) {
        self.travelled = (self.travelled + METRES_A_SECOND * tick.dt.as_secs_f32()) % WIDTH;
    }

    pub fn draw<G: Game>(&self, previous: &Self, frame: &Frame<G>) {
        // The shorter way round, since time may run backwards.
        let ahead = (self.travelled - previous.travelled).rem_euclid(WIDTH);
        let step = if ahead > WIDTH / 2.0 {
            ahead - WIDTH
        } else {
            ahead
        };
        let interpolated = (previous.travelled + step * frame.alpha()).rem_euclid(WIDTH);
        let canvas = frame.world();
        let label = TextStyle::new(0.45, Color::GRAY).align(Align::Center);
        for (text, travelled, y, color) in [
            ("interpolated", interpolated, 0.5, Color::RED),
            (
                "raw, as the last tick left it",
                self.travelled,
                -1.8,
                Color::GRAY,
            ),
        ] {
            canvas.shape(
                &Shape::rect(SIDE, SIDE),
                vec2(travelled - WIDTH / 2.0, y),
                color,
            );
            canvas.text(text, vec2(0.0, y - SIDE * 0.6), &label);
        }
    }
}
