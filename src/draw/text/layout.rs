//! Lays a paragraph out as rows of glyphs. Distances are in line heights, with y down.

use std::ops::Range;

use super::font::FontList;
use super::shaped::Shaped;
#[cfg(not(feature = "shaping"))]
use super::unshaped::{self as runs, Run, Shaper};
use super::wrap::{self, SOFT_HYPHEN, Span, Widths};
#[cfg(feature = "shaping")]
use super::{
    runs::{self, Run},
    shaper::Shaper,
};
use crate::math::{Vec2, vec2};

/// What a layout depends on besides its text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format<'a> {
    pub fonts: &'a FontList,
    pub wrap: Option<f32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    /// An index into the list of fonts.
    pub font: u32,
    pub id: u32,
    /// From the left end of its row's baseline.
    pub place: Vec2,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub glyphs: Range<usize>,
    pub width: f32,
}

/// The rows of many paragraphs, and their glyphs.
#[derive(Debug)]
pub(super) struct Page {
    pub rows: Vec<Row>,
    pub glyphs: Vec<Glyph>,
}

/// Scratch space, so that text which changes each frame allocates nothing.
#[derive(Default)]
pub(super) struct Typesetter {
    shaper: Shaper,
    text: String,
    runs: Vec<Run>,
    shown: Vec<Run>,
    pens: Vec<f64>,
    rows: Vec<Span>,
}

impl Typesetter {
    /// Adds at least one row to `page`.
    pub(super) fn lay_out(&mut self, paragraph: &str, format: Format<'_>, page: &mut Page) {
        self.text.clear();
        (self.text).extend(paragraph.split(char::is_control));
        runs::split(&self.text, format.fonts, &mut self.runs);
        self.rows.clear();
        match format.wrap {
            Some(width) => {
                self.measure(format.fonts);
                let mut hyphen = 0.0;
                if self.text.contains(SOFT_HYPHEN) {
                    shape_hyphen(&mut self.shaper, format.fonts, |_, shaped| {
                        hyphen += f64::from(shaped.advance)
                    });
                }
                let widths = Widths {
                    pens: &self.pens,
                    hyphen,
                    row: width,
                };
                wrap::rows(&self.text, widths, &mut self.rows);
            }
            None => self.rows.push(Span {
                bytes: 0..self.text.len(),
                is_hyphenated: false,
            }),
        }
        // Each row is shaped by itself, since a break undoes kerning and ligatures across it.
        for row in &self.rows {
            runs::arrange(&self.runs, &row.bytes, &mut self.shown);
            let (first, mut pen) = (page.glyphs.len(), 0.0);
            let mut add = |font: usize, shaped: Shaped| {
                page.glyphs.push(Glyph {
                    font: font as u32,
                    id: shaped.id,
                    place: vec2(pen as f32, 0.0) + shaped.offset,
                });
                pen += f64::from(shaped.advance);
            };
            for run in &self.shown {
                let has_hyphen = row.is_hyphenated && run.bytes.end == row.bytes.end;
                if has_hyphen && run.is_rtl() {
                    shape_hyphen(&mut self.shaper, format.fonts, &mut add);
                }
                (self.shaper).shape(&self.text, run, format.fonts, |shaped| {
                    add(run.font, shaped)
                });
                if has_hyphen && !run.is_rtl() {
                    shape_hyphen(&mut self.shaper, format.fonts, &mut add);
                }
            }
            page.rows.push(Row {
                glyphs: first..page.glyphs.len(),
                width: pen as f32,
            });
        }
    }

    /// Finds the width of the text before each byte.
    fn measure(&mut self, fonts: &FontList) {
        self.pens.clear();
        self.pens.resize(self.text.len() + 1, 0.0);
        for run in &self.runs {
            self.shaper.shape(&self.text, run, fonts, |shaped| {
                self.pens[shaped.byte + 1] += f64::from(shaped.advance);
            });
        }
        for byte in 1..self.pens.len() {
            self.pens[byte] += self.pens[byte - 1];
        }
    }
}

/// Gives the glyph that shows a soft hyphen, and the index of its font.
fn shape_hyphen(shaper: &mut Shaper, fonts: &FontList, mut emit: impl FnMut(usize, Shaped)) {
    let run = Run::of_symbol("-", fonts);
    shaper.shape("-", &run, fonts, |shaped| emit(run.font, shaped));
}

#[cfg(all(test, feature = "shaping"))]
mod tests {
    use super::super::font::Font;
    use super::*;

    fn installed(path: &str) -> Font {
        let bytes = std::fs::read(format!("/usr/share/fonts/truetype/{path}"));
        Font::from_bytes(bytes.expect("scripts/test installs the fonts")).unwrap()
    }

    /// Each row as the characters whose glyphs it shows, from left to right. Unicode has a
    /// character for each joined form of an Arabic letter, which shaping does not go by.
    fn shown(text: &str, wrap: Option<f32>) -> Vec<String> {
        let fonts = &FontList {
            first: installed("dejavu/DejaVuSans.ttf"),
            fallbacks: vec![installed("wqy/wqy-microhei.ttc")],
        };
        let (rows, glyphs) = Default::default();
        let mut page = Page { rows, glyphs };
        Typesetter::default().lay_out(text, Format { fonts, wrap }, &mut page);
        let character = |glyph: &Glyph| {
            let mut all = fonts.get(glyph.font as usize).tables().charmap().unicodes();
            let found = all.find(|(_, id)| id.to_u32() == glyph.id);
            found.and_then(|(code, _)| char::from_u32(code)).unwrap()
        };
        let row = |row: &Row| page.glyphs[row.glyphs.clone()].iter().map(character);
        page.rows.iter().map(row).map(String::from_iter).collect()
    }

    /// Beh, yeh and teh; and their final, medial and initial forms, from left to right.
    const HOUSE: &str = "\u{628}\u{64a}\u{62a}";
    const JOINED: &str = "\u{fe96}\u{fef4}\u{fe91}";

    #[test]
    fn arabic_is_joined_and_reads_leftwards_around_latin_and_digits() {
        assert_eq!(shown(HOUSE, None), [JOINED]);
        assert_eq!(
            shown(&format!("go {HOUSE} 12 now"), None),
            [format!("go 12 {JOINED} now")]
        );
        assert_eq!(
            shown(&format!("{HOUSE} (ab 12)!"), None),
            [format!("!(ab 12) {JOINED}")]
        );
    }

    #[test]
    fn a_leftward_paragraph_wraps_in_the_order_of_reading() {
        assert_eq!(
            shown(&format!("{HOUSE} 1 222222"), Some(3.5)),
            [format!("1 {JOINED}"), "222222".to_owned()]
        );
    }

    #[test]
    fn a_hyphen_stands_where_the_reading_of_its_row_ends() {
        let ends = |text: &str| shown(text, Some(1.7))[0].replace(' ', "");
        assert_eq!(ends("ab\u{ad}cde"), "ab-");
        assert_eq!(
            ends("\u{631}\u{632}\u{ad}\u{62f}\u{630}\u{648}"),
            "-\u{632}\u{631}"
        );
    }

    #[test]
    fn accents_compose_and_each_character_comes_from_a_font_that_has_it() {
        assert_eq!(shown("e\u{301}\t你好 b", None), ["é你好 b"]);
    }
}
