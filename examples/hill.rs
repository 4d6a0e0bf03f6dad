//! Drive over endless hills. Right is the gas and Left the brake; in the air they tip the car.
//! Keep your head off the ground, pick up fuel, and take the bridges fast. Escape pauses.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Bindings, Bus, Corner, Fill, PadAxis, PadButton, Particles, Player, Result};
use tickframe::{Setup, Sound, Store, Stroke, TouchControl, Ui, VoiceId, portable};

/// The metres in a piece of terrain. Of every six, one has a bridge and one has fuel.
const CHUNK: f64 = 32.0;
const TANK_SECONDS: f32 = 32.0;
const TOP_SPIN: f32 = 36.0;
/// The least shape of the view. Its width keeps the car in sight on an upright screen.
const VIEW: Vec2 = vec2(1.25, 1.0);
const WHEEL: f32 = 0.48;
/// The logical pixels across a pedal on a touch screen.
const PEDAL: f32 = 104.0;
const FUEL: u64 = 1;
const PLANK: u64 = 2;
/// The car and its driver are on this layer, and do not meet it.
const CAR: Layers = Layers::from_bits(0b10);

const INK: Color = Color::hex(0x2a2238);
const RED: Color = Color::hex(0xe5483c);
const SKIN: Color = Color::hex(0xf5c9a0);
const WOOD: Color = Color::hex(0xb9814a);
const GOLD: Color = Color::hex(0xffd23f);

