//! The message about a watched file that cannot be loaded.

use crate::draw::{Frame, TextStyle};
use crate::graphics::Color;
use crate::math::{Rect, Vec2, vec2};
use crate::sim::Game;

/// In logical pixels.
const LINE_HEIGHT: f32 = 15.0;
const PADDING: f32 = 8.0;
const BACKGROUND: Color = Color::hex(0xa01818);

/// Across the top, over all that has been drawn.
pub(super) fn draw<G: Game>(frame: &Frame<'_, G>) {
    let Some(error) = frame.load_error() else {
        return;
    };
    let width = frame.size().x;
    let style = TextStyle::new(LINE_HEIGHT, Color::WHITE).wrap(width - 2.0 * PADDING);
    let end = vec2(width, style.measure(error).y + 2.0 * PADDING).round();
    (frame.screen()).rounded_rect(Rect::new(Vec2::ZERO, end), 0.0, BACKGROUND);
    frame.screen().text(error, Vec2::splat(PADDING), &style);
}
