//! Text, from a string to glyph images in a draw list.
//!
//! A *paragraph* is the text between two line feeds, and wraps into *rows*. `runs` splits it by
//! font, script and direction, `shaper` makes glyphs of each run, `wrap` chooses the breaks, and
//! `layout` puts those together. `layout_cache` keeps the result, which is in line heights and so
//! serves any size. `glyphs` draws it, with images from `outline` and `coverage`. Without the
//! `shaping` feature, `unshaped` stands in for `runs` and `shaper`.

mod built_in;
mod coverage;
mod font;
mod glyphs;
mod layout;
mod layout_cache;
mod other_formats;
mod outline;
#[cfg(feature = "shaping")]
mod runs;
mod shaped;
#[cfg(feature = "shaping")]
mod shaper;
mod style;
#[cfg(any(test, not(feature = "shaping")))]
mod unshaped;
mod wrap;

pub use font::Font;
pub(super) use glyphs::GlyphCache;
pub use style::{Align, TextStyle};
