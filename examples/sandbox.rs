//! A physics toy: spawn, drag, throw, delete and join bodies, running or paused, and save them.
//!
//! `cargo run --example sandbox [FILE]` saves to and opens `FILE`, or `sandbox.json`.

use std::f32::consts::TAU;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tickframe::prelude::*;
use tickframe::{Anchor, Bindings, Corner, Cursor, Player, Result, Setup, TouchControl, Ui};

const HELP: &str = "\
{use}: use the tool, or drag and throw a body  |  {delete}: delete a body, or pan  |  Wheel: zoom
{pause}: pause  |  {save}: save  |  {open}: open  |  {joints}: show joints and contacts  |  {quit}: quit";

const INK: Color = Color::hex(0x20242c);
const ACCENT: Color = Color::hex(0xd9480f);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Tool {
    Ball,
    Crate,
    Star,
    Ledge,
    Rope,
    Spring,
    Hinge,
    /// These two do what the right button does, for a screen that has none.
    Erase,
    Pan,
}

const TOOLS: [(Key, Tool); 9] = [
    (Key::Digit1, Tool::Ball),
    (Key::Digit2, Tool::Crate),
    (Key::Digit3, Tool::Star),
    (Key::Digit4, Tool::Ledge),
    (Key::Digit5, Tool::Rope),
    (Key::Digit6, Tool::Spring),
    (Key::Digit7, Tool::Hinge),
    (Key::Digit8, Tool::Erase),
    (Key::Digit9, Tool::Pan),
];

impl Tool {
    /// What it spawns, if anything.
    fn body(self) -> Option<Body> {
        let body = match self {
            Self::Ball => Body::dynamic(Shape::circle(0.5)).restitution(0.6),
            Self::Crate => Body::dynamic(Shape::rect(1.0, 1.0)),
            Self::Star => Body::dynamic(Shape::polygon((0..10).map(|corner| {
                let radius = if corner % 2 == 0 { 0.8 } else { 0.4 };
                Vec2::from_angle(TAU * corner as f32 / 10.0) * radius
            }))),
            Self::Ledge => Body::fixed(Shape::rect(3.0, 0.4)).color(Color::GRAY),
            Self::Rope | Self::Spring | Self::Hinge | Self::Erase | Self::Pan => return None,
        };
        Some(body.angular_damping(0.3))
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Ball | Self::Crate | Self::Star | Self::Ledge => "",
            Self::Rope | Self::Spring | Self::Hinge => "Pick two bodies to join them",
            Self::Erase => "Pick a body to delete it",
            Self::Pan => "Drag to pan, and pinch to zoom",
        }
    }
}

/// The part of the game that is drawn.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Panel {
    tool: Tool,
    /// The first end of a joint: a body, and a point in its own coordinates.
    first_end: Option<(BodyId, Vec2)>,
    pointer: Vec2,
    message: Arc<str>,
}

struct Sandbox {
    panel: Panel,
    path: PathBuf,
    /// While panning, where the pointer last was on the screen.
    panning_from: Option<Vec2>,
}

impl Game for Sandbox {
    type Status = Panel;
    type Cue = ();

    // Input runs a tick even during a pause, so editing needs no code of its own for that.
    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.action("pause")?.pressed {
            tick.control(Control::TogglePause)?;
        }
        if tick.input.action("quit")?.pressed {
            tick.quit();
        }
        let outcome = self
            .edit(tick)
            .and_then(|()| self.steer_camera(tick))
            .and_then(|()| self.save_or_open(tick));
        // Returning the error would end the run, and lose what the user has built.
        if let Err(error) = outcome {
            self.say(error.to_string());
        }
        Ok(())
    }

    fn status(&self) -> Panel {
        self.panel.clone()
    }

    fn bindings(&self) -> Bindings {
        Bindings::new()
            .bind("use", Button::Left)
            .bind("delete", Button::Right)
            .bind("pause", Key::Space)
            .bind("save", Key::S)
            .bind("open", Key::O)
            .bind("joints", Key::V)
            .bind("quit", Key::Escape)
            .touch(TouchControl::button("save", "Save").corner(Corner::TopLeft))
            .touch(TouchControl::button("open", "Open").corner(Corner::TopLeft))
            .touch(TouchControl::pause("pause"))
            .touch(TouchControl::button("joints", "Joints").corner(Corner::TopRight))
    }
}

impl Sandbox {
    fn new(path: PathBuf) -> Self {
        let panel = Panel {
            tool: Tool::Ball,
            first_end: None,
            pointer: Vec2::ZERO,
            message: Arc::default(),
        };
        Self {
            panel,
            path,
            panning_from: None,
        }
    }

