//! Two players, seen from above. Carry the crate to your circle, five times. Shoot the barrels.
//! Blue has WASD, F to fire and G to carry; red has the arrows, K and L. Each can have a pad.
//! N puts the lights out. M changes to the larger level, where the screen is split, and back.
//! Escape pauses. On a touch screen, the controls are blue's.
//!
//! Tab opens a room or joins one, in which each player has WASD. So does a room's URL as the argument.

pub(crate) mod level;
pub(crate) mod picture;

use std::hash::Hash;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Fill, PadAxis, PadButton, Particles, Player, Result, Sound, Stroke};
use tickframe::{Corner, Lobby, Online, Setup, StateHasher, TouchControl, Ui};

use level::Level;
use picture::Picture;
use serde::{Deserialize, Serialize};

pub(crate) const COLORS: [Color; 2] = [Color::hex(0x4aa8ff), Color::hex(0xff5a5f)];
const SEATS: [Player; 2] = [Player::ONE, Player::TWO];
const BELT_SPEED: f32 = 5.0;
const WINNING_SCORE: u32 = 5;
const BULLET: u64 = 1;
const BARREL: u64 = 2;
pub(crate) const INK: Color = Color::hex(0x171a26);
const FIRE: Color = Color::hex(0xffa62e);

fn main() -> Result<()> {
    let (world, game) = Arena::new(Level::Small)?;
    let mut online = online();
    if let Some(url) = std::env::args().nth(1) {
        online = online.room(url.parse()?);
    }
    let (mut lobby, mut ui) = (Lobby::new(&online), Ui::new());
    let mut picture = Picture::default();
    let app = App::new(world).title("Arena").size(1024, 640);
    app.run(Setup::new(game).online(online).worker(), |frame| {
        picture.draw(frame)?;
        lobby.is_open |= frame.input().pressed(Key::Tab);
        if !lobby.is_open {
            pause(frame, &mut ui, &mut lobby)?;
        }
        lobby.show(frame, &mut ui)
    })
}

fn pause(frame: &Frame<Arena>, ui: &mut Ui, lobby: &mut Lobby) -> Result<()> {
    if !frame.settings().paused {
        if frame.input().action("pause")?.pressed {
            frame.control(Control::Paused(true))?;
        }
        return Ok(());
    }
    // A room plays on behind this menu.
    let is_online = frame.connection().is_some();
    ui.show(frame, if is_online { "Menu" } else { "Paused" }, |menu| {
        let resumes = menu.button("Resume") || menu.back();
        lobby.is_open = menu.button("Play online");
        if resumes || lobby.is_open {
            frame.control(Control::Paused(false))?;
        }
        Ok(())
    })
}

fn online() -> Online {
    Online::new("arena", "3").max_players(2).send_pointer(false)
}

/// What the picture needs to know.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Status {
    pub level: Level,
    players: [BodyId; 2],
    score: [u32; 2],
}

#[derive(Clone)]
pub(crate) struct Arena {
    level: Level,
    players: [BodyId; 2],
    cargo: BodyId,
    /// Who carries the crate, and by which joint.
    carrier: Option<(usize, JointId)>,
    /// The world's time from which each player may fire, and may move after a hit.
    reloaded: [Duration; 2],
    recovered: [Duration; 2],
    score: [u32; 2],
    bang: Sound,
}

