//! Whether a run plays, is paused, rewinds or seeks. A session holds the only copy that decides
//! anything; `Settings` merely reports it.

use crate::control::Control;

/// A rewind and a seek interrupt another state, and go back to it when they end. So a pause that
/// comes during a seek holds on arrival. A seek can interrupt a rewind, but not the reverse.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Play {
    #[default]
    Playing,
    /// Time passes only in the next `steps` ticks.
    Paused {
        steps: u32,
    },
    /// It would play, but its window cannot be seen. The game is not told of this as a pause.
    Hidden,
    /// Time runs backwards.
    Rewinding {
        then: Box<Play>,
    },
    Seeking {
        goal: Goal,
        then: Box<Play>,
    },
}

/// Where a seek is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub tick: u64,
    /// The tick that it began to resimulate from, by which its progress is measured.
    pub start: u64,
    /// Whether the run is taken over on arrival.
    pub takes_over: bool,
}

impl Play {
    /// What is left once any seek and rewind have ended: `Playing`, `Paused` or `Hidden`.
    pub(super) fn settled(&self) -> &Self {
        match self {
            Self::Rewinding { then } | Self::Seeking { then, .. } => then.settled(),
            Self::Playing | Self::Paused { .. } | Self::Hidden => self,
        }
    }

    fn settled_mut(&mut self) -> &mut Self {
        match self {
            Self::Rewinding { then } | Self::Seeking { then, .. } => then.settled_mut(),
            Self::Playing | Self::Paused { .. } | Self::Hidden => self,
        }
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.settled(), Self::Paused { .. })
    }

    /// Whether no time passes: it is hidden, or paused with no single step left to run.
    pub(crate) fn is_stopped(&self) -> bool {
        matches!(self.settled(), Self::Paused { steps: 0 } | Self::Hidden)
    }

    /// Whether it is paused, but has a single step to run.
    pub(crate) fn is_stepping(&self) -> bool {
        self.is_paused() && !self.is_stopped()
    }

    pub(crate) fn is_rewinding(&self) -> bool {
        match self {
            Self::Rewinding { .. } => true,
            Self::Seeking { then, .. } => then.is_rewinding(),
            Self::Playing | Self::Paused { .. } | Self::Hidden => false,
        }
    }

    /// Whether it seeks or rewinds.
    pub(super) fn is_travelling(&self) -> bool {
        matches!(self, Self::Rewinding { .. } | Self::Seeking { .. })
    }

    pub(crate) fn goal(&self) -> Option<Goal> {
        match self {
            Self::Seeking { goal, .. } => Some(*goal),
            _ => None,
        }
    }

    /// Does what `control` says about the pause, if it says anything.
    pub(super) fn apply_pause(&mut self, control: Control) {
        let Some(pauses) = control.pauses(self.is_paused()) else {
            return;
        };
        let settled = self.settled_mut();
        let steps = match (control, &*settled) {
            (Control::Step, Self::Paused { steps }) => steps.saturating_add(1),
            (Control::Step, _) => 1,
            (Control::Paused(_), Self::Paused { steps }) => *steps,
            _ => 0,
        };
        *settled = if pauses {
            Self::Paused { steps }
        } else {
            Self::Playing
        };
    }

    /// A run that is paused stays so, whether its window is hidden or back.
    pub(crate) fn set_hidden(&mut self, hidden: bool) {
        match self.settled_mut() {
            settled @ Self::Playing if hidden => *settled = Self::Hidden,
            settled @ Self::Hidden if !hidden => *settled = Self::Playing,
            _ => {}
        }
    }

    /// Pauses, and drops any single steps.
    pub(super) fn stop(&mut self) {
        *self.settled_mut() = Self::Paused { steps: 0 };
    }

    /// To be called for each tick in which time passes.
    pub(super) fn use_step(&mut self) {
        if let Self::Paused { steps } = self.settled_mut() {
            *steps = steps.saturating_sub(1);
        }
    }

    pub(super) fn set_rewinding(&mut self, on: bool) {
        match self {
            Self::Seeking { then, .. } => then.set_rewinding(on),
            Self::Rewinding { then } if !on => *self = std::mem::take(then),
            Self::Playing | Self::Paused { .. } | Self::Hidden if on => {
                let then = Box::new(std::mem::take(self));
                *self = Self::Rewinding { then };
            }
            _ => {}
        }
    }

    /// Begins a seek, in place of any other. `None` ends it.
    pub(super) fn set_goal(&mut self, goal: Option<Goal>) {
        if let Self::Seeking { then, .. } = self {
            *self = std::mem::take(then);
        }
        if let Some(goal) = goal {
            let then = Box::new(std::mem::take(self));
            *self = Self::Seeking { goal, then };
        }
    }
}
