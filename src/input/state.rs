//! The sum of the events since the last tick.

use super::{Button, InputEvent, Key};
use crate::id::BodyId;
use crate::math::Vec2;

/// A set of keys and buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Switches(u128);

const _: () = assert!(Key::ALL.len() + Button::ALL.len() <= u128::BITS as usize);

impl Switches {
    pub(crate) const ALL: Self = Self(u128::MAX);
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn key(key: Key) -> Self {
        Self(1 << key as u32)
    }

    pub(crate) fn button(button: Button) -> Self {
        Self(1 << (Key::ALL.len() as u32 + button as u32))
    }

    /// What `event` presses, and what it releases.
    pub(crate) fn edges(event: InputEvent) -> (Self, Self) {
        match event {
            InputEvent::KeyDown(key) => (Self::key(key), Self::NONE),
            InputEvent::KeyUp(key) => (Self::NONE, Self::key(key)),
            InputEvent::ButtonDown(button) => (Self::button(button), Self::NONE),
            InputEvent::ButtonUp(button) => (Self::NONE, Self::button(button)),
            InputEvent::FocusLost => (Self::NONE, Self::ALL),
            _ => (Self::NONE, Self::NONE),
        }
    }

    pub(crate) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The keyboard and mouse as one tick, or one frame, sees them.
///
/// Each press and each release is seen exactly once. A key that went down and up between two
/// ticks is both `pressed` and `released` in the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    held: Switches,
    pressed: Switches,
    released: Switches,
    text: String,
    pointer: Vec2,
    screen_pointer: Vec2,
    screen_size: Vec2,
    picked: Option<BodyId>,
    wheel: Vec2,
}

impl Input {
    /// Whether `key` went down since the last tick.
    pub fn pressed(&self, key: Key) -> bool {
        self.pressed.meets(Switches::key(key))
    }

    /// Whether `key` is down.
    pub fn held(&self, key: Key) -> bool {
        self.held.meets(Switches::key(key))
    }

    /// Whether `key` came up since the last tick.
    pub fn released(&self, key: Key) -> bool {
        self.released.meets(Switches::key(key))
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, else 0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Whether `button` went down since the last tick.
    pub fn button_pressed(&self, button: Button) -> bool {
        self.pressed.meets(Switches::button(button))
    }

    /// Whether `button` is down.
    pub fn button_held(&self, button: Button) -> bool {
        self.held.meets(Switches::button(button))
    }

    /// Whether `button` came up since the last tick.
    pub fn button_released(&self, button: Button) -> bool {
        self.released.meets(Switches::button(button))
    }

    /// What was typed since the last tick.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The pointer in the world, in metres, by the picture that the user saw.
    pub fn pointer(&self) -> Vec2 {
        self.pointer
    }

    /// The pointer on the screen, in logical pixels from the top left.
    pub fn screen_pointer(&self) -> Vec2 {
        self.screen_pointer
    }

    /// The screen's width and height in logical pixels, or zero where there is no screen.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }

    /// The body that was drawn under the pointer at the latest click, if it still exists.
    pub fn picked(&self) -> Option<BodyId> {
        self.picked
    }

    /// Notches that the wheel turned since the last tick; positive y is away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    pub(crate) fn any_held(&self) -> bool {
        self.held != Switches::NONE
    }

    /// Forgets what lasts for one tick.
    pub(crate) fn begin(&mut self) {
        self.pressed = Switches::NONE;
        self.released = Switches::NONE;
        self.text.clear();
        self.wheel = Vec2::ZERO;
    }

    pub(crate) fn apply(&mut self, event: InputEvent) {
        let (down, up) = Switches::edges(event);
        let held = self.held.with(down).without(up);
        self.pressed = self.pressed.with(held.without(self.held));
        self.released = self.released.with(self.held.without(held));
        self.held = held;
        match event {
            InputEvent::Text(character) => self.text.push(character),
            InputEvent::Pointer(point) => self.pointer = point,
            InputEvent::ScreenPointer(point) => self.screen_pointer = point,
            InputEvent::ScreenSize(size) => self.screen_size = size,
            InputEvent::Picked(body) => self.picked = body,
            InputEvent::Wheel(notches) => self.wheel += notches,
            _ => {}
        }
    }
}
