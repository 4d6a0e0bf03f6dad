//! The title, the pause menu and the results. Which one shows follows from the game's phase.

use std::sync::Arc;
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Anchor, Bus, Cursor, Lobby, Menu, Online, Panel, Result, Ui};

use crate::assets::Assets;
use crate::controls::seats;
use crate::figure::{INK, NAMES};
use crate::game::{Phase, Siege};

const SLIDE: Duration = Duration::from_millis(300);

pub struct Menus {
    assets: Arc<Assets>,
    ui: Ui,
    lobby: Lobby,
}

impl Menus {
    pub fn new(assets: &Arc<Assets>, online: &Online) -> Self {
        let mut ui = Ui::new();
        ui.style.panel = INK.with_alpha(235);
        ui.style.widget = Color::hex(0x453c5e);
        ui.style.accent = Color::hex(0xffd45a);
        ui.style.shade = Color::TRANSPARENT;
        ui.style.focus_sound = Some(assets.sounds.click.clone());
        ui.style.press_sound = Some(assets.sounds.click.clone());
        Self {
            assets: Arc::clone(assets),
            ui,
            lobby: Lobby::new(online),
        }
    }

    pub fn show(&mut self, frame: &Frame<Siege>) -> Result<()> {
        let is_in_lobby = self.lobby.is_open;
        self.lobby.show(frame, &mut self.ui)?;
        if is_in_lobby || self.lobby.is_open {
            return Ok(());
        }
        match frame.status().phase {
            _ if frame.settings().paused => self.pause(frame),
            Phase::Title => self.title(frame),
            Phase::Results => self.results(frame),
            Phase::Countdown | Phase::Fight | Phase::Aftermath(_) => {
                frame.set_cursor(&Cursor::HIDDEN);
                pause_if_asked(frame)
            }
        }
    }

    fn title(&mut self, frame: &Frame<Siege>) -> Result<()> {
        let choices = frame.status().choices;
        let levels = Vec::from_iter(self.assets.levels.iter().map(|level| &level.title));
        let panel = Panel::new("").slide_in(Anchor::Bottom, SLIDE);
        self.ui.show(frame, panel, |menu| {
            if menu.button("Fight") {
                frame.command("fight", ())?;
            }
            let mut level = choices.level;
            if menu.choice("Level", &mut level, &levels) {
                frame.command("level", level)?;
            }
            let people = frame
                .connection()
                .map_or(choices.people, |room| room.players().count());
            if let Some(count) = count(menu, "Knights", choices.knights.max(people), 2) {
                frame.command("knights", count)?;
            }
            if frame.connection().is_some() {
                menu.label(format!("People in the room: {people}"));
            } else if let Some(count) = count(menu, "People", people, 1) {
                frame.command("people", count)?;
            }
            self.lobby.is_open |= menu.button("Play online");
            if menu.button("Quit") {
                frame.control(Control::Quit)?;
            }
            Ok(())
        })
    }

    fn pause(&mut self, frame: &Frame<Siege>) -> Result<()> {
        // A room plays on behind this menu.
        let is_online = frame.connection().is_some();
        let title = if is_online { "Menu" } else { "Paused" };
        self.ui.show(frame, title, |menu| {
            let resumes = menu.button("Resume") || menu.back();
            menu.volume("Volume", Bus::Master)?;
            let ends = menu.button("End the round");
            if ends {
                frame.command("title", ())?;
            }
            let leaves = is_online && menu.button("Leave the room");
            if leaves {
                frame.leave_room();
            }
            if resumes || ends || leaves {
                frame.control(Control::Paused(false))?;
            }
            Ok(())
        })
    }

    fn results(&mut self, frame: &Frame<Siege>) -> Result<()> {
        let status = frame.status();
        let title = match status.winner {
            Some(winner) => format!("{} wins!", NAMES[winner.index()]),
            None => "Nobody is left".to_owned(),
        };
        let panel = Panel::new(&title).slide_in(Anchor::Top, SLIDE);
        self.ui.show(frame, panel, |menu| {
            if let Some(winner) = status.winner {
                let figure = &self.assets.figures[winner.index()];
                menu.sprite(&figure.head, Vec2::splat(72.0));
            }
            for knight in &status.knights {
                let (name, count) = (NAMES[knight.player.index()], knight.knockouts);
                let plural = if count == 1 { "" } else { "s" };
                menu.label(format!("{name}: {count} knockout{plural}"));
            }
            if menu.button("Next level") {
                let next = (status.choices.level + 1) % self.assets.levels.len();
                frame.command("level", next)?;
                frame.command("fight", ())?;
            }
            if menu.button("Again") {
                frame.command("fight", ())?;
            }
            if menu.button("Title") || menu.back() {
                frame.command("title", ())?;
            }
            Ok(())
        })
    }
}

fn pause_if_asked(frame: &Frame<Siege>) -> Result<()> {
    for player in seats() {
        if frame.input().action_of(player, "pause")?.pressed {
            frame.control(Control::Paused(true))?;
        }
    }
    Ok(())
}

/// A row that chooses a number from `least` to four. Returns the new one if it was changed.
fn count(menu: &mut Menu<Siege>, label: &str, current: usize, least: usize) -> Option<usize> {
    let options = &["1", "2", "3", "4"][least - 1..];
    let mut chosen = current.saturating_sub(least);
    menu.choice(label, &mut chosen, options)
        .then_some(chosen + least)
}
