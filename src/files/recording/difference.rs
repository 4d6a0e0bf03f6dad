//! Finds where two recordings of one room part ways.

use std::collections::BTreeMap;
use std::fmt;

use super::entry::Entry;
use super::reader::Recording;
use crate::id::BodyId;

/// Where two recordings of one room first differ. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The first tick after which they are known to differ.
    pub tick: u64,
    /// The last tick after which they are known to agree, if there is one.
    pub last_agreed: Option<u64>,
    /// The first body that differs, if the recordings can tell.
    pub body: Option<BodyId>,
    /// Whether what [`Game::hash_state`](crate::Game::hash_state) adds differs.
    pub game_differs: bool,
}

/// All that a recording says of the state after one tick.
#[derive(Default)]
struct Known {
    /// A recording's usual checks.
    hash: Option<u64>,
    game: Option<u64>,
    /// What is kept at a desync: the checksum of all but the bodies, and that of each of those.
    sums: Option<(u64, BTreeMap<BodyId, u64>)>,
}

impl Recording {
    /// Where this recording of a room first differs from another machine's, or `None` if they agree in
    /// every tick that both have checked. After a desync each has a checksum of every body for its last
    /// seconds, so the answer is then exact.
    pub fn first_difference(&self, other: &Self) -> Option<Difference> {
        let (ours, theirs) = (self.known_states(), other.known_states());
        let mut agreed = None;
        for (tick, own) in &ours {
            let Some(other) = theirs.get(tick) else {
                continue;
            };
            let differ = |a: Option<u64>, b: Option<u64>| a.zip(b).map(|(a, b)| a != b);
            let sums = own.sums.as_ref().zip(other.sums.as_ref());
            let in_world = sums.map(|(a, b)| a != b).or(differ(own.hash, other.hash));
            let game_differs = differ(own.game, other.game) == Some(true);
            if game_differs || in_world == Some(true) {
                return Some(Difference {
                    tick: *tick,
                    last_agreed: agreed,
                    body: sums.and_then(|((_, a), (_, b))| first_body(a, b)),
                    game_differs,
                });
            }
            agreed = in_world.map(|_| *tick).or(agreed);
        }
        None
    }

    fn known_states(&self) -> BTreeMap<u64, Known> {
        let mut states = BTreeMap::<u64, Known>::new();
        let (mut cursor, mut present, mut summed) = (self.first_entry, 0, 0);
        while let Some(entry) = self.entry(&mut cursor) {
            match entry {
                Entry::Tick(tick) => present = tick,
                Entry::Back(tick) => {
                    present = tick;
                    states.split_off(&tick);
                }
                Entry::Hash(hash) | Entry::Digest(hash) => {
                    // A large world has digests, but a hash for its last tick.
                    let is_regular = present.is_multiple_of(super::writer::TICKS_PER_HASH);
                    states.entry(present).or_default().hash = is_regular.then_some(hash);
                }
                Entry::Game(hash) => states.entry(present).or_default().game = Some(hash),
                Entry::Sums { tick, world, game } => {
                    summed = tick;
                    let known = states.entry(tick).or_default();
                    (known.sums, known.game) = (Some((world, BTreeMap::new())), Some(game));
                }
                Entry::BodySum(body, sum) => {
                    if let Some((_, bodies)) =
                        states.get_mut(&summed).and_then(|it| it.sums.as_mut())
                    {
                        bodies.insert(body, sum);
                    }
                }
                _ => {}
            }
        }
        states
    }
}

fn first_body(ours: &BTreeMap<BodyId, u64>, theirs: &BTreeMap<BodyId, u64>) -> Option<BodyId> {
    let bodies = ours.keys().chain(theirs.keys());
    bodies
        .filter(|body| ours.get(body) != theirs.get(body))
        .min()
        .copied()
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_exact = self.last_agreed.map_or(0, |agreed| agreed + 1) == self.tick;
        match self.last_agreed {
            Some(agreed) if !is_exact => write!(
                f,
                "they agree at tick {agreed}, and differ by tick {}",
                self.tick
            )?,
            _ => write!(f, "they first differ at tick {}", self.tick)?,
        }
        match (self.body, self.game_differs) {
            (Some(body), true) => write!(f, ", in {body} and in the game's own state"),
            (Some(body), false) => write!(f, ", in {body}"),
            (None, true) => f.write_str(", in the game's own state"),
            (None, false) if is_exact && self.tick > 0 => {
                f.write_str(", in the tiles, the gravity or the random generator")
            }
            (None, false) => Ok(()),
        }
    }
}
