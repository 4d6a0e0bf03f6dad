//! The hash of a world's state, by 64-bit FNV-1a. Recordings store it, so it must never change.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::World;

impl World {
    /// A hash of the exact pose, velocity and sleep of every body, and of the generator.
    ///
    /// The same state has the same hash on every platform and in every release.
    pub fn state_hash(&self) -> u64 {
        let mut hash = FnvHasher::default();
        for body in self.bodies() {
            let rotation = body.rigid.rotation();
            let numbers = [
                body.position().to_array(),
                [rotation.re, rotation.im],
                body.velocity().to_array(),
            ];
            for number in numbers.into_iter().flatten().chain([body.spin()]) {
                // Adding zero clears the sign of a zero, on which instruction sets disagree.
                hash.write(&(number + 0.0).to_le_bytes());
            }
            hash.write(&[u8::from(body.is_asleep()) | u8::from(body.is_lost()) << 1]);
        }
        hash.write(&self.rng.state().to_le_bytes());
        hash.finish()
    }
}
