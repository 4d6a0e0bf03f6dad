//! Checksums of all that the machines of a room must agree on: each body with its colliders and joints,
//! the tiles, and the world's settings. Unlike [`World::state_hash`] they may change between releases,
//! together with the protocol's version.

use std::hash::Hasher;
use std::sync::Arc;

use fnv::FnvHasher;

use super::hash::{write_motion, write_numbers};
use super::{BodyRef, World};
use crate::graphics::grid::{Block, Grid};
use crate::graphics::map_layer::Content;
use crate::id::BodyId;
use crate::math::{Shape, Vec2};
use crate::model::{Collider, Field, Joint, JointKind};

/// A world's checksums after one tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checksums {
    /// In the order of their slots. A joint counts towards its first body.
    pub bodies: Vec<(BodyId, u64)>,
    /// Of everything else.
    pub rest: u64,
}

/// Remembers the checksums of what seldom changes, so that a tick costs only its bodies' motion.
#[derive(Debug, Default)]
pub(crate) struct Checksummer {
    /// By slot.
    colliders: Vec<(Arc<[Collider]>, u64)>,
    /// By layer.
    layers: Vec<LayerSums>,
}

#[derive(Debug, Default)]
struct LayerSums {
    grid: Option<Arc<Grid>>,
    blocks: Vec<(Block, u64)>,
    sum: u64,
}

impl Checksums {
    pub(crate) fn total(&self) -> u64 {
        let mut hash = FnvHasher::default();
        write_word(&mut hash, self.rest);
        self.bodies
            .iter()
            .for_each(|(_, sum)| write_word(&mut hash, *sum));
        hash.finish()
    }
}

impl Checksummer {
    pub(crate) fn fill(&mut self, sums: &mut Checksums, world: &World) {
        let snapshot = world.snapshot();
        let ids = (0..snapshot.infos().len()).filter_map(|slot| snapshot.id(slot));
        let bodies = ids.filter_map(|id| world.body(id).ok());
        sums.bodies.clear();
        sums.bodies
            .extend(bodies.map(|body| (body.id(), self.of_body(world, body))));
        for handle in world.joints.handles() {
            let joint = &world.joints.record(handle).definition;
            if let Ok(index) = sums
                .bodies
                .binary_search_by_key(&joint.a.slot, |(id, _)| id.slot)
            {
                sums.bodies[index].1 = with_joint(sums.bodies[index].1, joint);
            }
        }

        let mut hash = FnvHasher::default();
        write_numbers(&mut hash, world.gravity().to_array());
        for word in [
            world.rng_state(),
            world.substeps().into(),
            world.max_substeps.into(),
        ] {
            write_word(&mut hash, word);
        }
        let layers = &snapshot.globals.map_layers;
        self.layers.resize_with(layers.len(), LayerSums::default);
        for (known, layer) in self.layers.iter_mut().zip(layers.iter()) {
            if let Content::Tiles(grid) = layer.content() {
                write_word(&mut hash, known.follow(grid));
            }
        }
        sums.rest = hash.finish();
    }

    fn of_body(&mut self, world: &World, body: BodyRef<'_>) -> u64 {
        let (id, slot) = (body.id(), body.id().slot as usize);
        let colliders = &world.writer.info(slot).colliders;
        if self.colliders.len() <= slot {
            self.colliders.resize_with(slot + 1, Default::default);
        }
        if !Arc::ptr_eq(&self.colliders[slot].0, colliders) {
            self.colliders[slot] = (colliders.clone(), of_colliders(colliders));
        }
        let motion = &world.snapshot().motions()[slot];
        let mut hash = FnvHasher::with_key(self.colliders[slot].1 ^ body.tag());
        hash.write(&id.slot.to_le_bytes());
        hash.write(&id.generation.to_le_bytes());
        write_motion(
            &mut hash,
            [motion.position, motion.rotation, motion.velocity],
            motion.spin,
        );
        write_numbers(
            &mut hash,
            [
                body.mass(),
                body.linear_damping(),
                body.angular_damping(),
                body.gravity_scale(),
            ],
        );
        hash.write(&[
            body.body_type() as u8,
            body.is_asleep().into(),
            body.is_lost().into(),
            body.is_bullet().into(),
            body.can_sleep().into(),
        ]);
        hash.finish()
    }
}

impl LayerSums {
    /// The checksum of `grid`. Only the blocks that have changed are read.
    fn follow(&mut self, grid: &Arc<Grid>) -> u64 {
        if self
            .grid
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, grid))
        {
            return self.sum;
        }
        let known = std::mem::take(&mut self.blocks);
        let place = |block: &Block| (block.corner.y, block.corner.x);
        let sum_of = |block: &Block| {
            let index = known.binary_search_by_key(&place(block), |(old, _)| place(old));
            let same = index
                .ok()
                .map(|it| &known[it])
                .filter(|(old, _)| Arc::ptr_eq(&old.rows, &block.rows));
            same.map_or_else(|| of_block(block, grid), |(_, sum)| *sum)
        };
        self.blocks = grid
            .blocks()
            .map(|block| (block.clone(), sum_of(block)))
            .collect();
        self.sum = self
            .blocks
            .iter()
            .fold(0, |total, (_, sum)| total.wrapping_add(*sum));
        self.grid = Some(grid.clone());
        self.sum
    }
}

