//! What is heard around a seek.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Rewind, Sound, VoiceId};

use super::support::*;

/// A hum from tick 20, quieter from 60 and gone at 100, and a long bell at 110.
#[derive(Clone)]
struct Score {
    hum: Sound,
    bell: Sound,
    voice: VoiceId,
}

impl Game for Score {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        match tick.number {
            20 => self.voice = tick.play(&self.hum).looped(true).id(),
            60 => _ = tick.voice(self.voice).volume(0.5),
            100 => tick.voice(self.voice).stop(),
            110 => _ = tick.play(&self.bell),
            _ => {}
        }
        Ok(())
    }

    fn status(&self) {}
}

#[test]
fn loops_fit_the_tick_that_a_seek_reaches_and_other_sounds_are_not_repeated() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.wav");
    let score = Score {
        hum: tone(600.0, 0.1),
        bell: tone(1500.0, 9.0),
        voice: VoiceId::default(),
    };
    let mut game = Simulation::new(World::new(), score);
    game.set_rewind(Rewind::new());
    game.record_sound(&path)?;
    (0..120).try_for_each(|_| game.step(&[]))?;
    // Each is followed by ten ticks, at whose end the hum should be this loud.
    let seeks = [
        (70, 0.25),
        (30, 0.5),
        (2, 0.0),
        (15, 0.5),
        (55, 0.25),
        (95, 0.0),
        (105, 0.0),
    ];
    for (tick, _) in seeks {
        game.seek(tick)?;
        (0..10).try_for_each(|_| game.step(&[]))?;
    }
    game.finish()?;
    let mut file = hound::WavReader::open(path).unwrap();
    let left = file.samples::<i16>().step_by(2);
    let left = Vec::from_iter(left.map(|it| f32::from(it.unwrap()) / 32_767.0));
    let heard = |end: usize, hz: f64| level(&left[(end - 3) * TICK..end * TICK], 48_000, hz);
    assert!((heard(120, 1500.0) - 0.5).abs() < 0.02);
    for (index, (tick, hum)) in seeks.into_iter().enumerate() {
        let end = 130 + 10 * index;
        assert!((heard(end, 600.0) - hum).abs() < 0.02, "after {tick}");
        assert!(heard(end, 1500.0) < 0.01, "after {tick}");
    }
    Ok(())
}

/// The level of one copy of a [`Song`]. Its samples are all equal, so copies add up.
const ONE_COPY: f32 = 0.25;
const LONG_FADE: Ending = |voice| voice.fade_out(Duration::from_secs(5));
const STOP: Ending = |voice| voice.stop();

type Ending = fn(tickframe::Voice<'_>);

/// One voice that starts at tick 10, and gets its `ending` at tick 40.
#[derive(Clone, Debug)]
struct Song {
    sound: Sound,
    looped: bool,
    music: bool,
    ending: Ending,
    voice: VoiceId,
}

impl Song {
    fn new(looped: bool, music: bool, ending: Ending) -> Self {
        let sound = Sound::from_samples(1000, vec![ONE_COPY; 10_000]).unwrap();
        Self {
            sound,
            looped,
            music,
            ending,
            voice: VoiceId::default(),
        }
    }

    /// Plays up to tick 50, seeks to each of `seeks` and plays one tick there, and plays `then` more.
    /// Gives the number of copies that are heard at the end.
    fn copies(&self, repeat: bool, seeks: &[u64], then: u32) -> f32 {
        let mut game = Simulation::new(World::new(), self.clone());
        game.set_rewind(Rewind::new().repeat_effects(repeat));
        let [left, _] = record(game, |game| {
            step(game, 50);
            for tick in seeks {
                game.seek(*tick).unwrap();
                step(game, 1);
            }
            step(game, then);
        });
        left[(50 + seeks.len() + then as usize) * TICK - 1] / ONE_COPY
    }
}

impl Game for Song {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.number == 10 {
            self.voice = tick
                .play(&self.sound)
                .looped(self.looped)
                .music(self.music)
                .id();
        } else if tick.number == 40 {
            (self.ending)(tick.voice(self.voice));
        }
        Ok(())
    }

    fn status(&self) {}
}

