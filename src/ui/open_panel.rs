//! A panel that is open: what it remembers, how it follows input, and where it stands.

use std::time::Duration;

use super::focus::{self, Gesture, Repeat};
use super::layout::{self, Node, Widget};
use super::menu::{FocusedWidget, Menu, WidgetInput};
use super::paint::{Highlight, PanelPainter};
use super::panel::Anchor;
use super::slide::Slide;
use super::style::Style;
use super::swipe::{Intent, Swipe};
use crate::draw::Frame;
use crate::error::Result;
use crate::input::{Button, Input, Key};
use crate::math::{Rect, Shape, Vec2};
use crate::sim::Game;

/// What identifies a panel from one frame to the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PanelId {
    pub title: String,
    pub anchor: Anchor,
}

#[derive(Debug, Default)]
pub(super) struct OpenPanel {
    pub id: PanelId,
    pub modal: bool,
    pub slide: Slide,
    /// The number of the frame that last showed it.
    pub frame: u64,
    pub nodes: Vec<Node>,
    pub focus: FocusedWidget,
    opened_at: Duration,
    /// A key pressed the focused widget, and has not come up.
    is_held_by_key: bool,
    /// The pointer went down on the focused widget, and has not come up.
    is_held: bool,
    pressed_at: Vec2,
    pointer: Vec2,
    repeat: Repeat,
    /// How far up a panel that is taller than the screen has been moved.
    scroll: f32,
    /// How far it can be moved.
    most_scroll: f32,
    swipe: Option<Swipe>,
}

