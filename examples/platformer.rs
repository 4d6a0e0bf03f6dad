//! A platformer. Arrows or A and D run, Space jumps, Down drops through a plank, Escape pauses.
//! Hold Z or Backspace to run time backwards. F9 opens the viewer.
//! With `--features sound,gamepad` it is heard, and a pad works.
//!
//! The level is the text below, and every picture and sound is made by this file.

use std::f32::consts::TAU;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{
    Bindings, Bus, PadAxis, PadButton, Player, Result, Rewind, Sound, Store, Stride, Ui,
};

/// One character is one metre: `#` earth, `=` plank, `^` spikes, `o` coin, `B` crate, `L` lift,
/// `P` the start, `c` checkpoint, `F` the finish.
const LEVEL: [&str; 18] = [
    "#                                                                      #",
    "#                                                                      #",
    "#                                                                      #",
    "#                                                                      #",
    "#                                                                      #",
    "#                                                               o      #",
    "#                                                              o o     #",
    "#                             o o                                   F  #",
    "#                            =====   c           o o o     ###   #######",
    "#                                   #####L                ####^^^#######",
    "#                         o         #####                 ##############",
    "#                       =====       #####                 ##############",
    "#               o o                 #####                 ##############",
    "#        o           o        o     #####                 ##############",
    "#       o o    ####         =====   #####                 ##############",
    "#  P        B  ####     c B       B #####                 ##############",
    "########   ########^^^###################                 ##############",
    "########   ##############################                 ##############",
];

const RUN_SPEED: f32 = 7.0;
const RUN_ACCELERATION: f32 = 55.0;
const GRAVITY: f32 = 34.0;
const JUMP_SPEED: f32 = 15.0;
/// A jump still works this many seconds after leaving a ledge, or before landing.
const GRACE: f32 = 0.1;
const LIFT_TRAVEL: f32 = 14.0;
const LIFT_PERIOD: f32 = 9.0;

// Tags say what a body is to the game.
const COIN: u64 = 1;
const SPIKES: u64 = 2;
const CHECKPOINT: u64 = 3;
const FINISH: u64 = 4;

fn main() -> Result<()> {
    let (world, game) = Platformer::new()?;
    let mut screen = Screen::new(&game);
    let app = App::new(world).title("Platformer").size(960, 540);
    let app = app.store(Store::open("tickframe-platformer")?);
    app.run_with_rewind(game, Rewind::new(), |frame| screen.draw(frame))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Score {
    coins: u32,
    all_coins: u32,
    deaths: u32,
    finished: bool,
}

/// A shower of sparks.
#[derive(Clone, Copy)]
pub(crate) struct Burst(Vec2, Color);

#[derive(Clone)]
pub(crate) struct Platformer {
    art: Art,
    sounds: Sounds,
    hero: BodyId,
    lift: BodyId,
    lift_start: Vec2,
    respawn: Vec2,
    faces_left: bool,
    /// Seconds since the hero last stood, and since the jump key was last pressed.
    since_ground: f32,
    since_jump_key: f32,
    score: Score,
}

impl Game for Platformer {
    type Status = Score;
    type Cue = Burst;

    fn tick(&mut self, tick: &mut Tick<'_, Burst>) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::Paused(true))?;
        }
        if tick.input.pressed(Key::R) || tick.input.command("restart").is_some() {
            (*tick.world, *self) = Self::new()?;
            return tick.control(Control::Paused(false));
        }
        if tick.is_paused() {
            return Ok(());
        }
        let phase = tick.world.time().as_secs_f32() / LIFT_PERIOD % 1.0;
        let out = 1.0 - (2.0 * phase - 1.0).abs();
        let eased = out * out * (3.0 - 2.0 * out);
        let lift_at = self.lift_start + Vec2::X * LIFT_TRAVEL * eased;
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
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
    }

    fn inspect(&self, selected: Option<BodyId>) -> Vec<String> {
        let line = format!("{:.2} s since it stood", self.since_ground);
        Vec::from_iter((selected == Some(self.hero)).then_some(line))
    }
}

