//! A skinned menu, and a game of several screens: title, level select, play and results. The game is
//! the smallest there is: keep the ball in the air.
//!
//! The drawing code owns the screens. It starts a round with a command, and a cue tells it of the end.

use std::f32::consts::TAU;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Anchor, Bindings, Bus, Font, Menu, PadButton, Panel, Player, Result};
use tickframe::{Setup, Sound, Store, Style, TouchControl, Transition, Ui};

/// Each level's name, and its gravity.
const LEVELS: [(&str, f32); 3] = [("Mars", 3.7), ("Earth", 9.8), ("Jupiter", 24.8)];

const SKY: Color = Color::hex(0x9fd3e6);
const INK: Color = Color::hex(0x2b1d2e);
const WOOD: Color = Color::hex(0x5c3a32);
const CREAM: Color = Color::hex(0xfff1d6);
const GOLD: Color = Color::hex(0xffc94a);

/// Twice the font's design size, so that it is sharp.
const EM: f32 = 16.0;
const SLIDE: Duration = Duration::from_millis(350);

fn main() -> Result<()> {
    let (world, game) = Juggle::new(0)?;
    let mut screens = Screens::new()?;
    App::new(world)
        .title("Juggle")
        .store(Store::open("tickframe-juggle")?)
        .options(RunOptions::new().control(Control::Paused(true)))
        .run(Setup::new(game).worker(), |frame| screens.draw(frame))
}

// The screens

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Title,
    Options,
    Levels,
    /// Both have the level's index.
    Play(usize),
    Results(usize),
}

struct Screens {
    transition: Transition<Screen>,
    ui: Ui,
    logo: Sprite,
}

impl Screens {
    fn new() -> Result<Self> {
        let mut ui = Ui::new();
        ui.style = skin()?;
        Ok(Self {
            transition: Transition::fade(Screen::Title, Duration::from_millis(400)).color(INK),
            ui,
            logo: ball_picture()?,
        })
    }

    fn draw(&mut self, frame: &Frame<Juggle>) -> Result<()> {
        match *self.transition.current() {
            Screen::Title => self.title(frame)?,
            Screen::Options => self.options(frame)?,
            Screen::Levels => self.levels(frame)?,
            Screen::Play(level) => self.play(frame, level)?,
            Screen::Results(level) => self.results(frame, level)?,
        }
        if self.transition.draw(frame) {
            self.enter(frame)?;
        }
        Ok(())
    }

    /// Runs once for each change of screen, while the picture is covered.
    fn enter(&self, frame: &Frame<Juggle>) -> Result<()> {
        if let Screen::Play(level) = *self.transition.current() {
            frame.command("start", level as u32)?;
            frame.control(Control::Paused(false))
        } else {
            frame.control(Control::Paused(true))
        }
    }

    fn title(&mut self, frame: &Frame<Juggle>) -> Result<()> {
        let panel = Panel::new("Juggle").slide_in(Anchor::Top, SLIDE);
        self.ui.show(frame, panel, |menu| {
            menu.sprite(&self.logo, Vec2::splat(96.0));
            if menu.button("Choose a level") {
                self.transition.go_to(Screen::Levels);
            }
            if menu.button("Options") {
                self.transition.go_to(Screen::Options);
            }
            if menu.button("Quit") {
                frame.control(Control::Quit)?;
            }
            Ok(())
        })
    }

    fn options(&mut self, frame: &Frame<Juggle>) -> Result<()> {
        self.ui.show(frame, "Options", |menu| {
            settings(frame, menu)?;
            if menu.button("Back") || menu.back() {
                self.transition.go_to(Screen::Title);
            }
            Ok(())
        })
    }

    fn levels(&mut self, frame: &Frame<Juggle>) -> Result<()> {
        let panel = Panel::new("Levels").slide_in(Anchor::Right, SLIDE);
        self.ui.show(frame, panel, |menu| {
            for (level, (name, _)) in LEVELS.into_iter().enumerate() {
                if menu.button(&format!("{name}, best {}", best_score(frame, level))) {
                    self.transition.go_to(Screen::Play(level));
                }
            }
            if menu.button("Back") || menu.back() {
                self.transition.go_to(Screen::Title);
            }
            Ok(())
        })
    }

