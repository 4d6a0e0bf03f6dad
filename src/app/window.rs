//! A window, and what the system has done to it.

use std::rc::Rc;

use winit::dpi::{LogicalPosition, LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window as Native};

use super::config::Config;
use super::display::cannot_open;
use super::pictures;
use super::platform::{self, Pixels};
#[cfg(target_os = "linux")]
use super::x11;
#[cfg(web)]
use super::{shortcuts, web_fullscreen::Refusals};
use crate::draw;
use crate::error::Result;
use crate::graphics::{Cursor, Image};
use crate::math::Rect;
use crate::raster::PixelRect;

pub(super) struct Window {
    /// That of the picture, which leaves the rest of a huge window empty.
    pub size: PhysicalSize<u32>,
    pub monitor_hz: Option<f64>,
    /// The system has lost what the window showed.
    pub exposed: bool,
    /// Wayland and browsers keep a window's pixels, and tell it when they want more.
    pub signals_frames: bool,
    pub on_x11: bool,
    native: Rc<Native>,
    pixels: Pixels,
    #[cfg(target_os = "linux")]
    x11_state: Option<x11::State>,
    cursor: Cursor,
    /// Where the input method is on.
    text_area: Option<Rect>,
    occluded: bool,
    minimised: bool,
    asked_for_fullscreen: bool,
    is_fullscreen: bool,
    /// `is_fullscreen` has changed, and the run has not been told.
    has_switched: bool,
    #[cfg(web)]
    refusals: Refusals,
}

impl Window {
    pub(super) fn open(event_loop: &ActiveEventLoop, config: &Config) -> Result<Self> {
        let created = event_loop.create_window(platform::attributes(event_loop, config)?);
        let native = Rc::new(created.map_err(cannot_open)?);
        #[cfg(web)]
        if let Some(canvas) = winit::platform::web::WindowExtWebSys::canvas(&*native) {
            shortcuts::leave_to_browser(&canvas);
        }
        let handle = native.window_handle().map_err(cannot_open)?.as_raw();
        Ok(Self {
            size: drawable(platform::first_size(&native)),
            monitor_hz: monitor_hz(&native),
            exposed: true,
            signals_frames: cfg!(web) || matches!(handle, RawWindowHandle::Wayland(_)),
            on_x11: matches!(handle, RawWindowHandle::Xlib(_)),
            pixels: Pixels::new(&native)?,
            #[cfg(web)]
            refusals: Refusals::watch(&native),
            native,
            #[cfg(target_os = "linux")]
            x11_state: match handle {
                RawWindowHandle::Xlib(handle) => x11::State::of(handle.window as u32),
                _ => None,
            },
            cursor: Cursor::ARROW,
            text_area: None,
            occluded: false,
            minimised: false,
            asked_for_fullscreen: false,
            is_fullscreen: false,
            has_switched: false,
        })
    }

    pub(super) fn scale_factor(&self) -> f32 {
        self.native.scale_factor() as f32
    }

