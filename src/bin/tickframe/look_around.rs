//! The wheel or a pinch zooms, and a drag of empty space pans, so that a large scene or map can be
//! looked at closely.
//!
//! Offline a tick reads both itself. A room's ticks know no wheel and no screen, so there the frame
//! sends them as commands, and each player has a camera of their own.

use tickframe::prelude::*;
use tickframe::{Input, Player, Value, portable};

use crate::hand;

const ZOOM_A_NOTCH: f32 = 1.25;
/// The least and the most metres from the top of the view to its bottom.
const HEIGHTS: (f32, f32) = (0.01, 100_000.0);
/// The commands: how many metres the pointer was dragged, and how many notches the wheel turned.
const PAN: &str = "pan";
const ZOOM: &str = "zoom";
/// The command that gives an offline tick the size of the world's part of the screen.
const STAGE: &str = "stage";

#[derive(Clone, Debug, Default)]
pub struct LookAround {
    /// Where the pointer last was during a drag. Its place in the world moves with the camera, so
    /// this is on the screen.
    dragged_from: Option<Vec2>,
    /// In logical pixels, once a frame has sent it. Until then it is all of the screen.
    stage: Option<Vec2>,
}

impl LookAround {
    pub fn tick_offline(&mut self, tick: &mut Tick, can_pan: bool) {
        let (input, before) = (tick.input, tick.world.camera());
        self.stage = input.command(STAGE).and_then(Value::point).or(self.stage);
        let mut camera = before;
        if let Some(from) = self.dragged_from {
            let stage = self.stage.unwrap_or_else(|| input.screen_size());
            let metres_a_pixel = (camera.size / stage).max_element();
            camera = pan(
                camera,
                (input.screen_pointer() - from) * vec2(-1.0, 1.0) * metres_a_pixel,
            );
        }
        let is_panning =
            can_pan && input.button_held(Button::Left) && tick.world.grabbed().is_none();
        self.dragged_from = is_panning.then(|| input.screen_pointer());
        if notches(input) != 0.0 {
            camera = zoom(camera, notches(input), input.pointer());
        }
        if camera != before {
            // At the edge of the world's range the view just stays where it is.
            tick.world.set_camera(camera).ok();
        }
    }

    /// The frame's part offline, where the gallery may leave the world less than the screen.
    pub fn send_stage<G: Game>(frame: &Frame<G>) -> tickframe::Result<()> {
        let (input, stage) = (frame.input(), frame.view().area());
        let begins_drag =
            input.button_pressed(Button::Left) && stage.contains(input.screen_pointer());
        if begins_drag && !frame.settings().viewer {
            frame.command(STAGE, stage.size())?;
        }
        Ok(())
    }

    /// The frame's part in a room.
    pub fn send<G: Game>(&mut self, frame: &Frame<G>) -> tickframe::Result<()> {
        let input = frame.input();
        let now = input
            .button_held(Button::Left)
            .then(|| input.screen_pointer());
        if let Some((from, to)) = self.dragged_from.zip(now).filter(|(from, to)| from != to) {
            frame.command(PAN, (to - from) * vec2(-1.0, 1.0) / frame.view().scale())?;
        }
        self.dragged_from = now;
        if notches(input) != 0.0 {
            frame.command(ZOOM, notches(input))?;
        }
        Ok(())
    }
}

/// The tick's part in a room.
pub fn tick_online(tick: &mut Tick, player: Player, can_pan: bool) -> tickframe::Result<()> {
    let (input, is_panning) = (tick.input, can_pan && hand::tool(tick, player)?.held);
    for command in input.commands().iter().filter(|it| it.player == player) {
        let camera = tick.world.camera_of(player);
        let camera = match (&*command.name, &command.value) {
            (PAN, Value::Point(pulled)) if is_panning => pan(camera, *pulled),
            (ZOOM, Value::Number(notches)) => {
                zoom(camera, *notches as f32, input.pointer_of(player))
            }
            _ => continue,
        };
        tick.world.set_camera_for(player, camera).ok();
    }
    Ok(())
}

/// How far the wheel has turned. A pinch counts as the turn that zooms as much.
fn notches(input: &Input) -> f32 {
    input.wheel().y + portable::ln(input.pinch()) / portable::ln(ZOOM_A_NOTCH)
}

/// `pulled` is along the axes of the view.
fn pan(camera: Camera, pulled: Vec2) -> Camera {
    camera.pan(Vec2::from_angle(camera.angle).rotate(pulled))
}

fn zoom(camera: Camera, notches: f32, around: Vec2) -> Camera {
    let height = camera.size.y / portable::powf(ZOOM_A_NOTCH, notches);
    camera.zoom(camera.size.y / height.clamp(HEIGHTS.0, HEIGHTS.1), around)
}
