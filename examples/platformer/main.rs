//! A platformer. Arrows or A and D run, Space jumps, Down drops through a plank, Escape pauses.
//! Hold Z or Backspace to run time backwards. F9 opens the viewer.
//! With `--features sound,gamepad` it is heard, and a pad works.
//!
//! The level is an LDtk project, the hero an Aseprite file, and the rest an atlas in JSON.

mod assets;
pub(crate) mod screen;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{
    Bindings, Ease, MapObject, PadAxis, PadButton, Particles, Player, Result, Rewind, Setup, Store,
    Stride, TouchControl,
};

use assets::Assets;
use screen::Screen;

const RUN_SPEED: f32 = 7.0;
const RUN_ACCELERATION: f32 = 55.0;
const GRAVITY: f32 = 34.0;
const JUMP_SPEED: f32 = 15.0;
/// A jump still works this many seconds after leaving a ledge, or before landing.
const GRACE: f32 = 0.1;
const LIFT_PERIOD: f32 = 9.0;

const GOLD: Color = Color::hex(0xffcf3f);
const GREEN: Color = Color::hex(0x7be07b);
const SCARLET: Color = Color::hex(0xe8483f);

// Tags say what a body is to the game.
const COIN: u64 = 1;
const SPIKES: u64 = 2;
const CHECKPOINT: u64 = 3;
const FINISH: u64 = 4;

fn main() -> Result<()> {
    let (world, game) = Platformer::new()?;
    let mut screen = Screen::new(&game)?;
    let app = App::new(world).title("Platformer").size(960, 540);
    let app = app.store(Store::open("tickframe-platformer")?);
    let game = Setup::new(game).rewind(Rewind::new()).worker();
    app.run(game, |frame| screen.draw(frame))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    coins: u32,
    all_coins: u32,
    deaths: u32,
    finished: bool,
}

#[derive(Clone)]
pub(crate) struct Platformer {
    assets: Arc<Assets>,
    hero: BodyId,
    lift: BodyId,
    /// The two ends of the lift's way.
    lift_ends: [Vec2; 2],
    respawn: Vec2,
    faces_left: bool,
    /// Seconds since the hero last stood, and since the jump key was last pressed.
    since_ground: f32,
    since_jump_key: f32,
    score: Score,
}

impl Game for Platformer {
    type Status = Score;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::Paused(true))?;
        }
        if tick.input.action("restart")?.pressed || tick.input.command("restart").is_some() {
            (*tick.world, *self) = Self::begin(Arc::clone(&self.assets))?;
            return tick.control(Control::Paused(false));
        }
        if tick.is_paused() {
            return Ok(());
        }
        let phase = tick.world.time().as_secs_f32() / LIFT_PERIOD % 1.0;
        let out = 1.0 - (2.0 * phase - 1.0).abs();
        let [dock, far_end] = self.lift_ends;
        let lift_at = dock.lerp(far_end, Ease::Sine.ease_in_out(out));
        tick.world.body_mut(self.lift)?.move_to(lift_at);

        self.meet_things(tick)?;
        self.move_hero(tick)
    }

    fn status(&self) -> Score {
        self.score
    }

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .pair("run", Key::Left, Key::Right)
            .pair("run", Key::A, Key::D)
            .pair("run", PadButton::Left, PadButton::Right)
            .axis("run", PadAxis::LeftX)
            .bind("jump", Key::Space)
            .bind("jump", PadButton::South)
            .bind("drop", Key::Down)
            .bind("drop", Key::S)
            .bind("drop", PadButton::Down)
            .bind("rewind", Key::Z)
            .bind("rewind", Key::Backspace)
            .bind("rewind", PadButton::West)
            .bind("restart", Key::R)
            .bind("restart", PadButton::Select)
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
            .touch(TouchControl::horizontal_stick("run"))
            .touch(TouchControl::button("jump", "Jump").size(92.0))
            .touch(TouchControl::button("drop", "Drop").size(60.0))
            .touch(TouchControl::button("rewind", "Rewind").size(60.0))
            .touch(TouchControl::pause("pause"))
    }

    fn inspect(&self, selected: Option<BodyId>) -> Vec<String> {
        let line = format!("{:.2} s since it stood", self.since_ground);
        Vec::from_iter((selected == Some(self.hero)).then_some(line))
    }
}

impl Platformer {
    pub(crate) fn new() -> Result<(World, Self)> {
        Self::begin(Arc::new(Assets::open()?))
    }

    fn begin(assets: Arc<Assets>) -> Result<(World, Self)> {
        let mut world = assets.map.world();
        world.set_gravity(vec2(0.0, -GRAVITY))?;
        for entity in assets.map.objects() {
            if let Some(body) = body_for(entity, &assets)? {
                world.spawn(body)?;
            }
        }

        let dock = assets.entity("Lift")?;
        // Its field `to` is a point, which says how far it goes to the side.
        let far_x = dock.points().last().map_or(dock.position().x, |to| to.x);
        let lift_ends = [dock.position(), dock.position().with_x(far_x)];
        let deck = Body::kinematic(Shape::rect(dock.size().x, dock.size().y)).pose(lift_ends[0]);
        let lift = world.spawn(deck.look(Look::sprite(assets.things.sprite("lift")?)))?;

        let start = assets.entity("Start")?.position();
        let hero = Body::kinematic(Shape::capsule(0.3, 0.32)).pose(start);
        let standing = Look::sprite(assets.hero.animation("idle")?).z(1);
        let hero = world.spawn(hero.name("hero").look(standing))?;

        // The walls at the level's sides stay out of sight.
        let level = assets.map.bounds();
        let bounds = Rect::new(level.min + Vec2::X, level.max - Vec2::X);
        // An upright screen would otherwise show too little of the way ahead.
        let view = Rect::centered(Vec2::ZERO, vec2(11.0, 12.0));
        world.set_camera(Camera::fit(view).follow(hero).bounds(bounds))?;

        let game = Self {
            hero,
            lift,
            lift_ends,
            respawn: start,
            faces_left: false,
            since_ground: GRACE,
            since_jump_key: GRACE,
            score: Score {
                all_coins: assets.map.objects_of_class("Coin").count() as u32,
                ..Score::default()
            },
            assets,
        };
        Ok((world, game))
    }