fn of_block(block: &Block, grid: &Grid) -> u64 {
    let mut hash = FnvHasher::default();
    for (cell, value) in block.cells() {
        let gid = grid.palette.tiles[value as usize - 1].id.gid();
        [cell.x as u32, cell.y as u32, gid]
            .iter()
            .for_each(|it| hash.write(&it.to_le_bytes()));
    }
    hash.finish()
}

fn of_colliders(colliders: &[Collider]) -> u64 {
    let mut hash = FnvHasher::default();
    for it in colliders {
        write_shape(&mut hash, &it.shape);
        write_numbers(&mut hash, it.offset.position.to_array());
        write_numbers(
            &mut hash,
            [
                it.offset.angle,
                it.density,
                it.friction,
                it.restitution,
                it.surface_speed,
            ],
        );
        hash.write(&[
            it.friction_rule as u8,
            it.restitution_rule as u8,
            it.sensor.into(),
            it.one_way.into(),
        ]);
        hash.write(&it.layers.0.to_le_bytes());
        hash.write(&it.collides_with.0.to_le_bytes());
        write_zone(&mut hash, it);
    }
    hash.finish()
}

fn write_zone(hash: &mut FnvHasher, collider: &Collider) {
    let mut write = |kind: u8, vector: Vec2, numbers: [f32; 2]| {
        hash.write(&[kind]);
        write_numbers(hash, vector.to_array().into_iter().chain(numbers));
    };
    if let Some(fluid) = collider.fluid {
        write(5, fluid.flow, [fluid.density, fluid.drag]);
    }
    match collider.field {
        Some(Field::Gravity { acceleration }) => write(6, acceleration, [0.0; 2]),
        Some(Field::Wind { velocity, drag }) => write(7, velocity, [drag, 0.0]),
        Some(Field::Attractor {
            acceleration,
            radius,
        }) => write(8, Vec2::ZERO, [acceleration, radius.unwrap_or(0.0)]),
        None => {}
    }
}

fn write_shape(hash: &mut FnvHasher, shape: &Shape) {
    let mut write = |kind: u8, points: &[Vec2]| {
        hash.write(&[kind]);
        write_numbers(hash, points.iter().flat_map(Vec2::to_array));
    };
    match shape {
        Shape::Circle { radius } => write(0, &[Vec2::splat(*radius)]),
        Shape::Rect { size } => write(1, &[*size]),
        Shape::Capsule { height, radius } => write(2, &[Vec2::new(*height, *radius)]),
        Shape::Polygon { points } => write(3, points),
        Shape::Chain { points } => write(4, points),
    }
}

fn with_joint(sum: u64, joint: &Joint) -> u64 {
    let (kind, axis, spring) = match joint.kind {
        JointKind::Revolute => (0, Vec2::ZERO, [0.0; 2]),
        JointKind::Prismatic { axis } => (1, axis, [0.0; 2]),
        JointKind::Weld => (2, Vec2::ZERO, [0.0; 2]),
        JointKind::Rope => (3, Vec2::ZERO, [0.0; 2]),
        JointKind::Spring { stiffness, damping } => (4, Vec2::ZERO, [stiffness, damping]),
        JointKind::Wheel {
            axis,
            stiffness,
            damping,
        } => (5, axis, [stiffness, damping]),
    };
    let mut hash = FnvHasher::with_key(sum);
    hash.write(&[kind, joint.collide.into()]);
    hash.write(&joint.b.slot.to_le_bytes());
    write_numbers(
        &mut hash,
        [joint.anchor_a, joint.anchor_b, axis, spring.into()]
            .iter()
            .flat_map(Vec2::to_array),
    );
    let (limits, motor) = (joint.limits, joint.motor);
    let optional = [
        joint.length,
        joint.break_force,
        joint.break_torque,
        limits.map(|[least, _]| least),
        limits.map(|[_, most]| most),
        motor.map(|it| it.speed),
        motor.map(|it| it.max_force),
        motor.and_then(|it| it.target),
    ];
    for number in optional {
        hash.write(&[number.is_some().into()]);
        write_numbers(&mut hash, number);
    }
    hash.finish()
}

fn write_word(hash: &mut FnvHasher, word: u64) {
    hash.write(&word.to_le_bytes());
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::model::Fluid;

    #[test]
    fn each_value_of_a_fluid_or_a_field_changes_the_checksum() {
        let sensor = || Collider::new(Shape::circle(1.0)).sensor(true);
        let water = Fluid::new(1.0);
        let fluids = [water, Fluid::new(2.0), water.drag(1.0), water.flow(Vec2::X)];
        let fields = [
            Field::gravity(Vec2::X),
            Field::gravity(Vec2::Y),
            Field::wind(Vec2::X, 0.0),
            Field::wind(Vec2::X, 1.0),
            Field::wind(Vec2::Y, 1.0),
            Field::attractor(1.0),
            Field::attractor(2.0),
            Field::planet(1.0, 1.0),
        ];
        let mut colliders = vec![sensor()];
        colliders.extend(fluids.map(|fluid| sensor().fluid(fluid)));
        colliders.extend(fields.map(|field| sensor().field(field)));
        let sums: BTreeSet<u64> = colliders.chunks(1).map(of_colliders).collect();
        assert_eq!(sums.len(), colliders.len());
    }
}
