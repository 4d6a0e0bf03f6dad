//! How menus look.

use crate::draw::{Font, TextStyle};
use crate::graphics::Color;

/// How every panel of a [`Ui`](crate::Ui) looks. Lengths are in logical pixels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The font of all text.
    pub font: Font,
    /// The height of a line of text. Widgets and gaps grow with it.
    pub text_size: f32,
    /// The radius of corners.
    pub corner: f32,
    /// The colour of text.
    pub text: Color,
    /// Behind a panel's widgets.
    pub panel: Color,
    /// Behind each widget.
    pub widget: Color,
    /// The focus, the title, and what is switched on.
    pub accent: Color,
    /// Laid over the game behind a panel that takes the input.
    pub shade: Color,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            font: Font::default(),
            text_size: 20.0,
            corner: 6.0,
            text: Color::hex(0xf0f0f5),
            panel: Color::hex(0x1d2030),
            widget: Color::hex(0x32374f),
            accent: Color::hex(0xffc23f),
            shade: Color::BLACK.with_alpha(110),
        }
    }
}

impl Style {
    /// Text that is `scale` times the usual size.
    pub(super) fn writing(&self, scale: f32, color: Color) -> TextStyle {
        TextStyle::new(self.text_size * scale, color).font(&self.font)
    }

    /// Between widgets, and inside them.
    pub(super) fn gap(&self) -> f32 {
        (self.text_size * 0.35).round()
    }
}
