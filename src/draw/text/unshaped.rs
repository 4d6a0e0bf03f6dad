//! What stands in for `runs` and `shaper` without the `shaping` feature: one glyph for each letter,
//! from left to right.
//!
//! A letter that would come out wrong in this way is drawn as the font's box, with a warning.

use std::ops::Range;
use std::sync::Once;

use read_fonts::types::GlyphId;
use unicode_segmentation::UnicodeSegmentation;

use super::font::FontList;
use super::shaped::{Shaped, is_invisible};
use crate::error::warn;
use crate::math::Vec2;

/// One letter, and any invisible characters that follow it.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub bytes: Range<usize>,
    /// An index into the list of fonts.
    pub font: usize,
    glyph: GlyphId,
}

/// Fills `runs` with the letters of `text` that take room.
pub(super) fn split(text: &str, fonts: &FontList, runs: &mut Vec<Run>) {
    runs.clear();
    for (start, letter) in text.grapheme_indices(true) {
        if letter.contains(is_shown) {
            runs.push(Run {
                bytes: start..start + letter.len(),
                ..Run::of_symbol(letter, fonts)
            });
        } else if let Some(last) = runs.last_mut() {
            last.bytes.end = start + letter.len();
        }
    }
}

/// Fills `shown` with those of `runs` that lie in `row`.
pub(super) fn arrange(runs: &[Run], row: &Range<usize>, shown: &mut Vec<Run>) {
    let [first, end] =
        [row.start, row.end].map(|byte| runs.partition_point(|run| run.bytes.start < byte));
    shown.clear();
    shown.extend_from_slice(&runs[first..end]);
}

impl Run {
    pub(super) fn of_symbol(letter: &str, fonts: &FontList) -> Self {
        let (font, glyph) = find_glyph(letter, fonts).unwrap_or_else(|| {
            report(letter);
            (0, GlyphId::NOTDEF)
        });
        Self {
            bytes: 0..letter.len(),
            font,
            glyph,
        }
    }

    pub(super) fn is_rtl(&self) -> bool {
        false
    }
}

#[derive(Default)]
pub(super) struct Shaper;

impl Shaper {
    pub(super) fn shape(
        &mut self,
        _: &str,
        run: &Run,
        fonts: &FontList,
        mut emit: impl FnMut(Shaped),
    ) {
        let metrics = fonts.get(run.font).tables().glyph_metrics();
        emit(Shaped {
            id: run.glyph.to_u32(),
            byte: run.bytes.start,
            offset: Vec2::ZERO,
            advance: metrics.h_advance(run.glyph) * fonts.unit(run.font),
        });
    }
}

/// The index of a font, and its glyph, if one glyph shows `letter` rightly.
fn find_glyph(letter: &str, fonts: &FontList) -> Option<(usize, GlyphId)> {
    let mut parts = letter.chars().filter(|part| is_shown(*part));
    let character = parts.next().filter(|first| stands_alone(*first))?;
    if parts.next().is_some() {
        return None;
    }
    let find = |character: char| {
        let mut fonts = fonts.iter().enumerate();
        fonts.find_map(|(index, font)| Some((index, font.glyph(character)?)))
    };
    find(character).or_else(|| character.is_whitespace().then(|| find(' '))?)
}

fn is_shown(character: char) -> bool {
    !is_invisible(character) || turns_leftwards(character)
}

/// The invisible marks that make text read from right to left.
fn turns_leftwards(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200f}' | '\u{202b}' | '\u{202e}' | '\u{2067}'
    )
}

/// Whether it is known to read rightwards, and to look the same beside any other character.
fn stands_alone(character: char) -> bool {
    match character {
        _ if turns_leftwards(character) => false,
        // Latin, Greek, Cyrillic, Armenian, Georgian, Ethiopic, and the syllabaries of America.
        '\0'..='\u{2ff}' | '\u{370}'..='\u{58f}' | '\u{10a0}'..='\u{10ff}' => true,
        '\u{1200}'..='\u{16ff}' | '\u{1d00}'..='\u{1dbf}' | '\u{1e00}'..='\u{1fff}' => true,
        // Punctuation, symbols and emoji.
        '\u{2000}'..='\u{2bff}' | '\u{2e00}'..='\u{2e7f}' | '\u{1f000}'..='\u{1fbff}' => true,
        // Chinese, Japanese, and the whole syllables of Korean.
        '\u{2e80}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' | '\u{f900}'..='\u{faff}' => true,
        '\u{ff00}'..='\u{ffff}' | '\u{20000}'..='\u{3ffff}' => true,
        // For private use, where fonts keep their icons.
        '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => true,
        _ => false,
    }
}