impl Platformer {
    pub(crate) fn new() -> Result<(World, Self)> {
        let art = Art::new()?;
        let mut world = World::new();
        world.set_gravity(vec2(0.0, -GRAVITY))?;
        world.set_background(Color::hex(0x9fdcf5));
        for (place, kind) in cells() {
            if let Some(body) = art.body(kind, cell(place + Vec2::Y)) {
                world.spawn(body.pose(place))?;
            }
        }

        let find = |wanted| cells().find(|(_, kind)| *kind == wanted);
        let [start, dock] = ['P', 'L'].map(|kind| find(kind).unwrap_or_default().0);
        let lift_start = dock + vec2(1.0, 0.3);
        let deck = |x| Look::sprite(art.lift.clone()).at(vec2(x, -0.3));
        let lift = Body::kinematic(Shape::rect(3.0, 0.4)).pose(lift_start);
        let lift = world.spawn(lift.look(deck(-1.0).with(deck(0.0)).with(deck(1.0))))?;
        let hero = Body::kinematic(Shape::capsule(0.3, 0.32))
            .pose(start)
            .name("hero");
        let hero = world.spawn(hero.look(art.hero[0][0].clone()))?;

        let level = vec2(LEVEL[0].len() as f32, LEVEL.len() as f32);
        let bounds = Rect::new(vec2(0.5, -0.5), level - vec2(1.5, 0.5));
        world.set_camera(Camera::new(Vec2::ZERO, 12.0).follow(hero).bounds(bounds))?;

        let game = Self {
            art,
            sounds: Sounds::new()?,
            hero,
            lift,
            lift_start,
            respawn: start,
            faces_left: false,
            since_ground: GRACE,
            since_jump_key: GRACE,
            score: Score {
                all_coins: cells().filter(|(_, kind)| *kind == 'o').count() as u32,
                ..Score::default()
            },
        };
        Ok((world, game))
    }

    fn meet_things(&mut self, tick: &mut Tick<'_, Burst>) -> Result<()> {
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
                    tick.play(&self.sounds.coin).at(place);
                    tick.emit(Burst(place, GOLD));
                }
                CHECKPOINT => {
                    self.respawn = place;
                    let raised = self.art.flag(Color::hex(0x7be07b));
                    tick.world.body_mut(other)?.set_tag(0).set_look(raised);
                    tick.play(&self.sounds.fanfare).pitch(1.5);
                    tick.emit(Burst(place, Color::WHITE));
                }
                FINISH => {
                    self.score.finished = true;
                    tick.play(&self.sounds.fanfare);
                    tick.emit(Burst(place, GOLD));
                }
                SPIKES => died = true,
                _ => {}
            }
        }
        if died {
            self.score.deaths += 1;
            tick.play(&self.sounds.fall);
            tick.rumble(Player::ONE, 0.8, Duration::from_millis(250));
            tick.world.body_mut(self.hero)?.teleport(self.respawn);
            tick.emit(Burst(self.respawn, SCARLET));
        }
        Ok(())
    }

    fn move_hero(&mut self, tick: &mut Tick<'_, Burst>) -> Result<()> {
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
            tick.play(&self.sounds.jump);
            (self.since_ground, self.since_jump_key) = (GRACE, GRACE);
        }

        let action = match ground {
            None => 2,
            Some(_) => usize::from(steer != 0.0),
        };
        let look = self.art.hero[usize::from(self.faces_left)][action].clone();
        let character = Character::new().drop_through(input.action("drop")?.held);
        let mut hero = tick.world.body_mut(self.hero)?;
        hero.walk(character, velocity).set_look(look);
        Ok(())
    }
}

