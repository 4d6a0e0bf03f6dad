//! A room of four players with 150 moving bodies, in virtual time, and what its frames show.

use std::ops::RangeInclusive;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Harness, Line, Network, Online, PadAxis, Player, Result, Rng};

pub const MS: Duration = Duration::from_millis(1);
const GLIDER_SPEED: f32 = 1.0;

/// Each player stirs a drum of bodies with a paddle, and nudges a marker that touches nothing.
#[derive(Clone)]
pub struct Crowd {
    paddles: [BodyId; 4],
    markers: [BodyId; 4],
    /// It moves at a constant speed, so no correction touches it.
    glider: BodyId,
}

impl Game for Crowd {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        for player in tick.players() {
            let action = |name: &str| tick.input.action_of(player, name);
            let (push, nudge) = (
                vec2(action("x")?.value, action("y")?.value),
                action("nudge")?.value,
            );
            let mut paddle = tick.world.body_mut(self.paddles[player.index()])?;
            paddle.apply_force(push * 40.0);
            tick.world
                .body_mut(self.markers[player.index()])?
                .set_velocity(Vec2::X * nudge);
        }
        Ok(())
    }

    fn status(&self) {}

    fn bindings(&self) -> Bindings {
        let stick = Bindings::new()
            .axis("x", PadAxis::LeftX)
            .axis("y", PadAxis::LeftY);
        stick.bind("nudge", Key::Space)
    }
}

pub fn simulation() -> Result<Simulation<Crowd>> {
    let mut world = World::new();
    let wall = |x: f32, y: f32| {
        let size = if x == 0.0 {
            vec2(21.0, 1.0)
        } else {
            vec2(1.0, 21.0)
        };
        Collider::new(Shape::rect(size.x, size.y)).at(x, y)
    };
    let drum = Body::kinematic(Shape::circle(0.1)).spin(0.3);
    let walls = [
        wall(0.0, 10.0),
        wall(0.0, -10.0),
        wall(10.0, 0.0),
        wall(-10.0, 0.0),
    ];
    world.spawn(walls.into_iter().fold(drum, Body::with))?;
    let mut bodies = Vec::new();
    for index in 0..150_u8 {
        let at = vec2(
            f32::from(index % 15) - 7.0,
            f32::from(index / 15) * -0.9 - 0.7,
        );
        let shape = if index % 2 == 0 {
            Shape::circle(0.4)
        } else {
            Shape::rect(0.7, 0.7)
        };
        bodies.push(world.spawn(Body::dynamic(shape).pose(at))?);
    }
    let mut apart = |y: f32, speed: f32| {
        world.spawn(
            Body::kinematic(Shape::circle(0.1))
                .at(0.0, y)
                .velocity(speed, 0.0),
        )
    };
    let game = Crowd {
        paddles: [3, 6, 9, 12].map(|index| bodies[index]),
        markers: [
            apart(20.0, 0.0)?,
            apart(21.0, 0.0)?,
            apart(22.0, 0.0)?,
            apart(23.0, 0.0)?,
        ],
        glider: apart(30.0, GLIDER_SPEED)?,
    };
    Ok(Simulation::new(world, game))
}

/// Its ticks cost what they do in a release build. With no `line` it plays offline.
pub fn machine(line: Option<&Line>) -> Result<Harness<Crowd>> {
    let mut simulation = simulation()?;
    if let Some(line) = line {
        let online = Online::new("crowd", "1").max_players(4).send_pointer(false);
        simulation.set_online(online.room("ws://relay/crowd".parse()?).over(line))?;
    }
    let mut machine = Harness::new(simulation, RunOptions::new())?;
    machine.set_tick_cost(MS / 5..=MS * 2 / 5);
    Ok(machine)
}

