//! Objects that another program wrote, of which only some keys are read.

use std::borrow::Cow;

use super::field::Field;
use super::node::{Fault, Node, Outcome};
use crate::files::spelling::{is_slip, same_word};

/// Far more than any format gives one object. Looking up a key costs their number.
const MAX_KEYS: usize = 1024;

/// An object whose unknown keys are passed over. Letter case, `_`, `-` and spaces in a key do not
/// matter, except for a leading `_`: LDtk has both `type` and `__type`.
pub(crate) struct Entries<'a> {
    node: Node<'a>,
    entries: Vec<(Cow<'a, str>, Node<'a>)>,
}

impl<'a> Field<'a> {
    pub(crate) fn entries(self) -> Outcome<'a, Entries<'a>> {
        self.check_object()?;
        let (node, mut entries) = (self.node, Vec::new());
        node.each_entry(|key, value| {
            if entries.len() == MAX_KEYS {
                return Err(key.fault(format!("an object is past the limit of {MAX_KEYS} keys")));
            }
            entries.push((key.text().unwrap_or_default(), value));
            Ok(())
        })?;
        Ok(Entries { node, entries })
    }
}

impl<'a> Entries<'a> {
    /// A key whose value is `null` counts as absent. One that is given twice, or misspelt, is refused.
    pub(crate) fn get(&self, name: &'static str) -> Outcome<'a, Option<Field<'a>>> {
        let entries = self.entries.iter();
        let found = entries.filter(|(key, _)| same_key(key, name));
        let mut values = found.map(|(_, value)| value.named(name));
        match (values.next(), values.next()) {
            (_, Some(second)) => Err(second.fault(format!("the key \"{name}\" is given twice"))),
            (Some(only), None) => Ok(Some(only).filter(|field| !field.node.is_null())),
            (None, None) => self.refuse_slip(name).map(|()| None),
        }
    }

    fn refuse_slip(&self, missing: &str) -> Outcome<'a, ()> {
        // `worldX` is no slip for `worldY`.
        let stem = missing.strip_suffix(['X', 'Y']);
        let is_twin = |key: &str| stem.is_some() && key.strip_suffix(['X', 'Y']) == stem;
        let mut entries = self.entries.iter();
        match entries.find(|(key, _)| is_slip(key, missing) && !is_twin(key)) {
            Some((key, value)) => Err(value.fault(format!(
                "unknown key \"{key}\"; did you mean \"{missing}\"?"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn require(&self, name: &'static str) -> Outcome<'a, Field<'a>> {
        let missing = || self.fault(format!("the key \"{name}\" is missing"));
        self.get(name)?.ok_or_else(missing)
    }

    /// Reads the value of `name`, if there is one.
    pub(crate) fn read<T>(
        &self,
        name: &'static str,
        read: impl FnOnce(Field<'a>) -> Outcome<'a, T>,
    ) -> Outcome<'a, Option<T>> {
        self.get(name)?.map(read).transpose()
    }

    /// The text of `name`, which is empty if there is none.
    pub(crate) fn text(&self, name: &'static str) -> Outcome<'a, Cow<'a, str>> {
        Ok(self.read(name, Field::text)?.unwrap_or_default())
    }

    /// Reads each object in the list `name`, if there is one.
    pub(crate) fn each(
        &self,
        name: &'static str,
        mut read: impl FnMut(Self) -> Outcome<'a, ()>,
    ) -> Outcome<'a, ()> {
        self.read(name, |list| list.each(|item| read(item.entries()?)))?;
        Ok(())
    }

    pub(crate) fn fault(&self, problem: impl ToString) -> Fault<'a> {
        self.node.fault(problem)
    }

    /// Gives the error of `result` this object's place.
    pub(crate) fn check<T>(&self, result: Result<T, String>) -> Outcome<'a, T> {
        result.map_err(|problem| self.fault(problem))
    }
}

fn same_key(written: &str, name: &str) -> bool {
    same_word(written, name) && written.trim_start().starts_with('_') == name.starts_with('_')
}

#[cfg(test)]
mod tests {
    use crate::files::json;

    #[test]
    fn a_key_is_found_however_it_is_spelled_but_for_a_leading_underscore() {
        let text = r#"{"Source_Size": "a", "type": "b", "__type": "c", "unknown": 1}"#;
        let found = json::read(text.to_owned(), |root| {
            let object = root.named("an object").entries()?;
            let keys = ["sourceSize", "type", "__type", "__sourceSize"].into_iter();
            keys.map(|key| Ok(object.text(key)?.into_owned())).collect()
        });
        assert_eq!(found, Ok(["a", "b", "c", ""].map(String::from).to_vec()));
    }
}
