//! Everything about a world that the picture needs.
//!
//! A world keeps one snapshot up to date, and recycled buffers copy from it. Any copy may be
//! dropped, so each describes the whole scene; revisions make a copy cost only what changed.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::graphics::animation::AnimationClock;
use crate::graphics::map_layer::MapLayer;
use crate::graphics::{Color, Emission, Look};
use crate::id::{BodyId, Lineage};
use crate::input::{PLAYERS, Player};
use crate::math::Vec2;
use crate::math::bits::{BitSet, CHUNK, bit, indices_in};
use crate::model::{Camera, Collider, Framing, Shakes};

/// Counts changes within one [`Epoch`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

/// When a chunk of slots last changed, so that sleeping and busy stretches need no look at each.
#[derive(Clone, Copy, Debug, Default)]
struct ChunkRevisions {
    any: Revision,
    /// All of its slots at once. Their own revisions are then left as they were.
    all: Revision,
}

/// One unbroken history of one world. Revisions are not compared across two, and only a rewind
/// blends across them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Epoch(u64);

impl Epoch {
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        // Only uniqueness matters, so no ordering is needed.
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The part of a body that changes from tick to tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Motion {
    pub position: Vec2,
    /// Cosine and sine of the angle: an arctangent for each body would cost more than the copy.
    pub rotation: Vec2,
    pub velocity: Vec2,
    pub spin: f32,
    /// How often the angle has passed pi, counter-clockwise less clockwise. It wraps.
    pub turns: i16,
    /// Goes up, wrapping, with each teleport and each new tenant of the slot. Two motions are
    /// blended only if it is the same.
    pub cuts: u16,
}

/// The part of a body that seldom changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BodyInfo {
    pub generation: u32,
    /// Rises with each spawn, and breaks ties in the draw order.
    pub order: u64,
    pub tag: u64,
    /// Fixed bodies are scenery, and are drawn so that they meet without a gap.
    pub is_fixed: bool,
    pub look: Look,
    pub animation: AnimationClock,
    #[serde(with = "crate::wire::shared")]
    pub colliders: Arc<[Collider]>,
}

impl BodyInfo {
    /// Whether its picture changes with time alone.
    pub(crate) fn is_animated(&self) -> bool {
        self.animation.speed > 0.0 && self.look.is_animated()
    }
}

/// Something that only the debug view draws.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum DebugMark {
    /// Each end is a body and a point in that body's coordinates.
    Joint([(BodyId, Vec2); 2]),
    Contact {
        point: Vec2,
        normal: Vec2,
    },
}

/// What a snapshot says about the world as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Globals {
    /// Simulated time.
    pub time: Duration,
    /// The sum of all shifts of the origin.
    pub origin: DVec2,
    /// The camera of every player who has none of their own.
    pub framing: Framing,
    /// By player.
    pub player_framings: [Option<Framing>; PLAYERS],
    /// The player whose camera is shown, or `None` for a spectator.
    pub viewer: Option<Player>,
    pub shakes: Shakes,
    pub background: Color,
    /// Whether bodies of equal `z` are drawn from the highest to the lowest.
    pub y_sort: bool,
    #[serde(with = "crate::wire::shared")]
    pub map_layers: Arc<[MapLayer]>,
    pub lineage: Lineage,
}

impl Globals {
    /// The camera that `player` looks through, or with `None` the shared one.
    pub(crate) fn framing_of(&self, player: Option<Player>) -> &Framing {
        let own = player.and_then(|player| self.player_framings[player.index()].as_ref());
        own.unwrap_or(&self.framing)
    }

    /// The same, to change. A player who has no camera yet gets a copy of the shared one.
    pub(crate) fn framing_mut(&mut self, player: Option<Player>) -> &mut Framing {
        match player {
            Some(player) => self.player_framings[player.index()].get_or_insert(self.framing),
            None => &mut self.framing,
        }
    }

    pub(crate) fn shown_framing(&self) -> &Framing {
        self.framing_of(self.viewer)
    }

    pub(crate) fn framings(&self) -> impl Iterator<Item = &Framing> {
        std::iter::once(&self.framing).chain(self.player_framings.iter().flatten())
    }

