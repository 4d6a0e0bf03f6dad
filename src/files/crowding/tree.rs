//! A bounding volume hierarchy: finds the pairs of boxes that overlap without testing every pair.

use std::ops::Range;

use crate::math::Rect;
use crate::math::polygon::bounding_box;

const LEAF_SIZE: usize = 8;

/// Is given the indices of two boxes. An error ends the search.
type Visit<'a, E> = dyn FnMut(usize, usize) -> Result<(), E> + 'a;

pub(super) struct Tree {
    /// Each with its index, reordered so that neighbours lie together.
    boxes: Vec<(Rect, u32)>,
    root: Node,
}

struct Node {
    bounds: Rect,
    /// Its part of [`Tree::boxes`].
    range: Range<usize>,
    halves: Option<Box<[Node; 2]>>,
}

impl Tree {
    pub(super) fn new(boxes: impl IntoIterator<Item = Rect>) -> Self {
        let mut boxes: Vec<(Rect, u32)> = boxes.into_iter().zip(0..).collect();
        let root = Node::new(&mut boxes, 0);
        Self { boxes, root }
    }

    /// Visits each overlapping pair of its own boxes once.
    pub(super) fn pairs<E>(&self, visit: &mut Visit<'_, E>) -> Result<(), E> {
        self.within(&self.root, visit)
    }

    /// Visits each overlapping pair of one of its boxes and one of `other`'s.
    pub(super) fn pairs_with<E>(&self, other: &Self, visit: &mut Visit<'_, E>) -> Result<(), E> {
        self.between(&self.root, other, &other.root, visit)
    }

    fn within<E>(&self, node: &Node, visit: &mut Visit<'_, E>) -> Result<(), E> {
        if let Some([low, high]) = node.halves.as_deref() {
            self.within(low, visit)?;
            self.within(high, visit)?;
            return self.between(low, self, high, visit);
        }
        let leaf = &self.boxes[node.range.clone()];
        (1..leaf.len())
            .try_for_each(|next| visit_overlaps(&leaf[next - 1..next], &leaf[next..], visit))
    }

    fn between<E>(
        &self,
        ours: &Node,
        other: &Self,
        theirs: &Node,
        visit: &mut Visit<'_, E>,
    ) -> Result<(), E> {
        if !ours.bounds.meets(theirs.bounds) {
            return Ok(());
        }
        let ours_is_larger = ours.range.len() >= theirs.range.len();
        if let Some([low, high]) = ours.halves.as_deref().filter(|_| ours_is_larger) {
            self.between(low, other, theirs, visit)?;
            return self.between(high, other, theirs, visit);
        }
        if let Some([low, high]) = theirs.halves.as_deref() {
            self.between(ours, other, low, visit)?;
            return self.between(ours, other, high, visit);
        }
        let leaf = &self.boxes[ours.range.clone()];
        visit_overlaps(leaf, &other.boxes[theirs.range.clone()], visit)
    }
}

impl Node {
    /// `boxes` begin at index `start` of the whole list.
    fn new(boxes: &mut [(Rect, u32)], start: usize) -> Self {
        // Split at the median, along the axis on which the centres lie farthest apart.
        let areas = boxes.iter().map(|(area, _)| *area);
        let bounds = areas.clone().reduce(Rect::union).unwrap_or_default();
        let spread = bounding_box(areas.map(|area| area.center())).size();
        let side = usize::from(spread.y > spread.x);
        let count = boxes.len();
        let halves = (count > LEAF_SIZE).then(|| {
            let middle = count / 2;
            boxes.select_nth_unstable_by(middle, |(a, _), (b, _)| {
                a.center()[side].total_cmp(&b.center()[side])
            });
            let (low, high) = boxes.split_at_mut(middle);
            Box::new([Self::new(low, start), Self::new(high, start + middle)])
        });
        Self {
            bounds,
            range: start..start + count,
            halves,
        }
    }
}

fn visit_overlaps<E>(
    first: &[(Rect, u32)],
    second: &[(Rect, u32)],
    visit: &mut Visit<'_, E>,
) -> Result<(), E> {
    for (a, a_index) in first {
        for (_, b_index) in second.iter().filter(|(b, _)| a.meets(*b)) {
            visit(*a_index as usize, *b_index as usize)?;
        }
    }
    Ok(())
}
