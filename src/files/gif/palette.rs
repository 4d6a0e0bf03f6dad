//! Chooses a frame's colours from among its own.
//!
//! A quantiser that averages, such as the `gif` crate's, shifts a flat colour a little in each
//! frame, so that a moving body leaves a trail. Here the next colour is always the one that is
//! served worst so far, by its area times its squared error, and so large areas are exact.

use rustc_hash::FxHashMap;

/// The index for a pixel that stays as it was. The colours follow it.
pub(super) const TRANSPARENT: u8 = 0;

#[derive(Default)]
pub(super) struct Histogram(FxHashMap<u32, Usage>);

#[derive(Default)]
struct Usage {
    /// Unchanged pixels count too: a thin strip of uncovered background must match the rest.
    area: usize,
    needed: bool,
}

pub(super) struct Palette {
    colors: Vec<[u8; 3]>,
    indices: FxHashMap<u32, u8>,
}

struct Candidate {
    pixel: u32,
    area: u64,
    /// The index of the nearest colour chosen so far, and the squared distance to it.
    nearest: u8,
    error: u32,
}

impl Histogram {
    pub(super) fn count(&mut self, pixel: u32, area: usize, needed: bool) {
        let usage = self.0.entry(pixel).or_default();
        usage.area += area;
        usage.needed |= needed;
    }

    pub(super) fn palette(self) -> Palette {
        let needed = self.0.into_iter().filter(|(_, usage)| usage.needed);
        let mut candidates = Vec::from_iter(needed.map(|(pixel, usage)| Candidate {
            pixel,
            area: usage.area as u64,
            nearest: TRANSPARENT,
            error: u32::MAX,
        }));
        // Ties must not fall by the order of a hash table, which differs between platforms.
        candidates.sort_unstable_by_key(|candidate| candidate.pixel);

        let mut colors = vec![[0; 3]];
        let largest = candidates.iter().max_by_key(|candidate| candidate.area);
        let mut next = largest.map(|candidate| candidate.pixel);
        while let (Some(pixel), Ok(index)) = (next, u8::try_from(colors.len())) {
            colors.push(channels(pixel));
            next = offer(&mut candidates, pixel, index);
        }
        let indices = candidates.iter().map(|each| (each.pixel, each.nearest));
        Palette {
            colors,
            indices: indices.collect(),
        }
    }
}

impl Palette {
    /// `pixel` must have been counted as needed.
    pub(super) fn index(&self, pixel: u32) -> u8 {
        self.indices[&pixel]
    }

    pub(super) fn bytes(self) -> Vec<u8> {
        self.colors.into_flattened()
    }
}

/// Gives a new colour to those that it suits best. Returns the one that is then served worst,
/// unless all are exact.
fn offer(candidates: &mut [Candidate], chosen: u32, index: u8) -> Option<u32> {
    let (mut worst, mut most) = (None, 0);
    for candidate in candidates {
        let error = squared_distance(candidate.pixel, chosen);
        if error < candidate.error {
            (candidate.nearest, candidate.error) = (index, error);
        }
        let cost = candidate.area * u64::from(candidate.error);
        if cost > most {
            (worst, most) = (Some(candidate.pixel), cost);
        }
    }
    worst
}

fn squared_distance(a: u32, b: u32) -> u32 {
    let (a, b) = (channels(a), channels(b));
    let square = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    square(0) + square(1) + square(2)
}

fn channels(pixel: u32) -> [u8; 3] {
    let [_, red, green, blue] = pixel.to_be_bytes();
    [red, green, blue]
}