/// The middle and the character of each cell of the level.
fn cells() -> impl Iterator<Item = (Vec2, char)> {
    LEVEL.iter().rev().enumerate().flat_map(|(y, row)| {
        let row = row.chars().enumerate();
        row.map(move |(x, kind)| (vec2(x as f32, y as f32), kind))
    })
}

fn cell(place: Vec2) -> Option<char> {
    let row = LEVEL.iter().rev().nth(place.y as usize)?;
    row.chars().nth(place.x as usize)
}

#[derive(Clone)]
struct Sounds {
    jump: Sound,
    coin: Sound,
    fall: Sound,
    fanfare: Sound,
}

impl Sounds {
    fn new() -> Result<Self> {
        Ok(Self {
            jump: tune(&[262.0, 330.0, 392.0, 523.0], 0.03)?,
            coin: tune(&[988.0, 1319.0, 1319.0, 1319.0], 0.07)?,
            fall: tune(&[311.0, 233.0, 175.0, 131.0, 98.0], 0.07)?,
            fanfare: tune(&[523.0, 659.0, 784.0, 1047.0, 1047.0, 1047.0], 0.11)?,
        })
    }
}

/// Notes in hertz, of `each` seconds, in a soft square wave that dies away.
fn tune(notes: &[f32], each: f32) -> Result<Sound> {
    let (length, mut phase) = (each * notes.len() as f32, 0.0);
    Sound::from_fn(Duration::from_secs_f32(length), |time| {
        phase += TAU * notes[(notes.len() - 1).min((time / each) as usize)] / 48_000.0;
        0.2 * (3.0 * phase.sin()).tanh() * (1.0 - time / length)
    })
}

/// What is drawn besides the bodies. It lives on the main thread.
pub(crate) struct Screen {
    art: Art,
    bursts: Vec<(Burst, Duration)>,
    ui: Ui,
}

impl Screen {
    const BURST_SECONDS: f32 = 0.5;

    pub(crate) fn new(game: &Platformer) -> Self {
        let art = game.art.clone();
        let (bursts, ui) = (Vec::new(), Ui::new());
        Self { art, bursts, ui }
    }

    pub(crate) fn draw(&mut self, frame: &Frame<'_, Platformer>) -> Result<()> {
        Self::draw_distance(frame);
        self.draw_bursts(frame);
        Self::rewind(frame)?;

        let (score, screen) = (frame.status(), frame.screen());
        let style = TextStyle::new(22.0, INK);
        screen.sprite(&self.art.coin.clone().size(40.0, 40.0), vec2(30.0, 28.0));
        let (coins, all, deaths) = (score.coins, score.all_coins, score.deaths);
        let line = format!("{coins} / {all}    Deaths {deaths}");
        screen.text(&line, vec2(54.0, 15.0), &style);
        if score.finished {
            let style = TextStyle::new(44.0, INK).align(Align::Center);
            let top = frame.size() * vec2(0.5, 0.15);
            screen.text("You made it!\nR plays again", top, &style);
        }
        let help = "Arrows run, Space jumps\nDown drops through planks\nZ turns time back";
        let style = TextStyle::new(0.42, INK);
        frame.behind().text(help, vec2(1.2, 6.9), &style);
        if frame.settings().paused {
            self.show_menu(frame)?;
        }
        Ok(())
    }

    /// No tick runs while time goes backwards, so the key is read here.
    fn rewind(frame: &Frame<'_, Platformer>) -> Result<()> {
        let (key, settings) = (frame.input().action("rewind")?, frame.settings());
        if settings.rewinding && !settings.viewer {
            let (size, tint) = (frame.size(), Color::hex(0x6a4bb5).with_alpha(50));
            (frame.screen()).shape(&Shape::rect(size.x, size.y), size / 2.0, tint);
            if !key.held {
                frame.control(Control::TakeOver)?;
            }
        } else if key.held && !settings.paused {
            frame.control(Control::Rewinding(true))?;
        }
        Ok(())
    }