impl OpenPanel {
    /// Lists its widgets and lays them out. Only if it `is_active` do they answer input.
    pub(super) fn update<G: Game>(
        &mut self,
        frame: &Frame<'_, G>,
        style: &Style,
        is_active: bool,
        list: impl FnOnce(&mut Menu<'_, G>) -> Result<()>,
    ) -> Result<()> {
        if self.nodes.is_empty() {
            self.opened_at = frame.elapsed();
        }
        let focus_before = self.focus.index;
        let input = if is_active {
            self.read(frame, style)
        } else {
            WidgetInput::default()
        };
        let before = std::mem::take(&mut self.nodes);
        let mut menu = Menu {
            frame,
            style,
            before: &before,
            nodes: Vec::new(),
            focus: std::mem::take(&mut self.focus),
            input,
            has_answered: false,
        };
        menu.column(|menu| {
            let title = &self.id.title;
            (menu.nodes).extend((!title.is_empty()).then(|| Node::new(title, Widget::Title)));
            list(menu)
        })?;
        let (unused, has_answered) = (menu.input.gesture, menu.has_answered);
        (self.focus, self.nodes) = (menu.focus, menu.nodes);
        // Only a row of bindings stops listening, and another widget may have taken its place.
        if !matches!(self.focused(), Some(Widget::Bindings(_))) {
            (self.focus.listening, self.focus.note) = (None, None);
        }
        let has_pointer_moved = self.focus.index != focus_before;
        self.pointer = frame.input().screen_pointer();
        let wheel = if is_active {
            frame.input().wheel().y
        } else {
            0.0
        };
        self.lay_out(frame, style, unused, wheel);

        // The focus also moves by itself, when a panel opens or a widget goes away.
        let is_steered = has_pointer_moved || unused.is_some();
        let has_moved =
            is_steered && self.focus.index.is_some() && self.focus.index != focus_before;
        let pressed = style.press_sound.as_ref().filter(|_| has_answered);
        if let Some(sound) = pressed.or(style.focus_sound.as_ref().filter(|_| has_moved)) {
            frame.play(sound);
        }
        Ok(())
    }

    /// Moves the focus by the pointer, and says what the focused widget is to answer.
    fn read<G: Game>(&mut self, frame: &Frame<'_, G>, style: &Style) -> WidgetInput {
        let input = frame.input();
        let confirms = [Gesture::Confirm, Gesture::Space];
        self.is_held_by_key &= confirms.iter().any(|it| it.is(input, |state| state.held));
        if self.focus.listening.is_some() {
            return WidgetInput::default();
        }
        let pointer = input.screen_pointer();
        let hovered =
            (self.nodes.iter()).position(|node| node.takes_focus() && node.area.contains(pointer));
        let is_pressed = input.button_pressed(Button::Left);
        let is_hovering = !self.is_held && !frame.uses_touch();
        let follows_pointer = pointer != self.pointer && is_hovering && !self.is_typing();
        if (is_pressed || follows_pointer) && (hovered.is_some() || !self.modal) {
            self.move_focus(hovered);
        }
        if is_pressed {
            self.pressed_at = pointer;
            let is_swipe = frame.uses_touch() && (self.modal || self.area(style).contains(pointer));
            self.swipe = is_swipe.then(|| Swipe::new(pointer, self.scroll));
        }
        self.is_held |= is_pressed && hovered.is_some();
        let intent = self.follow_swipe(input);
        let is_tap = intent == Some(Intent::Tap);
        // A slider must stay where it is while the finger on it may yet scroll.
        let may_scroll = is_tap && self.most_scroll > 0.0 && self.swipe.is_some();
        let drag = (self.is_held && !may_scroll).then_some(pointer);
        self.is_held &= input.button_held(Button::Left);
        let has_keys = self.takes_keys();
        let gesture = has_keys
            .then(|| self.repeat.gesture(input, frame.elapsed()))
            .flatten();
        if let Some(Gesture::Confirm | Gesture::Space | Gesture::Back) = gesture {
            frame.use_presses();
        }
        self.is_held_by_key |= gesture.is_some_and(|it| {
            confirms.contains(&it) && !self.is_typing() && it.is(input, |state| state.held)
        });
        if let Some(due) = self.repeat.due().filter(|_| has_keys) {
            frame.redraw_after(due.saturating_sub(frame.elapsed()));
        }
        WidgetInput {
            gesture,
            drag,
            pressed_at: self.pressed_at,
            // The first touch makes the widgets larger, which can move one from under the finger.
            click: drag.filter(|_| !self.is_held && (is_tap || hovered == self.focus.index)),
            has_keys,
        }
    }

    /// Scrolls with a finger, which then holds no widget. Says what the finger means, if there is one.
    fn follow_swipe(&mut self, input: &Input) -> Option<Intent> {
        let swipe = self.swipe.as_mut()?;
        if let Some(scroll) = swipe.follow(input.screen_pointer(), self.most_scroll > 0.0) {
            (self.scroll, self.is_held) = (scroll, false);
        }
        let intent = swipe.intent;
        self.swipe.take_if(|_| !input.button_held(Button::Left));
        Some(intent)
    }

    fn focused(&self) -> Option<&Widget> {
        Some(&self.nodes.get(self.focus.index?)?.widget)
    }

    fn is_typing(&self) -> bool {
        matches!(self.focused(), Some(Widget::Field(_, Some(_))))
    }

    /// Whether keys go to this panel. One that is not modal takes them from a click on a text
    /// field, until the next click elsewhere.
    fn takes_keys(&self) -> bool {
        let is_on_field = matches!(self.focused(), Some(Widget::Field(..)));
        self.modal
            || self.focus.listening.is_some()
            || self.is_typing()
            || (is_on_field && self.is_held)
    }

    fn move_focus(&mut self, index: Option<usize>) {
        if index != self.focus.index {
            self.is_held_by_key = false;
            self.focus = FocusedWidget {
                index,
                ..FocusedWidget::default()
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
        let (screen, inset, margin) = (frame.size(), style.panel_inset(), 3.0 * style.gap());
        let size = layout::measure(&mut self.nodes, style, room(screen, style));
        let spare = screen - size - 2.0 * (inset + margin);
        // It gives up its margins before it leaves the screen. One that is too tall starts at the top.
        let least = Vec2::new((spare.x / 2.0).min(0.0).max(-margin), -margin);
        let corner = inset + margin + (spare * self.id.anchor.share()).max(least);
        let corner = corner.round() - Vec2::Y * self.scroll;
        layout::place(&mut self.nodes, Rect::new(corner, corner + size), style);

        let before = self.focus.index;
        self.navigate(gesture, frame.input());
        let mut scroll = self.scroll - wheel * 2.0 * style.line_height();
        if let Some(index) = self.focus.index.filter(|_| self.focus.index != before) {
            let area = self.nodes[index].area;
            scroll +=
                (area.max.y + inset - screen.y).max(0.0) + (area.min.y - 3.0 * margin).min(0.0);
            // A text field shows its caret only once it has been listed with the focus.
            frame.redraw_after(Duration::ZERO);
        }
        self.most_scroll = (-spare.y - 2.0 * margin).max(0.0).round();
        scroll = scroll.min(self.most_scroll).max(0.0).round();
        layout::shift(&mut self.nodes, Vec2::Y * (self.scroll - scroll));
        self.scroll = scroll;

        let age = self.age(frame);
        if age < self.slide.length {
            let offset = self.slide.offset(age, self.area(style), screen);
            layout::shift(&mut self.nodes, offset);
            frame.redraw_after(Duration::ZERO);
        }
    }

    fn age<G: Game>(&self, frame: &Frame<'_, G>) -> Duration {
        frame.elapsed().saturating_sub(self.opened_at)
    }

    pub(super) fn area(&self, style: &Style) -> Rect {
        let (inner, inset) = (self.nodes[0].area, style.panel_inset());
        Rect::new(inner.min - inset, inner.max + inset)
    }

    pub(super) fn paint<G: Game>(&self, frame: &Frame<'_, G>, style: &Style) {
        let (canvas, screen, area) = (frame.screen(), frame.size(), self.area(style));
        frame.take_pointer(area);
        if self.takes_keys() {
            frame.take_input();
        }
        if let Some(index) = self.focus.index.filter(|_| self.is_typing()) {
            frame.expect_text(self.nodes[index].control);
        }
        if self.modal {
            let alpha = f32::from(style.shade.a) * self.slide.progress(self.age(frame));
            let shade = style.shade.with_alpha(alpha.round() as u8);
            canvas.shape(&Shape::rect(screen.x, screen.y), screen / 2.0, shade);
        }
        let room = room(screen, style);
        let painter = PanelPainter {
            canvas,
            style,
            room,
        };
        painter.panel(area);
        for (index, node) in self.nodes.iter().enumerate() {
            painter.node(node, self.highlight(index));
        }
        if frame.uses_touch() && self.most_scroll > 0.0 {
            painter.scroll_bar(area, screen.y, self.scroll / self.most_scroll);
        }
        if let Some(note) = &self.focus.note {
            painter.note(note, area, screen);
        }
    }

    fn highlight(&self, index: usize) -> Highlight {
        let node = &self.nodes[index];
        // A button that the pointer has left will not be pressed, but a slider still follows it.
        let follows = node.area.contains(self.pointer) || matches!(node.widget, Widget::Slider(_));
        let is_scrolling = self.swipe.is_some_and(|it| it.intent == Intent::Scroll);
        if self.focus.index != Some(index) || is_scrolling {
            Highlight::None
        } else if self.is_held_by_key || (self.is_held && follows) {
            Highlight::Pressed
        } else {
            Highlight::Focused
        }
    }
}

/// The width that a panel's widgets can have on `screen`.
fn room(screen: Vec2, style: &Style) -> f32 {
    (screen.x - 2.0 * style.panel_inset())
        .floor()
        .max(style.line_height())
}
