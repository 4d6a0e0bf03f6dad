//! The lines of a recording between the tick that makes them and their file.

use std::io::{self, Write};

use super::entry::Entry;
use super::header::{self, Attachments};
use super::reload::KnownFiles;
use crate::input::Message;

/// The most that a recording with no file holds. Only the part that is used is ever touched.
pub(super) const MEMORY_BYTES: usize = 24 << 20;

/// Lines that are not written yet.
pub(super) struct Queue {
    pub text: BoundedText,
    /// The last tick, while its line is still open: ticks with no input between them share one.
    open_tick: Option<u64>,
    known: KnownFiles,
    /// Whether it has ever been full. All later entries are dropped, so that the file has no gap.
    pub overflowed: bool,
    /// Whether the thread found nothing to write, and waits to be woken.
    pub parked: bool,
    pub closed: bool,
    /// A tick has begun, and has not ended.
    #[cfg(web)]
    pub is_in_tick: bool,
}

/// Bytes that refuse to grow past a limit.
pub(super) struct BoundedText {
    pub bytes: Vec<u8>,
    pub limit: usize,
}

impl Queue {
    pub(super) fn new(limit: usize) -> Self {
        let bytes = Vec::with_capacity(MEMORY_BYTES);
        Self {
            text: BoundedText { bytes, limit },
            open_tick: None,
            known: KnownFiles::default(),
            overflowed: false,
            parked: false,
            closed: false,
            #[cfg(web)]
            is_in_tick: false,
        }
    }

    pub(super) fn push(&mut self, entry: &Entry) {
        if let Entry::Tick(tick) = entry {
            self.open_tick = Some(*tick);
        } else {
            self.close_tick();
            self.append(entry);
        }
    }

    /// Adds the line of the last tick, if that is still open.
    pub(super) fn close_tick(&mut self) {
        if let Some(tick) = self.open_tick.take() {
            self.append(&Entry::Tick(tick));
        }
    }

    /// Adds all of the entry's lines, or none.
    fn append(&mut self, entry: &Entry) {
        let length = self.text.bytes.len();
        if !self.overflowed && self.write_lines(entry).is_err() {
            self.text.bytes.truncate(length);
            self.overflowed = true;
        }
    }

    fn write_lines(&mut self, entry: &Entry) -> io::Result<()> {
        writeln!(self.text, "{entry}")?;
        match entry {
            Entry::Message(Message::Reload(files)) => self.known.write(&mut self.text, files),
            _ => Ok(()),
        }
    }

    /// The whole recording, if none of it has been taken away.
    pub(super) fn write(&self, out: &mut impl Write, attachments: &Attachments) -> io::Result<()> {
        header::write(out, attachments)?;
        out.write_all(&self.text.bytes)
    }

    /// For a page to offer, at the end of the run or in the middle of a panic.
    #[cfg(web)]
    pub(super) fn finish_in_memory(&mut self, attachments: &Attachments) -> Option<Vec<u8>> {
        if std::mem::take(&mut self.is_in_tick) {
            self.push(&Entry::Failed);
        }
        self.close_tick();
        let mut bytes = Vec::new();
        self.write(&mut bytes, attachments).ok()?;
        (!self.overflowed).then_some(bytes)
    }
}

impl Write for BoundedText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.limit - self.bytes.len() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
