//! Refuses bodies that overlap so heavily that their pairs would take the machine.
//!
//! Each pair is charged to its smaller collider, so a floor under any number of bodies costs
//! nothing. Every collider has an allowance, and the scene one budget for what exceeds it. The
//! search stops when that is spent, so it never costs the square itself.

mod tree;

use std::collections::HashMap;
use std::fmt;

use crate::math::{Rect, Shape, Vec2, vec2};
use crate::model::{Body, BodyType, Collider};
use tree::Tree;

/// For pairs that the physics must push apart. About 330 bodies on one point spend it.
const TOUCHING: Quota = Quota {
    allowance: 16,
    budget: 50_000,
};

/// For pairs that the physics only has to look at. About 1,500 fixed bodies on one point spend it.
const NEAR: Quota = Quota {
    allowance: 64,
    budget: 1_000_000,
};

/// An outline with more points than this is looked at edge by edge.
const SIMPLE_POINTS: usize = 8;
/// The pairs of edges that two colliders may have near each other for nothing.
const PIECE_ALLOWANCE: usize = 64;
/// So many further pairs of edges cost about as much as a pair of bodies.
const PIECES_PER_PAIR: usize = 4;

/// Where bodies overlap too heavily.
#[derive(Debug)]
pub(crate) struct Crowd {
    /// The index of one of them.
    pub body: usize,
    pub point: Vec2,
}

impl fmt::Display for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "too many bodies overlap near {}, and each pair of them costs time and memory; \
             give them positions apart from each other",
            self.point
        )
    }
}

/// Looks for a crowd among `bodies`, which need not be valid yet.
pub(crate) fn check<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Result<(), Crowd> {
    let bodies: Vec<&Body> = bodies.into_iter().collect();
    let mut items = Vec::new();
    for (index, body) in bodies.iter().enumerate() {
        let colliders = body.colliders.iter();
        items.extend(colliders.map(|collider| Item::new(index, body, collider)));
    }
    let tree = Tree::new(items.iter().map(Item::bounds));
    let mut search = Search {
        near: Account::new(NEAR, items.len()),
        touching: Account::new(TOUCHING, items.len()),
        outlines: HashMap::new(),
        bodies,
        items,
    };
    tree.pairs(&mut |a, b| search.charge(a, b))
}

/// A budget has run out.
struct Spent;

#[derive(Clone, Copy)]
struct Quota {
    allowance: u32,
    budget: usize,
}

struct Account {
    quota: Quota,
    pairs: Vec<u32>,
}

impl Account {
    fn new(quota: Quota, items: usize) -> Self {
        Self {
            quota,
            pairs: vec![0; items],
        }
    }

    fn charge(&mut self, item: usize) -> Result<(), Spent> {
        self.pairs[item] += 1;
        if self.pairs[item] > self.quota.allowance {
            return self.spend();
        }
        Ok(())
    }

    fn spend(&mut self) -> Result<(), Spent> {
        self.quota.budget = self.quota.budget.checked_sub(1).ok_or(Spent)?;
        Ok(())
    }
}

/// A collider, as the turned box around it.
struct Item<'a> {
    body: usize,
    dynamic: bool,
    collider: &'a Collider,
    center: Vec2,
    half: Vec2,
    axis: Vec2,
}

impl<'a> Item<'a> {
    fn new(index: usize, body: &Body, collider: &'a Collider) -> Self {
        let (middle, half) = match &collider.shape {
            Shape::Circle { radius } => (Vec2::ZERO, Vec2::splat(*radius)),
            Shape::Rect { size } => (Vec2::ZERO, *size / 2.0),
            Shape::Capsule { height, radius } => (Vec2::ZERO, vec2(*radius, height / 2.0 + radius)),
            Shape::Polygon { points } | Shape::Chain { points } => {
                let corners = points.iter().map(|point| Rect::new(*point, *point));
                let around = corners.reduce(Rect::union).unwrap_or_default();
                (around.center(), around.size() / 2.0)
            }
        };
        let center = body.pose.to_world(collider.offset.to_world(middle));
        let axis = Vec2::from_angle(body.pose.angle + collider.offset.angle);
        Self {
            body: index,
            dynamic: body.body_type == BodyType::Dynamic,
            collider,
            center,
            half,
            axis,
        }
    }

