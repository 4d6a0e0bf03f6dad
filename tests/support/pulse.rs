//! A private PulseAudio server with no card, and what it plays.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

/// Dropping it ends the server.
pub struct Server {
    processes: Vec<Child>,
    recording: PathBuf,
}

/// Makes ALSA in `command` play through the server in `folder`, whether or not that runs.
pub fn direct<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    let settings = folder.join("asound.conf");
    fs::write(&settings, "pcm.default { type pulse }\n").unwrap();
    command
        .env("ALSA_CONFIG_PATH", settings)
        .env("HOME", folder)
        .env("XDG_RUNTIME_DIR", folder);
    command.env("PULSE_SERVER", format!("unix:{}/socket", folder.display()))
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        let socket = format!(
            "--load=module-native-protocol-unix auth-anonymous=1 socket={}/socket",
            folder.display()
        );
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", &socket]);
        server.arg("--load=module-null-sink sink_name=out rate=48000 format=s16le norewinds=1");
        server.env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        let server = direct(&mut server, folder).stderr(Stdio::null()).spawn();
        let mut this = Self {
            processes: vec![server.expect("`scripts/test` installs PulseAudio")],
            recording: folder.join("heard.raw"),
        };
        until(|| {
            direct(&mut Command::new("pactl"), folder)
                .arg("info")
                .output()
                .unwrap()
                .status
                .success()
        });
        let mut recorder = Command::new("parec");
        recorder.args([
            "--device=out.monitor",
            "--rate=48000",
            "--format=s16le",
            "--latency-msec=10",
        ]);
        let file = fs::File::create(&this.recording).unwrap();
        this.processes
            .push(direct(&mut recorder, folder).stdout(file).spawn().unwrap());
        until(|| this.heard().len() > 4800);
        this
    }

    /// The left channel so far, at 48 kHz.
    pub fn heard(&self) -> Vec<f32> {
        let bytes = fs::read(&self.recording).unwrap();
        let left = |frame: &[u8; 4]| f32::from(i16::from_le_bytes([frame[0], frame[1]])) / 32_768.0;
        bytes.as_chunks().0.iter().map(left).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in self.processes.iter_mut().rev() {
            process.kill().ok();
            process.wait().ok();
        }
    }
}

/// The patience is only there so that a failure ends.
#[track_caller]
pub fn until(mut is_so: impl FnMut() -> bool) {
    let mut tries = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(20)));
    assert!(tries.any(|_| is_so()), "it never happened");
}
