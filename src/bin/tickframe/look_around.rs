//! The wheel zooms and a drag of empty space pans, so that a large scene or map can be
//! looked at closely.

use tickframe::portable;
use tickframe::prelude::*;

const ZOOM_A_NOTCH: f32 = 1.25;
/// The least and the most metres from the top of the view to its bottom.
const HEIGHTS: (f32, f32) = (0.01, 100_000.0);

#[derive(Clone, Debug, Default)]
pub struct LookAround {
    /// Where the pointer last was during a drag. Its place in the world moves with the camera, so
    /// this is on the screen.
    dragged_from: Option<Vec2>,
}

impl LookAround {
    pub fn tick(&mut self, tick: &mut Tick) {
        let (input, before) = (tick.input, tick.world.camera());
        let mut camera = before;
        if let Some(from) = self.dragged_from {
            let metres_a_pixel = (camera.size / input.screen_size()).max_element();
            let pulled = (input.screen_pointer() - from) * vec2(-1.0, 1.0) * metres_a_pixel;
            camera = camera.pan(Vec2::from_angle(camera.angle).rotate(pulled));
        }
        let is_panning = input.button_held(Button::Left) && tick.world.grabbed().is_none();
        self.dragged_from = is_panning.then(|| input.screen_pointer());
        if input.wheel().y != 0.0 {
            let height = camera.size.y / portable::powf(ZOOM_A_NOTCH, input.wheel().y);
            let factor = camera.size.y / height.clamp(HEIGHTS.0, HEIGHTS.1);
            camera = camera.zoom(factor, input.pointer());
        }
        if camera != before {
            // At the edge of the world's range the view just stays where it is.
            tick.world.set_camera(camera).ok();
        }
    }
}
