//! Running the program in a scratch folder.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output};
use std::thread;
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

/// A red ball above a grey floor. At 200 by 200 pixels a metre is 20, and the origin is central.
pub const DROP: &str = r##"{
  "camera": {"center": [0, 0], "height": 10},
  "bodies": [
    {"name": "floor", "type": "fixed", "shape": {"rect": [10, 2]}, "position": [0, -4], "color": "#808080"},
    {"name": "ball", "shape": {"circle": 1}, "position": [0, 3], "color": "#ff0000"}
  ]
}"##;

/// A scratch folder that holds `drop.json`.
pub fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("drop.json"), DROP).unwrap();
    folder
}

/// The program in `folder`, with no display. `args` are split at spaces.
pub fn tickframe(folder: &TempDir, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tickframe"));
    command.current_dir(folder).args(args.split_whitespace());
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(variable);
    }
    command
}

/// What a run that must succeed prints.
#[track_caller]
pub fn json(folder: &TempDir, args: &str) -> Value {
    let output = tickframe(folder, args).output().unwrap();
    assert!(output.status.success(), "{args}: {}", stderr(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

pub fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

/// Ends its process when dropped, so that a failed test leaves none behind.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.0.id());
        assert!(
            Command::new("sh")
                .args(["-c", &script])
                .status()
                .unwrap()
                .success()
        );
    }

    #[track_caller]
    pub fn succeeds(mut self) {
        eventually("the program ends", || self.0.try_wait().unwrap().is_some());
        assert!(self.0.wait().unwrap().success());
    }

    /// How often its threads whose names start with `name` have given up the processor.
    #[cfg(target_os = "linux")]
    pub fn context_switches(&self, name: &str) -> u64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap();
        let statuses =
            threads.map(|thread| fs::read_to_string(thread.unwrap().path().join("status")));
        let heading = format!("Name:\t{name}");
        let named = statuses.flatten().filter(|text| text.starts_with(&heading));
        let status: String = named.collect();
        let counts = status
            .lines()
            .filter_map(|line| line.split_once("ctxt_switches:"));
        counts
            .map(|(_, count)| count.trim().parse::<u64>().unwrap())
            .sum()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            // Xvfb removes its socket on this signal, and not when it is killed.
            self.signal("TERM");
            thread::sleep(Duration::from_millis(100));
            self.0.kill().ok();
            self.0.wait().ok();
        }
    }
}

/// Waits for a state. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting until {what}");
}
