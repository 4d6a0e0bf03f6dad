//! The game that `page.test.mjs` plays. Given a recording, it replays that and prints the last hash.
//!
//! The page's link, or the first argument, can choose the game of one of the modules instead.

mod duel;
#[cfg(web)]
mod gallery;
#[cfg(web)]
mod glide;
mod link;
#[cfg(web)]
mod sound;
mod touch;

use std::f32::consts::TAU;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Cursor, Error, PadAxis, Result, Rewind, Setup, Sound, Store};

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
    #[cfg_attr(not(web), expect(unused_mut))]
    let (mut world, probe) = start()?;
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
    if let Some(play) = chosen_by_link() {
        return play();
    }
    #[cfg(web)]
    differ_in_worker(&mut world)?;
    let paddle = probe.paddle;
    let app = App::new(world).title("Tickframe <i>probe</i>");
    let icon = Image::from_fn(1024, 512, |_, _| GREEN)?;
    let app = app.icon(&icon).min_size(300, 200);
    let app = app.store(Store::open("probe")?).options(link::options());
    let game = Setup::new(probe).rewind(Rewind::new()).worker();
    let mut lamps = Lamps::default();
    app.run(game, |frame| lamps.draw(frame, paddle))
}

#[cfg(web)]
type Play = fn() -> Result<()>;

#[cfg(web)]
fn chosen_by_link() -> Option<Play> {
    let games: [(&str, Play); 4] = [
        ("touch", touch::play),
        ("room", || duel::play(App::new(duel::world()?), None)),
        ("assets", gallery::play),
        ("glide", glide::play),
    ];
    let (_, play) = games.into_iter().find(|(name, _)| link::has(name))?;
    Some(play)
}

/// Ways in which a game's `main` may not suit a worker.
#[cfg(web)]
fn differ_in_worker(world: &mut World) -> Result<()> {
    if link::has("uses-page") {
        drop(web_sys::window());
    }
    if link::has("random") {
        let x = web_sys::js_sys::Math::random() as f32;
        world.spawn(Body::fixed(Shape::circle(1.0)).at(x, 99.0))?;
    }
    Ok(())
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
    /// Where a box was dropped.
    type Cue = Vec2;

    fn bindings(&self) -> Bindings {
        (Bindings::new().pair("steer", Key::Left, Key::Right)).axis("steer", PadAxis::LeftX)
    }

    fn tick(&mut self, tick: &mut Tick<Vec2>) -> Result<()> {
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
            tick.emit(vec2(x, 0.0));
        }
        tick.save("tick", tick.number as f64)?;
        if input.pressed(Key::S) {
            tick.save("lamp", true)?;
        }
        if input.pressed(Key::Escape) {
            tick.quit();
        }
        if input.pressed(Key::D) {
            tick.world.save("probe.json")?;
        }
        while input.pressed(Key::H) {
            std::hint::spin_loop();
        }
        assert!(!input.pressed(Key::P), "a <b>panic</b>");
        if input.pressed(Key::E) {
            return Err(Error::game("an <b>error</b>"));
        }
        Ok(())
    }

    fn status(&self) {}
}

#[derive(Default)]
struct Lamps {
    has_had_cue: bool,
    has_had_key: bool,
}

impl Lamps {
    /// A row of lamps at the top left, each 20 pixels wide.
    fn draw(&mut self, frame: &Frame<Probe>, paddle: BodyId) -> Result<()> {
        let (settings, input) = (frame.settings(), frame.input());
        if input.pressed(Key::F) {
            frame.control(Control::Fullscreen(!settings.fullscreen))?;
        }
        if input.pressed(Key::B) {
            frame.control(Control::Paused(true))?;
            frame.control(Control::Seek(1))?;
        }
        if input.held(Key::C) {
            let image = Image::from_fn(7, 5, |_, _| RED)?;
            frame.set_cursor(&Cursor::image(&image, 3, 2)?);
        }
        if input.held(Key::N) {
            frame.set_cursor(&Cursor::HIDDEN);
        }
        assert!(!input.pressed(Key::X), "a <b>frame</b>");
        self.has_had_cue |= !frame.cues().is_empty();
        self.has_had_key |= input.pressed(Key::L);
        let lamps = [
            frame.saved("lamp").flag() == Some(true),
            settings.fullscreen,
            settings.run_loop == tickframe::Loop::Threaded,
            self.has_had_cue,
            self.has_had_key,
            frame
                .body(paddle)
                .is_some_and(|it| it.pose.position.x > 2.0),
        ];
        for (index, is_lit) in lamps.into_iter().enumerate() {
            let color = if is_lit { GREEN } else { Color::BLACK };
            let place = vec2(10.0 + 20.0 * index as f32, 10.0);
            frame.screen().shape(&Shape::rect(20.0, 20.0), place, color);
        }
        Ok(())
    }
}