    fn show_menu(&mut self, frame: &Frame<'_, Platformer>) -> Result<()> {
        self.ui.show(frame, "Paused", |menu| {
            if menu.button("Resume") || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            if menu.button("Start again") {
                frame.command("restart", ())?;
            }
            menu.volume("Volume", Bus::Master)?;
            for (label, action) in [("Left", "-run"), ("Right", "run"), ("Jump", "jump")] {
                menu.rebind(label, Player::ONE, action)?;
            }
            if menu.button("Quit") {
                frame.control(Control::Quit)?;
            }
            Ok(())
        })
    }

    /// Clouds and hills, which follow the camera part of the way and so seem far off.
    fn draw_distance(frame: &Frame<'_, Platformer>) {
        let (behind, eye) = (frame.behind(), frame.view().visible().center());
        for index in -3..12 {
            let wobble = (index as f32 * 2.4).sin();
            let at = eye * 0.85 + vec2(index as f32 * 6.5, 4.4 + wobble);
            let puff = Shape::circle(0.6);
            behind.line(at - Vec2::X, at + Vec2::X, 0.8, Color::WHITE);
            behind.shape(&puff, at + vec2(-0.2, 0.35), Color::WHITE);
        }
        for (follow, spacing, top, color) in [(0.7, 8.0, 1.6, 0x86c5d8), (0.5, 6.0, 0.8, 0x6fb7a8)]
        {
            for index in -2..12 {
                let radius = spacing * (0.75 + 0.1 * (index as f32 * 1.9).sin());
                let at = eye * follow + vec2(index as f32 * spacing, top - spacing * 0.6);
                let foot = at - vec2(0.0, 9.0);
                behind.line(at, foot, 2.0 * radius, Color::hex(color));
            }
        }
    }

    fn draw_bursts(&mut self, frame: &Frame<'_, Platformer>) {
        let now = frame.elapsed();
        let new = frame.cues().iter().map(|burst| (*burst, now));
        self.bursts.extend(new);
        if frame.rewound() {
            self.bursts.clear();
        }
        let progress = |start: Duration| (now - start).as_secs_f32() / Self::BURST_SECONDS;
        self.bursts.retain(|(_, start)| progress(*start) < 1.0);
        for (Burst(middle, color), start) in &self.bursts {
            let done = progress(*start);
            let spark = Shape::circle(0.12 * (1.0 - done));
            for index in 0..9 {
                let offset = Vec2::from_angle(index as f32 * 0.7) * done.sqrt();
                frame.world().shape(&spark, *middle + offset, *color);
            }
            frame.redraw_after(Duration::ZERO);
        }
    }
}

const INK: Color = Color::hex(0x2b2440);
const GOLD: Color = Color::hex(0xffcf3f);
const SCARLET: Color = Color::hex(0xe8483f);

const HERO_BODY: [&str; 13] = [
    "     r    r     ",
    "    rrr  rrr    ",
    "    rsrrrrsr    ",
    "    rrrrrrrrr   ",
    "    rrrrkrrkr   ",
    "    rrrrkrrkrr  ",
    "    rrrssssssk  ",
    "     rrsssss    ",
    "     yyyyyyy    ",
    " s   bbbbyyb    ",
    " srrrbbbbybbr   ",
    "  rrrbbbbbbbr   ",
    "     bbbbbbb    ",
];

/// Standing, three strides, and jumping.
const HERO_LEGS: [[&str; 3]; 5] = [
    ["     bb  bb     ", "     bb  bb     ", "     kkk kkk    "],
    ["    bb    bb    ", "   kk      bb   ", "   k       kkk  "],
    ["      bbbb      ", "     kkbb       ", "       kkk      "],
    ["     bb  bbb    ", "    bb    kkk   ", "    kkk         "],
    ["    bb    bbk   ", "   kk      kk   ", "                "],
];

