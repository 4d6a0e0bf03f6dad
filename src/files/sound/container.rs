//! Looks at a file before symphonia does, where that is too strict or not strict enough.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use symphonia::core::io::{MediaSource, ReadOnlySource};

use super::source::{Bytes, MAX_BYTES};
use crate::files::foreign;

/// An Ogg page's header, up to its table of segments.
const PAGE_HEADER: usize = 27;
/// The longest page, and as much again for any tag that follows the last.
const OGG_END_BYTES: u64 = 1 << 17;
const END_OF_STREAM: u8 = 4;

pub(super) struct Container {
    pub media: Box<dyn MediaSource>,
    /// The format, if it looks like one that cannot be read.
    pub foreign: Option<&'static str>,
    /// The feature that it needs, if this build is without that.
    pub missing_feature: Option<&'static str>,
    /// symphonia takes an Ogg's length from the last page that is there, and so misses a cut.
    pub is_cut_off: bool,
}

impl Container {
    pub(super) fn open(mut bytes: Box<dyn Bytes>, size: u64) -> io::Result<Self> {
        let start = read_at(&mut bytes, 0, foreign::START_BYTES as u64)?;
        let is_cut_off = start.starts_with(b"OggS") && {
            let end = read_at(&mut bytes, size.saturating_sub(OGG_END_BYTES), size)?;
            !has_last_page(&end)
        };
        let is_wav = start.starts_with(b"RIFF") && start.get(8..12) == Some(b"WAVE");
        let has_tag = start.starts_with(b"ID3");
        // The signature at byte 28 is that of a FLAC inside an Ogg.
        let is_flac = start.starts_with(b"fLaC") || start.get(28..33) == Some(b"\x7fFLAC");
        let is_mp3 = matches!(start[..], [0xff, kind, ..] if kind & 0xe6 == 0xe2);
        let missing_feature = if is_flac {
            (!cfg!(feature = "flac")).then_some("flac")
        } else {
            ((is_mp3 || has_tag) && !cfg!(feature = "mp3")).then_some("mp3")
        };
        // What follows their own signatures may by chance be another format's.
        let is_known = is_wav || is_flac || is_mp3 || has_tag;
        bytes.rewind()?;
        let media: Box<dyn MediaSource> = if is_wav {
            let header = mended_wav_header(&mut bytes, size)?;
            Box::new(ReadOnlySource::new(Cursor::new(header).chain(bytes)))
        } else {
            Box::new(Seekable { bytes, size })
        };
        Ok(Self {
            media,
            foreign: foreign::name(&start).filter(|_| !is_known),
            missing_feature,
            is_cut_off,
        })
    }
}

fn read_at(bytes: &mut dyn Bytes, start: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut part = Vec::new();
    bytes.seek(SeekFrom::Start(start))?;
    bytes.take(most).read_to_end(&mut part)?;
    Ok(part)
}

/// Whether the last page in `end` is whole, and says that it ends its stream.
fn has_last_page(end: &[u8]) -> bool {
    let whole = || {
        let page = &end[end.windows(5).rposition(|it| it == b"OggS\0")?..];
        let (header, rest) = page.split_first_chunk::<PAGE_HEADER>()?;
        let [_, _, _, _, _, flags, .., segments] = *header;
        let (lengths, body) = rest.split_at_checked(segments.into())?;
        let length = lengths.iter().copied().map(usize::from).sum();
        Some(flags & END_OF_STREAM != 0 && body.len() >= length)
    };
    whole().unwrap_or(false)
}

/// Reads a WAV up to its samples, and corrects the two lengths in that. Some programs miscount the
/// file's, and one that writes to a pipe can know neither, so it gives zero or a huge number.
fn mended_wav_header(bytes: &mut dyn Bytes, size: u64) -> io::Result<Vec<u8>> {
    let mut header = vec![0; 12];
    bytes.read_exact(&mut header)?;
    let number = |bytes: &[u8]| bytes.first_chunk().map_or(0, |it| u32::from_le_bytes(*it));
    let has_right_size = u64::from(number(&header[4..])) + 8 == size;
    // symphonia takes a length of all ones for unknown.
    header[4..8].fill(0xff);
    // A file of nothing but empty chunks is left to symphonia, which reads through a buffer.
    for _ in 0..1000 {
        let start = header.len();
        if bytes.take(8).read_to_end(&mut header)? < 8 {
            break;
        }
        let length = u64::from(number(&header[start + 4..]));
        if header[start..].starts_with(b"data") {
            if length > MAX_BYTES || (length == 0 && !has_right_size) {
                let rest = size.saturating_sub(header.len() as u64) as u32;
                header[start + 4..].copy_from_slice(&rest.to_le_bytes());
            }
            break;
        }
        (bytes.take(length.next_multiple_of(2))).read_to_end(&mut header)?;
    }
    Ok(header)
}

struct Seekable {
    bytes: Box<dyn Bytes>,
    size: u64,
}

impl Read for Seekable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.bytes.read(buffer)
    }
}

impl Seek for Seekable {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

impl MediaSource for Seekable {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size)
    }
}
