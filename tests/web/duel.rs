//! The game that `room.test.mjs` plays in a room, from a browser and a desktop at once.

use std::hash::Hash;

use tickframe::prelude::*;
use tickframe::{Bindings, Online, Result, Setup, StateHasher};

/// Each player drops boxes, and can end the game for both.
#[derive(Clone, Default)]
pub struct Duel {
    drops: [u32; 2],
    players: usize,
}

pub fn world() -> Result<World> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    let floor = world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).at(0.0, -4.5))?;
    let plank = world.spawn(Body::dynamic(Shape::rect(3.0, 0.2)).at(0.0, -2.5))?;
    world.join(Joint::revolute(floor, plank, vec2(0.3, -2.5)))?;
    Ok(world)
}

/// With no `room`, it joins the one that the page's link names.
pub fn play(app: App, room: Option<&str>) -> Result<()> {
    let mut online = Online::new("duel", "1").max_players(2);
    if let Some(url) = room {
        online = online.room(url.parse()?);
    }
    #[cfg(web)]
    let app = app.store(tickframe::Store::open("duel")?);
    app.title("Duel")
        .run(Setup::new(Duel::default()).online(online).worker(), draw)
}

impl Game for Duel {
    /// Whether both players are there, and whether each has dropped three boxes.
    type Status = [bool; 2];
    type Cue = ();

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("drop", Key::Space)
            .bind("quit", Key::Escape)
    }

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.players = tick.players().count();
        for player in tick.players() {
            if tick.input.action_of(player, "drop")?.pressed {
                self.drops[player.index()] += 1;
                let x = tick.world.rng().range(-1.0..1.0);
                let crate_box = Body::dynamic(Shape::rect(0.5, 0.4)).at(x, 0.0);
                tick.world.spawn(crate_box.restitution(0.4))?;
            }
            if tick.input.action_of(player, "quit")?.pressed {
                tick.quit();
            }
            tick.save_for(player, "tick", tick.number)?;
        }
        Ok(())
    }

    fn status(&self) -> [bool; 2] {
        [
            self.players == 2,
            self.drops.iter().all(|count| *count >= 3),
        ]
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.drops.hash(hasher);
    }
}

/// A lamp for each half of the status, below the engine's messages.
fn draw(frame: &Frame<Duel>) -> Result<()> {
    for (x, is_lit) in [10.0, 30.0].into_iter().zip(frame.status()) {
        let color = if *is_lit {
            Color::rgb(0, 255, 0)
        } else {
            Color::BLACK
        };
        frame
            .screen()
            .shape(&Shape::rect(20.0, 20.0), vec2(x, 150.0), color);
    }
    Ok(())
}
