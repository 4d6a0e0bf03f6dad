//! The widgets.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use super::focus::Gesture;
use super::layout::{Node, Widget};
use super::scale::Scale;
use super::style::Style;
use crate::draw::Frame;
use crate::error::Result;
use crate::graphics::Sprite;
use crate::math::{Rect, Vec2};
use crate::sim::Game;
use crate::sound::Bus;

const MOST_CHARACTERS: usize = 256;
/// In logical pixels.
const LARGEST_AREA: f32 = 1e5;

/// What is kept about the focused widget from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct FocusedWidget {
    /// Its index among the nodes.
    pub index: Option<usize>,
    pub listening: Option<Listening>,
    /// What it has to tell the player.
    pub note: Option<String>,
    /// In a text field, the bytes after the caret.
    pub after_caret: usize,
}

/// A row of bindings waits for a press.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Listening {
    /// While the left mouse button is held on it, when that will be bound.
    pub binds_click_at: Option<Duration>,
}

/// What the user did to the focused widget in this frame. A widget takes what it uses.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WidgetInput {
    pub gesture: Option<Gesture>,
    /// Where the pointer is, while it holds the widget.
    pub drag: Option<Vec2>,
    /// Where that drag began.
    pub pressed_at: Vec2,
    pub click: Option<Vec2>,
    /// Whether text and presses are meant for this panel.
    pub has_keys: bool,
}

/// Lists a panel's widgets, from the top. Each that has a value says whether the user changed it.
///
/// The arrows, Tab, the directional pad and the left stick move the focus, and Left and Right
/// change a value. Enter, Space and the pad's South press.
pub struct Menu<'a, G: Game> {
    pub(super) frame: &'a Frame<'a, G>,
    pub(super) style: &'a Style,
    /// The widgets as they were last drawn, and as they are being listed.
    pub(super) before: &'a [Node],
    pub(super) nodes: Vec<Node>,
    pub(super) focus: FocusedWidget,
    pub(super) input: WidgetInput,
    /// Whether a widget has answered a press, for which a sound is played.
    pub(super) has_answered: bool,
}

