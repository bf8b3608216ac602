//! Whether a container holds a key.

use super::{Form, Id, Run, Type};
use crate::python::Op;

impl Run<'_, '_> {
    pub(super) fn decide_membership(&mut self, container: Id, key: Id) -> Option<bool> {
        let (parts, label) = (self.parts(container), self.node(container).label.clone());
        let has = |run: &mut Self, inner: Id| {
            let test = run.comparison(key, Op::In, inner).0;
            run.decide(test)
        };
        let is_key = |run: &mut Self, other: Id| {
            let (test, sense) = run.comparison(key, Op::Eq, other);
            run.decide(test).map(|holds| holds == sense)
        };
        let either = |one: Option<bool>, other: Option<bool>| match (one, other) {
            (Some(true), _) | (_, Some(true)) => Some(true),
            _ => one.and(other),
        };
        if let Some(elements) = self.elements(container) {
            if let Some(keys) = self.choices_for(key).filter(|keys| keys.len() > 1) {
                return keys
                    .iter()
                    .all(|&key| elements.iter().any(|&other| self.is_constant(other) && self.are_equal(key, other)))
                    .then_some(true);
            }
            let mut answer = Some(false);
            for element in elements {
                answer = either(answer, is_key(self, element));
            }
            return answer;
        }
        match (self.form(container), label.as_str(), parts.as_slice()) {
            (Form::Text, ..) => self.as_text(key).map(|part| label.contains(part)),
            (Form::Stored, _, &[base, ..]) if self.kind(base) == Type::Sequence => None,
            (Form::Stored | Form::Appended, _, &[base, added, ..]) => either(is_key(self, added), has(self, base)),
            (Form::Function, "merged" | "concatenated", &[left, right]) => either(has(self, left), has(self, right)),
            (Form::Function, "copy" | "set", &[base]) => has(self, base),
            (Form::Grown, _, &[base]) => has(self, base).filter(|&holds| holds),
            _ => self.is_implied_key(container, key).then_some(true),
        }
    }

    /// Whether a comparison of sets of keys, shows that the container has the key.
    fn is_implied_key(&mut self, container: Id, key: Id) -> bool {
        let keys_of = |run: &Self, mut id: Id| {
            while run.is(id, Form::Method, "keys")
                || run.is(id, Form::Function, "set")
                || run.is(id, Form::Function, "copy")
            {
                id = run.node(id).parts[0];
            }
            id
        };
        let subsets = self.known().filter_map(|fact| match fact {
            (Form::Truthy, &[rest], false) if self.form(rest) == Form::Arithmetic(Op::Sub) => Some(self.parts(rest)),
            (Form::Truthy, &[test], true) if self.is(test, Form::Function, "subset") => Some(self.parts(test)),
            _ => None,
        });
        let required: Vec<_> =
            subsets.filter(|sides| keys_of(self, sides[1]) == container).map(|sides| keys_of(self, sides[0])).collect();
        required.into_iter().any(|required| {
            self.elements(required)
                .is_some_and(|keys| keys.iter().any(|&other| self.is_constant(other) && self.are_equal(other, key)))
        })
    }
}
