//! What stands in for reloading in a build that cannot watch its assets.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;

pub(crate) fn is_watched(_: &Path) -> bool {
    false
}

pub(crate) fn on_save<T: Send + Sync + 'static>(
    _: &[&Path],
    _: &Arc<T>,
    _: impl Fn(&T) -> Result<()> + Send + Sync + 'static,
) {
}
