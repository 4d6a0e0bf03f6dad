//! The game of `benches/web-motion.mjs`: a white square on black, which the arrow keys turn round.
//!
//! The page's link sets it up, as in `?glide&hz=30&least=15&most=32&speed=4`. A tick wastes from `least`
//! to `most` milliseconds, and a metre is 20 pixels.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Rng};
use web_time::Instant;

use crate::link;

pub fn play() -> Result<()> {
    let number = |name: &str| link::value(name).and_then(|text| text.parse::<f32>().ok());
    let speed = number("speed").unwrap_or(4.0);
    let load = number("least").zip(number("most"));
    let mut world = World::new();
    world.set_tick_hz(number("hz").unwrap_or(60.0).into())?;
    world.set_background(Color::BLACK);
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    let square = Body::kinematic(Shape::rect(1.0, 1.0)).color(Color::WHITE);
    let square = world.spawn(square.at(number("from").unwrap_or(0.0), 0.0))?;
    let mut rng = Rng::new(1);
    App::new(world)
        .options(link::options())
        .run_fn(move |tick| {
            for (key, way) in [(Key::Left, -1.0), (Key::Right, 1.0)] {
                if tick.input.pressed(key) {
                    tick.world
                        .body_mut(square)?
                        .set_velocity(vec2(way * speed, 0.0));
                }
            }
            if let Some((least, most)) = load {
                let end = Instant::now() + Duration::from_secs_f32(rng.range(least..most) / 1000.0);
                while Instant::now() < end {}
            }
            Ok(())
        })
}
