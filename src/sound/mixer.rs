//! Carries out each order at its sample, and sums the voices.

use std::collections::VecDeque;
use std::time::Duration;

use glam::DVec2;

use super::clip::Stereo;
use super::order::{MixSettings, Order, VoiceId, VoiceSettings};
use super::reader::{ChunkSource, Reader, TailDecoder};
use super::voice::{BLOCK, Playing};
use crate::input::Saved;
use crate::math::Vec2;

const MOST_VOICES: usize = 64;
/// The limiter's release time, in seconds.
const RELEASE: f32 = 0.2;

/// An order, and when it is due.
#[derive(Debug)]
pub(super) struct Scheduled {
    pub at: Duration,
    pub order: Order,
    /// The source of the order's [tail](Order::tail), if it has one.
    pub chunks: Option<Box<dyn ChunkSource>>,
}

#[derive(Debug)]
pub(crate) struct Mixer {
    waiting: VecDeque<Scheduled>,
    /// The oldest first.
    voices: Vec<Playing>,
    mix_settings: MixSettings,
    /// The gain that keeps a loud sum from clipping.
    limiter: f32,
    /// Voices that have ended. Dropping one frees memory, so a device's callback passes them on to
    /// another thread. Any that exceed the capacity are dropped at once.
    pub(super) finished: Vec<Playing>,
}

impl Mixer {
    /// An `offline` mixer has no deadline, so it drops each voice as soon as it ends.
    pub(crate) fn new(offline: bool) -> Self {
        Self {
            waiting: VecDeque::with_capacity(4096),
            voices: Vec::with_capacity(4 * MOST_VOICES),
            mix_settings: MixSettings::new(&Saved::default(), DVec2::ZERO, Vec2::ONE),
            limiter: 1.0,
            finished: Vec::with_capacity(if offline { 0 } else { 4 * MOST_VOICES }),
        }
    }

    /// Schedules an order for offline mixing: a streamed sound is decoded as it is mixed.
    pub(crate) fn post(&mut self, at: Duration, order: Order) {
        let chunks = order.tail().map(|it| Box::new(TailDecoder::new(it)) as _);
        self.schedule(Scheduled { at, order, chunks });
    }

    /// Orders are carried out in the sequence in which they were scheduled, and none early.
    pub(super) fn schedule(&mut self, order: Scheduled) {
        self.waiting.push_back(order);
    }

    /// Fills `out`, which has `rate` frames a second and begins at `from` seconds.
    pub(crate) fn mix(&mut self, from: f64, rate: u32, out: &mut [Stereo]) {
        out.fill([0.0; 2]);
        let frame_of =
            |at: Duration| ((at.as_secs_f64() - from) * f64::from(rate)).round() as usize;
        let mut done = 0;
        while done < out.len() {
            self.carry_out(|at| frame_of(at) <= done);
            let next_order = self.waiting.front().map_or(out.len(), |it| frame_of(it.at));
            let end = out.len().min(done + BLOCK).min(next_order);
            for voice in &mut self.voices {
                voice.mix(&mut out[done..end], rate as f32, &self.mix_settings);
            }
            self.remove_finished();
            done = end;
        }
        self.limit(out, rate as f32);
    }

    /// Carries out the orders that are due.
    pub(crate) fn carry_out(&mut self, is_due: impl Fn(Duration) -> bool) {
        while let Some(due) = self.waiting.pop_front_if(|it| is_due(it.at)) {
            match due.order {
                Order::MixSettings(mix_settings) => {
                    self.mix_settings = mix_settings;
                    self.voices
                        .iter_mut()
                        .for_each(|voice| voice.enter(&mix_settings));
                }
                Order::Start(id, sound) => {
                    // Each earlier voice has had its first orders, so its loudness is known.
                    self.keep_to_limit();
                    let reader = Reader::new(sound, due.chunks);
                    self.voices
                        .push(Playing::new(id, reader, self.mix_settings.paused));
                }
                Order::Seek => self.voices.iter_mut().for_each(Playing::stop),
                Order::Restore(id, sound, settings) => {
                    // Unlike a new sound, it is held by a pause that has already begun.
                    let fresh =
                        sound.map(|it| Playing::new(id, Reader::new(it, due.chunks), false));
                    self.restore(id, fresh, settings);
                }
                #[cfg(feature = "speaker")]
                Order::Replace(sound) => self.replace(&sound, due.chunks),
                Order::Change(id, change) => {
                    if let Some(voice) = self.voices.iter_mut().rfind(|voice| voice.id == id) {
                        voice.change(change);
                    }
                }
            }
        }
        self.keep_to_limit();
    }

    /// Whether nothing plays that will end by itself, and no order waits.
    pub(crate) fn has_only_loops(&self) -> bool {
        let goes_on = |voice: &Playing| voice.is_looped() && !voice.is_stopped();
        let mut voices = self.voices.iter();
        self.waiting.is_empty()
            && voices.all(|voice| goes_on(voice) || voice.is_waiting(&self.mix_settings))
    }