#[derive(Clone)]
struct Art {
    /// Facing right and left; standing, running and jumping.
    hero: [[Look; 3]; 2],
    coin: Sprite,
    flag: Sprite,
    grass: Sprite,
    earth: Sprite,
    plank: Sprite,
    lift: Sprite,
    spikes: Sprite,
    wooden_box: Sprite,
}

impl Art {
    fn new() -> Result<Self> {
        let hero = sheet(5, hero_pixel)?;
        let stride = Duration::from_millis(80);
        let actions = [
            hero.sprite(0)?,
            hero.animation([1, 2, 3, 2], stride)?,
            hero.sprite(4)?,
        ];
        let facing = |left| {
            let actions = actions.clone();
            actions.map(|sprite| Look::sprite(crisp(sprite).flip_x(left)).z(1))
        };
        let animate = |cels, pixel| -> Result<Sprite> {
            let each = Duration::from_millis(110);
            Ok(crisp(sheet(cels, pixel)?.animation(0..cels, each)?))
        };
        Ok(Self {
            hero: [facing(false), facing(true)],
            coin: animate(6, coin_pixel)?,
            flag: animate(4, flag_pixel)?,
            grass: animate(1, grass_pixel)?,
            earth: animate(1, earth_pixel)?,
            plank: animate(1, plank_pixel)?,
            lift: animate(1, lift_pixel)?,
            spikes: animate(1, spikes_pixel)?,
            wooden_box: animate(1, box_pixel)?,
        })
    }

    fn flag(&self, tint: Color) -> Look {
        Look::sprite(self.flag.clone().size(1.5, 1.5).tint(tint)).at(vec2(0.4, 0.25))
    }

    /// The body for a cell of the level, given the cell above it.
    fn body(&self, kind: char, above: Option<char>) -> Option<Body> {
        let look = |sprite: &Sprite| Look::sprite(sprite.clone());
        let bar = |width, height, y| Collider::new(Shape::rect(width, height)).at(0.0, y);
        let sensor = |collider: Collider, tag| Body::fixed(collider.sensor(true)).tag(tag);
        let square = Shape::rect(1.0, 1.0);
        Some(match kind {
            '#' if above == Some('#') => Body::fixed(square).look(look(&self.earth)),
            '#' => Body::fixed(square).look(look(&self.grass)),
            '=' => Body::fixed(bar(1.0, 0.3, 0.35).one_way(true)).look(look(&self.plank)),
            'B' => Body::dynamic(square).look(look(&self.wooden_box)),
            '^' => sensor(bar(0.8, 0.4, -0.3), SPIKES).look(look(&self.spikes)),
            'o' => sensor(Shape::circle(0.35).into(), COIN).look(look(&self.coin)),
            'c' => sensor(bar(1.0, 8.0, 3.5), CHECKPOINT).look(self.flag(Color::WHITE)),
            'F' => sensor(bar(1.0, 8.0, 3.5), FINISH).look(self.flag(GOLD)),
            _ => return None,
        })
    }
}

/// Gives `0xRRGGBB`, or nothing, for a cel and a place in it from the top left.
type Painter = fn(u32, u32, u32) -> Option<u32>;

/// A row of cels, 16 pixels square.
fn sheet(cels: u32, pixel: Painter) -> Result<Sheet> {
    let image = Image::from_fn(16 * cels, 16, |x, y| {
        pixel(x / 16, x % 16, y).map_or(Color::TRANSPARENT, Color::hex)
    })?;
    Sheet::new(&image, 16, 16)
}

fn crisp(sprite: Sprite) -> Sprite {
    sprite.sampling(Sampling::Nearest)
}

fn hero_pixel(cel: u32, x: u32, y: u32) -> Option<u32> {
    let mut rows = HERO_BODY.iter().chain(&HERO_LEGS[cel as usize]);
    match rows.nth(y as usize)?.chars().nth(x as usize)? {
        'r' => Some(0xf07f2e),
        's' => Some(0xfff1dc),
        'y' => Some(0xffcf3f),
        'b' => Some(0x6a4bb5),
        'k' => Some(0x2b2440),
        _ => None,
    }
}

