//! Checks a text's syntax, and says what a person probably meant where it is wrong.

use serde_json::value::RawValue;

use super::node::{Fault, Node, Outcome};

/// The one value that `text` holds.
pub(crate) fn parse(text: &str) -> Outcome<'_, Node<'_>> {
    if text.trim_ascii().is_empty() {
        return Err(Fault::new(&text[..0], "the file is empty"));
    }
    let error = match serde_json::from_str::<&RawValue>(text) {
        Ok(value) => return Ok(Node(value.get())),
        Err(error) => error,
    };
    let lines = text.split_inclusive('\n');
    let line_start: usize = lines.take(error.line() - 1).map(str::len).sum();
    // serde_json calls a file that ends in `1.` or `-` an invalid number, not an early end.
    let cut_in_number = line_start + error.column() >= text.len() && text.ends_with(in_word);
    if error.is_eof() || cut_in_number && error.to_string().starts_with("invalid number") {
        let end = &text[text.trim_ascii_end().len()..];
        let problem = "the file is cut off, or a closing bracket or quote is missing";
        return Err(Fault::new(end, problem));
    }
    let offset = text.floor_char_boundary((line_start + error.column()).saturating_sub(1));
    let rest = &text[text[..offset].trim_end_matches(in_word).len()..];
    let message = error.to_string();
    let message = message.split(" at line ").next().unwrap_or_default();
    Err(Fault::new(rest, explain(message, rest)))
}

fn in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '+' | '-' | '.' | '_')
}

/// `rest` begins at the word that `message` is about.
fn explain(message: &str, rest: &str) -> String {
    let word = &rest[..rest.len() - rest.trim_start_matches(in_word).len()];
    if message.starts_with("control character") {
        return "a line end or a tab is inside quotes; is a closing quote missing?".to_owned();
    }
    if message.contains("escape") {
        return format!("{message}; write a backslash as \\\\");
    }
    if rest.starts_with(['\'', '‘', '’', '“', '”', '„']) {
        return "use straight double quotes (\")".to_owned();
    }
    if rest.starts_with('`') {
        return "remove the ``` lines around the JSON".to_owned();
    }
    if rest.starts_with('#') {
        return "a colour needs quotes, and a comment begins with //".to_owned();
    }
    if message.starts_with("trailing characters") {
        return "there is more text after the last closing bracket".to_owned();
    }
    if message.starts_with("key must be") {
        return "expected a key in double quotes".to_owned();
    }
    let is_json = serde_json::from_str::<&RawValue>(word).is_ok();
    match word.parse::<f64>() {
        _ if is_json || word.is_empty() => message.to_owned(),
        Ok(number) if number.is_finite() => format!("write the number {word:.40} as {number}"),
        Ok(number) => format!("a number must be finite, but this is {number}"),
        Err(_) => format!("`{word:.40}` is not a number, true or false; text needs double quotes"),
    }
}
