//! The smallest game: Space makes the ball jump.

use tickframe::prelude::*;

fn main() -> tickframe::Result<()> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -4.0))?;
    let ball = world.spawn(Body::dynamic(Shape::circle(0.5)).color(Color::BLUE))?;

    App::new(world).title("Jump").run_fn(move |tick| {
        if tick.input.pressed(Key::Space) {
            tick.world.body_mut(ball)?.apply_impulse(vec2(0.0, 5.0));
        }
        Ok(())
    })
}
