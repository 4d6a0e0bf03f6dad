//! Writes a world as a scene file: one body a line, without the values that are defaults.

use std::collections::HashMap;
use std::fmt::Display;

use super::format::{BODY_TYPES, COMBINE_RULES, LINE_CAPS, LINE_JOINS, VERSION, has_two_anchors};
use super::names::Names;
use crate::graphics::{Color, Figure, Fill, Look, Paint, Stroke};
use crate::id::BodyId;
use crate::math::{Pose, Shape, Vec2};
use crate::model::{Body, Camera, Collider, CombineRule, Field, Fluid, Joint, JointKind, Layers};
use crate::world::World;

pub(super) fn scene(world: &World) -> String {
    let (bodies, joints) = world.definitions();
    let (ids, bodies): (Vec<BodyId>, Vec<Body>) = bodies.into_iter().unzip();
    let indices: HashMap<BodyId, usize> = ids.into_iter().zip(0..).collect();
    let names = Names::new(&bodies);
    let refer = |id: BodyId| {
        let index = indices[&id];
        names.unique(index).map_or_else(|| index.to_string(), text)
    };

    let origin = world.snapshot().globals.origin.as_vec2();
    let mut scene = ObjectText::default();
    scene.put("version", VERSION);
    scene.put("tick_hz", world.tick_hz());
    scene.put("gravity", vector(world.gravity()));
    scene.put("background", color(world.background()));
    scene.flag("y_sort", world.y_sort());
    scene.put("fall_limit", number(world.fall_limit()));
    scene.unless(World::new().substeps(), "substeps", world.substeps(), plain);
    let most = world.max_substeps();
    scene.unless(World::new().max_substeps(), "max_substeps", most, plain);
    scene.unless(true, "can_sleep", world.can_sleep(), plain);
    if let Some(chosen) = world.chosen_camera() {
        scene.put("camera", camera(chosen, refer));
    }
    scene.put("bodies", lines(bodies.iter().map(|b| body(b, origin))));
    if !joints.is_empty() {
        scene.put("joints", lines(joints.iter().map(|j| joint(j, refer))));
    }
    format!("{{\n  {}\n}}\n", scene.0.join(",\n  "))
}

/// The keys and values of one object.
#[derive(Default)]
struct ObjectText(Vec<String>);

impl ObjectText {
    fn put(&mut self, key: &str, value: impl Display) {
        self.0.push(format!("\"{key}\": {value}"));
    }

    fn unless<T: PartialEq>(&mut self, default: T, key: &str, value: T, spell: fn(T) -> String) {
        if value != default {
            self.put(key, spell(value));
        }
    }

    fn number(&mut self, key: &str, value: f32, default: f32) {
        self.unless(default, key, value, number);
    }

    fn optional(&mut self, key: &str, value: Option<f32>) {
        if let Some(value) = value {
            self.put(key, number(value));
        }
    }

    fn rule(&mut self, key: &str, rule: CombineRule) {
        if let Some((word, _)) = COMBINE_RULES.iter().find(|(_, known)| *known == rule) {
            self.unless("average", key, word, text);
        }
    }

    fn flag(&mut self, key: &str, value: bool) {
        if value {
            self.put(key, value);
        }
    }

    fn pose(&mut self, pose: Pose) {
        self.unless(Vec2::ZERO, "position", pose.position, vector);
        self.number("angle", pose.angle, 0.0);
    }

    fn material(&mut self, collider: &Collider) {
        let default = Collider::new(Shape::circle(1.0));
        self.number("density", collider.density, default.density);
        self.number("friction", collider.friction, default.friction);
        self.rule("friction_rule", collider.friction_rule);
        self.number("restitution", collider.restitution, default.restitution);
        self.rule("restitution_rule", collider.restitution_rule);
        self.number("surface_speed", collider.surface_speed, 0.0);
        self.flag("sensor", collider.sensor && !collider.is_zone());
        if let Some(it) = collider.fluid {
            self.put("fluid", fluid(it));
        }
        if let Some(it) = collider.field {
            self.put("field", field(it));
        }
        self.flag("one_way", collider.one_way);
        self.unless(default.layers, "layers", collider.layers, layers);
        let meets = collider.collides_with;
        self.unless(default.collides_with, "collides_with", meets, layers);
    }

    fn finish(self) -> String {
        format!("{{{}}}", self.0.join(", "))
    }
}

