//! Feeds a recording to a simulation, and compares the hashes.

use std::sync::Arc;
use std::time::Duration;

use super::digest::Digest;
use super::entry::Entry;
use super::header::{Cursor, ENGINE_VERSION};
use super::reader::Recording;
use crate::error::{Error, Result};
use crate::sim::recording::{Replay, Subject, TickInput, TickTiming};
use crate::sim::{Game, Simulation};
use crate::world::physics_version;

impl<G: Game> Simulation<G> {
    /// Makes every tick from now on take its input and `dt` from `recording`. Step until
    /// [`is_finished`](Self::is_finished); [`Recorder`](crate::Recorder) has an example.
    ///
    /// A step fails with [`Error::Diverged`] at the first checked tick whose state is not the
    /// recorded one, unless the recording is [unchecked](Recording::unchecked).
    ///
    /// # Errors
    /// A tick has already run, or the world is not the one that the recording began with.
    pub fn replay(&mut self, recording: Recording) -> Result<()> {
        if self.ticks() > 0 {
            return Err(Error::invalid("a replay", "must begin before tick 1"));
        }
        let mut replay = Replayer {
            cursor: recording.first_entry,
            recording,
            timing: TickTiming {
                dt: Duration::ZERO,
                rate: self.world().rate(),
            },
            tick: 0,
            run_until: 0,
            branch: 0,
            agreed: 0,
            digest: Digest::default(),
            divergence: None,
        };
        replay.follow_branch();
        replay.check(0, self.subject(), false)?;
        self.replayer = Some(Box::new(replay));
        Ok(())
    }
}

struct Replayer {
    recording: Recording,
    cursor: Cursor,
    timing: TickTiming,
    /// The last tick handed out.
    tick: u64,
    /// The number on the last `tick` line read.
    run_until: u64,
    /// The index of the next branch.
    branch: usize,
    /// The last tick whose hash was right.
    agreed: u64,
    digest: Digest,
    /// The first difference in an unchecked replay.
    divergence: Option<Error>,
}

impl Replay for Replayer {
    fn next(&mut self, input: &mut TickInput) -> Option<TickTiming> {
        if self.tick == self.last_tick() {
            return None;
        }
        while self.tick == self.run_until {
            match self.recording.entry(&mut self.cursor)? {
                Entry::Rate(rate) => self.timing.rate = rate,
                Entry::Dt(dt) => self.timing.dt = dt,
                Entry::Event(event) => input.events.push(event),
                Entry::Message(message) => input.messages.push(Arc::unwrap_or_clone(message)),
                Entry::Tick(number) => self.run_until = number,
                _ => {}
            }
        }
        self.tick += 1;
        self.follow_branch();
        Some(self.timing)
    }

    fn last_tick(&self) -> u64 {
        self.recording.ticks()
    }

    #[cfg(feature = "app")]
    fn ends_in_failure(&self) -> bool {
        self.recording.ends_in_failure()
    }

    fn next_press(&self, tick: u64) -> Option<u64> {
        let presses = &self.recording.index.presses;
        presses
            .get(presses.partition_point(|at| *at <= tick))
            .copied()
    }

    fn check(&mut self, tick: u64, state: Subject<'_>, goes_on: bool) -> Result<()> {
        if tick < self.run_until || self.divergence.is_some() {
            return Ok(());
        }
        let (world, mut ahead) = (state.world, self.cursor);
        let (recorded, actual) = match self.recording.entry(&mut ahead) {
            Some(Entry::Hash(recorded)) => (recorded, world.state_hash()),
            Some(Entry::Digest(recorded)) => (recorded, self.digest.of(world)),
            _ => return Ok(()),
        };
        let (what, recorded, actual) = match self.recording.entry(&mut ahead) {
            Some(Entry::Game(game)) if actual == recorded => (
                "the bodies agree, but the hash of the game's state",
                game,
                state.game.game_hash().unwrap_or(game),
            ),
            _ => ("the hash", recorded, actual),
        };
        if actual == recorded {
            self.agreed = tick;
            return Ok(());
        }
        let hashes = format!("{what} is {actual:016x}, and was {recorded:016x}");
        let detail = format!("{hashes}; {}", self.explain(tick));
        let divergence = Error::Diverged { tick, detail };
        if self.recording.checked && !goes_on {
            return Err(divergence);
        }
        self.divergence = Some(divergence);
        Ok(())
    }

    fn divergence(&self) -> Option<&Error> {
        self.divergence.as_ref()
    }
}

impl Replayer {
    /// Skips what the recorded run later took back.
    fn follow_branch(&mut self) {
        let branch = self.recording.index.branches.get(self.branch);
        if let Some(&(tick, cursor)) = branch.filter(|(tick, _)| *tick == self.tick) {
            (self.cursor, self.run_until, self.branch) = (cursor, tick, self.branch + 1);
        }
    }

    fn explain(&self, tick: u64) -> String {
        let since = match tick {
            0 => "the first world is not the one that was recorded".to_owned(),
            _ => format!("they last agreed at tick {}", self.agreed),
        };
        let physics = self.recording.physics_version();
        let engine = self.recording.engine_version();
        let ours = physics_version();
        if physics != ours {
            format!(
                "{since}. It was recorded with a different physics version: {physics:.60}, \
                 where this is {ours}"
            )
        } else if engine != ENGINE_VERSION {
            format!(
                "{since}. It was recorded with Tickframe {engine:.60}, \
                 and this is {ENGINE_VERSION}"
            )
        } else if tick > 0 {
            format!(
                "{since}. The game or the recording has changed, or a tick depends on something \
                 besides its input, such as a clock, a file or the order of a HashMap"
            )
        } else {
            since
        }
    }
}
