//! One comparison, and the table of them.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug)]
pub enum Target {
    /// The peer's figure over ours is at least this.
    AsFast(f64),
    /// Our figure over the peer's is at most this.
    Cost(f64),
    /// The greater figure over the lesser is at most this.
    Within(f64),
    /// Our figure over the peer's, for information.
    None,
}

#[derive(Clone, Copy, Debug)]
pub enum Unit {
    Seconds,
    Bytes,
}

#[derive(Debug)]
pub struct Row {
    pub work: String,
    pub ours: f64,
    pub peer: &'static str,
    pub theirs: f64,
    pub unit: Unit,
    pub target: Target,
    pub note: String,
}

impl Row {
    pub fn timed(
        work: impl Into<String>,
        ours: Duration,
        (peer, theirs): (&'static str, Duration),
        target: Target,
    ) -> Self {
        Self {
            work: work.into(),
            ours: ours.as_secs_f64(),
            peer,
            theirs: theirs.as_secs_f64(),
            unit: Unit::Seconds,
            target,
            note: String::new(),
        }
    }

    pub fn ratio(&self) -> f64 {
        match self.target {
            Target::AsFast(_) => self.theirs / self.ours,
            Target::Cost(_) | Target::None => self.ours / self.theirs,
            Target::Within(_) => self.ours.max(self.theirs) / self.ours.min(self.theirs),
        }
    }

    /// By what factor the target is beaten. Below 1, it is missed.
    pub fn margin(&self) -> Option<f64> {
        match self.target {
            Target::AsFast(least) => Some(self.ratio() / least),
            Target::Cost(most) | Target::Within(most) => Some(most / self.ratio()),
            Target::None => None,
        }
    }

    pub fn describe_ratio(&self) -> String {
        let words = match self.target {
            Target::AsFast(_) => "as fast",
            Target::Cost(_) | Target::None => "the cost",
            Target::Within(_) => "apart",
        };
        format!("{:.2}× {words}", self.ratio())
    }

    fn figure(&self, value: f64) -> String {
        let (value, unit) = match self.unit {
            Unit::Bytes => (value, "B"),
            Unit::Seconds if value >= 1e-3 => (value * 1e3, "ms"),
            Unit::Seconds if value >= 1e-6 => (value * 1e6, "µs"),
            Unit::Seconds => (value * 1e9, "ns"),
        };
        let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
        format!("{value:.decimals$} {unit}")
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AsFast(least) => write!(f, "≥ {least}"),
            Self::Cost(most) | Self::Within(most) => write!(f, "≤ {most}"),
            Self::None => Ok(()),
        }
    }
}

pub fn markdown(rows: &[Row]) -> String {
    let mut text = "| Work | Ours | Beside | Its figure | Ratio | Target | Result | Note |\n\
                    | --- | ---: | --- | ---: | --- | --- | --- | --- |\n"
        .to_owned();
    for row in rows {
        let result = match row.margin() {
            Some(1.0..) => "met",
            Some(_) => "**missed**",
            None => "",
        };
        let cells: [&str; 8] = [
            &row.work,
            &row.figure(row.ours),
            row.peer,
            &row.figure(row.theirs),
            &row.describe_ratio(),
            &row.target.to_string(),
            result,
            &row.note,
        ];
        text += &format!("| {} |\n", cells.join(" | "));
    }
    text
}

/// A count with a comma before its thousands.
pub fn grouped(count: u32) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

pub fn median(times: impl IntoIterator<Item = Duration>) -> Duration {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_unstable();
    times[times.len() / 2]
}

/// The mean step of rounds that each did the same steps. A step counts with its median over the
/// rounds, which leaves out the machine's hiccups and keeps the steps that are slow every time.
pub fn mean_step(rounds: &[Vec<Duration>]) -> Duration {
    let steps = rounds[0].len();
    let medians = (0..steps).map(|step| median(rounds.iter().map(|round| round[step])));
    medians.sum::<Duration>() / steps as u32
}
