//! The data that the clones of a world share: looks, shapes and maps.
//!
//! Most bodies are one circle, box or capsule in plain colours. Those are skipped, which keeps a
//! keyframe cheap, and `size` charges a flat amount for them.

use rapier2d::prelude as rp;

use super::World;
use super::size::SIMPLE_PARTS;
use crate::graphics::{Emission, Figure, Look, Part};
use crate::math::Vec2;
use crate::memory::Census;
use crate::model::Collider;

/// For each piece of a compound: its pose, its box, its tree node and the normals of its edges.
const COMPOUND_PIECE: usize = 256;

impl World {
    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        let snapshot = self.snapshot();
        for (slot, info) in snapshot.infos().iter().enumerate() {
            let Some(info) = info else { continue };
            if !is_simple_look(&info.look) {
                info.look.count_shared(census);
            }
            if !is_simple_list(&info.colliders) {
                census.add_with(&info.colliders, |census| {
                    info.colliders
                        .iter()
                        .for_each(|it| it.shape.count_shared(census));
                    self.count_rapier_shapes(slot, census);
                });
            }
        }
        let layers = &snapshot.globals.map_layers;
        census.add_with(layers, |census| {
            layers.iter().for_each(|layer| layer.count_shared(census));
        });
        let sprites = snapshot.emissions.iter().filter_map(Emission::sprite);
        sprites.for_each(|sprite| sprite.count_shared(census));
        self.map_images.count_shared(census);
        if let Some(tiles) = &self.tiles {
            census.add_with(&tiles.source, |census| tiles.source.count_shared(census));
        }
    }

    /// A body's rapier shapes change only together with its list of colliders, so they can count as
    /// that list's contents.
    fn count_rapier_shapes(&self, slot: usize, census: &mut Census<'_>) {
        let found = self.rapier.bodies.get_unknown_gen(slot as u32);
        let (body, _) = found.expect("a body in the snapshot is alive");
        for handle in body.colliders() {
            count_rapier_shape(self.rapier.colliders[*handle].shared_shape(), census);
        }
    }
}

fn is_simple_look(look: &Look) -> bool {
    let is_plain = |part: &Part| match &part.figure {
        Figure::Shape(shape, _) | Figure::Outline(shape, _) => shape.shared_points().is_none(),
        Figure::Sprite(_) | Figure::Fill(..) => false,
    };
    look.parts().len() <= SIMPLE_PARTS && look.parts().iter().all(is_plain)
}

fn is_simple_list(colliders: &[Collider]) -> bool {
    matches!(colliders, [collider] if collider.shape.shared_points().is_none())
}

/// Only a polygon becomes a shape whose size varies. A chain is a collider for each segment.
fn count_rapier_shape(shape: &rp::SharedShape, census: &mut Census<'_>) {
    if let Some(compound) = shape.as_compound() {
        census.add_with(&shape.0, |census| {
            for (_, piece) in compound.shapes() {
                census.add_bytes(COMPOUND_PIECE + convex_bytes(piece));
            }
        });
    } else if shape.as_convex_polygon().is_some() {
        census.add_with(&shape.0, |census| census.add_bytes(convex_bytes(shape)));
    }
}

fn convex_bytes(shape: &rp::SharedShape) -> usize {
    let corners = shape.as_convex_polygon().map_or(0, |it| it.points().len());
    // Each corner has a point and a normal, and in a compound a cone of three more directions.
    size_of::<rp::ConvexPolygon>() + corners * 5 * size_of::<Vec2>()
}
