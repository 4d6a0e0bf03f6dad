//! Giving a body what is left of it after a cut, and making bodies of the rest.

use std::sync::Arc;

use glam::DVec2;

use super::connection::Group;
use crate::error::Result;
use crate::graphics::{Look, Part};
use crate::id::BodyId;
use crate::math::Vec2;
use crate::model::matter::Matter;
use crate::model::{Body, BodyType, Collider};
use crate::world::collider::build;
use crate::world::rapier::{handle_of, slot_of};
use crate::world::{BodyRef, World};

/// A body's matter while it is being cut.
pub(super) struct Rebuild {
    pub id: BodyId,
    pub matter: Matter,
    pub has_grown: bool,
    /// For each collider, its index in the body as that still is, unless it is new.
    sources: Vec<Option<usize>>,
}

/// A piece that has become a body.
struct Spawned<'a> {
    id: BodyId,
    /// Where its origin is on the whole.
    origin: Vec2,
    matter: &'a Matter,
}

impl Rebuild {
    pub(super) fn of(body: BodyRef<'_>) -> Self {
        let info = body.world.writer.info(slot_of(body.handle));
        Self {
            id: body.id(),
            matter: Matter {
                colliders: info.colliders.to_vec(),
                parts: info.look.parts().to_vec(),
                age: info.animation.age(body.world.time()),
            },
            has_grown: false,
            sources: (0..info.colliders.len()).map(Some).collect(),
        }
    }

    /// A copy in which all colliders are new.
    pub(super) fn with_colliders(&self, colliders: Vec<Collider>) -> Self {
        Self {
            sources: vec![None; colliders.len()],
            matter: Matter {
                colliders,
                parts: self.matter.parts.clone(),
                ..self.matter
            },
            ..*self
        }
    }

    pub(super) fn add(&mut self, colliders: impl IntoIterator<Item = Collider>) {
        self.matter.colliders.extend(colliders);
        self.sources.resize(self.matter.colliders.len(), None);
    }

    /// Removes colliders. The last ones take their places, so that few others get another index.
    pub(super) fn remove(&mut self, indices: impl IntoIterator<Item = usize>) {
        let mut indices = Vec::from_iter(indices);
        indices.sort_unstable();
        for index in indices.into_iter().rev() {
            _ = self.matter.colliders.swap_remove(index);
            self.sources.swap_remove(index);
        }
    }

    /// Takes out each group, with its part of the picture.
    pub(super) fn take(&mut self, groups: &[Group]) -> Vec<Matter> {
        let piece = |group: &Group| Matter {
            colliders: Vec::from_iter(
                group
                    .members
                    .iter()
                    .map(|it| self.matter.colliders[*it].clone()),
            ),
            parts: Vec::new(),
            ..self.matter
        };
        let mut pieces = Vec::from_iter(groups.iter().map(piece));
        self.remove(
            groups
                .iter()
                .flat_map(|group| group.members.iter().copied()),
        );
        // The later pieces count as a part of the rest, or an earlier one would take their picture.
        let kept = self.matter.colliders.len();
        for index in 0..pieces.len() {
            let later = pieces[index + 1..]
                .iter()
                .flat_map(|it| it.colliders.iter().cloned());
            self.matter.colliders.extend(later);
            self.matter.share_parts(&mut pieces[index]);
            self.matter.colliders.truncate(kept);
        }
        pieces
    }
}

impl World {
    /// Returns the bodies that it made of `pieces`.
    pub(super) fn rebuild(&mut self, rebuild: Rebuild, pieces: Vec<Matter>) -> Result<Vec<BodyId>> {
        let (id, body) = (rebuild.id, self.body(rebuild.id)?);
        let (center, velocity, spin) = (body.center_of_mass(), body.velocity(), body.spin());
        let (is_fixed, mut spawned) = (body.body_type() == BodyType::Fixed, Vec::new());
        if !pieces.is_empty() {
            let (whole, z) = (body.definition(), body.z());
            for matter in &pieces {
                if let Some((body, origin)) = self.piece_of(&whole, z, matter) {
                    let id = self.spawn(body)?;
                    spawned.push(Spawned { id, origin, matter });
                }
            }
            self.share_joints(id, &rebuild.matter, &spawned);
        }
        let spawned = Vec::from_iter(spawned.iter().map(|piece| piece.id));
        if rebuild.matter.colliders.iter().all(|it| it.sensor) {
            self.remove(id)?;
        } else {
            self.keep(rebuild)?;
        }
        // Each goes on as that part of the whole was moving.
        for piece in spawned.iter().chain([&id]).filter(|_| !is_fixed) {
            if let Ok(mut body) = self.body_mut(*piece) {
                let arm = body.read().center_of_mass() - center;
                body.set_velocity(velocity + arm.perp() * spin);
            }
        }
        Ok(spawned)
    }

    /// The body for `piece`, and where its origin is on the whole. That is in its middle, or it would be
    /// drawn swinging about a far point between two ticks.
    fn piece_of(&self, whole: &Body, z: i32, piece: &Matter) -> Option<(Body, Vec2)> {
        // A round number leaves the corners exact.
        let origin = (piece.bounds().center() * 256.0).round() / 256.0;
        let colliders = piece.colliders.iter().map(|it| it.seen_from(origin));
        let colliders = Vec::from_iter(colliders.filter(|it| it.validate().is_ok()));
        let carried = |part: &Part| match whole.body_type {
            BodyType::Fixed => part
                .unanchored(whole.pose, DVec2::from(self.origin()))
                .seen_from(origin),
            _ => part.seen_from(origin),
        };
        let parts = piece
            .parts
            .iter()
            .map(carried)
            .filter(|it| it.validate().is_ok());
        let body = Body {
            body_type: BodyType::Dynamic,
            colliders,
            name: whole.name.clone(),
            look: Some(Look::from_parts(parts).z(z)),
            ..*whole
        };
        let place = whole.pose.to_world(origin);
        (!body.colliders.is_empty()).then(|| (body.at(place.x, place.y), origin))
    }

    /// Moves each joint of `id` to the piece that is nearest to its anchor.
    fn share_joints(&mut self, id: BodyId, kept: &Matter, spawned: &[Spawned<'_>]) {
        for (joint, anchor) in self.anchors_on(handle_of(id)) {
            let distance = |matter: &Matter| {
                matter
                    .solids()
                    .map(|it| it.distance_to(anchor))
                    .fold(f32::INFINITY, f32::min)
            };
            let distances = spawned.iter().map(|it| (distance(it.matter), it));
            if let Some((least, piece)) = distances.min_by(|a, b| a.0.total_cmp(&b.0))
                && least < distance(kept)
            {
                self.move_joint(joint, id, piece.id, piece.origin);
            }
        }
    }

    fn keep(&mut self, rebuild: Rebuild) -> Result<()> {
        let Rebuild {
            id,
            matter,
            has_grown,
            sources,
        } = rebuild;
        let (handle, z) = (handle_of(id), self.body(id)?.z());
        let look = Look::from_parts(matter.parts).z(z);
        let colliders = Arc::from(matter.colliders);
        if self.rapier.bodies[handle].is_fixed() {
            let changed = build::splice(&mut self.rapier, handle, &colliders, &sources);
            self.body_mut(id)?
                .note_spliced(colliders, &changed, has_grown);
        } else {
            self.body_mut(id)?.replace_colliders(colliders);
        }
        self.writer
            .change_info(slot_of(handle), |info| info.look = look);
        Ok(())
    }
}
