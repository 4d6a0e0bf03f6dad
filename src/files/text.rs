//! Turns the bytes that editors save into text: UTF-8 or UTF-16, with or without a byte order mark.

use std::borrow::Cow;

/// The text without its byte order mark, or what is wrong with it and where.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
            Err("the text is UTF-32; save it as UTF-8".to_owned())
        }
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // JSON and XML begin with an ASCII character, whose other byte in UTF-16 is zero.
        [1..=0x7f, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0x7f, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    }
}

/// The line and column, from 1, of what follows `before`.
pub(crate) fn place_after(before: &str) -> String {
    let lone_returns = before.matches('\r').count() - before.matches("\r\n").count();
    let line = 1 + before.matches('\n').count() + lone_returns;
    let last_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    format!("line {line}, column {}", 1 + last_line.chars().count())
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    str::from_utf8(bytes).map(Cow::Borrowed).map_err(|error| {
        let (valid, rest) = bytes.split_at(error.valid_up_to());
        let place = place_after(&String::from_utf8_lossy(valid));
        match error.error_len() {
            None => format!("{place}: the file is cut off inside a character"),
            Some(_) => format!(
                "{place}: the byte {:#04x} is not UTF-8; save the file as UTF-8",
                rest[0]
            ),
        }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>, String> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(character) = character else {
            return Err(format!("{}: this is not valid UTF-16", place_after(&text)));
        };
        text.push(character);
    }
    if !rest.is_empty() {
        let place = place_after(&text);
        return Err(format!("{place}: the file is cut off inside a character"));
    }
    Ok(Cow::Owned(text))
}
