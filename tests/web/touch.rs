//! The game that `touch.test.mjs` plays: a stick steers a square, a button drops boxes, and two markers
//! follow the fingers. The pause button ends it.

use tickframe::prelude::*;
use tickframe::{Bindings, Result, TouchControl};

const MARKERS: [Color; 2] = [Color::rgb(0, 0, 255), Color::rgb(0, 255, 0)];

pub struct Thumbs {
    square: BodyId,
    markers: Vec<BodyId>,
}

#[cfg(web)]
pub fn play() -> Result<()> {
    let (world, game) = start()?;
    let game = tickframe::Setup::new(game).worker();
    App::new(world).run(game, |frame| {
        // A lamp that says that the ticks run in the worker.
        if frame.settings().run_loop == tickframe::Loop::Threaded {
            (frame.screen()).shape(&Shape::rect(20.0, 20.0), vec2(10.0, 10.0), MARKERS[1]);
        }
        Ok(())
    })
}

pub fn start() -> Result<(World, Thumbs)> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    world.set_background(Color::WHITE);
    world.spawn(Body::fixed(Shape::rect(3.0, 0.2)).at(0.0, -4.0))?;
    let mut square = |color: Color, x: f32| {
        let body = Body::kinematic(Shape::rect(1.0, 1.0)).sensor(true);
        world.spawn(body.color(color).at(x, 3.0))
    };
    let game = Thumbs {
        square: square(Color::rgb(255, 0, 0), 0.0)?,
        markers: vec![square(MARKERS[0], 99.0)?, square(MARKERS[1], 99.0)?],
    };
    Ok((world, game))
}

impl Game for Thumbs {
    type Status = ();
    type Cue = ();

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .touch(TouchControl::horizontal_stick("steer"))
            .touch(TouchControl::button("drop", "Drop"))
            .touch(TouchControl::pause("end"))
    }

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let input = tick.input;
        let mut place = tick.world.body(self.square)?.position();
        place.x = (place.x + 0.2 * input.action("steer")?.value).clamp(-3.0, 3.0);
        tick.world.body_mut(self.square)?.teleport(place);
        if input.action("drop")?.pressed {
            let cube = Body::dynamic(Shape::rect(1.0, 1.0)).color(Color::BLACK);
            tick.world.spawn(cube)?;
        }
        for finger in input.fingers() {
            if let Some(marker) = self.markers.get(finger.id.index()) {
                tick.world.body_mut(*marker)?.teleport(finger.position);
            }
        }
        if input.action("end")?.pressed {
            tick.quit();
        }
        Ok(())
    }

    fn status(&self) {}
}
