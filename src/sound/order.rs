//! What a tick asks of the mixer. Nothing comes back, so sound never affects a tick.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::clip::{Sound, Tail};
use crate::error::{Error, Result};
use crate::input::Saved;
use crate::math::{Vec2, check};

/// A group of sounds with a volume of its own, which is one of the player's
/// [saved values](crate::Tick::save).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Bus {
    /// Everything.
    Master,
    /// What goes on through a pause, and keeps its pitch in slow motion.
    Music,
    /// All else.
    Effects,
}

impl Bus {
    /// The name under which its volume is saved, as a number from 0 to 1. The default is 1.
    pub fn volume_name(self) -> &'static str {
        match self {
            Self::Master => "volume.master",
            Self::Music => "volume.music",
            Self::Effects => "volume.effects",
        }
    }

    /// Loudness grows more slowly than gain, so the square makes a slider feel even.
    fn gain(self, saved: &Saved) -> f32 {
        let volume = saved.get(self.volume_name()).number().unwrap_or(1.0);
        volume.clamp(0.0, 1.0).powi(2) as f32
    }
}

/// Names one playing of a sound. It is the same in every replay. Once the sound has ended, orders
/// for it do nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VoiceId {
    pub(super) tick: u64,
    pub(super) index: usize,
}

/// All that affects every voice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MixSettings {
    pub music_gain: f32,
    pub effects_gain: f32,
    /// The middle of the view, in the coordinates that the world began with.
    pub listener: DVec2,
    /// From there to a corner of the view.
    pub half_view: Vec2,
    pub time_scale: f32,
    /// Effects stand still.
    pub paused: bool,
    /// The window is hidden, so music stands still too.
    pub hidden: bool,
}

