//! Animated GIF files, written a frame at a time.
//!
//! Each delay is the difference of two rounded times since the start, so rounding never adds up.

mod frames;
mod palette;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::graphics::{Color, Image};
use frames::Frames;

/// A GIF counts time in hundredths of a second.
const UNIT: Duration = Duration::from_millis(10);
/// A frame lasts at most 11 minutes, so a longer picture is written many times. This bounds that.
const LONGEST_PICTURE: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// An animated GIF that loops. It is written as it goes, so its length costs no memory.
///
/// Each frame has 255 colours of its own for the pixels that changed. Flat areas keep their exact
/// colour, and nothing is dithered. What is transparent is shown over black.
///
/// ```
/// use std::time::Duration;
/// use tickframe::prelude::*;
/// use tickframe::{Gif, Renderer};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("fall.gif");
/// let mut world = World::new();
/// world.spawn(Body::dynamic(Shape::circle(0.5)))?;
/// let (mut simulation, mut renderer) = (Simulation::new(world, ()), Renderer::new());
///
/// let mut gif = Gif::create(&path, 160, 120)?;
/// for _ in 0..30 {
///     simulation.step(&[])?;
///     let picture = renderer.screenshot(&simulation.sample(), 160, 120, |_| Ok(()))?;
///     gif.add(&picture, Duration::from_secs(1) / 60)?;
/// }
/// gif.finish()?;
/// assert_eq!(Image::open(&path)?.width(), 160);
/// # Ok::<(), tickframe::Error>(())
/// ```
pub struct Gif {
    path: PathBuf,
    size: (u32, u32),
    frames: Frames,
    /// The next frame, which waits until its delay is known.
    waiting: Option<Image>,
    /// The picture added last, which may have been left out.
    latest: Option<Image>,
    /// When the waiting frame begins and ends.
    start: Duration,
    end: Duration,
    finished: bool,
}

impl Gif {
    /// Browsers slow down a frame that is shorter than this, so a file holds none.
    pub const SHORTEST_FRAME: Duration = Duration::from_millis(20);

    /// Begins a file, in place of any that is at `path`.
    ///
    /// # Errors
    /// The size is not one that an [`Image`] can have, or the file cannot be written.
    pub fn create(path: impl AsRef<Path>, width: u32, height: u32) -> Result<Self> {
        let path = path.as_ref();
        Image::check_size(width, height)?;
        let frames = Frames::create(path, width as u16, height as u16);
        Ok(Self {
            path: path.to_owned(),
            size: (width, height),
            frames: frames.map_err(|cause| Error::write(path, cause))?,
            waiting: None,
            latest: None,
            start: Duration::ZERO,
            end: Duration::ZERO,
            finished: false,
        })
    }

    /// Shows `image` for `duration`. It blocks while it encodes and writes.
    ///
    /// Pictures that come faster than [`SHORTEST_FRAME`](Self::SHORTEST_FRAME) share a frame, so
    /// that the animation keeps its speed. The very last is always shown.
    ///
    /// # Errors
    /// The image has another size, `duration` is over a year, or the file cannot be written.
    pub fn add(&mut self, image: &Image, duration: Duration) -> Result<()> {
        let (width, height) = self.size;
        if (image.width(), image.height()) != self.size {
            return Err(Error::invalid(
                format!("a {}x{} image", image.width(), image.height()),
                format!("cannot be added to a {width}x{height} GIF"),
            ));
        }
        if duration > LONGEST_PICTURE {
            let problem = format!("must be at most a year, but is {duration:?}");
            return Err(Error::invalid("a picture's duration", problem));
        }
        if self.end - self.start >= Self::SHORTEST_FRAME
            && let Some(waiting) = self.waiting.take()
        {
            self.write(&waiting)?;
        }
        // A picture that would fill most of the frame takes it over.
        if self.waiting.is_none() || duration > self.end - self.start {
            self.waiting = Some(image.clone());
        }
        self.latest = Some(image.clone());
        self.end = self.end.saturating_add(duration);
        Ok(())
    }

    /// Completes the file. Dropping does so too, but cannot report a failure. If nothing was
    /// added, the file has one black frame.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn finish(mut self) -> Result<()> {
        self.complete()
    }

    fn complete(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.finished, true) {
            return Ok(());
        }
        let last = match self.latest.take() {
            Some(image) => image,
            None => Image::from_fn(self.size.0, self.size.1, |_, _| Color::BLACK)?,
        };
        self.write(&last)?;
        let finished = self.frames.finish();
        finished.map_err(|cause| Error::write(&self.path, cause))
    }

    fn write(&mut self, image: &Image) -> Result<()> {
        let shortest = units(Self::SHORTEST_FRAME);
        let mut left = (units(self.end) - units(self.start)).max(shortest);
        self.start = self.end;
        while left > 0 {
            // A delay has 16 bits. What is left over must not be too short either.
            let delay = u16::try_from(left).unwrap_or(u16::MAX - shortest as u16);
            let written = self.frames.write(image, delay);
            written.map_err(|cause| Error::write(&self.path, cause))?;
            left -= u128::from(delay);
        }
        Ok(())
    }
}

impl Drop for Gif {
    fn drop(&mut self) {
        self.complete().ok();
    }
}

impl fmt::Debug for Gif {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gif")
            .field("path", &self.path)
            .field("duration", &self.end)
            .finish_non_exhaustive()
    }
}

fn units(time: Duration) -> u128 {
    (time.as_nanos() + UNIT.as_nanos() / 2) / UNIT.as_nanos()
}
