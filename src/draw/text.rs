//! Fonts, and lines of text as glyph images.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, GlyphId, ScaleFont as _};

use crate::error::{Error, Result};
use crate::graphics::{Color, Image, Sampling};
use crate::math::{Affine2, Vec2, vec2};
use crate::raster::draw_list::{DrawList, Primitive};

/// Larger text is magnified from glyphs of this many pixels.
const LARGEST_GLYPH: f32 = 256.0;
/// Zooming makes ever new sizes, so the cache is emptied when it holds this many.
const MOST_GLYPHS: usize = 4096;
const MOST_GLYPH_PIXELS: usize = 1 << 24;

/// A TrueType or OpenType font. The default is Hack, a monospaced one that is built in.
#[derive(Clone, Debug)]
pub struct Font(Arc<FontArc>);

impl Font {
    /// Reads a font from memory, such as the result of `include_bytes!`.
    ///
    /// # Errors
    /// The bytes are not a TrueType or OpenType font.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let font = FontArc::try_from_vec(bytes.into())
            .map_err(|_| Error::invalid("the font", "is not a TrueType or OpenType font"))?;
        Ok(Self(Arc::new(font)))
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
            let font = FontArc::try_from_slice(epaint_default_fonts::HACK_REGULAR);
            Font(Arc::new(font.expect("the built-in font is valid")))
        });
        BUILT_IN.clone()
    }
}

/// Which part of each line of text is at the point given for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    /// Its start.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// How text is drawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextStyle {
    size: f32,
    color: Color,
    align: Align,
    font: Font,
}

impl TextStyle {
    /// Left-aligned text in the built-in font. `size` is a line's height, in the canvas's units.
    pub fn new(size: f32, color: Color) -> Self {
        Self {
            size,
            color,
            align: Align::default(),
            font: Font::default(),
        }
    }

    /// Aligns each line.
    pub fn align(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// Uses another font.
    pub fn font(mut self, font: &Font) -> Self {
        self.font = font.clone();
        self
    }

    /// The width and height that `text` takes, in the units of the style's size.
    pub fn measure(&self, text: &str) -> Vec2 {
        let widths = text.lines().map(|line| self.lay_out(line, |_, _| {}));
        vec2(widths.fold(0.0, f32::max), text.lines().count() as f32) * self.size
    }

    /// Gives each glyph's distance from the start, and returns the width, in line heights.
    fn lay_out(&self, line: &str, mut place: impl FnMut(GlyphId, f32)) -> f32 {
        let font = self.font.0.as_scaled(1.0);
        let (mut pen, mut previous) = (0.0, None);
        for character in line.chars().filter(|character| !character.is_control()) {
            let glyph = font.glyph_id(character);
            pen += previous.map_or(0.0, |previous| font.kern(previous, glyph));
            place(glyph, pen);
            pen += font.h_advance(glyph);
            previous = Some(glyph);
        }
        pen
    }
}

#[derive(Debug)]
struct Glyph {
    /// Its image and that image's offset from the pen, unless it is blank.
    picture: Option<(Image, Vec2)>,
    /// Keeps the font alive, so that its address in the key is not reused.
    _font: Font,
}

/// Glyphs by font address, glyph and size in pixels.
#[derive(Debug, Default)]
pub(super) struct GlyphCache {
    glyphs: HashMap<(usize, GlyphId, u16), Glyph>,
    pixels: usize,
}

impl GlyphCache {
    /// `top` is in pixels, and `scale` is pixels for each unit of the style's size. `crisp` text
    /// is moved to whole pixels; other text glides.
    pub(super) fn push(
        &mut self,
        text: &str,
        style: &TextStyle,
        (top, scale): (Vec2, f32),
        crisp: bool,
        list: &mut DrawList,
    ) {
        let size = style.size * scale;
        if !(size >= 1.0 && size.is_finite()) {
            return;
        }
        let drawn_size = size.round().min(LARGEST_GLYPH);
        let crisp = crisp && size <= LARGEST_GLYPH;
        let zoom = if crisp { 1.0 } else { size / drawn_size };
        let ascent = style.font.0.as_scaled(size).ascent();
        for (row, line) in text.lines().enumerate() {
            let indent = match style.align {
                Align::Left => 0.0,
                Align::Center => style.lay_out(line, |_, _| {}) / 2.0,
                Align::Right => style.lay_out(line, |_, _| {}),
            };
            let start = top + vec2(-indent * size, ascent + row as f32 * size);
            style.lay_out(line, |id, distance| {
                let Some((image, offset)) = self.glyph(&style.font, id, drawn_size as u16) else {
                    return;
                };
                let corner = start + vec2(distance * size, 0.0) + *offset * zoom;
                let corner = if crisp { corner.round() } else { corner };
                let primitive = Primitive::Image {
                    image: image.clone(),
                    region: image.whole(),
                    to_screen: Affine2::from_cols(Vec2::X * zoom, Vec2::Y * zoom, corner),
                    sampling: Sampling::Bilinear,
                    smooth_edges: !crisp,
                };
                list.push(primitive, style.color);
            });
        }
    }

    fn glyph(&mut self, font: &Font, id: GlyphId, size: u16) -> &Option<(Image, Vec2)> {
        if self.glyphs.len() > MOST_GLYPHS || self.pixels > MOST_GLYPH_PIXELS {
            *self = Self::default();
        }
        let key = (Arc::as_ptr(&font.0).addr(), id, size);
        let glyph = self.glyphs.entry(key).or_insert_with(|| {
            let picture = rasterise(font, id, size);
            self.pixels += picture
                .as_ref()
                .map_or(0, |(image, _)| image.pixels().len());
            Glyph {
                picture,
                _font: font.clone(),
            }
        });
        &glyph.picture
    }
}

fn rasterise(font: &Font, id: GlyphId, size: u16) -> Option<(Image, Vec2)> {
    let outline = font.0.outline_glyph(id.with_scale(f32::from(size)))?;
    let bounds = outline.px_bounds();
    let (width, height) = (bounds.width() as u32, bounds.height() as u32);
    Image::check_size(width, height).ok()?;
    let mut pixels = vec![0; width as usize * height as usize];
    outline.draw(|x, y, coverage| {
        let white = Color::WHITE.with_alpha((coverage * 255.0).round() as u8);
        pixels[(y * width + x) as usize] = white.premultiplied();
    });
    let image = Image::from_premultiplied(width, height, pixels);
    Some((image, vec2(bounds.min.x, bounds.min.y)))
}
