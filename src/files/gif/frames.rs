//! Encodes each picture as its difference from the one before: the box around what changed, in
//! which every other pixel is transparent.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::palette::{Histogram, TRANSPARENT};
use crate::graphics::Image;

pub(super) struct Frames {
    /// `None` once the file is complete.
    encoder: Option<Encoder<BufWriter<File>>>,
    previous: Option<Image>,
}

impl Frames {
    pub(super) fn create(path: &Path, width: u16, height: u16) -> io::Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        let mut encoder = Encoder::new(file, width, height, &[]).map_err(cause)?;
        encoder.set_repeat(Repeat::Infinite).map_err(cause)?;
        Ok(Self {
            encoder: Some(encoder),
            previous: None,
        })
    }

    /// `image` must have the file's size. `delay` is in hundredths of a second.
    pub(super) fn write(&mut self, image: &Image, delay: u16) -> io::Result<()> {
        let change = Change {
            old: self.previous.as_ref().map(Image::pixels),
            new: image.pixels(),
            width: image.width() as usize,
        };
        let frame = Frame {
            delay,
            ..change.frame()
        };
        self.previous = Some(image.clone());
        (self.encoder.as_mut()).map_or(Ok(()), |encoder| encoder.write_frame(&frame).map_err(cause))
    }

    pub(super) fn finish(&mut self) -> io::Result<()> {
        match self.encoder.take() {
            Some(encoder) => encoder.into_inner().map_err(cause)?.flush(),
            None => Ok(()),
        }
    }
}

struct Change<'a> {
    old: Option<&'a [u32]>,
    new: &'a [u32],
    width: usize,
}

impl Change<'_> {
    fn frame(&self) -> Frame<'static> {
        let (columns, rows) = self.bounds();
        let spans = rows.clone().map(|row| {
            let start = row * self.width;
            start + columns.start..start + columns.end
        });
        let mut histogram = Histogram::default();
        for span in spans.clone() {
            self.each_run(span, |color, length, changed| {
                histogram.count(color, length, changed);
            });
        }
        let palette = histogram.palette();
        let mut indices = Vec::with_capacity(columns.len() * rows.len());
        for span in spans {
            self.each_run(span, |color, length, changed| {
                let index = if changed {
                    palette.index(color)
                } else {
                    TRANSPARENT
                };
                indices.resize(indices.len() + length, index);
            });
        }
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: DisposalMethod::Keep,
            transparent: self.old.map(|_| TRANSPARENT),
            palette: Some(palette.bytes()),
            buffer: indices.into(),
            ..Frame::default()
        }
    }

    /// The columns and rows that hold every change. A frame needs a pixel even if there is none.
    fn bounds(&self) -> (Range<usize>, Range<usize>) {
        let Some(old) = self.old else {
            return (0..self.width, 0..self.new.len() / self.width);
        };
        let pairs = old.chunks(self.width).zip(self.new.chunks(self.width));
        let changed = pairs.enumerate().filter(|(_, (old, new))| old != new);
        let boxes = changed.filter_map(|(row, (old, new))| {
            let differs = |column: &usize| old[*column] != new[*column];
            let first = (0..self.width).find(differs)?;
            let last = (0..self.width).rfind(differs)?;
            Some((first..last + 1, row..row + 1))
        });
        let union = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        let around = boxes.reduce(|a, b| (union(a.0, b.0), union(a.1, b.1)));
        around.unwrap_or((0..1, 0..1))
    }

    /// Gives the colour and length of each run of like pixels, and whether they changed.
    fn each_run(&self, span: Range<usize>, mut visit: impl FnMut(u32, usize, bool)) {
        let new = &self.new[span.clone()];
        let old = self.old.map(|old| &old[span]);
        let pixel = |at: usize| (new[at], old.is_none_or(|old| old[at] != new[at]));
        let mut start = 0;
        while start < new.len() {
            let first = pixel(start);
            let end = (start + 1..new.len()).find(|at| pixel(*at) != first);
            let end = end.unwrap_or(new.len());
            visit(first.0, end - start, first.1);
            start = end;
        }
    }
}

fn cause(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}