    fn say(&mut self, message: impl Into<Arc<str>>) {
        self.panel.message = message.into();
    }

    fn edit(&mut self, tick: &mut Tick) -> Result<()> {
        let (world, input) = (&mut *tick.world, tick.input);
        let point = input.pointer();
        self.panel.pointer = point;
        let by_key = TOOLS.iter().find(|(key, _)| input.pressed(*key));
        let by_menu = input
            .command("tool")
            .and_then(|index| TOOLS.get(index.whole()? as usize));
        if let Some(&(_, tool)) = by_key.or(by_menu) {
            self.panel.tool = tool;
            self.panel.first_end = None;
            self.say(tool.advice());
        }

        if input.action("use")?.pressed {
            match (self.panel.tool.body(), input.picked()) {
                _ if self.panel.tool == Tool::Pan => {
                    self.panning_from = Some(input.screen_pointer())
                }
                (_, Some(body)) if self.panel.tool == Tool::Erase => world.remove(body)?,
                (Some(_), Some(body)) => world.grab(body, point)?,
                (Some(new), None) => {
                    let body = world.spawn(new.pose(point))?;
                    world.grab(body, point)?;
                }
                (None, Some(body)) => self.join(world, body, point)?,
                (None, None) => self.panel.first_end = None,
            }
        }
        if input.action("use")?.held {
            world.drag_to(point)?;
        } else {
            world.release();
        }

        if input.action("delete")?.pressed {
            self.panel.first_end = None;
            match input.picked() {
                Some(body) => world.remove(body)?,
                None => self.panning_from = Some(input.screen_pointer()),
            }
        }
        for &body in tick.lost {
            if world.contains(body) {
                world.remove(body)?;
            }
        }
        Ok(())
    }

    fn join(&mut self, world: &mut World, b: BodyId, end_b: Vec2) -> Result<()> {
        let first_end = self.panel.first_end.take();
        let Some((a, local)) = first_end.filter(|(a, _)| *a != b && world.contains(*a)) else {
            self.panel.first_end = Some((b, world.body(b)?.pose().to_local(end_b)));
            return Ok(());
        };
        let end_a = world.body(a)?.pose().to_world(local);
        world.join(match self.panel.tool {
            Tool::Rope => Joint::rope(a, b, end_a, end_b),
            Tool::Spring => Joint::spring(a, b, end_a, end_b, 20.0, 0.5),
            _ => Joint::revolute(a, b, end_a),
        })?;
        Ok(())
    }

    fn steer_camera(&mut self, tick: &mut Tick) -> Result<()> {
        let input = tick.input;
        let mut camera = tick.world.camera();
        // The pointer's place in the world moves with the camera, so a pan goes by the screen.
        if let Some(from) = self.panning_from {
            let metres_per_pixel = (camera.size / input.screen_size()).max_element();
            let moved = (input.screen_pointer() - from) * metres_per_pixel;
            camera = camera.pan(vec2(-moved.x, moved.y));
            let held = input.action("delete")?.held || input.action("use")?.held;
            self.panning_from = held.then(|| input.screen_pointer());
        }
        // The standard `powf` differs between platforms, so a tick must not call it.
        let zoom = tickframe::portable::powf(1.15, input.wheel().y) * input.pinch();
        if zoom != 1.0 {
            let height = (camera.size.y / zoom).clamp(1.0, 500.0);
            camera = camera.zoom(camera.size.y / height, input.pointer());
        }
        tick.world.set_camera(camera)
    }

    // A file is not recorded input, so a run that opens one replays only while it is unchanged.
    fn save_or_open(&mut self, tick: &mut Tick) -> Result<()> {
        if tick.input.action("save")?.pressed {
            tick.world.save(&self.path)?;
            self.say(format!("Saved {}", self.path.display()));
        }
        if tick.input.action("open")?.pressed {
            *tick.world = World::open(&self.path)?;
            self.panel.first_end = None;
            self.say(format!("Opened {}", self.path.display()));
        }
        Ok(())
    }
}

