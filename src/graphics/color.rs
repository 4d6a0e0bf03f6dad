//! Colours, and their hexadecimal spelling.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// An sRGB colour with straight (not premultiplied) alpha.
///
/// ```
/// use tickframe::Color;
///
/// assert_eq!("#f80".parse::<Color>()?, Color::hex(0xff8800));
/// # Ok::<(), tickframe::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is invisible and 255 opaque.
    pub a: u8,
}

impl Color {
    /// `#000000`
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#ffffff`
    pub const WHITE: Self = Self::hex(0xffffff);
    /// `#808080`
    pub const GRAY: Self = Self::hex(0x808080);
    /// `#ff0000`
    pub const RED: Self = Self::hex(0xff0000);
    /// `#00c000`
    pub const GREEN: Self = Self::hex(0x00c000);
    /// `#0000ff`
    pub const BLUE: Self = Self::hex(0x0000ff);
    /// `#ffd700`
    pub const YELLOW: Self = Self::hex(0xffd700);
    /// Invisible.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// A colour with opacity `a`.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// An opaque colour from `0xRRGGBB`. Higher bits are ignored; see [`Self::with_alpha`].
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: u8) -> Self {
        Self { a, ..self }
    }

    /// The colour that lies `share` of the way to `other`, from 0 to 1.
    #[must_use]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| {
            (f32::from(from) + (f32::from(to) - f32::from(from)) * share).round() as u8
        };
        Self::rgba(
            mix(self.r, other.r),
            mix(self.g, other.g),
            mix(self.b, other.b),
            mix(self.a, other.a),
        )
    }

    /// The product of two shares of 255, rounded.
    #[inline]
    pub(crate) fn scale(a: u8, b: u8) -> u8 {
        ((u32::from(a) * u32::from(b) + 127) / 255) as u8
    }

    /// Each channel, and the alpha, multiplied by the other's.
    pub(crate) fn times(self, other: Self) -> Self {
        Self::rgba(
            Self::scale(self.r, other.r),
            Self::scale(self.g, other.g),
            Self::scale(self.b, other.b),
            Self::scale(self.a, other.a),
        )
    }

    /// `0xAARRGGBB`, with each colour channel multiplied by alpha.
    pub(crate) fn premultiplied(self) -> u32 {
        let scale = |channel: u8| Self::scale(channel, self.a);
        u32::from_be_bytes([self.a, scale(self.r), scale(self.g), scale(self.b)])
    }

    /// The colour whose [`premultiplied`](Self::premultiplied) form is `pixel`.
    pub(crate) fn from_premultiplied(pixel: u32) -> Self {
        let [a, r, g, b] = pixel.to_be_bytes();
        let alpha = u32::from(a.max(1));
        let straight = |channel: u8| ((u32::from(channel) * 255 + alpha / 2) / alpha) as u8;
        Self::rgba(straight(r), straight(g), straight(b), a)
    }
}

impl FromStr for Color {
    type Err = Error;

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let digits: Option<Vec<u8>> = text.strip_prefix('#').and_then(|digits| {
            let values = digits.chars().take(9).map(|digit| digit.to_digit(16));
            values.map(|value| Some(value? as u8)).collect()
        });
        let pair = |digits: &[u8], index: usize| digits[2 * index] * 16 + digits[2 * index + 1];
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self::rgb(r * 17, g * 17, b * 17)),
            Some(d) if d.len() == 6 => Ok(Self::rgb(pair(d, 0), pair(d, 1), pair(d, 2))),
            Some(d) if d.len() == 8 => {
                Ok(Self::rgba(pair(d, 0), pair(d, 1), pair(d, 2), pair(d, 3)))
            }
            _ => Err(Error::invalid(
                "color",
                format!("must be #rgb, #rrggbb or #rrggbbaa, but is \"{text:.40}\""),
            )),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.r, self.g, self.b)?;
        if self.a != 255 {
            write!(f, "{:02x}", self.a)?;
        }
        Ok(())
    }
}
