//! The hash of a world's state, by 64-bit FNV-1a. Recordings store it, so it must never change.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::World;
use crate::math::Vec2;

impl World {
    /// A hash of the exact pose, velocity and sleep of every body, and of the generator.
    ///
    /// The same state has the same hash on every platform and in every release.
    pub fn state_hash(&self) -> u64 {
        let mut hash = FnvHasher::default();
        for body in self.bodies() {
            let rotation = body.rigid.rotation();
            let rotation = Vec2::new(rotation.re, rotation.im);
            let vectors = [body.position(), rotation, body.velocity()];
            write_motion(&mut hash, vectors, body.spin());
            hash.write(&[u8::from(body.is_asleep()) | u8::from(body.is_lost()) << 1]);
        }
        hash.write(&self.rng.state().to_le_bytes());
        hash.finish()
    }
}

/// `vectors` are a body's position, rotation and velocity.
pub(crate) fn write_motion(hash: &mut FnvHasher, vectors: [Vec2; 3], spin: f32) {
    write_numbers(hash, vectors.iter().flat_map(Vec2::to_array).chain([spin]));
}

pub(super) fn write_numbers(hash: &mut FnvHasher, numbers: impl IntoIterator<Item = f32>) {
    for number in numbers {
        // Adding zero clears the sign of a zero, on which instruction sets disagree.
        hash.write(&(number + 0.0).to_le_bytes());
    }
}
