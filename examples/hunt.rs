//! A cart with a planted bug, which `docs/rewind.md` hunts down. Hold Right to drive. Escape pauses.
//!
//! ```text
//! cargo run --example hunt                              drive until it fails, which leaves a recording
//! TICKFRAME_REPLAY=FILE.tfr cargo run --example hunt    open that just before the failure
//! ```

use tickframe::prelude::*;
use tickframe::{Bindings, Error, Result, Rewind, Setup, TouchControl};

const GROUND: Layers = Layers::from_bits(0b001);
const CART: Layers = Layers::from_bits(0b010);
const WATER: Layers = Layers::from_bits(0b100);

fn main() -> Result<()> {
    let (world, cart) = Cart::new()?;
    let app = App::new(world).title("Tickframe: hunt").size(720, 450);
    app.run(Setup::new(cart).rewind(Rewind::new()).worker(), |_| Ok(()))
}

#[derive(Clone)]
struct Cart {
    wheels: [BodyId; 2],
    puddle: BodyId,
    splashes: u32,
}

impl Cart {
    fn new() -> Result<(World, Self)> {
        let mut world = World::new();
        let road = Body::fixed(Shape::rect(80.0, 0.4)).at(30.0, -0.2);
        world.spawn(road.name("road").layers(GROUND, Layers::ALL))?;
        let puddle = Body::fixed(Shape::rect(2.0, 0.2))
            .at(8.0, 0.1)
            .name("puddle");
        let puddle = puddle.sensor(true).layers(WATER, Layers::ALL);
        let puddle = world.spawn(puddle.color(Color::hex(0x8fd0ff)))?;

        let part = |shape: Shape, at: Vec2, name: &str| {
            (Body::dynamic(shape).pose(at).name(name)).layers(CART, GROUND | WATER)
        };
        let chassis = part(Shape::rect(2.4, 0.3), vec2(0.0, 1.1), "chassis");
        let chassis = world.spawn(chassis)?;
        let mut wheel = |x: f32, name: &str| -> Result<BodyId> {
            let wheel = world.spawn(part(Shape::circle(0.4), vec2(x, 0.4), name))?;
            world.join(Joint::revolute(chassis, wheel, vec2(x, 0.4)))?;
            Ok(wheel)
        };
        let wheels = [wheel(-0.9, "rear wheel")?, wheel(0.9, "front wheel")?];
        world.set_camera(
            Camera::fit(Rect::centered(Vec2::ZERO, Vec2::splat(8.0))).follow(chassis),
        )?;
        let splashes = 0;
        Ok((
            world,
            Self {
                wheels,
                puddle,
                splashes,
            },
        ))
    }
}

impl Game for Cart {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::TogglePause)?;
        }
        let ended = tick.contacts.iter().filter(|contact| !contact.began);
        for body in ended.filter_map(|contact| contact.other(self.puddle)) {
            // A wheel splashes only once. The bug is here: this should be `!WATER`.
            tick.world.body_mut(body)?.set_layers(CART, WATER);
            self.splashes += 1;
        }
        let torque = -0.4 * tick.input.action("drive")?.value;
        for wheel in self.wheels {
            tick.world.body_mut(wheel)?.apply_torque(torque);
            if tick.world.body(wheel)?.position().y < -0.2 {
                return Err(Error::game("a wheel is below the road"));
            }
        }
        Ok(())
    }

    fn status(&self) {}

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .pair("drive", Key::Left, Key::Right)
            .bind("pause", Key::Escape)
            .touch(TouchControl::horizontal_stick("drive"))
            .touch(TouchControl::pause("pause"))
    }

    fn inspect(&self, _: Option<BodyId>) -> Vec<String> {
        vec![format!("splashes: {}", self.splashes)]
    }
}
