//! Window events as input events.

use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, Ime, KeyEvent, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::keys;
use super::window::Window;
use crate::input::{FINGERS, FingerId, InputEvent, Key};
use crate::math::{Vec2, vec2};

/// A touchpad scrolls by pixels. This many count as one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;
const SHIFTS: [Key; 2] = [Key::ShiftLeft, Key::ShiftRight];

#[derive(Debug, Default)]
pub(super) struct UserInput {
    /// For the frame loop to take.
    pub events: Vec<InputEvent>,
    /// The system's id for each finger that is down.
    fingers: [Option<u64>; FINGERS],
    modifiers: ModifiersState,
    shifts_held: [bool; 2],
    /// The next turn of the wheel is only the release of the last.
    is_wheel_release: bool,
}

impl UserInput {
    pub(super) fn handle(&mut self, event: &WindowEvent, window: &Window) {
        match event {
            // A synthetic press is a key that was already down when the focus came.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => self.key(event),
            WindowEvent::Focused(false) => {
                self.fingers = Default::default();
                self.events.push(InputEvent::FocusLost);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.set_modifiers(modifiers.state()),
            WindowEvent::Ime(Ime::Commit(text)) => self.type_text(text),
            // On X11, winit moves the cursor with the first finger, even if that is on a touch control.
            WindowEvent::CursorMoved { .. } if window.on_x11 && self.fingers != [None; FINGERS] => {
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.events
                    .push(InputEvent::ScreenPointer(logical(*position, window)));
            }
            WindowEvent::MouseInput { state, button, .. } => match keys::button(*button) {
                Some(button) if state.is_pressed() => {
                    self.events.push(InputEvent::ButtonDown(button))
                }
                Some(button) => self.events.push(InputEvent::ButtonUp(button)),
                None => {}
            },
            WindowEvent::Touch(touch) => self.touch(touch, window),
            WindowEvent::MouseWheel { .. } if self.is_wheel_release => {
                self.is_wheel_release = false
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match *delta {
                    MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
                    MouseScrollDelta::PixelDelta(pixels) => {
                        let pixels = vec2(pixels.x as f32, pixels.y as f32);
                        pixels / (PIXELS_A_NOTCH * window.scale_factor())
                    }
                };
                self.events.push(InputEvent::Wheel(notches));
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.send_size(window);
            }
            _ => {}
        }
    }

    /// X11 gives a wheel that is emulated, as by VNC, as buttons 4 to 7. winit makes a notch of both
    /// the press and the release, and only the device's own event, which comes first, tells them apart.
    pub(super) fn handle_device(&mut self, event: &DeviceEvent, window: &Window) {
        if let DeviceEvent::Button {
            button: 4..=7,
            state,
        } = event
        {
            self.is_wheel_release = window.on_x11 && !state.is_pressed();
        }
    }

    pub(super) fn send_size(&mut self, window: &Window) {
        let size = vec2(window.size.width as f32, window.size.height as f32);
        if size.min_element() > 0.0 {
            self.events
                .push(InputEvent::ScreenSize(size / window.scale_factor()));
        }
    }

    /// An eleventh finger is ignored.
    fn touch(&mut self, touch: &Touch, window: &Window) {
        let wanted = (touch.phase != TouchPhase::Started).then_some(touch.id);
        let Some(id) = FingerId::all().find(|id| self.fingers[id.index()] == wanted) else {
            return;
        };
        let point = logical(touch.location, window);
        let (moved, up) = (InputEvent::FingerMoved(id, point), InputEvent::FingerUp(id));
        match touch.phase {
            TouchPhase::Started => self.events.push(InputEvent::FingerDown(id, point)),
            TouchPhase::Moved => self.events.push(moved),
            TouchPhase::Ended => self.events.extend([moved, up]),
            // A browser gives no place for a touch that it cancels.
            TouchPhase::Cancelled => self.events.push(up),
        }
        let is_down = matches!(touch.phase, TouchPhase::Started | TouchPhase::Moved);
        self.fingers[id.index()] = is_down.then_some(touch.id);
    }

    fn key(&mut self, event: &KeyEvent) {
        let pressed = event.state.is_pressed();
        if let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = keys::key(code).filter(|_| !event.repeat)
        {
            self.edge(key, pressed);
        }
        // Windows has Ctrl and Alt stand for AltGr, which does type.
        let is_shortcut =
            self.modifiers.super_key() || self.modifiers.control_key() && !self.modifiers.alt_key();
        if let Some(text) = event.text.as_deref().filter(|_| pressed && !is_shortcut) {
            self.type_text(text);
        }
    }

    fn edge(&mut self, key: Key, pressed: bool) {
        if let Some(side) = SHIFTS.iter().position(|shift| *shift == key) {
            self.shifts_held[side] = pressed;
        }
        self.events.push(if pressed {
            InputEvent::KeyDown(key)
        } else {
            InputEvent::KeyUp(key)
        });
    }

    /// Of two held Shifts, Windows reports only the release of the last.
    fn set_modifiers(&mut self, modifiers: ModifiersState) {
        let old = std::mem::replace(&mut self.modifiers, modifiers);
        if old.shift_key() && !modifiers.shift_key() {
            for (shift, _) in SHIFTS.into_iter().zip(self.shifts_held).filter(|it| it.1) {
                self.edge(shift, false);
            }
        }
    }

    fn type_text(&mut self, text: &str) {
        let typed = text.chars().filter(|character| !character.is_control());
        self.events.extend(typed.map(InputEvent::Text));
    }
}

fn logical(position: PhysicalPosition<f64>, window: &Window) -> Vec2 {
    vec2(position.x as f32, position.y as f32) / window.scale_factor()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_held_shifts_both_come_up_though_only_one_is_reported() {
        let mut input = UserInput::default();
        input.set_modifiers(ModifiersState::SHIFT);
        SHIFTS.into_iter().for_each(|shift| input.edge(shift, true));
        input.edge(Key::ShiftRight, false);
        input.set_modifiers(ModifiersState::empty());
        let released = [Key::ShiftRight, Key::ShiftLeft].map(InputEvent::KeyUp);
        assert_eq!(input.events[2..], released);
    }
}
