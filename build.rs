//! Sets `cfg(web)`, and cuts down the built-in fonts for a build without the `shaping` feature.

#[path = "build/latin_font.rs"]
mod latin_font;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    set_web();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for (name, whole) in [
        ("monospace.ttf", epaint_default_fonts::HACK_REGULAR),
        ("proportional.ttf", ttf_noto_sans::REGULAR),
    ] {
        fs::write(folder.join(name), latin_font::subset(whole))?;
    }
    Ok(())
}

/// `cfg(web)` means that the build is for a page, and has a feature that talks to the browser.
/// With no such feature, a WebAssembly build imports nothing, and runs in any host. `cfg(worker)`
/// means that it also has `App`, which can run its ticks in a worker.
fn set_web() {
    println!("cargo::rustc-check-cfg=cfg(web, worker)");
    let has = |feature: &str| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_for_page = env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown");
    if is_for_page && ["WINDOW", "SPEAKER", "GAMEPAD"].into_iter().any(has) {
        println!("cargo::rustc-cfg=web");
    }
    if is_for_page && has("WINDOW") {
        println!("cargo::rustc-cfg=worker");
    }
}
