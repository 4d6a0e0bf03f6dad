//! A sample into pixels: the view's draw lists, handed to the rasteriser.

mod renderer;
mod surface;

pub use renderer::Renderer;
pub use surface::Surface;
