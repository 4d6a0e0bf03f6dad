//! The panel along the bottom: the bar to drag, and the buttons. The game is drawn above it, so it covers
//! nothing that the player saw.

use std::time::Duration;

use super::buttons::{ViewerButton, go_to};
use crate::draw::{Frame, TextStyle};
use crate::error::Result;
use crate::graphics::Color;
use crate::history::RewindStatus;
use crate::inspection::STRETCHES;
use crate::math::{Rect, Vec2, vec2};
use crate::sim::Game;
use crate::ui::{Anchor, FINGER_SIZE, Panel, Style, Ui};

const BAR: &str = "Timeline";
/// In logical pixels.
const BAR_HEIGHT: f32 = 22.0;
const MARGINS: f32 = 60.0;
/// A row of buttons has at least this much room for each.
const BUTTON_WIDTH: f32 = 70.0;
/// The heading and its margins.
const ABOVE_BAR: f32 = 33.0;

const PLAYED: Color = Color::hex(0x4a5178);
const PRESS: Color = Color::hex(0x5ec8ff);
const DIVERGENCE: Color = Color::hex(0xff4a4a);

#[derive(Debug, Default)]
pub(super) struct Timeline {
    /// The tick that the pointer holds the bar at.
    dragged_to: Option<u64>,
    /// As it was last shown, down to the end of the screen.
    pub height: f32,
}

impl Timeline {
    /// Gives the button that was clicked.
    pub(super) fn show<G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        ui: &mut Ui,
    ) -> Result<Option<ViewerButton>> {
        let Some(status) = frame.rewind_status() else {
            return Ok(None);
        };
        let (stage, frame) = (frame.size(), &frame.with_whole_screen());
        let dock = Rect::new(vec2(0.0, stage.y), frame.size());
        (frame.screen()).rounded_rect(dock, 0.0, ui.style.panel.with_alpha(u8::MAX));
        let width = frame.size().x - MARGINS;
        let buttons = buttons(frame.settings().paused);
        let rows = buttons
            .len()
            .div_ceil(((width / BUTTON_WIDTH) as usize).max(1));
        let bar_height = if frame.uses_touch() {
            FINGER_SIZE
        } else {
            BAR_HEIGHT
        };
        let (mut held_at, mut clicked) = (None, None);
        let panel = Panel::new("").anchor(Anchor::Bottom).modal(false);
        ui.show(frame, panel, |menu| {
            menu.text(heading(frame, status));
            held_at = menu.area(BAR, vec2(width, bar_height));
            for row in buttons.chunks(buttons.len().div_ceil(rows)) {
                menu.row(|menu| {
                    for &(label, button) in row {
                        clicked = clicked.or(menu.button(label).then_some(button));
                    }
                });
            }
            Ok(())
        })?;
        let span = (status.last - status.first) as f64;
        let tick = held_at.map(|at| status.first + (f64::from(at.x) * span).round() as u64);
        if std::mem::replace(&mut self.dragged_to, tick) != tick {
            tick.map_or(Ok(()), |tick| go_to(frame, tick))?;
        }
        if let Some(bar) = ui.find(BAR) {
            let height = frame.size().y - bar.min.y + ABOVE_BAR;
            if std::mem::replace(&mut self.height, height) != height {
                frame.redraw_after(Duration::ZERO);
            }
            self.paint(frame, bar, status, &ui.style);
            paint_notice(frame, bar, &ui.style);
        }
        Ok(clicked)
    }

    fn paint<G: Game>(&self, frame: &Frame<'_, G>, bar: Rect, status: RewindStatus, style: &Style) {
        let x_of = |tick: u64| {
            let span = (status.last - status.first).max(1) as f32;
            bar.min.x + bar.size().x * (tick.saturating_sub(status.first) as f32 / span).min(1.0)
        };
        let fill = |from: Vec2, to: Vec2, color: Color| {
            (frame.screen()).rounded_rect(Rect::new(from, to), 0.0, color);
        };
        let mark = |x: f32, width: f32, reach: f32, color: Color| {
            let left = (x - width / 2.0).round();
            let (top, bottom) = (bar.min.y - reach, bar.max.y + reach);
            fill(vec2(left, top), vec2(left + width, bottom), color);
        };
        fill(bar.min, vec2(x_of(frame.tick()), bar.max.y), PLAYED);
        if let Some(inspection) = frame.inspection {
            let stretches = inspection.presses.iter().enumerate();
            for (stretch, _) in stretches.filter(|(_, has_press)| **has_press) {
                let share = (stretch as f32 + 0.5) / STRETCHES as f32;
                mark(bar.min.x + bar.size().x * share, 1.0, -6.0, PRESS);
            }
            if let Some(tick) = inspection.divergence {
                mark(x_of(tick), 3.0, 0.0, DIVERGENCE);
            }
        }
        if let Some(progress) = status.seeking {
            let end = vec2(bar.min.x + bar.size().x * progress, bar.max.y);
            fill(vec2(bar.min.x, bar.max.y - 3.0), end, style.accent);
        }
        let head = self.dragged_to.unwrap_or(frame.tick());
        mark(x_of(head), 3.0, 2.0, style.accent);
    }
}

/// It stands above the panel, so that its coming moves no button.
fn paint_notice<G: Game>(frame: &Frame<'_, G>, bar: Rect, style: &Style) {
    let Some(notice) = frame.inspection.and_then(|it| it.notice.as_deref()) else {
        return;
    };
    let writing = TextStyle::new(style.text_size, style.accent).wrap(bar.size().x);
    let size = writing.measure(notice);
    let corner = (bar.min - vec2(0.0, size.y + 3.5 * style.text_size)).round();
    let area = Rect::new(corner - 6.0, corner + size + 6.0);
    frame.screen().rounded_rect(area, style.corner, style.panel);
    frame.screen().text(notice, corner, &writing);
}

fn heading<G: Game>(frame: &Frame<'_, G>, status: RewindStatus) -> String {
    let (tick, last, seconds) = (frame.tick(), status.last, frame.time().as_secs_f64());
    let speed = frame.settings().time_scale;
    let mut text = format!("Tick {tick} of {last}    {seconds:.2} s    speed {speed}");
    if let Some(tick) = frame.inspection.and_then(|it| it.divergence) {
        text += &format!("    diverges at {tick}");
    }
    if let Some(progress) = status.seeking {
        text += &format!("    seeking {:.0}%", 100.0 * progress);
    }
    text
}

fn buttons(is_paused: bool) -> [(&'static str, ViewerButton); 8] {
    [
        ("Back", ViewerButton::Back),
        (if is_paused { "Play" } else { "Pause" }, ViewerButton::Play),
        ("Step", ViewerButton::Step),
        ("Slower", ViewerButton::Slower),
        ("Faster", ViewerButton::Faster),
        ("Save", ViewerButton::Save),
        ("Take over", ViewerButton::TakeOver),
        ("Close", ViewerButton::Close),
    ]
}
