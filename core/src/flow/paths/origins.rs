//! Whether text can hold characters that an outsider chose.

use super::patterns::admits_only_words;
use super::{Form, Id, Run, Type};
use crate::python::Op;

/// The least trusted of several is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Trusted,
    Unknown,
    /// This input is in it, unchecked.
    Tainted(Id),
}

/// What will read the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    Sql,
    Shell,
}

impl Run<'_, '_> {
    pub fn trust(&mut self, value: Id, reader: Reader) -> Trust {
        self.trust_of(value, reader, &mut Vec::new())
    }

    fn trust_of(&mut self, value: Id, reader: Reader, known: &mut Vec<(Id, Trust)>) -> Trust {
        if let Some(&(_, trust)) = known.iter().find(|(id, _)| *id == value) {
            return trust;
        }
        // A container may hold itself.
        known.push((value, Trust::Unknown));
        let index = known.len() - 1;
        let trust = self.weigh(value, reader, known);
        known[index].1 = trust;
        trust
    }

    fn weigh(&mut self, value: Id, reader: Reader, known: &mut Vec<(Id, Trust)>) -> Trust {
        let is_number = self.kind(value).is_number() && !self.is_open(value);
        if is_number
            || self.checked_numbers.contains(&value)
            || self.choices_for(value).is_some()
            || self.is_plain_word(self.core(value))
        {
            return Trust::Trusted;
        }
        let (parts, label, held) = (self.parts(value), self.node(value).label.clone(), self.held_values(value));
        let is_chosen = self.is_chosen_outside(value);
        let is_quoted_twice = reader == Reader::Shell && self.quotes_inside_quotes(value);
        let (form, is_handed) = (self.form(value), self.handed.contains(&value));
        let mut worst = |parts: &[Id]| {
            let trusts = parts.iter().map(|&part| {
                let is_container = matches!(self.kind(part), Type::Sequence | Type::Mapping);
                self.trust_of(
                    if is_container && self.current(part) != value { self.current(part) } else { part },
                    reader,
                    known,
                )
            });
            trusts.collect::<Vec<_>>().into_iter().max().unwrap_or(Trust::Trusted)
        };
        let trust = match (form, label.as_str()) {
            _ if is_chosen => Trust::Tainted(value),
            (Form::Joined, _) if is_quoted_twice => worst(&parts).max(Trust::Unknown),
            (Form::Joined | Form::Sequence | Form::Arithmetic(Op::Add), _)
            | (Form::Function, "copy" | "set" | "reworded" | "path" | "words") => worst(&parts),
            (Form::Arithmetic(Op::Div), _) => worst(&parts).min(Trust::Unknown),
            (Form::Appended, _) | (Form::Function, "concatenated") => {
                self.trust_of(parts[0], reader, known).max(self.trust_of(parts[1], reader, known))
            }
            (Form::Grown, "seen") => self.trust_of(parts[0], reader, known),
            (Form::Function, "repeated") => worst(&parts[..1]),
            (Form::Made, _) => worst(&parts[1..]),
            (Form::Function, "quoted") if reader == Reader::Shell => Trust::Trusted,
            (Form::Function, "escaped") if reader == Reader::Sql => Trust::Trusted,
            (Form::Function, "padding" | "literal") => Trust::Trusted,
            (
                Form::Method,
                "strip" | "lstrip" | "rstrip" | "lower" | "upper" | "title" | "decode" | "encode" | "split" | "keys"
                | "values",
            ) => worst(&parts[..1]),
            (Form::Method, "slice") => worst(&parts[..1]).min(Trust::Unknown),
            (Form::Item | Form::Element, _) => {
                worst(held.as_deref().unwrap_or(&parts[..parts.len().min(1)])).min(Trust::Unknown)
            }
            (Form::Mapping, _) | (Form::Method, "replace") => worst(&parts).min(Trust::Unknown),
            _ => Trust::Unknown,
        };
        if is_handed { trust.min(Trust::Unknown) } else { trust }
    }