    pub(crate) fn framings_mut(&mut self) -> impl Iterator<Item = &mut Framing> {
        std::iter::once(&mut self.framing).chain(self.player_framings.iter_mut().flatten())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub globals: Globals,
    /// Empty unless the debug view is on.
    pub debug_marks: Vec<DebugMark>,
    /// The particles, the oldest first.
    pub emissions: Vec<Emission>,
    epoch: Epoch,
    /// The revision of the latest change. The next change gets the next one.
    revision: Revision,
    /// When a [`BodyInfo`] last came, went or changed.
    info_revision: Revision,
    motions: Vec<Motion>,
    awake: BitSet,
    infos: Vec<Option<BodyInfo>>,
    /// When each slot's motion or info last changed, unless its whole chunk has since.
    revisions: Vec<Revision>,
    info_revisions: Vec<Revision>,
    chunk_revisions: Vec<ChunkRevisions>,
}

impl Default for Snapshot {
    fn default() -> Self {
        Self {
            globals: Globals {
                time: Duration::ZERO,
                origin: DVec2::ZERO,
                framing: Framing::default(),
                player_framings: [None; PLAYERS],
                viewer: Some(Player::ONE),
                shakes: Shakes::default(),
                background: Color::WHITE,
                y_sort: false,
                map_layers: Arc::default(),
                lineage: Lineage::UNBOUND,
            },
            debug_marks: Vec::new(),
            emissions: Vec::new(),
            epoch: Epoch::default(),
            revision: Revision::default(),
            info_revision: Revision::default(),
            motions: Vec::new(),
            awake: BitSet::default(),
            infos: Vec::new(),
            revisions: Vec::new(),
            info_revisions: Vec::new(),
            chunk_revisions: Vec::new(),
        }
    }
}

impl Snapshot {
    pub(crate) fn epoch(&self) -> Epoch {
        self.epoch
    }

    /// Starts a new history. Every new or cloned world does this.
    pub(crate) fn begin_epoch(&mut self) {
        self.epoch = Epoch::fresh();
    }

    /// Goes up with every change to a body, and only then.
    pub(crate) fn revision(&self) -> Revision {
        self.revision
    }

    pub(crate) fn info_revision(&self) -> Revision {
        self.info_revision
    }

    /// When the [`BodyInfo`] in `slot` last came, went or changed.
    pub(crate) fn info_revision_of(&self, slot: usize) -> Revision {
        self.info_revisions[slot]
    }

    pub(crate) fn motions(&self) -> &[Motion] {
        &self.motions
    }

    /// The point from which the centre of `camera` counts.
    pub(crate) fn followed_by(&self, camera: &Camera) -> Vec2 {
        (camera.follow).map_or(Vec2::ZERO, |body| self.motions[body.slot as usize].position)
    }

    /// Calls `change` with each camera, and with the point from which its centre counts.
    pub(crate) fn change_framings(&mut self, mut change: impl FnMut(&mut Framing, Vec2)) {
        for framing in self.globals.framings_mut() {
            let followed = framing
                .camera
                .follow
                .map(|body| self.motions[body.slot as usize].position);
            change(framing, followed.unwrap_or_default());
        }
    }

    pub(crate) fn awake(&self) -> &BitSet {
        &self.awake
    }

    pub(crate) fn infos(&self) -> &[Option<BodyInfo>] {
        &self.infos
    }

    pub(crate) fn id(&self, slot: usize) -> Option<BodyId> {
        let generation = self.infos.get(slot)?.as_ref()?.generation;
        Some(BodyId::new((slot as u32, generation), self.globals.lineage))
    }

    /// Fills, changes or empties a slot.
    pub(crate) fn set_info(&mut self, slot: usize, info: Option<BodyInfo>) {
        if slot >= self.infos.len() {
            self.resize(slot + 1);
        }
        if info.is_none() {
            self.awake.set(slot, false);
        }
        self.infos[slot] = info;
        self.note_change(slot);
        self.info_revisions[slot] = self.revision;
        self.info_revision = self.revision;
    }

    /// The slot must have had a body. Setting the same motion again is no change.
    pub(crate) fn set_motion(&mut self, slot: usize, motion: Motion, awake: bool) {
        let moved = std::mem::replace(&mut self.motions[slot], motion) != motion;
        if self.awake.set(slot, awake) || moved {
            self.note_change(slot);
        }
    }

