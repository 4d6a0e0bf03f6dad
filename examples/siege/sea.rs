//! The water. Things float in it, knights slowly drown in it, and it rises to end a long round.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Fluid, Result};

use crate::assets::Assets;
use crate::knight::Knight;
use crate::particles;

/// When the sea starts to rise, in the world's time.
pub const FLOOD: Duration = Duration::from_secs(75);
/// It stops short of the top, so that a knight on a raft stays in sight.
const HIGH_WATER: Duration = Duration::from_secs(135);
/// In metres a second.
const FLOOD_SPEED: f32 = 0.25;
const SPLASHING_SPEED: f32 = 5.0;
/// Wood, ice and people are lighter than this. Stone and bombs are heavier.
const DENSITY: f32 = 2.0;
/// Enough to fill the level when it has risen.
const DEPTH: f32 = 60.0;
/// The share of a knight's health that a second of swimming costs.
const DROWNING: f32 = 0.2;

#[derive(Clone)]
pub struct Sea {
    /// Its position is on the surface.
    pub body: BodyId,
}

impl Sea {
    pub fn new(world: &mut World, area: Rect) -> Result<Self> {
        let water = Collider::new(Shape::rect(area.size().x, DEPTH)).at(0.0, -DEPTH / 2.0);
        // `picture` draws it, with waves.
        let body = Body::kinematic(water)
            .at(area.center().x, area.max.y)
            .fluid(Fluid::new(DENSITY))
            .color(Color::TRANSPARENT);
        Ok(Self {
            body: world.spawn(body)?,
        })
    }

    pub fn surface(&self, world: &World) -> Result<f32> {
        Ok(world.body(self.body)?.position().y)
    }

    pub fn rise(&self, world: &mut World, is_fight: bool) -> Result<()> {
        let is_rising = is_fight && (FLOOD..HIGH_WATER).contains(&world.time());
        let speed = if is_rising { FLOOD_SPEED } else { 0.0 };
        world.body_mut(self.body)?.set_velocity(Vec2::Y * speed);
        Ok(())
    }

    pub fn splash(&self, tick: &mut Tick, assets: &Assets) -> Result<()> {
        let surface = self.surface(tick.world)?;
        let began = tick.contacts.iter().filter(|contact| contact.began);
        for id in began.filter_map(|contact| contact.other(self.body)) {
            let Ok(body) = tick.world.body(id) else {
                continue;
            };
            let (place, speed) = (body.position().with_y(surface), -body.velocity().y);
            if speed > SPLASHING_SPEED {
                let size = body.area().clamp(0.2, 1.0);
                let upwards = Pose::new(place, Vec2::Y.to_angle());
                let drops = (30.0 * size) as u32;
                tick.world.burst(&particles::spray(), upwards, drops)?;
                tick.play(&assets.sounds.splash).at(place).volume(size);
            }
        }
        Ok(())
    }

    pub fn drown(&self, tick: &mut Tick, knights: &mut [Knight]) -> Result<()> {
        for knight in knights {
            let Some(id) = knight.body else {
                continue;
            };
            let body = tick.world.body(id)?;
            if body.submerged_fraction() > 0.5 {
                let place = body.position();
                knight.hurt(tick.world.time(), DROWNING * tick.dt.as_secs_f32());
                tick.world.stream(&particles::bubbles(), place, 14.0)?;
            }
        }
        Ok(())
    }
}
