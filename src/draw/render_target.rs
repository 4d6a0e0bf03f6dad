//! Drawing into an image.

use std::fmt;
use std::time::Duration;

use glam::{DVec2, UVec2};

use super::basis::Space;
use super::canvas::{Canvas, Destination};
use super::overlay::Overlay;
use crate::error::Result;
use crate::graphics::{Color, Image};
use crate::raster::{Layer, PixelRect, Rasteriser, Target};

/// Draws into an [`Image`], which a sprite or a fill can then show.
///
/// It remembers the last picture. So it can be drawn in every frame: only what has changed is painted,
/// and if nothing has, the image is the same one, and causes no redraw where it is shown.
///
/// ```
/// use tickframe::RenderTarget;
/// use tickframe::prelude::*;
///
/// let sign = RenderTarget::new(64, 32)?.draw(|canvas| {
///     canvas.rounded_rect(Rect::new(Vec2::ZERO, vec2(64.0, 32.0)), 8.0, Color::RED);
///     canvas.text("STOP", vec2(8.0, 6.0), &TextStyle::new(20.0, Color::WHITE));
/// });
/// let look = Look::sprite(Sprite::new(&sign));
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct RenderTarget {
    size: UVec2,
    time: Duration,
    overlay: Overlay,
    target: Target,
    image: Option<Image>,
}

impl RenderTarget {
    /// One of so many pixels.
    ///
    /// # Errors
    /// A side is 0 or above 16,384, or there are more than 2²⁶ pixels.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Image::check_size(width, height)?;
        Ok(Self {
            size: UVec2::new(width, height),
            time: Duration::ZERO,
            overlay: Overlay::default(),
            target: Rasteriser::new().new_target(),
            image: None,
        })
    }

    /// The time by which sprites that are drawn into it are animated. It starts at zero.
    pub fn set_time(&mut self, time: Duration) {
        self.time = time;
    }

    /// What `draw` draws on a clear picture, in pixels from its top left. A picture that differs from
    /// the last is a new image.
    pub fn draw(&mut self, draw: impl FnOnce(&Canvas<'_>)) -> Image {
        let Self {
            size,
            overlay,
            target,
            ..
        } = self;
        overlay.clips.get_mut().clear();
        overlay.screen.begin(Space::Screen {
            scale: 1.0,
            surface: size.as_vec2(),
        });
        draw(&Canvas::new(
            overlay,
            Destination::Screen,
            self.time,
            DVec2::ZERO,
        ));
        let layers = &mut [Layer::List(
            overlay.screen.list.get_mut(),
            PixelRect::of_size(*size),
        )];
        if (target.rasteriser).update(layers, Color::TRANSPARENT, size.x, size.y) {
            target.draw(layers, 1);
            self.image = None;
        }
        let copy = || Image::from_premultiplied(size.x, size.y, target.pixels().to_vec());
        self.image.get_or_insert_with(copy).clone()
    }
}

impl fmt::Debug for RenderTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RenderTarget")
            .field("size", &self.size)
            .finish_non_exhaustive()
    }
}
