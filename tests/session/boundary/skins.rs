//! How menus look and sound: pictures, fonts, images and sliding in.

use tickframe::prelude::*;
use tickframe::{Anchor, Font, Harness, Menu, Panel, Result, Sound, Style, Ui};

use super::support::*;

const PIXEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/platformer/pixel.ttf");
const PANEL: u32 = 0x102030;
const NORMAL: u32 = 0x405060;
const FOCUSED: u32 = 0x708090;
const PRESSED: u32 = 0xa0b0c0;

fn plain(color: u32) -> Sprite {
    Sprite::new(&Image::from_fn(4, 4, |_, _| Color::hex(color)).unwrap())
        .sampling(Sampling::Nearest)
}

fn skin() -> Style {
    let mut style = Style::default();
    style.panel_sprite = Some(plain(PANEL));
    style.widget_sprite = Some(plain(NORMAL));
    style.focused_sprite = Some(plain(FOCUSED));
    style.pressed_sprite = Some(plain(PRESSED));
    style
}

/// A paused game behind one panel.
struct Stage {
    harness: Harness<Puck>,
    ui: Ui,
    panel: Panel<'static>,
    list: fn(&mut Menu<'_, Puck>),
}

impl Stage {
    fn new(simulation: Simulation<Puck>, style: Style) -> Result<Self> {
        let mut ui = Ui::new();
        ui.style = style;
        let options = RunOptions::new().control(Control::Paused(true));
        Ok(Self {
            harness: Harness::new(simulation, options)?,
            ui,
            panel: Panel::new("Title"),
            list: |menu| _ = [menu.button("One"), menu.button("Two")],
        })
    }

    fn send(&mut self, events: &[InputEvent]) -> Result<()> {
        events.iter().for_each(|event| self.harness.send(*event));
        self.harness.play(ms(100), |frame| {
            self.ui.show(frame, self.panel, |menu| {
                (self.list)(menu);
                Ok(())
            })
        })
    }

    fn color_at(&self, point: Vec2) -> u32 {
        let picture = self.harness.screenshot().unwrap();
        picture.pixels()[point.y as usize * picture.width() as usize + point.x as usize] & 0xff_ffff
    }

