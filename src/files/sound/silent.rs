//! What stands in for the decoders without the `speaker` feature, which `sound` turns on.

use std::sync::Arc;

use super::source::Source;
use crate::error::Result;
use crate::sound::{Chunks, Sound};

/// A sound of no length. Whatever asks for its samples is told why there are none.
pub(super) fn load(source: Source) -> Result<Sound> {
    source.open()?;
    Ok(Sound::from_samples(48_000, [])?.with_tail(Arc::new(source), 0, 0))
}

pub(super) fn tail(source: Source) -> Result<Chunks> {
    Err(source.error("cannot be decoded without Tickframe's `sound` feature"))
}
