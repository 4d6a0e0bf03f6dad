//! Strokes, fills, clips, glow, scenery without seams, and the order by height.

mod effects;
mod fills;
mod order;
mod scenery;
mod strokes;
mod support;
mod unseen;
