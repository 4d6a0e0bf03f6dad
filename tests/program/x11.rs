//! A private X server whose pixels can be read.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use x11rb::rust_connection::RustConnection;

use crate::support::{Running, eventually};

pub struct Display {
    name: String,
    _server: Running,
    folder: TempDir,
}

impl Display {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-nocursor",
                "-noreset",
            ])
            .args(["-screen", "0", "1280x800x24", "-fbdir"])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("the window tests need Xvfb; `scripts/test` installs it");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            name: format!(":{}", number.trim()),
            _server: Running(server),
            folder,
        }
    }

    pub fn spawn(&self, command: &mut Command) -> Running {
        let command = command
            .env("DISPLAY", &self.name)
            .env_remove("WAYLAND_DISPLAY");
        Running(command.spawn().unwrap())
    }

    pub fn connect(&self) -> RustConnection {
        RustConnection::connect(Some(&self.name)).unwrap().0
    }

    /// Openbox, which puts a new window in the middle of the screen.
    pub fn start_window_manager(&self) -> Running {
        let ready = self.folder.path().join("ready");
        let mut command = Command::new("openbox");
        command
            .arg("--startup")
            .arg(format!("touch {}", ready.display()));
        // It should read no settings of the user's, and leave no log.
        for variable in ["XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, self.folder.path());
        }
        let manager = self.spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        eventually("the window manager is ready", || ready.exists());
        manager
    }

    /// Starts `command`, and gives its window the focus. With no window manager, the window is
    /// at the top left.
    pub fn open(&self, command: &mut Command) -> (Running, String) {
        let program = self.spawn(command);
        let mut window = String::new();
        eventually("the window opens", || {
            window = self
                .xdotool("search --onlyvisible --name ^(Tickframe|Sandbox|Platformer|Siege)")
                .trim()
                .to_owned();
            !window.is_empty()
        });
        self.xdotool(&format!("windowfocus --sync {window}"));
        (program, window)
    }

    pub fn xdotool(&self, args: &str) -> String {
        let mut command = Command::new("xdotool");
        command.env("DISPLAY", &self.name).args(args.split(' '));
        let output = command.output().expect("the window tests need xdotool");
        String::from_utf8(output.stdout).unwrap()
    }

    /// `0xRRGGBB`, from the server's XWD file.
    pub fn pixel(&self, x: usize, y: usize) -> u32 {
        use std::os::unix::fs::FileExt;

        let file = fs::File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |offset: usize| {
            let mut bytes = [0; 4];
            file.read_exact_at(&mut bytes, offset as u64).unwrap();
            bytes
        };
        let field = |index: usize| u32::from_be_bytes(word(4 * index)) as usize;
        let (header, stride, colours) = (field(0), field(12), field(19));
        u32::from_le_bytes(word(header + 12 * colours + y * stride + 4 * x)) & 0xffffff
    }

    #[track_caller]
    pub fn shows(&self, x: usize, y: usize, colour: u32) {
        eventually(&format!("({x}, {y}) is {colour:06x}"), || {
            self.pixel(x, y) == colour
        });
    }
}
