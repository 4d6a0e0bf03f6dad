//! What comes before the first tick: the versions, and what rebuilds the first world.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use crate::files::disk::MEGABYTE;
use crate::world::physics_version;

pub(super) const MAGIC: &str = "tickframe recording ";
pub(super) const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");
/// Of the whole recording.
pub(super) const MAX_FILE_BYTES: u64 = 1024 * MEGABYTE;
pub(super) const MAX_ATTACHMENTS: usize = 65_536;
/// Of an attachment's name.
pub(super) const MAX_NAME_BYTES: usize = 4096;

const VERSION: u64 = 1;
/// Holds a name in which every byte is escaped.
const MAX_LINE_BYTES: usize = 8 * MAX_NAME_BYTES;

pub(super) type Attachments = BTreeMap<String, Vec<u8>>;

pub(super) fn write(out: &mut impl Write, attachments: &Attachments) -> io::Result<()> {
    writeln!(out, "{MAGIC}{VERSION}")?;
    writeln!(out, "engine {ENGINE_VERSION}")?;
    writeln!(out, "physics {}", physics_version())?;
    for (name, bytes) in attachments {
        write_attachment(out, name, bytes)?;
    }
    writeln!(out, "start")
}

pub(super) fn write_attachment(out: &mut impl Write, name: &str, bytes: &[u8]) -> io::Result<()> {
    writeln!(
        out,
        "attach {} {}",
        bytes.len(),
        serde_json::Value::from(name)
    )?;
    out.write_all(bytes)?;
    writeln!(out)
}

/// A place in the bytes of a recording.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cursor {
    /// Where the line that was last asked for begins.
    line_start: usize,
    next: usize,
}

impl Cursor {
    /// `None` at the end, or where the last line is cut off. One that is too long, or not UTF-8,
    /// is given as empty.
    pub(super) fn line<'b>(&mut self, bytes: &'b [u8]) -> Option<&'b str> {
        self.line_start = self.next;
        let rest = &bytes[self.next..];
        let line = &rest[..rest.iter().position(|byte| *byte == b'\n')?];
        self.next += line.len() + 1;
        let text = str::from_utf8(line.trim_ascii_end()).ok();
        Some(text.filter(|_| line.len() <= MAX_LINE_BYTES).unwrap_or(""))
    }

    /// Passes the content that the last `line` announces, and gives its name and its place. `None` if
    /// the file is cut off in it.
    pub(super) fn attachment(
        &mut self,
        bytes: &[u8],
        line: &str,
        expected: &str,
    ) -> Result<Option<(String, Range<usize>)>, String> {
        let (length, name) = attachment(line).ok_or_else(|| format!("expected {expected}"))?;
        let content = self.next..self.next.saturating_add(length);
        match bytes.get(content.end) {
            None => Ok(None),
            Some(b'\n') => {
                self.next = content.end + 1;
                Ok(Some((name, content)))
            }
            Some(_) => Err(format!(
                "the attachment {name:?} is not {length} bytes long; \
                 was the file edited, or were its line ends converted?"
            )),
        }
    }

    pub(super) fn with_line_number(self, bytes: &[u8], problem: &str) -> String {
        let before = &bytes[..self.line_start];
        let line = 1 + before.iter().filter(|byte| **byte == b'\n').count();
        format!("line {line}: {problem}")
    }
}

pub(super) struct Header {
    pub engine: String,
    pub physics: String,
    pub attachments: BTreeMap<String, Range<usize>>,
}

impl Header {
    /// Leaves `cursor` after the header, or at the fault.
    pub(super) fn read(bytes: &[u8], cursor: &mut Cursor) -> Result<Self, String> {
        const CUT_OFF: &str = "the recording is cut off before its first tick";
        let mut value_of = |key: &str| {
            let value = cursor.line(bytes).ok_or(CUT_OFF)?.strip_prefix(key);
            value.ok_or_else(|| format!("expected `{}`", key.trim_end()))
        };
        match value_of(MAGIC)?.parse() {
            Ok(VERSION) => {}
            Ok(version) if version > VERSION => {
                return Err(format!(
                    "version {version} is newer than this release, which reads version {VERSION}; \
                     update Tickframe"
                ));
            }
            _ => return Err(format!("the version must be {VERSION}")),
        }
        let mut header = Self {
            engine: value_of("engine ")?.to_owned(),
            physics: value_of("physics ")?.to_owned(),
            attachments: BTreeMap::new(),
        };
        loop {
            let line = cursor.line(bytes).ok_or(CUT_OFF)?;
            if line == "start" {
                return Ok(header);
            }
            let found = cursor.attachment(bytes, line, "`attach` or `start`")?;
            let (name, content) = found.ok_or(CUT_OFF)?;
            header.attachments.insert(name, content);
            if header.attachments.len() > MAX_ATTACHMENTS {
                return Err(format!(
                    "there are more attachments than the limit of {MAX_ATTACHMENTS}"
                ));
            }
        }
    }
}

fn attachment(line: &str) -> Option<(usize, String)> {
    let (length, name) = line.strip_prefix("attach ")?.split_once(' ')?;
    Some((length.parse().ok()?, serde_json::from_str(name).ok()?))
}
