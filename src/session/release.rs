//! Which outputs of a tick count. A tick asks for the same things however often it runs; this table
//! alone says which of them happen. A room has a table of its own, in `online/effects.rs`.

use crate::control::Control;
use crate::sim::TickOutput;
use crate::sound::Loops;

/// Why a tick runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    /// For the first time, with the user's input.
    Live,
    /// For the first time in this run, with a recording's input.
    Recorded,
    /// Again, at its own pace, because the run has gone back and plays on.
    Repeated,
    /// Unseen, on the state of a seek.
    Resimulated,
}

/// What is released of one tick's output. The rest is dropped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Release {
    /// Cues, rumbles and sounds.
    effects: bool,
    /// Saves, to the store.
    saves: bool,
    /// Pausing and seeking. Recorded input already holds what came of those.
    time_controls: bool,
    /// Quitting, every other control, and the wish to be woken.
    other_controls: bool,
}

impl Release {
    /// `repeats_effects` is [`Rewind::repeat_effects`](crate::Rewind::repeat_effects).
    pub(super) fn of(pass: Pass, repeats_effects: bool) -> Self {
        let [effects, saves, time_controls, other_controls] = match pass {
            Pass::Live => [true, true, true, true],
            Pass::Recorded => [true, false, false, true],
            Pass::Repeated => [repeats_effects, false, false, true],
            Pass::Resimulated => [false, false, false, false],
        };
        Self {
            effects,
            saves,
            time_controls,
            other_controls,
        }
    }

    /// Drops from `output` what does not count.
    pub(super) fn filter<C>(self, output: &mut TickOutput<C>) {
        if !self.effects {
            output.cues.clear();
            output.rumbles.clear();
            output.sounds.list.clear();
        }
        if !self.saves {
            output.saves.clear();
        }
        output.controls.retain(|control| self.heeds(*control));
        output.wake_after.take_if(|_| !self.other_controls);
    }

    /// A tick that starts no sounds still changes which loops are playing. For such a tick, this
    /// copies the loops from before it, for [`Loops::change_from`].
    pub(super) fn loops_to_compare(self, before: &Loops) -> Option<Loops> {
        (!self.effects).then(|| before.clone())
    }

    fn heeds(self, control: Control) -> bool {
        if control.is_about_time() {
            self.time_controls
        } else {
            self.other_controls
        }
    }
}