fn report(letter: &str) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        warn(format_args!(
            "{letter:?} is drawn as a box: it needs Tickframe's `shaping` feature, or a font that has it"
        ));
    });
}

#[cfg(all(test, feature = "shaping"))]
mod tests {
    use super::super::built_in::latin;
    use super::super::font::Font;
    use super::super::{outline, runs, shaper};
    use super::*;

    fn only(first: Font) -> FontList {
        let fallbacks = Vec::new();
        FontList { first, fallbacks }
    }

    fn glyphs(text: &str, fonts: &FontList) -> Vec<Shaped> {
        let (mut runs, mut glyphs) = (Vec::new(), Vec::new());
        split(text, fonts, &mut runs);
        for run in &runs {
            Shaper.shape(text, run, fonts, |glyph| glyphs.push(glyph));
        }
        glyphs
    }

    #[test]
    fn simple_text_comes_out_as_the_full_shaper_makes_it() {
        let text = "Größe: 12\u{a0}m², Ωμέγα, Ёж\u{200d}.";
        // A monospaced font has no kerning.
        let fonts = &only(Font::monospace());
        let (mut runs, mut expected) = (Vec::new(), Vec::new());
        runs::split(text, fonts, &mut runs);
        for run in &runs {
            shaper::Shaper::default().shape(text, run, fonts, |glyph| expected.push(glyph));
        }
        expected.retain(|glyph| glyph.advance > 0.0);
        let facts = |glyphs: Vec<Shaped>| {
            Vec::from_iter(
                glyphs
                    .iter()
                    .map(|it| (it.id, it.byte, it.offset, it.advance)),
            )
        };
        assert_eq!(facts(glyphs(text, fonts)), facts(expected));
    }

    #[test]
    fn what_needs_shaping_is_boxes_even_if_the_font_has_it() {
        let file = std::fs::read("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf");
        let font = Font::from_bytes(file.expect("scripts/test installs the fonts")).unwrap();
        assert!(
            "\u{628}\u{5d0}\u{301}"
                .chars()
                .all(|it| font.glyph(it).is_some())
        );
        let fonts = &only(font);
        let boxes = |text: &str| Vec::from_iter(glyphs(text, fonts).iter().map(|it| it.id == 0));
        assert_eq!(boxes("a\u{628}\u{64a}"), [false, true, true]);
        assert_eq!(boxes("\u{5d0}1"), [true, false]);
        assert_eq!(boxes("e\u{301}é"), [true, false]);
        assert_eq!(boxes("\u{202e}ab"), [true, false, false]);
    }

    #[test]
    fn a_row_has_the_letters_that_start_in_it() {
        let (mut runs, mut row) = (Vec::new(), Vec::new());
        split("aé\u{ad}bc", &FontList::default(), &mut runs);
        arrange(&runs, &(1..6), &mut row);
        assert!(!row.iter().any(Run::is_rtl));
        assert_eq!(
            Vec::from_iter(row.into_iter().map(|run| run.bytes)),
            [1..5, 5..6]
        );
    }

    #[test]
    fn the_latin_fonts_draw_and_space_their_characters_as_the_whole_ones_do() {
        let pairs = [
            (latin::MONOSPACE, Font::monospace()),
            (latin::PROPORTIONAL, Font::default()),
        ];
        for (file, whole) in pairs {
            let subset = Font::from_bytes(file).unwrap();
            assert!("Az~ßŁș€…".chars().all(|it| subset.glyph(it).is_some()));
            assert_eq!(subset.glyph('Ж'), None);
            let line = |font: &Font| font.tables().metrics().h_line();
            assert_eq!(line(&subset), line(&whole));
            for character in ('\0'..'\u{2300}').filter(|it| subset.glyph(*it).is_some()) {
                let [ours, theirs] = [&subset, &whole].map(|font| {
                    let glyph = font.glyph(character).unwrap();
                    let picture = outline::picture(font, glyph.to_u32(), 0.01, 0.0);
                    let picture = picture.map(|(image, corner)| (image.pixels().to_vec(), corner));
                    (picture, font.tables().glyph_metrics().h_advance(glyph))
                });
                assert_eq!(ours, theirs, "{character}");
            }
        }
    }
}
