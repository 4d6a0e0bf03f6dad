//! Names the format of a file that was given as an atlas, and is none that can be read.

use crate::files::json::Node;
use crate::files::{foreign, image};

const ADVICE: &str = "export it as JSON, in Aseprite's or TexturePacker's form";

/// What to say of a file that is not JSON, if its format is known.
pub(super) fn of_bytes(file: &[u8]) -> Option<String> {
    if image::is_picture(file) {
        return Some(
            "is a picture; open the JSON beside it, or cut it up with a `Sheet`".to_owned(),
        );
    }
    let start = String::from_utf8_lossy(&file[..file.len().min(foreign::START_BYTES)]);
    let is_json = start
        .trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n'])
        .starts_with('{');
    let name = match start {
        _ if is_json => return None,
        _ if start.contains("<TextureAtlas") => "an XML atlas, as of Starling or Sparrow",
        _ if start.contains("<plist") || start.starts_with("bplist") => {
            "a plist atlas, as of Cocos2d"
        }
        _ if start.contains("\nsize:") || start.contains("\n\tsize:") => "a libGDX or Spine atlas",
        _ => foreign::name(file)?,
    };
    Some(format!("is {name}; {ADVICE}"))
}

/// What to say of JSON that has no frames.
pub(super) fn of_json(root: Node<'_>) -> String {
    let kinds = [
        ("tilewidth", "is a file of Tiled; open it as a `Map`"),
        ("jsonVersion", "is an LDtk project; open it as a `Map`"),
        ("skeleton", "is a Spine skeleton, which cannot be read"),
        (
            "armature",
            "is a DragonBones skeleton, which cannot be read",
        ),
    ];
    match kinds.iter().find(|(key, _)| root.peek(key).is_some()) {
        Some((_, kind)) => format!("this {kind}"),
        None => format!("the key \"frames\" is missing; {ADVICE}"),
    }
}
