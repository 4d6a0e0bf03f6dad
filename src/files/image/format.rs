//! Tells a picture's format from its first bytes, and finds its decoder if this build has one.

#[cfg(any(feature = "bmp", feature = "gif", feature = "jpeg"))]
use super::optional;
use super::png;
use super::stored::Stored;
use crate::error::{Error, Result};
use crate::files::foreign;

#[derive(Clone, Copy)]
pub(super) struct Decoder {
    pub size: fn(&[u8]) -> Result<(u32, u32)>,
    /// It is told how many pixels `size` found.
    pub decode: fn(&[u8], u64) -> Result<Stored>,
}

struct Format {
    signature: &'static [u8],
    /// In lower case, it is also the name of the format's feature.
    name: &'static str,
    decoder: Option<Decoder>,
}

#[cfg(any(feature = "bmp", feature = "gif", feature = "jpeg"))]
const OPTIONAL: Option<Decoder> = Some(Decoder {
    size: optional::size,
    decode: optional::decode,
});
#[cfg(not(any(feature = "bmp", feature = "gif", feature = "jpeg")))]
const OPTIONAL: Option<Decoder> = None;

const FORMATS: [Format; 4] = [
    Format {
        signature: b"\x89PNG\r\n\x1a\n",
        name: "PNG",
        decoder: Some(Decoder {
            size: png::size,
            decode: png::decode,
        }),
    },
    Format {
        signature: b"\xff\xd8\xff",
        name: "JPEG",
        decoder: if cfg!(feature = "jpeg") {
            OPTIONAL
        } else {
            None
        },
    },
    Format {
        signature: b"GIF8",
        name: "GIF",
        decoder: if cfg!(feature = "gif") {
            OPTIONAL
        } else {
            None
        },
    },
    Format {
        signature: b"BM",
        name: "BMP",
        decoder: if cfg!(feature = "bmp") {
            OPTIONAL
        } else {
            None
        },
    },
];

fn format_of(bytes: &[u8]) -> Option<&'static Format> {
    FORMATS.iter().find(|it| bytes.starts_with(it.signature))
}

/// Whether it is a PNG, a JPEG, a GIF or a BMP, be its feature on or off.
pub(crate) fn is_picture(bytes: &[u8]) -> bool {
    format_of(bytes).is_some()
}

pub(super) fn decoder(bytes: &[u8]) -> Result<Decoder> {
    let refusal = |problem: String| Error::invalid("the image", problem);
    let format = format_of(bytes).ok_or_else(|| {
        let kind = foreign::name(bytes).unwrap_or("of an unknown format");
        refusal(format!("is {kind}; save it as PNG, JPEG, GIF or BMP"))
    })?;
    format.decoder.ok_or_else(|| {
        let (name, feature) = (format.name, format.name.to_ascii_lowercase());
        refusal(format!(
            "is {name}; turn on Tickframe's `{feature}` feature, or save it as PNG"
        ))
    })
}
