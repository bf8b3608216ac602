//! What a sentence says of parameters, defaults, results and exceptions must be so in the API, whatever a docstring says.

use super::{Case, Objection, object};
use crate::api::{Entry, EntryKind, Parameter};
use crate::citations::claim::{Claim, Role};
use crate::citations::grammar::{self, Token};
use crate::citations::terms::Value;
use crate::citations::text::quotations;
use crate::citations::verdict::{list, shorten};

pub fn contradicted(case: &Case) -> Option<Objection> {
    let statement = Statement(case.claim);
    let entries = case.sources.iter().flat_map(|source| source.api());
    let callable =
        entries.filter(|entry| matches!(entry.kind, EntryKind::Class | EntryKind::Function | EntryKind::Method));
    let is_named = |entry: &&Entry| statement.tokens().any(|token| statement.names(token, last_name(&entry.symbol)));
    let named: Vec<&Entry> = callable.clone().filter(is_named).collect();
    let is_constructor_of =
        |entry: &Entry, class: &Entry| entry.symbol.strip_suffix(".__init__") == Some(&class.symbol);
    // A method outranks the class that the sentence names it by.
    let is_outranked =
        |entry: &Entry| entry.kind == EntryKind::Class && named.iter().any(|other| other.kind == EntryKind::Method);
    let is_meant = |entry: &&Entry| {
        named.is_empty()
            || named
                .iter()
                .any(|&other| !is_outranked(other) && (other.symbol == entry.symbol || is_constructor_of(entry, other)))
    };
    let meant: Vec<&Entry> = callable.filter(is_meant).collect();
    let checks = [
        Statement::wrong_parameter,
        Statement::wrong_default,
        Statement::wrong_exception,
        Statement::wrong_result,
        Statement::not_async,
    ];
    meant.first()?;
    statement.tokens().find_map(|token| {
        checks.iter().find_map(|check| {
            let mut faults = meant.iter().map(|entry| check(&statement, token, entry));
            let first = faults.next()??;
            faults.all(|fault| fault.is_some()).then(|| object(first))?
        })
    })
}

struct Statement<'a>(&'a Claim);

