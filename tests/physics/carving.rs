//! Shapes are taken out of bodies and added to them.

use std::f32::consts::PI;

use tickframe::Rng;
use tickframe::prelude::*;

use crate::rig::*;
use crate::support::{any_shape, for_seeds, require};

/// 40 m wide and 10 m deep, with its top at y = 0.
fn ground(rig: &mut Rig) -> BodyId {
    rig.spawn(Body::fixed(Shape::rect(40.0, 10.0)).at(0.0, -5.0))
}

fn carve(rig: &mut Rig, id: BodyId, shape: Shape, at: Vec2) -> Vec<BodyId> {
    rig.world().carve(id, &shape, at, 10.0).unwrap()
}

fn is_solid(rig: &mut Rig, point: Vec2) -> bool {
    let found = rig
        .world()
        .bodies_in(&Shape::circle(0.001), point, Filter::ALL);
    !found.unwrap().is_empty()
}

#[test]
fn a_crater_and_a_cave_take_their_area_and_queries_see_them_at_once() {
    let mut rig = Rig::new();
    let ground = ground(&mut rig);
    rig.run(1);
    assert_eq!(
        carve(&mut rig, ground, Shape::circle(2.0), vec2(5.0, 0.0)),
        []
    );
    assert_eq!(
        carve(&mut rig, ground, Shape::circle(3.0), vec2(-5.0, -5.0)),
        []
    );
    for _ in 0..2 {
        assert_near(rig.body(ground).mass(), 400.0 - 2.0 * PI - 9.0 * PI, 0.01);
        let hit = rig
            .world()
            .cast_ray(vec2(5.0, 1.0), vec2(5.0, -9.0), Filter::ALL);
        let hit = hit.unwrap().unwrap();
        assert_eq!(hit.body, ground);
        assert_near(hit.point.y, -2.0, 0.01);
        assert!(!is_solid(&mut rig, vec2(-5.0, -5.0)) && is_solid(&mut rig, vec2(-5.0, -1.0)));
        rig.run(1);
    }
    let ball = rig.spawn(ball().at(-5.0, -5.0));
    rig.run(300);
    assert_near(rig.at(ball).y, -7.5, 0.03);
}

#[test]
fn a_sleeper_above_a_hole_falls_and_one_far_away_sleeps_on() {
    let mut rig = Rig::new();
    let ground = Body::fixed(Shape::rect(400.0, 10.0)).at(0.0, -5.0);
    let ground = rig.spawn(ground.carvable(true));
    let [below, above, far] =
        [(0.0, 0.5), (0.0, 1.5), (-150.0, 0.5)].map(|(x, y)| rig.spawn(block().at(x, y)));
    rig.run(200);
    assert!(
        [below, above, far]
            .iter()
            .all(|id| rig.body(*id).is_asleep())
    );
    carve(&mut rig, ground, Shape::rect(3.0, 6.0), Vec2::ZERO);
    rig.run(2);
    assert!(rig.body(far).is_asleep());
    rig.run(200);
    assert_near(rig.at(above).y, -1.5, 0.03);
}

#[test]
fn a_piece_that_is_cut_off_falls_unless_it_is_too_large_or_still_held() {
    let mut rig = Rig::new();
    let ground = ground(&mut rig);
    let (level, upright) = (Shape::rect(5.0, 2.0), Shape::rect(1.0, 4.0));
    assert_eq!(carve(&mut rig, ground, level.clone(), vec2(0.0, -2.0)), []);
    assert_eq!(
        carve(&mut rig, ground, upright.clone(), vec2(-2.0, 0.0)),
        []
    );
    let [slab] = carve(&mut rig, ground, upright.clone(), vec2(2.0, 0.0))[..] else {
        panic!("the slab did not come loose");
    };
    assert_near(rig.body(slab).mass(), 3.0, 1e-4);
    assert_near(rig.body(ground).mass(), 400.0 - 15.0, 1e-2);
    rig.run(120);
    assert_at(rig.at(slab), vec2(0.0, -2.5), 0.02);

    // This parts the ground, and both sides are larger than what is loosened.
    assert_eq!(
        carve(&mut rig, ground, Shape::rect(1.0, 20.0), vec2(10.0, 0.0)),
        []
    );
    assert!(is_solid(&mut rig, vec2(15.0, -5.0)));
}

