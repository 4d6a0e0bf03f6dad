//! Draws a panel that has been laid out.

use super::layout::{Node, TITLE_SCALE, Widget};
use super::style::Style;
use crate::draw::{Align, Canvas};
use crate::graphics::Color;
use crate::math::{Rect, Shape, Vec2, vec2};

const FOCUS_WIDTH: f32 = 2.0;

pub(super) struct Painter<'a> {
    pub canvas: Canvas<'a>,
    pub style: &'a Style,
}

impl Painter<'_> {
    pub(super) fn node(&self, node: &Node, is_focused: bool) {
        let Style {
            text_size: line,
            corner,
            text,
            accent,
            ..
        } = *self.style;
        let (area, control) = (node.area, node.control);
        if is_focused {
            let ring = Rect::new(area.min - FOCUS_WIDTH, area.max + FOCUS_WIDTH);
            self.canvas.rounded_rect(ring, corner + FOCUS_WIDTH, accent);
        }
        if node.takes_focus() {
            self.canvas.rounded_rect(area, corner, self.style.widget);
        }
        let top = |x: f32| vec2(x, control.min.y);
        let ends = [control.min.x + line / 2.0, control.max.x - line / 2.0];
        let [left, right] = ends.map(|x| vec2(x, control.center().y));
        match &node.widget {
            Widget::Group(..) | Widget::Area(_) => return,
            Widget::Text => return self.write(&node.label, area.min, Align::Left, text),
            Widget::Title => {
                let writing = self.style.writing(TITLE_SCALE, accent).align(Align::Center);
                return self
                    .canvas
                    .text(&node.label, vec2(area.center().x, area.min.y), &writing);
            }
            Widget::Label => {
                let height = self.style.writing(1.0, text).measure(&node.label).y;
                return self.write(
                    &node.label,
                    area.center() - Vec2::Y * height / 2.0,
                    Align::Center,
                    text,
                );
            }
            Widget::Button => {
                return self.write(&node.label, top(area.center().x), Align::Center, text);
            }
            Widget::Toggle(on) => {
                self.canvas.line(
                    left,
                    right,
                    line,
                    if *on { accent } else { self.style.panel },
                );
                self.canvas.shape(
                    &Shape::circle(line * 0.38),
                    if *on { right } else { left },
                    text,
                );
            }
            Widget::Slider(share) => {
                let knob = left.lerp(right, *share);
                self.canvas.line(left, right, line * 0.3, self.style.panel);
                self.canvas.line(left, knob, line * 0.3, accent);
                self.canvas.shape(&Shape::circle(line * 0.42), knob, text);
            }
            Widget::Choice(chosen, _) => {
                self.write("<", top(left.x), Align::Center, accent);
                self.write(chosen, top(control.center().x), Align::Center, text);
                self.write(">", top(right.x), Align::Center, accent);
            }
            Widget::Field(content, caret) => self.field(control, content, *caret),
            Widget::Bindings(names) => self.write(names, top(control.max.x), Align::Right, accent),
        }
        self.write(
            &node.label,
            top(area.min.x + 2.0 * self.style.gap()),
            Align::Left,
            text,
        );
    }

    /// Text that is too long scrolls, to keep the caret in view.
    fn field(&self, area: Rect, content: &str, caret: Option<usize>) {
        let (style, margin) = (self.style, self.style.gap() / 2.0);
        self.canvas.rounded_rect(
            Rect::new(area.min - margin, area.max + margin),
            style.corner / 2.0,
            style.panel,
        );
        let writing = style.writing(1.0, style.text);
        let before = writing.measure(&content[..caret.unwrap_or(0)]).x;
        let start = area.min.x - (before - area.size().x).max(0.0).ceil();
        (self.canvas.clip(area)).text(content, vec2(start, area.min.y), &writing);
        if caret.is_some() {
            let [top, bottom] = [area.min.y, area.max.y].map(|y| vec2(start + before, y));
            self.canvas.line(top, bottom, FOCUS_WIDTH, style.accent);
        }
    }

    fn write(&self, text: &str, top: Vec2, align: Align, color: Color) {
        self.canvas
            .text(text, top, &self.style.writing(1.0, color).align(align));
    }
}
