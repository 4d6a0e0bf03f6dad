use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bus, Sound, VoiceId};

use super::support::*;

fn steady(level: f32) -> Sound {
    Sound::from_samples(48_000, vec![level; 48_000]).unwrap()
}

#[test]
fn a_click_begins_on_its_tick_s_very_sample_and_comes_out_unchanged() {
    let click = Sound::from_samples(48_000, vec![0.8; 240]).unwrap();
    let channels = render(60, move |tick| {
        if tick.number.is_multiple_of(15) {
            tick.play(&click);
        }
        Ok(())
    });
    for samples in channels {
        assert!(samples.len() >= 60 * TICK + 240);
        for (index, sample) in samples.iter().enumerate() {
            let is_on = index >= 15 * TICK && index % (15 * TICK) < 240;
            assert!((sample - 0.8 * f32::from(is_on)).abs() < 1e-4, "{index}");
        }
    }
}

#[test]
fn pitch_and_a_sound_s_own_rate_give_a_clean_tone() {
    for (rate, pitch) in [(48_000, 1.5), (22_050, 1.0), (44_100, 0.5), (96_000, 2.0)] {
        let wave = |index: u32| {
            0.5 * (f64::from(index) * 400.0 / f64::from(rate) * std::f64::consts::TAU).sin() as f32
        };
        let sound = Sound::from_samples(rate, Vec::from_iter((0..rate / 10).map(wave))).unwrap();
        let [left, _] = render(70, move |tick| {
            if tick.number == 1 {
                tick.play(&sound).pitch(pitch).looped(true).volume(0.5);
            }
            Ok(())
        });
        let wanted = |index: usize| {
            0.25 * (index as f64 * 400.0 * f64::from(pitch) / 48_000.0 * std::f64::consts::TAU)
                .sin() as f32
        };
        let errors = Vec::from_iter((10..48_000).map(|index| left[TICK + index] - wanted(index)));
        assert!(peak(&errors) < 2e-4, "{rate} at {pitch}: {}", peak(&errors));
    }
}

#[test]
fn no_change_makes_a_click() {
    let (sound, mut voice) = (steady(0.8), VoiceId::default());
    let channels = render(50, move |tick| {
        match tick.number {
            1 => voice = tick.play(&sound).volume(0.0).looped(true).id(),
            5 => _ = tick.voice(voice).volume(1.0),
            10 => _ = tick.voice(voice).pan(1.0).pitch(3.0),
            15 => _ = tick.voice(voice).at(vec2(-30.0, 0.0)),
            20 => _ = tick.voice(voice).pan(0.0).music(true),
            25 => tick.save(Bus::Music.volume_name(), 0.5)?,
            30 => tick.voice(voice).stop(),
            _ => {}
        }
        Ok(())
    });
    for samples in &channels {
        assert!(peak(&Vec::from_iter(samples.windows(2).map(|it| it[1] - it[0]))) < 0.002);
        assert!((samples[9 * TICK] - 0.8).abs() < 1e-3 && (samples[29 * TICK] - 0.2).abs() < 1e-3);
        assert_eq!(peak(&samples[31 * TICK..]), 0.0);
    }
    assert_eq!(
        channels.map(|samples| (samples[14 * TICK] * 10.0).round()),
        [0.0, 8.0]
    );
}

#[test]
fn a_fade_is_a_straight_line() {
    let sound = steady(1.0);
    let [left, _] = render(70, move |tick| {
        if tick.number == 1 {
            tick.play(&sound)
                .looped(true)
                .fade_out(Duration::from_secs(1));
        }
        Ok(())
    });
    for index in (0..50_000).step_by(1000) {
        assert!((left[TICK + index] - (1.0 - index as f32 / 48_000.0).max(0.0)).abs() < 0.002);
    }
}

#[test]
fn a_place_is_heard_from_the_camera_even_after_the_origin_has_shifted() {
    let sound = steady(0.5);
    let [left, right] = render(50, move |tick| {
        match tick.number {
            1 => {
                tick.world.set_camera(Camera::new(vec2(100.0, 0.0), 9.0))?;
                tick.play(&sound).at(vec2(108.0, 0.0));
            }
            10 => tick.world.shift_origin(vec2(100.0, 0.0))?,
            20 => tick.world.set_camera(Camera::new(vec2(8.0, 0.0), 9.0))?,
            30 => tick.world.set_camera(Camera::new(vec2(24.0, 0.0), 9.0))?,
            _ => {}
        }
        Ok(())
    });
    let at = |tick: usize| [left[tick * TICK], right[tick * TICK]].map(|it| (it * 100.0).round());
    assert_eq!(
        [at(5), at(15), at(25), at(35)],
        [[23.0, 50.0], [23.0, 50.0], [50.0, 50.0], [13.0, 6.0]]
    );
}

