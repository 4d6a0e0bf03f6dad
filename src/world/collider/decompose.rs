//! Cuts an outline into convex pieces that cover exactly the same area.
//!
//! Ears are clipped into triangles, and then every cut that convexity does not need is undone.
//!
//! The pieces decide every contact of a concave body, so recordings depend on this very algorithm.
//! A library could cut differently in its next version.

use std::collections::BTreeMap;

use crate::math::Vec2;
use crate::math::polygon::{distinct_corners, signed_area, turn};

/// Counter-clockwise, strictly convex pieces of an outline that does not cross itself.
pub(crate) fn convex_pieces(outline: &[Vec2]) -> Vec<Vec<Vec2>> {
    let mut corners = distinct_corners(outline);
    if signed_area(&corners) < 0.0 {
        corners.reverse();
    }
    let bends: Vec<f64> = (0..corners.len()).map(|at| bend(&corners, at)).collect();
    let mut remaining = bends.iter();
    corners.retain(|_| remaining.next() != Some(&0.0));
    if bends.iter().all(|bend| *bend >= 0.0) {
        return vec![corners];
    }
    let pieces = merge(&corners, triangles(&corners)).into_iter();
    pieces
        .map(|piece| piece.iter().map(|index| corners[*index]).collect())
        .collect()
}

/// The item at `at` in a ring, between its two neighbours.
fn around<T: Copy>(ring: &[T], at: usize) -> [T; 3] {
    [ring.len() - 1, 0, 1].map(|offset| ring[(at + offset) % ring.len()])
}

fn bend(corners: &[Vec2], at: usize) -> f64 {
    let [a, b, c] = around(corners, at);
    turn(a, b, c)
}

fn triangles(corners: &[Vec2]) -> Vec<Vec<usize>> {
    let mut ring: Vec<usize> = (0..corners.len()).collect();
    let mut triangles = Vec::new();
    let mut start = 0;
    while ring.len() >= 3 {
        // Going on from the last ear, past its neighbour, avoids both rescans and fans of slivers.
        let mut places = (0..ring.len()).map(|offset| (start + offset) % ring.len());
        let Some(ear) = places.find(|at| is_ear(corners, &ring, *at)) else {
            break;
        };
        triangles.push(around(&ring, ear).to_vec());
        ring.remove(ear);
        start = ear + 1;
    }
    triangles
}

fn is_ear(corners: &[Vec2], ring: &[usize], at: usize) -> bool {
    let own = around(ring, at);
    let [a, b, c] = own.map(|index| corners[index]);
    let covers = |p| turn(c, a, p) >= 0.0 && turn(a, b, p) >= 0.0 && turn(b, c, p) >= 0.0;
    let mut others = ring.iter().filter(|index| !own.contains(index));
    turn(a, b, c) > 0.0 && !others.any(|index| covers(corners[*index]))
}

fn merge(corners: &[Vec2], mut pieces: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let sides = |piece: &[usize]| -> Vec<(usize, usize)> {
        let next = piece.iter().cycle().skip(1);
        piece.iter().copied().zip(next.copied()).collect()
    };
    let mut owners = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(sides(piece).into_iter().map(|side| (side, index)));
    }
    let cuts: Vec<_> = owners.keys().copied().filter(|(a, b)| a < b).collect();
    for (a, b) in cuts {
        let (Some(&left), Some(&right)) = (owners.get(&(a, b)), owners.get(&(b, a))) else {
            continue;
        };
        // All the way round each piece, except along the cut.
        let path = |piece: &[usize], from: usize| -> Vec<usize> {
            let ring = piece.iter().copied().cycle();
            let ring = ring.skip_while(|corner| *corner != from);
            ring.take(piece.len() - 1).collect()
        };
        let joined = [path(&pieces[left], b), path(&pieces[right], a)].concat();
        let is_convex = [0, pieces[left].len() - 1].into_iter().all(|at| {
            let [a, b, c] = around(&joined, at).map(|index| corners[index]);
            turn(a, b, c) > 0.0
        });
        if is_convex {
            owners.extend(sides(&pieces[right]).into_iter().map(|side| (side, left)));
            pieces[left] = joined;
            pieces[right].clear();
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use super::*;
    use crate::math::polygon::{contains, validate_outline};
    use crate::math::{Rng, vec2};

    #[test]
    fn pieces_are_convex_and_cover_each_point_of_the_outline_once() {
        let mut rng = Rng::new(3);
        let mut tried = 0;
        for round in 0..400 {
            let count = 3 + rng.below(30);
            let mut outline: Vec<Vec2> = (0..count)
                .map(|at| Vec2::from_angle(TAU * at as f32 / count as f32) * rng.range(2.0..9.0))
                // Whole numbers make many corners collinear.
                .map(|corner| {
                    if round % 2 == 0 {
                        corner.round()
                    } else {
                        corner
                    }
                })
                .collect();
            if rng.chance(0.5) {
                outline.reverse();
            }
            if validate_outline(&outline).is_err() {
                continue;
            }
            tried += 1;
            let pieces = convex_pieces(&outline);
            for piece in &pieces {
                assert!(
                    (0..piece.len()).all(|at| bend(piece, at) > 0.0),
                    "{outline:?}"
                );
            }
            let area: f64 = pieces.iter().map(|piece| signed_area(piece)).sum();
            assert!(
                (area - signed_area(&outline).abs()).abs() < 1e-9,
                "{outline:?}"
            );
            for _ in 0..20 {
                let point = vec2(rng.range(-9.0..9.0), rng.range(-9.0..9.0));
                let covers = pieces.iter().filter(|piece| contains(piece, point)).count();
                assert_eq!(covers, usize::from(contains(&outline, point)));
            }
        }
        assert!(tried > 250);
    }
}
