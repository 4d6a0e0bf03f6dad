//! `tickframe relay`, `--room` and `compare`, with real windows and sockets on loopback.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::*;
use crate::x11::Display;

const RED: u32 = 0xff0000;
const WHITE: u32 = 0xffffff;
const WINDOW: &str = "drop.json --size 200x200 --no-hud";

/// A relay, and its address.
pub fn relay(folder: &TempDir) -> (Running, String) {
    let mut command = tickframe(folder, "relay --listen 127.0.0.1:0");
    let mut relay = Running(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(relay.0.stdout.take().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert!(line.starts_with("ws://127.0.0.1:"), "{line}");
    (relay, line.trim().to_owned())
}

/// The status and the message of a window that cannot play.
fn failure(display: &Display, command: &mut Command) -> (Option<i32>, String) {
    let mut program = display.spawn(command.stderr(Stdio::piped()));
    eventually("the program ends", || {
        program.0.try_wait().unwrap().is_some()
    });
    let message = std::io::read_to_string(program.0.stderr.take().unwrap()).unwrap();
    (program.0.wait().unwrap().code(), message)
}

#[test]
fn two_windows_share_the_bodies_but_not_the_view_and_each_records_the_whole_run() {
    let (folder, displays) = (folder(), [Display::new(), Display::new()]);
    let (_relay, url) = relay(&folder);
    let open = |index: usize| {
        let args = format!("{WINDOW} --room {url}/drop --record {index}.tfr --report {index}.json");
        let (program, _) = displays[index].open(&mut tickframe(&folder, &args));
        displays[index].shows(100, 140, RED);
        program
    };
    let programs = [open(0), open(1)];

    displays[1].xdotool("mousemove 100 140 mousedown 1 sleep 0.2 mousemove 50 60");
    displays[0].shows(38, 60, RED);
    // The first player drags the view down by 60 pixels.
    displays[0].xdotool("mousemove 150 20 mousedown 1 sleep 0.3 mousemove 150 80");
    displays[0].shows(38, 120, RED);
    assert_eq!(
        (displays[1].pixel(38, 60), displays[1].pixel(38, 120)),
        (RED, WHITE)
    );

    let (status, message) = failure(
        &displays[0],
        &mut tickframe(&folder, &format!("pile --room {url}/drop")),
    );
    assert!(
        status == Some(1)
            && message.contains("another level: drop.json")
            && message.contains("pile"),
        "{message}"
    );

    for (index, program) in programs.into_iter().enumerate() {
        program.signal("INT");
        program.succeeds();
        let report = read_json(folder.path().join(format!("{index}.json")));
        let replayed = json(&folder, &format!("replay {index}.tfr"));
        assert_eq!(
            (&replayed["ticks"], &replayed["hash"]),
            (&report["ticks"], &report["hash"])
        );
        for key in ["rollbacks", "ticks_rerun", "round_trip_ms", "bytes_sent"] {
            assert!(report["online"][key].is_number(), "{key}");
        }
    }
    assert!(
        tickframe(&folder, "compare 0.tfr 1.tfr")
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn compare_says_where_two_recordings_differ() {
    let folder = folder();
    for seed in [1, 2] {
        json(
            &folder,
            &format!("sim pile --bodies 3 --ticks 5 --seed {seed} --record {seed}.tfr"),
        );
    }
    let output = tickframe(&folder, "compare 1.tfr 2.tfr").output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(1), &b"they first differ at tick 0\n"[..])
    );
    assert!(stderr(&output).contains("replay 1.tfr --unchecked --window --from 0"));
}

#[test]
fn what_is_no_url_of_a_room_or_no_address_exits_with_2() {
    let folder = folder();
    for args in [
        "--room nonsense",
        "--room ws://127.0.0.1:1",
        "--room http://127.0.0.1/a",
        "--room ws://127.0.0.1/a.b",
        "--room ws://127.0.0.1/a --loop simple",
        "relay --listen 7420",
    ] {
        let output = tickframe(&folder, args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args}: {}", stderr(&output));
    }
}

/// Makes `NAME.pem`, a certificate for 127.0.0.1 that signs itself, and `NAME.key`.
fn certify(folder: &Path, name: &str) {
    let args = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} -keyout {name}.key \
         -out {name}.pem -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    );
    let output = Command::new("openssl")
        .current_dir(folder)
        .args(args.split_whitespace())
        .output();
    assert!(output.expect("this test needs openssl").status.success());
}

/// nginx with the manual's recipe, on a free port of loopback and in front of these relays.
fn nginx(folder: &Path, relays: [&str; 2]) -> (Running, u16) {
    let port = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let manual = include_str!("../../docs/online.md");
    let recipe = manual
        .split("```nginx")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let recipe = (recipe.replace("listen 443", &format!("listen 127.0.0.1:{port}")))
        .replace("127.0.0.1:7421", relays[0].trim_start_matches("ws://"))
        .replace("127.0.0.1:7422", relays[1].trim_start_matches("ws://"))
        .replace("/etc/ssl/relay", "relay");
    let scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"));
    let config = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {} {recipe} }}",
        scratch.concat()
    );
    fs::write(folder.join("nginx.conf"), config).unwrap();
    let mut command = Command::new("nginx");
    command
        .arg("-p")
        .arg(folder)
        .args(["-c", "nginx.conf", "-e", "stderr"]);
    let nginx = Running(
        command
            .spawn()
            .expect("this test needs nginx, which scripts/test fetches"),
    );
    eventually("nginx listens", || {
        TcpStream::connect(("127.0.0.1", port)).is_ok()
    });
    (nginx, port)
}

#[test]
fn the_manuals_recipe_puts_tls_in_front_of_two_relays_and_a_wrong_certificate_is_refused() {
    let (folder, display) = (folder(), Display::new());
    let relays = [relay(&folder), relay(&folder)];
    ["relay", "stranger"]
        .iter()
        .for_each(|name| certify(folder.path(), name));
    let (_nginx, port) = nginx(folder.path(), [&relays[0].1, &relays[1].1]);
    let secure = |args: &str, trusted: &str| {
        let mut command = tickframe(
            &folder,
            &format!("{args} --room wss://127.0.0.1:{port}/friday"),
        );
        command
            .env("SSL_CERT_FILE", format!("{trusted}.pem"))
            .env_remove("SSL_CERT_DIR");
        command
    };

    let (status, message) = failure(&display, &mut secure(WINDOW, "stranger"));
    assert!(
        status == Some(1) && message.contains("certificate"),
        "{message}"
    );
    let (_first, _) = display.open(&mut secure(WINDOW, "relay"));
    display.shows(100, 140, RED);
    // Whoever has the same URL reaches the same relay, and so is told of the room's level.
    for _ in 0..3 {
        let (_, message) = failure(&display, &mut secure("pile", "relay"));
        assert!(message.contains("another level: drop.json"), "{message}");
    }
}
