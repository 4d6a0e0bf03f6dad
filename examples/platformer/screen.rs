//! What is drawn besides the level. It lives on the main thread.

use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Anchor, Bus, Font, Panel, Player, Result, Sound, Ui, asset};

use super::Platformer;

const INK: Color = Color::hex(0x2b2440);
/// The font's em is 8 pixels, so it is sharp at any multiple of that.
const EM: f32 = 8.0;
/// A screen of fewer logical pixels across gets smaller text.
const NARROW: f32 = 600.0;
const HELP: &str =
    "{-run} and {run} run, {jump} jumps\n{drop} drops through planks\n{rewind} turns time back";
const TOUCH_HELP: &str = "{drop} drops through planks\n{rewind} turns time back";

pub struct Screen {
    font: Font,
    coin: Sprite,
    /// Where the help stands in the level.
    sign: Vec2,
    level: Rect,
    ui: Ui,
}

impl Screen {
    pub fn new(game: &Platformer) -> Result<Self> {
        let font = Font::open(asset("platformer/pixel.ttf"))?;
        let pictures = game.assets.things.clone().pixel_size(3.0);
        let mut ui = Ui::new();
        ui.style.font = font.clone();
        ui.style.text_em = Some(2.0 * EM);
        ui.style.panel_sprite = Some(pictures.sprite("panel")?);
        ui.style.widget_sprite = Some(pictures.sprite("button")?);
        ui.style.focused_sprite = Some(pictures.sprite("button_focused")?);
        ui.style.pressed_sprite = Some(pictures.sprite("button_pressed")?);
        ui.style.panel_padding = 8.0;
        ui.style.widget_padding = 2.0;
        ui.style.focus_sound = Some(Sound::open(asset("platformer/tick.wav"))?);
        ui.style.press_sound = Some(Sound::open(asset("platformer/click.wav"))?);
        Ok(Self {
            font,
            coin: pictures.animation("coin")?,
            sign: game.assets.entity("Sign")?.position(),
            level: game.assets.map.bounds(),
            ui,
        })
    }

    pub fn draw(&mut self, frame: &Frame<'_, Platformer>) -> Result<()> {
        Self::draw_distance(frame);
        // An upright screen sees below the level.
        let deep = vec2(self.level.max.x, self.level.min.y - 30.0);
        (frame.behind()).rounded_rect(Rect::new(self.level.min, deep), 0.0, INK);
        let help = if frame.uses_touch() { TOUCH_HELP } else { HELP };
        let help = frame.help(Player::ONE, help)?;
        frame
            .behind()
            .text(&help, self.sign, &self.writing(EM / 22.5));
        Self::rewind(frame)?;
        self.draw_score(frame)?;
        if frame.settings().paused {
            self.show_menu(frame)?;
        }
        Ok(())
    }

    fn writing(&self, em: f32) -> TextStyle {
        TextStyle::em(em, INK).font(&self.font)
    }

    fn draw_score(&self, frame: &Frame<'_, Platformer>) -> Result<()> {
        let (score, screen) = (frame.status(), frame.screen());
        screen.sprite(&self.coin, vec2(30.0, 30.0));
        let (coins, all, deaths) = (score.coins, score.all_coins, score.deaths);
        let line = format!("{coins} / {all}    Deaths {deaths}");
        let em = if frame.size().x < NARROW {
            2.0 * EM
        } else {
            3.0 * EM
        };
        screen.text(&line, vec2(58.0, 29.0 - em / 2.0), &self.writing(em));
        if score.finished {
            let again = if frame.uses_touch() {
                "Pause to start again"
            } else {
                "{restart} plays again"
            };
            let text = frame.help(Player::ONE, &format!("You made it!\n{again}"))?;
            let style = self.writing(2.0 * em - EM).align(Align::Center);
            screen.text(&text, frame.size() * vec2(0.5, 0.15), &style);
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
        let panel = Panel::new("Paused").slide_in(Anchor::Top, Duration::from_millis(200));
        self.ui.show(frame, panel, |menu| {
            if menu.button("Resume") || menu.back() {
                frame.control(Control::Paused(false))?;
            }
            if menu.button("Start again") {
                frame.command("restart", ())?;
            }
            menu.volume("Volume", Bus::Master)?;
            if !frame.uses_touch() {
                for (label, action) in [("Left", "-run"), ("Right", "run"), ("Jump", "jump")] {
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
}
