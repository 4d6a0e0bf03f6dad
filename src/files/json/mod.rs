//! JSON as people type it, read so that every value knows its place in the file.
//!
//! It is written by hand, and must stay lenient: users' files depend on the comments, trailing
//! commas and free spelling of keys that it accepts, and that a stock parser would refuse.

mod clean;
mod field;
mod node;
mod object;
mod syntax;

use super::text;
pub(crate) use field::Field;
pub(crate) use node::{Fault, Node, Outcome};
pub(crate) use object::Object;

/// Gives the value in `text` to `read`. An error begins with its line and column.
pub(crate) fn read<T>(
    text: String,
    read: impl for<'a> FnOnce(Node<'a>) -> Outcome<'a, T>,
) -> Result<T, String> {
    let placed = |before: &str, problem| format!("{}: {problem}", text::place_after(before));
    let text = clean::clean(text).map_err(|(before, problem)| placed(&before, problem))?;
    syntax::parse(&text).and_then(read).map_err(|fault| {
        let offset = fault.at.as_ptr().addr() - text.as_ptr().addr();
        placed(&text[..offset], fault.problem)
    })
}