    /// Says which bodies are now awake, and sets the motion of each that is or was to what `next`
    /// makes of it, all in one revision.
    #[inline]
    pub(crate) fn set_motions(
        &mut self,
        awake: &BitSet,
        mut next: impl FnMut(usize, &Motion) -> Motion,
    ) {
        let revision = Revision(self.revision.0 + 1);
        let motions = &mut self.motions[..];
        for (chunk, (were, are)) in self.awake.words().iter().zip(awake.words()).enumerate() {
            let mut changed = were | are;
            for slot in indices_in(chunk, were | are) {
                let motion = next(slot, &motions[slot]);
                if motions[slot] == motion {
                    changed ^= bit(slot) & were & are;
                }
                motions[slot] = motion;
            }
            match changed {
                0 => continue,
                u64::MAX => self.chunk_revisions[chunk].all = revision,
                _ => indices_in(chunk, changed).for_each(|slot| self.revisions[slot] = revision),
            }
            self.chunk_revisions[chunk].any = revision;
            self.revision = revision;
        }
        self.awake.copy_from(awake);
    }

    /// Calls `visit` with each slot that changed after `since`, in rising order.
    #[inline]
    pub(crate) fn for_each_changed(&self, since: Revision, mut visit: impl FnMut(usize)) {
        for (slots, chunk) in self.changed_chunks(since) {
            let revisions = slots.clone().zip(&self.revisions[slots]);
            for (slot, _) in revisions.filter(|(_, at)| chunk.all > since || **at > since) {
                visit(slot);
            }
        }
    }

    /// Makes this equal to `source`, and tells the tests how many bodies that took copying.
    pub(crate) fn update_from(&mut self, source: &Self) -> usize {
        self.globals.clone_from(&source.globals);
        self.debug_marks.clone_from(&source.debug_marks);
        self.emissions.clone_from(&source.emissions);
        if self.epoch != source.epoch {
            self.resize(0);
            self.epoch = source.epoch;
            self.revision = Revision::default();
        }
        self.resize(source.infos.len());
        let since = self.revision;
        let mut copied = 0;
        for (slots, chunk) in source.changed_chunks(since) {
            if chunk.all > since {
                self.motions[slots.clone()].copy_from_slice(&source.motions[slots.clone()]);
                copied += slots.len();
            }
            if chunk.any > chunk.all {
                let newer = self.copy_motions(source, slots, since.max(chunk.all));
                copied += if chunk.all > since { 0 } else { newer };
            }
        }
        if source.info_revision > since {
            for slot in source.changed_chunks(since).flat_map(|(slots, _)| slots) {
                if source.info_revisions[slot] > since {
                    self.infos[slot].clone_from(&source.infos[slot]);
                    self.info_revisions[slot] = source.info_revisions[slot];
                }
            }
        }
        self.chunk_revisions
            .copy_from_slice(&source.chunk_revisions);
        self.awake.copy_from(&source.awake);
        self.revision = source.revision;
        self.info_revision = source.info_revision;
        copied
    }

    #[inline]
    fn changed_chunks(
        &self,
        since: Revision,
    ) -> impl Iterator<Item = (Range<usize>, ChunkRevisions)> {
        let chunks = self.chunk_revisions.iter().enumerate();
        let changed = chunks.filter(move |(_, chunk)| chunk.any > since);
        changed.map(|(index, chunk)| {
            let slots = index * CHUNK..self.revisions.len().min((index + 1) * CHUNK);
            (slots, *chunk)
        })
    }

    /// Copies those of `slots` whose own revisions are after `since`, and counts them.
    fn copy_motions(&mut self, source: &Self, slots: Range<usize>, since: Revision) -> usize {
        let (motions, new_motions) = (
            &mut self.motions[slots.clone()],
            &source.motions[slots.clone()],
        );
        let (revisions, new_revisions) =
            (&mut self.revisions[slots.clone()], &source.revisions[slots]);
        let mut copied = 0;
        for (offset, at) in new_revisions
            .iter()
            .enumerate()
            .filter(|(_, at)| **at > since)
        {
            motions[offset] = new_motions[offset];
            revisions[offset] = *at;
            copied += 1;
        }
        copied
    }

    fn note_change(&mut self, slot: usize) {
        self.revision.0 += 1;
        self.revisions[slot] = self.revision;
        self.chunk_revisions[slot / CHUNK].any = self.revision;
    }

    fn resize(&mut self, slots: usize) {
        let never = Revision::default();
        self.motions.resize(slots, Motion::default());
        self.awake.grow(slots);
        self.infos.resize(slots, None);
        self.revisions.resize(slots, never);
        self.info_revisions.resize(slots, never);
        (self.chunk_revisions).resize(slots.div_ceil(CHUNK), ChunkRevisions::default());
    }
}
