//! One sound as it plays: its pitch, and gains that never jump.

use std::f32::consts::FRAC_PI_2;

use super::clip::Stereo;
use super::order::{Change, MixSettings, VoiceId, VoiceSettings};
use super::reader::Reader;
use super::resampler::Resampler;
use crate::math::{Vec2, portable};

/// The seconds in which a gain goes from 0 to 1, and a pitch most of the way to a new one.
const GLIDE: f32 = 0.01;
/// The pan of a sound at the edge of the view. All in one ear is unpleasant on headphones.
const WIDEST_PAN: f32 = 0.7;
/// Gains and pitches are worked out once for at most this many frames.
pub(super) const BLOCK: usize = 64;

#[derive(Debug)]
pub(super) struct Playing {
    pub id: VoiceId,
    reader: Reader,
    settings: VoiceSettings,
    /// The volume now. It reaches that of `settings` in `fade_left` seconds.
    volume: f32,
    fade_left: f32,
    stopping: bool,
    /// It began during the pause, as a menu's click does, and so is not held by it.
    ignores_pause: bool,
    /// `None` until its first sample.
    sounding: Option<Sounding>,
}

/// The state of a voice that has begun to sound.
#[derive(Debug)]
struct Sounding {
    gain: Vec2,
    speed: f32,
    resampler: Resampler,
}

impl Playing {
    pub(super) fn new(id: VoiceId, reader: Reader, ignores_pause: bool) -> Self {
        Self {
            id,
            reader,
            settings: VoiceSettings::default(),
            volume: 1.0,
            fade_left: 0.0,
            stopping: false,
            ignores_pause,
            sounding: None,
        }
    }

    pub(super) fn change(&mut self, change: Change) {
        match change {
            // A fade-out can be shortened, but not prolonged or undone.
            Change::Volume { to, over }
                if self.stopping && (to > 0.0 || over.as_secs_f32() >= self.fade_left) => {}
            Change::Volume { to, over } => self.fade_to(to, over.as_secs_f32()),
            Change::Stop => self.stopping = true,
            _ => self.settings.apply(change),
        }
    }

    /// Takes on `settings` at once, and cancels any stop or fade.
    pub(super) fn restore(&mut self, settings: VoiceSettings) {
        (self.settings, self.stopping) = (settings, false);
        self.fade_to(settings.volume, 0.0);
    }

    /// Whether it should start again with `sound`. One that will soon end is left to do so.
    #[cfg(feature = "speaker")]
    pub(super) fn is_replaced_by(&self, sound: &super::clip::Sound) -> bool {
        self.is_loop_or_music() && !self.stopping && self.reader.sound.is_replaced_by(sound)
    }

    /// Stops, and gives a voice that plays `reader` in its place.
    #[cfg(feature = "speaker")]
    pub(super) fn hand_over(&mut self, reader: Reader) -> Self {
        let successor = Self {
            reader,
            sounding: None,
            ..*self
        };
        self.stop();
        successor
    }

    pub(super) fn enter(&mut self, mix_settings: &MixSettings) {
        self.ignores_pause &= mix_settings.paused;
    }

    pub(super) fn stop(&mut self) {
        self.fade_to(0.0, 0.0);
        self.stopping = true;
    }

    /// Whether it has been stopped, and at most the 10 ms glide to silence remains.
    pub(super) fn is_stopped(&self) -> bool {
        self.stopping && self.volume == 0.0
    }

    /// A game starts such a voice once and expects it to stay, however quiet it is now.
    pub(super) fn is_loop_or_music(&self) -> bool {
        self.settings.music || self.settings.looped
    }

    pub(super) fn is_looped(&self) -> bool {
        self.settings.looped
    }

    pub(super) fn loudness(&self, mix_settings: &MixSettings) -> f32 {
        self.balance(mix_settings).max_element()
            * self.volume.max(self.settings.volume)
            * self.reader.sound.peak
    }

    pub(super) fn is_over(&self) -> bool {
        let has_ended =
            (self.sounding.as_ref()).is_some_and(|sounding| sounding.resampler.has_ended());
        has_ended || (self.is_stopped() && self.is_silent())
    }

