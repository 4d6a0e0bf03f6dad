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
}

impl Identity {
    pub(super) fn of(pad: &gilrs::Gamepad<'_>) -> Self {
        #[cfg(target_os = "linux")]
        let path = Some(gilrs::LinuxGamepadExt::devpath(pad).to_owned());
        #[cfg(not(target_os = "linux"))]
        let path = None;
        Self {
            model: pad.uuid(),
            path,
            index: pad.id().into(),
        }
    }

    fn motor(&self, system: &mut Gilrs) -> Option<FfDevice> {
        while system.next_event().is_some() {}
        let pads = (0..system.last_gamepad_hint())
            .filter_map(|index| Some((index, system.gamepad(index)?)));
        let alike = pads.filter(|(_, pad)| pad.is_connected() && pad.uuid() == self.model);
        let (_, pad) =
            alike.min_by_key(|(index, pad)| (path_of(pad) != self.path, *index != self.index))?;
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
        // A game plays as well without rumble, so neither failure is worth a warning.
        let work = move || drop(Gilrs::new().map(|system| Self::default().run(system, &receiver)));
        thread.spawn(work).ok();
        sender
    }

    fn run(mut self, mut system: Gilrs, rumbles: &Receiver<(Identity, Rumble)>) {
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

    fn start(&mut self, system: &mut Gilrs, pad: Identity, rumble: Rumble) {
        let running = self.0.extract_if(.., |(other, ..)| *other == pad).last();
        if let Some(mut motor) = running
            .map(|(_, motor, _)| motor)
            .or_else(|| pad.motor(system))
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