fn coin_pixel(cel: u32, x: u32, y: u32) -> Option<u32> {
    let radii = vec2([5.5, 4.5, 2.8, 1.2, 2.8, 4.5][cel as usize], 5.5);
    let offset = (vec2(x as f32, y as f32) - 7.5) / radii;
    match offset.length() {
        1.0.. => None,
        0.75.. => Some(0xd98e1f),
        _ if offset.x + offset.y < -0.4 => Some(0xfff3b0),
        _ => Some(0xffcf3f),
    }
}

fn flag_pixel(cel: u32, x: u32, y: u32) -> Option<u32> {
    let wave = u32::from((x / 2 + 4 - cel) % 4 < 2);
    match x {
        3 => Some(0x5a5470),
        4..=12 if (1 + wave..7 + wave).contains(&y) => Some(0xffffff - 0x1c1c1c * wave),
        _ => None,
    }
}

fn earth_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    Some(match (x / 2 * 8 + y / 2 + 3).pow(3) % 67 % 11 {
        0 => 0x7a4e34,
        5 => 0xa5724b,
        _ => 0x916040,
    })
}

fn grass_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    let depth = 4 + (x * x / 3) % 2;
    match y {
        0 => Some(0x9be564),
        _ if y < depth => Some(0x5cbf4a),
        _ if y == depth => Some(0x3f7f3c),
        _ => earth_pixel(0, x, y),
    }
}

fn plank_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    match (x, y) {
        (_, 5..) => None,
        (15, _) | (_, 4) | (2 | 12, 2) => Some(0x7a4e34),
        _ => Some(0xdba463),
    }
}

fn lift_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    match y {
        6.. => None,
        0 | 5 => Some(0x5a5470),
        _ if (x + y) % 8 < 4 => Some(0xffcf3f),
        _ => Some(0x2b2440),
    }
}

fn spikes_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    let from_tip = (2 * (x % 8)).abs_diff(7);
    let color = if x % 8 < 4 { 0xf0f3f8 } else { 0x8f93ab };
    (y >= 6 + from_tip).then_some(color)
}

