//! The files of a scene or a map that was loaded again, as the lines after a `reload` entry. One that
//! is as it last was is only named.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use super::header::{self, Cursor};
use crate::input::Files;

/// The latest content under each name, in the order of the file.
#[derive(Debug, Default)]
pub(super) struct KnownFiles(HashMap<String, Arc<[u8]>>);

impl KnownFiles {
    pub(super) fn write(&mut self, out: &mut impl Write, files: &Files) -> io::Result<()> {
        for (name, content) in files.list.iter() {
            if self.0.insert(name.clone(), Arc::clone(content)).as_ref() == Some(content) {
                writeln!(out, "same {}", serde_json::Value::from(name.as_str()))?;
            } else {
                header::write_attachment(out, name, content)?;
            }
        }
        Ok(())
    }

    /// `None` if the recording is cut off among them.
    pub(super) fn read(
        &mut self,
        count: usize,
        bytes: &[u8],
        cursor: &mut Cursor,
    ) -> Result<Option<Files>, String> {
        let mut list = Vec::new();
        for _ in 0..count {
            let Some(line) = cursor.line(bytes) else {
                return Ok(None);
            };
            if let Some(name) = line.strip_prefix("same ") {
                let name: Option<String> = serde_json::from_str(name).ok();
                let known = name.and_then(|name| Some((Arc::clone(self.0.get(&name)?), name)));
                let (content, name) = known.ok_or("`same` names no file of an earlier `reload`")?;
                list.push((name, content));
                continue;
            }
            let Some((name, range)) = cursor.attachment(bytes, line, "`attach` or `same`")? else {
                return Ok(None);
            };
            let content = Arc::<[u8]>::from(&bytes[range]);
            self.0.insert(name.clone(), Arc::clone(&content));
            list.push((name, content));
        }
        Ok(Some(Files { list: list.into() }))
    }
}