fn fluid(fluid: Fluid) -> String {
    let mut entries = ObjectText::default();
    entries.put("density", number(fluid.density));
    entries.number("drag", fluid.drag, Fluid::new(1.0).drag);
    entries.unless(Vec2::ZERO, "flow", fluid.flow, vector);
    entries.finish()
}

fn field(field: Field) -> String {
    let mut entries = ObjectText::default();
    match field {
        Field::Gravity { acceleration } => entries.put("gravity", vector(acceleration)),
        Field::Wind { velocity, drag } => {
            entries.put("wind", vector(velocity));
            entries.put("drag", number(drag));
        }
        Field::Attractor {
            acceleration,
            radius,
        } => {
            entries.put("attractor", number(acceleration));
            entries.optional("radius", radius);
        }
    }
    entries.finish()
}

fn body(body: &Body, origin: Vec2) -> String {
    let mut entries = ObjectText::default();
    if let Some(name) = &body.name {
        entries.put("name", text(name));
    }
    let mut types = BODY_TYPES.iter();
    if let Some((word, _)) = types.find(|(_, kind)| *kind == body.body_type) {
        entries.unless("dynamic", "type", word, text);
    }
    match body.colliders.as_slice() {
        [only] if only.offset == Pose::default() => {
            entries.put("shape", shape(&only.shape));
            entries.material(only);
        }
        all => entries.put("colliders", list(all.iter().map(collider))),
    }
    entries.pose(body.pose);
    entries.unless(Vec2::ZERO, "velocity", body.velocity, vector);
    entries.number("spin", body.spin, 0.0);
    entries.number("linear_damping", body.linear_damping, 0.0);
    entries.number("angular_damping", body.angular_damping, 0.0);
    entries.number("gravity_scale", body.gravity_scale, 1.0);
    entries.flag("bullet", body.bullet);
    entries.flag("lock_rotation", body.lock_rotation);
    entries.unless(true, "can_sleep", body.can_sleep, plain);
    entries.flag("lost", body.lost);
    entries.unless(0, "tag", body.tag, plain);
    if let Some(fill) = body.color {
        entries.put("color", color(fill));
    }
    if let Some(look) = body.look.as_ref().and_then(|it| look(it, origin)) {
        entries.put("look", look);
    }
    entries.finish()
}

fn collider(collider: &Collider) -> String {
    let mut entries = ObjectText::default();
    entries.put("shape", shape(&collider.shape));
    entries.pose(collider.offset);
    entries.material(collider);
    entries.finish()
}

/// A look of images alone is left out, so that its body is drawn as its colliders.
fn look(look: &Look, origin: Vec2) -> Option<String> {
    let parts = look.parts().iter().filter_map(|part| {
        let (Figure::Shape(form, _) | Figure::Fill(form, _) | Figure::Outline(form, _)) =
            &part.figure
        else {
            return None;
        };
        let mut entries = ObjectText::default();
        entries.put("shape", shape(form));
        entries.pose(part.offset);
        match &part.figure {
            Figure::Shape(_, fill) => entries.put("color", color(*fill)),
            Figure::Fill(_, fill) => entries.put("gradient", gradient(fill, origin)?),
            Figure::Outline(_, line) => {
                entries.put("color", color(line.color));
                entries.put("outline", stroke(line));
            }
            Figure::Sprite(_) => {}
        }
        entries.flag("additive", part.additive);
        entries.flag("cut", part.is_cut);
        Some(entries.finish())
    });
    let parts: Vec<String> = parts.collect();
    if parts.is_empty() && !look.parts().is_empty() {
        return None;
    }
    let mut entries = ObjectText::default();
    entries.put("parts", list(parts));
    entries.unless(0, "z", look.z, plain);
    Some(entries.finish())
}

fn stroke(stroke: &Stroke) -> String {
    let mut entries = ObjectText::default();
    entries.put("width", number(stroke.width));
    if let Some((word, _)) = LINE_JOINS.iter().find(|(_, join)| *join == stroke.join) {
        entries.unless("round", "join", word, text);
    }
    if let Some((word, _)) = LINE_CAPS.iter().find(|(_, cap)| *cap == stroke.cap) {
        entries.unless("round", "cap", word, text);
    }
    entries.finish()
}