impl Game for Arena {
    type Status = Status;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let is_won = self.score.contains(&WINNING_SCORE);
        for player in tick.players() {
            if is_won && tick.input.action_of(player, "carry")?.pressed {
                (*tick.world, *self) = Self::new(self.level)?;
                return Ok(());
            }
            if tick.input.action_of(player, "level")?.pressed {
                (*tick.world, *self) = Self::new(self.level.other())?;
                return Ok(());
            }
        }
        self.land_shots(tick)?;
        let wishes = [self.play(tick, 0)?, self.play(tick, 1)?];
        self.grip(tick, self.players[0], wishes[0])?;
        self.grip(tick, self.players[1], wishes[1])?;
        let carried = self.carrier.map(|(who, _)| wishes[who]);
        self.grip(tick, self.cargo, carried.unwrap_or_default())?;
        for barrel in barrels(tick.world) {
            self.grip(tick, barrel, Vec2::ZERO)?;
        }
        let cargo = tick.world.body(self.cargo)?.position();
        let is_reached = |home: &Vec2| !is_won && home.distance(cargo) < 1.6;
        if let Some(index) = self.level.homes().iter().position(is_reached) {
            self.score[index] += 1;
            self.let_go(tick.world)?;
            tick.world.burst(&sparks(COLORS[index], 900), cargo, 250)?;
            let mut cargo = tick.world.body_mut(self.cargo)?;
            cargo.teleport(Vec2::ZERO).set_velocity(Vec2::ZERO);
            self.restock(tick.world)?;
        }
        Ok(())
    }

    fn status(&self) -> Status {
        Status {
            level: self.level,
            players: self.players,
            score: self.score,
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.level, self.score, self.reloaded, self.recovered).hash(hasher);
    }

    fn bindings(&self) -> Bindings {
        use Key::*;
        let mut all = Bindings::new();
        let keys = [[A, D, S, W, F, G], [Left, Right, Down, Up, K, L]];
        for (seat, [left, right, down, up, fire, carry]) in SEATS.into_iter().zip(keys) {
            all = all.player(seat).pair("x", left, right).pair("y", down, up);
            all = all.axis("x", PadAxis::LeftX).axis("y", PadAxis::LeftY);
            all = all.bind("fire", fire).bind("fire", PadButton::South);
            all = all.bind("carry", carry).bind("carry", PadButton::East);
            all = all.bind("level", M).bind("dark", N);
        }
        all.player(Player::ONE)
            .bind("pause", Escape)
            .bind("pause", PadButton::Start)
            .touch(TouchControl::stick("x", "y"))
            .touch(TouchControl::button("fire", "Fire"))
            .touch(TouchControl::button("carry", "Carry"))
            .touch(TouchControl::button("level", "Level").corner(Corner::TopLeft))
            .touch(TouchControl::button("dark", "Dark").corner(Corner::TopLeft))
            .touch(TouchControl::pause("pause"))
    }
}

impl Arena {
    pub(crate) fn new(level: Level) -> Result<(World, Self)> {
        let mut world = World::new();
        world.set_gravity(Vec2::ZERO)?;
        world.set_background(INK);
        world.set_y_sort(true);
        let floor = level.floor();
        let view = Rect::centered(Vec2::Y * 0.7, floor.size() + vec2(1.5, 3.0));
        world.set_camera(Camera::fit(view))?;
        let (near, far) = (floor.max, vec2(floor.min.x, floor.max.y));
        let walls = Shape::chain([near, far, -near, -far, near]);
        let look = Look::outline(walls.clone(), &Stroke::new(0.3, Color::hex(0x7c86ad)));
        world.spawn(Body::fixed(walls).friction(0.0).look(look.z(-1)))?;
        let square = |side, color| solid(Shape::rect(side, side), Color::hex(color));
        for place in level.pillars() {
            let look = square(1.2, 0x59628a).with(square(1.2, 0x9aa4c8).at(Vec2::Y * 0.9));
            world.spawn(Body::fixed(Shape::rect(1.2, 1.2)).pose(place).look(look))?;
        }
        let mut player = |index: usize| -> Result<BodyId> {
            let home = level.homes()[index];
            let gun = solid(Shape::rect(0.7, 0.25), Color::WHITE).at(Vec2::X * 0.45);
            let look = gun.with(solid(Shape::circle(0.5), COLORS[index]));
            let body = Body::dynamic(Shape::circle(0.5)).friction(0.0).look(look);
            let id = world.spawn(body.pose(Pose::new(home, (-home).to_angle())))?;
            if level == Level::Large {
                let camera = Camera::new(Vec2::ZERO, 18.0).follow(id).ease(ms(200));
                world.set_camera_for(SEATS[index], camera.bounds(view))?;
            }
            Ok(id)
        };
        let players = [player(0)?, player(1)?];
        let cargo = Body::dynamic(Shape::rect(1.0, 1.0)).angular_damping(3.0);
        let cargo = cargo.look(square(1.0, 0xe0b060).with(square(0.55, 0xb9813a)));
        let mut rng = world.rng().clone();
        let noise = |t: f32| rng.range(-1.0..1.0) * (1.0 - 5.0 * t).powi(3);
        let game = Self {
            level,
            players,
            cargo: world.spawn(cargo.density(0.4))?,
            carrier: None,
            reloaded: [Duration::ZERO; 2],
            recovered: [Duration::ZERO; 2],
            score: [0; 2],
            bang: Sound::from_fn(ms(200), noise)?,
        };
        game.restock(&mut world)?;
        Ok((world, game))
    }