#[test]
fn a_blast_between_two_islands_of_one_body_frees_neither() {
    let mut rig = Rig::new();
    let island = Collider::new(Shape::rect(2.0, 1.0)).at(0.0, 2.0);
    let land = rig.spawn(Body::fixed(Shape::rect(20.0, 2.0)).with(island));
    assert_eq!(
        carve(&mut rig, land, Shape::circle(0.6), vec2(0.0, 1.25)),
        []
    );
    assert_eq!(rig.world().body_count(), 1);
}

#[test]
fn a_body_that_is_carved_away_is_removed_and_a_moving_one_keeps_its_motion() {
    let mut rig = Rig::weightless();
    let bar = rig.spawn(
        Body::dynamic(Shape::rect(4.0, 1.0))
            .velocity(1.0, 0.0)
            .spin(2.0),
    );
    carve(&mut rig, bar, Shape::rect(2.0, 2.0), vec2(-1.0, 0.0));
    assert_at(rig.body(bar).center_of_mass(), vec2(1.0, 0.0), 1e-5);
    assert_at(rig.body(bar).velocity(), vec2(1.0, 2.0), 1e-5);
    carve(&mut rig, bar, Shape::circle(3.0), Vec2::ZERO);
    assert!(!rig.world().contains(bar));
}

#[test]
fn a_deposit_joins_the_ground_in_its_material_and_lifts_a_sleeper() {
    let mut rig = Rig::new();
    let ground = rig.spawn(
        Body::fixed(Shape::rect(40.0, 10.0))
            .at(0.0, -5.0)
            .friction(0.9),
    );
    let sleeper = rig.spawn(block().at(0.0, 0.5));
    rig.run(120);
    rig.world()
        .deposit(ground, &Shape::rect(4.0, 0.6), Vec2::ZERO)
        .unwrap();
    rig.world()
        .deposit(ground, &Shape::circle(1.0), vec2(10.0, 30.0))
        .unwrap();
    assert!(is_solid(&mut rig, vec2(1.5, 0.2)) && is_solid(&mut rig, vec2(10.0, 30.0)));
    rig.run(120);
    assert_near(rig.at(sleeper).y, 0.8, 0.02);
    assert_near(rig.body(ground).mass(), 400.0 + 1.2 + PI, 0.01);
    assert!(
        rig.body(ground)
            .colliders()
            .iter()
            .all(|it| it.material().friction == 0.9)
    );
}

#[test]
fn ground_of_any_size_is_divided_into_a_bounded_number_of_polygons() {
    let mut rig = Rig::new();
    let ground = rig.spawn(Body::fixed(Shape::rect(1e6, 1e6)).carvable(true));
    assert!(rig.body(ground).colliders().len() <= 64 * 64);
    assert_near(rig.body(ground).area() / 1e12, 1.0, 1e-3);
}

#[test]
fn a_chain_is_cut_where_the_shape_crosses_it() {
    let mut rig = Rig::new();
    let chain = Shape::chain([vec2(-9.0, 0.0), vec2(0.5, 0.0), vec2(9.0, 0.0)]);
    let wire = rig.spawn(Body::fixed(chain));
    rig.world()
        .carve(wire, &Shape::rect(3.0, 3.0), Vec2::ZERO, 0.0)
        .unwrap();
    let [over_gap, beside] = [0.0, 3.0].map(|x| rig.spawn(ball().at(x, 1.0)));
    rig.run(90);
    assert!(rig.at(over_gap).y < -3.0);
    assert_near(rig.at(beside).y, 0.5, 0.02);
}

