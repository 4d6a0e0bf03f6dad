//! Whether a body may sleep.

pub(super) mod calm;
pub(super) mod drift;

use std::time::Duration;

use super::rapier::Rapier;
use crate::snapshot::Snapshot;

#[derive(Clone, Default)]
pub(super) struct Sleep {
    pub calm: calm::Calm,
    pub groups: drift::Groups,
}

impl Sleep {
    pub(super) fn review(&mut self, rapier: &mut Rapier, snapshot: &Snapshot, dt: Duration) {
        rapier.integration_parameters.contact_recycling = self.calm.may_reuse_contacts(dt);
        self.groups.keep_drifters_awake(rapier, snapshot, dt);
    }
}
