//! The game that `page.test.mjs` plays. Given a recording, it replays that and prints the last hash.
//!
//! It is `duel` instead if the page's link names a room, or given `duel RECORDING [ROOM]`. It is
//! `touch` if the link ends in `?touch`, or given `touch RECORDING`, and `gallery` if the link has another
//! query. It is `sound` if the site has an asset that asks for that.

mod duel;
#[cfg(web)]
mod gallery;
#[cfg(web)]
mod sound;
mod touch;

use std::f32::consts::TAU;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Error, PadAxis, Result, Rewind, Sound, Store};

const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);
const GREEN: Color = Color::rgb(0, 255, 0);

#[derive(Clone)]
struct Probe {
    paddle: BodyId,
    marker: BodyId,
    tone: Sound,
}

fn main() -> Result<()> {
    #[cfg(web)]
    if sound::is_wanted() {
        return sound::play();
    }
    let words = Vec::from_iter(std::env::args().skip(1));
    let (world, probe) = start()?;
    match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["duel", path, room] => {
            let app = App::new(duel::world()?).record(Recorder::create(path)?);
            return duel::play(app.size(400, 300), Some(room));
        }
        ["duel", path] => {
            return replay(Simulation::new(duel::world()?, duel::Duel::default()), path);
        }
        ["touch", path] => {
            let (world, game) = touch::start()?;
            return replay(Simulation::new(world, game), path);
        }
        [path] => return replay(Simulation::new(world, probe), path),
        _ => {}
    }
    #[cfg(web)]
    if web_sys::window().is_some_and(|it| it.location().hash().is_ok_and(|it| !it.is_empty())) {
        return duel::play(App::new(duel::world()?), None);
    }
    #[cfg(web)]
    if web_sys::window().is_some_and(|it| it.location().search().is_ok_and(|it| it == "?touch")) {
        return touch::play();
    }
    #[cfg(web)]
    if web_sys::window().is_some_and(|it| it.location().search().is_ok_and(|it| !it.is_empty())) {
        return gallery::play();
    }
    let app = App::new(world).title("Tickframe <i>probe</i>");
    (app.store(Store::open("probe")?)).run_with_rewind(probe, Rewind::new(), draw)
}

fn replay<G: Game>(mut simulation: Simulation<G>, path: &str) -> Result<()> {
    simulation.replay(Recording::open(path)?)?;
    while !simulation.is_finished() {
        simulation.step(&[])?;
    }
    println!("{:016x}", simulation.world().state_hash());
    Ok(())
}

fn start() -> Result<(World, Probe)> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    let floor = world.spawn(Body::fixed(Shape::rect(40.0, 1.0)).at(0.0, -4.5))?;
    let plank = world.spawn(Body::dynamic(Shape::rect(3.0, 0.2)).at(0.0, -2.5))?;
    world.join(Joint::revolute(floor, plank, vec2(0.3, -2.5)))?;
    let square = |color: Color| {
        Body::kinematic(Shape::rect(1.0, 1.0))
            .sensor(true)
            .color(color)
    };
    let tone = |time: f32| 0.5 * (TAU * 440.0 * time).sin();
    let probe = Probe {
        paddle: world.spawn(square(RED).at(0.0, 3.0))?,
        marker: world.spawn(square(BLUE).at(99.0, 0.0))?,
        tone: Sound::from_fn(Duration::from_millis(400), tone)?,
    };
    Ok((world, probe))
}

impl Game for Probe {
    type Status = ();
    type Cue = ();

    fn bindings(&self) -> Bindings {
        (Bindings::new().pair("steer", Key::Left, Key::Right)).axis("steer", PadAxis::LeftX)
    }

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let input = tick.input;
        let mut place = tick.world.body(self.paddle)?.position();
        place.x = (place.x + 0.2 * input.action("steer")?.value).clamp(-3.0, 3.0);
        tick.world.body_mut(self.paddle)?.teleport(place);
        if input.button_held(Button::Left) {
            tick.world.body_mut(self.marker)?.teleport(input.pointer());
        }
        if input.pressed(Key::Space) {
            let x = tick.world.rng().range(-1.0..1.0);
            tick.world.spawn(
                Body::dynamic(Shape::rect(0.5, 0.4))
                    .at(x, 0.0)
                    .restitution(0.4),
            )?;
            tick.play(&self.tone);
        }
        tick.save("tick", tick.number as f64)?;
        if input.pressed(Key::S) {
            tick.save("lamp", true)?;
        }
        if input.pressed(Key::Escape) {
            tick.quit();
        }
        assert!(!input.pressed(Key::P), "a <b>panic</b>");
        match input.pressed(Key::E) {
            true => Err(Error::game("an <b>error</b>")),
            false => Ok(()),
        }
    }

    fn status(&self) {}
}

/// Two lamps at the top left: for the saved value, and for fullscreen.
fn draw(frame: &Frame<Probe>) -> Result<()> {
    let fullscreen = frame.settings().fullscreen;
    if frame.input().pressed(Key::F) {
        frame.control(Control::Fullscreen(!fullscreen))?;
    }
    for (x, is_lit) in [
        (10.0, frame.saved("lamp").flag() == Some(true)),
        (30.0, fullscreen),
    ] {
        let color = if is_lit { GREEN } else { Color::BLACK };
        frame
            .screen()
            .shape(&Shape::rect(20.0, 20.0), vec2(x, 10.0), color);
    }
    Ok(())
}
