//! The system's default output. Only this file names cpal.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig, SupportedBufferSize,
};

use super::clip::Stereo;

/// Blocks a second. Shorter ones are heard sooner, and break up sooner on a busy machine.
const BLOCK_RATE: u32 = 64;

/// It plays until it is dropped.
pub(super) type Stream = cpal::Stream;

/// What a device plays.
pub(super) trait Source: Clone + Send + 'static {
    /// `delay` is the seconds until the first frame is heard.
    fn fill(&self, out: &mut [Stereo], rate: u32, delay: f64);

    /// A failure that is not `is_final` may pass: ALSA's plugin for PulseAudio has some on starting.
    fn failed(&self, why: String, is_final: bool);
}

pub(super) fn open(source: &impl Source) -> Result<Stream, String> {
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
    let source = source.clone();
    let stream = match supported.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, source),
        SampleFormat::I24 => build::<cpal::I24>(&device, config, source),
        SampleFormat::I32 => build::<i32>(&device, config, source),
        _ => build::<f32>(&device, config, source),
    };
    let playing = stream.and_then(|stream| stream.play().map(|()| stream));
    playing.map_err(|why| why.to_string())
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: StreamConfig,
    source: impl Source,
) -> Result<Stream, cpal::Error> {
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let (mut frames, watcher) = (Vec::new(), source.clone());
    let fill = move |samples: &mut [T], info: &cpal::OutputCallbackInfo| {
        let times = info.timestamp();
        frames.resize(samples.len() / channels, [0.0; 2]);
        source.fill(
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
    let on_error = move |error: cpal::Error| match error.kind() {
        ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => {}
        kind => watcher.failed(error.to_string(), kind == ErrorKind::DeviceNotAvailable),
    };
    device.build_output_stream(config, fill, on_error, None)
}
