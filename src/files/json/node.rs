//! A value as a slice of the text, and an error that points into it.
//!
//! No tree is built, so memory follows what is accepted and not what the file holds.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer as _;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

pub(crate) type Outcome<'a, T> = Result<T, Fault<'a>>;

/// What is wrong, and the slice of the text at which it is.
pub(crate) struct Fault<'a> {
    pub(super) at: &'a str,
    pub(super) problem: String,
}

impl<'a> Fault<'a> {
    pub(super) fn new(at: &'a str, problem: impl ToString) -> Self {
        let problem = problem.to_string();
        Self { at, problem }
    }

    /// Says what the faulty value is a part of.
    pub(crate) fn within(self, owner: impl fmt::Display) -> Self {
        Self::new(self.at, format!("{owner}: {}", self.problem))
    }
}

/// The text of one value, whose syntax is known to be right.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(pub(super) &'a str);

impl<'a> Node<'a> {
    pub(crate) fn fault(self, problem: impl ToString) -> Fault<'a> {
        Fault::new(self.0, problem)
    }

    pub(crate) fn text(self) -> Option<Cow<'a, str>> {
        let inside = self.0.strip_prefix('"')?.strip_suffix('"')?;
        if inside.contains('\\') {
            return serde_json::from_str(self.0).ok().map(Cow::Owned);
        }
        Some(Cow::Borrowed(inside))
    }

    /// As it is written.
    pub(crate) fn raw(self) -> &'a str {
        self.0
    }

    pub(crate) fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub(crate) fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub(crate) fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// Its beginning, on one line.
    pub(crate) fn excerpt(self) -> String {
        let shown = &self.0[..self.0.floor_char_boundary(48)];
        let words: Vec<&str> = shown.split_ascii_whitespace().collect();
        let more = if shown == self.0 { "" } else { "..." };
        words.join(" ") + more
    }

    pub(super) fn pair(self) -> Option<[Self; 2]> {
        let pair: [&RawValue; 2] = serde_json::from_str(self.0).ok()?;
        Some(pair.map(|value| Node(value.get())))
    }

    pub(crate) fn each_item(
        self,
        mut visit: impl FnMut(Self) -> Outcome<'a, ()>,
    ) -> Outcome<'a, ()> {
        self.each_child(&mut |_, item| visit(item))
    }

    pub(crate) fn each_entry(
        self,
        mut visit: impl FnMut(Self, Self) -> Outcome<'a, ()>,
    ) -> Outcome<'a, ()> {
        self.each_child(&mut |key, value| key.map_or(Ok(()), |key| visit(key, value)))
    }

    fn each_child(self, visit: &mut Visit<'a, '_>) -> Outcome<'a, ()> {
        let mut visitor = ChildVisitor { visit, fault: None };
        let visited = serde_json::Deserializer::from_str(self.0).deserialize_any(&mut visitor);
        visited.map_err(|error| visitor.fault.unwrap_or_else(|| self.fault(error)))
    }
}

/// Takes each value of a list or an object, with its key if it has one.
type Visit<'a, 'v> = dyn FnMut(Option<Node<'a>>, Node<'a>) -> Outcome<'a, ()> + 'v;

/// Carries a fault past serde, whose errors cannot hold one.
struct ChildVisitor<'a, 'v, 'r> {
    visit: &'r mut Visit<'a, 'v>,
    fault: Option<Fault<'a>>,
}

impl<'a> ChildVisitor<'a, '_, '_> {
    fn child<E: de::Error>(
        &mut self,
        key: Option<&'a RawValue>,
        value: &'a RawValue,
    ) -> Result<(), E> {
        (self.visit)(key.map(|key| Node(key.get())), Node(value.get())).map_err(|fault| {
            self.fault = Some(fault);
            E::custom("stopped")
        })
    }
}

impl<'a> Visitor<'a> for &mut ChildVisitor<'a, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.child(None, item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.child(Some(key), value)?;
        }
        Ok(())
    }
}
