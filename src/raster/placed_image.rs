//! An image on its way to the pixels, and where its hard edges lie. Copying and resampling must
//! agree on that, or an image would shift as it passes from one to the other.

use super::sampling::Texels;
use crate::graphics::{Color, Sampling};
use crate::math::{Affine2, Vec2, vec2};

/// Without smooth edges, a pixel is tested this far right of and below its centre. Edges often
/// fall exactly on centres, where rounding would decide. The steps are unequal, or it would
/// run along a diagonal edge.
pub(super) const NUDGE: Vec2 = vec2(1.0 / 128.0, 0.75 / 128.0);
/// A hard edge lies this much farther out, so that rounding opens no gap between neighbours.
pub(super) const SLACK: f32 = 1.0 / 2048.0;

/// An image, and how it is to be drawn.
pub(super) struct PlacedImage<'a> {
    pub texels: Texels<'a>,
    pub to_screen: Affine2,
    pub sampling: Sampling,
    pub smooth_edges: bool,
    pub tint: Color,
}
