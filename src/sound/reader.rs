//! A sound's frames, one after another. A long sound's tail is decoded ahead, on a thread.

use std::{fmt, thread};

use crossbeam_channel::{Receiver, TryRecvError};

use super::clip::{Chunks, Sound, Stereo, Tail};
use crate::error::warn;

/// Decoded chunks that may wait: about two seconds.
const CHUNKS_AHEAD: usize = 24;

#[derive(Debug)]
pub(super) struct Reader {
    pub sound: Sound,
    pub looped: bool,
    /// The part of the tail that is being read, or `None` in the head.
    chunk: Option<Vec<Stereo>>,
    index: usize,
    decoder: Option<Decoder>,
}

#[derive(Debug)]
enum Decoder {
    Thread(Receiver<Vec<Stereo>>),
    /// Where there are no threads, as in a browser.
    Inline(Endless),
}

/// A tail, over and over, with an empty chunk at each end. A failure ends it.
struct Endless {
    tail: Tail,
    chunks: Option<Chunks>,
}

impl Reader {
    pub(super) fn new(sound: Sound) -> Self {
        Self {
            sound,
            looped: false,
            chunk: None,
            index: 0,
            decoder: None,
        }
    }

    /// Starts to decode the tail, if there is one. The head lasts until that has caught up.
    pub(super) fn begin(&mut self) {
        let Some(tail) = self.sound.tail.clone() else {
            return;
        };
        let (sender, receiver) = crossbeam_channel::bounded(CHUNKS_AHEAD);
        let [ahead, inline] = [tail.clone(), tail].map(|tail| Endless { tail, chunks: None });
        // It ends when the reader is dropped.
        let work = move || drop({ ahead }.try_for_each(|chunk| sender.send(chunk)));
        let thread = thread::Builder::new().name("decoder".to_owned());
        self.decoder = Some(match thread.spawn(work) {
            Ok(_) => Decoder::Thread(receiver),
            Err(_) => Decoder::Inline(inline),
        });
    }

    /// `None` is the end. If the decoder has fallen behind, it either waits or gives silence.
    #[inline]
    pub(super) fn next(&mut self, may_wait: bool) -> Option<Stereo> {
        loop {
            let frames = self.chunk.as_deref().unwrap_or(&self.sound.head);
            if let Some(frame) = frames.get(self.index) {
                self.index += 1;
                return Some(*frame);
            }
            let chunk = match &mut self.decoder {
                None => Vec::new(),
                Some(Decoder::Inline(decoder)) => decoder.next()?,
                Some(Decoder::Thread(decoder)) if may_wait => decoder.recv().ok()?,
                Some(Decoder::Thread(decoder)) => match decoder.try_recv() {
                    Err(TryRecvError::Empty) => return Some([0.0; 2]),
                    received => received.ok()?,
                },
            };
            if chunk.is_empty() && (!self.looped || self.sound.head.is_empty()) {
                self.decoder = None;
                return None;
            }
            (self.chunk, self.index) = (Some(chunk).filter(|chunk| !chunk.is_empty()), 0);
        }
    }
}

impl Iterator for Endless {
    type Item = Vec<Stereo>;

    fn next(&mut self) -> Option<Vec<Stereo>> {
        let chunks = self.chunks.take().map_or_else(&*self.tail, Ok);
        let mut chunks = chunks.map_err(warn).ok()?;
        let Some(chunk) = chunks.next() else {
            return Some(Vec::new());
        };
        self.chunks = Some(chunks);
        chunk.map_err(warn).ok()
    }
}

impl fmt::Debug for Endless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endless").finish_non_exhaustive()
    }
}
