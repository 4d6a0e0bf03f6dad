//! The pictures that the system draws for a window: its icon and its cursor.

use winit::event_loop::ActiveEventLoop;
use winit::window::{Cursor as NativeCursor, CursorIcon, CustomCursor};

use crate::graphics::cursor::CursorKind;
use crate::graphics::{Color, Cursor, Image};
#[cfg(not(web))]
use crate::math::{Vec2, vec2};

/// `None` hides the cursor.
pub(super) fn cursor(cursor: &Cursor, event_loop: &ActiveEventLoop) -> Option<NativeCursor> {
    Some(match &cursor.0 {
        CursorKind::Hidden => return None,
        CursorKind::Arrow => CursorIcon::Default.into(),
        CursorKind::Hand => CursorIcon::Pointer.into(),
        CursorKind::Crosshair => CursorIcon::Crosshair.into(),
        CursorKind::Text => CursorIcon::Text.into(),
        CursorKind::Grab => CursorIcon::Grab.into(),
        CursorKind::Grabbing => CursorIcon::Grabbing.into(),
        CursorKind::Image { image, hotspot } => {
            let (width, height, [x, y]) = (image.width() as u16, image.height() as u16, *hotspot);
            let source = CustomCursor::from_rgba(rgba(image), width, height, x, y).ok()?;
            event_loop.create_custom_cursor(source).into()
        }
    })
}

/// With no image it is the engine's own.
#[cfg(not(web))]
pub(super) fn icon(image: Option<&Image>) -> Option<winit::window::Icon> {
    /// No desktop shows more, and X11 limits the size of a request.
    const SIDE: f32 = 256.0;

    let image = image.cloned().or_else(own_icon)?;
    let size = image.whole().size();
    let shown = size * SIDE / size.max_element();
    let image = image.reduced(image.whole(), shown).unwrap_or(image);
    winit::window::Icon::from_rgba(rgba(&image), image.width(), image.height()).ok()
}

/// A ball between two of its snapshots.
#[cfg(not(web))]
fn own_icon() -> Option<Image> {
    let (night, amber) = (Color::hex(0x283156), Color::hex(0xffc45c));
    let balls = [
        (vec2(19.0, 43.0), 0.3),
        (vec2(45.0, 21.0), 0.3),
        (vec2(32.0, 32.0), 1.0),
    ];
    let pixel = |x: u32, y: u32| {
        let point = vec2(x as f32, y as f32) + 0.5;
        let coverage =
            |center: Vec2, radius: f32| (radius - point.distance(center)).clamp(0.0, 1.0);
        let mut color = night;
        for (center, opacity) in balls {
            color = color.lerp(amber, opacity * coverage(center, 13.0));
        }
        let nearest_inside = point.clamp(Vec2::splat(12.0), Vec2::splat(52.0));
        color.with_alpha((255.0 * coverage(nearest_inside, 12.5)) as u8)
    };
    Image::from_fn(64, 64, pixel).ok()
}

fn rgba(image: &Image) -> Vec<u8> {
    let colors = image
        .pixels()
        .iter()
        .map(|it| Color::from_premultiplied(*it));
    colors.flat_map(|it| [it.r, it.g, it.b, it.a]).collect()
}
