//! The threaded simulation under a renderer of your own, here one that draws in the terminal.
//! It needs no window feature: `cargo run --example own_renderer --no-default-features`.
//!
//! Enter throws the balls up again, and Ctrl-D ends it. While they sleep, so do both threads.

use std::io::{self, Write};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Error, Result, Sample};

const COLUMNS: usize = 64;
const ROWS: usize = 16;
const FRAME: Duration = Duration::from_micros(33_333);

/// What can wake the host loop.
enum Wake {
    Published,
    Enter,
    EndOfInput,
}

fn main() -> Result<()> {
    let (wake, woken) = mpsc::sync_channel(16);
    read_lines(wake.clone());
    let options = RunOptions::new()
        .idle(true)
        .on_publish(move || drop(wake.try_send(Wake::Published)));
    let mut runner = Runner::start(Simulation::from_fn(world()?, throw), options)?;

    print!("\x1b[2J");
    let (mut due, mut has_input) = (Instant::now(), true);
    while !runner.is_finished() {
        // Sampling at the due time, not at the time we woke, is what makes the motion even.
        let sample = runner.sample(due);
        draw(&sample).map_err(Error::game)?;

        let mut first = None;
        if !sample.is_still() {
            due += FRAME;
            thread::sleep(due.saturating_duration_since(Instant::now()));
        } else if has_input {
            first = woken.recv().ok();
            due = Instant::now();
        } else {
            break;
        }
        for wake in first.into_iter().chain(woken.try_iter()) {
            match wake {
                Wake::Published => {}
                Wake::Enter => {
                    runner.send(InputEvent::KeyDown(Key::Enter));
                    runner.send(InputEvent::KeyUp(Key::Enter));
                }
                Wake::EndOfInput => has_input = false,
            }
        }
    }
    let (_, report) = runner.stop()?;
    println!("{} ticks in {:.1?}", report.ticks, report.duration);
    Ok(())
}

fn world() -> Result<World> {
    let mut world = World::new();
    let bowl = [(-8.0, 30.0), (-8.0, 0.0), (8.0, 0.0), (8.0, 30.0)];
    world.spawn(Body::fixed(Shape::chain(bowl.map(Vec2::from))))?;
    for index in 0..7 {
        let ball = Body::dynamic(Shape::circle(0.8))
            .at(index as f32 * 2.0 - 6.0, 3.0 + index as f32 * 0.6);
        world.spawn(
            ball.restitution(0.9)
                .linear_damping(0.3)
                .angular_damping(3.0),
        )?;
    }
    world.set_camera(Camera::new(vec2(0.0, 4.0), 8.0))?;
    Ok(world)
}

/// Runs on the physics thread.
fn throw(tick: &mut Tick) -> Result<()> {
    if tick.input.pressed(Key::Enter) {
        let bodies = tick.world.bodies();
        let balls = bodies.filter(|body| body.body_type() == BodyType::Dynamic);
        for ball in balls.map(|body| body.id()).collect::<Vec<_>>() {
            let rng = tick.world.rng();
            let velocity = vec2(rng.range(-3.0..3.0), rng.range(7.0..12.0));
            tick.world.body_mut(ball)?.set_velocity(velocity);
        }
    }
    Ok(())
}

fn draw<G: Game>(sample: &Sample<G>) -> io::Result<()> {
    // A character is two pixels high.
    let viewport = sample.viewport(COLUMNS as u32, 2 * ROWS as u32);
    let mut cells = [[b' '; COLUMNS]; ROWS];
    for body in sample.bodies() {
        for part in body.look.parts() {
            let tickframe::Figure::Shape(Shape::Circle { radius, .. }, _) = part.figure else {
                continue;
            };
            let center = viewport.to_screen(body.pose.to_world(part.offset.position));
            for (row, line) in cells.iter_mut().enumerate() {
                for (column, cell) in line.iter_mut().enumerate() {
                    let pixel = vec2(column as f32 + 0.5, 2.0 * row as f32 + 1.0);
                    if pixel.distance(center) < radius * viewport.scale() {
                        *cell = if body.asleep { b'z' } else { b'#' };
                    }
                }
            }
        }
    }
    let mut out = io::stdout().lock();
    write!(out, "\x1b[H")?;
    for line in cells {
        writeln!(out, "|{}|", String::from_utf8_lossy(&line))?;
    }
    writeln!(out, "tick {:<8} Enter throws, Ctrl-D ends", sample.tick())
}

fn read_lines(wake: SyncSender<Wake>) {
    thread::spawn(move || {
        let lines = io::stdin().lines().map_while(io::Result::ok);
        for event in lines.map(|_| Wake::Enter).chain([Wake::EndOfInput]) {
            if wake.send(event).is_err() {
                return;
            }
        }
    });
}
