//! Whether time is stopped. A simulation holds the only copy that decides anything.

use crate::control::Control;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    Off,
    /// Time passes only in the next `steps` ticks.
    On {
        steps: u32,
    },
}

impl Pause {
    pub(super) const STOPPED: Self = Self::On { steps: 0 };

    pub(super) fn apply(&mut self, control: Control) {
        *self = match (control, *self) {
            (Control::Step, Self::Off) => Self::On { steps: 1 },
            (Control::Step, Self::On { steps }) => Self::On {
                steps: steps.saturating_add(1),
            },
            (Control::StepBack, _) => Self::STOPPED,
            (Control::Paused(true) | Control::TogglePause, Self::Off) => Self::STOPPED,
            (Control::Paused(false) | Control::TogglePause, _) => Self::Off,
            (_, unchanged) => unchanged,
        };
    }

    /// To be called for each tick in which time passes.
    pub(super) fn use_step(&mut self) {
        if let Self::On { steps } = self {
            *steps = steps.saturating_sub(1);
        }
    }
}