#[test]
fn each_bus_has_its_own_volume_under_the_master_s() {
    let (effect, music) = (tone(400.0, 1.0), tone(1000.0, 1.0));
    let [left, _] = render(60, move |tick| {
        if tick.number == 1 {
            tick.save(Bus::Master.volume_name(), 0.8)?;
            tick.save(Bus::Effects.volume_name(), 0.5)?;
            tick.play(&effect);
            tick.play(&music).music(true);
        }
        Ok(())
    });
    let heard = [400.0, 1000.0].map(|hz| level(&left[TICK..TICK + 48_000], 48_000, hz));
    assert!(Vec2::from(heard).distance(vec2(0.25, 1.0) * 0.5 * 0.64) < 1e-3);
}

#[test]
fn of_too_many_voices_the_quietest_give_way_but_a_quiet_loop_stays() {
    let tones = Vec::from_iter((0..100_u8).map(|index| tone(200.0 + 50.0 * f32::from(index), 2.0)));
    let volume = |index: usize| 0.005 + ((index * 37) % 100) as f32 * 1e-4;
    let [left, _] = render(70, move |tick| {
        let number = tick.number;
        for (index, tone) in tones
            .iter()
            .enumerate()
            .filter(|(index, _)| *index as u64 / 20 + 1 == number)
        {
            tick.play(tone).volume(volume(index)).looped(index == 0);
        }
        Ok(())
    });
    for index in 0..100 {
        let heard = level(
            &left[10 * TICK..][..48_000],
            48_000,
            200.0 + 50.0 * index as f64,
        );
        assert_eq!(
            heard > 1e-3,
            index == 0 || (index * 37) % 100 >= 37,
            "{index}"
        );
    }
}

#[test]
fn a_loud_sum_is_turned_down_and_not_clipped() {
    let sound = tone(400.0, 2.0);
    let [left, _] = render(60, move |tick| {
        for _ in 0..8 * u32::from(tick.number == 1) {
            tick.play(&sound);
        }
        Ok(())
    });
    let [tone, overtone] = [400.0, 1200.0].map(|hz| level(&left[4800..28_800], 48_000, hz));
    assert!(
        (0.95..1.05).contains(&tone) && overtone < 0.01,
        "{tone} {overtone}"
    );
}

#[test]
fn a_bad_value_is_refused_by_name() {
    let refusal = |made: tickframe::Result<Sound>| made.unwrap_err().to_string();
    assert!(refusal(Sound::from_samples(0, [0.0])).contains("sample rate"));
    assert!(refusal(Sound::from_samples(8000, [0.0, f32::NAN])).contains("sample 1"));
    assert!(refusal(Sound::from_fn(Duration::MAX, |_| 0.0)).contains("number of samples"));
    let empty = Sound::from_samples(8000, []).unwrap();
    let mut simulation = Simulation::from_fn(World::new(), move |tick| {
        tick.play(&empty).looped(true).pitch(f32::INFINITY);
        Ok(())
    });
    assert!(
        simulation
            .step(&[])
            .unwrap_err()
            .to_string()
            .contains("pitch")
    );
}

#[test]
fn a_stop_cuts_a_fade_out_short_and_a_longer_fade_does_not_draw_it_out() {
    for (second, is_silent_at) in [(Duration::ZERO, 12), (Duration::from_secs(9), 63)] {
        let (sound, mut voice) = (steady(1.0), Default::default());
        let [left, _] = render(70, move |tick| {
            if tick.number == 1 {
                voice = tick.play(&sound).looped(true).id();
                tick.voice(voice).fade_out(Duration::from_secs(1));
            } else if tick.number == 10 {
                tick.voice(voice).fade_out(second);
            }
            Ok(())
        });
        assert!(left[(is_silent_at - 5) * TICK] > 0.01);
        assert_eq!(peak(&left[is_silent_at * TICK..]), 0.0);
    }
}