    fn touches(&self, other: &Self) -> bool {
        let (a, b) = (self.collider, other.collider);
        let layers_meet =
            a.layers.0 & b.collides_with.0 != 0 && b.layers.0 & a.collides_with.0 != 0;
        let overlap_along = |direction: Vec2| {
            let distance = (other.center - self.center).dot(direction).abs();
            distance <= self.extent_along(direction) + other.extent_along(direction)
        };
        let directions = [self.axis, self.axis.perp(), other.axis, other.axis.perp()];
        self.body != other.body
            && (self.dynamic || other.dynamic)
            && layers_meet
            && directions.into_iter().all(overlap_along)
    }

    fn extent_along(&self, direction: Vec2) -> f32 {
        let along = vec2(self.axis.dot(direction), self.axis.perp_dot(direction));
        self.half.dot(along.abs())
    }

    fn bounds(&self) -> Rect {
        let extent = vec2(self.extent_along(Vec2::X), self.extent_along(Vec2::Y));
        Rect::centered(self.center, extent * 2.0)
    }

    /// The points of an outline that the physics cuts into many pieces.
    fn outline(&self) -> Option<&'a [Vec2]> {
        match &self.collider.shape {
            Shape::Polygon { points } | Shape::Chain { points } if points.len() > SIMPLE_POINTS => {
                Some(points)
            }
            _ => None,
        }
    }

    /// The boxes around an outline's edges, or around the whole of any other shape.
    fn pieces(&self, body: &Body) -> Tree {
        let Some(points) = self.outline() else {
            return Tree::new([self.bounds()]);
        };
        let origin = body.pose.to_world(self.collider.offset.position);
        let place = |point: Vec2| origin + self.axis.rotate(point);
        let edges = points.windows(2);
        Tree::new(edges.map(|ends| Rect::new(place(ends[0]), place(ends[1]))))
    }
}

struct Search<'a> {
    bodies: Vec<&'a Body>,
    items: Vec<Item<'a>>,
    /// Of the items that are outlines, once they are needed.
    outlines: HashMap<usize, Tree>,
    near: Account,
    touching: Account,
}

impl Search<'_> {
    fn charge(&mut self, a: usize, b: usize) -> Result<(), Crowd> {
        let size = |index: usize| self.items[index].half.element_sum();
        let smaller = if size(a) <= size(b) { a } else { b };
        let mut charged = self.near.charge(smaller);
        if self.items[a].touches(&self.items[b]) {
            charged = charged
                .and_then(|()| self.touching.charge(smaller))
                .and_then(|()| self.charge_pieces(a, b));
        }
        charged.map_err(|Spent| Crowd {
            body: self.items[smaller].body,
            point: self.items[smaller].center,
        })
    }

    /// Two outlines on one point cost the product of their pieces.
    fn charge_pieces(&mut self, a: usize, b: usize) -> Result<(), Spent> {
        let pieces = |index: usize| self.items[index].pieces(self.bodies[self.items[index].body]);
        let is_outline = |index: &usize| self.items[*index].outline().is_some();
        if ![a, b].iter().any(is_outline) {
            return Ok(());
        }
        for index in [a, b].into_iter().filter(is_outline) {
            self.outlines.entry(index).or_insert_with(|| pieces(index));
        }
        let mut count = 0;
        let mut visit = |_, _| {
            count += 1;
            if count > PIECE_ALLOWANCE && count % PIECES_PER_PAIR == 0 {
                return self.touching.spend();
            }
            Ok(())
        };
        match [a, b].map(|index| self.outlines.get(&index)) {
            [Some(first), Some(second)] => first.pairs_with(second, &mut visit),
            [Some(outline), None] => outline.pairs_with(&pieces(b), &mut visit),
            [None, Some(outline)] => outline.pairs_with(&pieces(a), &mut visit),
            [None, None] => Ok(()),
        }
    }
}
