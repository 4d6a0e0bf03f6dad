//! Each player's hand: the left button grabs and throws a body, and the right one adds more.

use tickframe::prelude::*;
use tickframe::{Action, Bindings, Player, Stroke};

use crate::theme;

const GRAB: &str = "grab";
const ADD: &str = "add";
/// A new body's radius, as a share of the view's height.
const SIZES: std::ops::Range<f32> = 0.015..0.03;
/// By seat.
const COLORS: [u32; 8] = [
    0x1f6feb, 0xd1242f, 0x1a7f37, 0xbf8700, 0x8250df, 0x0a8ea0, 0xbf3989, 0x57606a,
];

/// Where each player of a room points.
pub type Pointers = [Option<Vec2>; 8];

pub fn bindings() -> Bindings {
    Bindings::new()
        .bind(GRAB, Button::Left)
        .bind(ADD, Button::Right)
}

/// The left button of `player`, which counts as neither pressed nor held while it holds a body.
pub fn tool(tick: &Tick, player: Player) -> tickframe::Result<Action> {
    let mut action = tick.input.action_of(player, GRAB)?;
    let is_free = tick.world.grabbed_of(player).is_none();
    action.pressed &= is_free;
    action.held &= is_free;
    Ok(action)
}

/// What is out of the world's range is left undone, so that no click ends the run. In a sample,
/// new bodies get the gallery's look.
pub fn tick(tick: &mut Tick, player: Player, is_sample: bool) -> tickframe::Result<()> {
    let (input, is_running) = (tick.input, !tick.is_paused());
    let (grab, add) = (
        input.action_of(player, GRAB)?,
        input.action_of(player, ADD)?,
    );
    let (world, pointer) = (&mut *tick.world, input.pointer_of(player));
    let can_move = |id: &BodyId| {
        (world.body(*id)).is_ok_and(|it| it.body_type() == BodyType::Dynamic && !it.is_lost())
    };
    let picked = input.picked_of(player).filter(|_| grab.pressed);
    if let Some(body) = picked.filter(can_move) {
        world.grab_for(player, body, pointer).ok();
    }
    world.drag_for(player, pointer).ok();
    if !grab.held {
        world.release_for(player);
    }
    if add.pressed || (is_running && add.held) {
        add_body(world, player, pointer, is_sample).ok();
    }
    Ok(())
}

/// Adds a body if there is room, so that a held button pours them.
fn add_body(world: &mut World, player: Player, at: Vec2, is_sample: bool) -> tickframe::Result<()> {
    let radius = world.camera_of(player).size.y * world.rng().range(SIZES);
    let near = world.bodies_in(&Shape::circle(1.5 * radius), at, Filter::default())?;
    let is_solid = |id: BodyId| {
        let is_sensor = |collider: &Collider| collider.material().sensor;
        (world.body(id)).is_ok_and(|body| !body.colliders().iter().all(is_sensor))
    };
    if near.into_iter().any(is_solid) {
        return Ok(());
    }
    let shape = if world.rng().chance(0.5) {
        Shape::circle(radius)
    } else {
        Shape::rect(2.0 * radius, 1.6 * radius)
    };
    // Without damping a ball rolls for minutes, and keeps a pile awake.
    let mut body = Body::dynamic(shape.clone()).angular_damping(2.0).pose(at);
    if is_sample {
        body = body.look(theme::shaded(&shape, theme::color(world.body_count())));
    }
    world.spawn(body).map(drop)
}

/// A ring with its player's number for each hand but this machine's own, which is the pointer.
pub fn draw<G: Game>(frame: &Frame<G>, before: &Pointers, now: &Pointers) {
    for player in Player::all().filter(|player| !frame.local_players().any(|own| own == *player)) {
        let Some(to) = now[player.index()] else {
            continue;
        };
        let from = before[player.index()].unwrap_or(to);
        let at = frame.view().to_screen(from.lerp(to, frame.alpha()));
        let color = Color::hex(COLORS[player.index()]);
        frame.screen().shape(&Shape::circle(9.0), at, color);
        frame
            .screen()
            .outline(&Shape::circle(9.0), at, &Stroke::new(2.0, Color::WHITE));
        let style = TextStyle::new(14.0, Color::WHITE).align(Align::Center);
        frame
            .screen()
            .text(&player.to_string(), at - Vec2::Y * 7.0, &style);
    }
}
