//! Pinball at 240 ticks a second. The arrows flip; hold Space to pull the plunger, and let go.
//! Escape pauses. With `--features sound,gamepad` it is heard, and a pad works.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{
    Bindings, Bus, Corner, PadButton, Player, Result, Setup, Sound, Store, TouchControl, Ui,
};

// The field is ten metres wide, around x = 0. The plunger's lane is to the right of it.
const LEFT: f32 = -5.0;
const LANE: f32 = 5.0;
const RIGHT: f32 = 5.9;
const ARCH_BASE: f32 = 13.5;
const DRAIN: f32 = -0.5;
const BALL_RADIUS: f32 = 0.3;
const PLUNGER: Vec2 = vec2(LANE.midpoint(RIGHT), 1.6);
const PLUNGER_TRAVEL: f32 = 1.1;
const BUMPERS: [Vec2; 3] = [vec2(-1.7, 13.0), vec2(1.7, 13.0), vec2(0.0, 10.6)];
const BUMPER_RADIUS: f32 = 0.75;
const LAMPS: [Vec2; 3] = [vec2(-1.5, 16.0), vec2(0.0, 16.3), vec2(1.5, 16.0)];

// Tags say what a body is to the game. Lamps count up from `LAMP`.
const BUMPER: u64 = 1;
const SLING: u64 = 2;
const LAMP: u64 = 10;

/// The flippers overlap the rails, so they must not meet this layer.
const RAILS: Layers = Layers::from_bits(0b10);

const NIGHT: Color = Color::hex(0x0b0a1a);
const FELT: Color = Color::hex(0x1b1845);
const CYAN: Color = Color::hex(0x3fd8f0);
const PINK: Color = Color::hex(0xff4f9a);
const AMBER: Color = Color::hex(0xffc23f);

fn main() -> Result<()> {
    let (world, game) = Pinball::new()?;
    let mut screen = Screen::new();
    let app = App::new(world).title("Pinball").size(480, 840);
    let app = app.store(Store::open("tickframe-pinball")?);
    app.run(Setup::new(game).worker(), |frame| screen.draw(frame))
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Score {
    points: u32,
    balls_left: u32,
    lamps: [bool; 3],
    multiplier: u32,
}

const NEW_GAME: Score = Score {
    points: 0,
    balls_left: 3,
    lamps: [false; 3],
    multiplier: 1,
};

/// Something scored here, and lights up.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Flash {
    place: Vec2,
    radius: f32,
    points: u32,
}