    /// The colours in the very corner of each button.
    fn buttons(&self) -> [u32; 2] {
        ["One", "Two"].map(|label| self.color_at(self.ui.find(label).unwrap().min))
    }
}

#[test]
fn a_widget_shows_the_picture_of_its_state() -> Result<()> {
    let mut stage = Stage::new(puck(), skin())?;
    stage.send(&[])?;
    let two = stage.ui.find("Two").unwrap();
    assert_eq!(stage.color_at(two.min - 1.0), PANEL);
    for (event, wanted) in [
        (InputEvent::KeyDown(Key::Enter), [PRESSED, NORMAL]),
        (InputEvent::KeyUp(Key::Enter), [FOCUSED, NORMAL]),
        (InputEvent::ScreenPointer(two.center()), [NORMAL, FOCUSED]),
        (InputEvent::ButtonDown(Button::Left), [NORMAL, PRESSED]),
        (InputEvent::ScreenPointer(Vec2::ONE), [NORMAL, FOCUSED]),
        (InputEvent::ScreenPointer(two.center()), [NORMAL, PRESSED]),
        (InputEvent::ButtonUp(Button::Left), [NORMAL, FOCUSED]),
    ] {
        stage.send(&[event])?;
        assert_eq!(stage.buttons(), wanted, "after {event:?}");
    }
    Ok(())
}

#[test]
fn with_only_one_picture_the_focus_is_a_ring_and_padding_makes_room() -> Result<()> {
    let mut stage = Stage::new(puck(), skin())?;
    (stage.ui.style.focused_sprite, stage.ui.style.pressed_sprite) = (None, None);
    stage.send(&[InputEvent::KeyDown(Key::Enter)])?;
    let one = stage.ui.find("One").unwrap();
    assert_eq!(stage.buttons(), [NORMAL; 2]);
    assert_eq!(
        stage.color_at(vec2(one.center().x, one.min.y - 1.0)),
        0xffc23f
    );

    let frame = |stage: &Stage| {
        let button = stage.ui.find("Two").unwrap();
        let below = |down: &u16| vec2(button.center().x, button.max.y + f32::from(*down));
        (0..)
            .take_while(|down| stage.color_at(below(down)) == PANEL)
            .count()
    };
    let before = frame(&stage);
    (stage.ui.style.panel_padding, stage.ui.style.widget_padding) = (9.0, 4.0);
    stage.send(&[InputEvent::KeyUp(Key::Enter)])?;
    assert_eq!(frame(&stage), before + 9);
    assert_eq!(stage.ui.find("One").unwrap().size().y, one.size().y + 8.0);
    Ok(())
}

#[test]
fn a_pixel_font_and_an_image_are_sharp_all_over_a_menu() -> Result<()> {
    let mut style = skin();
    (style.font, style.text_em) = (Font::open(PIXEL)?, Some(8.0));
    (style.text, style.accent, style.shade) = (
        Color::hex(0xeeeeee),
        Color::hex(0xffff00),
        Color::TRANSPARENT,
    );
    let mut simulation = puck();
    let empty_view = Camera::new(vec2(99.0, 0.0), 5.0);
    simulation.world_mut().set_camera(empty_view)?;
    let mut stage = Stage::new(simulation, style)?;
    stage.harness.set_screen_size(301, 203)?;
    stage.list = |menu| {
        menu.sprite(&plain(0xff0000), vec2(15.0, 9.0));
        menu.label("Two lines,\nof odd widths!");
        menu.row(|menu| [menu.button("One"), menu.button("Two")]);
        menu.choice("Level", &mut 0, &["Cave"]);
    };
    stage.send(&[])?;
    let picture = stage.harness.screenshot().unwrap();
    let count = |color: u32| {
        picture
            .pixels()
            .iter()
            .filter(|it| **it & 0xff_ffff == color)
            .count()
    };
    let background = stage.color_at(Vec2::ZERO);
    let known = [
        background, PANEL, NORMAL, FOCUSED, 0xff0000, 0xeeeeee, 0xffff00,
    ];
    assert_eq!(known.map(count).iter().sum::<usize>(), 301 * 203);
    assert_eq!(count(0xff0000), 15 * 9);
    assert!(count(0xeeeeee) > 300 && count(0xffff00) > 100);
    Ok(())
}

#[test]
fn a_panel_slides_in_along_its_curve_and_then_costs_no_frames() -> Result<()> {
    let mut stage = Stage::new(puck(), Style::default())?;
    let panel = Panel::new("Title").slide_in(Anchor::Left, ms(500));
    let mut path = Vec::new();
    stage.harness.play(ms(2000), |frame| {
        stage.ui.show(frame, panel, |menu| {
            menu.button("One");
            Ok(())
        })?;
        path.push((frame.elapsed(), stage.ui.find("One").unwrap()));
        Ok(())
    })?;
    let [(opened, first), (arrived, home)] = [path[0], path[path.len() - 1]];
    assert!(first.max.x < 0.0 && (home.center().x - 400.0).abs() <= 0.5);
    assert!(path.len() >= 30 && arrived - opened < ms(540), "{path:?}");
    for (time, area) in path {
        let left = (1.0 - (time - opened).as_secs_f32() / 0.5).max(0.0).powi(3);
        assert!(
            area.min.distance(home.min.lerp(first.min, left)) <= 1.0,
            "{area:?}"
        );
    }
    Ok(())
}

#[test]
fn long_text_wraps_and_a_slider_shrinks_to_fit_a_narrow_screen() -> Result<()> {
    let mut stage = Stage::new(puck(), Style::default())?;
    stage.harness.set_screen_size(320, 600)?;
    stage.list = |menu| {
        menu.label("These words are far too many for one line of a telephone's screen.");
        menu.slider("Music volume", &mut 0.5, 0.0..=1.0);
    };
    stage.send(&[])?;
    let slider = stage.ui.find("Music volume").unwrap();
    assert!(slider.min.x >= 20.0 && slider.max.x <= 300.0, "{slider:?}");
    Ok(())
}

#[test]
fn a_menu_s_sounds_run_no_tick_and_leave_the_recording_as_it_is() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let run = |name: &str, sound: Option<Sound>| -> Result<(u64, Vec<String>)> {
        let (path, mut simulation, mut style) = (folder.path().join(name), puck(), skin());
        simulation.record(Recorder::create(&path)?)?;
        (style.focus_sound, style.press_sound) = (sound.clone(), sound);
        let mut stage = Stage::new(simulation, style)?;
        stage.send(&[])?;
        for key in [Key::Down, Key::Enter] {
            stage.send(&[InputEvent::KeyDown(key), InputEvent::KeyUp(key)])?;
        }
        stage.harness.control(Control::Paused(false))?;
        stage.send(&[InputEvent::KeyDown(Key::Up)])?;
        let ticks = stage.harness.stop()?.0.ticks();
        let text = std::fs::read_to_string(path).unwrap();
        // Ticks with no input share a line, unless the recorder's thread happens to write between them.
        let mut lines = Vec::from_iter(text.lines().rev().map(str::to_owned));
        lines.dedup_by(|earlier, later| earlier.starts_with("tick ") && later.starts_with("tick "));
        Ok((ticks, lines))
    };
    let click = Sound::from_fn(ms(50), |time| (time * 3000.0).sin())?;
    assert_eq!(run("loud.tfr", Some(click))?, run("mute.tfr", None)?);
    Ok(())
}
