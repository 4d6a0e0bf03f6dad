//! Makes a `Sound` of a file: a short one is decoded whole, and a long one is streamed.

use std::path::Path;
use std::sync::Arc;

use super::decoder::{Decoder, guard};
use super::source::{MAX_BYTES, Source};
use crate::error::{Result, warn};
use crate::files::{assets, disk};
use crate::sound::{Chunks, Latest, Sound};

/// A sound of more frames, about 22 s, is streamed.
const MOST_KEPT_FRAMES: usize = 1 << 20;
/// Of a streamed sound, this many stay decoded, so that it starts and loops on time.
const HEAD_FRAMES: usize = 1 << 16;
const CHUNK_FRAMES: usize = 4096;

pub(super) fn load(source: Source) -> Result<Sound> {
    match source {
        Source::File(path) if assets::is_watched(&path) => load_watched(&path),
        _ => decode(source),
    }
}

fn load_watched(path: &Path) -> Result<Sound> {
    let read = |path: &Path| {
        let bytes = disk::read(path, MAX_BYTES)?;
        decode(Source::Copy(path.to_owned(), bytes.into()))
    };
    let (sound, latest, file) = (read(path)?, Arc::default(), path.to_owned());
    assets::on_save(&[path], &latest, move |latest: &Latest| {
        read(&file).map(|sound| latest.set(sound))
    });
    Ok(sound.following(latest))
}

fn decode(source: Source) -> Result<Sound> {
    let mut decoder = open(&source)?;
    let mut frames = Vec::new();
    let read = guard(|| {
        while frames.len() <= MOST_KEPT_FRAMES && decoder.decode(&mut frames)? {}
        let length = frames.len() as u64 + decoder.skip_to_end()?;
        decoder.check_damage(length).map(|()| length)
    });
    let length = read.map_err(|problem| source.error(&problem))?;
    if let Some(damage) = decoder.damage() {
        warn(source.error(&damage));
    }
    let is_long = frames.len() > MOST_KEPT_FRAMES;
    if is_long {
        frames.truncate(HEAD_FRAMES);
    }
    let sound = Sound::from_stereo(decoder.rate, frames);
    let sound = sound.map_err(|why| source.error(&why.to_string()))?;
    if !is_long {
        return Ok(sound);
    }
    // A watched file's copy is left out of the rewind budget, so that a game can rewind as far in
    // development as when it is shipped.
    let tail_bytes = match &source {
        Source::File(_) | Source::Copy(..) => 0,
        Source::Bytes(bytes) => bytes.len(),
    };
    Ok(sound.with_tail(Arc::new(source), tail_bytes, length))
}

pub(super) fn tail(source: Source) -> Result<Chunks> {
    let (mut decoder, mut skip) = (open(&source)?, HEAD_FRAMES);
    let mut next = move || {
        let (mut chunk, was_whole) = (Vec::new(), decoder.damage().is_none());
        let read = guard(|| {
            while chunk.len() < skip + CHUNK_FRAMES && decoder.decode(&mut chunk)? {}
            Ok(())
        });
        read.map_err(|problem| source.error(&problem))?;
        if was_whole && let Some(damage) = decoder.damage() {
            warn(source.error(&damage));
        }
        chunk.drain(..std::mem::take(&mut skip).min(chunk.len()));
        Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
    };
    Ok(Box::new(std::iter::from_fn(move || next().transpose())))
}

fn open(source: &Source) -> Result<Decoder> {
    let (bytes, size) = source.open()?;
    guard(|| Decoder::new(bytes, size)).map_err(|problem| source.error(&problem))
}
