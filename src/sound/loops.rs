//! The loops and the music that play at one tick of a run.
//!
//! This list is saved and restored with the simulation's state, and it alone decides what is heard
//! after a seek: the mixer stops its voices, and then restores those that are listed.

use super::Sound;
use super::order::{Change, Order, VoiceId, VoiceSettings};
use crate::memory::Census;

/// Well above the mixer's limit on voices, so any beyond these are no longer heard.
const MOST_TRACKED: usize = 256;

#[derive(Clone, Debug, Default)]
pub(crate) struct Loops {
    /// The oldest first. A voice leaves when it is told to stop, even if it then fades for a while.
    voices: Vec<Tracked>,
    /// Whether any sound was ever started. The seeks of a silent game must not open a device.
    has_played: bool,
}

#[derive(Clone, Debug)]
struct Tracked {
    id: VoiceId,
    /// What to start if the mixer no longer has the voice. Music that does not loop has none,
    /// because it may have reached its end.
    sound: Option<Sound>,
    settings: VoiceSettings,
}

impl Loops {
    /// Updates the list with one tick's orders.
    pub(crate) fn follow(&mut self, orders: &[Order]) {
        for order in orders {
            match order {
                Order::Start(id, sound) => {
                    self.has_played = true;
                    self.voices.push(Tracked {
                        id: *id,
                        sound: Some(sound.clone()),
                        settings: VoiceSettings::default(),
                    });
                }
                Order::Change(id, Change::Stop) => self.voices.retain(|voice| voice.id != *id),
                Order::Change(id, change) => {
                    if let Some(voice) = self.voices.iter_mut().rfind(|voice| voice.id == *id) {
                        voice.settings.apply(*change);
                    }
                }
                Order::MixSettings(_) | Order::Seek | Order::Restore(..) => {}
                #[cfg(feature = "speaker")]
                Order::Replace(_) => {}
            }
        }
        self.voices.retain_mut(|voice| {
            voice.sound.take_if(|_| !voice.settings.looped);
            voice.settings.looped || voice.settings.music
        });
        while self.voices.len() > MOST_TRACKED {
            // Music that does not loop piles up here after it has ended, so it goes first.
            let unlooped = self.voices.iter().position(|it| !it.settings.looped);
            self.voices.remove(unlooped.unwrap_or(0));
        }
    }

    /// Adds the orders for a seek from the tick of `old` to the tick of this list.
    pub(crate) fn seek_from(&self, old: &Self, orders: &mut Vec<Order>) {
        orders.extend(old.has_played.then_some(Order::Seek));
        for voice in &self.voices {
            orders.push(Order::Restore(
                voice.id,
                voice.sound.clone(),
                voice.settings,
            ));
        }
    }

    /// Adds the orders for a tick that runs again without its effects, and that turned `old` into
    /// this list.
    pub(crate) fn change_from(&self, old: &Self, orders: &mut Vec<Order>) {
        for voice in old.voices.iter().filter(|it| self.find(it.id).is_none()) {
            orders.extend(Change::STOP_NOW.map(|change| Order::Change(voice.id, change)));
        }
        for voice in &self.voices {
            let before = old.find(voice.id).map(|it| it.settings);
            if before != Some(voice.settings) {
                let sound = voice.sound.clone().filter(|_| before.is_none());
                orders.push(Order::Restore(voice.id, sound, voice.settings));
            }
        }
    }

    /// The same voices under other ids.
    #[cfg(feature = "online")]
    pub(super) fn renamed(&self, mut rename: impl FnMut(VoiceId) -> VoiceId) -> Self {
        let mut loops = self.clone();
        loops
            .voices
            .iter_mut()
            .for_each(|voice| voice.id = rename(voice.id));
        loops
    }

    #[cfg(feature = "online")]
    pub(super) fn has(&self, id: VoiceId) -> bool {
        self.find(id).is_some()
    }

    fn find(&self, id: VoiceId) -> Option<&Tracked> {
        self.voices.iter().find(|voice| voice.id == id)
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        for sound in self.voices.iter().filter_map(|voice| voice.sound.as_ref()) {
            sound.count_shared(census);
        }
    }
}
