//! The pictures that the system draws for a window: its icon and its cursor.

use winit::event_loop::ActiveEventLoop;
use winit::window::{Cursor as NativeCursor, CursorIcon, CustomCursor};

#[cfg(not(web))]
use crate::draw::RenderTarget;
use crate::graphics::cursor::CursorKind;
use crate::graphics::{Color, Cursor, Image};
#[cfg(not(web))]
use crate::math::{Rect, Shape, Vec2, vec2};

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
    let faint = amber.with_alpha(77);
    let balls = [
        (vec2(19.0, 43.0), faint),
        (vec2(45.0, 21.0), faint),
        (vec2(32.0, 32.0), amber),
    ];
    Some(RenderTarget::new(64, 64).ok()?.draw(|canvas| {
        canvas.rounded_rect(Rect::new(Vec2::ZERO, Vec2::splat(64.0)), 12.0, night);
        for (center, color) in balls {
            canvas.shape(&Shape::circle(12.5), center, color);
        }
    }))
}

fn rgba(image: &Image) -> Vec<u8> {
    let colors = image
        .pixels()
        .iter()
        .map(|it| Color::from_premultiplied(*it));
    colors.flat_map(|it| [it.r, it.g, it.b, it.a]).collect()
}
