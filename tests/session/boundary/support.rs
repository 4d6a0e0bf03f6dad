use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Harness, PadAxis, PadButton, Result};

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// A puck that is steered, jumps by a saved strength, and is put back by a command.
#[derive(Clone)]
pub struct Puck {
    body: BodyId,
    pub jumps: u32,
    pub commands: Vec<(String, tickframe::Value)>,
}

impl Game for Puck {
    type Status = u32;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let strength = tick.saved("strength").number().unwrap_or(1.0) as f32;
        let (jump, steer) = (tick.input.action("jump")?, tick.input.action("steer")?);
        let mut body = tick.world.body_mut(self.body)?;
        body.apply_impulse(vec2(steer.value, strength * f32::from(jump.pressed)));
        if tick.input.command("retry").is_some() {
            body.teleport(Vec2::ZERO);
        }
        let commands = tick.input.commands().iter();
        (self.commands).extend(commands.map(|it| (it.name.to_string(), it.value.clone())));
        self.jumps += u32::from(jump.pressed);
        if f64::from(self.jumps) > tick.saved("best").number().unwrap_or(0.0) {
            tick.save("best", self.jumps)?;
        }
        Ok(())
    }

    fn status(&self) -> u32 {
        self.jumps
    }

    fn bindings(&self) -> Bindings {
        let jump = Bindings::new()
            .bind("jump", Key::Space)
            .bind("jump", PadButton::South);
        jump.pair("steer", Key::Left, Key::Right)
            .axis("steer", PadAxis::LeftX)
    }
}

pub fn puck() -> Simulation<Puck> {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO).unwrap();
    let body = world.spawn(Body::dynamic(Shape::circle(0.5))).unwrap();
    Simulation::new(
        world,
        Puck {
            body,
            jumps: 0,
            commands: Vec::new(),
        },
    )
}

pub fn tap<G: Game>(harness: &mut Harness<G>, key: Key) {
    harness.send(InputEvent::KeyDown(key));
    harness.send(InputEvent::KeyUp(key));
}

pub fn replay(mut simulation: Simulation<Puck>, path: &std::path::Path) -> Simulation<Puck> {
    simulation.replay(Recording::open(path).unwrap()).unwrap();
    while !simulation.is_finished() {
        simulation.step(&[]).unwrap();
    }
    simulation.finish().unwrap();
    simulation
}
