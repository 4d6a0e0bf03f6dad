//! Reads a value as the type that its key needs.

use std::borrow::Cow;
use std::time::Duration;

use super::node::{Fault, Node, Outcome};
use crate::files::spelling::{advise, same_word};
use crate::graphics::Color;
use crate::math::Vec2;

/// A value, and the name by which messages call it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub name: &'static str,
    pub node: Node<'a>,
}

impl<'a> Node<'a> {
    pub(crate) fn named(self, name: &'static str) -> Field<'a> {
        Field { name, node: self }
    }

    /// Looks for a key near the start of what may be an object, whatever else is wrong with it.
    pub(crate) fn peek(self, name: &'static str) -> Option<Field<'a>> {
        let mut found = None;
        let mut keys_left = 0..256;
        // A fault only ends the search.
        let _ = self.each_entry(|key, value| {
            if key.text().is_some_and(|key| same_word(name, &key)) {
                found = Some(value.named(name));
            }
            let goes_on = found.is_none() && keys_left.next().is_some();
            goes_on.then_some(()).ok_or_else(|| key.fault(""))
        });
        found
    }
}

impl<'a> Field<'a> {
    pub(crate) fn fault(self, problem: impl ToString) -> Fault<'a> {
        self.node.fault(problem)
    }

    pub(crate) fn must_be(self, expected: &str) -> Fault<'a> {
        let (name, found) = (self.name, self.node.excerpt());
        self.fault(format!("{name} must be {expected}, but is {found}"))
    }

    /// Read from its digits, so that it is rounded once.
    pub(crate) fn number(self) -> Outcome<'a, f32> {
        match self.node.0.parse::<f32>() {
            Ok(number) if number.is_finite() => Ok(number),
            Ok(_) => Err(self.must_be("a finite number within range")),
            Err(_) => Err(self.not_a_number()),
        }
    }

    pub(crate) fn wide_number(self) -> Outcome<'a, f64> {
        self.node.0.parse().map_err(|_| self.not_a_number())
    }

    pub(crate) fn seconds(self) -> Outcome<'a, Duration> {
        Duration::try_from_secs_f64(self.wide_number()?)
            .map_err(|_| self.must_be("a number of seconds, not negative and within range"))
    }

    /// `1.0` is whole too.
    pub(crate) fn whole<T: TryFrom<i128>>(self, expected: &str) -> Outcome<'a, T> {
        let digits = self.node.0;
        let exact = digits.strip_suffix(".0").unwrap_or(digits).parse().ok();
        let value = exact.or_else(|| {
            let number: f64 = digits.parse().ok()?;
            (number.fract() == 0.0).then_some(number as i128)
        });
        value
            .and_then(|value| T::try_from(value).ok())
            .ok_or_else(|| self.must_be(expected))
    }

    pub(crate) fn flag(self) -> Outcome<'a, bool> {
        let flag = self.node.0.parse();
        flag.map_err(|_| self.must_be("true or false, without quotes"))
    }

    pub(crate) fn text(self) -> Outcome<'a, Cow<'a, str>> {
        let text = self.node.text();
        text.ok_or_else(|| self.must_be("text in quotes"))
    }

    pub(crate) fn color(self) -> Outcome<'a, Color> {
        let color = self.node.text().and_then(|text| text.trim().parse().ok());
        color.ok_or_else(|| self.must_be("\"#rgb\", \"#rrggbb\" or \"#rrggbbaa\""))
    }

    /// The value that goes with the word that is written.
    pub(crate) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Outcome<'a, T> {
        let written = self.text()?;
        let found = choices.iter().find(|(word, _)| same_word(word, &written));
        found.map(|(_, value)| *value).ok_or_else(|| {
            let advice = advise(&written, choices.iter().map(|(word, _)| *word));
            let (name, found) = (self.name, self.node.excerpt());
            self.fault(format!("unknown {name} {found}; {advice}"))
        })
    }

    pub(crate) fn vector(self) -> Outcome<'a, Vec2> {
        self.pair("[x, y]", Self::number).map(Vec2::from)
    }

    /// A list of exactly two values. `form` shows it in the message.
    pub(crate) fn pair<T>(
        self,
        form: &str,
        read: impl Fn(Self) -> Outcome<'a, T>,
    ) -> Outcome<'a, [T; 2]> {
        let [first, second] = self.node.pair().ok_or_else(|| self.must_be(form))?;
        if [first, second].iter().any(|part| {
            !part
                .0
                .starts_with(|first: char| matches!(first, '0'..='9' | '-' | '['))
        }) {
            return Err(self.must_be(&format!("{form} in numbers")));
        }
        Ok([read(self.with(first))?, read(self.with(second))?])
    }

    /// Reads each item of a list in turn.
    pub(crate) fn each(self, mut read: impl FnMut(Self) -> Outcome<'a, ()>) -> Outcome<'a, ()> {
        if !self.node.is_list() {
            return Err(self.must_be("a list in [ ]"));
        }
        self.node.each_item(|item| read(self.with(item)))
    }

    /// Reads each entry of an object whose keys are free, as its key and any JSON.
    pub(crate) fn each_entry(
        self,
        mut read: impl FnMut(&str, serde_json::Value) -> Result<(), String>,
    ) -> Outcome<'a, ()> {
        self.check_object()?;
        self.node.each_entry(|key, value| {
            let json = serde_json::from_str(value.0).map_err(|why| value.fault(why))?;
            read(&key.text().unwrap_or_default(), json).map_err(|why| key.fault(why))
        })
    }

    /// The items of a list, which are not read yet.
    pub(crate) fn list(self, limit: usize) -> Outcome<'a, Vec<Node<'a>>> {
        let mut items = Vec::new();
        self.each(|item| {
            if items.len() == limit {
                let name = self.name;
                return Err(item.fault(format!("there are more {name} than the limit of {limit}")));
            }
            items.push(item.node);
            Ok(())
        })?;
        Ok(items)
    }

    pub(super) fn check_object(self) -> Outcome<'a, ()> {
        if !self.node.is_object() {
            return Err(self.must_be("an object in { }"));
        }
        Ok(())
    }

    fn with(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    fn not_a_number(self) -> Fault<'a> {
        match self.node.text() {
            Some(_) => self.must_be("a number, without quotes"),
            None => self.must_be("a number"),
        }
    }
}
