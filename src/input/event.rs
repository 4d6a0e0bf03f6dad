//! One thing that the user did.

use serde::{Deserialize, Serialize};

use super::{Binding, Button, FingerId, Key, PadAxis, PadButton, Player, TouchControlId};
use crate::id::{BodyId, Lineage};
use crate::math::Vec2;

/// One thing that the user did. A tick's result depends only on these and its `dt`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down. A repeat of a held key is ignored.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// A mouse button went down.
    ButtonDown(Button),
    /// A mouse button came up.
    ButtonUp(Button),
    /// A character was typed, by the user's layout.
    Text(char),
    /// The pointer is at this point of the world, in metres.
    Pointer(Vec2),
    /// The pointer is at this point of the screen, in logical pixels from the top left.
    ScreenPointer(Vec2),
    /// The screen has this width and height, in logical pixels.
    ScreenSize(Vec2),
    /// The body drawn under the pointer. A window sends it just before a `ButtonDown`; a host of
    /// your own gets it from [`Sample::pick`](crate::Sample::pick).
    Picked(Option<BodyId>),
    /// The wheel turned by this many notches; positive y is away from the user.
    Wheel(Vec2),
    /// The window lost the focus, which releases every key, mouse button, finger and touch control.
    FocusLost,
    /// A pad was plugged in. Any other event of a pad implies this one.
    PadConnected(Player),
    /// A pad was unplugged, which releases its buttons and centres its sticks.
    PadDisconnected(Player),
    /// A pad's button went down.
    PadDown(Player, PadButton),
    /// A pad's button came up.
    PadUp(Player, PadButton),
    /// A stick or a trigger stands here. Send what the pad says: the dead zone is applied later.
    PadAxis(Player, PadAxis, f32),
    /// It went down while the game got no input, as behind a menu. It is now `held`, and was never
    /// `pressed`. For a key or a mouse button the player does not matter.
    Held(Player, Binding),
    /// A finger came down at this point of the screen, in logical pixels from the top left.
    FingerDown(FingerId, Vec2),
    /// A finger is at this point of the screen. If it was not down, it is now `held`, and was never
    /// `pressed`.
    FingerMoved(FingerId, Vec2),
    /// A finger was lifted.
    FingerUp(FingerId),
    /// A finger is at this point of the world, in metres. A window sends it just before a `FingerDown` or
    /// a `FingerMoved`, and when the camera moves.
    FingerInWorld(FingerId, Vec2),
    /// A [touch control](crate::TouchControl) has this value. A stick's is from -1 to 1 with y up. A
    /// button's is (1, 0) while it is down. A window sends it in place of the finger's own events.
    TouchControl(TouchControlId, Vec2),
    /// The same, but it got there while the game got no input, so it was never `pressed`.
    TouchControlHeld(TouchControlId, Vec2),
}

impl InputEvent {
    pub(crate) fn is_finite(self) -> bool {
        self.movement().is_none_or(Vec2::is_finite)
    }

    /// Whether a timeline marks it.
    pub(crate) fn is_press(self) -> bool {
        match self {
            Self::TouchControl(_, value) => value == Vec2::X,
            Self::Wheel(_) => true,
            _ => self.release().is_some(),
        }
    }

    /// Whether what goes down by it is only `held`, and not `pressed`.
    pub(super) fn is_late(self) -> bool {
        matches!(
            self,
            Self::Held(..) | Self::FingerMoved(..) | Self::TouchControlHeld(..)
        )
    }

    /// The finger that it is about.
    pub(crate) fn finger(self) -> Option<FingerId> {
        match self {
            Self::FingerDown(id, _)
            | Self::FingerMoved(id, _)
            | Self::FingerUp(id)
            | Self::FingerInWorld(id, _) => Some(id),
            _ => None,
        }
    }

    /// The event that undoes it, if it is a key, a button, a finger or a touch control going down.
    pub(crate) fn release(self) -> Option<Self> {
        match self {
            Self::KeyDown(key) => Some(Self::KeyUp(key)),
            Self::ButtonDown(button) => Some(Self::ButtonUp(button)),
            Self::PadDown(player, button) => Some(Self::PadUp(player, button)),
            Self::FingerDown(id, _) => Some(Self::FingerUp(id)),
            Self::TouchControl(id, value) if value != Vec2::ZERO => {
                Some(Self::TouchControl(id, Vec2::ZERO))
            }
            _ => None,
        }
    }

    /// The event with which `binding` comes up. An axis has none, since it comes up by moving.
    pub(super) fn release_of(player: Player, binding: Binding) -> Option<Self> {
        match binding {
            Binding::Key(key) => Some(Self::KeyUp(key)),
            Binding::Mouse(button) => Some(Self::ButtonUp(button)),
            Binding::Pad(button) => Some(Self::PadUp(player, button)),
            Binding::Positive(_) | Binding::Negative(_) => None,
        }
    }

    pub(crate) fn is_release(self) -> bool {
        match self {
            Self::KeyUp(_) | Self::ButtonUp(_) | Self::PadUp(..) | Self::FingerUp(_) => true,
            Self::TouchControl(_, value) => value == Vec2::ZERO,
            _ => self == Self::FocusLost,
        }
    }

    /// The same event for any run of the game, whose worlds may have been built again.
    pub(crate) fn unbound(self) -> Self {
        match self {
            Self::Picked(body) => Self::Picked(body.map(|id| id.in_lineage(Lineage::UNBOUND))),
            other => other,
        }
    }

    /// Its value, if it has one: of the pointer, a finger, the wheel, an axis or the screen's edges.
    pub(super) fn movement(self) -> Option<Vec2> {
        match self {
            Self::Pointer(v) | Self::ScreenPointer(v) | Self::ScreenSize(v) | Self::Wheel(v) => {
                Some(v)
            }
            Self::FingerDown(_, v) | Self::FingerMoved(_, v) | Self::FingerInWorld(_, v) => Some(v),
            Self::TouchControl(_, v) | Self::TouchControlHeld(_, v) => Some(v),
            Self::PadAxis(_, _, value) => Some(Vec2::splat(value)),
            _ => None,
        }
    }
}
