//! The order of an animation's frames, and how a game steers it.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Harness, Renderer, Result, Rewind};

use crate::support::stage;

const FRAME: Duration = Duration::from_millis(100);

/// Four frames, whose red is their index.
fn counter() -> Sprite {
    let image = Image::from_fn(4, 1, |x, _| Color::rgb(x as u8, 0, 255)).unwrap();
    let sheet = Sheet::new(&image, 1, 1).unwrap();
    sheet.animation(0..4, FRAME).unwrap().size(100.0, 100.0)
}

/// The frame in the middle of each of twelve frame times, and `.` where it has ended.
fn played(sprite: &Sprite) -> String {
    let views = (0..12).map(|index| sprite.view(FRAME * index + FRAME / 2));
    let mark = |has_ended: bool| if has_ended { "." } else { "" };
    String::from_iter(views.map(|it| format!("{}{}", it.frame, mark(it.has_ended))))
}

#[test]
fn frames_run_forwards_backwards_or_both_ways_and_loop_or_end() {
    assert_eq!(played(&counter()), "012301230123");
    assert_eq!(played(&counter().reversed()), "321032103210");
    assert_eq!(played(&counter().ping_pong()), "012321012321");
    assert_eq!(played(&counter().ping_pong().reversed()), "321012321012");
    assert_eq!(played(&counter().once()), "01233.3.3.3.3.3.3.3.");
    assert_eq!(played(&counter().once().ping_pong()), "01232100.0.0.0.0.");
    assert_eq!(played(&counter().frame_duration(3 * FRAME)), "000111222333");
    assert_eq!(counter().ping_pong().duration(), 6 * FRAME);
    assert_eq!(counter().ping_pong().once().duration(), 7 * FRAME);
}

#[test]
fn each_frame_can_have_a_duration_of_its_own() {
    let frames = [1, 4, 0, 2].map(|count| (counter().still(FRAME * count), FRAME * count));
    assert_eq!(
        played(&Sprite::from_frames(frames).unwrap()),
        "011113301111"
    );
    let single = Sprite::from_frames([(counter(), 11 * FRAME)]).unwrap();
    assert_eq!(played(&single.once()), "000000000000.");
}

