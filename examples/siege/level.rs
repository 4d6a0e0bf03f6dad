//! A level is a map from Tiled.
//!
//! | In the map | Is |
//! | --- | --- |
//! | a polygon of the class `ground` | a hill or an island |
//! | a tile of the class `block` or `keg` | a body, which the map itself makes from the tile's properties |
//! | any other tile with a collision shape | fixed, and no blast harms it: a balloon to hook |
//! | a point of the class `start` | where a knight enters |
//! | the rectangle `sea` | the water |
//! | the properties `title`, `soil`, `turf` and `water` | its name, the ground's picture, and two colours |

use tickframe::prelude::*;
use tickframe::{Error, Fill, LineCap, MapObject, Result, Stroke, asset};

use crate::controls::MOST_KNIGHTS;
use crate::figure::INK;
use crate::kinds::{Collision, tag};

/// In metres a second squared. Twice the Earth's makes jumps brisk.
pub const GRAVITY: f32 = 20.0;
/// The view ends this far inside the map, so that a shake shows nothing beyond it.
const MARGIN: Vec2 = vec2(0.4, 0.475);
/// The metres that one copy of the soil's picture covers.
const SOIL_SIZE: Vec2 = Vec2::splat(8.0);

pub struct Level {
    pub title: String,
    /// Each round starts from a clone of this.
    pub world: World,
    pub starts: Vec<Vec2>,
    pub sea: Rect,
    pub water: Color,
}

impl Level {
    pub fn open(file: &str) -> Result<Self> {
        let map = Map::open(asset(format!("siege/{file}")))?;
        Self::from_map(&map).map_err(|error| Error::game(format!("{file}: {error}")))
    }

    fn from_map(map: &Map) -> Result<Self> {
        let mut world = map.world();
        world.set_gravity(Vec2::NEG_Y * GRAVITY)?;
        let view = Rect::new(map.bounds().min + MARGIN, map.bounds().max - MARGIN);
        world.set_camera(Camera::fit(view).letterbox(true))?;
        add_fence(&mut world, view)?;
        add_ground(&mut world, map)?;
        for (class, tag) in [("block", tag::BLOCK), ("keg", tag::KEG)] {
            for body in map.objects_of_class(class).filter_map(MapObject::body) {
                world.body_mut(body)?.set_tag(tag);
            }
        }

        let starts = Vec::from_iter(map.objects_of_class("start").map(MapObject::position));
        if starts.len() < MOST_KNIGHTS {
            return Err(missing("start for each of four knights"));
        }
        let sea = map.object("sea").ok_or_else(|| missing("sea"))?;
        Ok(Self {
            title: property(map, "title")?.to_owned(),
            world,
            starts,
            sea: Rect::centered(sea.position(), sea.size()),
            water: property(map, "water")?.parse()?,
        })
    }
}

/// Keeps everything between the sides of the view, and catches what sinks below it.
fn add_fence(world: &mut World, view: Rect) -> Result<()> {
    let (center, size) = (view.center(), view.size());
    let wall = |x: f32| Collider::new(Shape::rect(4.0, 10.0 * size.y)).at(x, center.y);
    let floor = Collider::new(Shape::rect(size.x, 4.0)).at(center.x, view.min.y - 4.0);
    let fence = Body::fixed(floor)
        .with(wall(view.min.x - 2.0))
        .with(wall(view.max.x + 2.0))
        .layers(Collision::FENCE.on, Collision::FENCE.meets)
        .color(Color::TRANSPARENT);
    world.spawn(fence).map(drop)
}

fn add_ground(world: &mut World, map: &Map) -> Result<()> {
    let soil = Image::open(asset(format!("siege/{}", property(map, "soil")?)))?;
    let soil = Fill::image(&soil, SOIL_SIZE);
    let turf = Stroke::new(0.36, property(map, "turf")?.parse()?).cap(LineCap::Butt);
    let z = map.layer_z("ground").ok_or_else(|| missing("ground"))?;

    for hill in map.objects_of_class("ground") {
        let shape = Shape::polygon(hill.points().iter().copied());
        let edge = Stroke::new(0.08, INK).cap(LineCap::Butt);
        let mut look = Look::fill(shape.clone(), &soil).with(Look::outline(shape.clone(), &edge));
        for top in tops(hill.points()) {
            look = look.with(Look::outline(top, &turf));
        }
        let ground = Body::fixed(shape).carvable(true).tag(tag::GROUND);
        world.spawn(ground.friction(0.8).density(2.5).look(look.z(z)))?;
    }
    Ok(())
}

/// The stretches of an outline that face the sky, moved a little way into the ground.
fn tops(outline: &[Vec2]) -> Vec<Shape> {
    let next = outline.iter().copied().cycle().skip(1);
    let edges = Vec::from_iter(outline.iter().copied().zip(next));
    // This is positive if the outline runs counter-clockwise, and so leftwards along its top.
    let winding: f32 = edges.iter().map(|(from, to)| from.perp_dot(*to)).sum();
    let is_top =
        |(from, to): &(Vec2, Vec2)| (*from - *to).normalize_or_zero().x * winding.signum() > 0.55;
    edges
        .chunk_by(|a, b| is_top(a) == is_top(b))
        .filter(|stretch| is_top(&stretch[0]))
        .map(|stretch| {
            let ends = stretch.iter().map(|(_, to)| *to);
            let (start, _) = stretch[0];
            let points = [start].into_iter().chain(ends);
            Shape::chain(points.map(|point| point - Vec2::Y * 0.12))
        })
        .collect()
}

fn property<'a>(map: &'a Map, name: &str) -> Result<&'a str> {
    map.property(name)
        .ok_or_else(|| missing(&format!("property \"{name}\"")))
}

fn missing(what: &str) -> Error {
    Error::game(format!("the level has no {what}"))
}
