//! Chooses where a paragraph breaks: each row takes as many words as fit.

use std::ops::Range;

use unicode_linebreak::linebreaks;
use unicode_segmentation::UnicodeSegmentation;

/// Text that is wrapped to its own measured width must not break for the sake of rounding.
const SLACK: f64 = 1.0 + 1e-5;

pub(super) const SOFT_HYPHEN: char = '\u{ad}';

/// The part of a paragraph that one row shows.
#[derive(Clone, Debug)]
pub(super) struct Span {
    /// Without the spaces at its end.
    pub bytes: Range<usize>,
    /// It breaks at a soft hyphen, which is then shown.
    pub is_hyphenated: bool,
}

/// The widths that decide where a paragraph breaks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths<'a> {
    /// That of the text before each byte, and last that of it all.
    pub pens: &'a [f64],
    pub hyphen: f64,
    pub row: f32,
}

/// Adds at least one row to `rows`.
pub(super) fn rows(text: &str, widths: Widths<'_>, rows: &mut Vec<Span>) {
    let pens = widths.pens;
    let trimmed = |start: usize, end: usize| start..start + text[start..end].trim_end().len();
    let fits = |start: usize, pen: f64| pen - pens[start] <= f64::from(widths.row) * SLACK;
    let is_soft = |end: usize| end < text.len() && text[..end].ends_with(SOFT_HYPHEN);
    let span = |start: usize, end: usize, is_hyphenated: bool| Span {
        bytes: trimmed(start, end),
        is_hyphenated,
    };
    // Where the pen is at the end of a row whose last word this is.
    let pen_after = |word: usize, end: usize| {
        pens[trimmed(word, end).end] + if is_soft(end) { widths.hyphen } else { 0.0 }
    };
    let (mut start, mut word) = (0, 0);
    let mut ends = linebreaks(text).map(|(end, _)| end).peekable();
    while let Some(end) = ends.next() {
        let (ink, mut pen) = (trimmed(word, end), pen_after(word, end));
        if let Some(&next) = ends.peek().filter(|_| is_soft(end)) {
            // The rest of the word may be narrower than the hyphen.
            pen = pen.min(pen_after(end, next));
        }
        if !ink.is_empty() && !fits(start, pen) {
            // An indent stays with its word.
            if !trimmed(start, word).is_empty() {
                rows.push(span(start, word, is_soft(word)));
                start = word;
            }
            // A word that is too long by itself is cut between letters.
            let letters = text[ink].trim_end_matches(SOFT_HYPHEN);
            for (offset, letter) in letters.grapheme_indices(true) {
                let (at, is_last) = (word + offset, offset + letter.len() == letters.len());
                let pen = if is_last {
                    pen
                } else {
                    pens[at + letter.len()]
                };
                if at > start && !fits(start, pen) {
                    rows.push(span(start, at, false));
                    start = at;
                }
            }
        }
        word = end;
    }
    rows.push(span(start, text.len(), false));
}

#[cfg(test)]
mod tests {
    use super::{SOFT_HYPHEN, Span, Widths};

    /// Wraps to `width` characters.
    fn wrapped(text: &str, width: f32) -> Vec<String> {
        let shown = |part: &str| part.replace(SOFT_HYPHEN, "");
        let before = |byte| {
            shown(&text[..text.ceil_char_boundary(byte)])
                .chars()
                .count() as f64
        };
        let pens: Vec<f64> = (0..=text.len()).map(before).collect();
        let (mut rows, pens) = (Vec::new(), &pens[..]);
        super::rows(
            text,
            Widths {
                pens,
                hyphen: 1.0,
                row: width,
            },
            &mut rows,
        );
        let row = |row: Span| shown(&text[row.bytes]) + if row.is_hyphenated { "-" } else { "" };
        rows.into_iter().map(row).collect()
    }

    #[test]
    fn a_soft_hyphen_takes_room_only_at_the_end_of_a_row() {
        let text = "a ta\u{ad}ble\u{ad}cloth";
        assert_eq!(wrapped(text, 12.0), ["a tablecloth"]);
        assert_eq!(wrapped(text, 8.0), ["a table-", "cloth"]);
        assert_eq!(wrapped(text, 7.0), ["a ta-", "ble-", "cloth"]);
        assert_eq!(wrapped("abcd\u{ad}ef", 4.0), ["abc", "def"]);
        assert_eq!(wrapped("ab\u{ad} cd\u{ad}", 2.0), ["ab", "cd"]);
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
