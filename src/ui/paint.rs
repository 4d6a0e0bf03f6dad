//! Draws a panel that has been laid out.

use super::layout::{Node, Widget};
use super::style::Style;
use crate::draw::{Align, Canvas};
use crate::graphics::{Color, Sprite};
use crate::math::{Rect, Shape, Vec2, vec2};

const FOCUS_WIDTH: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Highlight {
    None,
    Focused,
    Pressed,
}

pub(super) struct PanelPainter<'a> {
    pub canvas: Canvas<'a>,
    pub style: &'a Style,
    /// The width that the panel was measured for.
    pub room: f32,
}

impl PanelPainter<'_> {
    pub(super) fn panel(&self, area: Rect) {
        let style = self.style;
        match &style.panel_sprite {
            Some(picture) => self.picture(picture, area),
            None => (self.canvas).rounded_rect(area, 2.0 * style.corner, style.panel),
        }
    }

    /// Writes `note` below `panel`, or over its foot if the screen ends first. It takes no room in the
    /// panel, so no widget moves under the pointer when it appears.
    pub(super) fn note(&self, note: &str, panel: Rect, screen: Vec2) {
        let (style, inset) = (self.style, self.style.gap());
        let writing = style
            .writing(style.accent)
            .align(Align::Center)
            .wrap(self.room);
        let size = writing.measure(note).ceil() + 2.0 * inset;
        let corner = vec2(panel.center().x - size.x / 2.0, panel.max.y + inset);
        let corner = corner.min(screen - size).max(Vec2::ZERO).round();
        let area = Rect::new(corner, corner + size);
        self.canvas.rounded_rect(area, style.corner, style.panel);
        (self.canvas).text(note, vec2(area.center().x, area.min.y + inset), &writing);
    }

    /// Shows that `panel` goes on beyond a screen of `height`, and that it is scrolled by `share` of the way.
    pub(super) fn scroll_bar(&self, panel: Rect, height: f32, share: f32) {
        let inset = self.style.panel_inset();
        let track = height - 2.0 * inset;
        let length = track * height / panel.size().y;
        let top = vec2(panel.max.x - inset / 2.0, inset + share * (track - length));
        let color = self.style.text.with_alpha(120);
        self.canvas.line(top, top + Vec2::Y * length, 4.0, color);
    }

    pub(super) fn node(&self, node: &Node, highlight: Highlight) {
        let Style { text, accent, .. } = *self.style;
        let (area, control, line) = (node.area, node.control, self.style.line_height());
        if node.takes_focus() {
            self.background(area, highlight);
        }
        let top = |x: f32| vec2(x, control.min.y);
        let ends = [control.min.x + line / 2.0, control.max.x - line / 2.0];
        let [left, right] = ends.map(|x| vec2(x, control.center().y));
        match &node.widget {
            Widget::Group(..) | Widget::Area(_) => return,
            Widget::Title | Widget::Label | Widget::Text => return self.prose(node),
            Widget::Image(sprite, size) => {
                let corner = (area.center() - *size / 2.0).round();
                return self.picture(sprite, Rect::new(corner, corner + *size));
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
            Widget::Bindings(row) => {
                self.write(&row.shown, top(control.max.x), Align::Right, accent)
            }
        }
        self.write(
            &node.label,
            top(area.min.x + self.style.widget_inset().x),
            Align::Left,
            text,
        );
    }

    fn background(&self, area: Rect, highlight: Highlight) {
        let style = self.style;
        let (normal, focused) = (style.widget_sprite.as_ref(), style.focused_sprite.as_ref());
        if highlight != Highlight::None && focused.is_none() {
            let ring = area.grown(FOCUS_WIDTH);
            (self.canvas).rounded_rect(ring, style.corner + FOCUS_WIDTH, style.accent);
        }
        let picture = match highlight {
            Highlight::None => normal,
            Highlight::Focused => focused.or(normal),
            Highlight::Pressed => style.pressed_sprite.as_ref().or(focused).or(normal),
        };
        match picture {
            Some(picture) => self.picture(picture, area),
            None => self.canvas.rounded_rect(area, style.corner, style.widget),
        }
    }

    fn picture(&self, sprite: &Sprite, area: Rect) {
        let size = area.size();
        (self.canvas).sprite(&sprite.clone().size(size.x, size.y), area.center());
    }

    fn prose(&self, node: &Node) {
        let (area, writing) = (node.area, node.writing(self.style, self.room));
        let (top, align) = match node.widget {
            Widget::Text => (area.min, Align::Left),
            Widget::Title => (vec2(area.center().x, area.min.y), Align::Center),
            _ => {
                let height = writing.measure(&node.label).y;
                (area.center() - Vec2::Y * height / 2.0, Align::Center)
            }
        };
        self.canvas.text(&node.label, top, &writing.align(align));
    }

    /// Text that is too long scrolls, to keep the caret in view.
    fn field(&self, area: Rect, content: &str, caret: Option<usize>) {
        let (style, margin) = (self.style, self.style.gap() / 2.0);
        self.canvas.rounded_rect(
            Rect::new(area.min - margin, area.max + margin),
            style.corner / 2.0,
            style.panel,
        );
        let writing = style.writing(style.text);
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
            .text(text, top, &self.style.writing(color).align(align));
    }
}
