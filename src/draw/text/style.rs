//! How text is drawn, and how much room it takes.

use super::font::{Font, FontList};
use super::layout::Format;
use super::layout_cache::LayoutCache;
use crate::graphics::Color;
use crate::math::{Vec2, vec2};

/// Which part of each line of text is at the point given for it, whichever way the text reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    /// Its left end.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// What a style's size measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SizeUnit {
    Line,
    Em,
}

/// How text is drawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct TextStyle {
    pub(super) size: f32,
    pub(super) unit: SizeUnit,
    pub(super) color: Color,
    pub(super) align: Align,
    /// Its width and its colour.
    pub(super) outline: Option<(f32, Color)>,
    fonts: FontList,
    wrap: Option<f32>,
}

impl TextStyle {
    /// Left-aligned text in the default font. `size` is a line's height, in the canvas's units.
    pub fn new(size: f32, color: Color) -> Self {
        Self {
            size,
            unit: SizeUnit::Line,
            color,
            align: Align::default(),
            outline: None,
            fonts: FontList::default(),
            wrap: None,
        }
    }

    /// The same, with the size of the font's em, as CSS and most editors give it. A pixel font is sharp
    /// when `em` is its design size or a whole multiple of that.
    pub fn em(em: f32, color: Color) -> Self {
        Self {
            unit: SizeUnit::Em,
            ..Self::new(em, color)
        }
    }

    /// The height of a line, in the canvas's units.
    pub fn line_height(&self) -> f32 {
        match self.unit {
            SizeUnit::Line => self.size,
            SizeUnit::Em => self.size * self.fonts.line_height(),
        }
    }

    /// Aligns each line.
    pub fn align(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// Draws a line around the letters, and outside them. `width` is in the canvas's units, and counts
    /// up to a quarter of the line's height. The text's own alpha fades the line too.
    pub fn outline(mut self, width: f32, color: Color) -> Self {
        self.outline = (width > 0.0).then_some((width, color));
        self
    }

    /// Uses another font.
    pub fn font(mut self, font: &Font) -> Self {
        self.fonts.first = font.clone();
        self
    }

    /// Adds a font for the characters that the earlier ones lack. The monospaced one is always the
    /// last resort. This allocates, so keep the style from frame to frame.
    pub fn fallback(mut self, font: &Font) -> Self {
        self.fonts.fallbacks.push(font.clone());
        self
    }

    /// Breaks lines that are wider than `width`, in the canvas's units: where Unicode allows, or
    /// else inside a word. With a width that is not positive, the text is not drawn.
    pub fn wrap(mut self, width: f32) -> Self {
        self.wrap = Some(width);
        self
    }

    /// The width and height that `text` takes, in the units of the style's size.
    pub fn measure(&self, text: &str) -> Vec2 {
        let Some(format) = self.format() else {
            return Vec2::ZERO;
        };
        LayoutCache::with(|cache| {
            let sizes = text.lines().map(|line| cache.size(line, format));
            sizes.fold(Vec2::ZERO, |all, size| {
                vec2(all.x.max(size.width), all.y + size.rows as f32)
            })
        }) * self.line_height()
    }

    /// If its outline would show through its letters: the same in an opaque colour, and the opacity to
    /// draw that with.
    pub(in crate::draw) fn as_group(&self) -> Option<(Self, u8)> {
        self.outline.filter(|_| self.color.a < u8::MAX)?;
        let color = self.color.with_alpha(u8::MAX);
        Some((
            Self {
                color,
                ..self.clone()
            },
            self.color.a,
        ))
    }

    /// What a layout depends on besides its text, unless no text fits.
    pub(super) fn format(&self) -> Option<Format<'_>> {
        let wrap = self.wrap.map(|width| width / self.line_height());
        let fonts = &self.fonts;
        (wrap.is_none_or(|width| width > 0.0)).then_some(Format { fonts, wrap })
    }
}