    fn play(&mut self, frame: &Frame<Juggle>, level: usize) -> Result<()> {
        let writing = |em: f32| TextStyle::em(em, INK).font(&self.ui.style.font);
        let (screen, score) = (frame.screen(), frame.status().to_string());
        let help = if frame.uses_touch() {
            "Kick the ball as it falls".to_owned()
        } else {
            frame.help(Player::ONE, "{kick} kicks a falling ball\n{pause} pauses")?
        };
        screen.text(&score, vec2(16.0, 8.0), &writing(3.0 * EM));
        screen.text(&help, vec2(16.0, 72.0), &writing(EM));

        if frame.cues().contains(&Dropped) {
            self.transition.go_to(Screen::Results(level));
        }
        if frame.settings().paused {
            self.pause_menu(frame)
        } else if frame.input().action("pause")?.pressed {
            frame.control(Control::Paused(true))
        } else {
            Ok(())
        }
    }

    fn pause_menu(&mut self, frame: &Frame<Juggle>) -> Result<()> {
        let panel = Panel::new("Paused").slide_in(Anchor::Bottom, SLIDE);
        self.ui.show(frame, panel, |menu| {
            if menu.button("Resume") || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            settings(frame, menu)?;
            if menu.button("Give up") {
                self.transition.go_to(Screen::Levels);
            }
            Ok(())
        })
    }

    fn results(&mut self, frame: &Frame<Juggle>, level: usize) -> Result<()> {
        let panel = Panel::new("Dropped!").slide_in(Anchor::Top, SLIDE);
        self.ui.show(frame, panel, |menu| {
            let (score, best) = (frame.status(), best_score(frame, level));
            menu.label(format!("Score {score}, best {best}"));
            if menu.button("Again") {
                self.transition.go_to(Screen::Play(level));
            }
            if menu.button("Levels") || menu.back() {
                self.transition.go_to(Screen::Levels);
            }
            Ok(())
        })
    }
}

/// The rows that the options and the pause menu share.
fn settings(frame: &Frame<Juggle>, menu: &mut Menu<Juggle>) -> Result<()> {
    menu.volume("Volume", Bus::Master)?;
    if !frame.uses_touch() {
        menu.rebind("Kick", Player::ONE, "kick")?;
        menu.reset_bindings("Default keys");
    }
    Ok(())
}

fn best_score(frame: &Frame<Juggle>, level: usize) -> f64 {
    frame.saved(&score_name(level)).number().unwrap_or(0.0)
}

fn score_name(level: usize) -> String {
    format!("best.{}", LEVELS[level].0)
}

// The skin. A larger game would load these pictures and sounds from files.

fn skin() -> Result<Style> {
    let mut style = Style::default();
    style.font = Font::from_bytes(include_bytes!("../assets/platformer/pixel.ttf"))?;
    style.text_em = Some(EM);
    (style.text, style.accent, style.panel) = (CREAM, GOLD, INK);
    style.corner = 0.0;
    style.panel_sprite = Some(plate(WOOD, INK, Relief::Raised)?);
    style.widget_sprite = Some(plate(Color::hex(0x8a5a44), INK, Relief::Raised)?);
    style.focused_sprite = Some(plate(Color::hex(0xa8643c), GOLD, Relief::Raised)?);
    style.pressed_sprite = Some(plate(Color::hex(0x7a4428), GOLD, Relief::Sunken)?);
    (style.panel_padding, style.widget_padding) = (4.0, 2.0);
    style.focus_sound = Some(beep(660.0, 30)?);
    style.press_sound = Some(beep(990.0, 80)?);
    Ok(style)
}

#[derive(Clone, Copy, PartialEq)]
enum Relief {
    Raised,
    Sunken,
}

