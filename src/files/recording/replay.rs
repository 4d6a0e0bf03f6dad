//! Feeds a recording to a simulation, and compares the hashes.

use super::digest::Digest;
use super::entry::Entry;
use super::header::{Cursor, ENGINE_VERSION};
use super::reader::Recording;
use crate::error::{Error, Result};
use crate::sim::{Game, State, TickInput, TickTiming};
use crate::world::physics_version;

pub(crate) struct Replay {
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

impl Replay {
    /// Fails unless `first` is the state that the recording began with.
    pub(crate) fn start<G: Game>(recording: Recording, first: &State<G>) -> Result<Self> {
        let mut replay = Self {
            cursor: recording.first_entry,
            recording,
            timing: TickTiming::default(),
            tick: 0,
            run_until: 0,
            branch: 0,
            agreed: 0,
            digest: Digest::default(),
            divergence: None,
        };
        replay.follow_branch();
        replay.check(first, false)?;
        Ok(replay)
    }

    /// Fills `input` with that of the next tick. Gives false at the end.
    pub(crate) fn read(&mut self, input: &mut TickInput) -> bool {
        if self.tick == self.last_tick() {
            return false;
        }
        input.clear();
        while self.tick == self.run_until {
            let Some(entry) = self.recording.entry(&mut self.cursor) else {
                return false;
            };
            match entry {
                Entry::Rate(rate) => self.timing.rate = rate,
                Entry::Dt(dt) => self.timing.dt = dt,
                Entry::Event(event) => input.events.push(event),
                Entry::Message(message) => input.messages.push(message),
                Entry::Tick(number) => self.run_until = number,
                _ => {}
            }
        }
        self.tick += 1;
        self.follow_branch();
        input.timing = self.timing;
        true
    }

    pub(crate) fn last_tick(&self) -> u64 {
        self.recording.ticks()
    }

    /// The first tick after `tick` with a press or a command.
    pub(crate) fn next_press(&self, tick: u64) -> Option<u64> {
        let presses = &self.recording.index.presses;
        presses
            .get(presses.partition_point(|at| *at <= tick))
            .copied()
    }

    /// Compares `state` with the recorded one, if its tick has a hash. With `goes_on`, a difference
    /// is only noted.
    pub(crate) fn check<G: Game>(&mut self, state: &State<G>, goes_on: bool) -> Result<()> {
        let tick = state.tick;
        if tick < self.run_until || self.divergence.is_some() {
            return Ok(());
        }
        let (world, mut ahead) = (&state.world, self.cursor);
        let (recorded, actual) = match self.recording.entry(&mut ahead) {
            Some(Entry::Hash(recorded)) => (recorded, world.state_hash()),
            Some(Entry::Digest(recorded)) => (recorded, self.digest.of(world)),
            _ => return Ok(()),
        };
        let (what, recorded, actual) = match self.recording.entry(&mut ahead) {
            Some(Entry::Game(game)) if actual == recorded => (
                "the bodies agree, but the hash of the game's state",
                game,
                state.game_hash().unwrap_or(game),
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

    /// The first difference that `check` let pass.
    pub(crate) fn divergence(&self) -> Option<&Error> {
        self.divergence.as_ref()
    }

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
