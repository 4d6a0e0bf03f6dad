//! JSON as people type it, read so that every value knows its place in the file.
//!
//! It is written by hand, and must stay lenient: users' files depend on the comments, trailing
//! commas and free spelling of keys that it accepts, and that a stock parser would refuse.

mod clean;
mod entries;
mod field;
mod node;
mod object;
mod syntax;

use super::text;
pub(crate) use entries::Entries;
pub(crate) use field::Field;
pub(crate) use node::{Fault, Node, Outcome};
pub(crate) use object::Object;

/// Far above the nine levels that a scene needs.
const MAX_DEPTH: usize = 32;

/// Gives the value in `text` to `read`. An error begins with its line and column.
pub(crate) fn read<T>(
    text: String,
    read: impl for<'a> FnOnce(Node<'a>) -> Outcome<'a, T>,
) -> Result<T, String> {
    Strict::new(text, MAX_DEPTH)?.read(read)
}

/// Strict JSON, in which every character has the line and column that it was typed at.
pub(crate) struct Strict(String);

impl Strict {
    pub(crate) fn new(text: String, max_depth: usize) -> Result<Self, String> {
        let placed = |(before, problem): (String, String)| placed(&before, &problem);
        clean::clean(text, max_depth).map(Self).map_err(placed)
    }

    pub(crate) fn read<'a, T>(
        &'a self,
        read: impl FnOnce(Node<'a>) -> Outcome<'a, T>,
    ) -> Result<T, String> {
        let outcome = syntax::parse(&self.0).and_then(read);
        outcome.map_err(|fault| placed(self.before(self.offset(Node(fault.at))), &fault.problem))
    }

    /// `node` must be of this text.
    pub(crate) fn offset(&self, node: Node<'_>) -> usize {
        node.0.as_ptr().addr() - self.0.as_ptr().addr()
    }

    pub(crate) fn text(&self) -> &str {
        &self.0
    }

    pub(crate) fn before(&self, offset: usize) -> &str {
        &self.0[..offset]
    }
}

fn placed(before: &str, problem: &str) -> String {
    format!("{}: {problem}", text::place_after(before))
}
