//! Names the format of a file that was given as a picture or a sound, and is none that can be read.

/// Where a format's signature stands, the signature, and what to call a file that has it.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (8, b"WEBP", "WebP"),
    (4, b"ftypavi", "AVIF"),
    (4, b"ftyphei", "HEIF"),
    (4, b"ftypmif1", "HEIF"),
    (0, b"\xff\x0a", "JPEG XL"),
    (4, b"JXL ", "JPEG XL"),
    (4, b"jP  ", "JPEG 2000"),
    (0, b"II*\0", "TIFF"),
    (0, b"MM\0*", "TIFF"),
    (0, b"qoif", "QOI"),
    (0, b"DDS ", "DDS"),
    (0, b"\xabKTX", "KTX"),
    (0, b"v/1\x01", "OpenEXR"),
    (0, b"#?RADIANCE", "Radiance HDR"),
    (0, b"farbfeld", "farbfeld"),
    (0, b"\0\0\x01\0", "an icon (ICO)"),
    (0, b"8BPS", "a Photoshop document (PSD)"),
    (0, b"gimp xcf", "a GIMP document (XCF)"),
    (38, b"application/x-krita", "a Krita document (KRA)"),
    (4, b"\xe0\xa5", "an Aseprite file"),
    (0, b"%PDF", "PDF"),
    (28, b"OpusHead", "Opus"),
    (4, b"ftyp", "MP4 or M4A"),
    (0, b"\xff\xf1", "AAC"),
    (0, b"\xff\xf9", "AAC"),
    (8, b"AIF", "AIFF"),
    (0, b"caff", "Core Audio (CAF)"),
    (0, b"RF64", "RF64"),
    (0, b"\x30\x26\xb2\x75", "Windows Media (WMA)"),
    (0, b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
    (0, b"MThd", "MIDI"),
    (0, b"Extended Module:", "a tracker module (XM)"),
    (0, b"IMPM", "a tracker module (IT)"),
    (44, b"SCRM", "a tracker module (S3M)"),
    (1080, b"M.K.", "a tracker module (MOD)"),
    (0, b"PK\x03\x04", "a ZIP archive"),
    (0, b"\x1f\x8b", "packed with gzip, as an SVGZ is"),
    (0, b"version https://git-lfs", GIT_LFS),
];

const GIT_LFS: &str = "a Git LFS pointer, which `git lfs pull` replaces with the file";

/// How much of a file's start [`name`] looks at.
pub(crate) const START_BYTES: usize = 4096;

/// What to call the file that begins with `bytes`, after the word "is".
pub(crate) fn name(bytes: &[u8]) -> Option<&'static str> {
    let start = &bytes[..bytes.len().min(START_BYTES)];
    let signed = SIGNATURES.iter().find(|(at, signature, _)| {
        (start.get(*at..)).is_some_and(|rest| rest.starts_with(signature))
    });
    if let Some((.., name)) = signed {
        return Some(name);
    }
    match start {
        [] => Some("empty"),
        [b'P', b'1'..=b'7', b' ' | b'\r' | b'\n', ..] => Some("Netpbm (PNM)"),
        _ if is_tga(start) => Some("TGA"),
        _ => markup(start),
    }
}

/// TGA has no signature, but its type and its depth can each have only a few values.
fn is_tga(start: &[u8]) -> bool {
    matches!(start, [_, 0 | 1, 1..=3 | 9..=11, ..])
        && matches!(start.get(16), Some(8 | 15 | 16 | 24 | 32))
}

fn markup(start: &[u8]) -> Option<&'static str> {
    // Keeping only visible ASCII drops a byte order mark, and the zeros of UTF-16.
    let visible = start.iter().filter(|byte| byte.is_ascii_graphic());
    let text = String::from_iter(visible.map(|byte| char::from(byte.to_ascii_lowercase())));
    if !text.starts_with('<') {
        None
    } else if text.contains("<html") || text.starts_with("<!doctypehtml") {
        Some("a web page")
    } else if text.contains("<svg") {
        Some("SVG")
    } else {
        text.starts_with("<?xml").then_some("XML")
    }
}
