//! Sounds that are read faster than the output's 48 kHz.

use std::f64::consts::TAU;

use tickframe::Sound;

use super::support::*;

fn sine(hz: f64, rate: u32, index: usize) -> f32 {
    0.5 * (TAU * hz * index as f64 / f64::from(rate)).sin() as f32
}

/// A twentieth of a second of a tone at that pitch, from one tick after its start.
fn heard(hz: f64, rate: u32, pitch: f32) -> Vec<f32> {
    let samples = (0..(0.1 * pitch * rate as f32) as usize).map(|index| sine(hz, rate, index));
    let sound = Sound::from_samples(rate, Vec::from_iter(samples)).unwrap();
    let [left, _] = render(5, move |tick| {
        if tick.number == 1 {
            tick.play(&sound).pitch(pitch);
        }
        Ok(())
    });
    left[2 * TICK..][..3 * TICK].to_vec()
}

#[test]
fn a_tone_beyond_the_outputs_range_is_silent() {
    for (hz, rate, pitch) in [
        (30_000.0, 96_000, 1.0),
        (15_000.0, 48_000, 2.0),
        (23_000.0, 48_000, 1.25),
        (20_000.0, 44_100, 1.5),
        (47_000.0, 192_000, 1.0),
        (100_000.0, 384_000, 2.0),
        (2000.0, 48_000, 16.0),
    ] {
        let peak = peak(&heard(hz, rate, pitch));
        assert!(peak < 0.0005, "{hz} Hz at {rate}, pitch {pitch}: {peak}");
    }
}

#[test]
fn a_tone_within_it_keeps_its_level_and_its_phase() {
    for (hz, rate, pitch) in [
        (16_000.0, 96_000, 1.0),
        (440.0, 88_200, 1.0),
        (5000.0, 48_000, 1.5),
        (900.0, 44_100, 16.0),
    ] {
        let wanted = (TICK..).map(|index| sine(hz * f64::from(pitch), 48_000, index));
        let samples = heard(hz, rate, pitch).into_iter().zip(wanted);
        let error = peak(&Vec::from_iter(samples.map(|(a, b)| a - b)));
        assert!(error < 0.001, "{hz} Hz at {rate}, pitch {pitch}: {error}");
    }
}

#[test]
fn a_pitch_that_sweeps_into_the_filter_and_out_makes_no_click() {
    let (sound, mut voice) = (tone(200.0, 2.0), None);
    let [left, _] = render(40, move |tick| {
        let id = *voice.get_or_insert_with(|| tick.play(&sound).id());
        let pitch = if tick.number % 10 < 5 { 1.0 } else { 1.5 };
        tick.voice(id).pitch(pitch);
        Ok(())
    });
    let bends = left[2 * TICK..40 * TICK].windows(3);
    let bend = peak(&Vec::from_iter(bends.map(|it| it[0] - 2.0 * it[1] + it[2])));
    // A tone of 300 Hz bends by 0.0008, and the steps of the glide add as much again.
    assert!(bend < 0.002, "{bend}");
}
