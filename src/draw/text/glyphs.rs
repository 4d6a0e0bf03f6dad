//! Lists the glyphs of a text that are in view, and keeps their images.

use rustc_hash::FxHashMap;

use super::font::FontList;
use super::layout::Glyph;
use super::layout_cache::LayoutCache;
use super::outline;
use super::style::{Align, SizeUnit, TextStyle};
use crate::draw::basis::Basis;
use crate::graphics::{Color, Image, Sampling};
use crate::math::{Affine2, Rect, Vec2, vec2};
use crate::raster::draw_list::{DrawList, Primitive};

/// Larger text is magnified from glyphs of this many pixels.
const LARGEST_GLYPH: f32 = 256.0;
/// The same for crisp text with an em, which may be a pixel font that magnifying would blur.
const LARGEST_CRISP_EM: f32 = 1024.0;
/// Zooming makes ever new sizes, so the cache is emptied when it holds this many.
const MOST_GLYPHS: usize = 1 << 14;
const MOST_GLYPH_PIXELS: usize = 1 << 24;
/// How far ink may reach from its pen, in line heights: a long ligature, and a stack of marks.
const REACH: Vec2 = vec2(8.0, 2.0);
/// In line heights.
const WIDEST_OUTLINE: f32 = 0.25;
/// An outline's width is rounded up to so many parts of a pixel, so that zooming makes few images.
const BORDER_STEPS: f32 = 4.0;

/// Its image and that image's offset from the pen, unless it is blank.
type GlyphImage = Option<(Image, Vec2)>;

#[derive(Debug, Default)]
pub(in crate::draw) struct GlyphCache {
    /// By font, glyph, and the bits of the scale and of the outline's width.
    pictures: FxHashMap<(u64, u32, u32, u32), GlyphImage>,
    pixels: usize,
}

/// How one text lies on the surface.
#[derive(Clone, Copy)]
struct Pen {
    top: Vec2,
    /// One line height along the text, in pixels.
    along: Vec2,
    /// The same for one pixel of a glyph's image.
    texel: Vec2,
    /// The line height, in pixels, at which the images are made.
    drawn_size: f32,
    crisp: bool,
    /// By how many pixels of an image its glyphs are widened all round.
    border: f32,
    color: Color,
    surface: Vec2,
}

impl GlyphCache {
    /// Draws `text` from the origin of `basis`. `crisp` text is moved to whole pixels, unless it is
    /// turned; other text glides.
    pub(in crate::draw) fn push(
        &mut self,
        text: &str,
        style: &TextStyle,
        basis: &Basis,
        crisp: bool,
        list: &mut DrawList,
    ) {
        let Some(pen) = Pen::new(style, basis, crisp) else {
            return;
        };
        // All outlines go first, or each would cut into the letter before it.
        if let Some((width, color)) = style.outline {
            let pixels = (width / style.line_height()).min(WIDEST_OUTLINE) * pen.drawn_size;
            let border = (pixels * BORDER_STEPS).ceil() / BORDER_STEPS;
            self.write(
                text,
                style,
                &Pen {
                    border,
                    color,
                    ..pen
                },
                list,
            );
        }
        self.write(text, style, &pen, list);
    }

    fn write(&mut self, text: &str, style: &TextStyle, pen: &Pen, list: &mut DrawList) {
        let Some(format) = style.format() else {
            return;
        };
        let view = pen.view();
        let indent = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let ascent = format.fonts.ascent();
        // Unless the text wraps, each line is one row.
        let above = format.wrap.map_or((view.min.y - ascent) as usize, |_| 0);
        let (mut row_count, text) = skip_lines(text, above);
        let baseline = |row: usize| ascent + row as f32;
        LayoutCache::with(|layouts| {
            for paragraph in text.lines() {
                let first = row_count;
                if baseline(first) > view.max.y {
                    return;
                }
                if baseline(first) < view.min.y {
                    let rows = format
                        .wrap
                        .map_or(1, |_| layouts.size(paragraph, format).rows);
                    row_count += rows as usize;
                    if baseline(row_count - 1) < view.min.y {
                        continue;
                    }
                }
                let (rows, glyphs) = layouts.rows(paragraph, format);
                row_count = first + rows.len();
                for (number, row) in (first..).zip(rows) {
                    let start = vec2(-indent * row.width, baseline(number));
                    if !(view.min.y..=view.max.y).contains(&start.y) {
                        continue;
                    }
                    for glyph in &glyphs[row.glyphs.clone()] {
                        let place = start + glyph.place;
                        if (view.min.x..=view.max.x).contains(&place.x)
                            && let Some(picture) = self.picture(format.fonts, glyph, pen)
                        {
                            list.push(pen.primitive(picture, start, glyph.place), pen.color);
                        }
                    }
                }
            }
        });
    }

