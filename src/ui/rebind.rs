//! The widgets that change bindings, and what they tell the player.

use std::time::Duration;

use super::layout::{BindingRow, Widget};
use super::menu::{Listening, Menu};
use crate::error::Result;
use crate::input::{Binding, Button, Key, PadButton, Player};
use crate::math::Rect;
use crate::sim::Game;

const PROMPT: &str = "Press a key or a button, or hold the left mouse button on the row.\n\
    Escape, Start or a click elsewhere cancels.";
/// The left button works the menu, so it is bound only by a press that is too long to be a click.
const LONG_PRESS: Duration = Duration::from_millis(800);

/// How the wait for a press ends.
#[derive(Clone, Copy, Debug)]
enum Answer {
    Bind(Binding),
    Cancel,
}

impl<G: Game> Menu<'_, G> {
    /// Shows what `player` presses for `action`. Pressed, it waits for a key, a button or a stick,
    /// and [rebinds](crate::Frame::rebind) the action to that. Escape, the pad's Start and a click
    /// elsewhere cancel; the left mouse button is bound by holding it on the row. A
    /// [note](crate::Ui::note) says so, and afterwards names any action that has lost the key.
    ///
    /// # Errors
    /// The game has no such action.
    pub fn rebind(&mut self, label: &str, player: Player, action: &str) -> Result<bool> {
        let input = self.frame.input();
        input.action_of(player, action)?;
        let area = self.focused(label).map(|node| node.area);
        let answer = area.and_then(|area| self.listen(area));
        if let Some(answer) = answer {
            self.focus.listening = None;
            self.focus.note = None;
            self.has_answered = true;
            self.frame.use_presses();
            self.frame.redraw_after(Duration::ZERO);
            if let Answer::Bind(binding) = answer {
                self.focus.note = self.bind(player, action, binding)?;
            }
        } else if self.is_pressed(label) {
            self.focus.listening = Some(Listening::default());
            self.focus.note = Some(PROMPT.to_owned());
        }
        let has_pad = Player::all().any(|player| input.has_pad(player));
        let bound = self.frame.bindings().of(player, action).iter();
        let usable = bound.filter(|it| has_pad || !it.is_on_pad());
        let names = Vec::from_iter(usable.map(Binding::to_string));
        let shown = if area.is_some() && self.focus.listening.is_some() {
            "press a key".to_owned()
        } else if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        let row = BindingRow {
            player,
            action: action.to_owned(),
            shown,
        };
        let changed = matches!(answer, Some(Answer::Bind(_)));
        Ok(self.add(label, Widget::Bindings(row), changed))
    }

    /// A button that [gives every action its default bindings](crate::Frame::reset_bindings).
    pub fn reset_bindings(&mut self, label: &str) -> bool {
        let pressed = self.button(label);
        if pressed {
            self.frame.reset_bindings();
        }
        pressed
    }

    /// What ends the wait in this frame, if the row at `area` is waiting.
    fn listen(&mut self, area: Rect) -> Option<Answer> {
        let (input, now) = (self.frame.input(), self.frame.elapsed());
        let listening = self.focus.listening.as_mut()?;
        match input.any_pressed() {
            Some(Binding::Key(Key::Escape) | Binding::Pad(PadButton::Start)) => {
                return Some(Answer::Cancel);
            }
            Some(Binding::Mouse(Button::Left)) if area.contains(input.screen_pointer()) => {
                listening.binds_click_at = Some(now + LONG_PRESS);
            }
            Some(Binding::Mouse(Button::Left)) => return Some(Answer::Cancel),
            Some(binding) => return Some(Answer::Bind(binding)),
            None => {}
        }
        (listening.binds_click_at).take_if(|_| !input.button_held(Button::Left));
        let wait = listening.binds_click_at?.saturating_sub(now);
        self.frame.redraw_after(wait);
        wait.is_zero().then_some(Answer::Bind(Button::Left.into()))
    }

    /// Returns what to tell the player about other actions that this changes.
    fn bind(&self, player: Player, action: &str, binding: Binding) -> Result<Option<String>> {
        let bindings = self.frame.bindings();
        let exchanged = bindings.exchanged_for(player, action, binding);
        let exchanged = exchanged.map_or("has lost it".to_owned(), |it| format!("now has {it}"));
        let rivals = bindings
            .rivals(player, action, binding)
            .map(|(other, name)| {
                let name = self.name_of(other, name, player);
                format!("{name} had {binding}, and {exchanged}.")
            });
        let lines = Vec::from_iter(rivals);
        self.frame.rebind(player, action, binding)?;
        Ok((!lines.is_empty()).then(|| lines.join("\n")))
    }

    /// What `reader` knows an action of `player` by: the label of its row, if this panel has one.
    fn name_of(&self, player: Player, action: &str, reader: Player) -> String {
        let row = self.before.iter().find(|node| {
            matches!(&node.widget, Widget::Bindings(row) if row.player == player && row.action == action)
        });
        let name = row.map_or(action, |node| &node.label);
        if player == reader {
            format!("\"{name}\"")
        } else {
            format!("\"{name}\" of player {player}")
        }
    }
}
