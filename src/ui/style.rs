//! How menus look.

use crate::draw::{Font, TextStyle};
use crate::graphics::{Color, Sprite};
use crate::math::{Vec2, vec2};
use crate::sound::Sound;

/// How every panel of a [`Ui`](crate::Ui) looks and sounds. Lengths are in logical pixels.
///
/// A picture is stretched over its panel or widget, so it is usually a nine-slice sprite.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Style {
    /// The font of all text.
    pub font: Font,
    /// The height of a line of text. Widgets and gaps grow with it.
    pub text_size: f32,
    /// The size of the font's [em](TextStyle::em), which then takes the place of `text_size`. A title is
    /// twice as large, so that a pixel font stays sharp.
    pub text_em: Option<f32>,
    /// The radius of corners.
    pub corner: f32,
    /// The colour of text.
    pub text: Color,
    /// Behind a panel's widgets, and in the track of a slider, a switch or a text field.
    pub panel: Color,
    /// Behind each widget.
    pub widget: Color,
    /// The focus, the title, and what is switched on.
    pub accent: Color,
    /// Laid over the game behind a panel that takes the input.
    pub shade: Color,
    /// Drawn in place of a panel's colour.
    pub panel_sprite: Option<Sprite>,
    /// Drawn in place of a widget's colour.
    pub widget_sprite: Option<Sprite>,
    /// For the widget that has the focus, in place of its picture and the ring around it.
    pub focused_sprite: Option<Sprite>,
    /// For that widget while the pointer or a key holds it down.
    pub pressed_sprite: Option<Sprite>,
    /// More room inside a panel's edge, for the frame in its picture.
    pub panel_padding: f32,
    /// The same for each widget.
    pub widget_padding: f32,
    /// [Played](crate::Frame::play) when the player moves the focus.
    pub focus_sound: Option<Sound>,
    /// Played when the player presses a widget, steps its value, or goes back.
    pub press_sound: Option<Sound>,
    /// The least width and height of a widget. `Ui::show` sets it, by what the player points with.
    pub(super) least_widget: f32,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            font: Font::default(),
            text_size: 20.0,
            text_em: None,
            corner: 6.0,
            text: Color::hex(0xf0f0f5),
            panel: Color::hex(0x1d2030),
            widget: Color::hex(0x32374f),
            accent: Color::hex(0xffc23f),
            shade: Color::BLACK.with_alpha(110),
            panel_sprite: None,
            widget_sprite: None,
            focused_sprite: None,
            pressed_sprite: None,
            panel_padding: 0.0,
            widget_padding: 0.0,
            focus_sound: None,
            press_sound: None,
            least_widget: 0.0,
        }
    }
}

impl Style {
    pub(super) fn writing(&self, color: Color) -> TextStyle {
        let writing = match self.text_em {
            Some(em) => TextStyle::em(em, color),
            None => TextStyle::new(self.text_size, color),
        };
        writing.font(&self.font)
    }

    pub(super) fn title_writing(&self) -> TextStyle {
        let writing = match self.text_em {
            Some(em) => TextStyle::em(2.0 * em, self.accent),
            None => TextStyle::new(1.5 * self.text_size, self.accent),
        };
        writing.font(&self.font)
    }

    pub(super) fn line_height(&self) -> f32 {
        self.writing(self.text).line_height()
    }

    /// Between widgets.
    pub(super) fn gap(&self) -> f32 {
        (self.line_height() * 0.35).round()
    }

    /// From a panel's edge to its widgets.
    pub(super) fn panel_inset(&self) -> f32 {
        3.0 * self.gap() + self.panel_padding.max(0.0).round()
    }

    /// From a widget's edge to its text.
    pub(super) fn widget_inset(&self) -> Vec2 {
        let usual = vec2(2.0, 1.0) * self.gap() + self.widget_padding.max(0.0).round();
        usual.max(Vec2::Y * ((self.least_widget - self.line_height()) / 2.0).ceil())
    }
}
