//! What the facts, and the meaning of each operation, say about numbers and lengths.

use super::inequalities::{Cases, Inequality, Sum, may_hold};
use super::{Form, Id, Run, Type};
use crate::python::Op;

/// More unknowns than this are left unexplained, which can only lose a proof.
const MAX_UNKNOWNS: usize = 14;

impl Run<'_, '_> {
    /// Decides `Less` or `Equal`.
    pub(super) fn decide_order(&mut self, test: Id) -> Option<bool> {
        let ways = [self.meaning(test, true).pop()?, self.meaning(test, false).pop()?];
        let mut unknowns: Vec<Id> = Vec::new();
        let add_unknowns = |unknowns: &mut Vec<Id>, cases: &Cases| {
            for unknown in unknowns_of(cases) {
                if !unknowns.contains(&unknown) {
                    unknowns.push(unknown);
                }
            }
        };
        add_unknowns(&mut unknowns, &ways[0]);
        let facts = if unknowns.is_empty() { Vec::new() } else { self.facts.clone() };
        let mut unused: Vec<Cases> = facts.iter().flat_map(|fact| self.meaning(fact.test, fact.holds)).collect();
        // A fact about `abs(x)` or `len(x.strip())` bears on `x` only through the laws of that operation.
        let sources: Vec<_> = unknowns.iter().flat_map(|&unknown| self.sources(unknown)).collect();
        for cases in &unused {
            let is_derived = |unknown| {
                let operand = self.node(unknown).parts.first().map(|&operand| self.form(operand));
                (matches!(self.form(unknown), Form::Function | Form::Arithmetic(_))
                    || matches!(operand, Some(Form::Method | Form::Function)))
                    && self.sources(unknown).iter().any(|source| sources.contains(source))
            };
            if unknowns_of(cases).any(is_derived) {
                add_unknowns(&mut unknowns, cases);
            }
        }
        let mut system = Vec::new();
        let mut next = 0;
        while let Some(&unknown) = unknowns.get(next).filter(|_| next < MAX_UNKNOWNS) {
            let known = system.len();
            system.extend(self.laws(unknown));
            system.extend(unused.extract_if(.., |cases| unknowns_of(cases).any(|other| other == unknown)));
            system[known..].iter().for_each(|cases| add_unknowns(&mut unknowns, cases));
            next += 1;
        }
        self.survey.spend(system.len());
        let is_whole = |unknown| self.kind(unknown) == Type::Whole;
        let is_possible = |way| may_hold(std::iter::once(way).chain(&system).collect(), &is_whole);
        if is_possible(&ways[0]) { (!is_possible(&ways[1])).then_some(true) } else { Some(false) }
    }

