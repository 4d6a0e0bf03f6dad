//! The commands that concern rooms: running a relay, and comparing two machines' recordings.

use std::path::Path;

use tickframe::{Recording, Relay};

use crate::args::RelayArgs;
use crate::exit::{Exit, Outcome};
use crate::output;

pub fn relay(args: &RelayArgs) -> Outcome<()> {
    let relay = Relay::start(args.listen).map_err(Exit::failed)?;
    output::print(|out| writeln!(out, "{}", relay.url()))?;
    relay.wait().map_err(Exit::failed)
}

/// Like `diff`, it fails if the two differ.
pub fn compare(first: &Path, second: &Path) -> Outcome<()> {
    let [ours, theirs] = [first, second].map(|path| Recording::open(path).map_err(Exit::refused));
    let (ours, theirs) = (ours?, theirs?);
    let Some(difference) = ours.first_difference(&theirs) else {
        let last = ours.ticks().min(theirs.ticks());
        return output::print(|out| writeln!(out, "they agree, as far as tick {last}"));
    };
    output::print(|out| writeln!(out, "{difference}"))?;
    let (tick, path) = (difference.tick, first.display());
    Err(Exit::failed(match ours.attachment(crate::source::SOURCE) {
        Some(_) => format!(
            "the recordings differ. To look: tickframe replay {path} --unchecked --window --from {tick}"
        ),
        None => format!(
            "the recordings differ. To look, start the game with TICKFRAME_REPLAY={path}, and go to tick {tick} in the viewer"
        ),
    }))
}
