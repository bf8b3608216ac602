//! What the tests on a path have shown, and what follows from that.

use super::run::{Flow, Jump};
use super::{Exception, Form, Id, Run, Type};
use crate::flow::Origin;
use crate::project::Value;
use crate::python::Op;

#[derive(Debug, Clone, Copy)]
pub struct Fact {
    pub test: Id,
    pub holds: bool,
    pub origin: Origin,
}

/// A test, and the way that it comes out.
pub type Claim = (Id, bool);

impl Run<'_, '_> {
    pub(super) fn is_true(&mut self, value: Id) -> bool {
        let claim = self.truth(value);
        self.settle(claim)
    }

    pub(super) fn compare(&mut self, left: Id, op: Op, right: Id) -> bool {
        let claim = self.comparison(left, op, right);
        self.settle(claim)
    }

    /// Ends the path unless the comparison can hold, and takes it that it does.
    pub(super) fn require(&mut self, left: Id, op: Op, right: Id) -> Flow<()> {
        let (test, holds) = self.comparison(left, op, right);
        if self.decide(test) == Some(!holds) {
            return Err(Jump::Stop);
        }
        self.facts.push(Fact { test, holds, origin: self.here });
        Ok(())
    }

    pub(super) fn raise_unless(&mut self, left: Id, op: Op, right: Id, exception: &str) -> Flow<()> {
        if self.compare(left, op, right) { Ok(()) } else { Err(Jump::Raise(Exception::external(exception))) }
    }

    fn settle(&mut self, (test, sense): Claim) -> bool {
        let known = self.decide(test);
        let holds = known.unwrap_or_else(|| (self.choose(2) == 0) == sense);
        if known.is_none() {
            self.facts.push(Fact { test, holds, origin: self.here });
        }
        holds == sense
    }

    pub fn truth(&mut self, value: Id) -> Claim {
        if self.form(value) == Form::Number || self.is_open(value) {
            return (self.make(Form::Truthy, "", &[value], Type::Unknown), true);
        }
        let zero = self.whole(0.0);
        match self.kind(value) {
            Type::Whole | Type::Number => self.comparison(value, Op::NotEq, zero),
            Type::Unknown => (self.make(Form::Truthy, "", &[value], Type::Unknown), true),
            _ => {
                let length = self.length(value);
                self.comparison(zero, Op::Lt, length)
            }
        }
    }

    pub fn noneness(&mut self, value: Id) -> Claim {
        (self.make(Form::IsNone, "", &[self.core(value)], Type::Unknown), true)
    }

    pub fn comparison(&mut self, left: Id, op: Op, right: Id) -> Claim {
        let (a, b) = (self.shared(left), self.shared(right));
        let sense = !matches!(op, Op::NotEq | Op::IsNot | Op::NotIn | Op::LtEq | Op::GtEq);
        let is_empty = |run: &Self, id| {
            run.as_text(id) == Some("")
                || (matches!(run.form(id), Form::Sequence | Form::Mapping) && run.node(id).parts.is_empty())
        };
        let is_set = |id| {
            self.is(id, Form::Sequence, "set")
                || self.is(id, Form::Function, "set")
                || self.is(id, Form::Method, "keys")
        };
        let (form, parts) = match op {
            // Sets are ordered only in part.
            Op::Lt | Op::Gt | Op::LtEq | Op::GtEq if is_set(a) || is_set(b) => {
                let sides = if matches!(op, Op::Lt | Op::LtEq) { [left, right] } else { [right, left] };
                let subset =
                    self.make(Form::Function, if sense { "proper subset" } else { "subset" }, &sides, Type::Unknown);
                return self.truth(subset);
            }
            Op::Lt | Op::GtEq => (Form::Less, [a, b]),
            Op::Gt | Op::LtEq => (Form::Less, [b, a]),
            Op::In | Op::NotIn if self.is(right, Form::Method, "keys") => {
                (Form::Contains, [self.node(right).parts[0], a])
            }
            Op::In | Op::NotIn => (Form::Contains, [right, a]),
            _ if self.form(b) == Form::None => return (self.noneness(a).0, sense),
            _ if self.form(a) == Form::None => return (self.noneness(b).0, sense),
            Op::Is | Op::IsNot
                if a != b && !(self.is_constant(a) && self.is_constant(b)) && self.form(b) != Form::Member =>
            {
                let same = self.make(Form::Function, "is", &[a, b], Type::Unknown);
                return (self.truth(same).0, sense);
            }
            Op::Eq | Op::NotEq if is_empty(self, right) && !self.is_constant(left) => {
                let (length, zero) = (self.length(left), self.whole(0.0));
                return self.comparison(length, op, zero);
            }
            _ => (Form::Equal, [a.min(b), a.max(b)]),
        };
        (self.make(form, "", &parts, Type::Unknown), sense)
    }

