//! Calling cargo from a test, so that it shares the build which the tests run from.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::support::stderr;

/// Whether `scripts/test` built these tests, so that every crate is built as a call here wants it.
const IS_SHARED_BUILD: bool = cfg!(all(
    feature = "sound",
    feature = "gamepad",
    debug_assertions
));

/// A command that is cargo or calls it, without the variables by which cargo describes this package
/// to its tests. The build script of `ring` watches those, so with them `ring` and the library would
/// be built again, and their files would be missing meanwhile for whatever else uses them.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_remove("OUT_DIR");
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_MANIFEST_") || text.starts_with("CARGO_PKG_") {
            command.env_remove(&name);
        }
    }
    command
}

/// `cargo test` builds an example that has tests only as those tests.
pub fn build_example(name: &str) -> PathBuf {
    let mut cargo = command(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    cargo.args(["build", "--message-format=json", "--example", name]);
    cargo.args(cfg!(feature = "parallel").then_some("--features=parallel"));
    cargo.args(cfg!(feature = "sound").then_some("--features=sound"));
    cargo.args(cfg!(feature = "gamepad").then_some("--features=gamepad"));
    let profile = if cfg!(debug_assertions) {
        "test"
    } else {
        "release"
    };
    cargo.args(["--profile", profile]);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));

    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let messages: Vec<Value> = messages.map(Result::unwrap).collect();
    if IS_SHARED_BUILD {
        assert_dependencies_are_fresh(&messages);
    }
    let mut programs = messages
        .iter()
        .filter_map(|message| message["executable"].as_str());
    programs.next_back().unwrap().into()
}

fn assert_dependencies_are_fresh(messages: &[Value]) {
    let built = messages.iter().filter(|message| message["fresh"] == false);
    for message in built {
        let manifest = &message["manifest_path"];
        assert_eq!(
            manifest,
            env!("CARGO_MANIFEST_PATH"),
            "a dependency was built again"
        );
    }
}
