//! The session's half of the viewer: the selected body, and the answers to what the viewer asks.

use std::path::PathBuf;
use std::sync::Arc;

use super::journal::Journal;
use crate::error::{Error, warn};
use crate::history::RewindStatus;
use crate::id::BodyId;
use crate::inspection::{BodyFacts, Inspection, STRETCHES, Trail};
use crate::sim::{Game, State};
use crate::world::World;

#[derive(Debug, Default)]
pub(super) struct ViewerState {
    pub is_open: bool,
    /// The viewer has asked for a scene file, which waits for a seek to arrive.
    pub wants_scene: bool,
    /// That of the selected body.
    trail: Option<Trail>,
    /// Why a tick failed.
    failure: Option<Arc<str>>,
    /// What came of saving a scene, until the viewer closes.
    saved: Option<Arc<str>>,
}

impl ViewerState {
    pub(super) fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
        self.saved.take_if(|_| !is_open);
    }

    pub(super) fn select<G>(&mut self, body: Option<BodyId>, state: &State<G>) {
        self.trail = body.map(Trail::new);
        self.follow(state);
    }

    /// Adds `state`, which may be a seek's, to the trail.
    pub(super) fn follow<G>(&mut self, state: &State<G>) {
        if let Some(trail) = &mut self.trail {
            trail.note(state.tick, &state.world);
        }
    }

    /// The earliest tick from `first` on that the trail at `present` lacks.
    pub(super) fn gap_in_trail(&self, first: u64, present: u64) -> Option<u64> {
        let trail = self.trail.as_ref().filter(|_| self.is_open)?;
        trail.missing(first, present)
    }

    pub(super) fn forget_after(&mut self, tick: u64) {
        if let Some(trail) = &mut self.trail {
            trail.forget_after(tick);
        }
        (self.failure, self.saved) = (None, None);
    }

    /// The same failure comes again at each try to pass it, and is worth only one warning.
    pub(super) fn note_failure(&mut self, tick: u64, cause: &Error) {
        let notice = format!("tick {tick} failed: {cause}");
        if self.failure.as_deref() != Some(&notice) {
            warn(&notice);
        }
        (self.failure, self.saved) = (Some(notice.into()), None);
    }

    pub(super) fn save_scene_if_asked<G>(&mut self, state: &State<G>) {
        if std::mem::take(&mut self.wants_scene) {
            let notice = save_scene(&state.world, state.tick);
            // The viewer may have closed while a seek was on its way.
            self.saved = self.is_open.then(|| notice.into());
        }
    }

    pub(super) fn inspect<G: Game>(
        &self,
        number: u64,
        state: &State<G>,
        journal: &Journal<G>,
        status: RewindStatus,
    ) -> Inspection {
        let (world, trail) = (&state.world, self.trail.as_ref());
        let body = trail.and_then(|trail| trail.body(world));
        let end_of = |stretch: usize| {
            status.first + (status.last - status.first) * stretch as u64 / STRETCHES as u64
        };
        let has_press = |stretch: usize| {
            let next = journal.next_press(end_of(stretch));
            next.is_some_and(|tick| tick <= end_of(stretch + 1))
        };
        let too_large = journal.history.as_ref().and_then(|it| it.too_large());
        Inspection {
            number,
            presses: (0..STRETCHES).map(has_press).collect(),
            divergence: match journal.source.replay().and_then(|it| it.divergence()) {
                Some(Error::Diverged { tick, .. }) => Some(*tick),
                _ => None,
            },
            notice: too_large
                .or(self.saved.as_ref())
                .or(self.failure.as_ref())
                .cloned(),
            has_selection: trail.is_some(),
            body: body.map(|body| BodyFacts::of(body, world)),
            trail: trail.map_or_else(Vec::new, |trail| trail.up_to(state.tick, world)),
            game_lines: state.game.inspect(body.map(|body| body.id())),
        }
    }
}

/// Writes into the working folder, replaces nothing, and says what came of it.
fn save_scene(world: &World, tick: u64) -> String {
    let (mut path, mut copy) = (PathBuf::from(format!("tick-{tick}.json")), 1);
    while path.symlink_metadata().is_ok() {
        copy += 1;
        path = format!("tick-{tick}-{copy}.json").into();
    }
    let path = std::path::absolute(&path).unwrap_or(path);
    match world.save(&path) {
        Ok(()) => format!("Saved as {}", path.display()),
        Err(why) => why.to_string(),
    }
}