#[derive(Clone)]
struct Pinball {
    ball: BodyId,
    /// Each flipper's action, its hinge, and the direction in which it swings up.
    flippers: [(&'static str, JointId, f32); 2],
    plunger: JointId,
    score: Score,
    bell: Sound,
    knock: Sound,
}

impl Game for Pinball {
    type Status = Score;
    type Cue = Flash;

    fn tick(&mut self, tick: &mut Tick<'_, Flash>) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::Paused(true))?;
        }
        let shoot = tick.input.action("shoot")?;
        let is_over = self.score.balls_left == 0;
        if (is_over && shoot.pressed) || tick.input.command("restart").is_some() {
            self.score = NEW_GAME;
            self.serve(tick.world)?;
            tick.control(Control::Paused(false))?;
        }
        for (action, hinge, up) in self.flippers {
            let flip = tick.input.action(action)?;
            if flip.pressed {
                tick.play(&self.knock).pan(-0.4 * up);
            }
            let speed = if flip.held { 16.0 } else { -9.0 };
            tick.world.set_motor(hinge, speed * up, 4000.0)?;
        }
        // A steady force over a longer pull makes a faster shot.
        let (speed, force) = match shoot.held {
            true => (-1.2, 500.0),
            false => (40.0, 1100.0),
        };
        tick.world.set_motor(self.plunger, speed, force)?;
        for impact in tick.impacts(3.0) {
            let knock = tick.play(&self.knock).at(impact.point).pitch(2.5);
            knock.volume((impact.speed / 25.0).min(0.7));
        }

        for contact in tick.contacts.iter().filter(|contact| contact.began) {
            if let Some(other) = contact.other(self.ball) {
                self.hit(tick, other, contact)?;
            }
        }

        if self.score.balls_left > 0 && tick.world.body(self.ball)?.position().y < DRAIN {
            self.score.balls_left -= 1;
            self.score.multiplier = 1;
            tick.play(&self.bell).pitch(0.25);
            tick.save_best("best", self.score.points)?;
            if self.score.balls_left > 0 {
                self.serve(tick.world)?;
            }
        }
        Ok(())
    }

    fn status(&self) -> Score {
        self.score
    }

    fn bindings(&self) -> Bindings {
        let flip = |action| TouchControl::button(action, "Flip").size(96.0);
        Bindings::new()
            .bind("left", Key::Left)
            .bind("left", PadButton::LeftBumper)
            .bind("right", Key::Right)
            .bind("right", PadButton::RightBumper)
            .bind("shoot", Key::Space)
            .bind("shoot", PadButton::South)
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
            .touch(flip("left").corner(Corner::BottomLeft))
            .touch(flip("right"))
            .touch(TouchControl::button("shoot", "Shoot").size(60.0))
            .touch(TouchControl::pause("pause"))
    }
}

impl Pinball {
    fn new() -> Result<(World, Self)> {
        let mut world = World::new();
        world.set_tick_hz(240.0)?;
        world.set_gravity(vec2(0.0, -13.0))?;
        world.set_background(NIGHT);
        let view = Rect::new(vec2(LEFT - 0.5, 0.0), vec2(RIGHT + 0.5, 20.8));
        world.set_camera(Camera::fit(view).letterbox(true))?;

        let table = world.spawn(rail(outline()))?;
        furnish(&mut world)?;
        let left = flipper(&mut world, table, -1.0)?;
        let right = flipper(&mut world, table, 1.0)?;

        let rod = Look::shape(Shape::rect(0.2, 2.0), Color::GRAY).at(Vec2::NEG_Y);
        let head = Shape::rect(0.7, 0.5);
        let look = rod.with(Look::shape(head.clone(), PINK));
        let head = Body::dynamic(head).density(8.0).pose(PLUNGER);
        let head = world.spawn(head.look(look))?;
        let slide = Joint::prismatic(table, head, PLUNGER, Vec2::Y);
        let plunger = world.join(slide.limits(-PLUNGER_TRAVEL, 0.0))?;

        let steel = disc(BALL_RADIUS, Color::hex(0xaab4c8));
        let shine = disc(BALL_RADIUS * 0.65, Color::WHITE);
        let ball = Body::dynamic(Shape::circle(BALL_RADIUS)).bullet(true);
        let ball = ball.friction(0.1).restitution(0.2).look(steel.with(shine));
        let game = Self {
            ball: world.spawn(ball)?,
            flippers: [("left", left, 1.0), ("right", right, -1.0)],
            plunger,
            score: NEW_GAME,
            bell: strike(660.0, 0.5)?,
            knock: strike(110.0, 0.08)?,
        };
        game.serve(&mut world)?;
        Ok((world, game))
    }

    fn serve(&self, world: &mut World) -> Result<()> {
        let mut ball = world.body_mut(self.ball)?;
        ball.teleport(PLUNGER + vec2(0.0, 0.6));
        ball.set_velocity(Vec2::ZERO).set_spin(0.0);
        Ok(())
    }

