//! What is heard around a seek.

use tickframe::prelude::*;
use tickframe::{Result, Rewind, Sound, VoiceId};

use super::support::*;

/// A hum from tick 20, quieter from 60 and gone at 100, and a long bell at 110.
#[derive(Clone)]
struct Score([Sound; 2], VoiceId);

impl Game for Score {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        match tick.number {
            20 => self.1 = tick.play(&self.0[0]).looped(true).id(),
            60 => _ = tick.voice(self.1).volume(0.5),
            100 => tick.voice(self.1).stop(),
            110 => _ = tick.play(&self.0[1]),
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
    let score = Score([tone(600.0, 0.1), tone(1500.0, 9.0)], VoiceId::default());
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
