//! Plays a GIF as a browser does.

use std::fs;
use std::path::Path;

pub struct Shown {
    /// The whole picture, as `0xffRRGGBB`.
    pub pixels: Vec<u32>,
    /// Hundredths of a second.
    pub delay: u32,
}

/// The file must be complete, must loop, and must have no frame that a browser would slow down.
pub fn play(path: impl AsRef<Path>) -> Vec<Shown> {
    let bytes = fs::read(path).unwrap();
    assert_eq!(bytes.last(), Some(&b';'), "the trailer is missing");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes.as_slice()).unwrap();
    let width = usize::from(decoder.width());
    let mut pixels = vec![0; width * usize::from(decoder.height())];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        assert!(frame.delay >= 2, "a delay of {}", frame.delay);
        let [left, top, columns] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &[r, g, b, a]) in frame.buffer.as_chunks().0.iter().enumerate() {
            if a != 0 {
                let place = (top + at / columns) * width + left + at % columns;
                pixels[place] = u32::from_be_bytes([a, r, g, b]);
            }
        }
        shown.push(Shown {
            pixels: pixels.clone(),
            delay: frame.delay.into(),
        });
    }
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    shown
}

/// In hundredths of a second.
pub fn length(shown: &[Shown]) -> u32 {
    shown.iter().map(|frame| frame.delay).sum()
}
