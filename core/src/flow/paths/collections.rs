//! Lists, tuples, sets and dictionaries.

use super::expressions::MAX_ELEMENTS;
use super::run::Flow;
use super::{Form, Id, Run, Type};
use crate::project::Value;
use crate::python::{Expr, ExprKind, Op};

/// A lookup with an unknown key makes one path for each entry, up to this many.
const MAX_ENTRIES_TRIED: usize = 8;

impl<'s> Run<'_, 's> {
    pub(super) fn display(&mut self, label: &str, items: &'s [Expr]) -> Flow {
        let (mut whole, mut pending) = (None, Vec::new());
        for item in items {
            let value = self.eval(item)?;
            match (&item.kind, self.elements(value)) {
                (ExprKind::Starred(_), Some(elements)) if pending.len() < MAX_ELEMENTS => pending.extend(elements),
                (ExprKind::Starred(_), _) => {
                    let before = self.sequence(label, &std::mem::take(&mut pending));
                    let before = whole.map_or(before, |whole| self.concatenated(whole, before));
                    whole = Some(self.concatenated(before, value));
                }
                _ => pending.push(value),
            }
        }
        let rest = self.sequence(label, &pending);
        Ok(whole.map_or(rest, |whole| self.concatenated(whole, rest)))
    }

    pub(super) fn dictionary(&mut self, items: &'s [(Option<Expr>, Expr)]) -> Flow {
        let (mut whole, mut pending) = (None, Vec::new());
        for (key, value) in items {
            if let Some(key) = key {
                pending.extend([self.eval(key)?, self.eval(value)?]);
                continue;
            }
            let (before, spread) = (self.mapping(&std::mem::take(&mut pending)), self.eval(value)?);
            let before = whole.map_or(before, |whole| self.merged(whole, before));
            whole = Some(self.merged(before, spread));
        }
        let rest = self.mapping(&pending);
        Ok(whole.map_or(rest, |whole| self.merged(whole, rest)))
    }

    /// Of keys that are spelt alike, the last counts.
    pub(super) fn mapping(&mut self, entries: &[Id]) -> Id {
        let keys: Vec<_> = entries.iter().step_by(2).map(|&key| self.shared(key)).collect();
        let kept = entries.chunks(2).enumerate().filter(|(index, _)| !keys[index + 1..].contains(&keys[*index]));
        let entries: Vec<_> = kept.flat_map(|(_, entry)| entry).copied().collect();
        self.fresh(Form::Mapping, "", &entries, Type::Mapping)
    }

    pub(super) fn concatenated(&mut self, left: Id, right: Id) -> Id {
        match self.elements(right) {
            Some(more)
                if self.form(left) == Form::Sequence && self.node(left).parts.len() + more.len() <= MAX_ELEMENTS =>
            {
                let label = self.node(left).label.clone();
                self.sequence(&label, &[self.parts(left).to_vec(), more].concat())
            }
            _ => self.fresh(Form::Function, "concatenated", &[left, right], Type::Sequence),
        }
    }

    pub(super) fn merged(&mut self, left: Id, right: Id) -> Id {
        match [left, right].map(|side| self.form(side)) {
            [Form::Mapping, Form::Mapping] => {
                self.mapping(&[self.parts(left).to_vec(), self.parts(right).to_vec()].concat())
            }
            _ => self.fresh(Form::Function, "merged", &[left, right], Type::Mapping),
        }
    }

    /// All that a loop over the container would see, if that is known.
    pub fn elements(&mut self, container: Id) -> Option<Vec<Id>> {
        let parts = self.parts(container);
        let entries = parts.first().filter(|&&inner| self.form(inner) == Form::Mapping).map(|&inner| self.parts(inner));
        match (self.form(container), self.node(container).label.clone().as_str(), entries) {
            (Form::Sequence, ..) => Some(parts.iter().map(|&part| self.current(part)).collect()),
            (Form::Mapping, ..) => Some(parts.iter().step_by(2).copied().collect()),
            (Form::Method, "keys", Some(entries)) => Some(entries.iter().step_by(2).copied().collect()),
            (Form::Method, "values", Some(entries)) => {
                Some(entries.chunks(2).map(|entry| self.current(entry[1])).collect())
            }
            (Form::Method, "items", Some(entries)) => {
                Some(entries.chunks(2).map(|entry| self.sequence("tuple", entry)).collect())
            }
            _ => None,
        }
    }

    pub fn length(&mut self, container: Id) -> Id {
        let (parts, label) = (self.parts(container), self.node(container).label.clone());
        let at_least = |run: &mut Self, floor: Id| run.make(Form::Length, "", &[container, floor], Type::Whole);
        let are_distinct = |run: &Self, step| {
            parts.iter().step_by(step).all(|&key| run.form(key) == Form::Text) || parts.len() <= step
        };
        match (self.form(container), label.as_str(), parts.as_slice()) {
            (Form::Text, ..) => self.whole(label.chars().count() as f64),
            (Form::Sequence, "list" | "tuple", _) => self.whole(parts.len() as f64),
            (Form::Mapping, ..) if are_distinct(self, 2) => self.whole((parts.len() / 2) as f64),
            (Form::Sequence | Form::Mapping, _, []) => self.whole(0.0),
            (Form::Sequence | Form::Mapping, ..) => {
                let one = self.whole(1.0);
                let one = self.shared(one);
                at_least(self, one)
            }
            (Form::Appended, "append", &[base, _]) => {
                let (before, one) = (self.length(base), self.whole(1.0));
                self.arithmetic(Op::Add, before, one)
            }
            (Form::Function, "popped", &[base]) => {
                let (before, one) = (self.length(base), self.whole(1.0));
                self.arithmetic(Op::Sub, before, one)
            }
            (Form::Stored, _, &[base, ..]) if self.kind(base) == Type::Sequence => self.length(base),
            (Form::Stored | Form::Appended | Form::Grown, _, &[base, ..]) => {
                let before = self.length(base);
                let before = self.shared(before);
                at_least(self, before)
            }
            (Form::Made, "", &[source, ..])
            | (Form::Function, "copy" | "enumerate", &[source, ..])
            | (Form::Method, "keys" | "values" | "items", &[source]) => self.length(source),
            (Form::Function, "concatenated", &[left, right]) => {
                let (left, right) = (self.length(left), self.length(right));
                self.arithmetic(Op::Add, left, right)
            }
            (Form::Function, "range", &[start, end]) => {
                let (span, zero) = (self.arithmetic(Op::Sub, end, start), self.whole(0.0));
                self.pure(Form::Function, "max", &[span, zero], Type::Whole)
            }
            (Form::Function, "repeated", &[unit, times]) => {
                let (unit, zero) = (self.length(unit), self.whole(0.0));
                let times = self.pure(Form::Function, "max", &[times, zero], Type::Whole);
                self.arithmetic(Op::Mul, unit, times)
            }
            (Form::Function, "zip", _) => {
                let lengths: Vec<_> = parts.iter().map(|&part| self.length(part)).collect();
                self.pure(Form::Function, "min", &lengths, Type::Whole)
            }
            _ => self.make(Form::Length, "", &[container], Type::Whole),
        }
    }

    /// The one value for this operation on these operands.
    pub(super) fn pure(&mut self, form: Form, label: &str, operands: &[Id], kind: Type) -> Id {
        let operands: Vec<_> =
            operands.iter().map(|&part| if self.is_constant(part) { self.shared(part) } else { part }).collect();
        self.make(form, label, &operands, kind)
    }

    pub(super) fn subscript(&mut self, container: Id, key: Id) -> Flow {
        if self.is(key, Form::Function, "slice") {
            return Ok(self.pure(Form::Method, "slice", &[container, key], self.kind(container)));
        }
        let is_keyed = self.kind(container) == Type::Mapping
            || (self.kind(container) == Type::Unknown && !self.kind(key).is_number());
        if is_keyed && self.expects("KeyError") {
            self.raise_unless(key, Op::In, container, "KeyError")?;
        } else if !is_keyed && self.as_number(key) >= Some(0.0) && self.expects("IndexError") {
            let length = self.length(container);
            self.raise_unless(key, Op::Lt, length, "IndexError")?;
        }
        Ok(self.item(container, key))
    }

    pub(super) fn item(&mut self, container: Id, key: Id) -> Id {
        let parts = self.parts(container);
        let position = |run: &Self, length: usize| {
            let index = run.as_number(key)?;
            Some(if index < 0.0 { index + length as f64 } else { index })
                .filter(|&index| index >= 0.0)
                .map(|index| index as usize)
        };
        let found = match self.form(container) {
            Form::Sequence => position(self, parts.len()).and_then(|index| parts.get(index).copied()),
            Form::Text => {
                let text = self.label(container);
                let letter = position(self, text.chars().count()).and_then(|index| text.chars().nth(index));
                letter.map(|letter| self.text(letter.encode_utf8(&mut [0; 4])))
            }
            Form::Mapping
                if parts.len() <= 2 * MAX_ENTRIES_TRIED
                    || (self.is_constant(key) && self.has_constant_keys(container)) =>
            {
                parts.chunks(2).rev().find(|entry| self.compare(key, Op::Eq, entry[0])).map(|entry| entry[1])
            }
            Form::Stored if self.compare(key, Op::Eq, parts[1]) => Some(parts[2]),
            Form::Stored if self.as_number(key).is_none_or(|index| index >= 0.0) => Some(self.item(parts[0], key)),
            Form::Appended if self.as_number(key) == Some(-1.0) => Some(parts[1]),
            Form::Function if self.label(container) == "merged" => {
                let side = usize::from(self.compare(key, Op::In, parts[1]));
                Some(self.item(parts[side], key))
            }
            Form::Function if self.label(container) == "copy" && self.kind(container) == Type::Mapping => {
                Some(self.item(parts[0], key))
            }
            _ if self.node(container).meaning != Value::Unknown => {
                Some(self.pure(Form::Opaque, "item", &[container, key], Type::Unknown))
            }
            _ => None,
        };
        let kind =
            if self.is(container, Form::Outside, "os.environ") { Type::Text } else { self.element_kind(container) };
        let found = found.unwrap_or_else(|| self.pure(Form::Item, "", &[container, key], kind));
        self.current(found)
    }

    pub(super) fn has_constant_keys(&self, mapping: Id) -> bool {
        self.node(mapping).parts.iter().step_by(2).all(|&key| self.is_constant(key))
    }

    pub(super) fn store_item(&mut self, container: Id, key: Id, value: Id) {
        let mut parts = self.parts(container).to_vec();
        let index = self.as_number(key).filter(|&index| index >= 0.0 && (index as usize) < parts.len());
        let new = match (self.form(container), index) {
            (Form::Mapping, _) if self.is_constant(key) && self.has_constant_keys(container) => {
                self.mapping(&[parts, vec![key, value]].concat())
            }
            (Form::Sequence, Some(index)) => {
                parts[index as usize] = value;
                self.sequence("list", &parts)
            }
            _ if self.node(container).meaning != Value::Unknown => {
                return self.hand_over(container);
            }
            _ => self.fresh(Form::Stored, "", &[container, key, value], self.kind(container)),
        };
        self.alter(container, new);
    }

    /// The methods that read or alter a built-in container. `None` for any other.
    pub(super) fn container_method(&mut self, owner: Id, name: &str, args: &[Id]) -> Option<Id> {
        let (is_list, mut parts) = (self.is(owner, Form::Sequence, "list"), self.parts(owner).to_vec());
        let (new, result) = match (name, args) {
            ("get", &[key, ref default @ ..]) if default.len() <= 1 => {
                return Some(match self.compare(key, Op::In, owner) {
                    true => self.item(owner, key),
                    false => default.first().copied().unwrap_or_else(|| self.none()),
                });
            }
            ("setdefault", &[key, default]) => {
                if !self.compare(key, Op::In, owner) {
                    self.store_item(owner, key, default);
                }
                return Some(self.item(self.current(owner), key));
            }
            ("keys" | "values" | "items", []) => {
                return Some(self.make(Form::Method, name, &[owner], Type::Sequence));
            }
            ("copy", []) => return Some(self.copied(owner, self.kind(owner))),
            ("append", &[element]) if is_list => (self.sequence("list", &[parts, vec![element]].concat()), None),
            ("append" | "add", &[element]) => {
                (self.fresh(Form::Appended, name, &[owner, element], self.kind(owner)), None)
            }
            ("extend", &[more]) => (self.concatenated(owner, more), None),
            ("update", &[more]) if self.kind(owner) == Type::Mapping => (self.merged(owner, more), None),
            ("sort" | "reverse", []) => (self.fresh(Form::Function, "copy", &[owner], Type::Sequence), None),
            ("clear", []) if is_list => (self.sequence("list", &[]), None),
            ("pop", _)
                if is_list && !parts.is_empty() && args.iter().all(|&index| self.as_number(index) == Some(0.0)) =>
            {
                let taken = parts.remove(if args.is_empty() { parts.len() - 1 } else { 0 });
                (self.sequence("list", &parts), Some(taken))
            }
            ("pop" | "popleft", _) if args.iter().all(|&index| self.as_number(index).is_some()) && args.len() <= 1 => {
                (self.fresh(Form::Function, "popped", &[owner], self.kind(owner)), Some(self.opaque(&[owner])))
            }
            ("pop", &[key, default]) => {
                let taken = self.container_method(owner, "get", &[key, default]);
                self.hand_over(owner);
                return taken;
            }
            _ => return None,
        };
        self.alter(owner, new);
        Some(result.unwrap_or_else(|| self.none()))
    }

    /// The same elements in a new container of this kind, perhaps in another order.
    pub(super) fn copied(&mut self, original: Id, kind: Type) -> Id {
        match (self.form(original), kind) {
            (Form::Mapping, Type::Mapping) => self.fresh(Form::Mapping, "", &self.parts(original), kind),
            _ => self.fresh(Form::Function, "copy", &[original], kind),
        }
    }
}