/// The body's frame after each tick of a tenth of a second. It must also be the one that is drawn.
fn steered(steer: impl Fn(u64, &mut tickframe::BodyMut<'_>)) -> String {
    let mut world = stage();
    let body = Body::fixed(Shape::circle(0.1)).look(Look::sprite(counter()));
    let id = world.spawn(body).unwrap();
    let (mut simulation, mut renderer) = (Simulation::new(world, ()), Renderer::new());
    let mut frames = String::new();
    for number in 0..10 {
        steer(number, &mut simulation.world_mut().body_mut(id).unwrap());
        // One tick more at first keeps the readings off the edges of the frames.
        for _ in 0..if number == 0 { 1 } else { 6 } {
            simulation.step(&[]).unwrap();
        }
        let frame = simulation
            .world()
            .body(id)
            .unwrap()
            .animation()
            .unwrap()
            .frame;
        let picture = renderer.screenshot(&simulation.sample(), 8, 8, |_| Ok(()));
        assert_eq!(usize::from(picture.unwrap().pixel(4, 4).unwrap().r), frame);
        frames += &frame.to_string();
    }
    frames
}

#[test]
fn an_animation_runs_on_when_it_is_flipped_tinted_or_moved_and_another_starts_anew() {
    let restyled = steered(|number, body| {
        let sprite = counter_like(body).flip_x(number % 2 == 0);
        let tint = Color::rgb(255, 255, 25 * number as u8);
        body.set_look(Look::sprite(sprite.tint(tint)).at(vec2(number as f32, 0.0)));
    });
    assert_eq!(restyled, "0123012301");
    let switched = steered(|number, body| {
        if number == 3 {
            let slower = counter_like(body).frame_duration(FRAME * 5 / 2);
            body.set_look(Look::sprite(slower));
        }
    });
    assert!(switched.starts_with("0120011"), "{switched}");
}

/// The sprite that `body` has, with the same image.
fn counter_like(body: &tickframe::BodyMut<'_>) -> Sprite {
    match &body.read().look().parts()[0].figure {
        tickframe::Figure::Sprite(sprite) => sprite.clone(),
        _ => panic!("the body has no sprite"),
    }
}

#[test]
fn a_game_pauses_speeds_up_and_restarts_an_animation() {
    let paused = steered(|number, body| {
        body.set_animation_speed(if (3..6).contains(&number) { 0.0 } else { 1.0 });
    });
    assert_eq!(paused, "0122223012");
    let faster = steered(|number, body| {
        body.set_animation_speed(if number < 2 { 1.0 } else { 2.0 });
    });
    assert_eq!(faster, "0131313131");
    let restarted = steered(|number, body| {
        if number == 4 {
            body.set_animation_speed(1.01).restart_animation();
        }
    });
    assert_eq!(restarted, "0123123012");
}

#[test]
fn a_speed_that_makes_no_sense_is_refused_by_name() {
    for speed in [-1.0, f32::NAN, 1e9] {
        let mut world = stage();
        let id = world.spawn(Body::fixed(Shape::circle(1.0))).unwrap();
        world.body_mut(id).unwrap().set_animation_speed(speed);
        let error = Simulation::new(world, ()).step(&[]).unwrap_err();
        assert!(error.to_string().contains("animation speed"), "{error}");
    }
}

#[test]
fn an_animation_on_a_canvas_runs_from_the_time_that_it_is_given() {
    let (mut simulation, sprite) = (Simulation::new(stage(), ()), counter().once());
    let mut frames = String::new();
    for _ in 0..9 {
        let picture = Renderer::new().screenshot(&simulation.sample(), 8, 8, |frame| {
            frame
                .screen()
                .since(FRAME * 5 / 2)
                .sprite(&sprite, Vec2::ZERO);
            Ok(())
        });
        frames += &picture.unwrap().pixel(4, 4).unwrap().r.to_string();
        (0..6).for_each(|_| simulation.step(&[]).unwrap());
    }
    assert_eq!(frames, "000012333");
}

/// Space swings a sword, faster each time. The body steps aside when a swing has ended.
#[derive(Clone)]
struct Swordsman(BodyId);

impl Game for Swordsman {
    type Status = ();
    type Cue = ();

    fn tick(&mut self, tick: &mut Tick<'_, ()>) -> Result<()> {
        let body = tick.world.body(self.0)?;
        let (speed, place) = (body.animation_speed(), body.position());
        let has_ended = body.animation().is_some_and(|it| it.has_ended);
        let mut body = tick.world.body_mut(self.0)?;
        if tick.input.pressed(Key::Space) {
            body.set_animation_speed(speed * 1.3).restart_animation();
        } else if has_ended {
            body.teleport(place + vec2(0.01, 0.0));
        }
        Ok(())
    }

    fn status(&self) {}
}

fn swordsman() -> Result<Simulation<Swordsman>> {
    let mut world = stage();
    let body = Body::kinematic(Shape::circle(0.1)).look(Look::sprite(counter().once()));
    let id = world.spawn(body)?;
    Ok(Simulation::new(world, Swordsman(id)))
}

fn swings(tick: u64) -> Vec<InputEvent> {
    match tick % 30 {
        10 => vec![InputEvent::KeyDown(Key::Space)],
        11 => vec![InputEvent::KeyUp(Key::Space)],
        _ => Vec::new(),
    }
}

#[test]
fn rules_that_read_an_animation_replay_and_rewind() -> Result<()> {
    tickframe::check_determinism(swordsman, 120, |game| swings(game.ticks()))?;

    let mut game = swordsman()?;
    game.set_rewind(Rewind::new());
    let state = |game: &Simulation<Swordsman>| {
        let body = game.world().body(game.game().0).unwrap();
        (
            body.position(),
            body.animation().unwrap().frame,
            body.animation_speed(),
        )
    };
    let mut states = Vec::new();
    for tick in 0..120 {
        states.push(state(&game));
        game.step(&swings(tick))?;
    }
    assert!(states[119].0.x > 0.1);
    for tick in [100, 15, 47, 75] {
        game.seek(tick)?;
        assert_eq!(state(&game), states[tick as usize]);
    }
    Ok(())
}

#[test]
fn a_world_whose_only_animation_is_paused_goes_idle() -> Result<()> {
    let ticks = |speed: f32| -> Result<u64> {
        let mut world = stage();
        let id = world.spawn(Body::fixed(Shape::circle(0.1)).look(Look::sprite(counter())))?;
        world.body_mut(id)?.set_animation_speed(speed);
        let mut harness = Harness::new(Simulation::new(world, ()), RunOptions::new().idle(true))?;
        harness.set_screen_size(8, 8)?;
        harness.play(Duration::from_secs(3), |_| Ok(()))?;
        Ok(harness.simulation().ticks())
    };
    assert!(ticks(1.0)? > 170 && ticks(0.0)? < 60);
    Ok(())
}
