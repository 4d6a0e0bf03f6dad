//! A title menu, a pause menu with a volume slider and rebinding, and a saved score, around the
//! smallest of games: keep the ball in the air. Escape pauses.

use tickframe::prelude::*;
use tickframe::{Bindings, Bus, PadButton, Player, Result, Sound, Store, Ui};

fn main() -> Result<()> {
    let (world, game) = Juggle::new()?;
    let (mut ui, mut title) = (Ui::new(), "Juggle");
    let app = App::new(world).store(Store::open("tickframe-juggle")?);
    let app = app.options(RunOptions::new().control(Control::Paused(true)));
    app.run(game, |frame| {
        if !frame.settings().paused {
            title = "Paused";
            return Ok(());
        }
        ui.show(frame, title, |menu| {
            let best = frame.saved("best").number().unwrap_or(0.0);
            menu.label(format!("Score {}, best {best}", frame.status()));
            if menu.button("Play") || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            if title == "Paused" {
                menu.volume("Volume", Bus::Master)?;
                menu.rebind("Kick", Player::ONE, "kick")?;
            }
            if menu.button("Quit") {
                frame.control(Control::Quit)?;
            }
            Ok(())
        })
    })
}

struct Juggle {
    ball: BodyId,
    kicks: u32,
    thump: Sound,
}

impl Juggle {
    fn new() -> Result<(World, Self)> {
        let mut world = World::new();
        world.spawn(Body::fixed(Shape::rect(20.0, 1.0)).at(0.0, -4.0))?;
        let wave = (0..4800).map(|at| (at as f32 / 40.0).sin() * (0.5 - at as f32 / 9600.0));
        let game = Self {
            ball: world.spawn(Body::dynamic(Shape::circle(0.5)).color(Color::BLUE))?,
            kicks: 0,
            thump: Sound::from_samples(48_000, Vec::from_iter(wave))?,
        };
        Ok((world, game))
    }
}

impl Game for Juggle {
    type Status = u32;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::Paused(true))?;
        }
        if tick.contacts.iter().any(|contact| contact.began) {
            self.kicks = 0;
        }
        if tick.input.action("kick")?.pressed {
            tick.world.body_mut(self.ball)?.set_velocity(vec2(0.0, 6.0));
            tick.play(&self.thump);
            self.kicks += 1;
            tick.save_best("best", self.kicks)?;
        }
        Ok(())
    }

    fn status(&self) -> u32 {
        self.kicks
    }

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("kick", Key::Space)
            .bind("kick", PadButton::South)
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
    }
}