    fn hit(&mut self, tick: &mut Tick<'_, Flash>, other: BodyId, contact: &Contact) -> Result<()> {
        let thing = tick.world.body(other)?;
        let (place, radius, points, kick) = match thing.tag() {
            BUMPER => (thing.position(), BUMPER_RADIUS, 100, 8.0),
            SLING => (contact.point, 0.3, 10, 7.0),
            tag @ LAMP.. => {
                self.score.lamps[(tag - LAMP) as usize] = true;
                if self.score.lamps == [true; 3] {
                    self.score.lamps = [false; 3];
                    self.score.multiplier += 1;
                }
                (thing.position(), 0.3, 250, 0.0)
            }
            _ => return Ok(()),
        };
        let ball = tick.world.body(self.ball)?;
        let away = if contact.b == self.ball {
            contact.normal
        } else {
            -contact.normal
        };
        // A little chance keeps the ball from bouncing on one spot for ever.
        let (mass, scatter) = (ball.mass(), tick.world.rng().range(-0.1..0.1));
        let impulse = (away + away.perp() * scatter) * kick * mass;
        tick.world.body_mut(self.ball)?.apply_impulse(impulse);

        let pitch = 1.0 + points as f32 / 250.0;
        tick.play(&self.bell).at(place).pitch(pitch);
        tick.rumble(Player::ONE, kick / 16.0, Duration::from_millis(60));
        let points = points * self.score.multiplier;
        self.score.points += points;
        tick.emit(Flash {
            place,
            radius,
            points,
        });
        Ok(())
    }
}

/// Something that is struck, and rings for `length` seconds. Its overtone is that of a free bar.
fn strike(hertz: f32, length: f32) -> Result<Sound> {
    Sound::from_fn(Duration::from_secs_f32(length), |time| {
        let phase = TAU * hertz * time;
        (0.3 * phase.sin() + 0.12 * (2.76 * phase).sin()) * (1.0 - time / length).powi(3)
    })
}

/// The outer wall: up the right side, over the arch and down the left.
fn outline() -> Vec<Vec2> {
    let (middle, radius) = (vec2(LEFT.midpoint(RIGHT), ARCH_BASE), (RIGHT - LEFT) / 2.0);
    let arch = (0..=48).map(|step| middle + Vec2::from_angle(PI * step as f32 / 48.0) * radius);
    // The bulge sends a ball that comes down the side towards the flippers.
    let left_side = [
        (0.0, 11.0),
        (0.3, 10.0),
        (1.0, 9.0),
        (0.0, 8.0),
        (0.0, -2.0),
    ];
    let left_side = left_side.map(|(x, y)| vec2(LEFT + x, y));
    [vec2(RIGHT, -2.0)]
        .into_iter()
        .chain(arch)
        .chain(left_side)
        .collect()
}

fn furnish(world: &mut World) -> Result<()> {
    world.spawn(rail(vec![vec2(LANE, -2.0), vec2(LANE, 13.0)]))?;
    // The ball leaves the lane up through this gate, and cannot fall back in.
    let gate = Shape::chain([vec2(LANE, 13.0), vec2(RIGHT, 13.6)]);
    world.spawn(Body::fixed(gate).one_way(true).color(AMBER))?;

    for side in [-1.0, 1.0] {
        let mirrored = |(x, y)| vec2(x * side, y);
        let funnel = [(LANE, 5.0), (4.6, 4.2), (2.25, 2.72)];
        world.spawn(rail(funnel.map(mirrored).to_vec()))?;

        let [top, corner, foot] = [(3.9, 7.0), (3.9, 5.0), (2.6, 4.15)].map(mirrored);
        let wedge = Body::fixed(Shape::polygon([top, corner, foot])).friction(0.0);
        world.spawn(wedge.color(Color::hex(0x5b2a86)))?;
        let band = [top.lerp(foot, 0.1), top.lerp(foot, 0.9)];
        let band = band.map(|point| point + mirrored((-0.03, 0.0)));
        let sling = Body::fixed(Shape::chain(band)).tag(SLING);
        world.spawn(sling.look(stroke(&band, PINK)))?;

        for (x, y) in [(0.75, 16.15), (2.25, 15.7)] {
            let post = Body::fixed(Shape::capsule(0.6, 0.1)).restitution(0.6);
            world.spawn(post.at(x * side, y).color(CYAN))?;
        }
    }
    // A shot that follows the arch rebounds from this, down into the lamps.
    let rubber = Body::fixed(Shape::circle(0.3)).restitution(0.35);
    world.spawn(rubber.at(-3.0, 17.35).color(PINK))?;
    for place in BUMPERS {
        let rings = [
            (1.0, PINK),
            (0.8, NIGHT),
            (0.6, AMBER),
            (0.25, Color::WHITE),
        ];
        let rings = rings.map(|(share, color)| disc(BUMPER_RADIUS * share, color));
        let look = rings.into_iter().fold(Look::default(), Look::with);
        let bumper = Body::fixed(Shape::circle(BUMPER_RADIUS)).restitution(0.8);
        world.spawn(bumper.pose(place).tag(BUMPER).look(look))?;
    }
    for (tag, place) in (LAMP..).zip(LAMPS) {
        let lamp = Body::fixed(Shape::circle(0.2)).sensor(true).tag(tag);
        world.spawn(lamp.pose(place).look(Look::default()))?;
    }
    Ok(())
}

/// A flipper on the left (-1) or the right (1), at rest. Returns its hinge.
fn flipper(world: &mut World, table: BodyId, side: f32) -> Result<JointId> {
    let pivot = vec2(2.2 * side, 2.45);
    let blade = [(0.0, 0.25), (1.8, 0.12), (1.8, -0.12), (0.0, -0.25)];
    let blade = Shape::polygon(blade.map(|(x, y)| vec2(-side * x, y)));
    let body = Body::dynamic(blade)
        .with(Shape::circle(0.25))
        .with(Collider::new(Shape::circle(0.12)).at(-side * 1.8, 0.0))
        .density(10.0)
        .pose(pivot)
        .angle(0.5 * side)
        .layers(Layers::DEFAULT, !RAILS)
        .color(AMBER);
    let body = world.spawn(body)?;
    let hinge = Joint::revolute(table, body, pivot);
    world.join(hinge.limits((-side).min(0.0), (-side).max(0.0)))
}

fn rail(points: Vec<Vec2>) -> Body {
    let look = stroke(&points, CYAN);
    let body = Body::fixed(Shape::chain(points)).layers(RAILS, Layers::ALL);
    body.friction(0.0).restitution(0.4).look(look)
}

/// A glowing line through `points`.
fn stroke(points: &[Vec2], color: Color) -> Look {
    let line = |radius, color| {
        let links = points.windows(2).map(|ends| {
            let along = ends[1] - ends[0];
            let pose = Pose::new(ends[0] + along / 2.0, along.perp().to_angle());
            Look::shape(Shape::capsule(along.length(), radius), color).at(pose)
        });
        links.fold(Look::default(), Look::with)
    };
    line(0.13, FELT.lerp(color, 0.25))
        .with(line(0.05, color))
        .z(-1)
}

fn disc(radius: f32, color: Color) -> Look {
    Look::shape(Shape::circle(radius), color)
}

/// What is drawn besides the bodies. It lives on the main thread.
struct Screen {
    felt: Shape,
    flashes: Vec<(Flash, Duration)>,
    ui: Ui,
}

impl Screen {
    const FLASH_SECONDS: f32 = 0.45;

