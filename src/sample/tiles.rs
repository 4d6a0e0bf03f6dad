//! The pictures of a map that are in view, for a renderer of the user's own.

use glam::{DVec2, dvec2};

use super::{Sample, Viewport};
use crate::graphics::decal::Decal;
use crate::graphics::map_layer::Content;
use crate::graphics::{SpriteView, TileId};
use crate::math::{Vec2, vec2};
use crate::sim::Game;

/// A tile as a [`Sample`] shows it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TileView<'a> {
    /// Which tile it is, unless it is placed as an object.
    pub id: Option<TileId>,
    /// Its image, region, tint and sampling at this instant. `corners` has its size and flips.
    pub sprite: SpriteView<'a>,
    /// Where the region's top left, top right, bottom right and bottom left are in the world, with
    /// parallax.
    pub corners: [Vec2; 4],
    /// It is drawn under the bodies of this [`z`](crate::Look::z).
    pub z: i32,
}

impl<'a, G: Game> Sample<'a, G> {
    /// Calls `visit` with each tile of a map that `viewport` shows, in the order of drawing. Tiles
    /// that are bodies are among the [bodies](Self::bodies) instead.
    pub fn for_each_tile(&self, viewport: &Viewport, mut visit: impl FnMut(TileView<'a>)) {
        let (visible, time) = (viewport.visible(), self.time());
        for layer in self.interpolation.after.globals.map_layers.iter() {
            let scale = f64::from(layer.plane.pixels_per_meter);
            let middle = layer.plane.seen_at(visible.center(), true);
            let half = visible.size().as_dvec2() * scale / 2.0;
            let seen = [middle - half, middle + half];
            let mut show = |decal: &'a Decal, shift: DVec2, id: Option<TileId>| {
                let bounds = decal.bounds();
                let [min, max] = [bounds.min, bounds.max].map(|it| shift + it.as_dvec2());
                if min.cmpge(seen[1]).any() || max.cmple(seen[0]).any() {
                    return;
                }
                let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, vec2(0.0, 1.0)].map(|corner| {
                    let pixel = shift + decal.place.transform_point2(corner).as_dvec2();
                    visible.center() + ((pixel - middle) * dvec2(1.0, -1.0) / scale).as_vec2()
                });
                let (sprite, z) = (decal.sprite.view(time), layer.z);
                visit(TileView {
                    id,
                    sprite,
                    corners,
                    z,
                });
            };
            match layer.content() {
                Content::Tiles(grid) => grid.for_each_seen(seen, |cell, index| {
                    let shift = cell.as_dvec2() * grid.cell_size.as_dvec2();
                    show(
                        &grid.palette.decals[index],
                        shift,
                        Some(grid.palette.tiles[index].id),
                    );
                }),
                Content::Decals(decals) => decals.iter().for_each(|it| show(it, DVec2::ZERO, None)),
                _ => {}
            }
        }
    }
}
