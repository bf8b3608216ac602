//! Tells a guard from any other branch.

use super::statements::Edit;
use crate::flow::{Condition, Exit, Kind, Step, Steps, Term};
use crate::python::{Op, last_name};
use crate::spelling::lists;

const CHECKING_WORDS: &str = "check validate require ensure verify assert authori authenticat guard protect";
/// In a test, or in what is returned when it fails, these show that someone is being turned away.
const ACCESS_WORDS: &str =
    "admin staff superuser owner allow permi perm_ _perm authori authenticat forbid denied deny csrf";
const REFUSING_WORDS: &str =
    "error fail invalid forbid denied deny unauthori notfound not_found badrequest bad_request redirect abort";
const LOGGERS: &str = "print print_exc log debug info warn warning error exception critical echo";

fn has_word(name: &str, words: &str) -> bool {
    let name = name.to_ascii_lowercase();
    words.split(' ').any(|word| name.contains(word))
}

pub fn names_a_check(name: &str) -> bool {
    // In the middle of a name, as in `load_verify_locations`, such a word is not the verb.
    let words = name.trim_matches('_').split('_');
    words.clone().take(1).chain(words.rev().take(1)).any(|word| has_word(word, CHECKING_WORDS))
        || has_word(name, "permission raise_for full_clean")
}

pub fn is_logging(stmt: &Term) -> bool {
    stmt.kind == Kind::Effect && LOGGERS.split(' ').any(|name| name == stmt.name())
}

/// Whether a step's purpose is to stop the function when something is wrong.
pub fn is_check(step: &Step) -> bool {
    match (step.guard(), step.branches) {
        (Some((_, Exit::Raises)), _) => !is_about_platform(step.term),
        (Some((true, _)), Some((then, _))) => {
            then.parts.iter().all(gives_up) && (is_about_access(step.term) || is_about_access(then))
        }
        _ => step.term.kind == Kind::Assert || (step.term.kind == Kind::Effect && names_a_check(step.term.name())),
    }
}

pub fn is_about_access(term: &Term) -> bool {
    term.all().any(|part| has_word(part.name(), ACCESS_WORDS))
}

/// The outcome of a test on which nothing is done but to give up, skip or complain.
pub fn stops_when(steps: &Steps, test: usize) -> Option<bool> {
    let step = &steps.0[test];
    step.branches.filter(|_| !is_about_platform(step.term))?;
    if let Some((outcome, Exit::Raises)) = step.guard() {
        return Some(outcome);
    }
    // `if is_done(x): return x` and `if self.known: return self.known` are short cuts.
    let is_short_cut = |inner: &Step| match (inner.term.kind, inner.term.parts.first()) {
        (Kind::Return, Some(Term { kind: Kind::Local, .. })) => step.term.has_effects(),
        (Kind::Return, Some(value)) if value.kind == Kind::Attribute => {
            step.term.all().any(|part| part.hash == value.hash)
        }
        _ => false,
    };
    let is_idle = |holds| {
        behind(steps, Condition { step: test, holds }).all(|(_, inner)| gives_up(inner.term) && !is_short_cut(inner))
    };
    let is_empty = |holds| behind(steps, Condition { step: test, holds }).next().is_none();
    match (is_idle(true), is_idle(false)) {
        (true, true) => {
            step.guard().map(|(outcome, _)| outcome).or_else(|| is_about_access(step.term).then(|| is_empty(true)))
        }
        (stops, goes_on) => (stops != goes_on).then_some(stops),
    }
}

/// The steps that run only under a condition.
pub fn behind<'a, 't>(steps: &'a Steps<'t>, condition: Condition) -> impl Iterator<Item = (usize, &'a Step<'t>)> {
    steps.behind(condition).iter().map(|&index| (index, &steps.0[index]))
}

pub fn gives_up(stmt: &Term) -> bool {
    let is_plain = |value: &Term| {
        let is_refusal = value.all().any(|part| {
            has_word(&part.label, REFUSING_WORDS) || part.number().is_some_and(|code| (400.0..600.0).contains(&code))
        });
        let is_constant =
            |part: &Term| matches!(part.kind, Kind::Literal | Kind::Global | Kind::Collection | Kind::Other);
        let is_made_of_constants = value.kind == Kind::Call
            && value.parts.iter().all(is_constant)
            && value.name().starts_with(char::is_uppercase);
        value.parts.is_empty()
            || (value.kind == Kind::Attribute && !value.has_effects())
            || value.all().all(is_constant)
            || is_made_of_constants
            || is_refusal
    };
    match stmt.kind {
        Kind::Return => is_plain(&stmt.parts[0]),
        Kind::Assign => stmt.parts[0].kind == Kind::Local && stmt.parts.last().is_some_and(is_plain),
        Kind::Raise | Kind::Break | Kind::Continue => true,
        _ => is_logging(stmt),
    }
}

