//! Turns a photo upright, as its EXIF data says.
//!
//! The `image` crate can do this, but a PNG may have EXIF data too, and must give the same pixels in a
//! build without that crate.

use crate::graphics::Image;

const ORIENTATION_TAG: u16 = 0x112;
const ENTRY_BYTES: usize = 12;

/// The picture as a viewer shows it. Damaged data leaves it as it is stored.
pub(super) fn upright(stored: Image, exif: &[u8]) -> Image {
    // Whether rows and columns trade places, and whether each is then read backwards.
    let (is_transposed, flips_x, flips_y) = match orientation(exif) {
        Some(2) => (false, true, false),
        Some(3) => (false, true, true),
        Some(4) => (false, false, true),
        Some(5) => (true, false, false),
        Some(6) => (true, false, true),
        Some(7) => (true, true, true),
        Some(8) => (true, true, false),
        _ => return stored,
    };
    let transpose = |x: u32, y: u32| if is_transposed { (y, x) } else { (x, y) };
    let (width, height) = (stored.width(), stored.height());
    let (columns, rows) = transpose(width, height);
    let places = (0..rows).flat_map(|y| (0..columns).map(move |x| transpose(x, y)));
    let pixels = places.map(|(x, y)| {
        let x = if flips_x { width - 1 - x } else { x };
        let y = if flips_y { height - 1 - y } else { y };
        stored.pixels()[(y * width + x) as usize]
    });
    Image::from_premultiplied(columns, rows, pixels.collect())
}

/// EXIF data is a TIFF header, which gives the order of bytes and points to a list of entries.
fn orientation(exif: &[u8]) -> Option<u16> {
    let (header, _) = exif.split_first_chunk::<8>()?;
    let (short, list): (fn([u8; 2]) -> u16, u32) = match *header {
        [b'I', b'I', 42, 0, list @ ..] => (u16::from_le_bytes, u32::from_le_bytes(list)),
        [b'M', b'M', 0, 42, list @ ..] => (u16::from_be_bytes, u32::from_be_bytes(list)),
        _ => return None,
    };
    let (count, entries) = exif.get(list as usize..)?.split_first_chunk()?;
    let mut entries = entries.chunks_exact(ENTRY_BYTES).take(short(*count).into());
    let entry = entries.find(|entry| short([entry[0], entry[1]]) == ORIENTATION_TAG)?;
    Some(short([entry[8], entry[9]]))
}
