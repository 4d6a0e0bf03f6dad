//! Chooses where a paragraph breaks: each row takes as many words as fit.

use std::ops::Range;

use unicode_linebreak::linebreaks;
use unicode_segmentation::UnicodeSegmentation;

/// Text that is wrapped to its own measured width must not break for the sake of rounding.
const SLACK: f64 = 1.0 + 1e-5;

/// Adds at least one row to `rows`, each without the spaces at its end. `pens` has the width of the
/// text before each byte, and last that of it all.
pub(super) fn rows(text: &str, pens: &[f64], width: f32, rows: &mut Vec<Range<usize>>) {
    let trimmed = |start: usize, end: usize| start..start + text[start..end].trim_end().len();
    let fits = |row: Range<usize>| pens[row.end] - pens[row.start] <= f64::from(width) * SLACK;
    let (mut start, mut word) = (0, 0);
    for (end, _) in linebreaks(text) {
        let ink = trimmed(word, end);
        if !ink.is_empty() && !fits(start..ink.end) {
            // An indent stays with its word.
            if !trimmed(start, word).is_empty() {
                rows.push(trimmed(start, word));
                start = word;
            }
            // A word that is too long by itself is cut between letters.
            for (offset, letter) in text[ink].grapheme_indices(true) {
                let at = word + offset;
                if at > start && !fits(start..at + letter.len()) {
                    rows.push(trimmed(start, at));
                    start = at;
                }
            }
        }
        word = end;
    }
    rows.push(trimmed(start, text.len()));
}

#[cfg(test)]
mod tests {
    /// Wraps to `width` characters.
    fn wrapped(text: &str, width: f32) -> Vec<&str> {
        let before = |byte| text.char_indices().filter(|(at, _)| *at < byte).count() as f64;
        let pens: Vec<f64> = (0..=text.len()).map(before).collect();
        let mut rows = Vec::new();
        super::rows(text, &pens, width, &mut rows);
        rows.into_iter().map(|row| &text[row]).collect()
    }

    #[test]
    fn rows_break_where_unicode_allows() {
        assert_eq!(wrapped("one two   three", 7.0), ["one two", "three"]);
        assert_eq!(wrapped("a well-known b", 8.0), ["a well-", "known b"]);
        assert_eq!(wrapped("at 10\u{a0}km", 6.0), ["at", "10\u{a0}km"]);
        // A row does not begin with a full stop.
        assert_eq!(wrapped("你好世界。再见", 4.0), ["你好世", "界。再见"]);
        assert_eq!(wrapped("", 4.0), [""]);
    }

    #[test]
    fn a_long_word_is_cut_but_never_between_a_letter_and_its_mark() {
        assert_eq!(wrapped("a bcdefg h", 4.0), ["a", "bcde", "fg h"]);
        assert_eq!(wrapped("  abcd", 4.0), ["  ab", "cd"]);
        assert_eq!(wrapped("e\u{301}x", 0.1), ["e\u{301}", "x"]);
    }
}
