//! Reads a sound at any speed.
//!
//! A spline between its frames is enough until the sound is read so fast that its highest tones would
//! fold back to where they can be heard. Then a windowed sinc takes its place, and removes them. Both
//! are centred on the same instant, so a voice passes from one to the other without a click.

use std::f32::consts::PI;
use std::fmt;
use std::sync::LazyLock;

use super::reader::Reader;
use crate::math::{Vec2, portable};

/// The highest tone that is heard, in hertz.
const HEARING: f64 = 20_000.0;
/// How many frames of the output the sinc reaches to each side.
const REACH: usize = 12;
/// Where it halves a tone, as a share of the highest that the output can carry. At 48 kHz it keeps all
/// below 17 kHz, and nothing that would fold back to below [`HEARING`].
const CUTOFF: f32 = 0.92;
/// Its cost grows with the step, so it is stretched no further than this.
const WIDEST_STEP: f64 = 16.0;
/// The entries of its table for each frame of the output.
const DETAIL: usize = 1024;
/// The frames that are kept. It is a power of two, and holds both sides of the widest sinc.
const RING: usize = 512;

/// One side of a sinc under a Blackman window. `portable` makes it the same on every platform.
static SINC: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let weight = |index: usize| {
        let distance = index as f32 / DETAIL as f32;
        let (angle, edge) = (PI * CUTOFF * distance, PI * distance / REACH as f32);
        let window = 0.42 + 0.5 * portable::cos(edge) + 0.08 * portable::cos(2.0 * edge);
        window * portable::sin(angle) / angle
    };
    let rest = (1..REACH * DETAIL).map(weight);
    std::iter::once(1.0).chain(rest).collect()
});

/// Computes the table, which a device's callback must not be the first to ask for.
#[cfg(feature = "speaker")]
pub(super) fn prepare() {
    LazyLock::force(&SINC);
}

pub(super) struct Resampler {
    /// The frames around the one that is heard, each at its number modulo the length. Those before
    /// the sound and after it are silent.
    ring: [Vec2; RING],
    /// The sound is heard `phase` of the way from this frame to the next.
    position: u64,
    phase: f64,
    /// How many frames have been put into the ring.
    filled: u64,
    /// How many the sound has, once its end has been read.
    length: Option<u64>,
}

impl Resampler {
    pub(super) fn new() -> Self {
        Self {
            ring: [Vec2::ZERO; RING],
            position: 0,
            phase: 0.0,
            filled: 0,
            length: None,
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.length.is_some_and(|length| self.position >= length)
    }

    /// Fills `out`, which has `rate` frames a second, with frames that are `step` apart in the sound.
    pub(super) fn read(&mut self, reader: &mut Reader, step: f64, rate: f64, out: &mut [Vec2]) {
        // The sound reaches up to half of `step * rate`, which is heard as far below `rate`.
        let would_alias = step > 1.0 && rate - step * rate / 2.0 < HEARING;
        if step == 1.0 && self.phase == 0.0 {
            self.copy(reader, out);
        } else if would_alias {
            self.filter(reader, step, out);
        } else {
            self.interpolate(reader, step, out);
        }
    }

    fn copy(&mut self, reader: &mut Reader, out: &mut [Vec2]) {
        self.fill(reader, self.position + out.len() as u64);
        for frame in out {
            *frame = self.frame(0);
            self.position += 1;
        }
    }

    /// The step is below 2 here, so all that `out` needs fits in the ring at once.
    fn interpolate(&mut self, reader: &mut Reader, step: f64, out: &mut [Vec2]) {
        let span = (step * out.len() as f64) as u64 + 1;
        self.fill(reader, self.position + span + 2);
        let (mut offset, mut phase) = (0, self.phase);
        for frame in out {
            let nearest = [-1, 0, 1, 2].map(|it| self.frame(offset + it));
            *frame = spline(nearest, phase as f32);
            phase += step;
            while phase >= 1.0 {
                phase -= 1.0;
                offset += 1;
            }
        }
        self.position += offset as u64;
        self.phase = phase;
    }

    fn filter(&mut self, reader: &mut Reader, step: f64, out: &mut [Vec2]) {
        let (stretch, table) = (step.min(WIDEST_STEP), &SINC[..]);
        let ahead = (stretch * REACH as f64) as u64 + 1;
        for frame in out {
            self.fill(reader, self.position + ahead);
            *frame = self.sinc(stretch, table);
            let place = self.phase + step;
            self.position += place as u64;
            self.phase = place - (place as u64) as f64;
        }
    }

    /// Reads up to and including the frame `last`.
    #[inline]
    fn fill(&mut self, reader: &mut Reader, last: u64) {
        while self.filled <= last {
            let next = self.length.is_none().then(|| reader.next()).flatten();
            if next.is_none() {
                self.length.get_or_insert(self.filled);
            }
            self.ring[self.filled as usize % RING] = next.map_or(Vec2::ZERO, Vec2::from);
            self.filled += 1;
        }
    }

    #[inline]
    fn frame(&self, offset: isize) -> Vec2 {
        self.ring[(self.position as usize).wrapping_add_signed(offset) % RING]
    }

    /// The mean of the frames under the sinc, when that is widened by `stretch`.
    fn sinc(&self, stretch: f64, table: &[f32]) -> Vec2 {
        // Places in the table have 16 bits of fraction, and are rounded to the nearest entry.
        let stride = f64::from((DETAIL as u32) << 16) / stretch;
        let side = |mut offset: isize, direction: isize, distance: f64| {
            let (mut sum, mut weights) = (Vec2::ZERO, 0.0);
            let (mut place, stride) = ((distance * stride) as usize + (1 << 15), stride as usize);
            while let Some(weight) = table.get(place >> 16) {
                sum += self.frame(offset) * *weight;
                weights += weight;
                offset += direction;
                place += stride;
            }
            (sum, weights)
        };
        let (before, weights_before) = side(0, -1, self.phase);
        let (after, weights_after) = side(1, 1, 1.0 - self.phase);
        (before + after) / (weights_before + weights_after)
    }
}

/// A Catmull-Rom spline through four frames, `t` of the way from the second to the third.
#[inline]
fn spline([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    let cubic = (d - a) + 3.0 * (b - c);
    let square = 2.0 * a - 5.0 * b + 4.0 * c - d;
    b + 0.5 * t * ((c - a) + t * (square + t * cubic))
}

impl fmt::Debug for Resampler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resampler").finish_non_exhaustive()
    }
}
