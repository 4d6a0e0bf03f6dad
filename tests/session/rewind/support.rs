use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;
use tickframe::prelude::*;
use tickframe::{PadAxis, PadButton, Player, Result, Rewind, Rng, StateHasher};

pub const SECOND: Duration = Duration::from_secs(1);

/// A game in which every kind of input leaves a mark. Each tick emits its own number.
#[derive(Clone, Default)]
pub struct Toy {
    pub pushes: u32,
    /// This tick fails.
    pub fails_at: Option<u64>,
    /// From this tick on it plays differently.
    pub changed_from: Option<u64>,
}

impl Game for Toy {
    type Status = u32;
    type Cue = u64;

    fn tick(&mut self, tick: &mut Tick<u64>) -> Result<()> {
        let input = tick.input;
        if self.fails_at == Some(tick.number) {
            return Err(tickframe::Error::game("the toy broke"));
        }
        if input.pressed(Key::Space) || input.command("drop").is_some() {
            let x = tick.world.rng().range(-3.0..3.0);
            (tick.world).spawn(Body::dynamic(Shape::rect(0.5, 0.5)).at(x, 6.0))?;
            tick.save("drops", tick.saved("drops").number().unwrap_or(0.0) + 1.0)?;
            tick.rumble(Player::ONE, 1.0, SECOND);
        }
        if let Some(body) = input.picked().filter(|_| input.button_held(Button::Left)) {
            tick.world.body_mut(body)?.apply_force(input.pointer());
        }
        let push = input.axis(Key::Left, Key::Right) + input.left_stick(Player::ONE).x;
        let lift = f32::from(input.pad(Player::ONE, PadButton::South).held);
        if (push, lift) != (0.0, 0.0) {
            self.pushes += 1;
            let ball = tick.world.find("ball").expect("the level has one");
            (tick.world.body_mut(ball)?).apply_force(vec2(push, lift) * 3.0);
        }
        if self.changed_from.is_some_and(|from| tick.number >= from) {
            tick.world.rng().chance(0.5);
        }
        if input.pressed(Key::R) {
            *tick.world = level()?;
        }
        tick.emit(tick.number);
        Ok(())
    }

    fn status(&self) -> u32 {
        self.pushes
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.pushes.hash(hasher);
    }

    fn inspect(&self, _: Option<BodyId>) -> Vec<String> {
        vec![format!("{} pushes", self.pushes)]
    }
}

pub fn level() -> Result<World> {
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::rect(50.0, 1.0)))?;
    world.spawn(Body::dynamic(Shape::circle(0.5)).at(0.0, 3.0).name("ball"))?;
    Ok(world)
}

pub fn plain(game: Toy) -> Simulation<Toy> {
    Simulation::new(level().unwrap(), game)
}

pub fn rewinding(game: Toy, rewind: Rewind) -> Simulation<Toy> {
    let mut simulation = plain(game);
    simulation.set_rewind(rewind);
    simulation
}

pub fn toy() -> Simulation<Toy> {
    rewinding(Toy::default(), Rewind::new())
}

pub fn run<G: Game>(simulation: &mut Simulation<G>, ticks: u64) -> Result<()> {
    (0..ticks).try_for_each(|_| simulation.step(&[]))
}

pub fn state(simulation: &Simulation<Toy>) -> (u64, u64, u32) {
    let hash = simulation.world().state_hash();
    (simulation.ticks(), hash, simulation.game().pushes)
}

/// What a user might do in one tick.
pub fn random_events(rng: &mut Rng, world: &World) -> Vec<InputEvent> {
    let mut events = vec![
        InputEvent::KeyDown(Key::Space),
        InputEvent::KeyUp(Key::Space),
        InputEvent::KeyDown(Key::Right),
        InputEvent::KeyUp(Key::Right),
        InputEvent::Picked(world.find("ball")),
        InputEvent::ButtonDown(Button::Left),
        InputEvent::ButtonUp(Button::Left),
        InputEvent::Pointer(vec2(rng.range(-9.0..9.0), 1.0)),
        InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, rng.range(-1.0..1.0)),
        InputEvent::PadDown(Player::ONE, PadButton::South),
        InputEvent::PadDisconnected(Player::ONE),
    ];
    events.retain(|_| rng.chance(0.05));
    if rng.chance(0.01) {
        events.extend([InputEvent::KeyDown(Key::R), InputEvent::KeyUp(Key::R)]);
    }
    events
}

pub fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.tfr");
    (folder, path)
}

/// Plays with random input, and gives the state after each tick from 0 on.
pub fn record(path: &Path, game: Toy, ticks: u64) -> Result<Vec<(u64, u64, u32)>> {
    let (mut simulation, mut rng) = (plain(game), Rng::new(1));
    simulation.record(Recorder::create(path)?)?;
    let mut states = vec![state(&simulation)];
    for _ in 0..ticks {
        simulation.step(&random_events(&mut rng, simulation.world()))?;
        states.push(state(&simulation));
    }
    simulation.finish()?;
    Ok(states)
}

/// Runs the recording straight through, with no history.
pub fn replay(path: &Path) -> Result<Simulation<Toy>> {
    let mut simulation = plain(Toy::default());
    simulation.replay(Recording::open(path)?)?;
    while !simulation.is_finished() {
        simulation.step(&[])?;
    }
    Ok(simulation)
}