/// Moves a stick that never rests.
pub fn stir(machine: &mut Harness<Crowd>, phase: f32) {
    let stick = Vec2::from_angle(phase + 4.0 * machine.now().as_secs_f32());
    machine.send(InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, stick.x));
    machine.send(InputEvent::PadAxis(Player::ONE, PadAxis::LeftY, stick.y));
}

/// What all machines of a run showed.
#[derive(Debug, Default)]
pub struct Seen {
    /// The share of frames in which the glider advanced by one frame's way, within a tenth.
    pub even: f64,
    /// The mean time from a key to the first frame that shows its effect.
    pub lag: Duration,
    pub stalls: u64,
    /// The mean of a rollback.
    pub ticks_rerun: f64,
    /// The most of any machine.
    pub bytes_a_second: f64,
}

/// Follows the frames of one machine.
#[derive(Clone, Copy, Default)]
struct Watcher {
    glider: Option<f32>,
    marker: f32,
    pressed_at: Option<Duration>,
}

/// Four players stir for `time`, over lines of this round trip and loss. With no lines, one plays offline.
pub fn play(lines: Option<(RangeInclusive<Duration>, f32)>, time: Duration) -> Result<Seen> {
    let (network, mut rng) = (Network::new(1), Rng::new(2));
    let mut machines = Vec::new();
    for _ in 0..if lines.is_some() { 4 } else { 1 } {
        let line = lines
            .clone()
            .map(|(round_trip, loss)| network.line(round_trip, loss));
        machines.push(machine(line.as_ref())?);
    }
    network.run(&mut machines, 2000 * MS, |_, _| {})?;
    let mut watchers = vec![Watcher::default(); machines.len()];
    let (mut frames, mut even, mut lags) = (0_u32, 0_u32, Vec::new());
    let sent_before = Vec::from_iter(
        machines
            .iter()
            .map(|it| it.report().online.map_or(0, |it| it.bytes_sent)),
    );
    let mut next_key = Duration::ZERO;
    network.run_with(time, |slice| {
        let now = machines[0].now();
        let is_down = now >= next_key;
        if is_down {
            next_key = now + MS * (400 + rng.below(100));
        }
        for (index, (machine, watcher)) in machines.iter_mut().zip(&mut watchers).enumerate() {
            stir(machine, index as f32);
            if is_down {
                machine.send(InputEvent::KeyDown(Key::Space));
                watcher.pressed_at = Some(now);
            }
            let (game, mut has_moved) = (machine.simulation().game().clone(), false);
            machine.run(slice, |frame| {
                let x = |body: BodyId| frame.body(body).map_or(0.0, |it| it.pose.position.x);
                if let Some(before) = watcher.glider.replace(x(game.glider)) {
                    frames += 1;
                    even += u32::from(
                        ((x(game.glider) - before) * 60.0 / GLIDER_SPEED - 1.0).abs() < 0.1,
                    );
                }
                let marker = frame
                    .local_players()
                    .next()
                    .map_or(0.0, |own| x(game.markers[own.index()]));
                has_moved = marker > std::mem::replace(&mut watcher.marker, marker) + 1e-3;
            })?;
            if let Some(at) = watcher.pressed_at.take_if(|_| has_moved) {
                lags.push(machine.now() - at);
                machine.send(InputEvent::KeyUp(Key::Space));
            }
        }
        Ok(())
    })?;

    let mut seen = Seen {
        even: f64::from(even) / f64::from(frames),
        lag: lags.iter().sum::<Duration>() / lags.len() as u32,
        ..Seen::default()
    };
    for (online, before) in machines
        .iter()
        .filter_map(|it| it.report().online)
        .zip(sent_before)
    {
        assert_eq!(online.desync, None);
        seen.stalls += online.stalls;
        seen.ticks_rerun += online.ticks_rerun as f64 / online.rollbacks as f64 / 4.0;
        seen.bytes_a_second = seen
            .bytes_a_second
            .max((online.bytes_sent - before) as f64 / time.as_secs_f64());
    }
    Ok(seen)
}