impl<G: Game> Menu<'_, G> {
    /// Text, which may have several lines.
    pub fn label(&mut self, text: impl AsRef<str>) {
        self.nodes.push(Node::new(text.as_ref(), Widget::Label));
    }

    /// The same, set from the left and not centred.
    pub fn text(&mut self, text: impl AsRef<str>) {
        self.nodes.push(Node::new(text.as_ref(), Widget::Text));
    }

    /// A picture of `size`, in logical pixels. It is centred in its row or column.
    pub fn sprite(&mut self, sprite: &Sprite, size: Vec2) {
        let widget = Widget::Image(sprite.clone(), limited(size));
        self.nodes.push(Node::new("", widget));
    }

    /// Room for a widget of your own, of at least `size`. Draw in it once the panel has been shown,
    /// where [`Ui::find`](crate::Ui::find) says that it is; its label is not shown.
    ///
    /// While the pointer holds it, this gives where: from (0, 0) at its top left to (1, 1).
    pub fn area(&mut self, label: &str, size: Vec2) -> Option<Vec2> {
        let held = self.focused(label).zip(self.input.drag);
        let share = held.map(|(node, pointer)| (pointer - node.area.min) / node.area.size());
        self.nodes
            .push(Node::new(label, Widget::Area(limited(size))));
        share.map(|share| share.clamp(Vec2::ZERO, Vec2::ONE))
    }

    /// A button. Says whether it was pressed.
    pub fn button(&mut self, label: &str) -> bool {
        let pressed = self.is_pressed(label);
        self.add(label, Widget::Button, pressed)
    }

    /// A switch.
    pub fn toggle(&mut self, label: &str, on: &mut bool) -> bool {
        let pressed = self.is_pressed(label) || self.step(label) != 0;
        *on ^= pressed;
        self.add(label, Widget::Toggle(*on), pressed)
    }

    /// A number within `range`. A press moves it by a twentieth of that, so for a value that you round,
    /// use [`stepped_slider`](Self::stepped_slider).
    pub fn slider(&mut self, label: &str, value: &mut f32, range: RangeInclusive<f32>) -> bool {
        self.slide(label, value, range, None)
    }

    /// A number that is the start of `range` plus a whole number of `step`s, or its end. A press moves it
    /// by one step. With a `step` that is not positive, it is a plain slider.
    pub fn stepped_slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> bool {
        self.slide(
            label,
            value,
            range,
            Some(step).filter(|it| *it > 0.0 && it.is_finite()),
        )
    }

    /// One of `options`, by its index.
    pub fn choice(&mut self, label: &str, chosen: &mut usize, options: &[impl AsRef<str>]) -> bool {
        let clicked = self.control(label).zip(self.input.click);
        let is_back =
            clicked.is_some_and(|(area, at)| (area.min.x..area.center().x).contains(&at.x));
        let step = if self.is_pressed(label) {
            if is_back { -1 } else { 1 }
        } else {
            self.step(label)
        };
        let changed = step != 0 && options.len() > 1;
        if changed {
            *chosen =
                (*chosen % options.len() + options.len().wrapping_add_signed(step)) % options.len();
        }
        let writing = self.style.writing(self.style.text);
        let widths = options
            .iter()
            .map(|option| writing.measure(option.as_ref()).x);
        let shown = options.get(*chosen).map_or("", AsRef::as_ref).to_owned();
        self.add(
            label,
            Widget::Choice(shown, widths.fold(0.0, f32::max)),
            changed,
        )
    }

    /// A line of up to 256 characters, which takes what is typed while it has the focus. In a browser,
    /// a tap on it asks for the text in a dialog, since that brings up a phone's keyboard.
    pub fn text_field(&mut self, label: &str, text: &mut String) -> bool {
        let old = text.clone();
        #[cfg(web)]
        if self.frame.uses_touch()
            && self.control(label).is_some()
            && self.input.click.take().is_some()
            && let Some(answer) = crate::page::ask(label, text)
        {
            let typed = answer.chars().filter(|character| !character.is_control());
            *text = typed.take(MOST_CHARACTERS).collect();
        }
        let has_caret = self.control(label).is_some() && self.input.has_keys;
        let caret = has_caret.then(|| self.edit(text));
        self.add(label, Widget::Field(text.clone(), caret), *text != old)
    }

    /// A slider that [saves](Frame::save) the volume of `bus`.
    ///
    /// # Errors
    /// 1,000 other values are saved already.
    pub fn volume(&mut self, label: &str, bus: Bus) -> Result<bool> {
        let mut volume = self.frame.saved(bus.volume_name()).number().unwrap_or(1.0) as f32;
        let changed = self.slider(label, &mut volume, 0.0..=1.0);
        if changed {
            self.frame.save(
                bus.volume_name(),
                (f64::from(volume) * 1000.0).round() / 1000.0,
            )?;
        }
        Ok(changed)
    }

    /// Whether the user wants to leave: by Escape, or the pad's East or Start.
    pub fn back(&mut self) -> bool {
        let is_back = self
            .input
            .gesture
            .take_if(|it| *it == Gesture::Back)
            .is_some();
        self.has_answered |= is_back;
        self.after(is_back)
    }

    /// Puts the widgets that `list` adds side by side.
    pub fn row<R>(&mut self, list: impl FnOnce(&mut Self) -> R) -> R {
        self.group(Vec2::X, list)
    }

    /// Puts them one below the other, inside a row.
    pub fn column<R>(&mut self, list: impl FnOnce(&mut Self) -> R) -> R {
        self.group(Vec2::Y, list)
    }

    fn group<R>(&mut self, along: Vec2, list: impl FnOnce(&mut Self) -> R) -> R {
        let index = self.nodes.len();
        self.nodes.push(Node::new("", Widget::Group(0, along)));
        let result = list(self);
        self.nodes[index].widget = Widget::Group(self.nodes.len() - index - 1, along);
        result
    }

    pub(super) fn add(&mut self, label: &str, widget: Widget, changed: bool) -> bool {
        self.nodes.push(Node::new(label, widget));
        self.after(changed)
    }

    /// What the caller does about a change shows only in the next frame.
    fn after(&self, changed: bool) -> bool {
        if changed {
            self.frame.redraw_after(Duration::ZERO);
        }
        changed
    }

    /// Where the widget that is about to be added shows its value, if it has the focus.
    fn control(&self, label: &str) -> Option<Rect> {
        self.focused(label).map(|node| node.control)
    }

    /// The widget that is about to be added, as it was last drawn, if it has the focus. Its label
    /// must be the same too, so that input goes only to the widget that the user saw.
    pub(super) fn focused(&self, label: &str) -> Option<&Node> {
        let index = self
            .focus
            .index
            .filter(|index| *index == self.nodes.len())?;
        (self.before.get(index)).filter(|node| node.label == label)
    }

    pub(super) fn is_pressed(&mut self, label: &str) -> bool {
        let confirms = |gesture: &mut Gesture| matches!(gesture, Gesture::Confirm | Gesture::Space);
        let is_pressed = self.control(label).is_some()
            && (self.input.gesture.take_if(confirms).is_some()
                || self.input.click.take().is_some());
        self.has_answered |= is_pressed;
        is_pressed
    }

    /// -1 for Left, and 1 for Right.
    fn step(&mut self, label: &str) -> isize {
        let has_focus = self.control(label).is_some();
        let gesture = (self.input.gesture)
            .take_if(|it| has_focus && matches!(it, Gesture::Left | Gesture::Right));
        self.has_answered |= gesture.is_some();
        match gesture {
            Some(Gesture::Left) => -1,
            Some(_) => 1,
            None => 0,
        }
    }

    fn slide(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: Option<f32>,
    ) -> bool {
        let scale = Scale::new(range, step);
        let mut moved = match self.step(label) {
            0 => None,
            presses => Some(scale.stepped(*value, presses)),
        };
        if let Some((track, pointer)) = self.control(label).zip(self.input.drag) {
            let knob = self.style.line_height();
            // A click on the label only moves the focus.
            if self.input.pressed_at.x > track.min.x - knob {
                moved = Some(
                    scale.at((pointer.x - track.min.x - knob / 2.0) / (track.size().x - knob)),
                );
            }
        }
        let moved = moved.filter(|it| (scale.share_of(*it) - scale.share_of(*value)).abs() > 1e-6);
        *value = moved.unwrap_or(*value);
        self.add(
            label,
            Widget::Slider(scale.share_of(*value)),
            moved.is_some(),
        )
    }

    /// Returns where the caret is afterwards. It moves by graphemes, so a flag or a letter with its
    /// accents is never split.
    fn edit(&mut self, text: &mut String) -> usize {
        let wanted = text.len().saturating_sub(self.focus.after_caret);
        let bounds = || {
            text.grapheme_indices(true)
                .map(|(start, _)| start)
                .chain([text.len()])
        };
        let mut caret = bounds().find(|it| *it >= wanted).unwrap_or(0);
        let previous = bounds().rfind(|it| *it < caret).unwrap_or(caret);
        let next = bounds().find(|it| *it > caret).unwrap_or(caret);
        match self.input.gesture.take() {
            Some(Gesture::Left) => caret = previous,
            Some(Gesture::Right) => caret = next,
            Some(Gesture::Home) => caret = 0,
            Some(Gesture::End) => caret = text.len(),
            Some(Gesture::Erase) => {
                text.replace_range(previous..std::mem::replace(&mut caret, previous), "")
            }
            Some(Gesture::Delete) => text.replace_range(caret..next, ""),
            Some(Gesture::Confirm) => self.input.gesture = Some(Gesture::Down),
            other => self.input.gesture = other,
        }
        let room = MOST_CHARACTERS.saturating_sub(text.chars().count());
        let typed = String::from_iter(self.frame.input().text().chars().take(room));
        text.insert_str(caret, &typed);
        self.focus.after_caret = text.len() - caret - typed.len();
        caret + typed.len()
    }
}

fn limited(size: Vec2) -> Vec2 {
    size.max(Vec2::ONE).min(Vec2::splat(LARGEST_AREA))
}

impl<G: Game> fmt::Debug for Menu<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Menu")
            .field("widgets", &self.nodes)
            .finish_non_exhaustive()
    }
}
