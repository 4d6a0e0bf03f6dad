//! Rates in whole millihertz, so that deadlines are computed in integers and never drift.

use std::time::Duration;

use crate::error::Result;
use crate::math::check;

const NANOS_PER_KILOSECOND: u128 = 1_000_000_000_000;

/// Ticks or frames a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rate {
    millihertz: u64,
}

impl Rate {
    pub(crate) const DEFAULT: Self = Self { millihertz: 60_000 };

    /// `what` names the rate in the error.
    pub(crate) fn from_hz(what: &str, hz: f64) -> Result<Self> {
        let hz = check::within(what, hz, 0.1..=10_000.0)?;
        let millihertz = (hz * 1000.0).round() as u64;
        Ok(Self { millihertz })
    }

    pub(crate) fn hz(self) -> f64 {
        self.millihertz as f64 / 1000.0
    }

    /// This rate times a positive `factor`.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        let millihertz = ((self.millihertz as f64 * factor).round() as u64).max(1);
        Self { millihertz }
    }

    pub(crate) fn period(self) -> Duration {
        self.span(1)
    }

    /// How long `count` periods last, rounded down to a nanosecond.
    pub(crate) fn span(self, count: u64) -> Duration {
        let nanos = u128::from(count) * NANOS_PER_KILOSECOND / u128::from(self.millihertz);
        Duration::from_nanos(nanos as u64)
    }

    /// The greatest count whose [`Self::span`] is at most `span`.
    pub(crate) fn count(self, span: Duration) -> u64 {
        (((span.as_nanos() + 1) * u128::from(self.millihertz) - 1) / NANOS_PER_KILOSECOND) as u64
    }
}
