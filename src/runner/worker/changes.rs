//! How the page's copy of the snapshot follows the worker's: only what has changed crosses.

use serde::{Deserialize, Serialize};

use crate::graphics::Emission;
use crate::snapshot::{BodyInfo, DebugMark, Epoch, Globals, Motion, Revision, Snapshot};

/// How far the page's copy has got in the worker's history.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Copied {
    epoch: Epoch,
    revision: Revision,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SnapshotChanges {
    globals: Globals,
    debug_marks: Vec<DebugMark>,
    emissions: Vec<Emission>,
    /// It is of another history, so it has every body.
    is_whole: bool,
    /// By slot.
    infos: Vec<(usize, Option<BodyInfo>)>,
    /// By slot, and whether that body is awake.
    motions: Vec<(usize, Motion, bool)>,
}

impl Copied {
    /// What brings the copy up to `snapshot`. It then counts as being there.
    pub(super) fn advance_to(&mut self, snapshot: &Snapshot) -> SnapshotChanges {
        let is_whole = self.epoch != snapshot.epoch();
        let since = if is_whole {
            Revision::default()
        } else {
            self.revision
        };
        let (mut infos, mut motions) = (Vec::new(), Vec::new());
        snapshot.for_each_changed(since, |slot| {
            if snapshot.info_revision_of(slot) > since {
                infos.push((slot, snapshot.infos()[slot].clone()));
            }
            let is_awake = snapshot.awake().contains(slot);
            motions.push((slot, snapshot.motions()[slot], is_awake));
        });
        (self.epoch, self.revision) = (snapshot.epoch(), snapshot.revision());
        SnapshotChanges {
            globals: snapshot.globals.clone(),
            debug_marks: snapshot.debug_marks.clone(),
            emissions: snapshot.emissions.clone(),
            is_whole,
            infos,
            motions,
        }
    }
}

impl SnapshotChanges {
    /// The copy counts its own epochs and revisions, so the worker's numbers never meet the page's.
    pub(super) fn apply_to(self, copy: &mut Snapshot) {
        if self.is_whole {
            *copy = Snapshot::default();
            copy.begin_epoch();
        }
        copy.globals = self.globals;
        copy.debug_marks = self.debug_marks;
        copy.emissions = self.emissions;
        for (slot, info) in self.infos {
            copy.set_info(slot, info);
        }
        for (slot, motion, is_awake) in self.motions {
            copy.set_motion(slot, motion, is_awake);
        }
    }
}
