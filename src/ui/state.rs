//! What menus remember between frames, and the order of a panel's frame.

use std::time::Duration;

use super::focus::{self, Gesture, Repeat};
use super::layout::{self, Node, Widget};
use super::menu::{Focus, Menu, WidgetInput};
use super::paint::Painter;
use super::panel::{Anchor, Panel};
use super::style::Style;
use crate::draw::Frame;
use crate::error::Result;
use crate::input::{Button, Input, Key};
use crate::math::{Rect, Shape, Vec2};
use crate::sim::Game;

/// A game's menus. Keep one beside the drawing code, and [`show`](Self::show) a panel in each frame
/// in which it is open. A menu that nobody touches costs no frames.
///
/// ```
/// use tickframe::prelude::*;
/// use tickframe::{Bus, Ui};
///
/// fn draw<G: Game>(frame: &Frame<G>, ui: &mut Ui) -> tickframe::Result<()> {
///     if !frame.settings().paused {
///         return Ok(());
///     }
///     ui.show(frame, "Paused", |menu| {
///         if menu.button("Resume") || menu.back() {
///             frame.control(Control::Paused(false))?;
///         }
///         if menu.button("Retry") {
///             frame.command("retry", ())?;
///         }
///         menu.volume("Volume", Bus::Master).map(drop)
///     })
/// }
/// ```
#[derive(Debug, Default)]
pub struct Ui {
    /// How its panels look.
    pub style: Style,
    /// Those of this frame and the one before, the topmost last.
    panels: Vec<Shown>,
    frame: u64,
    /// Of the panels in the frame before, the topmost modal one.
    modal: Option<PanelId>,
}

/// What identifies a panel from one frame to the next.
#[derive(Clone, Debug, Default, PartialEq)]
struct PanelId {
    title: String,
    anchor: Anchor,
}

#[derive(Debug, Default)]
struct Shown {
    id: PanelId,
    modal: bool,
    /// The number of the frame that last showed it.
    frame: u64,
    nodes: Vec<Node>,
    focus: Focus,
    /// The pointer went down on the focused widget, and has not come up.
    is_held: bool,
    pressed_at: Vec2,
    pointer: Vec2,
    repeat: Repeat,
    /// How far up a panel that is taller than the screen has been moved.
    scroll: f32,
}

impl Ui {
    /// With the default style.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a panel with the widgets that `list` adds. Of several modal panels, the last one gets
    /// the input. None answers the input of the frame in which it opens. Modal panels are hidden while
    /// [the viewer](crate::Control::Viewer) is open, whose pause is not the game's.
    ///
    /// # Errors
    /// What `list` returns.
    pub fn show<'p, G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        panel: impl Into<Panel<'p>>,
        list: impl FnOnce(&mut Menu<'_, G>) -> Result<()>,
    ) -> Result<()> {
        let panel = panel.into();
        if panel.modal && frame.settings().viewer {
            return Ok(());
        }
        let mut shown = self.take(frame.number(), panel);
        let is_active =
            !shown.nodes.is_empty() && self.modal.as_ref().is_none_or(|id| *id == shown.id);
        let input = if is_active {
            shown.read(frame)
        } else {
            WidgetInput::default()
        };
        let before = std::mem::take(&mut shown.nodes);
        let mut menu = Menu {
            frame,
            style: &self.style,
            before: &before,
            nodes: Vec::new(),
            focus: shown.focus,
            input,
        };
        menu.column(|menu| {
            menu.nodes
                .extend((!panel.title.is_empty()).then(|| Node::new(panel.title, Widget::Title)));
            list(menu)
        })?;
        let unused = menu.input.gesture;
        (shown.focus, shown.nodes) = (menu.focus, menu.nodes);
        // Only a row of bindings stops listening, and another widget may have taken its place.
        shown.focus.listening &= matches!(shown.focused(), Some(Widget::Bindings(_)));
        shown.pointer = frame.input().screen_pointer();
        shown.lay_out(
            frame,
            &self.style,
            unused,
            if is_active {
                frame.input().wheel().y
            } else {
                0.0
            },
        );
        shown.paint(frame, &self.style);
        self.panels.push(shown);
        Ok(())
    }

    /// Where the widget with this label was last drawn: to draw in an [area](Menu::area), or for a
    /// test to click on.
    pub fn find(&self, label: &str) -> Option<Rect> {
        let panels = self
            .panels
            .iter()
            .rev()
            .filter(|panel| panel.frame == self.frame);
        let mut nodes = panels.flat_map(|panel| &panel.nodes);
        nodes
            .find(|node| node.label == label && !matches!(node.widget, Widget::Title))
            .map(|node| node.area)
    }

    /// Whether `point` of the screen is on a panel, as they were last drawn.
    pub fn covers(&self, point: Vec2) -> bool {
        let mut panels = self.panels.iter().filter(|it| it.frame == self.frame);
        panels.any(|panel| panel.area(&self.style).contains(point))
    }

    /// What is remembered of `panel`, if the frame before showed it.
    fn take(&mut self, frame: u64, panel: Panel<'_>) -> Shown {
        if std::mem::replace(&mut self.frame, frame) != frame {
            self.panels.retain(|shown| shown.frame + 1 == frame);
            let modal = self.panels.iter().rfind(|shown| shown.modal);
            self.modal = modal.map(|shown| shown.id.clone());
        }
        let id = PanelId {
            title: panel.title.to_owned(),
            anchor: panel.anchor,
        };
        let known = self.panels.extract_if(.., |shown| shown.id == id).last();
        Shown {
            id,
            frame,
            modal: panel.modal,
            ..known.unwrap_or_default()
        }
    }
}