    /// Whether the value could be anything at all, `None` included.
    pub fn is_open(&self, value: Id) -> bool {
        let value = self.core(value);
        match self.form(value) {
            Form::Input | Form::Opaque | Form::Attribute => true,
            // A library's variable, such as a Django setting.
            Form::Named => !self.label(value).is_empty(),
            Form::Outside | Form::Item | Form::Element => self.kind(value) == Type::Unknown,
            _ => false,
        }
    }

    pub fn fact(&self, test: Id) -> Option<bool> {
        self.facts.iter().find(|fact| fact.test == test).map(|fact| fact.holds)
    }

    /// Each fact's form, the parts of its test, and how that came out.
    pub fn known(&self) -> impl Iterator<Item = (Form, &[Id], bool)> {
        self.facts.iter().map(|fact| (self.form(fact.test), self.node(fact.test).parts.as_slice(), fact.holds))
    }

    pub(super) fn decide(&mut self, test: Id) -> Option<bool> {
        if let Some(holds) = self.fact(test) {
            return Some(holds);
        }
        match (self.form(test), self.parts(test).as_slice()) {
            (Form::Truthy, &[value]) => self.decide_truth(value),
            (Form::IsNone, &[value]) => self.decide_none(value),
            (Form::Contains, &[container, key]) => self.decide_membership(container, key),
            (Form::Equal, &[a, b]) if a == b => Some(true),
            (Form::Equal, &[a, b]) if let Some(holds) = self.agree(a, b) => Some(holds),
            (Form::Equal, &[a, b])
                if [a, b].iter().any(|&side| matches!(self.form(side), Form::Text | Form::Member)) =>
            {
                None
            }
            _ => self.decide_order(test),
        }
    }

    fn decide_truth(&mut self, value: Id) -> Option<bool> {
        let none = self.noneness(value).0;
        match self.form(value) {
            Form::Number => Some(self.as_number(value) != Some(0.0)),
            Form::None => Some(false),
            Form::Named if self.label(value).is_empty() => Some(true),
            Form::Function if self.label(value) == "match" => Some(true),
            Form::Instance if self.is_plain_object(value) => Some(true),
            _ => (self.fact(none) == Some(true)).then_some(false),
        }
    }

    fn is_plain_object(&self, value: Id) -> bool {
        let Value::Instance(typed) = self.node(value).meaning else {
            return false;
        };
        let info = self.project.class(typed.class);
        info.externals().all(|base| base.starts_with("pydantic"))
            && info
                .lineage()
                .all(|class| ["__bool__", "__len__"].iter().all(|hook| self.project.class(class).own(hook).is_none()))
    }

