//! Times each stage beside its peer, and prints the table of ratios in Markdown.
//!
//! ```text
//! cargo bench --bench ratios -- [drawing] [painting] [text] [maps] [digging] [particles] [change]
//!     [sleepers] [tick] [floating] [scale] [rewind] [rewind-large] [cores]
//! ```
//!
//! The two sides of a ratio take turns within one run, so a machine that drifts affects both.

mod carving;
mod change;
mod cores;
mod digging;
mod floating;
mod maps;
mod painting;
mod particles;
mod plan;
mod redraw;
mod rewind;
mod scale;
mod sleepers;
mod table;
mod text;
mod tick;

#[path = "../support/drawing.rs"]
mod drawing;
#[path = "../../tests/support/heap.rs"]
mod heap;
#[path = "../../src/bin/tickframe/plain_pile.rs"]
mod pile;

use std::process::ExitCode;

use table::Row;

type Section = fn() -> tickframe::Result<Vec<Row>>;

const SECTIONS: [(&str, Section); 15] = [
    ("drawing", redraw::rows),
    ("painting", painting::rows),
    ("text", text::rows),
    ("maps", maps::rows),
    ("digging", digging::rows),
    ("carving", carving::rows),
    ("particles", particles::rows),
    ("cores", cores::rows),
    ("change", change::rows),
    ("sleepers", sleepers::rows),
    ("tick", tick::rows),
    ("floating", floating::rows),
    ("scale", scale::rows),
    ("rewind", rewind::rows),
    ("rewind-large", rewind::large_rows),
];

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let names = SECTIONS.map(|(name, _)| name);
    let mut chosen = Vec::new();
    for word in std::env::args().skip(1).filter(|word| word != "--bench") {
        if names.contains(&word.as_str()) {
            chosen.push(word);
        } else {
            // `cargo bench NAME` passes the name to every benchmark, so this is no failure.
            eprintln!("no section is called {word}; there are {names:?}");
            return Ok(());
        }
    }

    let mut rows = Vec::new();
    for (name, section) in SECTIONS {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            eprintln!("measuring {name}");
            rows.extend(section()?);
        }
    }
    print!("{}", table::markdown(&rows));
    Ok(())
}
