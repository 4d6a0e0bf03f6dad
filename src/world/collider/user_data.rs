//! What a step needs to know of a collider beyond what rapier does, packed into its user data.

use rapier2d::prelude as rp;

use crate::math::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct UserData {
    /// Its place in its body's list of our colliders. All the links of a chain share one.
    pub index: usize,
    pub one_way: bool,
    pub surface_speed: f32,
    /// Of a chain's link: the direction in which the chain goes on from each end, or zero.
    pub onward: [Vec2; 2],
}

impl UserData {
    const UNIT: f32 = i16::MAX as f32;

    /// Of a collider that stands for none of ours. Its index comes after every other.
    pub(crate) const PARKED: Self = Self {
        index: i32::MAX as usize,
        one_way: false,
        surface_speed: 0.0,
        onward: [Vec2::ZERO; 2],
    };

    pub(crate) fn is_parked(self) -> bool {
        self.index == Self::PARKED.index
    }

    #[inline]
    pub(crate) fn of(collider: &rp::Collider) -> Self {
        let bits = collider.user_data;
        let field = |index: u32| f32::from((bits >> (16 * index)) as i16) / Self::UNIT;
        Self {
            index: (bits >> 97) as usize,
            one_way: bits >> 96 & 1 != 0,
            surface_speed: f32::from_bits((bits >> 64) as u32),
            onward: [Vec2::new(field(0), field(1)), Vec2::new(field(2), field(3))],
        }
    }

    pub(super) fn pack(self) -> u128 {
        let [before, after] = self.onward;
        let high = (self.index as u128) << 33
            | u128::from(self.one_way) << 32
            | u128::from(self.surface_speed.to_bits());
        let fields = [after.y, after.x, before.y, before.x].into_iter();
        fields.fold(high, |bits, field| {
            bits << 16 | u128::from((field * Self::UNIT).round() as i16 as u16)
        })
    }
}
