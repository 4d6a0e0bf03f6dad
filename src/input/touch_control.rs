//! Sticks and buttons on a touch screen, as a game declares them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Player, index};
use crate::math::Vec2;

pub(crate) const TOUCH_CONTROLS: usize = 16;

/// A corner of the screen, in which [touch controls](TouchControl) gather.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs)]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// A stick or a button that is drawn on a touch screen, and works actions. Add it with
/// [`Bindings::touch`](crate::Bindings::touch).
///
/// The controls of a corner line up from it in the order in which they were added.
///
/// ```
/// use tickframe::{Bindings, Corner, TouchControl};
///
/// let bindings = Bindings::new()
///     .touch(TouchControl::stick("run", "aim"))
///     .touch(TouchControl::button("jump", "Jump"))
///     .touch(TouchControl::button("map", "Map").corner(Corner::TopLeft))
///     .touch(TouchControl::pause("pause"));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct TouchControl {
    pub(crate) kind: TouchKind,
    pub(crate) corner: Corner,
    /// `None` for the usual one.
    size: Option<f32>,
    pub(crate) player: Player,
    /// The side of an action that each direction works.
    pub(super) sides: Vec<(PushDirection, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum TouchKind {
    Stick,
    HorizontalStick,
    /// With its label.
    Button(String),
    Pause,
}

impl TouchControl {
    /// A stick at the bottom left. It gives the action `x` a value from -1 at the left to 1 at the right,
    /// and `y` one from -1 at the bottom to 1 at the top.
    pub fn stick(x: &str, y: &str) -> Self {
        let mut stick = Self::horizontal_stick(x);
        stick.kind = TouchKind::Stick;
        stick.sides.push((PushDirection::Up, y.to_owned()));
        stick.sides.push((PushDirection::Down, opposite(y)));
        stick
    }

    /// The same, but it moves only to the left and the right.
    pub fn horizontal_stick(x: &str) -> Self {
        let sides = vec![
            (PushDirection::Right, x.to_owned()),
            (PushDirection::Left, opposite(x)),
        ];
        Self::new(TouchKind::HorizontalStick, Corner::BottomLeft, sides)
    }

    /// A button at the bottom right, which holds `action` until the finger is lifted. The action may be
    /// a negative side, such as "-steer".
    pub fn button(action: &str, label: &str) -> Self {
        let sides = vec![(PushDirection::Right, action.to_owned())];
        Self::new(
            TouchKind::Button(label.to_owned()),
            Corner::BottomRight,
            sides,
        )
    }

    /// A button at the top right with the sign for a pause. The game pauses when it sees `action`.
    pub fn pause(action: &str) -> Self {
        Self {
            kind: TouchKind::Pause,
            corner: Corner::TopRight,
            ..Self::button(action, "")
        }
    }

    /// Puts it in another corner.
    pub fn corner(mut self, corner: Corner) -> Self {
        self.corner = corner;
        self
    }

    /// Its width in logical pixels, which is kept from 44 to 400. Otherwise a stick has 132, a button 72,
    /// and a button in a top corner 48.
    pub fn size(mut self, width: f32) -> Self {
        self.size = (!width.is_nan()).then(|| width.clamp(44.0, 400.0));
        self
    }

    pub(crate) fn is_stick(&self) -> bool {
        matches!(self.kind, TouchKind::Stick | TouchKind::HorizontalStick)
    }

    pub(crate) fn width(&self) -> f32 {
        self.size.unwrap_or(match self.corner {
            _ if self.is_stick() => 132.0,
            Corner::TopLeft | Corner::TopRight => 48.0,
            Corner::BottomLeft | Corner::BottomRight => 72.0,
        })
    }

    /// What help text calls a push in `direction`.
    pub(super) fn name(&self, direction: PushDirection) -> &str {
        match (&self.kind, direction) {
            (TouchKind::Button(label), _) => label,
            (TouchKind::Pause, _) => "Pause",
            (_, PushDirection::Right) => "Stick right",
            (_, PushDirection::Left) => "Stick left",
            (_, PushDirection::Up) => "Stick up",
            (_, PushDirection::Down) => "Stick down",
        }
    }

    fn new(kind: TouchKind, corner: Corner, sides: Vec<(PushDirection, String)>) -> Self {
        Self {
            kind,
            corner,
            size: None,
            player: Player::ONE,
            sides,
        }
    }
}

fn opposite(side: &str) -> String {
    (side.strip_prefix('-')).map_or_else(|| format!("-{side}"), str::to_owned)
}

/// One of a game's [touch controls](TouchControl), by the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TouchControlId(#[serde(deserialize_with = "index::below::<TOUCH_CONTROLS, _>")] u8);

impl TouchControlId {
    /// The id with this index, from 0 to 15.
    pub fn from_index(index: usize) -> Option<Self> {
        (index < TOUCH_CONTROLS).then_some(Self(index as u8))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..TOUCH_CONTROLS as u8).map(Self)
    }

    /// From 0, for an array.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Its index.
impl fmt::Display for TouchControlId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A way in which a control can be pushed. A button that is down counts as pushed to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum PushDirection {
    Right,
    Left,
    Up,
    Down,
}

impl PushDirection {
    pub(super) const ALL: [Self; 4] = [Self::Right, Self::Left, Self::Up, Self::Down];

    /// How far a control with this `value` is pushed this way, from 0 to 1.
    pub(super) fn share_of(self, value: Vec2) -> f32 {
        let along = match self {
            Self::Right => value.x,
            Self::Left => -value.x,
            Self::Up => value.y,
            Self::Down => -value.y,
        };
        along.clamp(0.0, 1.0)
    }
}

/// One direction of one control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Push {
    pub control: TouchControlId,
    pub direction: PushDirection,
}
