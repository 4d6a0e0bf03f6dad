//! What an MP3 needs besides symphonia. It is only a row of frames, so it may have no stated length,
//! and other MP3s, with their tags, may follow it in the same file.

use symphonia::core::formats::Track;
use symphonia::core::packet::Packet;

/// This many frames in a row of one other rate are another MP3, and not a tag's picture.
const FOREIGN_RUN: u32 = 8;

/// Follows the frames of one MP3.
pub(super) struct Mp3 {
    rate: u32,
    /// Whether its encoder has said how much silence it added. Otherwise its length is symphonia's
    /// guess, and nothing may be trimmed by it.
    pub is_gapless: bool,
    /// The samples, with that silence, that are still to come by its encoder's word.
    left: Option<u64>,
    is_mono: Option<bool>,
    /// The rate of the last frames, and how many they were, while it is not `rate`.
    foreign: Option<(u32, u32)>,
}

pub(super) enum Verdict {
    Sound,
    /// It has other channels than the last, which takes a new decoder.
    NewChannels,
    /// Bytes in a tag that happen to look like a frame.
    Stray,
    OtherRate(u32),
}

impl Mp3 {
    pub(super) fn new(track: &Track, rate: u32) -> Self {
        let silence = track.delay.map(|it| it + track.padding.unwrap_or(0));
        let stated = track.num_frames.zip(silence);
        Self {
            rate,
            is_gapless: silence.is_some(),
            left: stated.map(|(frames, silence)| frames + u64::from(silence)),
            is_mono: None,
            foreign: None,
        }
    }

    /// Whether all that its encoder wrote has been read.
    pub(super) fn has_ended(&self) -> bool {
        self.left == Some(0)
    }

    /// Corrects the packet's trims and its duration.
    pub(super) fn follow(&mut self, packet: &mut Packet) -> Verdict {
        let Some((rate, is_mono)) = layer_3_header(&packet.data) else {
            return Verdict::Stray;
        };
        if rate != self.rate {
            let before = self.foreign.filter(|(last, _)| *last == rate);
            let count = before.map_or(1, |(_, count)| count + 1);
            self.foreign = Some((rate, count));
            return if count < FOREIGN_RUN {
                Verdict::Stray
            } else {
                Verdict::OtherRate(rate)
            };
        }
        self.foreign = None;
        let samples: u64 = if rate >= 32_000 { 1152 } else { 576 };
        self.left = self.left.map(|left| left.saturating_sub(samples));
        if !self.is_gapless {
            packet.trim_end = 0_u64.into();
        }
        let trimmed = packet.trim_start.get() + packet.trim_end.get();
        packet.dur = samples.saturating_sub(trimmed).into();
        if self.is_mono.replace(is_mono) == Some(!is_mono) {
            Verdict::NewChannels
        } else {
            Verdict::Sound
        }
    }
}

/// A frame's sample rate, and whether it is mono.
fn layer_3_header(frame: &[u8]) -> Option<(u32, bool)> {
    let [_, kind, rates, mode] = *frame.first_chunk()?;
    let (version, layer) = (kind >> 3 & 3, kind >> 1 & 3);
    let full_rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))?;
    let divisor = [Some(4), None, Some(2), Some(1)][usize::from(version)]?;
    (layer == 1).then_some((full_rate / divisor, mode >> 6 == 3))
}
