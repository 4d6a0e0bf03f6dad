//! A scene or a map that was saved while the game ran, on its way to a tick.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::memory::Census;

/// The files of a scene or a map, as [`Input::reloaded`](crate::Input::reloaded) gives them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Files {
    /// Each one's name and content.
    pub(crate) list: Arc<[(String, Arc<[u8]>)]>,
}

impl Files {
    /// Each file's name and content: the scene alone, or the map and then what it names. That is how
    /// [`Map::from_files`](crate::Map::from_files) takes them.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> {
        (self.list.iter()).map(|(name, content)| (name.as_str(), &content[..]))
    }

    pub(crate) fn count_shared(&self, census: &mut Census<'_>) {
        census.add_with(&self.list, |census| {
            for (name, content) in self.list.iter() {
                census.add_bytes(name.capacity());
                census.add(content);
            }
        });
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries(self.iter().map(|(name, _)| name))
            .finish()
    }
}
