//! What every reader needs while it reads a map and the files that it names.

use std::sync::Arc;

use super::images::{ImageKey, Images, Size};
use super::limits::{Budget, MAX_DOCUMENT_BYTES, Warnings};
use super::sources::{Sources, resolve};
use crate::error::Result;

#[derive(Debug, Default)]
pub(super) struct Loader {
    pub sources: Sources,
    pub budget: Budget,
    pub warnings: Warnings,
    pub images: Images,
}

impl Loader {
    /// Reads a file of XML or JSON.
    pub(super) fn document(&mut self, name: &str) -> Result<Arc<[u8]>> {
        (self.sources).read(name, MAX_DOCUMENT_BYTES, &mut self.budget)
    }

    /// The image that the file `from` calls `reference`. It fails only past a limit of the whole map.
    pub(super) fn image(
        &mut self,
        from: &str,
        reference: &str,
        stated: Option<Size>,
    ) -> Result<ImageKey, String> {
        let title = format!("the image \"{reference:.200}\"");
        let (sources, budget) = (&mut self.sources, &mut self.budget);
        (self.images).add_file(&resolve(from, reference), &title, stated, sources, budget)
    }
}