    /// What it means for numbers that a test came out this way.
    fn meaning(&mut self, test: Id, holds: bool) -> Vec<Cases> {
        let (zero, one) = (Sum::fixed(0.0), Sum::fixed(1.0));
        let only = |inequality| vec![vec![inequality]];
        match (self.form(test), self.parts(test).as_slice(), holds) {
            (Form::Less, &[a, b], true) => vec![only(self.sum(b).above(&self.sum(a)))],
            (Form::Less, &[a, b], false) => vec![only(self.sum(a).at_least(&self.sum(b)))],
            (Form::Equal, &[a, b] | &[b, a], true) if self.form(b) == Form::Text => {
                vec![vec![self.size(a).equals(&self.size(b))]]
            }
            (Form::Equal, &[a, b], true) => vec![vec![self.sum(a).equals(&self.sum(b))]],
            (Form::Equal, &[a, b], false) => vec![self.sum(a).differs(&self.sum(b))],
            (Form::Truthy, &[call], true) if self.form(call) == Form::Method && self.kind(call) == Type::Unknown => {
                match (self.label(call), self.parts(call).as_slice()) {
                    ("startswith" | "endswith", &[text, part]) if self.kind(part) == Type::Text => {
                        vec![only(self.size(text).at_least(&self.size(part)))]
                    }
                    ("isdigit" | "isalpha" | "isalnum" | "isdecimal" | "isidentifier", &[text]) => {
                        vec![only(self.size(text).at_least(&one))]
                    }
                    _ => Vec::new(),
                }
            }
            (Form::Truthy, &[value], true) => {
                vec![self.sum(value).differs(&zero), only(self.size(value).at_least(&one))]
            }
            (Form::Truthy, &[value], false) => vec![only(zero.at_least(&self.size(value)))],
            (Form::Contains, &[container, key], true) => {
                let mut laws = Vec::new();
                if self.kind(key) != Type::Text
                    || self.as_text(key).is_some_and(|text| !text.is_empty())
                    || self.form(key) == Form::Element
                {
                    laws.push(only(self.size(container).at_least(&one)));
                }
                if let ("range", &[start, end]) = (self.label(container), self.parts(container).as_slice()) {
                    laws.push(vec![vec![
                        self.sum(key).at_least(&self.sum(start)),
                        self.sum(end).above(&self.sum(key)),
                    ]]);
                }
                laws
            }
            (Form::Contains, &[container, key], false) => {
                let elements = self.elements(container).unwrap_or_default();
                let numbers = elements.iter().filter_map(|&element| self.as_number(element)).take(4);
                numbers.map(|number| self.sum(key).differs(&Sum::fixed(number))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn size(&mut self, container: Id) -> Sum {
        let length = self.length(container);
        self.sum(length)
    }

    fn sum(&self, value: Id) -> Sum {
        self.sum_within(value, 6)
    }

    fn sum_within(&self, value: Id, depth: u32) -> Sum {
        let value = self.core(value);
        let (Form::Arithmetic(op), &[left, right], 1..) = (self.form(value), self.node(value).parts.as_slice(), depth)
        else {
            return self.as_number(value).map_or_else(|| Sum::of(value), Sum::fixed);
        };
        let part = |part| self.sum_within(part, depth - 1);
        match (op, self.as_number(left), self.as_number(right)) {
            (Op::Add, ..) => part(left).plus(&part(right), 1.0),
            (Op::Sub, ..) => part(left).plus(&part(right), -1.0),
            (Op::Mul, Some(factor), _) => part(right).times(factor),
            (Op::Mul, _, Some(factor)) => part(left).times(factor),
            (Op::Div, _, Some(divisor)) if divisor != 0.0 => part(left).times(1.0 / divisor),
            _ => Sum::of(value),
        }
    }

    /// What holds of an unknown by the way that it is made.
    fn laws(&mut self, unknown: Id) -> Vec<Cases> {
        let (it, zero, one) = (Sum::of(unknown), Sum::fixed(0.0), Sum::fixed(1.0));
        let (parts, label) = (self.parts(unknown), self.node(unknown).label.clone());
        let sums: Vec<_> = parts.iter().map(|&part| self.sum(part)).collect();
        let signs = |sum: &Sum| [vec![sum.above(&zero)], vec![zero.above(sum)], sum.equals(&zero)];
        let all = |groups: &[&[Inequality]]| groups.concat();
        let law = match (self.form(unknown), label.as_str(), sums.as_slice()) {
            (Form::Length, ..) => return self.laws_of_length(unknown),
            (Form::Grown, _, [before]) if self.kind(unknown).is_number() => {
                vec![vec![it.at_least(before)]]
            }
            (Form::Arithmetic(Op::Mul | Op::Div), _, [a, b]) => {
                let ([a_up, a_down, a_zero], [b_up, b_down, b_zero], [up, down, nothing]) =
                    (signs(a), signs(b), signs(&it));
                vec![
                    all(&[&a_up, &b_up, &up]),
                    all(&[&a_down, &b_down, &up]),
                    all(&[&a_up, &b_down, &down]),
                    all(&[&a_down, &b_up, &down]),
                    all(&[&a_zero, &nothing]),
                    // After a division by zero, which is a fault of its own, nothing is claimed.
                    if self.form(unknown) == Form::Arithmetic(Op::Mul) { all(&[&b_zero, &nothing]) } else { b_zero },
                ]
            }
            (Form::Arithmetic(Op::Mod), _, [_, b]) => {
                vec![vec![it.at_least(&zero), b.above(&it)], vec![zero.at_least(&it), it.above(b)], b.equals(&zero)]
            }
            (Form::Arithmetic(Op::FloorDiv), _, [a, b]) if b.terms.is_empty() && b.constant > 0.0 => {
                let floor = it.times(b.constant);
                let bounds = [a.at_least(&floor), floor.plus(b, 1.0).above(a)];
                vec![
                    all(&[&bounds, &[it.at_least(&one)]]),
                    all(&[&bounds, &it.equals(&zero)]),
                    all(&[&bounds, &[zero.at_least(&it.plus(&one, 1.0))]]),
                ]
            }
            (Form::Arithmetic(Op::Pow), _, [base, power]) => {
                let is_even = power.terms.is_empty() && power.constant % 2.0 == 0.0;
                let negative = if is_even { vec![zero.above(base), it.above(&zero)] } else { vec![zero.above(base)] };
                vec![
                    vec![base.above(&zero), it.above(&zero)],
                    negative,
                    all(&[&base.equals(&zero), &[it.at_least(&zero)]]),
                ]
            }
            (Form::Function, "abs", [a]) => {
                vec![all(&[&[a.at_least(&zero)], &it.equals(a)]), all(&[&[zero.above(a)], &it.equals(&a.times(-1.0))])]
            }
            (Form::Function, "max" | "min", [_, _, ..]) => {
                let bounds: Vec<_> =
                    sums.iter().map(|sum| if label == "max" { it.at_least(sum) } else { sum.at_least(&it) }).collect();
                sums.iter().map(|sum| all(&[&bounds, &it.equals(sum)])).collect()
            }
            (Form::Function, "float", [a]) if self.is_number(parts[0]) => vec![it.equals(a)],
            (Form::Function, "int", [a]) if self.is_number(parts[0]) => vec![
                vec![it.at_least(&zero), a.at_least(&it), it.plus(&one, 1.0).above(a)],
                vec![zero.at_least(&it), it.at_least(a), a.plus(&one, 1.0).above(&it)],
            ],
            (Form::Function, "math.ceil", [a]) => {
                vec![vec![it.at_least(a), a.plus(&one, 1.0).above(&it)]]
            }
            (Form::Function, "math.floor", [a]) => {
                vec![vec![a.at_least(&it), it.plus(&one, 1.0).above(a)]]
            }
            (Form::Function, "round", [a]) => {
                vec![vec![it.plus(&one, 0.5).at_least(a), a.plus(&one, 0.5).at_least(&it)]]
            }
            (Form::Function, "math.sqrt", [a]) => {
                vec![vec![a.above(&zero), it.above(&zero)], all(&[&a.equals(&zero), &it.equals(&zero)])]
            }
            (Form::Function, "math.exp", _) => vec![vec![it.above(&zero)]],
            (Form::Method, "count", _) => vec![vec![it.at_least(&zero)]],
            (Form::Method, "index", _) => {
                vec![vec![it.at_least(&zero), self.size(parts[0]).above(&it)]]
            }
            _ => {
                let choices = self
                    .choices_for(unknown)
                    .or_else(|| self.held_values(unknown))
                    .filter(|choices| !choices.is_empty());
                let numbers: Option<Vec<f64>> =
                    choices.and_then(|choices| choices.iter().map(|&choice| self.as_number(choice)).collect());
                let Some(numbers) = numbers else {
                    return Vec::new();
                };
                let (least, most) = numbers
                    .iter()
                    .fold((f64::MAX, f64::MIN), |(least, most), &number| (least.min(number), most.max(number)));
                let bounds = vec![vec![it.at_least(&Sum::fixed(least)), Sum::fixed(most).at_least(&it)]];
                return [bounds].into_iter().chain((!numbers.contains(&0.0)).then(|| it.differs(&zero))).collect();
            }
        };
        vec![law]
    }

    fn laws_of_length(&mut self, length: Id) -> Vec<Cases> {
        let (it, zero, one) = (Sum::of(length), Sum::fixed(0.0), Sum::fixed(1.0));
        let (container, floor) = (self.node(length).parts[0], self.node(length).parts.get(1).copied());
        let mut bounds = vec![it.at_least(&zero)];
        bounds.extend(floor.map(|floor| it.at_least(&self.sum(floor))));
        let (parts, label) = (self.parts(container), self.node(container).label.clone());
        let mut empty_with = None;
        match (self.form(container), label.as_str(), parts.as_slice()) {
            (Form::Stored | Form::Appended, ..) | (Form::Outside, "sys.argv", _) => bounds.push(it.at_least(&one)),
            (Form::Joined, "", _) => {
                let known = parts.iter().filter_map(|&part| self.as_text(part)).map(|text| text.chars().count());
                bounds.push(it.at_least(&Sum::fixed(known.sum::<usize>() as f64)));
            }
            (Form::Method, "split" | "rsplit", &[text, separator, ..]) if self.kind(separator) == Type::Text => {
                let splits = parts.get(2).is_none_or(|&most| self.as_number(most) >= Some(1.0));
                bounds.push(it.at_least(&Sum::fixed(if splits && self.has_part(text, separator) { 2.0 } else { 1.0 })));
            }
            (Form::Method, "split", &[text])
                if self.is(text, Form::Method, "strip") && self.node(text).parts.len() == 1 =>
            {
                empty_with = Some(text)
            }
            (Form::Method, "split", &[text]) => {
                empty_with = Some(self.make(Form::Method, "strip", &[text], Type::Text))
            }
            (Form::Method, "splitlines" | "lower" | "upper", &[text]) | (Form::Function, "set", &[text]) => {
                empty_with = Some(text)
            }
            (Form::Method, "strip" | "lstrip" | "rstrip", &[source, ..]) => {
                bounds.push(self.size(source).at_least(&it))
            }
            (Form::Method, "slice", &[source, slice]) => {
                let [start, end, step] = [0, 1, 2].map(|bound| {
                    self.node(slice).parts.get(bound).copied().filter(|&bound| self.form(bound) != Form::None)
                });
                let (whole, number) =
                    (self.size(source), |bound: Option<Id>| bound.and_then(|bound| self.as_number(bound)));
                bounds.push(whole.at_least(&it));
                match (start, end, step, number(start), number(end)) {
                    (_, None, None, Some(skipped @ 0.0..), _) => bounds.push(it.at_least(&whole.plus(&one, -skipped))),
                    (None, _, None, _, Some(dropped @ ..0.0)) => bounds.push(it.at_least(&whole.plus(&one, dropped))),
                    (None, _, None, _, Some(1.0..)) | (_, None, None, Some(..0.0), _) | (None, None, ..) => {
                        empty_with = Some(source)
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let mut laws = vec![vec![bounds]];
        if let Some(other) = empty_with {
            let other = self.size(other);
            laws.push(vec![
                vec![it.at_least(&one), other.at_least(&one)],
                vec![zero.at_least(&it), zero.at_least(&other)],
            ]);
        }
        laws
    }

    /// Whether a test has shown that the text holds the separator.
    fn has_part(&self, text: Id, separator: Id) -> bool {
        let holds = |part: Id| {
            part == separator
                || self
                    .as_text(part)
                    .zip(self.as_text(separator))
                    .is_some_and(|(part, separator)| part.contains(separator))
        };
        self.known().any(|fact| match fact {
            (Form::Contains, &[whole, part], true) => whole == text && holds(part),
            (Form::Truthy, &[call], true)
                if self.form(call) == Form::Method && matches!(self.label(call), "startswith" | "endswith") =>
            {
                matches!(self.node(call).parts[..], [whole, part] if whole == text && holds(part))
            }
            _ => false,
        })
    }

    /// Not so for text that spells a number, which is true even when that is 0.
    fn is_number(&self, value: Id) -> bool {
        self.kind(value).is_number()
            || matches!(self.form(value), Form::Arithmetic(_))
            || self.known().any(|(form, parts, _)| form == Form::Less && parts.contains(&self.core(value)))
    }
}

fn unknowns_of(cases: &Cases) -> impl Iterator<Item = Id> {
    cases.iter().flatten().flat_map(|inequality| &inequality.sum.terms).map(|&(unknown, _)| unknown)
}
