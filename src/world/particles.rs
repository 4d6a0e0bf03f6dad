//! Starting particles, and forgetting those that have gone. The physics never sees them.

use std::time::Duration;

use super::World;
use super::state::{Emitter, Stream};
use crate::error::Result;
use crate::graphics::{Emission, Particles};
use crate::math::{Pose, check};

const MOST_PARTICLES: u32 = 100_000;
const MOST_EMISSIONS: usize = 8192;
/// A frame shows an instant somewhat before its snapshot, when an emission may not yet have ended.
const KEPT_AFTER_END: Duration = Duration::from_millis(100);

impl World {
    /// Throws `count` particles at once, from a point or a pose. They are no part of the physics, of
    /// its hash or of [`rng`](Self::rng). Beyond 100,000 in a world, the oldest give way.
    ///
    /// # Errors
    /// `count` is over 100,000, or a value is not finite or is out of range.
    pub fn burst(&mut self, kind: &Particles, at: impl Into<Pose>, count: u32) -> Result<()> {
        let mut emission = self.emission(kind, at.into())?;
        emission.count = check::within("the number of particles", count, 0..=MOST_PARTICLES)?;
        self.emitter
            .add(emission, &mut self.writer.snapshot.emissions);
        Ok(())
    }

    /// Throws particles evenly through this tick, at `per_second`. Call it in each tick for as long
    /// as the stream runs.
    ///
    /// # Errors
    /// The rate is negative, or a value is not finite or is out of range.
    pub fn stream(&mut self, kind: &Particles, at: impl Into<Pose>, per_second: f32) -> Result<()> {
        let per_second = check::not_negative("the particles a second", per_second)?;
        let emission = self.emission(kind, at.into())?;
        if self.emitter.streams.len() < MOST_EMISSIONS {
            self.emitter.streams.push(Stream {
                emission,
                per_second,
            });
        }
        Ok(())
    }

    /// Runs this tick's streams, now that it is known to have lasted `dt`.
    pub(super) fn advance_particles(&mut self, dt: Duration) {
        let (now, emitter) = (self.time(), &mut self.emitter);
        let emissions = &mut self.writer.snapshot.emissions;
        let mut streams = std::mem::take(&mut emitter.streams);
        for stream in streams.drain(..).filter(|it| it.per_second > 0.0) {
            let (mut emission, rate) = (stream.emission, stream.per_second);
            // A slow stream must not let the run go idle between two of its particles.
            emitter.busy_until = emitter.busy_until.max(now + dt);
            // Counting from time 0 carries the fraction of a particle over to the next tick.
            let born_by = |time: Duration| (time.as_secs_f64() * f64::from(rate)).floor();
            let count = born_by(emission.start + dt) - born_by(emission.start);
            emission.count = (count as u32).min(MOST_PARTICLES);
            emission.span = dt.as_secs_f32();
            emitter.add(emission, emissions);
        }
        emitter.streams = streams;
        let has_gone = |it: &mut Emission| it.end() + dt + KEPT_AFTER_END < now;
        let gone: u32 = emissions.extract_if(.., has_gone).map(|it| it.count).sum();
        emitter.particles -= gone;
    }

    fn emission(&self, kind: &Particles, at: Pose) -> Result<Emission> {
        Emission::new(kind, at, self.snapshot().globals.origin, self.time())
    }
}

impl Emitter {
    fn add(&mut self, mut emission: Emission, emissions: &mut Vec<Emission>) {
        if emission.count == 0 {
            return;
        }
        self.seed = self.seed.wrapping_add(1);
        emission.seed = self.seed;
        self.busy_until = self.busy_until.max(emission.end());
        self.particles += emission.count;
        // Many at a time, so that a flood of bursts does not move the whole list for each.
        let mut oldest = match emissions.len() {
            MOST_EMISSIONS.. => MOST_EMISSIONS / 8,
            _ => 0,
        };
        self.particles -= emissions[..oldest].iter().map(|it| it.count).sum::<u32>();
        while self.particles > MOST_PARTICLES {
            self.particles -= emissions[oldest].count;
            oldest += 1;
        }
        emissions.drain(..oldest);
        emissions.push(emission);
    }
}
