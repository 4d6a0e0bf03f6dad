//! The viewer's own panning and zooming, which the game's camera knows nothing of.

use std::time::Duration;

use crate::draw::Frame;
use crate::input::Button;
use crate::math::Vec2;
use crate::sample::Magnifier;
use crate::sim::Game;
use crate::ui::Ui;

const ZOOM_A_NOTCH: f32 = 1.25;
const MOST_ZOOM: f32 = 1000.0;
/// A press that moves farther than this many logical pixels is a drag, and no click.
const SLACK: f32 = 4.0;
const FINGER_SLACK: f32 = 10.0;

#[derive(Debug)]
pub(super) struct Lens {
    /// In metres, from where the camera looks.
    shift: Vec2,
    zoom: f32,
    /// Where the pointer last moved the view from, and whether it has yet.
    press: Option<(Vec2, bool)>,
}

impl Lens {
    pub(super) const NONE: Self = Self {
        shift: Vec2::ZERO,
        zoom: 1.0,
        press: None,
    };

    pub(super) fn magnifier(&self) -> Option<Magnifier> {
        let Self { shift, zoom, .. } = *self;
        ((shift, zoom) != (Vec2::ZERO, 1.0)).then_some(Magnifier { shift, zoom })
    }

    /// Follows the wheel, pinches and drags beside the panels, and gives the point of the world that was
    /// clicked. To be called once every panel has been shown.
    pub(super) fn read<G: Game>(&mut self, frame: &Frame<'_, G>, ui: &Ui) -> Option<Vec2> {
        let (input, view) = (frame.input(), frame.view());
        let pointer = input.screen_pointer();
        let (point, is_free) = (view.to_world(pointer), !ui.covers(pointer));
        let factor = ZOOM_A_NOTCH.powf(input.wheel().y) * input.pinch();
        if is_free && factor != 1.0 {
            let zoom = (self.zoom * factor).clamp(MOST_ZOOM.recip(), MOST_ZOOM);
            self.shift += (point - view.visible().center()) * (1.0 - self.zoom / zoom);
            self.zoom = zoom;
            frame.redraw_after(Duration::ZERO);
        }
        if is_free && input.button_pressed(Button::Left) {
            self.press = Some((pointer, false));
        }
        let (from, is_drag) = self.press.as_mut()?;
        let slack = if frame.uses_touch() {
            FINGER_SLACK
        } else {
            SLACK
        };
        // A pinch is no click, even if its first finger stays still.
        *is_drag |= from.distance(pointer) > slack || input.pinch() != 1.0;
        if *is_drag && *from != pointer {
            self.shift += view.to_world(std::mem::replace(from, pointer)) - point;
            frame.redraw_after(Duration::ZERO);
        }
        let (_, was_drag) = self.press.take_if(|_| !input.button_held(Button::Left))?;
        (!was_drag).then_some(point)
    }
}