    pub(crate) fn stop_all(&mut self) {
        self.waiting.clear();
        self.voices.iter_mut().for_each(Playing::stop);
    }

    /// When the first sound that has yet to start is due.
    #[cfg(feature = "speaker")]
    pub(super) fn next_start(&self) -> Option<Duration> {
        let mut waiting = self.waiting.iter();
        waiting.find_map(|it| matches!(it.order, Order::Start(..)).then_some(it.at))
    }

    /// Whether nothing can be heard until another order comes.
    #[cfg(feature = "speaker")]
    pub(super) fn is_silent(&self) -> bool {
        self.next_start().is_none()
            && self
                .voices
                .iter()
                .all(|voice| voice.is_idle(&self.mix_settings))
    }

    /// `fresh` is played only if the voice is no longer here.
    fn restore(&mut self, id: VoiceId, fresh: Option<Playing>, settings: VoiceSettings) {
        if let Some(voice) = self.voices.iter_mut().rfind(|voice| voice.id == id) {
            voice.restore(settings);
            retire(fresh, &mut self.finished);
        } else if let Some(mut voice) = fresh {
            voice.restore(settings);
            self.voices.push(voice);
        }
        self.keep_to_limit();
    }

    /// There is one source of `chunks`, so a streamed sound is replaced in its newest voice only.
    #[cfg(feature = "speaker")]
    fn replace(&mut self, sound: &super::clip::Sound, mut chunks: Option<Box<dyn ChunkSource>>) {
        for index in (0..self.voices.len()).rev() {
            let voice = &mut self.voices[index];
            if voice.is_replaced_by(sound) && sound.tail.is_some() == chunks.is_some() {
                let successor = voice.hand_over(Reader::new(sound.clone(), chunks.take()));
                self.voices.push(successor);
            }
        }
    }

    fn remove_finished(&mut self) {
        let ended = self.voices.extract_if(.., |voice| voice.is_over());
        retire(ended, &mut self.finished);
    }

    /// Voice stealing: with too many voices, stops the quietest, and of equals the oldest. Loops and
    /// music are spared while they take at most half of the voices, since a game starts them once
    /// and may turn them up again.
    fn keep_to_limit(&mut self) {
        let live = || {
            self.voices
                .iter()
                .enumerate()
                .filter(|(_, voice)| !voice.is_stopped())
        };
        if self.voices.len() <= MOST_VOICES || live().count() <= MOST_VOICES {
            return;
        }
        let spares_loops =
            live().filter(|(_, voice)| voice.is_loop_or_music()).count() <= MOST_VOICES / 2;
        let candidates = live().filter(|(_, voice)| !(spares_loops && voice.is_loop_or_music()));
        let loudness = candidates.map(|(index, voice)| (index, voice.loudness(&self.mix_settings)));
        if let Some((index, _)) = loudness.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            self.voices[index].stop();
        }
        self.remove_finished();
    }

    fn limit(&mut self, out: &mut [Stereo], rate: f32) {
        for frame in out {
            // A game's own samples may be large enough for their sum to overflow.
            *frame = frame.map(|sample| if sample.is_finite() { sample } else { 0.0 });
            let peak = frame[0].abs().max(frame[1].abs()).max(1.0);
            self.limiter = (self.limiter + 1.0 / (RELEASE * rate)).min(1.0 / peak);
            *frame = frame.map(|sample| sample * self.limiter);
        }
    }
}

/// Moves `voices` to `finished`, and drops those for which it would have to grow.
fn retire(voices: impl IntoIterator<Item = Playing>, finished: &mut Vec<Playing>) {
    for voice in voices {
        if finished.len() < finished.capacity() {
            finished.push(voice);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::Sound;

    #[test]
    fn a_sound_of_the_interface_goes_on_at_its_pitch_through_slow_motion_and_a_pause() {
        let usual = MixSettings::new(&Saved::default(), DVec2::ZERO, Vec2::ONE);
        let slow = MixSettings {
            time_scale: 0.25,
            effects_gain: 0.5,
            ..usual
        };
        let sound = Sound::from_fn(Duration::from_millis(100), |_| 0.5).unwrap();
        let mut mixer = Mixer::new(true);
        mixer.post(Duration::ZERO, Order::MixSettings(slow));
        for order in Order::for_interface(sound) {
            mixer.post(Duration::ZERO, order);
        }
        let paused = MixSettings {
            paused: true,
            ..slow
        };
        mixer.post(Duration::from_millis(20), Order::MixSettings(paused));
        let mut out = vec![[0.0; 2]; 9600];
        mixer.mix(0.0, 48_000, &mut out);
        assert!(
            out[100..4700]
                .iter()
                .all(|[left, _]| (left - 0.25).abs() < 0.005)
        );
        assert!(out[4900..].iter().all(|frame| *frame == [0.0; 2]));
    }
}