fn first_world() -> Result<World> {
    let mut world = World::new();
    world.set_background(Color::hex(0xf4f1ea));
    world.set_camera(Camera::fit(Rect::centered(
        vec2(0.0, 6.5),
        vec2(23.0, 16.0),
    )))?;
    world.set_fall_limit(50.0)?;
    let tray = Body::fixed(Collider::new(Shape::rect(22.0, 1.0)).at(0.0, -0.5))
        .with(Collider::new(Shape::rect(0.5, 3.0)).at(-10.75, 1.5))
        .with(Collider::new(Shape::rect(0.5, 3.0)).at(10.75, 1.5));
    world.spawn(tray.color(Color::GRAY).name("tray"))?;
    Ok(world)
}

fn draw(frame: &Frame<Sandbox>, ui: &mut Ui) -> Result<()> {
    let panel = frame.status();
    frame.set_cursor(match panel.tool {
        Tool::Pan => &Cursor::GRAB,
        _ => &Cursor::CROSSHAIR,
    });
    if let Some((body, local)) = panel.first_end
        && let Some(body) = frame.body(body)
    {
        let from = body.pose.to_world(local);
        frame.world().line(from, panel.pointer, 0.06, ACCENT);
    }

    if frame.input().action("joints")?.pressed {
        frame.control(Control::DebugView(!frame.settings().debug_view))?;
    }
    if frame.uses_touch() {
        show_tool_menu(frame, ui)
    } else {
        draw_key_bar(frame)
    }
}

fn show_tool_menu(frame: &Frame<Sandbox>, ui: &mut Ui) -> Result<()> {
    let panel = frame.status();
    let paused = if frame.settings().paused {
        "Paused\n"
    } else {
        ""
    };
    let style = TextStyle::new(16.0, ACCENT).wrap(frame.size().x - 24.0);
    (frame.screen()).text(
        &format!("{paused}{}", panel.message),
        vec2(12.0, 68.0),
        &style,
    );

    // Sideways, the tray leaves only the top free.
    let is_upright = frame.size().x < frame.size().y;
    let anchor = if is_upright {
        Anchor::Bottom
    } else {
        Anchor::Top
    };
    ui.show(
        frame,
        tickframe::Panel::new("").anchor(anchor).modal(false),
        |menu| {
            let names = TOOLS.map(|(_, tool)| format!("{tool:?}"));
            let mut index = (TOOLS.iter().position(|(_, tool)| *tool == panel.tool)).unwrap_or(0);
            if menu.choice("Tool", &mut index, &names) {
                frame.command("tool", index)?;
            }
            Ok(())
        },
    )
}

