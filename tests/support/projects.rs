//! Writes small LDtk projects in memory, on the `sheet.png` of `maps`. Cells are 4 pixels.

#![allow(dead_code, reason = "each test file uses a part")]

use serde_json::{Value, json};

pub const SKY: u32 = 0x102030;
pub const VOID: u32 = 0x400000;
pub const EARTH: u32 = 0x804000;

/// The uids of the layers, from the top down.
pub const THINGS: usize = 0;
pub const DECOR: usize = 1;
pub const GROUND: usize = 2;

/// Its IntGrid values are 1 `earth`, 2 `plank` in the group `one_way`, and a nameless 3.
pub fn project(levels: Vec<Value>) -> Value {
    let layer = |uid: usize, kind: &str, name: &str| json!({"uid": uid, "__type": kind, "type": kind, "identifier": name, "gridSize": 4});
    let mut ground = layer(GROUND, "IntGrid", "Ground");
    ground["intGridValuesGroups"] = json!([{"uid": 1, "identifier": "one_way"}]);
    ground["intGridValues"] = json!([
        {"value": 1, "identifier": "earth", "color": "#804000", "tile": null, "groupUid": 0},
        {"value": 2, "identifier": "plank", "color": "#FFFF00", "groupUid": 1},
        {"value": 3, "identifier": null, "color": "#0000FF", "groupUid": 0},
    ]);
    json!({
        "jsonVersion": "1.5.3", "worldLayout": "Free", "bgColor": "#400000",
        "defs": {
            "layers": [layer(THINGS, "Entities", "Things"), layer(DECOR, "Tiles", "Decor"), ground],
            "entities": [{"uid": 7, "renderMode": "Rectangle", "tileRenderMode": "Stretch"}],
            "tilesets": [{
                "uid": 9, "identifier": "Sheet", "relPath": "sheet.png", "pxWid": 16, "pxHei": 16,
                "tileGridSize": 4, "padding": 0, "spacing": 0,
            }],
        },
        "levels": levels, "worlds": [],
    })
}

/// `area` is its x, y, width and height in pixels.
pub fn level(name: &str, [x, y, width, height]: [i32; 4], layers: Vec<Value>) -> Value {
    json!({
        "identifier": name, "iid": format!("iid-{name}"), "worldX": x, "worldY": y, "worldDepth": 0,
        "pxWid": width, "pxHei": height, "__bgColor": "#102030", "bgColor": null,
        "fieldInstances": [], "layerInstances": layers,
    })
}

/// Each letter is a cell's value, or `.` for none.
pub fn ground(rows: &[&str]) -> Value {
    let cells = rows.iter().flat_map(|row| row.chars());
    let values = Vec::from_iter(cells.map(|cell| cell.to_digit(10).unwrap_or(0)));
    json!({
        "layerDefUid": GROUND, "__gridSize": 4, "__cWid": rows[0].len(), "__cHei": rows.len(),
        "__opacity": 1, "visible": true, "intGridCsv": values,
    })
}

/// With the tiles that rules have painted on it.
pub fn painted_ground(rows: &[&str], tiles: Vec<Value>) -> Value {
    let mut layer = ground(rows);
    layer["__tilesetDefUid"] = json!(9);
    layer["autoLayerTiles"] = tiles.into();
    layer
}

pub fn decor(tiles: Vec<Value>) -> Value {
    json!({"layerDefUid": DECOR, "__tilesetDefUid": 9, "gridTiles": tiles})
}

pub fn tile(id: u32, [x, y]: [i32; 2]) -> Value {
    json!({"px": [x, y], "src": [id % 4 * 4, id / 4 * 4], "t": id, "f": 0, "a": 1})
}

pub fn things(entities: Vec<Value>) -> Value {
    json!({"layerDefUid": THINGS, "entityInstances": entities})
}

/// `area` is the place of its top left corner, and its size.
pub fn entity(name: &str, [x, y, width, height]: [i32; 4], fields: Vec<Value>) -> Value {
    json!({
        "__identifier": name, "iid": format!("iid-{name}"), "defUid": 7, "px": [x, y],
        "__pivot": [0, 0], "width": width, "height": height, "fieldInstances": fields,
    })
}

pub fn field(name: &str, kind: &str, value: Value) -> Value {
    json!({"__identifier": name, "__type": kind, "__value": value})
}

/// `value` with the keys of `more` set.
pub fn with(mut value: Value, more: Value) -> Value {
    for (key, new) in more.as_object().unwrap() {
        value[key] = new.clone();
    }
    value
}
