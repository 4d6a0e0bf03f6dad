//! What a window in a browser does in its own way: it is the page's canvas, whose size the page sets.

use std::rc::Rc;
use std::time::Duration;

use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::platform::web::{WindowAttributesExtWebSys, WindowExtWebSys};
use winit::window::{Window, WindowAttributes};

use super::config::Config;
use super::display::{cannot_open, lost};
use crate::error::Result;
use crate::raster::PixelRect;
use crate::time::Instant;
use crate::{draw, page};

#[wasm_bindgen]
extern "C" {
    type Timeline;

    #[wasm_bindgen(thread_local_v2, js_namespace = document, js_name = timeline)]
    static TIMELINE: Timeline;

    /// In an animation frame, the time of that frame.
    #[wasm_bindgen(method, getter, js_name = currentTime)]
    fn current_time(this: &Timeline) -> f64;
}

pub(super) fn attributes(_: &ActiveEventLoop, config: &Config) -> Result<WindowAttributes> {
    let canvas = page::element("game").and_then(|it| it.dyn_into::<HtmlCanvasElement>().ok());
    let canvas = canvas.ok_or_else(|| cannot_open("the page has no <canvas id=\"game\">"))?;
    page::set_title(&config.title);
    page::say("");
    let attributes = Window::default_attributes().with_title(&config.title);
    Ok(attributes.with_canvas(Some(canvas)))
}

/// winit learns the size only after the first frame.
pub(super) fn first_size(window: &Window) -> PhysicalSize<u32> {
    let size = window
        .canvas()
        .map(|it| [it.client_width(), it.client_height()]);
    LogicalSize::<i32>::from(size.unwrap_or_default()).to_physical(window.scale_factor())
}

/// When the display asked for the frame that is being drawn.
pub(super) fn frame_time() -> Instant {
    let clock = web_sys::window().and_then(|window| window.performance());
    let millis = clock.map_or(0.0, |it| it.now() - TIMELINE.with(Timeline::current_time));
    let (now, ago) = (Instant::now(), Duration::try_from_secs_f64(millis / 1000.0));
    now.checked_sub(ago.unwrap_or_default()).unwrap_or(now)
}

/// softbuffer could do this, but it allocates for each frame, and converts a byte at a time.
pub(super) struct Pixels {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    size: PhysicalSize<u32>,
    /// As the canvas takes them.
    drawn: Vec<u32>,
}

impl Pixels {
    pub(super) fn new(window: &Rc<Window>) -> Result<Self> {
        let found = window
            .canvas()
            .and_then(|it| Some((it.get_context("2d").ok()??, it)));
        let (context, canvas) = found.ok_or_else(|| cannot_open("the canvas has no 2D context"))?;
        Ok(Self {
            canvas,
            context: context.unchecked_into(),
            size: PhysicalSize::default(),
            drawn: Vec::new(),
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
        let resized = std::mem::replace(&mut self.size, size) != size;
        if resized {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
            self.drawn.resize((width * height) as usize, 0);
        }
        let surface = draw::Surface::new(&mut self.drawn, width, height)?.for_canvas();
        let damage = draw(surface.age(u8::from(keep_old && !resized)));
        // Each call to the canvas costs more than many rows do, so one call covers all the damage.
        let (mut min, mut max) = ([width, height], [0, 0]);
        for area in damage {
            min = [min[0].min(area.x), min[1].min(area.y)];
            max = [
                max[0].max(area.x + area.width),
                max[1].max(area.y + area.height),
            ];
        }
        if exposed || damage.is_empty() {
            (min, max) = ([0, 0], [width, height]);
        }
        let [x, y, across, down] = [min[0], min[1], max[0] - min[0], max[1] - min[1]];
        let bytes = Clamped(bytemuck::cast_slice(&self.drawn));
        let image = ImageData::new_with_u8_clamped_array(bytes, width);
        let put = |image: ImageData| {
            (self.context).put_image_data_with_dirty_x_and_dirty_y_and_dirty_width_and_dirty_height(
                &image,
                0.0,
                0.0,
                x.into(),
                y.into(),
                across.into(),
                down.into(),
            )
        };
        image
            .and_then(put)
            .map_err(|thrown| lost(page::refusal(thrown)))
    }
}
