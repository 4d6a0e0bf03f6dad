//! Mock pads, which gilrs reads as it reads Linux's own. `evdev.c` stands in for the kernel.

use std::ffi::c_long;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

// The kernel's numbers, from `linux/input.h`.
pub const X: u16 = 0;
pub const Y: u16 = 1;
pub const Z: u16 = 2;
pub const RX: u16 = 3;
pub const RY: u16 = 4;
pub const RZ: u16 = 5;
const BTN_GAMEPAD: u16 = 0x130;
const EV_SYN: u16 = 0;
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;
const EV_FF: u16 = 0x15;
/// Rumble, the three waves that gilrs asks for, and gain.
const EFFECTS: [u16; 5] = [0x50, 0x58, 0x59, 0x5a, 0x60];
const EVIOCGID: u16 = 0x02;
const EVIOCGBIT: u16 = 0x20;
const EVIOCGABS: u16 = 0x40;

/// The variable that names the stand-in for `/dev/input`.
const FOLDER: &str = "MOCK_INPUT";

/// Runs the test of this name again in a process that sees only mock pads, and calls `test` there.
/// `mappings` is what a player would put in `SDL_GAMECONTROLLERCONFIG`.
pub fn with_mock_pads(name: &str, mappings: &str, test: impl FnOnce()) {
    if std::env::var_os(FOLDER).is_some() {
        return test();
    }
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("evdev.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/support/evdev.c");
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", source, "-ldl", "-o"]);
    assert!(compiler.arg(&library).status().unwrap().success());

    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", name])
        .env(FOLDER, folder.path())
        .env("LD_PRELOAD", library)
        .env("GILRS_DISABLE_UDEV", "1")
        .env("SDL_GAMECONTROLLERCONFIG", mappings)
        .output()
        .unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(stdout.contains("ok. 1 passed"), "{stdout}{stderr}");
}

#[derive(Clone, Copy, Debug)]
pub struct Model {
    /// Its bus, vendor, product and version, by which a mapping is found.
    pub id: [u16; 4],
    /// Each runs from 0 to 255.
    pub axes: &'static [u16],
    /// Counted from the kernel's first code for a pad's button.
    pub buttons: &'static [u16],
}

/// Dropping it unplugs it.
pub struct MockPad {
    node: PathBuf,
    events: File,
}

impl MockPad {
    /// Plugs it in as `/dev/input/event{number}`.
    pub fn plug_in(model: Model, number: u8) -> Self {
        let folder = PathBuf::from(std::env::var_os(FOLDER).unwrap());
        let node = folder.join(format!("event{number}"));
        let answer = |request: u16, bytes: &[u8]| {
            fs::write(node.with_extension(request.to_string()), bytes).unwrap();
        };
        let buttons = Vec::from_iter(model.buttons.iter().map(|it| BTN_GAMEPAD + it));
        answer(EVIOCGID, model.id.map(u16::to_ne_bytes).as_flattened());
        answer(EVIOCGBIT + EV_KEY, &bit_set(&buttons));
        answer(EVIOCGBIT + EV_ABS, &bit_set(model.axes));
        answer(EVIOCGBIT + EV_FF, &bit_set(&EFFECTS));
        let value_min_max = [0, 0, 255].map(i32::to_ne_bytes);
        for axis in model.axes {
            answer(EVIOCGABS + axis, value_min_max.as_flattened());
        }
        fs::write(node.with_extension("rumbles"), "").unwrap();

        let made = Command::new("mkfifo").arg(&node).status().unwrap();
        assert!(made.success());
        // Opened for writing alone, a pipe would wait for a reader.
        let events = File::options().read(true).write(true).open(&node).unwrap();
        Self { node, events }
    }

    pub fn set_axis(&self, axis: u16, value: u8) {
        self.send(EV_ABS, axis, value.into());
    }

    pub fn set_button(&self, button: u16, is_down: bool) {
        self.send(EV_KEY, BTN_GAMEPAD + button, is_down.into());
    }

    /// The strength of each rumble since it was plugged in, up to `u16::MAX`.
    pub fn rumbles(&self) -> Vec<u16> {
        let lines = fs::read_to_string(self.node.with_extension("rumbles")).unwrap();
        lines.lines().map(|line| line.parse().unwrap()).collect()
    }

    fn send(&self, kind: u16, code: u16, value: i32) {
        let mut bytes = Vec::new();
        for (kind, code, value) in [(kind, code, value), (EV_SYN, 0, 0)] {
            let time = [0; 2 * size_of::<c_long>()];
            bytes.extend(time);
            bytes.extend(kind.to_ne_bytes());
            bytes.extend(code.to_ne_bytes());
            bytes.extend(value.to_ne_bytes());
        }
        (&self.events).write_all(&bytes).unwrap();
    }
}

impl Drop for MockPad {
    fn drop(&mut self) {
        fs::remove_file(&self.node).ok();
    }
}

fn bit_set(codes: &[u16]) -> [u8; 96] {
    let mut bytes = [0; 96];
    for code in codes {
        bytes[usize::from(code / 8)] |= 1 << (code % 8);
    }
    bytes
}
