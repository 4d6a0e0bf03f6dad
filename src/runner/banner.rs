//! The message about a watched file that cannot be loaded, a store that cannot be written, or a room
//! that the game waits for.

use std::time::Duration;

use crate::control::{Connection, ConnectionState};
use crate::draw::{Frame, TextStyle};
use crate::graphics::Color;
use crate::math::{Rect, Vec2, vec2};
use crate::sim::Game;

/// In logical pixels.
const LINE_HEIGHT: f32 = 15.0;
const PADDING: f32 = 8.0;
const TROUBLE: Color = Color::hex(0xa01818);
const WAITING: Color = Color::hex(0x232a3a);
const PROGRESS: Color = Color::hex(0x2f6fd0);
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
            paint(frame, error, TROUBLE, 0.0);
        } else if let Some(connection) = frame.connection.filter(|_| !frame.reads.get().connection)
        {
            draw_connection(frame, connection);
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

fn draw_connection<G: Game>(frame: &Frame<'_, G>, connection: &Connection) {
    match (&connection.state, &connection.desync) {
        (ConnectionState::Connecting, _) => paint(frame, "Connecting…", WAITING, 0.0),
        (ConnectionState::CatchingUp(share), _) => {
            paint(
                frame,
                &format!("Catching up: {:.0}%", 100.0 * share),
                WAITING,
                *share,
            );
        }
        (ConnectionState::Waiting, _) => paint(frame, "Waiting for the relay…", WAITING, 0.0),
        (ConnectionState::Reconnecting, _) => paint(frame, "Reconnecting…", WAITING, 0.0),
        (ConnectionState::Failed(reason), _) => {
            paint(frame, &format!("Offline: {reason}"), TROUBLE, 0.0)
        }
        (ConnectionState::Playing, Some(desync)) => {
            paint(frame, &format!("Out of step: {desync}"), TROUBLE, 0.0)
        }
        (ConnectionState::Playing, None) => {}
    }
}

/// Across the top, over all that has been drawn. A bar fills the share `progress` of it.
fn paint<G: Game>(frame: &Frame<'_, G>, text: &str, background: Color, progress: f32) {
    let width = frame.size().x;
    let style = TextStyle::new(LINE_HEIGHT, Color::WHITE).wrap(width - 2.0 * PADDING);
    let end = vec2(width, style.measure(text).y + 2.0 * PADDING).round();
    (frame.screen()).rounded_rect(Rect::new(Vec2::ZERO, end), 0.0, background);
    if progress > 0.0 {
        let bar = Rect::new(Vec2::ZERO, end * vec2(progress, 1.0));
        frame.screen().rounded_rect(bar, 0.0, PROGRESS);
    }
    frame.screen().text(text, Vec2::splat(PADDING), &style);
}
