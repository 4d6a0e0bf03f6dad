//! Merges rectangles into as few wide slabs as cover the same area. Every flat floor or ceiling of
//! that area then belongs to one slab.

use crate::files::levels::limits::Budget;

/// An upright rectangle in whole units, so that neighbours meet exactly. y points down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slab {
    pub top: i32,
    pub bottom: i32,
    pub left: i32,
    pub right: i32,
}

/// The union of `rects`, cut only along horizontal lines.
///
/// A sweep from the top down, over the bands between one horizontal edge and the next. In each band
/// the rectangles that cross it are joined into runs. A run with the same left and right as a slab
/// that ends just above extends that slab; any other starts a new one.
pub(super) fn union(mut rects: Vec<Slab>, budget: &mut Budget) -> Result<Vec<Slab>, String> {
    rects.sort_unstable();
    let mut cuts: Vec<i32> = rects.iter().flat_map(|r| [r.top, r.bottom]).collect();
    cuts.sort_unstable();
    cuts.dedup();

    let mut waiting = rects.into_iter().peekable();
    let mut crossing: Vec<Slab> = Vec::new();
    let mut slabs: Vec<Slab> = Vec::new();
    // The slabs that reach down to the band, as indices from left to right.
    let mut above: Vec<usize> = Vec::new();
    for band in cuts.windows(2) {
        let (top, bottom) = (band[0], band[1]);
        crossing.retain(|rect| rect.bottom > top);
        crossing.extend(std::iter::from_fn(|| waiting.next_if(|r| r.top == top)));
        crossing.sort_by_key(|rect| rect.left);
        budget.merge_steps.add(crossing.len() as u64)?;

        let mut candidates = std::mem::take(&mut above).into_iter().peekable();
        let cut = crossing.iter().map(|rect| Slab {
            top,
            bottom,
            ..*rect
        });
        for run in join(cut) {
            while candidates.next_if(|i| slabs[*i].left < run.left).is_some() {}
            let is_same = |i: &usize| (slabs[*i].left, slabs[*i].right) == (run.left, run.right);
            let index = match candidates.next_if(is_same) {
                Some(index) => index,
                None => {
                    budget.colliders.add(1)?;
                    slabs.push(run);
                    slabs.len() - 1
                }
            };
            slabs[index].bottom = bottom;
            above.push(index);
        }
    }
    Ok(slabs)
}

/// `rects` joined only sideways. Each row of one-way tiles must stay a platform of its own.
pub(super) fn rows(mut rects: Vec<Slab>, budget: &mut Budget) -> Result<Vec<Slab>, String> {
    rects.sort_unstable();
    let slabs = join(rects.into_iter());
    budget.colliders.add(slabs.len() as u64)?;
    Ok(slabs)
}

/// Makes `last` cover `next` too, if they are in one row and `next` begins in it or at its end.
pub(super) fn absorb(last: &mut Slab, next: Slab) -> bool {
    let in_row = (last.top, last.bottom) == (next.top, next.bottom);
    let joins = in_row && (last.left..=last.right).contains(&next.left);
    if joins {
        last.right = last.right.max(next.right);
    }
    joins
}

fn join(sorted: impl Iterator<Item = Slab>) -> Vec<Slab> {
    let mut runs: Vec<Slab> = sorted.collect();
    runs.dedup_by(|next, last| absorb(last, *next));
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    fn covering(slabs: &[Slab], x: i32, y: i32) -> Vec<usize> {
        let covers = |s: &Slab| (s.left..s.right).contains(&x) && (s.top..s.bottom).contains(&y);
        (0..slabs.len()).filter(|i| covers(&slabs[*i])).collect()
    }

    #[test]
    fn slabs_cover_the_same_area_once_and_never_meet_side_by_side() {
        let mut rng = Rng::new(7);
        let mut below = |end: f32| rng.range(0.0..end) as i32;
        for _ in 0..100 {
            let random = |_| {
                let (top, left) = (below(12.0), below(12.0));
                Slab {
                    top,
                    bottom: top + 1 + below(4.0),
                    left,
                    right: left + 1 + below(4.0),
                }
            };
            let rects: Vec<Slab> = (0..20).map(random).collect();
            let slabs = union(rects.clone(), &mut Budget::default()).unwrap();
            for (x, y) in (0..17).flat_map(|x| (0..17).map(move |y| (x, y))) {
                let (here, beside) = (covering(&slabs, x, y), covering(&slabs, x + 1, y));
                assert_eq!(here.len(), covering(&rects, x, y).len().min(1));
                assert!(here.is_empty() || beside.is_empty() || here == beside);
            }
        }
    }
}
