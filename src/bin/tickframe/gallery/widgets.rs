//! The gallery's canvas and pointer, and the few things that it draws with them.

use std::f32::consts::FRAC_PI_2;

use tickframe::prelude::*;
use tickframe::{Canvas, Input, Stroke};

use crate::theme;

pub const CORNER: f32 = 8.0;

pub struct Widgets<'a> {
    pub canvas: Canvas<'a>,
    pub input: &'a Input,
    pub pointer: Vec2,
    uses_touch: bool,
}

impl<'a> Widgets<'a> {
    pub fn new<G: Game>(frame: &Frame<'a, G>, zoom: f32) -> Self {
        Self {
            canvas: frame.screen().scaled(zoom),
            input: frame.input(),
            pointer: frame.input().screen_pointer() / zoom,
            uses_touch: frame.uses_touch(),
        }
    }

    /// A drag that passes over `area` does not count, nor does a finger that has been lifted.
    pub fn is_hovered(&self, area: Rect) -> bool {
        area.contains(self.pointer) && !self.input.button_held(Button::Left) && !self.uses_touch
    }

    pub fn is_pressed(&self, area: Rect) -> bool {
        area.contains(self.pointer) && self.input.button_pressed(Button::Left)
    }

    pub fn fill(&self, area: Rect, color: Color) {
        let size = area.size();
        (self.canvas).shape(&Shape::rect(size.x, size.y), area.center(), color);
    }

    /// Writes one line, at the side of `area` that `align` names and half way down it.
    pub fn write(&self, text: &str, area: Rect, align: Align, style: TextStyle) {
        let x = match align {
            Align::Left => area.min.x,
            Align::Right => area.max.x,
            _ => area.center().x,
        };
        let top = vec2(x, area.center().y - style.line_height() / 2.0).round();
        self.canvas.text(text, top, &style.align(align));
    }

    /// Says whether it was pressed.
    pub fn button(&self, label: &str, area: Rect, is_lit: bool) -> bool {
        let (face, text) = if is_lit {
            (theme::ACCENT, theme::PAGE)
        } else if self.is_hovered(area) {
            (theme::HOVERED, theme::TEXT)
        } else {
            (theme::CONTROL, theme::TEXT)
        };
        self.canvas.rounded_rect(area, CORNER, face);
        self.write(label, area, Align::Center, theme::caption(text));
        self.is_pressed(area)
    }

    /// Covers the corners of `area` with the page, which costs less than clipping what is in it.
    pub fn round_off(&self, area: Rect) {
        let (radius, cover) = (1.5 * CORNER, Stroke::new(CORNER, theme::PAGE));
        let (min, max) = (area.min + radius + 1.0, area.max - radius - 1.0);
        let centers = [max, vec2(min.x, max.y), min, vec2(max.x, min.y)];
        for (quarter, center) in centers.into_iter().enumerate() {
            let from = quarter as f32 * FRAC_PI_2;
            (self.canvas).arc(
                center,
                radius + cover.width / 2.0,
                from..from + FRAC_PI_2,
                &cover,
            );
        }
    }
}