    fn decide_none(&mut self, value: Id) -> Option<bool> {
        if !self.is_open(value) {
            return Some(self.form(value) == Form::None);
        }
        let is_it = |id: Id| self.core(id) == value;
        let is_excluded = self.known().any(|fact| match fact {
            (Form::Truthy, &[tested], true) if self.is(tested, Form::Function, "isinstance") => {
                is_it(self.node(tested).parts[0])
            }
            (Form::Truthy, &[tested], true) => is_it(tested),
            _ => false,
        });
        let choices = self.choices_for(value).or_else(|| self.held_values(value));
        (is_excluded
            || choices.is_some_and(|choices| {
                choices.iter().all(|&choice| !self.is_open(choice) && self.form(choice) != Form::None)
            }))
        .then_some(false)
    }

    /// For an element that another function picked out, the test that read one of its attributes or items, which `None`
    /// would fail.
    pub fn was_dereferenced(&self, value: Id) -> Option<Origin> {
        let is_part = |id: Id| {
            (self.form(id) == Form::Item && self.node(id).parts[0] == value)
                || self.fields.iter().any(|((owner, _), (field, _))| (*owner, self.core(*field)) == (value, id))
        };
        let reads_it = |fact: &&Fact| self.node(fact.test).parts.iter().any(|&part| is_part(part));
        let here = self.frame().function;
        let is_elsewhere = |origin: &Origin| {
            here.is_some_and(|here| here.module != origin.module || !here.def.span.contains(origin.span))
        };
        self.facts
            .iter()
            .find(reads_it)
            .filter(|_| self.form(value) == Form::Element)
            .map(|fact| fact.origin)
            .filter(is_elsewhere)
    }

    /// For something taken from a container whose contents are known: all that it may be.
    pub fn held_values(&mut self, value: Id) -> Option<Vec<Id>> {
        let container = *self.node(value).parts.first()?;
        match (self.form(value), self.form(container)) {
            (Form::Item, Form::Mapping) => {
                Some(self.parts(container).chunks(2).map(|entry| self.current(entry[1])).collect())
            }
            (Form::Item | Form::Element, _) => self.elements(container),
            _ => None,
        }
    }

    /// The constants of which the value is known to be one.
    pub fn choices_for(&mut self, value: Id) -> Option<Vec<Id>> {
        if self.is_constant(value) {
            return Some(vec![value]);
        }
        let value = self.core(value);
        let (mut choices, mut excluded): (Option<Vec<Id>>, _) = (None, Vec::new());
        for fact in self.facts.clone() {
            let listed = match (self.form(fact.test), self.parts(fact.test).as_slice()) {
                (Form::Equal, &[one, other] | &[other, one]) if one == value => Some(vec![other]),
                (Form::Contains, &[container, key]) if key == value => self.elements(container),
                _ => None,
            };
            match listed.filter(|listed| listed.iter().all(|&choice| self.is_constant(choice))) {
                Some(listed) if !fact.holds => excluded.extend(listed),
                Some(listed) if choices.as_ref().is_none_or(|choices| listed.len() < choices.len()) => {
                    choices = Some(listed)
                }
                _ => {}
            }
        }
        choices.map(|choices| {
            choices.into_iter().filter(|&choice| !excluded.iter().any(|&other| self.are_equal(choice, other))).collect()
        })
    }

    pub(super) fn are_equal(&self, one: Id, other: Id) -> bool {
        match self.as_number(one) {
            Some(number) => self.as_number(other) == Some(number),
            None => self.is(one, self.form(other), self.label(other)),
        }
    }

    /// Whether two values are equal, going by the constants that each may be.
    fn agree(&mut self, one: Id, other: Id) -> Option<bool> {
        let (ones, others) = (self.choices_for(one)?, self.choices_for(other)?);
        // A member of a `StrEnum` or an `IntEnum` equals its value.
        let is_member = |&id: &Id| self.form(id) == Form::Member;
        if ones.iter().any(is_member) != others.iter().any(is_member) {
            return None;
        }
        match ones.iter().any(|&one| others.iter().any(|&other| self.are_equal(one, other))) {
            true => (ones.len() == 1 && others.len() == 1).then_some(true),
            false => Some(false),
        }
    }
}
