//! Learns a display's rate from the times of its frames, where the platform does not name it.

use std::time::Duration;

const GAPS: usize = 16;
/// A smaller change is noise: some browsers round their times to a millisecond.
const LEAST_CHANGE: f64 = 0.01;

#[derive(Debug, Default)]
pub(crate) struct Refresh {
    last: Duration,
    gaps: [Duration; GAPS],
    hz: Option<f64>,
}

impl Refresh {
    pub(crate) fn hz(&self) -> Option<f64> {
        self.hz
    }

    pub(crate) fn note_frame(&mut self, at: Duration) {
        self.gaps.rotate_left(1);
        self.gaps[GAPS - 1] = at.saturating_sub(std::mem::replace(&mut self.last, at));
        let mut gaps = self.gaps;
        gaps.sort_unstable();
        if gaps[0].is_zero() {
            return;
        }
        // Missed frames and rests only ever make a gap longer, so a short one is the period.
        let usual = gaps[GAPS / 4];
        let alike = || gaps.iter().filter(|gap| gap.abs_diff(usual) < usual / 4);
        let hz = alike().count() as f64 / alike().sum::<Duration>().as_secs_f64();
        if (self.hz).is_none_or(|old| (hz / old - 1.0).abs() > LEAST_CHANGE) {
            self.hz = Some(hz);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_found_through_missed_frames_and_rounding_and_followed_when_it_changes() {
        let (mut refresh, mut start) = (Refresh::default(), 0.0);
        for hz in [60.0, 144.0, 30.0] {
            for frame in (1..100).filter(|frame| frame % 7 != 0) {
                let millis: f64 = start + f64::from(frame) * 1000.0 / hz;
                refresh.note_frame(Duration::from_millis(millis as u64));
            }
            assert!(
                (refresh.hz().unwrap() / hz - 1.0).abs() < 0.03,
                "{refresh:?}"
            );
            start += 9000.0;
        }
    }
}