impl MixSettings {
    pub(crate) fn new(saved: &Saved, listener: DVec2, half_view: Vec2) -> Self {
        let master = Bus::Master.gain(saved);
        Self {
            music_gain: master * Bus::Music.gain(saved),
            effects_gain: master * Bus::Effects.gain(saved),
            listener,
            half_view,
            time_scale: 1.0,
            paused: false,
            hidden: false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Order {
    MixSettings(MixSettings),
    Start(VoiceId, Sound),
    Change(VoiceId, Change),
    /// The run has jumped to another tick. Every voice stops, unless a `Restore` for it follows.
    Seek,
    /// Gives a voice these settings, and cancels any stop or fade. Only if the mixer no longer has
    /// the voice is the sound started, so one id never plays twice.
    Restore(VoiceId, Option<Sound>, VoiceSettings),
    /// The sound's file has been saved. Loops and music that play an older version start again.
    #[cfg(feature = "speaker")]
    Replace(Sound),
}

impl Order {
    /// Plays `sound` for a menu, and not for the game.
    pub(crate) fn for_interface(sound: Sound) -> [Self; 2] {
        // Ticks count from 1, and a game may hold the default id, so no game can name this one.
        let id = VoiceId { tick: 0, index: 1 };
        [Self::Start(id, sound), Self::Change(id, Change::RealTime)]
    }

    /// The tail of the streamed sound that this order may start.
    pub(super) fn tail(&self) -> Option<&Tail> {
        match self {
            Self::Start(_, sound) | Self::Restore(_, Some(sound), _) => sound.tail.as_ref(),
            #[cfg(feature = "speaker")]
            Self::Replace(sound) => sound.tail.as_ref(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Change {
    Volume {
        to: f32,
        over: Duration,
    },
    Pitch(f32),
    Pan(f32),
    Place(DVec2),
    Looped(bool),
    Music(bool),
    /// It ignores pauses and the time scale, as music does, at the volume of the effects.
    RealTime,
    /// It ends once its volume is zero.
    Stop,
}

impl Change {
    pub(super) const STOP_NOW: [Self; 2] = [
        Self::Volume {
            to: 0.0,
            over: Duration::ZERO,
        },
        Self::Stop,
    ];
}

/// The sum of the changes that a voice has been given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VoiceSettings {
    /// During a fade, the volume at its end.
    pub volume: f32,
    pub pitch: f32,
    pub pan: f32,
    /// It overrides `pan`.
    pub place: Option<DVec2>,
    pub looped: bool,
    pub music: bool,
    pub real_time: bool,
}

impl Default for VoiceSettings {
    fn default() -> Self {
        Self {
            volume: 1.0,
            pitch: 1.0,
            pan: 0.0,
            place: None,
            looped: false,
            music: false,
            real_time: false,
        }
    }
}

impl VoiceSettings {
    pub(super) fn apply(&mut self, change: Change) {
        match change {
            Change::Volume { to, .. } => self.volume = to,
            Change::Pitch(pitch) => self.pitch = pitch,
            Change::Pan(pan) => (self.pan, self.place) = (pan, None),
            Change::Place(place) => self.place = Some(place),
            Change::Looped(looped) => self.looped = looped,
            Change::Music(music) => self.music = music,
            Change::RealTime => self.real_time = true,
            Change::Stop => {}
        }
    }

    /// Whether a pause holds it, and the time scale changes its pitch.
    pub(super) fn follows_game_time(&self) -> bool {
        !self.music && !self.real_time
    }
}

/// One tick's orders.
#[derive(Debug, Default)]
pub(crate) struct Orders {
    pub list: Vec<Order>,
    /// The first value that was refused. It fails the tick, as a body's setters do.
    pub refused: Option<Error>,
}

impl Orders {
    pub(crate) fn start(&mut self, tick: u64, sound: &Sound) -> VoiceId {
        let index = self.list.len();
        let id = VoiceId { tick, index };
        self.list.push(Order::Start(id, sound.clone()));
        id
    }

    pub(crate) fn voice(&mut self, id: VoiceId, origin: DVec2) -> Voice<'_> {
        Voice {
            orders: self,
            id,
            origin,
        }
    }
}

/// Gives orders to a sound that is playing. In the tick that started it they hold from its first
/// sample; later they glide for 10 ms, so that nothing clicks.
///
/// A value out of range is brought into it. One that is not finite fails the tick.
#[derive(Debug)]
pub struct Voice<'a> {
    orders: &'a mut Orders,
    id: VoiceId,
    origin: DVec2,
}

impl Voice<'_> {
    /// What to keep for [`Tick::voice`](crate::Tick::voice).
    pub fn id(&self) -> VoiceId {
        self.id
    }

    /// Multiplies its samples, by 0 to 16.
    pub fn volume(self, volume: f32) -> Self {
        self.fade_to(volume, Duration::ZERO)
    }

    /// Takes its volume evenly to `volume` over `time`.
    pub fn fade_to(self, volume: f32, time: Duration) -> Self {
        self.order("a voice's volume", volume, 0.0..=16.0, |to| {
            Change::Volume { to, over: time }
        })
    }

    /// Multiplies its speed, by 1/16 to 16. At 2 it is an octave higher.
    pub fn pitch(self, pitch: f32) -> Self {
        self.order("a voice's pitch", pitch, 0.0625..=16.0, Change::Pitch)
    }

    /// From -1, the left, to 1, the right.
    pub fn pan(self, pan: f32) -> Self {
        self.order("a voice's pan", pan, -1.0..=1.0, Change::Pan)
    }

    /// Puts it at a place in the world. It is panned by where the camera shows that, and grows
    /// quieter beyond the view.
    pub fn at(self, place: Vec2) -> Self {
        let checked = check::vector("a voice's place", place);
        let change = checked.map(|place| Change::Place(place.as_dvec2() + self.origin));
        self.change(change)
    }

    /// Whether it starts again at its end, with no gap.
    pub fn looped(self, looped: bool) -> Self {
        self.change(Ok(Change::Looped(looped)))
    }

    /// Whether it is [music](Bus::Music), and not an effect.
    pub fn music(self, music: bool) -> Self {
        self.change(Ok(Change::Music(music)))
    }

    /// Ends it.
    pub fn stop(self) {
        self.fade_out(Duration::ZERO);
    }

    /// Fades it to silence over `time`, and ends it.
    pub fn fade_out(self, time: Duration) {
        self.fade_to(0.0, time).change(Ok(Change::Stop));
    }

    fn order(
        self,
        what: &str,
        value: f32,
        range: RangeInclusive<f32>,
        change: impl FnOnce(f32) -> Change,
    ) -> Self {
        let value = check::finite(what, value);
        self.change(value.map(|value| change(value.clamp(*range.start(), *range.end()))))
    }

    fn change(self, change: Result<Change>) -> Self {
        match change {
            Ok(change) => self.orders.list.push(Order::Change(self.id, change)),
            Err(why) => _ = self.orders.refused.get_or_insert(why),
        }
        self
    }
}