    fn meet_things(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let hero_at = tick.world.body(self.hero)?.position();
        let mut died = hero_at.y < -3.0;
        for contact in tick.contacts.iter().filter(|contact| contact.began) {
            let Some(other) = contact.other(self.hero) else {
                continue;
            };
            let thing = tick.world.body(other)?;
            let place = thing.position();
            match thing.tag() {
                COIN => {
                    self.score.coins += 1;
                    tick.world.remove(other)?;
                    tick.play(&self.assets.coin).at(place);
                    sparkle(tick.world, place, GOLD)?;
                }
                CHECKPOINT => {
                    self.respawn = place;
                    let raised = self.assets.flag(GREEN)?;
                    tick.world.body_mut(other)?.set_tag(0).set_look(raised);
                    tick.play(&self.assets.fanfare).pitch(1.5);
                    sparkle(tick.world, place, Color::WHITE)?;
                }
                FINISH => {
                    self.score.finished = true;
                    tick.play(&self.assets.fanfare);
                    sparkle(tick.world, place, GOLD)?;
                }
                SPIKES => died = true,
                _ => {}
            }
        }
        if died {
            self.score.deaths += 1;
            tick.play(&self.assets.fall);
            tick.rumble(Player::ONE, 0.8, Duration::from_millis(250));
            tick.world.body_mut(self.hero)?.teleport(self.respawn);
            sparkle(tick.world, self.respawn, SCARLET)?;
        }
        Ok(())
    }

    fn move_hero(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        let (input, dt) = (tick.input, tick.dt.as_secs_f32());
        let Stride {
            mut velocity,
            ground,
            ..
        } = tick.world.body(self.hero)?.stride();

        let steer = input.action("run")?.value;
        let jump = input.action("jump")?;
        let change = RUN_SPEED * steer - velocity.x;
        velocity.x += change.clamp(-RUN_ACCELERATION * dt, RUN_ACCELERATION * dt);
        if steer != 0.0 {
            self.faces_left = steer < 0.0;
        }

        // Letting go of the key cuts a jump short.
        let cut_short = velocity.y > 0.0 && !jump.held;
        velocity.y -= GRAVITY * dt * if cut_short { 2.5 } else { 1.0 };
        self.since_ground += dt;
        self.since_jump_key += dt;
        if ground.is_some() {
            self.since_ground = 0.0;
        }
        if jump.pressed {
            self.since_jump_key = 0.0;
        }
        if self.since_ground < GRACE && self.since_jump_key < GRACE {
            velocity.y = JUMP_SPEED;
            tick.play(&self.assets.jump);
            (self.since_ground, self.since_jump_key) = (GRACE, GRACE);
        }

        let animation = match ground {
            None => "jump",
            Some(_) if steer != 0.0 => "run",
            Some(_) => "idle",
        };
        let sprite = self.assets.hero.animation(animation)?;
        let look = Look::sprite(sprite.flip_x(self.faces_left)).z(1);
        let character = Character::new().drop_through(input.action("drop")?.held);
        let mut hero = tick.world.body_mut(self.hero)?;
        hero.walk(character, velocity).set_look(look);
        Ok(())
    }
}

/// The body for an entity of the level. The map itself makes those of crates and planks.
fn body_for(entity: &MapObject, assets: &Assets) -> Result<Option<Body>> {
    let bar = |width, height, y| Collider::new(Shape::rect(width, height)).at(0.0, y);
    let (sensor, tag, look) = match entity.name() {
        "Coin" => {
            let coin = assets.things.animation("coin")?;
            (Shape::circle(0.35).into(), COIN, Look::sprite(coin))
        }
        "Spikes" => {
            let spikes = assets.things.sprite("spikes")?;
            (bar(0.8, 0.4, -0.3), SPIKES, Look::sprite(spikes))
        }
        "Checkpoint" => (bar(1.0, 8.0, 3.5), CHECKPOINT, assets.flag(Color::WHITE)?),
        "Finish" => (bar(1.0, 8.0, 3.5), FINISH, assets.flag(GOLD)?),
        _ => return Ok(None),
    };
    let body = Body::fixed(sensor.sensor(true)).pose(entity.position());
    Ok(Some(body.tag(tag).look(look)))
}

fn sparkle(world: &mut World, at: Vec2, color: Color) -> Result<()> {
    let sparks = Particles::new(Duration::from_millis(500))
        .speed(3.0..4.0)
        .drag(3.0);
    let sparks = sparks.sizes([0.24, 0.0]).colors([color]);
    world.burst(&sparks, at, 12)
}
