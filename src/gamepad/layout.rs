//! Corrects gilrs's events for the kinds of pad whose controls it misreads.

use gilrs::ev::Code;
use gilrs::{Axis, Button, EventType, Gamepad};

use super::translate::Change;

/// What `event` means on this pad.
pub(super) fn interpret(pad: &Gamepad<'_>, event: EventType) -> Change {
    match event {
        EventType::Connected => Change::Connected,
        EventType::Disconnected => Change::Disconnected,
        // Each is followed by a `ButtonChanged`, which says where the axis stands.
        EventType::ButtonPressed(button, code) | EventType::ButtonReleased(button, code)
            if is_dpad_axis(pad, button, code) =>
        {
            Change::Nothing
        }
        EventType::ButtonChanged(button, value, code) if is_dpad_axis(pad, button, code) => {
            dpad_axis(button, value)
        }
        EventType::ButtonPressed(button, _) => Change::Button(button, true),
        EventType::ButtonReleased(button, _) => Change::Button(button, false),
        EventType::ButtonChanged(button, value, _) => Change::Pressure(button, value),
        EventType::AxisChanged(axis, value, _) => ZAxes::of(pad).interpret(axis, value),
        _ => Change::Nothing,
    }
}

/// Whether `button` stands for a whole axis of the directional pad.
///
/// A mapping can give each half of an axis to one direction, as in `dpdown:+a1,dpup:-a1`. gilrs 0.11
/// ignores the signs. It gives the whole axis to the later direction, and nothing to its opposite.
fn is_dpad_axis(pad: &Gamepad<'_>, button: Button, code: Code) -> bool {
    let opposite = match button {
        Button::DPadLeft => Button::DPadRight,
        Button::DPadRight => Button::DPadLeft,
        Button::DPadUp => Button::DPadDown,
        Button::DPadDown => Button::DPadUp,
        _ => return false,
    };
    // Only an axis has a dead zone.
    pad.deadzone(code).is_some() && pad.button_code(opposite).is_none()
}

/// `value` runs from 0, at the left or the top, to 1.
fn dpad_axis(button: Button, value: f32) -> Change {
    let centered = 2.0 * value - 1.0;
    match button {
        Button::DPadLeft | Button::DPadRight => Change::Axis(Axis::DPadX, centered),
        _ => Change::Axis(Axis::DPadY, -centered),
    }
}

/// What the axes Z and RZ are on a pad that gilrs has no mapping for. It calls them `LeftZ` and
/// `RightZ`, and takes RX and RY for the right stick.
#[derive(Clone, Copy)]
enum ZAxes {
    /// As on an Xbox pad, and with Linux's own drivers for pads.
    Triggers,
    /// As on a generic HID pad, whose RX and RY are triggers, unused or missing.
    RightStick,
    /// The pad lacks one or both. A lone one is a throttle, or is shared by the two triggers.
    Unused,
}

impl ZAxes {
    fn of(pad: &Gamepad<'_>) -> Self {
        let has_axis = |axis| pad.axis_code(axis).is_some();
        let has_button = |button| pad.button_code(button).is_some();
        if !has_axis(Axis::LeftZ) || !has_axis(Axis::RightZ) {
            return Self::Unused;
        }
        // Linux numbers a generic pad's buttons in a row, so that the third is C and the twelfth is
        // Start. An Xbox pad has no C or, over Bluetooth, only ten buttons.
        let is_generic = has_button(Button::C) && has_button(Button::Start);
        if has_axis(Axis::RightStickX) && has_axis(Axis::RightStickY) && !is_generic {
            Self::Triggers
        } else {
            Self::RightStick
        }
    }

    /// `value` runs from -1 to 1.
    fn interpret(self, axis: Axis, value: f32) -> Change {
        let pressure = value.midpoint(1.0);
        match (self, axis) {
            (Self::Triggers, Axis::LeftZ) => Change::Pressure(Button::LeftTrigger2, pressure),
            (Self::Triggers, Axis::RightZ) => Change::Pressure(Button::RightTrigger2, pressure),
            (Self::RightStick, Axis::LeftZ) => Change::Axis(Axis::RightStickX, value),
            // RZ grows downwards, and gilrs turns over only the axes that it knows as a stick's.
            (Self::RightStick, Axis::RightZ) => Change::Axis(Axis::RightStickY, -value),
            (Self::RightStick, Axis::RightStickX | Axis::RightStickY) => Change::Nothing,
            _ => Change::Axis(axis, value),
        }
    }
}
