//! The message about a watched file that cannot be loaded, or a store that cannot be written.

use std::time::Duration;

use crate::draw::{Frame, TextStyle};
use crate::graphics::Color;
use crate::math::{Rect, Vec2, vec2};
use crate::sim::Game;

/// In logical pixels.
const LINE_HEIGHT: f32 = 15.0;
const PADDING: f32 = 8.0;
const BACKGROUND: Color = Color::hex(0xa01818);
/// Saving may fail for good, and the game must stay playable.
const SAVE_ERROR_SHOWS_FOR: Duration = Duration::from_secs(8);

#[derive(Debug, Default)]
pub(super) struct Banner {
    /// When saving began to fail.
    failing_since: Option<Duration>,
}

impl Banner {
    /// To be called after the game's drawing code.
    pub(super) fn draw<G: Game>(&mut self, frame: &Frame<'_, G>) {
        let save_error = self.save_error(frame);
        if let Some(error) = frame.load_error().or(save_error.as_deref()) {
            paint(frame, error);
        }
    }

    fn save_error<G: Game>(&mut self, frame: &Frame<'_, G>) -> Option<String> {
        let Some(error) = frame.save_error else {
            self.failing_since = None;
            return None;
        };
        let until = *self.failing_since.get_or_insert(frame.elapsed()) + SAVE_ERROR_SHOWS_FOR;
        let is_shown_by_game = frame.reads.get().save_error;
        if is_shown_by_game || frame.elapsed() >= until {
            return None;
        }
        frame.redraw_after(until - frame.elapsed());
        Some(format!("Your progress is not being saved: {error}"))
    }
}

/// Across the top, over all that has been drawn.
fn paint<G: Game>(frame: &Frame<'_, G>, error: &str) {
    let width = frame.size().x;
    let style = TextStyle::new(LINE_HEIGHT, Color::WHITE).wrap(width - 2.0 * PADDING);
    let end = vec2(width, style.measure(error).y + 2.0 * PADDING).round();
    (frame.screen()).rounded_rect(Rect::new(Vec2::ZERO, end), 0.0, BACKGROUND);
    frame.screen().text(error, Vec2::splat(PADDING), &style);
}
