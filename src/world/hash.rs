//! The hash of a world's state. Recordings store it, so its definition must never change.

use super::World;

/// 64-bit FNV-1a.
pub(super) struct Fnv(u64);

impl Fnv {
    pub(super) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(super) fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    pub(super) fn finish(self) -> u64 {
        self.0
    }
}

impl World {
    /// A hash of the exact pose, velocity and sleep of every body, and of the generator.
    ///
    /// The same state has the same hash on every platform and in every release.
    pub fn state_hash(&self) -> u64 {
        let mut hash = Fnv::new();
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

#[cfg(test)]
mod tests {
    use super::Fnv;

    #[test]
    fn the_hash_matches_the_published_test_vector() {
        let mut hash = Fnv::new();
        hash.write(b"foobar");
        assert_eq!(hash.finish(), 0x8594_4171_f739_67e8);
    }
}
