//! A set of body slots, a bit for each, so that going through it goes through memory in order.

/// Slots in a word of the set.
pub(crate) const CHUNK: usize = u64::BITS as usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct SlotSet {
    words: Vec<u64>,
    len: usize,
}

impl SlotSet {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The bits of each chunk of slots.
    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn contains(&self, slot: usize) -> bool {
        self.words[slot / CHUNK] & bit(slot) != 0
    }

    /// In rising order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(chunk, word)| slots_in(chunk, *word))
    }

    /// Makes room for at least the slots below `room`.
    pub(crate) fn grow(&mut self, room: usize) {
        let words = self.words.len().max(room.div_ceil(CHUNK));
        self.words.resize(words, 0);
    }

    /// Says whether that was a change.
    pub(crate) fn set(&mut self, slot: usize, member: bool) -> bool {
        let changes = self.contains(slot) != member;
        if changes {
            self.words[slot / CHUNK] ^= bit(slot);
            self.len = if member { self.len + 1 } else { self.len - 1 };
        }
        changes
    }

    /// Leaves no members, and no room.
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Replaces the members with `slots`, which are different and below `room`.
    #[inline]
    pub(crate) fn refill(&mut self, room: usize, slots: impl Iterator<Item = usize>) {
        self.clear();
        self.grow(room);
        let words = &mut self.words[..];
        self.len = slots.fold(0, |len, slot| {
            words[slot / CHUNK] |= bit(slot);
            len + 1
        });
    }

    /// Allocates only to grow.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.len = source.len;
    }
}

/// The bit of `slot` in its chunk's word.
#[inline]
pub(crate) fn bit(slot: usize) -> u64 {
    1 << (slot % CHUNK)
}

/// The slots of `chunk` whose bit is set in `word`.
#[inline]
pub(crate) fn slots_in(chunk: usize, mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(chunk * CHUNK + lowest)
    })
}
