//! Decodes a streamed sound ahead of a device's callback, which may not read files or allocate.
//!
//! The voice asks for each chunk by sending back one that it has finished with. So chunks are
//! allocated and freed by the prefetcher alone, and neither ring can overflow.

use std::task::Poll;

use rtrb::{Consumer, Producer, RingBuffer};

use super::clip::{Stereo, Tail};
use super::reader::{ChunkSource, TailDecoder};

/// Decoded chunks that may wait: about two seconds.
const CHUNKS_AHEAD: usize = 24;
/// Bounds the time of one refill, which in a browser holds up the next block.
const CHUNKS_PER_REFILL: usize = if cfg!(web) { 1 } else { 8 };

/// The decoding end.
#[derive(Debug)]
pub(super) struct Prefetcher {
    decoder: TailDecoder,
    requests: Consumer<Vec<Stereo>>,
    /// `None` says that decoding has failed.
    chunks: Producer<Option<Vec<Stereo>>>,
}

/// The voice's end.
#[derive(Debug)]
struct Prefetched {
    requests: Producer<Vec<Stereo>>,
    chunks: Consumer<Option<Vec<Stereo>>>,
}

/// Nothing is opened or decoded until the voice begins to sound.
pub(super) fn prefetch(tail: &Tail) -> (Prefetcher, Box<dyn ChunkSource>) {
    let (requests_in, requests_out) = RingBuffer::new(CHUNKS_AHEAD);
    let (chunks_in, chunks_out) = RingBuffer::new(CHUNKS_AHEAD);
    let prefetcher = Prefetcher {
        decoder: TailDecoder::new(tail),
        requests: requests_out,
        chunks: chunks_in,
    };
    let prefetched = Prefetched {
        requests: requests_in,
        chunks: chunks_out,
    };
    (prefetcher, Box::new(prefetched))
}

impl Prefetcher {
    /// Decodes chunks that the voice has asked for. Gives false once it will need no more.
    pub(super) fn refill(&mut self) -> bool {
        if self.requests.is_abandoned() {
            return false;
        }
        for _ in 0..CHUNKS_PER_REFILL {
            if self.requests.pop().is_err() {
                break;
            }
            let chunk = self.decoder.decode();
            let has_failed = chunk.is_none();
            _ = self.chunks.push(chunk);
            if has_failed {
                return false;
            }
        }
        true
    }
}

impl ChunkSource for Prefetched {
    fn begin(&mut self) {
        for _ in 0..CHUNKS_AHEAD {
            _ = self.requests.push(Vec::new());
        }
    }

    fn replace(&mut self, chunk: &mut Vec<Stereo>) -> Poll<bool> {
        match self.chunks.pop() {
            Ok(Some(next)) => {
                _ = self.requests.push(std::mem::replace(chunk, next));
                Poll::Ready(true)
            }
            Ok(None) => Poll::Ready(false),
            Err(_) => Poll::Pending,
        }
    }
}
