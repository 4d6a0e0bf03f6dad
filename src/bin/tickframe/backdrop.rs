//! What is behind every sample: a dusk sky, and faint graph paper that shows the camera's motion.

use tickframe::Fill;
use tickframe::prelude::*;

use crate::theme;

const RULING: Color = Color::rgba(190, 205, 255, 11);
/// The least distance between two lines, in logical pixels.
const LEAST_SPACING: f32 = 40.0;

#[derive(Debug)]
pub struct Backdrop {
    /// One unit high. It is kept, because making a gradient allocates.
    sky: Fill,
}

impl Default for Backdrop {
    fn default() -> Self {
        let stops = [(0.0, theme::ZENITH), (1.0, theme::HORIZON)];
        Self {
            sky: Fill::linear(Vec2::Y * 0.5, Vec2::Y * -0.5, stops),
        }
    }
}

impl Backdrop {
    pub fn draw<G: Game>(&self, frame: &Frame<G>) {
        let (canvas, view) = (frame.behind(), frame.view());
        let (visible, pixel) = (view.visible(), 1.0 / view.scale());
        let (center, size) = (visible.center(), visible.size() + 4.0 * pixel);
        let sky = Shape::rect(size.x / size.y, 1.0);
        (canvas.at(center).scaled(size.y)).fill(&sky, Vec2::ZERO, &self.sky);

        let spacing = (LEAST_SPACING * pixel).log2().ceil().exp2();
        let first = (visible.min / spacing).ceil() * spacing;
        let counts = (size / spacing).ceil().as_uvec2();
        for column in 0..counts.x {
            let at = vec2(first.x + column as f32 * spacing, center.y);
            canvas.shape(&Shape::rect(pixel, size.y), at, RULING);
        }
        for row in 0..counts.y {
            let at = vec2(center.x, first.y + row as f32 * spacing);
            canvas.shape(&Shape::rect(size.x, pixel), at, RULING);
        }
    }
}