#[test]
fn what_makes_no_sense_is_refused_and_changes_nothing() {
    let mut rig = Rig::new();
    let (ground, circle) = (ground(&mut rig), Shape::circle(1.0));
    let world = rig.world();
    let errors = [
        (
            world.carve(
                ground,
                &Shape::chain([Vec2::ZERO, Vec2::X]),
                Vec2::ZERO,
                0.0,
            ),
            "chain",
        ),
        (
            world.carve(ground, &Shape::circle(-1.0), Vec2::ZERO, 0.0),
            "radius",
        ),
        (world.carve(ground, &circle, Vec2::NAN, 0.0), "position"),
        (world.carve(ground, &circle, Vec2::ZERO, f32::NAN), "loosen"),
        (
            world.slice(ground, Vec2::ONE, Vec2::ONE),
            "two different points",
        ),
        (world.shatter(ground, Vec2::ZERO, 257), "256"),
    ];
    for (outcome, cause) in errors {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(
        rig.body(ground).colliders(),
        [Shape::rect(40.0, 10.0).into()]
    );
}

/// The stretches of the upright line at `x` that are inside a convex `outline`.
fn span(outline: &[Vec2], x: f32) -> Option<[f32; 2]> {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let crossed = edges.filter(|(a, b)| (a.x <= x) != (b.x <= x));
    let heights = Vec::from_iter(crossed.map(|(a, b)| a.y + (x - a.x) / (b.x - a.x) * (b.y - a.y)));
    Some([
        heights.iter().copied().reduce(f32::min)?,
        heights.iter().copied().reduce(f32::max)?,
    ])
}

/// A cut, which adds or takes away, with its stretch of each upright line by a closed form.
struct Cut {
    adds: bool,
    span: Box<dyn Fn(f32) -> Option<[f32; 2]>>,
}

fn any_cut(rig: &mut Rig, id: BodyId, rng: &mut Rng) -> Cut {
    let at = Pose::new(
        vec2(rng.range(-8.0..8.0), rng.range(-7.0..1.0)),
        rng.range(-3.0..3.0),
    );
    let size = vec2(rng.range(0.2..2.0), rng.range(0.02..2.0));
    // Round places and sizes make corners and edges meet exactly.
    let is_on_grid = rng.chance(0.3);
    let (at, size) = if is_on_grid {
        (at.position.round().into(), size.ceil())
    } else {
        (at, size)
    };
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|it| at.to_world(Vec2::from(it) * size / 2.0));
    let (shape, span): (Shape, Box<dyn Fn(f32) -> _>) = if rng.chance(0.5) {
        let chord = move |x: f32| (size.x * size.x - (x - at.position.x).powi(2)).sqrt();
        let span = move |x: f32| {
            (chord(x) > 0.0).then(|| [-1.0, 1.0].map(|it| at.position.y + it * chord(x)))
        };
        (Shape::circle(size.x), Box::new(span))
    } else {
        (
            Shape::rect(size.x, size.y),
            Box::new(move |x| span(&corners, x)),
        )
    };
    let adds = rng.chance(0.2);
    if adds {
        rig.world().deposit(id, &shape, at).unwrap();
    } else {
        rig.world().carve(id, &shape, at, 0.0).unwrap();
    }
    Cut { adds, span }
}

/// What `cuts` leave of a rectangle of 16 by 8 m, summed over thin upright strips.
fn area_left(cuts: &[Cut]) -> f64 {
    const STRIP: f32 = 1.0 / 256.0;
    let strip = |x: f32| {
        let mut solid = Vec::from_iter((x.abs() < 8.0).then_some([-8.0_f32, 0.0]));
        for (cut, [low, high]) in cuts.iter().filter_map(|cut| Some((cut, (cut.span)(x)?))) {
            let halves = solid
                .iter()
                .flat_map(|[from, to]| [[*from, to.min(low)], [from.max(high), *to]]);
            solid = Vec::from_iter(halves.filter(|[from, to]| from < to));
            solid.extend(cut.adds.then_some([low, high]));
        }
        solid
            .iter()
            .map(|[from, to]| f64::from((to - from) * STRIP))
            .sum::<f64>()
    };
    (-11 * 256..11 * 256)
        .map(|index| strip((index as f32 + 0.5) * STRIP))
        .sum()
}