/// Checks every kind of voice, with and without repeated effects. `wanted` gives the number of
/// copies, from the song and whether effects are repeated.
#[track_caller]
fn assert_copies(ending: Ending, seeks: &[u64], then: u32, wanted: impl Fn(&Song, bool) -> f32) {
    for (looped, music) in [(true, true), (true, false), (false, true), (false, false)] {
        for repeat in [false, true] {
            let song = Song::new(looped, music, ending);
            let heard = song.copies(repeat, seeks, then);
            assert!(
                (heard - wanted(&song, repeat)).abs() < 0.01,
                "{heard} copies of {song:?} after {seeks:?}, with repeat_effects({repeat})"
            );
        }
    }
}

#[test]
fn a_seek_to_before_a_running_fade_out_leaves_one_copy_of_a_loop_or_of_music() {
    assert_copies(LONG_FADE, &[20], 5, |song, _| {
        f32::from(song.looped || song.music)
    });
}

#[test]
fn stepping_backwards_through_a_fade_out_leaves_one_copy_of_a_loop() {
    let ticks = Vec::from_iter((20..50).rev());
    assert_copies(LONG_FADE, &ticks, 5, |song, _| f32::from(song.looped));
}

#[test]
fn a_seek_to_before_a_stop_starts_only_a_loop_again() {
    assert_copies(STOP, &[20], 5, |song, _| f32::from(song.looped));
}

#[test]
fn a_seek_to_before_a_loop_was_released_leaves_one_copy() {
    let release: Ending = |voice| _ = voice.looped(false);
    assert_copies(release, &[20], 5, |song, _| {
        f32::from(song.looped || song.music)
    });
}

#[test]
fn a_seek_to_before_an_effect_was_made_a_loop_stops_it() {
    let make_loop: Ending = |voice| _ = voice.looped(true);
    assert_copies(make_loop, &[20], 5, |song, _| {
        f32::from(song.looped || song.music)
    });
}

#[test]
fn a_seek_to_after_an_ending_leaves_silence_from_either_side() {
    for ending in [LONG_FADE, STOP] {
        assert_copies(ending, &[45], 3, |_, _| 0.0);
        assert_copies(ending, &[20, 45], 3, |_, _| 0.0);
    }
}

#[test]
fn a_start_that_is_played_again_gives_one_copy() {
    assert_copies(LONG_FADE, &[5], 15, |song, repeat| {
        f32::from(song.looped || repeat)
    });
}

#[test]
fn a_fade_out_that_is_played_again_ends_the_voice_again() {
    // At tick 100, one of the fade's five seconds has passed.
    assert_copies(LONG_FADE, &[20], 79, |song, repeat| {
        0.8 * f32::from(repeat && (song.looped || song.music))
    });
}

#[test]
fn music_from_before_the_history_began_plays_through_a_seek() {
    let click = Sound::from_samples(1000, [0.0]).unwrap();
    #[derive(Clone)]
    struct Clicking(Song, Sound);
    impl Game for Clicking {
        type Status = ();
        type Cue = ();

        fn tick(&mut self, tick: &mut Tick) -> Result<()> {
            let Self(song, click) = self;
            tick.play(click);
            song.tick(tick)
        }

        fn status(&self) {}
    }
    let game = Clicking(Song::new(true, true, STOP), click);
    let [left, _] = record(Simulation::new(World::new(), game), |game| {
        step(game, 15);
        game.set_rewind(Rewind::new());
        step(game, 15);
        game.seek(20).unwrap();
        step(game, 5);
    });
    assert!((left[35 * TICK - 1] - ONE_COPY).abs() < 0.001);
}
