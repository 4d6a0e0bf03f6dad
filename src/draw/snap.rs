//! Pixel snapping for things that tile.
//!
//! A moving body has its centre snapped, so that it keeps its size. Neighbours on a grid would come
//! apart that way at a fractional zoom, so scenery has its edges snapped instead.

use super::basis::{Basis, Space};
use crate::graphics::Sprite;
use crate::math::{Vec2, vec2};

/// An edge rounds up from this far past a pixel's start. Edges often lie at exactly a half, where
/// noise would decide.
const ROUNDS_UP: f32 = 0.5 + 1.0 / 128.0;
/// Covers the noise between two bodies' accounts of one edge: they may overlap, but never part.
const SLACK: f32 = 1.0 / 1024.0;
/// The sine of a turn that is too small to see.
const UPRIGHT: f32 = 1e-5;

pub(super) fn is_on(space: &Space) -> bool {
    matches!(space, Space::World(viewport) if viewport.pixel_snap)
}

/// The same space with snapping off.
pub(super) fn off(space: &Space) -> Space {
    let mut space = *space;
    if let Space::World(viewport) = &mut space {
        viewport.pixel_snap = false;
    }
    space
}

/// Moves and stretches an upright box of `size` until its edges lie between pixels.
pub(super) fn edges(mut basis: Basis, size: Vec2) -> (Basis, Vec2) {
    let is_on_its_side = basis.x.x.abs() < UPRIGHT;
    let turned = |size: Vec2| {
        if is_on_its_side {
            vec2(size.y, size.x)
        } else {
            size
        }
    };
    let pixels = turned(size) * basis.scale;
    if basis.x.abs().min_element() >= UPRIGHT || pixels.min_element() < 1.0 {
        return (basis, size);
    }
    let snap = |edge: Vec2| (edge + (1.0 - ROUNDS_UP)).floor();
    let (min, max) = (basis.origin - pixels / 2.0, basis.origin + pixels / 2.0);
    let (min, max) = if is_whole(pixels) {
        (snap(min), snap(min) + pixels.round())
    } else {
        (snap(min - SLACK), snap(max + SLACK))
    };
    basis.origin = min.midpoint(max);
    (basis, turned(max - min) / basis.scale)
}

/// Does so to the frame of a sprite, wherever its pivot is.
pub(super) fn sprite_edges(mut basis: Basis, sprite: &mut Sprite) -> Basis {
    let (axis, scale) = (basis.x, basis.scale);
    let to_center = |sprite: &Sprite| {
        let center = sprite.frame_area(&sprite.cels[0]).center();
        axis.rotate(center * sprite.flips() * scale)
    };
    basis.origin += to_center(sprite);
    (basis, sprite.size) = edges(basis, sprite.size);
    basis.origin -= to_center(sprite);
    basis
}

/// Whether a size is a whole number of pixels each way.
pub(super) fn is_whole(pixels: Vec2) -> bool {
    pixels.abs_diff_eq(pixels.round(), SLACK)
}
