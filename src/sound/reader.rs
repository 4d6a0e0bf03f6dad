//! Reads a sound's frames in order: first its head, which is in memory, and then the tail of a
//! streamed sound, which is decoded in chunks.

use std::fmt;
use std::task::Poll;

use super::clip::{Chunks, Sound, Stereo, Tail};
use crate::error::warn;

/// Supplies a tail over and over, with an empty chunk after each pass.
pub(super) trait ChunkSource: fmt::Debug + Send {
    /// The voice has begun to play its head, and will soon need chunks.
    fn begin(&mut self) {}

    /// Replaces `chunk` with the next one. Gives false if decoding has failed.
    fn replace(&mut self, chunk: &mut Vec<Stereo>) -> Poll<bool>;
}

#[derive(Debug)]
pub(super) struct Reader {
    pub sound: Sound,
    pub looped: bool,
    chunks: Option<Box<dyn ChunkSource>>,
    /// The part of the tail that is being read. It is empty while the head is.
    chunk: Vec<Stereo>,
    index: usize,
}

impl Reader {
    /// A streamed sound needs `chunks`.
    pub(super) fn new(sound: Sound, chunks: Option<Box<dyn ChunkSource>>) -> Self {
        Self {
            sound,
            looped: false,
            chunks,
            chunk: Vec::new(),
            index: 0,
        }
    }

    pub(super) fn begin(&mut self) {
        if let Some(chunks) = &mut self.chunks {
            chunks.begin();
        }
    }

    /// `None` is the end. While decoding lags behind, it gives silence.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Stereo> {
        loop {
            let frames: &[Stereo] = if self.chunk.is_empty() {
                &self.sound.head
            } else {
                &self.chunk
            };
            if let Some(frame) = frames.get(self.index) {
                self.index += 1;
                return Some(*frame);
            }
            if let Some(chunks) = &mut self.chunks {
                match chunks.replace(&mut self.chunk) {
                    Poll::Ready(true) => {}
                    Poll::Ready(false) => return None,
                    Poll::Pending => return Some([0.0; 2]),
                }
            }
            if self.chunk.is_empty() && (!self.looped || self.sound.head.is_empty()) {
                return None;
            }
            self.index = 0;
        }
    }
}

/// Decodes each chunk when it is asked for, on the caller's thread.
pub(super) struct TailDecoder {
    tail: Tail,
    /// The pass that is under way.
    chunks: Option<Chunks>,
}

impl TailDecoder {
    pub(super) fn new(tail: &Tail) -> Self {
        Self {
            tail: tail.clone(),
            chunks: None,
        }
    }

    /// The next chunk, which is empty after each pass. A failure gives a warning and `None`.
    pub(super) fn decode(&mut self) -> Option<Vec<Stereo>> {
        let chunks = self.chunks.take().map_or_else(|| self.tail.decode(), Ok);
        let mut chunks = chunks.map_err(warn).ok()?;
        let Some(chunk) = chunks.next() else {
            return Some(Vec::new());
        };
        self.chunks = Some(chunks);
        chunk.map_err(warn).ok()
    }
}

impl ChunkSource for TailDecoder {
    fn replace(&mut self, chunk: &mut Vec<Stereo>) -> Poll<bool> {
        Poll::Ready(self.decode().map(|next| *chunk = next).is_some())
    }
}

impl fmt::Debug for TailDecoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TailDecoder").finish_non_exhaustive()
    }
}
