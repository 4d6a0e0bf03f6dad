//! Two players, seen from above. Carry the crate to your circle, five times. Shoot the barrels.
//! Blue has WASD, F to fire and G to carry; red has the arrows, K and L. Each can have a pad.
//!
//! Tab opens a room or joins one, in which each player has WASD. So does a room's URL as the argument.

use std::hash::Hash;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Bindings, Fill, PadAxis, PadButton, Particles, Player, Result, Sound, Stroke};
use tickframe::{Lobby, Online, Setup, StateHasher, Ui};

const FLOOR: Vec2 = vec2(26.0, 15.0);
const HOMES: [Vec2; 2] = [vec2(-11.0, 0.0), vec2(11.0, 0.0)];
const COLORS: [Color; 2] = [Color::hex(0x4aa8ff), Color::hex(0xff5a5f)];
const SEATS: [Player; 2] = [Player::ONE, Player::TWO];
/// Each has a twin across the middle.
const BARRELS: [Vec2; 2] = [vec2(3.0, -2.0), vec2(8.0, 5.0)];
const ICE: Vec2 = vec2(8.0, 6.0);
/// One belt runs right along the top, and one left along the bottom.
const BELT: Vec2 = vec2(12.0, 2.0);
const BELT_Y: f32 = 5.5;
const BELT_SPEED: f32 = 5.0;
const WINNING_SCORE: u32 = 5;
const BULLET: u64 = 1;
const BARREL: u64 = 2;
const INK: Color = Color::hex(0x171a26);
const FIRE: Color = Color::hex(0xffa62e);

fn main() -> Result<()> {
    let (world, game) = Arena::new()?;
    let mut online = online();
    if let Some(url) = std::env::args().nth(1) {
        online = online.room(url.parse()?);
    }
    let (mut lobby, mut ui) = (Lobby::new(&online), Ui::new());
    let app = App::new(world).title("Arena").size(1024, 640);
    app.run(Setup::new(game).online(online), |frame| {
        draw(frame);
        lobby.is_open |= frame.input().pressed(Key::Tab);
        lobby.show(frame, &mut ui)
    })
}

fn online() -> Online {
    Online::new("arena", "1").most_players(2).pointer(false)
}

#[derive(Clone)]
pub(crate) struct Arena {
    players: Vec<BodyId>,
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
    type Status = [u32; 2];
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        let is_won = self.score.contains(&WINNING_SCORE);
        for player in tick.players() {
            if is_won && tick.input.action_of(player, "carry")?.pressed {
                (*tick.world, *self) = Self::new()?;
                return Ok(());
            }
        }
        self.land_shots(tick)?;
        let wishes = [self.play(tick, 0)?, self.play(tick, 1)?];
        grip(tick, self.players[0], wishes[0])?;
        grip(tick, self.players[1], wishes[1])?;
        let carried = self.carrier.map(|(who, _)| wishes[who]);
        grip(tick, self.cargo, carried.unwrap_or_default())?;
        for barrel in barrels(tick.world) {
            grip(tick, barrel, Vec2::ZERO)?;
        }
        let cargo = tick.world.body(self.cargo)?.position();
        if let Some(index) = (0..2).find(|it| !is_won && HOMES[*it].distance(cargo) < 1.6) {
            self.score[index] += 1;
            self.let_go(tick.world)?;
            tick.world.burst(&sparks(COLORS[index], 900), cargo, 250)?;
            let mut cargo = tick.world.body_mut(self.cargo)?;
            cargo.teleport(Vec2::ZERO).set_velocity(Vec2::ZERO);
            restock(tick.world)?;
        }
        Ok(())
    }

    fn status(&self) -> [u32; 2] {
        self.score
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        (self.score, self.reloaded, self.recovered).hash(hasher);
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
        }
        all
    }
}

