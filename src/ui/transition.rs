//! A fade or a wipe from one screen of a game to another.

use std::time::Duration;

use crate::draw::Frame;
use crate::graphics::{Color, Fill};
use crate::math::{Ease, Shape, Vec2};
use crate::sim::Game;

/// The width of a wipe's soft edge, as a share of the way across the screen.
const SOFT_EDGE: f32 = 0.08;

/// Knows which screen of a game shows. To change it, it covers the picture with a colour, changes the
/// screen behind that, and uncovers it again. It runs by real time, so also during a pause.
///
/// ```
/// use std::time::Duration;
/// use tickframe::Transition;
/// use tickframe::prelude::*;
///
/// #[derive(PartialEq)]
/// enum Screen {
///     Title,
///     Play,
/// }
///
/// let mut screens = Transition::fade(Screen::Title, Duration::from_millis(600));
/// let draw = move |frame: &Frame<()>| -> tickframe::Result<()> {
///     if *screens.current() == Screen::Title && frame.input().pressed(Key::Enter) {
///         screens.go_to(Screen::Play);
///     }
///     // Draw the current screen here.
///     if screens.draw(frame) {
///         frame.command("start", ())?;
///     }
///     Ok(())
/// };
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Transition<S> {
    current: S,
    next: Option<S>,
    length: Duration,
    color: Color,
    /// Which way a wipe moves on the screen. `None` for a fade.
    direction: Option<Vec2>,
    /// From 0, where nothing is covered, to 1.
    cover: f32,
    /// When it was last drawn, while it runs.
    drawn_at: Option<Duration>,
}

impl<S> Transition<S> {
    /// Shows `first`. A change fades to black and back, and takes `length` in all.
    pub fn fade(first: S, length: Duration) -> Self {
        Self {
            current: first,
            next: None,
            length,
            color: Color::BLACK,
            direction: None,
            cover: 0.0,
            drawn_at: None,
        }
    }

    /// The same with a curtain that moves across the screen in `direction`, whose y points down.
    pub fn wipe(first: S, length: Duration, direction: Vec2) -> Self {
        Self {
            direction: Some(direction.normalize_or(Vec2::X)),
            ..Self::fade(first, length)
        }
    }

    /// The colour that covers the picture.
    pub fn color(mut self, color: Color) -> Self {
        self.color = color;
        self
    }

    /// The screen to draw.
    pub fn current(&self) -> &S {
        &self.current
    }

    /// Whether a change is under way.
    pub fn is_running(&self) -> bool {
        self.next.is_some() || self.cover > 0.0
    }

    /// Starts a change to `next`, or gives the one that is under way this goal.
    pub fn go_to(&mut self, next: S) {
        self.next = Some(next);
    }

    /// Draws the cover over all that the frame has so far. Returns true in the one frame in which the
    /// screen changes, which is wholly covered.
    pub fn draw<G: Game>(&mut self, frame: &Frame<'_, G>) -> bool {
        if !self.is_running() {
            self.drawn_at = None;
            return false;
        }
        let now = frame.elapsed();
        let passed = now.saturating_sub(self.drawn_at.replace(now).unwrap_or(now));
        let step = if self.length.is_zero() {
            1.0
        } else {
            2.0 * passed.div_duration_f32(self.length)
        };
        let is_covering = self.next.is_some();
        self.cover = (self.cover + if is_covering { step } else { -step }).clamp(0.0, 1.0);
        self.paint(frame, is_covering);
        frame.redraw_after(Duration::ZERO);
        let arrived = self.next.take_if(|_| self.cover == 1.0);
        arrived.map(|next| self.current = next).is_some()
    }

    fn paint<G: Game>(&self, frame: &Frame<'_, G>, is_covering: bool) {
        let (size, cover) = (frame.size(), Ease::Sine.ease_in_out(self.cover));
        let fill = match self.direction {
            None => Fill::from(
                self.color
                    .with_alpha((cover * f32::from(self.color.a)).round() as u8),
            ),
            Some(direction) => {
                // It leaves by the side opposite to that by which it came.
                let outwards = if is_covering { direction } else { -direction };
                let across = outwards * outwards.abs().dot(size);
                let edge = across * (cover * (1.0 + SOFT_EDGE) - 0.5);
                let stops = [(0.0, self.color), (1.0, Color::TRANSPARENT)];
                Fill::linear(edge - across * SOFT_EDGE, edge, stops)
            }
        };
        (frame.screen()).fill(&Shape::rect(size.x + 4.0, size.y + 4.0), size / 2.0, fill);
    }
}