    /// A parameter of the outermost function, a part of one, or a part of a request.
    fn is_chosen_outside(&self, value: Id) -> bool {
        let mut root = value;
        while matches!(self.form(root), Form::Attribute | Form::Item | Form::Element | Form::Outside | Form::Method)
            && let Some(&parent) = self.node(root).parts.first()
        {
            root = parent;
        }
        let (node, entry) = (self.node(root), self.question.route[0].function);
        let is_outside = match node.form {
            Form::Input => entry
                .is_some_and(|entry| entry.module == node.origin.module && entry.def.span.contains(node.origin.span)),
            Form::Outside => node.label.ends_with("request") || matches!(node.label.as_str(), "input" | "sys.argv"),
            _ => false,
        };
        let is_likely_number = self.kind(value).is_number()
            || (self.form(value) == Form::Attribute
                && ["id", "pk", "count"].iter().any(|end| self.label(value).ends_with(end)));
        let is_leaf =
            matches!(self.form(value), Form::Input | Form::Outside | Form::Attribute | Form::Item | Form::Element);
        is_outside && is_leaf && !is_likely_number && self.is_free(value) && self.is_unchecked(value)
    }

    /// Whether no test on the path narrows down what text the value holds.
    pub fn is_unchecked(&self, value: Id) -> bool {
        let is_made_from_it = |id: Id| self.ancestry(id).contains(&value);
        let is_itself = |id: Id| {
            id == value
                || (self.form(id) == Form::Method && self.kind(id) == Type::Text && self.node(id).parts[0] == value)
        };
        let siblings =
            self.node(value).parts.first().filter(|_| matches!(self.form(value), Form::Element | Form::Item));
        let is_sibling = |id: Id| {
            id != value
                && self.form(id) == Form::Element
                && self.node(id).parts.first() == siblings
                && siblings.is_some()
        };
        self.known().all(|(form, parts, holds)| match (form, parts) {
            (Form::Contains, &[container, key])
                if self.form(key) == Form::Element && self.node(key).parts.first() == Some(&container) =>
            {
                true
            }
            _ if parts.iter().any(|&part| self.ancestry(part).into_iter().any(is_sibling)) => false,
            _ if !parts.iter().any(|&part| is_made_from_it(part)) => true,
            (Form::IsNone, _) => true,
            (Form::Truthy, &[tested]) if is_itself(tested) => holds,
            (Form::Truthy, &[tested]) => match self.form(tested) {
                Form::Method => !holds && self.node(tested).parts[0] == value,
                Form::Function => {
                    (!holds && self.label(tested) == "re.fullmatch")
                        || (holds
                            && self.label(tested) == "isinstance"
                            && self.label(self.node(tested).parts[1]) == "builtins.str")
                }
                _ => false,
            },
            (Form::Equal, _) => !holds,
            (Form::Less, _) => parts.iter().all(|&side| self.form(side) == Form::Length || self.is_constant(side)),
            (Form::Contains, &[container, key]) => is_itself(key) && !is_made_from_it(container) && !holds,
            _ => false,
        })
    }

    /// Whether a test has shown it to be a number, or to have only letters and digits.
    fn is_plain_word(&self, value: Id) -> bool {
        self.known().any(|fact| {
            let (Form::Truthy, &[test], true) = fact else { return false };
            match (self.label(test), self.node(test).parts.as_slice()) {
                _ if !matches!(self.form(test), Form::Method | Form::Function) => false,
                ("isdigit" | "isdecimal" | "isalpha" | "isalnum" | "isidentifier", &[tested]) => {
                    let is_joiner = |old| matches!(self.as_text(old), Some("_" | "-" | "."));
                    let is_replaced = self.is(tested, Form::Method, "replace")
                        && matches!(self.node(tested).parts[..], [text, old, _] if text == value && is_joiner(old));
                    tested == value || is_replaced
                }
                ("isinstance", &[tested, ref classes @ ..]) => {
                    let is_number = |&class: &Id| matches!(self.label(class), "builtins.int" | "builtins.float");
                    tested == value && classes.iter().all(is_number)
                }
                (way, &[pattern, tested]) if let Some(way) = way.strip_prefix("re.") => {
                    tested == value && self.as_text(pattern).is_some_and(|pattern| admits_only_words(pattern, way))
                }
                _ => false,
            }
        })
    }

    /// `shlex.quote` protects nothing between quotation marks.
    fn quotes_inside_quotes(&self, text: Id) -> bool {
        let parts = &self.node(text).parts;
        let is_open = |piece: &str| {
            ["'{", "\"{", "'%", "\"%"].iter().any(|field| piece.contains(field))
                || ['\'', '"'].iter().any(|&mark| piece.matches(mark).count() % 2 == 1)
        };
        let has_marks = |piece: &str| is_open(piece) || (self.label(text) == "template" && piece.contains(['\'', '"']));
        parts.iter().filter_map(|&part| self.as_text(part)).any(has_marks)
            && self.ancestry(text).iter().any(|&part| self.is(part, Form::Function, "quoted"))
    }
}
