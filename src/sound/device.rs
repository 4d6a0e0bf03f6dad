//! The system's default output. Only this file names cpal.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Error, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig,
    SupportedBufferSize,
};

use super::clip::Stereo;

/// Blocks a second. Shorter ones are heard sooner, and break up sooner on a busy machine.
const BLOCK_RATE: u32 = 64;

/// It plays until it is dropped.
pub(super) type Stream = cpal::Stream;

/// What an open stream reports.
#[derive(Debug)]
pub(super) enum Fault {
    /// A new stream is needed: on Windows another device has become the default, or on macOS the
    /// sample rate has changed. This stream may well go on asking for sound.
    Invalidated,
    /// The device is gone.
    Lost(Error),
    /// An error that may pass. ALSA's plugin for PulseAudio has some on starting.
    Other(Error),
}

impl Fault {
    /// Gives `None` for a notice that needs no action.
    fn of(error: Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => None,
            ErrorKind::StreamInvalidated => Some(Self::Invalidated),
            ErrorKind::DeviceNotAvailable => Some(Self::Lost(error)),
            _ => Some(Self::Other(error)),
        }
    }
}

/// Both callbacks may run on the device's real-time thread, and are dropped with the stream.
///
/// `fill` gets a block, the sample rate, and the seconds until the block is heard.
pub(super) fn open(
    fill: impl FnMut(&mut [Stereo], u32, f64) + Send + 'static,
    mut on_fault: impl FnMut(Fault) + Send + 'static,
) -> Result<Stream, String> {
    // Otherwise ALSA prints a dozen lines of its own for each try.
    #[cfg(target_os = "linux")]
    let _messages = alsa::Output::local_error_handler();
    let device = (cpal::default_host().default_output_device()).ok_or("there is no device")?;
    let supported = device
        .default_output_config()
        .map_err(|why| why.to_string())?;
    let mut config = supported.config();
    if let SupportedBufferSize::Range { min, max } = *supported.buffer_size() {
        config.buffer_size = BufferSize::Fixed((config.sample_rate / BLOCK_RATE).max(min).min(max));
    }
    let on_error = move |error| {
        if let Some(fault) = Fault::of(error) {
            on_fault(fault);
        }
    };
    let stream = match supported.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, fill, on_error),
        SampleFormat::I24 => build::<cpal::I24>(&device, config, fill, on_error),
        SampleFormat::I32 => build::<i32>(&device, config, fill, on_error),
        _ => build::<f32>(&device, config, fill, on_error),
    };
    let playing = stream.and_then(|stream| stream.play().map(|()| stream));
    playing.map_err(|why| why.to_string())
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    mut fill: impl FnMut(&mut [Stereo], u32, f64) + Send + 'static,
    on_error: impl FnMut(Error) + Send + 'static,
) -> Result<Stream, Error> {
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    // Room for a second, so that the callback need not allocate.
    let mut frames = Vec::with_capacity(rate as usize);
    let on_data = move |samples: &mut [T], info: &cpal::OutputCallbackInfo| {
        let times = info.timestamp();
        frames.resize(samples.len() / channels, [0.0; 2]);
        fill(
            &mut frames,
            rate,
            times.playback.duration_since(times.callback).as_secs_f64(),
        );
        samples.fill(T::EQUILIBRIUM);
        for (out, &[left, right]) in samples.chunks_mut(channels).zip(&frames) {
            match out {
                [first, second, ..] => {
                    (*first, *second) = (T::from_sample(left), T::from_sample(right))
                }
                mono => mono.fill(T::from_sample(left.midpoint(right))),
            }
        }
    };
    device.build_output_stream(config, on_data, on_error, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_default_device_needs_a_new_stream_unless_the_system_has_moved_the_old_one() {
        let on_windows = Fault::of(ErrorKind::StreamInvalidated.into());
        assert!(matches!(on_windows, Some(Fault::Invalidated)));
        let on_macos = Fault::of(ErrorKind::DeviceChanged.into());
        assert!(on_macos.is_none());
    }
}
