//! A sound's frames, one after another. A long sound's tail is decoded ahead, on a thread.

use std::thread;

use crossbeam_channel::{Receiver, Sender, TryRecvError};

use super::clip::{Sound, Stereo, Tail};
use crate::error::{Result, warn};

/// Decoded chunks that may wait: about two seconds.
const CHUNKS_AHEAD: usize = 24;

#[derive(Debug)]
pub(super) struct Reader {
    pub sound: Sound,
    pub looped: bool,
    /// The part of the tail that is being read, or `None` in the head.
    chunk: Option<Vec<Stereo>>,
    index: usize,
    /// The tail, over and over, with an empty chunk at each end.
    decoder: Option<Receiver<Vec<Stereo>>>,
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
        let work = move || decode(&tail, &sender).unwrap_or_else(warn);
        match thread::Builder::new()
            .name("decoder".to_owned())
            .spawn(work)
        {
            Ok(_) => self.decoder = Some(receiver),
            Err(why) => warn(format_args!("a long sound is cut short: {why}")),
        }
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
            let chunk = match &self.decoder {
                None => Vec::new(),
                Some(decoder) if may_wait => decoder.recv().ok()?,
                Some(decoder) => match decoder.try_recv() {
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

/// Runs until the reader is dropped.
fn decode(tail: &Tail, sender: &Sender<Vec<Stereo>>) -> Result<()> {
    loop {
        for chunk in tail()?.chain([Ok(Vec::new())]) {
            if sender.send(chunk?).is_err() {
                return Ok(());
            }
        }
    }
}
