//! What a window on a desktop does in its own way: its pixels, through softbuffer, and its size.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
#[cfg(windows)]
use winit::platform::windows::WindowAttributesExtWindows;
use winit::window::{Window, WindowAttributes};

use super::config::Config;
use super::display::{cannot_open, lost};
use super::pictures;
use crate::draw;
use crate::error::Result;
use crate::raster::PixelRect;
use crate::time::Instant;

const DEFAULT_MIN_SIZE: [u32; 2] = [160, 120];

pub(super) fn attributes(
    event_loop: &ActiveEventLoop,
    config: &Config,
) -> Result<WindowAttributes> {
    let fitted = (config.screen_share).and_then(|share| fit(event_loop, config.size, share));
    let size = fitted.unwrap_or(config.size);
    let min_size = (config.min_size).map_or_else(|| default_min_size(size), Size::from);
    let (attributes, icon) = (
        Window::default_attributes(),
        pictures::icon(config.icon.as_ref()),
    );
    // There, a window's icon is only the small one in its title bar.
    #[cfg(windows)]
    let attributes = attributes.with_taskbar_icon(icon.clone());
    Ok(attributes
        .with_title(&config.title)
        .with_window_icon(icon)
        .with_inner_size(size)
        .with_min_inner_size(min_size))
}

/// In the units of `first`, so that it cannot enlarge the window on any screen.
fn default_min_size(first: Size) -> Size {
    let [width, height] = DEFAULT_MIN_SIZE;
    match first {
        Size::Physical(it) => PhysicalSize::new(it.width.min(width), it.height.min(height)).into(),
        Size::Logical(it) => {
            LogicalSize::new(it.width.min(width.into()), it.height.min(height.into())).into()
        }
    }
}

fn fit(event_loop: &ActiveEventLoop, size: Size, share: f32) -> Option<Size> {
    // Wayland has no primary monitor.
    let monitor =
        (event_loop.primary_monitor()).or_else(|| event_loop.available_monitors().next())?;
    let screen: LogicalSize<f64> = monitor.size().to_logical(monitor.scale_factor());
    let size: LogicalSize<f64> = size.to_logical(monitor.scale_factor());
    let scale = f64::from(share) * (screen.width / size.width).min(screen.height / size.height);
    let fitted = LogicalSize::new(size.width * scale, size.height * scale);
    // Where there is no monitor, X11 reports one of a single pixel.
    (fitted.width.min(fitted.height) >= 16.0).then(|| fitted.into())
}

pub(super) fn first_size(window: &Window) -> PhysicalSize<u32> {
    window.inner_size()
}

/// When the display asked for the frame that is being drawn. winit does not pass on Wayland's time.
pub(super) fn frame_time() -> Instant {
    Instant::now()
}

pub(super) struct Pixels {
    surface: Surface<Rc<Window>, Rc<Window>>,
    size: PhysicalSize<u32>,
    damage: Vec<softbuffer::Rect>,
}

impl Pixels {
    pub(super) fn new(window: &Rc<Window>) -> Result<Self> {
        let context = Context::new(Rc::clone(window)).map_err(cannot_open)?;
        Ok(Self {
            surface: Surface::new(&context, Rc::clone(window)).map_err(cannot_open)?,
            size: PhysicalSize::default(),
            damage: Vec::new(),
        })
    }

    /// Shows the area that `draw` returns, or all of it if the window was `exposed`.
    pub(super) fn present<'a>(
        &mut self,
        size: PhysicalSize<u32>,
        keep_old: bool,
        exposed: bool,
        draw: impl FnOnce(draw::Surface<'_>) -> &'a [PixelRect],
    ) -> Result<()> {
        let PhysicalSize { width, height } = size;
        let (Some(columns), Some(rows)) = (NonZeroU32::new(width), NonZeroU32::new(height)) else {
            return Ok(());
        };
        let resized = std::mem::replace(&mut self.size, size) != size;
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
        if exposed || self.damage.is_empty() {
            buffer.present().map_err(lost)
        } else {
            buffer.present_with_damage(&self.damage).map_err(lost)
        }
    }
}
