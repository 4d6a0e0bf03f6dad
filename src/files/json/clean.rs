//! Turns JSON as people type it into strict JSON. Every character keeps its line and column.

/// Blanks comments, trailing commas and no-break spaces, and lowers the case of `TRUE`, `FALSE`
/// and `NULL`.
///
/// An error gives the text before the fault, and the cause.
pub(crate) fn clean(text: String, max_depth: usize) -> Result<String, (String, String)> {
    let mut cleaner = Cleaner {
        bytes: text.into_bytes(),
        read: 0,
        written: 0,
    };
    let outcome = cleaner.run(max_depth);
    cleaner.bytes.truncate(cleaner.written);
    let text = String::from_utf8(cleaner.bytes).expect("only whole characters are replaced");
    match outcome {
        Ok(()) => Ok(text),
        Err(problem) => Err((text, problem)),
    }
}

/// Works in place: a blanked character never takes more bytes than it had.
struct Cleaner {
    bytes: Vec<u8>,
    read: usize,
    written: usize,
}

impl Cleaner {
    fn run(&mut self, max_depth: usize) -> Result<(), String> {
        let mut depth = 0_usize;
        let mut after_value = false;
        // Where the last token was written, if it was a comma after a value.
        let mut open_comma = None;
        loop {
            let byte = match self.bytes[self.read..] {
                [] => return Ok(()),
                [byte @ (b' ' | b'\t' | b'\r' | b'\n'), ..] => {
                    self.put(byte);
                    continue;
                }
                [0xc2, 0xa0, ..] => {
                    self.blank(2);
                    continue;
                }
                [b'/', b'/' | b'*', ..] => {
                    self.blank(self.comment_length()?);
                    continue;
                }
                [byte, ..] => byte,
            };
            match byte {
                b'[' | b'{' if depth == max_depth => {
                    return Err(format!(
                        "the nesting is deeper than the limit of {max_depth}"
                    ));
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => {
                    depth = depth.saturating_sub(1);
                    if let Some(comma) = open_comma {
                        self.bytes[comma] = b' ';
                    }
                }
                _ => {}
            }
            open_comma = (byte == b',' && after_value).then_some(self.written);
            after_value = !matches!(byte, b'[' | b'{' | b',' | b':');
            self.put(byte.to_ascii_lowercase());
            if byte == b'"' {
                self.copy_string();
            }
        }
    }

    fn comment_length(&self) -> Result<usize, String> {
        let (opening, rest) = self.bytes[self.read..].split_at(2);
        let length = if opening == b"//" {
            let end = rest.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            end.unwrap_or(rest.len())
        } else {
            let end = rest.windows(2).position(|pair| pair == b"*/");
            end.ok_or("this comment is never closed, or the file is cut off")? + 2
        };
        Ok(opening.len() + length)
    }

    /// Copies up to and including the closing quote.
    fn copy_string(&mut self) {
        let mut escaped = false;
        while let Some(&byte) = self.bytes.get(self.read) {
            self.put(byte);
            if byte == b'"' && !escaped || byte == b'\n' {
                return;
            }
            escaped = byte == b'\\' && !escaped;
        }
    }

    /// Writes one space for each character in the next `length` bytes, and keeps line ends.
    fn blank(&mut self, length: usize) {
        for _ in 0..length {
            match self.bytes[self.read] {
                byte @ (b'\r' | b'\n') => self.put(byte),
                0x80..=0xbf => self.read += 1,
                _ => self.put(b' '),
            }
        }
    }

    fn put(&mut self, byte: u8) {
        self.bytes[self.written] = byte;
        self.read += 1;
        self.written += 1;
    }
}
