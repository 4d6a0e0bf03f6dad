#!/usr/bin/env bash
# The guide's clippy.toml flags what breaks a replay and nothing else, and all its paths exist.
set -euo pipefail
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT

CLIPPY_CONF_DIR="$(dirname "$0")/../docs" clippy-driver - --edition 2024 --crate-type lib --emit metadata \
    --out-dir "$work" --error-format short 2>"$work/warnings" <<'END'
pub fn sine(x: f32) -> f32 { x.sin() }
pub fn power(x: f64) -> f64 { x.powf(1.5) }
pub fn clock() -> std::time::Instant { std::time::Instant::now() }
pub fn count(map: &std::collections::HashMap<u8, u8>) -> usize { map.len() }
pub fn exact(x: f32) -> f32 { x.abs().sqrt().round() }
END
flagged="$(sed -n 's/^<anon>:\([0-9]*\):.*disallowed.*/\1/p' "$work/warnings" | sort | xargs)"
if [ "$flagged" != "1 2 3 4" ] || grep -q clippy.toml "$work/warnings"; then
    cat "$work/warnings" >&2
    echo "docs/clippy.toml flagged the lines '$flagged' of the sample, and should flag 1 to 4" >&2
    exit 1
fi