impl Shown {
    /// Moves the focus by the pointer, and says what the focused widget is to answer.
    fn read<G: Game>(&mut self, frame: &Frame<'_, G>) -> WidgetInput {
        let input = frame.input();
        if self.focus.listening {
            return WidgetInput::default();
        }
        let pointer = input.screen_pointer();
        let hovered =
            (self.nodes.iter()).position(|node| node.takes_focus() && node.area.contains(pointer));
        let is_pressed = input.button_pressed(Button::Left);
        let follows_pointer = pointer != self.pointer && !self.is_held && !self.is_typing();
        if (is_pressed || follows_pointer) && (hovered.is_some() || !self.modal) {
            self.move_focus(hovered);
        }
        if is_pressed {
            self.pressed_at = pointer;
        }
        self.is_held |= is_pressed && hovered.is_some();
        let drag = self.is_held.then_some(pointer);
        self.is_held &= input.button_held(Button::Left);
        let has_keys = self.takes_keys();
        let gesture = has_keys
            .then(|| self.repeat.gesture(input, frame.elapsed()))
            .flatten();
        if let Some(Gesture::Confirm | Gesture::Space | Gesture::Back) = gesture {
            frame.use_presses();
        }
        if let Some(due) = self.repeat.due().filter(|_| has_keys) {
            frame.redraw_after(due.saturating_sub(frame.elapsed()));
        }
        WidgetInput {
            gesture,
            drag,
            pressed_at: self.pressed_at,
            click: drag.filter(|_| !self.is_held && hovered == self.focus.index),
            has_keys,
        }
    }

    fn focused(&self) -> Option<&Widget> {
        Some(&self.nodes.get(self.focus.index?)?.widget)
    }

    fn is_typing(&self) -> bool {
        matches!(self.focused(), Some(Widget::Field(_, Some(_))))
    }

    /// A panel beside the game takes them from a click on a field, until the next click elsewhere.
    fn takes_keys(&self) -> bool {
        let is_on_field = matches!(self.focused(), Some(Widget::Field(..)));
        self.modal || self.focus.listening || self.is_typing() || (is_on_field && self.is_held)
    }

    fn move_focus(&mut self, index: Option<usize>) {
        if index != self.focus.index {
            self.focus = Focus {
                index,
                ..Focus::default()
            };
        }
    }

    /// `gesture` is one that no widget used.
    fn navigate(&mut self, gesture: Option<Gesture>, input: &Input) {
        let (nodes, from) = (&self.nodes, self.focus.index.unwrap_or(0));
        let is_shifted = input.held(Key::ShiftLeft) || input.held(Key::ShiftRight);
        let stays = self
            .focus
            .index
            .filter(|index| nodes.get(*index).is_some_and(Node::takes_focus));
        let next = match gesture {
            Some(_) if !self.modal => None,
            Some(Gesture::Up) => focus::neighbour(nodes, from, Vec2::NEG_Y),
            Some(Gesture::Down) => focus::neighbour(nodes, from, Vec2::Y),
            Some(Gesture::Left) => focus::neighbour(nodes, from, Vec2::NEG_X),
            Some(Gesture::Right) => focus::neighbour(nodes, from, Vec2::X),
            Some(Gesture::Next) => focus::in_order(nodes, from, is_shifted),
            _ => None,
        };
        self.move_focus(if self.modal {
            next.or(stays).or_else(|| focus::in_order(nodes, 0, false))
        } else {
            stays.filter(|_| !matches!(gesture, Some(Gesture::Back | Gesture::Down)))
        });
    }

    fn lay_out<G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        style: &Style,
        gesture: Option<Gesture>,
        wheel: f32,
    ) {
        let margin = 3.0 * style.gap();
        let size = layout::measure(&mut self.nodes, style);
        let room = frame.size() - size - 4.0 * margin;
        let corner = 2.0 * margin + (room * self.id.anchor.share()).max(Vec2::splat(-margin));
        let place = |nodes: &mut [Node], scroll: f32| {
            let corner = (corner - Vec2::Y * scroll).round();
            layout::measure(nodes, style);
            layout::place(nodes, Rect::new(corner, corner + size), style);
        };
        place(&mut self.nodes, self.scroll);
        let before = self.focus.index;
        self.navigate(gesture, frame.input());
        let mut scroll = self.scroll - wheel * 2.0 * style.text_size;
        if let Some(index) = self.focus.index.filter(|_| self.focus.index != before) {
            let area = self.nodes[index].area;
            scroll += (area.max.y + margin - frame.size().y).max(0.0)
                + (area.min.y - 3.0 * margin).min(0.0);
            // A text field shows its caret only once it has been listed with the focus.
            frame.redraw_after(Duration::ZERO);
        }
        scroll = scroll.min(-room.y - 2.0 * margin).max(0.0);
        if std::mem::replace(&mut self.scroll, scroll) != scroll {
            place(&mut self.nodes, scroll);
        }
    }

    fn area(&self, style: &Style) -> Rect {
        let (inner, margin) = (self.nodes[0].area, 3.0 * style.gap());
        Rect::new(inner.min - margin, inner.max + margin)
    }

    fn paint<G: Game>(&self, frame: &Frame<'_, G>, style: &Style) {
        let (canvas, area) = (frame.screen(), self.area(style));
        frame.take_pointer(area);
        if self.takes_keys() {
            frame.take_input();
        }
        if self.modal {
            let size = frame.size();
            canvas.shape(&Shape::rect(size.x, size.y), size / 2.0, style.shade);
        }
        let painter = Painter { canvas, style };
        canvas.rounded_rect(area, 2.0 * style.corner, style.panel);
        for (index, node) in self.nodes.iter().enumerate() {
            painter.node(node, self.focus.index == Some(index));
        }
    }
}
