//! Reads a scene file in two passes: everything cheap is checked before any body is spawned.

use super::body::BodyReader;
use super::format::{MAX_BODIES, MAX_JOINTS, MAX_JOINTS_ON_A_BODY, VERSION, placeholder};
use super::joint;
use super::names::Names;
use crate::files::crowding;
use crate::files::json::{Fault, Field, Node, Object, Outcome};
use crate::id::BodyId;
use crate::math::{Rect, Vec2, vec2};
use crate::model::{Body, BodyType, Camera, Joint};
use crate::world::World;

const KEYS: &[&str] = &[
    "version",
    "tick_hz",
    "gravity",
    "background",
    "y_sort",
    "fall_limit",
    "substeps",
    "max_substeps",
    "can_sleep",
    "camera",
    "bodies",
    "joints",
];
const CAMERA_KEYS: &[&str] = &[
    "center",
    "height",
    "width",
    "follow",
    "offset",
    "bounds",
    "pixel_snap",
    "letterbox",
    "angle",
    "ease",
    "look_ahead",
    "dead_zone",
];

/// A scene that is within every limit. Its ids are [`placeholder`]s.
pub(super) struct Plan<'a> {
    /// Has the scene's settings, and no body yet.
    world: World,
    bodies: Vec<Body>,
    body_nodes: Vec<Node<'a>>,
    joints: Vec<(Joint, Node<'a>)>,
    camera: Option<(Camera, Node<'a>)>,
}

impl<'a> Plan<'a> {
    pub(super) fn read(root: Node<'a>) -> Outcome<'a, Self> {
        let object = root.named("a scene").object(&[KEYS]);
        let object = object.map_err(|fault| other_format(root).unwrap_or(fault))?;
        object.read_or("version", check_version, ())?;
        let world = settings(&object)?;

        let body_nodes = object.require("bodies")?.list(MAX_BODIES)?;
        let joint_nodes = object.read_or("joints", |list| list.list(MAX_JOINTS), Vec::new())?;
        let mut reader = BodyReader::default();
        let mut bodies = Vec::with_capacity(body_nodes.len());
        for (index, &node) in body_nodes.iter().enumerate() {
            let body = reader.read(node);
            bodies.push(body.map_err(|fault| in_body(fault, index, node))?);
        }
        crowding::check(&bodies).map_err(|crowd| {
            let node = body_nodes[crowd.body];
            in_body(node.fault(&crowd), crowd.body, node)
        })?;

        let names = Names::new(&bodies);
        let mut joints = Vec::with_capacity(joint_nodes.len());
        for (index, node) in joint_nodes.into_iter().enumerate() {
            let joint = joint::read(node, &bodies, &names);
            joints.push((joint.map_err(|fault| in_joint(fault, index))?, node));
        }
        if let Some(index) = body_with_too_many_joints(&bodies, &joints) {
            let node = body_nodes[index];
            let problem = format!("it has more joints than the limit of {MAX_JOINTS_ON_A_BODY}");
            return Err(in_body(node.fault(problem), index, node));
        }
        let camera = match object.get("camera") {
            Some(field) => Some((camera(field, &names)?, field.node)),
            None => None,
        };
        Ok(Self {
            world,
            bodies,
            body_nodes,
            joints,
            camera,
        })
    }

    pub(super) fn build(self) -> Outcome<'a, World> {
        let mut world = self.world;
        let mut ids = Vec::with_capacity(self.bodies.len());
        for (body, node) in self.bodies.into_iter().zip(self.body_nodes) {
            let id = world.spawn(body);
            ids.push(id.map_err(|error| in_body(node.fault(error), ids.len(), node))?);
        }
        let bind = |placeholder: BodyId| ids[placeholder.slot as usize];
        for (index, (joint, node)) in self.joints.into_iter().enumerate() {
            let (a, b) = (bind(joint.a), bind(joint.b));
            let joined = world.join(Joint { a, b, ..joint });
            joined.map_err(|error| in_joint(node.fault(error), index))?;
        }
        if let Some((camera, node)) = self.camera {
            let follow = camera.follow.map(bind);
            let set = world.cut_camera(Camera { follow, ..camera });
            set.map_err(|error| node.fault(error))?;
        }
        Ok(world)
    }
}

fn body_with_too_many_joints(bodies: &[Body], joints: &[(Joint, Node<'_>)]) -> Option<usize> {
    let mut counts = vec![0; bodies.len()];
    let ends = joints.iter().flat_map(|(joint, _)| [joint.a, joint.b]);
    ends.map(|id| id.slot as usize).find(|&index| {
        counts[index] += 1;
        counts[index] > MAX_JOINTS_ON_A_BODY && bodies[index].body_type == BodyType::Dynamic
    })
}

/// Recognises a file whose keys are unknown because it is in another format.
fn other_format(root: Node<'_>) -> Option<Fault<'_>> {
    if root.peek("tiledversion").is_some() || root.peek("tilewidth").is_some() {
        return Some(root.fault("this is a Tiled file, not a scene; a map in JSON opens with `Map::open`, as a .tmx does"));
    }
    if root.peek("jsonVersion").is_some() {
        return Some(root.fault("this is an LDtk project, not a scene; it opens with `Map::open`"));
    }
    check_version(root.peek("version")?).err()
}

fn check_version(field: Field<'_>) -> Outcome<'_, ()> {
    let version = field.wide_number()?;
    if version > f64::from(VERSION) {
        return Err(field.fault(format!(
            "version {} is newer than this release, which reads version {VERSION}; update Tickframe",
            field.node.excerpt()
        )));
    }
    if version != f64::from(VERSION) {
        return Err(field.must_be("1"));
    }
    Ok(())
}

fn settings<'a>(object: &Object<'a>) -> Outcome<'a, World> {
    let mut world = World::new();
    for &field in object.fields() {
        let set = match field.name {
            "tick_hz" => world.set_tick_hz(field.wide_number()?),
            "gravity" => world.set_gravity(field.vector()?),
            "fall_limit" => world.set_fall_limit(field.number()?),
            "substeps" => world.set_substeps(field.whole("a whole number from 1 to 64")?),
            "can_sleep" => {
                world.set_can_sleep(field.flag()?);
                Ok(())
            }
            "y_sort" => {
                world.set_y_sort(field.flag()?);
                Ok(())
            }
            "background" => {
                world.set_background(field.color()?);
                Ok(())
            }
            _ => Ok(()),
        };
        set.map_err(|error| field.fault(error))?;
    }
    // It is checked against `substeps`, which may come after it.
    if let Some(field) = object.get("max_substeps") {
        let most = field.whole("a whole number from `substeps` to 64")?;
        (world.set_max_substeps(most)).map_err(|error| field.fault(error))?;
    }
    Ok(world)
}

fn camera<'a>(field: Field<'a>, names: &Names<'_>) -> Outcome<'a, Camera> {
    let object = field.object(&[CAMERA_KEYS])?;
    let default = Camera::default();
    let mut camera = Camera {
        center: object.read_or("center", Field::vector, default.center)?,
        size: vec2(
            object.read_or("width", Field::number, default.size.x)?,
            object.read_or("height", Field::number, default.size.y)?,
        ),
        pixel_snap: object.read_or("pixel_snap", Field::flag, false)?,
        letterbox: object.read_or("letterbox", Field::flag, false)?,
        angle: object.read_or("angle", Field::number, default.angle)?,
        ease: object.read_or("ease", Field::seconds, default.ease)?,
        look_ahead: object.read_or("look_ahead", Field::seconds, default.look_ahead)?,
        dead_zone: object.read_or("dead_zone", Field::vector, default.dead_zone)?,
        ..default
    };
    if let Some(bounds) = object.get("bounds") {
        let [min, max] = bounds.pair("two corners, [[x, y], [x, y]]", Field::vector)?;
        camera = camera.bounds(Rect::new(min, max));
    }
    if let Some(follow) = object.get("follow") {
        camera = camera.follow(placeholder(names.resolve(follow)?));
    }
    camera = camera.pan(object.read_or("offset", Field::vector, Vec2::ZERO)?);
    camera.validate().map_err(|error| field.fault(error))?;
    Ok(camera)
}

fn in_body<'a>(fault: Fault<'a>, index: usize, body: Node<'a>) -> Fault<'a> {
    match body.peek("name").filter(|name| name.text().is_ok()) {
        Some(name) => fault.within(format!("body {} (bodies[{index}])", name.node.excerpt())),
        None => fault.within(format!("bodies[{index}]")),
    }
}

fn in_joint(fault: Fault<'_>, index: usize) -> Fault<'_> {
    fault.within(format!("joints[{index}]"))
}
