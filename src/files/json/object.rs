//! Objects with known keys. Letter case, `_`, `-` and spaces in a key do not matter.

use super::field::Field;
use super::node::{Fault, Node, Outcome};
use crate::files::spelling::{advise, same_word};

/// The known keys of an object, none of which is repeated.
pub(crate) struct Object<'a> {
    node: Node<'a>,
    fields: Vec<Field<'a>>,
}

impl<'a> Field<'a> {
    /// An object that may have the keys in any of these groups.
    pub(crate) fn object(self, keys: &[&[&'static str]]) -> Outcome<'a, Object<'a>> {
        self.check_object()?;
        let node = self.node;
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
        fields.retain(|field| !field.node.is_null());
        Ok(Object { node, fields })
    }
}

impl<'a> Object<'a> {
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
