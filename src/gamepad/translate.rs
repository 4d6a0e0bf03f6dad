//! gilrs's pads as players, and its events as ours.

use gilrs::{Axis, Button, EventType};

use crate::input::{InputEvent, PadAxis, PadButton, Player};

/// What matters of an [`EventType`], which a test cannot make.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Connected,
    Disconnected,
    Button(Button, bool),
    Pressure(Button, f32),
    Axis(Axis, f32),
    Nothing,
}

impl From<EventType> for Change {
    fn from(event: EventType) -> Self {
        match event {
            EventType::Connected => Self::Connected,
            EventType::Disconnected => Self::Disconnected,
            EventType::ButtonPressed(button, _) => Self::Button(button, true),
            EventType::ButtonReleased(button, _) => Self::Button(button, false),
            EventType::ButtonChanged(button, value, _) => Self::Pressure(button, value),
            EventType::AxisChanged(axis, value, _) => Self::Axis(axis, value),
            _ => Self::Nothing,
        }
    }
}

/// Each seated pad: its player, gilrs's number for it, and a `P`.
#[derive(Debug)]
pub(super) struct Seats<P>(Vec<(Player, usize, P)>);

impl<P> Default for Seats<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P> Seats<P> {
    pub(super) fn pad(&self, player: Player) -> Option<&P> {
        self.0
            .iter()
            .find(|seat| seat.0 == player)
            .map(|seat| &seat.2)
    }

    /// A pad that finds all seats taken is ignored.
    pub(super) fn translate(
        &mut self,
        id: usize,
        change: Change,
        identify: impl FnOnce() -> P,
    ) -> Vec<InputEvent> {
        let Some(&(player, ..)) = self.0.iter().find(|seat| seat.1 == id) else {
            let free = Player::all().find(|player| self.pad(*player).is_none());
            let seat = free.filter(|_| matches!(change, Change::Connected));
            self.0.extend(seat.map(|player| (player, id, identify())));
            return Vec::from_iter(seat.map(InputEvent::PadConnected));
        };
        let edge = |button: PadButton, down: bool| match down {
            true => InputEvent::PadDown(player, button),
            false => InputEvent::PadUp(player, button),
        };
        let hat = |negative: PadButton, positive: PadButton, value: f32| {
            vec![edge(negative, value < -0.5), edge(positive, value > 0.5)]
        };
        let (axis, value) = match change {
            Change::Disconnected => {
                self.0.retain(|seat| seat.1 != id);
                return vec![InputEvent::PadDisconnected(player)];
            }
            Change::Button(theirs, down) => {
                return Vec::from_iter(button(theirs).map(|it| edge(it, down)));
            }
            Change::Axis(Axis::DPadX, value) => {
                return hat(PadButton::Left, PadButton::Right, value);
            }
            Change::Axis(Axis::DPadY, value) => return hat(PadButton::Down, PadButton::Up, value),
            Change::Axis(Axis::LeftStickX, value) => (PadAxis::LeftX, value),
            Change::Axis(Axis::LeftStickY, value) => (PadAxis::LeftY, value),
            Change::Axis(Axis::RightStickX, value) => (PadAxis::RightX, value),
            Change::Axis(Axis::RightStickY, value) => (PadAxis::RightY, value),
            // A pad that gilrs has no mapping for gives its triggers from -1 to 1.
            Change::Axis(Axis::LeftZ, value) => (PadAxis::LeftTrigger, value.midpoint(1.0)),
            Change::Axis(Axis::RightZ, value) => (PadAxis::RightTrigger, value.midpoint(1.0)),
            Change::Pressure(Button::LeftTrigger2, value) => (PadAxis::LeftTrigger, value),
            Change::Pressure(Button::RightTrigger2, value) => (PadAxis::RightTrigger, value),
            _ => return Vec::new(),
        };
        vec![InputEvent::PadAxis(player, axis, value)]
    }
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Home,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pad_takes_the_first_free_seat_and_the_others_keep_theirs() {
        let mut seats = Seats::default();
        let mut send = |id: usize, change: Change| seats.translate(id, change, || ());
        let (one, two) = (Player::ONE, Player::TWO);
        assert_eq!(send(7, Change::Connected), [InputEvent::PadConnected(one)]);
        assert_eq!(send(3, Change::Connected), [InputEvent::PadConnected(two)]);
        assert_eq!(send(3, Change::Connected), []);
        assert_eq!(
            send(7, Change::Disconnected),
            [InputEvent::PadDisconnected(one)]
        );
        assert_eq!(send(7, Change::Button(Button::South, true)), []);
        assert_eq!(send(9, Change::Connected), [InputEvent::PadConnected(one)]);
        let pulled = InputEvent::PadAxis(two, PadAxis::RightTrigger, 0.5);
        assert_eq!(
            send(3, Change::Pressure(Button::RightTrigger2, 0.5)),
            [pulled]
        );
        let left = [
            InputEvent::PadDown(one, PadButton::Left),
            InputEvent::PadUp(one, PadButton::Right),
        ];
        assert_eq!(send(9, Change::Axis(Axis::DPadX, -1.0)), left);
    }
}
