//! A window and its pixels.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window as Native};

use super::config::Config;
use super::display::{cannot_open, lost};
use crate::draw;
use crate::error::Result;
use crate::raster::PixelRect;

pub(super) struct Window {
    pub size: PhysicalSize<u32>,
    pub monitor_hz: Option<f64>,
    /// The system has lost what the window showed.
    pub exposed: bool,
    /// Wayland keeps a window's pixels, and tells it when the compositor wants more.
    pub on_wayland: bool,
    native: Rc<Native>,
    surface: Surface<Rc<Native>, Rc<Native>>,
    surface_size: PhysicalSize<u32>,
    damage: Vec<softbuffer::Rect>,
    occluded: bool,
    minimised: bool,
    fullscreen: bool,
}

impl Window {
    pub(super) fn open(event_loop: &ActiveEventLoop, config: &Config) -> Result<Self> {
        let attributes = Native::default_attributes()
            .with_title(&config.title)
            .with_inner_size(config.size);
        let native = Rc::new(event_loop.create_window(attributes).map_err(cannot_open)?);
        let context = Context::new(Rc::clone(&native)).map_err(cannot_open)?;
        let surface = Surface::new(&context, Rc::clone(&native)).map_err(cannot_open)?;
        let handle = native.window_handle().map_err(cannot_open)?.as_raw();
        Ok(Self {
            size: native.inner_size(),
            monitor_hz: monitor_hz(&native),
            exposed: true,
            on_wayland: matches!(handle, RawWindowHandle::Wayland(_)),
            native,
            surface,
            surface_size: PhysicalSize::default(),
            damage: Vec::new(),
            occluded: false,
            minimised: false,
            fullscreen: false,
        })
    }

    pub(super) fn scale_factor(&self) -> f32 {
        self.native.scale_factor() as f32
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.occluded || self.minimised || self.size.width == 0 || self.size.height == 0
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::Resized(size) => {
                self.size = *size;
                self.exposed = true;
                self.monitor_hz = monitor_hz(&self.native);
            }
            WindowEvent::ScaleFactorChanged { .. } => self.exposed = true,
            WindowEvent::Moved(_) => self.monitor_hz = monitor_hz(&self.native),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::RedrawRequested => self.exposed |= !self.on_wayland,
            WindowEvent::Focused(_) => {}
            _ => return,
        }
        self.check_minimised();
    }

    /// X11 sends no event for it, so it has to be asked.
    pub(super) fn check_minimised(&mut self) {
        self.minimised = self.native.is_minimized() == Some(true);
    }

    pub(super) fn set_fullscreen(&mut self, fullscreen: bool) {
        if std::mem::replace(&mut self.fullscreen, fullscreen) != fullscreen {
            let mode = fullscreen.then_some(Fullscreen::Borderless(None));
            self.native.set_fullscreen(mode);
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
        let PhysicalSize { width, height } = self.size;
        let (Some(columns), Some(rows)) = (NonZeroU32::new(width), NonZeroU32::new(height)) else {
            return Ok(());
        };
        let resized = std::mem::replace(&mut self.surface_size, self.size) != self.size;
        if resized {
            self.surface.resize(columns, rows).map_err(lost)?;
        }
        let mut buffer = self.surface.buffer_mut().map_err(lost)?;
        let age = if keep_old && !resized {
            buffer.age()
        } else {
            0
        };
        let drawn = draw(draw::Surface::new(&mut buffer, width, height)?.age(age));
        self.damage.clear();
        self.damage.extend(drawn.iter().filter_map(|area| {
            Some(softbuffer::Rect {
                x: area.x,
                y: area.y,
                width: NonZeroU32::new(area.width)?,
                height: NonZeroU32::new(area.height)?,
            })
        }));
        if throttle {
            self.native.pre_present_notify();
        }
        if std::mem::take(&mut self.exposed) || self.damage.is_empty() {
            buffer.present().map_err(lost)
        } else {
            buffer.present_with_damage(&self.damage).map_err(lost)
        }
    }
}

fn monitor_hz(window: &Native) -> Option<f64> {
    let millihertz = window.current_monitor()?.refresh_rate_millihertz()?;
    Some(f64::from(millihertz) / 1000.0)
}