impl Arena {
    pub(crate) fn new() -> Result<(World, Self)> {
        let mut world = World::new();
        world.set_gravity(Vec2::ZERO)?;
        world.set_background(INK);
        world.set_y_sort(true);
        let view = Rect::centered(Vec2::Y * 0.7, FLOOR + vec2(1.5, 3.0));
        world.set_camera(Camera::fit(view))?;
        let (near, far) = (FLOOR / 2.0, FLOOR * vec2(-0.5, 0.5));
        let walls = Shape::chain([near, far, -near, -far, near]);
        let look = Look::outline(walls.clone(), &Stroke::new(0.3, Color::hex(0x7c86ad)));
        world.spawn(Body::fixed(walls).friction(0.0).look(look.z(-1)))?;
        let square = |side, color| solid(Shape::rect(side, side), Color::hex(color));
        for (x, y) in [(-6.5, 2.2), (-6.5, -2.2), (6.5, 2.2), (6.5, -2.2)] {
            let look = square(1.2, 0x59628a).with(square(1.2, 0x9aa4c8).at(Vec2::Y * 0.9));
            world.spawn(Body::fixed(Shape::rect(1.2, 1.2)).at(x, y).look(look))?;
        }
        let mut players = Vec::new();
        for (home, color) in HOMES.into_iter().zip(COLORS) {
            let gun = solid(Shape::rect(0.7, 0.25), Color::WHITE).at(Vec2::X * 0.45);
            let body = Body::dynamic(Shape::circle(0.5)).friction(0.0);
            let body = body.pose(Pose::new(home, (-home).to_angle()));
            players.push(world.spawn(body.look(gun.with(solid(Shape::circle(0.5), color))))?);
        }
        let cargo = Body::dynamic(Shape::rect(1.0, 1.0)).angular_damping(3.0);
        let cargo = cargo.look(square(1.0, 0xe0b060).with(square(0.55, 0xb9813a)));
        let mut rng = world.rng().clone();
        let noise = |t: f32| rng.range(-1.0..1.0) * (1.0 - 5.0 * t).powi(3);
        let game = Self {
            players,
            cargo: world.spawn(cargo.density(0.4))?,
            carrier: None,
            reloaded: [Duration::ZERO; 2],
            recovered: [Duration::ZERO; 2],
            score: [0; 2],
            bang: Sound::from_fn(ms(200), noise)?,
        };
        restock(&mut world)?;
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
}

/// From above, the floor is no collider. It pulls a body towards its own velocity plus `wish`.
fn grip(tick: &mut Tick, id: BodyId, wish: Vec2) -> Result<()> {
    let mut body = tick.world.body_mut(id)?;
    let (at, velocity) = (body.read().position(), body.read().velocity());
    let on_belt = Rect::centered(Vec2::Y * BELT_Y, BELT).contains(at.abs());
    let on_ice = Rect::centered(Vec2::ZERO, ICE).contains(at);
    let floor = Vec2::X * BELT_SPEED * at.y.signum() * f32::from(on_belt);
    let most = tick.dt.as_secs_f32() * if on_ice { 4.0 } else { 45.0 };
    body.set_velocity(velocity.move_towards(floor + wish, most));
    Ok(())
}

fn barrels(world: &World) -> Vec<BodyId> {
    let barrels = world.bodies().filter(|body| body.tag() == BARREL);
    barrels.map(|body| body.id()).collect()
}

/// Puts a barrel on each of its places that is free, up to six in all.
fn restock(world: &mut World) -> Result<()> {
    let look = solid(Shape::circle(0.5), FIRE).with(solid(Shape::circle(0.22), COLORS[1]));
    let barrel = Body::dynamic(Shape::circle(0.5)).tag(BARREL).look(look);
    for place in BARRELS.into_iter().flat_map(|place| [place, -place]) {
        let there = world.bodies_in(&Shape::circle(0.5), place, Filter::default())?;
        if there.is_empty() && barrels(world).len() < 6 {
            world.spawn(barrel.clone().pose(place))?;
        }
    }
    Ok(())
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

pub(crate) fn draw(frame: &Frame<Arena>) {
    let (floor, time) = (frame.behind(), frame.time().as_secs_f32());
    for (size, middle, rim) in [(FLOOR, 0x414a6e, 0x242940), (ICE, 0xc4e6f7, 0x6fa8cf)] {
        let stops = [(0.0, Color::hex(middle)), (1.0, Color::hex(rim))];
        let light = Fill::radial(Vec2::ZERO, size.length() / 2.0, stops);
        floor.rounded_rect(Rect::centered(Vec2::ZERO, size), 0.3, light);
    }
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let belt = Rect::centered(Vec2::Y * BELT_Y * side, BELT);
        floor.rounded_rect(belt, 0.2, INK);
        let paint = Stroke::new(0.2, Color::hex(0x8a7a30));
        for step in -5..5_i8 {
            let tip = vec2(1.5 * f32::from(step) + time * BELT_SPEED % 1.5, BELT_Y);
            let arrow = [-0.7, 0.0, 0.7].map(|y: f32| (tip - vec2(y.abs(), y)) * side);
            floor.clip(belt).polyline(&arrow, &paint);
        }
        let (color, score) = (COLORS[index], frame.status()[index]);
        floor.shape(&Shape::circle(1.6), HOMES[index], color.with_alpha(50));
        floor.outline(&Shape::circle(1.6), HOMES[index], &Stroke::new(0.1, color));
        let keys = match frame.local_players().position(|it| it == SEATS[index]) {
            Some(0) => "WASD  F fires  G carries",
            Some(_) => "Arrows  K fires  L carries",
            None => "On another machine",
        };
        let style = |size| TextStyle::new(size, color).align(Align::Center);
        floor.text(keys, vec2(8.0 * side, 8.8), &style(0.6));
        floor.text(&score.to_string(), vec2(1.2 * side, 9.4), &style(1.6));
        if score == WINNING_SCORE {
            let words = format!("{} wins!\nG plays again", ["Blue", "Red"][index]);
            frame.world().text(&words, Vec2::Y * 2.0, &style(1.8));
        }
    }
    let style = TextStyle::new(0.45, Color::hex(0x7c86ad)).align(Align::Center);
    floor.text("Tab plays online", Vec2::Y * -7.7, &style);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blue_carries_the_crate_home_and_red_shoots_a_barrel_with_a_pad() -> Result<()> {
        let (world, game) = Arena::new()?;
        let mut run = Simulation::new(world, game);
        run.step(&[InputEvent::KeyDown(Key::D)])?;
        while run.world().body(run.game().players[0])?.position().x < -1.5 {
            run.step(&[])?;
        }
        run.step(&[InputEvent::KeyDown(Key::G), InputEvent::KeyUp(Key::D)])?;
        run.step(&[InputEvent::KeyDown(Key::A)])?;
        (0..600).try_for_each(|_| run.step(&[]))?;
        assert_eq!(run.game().score, [1, 0]);

        let (barrel, red) = (BARRELS[1], run.game().players[1]);
        let aiming = Pose::new(barrel + Vec2::X * 3.0, std::f32::consts::PI);
        run.world_mut().body_mut(red)?.teleport(aiming);
        run.step(&[InputEvent::PadDown(Player::TWO, PadButton::South)])?;
        (0..20).try_for_each(|_| run.step(&[]))?;
        assert!(run.world().bodies_at(barrel, Filter::default())?.is_empty());
        assert!(run.world().body(red)?.position().distance(barrel) > 3.3);
        Ok(())
    }

    #[test]
    fn online_the_second_machine_plays_red_with_wasd() -> Result<()> {
        let network = tickframe::Network::new(1);
        let mut machines = Vec::new();
        for _ in SEATS {
            let (world, game) = Arena::new()?;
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
        assert_eq!(blue?.position(), HOMES[0]);
        assert!(red?.position().y > 4.0);
        Ok(())
    }
}
