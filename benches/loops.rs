//! Prints the table in `docs/loops.md`: each loop's evenness, processor use and lag,
//! measured in real time with a host loop that stands in for the window.

#[path = "../tests/support/zigzag.rs"]
mod zigzag;

use std::ops::Range;
use std::time::{Duration, Instant};
use std::{fs, hint, thread};

use tickframe::prelude::*;
use tickframe::{Loop, Result, Rng};
use zigzag::{Shown, Zigzag};

/// 59 frames a second, so that ticks and frames pass through every phase in each second.
const FRAME_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 59);
const WARM_UP: Duration = Duration::from_millis(1500);
const MEASURED: Duration = Duration::from_secs(9);

struct Case {
    name: &'static str,
    tick_hz: f64,
    tick_ms: Range<f32>,
    frame_ms: f32,
}

struct Probe {
    cost_ms: Range<f32>,
    rng: Rng,
    zigzag: Zigzag,
}

impl Game for Probe {
    type Status = [f64; 2];
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        burn(self.rng.range(self.cost_ms.clone()));
        self.zigzag.tick(tick)
    }

    fn status(&self) -> [f64; 2] {
        self.zigzag.status()
    }
}

fn main() -> Result<()> {
    let case = |name, tick_hz, tick_ms, frame_ms| Case {
        name,
        tick_hz,
        tick_ms,
        frame_ms,
    };
    println!("| Load | Loop | Frames/s | Even | Speed | CPU | Lag |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for case in [
        case("60 Hz, light", 60.0, 0.2..0.2, 1.0),
        case("240 Hz, light", 240.0, 0.2..0.2, 1.0),
        case("30 Hz, ticks of 3 to 20 ms", 30.0, 3.0..20.0, 1.0),
        case("60 Hz, ticks and frames of 10 ms", 60.0, 10.0..10.0, 10.0),
        case("30 Hz, ticks of 50 ms", 30.0, 50.0..50.0, 1.0),
    ] {
        let mut name = case.name;
        for run_loop in [Loop::Threaded, Loop::Fixed, Loop::Variable, Loop::Simple] {
            let loop_name = format!("{run_loop:?}").to_lowercase();
            println!("| {name} | {loop_name} | {} |", measure(&case, run_loop)?);
            name = "";
        }
    }
    Ok(())
}

fn measure(case: &Case, run_loop: Loop) -> Result<String> {
    let (started, cpu_before) = (Instant::now(), cpu_seconds());
    let (keys, mut frames) = play(case, run_loop)?;
    let cpu = cpu_seconds()
        .zip(cpu_before)
        .map(|(after, before)| after - before);
    let cpu = cpu.map_or("n/a".to_owned(), |cpu| {
        format!("{:.0}%", 100.0 * cpu / started.elapsed().as_secs_f64())
    });

    frames.retain(|frame| frame.at > WARM_UP.as_secs_f64());
    let step = |pair: &[Shown]| (pair[1].at - pair[0].at, pair[1].time - pair[0].time);
    let steps = Vec::from_iter(frames.windows(2).map(step));
    let count = steps.len() as f64;
    let gap = steps.iter().map(|step| step.0).sum::<f64>() / count;
    let advance = steps.iter().map(|step| step.1).sum::<f64>() / count;
    let even = steps
        .iter()
        .filter(|step| (step.0 / gap - 1.0).abs() <= 0.5 && (step.1 / advance - 1.0).abs() <= 0.1);
    let speed = advance / gap;
    // The measure takes the point to move at its own speed.
    frames.iter_mut().for_each(|frame| frame.position /= speed);
    let lag = match run_loop == Loop::Simple || speed < 0.95 {
        true => String::new(),
        false => format!("{:.1} ms", 1000.0 * zigzag::lag(&keys, &frames)),
    };
    let (fps, even) = (1.0 / gap, 100.0 * even.count() as f64 / count);
    Ok(format!(
        "{fps:.0} | {even:.0}% | {speed:.2} | {cpu} | {lag}"
    ))
}

/// Returns when each key came, and every frame, in seconds from the start.
fn play(case: &Case, run_loop: Loop) -> Result<(Vec<f64>, Vec<Shown>)> {
    let probe = Probe {
        cost_ms: case.tick_ms.clone(),
        rng: Rng::new(1),
        zigzag: Zigzag::default(),
    };
    let options = RunOptions::new()
        .control(Control::Loop(run_loop))
        .control(Control::TickHz(case.tick_hz));
    let mut runner = Runner::start(Simulation::new(World::new(), probe), options)?;
    let (start, mut rng) = (Instant::now(), Rng::new(2));
    let (mut due, mut next_key) = (start, start + WARM_UP);
    let (mut keys, mut frames) = (Vec::new(), Vec::new());
    while start.elapsed() < WARM_UP + MEASURED {
        while next_key <= due.max(Instant::now()) {
            sleep_until(next_key);
            runner.send(zigzag::TURN);
            keys.push((next_key - start).as_secs_f64());
            next_key += Duration::from_secs_f32(rng.range(zigzag::LEG));
        }
        sleep_until(due);
        let sample = runner.sample(due);
        burn(case.frame_ms);
        frames.push(Shown::new(&sample, start.elapsed().as_secs_f64()));
        due = match run_loop {
            Loop::Simple => Instant::now(),
            _ => due + FRAME_PERIOD * (due.elapsed().div_duration_f64(FRAME_PERIOD) as u32).max(1),
        };
    }
    Ok((keys, frames))
}

fn burn(milliseconds: f32) {
    let began = Instant::now();
    while began.elapsed().as_secs_f32() * 1000.0 < milliseconds {
        hint::spin_loop();
    }
}

fn sleep_until(time: Instant) {
    thread::sleep(time.saturating_duration_since(Instant::now()));
}

/// The whole process's time on a processor, where Linux reports it.
fn cpu_seconds() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let user_and_system = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
    let hundredths: Option<f64> = user_and_system.map(|field| field.parse::<f64>().ok()).sum();
    Some(hundredths? / 100.0)
}
