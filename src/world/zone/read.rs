//! Reading a body's area, and how much of it is in a fluid.

use std::f32::consts::PI;

use super::immersion::{Hull, bulk};
use super::table::ZoneTable;
use crate::math::Shape;
use crate::math::polygon::signed_area;
use crate::world::BodyRef;
use crate::world::collider::build::CHAIN_WIDTH;

impl BodyRef<'_> {
    /// The square metres of its solid colliders, or of its sensors if it has nothing else. As with
    /// its mass, an overlap counts twice, and a chain is a strip 5 cm wide.
    pub fn area(&self) -> f32 {
        bulk(self.colliders()).fold(0.0, |sum, collider| sum + area(&collider.shape))
    }

    /// The share of its [area](Self::area) that is in a [fluid](crate::Fluid) now, from 0 to 1.
    pub fn submerged_fraction(&self) -> f32 {
        let hull = Hull {
            handle: self.handle,
            colliders: self.colliders(),
            center: self.center_of_mass(),
            local_center: self.rigid.local_center_of_mass(),
            rotation: *self.rigid.rotation(),
            lead: 0.0,
        };
        let zones = &self.world.zones;
        let scratch = &mut *zones.scratch.lock();
        let wet = if self.world.is_zone_table_fresh() {
            zones.table.immersion(&hull, scratch)
        } else {
            // A fluid has been edited since the last step.
            let mut table = ZoneTable::default();
            self.world.fill_zone_table(&mut table, scratch);
            table.immersion(&hull, scratch)
        };
        if wet.area == 0.0 || self.is_lost() {
            return 0.0;
        }
        let share = wet.area / self.area();
        // Rounding must not keep a body that is wholly under from reading as such.
        if share > 0.9999 { 1.0 } else { share }
    }
}

fn area(shape: &Shape) -> f32 {
    match shape {
        Shape::Circle { radius } => PI * radius * radius,
        Shape::Rect { size } => size.x * size.y,
        Shape::Capsule { height, radius } => (PI * radius + 2.0 * height) * radius,
        Shape::Polygon { points } => signed_area(points).abs() as f32,
        Shape::Chain { points } => {
            let links = points.windows(2).map(|link| link[0].distance(link[1]));
            links.sum::<f32>() * CHAIN_WIDTH
        }
    }
}
