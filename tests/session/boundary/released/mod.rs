//! What each release stored opens whole.

mod v0_1_1;
mod v0_2_0;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;
use tempfile::TempDir;
use tickframe::{Game, Result, Simulation, Store, World};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// A store is written to, so `run` gets a copy, which lasts as long as the folder.
fn give_store<G: Game>(run: &mut Simulation<G>, store: &Path) -> Result<TempDir> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store.json");
    fs::copy(store, &path).unwrap();
    run.set_store(Store::at(path)?)?;
    Ok(folder)
}

/// The scene's first line is a comment.
fn keeps_every_value(scene: &Path) -> Result<()> {
    let text = fs::read_to_string(scene).unwrap();
    let (_comment, written) = text.split_once('\n').unwrap();
    let kept = World::from_json(&text)?.to_json();
    let [whole, part] = [&kept, written].map(|json| serde_json::from_str(json).unwrap());
    assert!(contains(&whole, &part), "{kept}");
    Ok(())
}

/// Whether `whole` has all that `part` has.
fn contains(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (_, Json::Object(part)) => part.iter().all(|(key, it)| contains(&whole[key], it)),
        (Json::Array(whole), Json::Array(part)) => {
            whole.len() == part.len() && whole.iter().zip(part).all(|(a, b)| contains(a, b))
        }
        (Json::Number(whole), Json::Number(part)) => whole.as_f64() == part.as_f64(),
        _ => whole == part,
    }
}
