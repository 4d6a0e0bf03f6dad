//! Makes the picture and the colliders of any tile in any layer. An editable map keeps it.

use std::sync::Arc;

use super::layer::Layer;
use super::tiles::{BuiltTile, Tiles};
use super::walls::Walls;
use crate::files::levels::cells::PlacedTile;
use crate::files::levels::collision::outline::Outline;
use crate::files::levels::collision::solids::Piece;
use crate::files::levels::gid::Gid;
use crate::files::levels::images::Paint;
use crate::files::levels::limits::{Budget, Warnings};
use crate::files::levels::model::{TileSheet, Tilesets};
use crate::files::levels::properties::{Properties, Solidity};
use crate::graphics::decal::Decal;
use crate::graphics::grid::TileFacts;
use crate::graphics::{Color, TileId};
use crate::math::polygon::bounding_box;
use crate::math::{Affine2, Shape, Vec2, vec2};
use crate::model::{BodyType, Collider};

pub(super) struct Kit {
    pub tilesets: Tilesets,
    pub tiles: Tiles,
    pub walls: Walls,
    pub budget: Budget,
    pub warnings: Warnings,
}

impl Kit {
    pub(super) fn tile(&mut self, gid: Gid) -> Result<Arc<BuiltTile>, String> {
        let (tileset, id) = self.tilesets.find(gid)?;
        self.tiles
            .get(tileset, id)
            .map_err(|problem| match tileset.sheet {
                // Only Tiled's files have gids.
                TileSheet::Whole(_) | TileSheet::None if !tileset.holds_values => {
                    format!("gid {}: {problem}", gid.number())
                }
                _ => problem,
            })
    }

    /// Decodes every tileset's images now, so that no tick that places a tile has to.
    pub(super) fn decode_tilesets(&mut self) {
        for (_, tileset) in &self.tilesets.0 {
            let sheet = match tileset.sheet {
                TileSheet::Whole(image) | TileSheet::Columns(image, _) => Some(image),
                TileSheet::None | TileSheet::Blank => None,
            };
            let of_tiles = tileset.tiles.values().filter_map(|tile| match tile.paint? {
                Paint::Image(image, _) => Some(image),
                Paint::Color(_) => None,
            });
            for image in sheet.into_iter().chain(of_tiles) {
                // One that fails does so again if its tile is ever placed.
                self.tiles.images.decode(image, &mut self.budget).ok();
            }
        }
    }

    /// What a game reads of a tile, and its picture unless the layer is hidden.
    pub(super) fn look(
        &mut self,
        placed: PlacedTile,
        layer: &Layer,
    ) -> Result<(TileFacts, Option<Decal>), String> {
        let (tile, mut place) = self.in_cell(placed.gid, layer)?;
        let facts = TileFacts {
            id: TileId::from_gid(placed.gid.0),
            class: Arc::clone(&tile.class),
            properties: tile.properties.own(),
            value: tile.value,
            shift: placed.shift,
            is_plain: placed == PlacedTile::plain(placed.gid),
        };
        if !layer.visible {
            return Ok((facts, None));
        }
        let (sprite, size) = match placed.part {
            None => (self.tiles.sprite(&tile, &mut self.budget)?, tile.size),
            Some(part) => {
                let [x, y, width, height] = part.map(|length| length as f32);
                place *= Affine2::from_translation(vec2(x, y));
                let paint = tile.frames[0].0.part(part);
                let paint = paint.unwrap_or(Paint::Color(Color::TRANSPARENT));
                let size = vec2(width, height).min(tile.size - vec2(x, y));
                let sprite = self.tiles.still(paint, &mut self.budget)?;
                (sprite, size.max(Vec2::ONE))
            }
        };
        place.translation += placed.shift.as_vec2();
        let opacity = f32::from(placed.alpha) / 255.0;
        Ok((facts, Some(layer.decal(&sprite, size, place, opacity))))
    }

    pub(super) fn pieces(&mut self, gid: Gid, layer: &Layer) -> Result<Vec<Piece>, String> {
        let (tile, place) = self.in_cell(gid, layer)?;
        let pieces = self.solid_parts(&tile, place, layer);
        pieces.map_err(|problem| format!("{}: {problem}", tile.label))
    }

