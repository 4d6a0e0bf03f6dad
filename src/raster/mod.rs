//! Turns draw lists into pixels, one tile at a time, and only the tiles that changed.
//!
//! A tile is 64 pixels square and is painted in the first-level cache. It is made of blocks of 4
//! by 4 pixels, each one vector: a block is skipped, filled, or, on an edge, given its coverage.
//!
//! A picture is a stack of layers, each a draw list or an enlarged picture of a lower resolution.
//! `bins` lists the items that reach each tile, `damage` says which tiles to paint, and `occlusion`
//! where to start. A kernel (`solid`, `polygon`, `image` or `blit`) paints one item's part of one
//! tile, its *extent*, in one colour. Other colours come from a shader (`gradient`, `pattern`,
//! `mosaic` or `light`), through a `mask`. `painter` goes by way of a `layer` for those, and for a
//! group, a clip, a shared edge or another blend.
//!
//! A tile's pixels depend only on the items that reach it. No kernel fuses a multiplication with
//! an addition, so every instruction set gives the same pixels.

mod bins;
mod blend;
mod blit;
mod blocks;
mod bounds;
mod clip;
mod coverage;
mod damage;
pub(crate) mod draw_list;
mod enlargement;
mod extent;
mod gradient;
mod image;
mod instruction_set;
mod item;
mod kernels;
mod layer;
mod light;
mod mask;
mod mosaic;
mod occlusion;
mod output;
mod overlap;
mod painter;
mod path;
mod pattern;
mod placed_image;
mod polygon;
mod pool;
mod prefetch;
#[cfg(target_feature = "simd128")]
mod quarters;
mod rasteriser;
mod reach;
mod rounded_box;
mod row_painter;
mod sampling;
mod scan;
mod scissor;
mod shared_edge;
mod solid;
mod stroke;
mod surface;
#[cfg(test)]
mod tests;
mod thread_pool;
mod tile_buffer;
mod tiling;
mod upright;
mod weight;

pub(crate) use damage::PixelRect;
pub(crate) use enlargement::Enlargement;
pub use instruction_set::InstructionSet;
pub(crate) use rasteriser::{Layer, MOST_LAYERS, Rasteriser, Target};
pub use surface::Surface;
pub(crate) use thread_pool::cores;
