//! Window events as input events.

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::keys;
use super::window::Window;
use crate::input::InputEvent;
use crate::math::{Vec2, vec2};
use crate::sample::Sample;
use crate::sim::Game;

/// A touchpad scrolls by pixels. This many count as one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

#[derive(Debug, Default)]
pub(super) struct UserInput {
    /// For the session to take.
    pub events: Vec<InputEvent>,
    /// In physical pixels, once it has been over the window.
    cursor: Option<Vec2>,
    /// Where the ticks were last told that it is in the world.
    pointer: Option<Vec2>,
}

impl UserInput {
    /// `seen` is the picture that the user is looking at.
    pub(super) fn handle<G: Game>(
        &mut self,
        event: &WindowEvent,
        window: &Window,
        seen: &Sample<'_, G>,
    ) {
        match event {
            // A synthetic press is a key that was already down when the focus came.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => self.key(event),
            WindowEvent::Focused(false) => self.events.push(InputEvent::FocusLost),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = vec2(position.x as f32, position.y as f32);
                self.cursor = Some(cursor);
                let logical = cursor / window.scale_factor();
                self.events.push(InputEvent::ScreenPointer(logical));
                self.follow_camera(window, seen);
            }
            WindowEvent::MouseInput { state, button, .. } => match keys::button(*button) {
                Some(button) if state.is_pressed() => {
                    let picked = self.pointer.and_then(|pointer| seen.pick(pointer));
                    self.events.push(InputEvent::Picked(picked));
                    self.events.push(InputEvent::ButtonDown(button));
                }
                Some(button) => self.events.push(InputEvent::ButtonUp(button)),
                None => {}
            },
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

    pub(super) fn send_size(&mut self, window: &Window) {
        let size = vec2(window.size.width as f32, window.size.height as f32);
        if size.min_element() > 0.0 {
            self.events
                .push(InputEvent::ScreenSize(size / window.scale_factor()));
        }
    }

    /// A pointer that stands still moves through the world when the camera does.
    pub(super) fn follow_camera<G: Game>(&mut self, window: &Window, seen: &Sample<'_, G>) {
        let Some(cursor) = self.cursor else {
            return;
        };
        let viewport = seen.viewport(window.size.width, window.size.height);
        let pointer = viewport.to_world(cursor);
        if self.pointer.replace(pointer) != Some(pointer) {
            self.events.push(InputEvent::Pointer(pointer));
        }
    }

    fn key(&mut self, event: &KeyEvent) {
        let pressed = event.state.is_pressed();
        if let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = keys::key(code).filter(|_| !event.repeat)
        {
            let edge = if pressed {
                InputEvent::KeyDown(key)
            } else {
                InputEvent::KeyUp(key)
            };
            self.events.push(edge);
        }
        let typed = event
            .text
            .as_deref()
            .filter(|_| pressed)
            .unwrap_or_default();
        for character in typed.chars().filter(|character| !character.is_control()) {
            self.events.push(InputEvent::Text(character));
        }
    }
}