fn box_pixel(_: u32, x: u32, y: u32) -> Option<u32> {
    Some(match x.min(y).min(15 - x).min(15 - y) {
        0 => 0x5e3a26,
        1 | 2 => 0xdba463,
        _ if x.abs_diff(y) < 2 => 0xdba463,
        _ if x % 4 == 3 => 0x8a5a36,
        _ => 0xb57c45,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays with keys alone, and looks at the world as a player looks at the screen.
    struct Bot(Simulation<Platformer>);

    impl Bot {
        fn new() -> Self {
            let (world, game) = Platformer::new().unwrap();
            Self(Simulation::new(world, game))
        }

        fn at(&self, body: fn(&Platformer) -> BodyId) -> Vec2 {
            self.0.world().body(body(self.0.game())).unwrap().position()
        }

        fn hero(&self) -> Vec2 {
            self.at(|game| game.hero)
        }

        fn stands(&self) -> bool {
            let hero = self.0.world().body(self.0.game().hero).unwrap();
            hero.stride().ground.is_some()
        }

        /// Steers towards `x` until `done`.
        #[track_caller]
        fn steer(&mut self, x: Option<f32>, jump: bool, done: impl Fn(&Self) -> bool) {
            for _ in 0..900 {
                let way = x.map_or(0.0, |x| x - self.hero().x);
                let keys = [
                    (Key::Right, way > 0.3),
                    (Key::Left, way < -0.3),
                    (Key::Space, jump),
                ];
                let events = keys.map(|(key, down)| match down {
                    true => InputEvent::KeyDown(key),
                    false => InputEvent::KeyUp(key),
                });
                self.0.step(&events).unwrap();
                if done(self) {
                    return;
                }
            }
            panic!("stuck at {} on the way to {x:?}", self.hero());
        }

        #[track_caller]
        fn run_to(&mut self, x: f32) {
            self.steer(Some(x), false, |me| {
                (me.hero().x - x).abs() < 0.35 && me.stands()
            });
        }

        #[track_caller]
        fn jump_to(&mut self, x: f32) {
            self.steer(None, false, |_| true);
            self.steer(Some(x), true, Self::stands);
        }
    }

    #[test]
    fn the_level_can_be_finished_without_dying() {
        let mut player = Bot::new();
        let route = [
            (7.2, 12.0),
            (12.0, 15.5),
            (18.2, 23.0),
            (24.0, 26.0),
            (26.0, 29.0),
        ];
        for (from, to) in route
            .into_iter()
            .chain([(28.5, 27.0), (27.5, 30.0), (33.0, 37.0)])
        {
            player.run_to(from);
            player.jump_to(to);
        }
        player.run_to(39.5);
        player.steer(None, false, |me| me.at(|game| game.lift).x < 42.05);
        player.run_to(42.0);
        player.steer(None, false, |me| me.at(|game| game.lift).x > 55.9);
        player.jump_to(60.0);
        player.run_to(61.0);
        player.jump_to(66.0);
        player.run_to(69.0);
        let score = player.0.game().score;
        assert!(score.finished && score.coins >= 5);
        assert_eq!(score.deaths, 0);
    }

    #[test]
    fn a_fall_into_a_pit_puts_the_hero_back_at_the_start() {
        let mut player = Bot::new();
        let start = player.hero();
        player.steer(Some(9.0), false, |me| me.0.game().score.deaths == 1);
        assert!(player.hero().distance(start) < 0.2);
    }

    #[test]
    fn the_rewind_key_undoes_a_death_and_play_goes_on() -> Result<()> {
        let mut game = Bot::new().0;
        game.set_rewind(Rewind::new());
        let mut screen = Screen::new(game.game());
        let mut harness = tickframe::Harness::new(game, RunOptions::new())?;
        harness.set_screen_size(96, 54)?;
        let mut hold = |key: Key, milliseconds: u64| -> Result<u32> {
            harness.send(InputEvent::KeyDown(key));
            let time = Duration::from_millis(milliseconds);
            harness.play(time, |frame| screen.draw(frame))?;
            harness.send(InputEvent::KeyUp(key));
            Ok(harness.simulation().game().score.deaths)
        };
        assert_eq!(hold(Key::Right, 1700)?, 1);
        assert_eq!(hold(Key::Z, 1400)?, 0);
        assert_eq!(hold(Key::Q, 2000)?, 0);
        assert_eq!(hold(Key::Right, 1500)?, 1);
        Ok(())
    }

    #[test]
    fn it_repeats_through_jumps_a_death_and_a_restart() -> Result<()> {
        let script = |game: &mut Simulation<Platformer>| match game.ticks() {
            5 => vec![InputEvent::KeyDown(Key::Right)],
            20 => vec![InputEvent::KeyDown(Key::Space)],
            150 => vec![InputEvent::KeyDown(Key::R)],
            _ => vec![],
        };
        tickframe::check_determinism(|| Ok(Bot::new().0), 200, script)
    }

    #[test]
    fn a_pad_runs_and_jumps() {
        let mut bot = Bot::new();
        bot.steer(None, false, Bot::stands);
        let start = bot.hero();
        let stick = InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, 1.0);
        let jump = InputEvent::PadDown(Player::ONE, PadButton::South);
        bot.0.step(&[stick, jump]).unwrap();
        (0..15).for_each(|_| bot.0.step(&[]).unwrap());
        assert!((bot.hero() - start).min_element() > 1.0);
    }
}
