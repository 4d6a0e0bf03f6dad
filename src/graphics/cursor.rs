//! What the mouse's cursor looks like.

use super::Image;
use crate::error::Result;
use crate::math::check;

/// Browsers ignore a larger cursor.
const MAX_SIDE: u32 = 128;

/// What the mouse's cursor looks like, for [`Frame::set_cursor`](crate::Frame::set_cursor).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cursor(pub(crate) CursorKind);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum CursorKind {
    #[default]
    Arrow,
    Hidden,
    Hand,
    Crosshair,
    Text,
    Grab,
    Grabbing,
    Image {
        image: Image,
        hotspot: [u16; 2],
    },
}

impl Cursor {
    /// The system's usual one.
    pub const ARROW: Self = Self(CursorKind::Arrow);
    /// None at all.
    pub const HIDDEN: Self = Self(CursorKind::Hidden);
    /// A pointing hand, as over a link.
    pub const HAND: Self = Self(CursorKind::Hand);
    /// For aiming.
    pub const CROSSHAIR: Self = Self(CursorKind::Crosshair);
    /// As over text.
    pub const TEXT: Self = Self(CursorKind::Text);
    /// An open hand.
    pub const GRAB: Self = Self(CursorKind::Grab);
    /// A closed hand.
    pub const GRABBING: Self = Self(CursorKind::Grabbing);

    /// A picture, which points with its pixel `(x, y)` from the top left. The system draws it, so it
    /// does not lag behind the mouse.
    ///
    /// # Errors
    /// A side is over 128 pixels, or that pixel is outside the picture.
    pub fn image(image: &Image, x: u32, y: u32) -> Result<Self> {
        let (width, height) = (image.width(), image.height());
        check::within("a cursor's width", width, 1..=MAX_SIDE)?;
        check::within("a cursor's height", height, 1..=MAX_SIDE)?;
        check::within("the x of a cursor's hotspot", x, 0..=width - 1)?;
        check::within("the y of a cursor's hotspot", y, 0..=height - 1)?;
        Ok(Self(CursorKind::Image {
            image: image.clone(),
            hotspot: [x as u16, y as u16],
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graphics::Color;

    #[test]
    fn a_cursor_that_a_system_would_not_show_is_refused() {
        let cursor = |width: u32, x: u32| {
            let image = Image::from_fn(width, 8, |_, _| Color::RED).unwrap();
            Cursor::image(&image, x, 7).map_err(|why| why.to_string())
        };
        assert!(cursor(128, 127).is_ok());
        assert!(cursor(129, 0).unwrap_err().contains("width"));
        assert!(cursor(16, 16).unwrap_err().contains("hotspot"));
    }
}
