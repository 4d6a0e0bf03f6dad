//! Which of a body's colliders hang together.

use crate::math::Rect;
use crate::math::outline::{Outline, TOUCHING};
use crate::model::Collider;

/// Searches outwards from a few colliders, and looks at no more of the others than their boxes.
pub(super) struct Connections<'a> {
    colliders: &'a [Collider],
    /// `None` for a sensor, and for a collider that a search has reached.
    open: Vec<Option<Rect>>,
}

/// Colliders that hang together, by their indices.
pub(super) struct Group {
    pub members: Vec<usize>,
    pub area: f64,
}

impl<'a> Connections<'a> {
    pub(super) fn new(colliders: &'a [Collider]) -> Self {
        let bounds = |it: &Collider| (!it.sensor).then(|| it.shape.rough_bounds(it.offset));
        Self {
            colliders,
            open: colliders.iter().map(bounds).collect(),
        }
    }

    /// Every group of the solid colliders.
    pub(super) fn all_groups(mut self) -> Vec<Group> {
        let groups = (0..self.colliders.len()).filter_map(|seed| self.search(seed, |_| false));
        groups.collect()
    }

    /// The groups of `seeds` that have come away from the rest, and have at most `most_area`. The
    /// seeds hung together before a cut. The largest group stays, even if it is as small as that.
    pub(super) fn loose_groups(mut self, seeds: &[usize], most_area: f64) -> Vec<Group> {
        let (mut loose, mut is_held) = (Vec::<Group>::new(), false);
        for seed in seeds {
            if loose.iter().any(|group| group.members.contains(seed)) {
                continue;
            }
            let is_whole = |group: &Group| seeds.iter().all(|seed| group.members.contains(seed));
            let before = self.open.clone();
            match self.search(*seed, |group| group.area > most_area || is_whole(group)) {
                Some(group) if is_whole(&group) => return Vec::new(),
                Some(group) if group.area <= most_area => loose.push(group),
                // The search was cut short, so the next may have to pass through what it reached.
                Some(_) => (self.open, is_held) = (before, true),
                None => {}
            }
        }
        if !is_held {
            loose.sort_by(|a, b| a.area.total_cmp(&b.area));
            loose.pop();
        }
        loose
    }

    /// The group of `seed`, as far as it has got when `is_enough`. `None` if it was reached before.
    fn search(&mut self, seed: usize, is_enough: impl Fn(&Group) -> bool) -> Option<Group> {
        self.open[seed].take()?;
        let mut outlines: Vec<Outline> = vec![self.colliders[seed].outline()];
        let mut group = Group {
            members: vec![seed],
            area: outlines[0].area(),
        };
        let mut next = 0;
        while next < outlines.len() && !is_enough(&group) {
            let around = outlines[next].bounds.grown(TOUCHING);
            for (index, open) in self.open.iter_mut().enumerate() {
                if !open.is_some_and(|bounds| bounds.meets(around)) {
                    continue;
                }
                let outline = self.colliders[index].outline();
                if outline.touches(&outlines[next]) {
                    *open = None;
                    group.members.push(index);
                    group.area += outline.area();
                    outlines.push(outline);
                }
            }
            next += 1;
        }
        Some(group)
    }
}