fn main() -> Result<()> {
    let (world, game) = Hill::new()?;
    let mut ui = Ui::new();
    let app = App::new(world).title("Hill").size(1024, 576);
    let app = app.options(RunOptions::new().control(Control::Paused(true)));
    let app = app.store(Store::open("tickframe-hill")?);
    app.run(Setup::new(game).worker(), |frame| draw(frame, &mut ui))
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dash {
    metres: u32,
    /// Both from 0 to 1.
    fuel_used: f32,
    revs: f32,
    end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum End {
    Crashed,
    OutOfFuel,
}

pub(crate) struct Hill {
    car: BodyId,
    head: BodyId,
    wheels: Vec<(BodyId, JointId)>,
    /// What holds the driver in the car.
    belts: Vec<JointId>,
    /// The number and the bodies of each piece of terrain, from left to right.
    chunks: VecDeque<(i64, Vec<BodyId>)>,
    /// The middle hinge of the latest bridge, and the newtons that it still bears.
    hinge: Option<(JointId, f32)>,
    soil: Fill,
    /// The engine, a crack and a chime.
    sounds: [Sound; 3],
    engine: Option<VoiceId>,
    /// For how long the car has been wrecked, or stood with no fuel.
    stopped: Duration,
    dash: Dash,
}

impl Game for Hill {
    type Status = Dash;
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.command("again").is_some() {
            tick.voice(self.engine.unwrap_or_default()).stop();
            (*tick.world, *self) = Self::new()?;
            tick.control(Control::Paused(false))
        } else if tick.input.action("pause")?.pressed || self.stopped.as_secs() >= 2 {
            tick.control(Control::Paused(true))
        } else if tick.is_paused() {
            Ok(())
        } else {
            self.meet_things(tick)?;
            self.drive(tick)?;
            // At once, since a page can be closed or reloaded at any moment.
            tick.save_best("best", self.dash.metres)?;
            self.lay_ground(tick.world)
        }
    }

    fn status(&self) -> Dash {
        self.dash
    }

    fn bindings(&self) -> Bindings {
        let pedals = [PadAxis::LeftTrigger, PadAxis::RightTrigger];
        let brake = TouchControl::button("-gas", "Brake");
        Bindings::new()
            .pair("gas", Key::Left, Key::Right)
            .pair("gas", pedals[0], pedals[1])
            .axis("gas", PadAxis::LeftX)
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
            .touch(TouchControl::button("gas", "Gas").size(PEDAL))
            .touch(brake.size(PEDAL).corner(Corner::BottomLeft))
            .touch(TouchControl::pause("pause"))
    }
}

impl Hill {
    pub(crate) fn new() -> Result<(World, Self)> {
        let mut world = World::new();
        let part = |body: Body, x, y: f32| body.at(x, y + 1.0).layers(CAR, !CAR);
        let side = [[-1.5, -0.3], [1.5, -0.3], [1.6, 0.1], [0.6, 0.4]];
        let hull = Shape::polygon(side.into_iter().chain([[-1.6, 0.3]]).map(Vec2::from));
        let cage = Shape::chain([(-1.3, 0.3), (-0.9, 1.0), (-0.7, 0.3)].map(Vec2::from));
        let paint = Fill::linear(Vec2::Y * 0.3, Vec2::NEG_Y, [(0.0, RED), (1.0, INK)]);
        let look = line(cage, 0.1, INK).with(Look::fill(hull.clone(), paint));
        let look = look.with(line(hull.clone(), 0.05, INK)).z(1);
        let car = part(Body::dynamic(hull), 0.0, 0.0).look(look);
        let car = world.spawn(car.density(120.0))?;

        let mut wheels = Vec::new();
        for x in [-1.1, 1.1] {
            let look = disc(WHEEL, INK).with(disc(0.27, Color::hex(0xd8dce6)));
            let look = look.with(Look::shape(Shape::rect(0.56, 0.09), INK)).z(2);
            let wheel = part(Body::dynamic(Shape::circle(WHEEL)), x, -0.5).look(look);
            let wheel = world.spawn(wheel.density(35.0).friction(1.8))?;
            let axle = Joint::wheel(car, wheel, vec2(x, 0.5), Vec2::Y, 12_000.0, 1100.0);
            wheels.push((wheel, world.join(axle.limits(-0.15, 0.3))?));
        }

        // Each limb hangs from an earlier one, by a hinge that gives a little each way.
        let [hip, neck, elbow, hand] = [(-0.3, 0.2), (-0.3, 0.85), (0.05, 0.55), (0.4, 0.7)];
        let (knee, foot, crown) = ((0.2, 0.25), (0.6, -0.05), (-0.25, 1.25));
        let (mut limbs, mut belts) = (vec![car], Vec::new());
        for (parent, from, to, radius, give, color) in [
            (0, hip, neck, 0.17, 0.3, Color::hex(0x2f6fd0)),
            (1, neck, crown, 0.22, 0.4, SKIN),
            (1, neck, elbow, 0.08, 2.0, Color::hex(0x5b93e8)),
            (3, elbow, hand, 0.07, 1.2, SKIN),
            (1, hip, knee, 0.11, 0.3, INK),
            (5, knee, foot, 0.09, 0.3, INK),
        ] {
            let [from, to] = [from, to].map(Vec2::from);
            let (middle, along) = (from.midpoint(to), to - from);
            let shape = Shape::capsule(along.length() - radius * 1.6, radius);
            let mut look = Look::shape(shape.clone(), color);
            if limbs.len() == 2 {
                let helmet = disc(0.23, GOLD).at(vec2(-0.06, 0.09));
                look = look.with(helmet).with(disc(0.04, INK).at(vec2(0.17, 0.0)));
            }
            let limb = part(Body::dynamic(shape), middle.x, middle.y).look(look);
            let limb = limb.density(50.0).angle((-along.perp()).to_angle());
            let limb = world.spawn(limb.angular_damping(2.0))?;
            let hinge = Joint::revolute(limbs[parent], limb, from + Vec2::Y);
            let hinge = world.join(hinge.limits(-give, give).motor_to(0.0, 2.0, 60.0 * radius))?;
            belts.extend((parent == 0).then_some(hinge));
            limbs.push(limb);
        }
        belts.push(world.join(Joint::revolute(car, limbs[4], Vec2::from(hand) + Vec2::Y))?);

        let camera = Camera::fit(Rect::centered(Vec2::ZERO, 13.0 * VIEW)).follow(car);
        world.set_camera(camera.ease(ms(350)).look_ahead(ms(650)))?;
        let soil = Image::from_fn(24, 24, |_, _| {
            let grain = world.rng().range(0.0..1.0);
            Color::hex(0x6e4a32).lerp(Color::hex(0x98704c), grain * grain * grain)
        })?;
        let mut rng = world.rng().clone();
        let engine = |t: f32| (t * 40.0).fract().powi(3) - 0.25 + (t * 80.0 * TAU).sin() / 3.0;
        let crack = |t: f32| rng.range(-1.0..1.0) * (1.0 - t / 0.3).powi(4);
        let mut game = Self {
            car,
            head: limbs[2],
            wheels,
            belts,
            chunks: VecDeque::new(),
            hinge: None,
            soil: Fill::image(&soil, Vec2::splat(4.0)).anchored(true),
            sounds: [
                Sound::from_fn(ms(200), engine)?,
                Sound::from_fn(ms(300), crack)?,
                Sound::from_fn(ms(300), |t| (t * (4e3 + 8e3 * t)).sin() * (0.3 - t))?,
            ],
            engine: None,
            stopped: Duration::ZERO,
            dash: Dash::default(),
        };
        game.lay_ground(&mut world)?;
        Ok((world, game))
    }

    fn meet_things(&mut self, tick: &mut Tick) -> Result<()> {
        let [_, crack, chime] = &self.sounds;
        let chips = Particles::new(ms(900)).speed(1.0..6.0).sizes([0.2, 0.05]);
        let chips = |color| chips.clone().gravity(Vec2::Y * -9.0).colors([color]);
        for contact in tick.contacts.iter().filter(|contact| contact.began) {
            let is_fuel = |id: &BodyId| tick.world.body(*id).is_ok_and(|it| it.tag() == FUEL);
            if let Some(can) = contact.other(self.car).filter(is_fuel) {
                let place = tick.world.body(can)?.position();
                tick.world.burst(&chips(GOLD), place, 40)?;
                tick.world.remove(can)?;
                tick.play(chime);
                self.dash.fuel_used = 0.0;
            } else if contact.other(self.head).is_some() && !contact.sensor {
                self.dash.end = Some(End::Crashed);
                for belt in self.belts.drain(..) {
                    tick.world.unjoin(belt)?;
                }
            }
        }
        // Weight wears a bridge out, so a slow car falls through.
        if let Some((hinge, strength)) = &mut self.hinge
            && let Ok(load) = tick.world.joint(*hinge).map(|it| it.force().length())
        {
            *strength = (*strength - (load - 8e3).max(0.0) / 4.0).max(1.0);
            tick.world.set_break_load(*hinge, Some(*strength), None)?;
        }
        for broken in tick.broken {
            tick.world.burst(&chips(WOOD), broken.point, 30)?;
            tick.play(crack).at(broken.point).volume(0.7);
            // The wreck must not trap the car.
            let planks = tick.world.bodies().filter(|body| body.tag() == PLANK);
            for plank in Vec::from_iter(planks.map(|body| body.id())) {
                tick.world.body_mut(plank)?.set_layers(CAR, !CAR);
            }
        }
        if let Some(hit) = tick.impacts(5.0).first() {
            tick.world.shake(hit.speed / 50.0, ms(300))?;
            tick.play(crack).pitch(0.15).volume(hit.speed / 15.0);
            tick.rumble(Player::ONE, hit.speed / 12.0, ms(150));
        }
        Ok(())
    }

    fn drive(&mut self, tick: &mut Tick) -> Result<()> {
        let (dash, car) = (&mut self.dash, tick.world.body(self.car)?);
        let (speed, x) = (car.velocity().length(), f64::from(car.position().x));
        dash.metres = dash.metres.max((x + tick.world.origin()[0]) as u32);
        dash.fuel_used = (dash.fuel_used + tick.dt.as_secs_f32() / TANK_SECONDS).min(1.0);
        let is_dry = dash.fuel_used == 1.0;
        let is_stranded = is_dry && speed < 1.0;
        dash.end = dash.end.or(is_stranded.then_some(End::OutOfFuel));
        self.stopped += tick.dt * u32::from(dash.end.is_some());
        let runs = f32::from(!is_dry && dash.end.is_none());
        let gas = tick.input.action("gas")?.value * runs;

        let dust = Particles::new(ms(900)).speed(1.0..4.0).spread(0.9);
        let dust = dust.drag(3.0).sizes([0.15, 0.7]);
        let dust = dust.colors([SKIN.with_alpha(130), Color::TRANSPARENT]);
        let mut is_flying = true;
        for (wheel, axle) in &self.wheels {
            let (wanted, torque) = (-TOP_SPIN * gas.signum(), 520.0 * gas.abs());
            tick.world.set_motor(*axle, wanted, torque)?;
            let spin = tick.world.joint(*axle)?.spin();
            dash.revs += ((spin.abs() / TOP_SPIN).min(1.0) - dash.revs) * 0.1;
            let ground = tick.world.body(*wheel)?.touches().find(|it| !it.sensor);
            if let Some(ground) = ground {
                let back = Pose::new(ground.point, PI / 2.0 - spin.signum());
                tick.world.stream(&dust, back, spin.abs() * 3.0)?;
                is_flying = false;
            }
        }
        let tip = 900.0 * gas * f32::from(is_flying);
        tick.world.body_mut(self.car)?.apply_torque(tip);

        let start = || tick.play(&self.sounds[0]).looped(true).id();
        let engine = *self.engine.get_or_insert_with(start);
        let engine = tick.voice(engine).pitch(0.8 + 2.4 * dash.revs);
        engine.fade_to(runs * (0.2 + 0.15 * gas.abs()), ms(150));
        let mut camera = tick.world.camera();
        camera.size = (12.0 + 0.3 * speed) * VIEW;
        tick.world.set_camera(camera)
    }

    /// Keeps terrain around the car, and the origin near it.
    fn lay_ground(&mut self, world: &mut World) -> Result<()> {
        let x = world.body(self.car)?.position().x;
        let here = ((f64::from(x) + world.origin()[0]) / CHUNK).floor() as i64;
        if x > 512.0 {
            world.shift_origin(vec2(512.0, 0.0))?;
        }
        while let Some((_, bodies)) = self.chunks.pop_front_if(|(index, _)| *index < here - 3) {
            // A can of fuel may have been taken.
            bodies.into_iter().for_each(|body| _ = world.remove(body));
        }
        for index in self.chunks.back().map_or(-2, |(last, _)| last + 1)..here + 3 {
            let bodies = self.chunk(world, index)?;
            self.chunks.push_back((index, bodies));
        }
        // A wind keeps the car from backing off the oldest piece.
        let edge = self.chunks[0].0 as f64 * CHUNK - world.origin()[0];
        if f64::from(x) < edge + CHUNK {
            world.body_mut(self.car)?.apply_force(Vec2::X * 6000.0);
        }
        Ok(())
    }

    fn chunk(&mut self, world: &mut World, index: i64) -> Result<Vec<BodyId>> {
        let start = index as f64 * CHUNK;
        let corner = vec2((start - world.origin()[0]) as f32, 0.0);
        let level = |x: f32| vec2(x, height(start + f64::from(x)));
        let has_bridge = index % 6 == 2;
        let points = Vec::from_iter((0..=64_u8).map(|step| {
            let x = f32::from(step) / 2.0;
            let across = ((x - 16.0) / 8.0).clamp(-1.0, 1.0);
            level(x) - Vec2::Y * 2.2 * (1.0 - across * across).powi(2) * f32::from(has_bridge)
        }));
        let bottom = [vec2(CHUNK as f32, -60.0), vec2(0.0, -60.0)];
        let earth = Shape::polygon(points.iter().copied().chain(bottom));
        let surface = Shape::chain(points);
        let grass = line(surface.clone(), 0.4, Color::hex(0x58b84a)).at(vec2(0.0, -0.19));
        let look = Look::fill(earth, &self.soil).with(grass);
        let ground = world.spawn(Body::fixed(surface).pose(corner).look(look).friction(1.0))?;
        let mut bodies = vec![ground];
        if index % 6 == 4 {
            let can = Look::shape(Shape::rect(0.7, 0.9), RED).with(disc(0.2, GOLD));
            let glow = Fill::radial(Vec2::ZERO, 1.3, [(0.0, GOLD), (1.0, Color::TRANSPARENT)]);
            let look = Look::fill(Shape::circle(1.3), glow).with(can);
            let can = Body::fixed(Shape::rect(1.0, 12.0)).sensor(true).tag(FUEL);
            bodies.push(world.spawn(can.pose(corner + level(8.0) + Vec2::Y).look(look))?);
        }
        if has_bridge {
            let [left, right] = [8.0, 24.0].map(|x| corner + level(x) - Vec2::Y * 0.1);
            let pin = |at: f32| left.lerp(right, at / 10.0) - Vec2::Y * at * (10.0 - at) / 32.0;
            for at in (0..=10_u8).map(f32::from) {
                let (last, along) = (bodies[bodies.len() - 1], pin(at + 1.0) - pin(at));
                let plank = Body::dynamic(Shape::capsule(along.length() - 0.2, 0.1)).color(WOOD);
                let plank = plank.pose(Pose::new(pin(at) + along / 2.0, along.perp().to_angle()));
                let plank = plank.density(60.0).linear_damping(1.0).tag(PLANK);
                let plank = plank.layers(Layers::DEFAULT, CAR);
                let next = if at < 10.0 {
                    world.spawn(plank)?
                } else {
                    ground
                };
                let hinge = world.join(Joint::revolute(last, next, pin(at)))?;
                self.hinge = (at == 5.0).then_some((hinge, 250e3)).or(self.hinge);
                bodies.extend((next != ground).then_some(next));
            }
        }
        Ok(bodies)
    }
}

/// The ground at `x` metres from the start. It is level there, and gets rougher for 2 km.
fn height(x: f64) -> f32 {
    let rough = (x / 60.0).clamp(0.0, 1.0).powi(2) * (0.6 + (x / 5000.0).min(0.4));
    rough as f32 * (5.0 * wave(x, 173.0) + 1.9 * wave(x, 47.0) + 0.5 * wave(x, 17.3))
}

pub(crate) fn wave(x: f64, length: f64) -> f32 {
    portable::sin((x / length).fract() as f32 * TAU)
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn disc(radius: f32, color: Color) -> Look {
    Look::shape(Shape::circle(radius), color)
}

fn line(shape: Shape, width: f32, color: Color) -> Look {
    Look::outline(shape, &Stroke::new(width, color))
}

pub(crate) fn draw(frame: &Frame<Hill>, ui: &mut Ui) -> Result<()> {
    let (view, behind) = (frame.view().visible(), frame.behind());
    let (eye, size) = (view.center(), view.size());
    let sky = [(0.0, Color::hex(0x4f9de8)), (1.0, Color::hex(0xffe9c4))];
    let sky = Fill::linear(Vec2::Y * size / 2.0, Vec2::NEG_Y * size / 4.0, sky);
    behind.fill(&Shape::rect(size.x + 1.0, size.y + 1.0), eye, sky);
    for (pace, top, color) in [(0.15, 0.5, 0xa3b4d8), (0.35, -1.5, 0x7fae9f)] {
        let scrolled = (f64::from(eye.x) + frame.origin()[0]) * pace + 99.0 / pace;
        let ridge = (-40..=40).map(|step| {
            let x = scrolled.floor() + f64::from(step);
            vec2(
                (x - scrolled) as f32,
                top + 1.4 * wave(x, 19.0) + 0.5 * wave(x, 6.7),
            )
        });
        let ridge = Shape::polygon(ridge.chain([vec2(40.0, -40.0), vec2(-40.0, -40.0)]));
        behind.shape(&ridge, eye, Color::hex(color));
    }

    let (dash, screen) = (frame.status(), frame.screen());
    let best = frame.saved("best").number().unwrap_or(0.0);
    let score = format!("{} m\nbest {best} m", dash.metres);
    screen.text(&score, vec2(20.0, 14.0), &TextStyle::new(26.0, INK));
    let dials = [
        (70.0, "FUEL", 1.0 - dash.fuel_used, GOLD),
        (170.0, "REVS", dash.revs, RED),
    ];
    // On a touch screen the corner has the pause button, and an upright one has no room beside that.
    let corner = match (frame.uses_touch(), frame.size().x < 500.0) {
        (false, _) => Vec2::ZERO,
        (true, false) => vec2(-50.0, 0.0),
        (true, true) => vec2(14.0, 60.0),
    };
    for (x, name, share, color) in dials {
        let at = corner + vec2(frame.size().x - x, 60.0);
        screen.shape(&Shape::circle(46.0), at, INK.with_alpha(200));
        screen.arc(at, 35.0, 2.4..2.4 + 4.6 * share, &Stroke::new(9.0, color));
        let style = TextStyle::new(16.0, Color::WHITE).align(Align::Center);
        screen.text(name, at - Vec2::Y * 8.0, &style);
    }
    if !frame.uses_touch() {
        let help = frame.help(Player::ONE, "{gas} drives, {-gas} brakes, {pause} pauses")?;
        let style = TextStyle::new(16.0, Color::WHITE).outline(1.5, INK);
        screen.text(&help, vec2(20.0, frame.size().y - 28.0), &style);
    }
    if !frame.settings().paused {
        return Ok(());
    }
    let title = match dash.end {
        None => "Hill",
        Some(End::Crashed) => "Ouch!",
        Some(End::OutOfFuel) => "Out of fuel",
    };
    ui.show(frame, title, |menu| {
        if dash.end.is_none() && (menu.button("Drive") || menu.back()) {
            frame.control(Control::Paused(false))?;
        }
        if dash.fuel_used > 0.0 && menu.button("Start again") {
            frame.command("again", ())?;
        }
        menu.volume("Volume", Bus::Master)?;
        if !frame.uses_touch() {
            menu.rebind("Gas", Player::ONE, "gas")?;
            menu.rebind("Brake", Player::ONE, "-gas")?;
            menu.reset_bindings("Default keys");
        }
        if menu.button("Quit") {
            frame.control(Control::Quit)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Holds `speed` with a pad's stick, and levels the car in the air.
    fn steer(run: &mut Simulation<Hill>, speed: f32) -> Result<()> {
        let car = run.world().body(run.game().car)?;
        let x = f64::from(car.position().x) + run.world().origin()[0];
        let tilt = car.angle() - (height(x + 4.0) - height(x)) / 4.0 + 0.3 * car.spin();
        let gas =
            (speed - car.velocity().x).clamp(-0.7, 0.9) - 3.0 * (tilt - tilt.clamp(-0.3, 0.3));
        run.step(&[InputEvent::PadAxis(Player::ONE, PadAxis::LeftX, gas)])
    }

    #[test]
    fn the_car_drives_20_km_and_its_position_keeps_pace_with_its_speed() -> Result<()> {
        let (world, game) = Hill::new()?;
        let (mut run, mut covered) = (Simulation::new(world, game), 0.0);
        while run.game().dash.metres < 20_000 {
            steer(&mut run, 9.0)?;
            let (dash, car) = (run.game().dash, run.world().body(run.game().car)?);
            covered += f64::from(car.velocity().x) / 60.0;
            assert_eq!(dash.end, None, "at {} m", dash.metres);
            assert!(car.position().length() < 600.0 && run.world().body_count() < 50);
        }
        assert!((covered - 20_000.0).abs() < 20.0, "{covered}");
        Ok(())
    }

    #[test]
    fn the_record_is_saved_while_the_car_drives_and_an_upright_screen_shows_the_car() -> Result<()>
    {
        let (world, game) = Hill::new()?;
        let mut run = Simulation::new(world, game);
        while run.game().dash.metres < 400 && run.game().dash.end.is_none() {
            steer(&mut run, 14.0)?;
            let (car, sample) = (run.game().car, run.sample());
            let place = sample.body(car).expect("it is never removed").pose.position;
            let across = sample.viewport(390, 844).to_screen(place).x;
            assert!((20.0..370.0).contains(&across), "{across} at {place}");
        }
        let metres = f64::from(run.game().dash.metres);
        assert!(metres > 100.0 && run.saved("best").number() == Some(metres));
        Ok(())
    }

    #[test]
    fn a_slow_car_breaks_the_bridge_runs_dry_and_its_distance_is_saved() -> Result<()> {
        let (world, game) = Hill::new()?;
        let mut run = Simulation::new(world, game);
        let whole = run.world().joints().count();
        while run.world().joints().count() == whole && run.ticks() < 60 * 30 {
            steer(&mut run, 3.0)?;
        }
        let metres = run.game().dash.metres;
        assert!((74..84).contains(&metres), "it broke at {metres} m");
        (0..60 * 30).try_for_each(|_| steer(&mut run, 0.0))?;
        assert_eq!(run.game().dash.end, Some(End::OutOfFuel));
        assert!(run.saved("best").number() > Some(70.0));
        Ok(())
    }
}
