//! How evenly a real sound server hears a click from every 15th tick, while ticks take 1 to 9 ms and
//! nothing samples the picture. It needs PulseAudio, and ALSA's plugin for it.
//!
//! ```text
//! cargo bench --bench sound --features sound
//! ```

#[path = "../tests/support/pulse.rs"]
mod pulse;

use std::process::Command;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Result, Rng, Sound};

const CLICKS: u64 = 40;

fn main() -> Result<()> {
    match std::env::args().next_back().as_deref() {
        Some("--play") => play()?,
        Some("--bench") => (0..5).for_each(|_| listen()),
        _ => {}
    }
    Ok(())
}

fn play() -> Result<()> {
    let (click, mut rng) = (Sound::from_samples(48_000, vec![0.8; 240])?, Rng::new(1));
    let game = Simulation::from_fn(World::new(), move |tick| {
        let busy_until = Instant::now() + Duration::from_secs_f32(rng.range(0.001..0.009));
        while Instant::now() < busy_until {}
        if tick.number.is_multiple_of(15) {
            tick.play(&click);
        }
        if tick.number == 15 * CLICKS {
            tick.quit();
        }
        Ok(())
    });
    let runner = Runner::start(game, RunOptions::new())?;
    while !runner.is_finished() {
        std::thread::sleep(Duration::from_millis(50));
    }
    runner.stop().map(drop)
}

fn listen() {
    let folder = tempfile::tempdir().unwrap();
    let server = pulse::Server::start(folder.path());
    let mut game = Command::new(std::env::current_exe().unwrap());
    assert!(
        pulse::direct(&mut game, folder.path())
            .arg("--play")
            .status()
            .unwrap()
            .success()
    );
    let heard = server.heard();
    let onsets = (1..heard.len()).filter(|at| heard[*at] > 0.4 && heard[at - 1] <= 0.4);
    let onsets = Vec::from_iter(onsets.map(|at| at as f64 / 48.0));
    let errors = Vec::from_iter(
        onsets
            .windows(2)
            .map(|pair| (pair[1] - pair[0] - 250.0).abs()),
    );
    let uneven = errors.iter().filter(|error| **error > 1.0).count();
    let worst = errors.iter().copied().fold(0.0, f64::max);
    println!(
        "{} of {CLICKS} clicks; {uneven} gaps are off by over 1 ms, and the worst by {worst:.2} ms",
        onsets.len()
    );
}
