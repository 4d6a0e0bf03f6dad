//! Window events as input, for the ticks and for the frames alike.

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::keys;
use super::window::Window;
use crate::input::{Input, InputEvent, InputQueue};
use crate::math::{Vec2, vec2};
use crate::runner::Runner;
use crate::sim::Game;

/// A touchpad scrolls by pixels. This many count as one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

#[derive(Debug, Default)]
pub(super) struct UserInput {
    /// What the current frame sees.
    pub frame: Input,
    for_frames: InputQueue,
    taken: Vec<InputEvent>,
    /// In physical pixels, once it has been over the window.
    cursor: Option<Vec2>,
    /// Where the ticks were last told that it is in the world.
    pointer: Option<Vec2>,
}

impl UserInput {
    pub(super) fn is_waiting(&self) -> bool {
        !self.for_frames.is_empty()
    }

    /// Moves on to the next frame's input, and says whether there is any.
    pub(super) fn begin_frame(&mut self) -> bool {
        self.frame.begin();
        self.taken.clear();
        self.for_frames.take(&mut self.taken);
        for event in &self.taken {
            self.frame.apply(*event);
        }
        !self.taken.is_empty()
    }

    pub(super) fn handle<G: Game>(
        &mut self,
        event: &WindowEvent,
        window: &Window,
        runner: &Runner<G>,
    ) {
        match event {
            // A synthetic press is a key that was already down when the focus came.
            WindowEvent::KeyboardInput {
                event,
                is_synthetic: false,
                ..
            } => self.key(event, runner),
            WindowEvent::Focused(false) => self.send(InputEvent::FocusLost, runner),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = vec2(position.x as f32, position.y as f32);
                self.cursor = Some(cursor);
                let logical = cursor / window.scale_factor();
                self.send(InputEvent::ScreenPointer(logical), runner);
                self.follow_camera(window, runner);
            }
            WindowEvent::MouseInput { state, button, .. } => match keys::button(*button) {
                Some(button) if state.is_pressed() => {
                    let seen = runner.last_sample();
                    let picked = self.pointer.and_then(|pointer| seen.pick(pointer));
                    self.send(InputEvent::Picked(picked), runner);
                    self.send(InputEvent::ButtonDown(button), runner);
                }
                Some(button) => self.send(InputEvent::ButtonUp(button), runner),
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
                self.send(InputEvent::Wheel(notches), runner);
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => {
                self.send_size(window, runner);
            }
            _ => {}
        }
    }

    pub(super) fn send_size<G: Game>(&mut self, window: &Window, runner: &Runner<G>) {
        let size = vec2(window.size.width as f32, window.size.height as f32);
        if size.min_element() > 0.0 {
            self.send(InputEvent::ScreenSize(size / window.scale_factor()), runner);
        }
    }

    /// A pointer that stands still moves through the world when the camera does.
    pub(super) fn follow_camera<G: Game>(&mut self, window: &Window, runner: &Runner<G>) {
        let Some(cursor) = self.cursor else {
            return;
        };
        let seen = runner.last_sample();
        let viewport = seen.viewport(window.size.width, window.size.height);
        let pointer = viewport.to_world(cursor);
        if self.pointer.replace(pointer) != Some(pointer) {
            self.send(InputEvent::Pointer(pointer), runner);
        }
    }

    fn key<G: Game>(&mut self, event: &KeyEvent, runner: &Runner<G>) {
        let pressed = event.state.is_pressed();
        if let PhysicalKey::Code(code) = event.physical_key
            && let Some(key) = keys::key(code).filter(|_| !event.repeat)
        {
            let edge = if pressed {
                InputEvent::KeyDown(key)
            } else {
                InputEvent::KeyUp(key)
            };
            self.send(edge, runner);
        }
        let typed = event
            .text
            .as_deref()
            .filter(|_| pressed)
            .unwrap_or_default();
        for character in typed.chars().filter(|character| !character.is_control()) {
            self.send(InputEvent::Text(character), runner);
        }
    }

    fn send<G: Game>(&mut self, event: InputEvent, runner: &Runner<G>) {
        self.for_frames.push(event);
        runner.send(event);
    }
}
