//! Where warnings go. A logger is installed once for a process, so each case runs in its own.

use std::process::Command;

use log::{LevelFilter, Log, Metadata, Record};
use tickframe::Rewind;
use tickframe::prelude::*;

const CASE: &str = "TICKFRAME_TEST_LOGGER";
const WARNING: &str = "the world is too large to rewind";

struct Printer(LevelFilter);

impl Log for Printer {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.level() <= self.0
    }

    fn log(&self, record: &Record<'_>) {
        println!("{} {}: {}", record.level(), record.target(), record.args());
    }

    fn flush(&self) {}
}

#[test]
#[ignore = "the test below runs it"]
fn game() {
    if let Some(level) = std::env::var(CASE).ok().and_then(|it| it.parse().ok()) {
        log::set_logger(Box::leak(Box::new(Printer(level)))).unwrap();
        log::set_max_level(level);
    }
    let mut simulation = Simulation::new(World::new(), ());
    simulation.set_rewind(Rewind::new().budget(1));
    simulation.step(&[]).unwrap();
    assert!(simulation.seek(0).is_err());
}

#[test]
fn a_warning_goes_to_the_logger_and_with_none_to_stderr() {
    for (logger, is_logged, is_on_stderr) in [
        ("none", false, true),
        ("warn", true, false),
        ("error", false, false),
        ("off", false, false),
    ] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "--nocapture", "warnings::game"])
            .env(CASE, logger)
            .output()
            .unwrap();
        let has = |bytes: &[u8], text: &str| String::from_utf8_lossy(bytes).contains(text);
        assert!(output.status.success(), "{output:?}");
        let logged = format!("WARN tickframe: {WARNING}");
        assert_eq!(has(&output.stdout, &logged), is_logged, "{logger}");
        assert_eq!(has(&output.stderr, WARNING), is_on_stderr, "{logger}");
    }
}
