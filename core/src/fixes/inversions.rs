//! Conditions that were negated in place. The behaviour diff puts every change of path after a new or removed exit
//! down to that exit, and a fix often is one, so these would ride along with it.

use super::clauses::{self, Clause, overlap};
use super::wording::words;
use crate::behaviour::rules::operator_change;
use crate::behaviour::{Difference, Part, Places};
use crate::change::Comparison;
use crate::flow::Origin;
use crate::python::{Module, StmtKind};

/// A condition, and the first statement under it.
struct Test<'s> {
    clause: Clause<'s>,
    text: &'s str,
    first: &'s str,
}

pub fn unreported(comparison: &Comparison, known: &[Difference]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (index, difference) in known.iter().enumerate() {
        let Some((old, new)) = difference.before.definition.zip(difference.after.definition) else { continue };
        if index > 0 && known[index - 1].after.definition == Some(new) {
            continue;
        }
        let was = tests(comparison.before.module(old.module), old);
        let is = tests(comparison.after.module(new.module), new);
        for now in &is {
            let place = |origin: Origin, test: &Test| Origin { span: test.clause.head, ..origin };
            let is_known = |other: &Difference| {
                other
                    .after
                    .exact
                    .is_some_and(|exact| exact.module == new.module && overlap(exact.span, now.clause.head))
            };
            let count = |all: &[Test], text: &str| all.iter().filter(|test| test.text == text).count();
            let is_inverse = |earlier: &&Test| {
                earlier.first == now.first
                    && are_opposite(earlier.text, now.text)
                    && count(&was, earlier.text) > count(&is, earlier.text)
                    && count(&is, now.text) > count(&was, now.text)
            };
            let Some(earlier) = was.iter().find(is_inverse).filter(|_| !known.iter().any(is_known)) else { continue };
            let at = |places: Places, origin| Places { exact: Some(origin), statement: Some(origin), ..places };
            found.push(Difference {
                rule: Some(&operator_change::RULE),
                message: format!("`{}` became `{}`", earlier.text, now.text),
                symbol: difference.symbol.clone(),
                part: Part::Statement,
                before: at(difference.before, place(old, earlier)),
                after: at(difference.after, place(new, now)),
            });
        }
    }
    found
}

fn tests(source: &Module, function: Origin) -> Vec<Test<'_>> {
    let all = clauses::of_function(source, function.span);
    let pairs = all.windows(2).filter(|pair| matches!(pair[0].stmt.kind, StmtKind::If { .. }));
    pairs
        .map(|pair| Test { clause: pair[0], text: source.source(pair[0].head), first: source.source(pair[1].head) })
        .collect()
}

/// The same words, under an odd number of further negations. `>=` is the negation of `<`.
fn are_opposite(one: &str, other: &str) -> bool {
    let negations = |text: &str| {
        let signs = ["!=", "<=", ">="].iter().map(|sign| text.matches(sign).count());
        words(text).filter(|word| *word == "not").count() + signs.sum::<usize>()
    };
    let [these, those] = [one, other].map(|text| words(text).filter(|word| *word != "not"));
    these.eq(those) && negations(one) % 2 != negations(other) % 2
}