fn draw_key_bar(frame: &Frame<Sandbox>) -> Result<()> {
    let (panel, screen) = (frame.status(), frame.screen());
    let bar = vec2(frame.size().x, 78.0);
    let backing = Color::WHITE.with_alpha(220);
    screen.shape(&Shape::rect(bar.x, bar.y), bar / 2.0, backing);
    for (index, (_, tool)) in TOOLS.into_iter().enumerate() {
        let color = if tool == panel.tool { ACCENT } else { INK };
        let at = vec2(12.0 + 88.0 * index as f32, 8.0);
        let label = format!("{} {tool:?}", index + 1);
        screen.text(&label, at, &TextStyle::new(18.0, color));
    }
    let help = frame.help(Player::ONE, HELP)?;
    screen.text(&help, vec2(12.0, 36.0), &TextStyle::new(14.0, INK));
    let notice = TextStyle::new(16.0, ACCENT);
    screen.text(&panel.message, vec2(12.0, bar.y + 8.0), &notice);
    if frame.settings().paused {
        screen.text(
            "Paused",
            vec2(bar.x - 12.0, 8.0),
            &notice.align(Align::Right),
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let named = std::env::args_os().nth(1).map(PathBuf::from);
    let world = match &named {
        Some(path) if path.exists() => World::open(path)?,
        _ => first_world()?,
    };
    let sandbox = Sandbox::new(named.unwrap_or_else(|| "sandbox.json".into()));
    let options = RunOptions::new()
        .idle(true)
        .control(Control::DebugView(true));
    let app = App::new(world)
        .title("Sandbox")
        .size(900, 600)
        .min_size(480, 320);
    let mut ui = Ui::new();
    ui.style.text_size = 16.0;
    app.options(options)
        .run(Setup::new(sandbox).worker(), |frame| draw(frame, &mut ui))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends what the window would.
    struct Player {
        simulation: Simulation<Sandbox>,
        folder: tempfile::TempDir,
    }

    impl Player {
        fn new(file: &str) -> Self {
            let folder = tempfile::tempdir().unwrap();
            let sandbox = Sandbox::new(folder.path().join(file));
            Self {
                simulation: Simulation::new(first_world().unwrap(), sandbox),
                folder,
            }
        }

        fn world(&self) -> &World {
            self.simulation.world()
        }

        fn newest_position(&self) -> Vec2 {
            self.world().bodies().last().unwrap().position()
        }

        fn send(&mut self, events: &[InputEvent]) {
            self.simulation.step(events).unwrap();
        }

        fn wait(&mut self, ticks: u32) {
            (0..ticks).for_each(|_| self.send(&[]));
        }

        fn tap(&mut self, key: Key) {
            self.send(&[InputEvent::KeyDown(key), InputEvent::KeyUp(key)]);
        }

        fn press(&mut self, button: Button, at: Vec2) {
            let picked = InputEvent::Picked(self.simulation.sample().pick(at));
            self.send(&[
                InputEvent::Pointer(at),
                picked,
                InputEvent::ButtonDown(button),
            ]);
        }

        fn click(&mut self, button: Button, at: Vec2) {
            self.press(button, at);
            self.send(&[InputEvent::ButtonUp(button)]);
        }
    }

    #[test]
    fn a_ball_is_spawned_thrown_and_deleted() {
        let mut player = Player::new("scene.json");
        player.click(Button::Left, vec2(-8.0, 3.0));
        player.wait(240);
        let resting = player.newest_position();
        assert!(resting.distance(vec2(-8.0, 0.5)) < 0.05, "{resting}");

        player.press(Button::Left, resting);
        for step in 1..=15 {
            player.send(&[InputEvent::Pointer(resting + 0.15 * step as f32)]);
        }
        player.send(&[InputEvent::ButtonUp(Button::Left)]);
        player.wait(45);
        let flying = player.newest_position();
        assert!(flying.x > 0.0 && flying.y > 3.0, "{flying}");

        player.click(Button::Right, flying);
        assert_eq!(player.world().body_count(), 1);
    }

    #[test]
    fn a_pendulum_built_in_a_pause_still_hangs_after_saving_and_opening() {
        let (hook, bob) = (vec2(0.0, 10.0), vec2(4.0, 10.0));
        let mut player = Player::new("scene.json");
        player.tap(Key::Space);
        player.tap(Key::Digit4);
        player.click(Button::Left, hook);
        player.tap(Key::Digit2);
        player.press(Button::Left, vec2(7.0, 5.0));
        player.send(&[InputEvent::Pointer(bob)]);
        player.send(&[InputEvent::ButtonUp(Button::Left)]);
        player.wait(60);
        assert_eq!(player.newest_position(), bob);
        player.tap(Key::Digit5);
        player.click(Button::Left, hook);
        player.click(Button::Left, bob);

        player.tap(Key::S);
        player.click(Button::Right, bob);
        assert_eq!(player.world().body_count(), 2);
        player.tap(Key::O);
        player.tap(Key::Space);
        player.wait(60);
        let swung = player.newest_position();
        assert!((swung.distance(hook) - 4.0).abs() < 0.05, "{swung}");
        assert!(swung.y < 7.0, "{swung}");
    }

    #[test]
    fn the_view_follows_a_pan_and_zooms_around_the_pointer() {
        let mut player = Player::new("scene.json");
        let start = player.world().camera();
        // 16 m on 800 pixels.
        player.send(&[InputEvent::ScreenSize(vec2(1200.0, 800.0))]);
        player.press(Button::Right, vec2(0.0, 9.0));
        player.send(&[InputEvent::ScreenPointer(vec2(100.0, 50.0))]);
        player.send(&[InputEvent::ButtonUp(Button::Right)]);
        let panned = player.world().camera();
        assert!(panned.center.distance(start.center + vec2(-2.0, 1.0)) < 1e-4);

        player.send(&[InputEvent::Wheel(Vec2::Y)]);
        let zoomed = player.world().camera();
        let on_screen = |camera: Camera| (vec2(0.0, 9.0) - camera.center) / camera.size.y;
        assert!(zoomed.size.y < panned.size.y);
        assert!(on_screen(zoomed).distance(on_screen(panned)) < 1e-5);
    }

    #[test]
    fn a_failed_save_or_open_is_shown_and_loses_nothing() {
        let mut player = Player::new("gone/scene.json");
        player.click(Button::Left, vec2(0.0, 3.0));
        for (key, message) in [(Key::S, "cannot write"), (Key::O, "no such file")] {
            player.tap(key);
            assert!(player.simulation.game().panel.message.contains(message));
            assert_eq!(player.world().body_count(), 2);
        }
        assert_eq!(player.folder.path().read_dir().unwrap().count(), 0);
    }
}
