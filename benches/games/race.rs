//! Plays a game in virtual time, and has each side draw every few frames of it.

use std::hint::black_box;
use std::num::NonZero;
use std::time::{Duration, Instant};

use tickframe::prelude::*;
use tickframe::{Harness, InstructionSet, Renderer, Result, Sample, Surface};

use crate::peer::Peer;

/// In pixels.
pub type Size = (u32, u32);
/// Gives the peer what a game's drawing code draws, and the bodies.
pub type Mirror<'a, G> = &'a dyn Fn(&mut Peer, &Sample<'_, G>);

const TURNS: u32 = 40;
/// The game goes on for this long between two turns.
const STRIDE: Duration = Duration::from_millis(110);
/// A side's time in a turn is that of its last frame, which finds its own memory in the cache.
const FRAMES_A_TURN: u32 = 2;
const FRAME: Duration = Duration::from_millis(17);

pub struct Race<G: Game> {
    harness: Harness<G>,
    size: Size,
    tapped: Option<Key>,
}

impl<G: Game> Race<G> {
    pub fn new(simulation: Simulation<G>, size: Size) -> Result<Self> {
        Ok(Self {
            harness: Harness::new(simulation, RunOptions::new())?,
            size,
            tapped: None,
        })
    }

    pub fn hold(&mut self, keys: &[Key]) {
        for key in keys {
            self.harness.send(InputEvent::KeyDown(*key));
        }
    }

    /// Presses `key` again and again.
    pub fn tap(&mut self, key: Key) {
        self.tapped = Some(key);
    }

    /// Prints a row of the table.
    ///
    /// # Panics
    /// The peer's picture differs from ours, which would make their times mean nothing.
    pub fn run(
        mut self,
        name: &str,
        mut draw: impl FnMut(&Frame<'_, G>) -> Result<()>,
        mirror: Option<Mirror<'_, G>>,
    ) -> Result<()> {
        let (width, height) = self.size;
        let renderer = Renderer::new()
            .max_threads(NonZero::<usize>::MIN)
            .scale_factor(scale_factor(self.size))?;
        let mut renderer = renderer.instruction_set(instruction_set())?;
        let mut pixels = vec![0; width as usize * height as usize];
        let mut filled = pixels.clone();
        let mut peer = Peer::new(self.size, instruction_set());
        let (mut ours, mut fills, mut theirs) = (Vec::new(), Vec::new(), Vec::new());
        for turn in 0..TURNS {
            match (self.tapped, turn % 5) {
                (Some(key), 0) => self.harness.send(InputEvent::KeyDown(key)),
                (Some(key), 4) => self.harness.send(InputEvent::KeyUp(key)),
                _ => {}
            }
            self.harness.run(STRIDE, |_| {})?;
            let mut last = Duration::ZERO;
            for _ in 0..FRAMES_A_TURN {
                self.harness.run(FRAME, |_| {})?;
                let (sample, start) = (self.harness.last_sample(), Instant::now());
                renderer.draw(
                    &sample,
                    Surface::new(&mut pixels, width, height)?,
                    |frame| {
                        draw(frame)?;
                        peer.viewports.clear();
                        peer.viewports.extend(frame.per_view().map(|it| it.view()));
                        Ok(())
                    },
                )?;
                last = start.elapsed();
            }
            ours.push(last);
            fills.push(last_of_turn(|| filled.fill(black_box(0xff_ffff))));
            black_box(&mut filled);
            if let Some(mirror) = mirror {
                let sample = self.harness.last_sample();
                theirs.push(last_of_turn(|| peer.frame(|peer| mirror(peer, &sample))));
                peer.assert_alike(&pixels);
            }
        }
        let in_fills = median(ours.iter().zip(&fills).map(|(a, b)| a.div_duration_f64(*b)));
        let millis = |times: &[Duration]| median(times.iter().map(|it| it.as_secs_f64() * 1e3));
        let beside = if theirs.is_empty() {
            "|".to_owned()
        } else {
            let as_fast = theirs
                .iter()
                .zip(&ours)
                .map(|(a, b)| a.div_duration_f64(*b));
            format!("{:.1} ms | {:.1}×", millis(&theirs), median(as_fast))
        };
        let ours = millis(&ours);
        println!("| {name} | {width}x{height} | {ours:.2} ms | {in_fills:.2} | {beside} |");
        Ok(())
    }
}

/// The usual scaling of a screen of that size.
pub fn scale_factor((_, height): Size) -> f32 {
    height as f32 / 1080.0
}

/// AVX2, which most players have, or else the widest.
fn instruction_set() -> InstructionSet {
    let sets = InstructionSet::available();
    let avx2 = sets.iter().find(|set| **set == InstructionSet::Avx2);
    *avx2.unwrap_or(&sets[0])
}

fn last_of_turn(mut frame: impl FnMut()) -> Duration {
    (1..FRAMES_A_TURN).for_each(|_| frame());
    let start = Instant::now();
    frame();
    start.elapsed()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable_by(f64::total_cmp);
    values[values.len() / 2]
}
