//! Finds the body that a joint or the camera refers to: by its name, or by its index.

use std::collections::HashMap;

use crate::files::json::{Field, Outcome};
use crate::files::spelling::nearest;
use crate::model::Body;

const LONGEST_SUGGESTION: usize = 200;

/// The index of the first body with a name, and of the second if there is one.
type Matches = (usize, Option<usize>);

pub(super) struct Names<'b> {
    bodies: &'b [Body],
    exact: HashMap<&'b str, Matches>,
    lowercase: HashMap<String, Matches>,
}

impl<'b> Names<'b> {
    pub(super) fn new(bodies: &'b [Body]) -> Self {
        let mut exact = HashMap::new();
        let mut lowercase = HashMap::new();
        for (index, body) in bodies.iter().enumerate() {
            let Some(name) = body.name.as_deref() else {
                continue;
            };
            let first = (index, None);
            let again = |matches: &mut Matches| matches.1 = matches.1.or(Some(index));
            exact.entry(name).and_modify(again).or_insert(first);
            let entry = lowercase.entry(name.to_lowercase());
            entry.and_modify(again).or_insert(first);
        }
        Self {
            bodies,
            exact,
            lowercase,
        }
    }

    /// The name of the body at `index`, if no other body has it.
    pub(super) fn unique(&self, index: usize) -> Option<&'b str> {
        let name = self.bodies[index].name.as_deref()?;
        self.exact[name].1.is_none().then_some(name)
    }

    /// A name in another letter case serves where none matches exactly.
    pub(super) fn resolve<'a>(&self, field: Field<'a>) -> Outcome<'a, usize> {
        let Some(name) = field.node.text() else {
            return self.by_index(field);
        };
        let exact = self.exact.get(&*name);
        let refusal = |problem: String| {
            let (key, name) = (field.name, field.node.excerpt());
            Err(field.fault(format!("\"{key}\" names {name}, {problem}")))
        };
        match exact.or_else(|| self.lowercase.get(&name.to_lowercase())) {
            Some(&(index, None)) => Ok(index),
            Some((first, Some(second))) => refusal(format!(
                "which is ambiguous: bodies[{first}] and bodies[{second}] both have that name"
            )),
            None => {
                let known = self.bodies.iter().filter_map(|body| body.name.as_deref());
                let known = known.filter(|known| known.len() <= LONGEST_SUGGESTION);
                let advice = nearest(&name, known)
                    .map_or_else(String::new, |near| format!("; did you mean {near:?}?"));
                refusal(format!("but no body has that name{advice}"))
            }
        }
    }

    fn by_index<'a>(&self, field: Field<'a>) -> Outcome<'a, usize> {
        let count = self.bodies.len();
        let index = field.whole("").ok().filter(|index| *index < count);
        index.ok_or_else(|| field.must_be(&format!("a body's name, or an index below {count}")))
    }
}