    fn new() -> Self {
        Self {
            felt: Shape::polygon(outline()),
            flashes: Vec::new(),
            ui: Ui::new(),
        }
    }

    fn draw(&mut self, frame: &Frame<'_, Pinball>) -> Result<()> {
        let (score, behind) = (frame.status(), frame.behind());
        behind.shape(&self.felt, Vec2::ZERO, FELT);
        for (radius, share) in [(3.6, 0.05), (2.6, 0.1)] {
            behind.shape(
                &Shape::circle(radius),
                vec2(0.0, 12.2),
                FELT.lerp(PINK, share),
            );
        }
        for (place, lit) in LAMPS.into_iter().zip(score.lamps) {
            let color = FELT.lerp(AMBER, if lit { 1.0 } else { 0.25 });
            behind.shape(&Shape::circle(0.28), place, color);
        }

        let write = |text: &str, x, y, size, color, align| {
            behind.text(text, vec2(x, y), &TextStyle::new(size, color).align(align));
        };
        write(
            &score.points.to_string(),
            LEFT,
            20.5,
            1.3,
            AMBER,
            Align::Left,
        );
        let balls = format!("Balls {}", score.balls_left);
        write(&balls, RIGHT, 20.2, 0.7, CYAN, Align::Right);
        let (multiplier, faint) = (format!("x{}", score.multiplier), FELT.lerp(CYAN, 0.5));
        write(&multiplier, 0.0, 8.2, 1.6, faint, Align::Center);
        let advice = match score.balls_left {
            0 => "Game over\n{shoot} plays again",
            _ if frame.uses_touch() => "Hold {shoot}, and let go",
            _ => "Hold {shoot} to shoot\n{left} and {right} flip",
        };
        let advice = frame.help(Player::ONE, advice)?;
        write(&advice, 0.0, 6.0, 0.45, faint, Align::Center);

        self.draw_flashes(frame);
        if frame.settings().paused {
            self.show_menu(frame)?;
        }
        Ok(())
    }