    /// Turns, fires and carries. Returns the velocity that the player asks for.
    fn play(&mut self, tick: &mut Tick, index: usize) -> Result<Vec2> {
        let (input, id, now) = (tick.input, self.players[index], tick.world.time());
        let action = |name| input.action_of(SEATS[index], name);
        let me = tick.world.body(id)?;
        let (at, facing) = (me.position(), Vec2::from_angle(me.angle()));
        let carries = self.carrier.is_some_and(|(who, _)| who == index);
        let is_dazed = now < self.recovered[index];
        if carries && (is_dazed || action("carry")?.pressed) {
            self.let_go(tick.world)?;
        }
        if is_dazed {
            tick.world.stream(&sparks(Color::WHITE, 200), at, 40.0)?;
            return Ok(Vec2::ZERO);
        }
        let way = vec2(action("x")?.value, action("y")?.value).clamp_length_max(1.0);
        let turn = facing.angle_to(way.normalize_or(facing));
        tick.world.body_mut(id)?.set_spin(14.0 * turn);
        let is_near = tick.world.body(self.cargo)?.position().distance(at) < 1.7;
        if action("carry")?.pressed && is_near && !carries {
            self.let_go(tick.world)?;
            self.carrier = Some((index, tick.world.join(Joint::weld(id, self.cargo, at))?));
        }
        if action("fire")?.held && !carries && now >= self.reloaded[index] {
            self.reloaded[index] = now + ms(600);
            let glow = [(0.0, COLORS[index]), (1.0, Color::TRANSPARENT)];
            let glow = Look::fill(Shape::circle(0.6), Fill::radial(Vec2::ZERO, 0.6, glow));
            let look = glow.additive(true).with(solid(Shape::circle(0.15), FIRE));
            let shot = Body::dynamic(Shape::circle(0.1)).bullet(true).tag(BULLET);
            let shot = shot.density(8.0).pose(at + facing * 0.7).look(look);
            let shot = tick.world.spawn(shot)?;
            tick.world.body_mut(shot)?.set_velocity(facing * 24.0);
            tick.play(&self.bang).at(at).volume(0.25);
        }
        Ok(way * if carries { 4.5 } else { 7.0 })
    }

    fn land_shots(&mut self, tick: &mut Tick) -> Result<()> {
        for contact in tick.contacts.iter().filter(|contact| contact.began) {
            let (pair, at) = ([contact.a, contact.b], contact.point);
            let tags = pair.map(|id| tick.world.body(id).map_or(0, |body| body.tag()));
            if !tags.contains(&BULLET) {
                continue;
            }
            for (id, _) in pair.into_iter().zip(tags).filter(|(_, tag)| *tag != 0) {
                tick.world.remove(id)?;
            }
            tick.world.burst(&sparks(FIRE, 250), at, 15)?;
            let (mut reach, mut daze) = (0.0, ms(350));
            if tags.contains(&BARREL) {
                (reach, daze) = (3.5, ms(1500));
                let flames = sparks(FIRE, 700).sizes([0.4, 1.1, 0.0]);
                tick.world.burst(&flames, at, 160)?;
                tick.world.blast(at, 4.5, 22.0, Filter::default())?;
                tick.world.shake(0.4, ms(500))?;
                tick.play(&self.bang).at(at).pitch(0.15);
            }
            for (index, id) in self.players.iter().enumerate() {
                if pair.contains(id) || tick.world.body(*id)?.position().distance(at) < reach {
                    self.recovered[index] = tick.world.time() + daze;
                    tick.rumble(SEATS[index], 0.8, ms(200));
                }
            }
        }
        Ok(())
    }

    fn let_go(&mut self, world: &mut World) -> Result<()> {
        self.carrier.take().map_or(Ok(()), |it| world.unjoin(it.1))
    }

    /// From above, the floor is no collider. It pulls a body towards its own velocity plus `wish`.
    fn grip(&self, tick: &mut Tick, id: BodyId, wish: Vec2) -> Result<()> {
        let mut body = tick.world.body_mut(id)?;
        let (at, velocity) = (body.read().position(), body.read().velocity());
        let on_belt = self.level.belt().contains(at.abs());
        let on_ice = self.level.ice().contains(at);
        let floor = Vec2::X * BELT_SPEED * at.y.signum() * f32::from(on_belt);
        let most = tick.dt.as_secs_f32() * if on_ice { 4.0 } else { 45.0 };
        body.set_velocity(velocity.move_towards(floor + wish, most));
        Ok(())
    }

