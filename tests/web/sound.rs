//! The game that `sound.test.mjs` listens to. Each key plays something, or gets in its way.

use std::f32::consts::TAU;
use std::io::Cursor;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Sound};
use web_sys::js_sys::Date;

const RATE: u32 = 48_000;
/// Long enough to be streamed.
const SONG_FRAMES: u32 = 23 * RATE;

/// A test asks for this game by serving that asset.
pub fn is_wanted() -> bool {
    Sound::open("assets/sound.wav").is_ok()
}

pub fn play() -> Result<()> {
    let mut world = World::new();
    world.set_camera(Camera::new(Vec2::ZERO, 10.0))?;
    world.spawn(Body::fixed(Shape::rect(40.0, 40.0)).color(Color::rgb(255, 0, 0)))?;
    let beep = Sound::from_fn(Duration::from_millis(400), tone)?;
    let click = Sound::from_fn(Duration::from_millis(25), tone)?;
    let mut has_beat = false;

    App::new(world).run_fn(move |tick| {
        let input = tick.input;
        if input.pressed(Key::Space) {
            tick.play(&beep);
        }
        if input.pressed(Key::L) {
            tick.play(&beep).looped(true);
        }
        if input.pressed(Key::M) {
            tick.play(&song()?).music(true).looped(true);
        }
        if input.pressed(Key::B) {
            let big = Sound::from_samples(RATE, vec![0.0; 20 * RATE as usize])?;
            tick.play(&big);
        }
        has_beat ^= input.pressed(Key::K);
        if has_beat && tick.number % 15 == 0 {
            tick.play(&click);
        }
        if input.pressed(Key::T) {
            let until = Date::now() + 2000.0;
            while Date::now() < until {}
        }
        if input.pressed(Key::Escape) {
            tick.quit();
        }
        assert!(!input.pressed(Key::X), "a panic");
        Ok(())
    })
}

fn tone(seconds: f32) -> f32 {
    0.5 * (TAU * 440.0 * seconds).sin()
}

fn song() -> Result<Sound> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    // The tone repeats after this many frames.
    let period = Vec::from_iter((0..1200).map(|frame| tone(frame as f32 / RATE as f32)));
    let mut bytes = Cursor::new(Vec::new());
    let mut file = hound::WavWriter::new(&mut bytes, spec).unwrap();
    for sample in period.iter().cycle().take(SONG_FRAMES as usize) {
        file.write_sample((sample * 32768.0) as i16).unwrap();
    }
    file.finalize().unwrap();
    Sound::from_bytes(bytes.into_inner())
}
