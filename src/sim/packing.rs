//! Brings together on the heap what each step reads of a crowd of new bodies.
//!
//! rapier keeps a body's list of colliders, and each shape, in an allocation of its own. In a heap
//! that has been used, spawning scatters those over its holes, and a step then takes 3 to 4% longer.
//! Copies made in a row mostly lie in a row.

use rapier2d::prelude as rp;

use super::physics::Physics;
use crate::math::bits::BitSet;

/// Fewer bodies stay in the cache wherever they lie.
const CROWD: usize = 256;

/// The moving bodies that have been in no step. To rapier, a copy of any other is an edit.
#[derive(Clone, Debug, Default)]
pub(super) struct Newcomers(BitSet);

impl Newcomers {
    pub(super) fn add(&mut self, slot: usize) {
        self.0.grow(slot + 1);
        self.0.set(slot, true);
    }

    /// To be called before rapier's step. It changes no result.
    pub(super) fn pack(&mut self, physics: &mut Physics) {
        if self.0.len() >= CROWD {
            copy_in_a_row(physics, &self.0);
        }
        self.0.clear();
    }
}

fn copy_in_a_row(world: &mut rp::PhysicsWorld, slots: &BitSet) {
    // The originals live to the end, or the allocator would hand out their places again.
    let mut old_bodies = Vec::with_capacity(slots.len());
    let mut old_shapes = Vec::with_capacity(slots.len());
    for slot in slots.iter() {
        let Some((body, _)) = world.bodies.get_unknown_gen_mut(slot as u32) else {
            continue;
        };
        old_bodies.push(std::mem::replace(body, body.clone()));
        for handle in body.colliders() {
            let collider = &mut world.colliders[*handle];
            old_shapes.push(collider.shared_shape().clone());
            collider.set_shape(rp::SharedShape(collider.shape().clone_dyn().into()));
        }
    }
}
