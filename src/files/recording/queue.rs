//! The entries of a recording between the tick that makes them and their file.

use std::io::{self, Write};

use super::entry::Entry;
use super::header::{self, Attachments};
use super::reload::KnownFiles;
use crate::input::Message;

/// 24 MB, of which only the part that is used is ever touched.
pub(super) const MAX_ENTRIES: usize = 1 << 20;

/// Entries that are not written yet.
#[derive(Default)]
pub(super) struct Queue {
    pub entries: Vec<Entry>,
    /// Whether it has ever been full. All later entries are dropped, so that the file has no gap.
    pub overflowed: bool,
    /// Whether the thread found nothing to write, and waits to be woken.
    pub parked: bool,
    pub closed: bool,
    /// A tick has begun, and has not ended.
    #[cfg(web)]
    pub is_in_tick: bool,
}

impl Queue {
    pub(super) fn push(&mut self, entry: Entry) {
        self.overflowed |= self.entries.len() == MAX_ENTRIES;
        match (self.entries.last_mut(), &entry) {
            _ if self.overflowed => {}
            // Ticks with no input between them share one line.
            (Some(Entry::Tick(last)), Entry::Tick(next)) => *last = *next,
            _ => self.entries.push(entry),
        }
    }

    /// The whole recording, if none of it has been taken away.
    pub(super) fn write(&self, out: &mut impl Write, attachments: &Attachments) -> io::Result<()> {
        header::write(out, attachments)?;
        write_entries(out, &self.entries, &mut KnownFiles::default())
    }

    /// For a page to offer, at the end of the run or in the middle of a panic.
    #[cfg(web)]
    pub(super) fn finish_in_memory(&mut self, attachments: &Attachments) -> Option<Vec<u8>> {
        if self.is_in_tick && !matches!(self.entries.last(), Some(Entry::Failed)) {
            self.push(Entry::Failed);
        }
        let mut bytes = Vec::new();
        self.write(&mut bytes, attachments).ok()?;
        (!self.overflowed).then_some(bytes)
    }
}

pub(super) fn write_entries(
    out: &mut impl Write,
    entries: &[Entry],
    known: &mut KnownFiles,
) -> io::Result<()> {
    for entry in entries {
        writeln!(out, "{entry}")?;
        if let Entry::Message(message) = entry
            && let Message::Reload(files) = &**message
        {
            known.write(out, files)?;
        }
    }
    Ok(())
}
