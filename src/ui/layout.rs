//! A panel's widgets as a tree, and the place of each.

use super::style::Style;
use crate::draw::TextStyle;
use crate::graphics::Sprite;
use crate::input::Player;
use crate::math::{Rect, Vec2, vec2};

/// The width of a slider's track, a field or a list of bindings, in lines of text.
const CONTROL_WIDTH: f32 = 8.0;

#[derive(Clone, Debug)]
pub(super) enum Widget {
    Title,
    Label,
    Text,
    /// Room of at least this size, for the caller to draw in.
    Area(Vec2),
    Image(Sprite, Vec2),
    Button,
    Toggle(bool),
    /// How far along it is, from 0 to 1.
    Slider(f32),
    /// What is chosen, and the widest that could be.
    Choice(String, f32),
    /// Its text, and where the caret is in that.
    Field(String, Option<usize>),
    Bindings(BindingRow),
    /// Lays out the next so many nodes, which includes their own, along this direction.
    Group(usize, Vec2),
}

#[derive(Clone, Debug)]
pub(super) struct BindingRow {
    pub player: Player,
    pub action: String,
    /// The names of its keys, or that it waits for one.
    pub shown: String,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub label: String,
    pub widget: Widget,
    /// Its place on the screen. Before it is placed, only the size counts.
    pub area: Rect,
    /// The part of that which shows its value. Before it is placed, only the width counts.
    pub control: Rect,
}

impl Node {
    pub(super) fn new(label: &str, widget: Widget) -> Self {
        let nowhere = Rect::new(Vec2::ZERO, Vec2::ZERO);
        Self {
            label: label.to_owned(),
            widget,
            area: nowhere,
            control: nowhere,
        }
    }

    pub(super) fn takes_focus(&self) -> bool {
        !matches!(
            self.widget,
            Widget::Title | Widget::Label | Widget::Text | Widget::Image(..) | Widget::Group(..)
        )
    }

    /// How a title, a label or a text is written. It wraps where it is wider than `room`.
    pub(super) fn writing(&self, style: &Style, room: f32) -> TextStyle {
        let writing = match self.widget {
            Widget::Title => style.title_writing(),
            _ => style.writing(style.text),
        };
        let is_too_wide = writing.measure(&self.label).x > room;
        if is_too_wide {
            writing.wrap(room)
        } else {
            writing
        }
    }

    /// A slider or a field gives up to half of its width for its widget to fit in `room`.
    fn control_width(&self, style: &Style, room: f32) -> f32 {
        let (writing, line) = (style.writing(style.text), style.line_height());
        let spare = room - self.width_without_control(style);
        let usual = spare
            .min(CONTROL_WIDTH * line)
            .max(CONTROL_WIDTH * line / 2.0)
            .floor();
        match &self.widget {
            Widget::Toggle(_) => 2.0 * line,
            Widget::Slider(_) | Widget::Field(..) => usual,
            Widget::Choice(_, widest) => usual.max(widest + 2.0 * line),
            Widget::Bindings(row) => usual.max(writing.measure(&row.shown).x),
            _ => 0.0,
        }
    }

    fn width_without_control(&self, style: &Style) -> f32 {
        let label = style.writing(style.text).measure(&self.label).x;
        label.ceil() + 2.0 * (style.widget_inset().x + style.gap())
    }
}

/// The first of `nodes`, with all that it holds.
fn subtree(nodes: &[Node]) -> usize {
    match nodes[0].widget {
        Widget::Group(count, _) => 1 + count,
        _ => 1,
    }
}

fn children(mut nodes: &mut [Node]) -> impl Iterator<Item = &mut [Node]> {
    std::iter::from_fn(move || {
        let length = nodes.first().map(|_| subtree(nodes))?;
        nodes.split_off_mut(..length)
    })
}

/// Gives each node of a tree the size that it needs, and returns the root's. `room` is the width
/// that the screen has for it.
pub(super) fn measure(tree: &mut [Node], style: &Style, room: f32) -> Vec2 {
    let Some((node, rest)) = tree.split_first_mut() else {
        return Vec2::ZERO;
    };
    let text = |room: f32| {
        let size = node.writing(style, room).measure(&node.label);
        size.max(vec2(0.0, style.line_height()))
    };
    let gap = style.gap();
    let size = match node.widget {
        Widget::Title => text(room) + vec2(0.0, gap),
        Widget::Label | Widget::Text => text(room),
        Widget::Area(size) | Widget::Image(_, size) => size,
        Widget::Group(_, along) => {
            let sizes = children(rest).map(|child| measure(child, style, room));
            let sum = sizes.reduce(|sum, size| sum.max(size).max((sum + size + gap) * along));
            sum.unwrap_or_default()
        }
        _ => {
            let height = text(f32::INFINITY).y + 2.0 * style.widget_inset().y;
            let control = node.control_width(style, room);
            node.control = Rect::new(Vec2::ZERO, Vec2::X * control);
            let width = node.width_without_control(style) + control;
            vec2(width.max(style.least_widget), height)
        }
    };
    node.area = Rect::new(Vec2::ZERO, size.ceil());
    node.area.size()
}

/// Puts a measured tree in `area`. A column's children are as wide as it is, and a row's share its
/// spare width.
pub(super) fn place(tree: &mut [Node], area: Rect, style: &Style) {
    let Some((node, rest)) = tree.split_first_mut() else {
        return;
    };
    let spare = area.size().x - node.area.size().x;
    let (top, end) = (
        area.min.y + style.widget_inset().y,
        area.max - style.widget_inset(),
    );
    node.control = Rect::new(vec2(end.x - node.control.size().x, top), end);
    node.area = area;
    let Widget::Group(_, along) = node.widget else {
        return;
    };
    let share = vec2((spare / children(rest).count() as f32).floor(), 0.0);
    let mut corner = area.min;
    for child in children(rest) {
        let size = (child[0].area.size() + share) * along + area.size() * (1.0 - along);
        place(child, Rect::new(corner, corner + size), style);
        corner += (size + style.gap()) * along;
    }
}

/// Moves a tree that has been placed.
pub(super) fn shift(tree: &mut [Node], by: Vec2) {
    for rect in tree
        .iter_mut()
        .flat_map(|node| [&mut node.area, &mut node.control])
    {
        *rect = Rect::new(rect.min + by, rect.max + by);
    }
}
