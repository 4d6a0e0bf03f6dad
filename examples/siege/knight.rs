//! A knight runs, jumps, swims, aims and throws. The body is dynamic, so ropes, water and blasts move it too.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Player, Result};

use crate::assets::Assets;
use crate::bomb::Bombs;
use crate::controls::Controls;
use crate::figure::COLORS;
use crate::hook::Hook;
use crate::kinds::Collision;
use crate::particles;

pub const LIVES: u32 = 3;
const RUNNING: Character = Character::new()
    .max_slope(1.0)
    .acceleration(60.0)
    .air_acceleration(28.0);
const SWINGING: Character = RUNNING.air_acceleration(12.0);
/// In metres a second.
const RUN_SPEED: f32 = 6.5;
const JUMP_SPEED: f32 = 10.5;
const WEAKEST_THROW: f32 = 7.0;
const STRONGEST_THROW: f32 = 24.0;
/// In radians a second, and radians from level.
const AIM_SPEED: f32 = 2.4;
const STEEPEST_AIM: f32 = 1.5;
/// Less than the sea's, so a knight floats.
const DENSITY: f32 = 1.4;
const WIND_UP: Duration = Duration::from_millis(900);
const RELOAD: Duration = Duration::from_millis(700);
/// For how long after entering nothing hurts.
const SHIELD: Duration = Duration::from_secs(2);
/// For how long after leaving the ground or the water a jump still works.
const JUMP_GRACE: Duration = Duration::from_millis(100);

/// Its times are those of the world.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Knight {
    pub player: Player,
    pub is_computer: bool,
    pub lives: u32,
    pub knockouts: u32,
    /// A knight who is knocked out has none.
    pub body: Option<BodyId>,
    pub returns_at: Duration,
    /// From 1 down to 0.
    pub health: f32,
    pub last_hit_by: Option<Player>,
    pub shielded_until: Duration,
    pub dazed_until: Duration,
    /// 1 for right and -1 for left.
    pub facing: f32,
    /// The aim, in radians above level.
    pub pitch: f32,
    /// How far a throw is wound up, from 0 to 1.
    pub power: Option<f32>,
    pub is_standing: bool,
    pub hook: Hook,
    reloaded_at: Duration,
    can_jump_until: Duration,
}

impl Knight {
    pub fn new(player: Player) -> Self {
        Self {
            player,
            is_computer: false,
            lives: LIVES,
            knockouts: 0,
            body: None,
            returns_at: Duration::ZERO,
            health: 1.0,
            last_hit_by: None,
            shielded_until: Duration::ZERO,
            dazed_until: Duration::ZERO,
            facing: 1.0,
            pitch: 0.7,
            power: None,
            is_standing: false,
            hook: Hook::default(),
            reloaded_at: Duration::ZERO,
            can_jump_until: Duration::ZERO,
        }
    }

    /// Starts a life at `place`, facing the middle of the level.
    pub fn enter(&mut self, world: &mut World, place: Vec2) -> Result<()> {
        let collision = Collision::knight(self.player);
        // `picture` draws the knight, so the body itself is unseen.
        let body = Body::dynamic(Shape::capsule(0.88, 0.36))
            .pose(place)
            .lock_rotation(true)
            .density(DENSITY)
            .layers(collision.on, collision.meets)
            .color(Color::TRANSPARENT);
        *self = Self {
            is_computer: self.is_computer,
            lives: self.lives,
            knockouts: self.knockouts,
            body: Some(world.spawn(body)?),
            shielded_until: world.time() + SHIELD,
            facing: (world.camera().center.x - place.x).signum(),
            ..Self::new(self.player)
        };
        world.burst(&particles::sparks(COLORS[self.player.index()]), place, 30)
    }

    /// A unit vector.
    pub fn aim(&self) -> Vec2 {
        Vec2::from_angle(self.pitch) * vec2(self.facing, 1.0)
    }

    /// That of the bomb, if it were thrown now.
    pub fn throw_velocity(&self) -> Vec2 {
        let power = self.power.unwrap_or(0.0);
        self.aim() * (WEAKEST_THROW + power * (STRONGEST_THROW - WEAKEST_THROW))
    }

    pub fn hurt(&mut self, now: Duration, damage: f32) {
        if now >= self.shielded_until {
            self.health = (self.health - damage).max(0.0);
        }
    }

    pub fn act(
        &mut self,
        tick: &mut Tick,
        assets: &Assets,
        controls: Controls,
        bombs: &mut Bombs,
    ) -> Result<()> {
        let Some(id) = self.body else {
            return Ok(());
        };
        self.turn(controls, tick.dt);
        self.hook.work(tick, assets, id, self.aim(), controls)?;
        self.travel(tick, assets, id, controls)?;
        if let Some(velocity) = self.wind_up(tick, controls) {
            let place = tick.world.body(id)?.position();
            bombs.throw(tick, assets, self.player, place, velocity)?;
        }
        Ok(())
    }

    fn turn(&mut self, controls: Controls, dt: Duration) {
        if controls.run != 0.0 {
            self.facing = controls.run.signum();
        }
        self.pitch += controls.aim * AIM_SPEED * dt.as_secs_f32();
        self.pitch = self.pitch.clamp(-STEEPEST_AIM, STEEPEST_AIM);
    }

    fn travel(
        &mut self,
        tick: &mut Tick,
        assets: &Assets,
        id: BodyId,
        controls: Controls,
    ) -> Result<()> {
        let (now, body) = (tick.world.time(), tick.world.body(id)?);
        let (place, velocity) = (body.position(), body.velocity());
        let is_hooked = self.hook.rope.is_some();
        self.is_standing = body.stride().ground.is_some();
        if self.is_standing || is_hooked || body.submerged_fraction() > 0.5 {
            self.can_jump_until = now + JUMP_GRACE;
        }
        let is_dazed = now < self.dazed_until;
        if controls.jumps && now < self.can_jump_until && !is_dazed {
            self.can_jump_until = now;
            self.hook.let_go(tick.world)?;
            // `walk` can jump too, but only from the ground.
            let leap = velocity.with_y(velocity.y.max(JUMP_SPEED));
            tick.world.body_mut(id)?.set_velocity(leap);
            tick.play(&assets.sounds.jump).at(place);
        }
        let gait = if is_hooked { SWINGING } else { RUNNING };
        let speed = if is_dazed { 0.0 } else { RUN_SPEED };
        let wish = Vec2::X * controls.run * speed;
        tick.world.body_mut(id)?.walk(gait, wish);
        Ok(())
    }

    /// Returns the bomb's velocity in the tick in which it is let go.
    fn wind_up(&mut self, tick: &Tick, controls: Controls) -> Option<Vec2> {
        let now = tick.world.time();
        if controls.winds_up && now >= self.reloaded_at {
            let power = self.power.unwrap_or(0.0) + tick.dt.div_duration_f32(WIND_UP);
            self.power = Some(power.min(1.0));
            return None;
        }
        let velocity = self.throw_velocity();
        self.power.take()?;
        self.reloaded_at = now + RELOAD;
        Some(velocity)
    }
}
