//! gilrs's pads as players, and its events as ours.

use gilrs::{Axis, Button};

use crate::input::{InputEvent, PadAxis, PadButton, Player};

/// What one of gilrs's events means, once the pad's layout has been allowed for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Change {
    Connected,
    Disconnected,
    Button(Button, bool),
    Pressure(Button, f32),
    Axis(Axis, f32),
    Nothing,
}

#[derive(Debug)]
struct Seat<P> {
    player: Player,
    /// gilrs's number for the pad.
    id: usize,
    pad: P,
    /// The directions that the two axes of its directional pad hold.
    dpad_x: Option<PadButton>,
    dpad_y: Option<PadButton>,
}

/// The pads that have a player, each with a `P` that identifies it.
#[derive(Debug)]
pub(super) struct Seats<P>(Vec<Seat<P>>);

impl<P> Default for Seats<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P> Seats<P> {
    pub(super) fn pad(&self, player: Player) -> Option<&P> {
        let seat = self.0.iter().find(|seat| seat.player == player)?;
        Some(&seat.pad)
    }

    /// A pad that finds all seats taken is ignored.
    pub(super) fn translate(
        &mut self,
        id: usize,
        change: Change,
        identify: impl FnOnce() -> P,
    ) -> Vec<InputEvent> {
        let Some(seat) = self.0.iter_mut().find(|seat| seat.id == id) else {
            let free = Player::all().find(|player| self.pad(*player).is_none());
            let player = free.filter(|_| matches!(change, Change::Connected));
            self.0.extend(player.map(|player| Seat {
                player,
                id,
                pad: identify(),
                dpad_x: None,
                dpad_y: None,
            }));
            return Vec::from_iter(player.map(InputEvent::PadConnected));
        };
        let player = seat.player;
        let (axis, value) = match change {
            Change::Disconnected => {
                self.0.retain(|seat| seat.id != id);
                return vec![InputEvent::PadDisconnected(player)];
            }
            Change::Button(theirs, true) => {
                return Vec::from_iter(button(theirs).map(|it| InputEvent::PadDown(player, it)));
            }
            Change::Button(theirs, false) => {
                return Vec::from_iter(button(theirs).map(|it| InputEvent::PadUp(player, it)));
            }
            Change::Axis(Axis::DPadX, value) => {
                let now = direction(PadButton::Left, PadButton::Right, value);
                return hold(player, &mut seat.dpad_x, now);
            }
            Change::Axis(Axis::DPadY, value) => {
                let now = direction(PadButton::Down, PadButton::Up, value);
                return hold(player, &mut seat.dpad_y, now);
            }
            Change::Axis(Axis::LeftStickX, value) => (PadAxis::LeftX, value),
            Change::Axis(Axis::LeftStickY, value) => (PadAxis::LeftY, value),
            Change::Axis(Axis::RightStickX, value) => (PadAxis::RightX, value),
            Change::Axis(Axis::RightStickY, value) => (PadAxis::RightY, value),
            Change::Pressure(Button::LeftTrigger2, value) => (PadAxis::LeftTrigger, value),
            Change::Pressure(Button::RightTrigger2, value) => (PadAxis::RightTrigger, value),
            _ => return Vec::new(),
        };
        vec![InputEvent::PadAxis(player, axis, value)]
    }
}

fn direction(negative: PadButton, positive: PadButton, value: f32) -> Option<PadButton> {
    (value.abs() > 0.5).then_some(if value < 0.0 { negative } else { positive })
}

/// Gives events only when the direction changes, since an analogue axis trembles.
fn hold(player: Player, held: &mut Option<PadButton>, now: Option<PadButton>) -> Vec<InputEvent> {
    let before = std::mem::replace(held, now);
    if before == now {
        return Vec::new();
    }
    let release = before.map(|button| InputEvent::PadUp(player, button));
    let press = now.map(|button| InputEvent::PadDown(player, button));
    release.into_iter().chain(press).collect()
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
    }

    #[test]
    fn an_axis_of_the_directional_pad_presses_and_releases_each_direction_once() {
        let mut seats = Seats::default();
        seats.translate(0, Change::Connected, || ());
        let mut push = |value: f32| seats.translate(0, Change::Axis(Axis::DPadX, value), || ());
        let down = |button| InputEvent::PadDown(Player::ONE, button);
        let up = |button| InputEvent::PadUp(Player::ONE, button);
        assert_eq!(push(0.01), []);
        assert_eq!(push(-1.0), [down(PadButton::Left)]);
        assert_eq!(push(-0.9), []);
        assert_eq!(push(1.0), [up(PadButton::Left), down(PadButton::Right)]);
        assert_eq!(push(0.0), [up(PadButton::Right)]);
    }
}