/// A bevelled plate of 5 by 5 pixels. Its outer two rings keep their size, and its middle stretches.
fn plate(face: Color, edge: Color, relief: Relief) -> Result<Sprite> {
    let image = Image::from_fn(5, 5, |x, y| {
        let (from_side, from_end) = (x.min(4 - x), y.min(4 - y));
        let is_lit = (x + y < 4) == (relief == Relief::Raised);
        match (from_side, from_end) {
            (0, 0) => Color::TRANSPARENT,
            (0, _) | (_, 0) => edge,
            (2, 2) => face,
            _ => face.lerp(if is_lit { CREAM } else { INK }, 0.3),
        }
    })?;
    Ok(Sprite::new(&image)
        .sampling(Sampling::Nearest)
        .nine_slice([2; 4], 2.0))
}

fn ball_picture() -> Result<Sprite> {
    let image = Image::from_fn(16, 16, |x, y| {
        let place = vec2(x as f32, y as f32) - 7.5;
        match place.length() {
            8.0.. => Color::TRANSPARENT,
            7.0.. => INK,
            _ if place.x * place.y > 0.0 => GOLD,
            _ => CREAM,
        }
    })?;
    Ok(Sprite::new(&image).sampling(Sampling::Nearest))
}

/// A tone that dies away.
fn beep(hz: f32, milliseconds: u64) -> Result<Sound> {
    let length = Duration::from_millis(milliseconds);
    Sound::from_fn(length, |time| {
        let loudness = 0.3 * (1.0 - time / length.as_secs_f32());
        loudness * (TAU * hz * time).sin()
    })
}

// The game

/// The cue for the end of a round.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Dropped;

struct Juggle {
    level: usize,
    ball: BodyId,
    kicks: u32,
    is_over: bool,
    thump: Sound,
}

impl Juggle {
    fn new(level: usize) -> Result<(World, Self)> {
        let mut world = World::new();
        world.set_background(SKY);
        world.set_gravity(vec2(0.0, -LEVELS[level].1))?;
        world.set_camera(Camera::new(vec2(0.0, 4.0), 10.0))?;
        world.spawn(
            Body::fixed(Shape::rect(60.0, 2.0))
                .at(0.0, -1.0)
                .color(WOOD),
        )?;
        let ball = Body::dynamic(Shape::circle(0.5))
            .at(0.0, 5.0)
            .velocity(0.0, 5.0);
        let game = Self {
            level,
            ball: world.spawn(ball.look(Look::sprite(ball_picture()?)))?,
            kicks: 0,
            is_over: false,
            thump: beep(190.0, 100)?,
        };
        Ok((world, game))
    }
}

impl Game for Juggle {
    type Status = u32;
    type Cue = Dropped;

    fn tick(&mut self, tick: &mut Tick<Dropped>) -> Result<()> {
        if let Some(level) = tick.input.command("start").and_then(|it| it.number()) {
            (*tick.world, *self) = Self::new(level as usize)?;
            return Ok(());
        }
        if self.is_over {
            return Ok(());
        }
        let is_falling = tick.world.body(self.ball)?.velocity().y < 0.0;
        if tick.contacts.iter().any(|contact| contact.began) {
            self.is_over = true;
            tick.emit(Dropped);
        } else if is_falling && tick.input.action("kick")?.pressed {
            tick.world.body_mut(self.ball)?.set_velocity(vec2(0.0, 5.0));
            tick.play(&self.thump);
            self.kicks += 1;
            tick.save_best(&score_name(self.level), self.kicks)?;
        }
        Ok(())
    }

    fn status(&self) -> u32 {
        self.kicks
    }

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("kick", Key::Space)
            .bind("kick", PadButton::South)
            .bind("pause", Key::Escape)
            .bind("pause", PadButton::Start)
            .touch(TouchControl::button("kick", "Kick").size(110.0))
            .touch(TouchControl::pause("pause"))
    }
}