/// Every collider is finite, at least a millimetre thick, and one that a body can be spawned with.
pub fn has_no_sliver(body: tickframe::BodyRef<'_>) -> Result<(), String> {
    for collider in body.colliders() {
        let mut world = World::new();
        let alone = world.spawn(Body::dynamic(collider.clone().density(1.0)));
        let area = world
            .body(alone.map_err(|error| error.to_string())?)
            .unwrap()
            .mass();
        if let Shape::Polygon { points, .. } = collider.shape() {
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let perimeter: f32 = edges.map(|(a, b)| a.distance(*b)).sum();
            require(2.0 * area / perimeter > 0.0009, || {
                format!("a sliver: {points:?}")
            })?;
        }
    }
    Ok(())
}

#[test]
fn after_any_cuts_the_area_is_right_and_there_is_no_sliver() {
    for_seeds(40, |rng| {
        let mut rig = Rig::new();
        let ground = rig.spawn(Body::fixed(Shape::rect(16.0, 8.0)).at(0.0, -4.0));
        let cuts = Vec::from_iter((0..1 + rng.below(60)).map(|_| any_cut(&mut rig, ground, rng)));
        rig.run(1);
        let (found, expected) = (f64::from(rig.body(ground).mass()), area_left(&cuts));
        require((found / expected - 1.0).abs() < 0.001, || {
            format!("{found}, not {expected}")
        })?;
        has_no_sliver(rig.body(ground))
    });
}

#[test]
fn nothing_that_rests_on_the_ground_falls_through_it_while_it_is_carved() {
    for_seeds(16, |rng| {
        let mut rig = Rig::new();
        let hills = (-30..=30).map(|x| vec2(x as f32, rng.range(0.0..0.5)));
        let outline = Shape::polygon(hills.chain([vec2(30.0, -12.0), vec2(-30.0, -12.0)]));
        let ground = rig.spawn(Body::fixed(outline).carvable(rng.chance(0.5)));
        let mut spawn = |x: i32| {
            let radius = rng.range(0.15..0.7);
            rig.spawn(Body::dynamic(any_shape(rng, radius)).at(1.5 * x as f32, 1.5))
        };
        let bodies = Vec::from_iter((-5..=5).map(&mut spawn));
        for _ in 0..40 {
            rig.run(1 + rng.below(15));
            let at = vec2(rng.range(-9.0..9.0), rng.range(-5.0..0.0));
            let radius = rng.range(0.3..2.0);
            carve(&mut rig, ground, any_shape(rng, radius), at);
        }
        rig.run(200);
        for id in bodies {
            let at = rig.body(id).center_of_mass();
            let around = rig
                .world()
                .bodies_in(&Shape::circle(0.001), at, Filter::ALL)
                .unwrap();
            require(at.y > -7.0 && !around.contains(&ground), || {
                format!("{id} is at {at}")
            })?;
        }
        Ok(())
    });
}

#[test]
fn nothing_catches_on_the_joins_that_carving_leaves_in_a_floor() {
    for_seeds(100, |rng| {
        let mut rig = Rig::new();
        let ground = rig.spawn(
            Body::fixed(Shape::rect(60.0, 10.0))
                .at(0.0, -4.0)
                .friction(0.0),
        );
        rig.run(1);
        // A floor is dug in steps, and caves below it divide it into many polygons.
        for x in (-24..24).step_by(3) {
            carve(&mut rig, ground, Shape::rect(3.5, 4.0), vec2(x as f32, 2.0));
            let cave = vec2(x as f32 + rng.range(-1.0..1.0), rng.range(-3.0..-1.2));
            carve(&mut rig, ground, Shape::circle(rng.range(0.3..1.0)), cave);
            rig.run(rng.below(2));
        }
        let shape = if rng.chance(0.7) {
            Shape::rect(1.0, 1.0)
        } else {
            Shape::circle(0.5)
        };
        let slider = rig.spawn(Body::dynamic(shape).at(-22.0, 0.5).friction(0.0));
        rig.run(20);
        let speed = rng.range(3.0..15.0);
        rig.edit(slider).set_velocity(vec2(speed, 0.0));
        for _ in 0..(60.0 * 40.0 / speed) as u32 {
            rig.run(1);
            let velocity = rig.body(slider).velocity();
            let is_smooth = velocity.abs_diff_eq(vec2(speed, 0.0), 0.02 * speed);
            require(is_smooth, || {
                format!("{velocity} at {}, not {speed}", rig.at(slider))
            })?;
        }
        Ok(())
    });
}