    /// Puts a barrel on each of its places that is free, up to six in all.
    fn restock(&self, world: &mut World) -> Result<()> {
        let look = solid(Shape::circle(0.5), FIRE).with(solid(Shape::circle(0.22), COLORS[1]));
        let barrel = Body::dynamic(Shape::circle(0.5)).tag(BARREL).look(look);
        for place in self.level.barrels() {
            let there = world.bodies_in(&Shape::circle(0.5), place, Filter::default())?;
            if there.is_empty() && barrels(world).len() < 6 {
                world.spawn(barrel.clone().pose(place))?;
            }
        }
        Ok(())
    }
}

fn barrels(world: &World) -> Vec<BodyId> {
    let barrels = world.bodies().filter(|body| body.tag() == BARREL);
    barrels.map(|body| body.id()).collect()
}

fn solid(shape: Shape, color: Color) -> Look {
    Look::shape(shape.clone(), color).with(Look::outline(shape, &Stroke::new(0.07, INK)))
}

fn sparks(color: Color, millis: u64) -> Particles {
    let sparks = Particles::new(ms(millis)).speed(1.0..14.0).drag(4.0);
    let colors = [color, color, Color::TRANSPARENT];
    sparks.sizes([0.2, 0.05]).colors(colors).additive(true)
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blue_carries_the_crate_home_and_red_shoots_a_barrel_with_a_pad() -> Result<()> {
        let (world, game) = Arena::new(Level::Small)?;
        let mut run = Simulation::new(world, game);
        run.step(&[InputEvent::KeyDown(Key::D)])?;
        while run.world().body(run.game().players[0])?.position().x < -1.5 {
            run.step(&[])?;
        }
        run.step(&[InputEvent::KeyDown(Key::G), InputEvent::KeyUp(Key::D)])?;
        run.step(&[InputEvent::KeyDown(Key::A)])?;
        (0..600).try_for_each(|_| run.step(&[]))?;
        assert_eq!(run.game().score, [1, 0]);

        let (barrel, red) = (vec2(8.0, 5.0), run.game().players[1]);
        let aiming = Pose::new(barrel + Vec2::X * 3.0, std::f32::consts::PI);
        run.world_mut().body_mut(red)?.teleport(aiming);
        run.step(&[InputEvent::PadDown(Player::TWO, PadButton::South)])?;
        (0..20).try_for_each(|_| run.step(&[]))?;
        assert!(run.world().bodies_at(barrel, Filter::default())?.is_empty());
        assert!(run.world().body(red)?.position().distance(barrel) > 3.3);
        Ok(())
    }

    #[test]
    fn the_large_level_splits_the_screen_and_the_dark_hides_what_no_light_reaches() -> Result<()> {
        let (world, game) = Arena::new(Level::Small)?;
        let mut run = tickframe::Harness::new(Simulation::new(world, game), RunOptions::new())?;
        run.set_screen_size(512, 320)?;
        let mut picture = Picture::default();
        let mut after = |key: Key| -> Result<(usize, u32)> {
            let mut views = 0;
            run.send(InputEvent::KeyDown(key));
            run.play(ms(100), |frame| {
                picture.draw(frame)?;
                views = frame.per_view().count();
                Ok(())
            })?;
            let shot = run.screenshot().expect("it has drawn");
            Ok((views, shot.pixels().iter().map(|pixel| pixel & 0xff).sum()))
        };
        let [(whole, _), (split, bright), (_, dark)] =
            [after(Key::X)?, after(Key::M)?, after(Key::N)?];
        assert_eq!((whole, split), (1, 3));
        assert!(dark < bright * 3 / 4, "{dark} against {bright}");
        Ok(())
    }

    #[test]
    fn online_the_second_machine_plays_red_with_wasd() -> Result<()> {
        let network = tickframe::Network::new(1);
        let mut machines = Vec::new();
        for _ in SEATS {
            let (world, game) = Arena::new(Level::Small)?;
            let mut run = Simulation::new(world, game);
            let line = network.line(ms(80)..=ms(120), 0.01);
            run.set_online(online().room("ws://relay/arena".parse()?).over(&line))?;
            machines.push(tickframe::Harness::new(run, RunOptions::new())?);
            network.run(&mut machines, ms(800), |_, _| {})?;
        }
        machines[1].send(InputEvent::KeyDown(Key::W));
        network.run(&mut machines, ms(1000), |_, _| {})?;
        let first = machines[0].simulation();
        let [blue, red] = [0, 1].map(|index| first.world().body(first.game().players[index]));
        assert_eq!(blue?.position(), Level::Small.homes()[0]);
        assert!(red?.position().y > 4.0);
        Ok(())
    }
}
