//! Slicing and shattering, which divide a body and lose none of it.

use super::connection::Connections;
use super::pieces::Rebuild;
use super::voronoi;
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::clip::Operation;
use crate::math::outline::Outline;
use crate::math::{Rect, Vec2, check};
use crate::model::matter::Matter;
use crate::model::{BodyType, Collider};
use crate::world::World;

const MOST_PIECES: u32 = 256;

impl World {
    /// Cuts a body along the whole line through two points, and returns all its pieces.
    ///
    /// The largest comes first. It keeps the body's id, type and sensors, and the others are dynamic.
    /// Each has its part of the picture, the motion that it had, and the joints that are anchored in it.
    /// A line that misses the body leaves it as its only piece.
    ///
    /// # Errors
    /// The body is not in this world, or the points are the same or out of range.
    #[track_caller]
    pub fn slice(&mut self, id: BodyId, from: Vec2, to: Vec2) -> Result<Vec<BodyId>> {
        let (body, what) = (self.body(id)?, "a point of a slice");
        let [from, to] = [check::vector(what, from)?, check::vector(what, to)?]
            .map(|it| body.pose().to_local(it));
        if from == to {
            return Err(Error::invalid("a slice", "needs two different points"));
        }
        let rebuild = Rebuild::of(body);
        let (corners, across) = (all_around(&rebuild.matter).corners(), (to - from).perp());
        let sides = [across, -across].map(|normal| voronoi::behind(&corners, from, normal));
        let sides = sides.into_iter().filter(|side| side.len() > 2);
        self.split(
            rebuild,
            &Vec::from_iter(sides.map(|side| Outline::new(side, true))),
        )
    }

    /// Breaks a body into about `count` pieces, which are smaller near `point`, and returns them as
    /// [`slice`](Self::slice) does. All are dynamic. The cracks come from the world's [`rng`](Self::rng).
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let pane = world.spawn(Body::fixed(Shape::rect(3.0, 2.0)))?;
    /// let shards = world.shatter(pane, vec2(1.0, 0.0), 12)?;
    /// assert_eq!((shards.len(), shards[0]), (12, pane));
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// The body is not in this world, the point is out of range, or `count` is not from 1 to 256.
    #[track_caller]
    pub fn shatter(&mut self, id: BodyId, point: Vec2, count: u32) -> Result<Vec<BodyId>> {
        let impact = self
            .body(id)?
            .pose()
            .to_local(check::vector("the point to shatter at", point)?);
        check::within("the count of pieces", count, 1..=MOST_PIECES)?;
        self.body_mut(id)?.set_body_type(BodyType::Dynamic);
        let rebuild = Rebuild::of(self.body(id)?);
        let (solids, bounds) = (
            Vec::from_iter(rebuild.matter.solids()),
            rebuild.matter.bounds(),
        );
        let sites = voronoi::sites(&solids, bounds, impact, count, &mut self.rng);
        let cells = voronoi::cells(&sites, all_around(&rebuild.matter));
        self.split(rebuild, &cells)
    }

    /// `cells` cover the body, and do not overlap.
    fn split(&mut self, mut rebuild: Rebuild, cells: &[Outline]) -> Result<Vec<BodyId>> {
        let (id, whole) = (rebuild.id, &rebuild.matter);
        let (sensors, solids): (Vec<_>, Vec<_>) =
            whole.colliders.iter().cloned().partition(|it| it.sensor);
        let mut by_cell = vec![Vec::new(); cells.len()];
        for solid in &solids {
            (by_cell.iter_mut().zip(divide(solid, cells))).for_each(|(cell, new)| cell.extend(new));
        }
        if by_cell.iter().filter(|cell| !cell.is_empty()).count() < 2 {
            return Ok(vec![id]);
        }

        let mut pieces = Vec::new();
        for (cell, colliders) in cells.iter().zip(by_cell).filter(|(_, it)| !it.is_empty()) {
            let mut rest = rebuild.with_colliders(colliders);
            rest.matter.cut_parts(Operation::Intersect, cell);
            let groups = Connections::new(&rest.matter.colliders).all_groups();
            pieces.extend(rest.take(&groups[1..]));
            pieces.push(rest.matter);
        }
        let mut pieces = Vec::from_iter(pieces.into_iter().map(|piece| (piece.area(), piece)));
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut pieces = Vec::from_iter(pieces.into_iter().map(|(_, piece)| piece));
        let largest = pieces.remove(0);
        rebuild = rebuild.with_colliders([largest.colliders, sensors].concat());
        rebuild.matter.parts = largest.parts;
        let (center, inertia) = (self.body(id)?.center_of_mass(), self.body(id)?.inertia());
        let pieces = [vec![id], self.rebuild(rebuild, pieces)?].concat();
        self.keep_angular_momentum(&pieces, center, inertia)?;
        Ok(pieces)
    }

    /// rapier's inertia for a capsule is a little off, so its pieces have another. `center` and
    /// `inertia` are those of the whole.
    fn keep_angular_momentum(
        &mut self,
        pieces: &[BodyId],
        center: Vec2,
        inertia: f32,
    ) -> Result<()> {
        let bodies = pieces.iter().filter_map(|id| self.body(*id).ok());
        let each = bodies
            .map(|it| it.inertia() + it.mass() * it.center_of_mass().distance_squared(center));
        let whole = self.body(pieces[0])?;
        let change = whole.spin() * (inertia / each.sum::<f32>() - 1.0);
        if whole.body_type() != BodyType::Dynamic || !change.is_normal() {
            return Ok(());
        }
        for id in pieces {
            let body = self.body(*id)?;
            let velocity = body.velocity() + (body.center_of_mass() - center).perp() * change;
            let spin = body.spin() + change;
            self.body_mut(*id)?.set_velocity(velocity).set_spin(spin);
        }
        Ok(())
    }
}

/// What each cell has of `solid`. They weigh as much together, whatever slivers were dropped.
fn divide(solid: &Collider, cells: &[Outline]) -> Vec<Vec<Collider>> {
    let inside = |cell: &Outline| {
        solid
            .cut(Operation::Intersect, cell)
            .unwrap_or_else(|| vec![solid.clone()])
    };
    let mut divided = Vec::from_iter(cells.iter().map(inside));
    let area: f64 = divided.iter().flatten().map(|it| it.outline().area()).sum();
    if area > 0.0 {
        let density = solid.density * (solid.outline().area() / area) as f32;
        let density = density.clamp(check::MIN_POSITIVE, check::MAX_MAGNITUDE);
        divided
            .iter_mut()
            .flatten()
            .for_each(|it| it.density = density);
    }
    divided
}

/// A box with room to spare around its colliders and its picture.
fn all_around(matter: &Matter) -> Rect {
    let all =
        (matter.parts.iter()).fold(matter.bounds(), |all, part| all.union(part.rough_bounds()));
    all.grown(all.size().max_element() / 8.0)
}
