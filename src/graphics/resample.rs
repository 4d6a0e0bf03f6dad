//! New pixels from old: smaller copies, and copies that can be repeated. All are premultiplied.

/// Averages `width` by `height` pixels down to `new_width` by `new_height`, by exact area.
pub(super) fn shrink(
    pixel: impl Fn(u32, u32) -> u32,
    [width, height]: [u32; 2],
    [new_width, new_height]: [u32; 2],
) -> Vec<u32> {
    let area = u64::from(width) * u64::from(height);
    let mut pixels = Vec::with_capacity(new_width as usize * new_height as usize);
    for new_y in 0..new_height {
        for new_x in 0..new_width {
            let mut sums = [area / 2; 4];
            for (y, tall) in overlaps(new_y, height, new_height) {
                for (x, wide) in overlaps(new_x, width, new_width) {
                    for (sum, level) in sums.iter_mut().zip(pixel(x, y).to_le_bytes()) {
                        *sum += u64::from(level) * u64::from(wide * tall);
                    }
                }
            }
            pixels.push(u32::from_le_bytes(sums.map(|sum| (sum / area) as u8)));
        }
    }
    pixels
}

/// The old pixels under new pixel `index` of a row, each with a weight. The weights add up to `old`.
fn overlaps(index: u32, old: u32, new: u32) -> impl Iterator<Item = (u32, u32)> {
    let (start, end) = (index * old, (index + 1) * old);
    (start / new..end.div_ceil(new))
        .map(move |pixel| (pixel, end.min((pixel + 1) * new) - start.max(pixel * new)))
}

/// Repeats each row until it is `wider` long, and the first row after the last.
pub(super) fn wrap(pixels: &[u32], width: u32, wider: u32) -> Vec<u32> {
    let rows = pixels.chunks(width as usize);
    let rows = rows.clone().chain(rows.take(1));
    rows.flat_map(|row| row.iter().cycle().take(wider as usize))
        .copied()
        .collect()
}
