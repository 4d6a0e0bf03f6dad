//! Keeps laid-out paragraphs, so that text is shaped when it changes and not each frame.
//!
//! All its room is reserved at once, and it is emptied when full, so it never allocates again.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::{Format, Glyph, Page, Row, Typesetter};

const MOST_GLYPHS: usize = 1 << 17;
const MOST_ROWS: usize = 1 << 13;
/// A size is all that is needed of a paragraph above the view, so many more of those are kept.
const MOST_SIZES: usize = 50_000;

/// In line heights.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub width: f32,
    pub rows: u32,
}

pub(super) struct LayoutCache {
    typesetter: Typesetter,
    page: Page,
    /// The rows of `page` that each paragraph has, by its [`key`].
    paragraphs: FxHashMap<u64, Range<usize>>,
    sizes: FxHashMap<u64, Size>,
}

impl LayoutCache {
    /// Lends this thread's cache. A style measures text with no renderer at hand, and drawing
    /// should not shape that text again.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static CACHE: RefCell<LayoutCache> = RefCell::new(LayoutCache::new()));
        CACHE.with_borrow_mut(work)
    }

    fn new() -> Self {
        Self {
            typesetter: Typesetter::default(),
            page: Page {
                rows: Vec::with_capacity(MOST_ROWS),
                glyphs: Vec::with_capacity(MOST_GLYPHS),
            },
            paragraphs: FxHashMap::with_capacity_and_hasher(MOST_ROWS, FxBuildHasher),
            sizes: FxHashMap::with_capacity_and_hasher(MOST_SIZES, FxBuildHasher),
        }
    }

    /// The rows of `paragraph`, and the glyphs that they point into.
    pub(super) fn rows(&mut self, paragraph: &str, format: Format<'_>) -> (&[Row], &[Glyph]) {
        let key = key(paragraph, format);
        let rows = self.paragraphs.get(&key).cloned().unwrap_or_else(|| {
            self.make_room(paragraph.len());
            let first = self.page.rows.len();
            self.typesetter.lay_out(paragraph, format, &mut self.page);
            self.paragraphs.insert(key, first..self.page.rows.len());
            first..self.page.rows.len()
        });
        (&self.page.rows[rows], &self.page.glyphs)
    }

    pub(super) fn size(&mut self, paragraph: &str, format: Format<'_>) -> Size {
        let key = key(paragraph, format);
        if let Some(size) = self.sizes.get(&key) {
            return *size;
        }
        let (rows, _) = self.rows(paragraph, format);
        let size = Size {
            width: rows.iter().map(|row| row.width).fold(0.0, f32::max),
            rows: rows.len() as u32,
        };
        if self.sizes.len() == MOST_SIZES {
            self.sizes.clear();
        }
        self.sizes.insert(key, size);
        size
    }

    /// A paragraph seldom has more glyphs or rows than bytes. One that is larger than the whole
    /// cache stays until the next is laid out.
    fn make_room(&mut self, bytes: usize) {
        let Page { rows, glyphs } = &mut self.page;
        let new_rows = bytes.min(MOST_ROWS / 4);
        if glyphs.len() + bytes > MOST_GLYPHS || rows.len() + new_rows >= MOST_ROWS {
            self.paragraphs.clear();
            rows.clear();
            rows.shrink_to(MOST_ROWS);
            glyphs.clear();
            glyphs.shrink_to(MOST_GLYPHS);
        }
    }
}

/// Stands for the text, which is not kept: with 64 well-mixed bits, no two in the cache agree.
fn key(paragraph: &str, format: Format<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (paragraph, format.wrap.map(f32::to_bits)).hash(&mut hasher);
    for font in format.fonts.iter() {
        font.id().hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
impl LayoutCache {
    pub(super) fn paragraph_count(&self) -> usize {
        self.paragraphs.len()
    }
}

#[cfg(test)]
mod tests {
    use super::super::font::FontList;
    use super::*;

    #[test]
    fn ever_new_text_takes_no_more_room_and_is_laid_out_right() {
        let (mut cache, fonts) = (LayoutCache::new(), &FontList::default());
        let format = Format { fonts, wrap: None };
        let room = |cache: &LayoutCache| {
            let Page { rows, glyphs } = &cache.page;
            let maps = (cache.paragraphs.capacity(), cache.sizes.capacity());
            (rows.capacity(), glyphs.capacity(), maps)
        };
        let (at_first, digit) = (room(&cache), cache.size("0", format).width);
        for number in 0..MOST_SIZES + 100 {
            let text = number.to_string().repeat(1 + number / 45_000 * 9);
            let width = cache.size(&text, format).width;
            assert!((width / digit - text.len() as f32).abs() < 1e-3);
        }
        assert_eq!(room(&cache), at_first);
    }
}
