//! A panel's widgets as a tree, and the place of each.

use super::style::Style;
use crate::math::{Rect, Vec2, vec2};

/// The width of a slider's track, a field or a list of bindings, in lines of text.
const CONTROL_WIDTH: f32 = 8.0;
pub(super) const TITLE_SCALE: f32 = 1.5;

#[derive(Clone, Debug)]
pub(super) enum Widget {
    Title,
    Label,
    Text,
    /// Room of at least this size, for the caller to draw in.
    Area(Vec2),
    Button,
    Toggle(bool),
    /// How far along it is, from 0 to 1.
    Slider(f32),
    /// What is chosen, and the widest that could be.
    Choice(String, f32),
    /// Its text, and where the caret is in that.
    Field(String, Option<usize>),
    Bindings(String),
    /// Lays out the next so many nodes, which includes their own, along this direction.
    Group(usize, Vec2),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub label: String,
    pub widget: Widget,
    /// Its place on the screen. Before it is placed, only the size counts.
    pub area: Rect,
    /// The part of that which shows its value.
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
            Widget::Title | Widget::Label | Widget::Text | Widget::Group(..)
        )
    }

    fn control_width(&self, style: &Style) -> f32 {
        let usual = CONTROL_WIDTH * style.text_size;
        match &self.widget {
            Widget::Toggle(_) => 2.0 * style.text_size,
            Widget::Slider(_) | Widget::Field(..) => usual,
            Widget::Choice(_, widest) => usual.max(widest + 2.0 * style.text_size),
            Widget::Bindings(text) => usual.max(style.writing(1.0, style.text).measure(text).x),
            _ => 0.0,
        }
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

/// Gives each node of a tree the size that it needs, and returns the root's.
pub(super) fn measure(tree: &mut [Node], style: &Style) -> Vec2 {
    let Some((node, rest)) = tree.split_first_mut() else {
        return Vec2::ZERO;
    };
    let text = |scale: f32| {
        style
            .writing(scale, style.text)
            .measure(&node.label)
            .max(vec2(0.0, style.text_size))
    };
    let gap = style.gap();
    let size = match node.widget {
        Widget::Title => text(TITLE_SCALE) + vec2(0.0, gap),
        Widget::Label | Widget::Text => text(1.0),
        Widget::Area(size) => size,
        Widget::Group(_, along) => {
            let sizes = children(rest).map(|child| measure(child, style));
            let sum = sizes.reduce(|sum, size| sum.max(size).max((sum + size + gap) * along));
            sum.unwrap_or_default()
        }
        _ => text(1.0) + vec2(6.0 * gap + node.control_width(style), 2.0 * gap),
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
    let right = area.max - vec2(2.0, 1.0) * style.gap();
    node.control = Rect::new(
        vec2(
            right.x - node.control_width(style),
            area.min.y + style.gap(),
        ),
        right,
    );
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
