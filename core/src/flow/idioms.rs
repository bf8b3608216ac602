//! Two ways of writing a value that are seen as one.

use super::{Builder, Kind, Origin, Term};
use crate::project::Symbol;
use crate::project::mentions::occurrences;
use crate::python::{Arg, ArgKind, Case, Expr, ExprKind, string_repr};

impl<'s> Builder<'_, 's> {
    /// `"{} of {}".format(a, b)` is an f-string.
    pub(super) fn formatted(&mut self, callee: &'s Expr, args: &'s [Arg], origin: Origin) -> Option<Term> {
        let template = callee.as_attribute().filter(|(_, name)| *name == "format")?.0.as_str()?;
        let texts: Vec<_> = template.split("{}").collect();
        let is_plain = |arg: &Arg| arg.kind == ArgKind::Positional && !matches!(arg.value.kind, ExprKind::Starred(_));
        if texts.len() != args.len() + 1
            || texts.iter().any(|text| text.contains(['{', '}']))
            || !args.iter().all(is_plain)
        {
            return None;
        }
        let mut parts = Vec::new();
        for (index, text) in texts.into_iter().enumerate() {
            parts.extend((!text.is_empty()).then(|| Term::leaf(Kind::Literal, string_repr(text), origin)));
            if let Some(arg) = args.get(index) {
                parts.extend([self.expr(&arg.value), Term::leaf(Kind::Literal, "}", origin)]);
            }
        }
        Some(format(parts, origin))
    }

    /// What follows `in`. A list or a set that is never used in any other way is as good as a constant.
    pub(super) fn searched(&mut self, expr: &'s Expr) -> Term {
        let term = self.expr(expr);
        let symbol = (term.kind == Kind::Global && self.lens.resolves())
            .then(|| self.project.definition(self.project.lookup(&self.env, expr)).symbol())
            .flatten();
        symbol.and_then(|symbol| self.only_searched(&symbol, term.origin)).unwrap_or(term)
    }

    fn only_searched(&self, symbol: &Symbol<'s>, origin: Origin) -> Option<Term> {
        let project = self.project;
        let [binding] = project.scope(symbol.module()).history(symbol.name) else { return None };
        let value = binding.value().filter(|_| self.lens.substitutes(&project.symbol_path(symbol)))?;
        let (items, is_frozen) = match value.as_call() {
            Some((callee, [only])) if callee.as_name() == Some("frozenset") => (&only.value, true),
            _ => (value, false),
        };
        let (label, items) = match &items.kind {
            ExprKind::Set(items) => ("set", items),
            ExprKind::List(items) | ExprKind::Tuple(items) => (if is_frozen { "set" } else { "tuple" }, items),
            _ => return None,
        };
        let is_never_changed = || {
            project.mentioning(symbol.name).all(|module| {
                let text = project.module(module).text();
                occurrences(text, symbol.name).all(|at| {
                    let line = text[..at].rsplit('\n').next().unwrap_or_default();
                    line.ends_with(" in ")
                        || line.starts_with("from ")
                        || (module, at) == (symbol.module(), binding.span.range().start)
                })
            })
        };
        let is_fixed =
            items.iter().all(|item| matches!(item.kind, ExprKind::Literal(_))) && (is_frozen || is_never_changed());
        let item = |item| Term::leaf(Kind::Literal, crate::python::unparse(item), origin);
        is_fixed.then(|| Term::new(Kind::Collection, label, items.iter().map(item).collect(), origin))
    }
}

/// A case's pattern without the brackets and commas that a formatter adds, and without the names of its variables.
pub fn pattern(case: &Case) -> String {
    let words: Vec<_> = case.pattern.split_terminator(' ').collect();
    let is_torn_string = |word: &&str| word.matches(['\'', '"']).count() % 2 == 1;
    if words.iter().any(is_torn_string) {
        return case.pattern.clone();
    }
    // For each open bracket: where it is in `kept`, and whether a comma before its end changes nothing.
    let (mut kept, mut open): (Vec<&str>, Vec<(usize, bool)>) = Default::default();
    for (index, &word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied();
        match word {
            "(" | "[" | "{" => {
                let is_call =
                    kept.last().is_some_and(|last| *last != "as" && last.ends_with(|c: char| c.is_alphanumeric()));
                open.push((kept.len(), is_call));
            }
            ")" | "]" | "}" if open.pop().is_some_and(|(start, _)| start == 0) && word == ")" && next.is_none() => {
                kept.remove(0);
                continue;
            }
            "," if next == Some(")") && open.last().is_some_and(|(_, is_idle)| *is_idle) => continue,
            "," => open.last_mut().into_iter().for_each(|(_, is_idle)| *is_idle = true),
            _ => {}
        }
        let is_variable = case.captures.iter().any(|name| name == word) && !matches!(next, Some("=" | "("));
        kept.push(if is_variable { "#" } else { word });
    }
    kept.join(" ")
}

/// An f-string, in which a field that holds a plain constant is text.
pub fn format(parts: Vec<Term>, origin: Origin) -> Term {
    fn text(term: &Term) -> Option<&str> {
        let inside = term.label.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let is_integer = term.label.bytes().all(|byte| byte.is_ascii_digit());
        inside.or(is_integer.then_some(&term.label)).filter(|_| term.kind == Kind::Literal)
    }
    let is_end = |term: &Term| term.is(Kind::Literal, "}");
    // Any other format may have fields inside it.
    if parts.iter().any(|part| part.kind == Kind::Literal && !is_end(part) && text(part).is_none()) {
        return Term::new(Kind::Other, "format", parts, origin);
    }
    let mut merged: Vec<Term> = Vec::new();
    for part in parts {
        match (merged.last().and_then(text), text(&part)) {
            (Some(_), None) if is_end(&part) => {}
            (earlier, Some(later)) => {
                let joined = Term::leaf(Kind::Literal, format!("'{}{later}'", earlier.unwrap_or_default()), origin);
                merged.truncate(merged.len() - usize::from(earlier.is_some()));
                merged.push(joined);
            }
            _ => merged.push(part),
        }
    }
    if merged.len() == 1 { merged.remove(0) } else { Term::new(Kind::Other, "format", merged, origin) }
}
