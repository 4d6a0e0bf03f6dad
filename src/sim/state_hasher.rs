//! The hash of a game's own state, by 64-bit FNV-1a. Recordings store it, so it must never change.

use std::fmt;
use std::hash::Hasher;

use fnv::FnvHasher;

/// What [`Game::hash_state`](crate::Game::hash_state) writes to. Lengths and `usize`s count as 64
/// bits, so that a recording from a 32-bit machine has the same hashes.
///
/// Hash a float by its `to_bits`. A slice of `usize` reaches a hasher as raw bytes, so hash its
/// items one by one.
pub struct StateHasher {
    hasher: FnvHasher,
    is_used: bool,
}

impl StateHasher {
    /// `None` if `write` adds nothing.
    pub(super) fn hash_of(write: impl FnOnce(&mut Self)) -> Option<u64> {
        let mut hasher = Self {
            hasher: FnvHasher::default(),
            is_used: false,
        };
        write(&mut hasher);
        hasher.is_used.then(|| hasher.finish())
    }
}

impl Hasher for StateHasher {
    fn finish(&self) -> u64 {
        self.hasher.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.is_used = true;
        self.hasher.write(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_isize(&mut self, number: isize) {
        self.write_i64(number as i64);
    }
}

impl fmt::Debug for StateHasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StateHasher({:016x})", self.finish())
    }
}
