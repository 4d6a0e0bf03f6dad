//! Rumble, through gilrs's lower layer, on a thread that sleeps between rumbles.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use gilrs_core::{FfDevice, Gamepad, Gilrs};

use crate::input::Rumble;

/// Finds a pad again in the second connection to the system that rumble needs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Identity {
    model: [u8; 16],
    /// Its device node, on Linux.
    path: Option<PathBuf>,
    /// Elsewhere, this tells two pads of one model apart.
    index: usize,
    /// Grows each time that any pad is plugged in, so a pad that comes back is a new one.
    arrival: u64,
}

impl Identity {
    pub(super) fn of(pad: &gilrs::Gamepad<'_>, arrival: u64) -> Self {
        #[cfg(target_os = "linux")]
        let path = Some(gilrs::LinuxGamepadExt::devpath(pad).to_owned());
        #[cfg(not(target_os = "linux"))]
        let path = None;
        Self {
            model: pad.uuid(),
            path,
            index: pad.id().into(),
            arrival,
        }
    }
}

/// The second connection to the system.
#[derive(Default)]
struct System {
    /// Opened for the first rumble.
    gilrs: Option<Gilrs>,
    /// It was opened after this arrival, so it has listed every pad up to that one.
    listed_arrival: u64,
}

impl System {
    fn motor(&mut self, wanted: &Identity) -> Option<FfDevice> {
        // On Linux, gilrs-core 0.6 notices only the first of the pads that came or went since it was
        // last asked, and this connection is asked only for a rumble. A new one lists them afresh.
        let is_stale = cfg!(target_os = "linux") && wanted.arrival > self.listed_arrival;
        if self.gilrs.is_none() || is_stale {
            self.gilrs = Gilrs::new().ok();
            self.listed_arrival = wanted.arrival;
        }
        let gilrs = self.gilrs.as_mut()?;
        while gilrs.next_event().is_some() {}
        let (_, pad) = (0..gilrs.last_gamepad_hint())
            .filter_map(|index| Some((index, gilrs.gamepad(index)?)))
            .filter(|(_, pad)| pad.is_connected())
            .filter(|(_, pad)| pad.uuid() == wanted.model && path_of(pad) == wanted.path)
            .min_by_key(|(index, _)| *index != wanted.index)?;
        pad.ff_device()
    }
}

#[cfg(target_os = "linux")]
fn path_of(pad: &Gamepad) -> Option<PathBuf> {
    Some(gilrs_core::LinuxGamepadExt::devpath(pad).to_owned())
}

#[cfg(not(target_os = "linux"))]
fn path_of(_: &Gamepad) -> Option<PathBuf> {
    None
}

/// The motors that are running, and when each stops. Dropping it stops them all.
#[derive(Default)]
pub(super) struct Motors(Vec<(Identity, FfDevice, Instant)>);

impl Motors {
    pub(super) fn spawn() -> Sender<(Identity, Rumble)> {
        let (sender, receiver) = crossbeam_channel::bounded(64);
        let thread = thread::Builder::new().name("rumble".to_owned());
        // A game plays as well without rumble, so no failure here is worth a warning.
        thread.spawn(move || Self::default().run(&receiver)).ok();
        sender
    }

    fn run(mut self, rumbles: &Receiver<(Identity, Rumble)>) {
        let mut system = System::default();
        loop {
            let received = match self.0.iter().map(|(_, _, until)| *until).min() {
                Some(until) => rumbles.recv_deadline(until),
                None => rumbles.recv().map_err(RecvTimeoutError::from),
            };
            match received {
                Ok((pad, rumble)) => self.start(&mut system, pad, rumble),
                Err(RecvTimeoutError::Timeout) => self.stop(|until| until <= Instant::now()),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn start(&mut self, system: &mut System, pad: Identity, rumble: Rumble) {
        let running = self.0.extract_if(.., |(other, ..)| *other == pad).last();
        if let Some(mut motor) = running
            .map(|(_, motor, _)| motor)
            .or_else(|| system.motor(&pad))
        {
            let strength = (rumble.strength * f32::from(u16::MAX)) as u16;
            motor.set_ff_state(strength, strength, rumble.duration);
            self.0.push((pad, motor, Instant::now() + rumble.duration));
        }
    }

    /// Only Linux stops a motor by itself.
    fn stop(&mut self, is_over: impl Fn(Instant) -> bool) {
        for (_, mut motor, _) in self.0.extract_if(.., |(_, _, until)| is_over(*until)) {
            motor.set_ff_state(0, 0, Duration::from_millis(1));
        }
    }
}

impl Drop for Motors {
    fn drop(&mut self) {
        self.stop(|_| true);
    }
}
