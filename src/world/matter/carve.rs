//! Taking a shape out of a body, and adding one to it.

use super::connection::Connections;
use super::pieces::Rebuild;
use crate::error::{Error, Result};
use crate::id::BodyId;
use crate::math::clip::Operation;
use crate::math::outline::Outline;
use crate::math::{Pose, Shape, check};
use crate::model::Collider;
use crate::model::matter::unite;
use crate::world::World;

impl World {
    /// Takes `shape`, at a point or a pose of the world, out of a body's solid colliders and its look.
    ///
    /// A piece of up to `loosen` square metres that this cuts off becomes a dynamic body, and is
    /// returned. A larger one stays a part of the body, and so does the largest. A body of which nothing
    /// solid is left is removed.
    ///
    /// ```
    /// use tickframe::prelude::*;
    ///
    /// let mut world = World::new();
    /// let pillar = world.spawn(Body::fixed(Shape::rect(1.0, 10.0)))?;
    /// let loose = world.carve(pillar, &Shape::circle(1.0), vec2(0.0, 2.0), 5.0)?;
    /// assert!(world.body(loose[0])?.position().y > 3.0);
    /// # Ok::<(), tickframe::Error>(())
    /// ```
    ///
    /// # Errors
    /// The body is not in this world, the shape is a chain, or a value is out of range.
    #[track_caller]
    pub fn carve(
        &mut self,
        id: BodyId,
        shape: &Shape,
        at: impl Into<Pose>,
        loosen: f32,
    ) -> Result<Vec<BodyId>> {
        let cutter = self.cutter(id, shape, at.into())?;
        check::within("the area to loosen", loosen, 0.0..=f32::INFINITY)?;
        let (body, mut cuts) = (self.body(id)?, Vec::new());
        for (index, collider) in body.colliders().iter().enumerate() {
            if collider.is_solid_near(cutter.bounds)
                && let Some(left) = collider.cut(Operation::Difference, &cutter)
            {
                cuts.push((index, left));
            }
        }
        if cuts.is_empty() {
            return Ok(Vec::new());
        }
        let old = Vec::from_iter(
            cuts.iter()
                .map(|(index, _)| body.colliders()[*index].clone()),
        );
        let mut rebuild = Rebuild::of(body);
        rebuild.remove(cuts.iter().map(|(index, _)| *index));
        rebuild.add(cuts.into_iter().flat_map(|(_, left)| left));
        rebuild.matter.cut_parts(Operation::Difference, &cutter);
        if loosen == 0.0 {
            return self.rebuild(rebuild, Vec::new());
        }

        let mut pieces = Vec::new();
        // A blast may hit two things that were never joined, and frees neither by that.
        for hit in Connections::new(&old).all_groups() {
            let hit = Vec::from_iter(hit.members.iter().map(|index| old[*index].outline()));
            let colliders = &rebuild.matter.colliders;
            let seeds = Vec::from_iter(
                (0..colliders.len()).filter(|it| borders(&colliders[*it], &cutter, &hit)),
            );
            if seeds.len() > 1 {
                let loose = Connections::new(colliders).loose_groups(&seeds, loosen.into());
                pieces.extend(rebuild.take(&loose));
            }
        }
        self.rebuild(rebuild, pieces)
    }

    /// Adds `shape`, at a point or a pose of the world, to a body. It gets the material and the paint
    /// of what is nearest there. It belongs to the body whether or not it touches the rest.
    ///
    /// # Errors
    /// As for [`carve`](Self::carve), or the body has no solid collider.
    #[track_caller]
    pub fn deposit(&mut self, id: BodyId, shape: &Shape, at: impl Into<Pose>) -> Result<()> {
        let added = self.cutter(id, shape, at.into())?;
        let body = self.body(id)?;
        let model = nearest_solid(body.colliders(), &added);
        let model =
            model.ok_or_else(|| Error::invalid(body.title(), "has no solid collider to add to"))?;
        let (mut joined, mut outlines, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (index, collider) in body.colliders().iter().enumerate() {
            let near = collider
                .is_solid_near(added.bounds)
                .then(|| collider.outline());
            match near.filter(|outline| outline.is_closed && outline.touches(&added)) {
                Some(outline) if collider.material() == model.material() => {
                    joined.push(index);
                    outlines.push(outline);
                }
                Some(outline) => others.push(outline),
                None => {}
            }
        }
        let mut new = Vec::from_iter(unite(&outlines, &added).map(|shape| model.with_shape(shape)));
        for other in &others {
            let outside = |it: Collider| {
                it.cut(Operation::Difference, other)
                    .unwrap_or_else(|| vec![it])
            };
            new = new.into_iter().flat_map(outside).collect();
        }
        let mut rebuild = Rebuild::of(body);
        rebuild.remove(joined);
        rebuild.add(new);
        rebuild.matter.paint(&added);
        rebuild.has_grown = true;
        self.rebuild(rebuild, Vec::new()).map(drop)
    }

    /// `shape` in the body's coordinates.
    #[track_caller]
    fn cutter(&self, id: BodyId, shape: &Shape, at: Pose) -> Result<Outline> {
        let pose = self.body(id)?.pose();
        shape.validate()?;
        check::pose(at)?;
        let outline = Outline::of(
            shape,
            Pose::new(pose.to_local(at.position), at.angle - pose.angle),
        );
        if !outline.is_closed {
            return Err(Error::invalid(
                "a chain",
                "has no area to carve or to deposit",
            ));
        }
        check::vector("the shape's place on the body", outline.bounds.min)?;
        check::vector("the shape's place on the body", outline.bounds.max)?;
        Ok(outline)
    }
}

/// Whether `collider` ends at the cut, and was joined there to one of the colliders that were `hit`.
fn borders(collider: &Collider, cutter: &Outline, hit: &[Outline]) -> bool {
    collider.is_solid_near(cutter.bounds) && {
        let outline = collider.outline();
        outline.touches(cutter) && hit.iter().any(|old| old.touches(&outline))
    }
}

fn nearest_solid<'a>(colliders: &'a [Collider], outline: &Outline) -> Option<&'a Collider> {
    let has_near = colliders.iter().any(|it| it.is_solid_near(outline.bounds));
    let tried = colliders.iter().filter(|it| {
        if has_near {
            it.is_solid_near(outline.bounds)
        } else {
            !it.sensor
        }
    });
    let distances = tried.map(|collider| (collider, collider.outline().distance(outline)));
    Some(distances.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}
