//! Which Rust `scripts/setup` picks, on a machine whose cargo, rustup and curl are fakes.

use std::process::{Command, Output};

use crate::support::stderr;

const NEEDED: &str = env!("CARGO_PKG_RUST_VERSION");

/// Shell functions that make the fakes, and a PATH with nothing that could reach a network.
const MACHINE: &str = r#"
set -euo pipefail
system="$HOME/system" rustup_bin="$HOME/.cargo/bin"
mkdir "$system"
for tool in cat chmod dirname mkdir sed sh sort; do ln -s "$(command -v $tool)" "$system"; done
PATH="$system"

# Arguments: its path, and its code.
program() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# Arguments: its folder, and its version.
rust() {
    program "$1/cargo" "echo 'cargo $2 (0a1b2c3 2026-01-01)'"
    program "$1/rustc" "echo 'rustc $2 (0a1b2c3 2026-01-01)'"
}

# A rustup that can download only the version that the crate needs.
fake_rustup() {
    rust "$HOME/toolchain" "$NEEDED.0"
    program "$1/rustup" 'case "$*" in
        "toolchain install "*"$NEEDED") echo download >>"$HOME/downloads" ;;
        "which --toolchain $NEEDED cargo") [ -f "$HOME/downloads" ] && echo "$HOME/toolchain/cargo" ;;
        *) exit 1 ;;
    esac'
}

program "$system/curl" 'exit 6'
"#;

/// Prepares the machine, sources the script as the others do, and then runs `then`.
fn setup(prepare: &str, then: &str) -> Output {
    let home = tempfile::tempdir().unwrap();
    let script = format!("{MACHINE}\n{prepare}\nsource \"$SETUP\"\n{then}");
    Command::new("bash")
        .args(["-c", &script])
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("HOME", home.path())
        .env("NEEDED", NEEDED)
        .env(
            "SETUP",
            concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/setup"),
        )
        .output()
        .unwrap()
}

/// The version that both cargo and rustc have afterwards.
#[track_caller]
fn version_after(prepare: &str) -> String {
    let output = setup(prepare, "cargo --version; rustc --version");
    assert!(output.status.success(), "{}", stderr(&output));
    let stdout = String::from_utf8(output.stdout).unwrap();
    let versions = Vec::from_iter(stdout.lines().map(|line| line.split(' ').nth(1).unwrap()));
    assert_eq!(versions, [versions[0]; 2]);
    versions[0].to_owned()
}

#[test]
fn rustups_cargo_is_preferred_to_the_distributions() {
    for version in ["1.63.0", "1.999.0"] {
        let prepare = format!(r#"rust "$system" {version}; rust "$rustup_bin" 1.200.0"#);
        assert_eq!(version_after(&prepare), "1.200.0");
    }
    let elsewhere = r#"rust "$system" 1.63.0; CARGO_HOME="$HOME/x"; rust "$HOME/x/bin" 1.200.0"#;
    assert_eq!(version_after(elsewhere), "1.200.0");
}

#[test]
fn the_distributions_cargo_is_used_if_only_it_is_new_enough() {
    for version in [&format!("{NEEDED}.0"), "1.200.0-nightly", "2.0.0"] {
        let prepare = format!(r#"rust "$system" {version}; rust "$rustup_bin" 1.85.0"#);
        assert_eq!(version_after(&prepare), version);
    }
}

#[test]
fn rustup_downloads_a_new_enough_toolchain_once() {
    for folder in ["$rustup_bin", "$system"] {
        let prepare =
            format!(r#"rust "$system" 1.9.0; rust "{folder}" 1.85.0; fake_rustup "{folder}""#);
        assert_eq!(version_after(&prepare), format!("{NEEDED}.0"));
        let twice = format!("{prepare}\n(source \"$SETUP\")");
        let output = setup(&twice, r#"cat "$HOME/downloads"; echo "$RUSTUP_TOOLCHAIN""#);
        assert_eq!(output.stdout, format!("download\n{NEEDED}\n").as_bytes());
    }
}

#[test]
fn rustup_is_installed_beside_an_old_cargo() {
    let prepare = r#"rust "$system" 1.63.0
        { declare -f program rust; echo "rust '$rustup_bin' 1.200.0"; } >"$HOME/installer"
        program "$system/curl" 'cat "$HOME/installer"'"#;
    assert_eq!(version_after(prepare), "1.200.0");
}

#[test]
fn with_only_an_old_cargo_and_no_network_it_stops_and_names_the_version() {
    for rustup in ["", r#"program "$system/rustup" 'exit 1'"#] {
        let output = setup(&format!(r#"rust "$system" 1.63.0; {rustup}"#), "echo on");
        assert!(!output.status.success() && output.stdout.is_empty());
        let wanted = format!("needs Rust {NEEDED} or later");
        assert!(stderr(&output).contains(&wanted), "{}", stderr(&output));
    }
}
