//! Several harnesses on one network, in the same virtual time.

use std::time::Duration;

use super::Harness;
use crate::error::Result;
use crate::online::Network;
use crate::sample::Sample;
use crate::sim::Game;

/// The machines and the network take turns at this much time.
const SLICE: Duration = Duration::from_millis(1);

impl Network {
    /// Lets `time` pass here and on all of `machines`, and calls `on_frame` with the index of a machine
    /// and what each of its frames shows. A machine that is left out is as if switched off.
    ///
    /// # Errors
    /// The first that ends the run of any machine.
    pub fn run<G: Game>(
        &self,
        machines: &mut [Harness<G>],
        time: Duration,
        mut on_frame: impl FnMut(usize, &Sample<'_, G>),
    ) -> Result<()> {
        self.run_with(time, |slice| {
            let mut machines = machines.iter_mut().enumerate();
            machines
                .try_for_each(|(index, machine)| machine.run(slice, |frame| on_frame(index, frame)))
        })
    }

    /// Lets `time` pass here, and calls `pass` with each slice of it. That must let as much pass on each
    /// machine: with [`Harness::play`] for a menu, or for machines of different games.
    ///
    /// # Errors
    /// What `pass` returns.
    pub fn run_with(
        &self,
        time: Duration,
        mut pass: impl FnMut(Duration) -> Result<()>,
    ) -> Result<()> {
        let mut left = time;
        while !left.is_zero() {
            let slice = left.min(SLICE);
            left -= slice;
            self.advance(slice);
            pass(slice)?;
        }
        Ok(())
    }
}