/// A scene begins at the world's present `origin`, so an anchored gradient is moved to match.
fn gradient(fill: &Fill, origin: Vec2) -> Option<String> {
    let shift = if fill.anchored { origin } else { Vec2::ZERO };
    let mut entries = ObjectText::default();
    let stops = match &fill.paint {
        Paint::Linear { from, to, stops } => {
            entries.put("from", vector(*from - shift));
            entries.put("to", vector(*to - shift));
            stops
        }
        Paint::Radial {
            center,
            radius,
            stops,
        } => {
            entries.put("from", vector(*center - shift));
            entries.put("radius", number(*radius));
            stops
        }
        Paint::Color(_) | Paint::Image { .. } => return None,
    };
    let stop = |(share, fill): &(f32, Color)| list([number(*share), color(*fill)]);
    entries.put("stops", list(stops.iter().map(stop)));
    entries.flag("anchored", fill.anchored);
    Some(entries.finish())
}

fn joint(joint: &Joint, refer: impl Fn(BodyId) -> String) -> String {
    let mut entries = ObjectText::default();
    entries.put("type", text(joint.kind.joint_type().name()));
    entries.put("a", refer(joint.a));
    entries.put("b", refer(joint.b));
    entries.put("anchor", vector(joint.anchor_a));
    if has_two_anchors(joint.kind) || joint.anchor_b != joint.anchor_a {
        entries.put("anchor_b", vector(joint.anchor_b));
    }
    if let JointKind::Prismatic { axis } | JointKind::Wheel { axis, .. } = joint.kind {
        entries.put("axis", vector(axis));
    }
    if let Some((stiffness, damping)) = joint.kind.spring() {
        entries.put("stiffness", number(stiffness));
        entries.put("damping", number(damping));
    }
    entries.optional("length", joint.length);
    if let Some(limits) = joint.limits {
        entries.put("limits", vector(limits.into()));
    }
    if let Some(motor) = joint.motor {
        let mut drive = ObjectText::default();
        drive.put("speed", number(motor.speed));
        drive.put("max_force", number(motor.max_force));
        drive.optional("target", motor.target);
        entries.put("motor", drive.finish());
    }
    entries.optional("break_force", joint.break_force);
    entries.optional("break_torque", joint.break_torque);
    if joint.collide != has_two_anchors(joint.kind) {
        entries.put("collide", joint.collide);
    }
    entries.finish()
}

fn camera(camera: Camera, refer: impl Fn(BodyId) -> String) -> String {
    let mut entries = ObjectText::default();
    if let Some(body) = camera.follow {
        entries.put("follow", refer(body));
        entries.unless(Vec2::ZERO, "offset", camera.center, vector);
    } else {
        entries.put("center", vector(camera.center));
    }
    entries.number("width", camera.size.x, 0.0);
    entries.put("height", number(camera.size.y));
    if let Some(bounds) = camera.bounds {
        entries.put("bounds", list([bounds.min, bounds.max].map(vector)));
    }
    entries.flag("pixel_snap", camera.pixel_snap);
    entries.flag("letterbox", camera.letterbox);
    entries.number("angle", camera.angle, 0.0);
    entries.unless(0.0, "ease", camera.ease.as_secs_f64(), plain);
    entries.unless(0.0, "look_ahead", camera.look_ahead.as_secs_f64(), plain);
    entries.unless(Vec2::ZERO, "dead_zone", camera.dead_zone, vector);
    entries.finish()
}

fn shape(shape: &Shape) -> String {
    let (kind, size) = match shape {
        Shape::Circle { radius } => ("circle", number(*radius)),
        Shape::Rect { size } => ("rect", vector(*size)),
        Shape::Capsule { height, radius } => ("capsule", list([*height, *radius].map(number))),
        Shape::Polygon { points } => ("polygon", list(points.iter().copied().map(vector))),
        Shape::Chain { points } => ("chain", list(points.iter().copied().map(vector))),
    };
    format!("{{\"{kind}\": {size}}}")
}

fn layers(layers: Layers) -> String {
    if layers == Layers::ALL {
        return text("all");
    }
    let set = (0..u32::BITS).filter(|layer| layers.0 >> layer & 1 == 1);
    list(set.map(|layer| layer.to_string()))
}

/// The fewest digits that read back as the same `f32`.
fn number(value: f32) -> String {
    if value == 0.0 {
        // Without its sign.
        "0".to_owned()
    } else if (1e-5..1e9).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

fn plain(value: impl Display) -> String {
    value.to_string()
}

fn vector(value: Vec2) -> String {
    format!("[{}, {}]", number(value.x), number(value.y))
}

fn color(color: Color) -> String {
    format!("\"{color}\"")
}

fn text(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

fn lines(items: impl Iterator<Item = String>) -> String {
    let indented: Vec<String> = items.map(|item| format!("\n    {item}")).collect();
    format!("[{}\n  ]", indented.join(","))
}
