//! Actions, and what each player presses for them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::switches::Switches;
use super::touch_control::Push;
use super::{Binding, Command, PadAxis, Player, PlayerSet, TouchControl, TouchControlId, Value};
use crate::error::{Error, Result, warn};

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
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Bindings {
    /// Shared, so that each frame can have its own copy for nothing.
    #[serde(with = "crate::wire::shared")]
    sides: Arc<[Side]>,
    #[serde(with = "crate::wire::shared")]
    touch_controls: Arc<[TouchControl]>,
    /// Whom `bind` binds for.
    player: Player,
}

/// One side of one player's action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Side {
    player: Player,
    name: String,
    bindings: Vec<Binding>,
}

/// A side of an action, in the order of [`Bindings::sides`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Positive,
    Negative,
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

    /// Adds a stick or a button that appears on a touch screen. Its actions need no other binding, and
    /// rebinding them leaves it as it is. A game can have 16; any more are left out, with a warning.
    pub fn touch(mut self, mut control: TouchControl) -> Self {
        if TouchControlId::from_index(self.touch_controls.len()).is_none() {
            warn("a game can have 16 touch controls; the others are left out");
            return self;
        }
        control.player = self.player;
        for (_, name) in &control.sides {
            self.set(self.player, name, self.of(self.player, name).to_vec());
        }
        self.touch_controls = [&self.touch_controls[..], &[control]].concat().into();
        self
    }

    pub(crate) fn touch_controls(&self) -> impl Iterator<Item = (TouchControlId, &TouchControl)> {
        TouchControlId::all().zip(&*self.touch_controls)
    }

    /// What works `action` for `player` on a touch screen, and on which side of it.
    pub(super) fn pushes<'a>(
        &'a self,
        player: Player,
        action: &'a str,
    ) -> impl Iterator<Item = (Push, Sign)> {
        let own = (self.touch_controls()).filter(move |(_, control)| control.player == player);
        own.flat_map(move |(control, declared)| {
            declared.sides.iter().filter_map(move |(direction, name)| {
                let push = Push {
                    control,
                    direction: *direction,
                };
                match name.strip_suffix(action)? {
                    "" => Some((push, Sign::Positive)),
                    "-" => Some((push, Sign::Negative)),
                    _ => None,
                }
            })
        })
    }

    /// What help text calls the first touch control of `action`.
    pub(super) fn touch_name(&self, player: Player, action: &str) -> Option<&str> {
        let (push, _) = (self.pushes(player, action)).find(|(_, sign)| *sign == Sign::Positive)?;
        Some(self.touch_controls[push.control.index()].name(push.direction))
    }

    /// What `player` presses for `action`, apart from touch controls.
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

    /// The names of all players' actions. A name may come several times.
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
        let side = self.known_side(player, action)?;
        let mut kept = side.bindings.clone();
        kept.retain(|other| other.is_on_pad() != binding.is_on_pad());
        kept.insert(if binding.is_on_pad() { kept.len() } else { 0 }, binding);
        let mut saves = vec![side.saved_as(&kept)?];
        let exchanged = self.exchanged_for(player, action, binding);
        let exchange = |it: &Binding| if *it == binding { exchanged } else { Some(*it) };
        for (other, name) in self.rivals(player, action, binding) {
            let rival = self.known_side(other, name)?;
            let kept = Vec::from_iter(rival.bindings.iter().filter_map(exchange));
            saves.push(rival.saved_as(&kept)?);
        }
        Ok(saves)
    }

    /// The actions that lose `binding` when `action` is rebound to it.
    pub(crate) fn rivals(
        &self,
        player: Player,
        action: &str,
        binding: Binding,
    ) -> impl Iterator<Item = (Player, &str)> {
        let is_new = !self.of(player, action).contains(&binding);
        let rivals = self.sides.iter().filter(move |other| {
            let shares_device = other.player == player || !binding.is_on_pad();
            is_new && shares_device && other.bindings.contains(&binding)
        });
        rivals.map(|side| (side.player, side.name.as_str()))
    }

    /// The binding that the [rivals](Self::rivals) get in place of the one that they lose.
    pub(crate) fn exchanged_for(
        &self,
        player: Player,
        action: &str,
        binding: Binding,
    ) -> Option<Binding> {
        let mut own = self.of(player, action).iter().copied();
        own.find(|other| other.is_on_pad() == binding.is_on_pad())
    }

    /// Whether one is an unchanged clone of the other.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sides, &other.sides)
    }

    /// The switches that `bindings` stand for, on the keyboard, the mouse and each pad of `player`.
    pub(super) fn switches<'b>(
        &self,
        player: Player,
        bindings: impl Iterator<Item = &'b Binding>,
    ) -> Switches {
        let each = bindings.flat_map(|it| self.pads_of(player).map(|pad| Switches::of(pad, *it)));
        each.fold(Switches::NONE, Switches::with)
    }

    /// The switches that are bound to some action here, and not to that action in `other`.
    pub(super) fn switches_not_in(&self, other: &Self) -> Switches {
        let each = self.sides.iter().map(|side| {
            let kept = other.of(side.player, &side.name);
            self.switches(
                side.player,
                side.bindings.iter().filter(|it| !kept.contains(it)),
            )
        });
        each.fold(Switches::NONE, Switches::with)
    }

    /// Like [`of`](Self::of), but an action that `player` lacks is an error.
    pub(super) fn of_known(&self, player: Player, action: &str) -> Result<&[Binding]> {
        Ok(&self.known_side(player, action)?.bindings)
    }

    /// A copy of these bindings, in which each side that has a saved list of bindings has that
    /// list.
    pub(super) fn with_saved<'v>(&self, saved: impl Fn(&str) -> &'v Value) -> Self {
        let mut bindings = self.clone();
        for side in self.sides.iter() {
            if let Ok(Some(own)) = parse(saved(&side.saved_name())) {
                bindings.set(side.player, &side.name, own);
            }
        }
        bindings
    }

    fn known_side(&self, player: Player, name: &str) -> Result<&Side> {
        (self.side(player, name)).ok_or_else(|| self.unknown(player, name))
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
