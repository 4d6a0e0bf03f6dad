//! The same small change among 50,000 things that sleep or are out of view, and among 5,000.

use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Canvas, Renderer, Result, Rng, Surface};

use crate::plan::runner;
use crate::table::{Row, Target, mean_step, time};

const COUNTS: [u32; 2] = [50_000, 5_000];
const SIZE: (u32, u32) = (1280, 720);
/// The sleepers drop off within these ticks.
const SETTLING_TICKS: usize = 90;
/// Enough for four of the recorder's checks.
const TICKS: usize = 120;
const ROUNDS: usize = 3;

/// What a game does in each tick, given the sleeper at the centre of the view.
type Change = fn(&mut Tick<'_>, &mut BodyId) -> Result<()>;

pub fn rows() -> Result<Vec<Row>> {
    let changes: [(&str, Change); 4] = [
        ("one body moves", |_, _| Ok(())),
        ("one changes colour", |tick, body| {
            let color = Color::hex(tick.number as u32 * 77);
            tick.world.body_mut(*body)?.set_color(color);
            Ok(())
        }),
        ("one is replaced", |tick, body| {
            tick.world.remove(*body)?;
            *body = tick.world.spawn(sleeper(Vec2::ZERO))?;
            Ok(())
        }),
        ("the camera pans", |tick, _| {
            let camera = tick.world.camera().pan(vec2(0.05, 0.0));
            tick.world.set_camera(camera)
        }),
    ];
    let mut rows = Vec::new();
    for (name, change) in changes {
        let work = format!("A tick and a frame, 50,000 asleep, {name}");
        rows.push(row(work, 2.0, |count| among_sleepers(count, change))?);
    }
    rows.push(row(
        "A frame, the middle of 50,000 lines of text",
        2.0,
        text,
    )?);
    rows.push(row(
        "A frame, the middle of a chain of 50,000 points",
        2.0,
        chain,
    )?);
    rows.push(row(
        "The tick that removes 50,000 from one floor",
        12.0,
        clear_floor,
    )?);
    Ok(rows)
}

fn row(
    work: impl Into<String>,
    most: f64,
    steps: impl Fn(u32) -> Result<Vec<Duration>>,
) -> Result<Row> {
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (rounds, count) in rounds.iter_mut().zip(COUNTS) {
            rounds.push(steps(count)?);
        }
    }
    let [many, few] = rounds.map(|rounds| mean_step(&rounds));
    Ok(Row::timed(work, many, ("5,000", few), Target::Cost(most)))
}

fn sleeper(position: Vec2) -> Body {
    Body::dynamic(Shape::circle(0.3)).pose(position)
}

/// A square of sleepers a metre apart, of which about 700 are in view, and a body that spins.
fn among_sleepers(count: u32, change: Change) -> Result<Vec<Duration>> {
    let mut world = World::new();
    world.set_gravity(Vec2::ZERO)?;
    world.set_camera(Camera::new(Vec2::ZERO, 20.0))?;
    let side = count.isqrt();
    let place = |index: u32| vec2((index % side) as f32, (index / side) as f32) - (side / 2) as f32;
    for position in (0..count).map(place).filter(|at| *at != Vec2::ZERO) {
        world.spawn(sleeper(position))?;
    }
    let mut middle = world.spawn(sleeper(Vec2::ZERO))?;
    world.spawn(
        Body::kinematic(Shape::rect(0.3, 0.3))
            .at(2.5, 2.5)
            .spin(1.0),
    )?;
    let game = move |tick: &mut Tick<'_>| match tick.number > SETTLING_TICKS as u64 {
        true => change(tick, &mut middle),
        false => Ok(()),
    };
    let mut runner = runner(Simulation::from_fn(world, game))?;
    let (mut screen, mut times) = (Screen::new(), Vec::new());
    for _ in 0..SETTLING_TICKS + TICKS {
        times.push(time(|| screen.draw(&runner.sample(Instant::now()), |_| {})));
    }
    assert!(runner.last_sample().stats().awake <= 2);
    Ok(times.split_off(SETTLING_TICKS))
}

fn text(count: u32) -> Result<Vec<Duration>> {
    let text =
        String::from_iter((0..count).map(|line| format!("{line:06}: a line of a long log\n")));
    let style = TextStyle::new(16.0, Color::BLACK);
    let (mut simulation, mut screen) = (Simulation::new(World::new(), ()), Screen::new());
    let frames = (0..TICKS).map(|frame| {
        let top = vec2(0.0, -8.0 * count as f32 - frame as f32);
        time(|| {
            screen.draw(&simulation.sample(), |canvas| {
                canvas.text(&text, top, &style)
            })
        })
    });
    Ok(frames.skip(1).collect())
}

fn chain(count: u32) -> Result<Vec<Duration>> {
    let mut rng = Rng::new(1);
    let point = |index| {
        vec2(
            0.25 * (index as f32 - (count / 2) as f32),
            rng.range(0.0..1.0),
        )
    };
    let mut world = World::new();
    world.spawn(Body::fixed(Shape::chain((0..count).map(point))))?;
    let (mut simulation, mut screen) = (Simulation::new(world, ()), Screen::new());
    let frames = (0..TICKS).map(|frame| {
        let camera = Camera::new(vec2(0.05 * frame as f32, 0.0), 20.0);
        simulation.world_mut().set_camera(camera)?;
        Ok(time(|| screen.draw(&simulation.sample(), |_| {})))
    });
    frames.skip(1).collect()
}

fn clear_floor(count: u32) -> Result<Vec<Duration>> {
    let mut world = World::new();
    let length = 0.25 * count as f32;
    world.spawn(Body::fixed(Shape::rect(length + 1.0, 1.0)).at(0.0, -0.6))?;
    let ball =
        |index| Body::dynamic(Shape::circle(0.1)).at(0.25 * index as f32 - length / 2.0, 0.0);
    let balls = (0..count).map(|index| world.spawn(ball(index)));
    let balls = balls.collect::<Result<Vec<_>>>()?;
    let mut runner = runner(Simulation::from_fn(world, move |tick| match tick.number {
        4 => balls.iter().try_for_each(|ball| tick.world.remove(*ball)),
        _ => Ok(()),
    }))?;
    let ticks = [(); 4].map(|()| time(|| _ = runner.sample(Instant::now())));
    assert_eq!(runner.last_sample().bodies().count(), 1);
    Ok(vec![ticks[3]])
}

/// Redraws only what changed.
struct Screen(Renderer, Vec<u32>);

impl Screen {
    fn new() -> Self {
        Self(
            crate::drawing::one_thread(),
            vec![0; (SIZE.0 * SIZE.1) as usize],
        )
    }

    fn draw<G: Game>(&mut self, sample: &tickframe::Sample<'_, G>, add: impl Fn(Canvas<'_>)) {
        let surface = Surface::new(&mut self.1, SIZE.0, SIZE.1).expect("the size is valid");
        let drawn = self.0.draw(sample, surface.age(1), |frame| {
            add(frame.screen());
            Ok(())
        });
        drawn.expect("drawing does not fail");
    }
}