    fn picture(&mut self, fonts: &FontList, glyph: &Glyph, pen: &Pen) -> &GlyphImage {
        if self.pictures.len() > MOST_GLYPHS || self.pixels > MOST_GLYPH_PIXELS {
            self.pictures.clear();
            self.pixels = 0;
        }
        let index = glyph.font as usize;
        let (font, scale) = (fonts.get(index), fonts.unit(index) * pen.drawn_size);
        let key = (font.id(), glyph.id, scale.to_bits(), pen.border.to_bits());
        self.pictures.entry(key).or_insert_with(|| {
            let picture = outline::picture(font, glyph.id, scale, pen.border);
            self.pixels += (picture.as_ref()).map_or(0, |(image, _)| image.pixels().len());
            picture
        })
    }
}

/// Skips whole lines, at most `count` and nearly as many. Returns how many, and the rest.
fn skip_lines(text: &str, count: usize) -> (usize, &str) {
    let (mut skipped, mut bytes) = (0, 0);
    // Counting a short stretch in bytes vectorises, and looking for each line's end does not.
    for stretch in text.as_bytes().as_chunks::<192>().0 {
        let ends = (stretch.iter()).fold(0_u8, |ends, byte| ends + u8::from(*byte == b'\n'));
        if skipped + usize::from(ends) > count {
            break;
        }
        (skipped, bytes) = (skipped + usize::from(ends), bytes + stretch.len());
    }
    let last_end = text.as_bytes()[..bytes]
        .iter()
        .rposition(|byte| *byte == b'\n');
    (skipped, &text[last_end.map_or(0, |end| end + 1)..])
}

impl Pen {
    /// `None` if the text is too small to see, or a number is not finite.
    fn new(style: &TextStyle, basis: &Basis, crisp: bool) -> Option<Self> {
        let (size, given) = (style.line_height() * basis.scale, style.size * basis.scale);
        let crisp = crisp && basis.x == Vec2::X;
        let largest = match style.unit {
            SizeUnit::Em if crisp => LARGEST_CRISP_EM,
            _ => LARGEST_GLYPH,
        };
        // Whichever size was given is a whole number of pixels in the images.
        let drawn_size = given.round().clamp(1.0, largest) * (style.line_height() / style.size);
        let crisp = crisp && given <= largest;
        (size >= 1.0 && size.is_finite() && basis.origin.is_finite()).then_some(Self {
            top: basis.origin,
            along: basis.x * size,
            texel: basis.x * if crisp { 1.0 } else { size / drawn_size },
            drawn_size,
            crisp,
            border: 0.0,
            color: style.color,
            surface: basis.surface,
        })
    }

    /// Where a glyph's pen must be for it to show, in line heights from the text's top.
    fn view(&self) -> Rect {
        let inverse = vec2(self.along.x, -self.along.y) / self.along.length_squared();
        let local = |share: Vec2| inverse.rotate(self.surface * share - self.top);
        let diagonal = Rect::new(local(Vec2::ZERO), local(Vec2::ONE));
        let view = diagonal.union(Rect::new(local(Vec2::X), local(Vec2::Y)));
        Rect::new(view.min - REACH, view.max + REACH)
    }

    /// `row` is the left end of a baseline, and `place` is measured from there.
    fn primitive(&self, (image, offset): &(Image, Vec2), row: Vec2, place: Vec2) -> Primitive {
        let corner = if self.crisp {
            // Were the sum rounded, letters of a row that starts at half a pixel would go either way.
            let start = (self.top + self.along.rotate(row)).round();
            start + self.along.rotate(place).round() + *offset
        } else {
            self.top + self.along.rotate(row + place) + self.texel.rotate(*offset)
        };
        Primitive::Image {
            image: image.clone(),
            region: image.whole(),
            to_screen: Affine2::from_cols(self.texel, self.texel.perp(), corner),
            sampling: Sampling::Bilinear,
            smooth_edges: !self.crisp,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::basis::Space;
    use crate::math::Pose;

    #[test]
    fn skipping_stops_at_the_start_of_a_line_and_never_too_late() {
        let line = |number: usize| "é".repeat(number * number % 150) + ["\n", "\r\n"][number % 2];
        let text = String::from_iter((0..300).map(line));
        for count in 0..310 {
            let (skipped, rest) = skip_lines(&text, count);
            assert!((count.min(300).saturating_sub(20)..=count).contains(&skipped));
            assert!(rest.lines().eq(text.lines().skip(skipped)), "{count}");
        }
    }

    #[test]
    fn lines_that_are_out_of_view_are_neither_shaped_nor_listed() {
        let text: String = (0..10_000).map(|line| format!("{line:04}\n")).collect();
        let (scale, surface) = (1.0, vec2(100.0, 100.0));
        let basis = Space::Screen { scale, surface }.basis(Pose::from(vec2(0.0, -50_000.0)).into());
        let (mut cache, mut list) = (GlyphCache::default(), DrawList::default());
        let style = TextStyle::new(10.0, Color::BLACK);
        cache.push(&text, &style, &basis, true, &mut list);
        // Ten lines are in view, and two on each side may reach into it.
        assert_eq!(LayoutCache::with(|cache| cache.paragraph_count()), 14);
        assert_eq!(list.items().len(), 14 * 4);
    }
}
