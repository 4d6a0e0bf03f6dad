//! The smallest game: Space or a tap makes the ball jump. A second finger pauses.

use tickframe::prelude::*;

fn main() -> tickframe::Result<()> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -4.0))?;
    let ball = world.spawn(Body::dynamic(Shape::circle(0.5)).color(Color::BLUE))?;

    App::new(world).title("Jump").run_fn(move |tick| {
        if tick.input.fingers().skip(1).any(|finger| finger.pressed) {
            tick.control(Control::TogglePause)?;
        }
        let is_tapped = tick.input.button_pressed(Button::Left) && !tick.is_paused();
        if tick.input.pressed(Key::Space) || is_tapped {
            tick.world.body_mut(ball)?.apply_impulse(vec2(0.0, 5.0));
        }
        Ok(())
    })
}
