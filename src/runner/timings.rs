//! How long something takes, over a whole run.

use std::time::Duration;

use hdrhistogram::Histogram;
use serde::{Deserialize, Serialize};

/// The spread of a duration, to three significant figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Percentiles {
    /// The median.
    pub p50: Duration,
    /// The 99th percentile.
    pub p99: Duration,
    /// The greatest.
    pub max: Duration,
}

/// Durations up to an hour, in fixed memory.
#[derive(Debug)]
pub(super) struct Timings(Histogram<u64>);

impl Timings {
    pub(super) fn new() -> Self {
        const HOUR: u64 = 3_600_000_000_000;
        Self(Histogram::new_with_bounds(1, HOUR, 3).expect("the bounds are valid"))
    }

    pub(super) fn record(&mut self, time: Duration) {
        self.0.saturating_record(time.as_nanos() as u64);
    }

    pub(super) fn percentiles(&self) -> Percentiles {
        let at = |quantile: f64| Duration::from_nanos(self.0.value_at_quantile(quantile));
        Percentiles {
            p50: at(0.5),
            p99: at(0.99),
            max: at(1.0),
        }
    }
}