impl Statement<'_> {
    fn tokens(&self) -> std::ops::Range<usize> {
        0..self.0.part_of.len()
    }

    fn token(&self, token: usize) -> &Token {
        &self.0.reading.tokens[token]
    }

    fn text(&self, token: usize) -> &str {
        &self.0.part(token).text
    }

    fn is(&self, token: usize, stems: &[&str]) -> bool {
        matches!(&self.token(token).value, Value::Word(stem) if stems.contains(&stem.as_str()))
    }

    fn is_code(&self, token: usize) -> bool {
        matches!(self.0.part(token).role, Role::Detail("identifier" | "code" | "name"))
    }

    fn names(&self, token: usize, name: &str) -> bool {
        last_name(self.text(token).trim_start_matches('*')) == name
    }

    fn is_object_of(&self, token: usize, verbs: &[&str]) -> bool {
        let clause = self.token(token).place.clause;
        let verb =
            (0..token).rfind(|&other| self.token(other).verb.is_some() && self.token(other).place.clause == clause);
        let is_patient = |(verb, role): (usize, grammar::Role)| {
            role == grammar::Role::Patient && verb < self.tokens().end && self.is(verb, verbs)
        };
        self.token(token).role.is_some_and(is_patient)
            || (self.token(token).place.preposition.is_none() && verb.is_some_and(|verb| self.is(verb, verbs)))
    }

    fn parameter<'e>(&self, token: usize, entry: &'e Entry) -> Option<&'e Parameter> {
        entry.parameters.iter().find(|parameter| self.names(token, &parameter.name))
    }

    fn wrong_parameter(&self, token: usize, entry: &Entry) -> Option<String> {
        let is_beside = |other: usize| {
            self.token(other).place.phrase == self.token(token).place.phrase && self.is(other, &["paramet", "argument"])
        };
        let is_called_one = self.tokens().any(is_beside) || self.is_object_of(token, &["take", "accept"]);
        let is_name = self.text(token).chars().all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '_');
        let is_type = |parameter: &Parameter| {
            parameter.annotation.as_deref().is_some_and(|annotation| mentions(annotation, self.text(token)))
        };
        let is_other =
            entry.symbol.split('.').any(|name| self.names(token, name)) || entry.parameters.iter().any(is_type);
        let is_claimed =
            self.is_code(token) && is_name && is_called_one && !is_other && self.token(token).place.denial.is_none();
        (is_claimed && self.parameter(token, entry).is_none())
            .then(|| format!("`{}` has no parameter `{}`", entry.symbol, shorten(self.text(token))))
    }

    fn wrong_default(&self, token: usize, entry: &Entry) -> Option<String> {
        let parameter = self.parameter(token, entry)?;
        let nearest = |wanted: &dyn Fn(usize) -> bool| {
            let found = self.tokens().filter(|&other| other != token && wanted(other));
            found.max_by_key(|&other| {
                (self.0.reading.closeness(token, other).min(4), other > token, usize::MAX - other.abs_diff(token))
            })
        };
        let word = nearest(&|other| self.is(other, &["default"]))?;
        let is_between = |other: usize| (token.min(word) + 1..token.max(word)).contains(&other);
        let is_apart = self.tokens().any(|other| is_between(other) && self.parameter(other, entry).is_some());
        if self.token(word).place.denial.is_some() || is_apart {
            return None;
        }
        let quoted = |other: usize| {
            quotations(&self.0.reading.text).iter().any(|span| span.contains(&self.token(other).span.start))
        };
        let is_value = |other: usize| {
            let is_literal = !self.token(other).is_word()
                || quoted(other)
                || matches!(&*self.text(other).to_lowercase(), "true" | "false" | "none");
            let is_type = parameter.annotation.as_deref() == Some(self.text(other));
            is_literal
                && !is_type
                && self.parameter(other, entry).is_none()
                && !entry.symbol.split('.').any(|name| self.names(other, name))
        };
        let claimed = match self.text(token).split_once('=') {
            Some((_, value)) => Some(value.to_owned()),
            None => nearest(&is_value).map(|other| match &self.token(other).value {
                Value::Number(digits, _) => digits.to_string(),
                _ => self.text(other).to_owned(),
            }),
        };
        let (name, symbol) = (&parameter.name, &entry.symbol);
        match &parameter.default {
            None => Some(format!("`{name}` of `{symbol}` has no default")),
            Some(default) => (!is_same_value(default, &claimed?))
                .then(|| format!("`{name}` of `{symbol}` defaults to `{}`", shorten(default))),
        }
    }

    fn wrong_exception(&self, token: usize, entry: &Entry) -> Option<String> {
        let name = last_name(self.text(token));
        let is_class = name.starts_with(char::is_uppercase) && self.0.part(token).role != Role::Word;
        let is_raised = entry.raises.iter().any(|exception| last_name(exception) == name);
        let is_denied = self
            .0
            .reading
            .in_clause(self.token(token).place.clause)
            .any(|other| self.token(other).place.denial.is_some());
        (is_class && self.is_object_of(token, &["rais", "throw"]) && is_raised == is_denied).then_some(())?;
        let raised = list(entry.raises.iter().map(|exception| format!("`{}`", shorten(exception))));
        Some(match entry.raises.is_empty() {
            true => format!("`{}` has no `raise` statement that names an exception", entry.symbol),
            false => format!("`{}` raises {raised}", entry.symbol),
        })
    }

    fn not_async(&self, token: usize, entry: &Entry) -> Option<String> {
        let is_claimed =
            self.is(token, &["async", "asynchron", "coroutin"]) && self.token(token).place.denial.is_none();
        (is_claimed && entry.kind != EntryKind::Class && !entry.is_async)
            .then(|| format!("`{}` is not async", entry.symbol))
    }

    fn wrong_result(&self, token: usize, entry: &Entry) -> Option<String> {
        let (returns, text) = (entry.returns.as_ref()?, self.text(token));
        let is_type = match text {
            "None" => !mentions(returns, "Optional"),
            "True" | "False" => false,
            _ => text.starts_with(char::is_uppercase) || BUILT_IN_TYPES.contains(&last_name(text)),
        };
        let is_claimed = is_type && (self.is_code(token) || text == "None") && self.is_object_of(token, &["return"]);
        let is_stated = mentions(returns, last_name(text)) || self.token(token).place.denial.is_some();
        (is_claimed && !is_stated).then(|| format!("`{}` returns `{}`", entry.symbol, shorten(returns)))
    }
}

const BUILT_IN_TYPES: &[&str] = &["bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple"];

/// `b` of `a.b`, `a.b()`, `b=1` and `b[int]`.
fn last_name(code: &str) -> &str {
    let path = code.split(['(', '=', '[', ':']).next().unwrap_or(code).trim();
    crate::python::last_name(path)
}

fn mentions(code: &str, name: &str) -> bool {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
}

fn is_same_value(default: &str, claimed: &str) -> bool {
    let [default, claimed] = [default, claimed].map(|text| text.trim().trim_matches(['"', '\'']));
    let number = |text: &str| text.replace('_', "").parse::<f64>().ok();
    default.eq_ignore_ascii_case(claimed) || number(default).is_some_and(|value| number(claimed) == Some(value))
}
