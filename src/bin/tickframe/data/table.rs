//! A CSV file, written a row at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::exit::{Exit, Outcome};
use crate::output::cannot_write;

pub struct Table {
    path: PathBuf,
    /// `None` once its reader has closed the pipe.
    writer: Option<csv::Writer<File>>,
}

impl Table {
    /// `columns` are separated by commas.
    pub fn create(path: &Path, columns: &str) -> Outcome<Self> {
        let file = File::create(path).map_err(|cause| Exit::refused(cannot_write(path, &cause)))?;
        let writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(file);
        let mut table = Self {
            path: path.to_owned(),
            writer: Some(writer),
        };
        table.row(Vec::from_iter(columns.split(',')))?;
        Ok(table)
    }

    pub fn row(&mut self, cells: impl Serialize) -> Outcome<()> {
        self.write(|writer| {
            writer.serialize(cells).map_err(|error| match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => error.into(),
            })
        })
    }

    pub fn finish(mut self) -> Outcome<()> {
        self.write(csv::Writer::flush)
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut csv::Writer<File>) -> io::Result<()>,
    ) -> Outcome<()> {
        match self.writer.as_mut().map_or(Ok(()), write) {
            // A reader that has closed the pipe, as `head` does, has all that it wanted.
            Err(cause) if cause.kind() == ErrorKind::BrokenPipe => self.writer = None,
            Err(cause) => return Err(Exit::failed(cannot_write(&self.path, &cause))),
            Ok(()) => {}
        }
        Ok(())
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. Some trim a cell first.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@']) {
        return format!("'{cell}").into();
    }
    cell.into()
}
