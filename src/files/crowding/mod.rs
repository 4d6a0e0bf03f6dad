//! Refuses bodies that overlap so heavily that their pairs would exhaust time or memory.
//!
//! Each overlapping pair counts against its smaller collider, so a floor under any number of bodies
//! costs nothing. Every collider has an allowance of pairs, and all share one budget for the rest.
//! The search stops when that is spent, so it never takes quadratic time itself.

mod tree;

use std::collections::HashMap;
use std::fmt;

use crate::math::polygon::bounding_box;
use crate::math::{Rect, Shape, Vec2, vec2};
use crate::model::{Body, BodyType, Collider};
use tree::Tree;

/// For pairs that the physics must push apart. About 330 bodies on one point spend it.
const TOUCHING: Quota = Quota {
    allowance: 16,
    budget: 50_000,
};

/// For pairs whose bounding boxes overlap. About 1,500 fixed bodies on one point spend it.
const NEAR: Quota = Quota {
    allowance: 64,
    budget: 1_000_000,
};

/// A polygon or a chain with more points than this is complex: it is counted edge by edge.
const SIMPLE_POINTS: usize = 8;
/// The pairs of edges that two colliders may have near each other free of charge.
const EDGE_ALLOWANCE: usize = 64;
/// So many further pairs of edges cost about as much as a pair of bodies.
const EDGE_PAIRS_PER_PAIR: usize = 4;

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
        // A lost body touches nothing.
        let colliders = body.colliders.iter().filter(|_| !body.lost);
        items.extend(colliders.map(|collider| Item::new(index, body, collider)));
    }
    let tree = Tree::new(items.iter().map(Item::bounds));
    let mut search = Search {
        near: Account::new(NEAR, items.len()),
        touching: Account::new(TOUCHING, items.len()),
        edge_trees: HashMap::new(),
        bodies,
        items,
    };
    tree.pairs(&mut |a, b| search.charge(a, b))
}

/// A budget has run out.
struct Spent;

#[derive(Clone, Copy)]
struct Quota {
    /// The pairs that each collider may have free of charge.
    allowance: u32,
    /// The further pairs that all colliders may have together.
    budget: usize,
}

/// What is left of a quota, and how many pairs each collider has had.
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

/// A collider, as its oriented bounding box.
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
                let around = bounding_box(points.iter().copied());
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

    /// Whether the two can collide, and their boxes overlap by the separating axis test.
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

    /// The points of a complex shape, which the physics cuts into many pieces.
    fn complex_points(&self) -> Option<&'a [Vec2]> {
        match &self.collider.shape {
            Shape::Polygon { points } | Shape::Chain { points } if points.len() > SIMPLE_POINTS => {
                Some(points)
            }
            _ => None,
        }
    }

    /// The boxes around a complex shape's edges, or around the whole of any other shape.
    fn edge_tree(&self, body: &Body) -> Tree {
        let Some(points) = self.complex_points() else {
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
    /// The edges of the complex shapes, by item, built when first needed.
    edge_trees: HashMap<usize, Tree>,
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
                .and_then(|()| self.charge_edges(a, b));
        }
        charged.map_err(|Spent| Crowd {
            body: self.items[smaller].body,
            point: self.items[smaller].center,
        })
    }

    /// Two complex shapes on one point cost the product of their edges.
    fn charge_edges(&mut self, a: usize, b: usize) -> Result<(), Spent> {
        let tree = |index: usize| self.items[index].edge_tree(self.bodies[self.items[index].body]);
        let is_complex = |index: &usize| self.items[*index].complex_points().is_some();
        if ![a, b].iter().any(is_complex) {
            return Ok(());
        }
        for index in [a, b].into_iter().filter(is_complex) {
            self.edge_trees.entry(index).or_insert_with(|| tree(index));
        }
        let mut count = 0;
        let mut visit = |_, _| {
            count += 1;
            if count > EDGE_ALLOWANCE && count % EDGE_PAIRS_PER_PAIR == 0 {
                return self.touching.spend();
            }
            Ok(())
        };
        match [a, b].map(|index| self.edge_trees.get(&index)) {
            [Some(first), Some(second)] => first.pairs_with(second, &mut visit),
            [Some(edges), None] => edges.pairs_with(&tree(b), &mut visit),
            [None, Some(edges)] => edges.pairs_with(&tree(a), &mut visit),
            [None, None] => Ok(()),
        }
    }
}
