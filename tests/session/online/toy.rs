//! A small game that keeps count of all that its players do, and a room to play it in.

use std::hash::Hash;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{
    Bindings, Connection, Harness, Line, Network, Online, Player, Result, Sample, Sound,
    StateHasher,
};

pub const MS: Duration = Duration::from_millis(1);
pub const URL: &str = "ws://relay/toy";
pub const SPEED: f32 = 3.0;

/// More rules, for one test.
pub type Twist = fn(&mut Toy, &mut Tick<'_, Cue>) -> Result<()>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue(pub Player, pub u64);

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Tally {
    pub presses: [u32; 8],
    pub releases: [u32; 8],
    pub chat: Vec<(Player, String)>,
    /// Each arrival and departure, in order.
    pub comings: Vec<(Player, bool)>,
}

#[derive(Clone)]
pub struct Toy {
    /// Each player who is there has one, which they drive along a lane of their own.
    pub pucks: [Option<BodyId>; 8],
    pub tally: Tally,
    pub click: Sound,
    pub twist: Twist,
}

impl Game for Toy {
    type Status = [Option<BodyId>; 8];
    type Cue = Cue;

    fn tick(&mut self, tick: &mut Tick<'_, Cue>) -> Result<()> {
        for player in tick.left() {
            self.tally.comings.push((player, false));
            self.pucks[player.index()]
                .take()
                .map_or(Ok(()), |puck| tick.world.remove(puck))?;
        }
        for player in tick.joined() {
            self.tally.comings.push((player, true));
            let puck = Body::dynamic(Shape::circle(0.4)).at(0.0, player.index() as f32);
            self.pucks[player.index()] = Some(tick.world.spawn(puck)?);
        }
        for player in tick.players() {
            let (fire, run) = (
                tick.input.action_of(player, "fire")?,
                tick.input.action_of(player, "run")?,
            );
            self.tally.presses[player.index()] += u32::from(fire.pressed);
            self.tally.releases[player.index()] += u32::from(fire.released);
            if let Some(puck) = self.pucks[player.index()] {
                tick.world
                    .body_mut(puck)?
                    .set_velocity(Vec2::X * SPEED * run.value);
            }
        }
        let said = tick
            .input
            .commands()
            .iter()
            .filter_map(|it| Some((it.player, it.value.text()?.to_owned())));
        self.tally.chat.extend(said);
        (self.twist)(self, tick)
    }

    fn status(&self) -> Self::Status {
        self.pucks
    }

    fn bindings(&self) -> Bindings {
        let first = Bindings::new()
            .bind("fire", Key::Space)
            .pair("run", Key::A, Key::D);
        first
            .player(Player::TWO)
            .bind("fire", Key::Enter)
            .pair("run", Key::Left, Key::Right)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        self.tally.hash(hasher);
    }
}

pub fn plain(_: &mut Toy, _: &mut Tick<'_, Cue>) -> Result<()> {
    Ok(())
}

/// A ball, on a hinge, lies in the first player's way.
pub fn world() -> World {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO).unwrap();
    let post = world
        .spawn(Body::fixed(Shape::circle(0.1)).at(2.0, -3.0))
        .unwrap();
    let ball = world
        .spawn(Body::dynamic(Shape::circle(0.3)).at(2.0, -0.5).name("ball"))
        .unwrap();
    world
        .join(Joint::revolute(post, ball, vec2(2.0, -3.0)))
        .unwrap();
    world
}

pub fn toy(world: World, twist: Twist) -> Simulation<Toy> {
    let click = Sound::from_samples(48_000, [0.1; 96]).unwrap();
    Simulation::new(
        world,
        Toy {
            pucks: [None; 8],
            tally: Tally::default(),
            click,
            twist,
        },
    )
}

pub fn online() -> Online {
    Online::new("toy", "1").room(URL.parse().unwrap())
}

pub struct Table {
    pub network: Network,
    pub machines: Vec<Harness<Toy>>,
    pub lines: Vec<Line>,
}

impl Table {
    pub fn new(seed: u64) -> Self {
        Self {
            network: Network::new(seed),
            machines: Vec::new(),
            lines: Vec::new(),
        }
    }

    /// So many machines, each with one seat, that have all arrived.
    pub fn of(count: usize, twist: Twist) -> Self {
        let mut table = Self::new(1);
        for _ in 0..count {
            table.seat(toy(world(), twist), online());
        }
        table
    }

    /// Adds a machine on a line of 100 ms, and lets it arrive.
    pub fn seat(&mut self, simulation: Simulation<Toy>, online: Online) {
        self.add(
            simulation,
            online,
            self.network.line(90 * MS..=110 * MS, 0.0),
        );
        self.run(800);
    }

    pub fn add(&mut self, mut simulation: Simulation<Toy>, online: Online, line: Line) {
        simulation.set_online(online.over(&line)).unwrap();
        self.machines
            .push(Harness::new(simulation, RunOptions::new()).unwrap());
        self.lines.push(line);
    }

    #[track_caller]
    pub fn run(&mut self, millis: u32) {
        self.watch(millis, |_, _| {});
    }

    #[track_caller]
    pub fn watch(&mut self, millis: u32, on_frame: impl FnMut(usize, &Sample<'_, Toy>)) {
        self.network
            .run(&mut self.machines, millis * MS, on_frame)
            .unwrap();
    }

    /// The error that ends some machine's run within this time.
    #[track_caller]
    pub fn failure(&mut self, millis: u32) -> String {
        self.network
            .run(&mut self.machines, millis * MS, |_, _| {})
            .unwrap_err()
            .to_string()
    }

    pub fn tap(&mut self, machine: usize, key: Key) {
        self.machines[machine].send(InputEvent::KeyDown(key));
        self.machines[machine].send(InputEvent::KeyUp(key));
    }

    pub fn tally(&self, machine: usize) -> &Tally {
        &self.machines[machine].simulation().game().tally
    }

    pub fn connection(&self, machine: usize) -> Connection {
        self.machines[machine].report().online.unwrap()
    }

    /// Quits a machine, and gives its simulation at its last final tick.
    pub fn quit(&mut self, machine: usize) -> Simulation<Toy> {
        self.lines.remove(machine);
        self.machines.remove(machine).stop().unwrap().0
    }
}

pub fn player(number: usize) -> Player {
    Player::new(number).unwrap()
}
