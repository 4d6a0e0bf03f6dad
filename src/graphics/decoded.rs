//! The images that were decoded for a map.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Color, Image};
use crate::memory::Census;

/// A file's content, and the colour that was made transparent in it.
type Encoded = (Arc<[u8]>, Option<Color>);

/// Images by what they were decoded from. A map's world keeps them, so that loading the map again
/// decodes only the files that have changed. Clones share the table.
#[derive(Clone, Debug, Default)]
pub(crate) struct DecodedImages(Option<Arc<FxHashMap<Encoded, Image>>>);

impl DecodedImages {
    pub(crate) fn get(&self, encoded: &Encoded) -> Option<&Image> {
        self.0.as_ref()?.get(encoded)
    }

    pub(crate) fn insert(&mut self, encoded: Encoded, image: Image) {
        Arc::make_mut(self.0.get_or_insert_default()).insert(encoded, image);
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        let Some(table) = &self.0 else {
            return;
        };
        census.add_with(table, |census| {
            census.add_bytes(2 * table.capacity() * size_of::<(Encoded, Image)>());
            for ((file, _), image) in table.iter() {
                census.add(file);
                image.count_shared(census);
            }
        });
    }
}
