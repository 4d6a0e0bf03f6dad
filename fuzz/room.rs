//! Plays a small room in virtual time, and damages the messages that go one way on one machine's line.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Harness, Line, Network, Online, Result};

type Edit = Box<dyn FnMut(&mut Vec<u8>) + Send>;

const MS: Duration = Duration::from_millis(1);

#[derive(Clone)]
struct Hands(BodyId);

impl Game for Hands {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        for player in tick.players() {
            if tick.input.action_of(player, "grab")?.pressed {
                let body = tick.input.picked_of(player).unwrap_or(self.0);
                tick.world
                    .grab_for(player, body, tick.input.pointer_of(player))?;
            }
        }
        Ok(())
    }

    fn status(&self) {}

    fn bindings(&self) -> Bindings {
        Bindings::new().bind("grab", Key::Space)
    }
}

/// `script` is a list of edits, each for one message: what to do, where, a length, and so many bytes.
pub fn play(script: &[u8], tamper: fn(&Line, Edit)) {
    let mut world = World::new();
    let ball = world.spawn(Body::dynamic(Shape::circle(0.5))).unwrap();
    let network = Network::new(1);
    let line = network.line(MS..=8 * MS, 0.0);
    let mut script = std::collections::VecDeque::from(script.to_vec());
    let edit = move |message: &mut Vec<u8>| {
        let mut next = || script.pop_front().unwrap_or(0);
        let edit = next() % 4;
        if edit > 0 {
            let at = usize::from(next()).min(message.len());
            let bytes = Vec::from_iter((0..next() % 64).map(|_| next()));
            let end = [at, at + bytes.len(), usize::MAX][usize::from(edit - 1)].min(message.len());
            message.splice(at..end, bytes);
        }
    };
    tamper(&line, Box::new(edit));

    let mut simulation = Simulation::new(world, Hands(ball));
    let online = Online::new("hands", "1").room("ws://relay/room".parse().unwrap());
    simulation.set_online(online.over(&line)).unwrap();
    let mut machine = Harness::new(simulation, RunOptions::new()).unwrap();
    // A log that claims to be hours long is then run at a finite speed.
    machine.set_tick_cost(4 * MS..=4 * MS);
    for round in 0..14 {
        machine.send(InputEvent::Pointer(Vec2::splat(round as f32)));
        machine.send(InputEvent::Picked(Some(ball)));
        machine.send(
            [
                InputEvent::KeyDown(Key::Space),
                InputEvent::KeyUp(Key::Space),
            ][round % 2],
        );
        machine.command("say", "hello").unwrap();
        if round == 6 {
            line.cut();
        }
        // After the cut, the machine waits half a second before it tries again.
        let time = if round == 6 { 520 * MS } else { 20 * MS };
        match network.run_with(time, |slice| machine.run(slice, |_| {})) {
            Ok(()) => {}
            Err(tickframe::Error::Online(_)) => return,
            Err(error) => panic!("{error}"),
        }
    }
}
