//! The list of the samples: a sidebar, or a sheet where there is no room for one.

use tickframe::prelude::*;

use super::layout::{self, BUTTON_HEIGHT, FINGER_HEIGHT, GAP, MARGIN};
use super::widgets::{CORNER, Widgets};
use crate::samples::ALL;
use crate::theme;

const KEYS: [(&str, &str); 3] = [
    ("Up Down", "Sample"),
    ("Left Right", "Slider"),
    ("H", "All keys"),
];
const KEYS_LINE: f32 = 20.0;

#[derive(Clone, Copy, Debug)]
pub struct List {
    pub chosen: usize,
    pub is_in_room: bool,
}

impl List {
    /// Returns the sample that was pressed.
    pub fn sidebar(self, widgets: &Widgets, area: Rect) -> Option<usize> {
        let mut rest = layout::inset(area, Vec2::splat(MARGIN));
        let name = layout::inset(layout::take_top(&mut rest, BUTTON_HEIGHT), vec2(11.0, 0.0));
        widgets.write("Tickframe", name, Align::Left, theme::title(theme::ACCENT));
        rest.min.y += GAP;

        let help = KEYS.len() as f32 * KEYS_LINE;
        if rest.size().y >= 28.0 * ALL.len() as f32 + help + GAP {
            let mut foot = layout::inset(layout::take_bottom(&mut rest, help), vec2(12.0, 0.0));
            for (keys, effect) in KEYS {
                let line = layout::take_top(&mut foot, KEYS_LINE);
                widgets.write(effect, line, Align::Left, theme::caption(theme::FAINT));
                widgets.write(keys, line, Align::Right, theme::caption(theme::MUTED));
            }
        }
        self.rows(widgets, rest, 1, 32.0)
    }

    /// The same, in rows that are tall enough for a finger.
    pub fn sheet(self, widgets: &Widgets, area: Rect) -> Option<usize> {
        let columns = ALL
            .len()
            .div_ceil((area.size().y / FINGER_HEIGHT).max(1.0) as usize);
        self.rows(widgets, area, columns, 48.0)
    }

    fn rows(self, widgets: &Widgets, area: Rect, columns: usize, tallest: f32) -> Option<usize> {
        let rows = ALL.len().div_ceil(columns);
        let size = area.size() / vec2(columns as f32, rows as f32);
        let size = vec2(size.x, size.y.min(tallest)).floor();
        let mut pressed = None;
        for (index, about) in ALL.iter().enumerate() {
            let corner = area.min + size * vec2((index / rows) as f32, (index % rows) as f32);
            let row = Rect::new(corner, corner + size);
            let (face, text) = if index == self.chosen {
                (Some(theme::HOVERED), theme::ACCENT)
            } else if self.is_in_room && about.why_solo.is_some() {
                (None, theme::FAINT)
            } else if widgets.is_hovered(row) {
                (Some(theme::CONTROL), theme::TEXT)
            } else {
                (None, theme::MUTED)
            };
            if let Some(face) = face {
                (widgets.canvas).rounded_rect(layout::inset(row, Vec2::Y), CORNER, face);
            }
            let label = layout::inset(row, vec2(12.0, 0.0));
            widgets.write(about.title, label, Align::Left, theme::body(text));
            pressed = pressed.or(widgets.is_pressed(row).then_some(index));
        }
        pressed
    }

    /// The sample that Up or Down asks for. In a room they pass over those that cannot be shared.
    pub fn stepped(self, input: &tickframe::Input) -> Option<usize> {
        let step = if input.pressed(Key::Down) {
            1
        } else if input.pressed(Key::Up) {
            ALL.len() - 1
        } else {
            return None;
        };
        let mut round = (1..ALL.len()).map(|count| (self.chosen + count * step) % ALL.len());
        round.find(|index| !self.is_in_room || ALL[*index].why_solo.is_none())
    }
}
