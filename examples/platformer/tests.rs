//! A bot plays the level.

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
        (7.7, 12.5),
        (12.5, 16.0),
        (18.7, 23.5),
        (24.5, 26.5),
        (26.5, 29.5),
        (29.0, 27.5),
        (28.0, 30.5),
        (33.5, 37.5),
    ];
    for (from, to) in route {
        player.run_to(from);
        player.jump_to(to);
    }
    player.run_to(40.0);
    player.steer(None, false, |me| me.at(|game| game.lift).x < 42.55);
    player.run_to(42.5);
    player.steer(None, false, |me| me.at(|game| game.lift).x > 56.4);
    player.jump_to(60.5);
    player.run_to(61.5);
    player.jump_to(66.5);
    player.run_to(69.5);
    let score = player.0.game().score;
    assert!(score.finished && score.coins >= 5);
    assert_eq!(score.deaths, 0);
}

#[test]
fn a_fall_into_a_pit_puts_the_hero_back_at_the_start() {
    let mut player = Bot::new();
    let start = player.hero();
    player.steer(Some(9.5), false, |me| me.0.game().score.deaths == 1);
    assert!(player.hero().distance(start) < 0.2);
}

#[test]
fn the_rewind_key_undoes_a_death_and_play_goes_on() -> Result<()> {
    let mut game = Bot::new().0;
    game.set_rewind(Rewind::new());
    let mut screen = Screen::new(game.game())?;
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
