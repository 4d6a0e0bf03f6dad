//! The measure of lag: keys turn a point round, and the lag is from each key to the corner that it
//! makes in the path that the frames show.

use tickframe::prelude::*;
use tickframe::{Result, Sample};

/// The seconds after a key by which every loop shows the new leg.
const SETTLED: f64 = 0.17;
/// The seconds between two keys.
pub const LEG: std::ops::Range<f32> = 0.27..0.33;
/// Any event would do.
pub const TURN: InputEvent = InputEvent::Text('x');

/// A point that moves at a speed of one. Its status is where it is, and the simulated time.
#[derive(Default)]
pub struct Zigzag {
    turns: usize,
    status: [f64; 2],
}

impl Game for Zigzag {
    type Status = [f64; 2];
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        self.turns += tick.input.text().len();
        self.status[0] += way(self.turns) * tick.dt.as_secs_f64();
        self.status[1] += tick.dt.as_secs_f64();
        Ok(())
    }

    fn status(&self) -> [f64; 2] {
        self.status
    }
}

/// What a frame showed, and when it was finished. All are in seconds.
#[derive(Clone, Copy)]
pub struct Shown {
    pub at: f64,
    pub position: f64,
    pub time: f64,
}

impl Shown {
    pub fn new<G: Game<Status = [f64; 2]>>(sample: &Sample<'_, G>, at: f64) -> Self {
        let (from, to) = (sample.previous_status(), sample.status());
        let [position, time] =
            [0, 1].map(|part| from[part] + (to[part] - from[part]) * f64::from(sample.alpha()));
        Self { at, position, time }
    }
}

/// The mean lag in seconds. `keys` has the time of every turn of the run.
pub fn lag(keys: &[f64], frames: &[Shown]) -> f64 {
    // Each leg is position = offset + way * time.
    let offsets = keys.windows(2).enumerate().map(|(earlier_turns, leg)| {
        let [from, to] =
            [leg[0] + SETTLED, leg[1]].map(|time| frames.partition_point(|frame| frame.at < time));
        let offset = |frame: &Shown| frame.position - way(earlier_turns + 1) * frame.at;
        frames[from..to].iter().map(offset).sum::<f64>() / (to - from) as f64
    });
    let offsets = Vec::from_iter(offsets);
    let lags = (1..offsets.len())
        .map(|key| (offsets[key - 1] - offsets[key]) / (2.0 * way(key + 1)) - keys[key]);
    lags.sum::<f64>() / (offsets.len() - 1) as f64
}

fn way(turns: usize) -> f64 {
    if turns.is_multiple_of(2) { 1.0 } else { -1.0 }
}
