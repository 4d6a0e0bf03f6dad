//! Names the font formats that are known and not read, so that a refusal can say what the file is.

/// Enough to get past an XML declaration and a comment.
const HEAD_BYTES: usize = 2048;

/// What `file` is, if it is one of them.
pub(super) fn name(file: &[u8]) -> Option<&'static str> {
    match file {
        [b'w', b'O', b'F', b'F', ..] => Some("a WOFF font"),
        [b'w', b'O', b'F', b'2', ..] => Some("a WOFF2 font"),
        [b'B', b'M', b'F', ..] => Some("a binary BMFont"),
        [1, b'f', b'c', b'p', ..] => Some("a PCF font"),
        [0x1f, 0x8b, ..] => Some("compressed with gzip, as PCF fonts often are"),
        [b'P', b'K', 3, 4, ..] => Some("a ZIP archive"),
        _ => name_of_text(file),
    }
}

fn name_of_text(file: &[u8]) -> Option<&'static str> {
    // Leaving out all but visible ASCII also drops a byte order mark, and the zeros of UTF-16.
    let visible = (file.iter().take(HEAD_BYTES)).filter(|byte| byte.is_ascii_graphic());
    let head = String::from_iter(visible.map(|byte| char::from(byte.to_ascii_lowercase())));
    if head.starts_with("startfont") {
        Some("a BDF font")
    } else if head.starts_with('<') && head.contains("<svg") {
        Some("an SVG font")
    } else if head.starts_with('<') && head.contains("<font") {
        Some("a BMFont in XML")
    } else if head.starts_with("info") && head.contains("face=") {
        Some("a BMFont in text")
    } else {
        None
    }
}