    fn show_menu(&mut self, frame: &Frame<'_, Pinball>) -> Result<()> {
        self.ui.show(frame, "Paused", |menu| {
            let best = frame.saved("best").number().unwrap_or(0.0);
            menu.label(format!("Best {best}"));
            if menu.button("Resume") || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            if menu.button("New game") {
                frame.command("restart", ())?;
            }
            menu.volume("Volume", Bus::Master)?;
            if !frame.uses_touch() {
                for (label, action) in [("Left", "left"), ("Right", "right"), ("Shoot", "shoot")] {
                    menu.rebind(label, Player::ONE, action)?;
                }
                menu.reset_bindings("Default keys");
            }
            if menu.button("Quit") {
                frame.control(Control::Quit)?;
            }
            Ok(())
        })
    }

    fn draw_flashes(&mut self, frame: &Frame<'_, Pinball>) {
        // A cue arrives when the picture reaches its tick, so the flash is never early.
        let now = frame.elapsed();
        let new = frame.cues().iter().map(|flash| (*flash, now));
        self.flashes.extend(new);
        let progress = |start: Duration| (now - start).as_secs_f32() / Self::FLASH_SECONDS;
        self.flashes.retain(|(_, start)| progress(*start) < 1.0);
        for (flash, start) in &self.flashes {
            let (done, canvas) = (progress(*start), frame.world());
            let light = Color::WHITE.with_alpha((255.0 * (1.0 - done)) as u8);
            let glow = Shape::circle(flash.radius + 0.2 + 0.6 * done);
            canvas.shape(&glow, flash.place, PINK.with_alpha(light.a / 2));
            canvas.shape(&Shape::circle(flash.radius), flash.place, light);
            let style = TextStyle::new(0.55, light).align(Align::Center);
            let top = flash.place + Vec2::Y * (flash.radius + 0.8 + done);
            canvas.text(&flash.points.to_string(), top, &style);
            frame.redraw_after(Duration::ZERO);
        }
    }
}

#[cfg(test)]
mod tests {
    use tickframe::Rng;

    use super::*;

    fn ball(simulation: &Simulation<Pinball>) -> Vec2 {
        simulation
            .world()
            .body(simulation.game().ball)
            .unwrap()
            .position()
    }

    fn is_on_the_table(ball: Vec2) -> bool {
        let from_arch = ball.distance(vec2(LEFT.midpoint(RIGHT), ARCH_BASE));
        let under_a_funnel = (2.6..LANE).contains(&ball.x.abs())
            && (2.0..2.72 + 0.62 * (ball.x.abs() - 2.25)).contains(&ball.y);
        (LEFT..RIGHT).contains(&ball.x)
            && (ball.y < ARCH_BASE || from_arch < (RIGHT - LEFT) / 2.0)
            && !under_a_funnel
    }

    /// Plays one ball with a random pull and wild flipping. Returns its points.
    fn shoot(table: &(World, Pinball), seed: u64) -> u32 {
        let mut simulation = Simulation::new(table.0.clone(), table.1.clone());
        let mut rng = Rng::new(seed);
        *simulation.world_mut().rng() = Rng::new(seed);
        let pull = 150 + rng.below(120);
        let mut events = Vec::new();
        for tick in 0..240 * 120 {
            events.clear();
            let mut set = |key, down| {
                events.push(if down {
                    InputEvent::KeyDown(key)
                } else {
                    InputEvent::KeyUp(key)
                });
            };
            set(Key::Space, tick < pull);
            // After a while it lets go, so that a ball that is stuck fails the test.
            for key in [Key::Left, Key::Right] {
                if rng.chance(0.05) {
                    set(key, tick < 240 * 6 && rng.chance(0.4));
                }
            }
            let before = ball(&simulation);
            simulation.step(&events).unwrap();
            let score = simulation.game().score;
            if score.balls_left < NEW_GAME.balls_left {
                assert!(before.x < LANE, "seed {seed}: it fell past the plunger");
                return score.points;
            }
            let now = ball(&simulation);
            assert!(is_on_the_table(now), "seed {seed}: it left at {now}");
        }
        panic!("seed {seed}: it is stuck at {}", ball(&simulation));
    }

    #[test]
    fn a_thousand_shots_leave_the_table_only_by_the_drain() {
        let table = Pinball::new().unwrap();
        let scored = (0..1000).filter(|seed| shoot(&table, *seed) > 0).count();
        assert!(scored > 800, "only {scored} shots scored");
    }
}
