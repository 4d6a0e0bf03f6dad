//! Sets `cfg(web)`: the build is for a page, and has a feature that talks to the browser.
//!
//! With no such feature, a WebAssembly build imports nothing, and runs in any host.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(web)");
    let has = |feature: &str| env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_for_page = env::var("TARGET").is_ok_and(|target| target == "wasm32-unknown-unknown");
    if is_for_page && ["APP", "SOUND", "GAMEPAD"].into_iter().any(has) {
        println!("cargo::rustc-cfg=web");
    }
}
