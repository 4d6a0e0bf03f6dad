//! A sample into draw lists, and those into pixels: bodies, maps, text and a game's own drawing.

mod basis;
mod body_list;
mod canvas;
mod compose;
mod debug;
mod figures;
mod fills;
mod frame;
mod looks;
mod map_layer;
mod nearby;
mod on_change;
mod overlay;
mod particles;
mod pass;
mod renderer;
mod snap;
mod stretches;
mod strokes;
mod text;

pub use crate::raster::Surface;
pub use canvas::Canvas;
pub use frame::Frame;
pub(crate) use on_change::{Host, OnChange};
pub use renderer::Renderer;
pub use text::{Align, Font, TextStyle};
