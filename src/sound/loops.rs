//! The sounds that loop at one moment of a run, so that they can be put right after a seek.

use std::time::Duration;

use super::Sound;
use super::order::{Change, Order, VoiceId};

/// The mixer has dropped any beyond these.
const MOST_LOOPS: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Loops {
    voices: Vec<Looping>,
    has_played: bool,
}

#[derive(Clone, Debug)]
struct Looping {
    id: VoiceId,
    sound: Sound,
    /// The latest change of each kind.
    changes: [Option<Change>; 5],
}

const LOOPED: usize = 0;

impl Loops {
    /// Takes in one tick's orders.
    pub(crate) fn follow(&mut self, orders: &[Order]) {
        for order in orders {
            match order {
                Order::Start(id, sound) => self.voices.push(Looping {
                    id: *id,
                    sound: sound.clone(),
                    changes: [None; 5],
                }),
                Order::Change(id, change) => {
                    if let Some(voice) = self.voices.iter_mut().rfind(|voice| voice.id == *id) {
                        voice.change(*change);
                    }
                }
                Order::Room(_) | Order::Seek(_) => {}
            }
            self.has_played = true;
        }
        (self.voices).retain(|voice| voice.changes[LOOPED] == Some(Change::Looped(true)));
        (self.voices).drain(..self.voices.len().saturating_sub(MOST_LOOPS));
    }

    /// Orders what takes the mixer from `old` to these, as of `tick`, and ends every other sound
    /// that does not belong there.
    pub(crate) fn seek_from(&self, old: &Self, tick: u64, orders: &mut Vec<Order>) {
        orders.extend(old.has_played.then_some(Order::Seek(tick)));
        self.change_from(old, orders);
    }

    /// Orders what takes the mixer from `old` to these.
    pub(crate) fn change_from(&self, old: &Self, orders: &mut Vec<Order>) {
        for voice in old.voices.iter().filter(|it| self.find(it.id).is_none()) {
            orders.extend([volume(0.0), Change::Stop].map(|it| Order::Change(voice.id, it)));
        }
        for voice in &self.voices {
            let before = old.find(voice.id).map(|it| it.changes);
            if before.is_none() {
                orders.push(Order::Start(voice.id, voice.sound.clone()));
                orders.push(Order::Change(voice.id, Change::HeedPause));
            }
            let kinds = voice.changes.into_iter().zip(before.unwrap_or_default());
            for ((new, old), default) in kinds.zip(defaults()) {
                let change = new.or(default).filter(|_| new != old);
                orders.extend(change.map(|change| Order::Change(voice.id, change)));
            }
        }
    }

    fn find(&self, id: VoiceId) -> Option<&Looping> {
        self.voices.iter().find(|voice| voice.id == id)
    }
}

impl Looping {
    fn change(&mut self, change: Change) {
        let (kind, kept) = match change {
            Change::Looped(_) | Change::Stop => (LOOPED, change),
            Change::Volume { to, .. } => (1, volume(to)),
            Change::Pitch(_) => (2, change),
            Change::Pan(_) | Change::Place(_) => (3, change),
            Change::Music(_) => (4, change),
            Change::HeedPause => return,
        };
        self.changes[kind] = Some(kept);
    }
}

/// What undoes each kind of change.
fn defaults() -> [Option<Change>; 5] {
    let (pitch, pan) = (Change::Pitch(1.0), Change::Pan(0.0));
    let effect = Change::Music(false);
    [
        None,
        Some(volume(1.0)),
        Some(pitch),
        Some(pan),
        Some(effect),
    ]
}

fn volume(to: f32) -> Change {
    let over = Duration::ZERO;
    Change::Volume { to, over }
}