    /// A tile, and the transform from its pixels to those of its cell.
    fn in_cell(&mut self, gid: Gid, layer: &Layer) -> Result<(Arc<BuiltTile>, Affine2), String> {
        let tile = self.tile(gid)?;
        let size = if tile.placement.fills_cell {
            layer.cell_size
        } else {
            tile.size
        };
        let below = layer.cell_size.y - size.y;
        let below = if tile.placement.stands { below } else { 0.0 };
        let raised = Affine2::from_translation(vec2(0.0, below));
        let place = raised * tile.in_box(size, gid.flips());
        Ok((tile, place))
    }

    /// The solid parts of `tile`, which `place` puts in its cell.
    fn solid_parts(
        &mut self,
        tile: &BuiltTile,
        place: Affine2,
        layer: &Layer,
    ) -> Result<Vec<Piece>, String> {
        let properties = tile.properties.over(&layer.properties);
        match self
            .walls
            .solidity(&tile.properties, &properties, &layer.mark)?
        {
            Solidity::None => return Ok(Vec::new()),
            // A layer with parallax is not where it is seen, so it is solid only if it says so.
            Solidity::Unstated if layer.has_parallax() => return Ok(Vec::new()),
            Solidity::Unstated if tile.shapes.is_empty() => {
                let value = tile.value.map(|value| (value, &*tile.class));
                (self.walls).hint(&properties, &layer.mark, value, &mut self.warnings);
                return Ok(Vec::new());
            }
            Solidity::Unstated | Solidity::Body(BodyType::Fixed) => {}
            Solidity::Body(_) => self.warn(
                layer,
                "tiles in a tile layer are static, whatever their bodyType; \
                 place one as an object to make it move",
            ),
        }
        if layer.is_scaled {
            self.warn(layer, "its parallax scales it, so its tiles are not solid");
            return Ok(Vec::new());
        }
        if layer.has_parallax() {
            self.warn(layer, "its colliders do not move with its parallax");
        }
        let corners = [Vec2::ZERO, tile.size].map(|corner| place.transform_point2(corner));
        let bounds = bounding_box(corners);
        let mut pieces = Vec::new();
        let mut add = |outline: &Outline, to_cell: Affine2, properties: &Properties| {
            let material = properties.material(BodyType::Fixed)?;
            if let Some(rect) = outline.upright_rect(to_cell) {
                self.budget.pieces.add(1)?;
                pieces.push(Piece::rect(material, rect, bounds));
                return Ok(());
            }
            let to_body =
                Affine2::from_scale(vec2(1.0, -1.0) / layer.plane.pixels_per_meter) * to_cell;
            let collider = self.collider(outline, to_body, BodyType::Fixed, layer, &tile.label)?;
            let corners = match outline {
                Outline::Polygon(_) | Outline::Rect(_) => outline.corners(to_cell),
                _ => Vec::new(),
            };
            pieces.extend(
                collider.map(|collider| Piece::other(material, collider, &corners, bounds)),
            );
            Ok::<(), String>(())
        };
        if tile.shapes.is_empty() {
            add(&Outline::Rect(tile.size), place, &properties)?;
        }
        for shape in &tile.shapes {
            let properties = shape.properties.over(&properties);
            add(&shape.outline, place * shape.placement, &properties)?;
        }
        Ok(pieces)
    }

    pub(super) fn warn(&mut self, layer: &Layer, warning: impl std::fmt::Display) {
        let name = &layer.name;
        self.warnings
            .add(format!("layer \"{name:.60}\": {warning}"));
    }

    /// The collider for `outline`, if it has one. Tiled lets any shape be drawn, so an invalid
    /// one becomes a chain along its edge, with a warning. A dynamic body refuses it.
    pub(super) fn collider(
        &mut self,
        outline: &Outline,
        to_body: Affine2,
        body_type: BodyType,
        layer: &Layer,
        label: &str,
    ) -> Result<Option<Collider>, String> {
        self.budget.pieces.add(1)?;
        self.budget
            .points
            .add(outline.drawn_points().len() as u64)?;
        let collider = outline.collider(to_body);
        let cause = match collider.shape.validate() {
            Ok(()) => return Ok(Some(collider)),
            _ if outline.is_point() => "a point has no area".to_owned(),
            Err(cause) => cause.to_string(),
        };
        if body_type == BodyType::Dynamic {
            return Err(format!("a dynamic body needs a valid shape: {cause}"));
        }
        let line = Shape::chain(outline.path(to_body));
        let line = line.validate().ok().map(|()| Collider::new(line));
        let outcome = match line {
            Some(_) => "is solid only along its outline",
            None => "has no collider",
        };
        self.warn(layer, format!("a shape of {label} {outcome}: {cause}"));
        Ok(line)
    }
}
