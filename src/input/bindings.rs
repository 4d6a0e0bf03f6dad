//! Actions, and what each player presses for them.

use std::sync::Arc;

use super::{Binding, Command, PadAxis, Player, PlayerSet, Value};
use crate::error::{Error, Result};

/// What a saved binding's name begins with. The player's number and the action follow.
pub(super) const SAVED_PREFIX: &str = "bind.";

/// The actions of a game, and what each player presses for them. A game gives its defaults in
/// [`Game::bindings`](crate::Game::bindings), and reads them with [`Input::action`](crate::Input::action).
///
/// An action such as "steer" also has a negative side, whose name is "-steer". Each player has the
/// pad of that seat; where there is only one player, every pad works.
///
/// ```
/// use tickframe::{Bindings, Key, PadAxis, PadButton, Player};
///
/// let bindings = Bindings::new()
///     .bind("jump", Key::Space)
///     .bind("jump", PadButton::South)
///     .pair("steer", Key::A, Key::D)
///     .axis("steer", PadAxis::LeftX)
///     .player(Player::TWO)
///     .pair("steer", Key::Left, Key::Right);
/// assert_eq!(bindings.of(Player::TWO, "-steer"), [Key::Left.into()]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Bindings {
    /// Shared, so that each frame can have its own copy for nothing.
    sides: Arc<[Side]>,
    /// Whom `bind` binds for.
    player: Player,
}

/// One side of one player's action.
#[derive(Clone, Debug, PartialEq)]
struct Side {
    player: Player,
    name: String,
    bindings: Vec<Binding>,
}

impl Bindings {
    /// No actions. What is bound next is for the first player.
    pub fn new() -> Self {
        Self::default()
    }

    /// What is bound from here on is for `player`.
    pub fn player(mut self, player: Player) -> Self {
        self.player = player;
        self
    }

    /// Adds a key, a button or a trigger to `action`.
    pub fn bind(mut self, action: &str, binding: impl Into<Binding>) -> Self {
        let bindings = [self.of(self.player, action), &[binding.into()]].concat();
        self.set(self.player, action, bindings);
        self
    }

    /// Adds one that makes the value of `action` -1, and one that makes it 1.
    pub fn pair(
        self,
        action: &str,
        negative: impl Into<Binding>,
        positive: impl Into<Binding>,
    ) -> Self {
        self.bind(&format!("-{action}"), negative)
            .bind(action, positive)
    }

    /// Adds a stick's axis, in both directions.
    pub fn axis(self, action: &str, axis: PadAxis) -> Self {
        self.pair(action, Binding::Negative(axis), Binding::Positive(axis))
    }

    /// What `player` presses for `action`.
    pub fn of(&self, player: Player, action: &str) -> &[Binding] {
        self.side(player, action).map_or(&[], |side| &side.bindings)
    }

    /// The players who have actions, or else the first.
    pub(crate) fn players(&self) -> PlayerSet {
        let players = self.sides.iter().map(|side| side.player);
        players
            .chain(self.sides.is_empty().then_some(Player::ONE))
            .collect()
    }

    /// The name of each player's each action, with repeats.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &str> {
        (self.sides.iter()).map(|side| side.name.strip_prefix('-').unwrap_or(&side.name))
    }

    /// The positive and the negative side of `action`, if `player` has it.
    pub(super) fn sides(&self, player: Player, action: &str) -> Option<[&[Binding]; 2]> {
        let mut own = self.sides.iter().filter(|side| side.player == player);
        let negative = own.find(|side| side.name.strip_prefix('-') == Some(action));
        match [self.side(player, action), negative] {
            [None, None] => None,
            sides => Some(sides.map(|side| side.map_or(&[][..], |side| &side.bindings))),
        }
    }

    /// The players whose pads act for `player`.
    pub(super) fn pads_of(&self, player: Player) -> impl Iterator<Item = Player> + Clone {
        let is_alone = self.sides.iter().all(|side| side.player == player);
        Player::all().filter(move |other| is_alone || *other == player)
    }

    /// The values to save so that `binding` replaces those of `action` on the same kind of device.
    /// An action that had it gets one of the replaced in exchange, if there is one.
    pub(crate) fn rebind(
        &self,
        player: Player,
        action: &str,
        binding: Binding,
    ) -> Result<Vec<Command>> {
        let side = self
            .side(player, action)
            .ok_or_else(|| self.unknown(player, action))?;
        let is_alike = |other: &Binding| other.is_on_pad() == binding.is_on_pad();
        let (replaced, mut kept): (Vec<_>, Vec<_>) =
            side.bindings.iter().copied().partition(is_alike);
        kept.insert(if binding.is_on_pad() { kept.len() } else { 0 }, binding);
        let mut saves = vec![side.saved_as(&kept)?];
        let rivals = self.sides.iter().filter(|other| {
            let shares_device = other.player == player || !binding.is_on_pad();
            shares_device && other.bindings.contains(&binding) && !replaced.contains(&binding)
        });
        for rival in rivals {
            let exchange = |it: &Binding| {
                if *it == binding {
                    replaced.first().copied()
                } else {
                    Some(*it)
                }
            };
            saves
                .push(rival.saved_as(&Vec::from_iter(rival.bindings.iter().filter_map(exchange)))?);
        }
        Ok(saves)
    }

    /// These, with each side that has a saved value replaced by it.
    pub(super) fn with_saved<'v>(&self, saved: impl Fn(&str) -> &'v Value) -> Self {
        let mut bindings = self.clone();
        for side in self.sides.iter() {
            if let Ok(Some(own)) = parse(saved(&side.saved_name())) {
                bindings.set(side.player, &side.name, own);
            }
        }
        bindings
    }

    fn side(&self, player: Player, name: &str) -> Option<&Side> {
        (self.sides.iter()).find(|side| side.player == player && side.name == name)
    }

    fn set(&mut self, player: Player, name: &str, bindings: Vec<Binding>) {
        let mut sides = self.sides.to_vec();
        match (sides.iter_mut()).find(|side| side.player == player && side.name == name) {
            Some(side) => side.bindings = bindings,
            None => sides.push(Side {
                player,
                name: name.to_owned(),
                bindings,
            }),
        }
        self.sides = sides.into();
    }

    pub(super) fn unknown(&self, player: Player, action: &str) -> Error {
        let own = self.sides.iter().filter(|side| side.player == player);
        let known = Vec::from_iter(own.map(|side| side.name.as_str()));
        let problem = format!("is not among player {player}'s in `Game::bindings`: {known:?}");
        Error::invalid(format!("the action \"{action}\""), problem)
    }
}

impl Side {
    fn saved_name(&self) -> String {
        format!("{SAVED_PREFIX}{}.{}", self.player, self.name)
    }

    fn saved_as(&self, bindings: &[Binding]) -> Result<Command> {
        let names = Vec::from_iter(bindings.iter().map(Binding::to_string));
        Command::new(&self.saved_name(), names.join(", "))
    }
}

/// A saved list of bindings, or `None` if nothing is saved.
pub(super) fn parse(value: &Value) -> Result<Option<Vec<Binding>>> {
    match value {
        Value::None => Ok(None),
        Value::Text(list) => {
            let names = list.split(',').filter(|name| !name.trim().is_empty());
            names.map(str::parse).collect::<Result<_>>().map(Some)
        }
        _ => Err(Error::invalid(
            "a binding",
            "must be text, such as \"Space, Pad South\"",
        )),
    }
}
