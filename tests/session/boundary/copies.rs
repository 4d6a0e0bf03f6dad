//! Several copies of a game on one store, each in a process of its own, so that it can be killed.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Duration;

use tickframe::prelude::*;
use tickframe::{Result, Rng, Store};

const STORE: &str = "TICKFRAME_TEST_STORE";
const BEST: &str = "best";
const NAMES: [&str; 5] = [BEST, "a", "b", "c", "d"];

/// Obeys a line at a time, and answers each: a name and a number to save, `finish`, or `churn`.
#[test]
#[ignore = "the test below runs it"]
fn game() -> Result<()> {
    let Some(path) = std::env::var_os(STORE) else {
        return Ok(());
    };
    let mut game = Simulation::from_fn(World::new(), |tick| {
        for command in tick.input.commands() {
            match &*command.name {
                BEST => tick.save_best(BEST, command.value.clone())?,
                name => tick.save(name, command.value.clone())?,
            }
        }
        Ok(())
    });
    game.set_store(Store::at(path)?)?;
    for line in std::io::stdin().lines().map_while(|line| line.ok()) {
        if let Some((name, number)) = line.split_once(' ') {
            game.command(name, number.parse::<u32>().unwrap())?;
            game.step(&[])?;
        }
        let has_failed = line == "finish" && game.finish().is_err();
        eprintln!("answer: {}", if has_failed { "failed" } else { "done" });
        for count in (0..1_000_000).take_while(|_| line == "churn") {
            game.command("noise", count)?;
            game.step(&[])?;
            game.finish().ok();
        }
    }
    game.finish()
}

struct GameCopy {
    process: Child,
    answers: Lines<BufReader<ChildStderr>>,
    /// For each name, what it has saved since it was last known to have written, in order.
    unconfirmed: BTreeMap<&'static str, Vec<u32>>,
}

impl GameCopy {
    fn start(path: &Path) -> Self {
        let mut process = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "--nocapture"])
            .arg("boundary::copies::game")
            .env(STORE, path)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            answers: BufReader::new(process.stderr.take().unwrap()).lines(),
            process,
            unconfirmed: BTreeMap::new(),
        }
    }

    /// Says whether that worked.
    fn tell(&mut self, line: &str) -> bool {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
        let mut lines = self.answers.by_ref().map(|line| line.unwrap());
        let answer = lines.find(|line| line.contains("answer: "));
        answer.expect("the copy has ended").contains("done")
    }
}

impl Drop for GameCopy {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().unwrap();
    }
}

struct Trial {
    path: PathBuf,
    copies: Vec<GameCopy>,
    /// What the store must hold once every unconfirmed save is left out of account.
    expected: BTreeMap<&'static str, u32>,
}

impl Trial {
    fn save(&mut self, index: usize, name: &'static str, number: u32) {
        // Of two copies' saves to one name, the last is that which is written last.
        for other in (0..self.copies.len()).filter(|other| *other != index && name != BEST) {
            if self.copies[other].unconfirmed.contains_key(name) {
                self.set_failing(false);
                assert!(self.finish(other));
            }
        }
        let copy = &mut self.copies[index];
        copy.tell(&format!("{name} {number}"));
        copy.unconfirmed.entry(name).or_default().push(number);
    }

    fn finish(&mut self, index: usize) -> bool {
        let is_written = self.copies[index].tell("finish");
        if is_written {
            self.confirm(index);
        }
        is_written
    }

    fn confirm(&mut self, index: usize) {
        for (name, numbers) in std::mem::take(&mut self.copies[index].unconfirmed) {
            let expected = self.expected.entry(name).or_default();
            for number in numbers {
                *expected = if name == BEST {
                    number.max(*expected)
                } else {
                    number
                };
            }
        }
    }

    /// Kills a copy in the midst of writing. Its last saves may be lost, and nothing else.
    fn kill(&mut self, index: usize, after: Duration) {
        self.copies[index].tell("churn");
        std::thread::sleep(after);
        let unconfirmed = std::mem::take(&mut self.copies[index].unconfirmed);
        drop(self.copies.remove(index));
        for (name, numbers) in unconfirmed {
            let (stored, expected) = (self.stored(name), self.expected.entry(name).or_default());
            if numbers.contains(&stored) && (name != BEST || stored > *expected) {
                *expected = stored;
            }
        }
        self.copies.push(GameCopy::start(&self.path));
    }

    fn set_failing(&self, fails: bool) {
        let mut permissions = fs::metadata(&self.path).unwrap().permissions();
        permissions.set_readonly(fails);
        fs::set_permissions(&self.path, permissions).unwrap();
    }

    fn stored(&self, name: &str) -> u32 {
        let text = fs::read_to_string(&self.path).unwrap();
        let file: serde_json::Value = serde_json::from_str(&text).unwrap();
        file["values"][name].as_u64().unwrap_or(0) as u32
    }
}

#[test]
fn through_failing_writes_and_kills_each_name_ends_with_its_last_value() {
    for seed in 0..12 {
        let (folder, mut rng) = (tempfile::tempdir().unwrap(), Rng::new(seed));
        let path = folder.path().join("store.json");
        fs::write(&path, r#"{"values": {}}"#).unwrap();
        let mut trial = Trial {
            copies: Vec::from_iter((0..3).map(|_| GameCopy::start(&path))),
            expected: BTreeMap::new(),
            path,
        };
        for turn in 1..60 {
            let index = rng.below(3) as usize;
            match (rng.below(10), NAMES[rng.below(5) as usize]) {
                (0, _) => trial.set_failing(rng.chance(0.7)),
                (1, _) => trial.kill(index, Duration::from_micros(rng.below(9000).into())),
                (2, _) => _ = trial.finish(index),
                (_, BEST) => trial.save(index, BEST, rng.below(1000)),
                (_, name) => trial.save(index, name, turn),
            }
        }

        // They all exit at once, each with a value of its own still to write.
        trial.set_failing(false);
        for (index, name) in ["x", "y", "z"].into_iter().enumerate() {
            trial.save(index, name, 1);
        }
        for copy in &mut trial.copies {
            copy.process.stdin.take();
        }
        for index in 0..3 {
            assert!(trial.copies[index].process.wait().unwrap().success());
            trial.confirm(index);
        }
        for (name, expected) in &trial.expected {
            assert_eq!(trial.stored(name), *expected, "{name}, with seed {seed}");
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "seed {seed}");
    }
}
