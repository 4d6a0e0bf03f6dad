//! A font, and the list of them in which a character is looked for.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use read_fonts::FontRef;
use read_fonts::model::{self, Blob};
use read_fonts::types::GlyphId;

use super::{built_in, other_formats};
use crate::error::{Error, Result};

/// The tables without which text comes out wrong or not at all, if the font lists them.
const VITAL_TABLES: [&[u8; 4]; 9] = [
    b"head", b"hhea", b"maxp", b"hmtx", b"cmap", b"loca", b"glyf", b"CFF ", b"CFF2",
];

static MONOSPACE: LazyLock<Font> = LazyLock::new(|| Font::new(read_built_in(built_in::MONOSPACE)));

/// Noto Sans leaves room in its line for the tall scripts of its family, which would make its letters
/// 15% smaller than Hack's at one size. It is given Hack's line, which its own letters fit.
static PROPORTIONAL: LazyLock<Font> = LazyLock::new(|| {
    Font::new(Face {
        ascent: MONOSPACE.0.ascent,
        height: MONOSPACE.0.height,
        ..read_built_in(built_in::PROPORTIONAL)
    })
});

fn read_built_in(file: &'static [u8]) -> Face {
    Face::read(file.into(), 0).expect("a built-in font is valid")
}

/// A TrueType or OpenType font. Two are built in: the default, which is the proportional Noto Sans, and
/// a [monospaced](Self::monospace) one. Without the `shaping` feature, both have only Latin letters.
#[derive(Clone)]
pub struct Font(Arc<Face>);

struct Face {
    id: u64,
    file: Blob,
    tables: model::Font,
    /// From the top of a line to its baseline, and to its bottom, in ems.
    ascent: f32,
    height: f32,
}

impl Font {
    /// Hack, the built-in monospaced font, for columns of figures. Any style takes from it the
    /// characters that its own fonts lack.
    pub fn monospace() -> Self {
        MONOSPACE.clone()
    }

    /// Reads a font from memory, such as the result of `include_bytes!`. Of a collection (`.ttc`)
    /// it reads the first.
    ///
    /// # Errors
    /// The bytes are not a TrueType or OpenType font, or it is cut short or has no height. The error
    /// names a format that is known and not read, such as BMFont or WOFF.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        Face::read(bytes.into().into(), 0).map(Self::new)
    }

    /// Another font of the collection that this one came from, counting from 0.
    ///
    /// # Errors
    /// The file has no such font, or that one is damaged.
    pub fn face(&self, index: u32) -> Result<Self> {
        if FontRef::from_index(&self.0.file, index).is_err() {
            let what = format!("font {index} of the collection");
            return Err(Error::invalid(what, "does not exist"));
        }
        Face::read(self.0.file.clone(), index).map(Self::new)
    }

    fn new(face: Face) -> Self {
        Self(Arc::new(face))
    }

    /// Never used again, so a cache need not keep the font alive.
    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    pub(super) fn tables(&self) -> &model::Font {
        &self.0.tables
    }

    pub(super) fn glyph(&self, character: char) -> Option<GlyphId> {
        let glyph = self.tables().charmap().map_unicode(character);
        glyph.filter(|glyph| *glyph != GlyphId::NOTDEF)
    }
}

impl Face {
    fn read(file: Blob, index: u32) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let refusal = |problem: &str| Error::invalid("the font", problem);
        let no_font = || match other_formats::name(&file) {
            Some(name) => refusal(&format!(
                "is {name}; only TrueType and OpenType fonts are read"
            )),
            None => refusal("is not a TrueType or OpenType font"),
        };
        let directory = FontRef::from_index(&file, index).map_err(|_| no_font())?;
        for record in directory.table_directory().table_records() {
            let (tag, end) = (record.tag(), record.offset().checked_add(record.length()));
            let is_whole = end.is_some_and(|end| end as usize <= file.len());
            if !is_whole && VITAL_TABLES.contains(&&tag.to_be_bytes()) {
                return Err(refusal(&format!("is cut short in its {tag} table")));
            }
        }
        let tables = model::Font::new(file.clone(), index).ok_or_else(no_font)?;
        let metrics = tables.metrics();
        let em = f32::from(metrics.raw_units_per_em);
        let line = (metrics.h_line())
            .filter(|line| line.ascender > line.descender && em > 0.0 && metrics.num_glyphs > 0)
            .ok_or_else(|| refusal("is damaged: it has no height, or no glyphs"))?;
        let em = f32::from(tables.units_per_em());
        Ok(Self {
            // Only uniqueness matters, so no ordering is needed.
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            ascent: line.ascender.to_f32() / em,
            height: (line.ascender.to_f32() - line.descender.to_f32()) / em,
            file,
            tables,
        })
    }
}

impl Default for Font {
    fn default() -> Self {
        PROPORTIONAL.clone()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} glyphs)", self.tables().num_glyphs())
    }
}

/// A style's font, its fallbacks, and last the monospaced one. All share the first's em and baseline.
#[derive(Clone, Debug, Default)]
pub(super) struct FontList {
    pub first: Font,
    pub fallbacks: Vec<Font>,
}

impl FontList {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Font> {
        (0..self.fallbacks.len() + 2).map(|index| self.get(index))
    }

    pub(super) fn get(&self, index: usize) -> &Font {
        match index.checked_sub(1) {
            None => &self.first,
            Some(index) => self.fallbacks.get(index).unwrap_or(&MONOSPACE),
        }
    }

    /// A line's height, in ems.
    pub(super) fn line_height(&self) -> f32 {
        self.first.0.height
    }

    /// From the top of a line to its baseline, in line heights.
    pub(super) fn ascent(&self) -> f32 {
        self.first.0.ascent / self.first.0.height
    }

    /// The unit in which one of the fonts is designed, in line heights.
    pub(super) fn unit(&self, index: usize) -> f32 {
        1.0 / (self.first.0.height * f32::from(self.get(index).tables().units_per_em()))
    }
}
