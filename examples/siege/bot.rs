//! The computer's knights. They have the same controls as a player, and remember nothing.

use std::f32::consts::FRAC_PI_2;

use tickframe::prelude::*;
use tickframe::{Result, Rng};

use crate::controls::Controls;
use crate::kinds::SCENERY;
use crate::knight::Knight;
use crate::level::GRAVITY;
use crate::round::Round;

/// It closes in on a foe who is farther off than this many metres.
const RANGE: f32 = 14.0;

pub fn decide(world: &mut World, knight: &Knight, round: &Round) -> Result<Controls> {
    let Some(id) = knight.body else {
        return Ok(Controls::default());
    };
    let mut rng = Rng::new(world.rng().below(u32::MAX).into());
    let body = world.body(id)?;
    let place = body.position();
    let foes = round.knights.iter().filter_map(|other| other.body);
    let foes = foes.filter(|foe| *foe != id);
    let to_foe = foes
        .filter_map(|foe| Some(world.body(foe).ok()?.position() - place))
        .min_by(|a, b| a.length().total_cmp(&b.length()));

    if !knight.is_standing && !round.is_over_land(world, place)? {
        return Ok(escape_the_sea(knight, &mut rng));
    }
    let Some(to_foe) = to_foe else {
        return Ok(Controls::default());
    };
    let side = to_foe.x.signum();
    let is_blocked = world
        .cast_ray(place, place + knight.aim() * 3.0, SCENERY)?
        .is_some();
    let can_advance = round.is_over_land(world, place + vec2(1.5 * side, 0.5))?;
    let advances = can_advance && (is_blocked || to_foe.x.abs() > RANGE);
    let mut controls = attack(knight, to_foe, is_blocked, &mut rng);
    if advances || knight.facing != side {
        controls.run = side;
    }
    controls.jumps = rng.chance(if is_blocked { 0.05 } else { 0.005 });
    Ok(controls)
}

/// Hooks whatever is overhead, and now and then leaps or turns round.
fn escape_the_sea(knight: &Knight, rng: &mut Rng) -> Controls {
    let turn = if rng.chance(0.01) { -1.0 } else { 1.0 };
    Controls {
        run: knight.facing * turn,
        aim: aim_towards(knight, 1.1),
        jumps: rng.chance(0.03),
        winds_up: false,
        hooks: true,
    }
}

/// Aims the weakest throw that would reach the foe, and lets go a little late, by chance.
fn attack(knight: &Knight, to_foe: Vec2, is_blocked: bool, rng: &mut Rng) -> Controls {
    // That throw leaves halfway between the line to the foe and straight up.
    let pitch = (to_foe.with_x(to_foe.x.abs()).to_angle() + FRAC_PI_2) / 2.0;
    let speed = (GRAVITY * (to_foe.y + to_foe.length()).max(0.0)).sqrt();
    let winds_up = match knight.power {
        None => rng.chance(if is_blocked { 0.003 } else { 0.014 }),
        Some(power) => {
            let is_enough = power >= 1.0 || knight.throw_velocity().length() > speed - 1.0;
            !(is_enough && rng.chance(0.2))
        }
    };
    Controls {
        aim: aim_towards(knight, pitch),
        winds_up,
        ..Controls::default()
    }
}

fn aim_towards(knight: &Knight, pitch: f32) -> f32 {
    (10.0 * (pitch - knight.pitch)).clamp(-1.0, 1.0)
}
