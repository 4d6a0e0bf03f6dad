//! What a shaper makes of text, with the `shaping` feature or without it.

use crate::math::Vec2;

/// Distances are in line heights, with y down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaped {
    pub id: u32,
    /// Where its characters start in the paragraph.
    pub byte: usize,
    pub offset: Vec2,
    pub advance: f32,
}

/// Joiners, marks of direction and variation selectors, which steer shaping and need no glyph.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
            | '\u{e0000}'..='\u{e0fff}'
    )
}