    /// Whether a pause or a hidden window holds it, and its gain has reached zero.
    pub(super) fn is_waiting(&self, mix_settings: &MixSettings) -> bool {
        self.is_held(mix_settings) && self.is_silent()
    }

    /// Whether it needs no device: it waits, or loops at no volume.
    #[cfg(feature = "speaker")]
    pub(super) fn is_idle(&self, mix_settings: &MixSettings) -> bool {
        let is_mute =
            self.settings.looped && self.is_silent() && self.loudness(mix_settings) == 0.0;
        is_mute || self.is_waiting(mix_settings)
    }

    /// Adds its next frames to `out`, which has `rate` a second and is no longer than a [`BLOCK`].
    pub(super) fn mix(&mut self, out: &mut [Stereo], rate: f32, mix_settings: &MixSettings) {
        if self.is_waiting(mix_settings) {
            return;
        }
        let seconds = out.len() as f32 / rate;
        let first_gain = self.balance(mix_settings) * self.volume;
        self.advance_fade(seconds);
        let wanted_gain =
            self.balance(mix_settings) * self.volume * f32::from(!self.is_held(mix_settings));
        let scale = if self.settings.follows_game_time() {
            mix_settings.time_scale
        } else {
            1.0
        };
        let wanted_speed = self.settings.pitch * scale;
        let reader = &mut self.reader;
        reader.looped = self.settings.looped;
        let sounding = self.sounding.get_or_insert_with(|| {
            reader.begin();
            Sounding {
                gain: first_gain,
                speed: wanted_speed,
                resampler: Resampler::new(),
            }
        });

        let most = Vec2::splat(seconds / GLIDE * sounding.gain.max_element().max(1.0));
        let last_gain = wanted_gain.clamp(sounding.gain - most, sounding.gain + most);
        let slope = (last_gain - sounding.gain) / out.len() as f32;
        sounding.speed += (wanted_speed - sounding.speed) * (seconds / GLIDE).min(1.0);
        let step = f64::from(sounding.speed) * f64::from(reader.sound.rate) / f64::from(rate);
        let frames = &mut [Vec2::ZERO; BLOCK][..out.len()];
        sounding.resampler.read(reader, step, rate.into(), frames);
        for ([left, right], frame) in out.iter_mut().zip(frames) {
            let frame = *frame * sounding.gain;
            (*left, *right) = (*left + frame.x, *right + frame.y);
            sounding.gain += slope;
        }
        sounding.gain = last_gain;
    }

    fn is_held(&self, mix_settings: &MixSettings) -> bool {
        mix_settings.hidden
            || (mix_settings.paused && self.settings.follows_game_time() && !self.ignores_pause)
    }

    fn is_silent(&self) -> bool {
        (self.sounding.as_ref()).is_none_or(|sounding| sounding.gain == Vec2::ZERO)
    }

    fn fade_to(&mut self, volume: f32, seconds: f32) {
        (self.settings.volume, self.fade_left) = (volume, seconds);
        self.advance_fade(0.0);
    }

    fn advance_fade(&mut self, seconds: f32) {
        let (to, left) = (self.settings.volume, self.fade_left);
        self.volume = if seconds < left {
            self.volume + (to - self.volume) * seconds / left
        } else {
            to
        };
        self.fade_left = (left - seconds).max(0.0);
    }

    /// The gain of each channel, apart from its own volume. In the middle, neither is turned down.
    fn balance(&self, mix_settings: &MixSettings) -> Vec2 {
        let (pan, nearness) = self
            .settings
            .place
            .map_or((self.settings.pan, 1.0), |place| {
                let offset = (place - mix_settings.listener).as_vec2() / mix_settings.half_view;
                let distance = offset.abs().max_element().max(1.0);
                (offset.x.clamp(-1.0, 1.0) * WIDEST_PAN, distance.powi(-2))
            });
        let side = |away: f32| portable::cos(away.max(0.0) * FRAC_PI_2).max(0.0);
        let bus = if self.settings.music {
            mix_settings.music_gain
        } else {
            mix_settings.effects_gain
        };
        Vec2::new(side(pan), side(-pan)) * nearness * bus
    }
}
