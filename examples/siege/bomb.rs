//! Whatever is about to explode: bombs in flight, and kegs that have caught fire.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Player, Result};

use crate::assets::Assets;
use crate::blast::Blast;
use crate::kinds::Collision;
use crate::particles;

/// The radius of each one's crater, in metres.
const BOMB_RADIUS: f32 = 1.35;
const KEG_RADIUS: f32 = 2.5;
/// A bomb goes off when it hits something. Its fuse is for one that never does.
const BOMB_FUSE: Duration = Duration::from_millis(2600);
const KEG_FUSE: Duration = Duration::from_millis(350);

#[derive(Clone, Default)]
pub struct Bombs(Vec<Bomb>);

#[derive(Clone)]
struct Bomb {
    body: BodyId,
    owner: Player,
    radius: f32,
    explodes_at: Duration,
    explodes_on_contact: bool,
}

impl Bombs {
    pub fn throw(
        &mut self,
        tick: &mut Tick,
        assets: &Assets,
        owner: Player,
        from: Vec2,
        velocity: Vec2,
    ) -> Result<()> {
        let collision = Collision::bomb(owner);
        let body = Body::dynamic(Shape::circle(0.24))
            .pose(from)
            .velocity(velocity.x, velocity.y)
            .spin(-velocity.x)
            .density(4.0)
            .bullet(true)
            .layers(collision.on, collision.meets)
            .look(Look::sprite(assets.bomb.clone()));
        self.0.push(Bomb {
            body: tick.world.spawn(body)?,
            owner,
            radius: BOMB_RADIUS,
            explodes_at: tick.world.time() + BOMB_FUSE,
            explodes_on_contact: true,
        });
        tick.play(&assets.sounds.throw).at(from);
        Ok(())
    }

    pub fn light_keg(&mut self, world: &World, keg: BodyId, owner: Player) {
        if self.0.iter().all(|bomb| bomb.body != keg) {
            self.0.push(Bomb {
                body: keg,
                owner,
                radius: KEG_RADIUS,
                explodes_at: world.time() + KEG_FUSE,
                explodes_on_contact: false,
            });
        }
    }

    /// Removes those that go off in this tick, and returns their blasts.
    pub fn burn_fuses(&mut self, tick: &mut Tick) -> Result<Vec<Blast>> {
        let mut blasts = Vec::new();
        for bomb in std::mem::take(&mut self.0) {
            let center = tick.world.body(bomb.body)?.position();
            if bomb.is_due(tick) {
                tick.world.remove(bomb.body)?;
                blasts.push(Blast {
                    center,
                    radius: bomb.radius,
                    owner: bomb.owner,
                });
            } else {
                tick.world.stream(&particles::fuse(), center, 60.0)?;
                self.0.push(bomb);
            }
        }
        Ok(blasts)
    }
}

impl Bomb {
    fn is_due(&self, tick: &Tick) -> bool {
        let mut hits = tick.contacts.iter().filter(|it| it.began && !it.sensor);
        let has_hit = hits.any(|hit| hit.other(self.body).is_some());
        (has_hit && self.explodes_on_contact) || tick.world.time() >= self.explodes_at
    }
}