/// Support for a system or a version comes and goes, and protects nothing.
pub fn is_about_platform(test: &Term) -> bool {
    let is_flag = |name: &str| {
        let name = name.trim_start_matches('_').trim_start_matches("IS_");
        ["WIN", "MAC", "LINUX", "PY2", "PY3", "PYPY"]
            .iter()
            .any(|prefix| name.starts_with(prefix) && name.len() <= prefix.len() + 4)
    };
    atoms(test).iter().all(|atom| {
        atom.all().filter(|part| part.kind == Kind::Global).any(|global| {
            ["sys.version", "sys.platform", "os.name", "platform."].iter().any(|path| global.label.starts_with(path))
                || is_flag(global.name())
        })
    })
}

/// Whether it is an `assert x.y`, or `assert x.y is not None`, that is there for a type checker: the code goes on to
/// use that object.
pub fn only_narrows(edit: &Edit, assertion: &Term) -> bool {
    let Some(test) = assertion.parts.first().filter(|_| assertion.kind == Kind::Assert) else { return false };
    let subject = match test.kind {
        Kind::Compare(Op::IsNot) if test.parts[1].is(Kind::Literal, "None") => &test.parts[0],
        _ => test,
    };
    let uses_it = |term: &Term| {
        !matches!(term.kind, Kind::Assert | Kind::Compare(_)) && term.parts.iter().any(|part| part.hash == subject.hash)
    };
    subject.kind == Kind::Attribute && edit.old_body.all().any(uses_it)
}

/// The tests that `and`, `or` and `not` combine.
pub fn atoms(test: &Term) -> Vec<&Term> {
    match test.unnegated().0 {
        logical @ Term { kind: Kind::Logical(_), .. } => logical.parts.iter().flat_map(atoms).collect(),
        atom => vec![atom],
    }
}

/// Whether each part of a test is still tested in code that is new, in whatever form and with whatever variables.
pub fn survives(edit: &Edit, test: &Term) -> bool {
    let steps = &edit.steps;
    let rewritten =
        steps.added().chain(steps.edited.iter().filter_map(|&old| steps.successors[old])).map(|new| &steps.new.0[new]);
    let mut tests = Vec::new();
    for step in rewritten {
        tests.extend(step.branches.map(|_| step.term));
        tests.extend(step.term.all().flat_map(tests_in));
    }
    let has_more = |atom: &Term| {
        let count = |body: &Term| {
            body.all().flat_map(tests_in).flat_map(atoms).filter(|other| gist(other) == gist(atom)).count()
        };
        edit.expanded.is_some_and(|expanded| count(expanded) >= count(edit.old_body))
    };
    let others: Vec<_> = tests.into_iter().flat_map(atoms).collect();
    let is_same = |atom: &Term, other: &Term| {
        gist(atom) == gist(other)
            && (atom.all().filter(|part| part.kind == Kind::Local).all(|local| other.uses(&local.label) > 0)
                || other.all().any(|part| part.label.starts_with('#')))
    };
    atoms(test).into_iter().all(|atom| others.iter().any(|other| is_same(atom, other)) || has_more(atom))
}

/// What spares a test of whether something is there: `d.get(k, 0)` or `except KeyError` for `if k in d`.
pub fn stand_ins(test: &Term) -> &'static str {
    let test = test.unnegated().0;
    match (test.kind, test.name()) {
        (Kind::Compare(Op::In | Op::NotIn), _) => "KeyError LookupError get setdefault discard",
        (Kind::Call, "exists" | "isdir" | "isfile" | "is_dir" | "is_file") => {
            "FileExistsError FileNotFoundError exist_ok missing_ok"
        }
        (Kind::Call, "hasattr") => "AttributeError getattr",
        (Kind::Local, _) => "filter",
        _ => "",
    }
}

/// Whether the new body has gained one of those, in place of a test that only picked between two short ways.
pub fn has_stand_in(edit: &Edit, index: usize) -> bool {
    let step = &edit.steps.old.0[index];
    let count = |body: &Term| {
        let names = body.all().map(|part| last_name(&part.label).trim_end_matches('='));
        names.filter(|name| !name.is_empty() && lists(stand_ins(step.term), name)).count()
    };
    let is_short = |holds| behind(&edit.steps.old, Condition { step: index, holds }).count() <= 2;
    count(edit.new_body) > count(edit.old_body)
        && !matches!(step.guard(), Some((_, Exit::Raises)))
        && ((is_short(true) && is_short(false)) || stand_ins(step.term) == "filter")
}

fn tests_in(term: &Term) -> Vec<&Term> {
    match term.kind {
        Kind::If => term.parts.iter().filter(|part| part.kind != Kind::Block).collect(),
        Kind::Conditional | Kind::Assert => vec![&term.parts[0]],
        Kind::Other if term.label == "if" => vec![&term.parts[0]],
        Kind::Logical(_) | Kind::Compare(_) => vec![term],
        _ => Vec::new(),
    }
}

/// A test without its variables and its sense.
fn gist(test: &Term) -> Vec<&str> {
    let mut labels: Vec<_> = test
        .all()
        .filter(|part| part.kind != Kind::Local)
        .map(|part| match part.kind {
            Kind::Compare(Op::Eq | Op::NotEq | Op::Is | Op::IsNot) => "==",
            Kind::Compare(Op::In | Op::NotIn) => "in",
            Kind::Compare(_) => "<",
            _ => part.label.as_str(),
        })
        .collect();
    labels.sort_unstable();
    labels
}