    /// Whether the player can be expected to use touch. A desktop does not say before the first one.
    pub(super) fn is_touch_screen(&self) -> bool {
        #[cfg(web)]
        return crate::page::has_touch_screen();
        #[cfg(not(web))]
        false
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.occluded || self.minimised || self.size.width == 0 || self.size.height == 0
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Resized(size) => (self.size, self.exposed) = (drawable(*size), true),
            WindowEvent::ScaleFactorChanged { .. } => self.exposed = true,
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::RedrawRequested if !self.signals_frames => self.exposed = true,
            WindowEvent::Moved(_) | WindowEvent::Focused(_) => {}
            _ => return,
        }
        self.check();
    }

    /// Asks for what changes with no event: minimising on X11, the monitor, and fullscreen.
    pub(super) fn check(&mut self) {
        self.minimised = self.native.is_minimized() == Some(true);
        self.monitor_hz = monitor_hz(&self.native);
        let is_fullscreen = self.native.fullscreen().is_some();
        #[cfg(target_os = "linux")]
        let is_fullscreen =
            (self.x11_state.as_ref().and_then(x11::State::is_fullscreen)).unwrap_or(is_fullscreen);
        self.has_switched |=
            std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen;
    }

    /// Whether it is fullscreen, if the user or the system has just changed that, or refused to.
    pub(super) fn take_switch(&mut self) -> Option<bool> {
        #[cfg(web)]
        if self.refusals.take() {
            self.asked_for_fullscreen = self.is_fullscreen;
            return Some(self.is_fullscreen);
        }
        let is_news = self.is_fullscreen != self.asked_for_fullscreen;
        (std::mem::take(&mut self.has_switched) && is_news).then_some(self.is_fullscreen)
    }

    pub(super) fn set_fullscreen(&mut self, fullscreen: bool) {
        if std::mem::replace(&mut self.asked_for_fullscreen, fullscreen) != fullscreen {
            #[cfg(web)]
            if !self.refusals.may_ask(&self.native) {
                return;
            }
            let mode = fullscreen.then_some(Fullscreen::Borderless(None));
            self.native.set_fullscreen(mode);
        }
    }

    pub(super) fn set_cursor(&mut self, cursor: &Cursor, event_loop: &ActiveEventLoop) {
        if self.cursor == *cursor {
            return;
        }
        self.cursor.clone_from(cursor);
        let native = pictures::cursor(cursor, event_loop);
        self.native.set_cursor_visible(native.is_some());
        if let Some(native) = native {
            self.native.set_cursor(native);
        }
    }

    /// An input method takes the letter keys for itself, so it is on only while there is an area.
    pub(super) fn set_text_area(&mut self, area: Option<Rect>) {
        let old = std::mem::replace(&mut self.text_area, area);
        if old.is_some() != area.is_some() {
            self.native.set_ime_allowed(area.is_some());
        }
        if let Some(area) = area.filter(|_| area != old) {
            let corner = LogicalPosition::new(area.min.x, area.min.y);
            let size = LogicalSize::new(area.size().x, area.size().y);
            self.native.set_ime_cursor_area(corner, size);
        }
    }

    pub(super) fn request_redraw(&self) {
        self.native.request_redraw();
    }

    /// Lets `draw` fill the pixels, and shows the area that it returns. With `keep_old`, pixels of
    /// earlier frames may be kept. With `throttle`, Wayland holds the next redraw back until the
    /// compositor wants one.
    pub(super) fn present<'a>(
        &mut self,
        keep_old: bool,
        throttle: bool,
        draw: impl FnOnce(draw::Surface<'_>) -> &'a [PixelRect],
    ) -> Result<()> {
        if throttle {
            self.native.pre_present_notify();
        }
        let exposed = std::mem::take(&mut self.exposed);
        self.pixels.present(self.size, keep_old, exposed, draw)
    }
}

fn drawable(size: PhysicalSize<u32>) -> PhysicalSize<u32> {
    let width = size.width.min(Image::MAX_SIDE);
    let most_rows = (Image::MAX_PIXELS / u64::from(width.max(1))) as u32;
    PhysicalSize::new(width, size.height.min(Image::MAX_SIDE).min(most_rows))
}

fn monitor_hz(window: &Native) -> Option<f64> {
    let hz = f64::from(window.current_monitor()?.refresh_rate_millihertz()?) / 1000.0;
    Some(if cfg!(windows) { unrounded(hz) } else { hz })
}

/// Windows rounds down the rates of television, which are a thousandth below a round one.
fn unrounded(hz: f64) -> f64 {
    let round = hz + 1.0;
    if round % 24.0 == 0.0 || round % 30.0 == 0.0 {
        round / 1.001
    } else {
        hz
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_59_is_59_94() {
        let rates = [59.0, 119.0, 60.0, 75.0].map(|hz| (super::unrounded(hz) * 100.0).round());
        assert_eq!(rates, [5994.0, 11988.0, 6000.0, 7500.0]);
    }
}
