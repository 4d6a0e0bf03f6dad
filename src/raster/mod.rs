//! Turns draw lists into pixels, one tile at a time, and only the tiles that changed.
//!
//! A tile is 64 pixels square and is painted in the first-level cache. It is made of blocks of 4
//! by 4 pixels, each one vector: a block is skipped, filled, or, on an edge, given its coverage.
//!
//! `bins` lists the items that reach each tile, and `damage` says which tiles to paint. A kernel
//! (`solid`, `polygon`, `image` or `blit`) paints one item's part of one tile, its *extent*.
//! `painter` chooses the kernel, and goes by way of a `layer` for a gradient, a pattern, a clip, a
//! shared edge or additive blending.
//!
//! A tile's pixels depend only on the items that reach it. No kernel fuses a multiplication with
//! an addition, so every instruction set gives the same pixels.

mod bins;
mod blend;
mod blit;
mod clip;
mod coverage;
mod damage;
pub(crate) mod draw_list;
mod gradient;
mod image;
mod instruction_set;
mod item;
mod layer;
mod mosaic;
mod occlusion;
mod painter;
mod path;
mod pattern;
mod placed_image;
mod polygon;
mod pool;
mod prefetch;
mod rasteriser;
mod reach;
mod sampling;
mod scan;
mod shared_edge;
mod solid;
mod stroke;
mod surface;
#[cfg(test)]
mod tests;
#[cfg(feature = "parallel")]
mod thread_pool;
mod tile_buffer;
mod tiling;
mod weight;
mod worker;

pub(crate) use damage::PixelRect;
pub use instruction_set::InstructionSet;
pub(crate) use rasteriser::Rasteriser;
pub use surface::Surface;
