//! Sets of indices, a bit for each. They iterate in rising order, which suits the cache.

/// Indices in a word of a [`BitSet`].
pub(crate) const CHUNK: usize = u64::BITS as usize;

/// The positions of the ones in a word, lowest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    len: usize,
}

impl BitSet {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The bits of each chunk of indices.
    #[inline]
    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.words[index / CHUNK] & bit(index) != 0
    }

    /// In rising order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> + Clone {
        let words = self.words.iter().enumerate();
        words.flat_map(|(chunk, word)| indices_in(chunk, *word))
    }

    /// Makes room for at least the indices below `room`.
    pub(crate) fn grow(&mut self, room: usize) {
        let words = self.words.len().max(room.div_ceil(CHUNK));
        self.words.resize(words, 0);
    }

    /// Allocates now what growing to `room` would.
    pub(crate) fn reserve(&mut self, room: usize) {
        let more = room.div_ceil(CHUNK).saturating_sub(self.words.len());
        self.words.reserve(more);
    }

    /// Adds or removes `index`, and says whether the set changed.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, member: bool) -> bool {
        let changes = self.contains(index) != member;
        if changes {
            self.words[index / CHUNK] ^= bit(index);
            self.len = if member { self.len + 1 } else { self.len - 1 };
        }
        changes
    }

    /// Leaves no members, and no room.
    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Replaces the members with `indices`, which are different and below `room`.
    #[inline]
    pub(crate) fn refill(&mut self, room: usize, indices: impl Iterator<Item = usize>) {
        self.clear();
        self.grow(room);
        let words = &mut self.words[..];
        self.len = indices.fold(0, |len, index| {
            words[index / CHUNK] |= bit(index);
            len + 1
        });
    }

    /// Allocates only to grow.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        self.len = source.len;
    }
}

/// The bit of `index` in its chunk's word.
#[inline]
pub(crate) fn bit(index: usize) -> u64 {
    1 << (index % CHUNK)
}

/// The indices of `chunk` whose bit is set in `word`.
#[inline]
pub(crate) fn indices_in(chunk: usize, word: u64) -> impl Iterator<Item = usize> + Clone {
    Bits(word).map(move |position| chunk * CHUNK + position)
}
