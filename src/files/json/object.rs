//! Objects with known keys. Letter case, `_`, `-` and spaces in a key do not matter.

use super::{Fault, Node, Outcome};

/// An object in which every key is known, and none is repeated.
pub(crate) struct Object<'a> {
    node: Node<'a>,
    fields: Vec<Field<'a>>,
}

/// A value, and the name by which messages call it.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub name: &'static str,
    pub node: Node<'a>,
}

impl<'a> Object<'a> {
    pub(super) fn new(node: Node<'a>, keys: &[&[&'static str]]) -> Outcome<'a, Self> {
        let known = keys.iter().flat_map(|group| group.iter().copied());
        let mut fields: Vec<Field<'a>> = Vec::new();
        node.each_entry(|key, value| {
            let written = key.text().unwrap_or_default();
            let Some(name) = known.clone().find(|name| same_word(name, &written)) else {
                let advice = advise(&written, known.clone());
                return Err(key.fault(format!("unknown key {}; {advice}", key.excerpt())));
            };
            if fields.iter().any(|field| field.name == name) {
                return Err(key.fault(format!("the key \"{name}\" is given twice")));
            }
            fields.push(Field { name, node: value });
            Ok(())
        })?;
        fields.retain(|field| field.node.0 != "null");
        Ok(Self { node, fields })
    }

    /// A key whose value is `null` counts as absent.
    pub(crate) fn get(&self, name: &str) -> Option<Field<'a>> {
        self.fields.iter().find(|field| field.name == name).copied()
    }

    pub(crate) fn require(&self, name: &str) -> Outcome<'a, Field<'a>> {
        self.get(name)
            .ok_or_else(|| self.fault(format!("the key \"{name}\" is missing")))
    }

    /// Reads the value of `name`, or gives `default` where there is none.
    pub(crate) fn read_or<T>(
        &self,
        name: &str,
        read: impl FnOnce(Field<'a>) -> Outcome<'a, T>,
        default: T,
    ) -> Outcome<'a, T> {
        self.get(name).map_or(Ok(default), read)
    }

    pub(crate) fn fields(&self) -> &[Field<'a>] {
        &self.fields
    }

    pub(crate) fn fault(&self, problem: impl ToString) -> Fault<'a> {
        self.node.fault(problem)
    }
}

pub(crate) fn same_word(a: &str, b: &str) -> bool {
    fn letters(word: &str) -> impl Iterator<Item = u8> {
        word.bytes()
            .filter(|byte| !matches!(byte, b'_' | b'-' | b' '))
            .map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}

/// The one of `known` that `written` is most like, unless all are far from it.
pub(crate) fn nearest<'k>(written: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    // Comparing costs the product of the lengths.
    let short = |word: &str| word[..word.floor_char_boundary(24)].to_lowercase();
    let written = short(written);
    known
        .map(|word| (strsim::jaro_winkler(&written, &short(word)), word))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, word)| word)
}

pub(super) fn advise<'k>(written: &str, known: impl Iterator<Item = &'k str> + Clone) -> String {
    match nearest(written, known.clone()) {
        Some(word) => format!("did you mean \"{word}\"?"),
        None => format!("expected one of: {}", known.collect::<Vec<_>>().join(", ")),
    }
}
