//! Plain facts: whether code parses, is defined, is used, is reached, and is called as it is declared.
//!
//! A claim is refuted only in its strongest reading: a name is bound on every path, every call at the place binds.

mod arguments;
mod bound;
mod conditions;
mod imports;
mod members;
mod names;
mod phrases;
mod references;
mod syntax;
mod unreachable;
mod unused;
mod wording;

pub use wording::assertions;

use super::answer::Answer;
use super::prose::{Clause, Message};
use super::site::{NEAR, Site};

const SYMBOL_EXISTS: &str = "symbol-exists";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    DoesNotParse,
    NotImported,
    NoSuchMember,
    Unused,
    Unreachable,
    WrongArguments,
}

/// One clause's claim of a plain fact.
pub struct Assertion<'m> {
    pub fact: Fact,
    pub message: &'m Message,
    pub clause: &'m Clause,
    /// What it is said of, as written: a name, a dotted path or a call. Empty if the clause only points, as `this` does.
    pub subjects: Vec<&'m str>,
    /// What the subject is said not to be in.
    pub owner: Option<&'m str>,
    /// It names only the error, so its subject may be a call that the error comes out of.
    pub is_effect: bool,
    /// It can be confirmed, and not refuted.
    pub is_loose: bool,
}

impl Fact {
    pub fn name(self) -> &'static str {
        match self {
            Self::DoesNotParse => "does-not-parse",
            Self::NotImported => "not-imported",
            Self::NoSuchMember => "no-such-member",
            Self::Unused => "unused",
            Self::Unreachable => "unreachable",
            Self::WrongArguments => "wrong-arguments",
        }
    }
}

/// `None` if the code shows that the words meant something else, as when an "undefined" subject is a key.
pub fn check(site: &Site, assertion: &Assertion) -> Option<Answer> {
    let of_each = |check: fn(&Site, &Assertion, &str) -> Option<Answer>| {
        let answers: Vec<_> =
            assertion.subjects.iter().map(|subject| check(site, assertion, path_in(subject))).collect();
        let unchecked = || Answer::undecided("Not everything that it names could be found in the code.");
        answers
            .iter()
            .any(Option::is_some)
            .then(|| Answer::of_all(answers.into_iter().map(|one| one.unwrap_or_else(unchecked))))?
    };
    let answer = match assertion.fact {
        Fact::DoesNotParse => syntax::check(site, assertion),
        _ if site.source().outline_problem().is_some() => None,
        Fact::NotImported | Fact::NoSuchMember if assertion.subjects.is_empty() => names::check_line(site, assertion),
        Fact::NotImported | Fact::NoSuchMember => of_each(names::check),
        Fact::Unused if assertion.subjects.is_empty() => unused::check_line(site, assertion),
        Fact::Unused => of_each(unused::check),
        Fact::Unreachable => unreachable::check(site, assertion),
        Fact::WrongArguments => arguments::check(site, assertion),
    };
    let is_on_the_spot =
        |answer: &Answer| answer.root.as_ref().is_some_and(|root| root.line.abs_diff(*site.lines.start()) <= NEAR);
    answer.filter(|answer| !assertion.is_loose || (answer.is_confirmed() && is_on_the_spot(answer)))
}

/// `a.b` for `a.b(1)`, `.b`, `@a.b`, `a.b = 1`, `import a.b` and `from c import a.b`.
fn path_in(code: &str) -> &str {
    let code = code.rsplit_once(" as ").or_else(|| code.rsplit_once("import ")).map_or(code, |(_, name)| name);
    let code = code.trim_start_matches("async ").trim_start_matches("def ").trim_start_matches("class ");
    let code = code.trim_start_matches(['.', '@', '*']);
    let code = code.strip_prefix("super().").unwrap_or(code);
    let (path, rest) = code.split_at(code.find(['(', '=', ':']).unwrap_or(code.len()));
    // In `a().b` the subject is `b`.
    match rest.rsplit_once(").").filter(|_| rest.starts_with('(')) {
        Some((_, member)) => member.split('(').next().unwrap_or(member),
        None => path.trim_end(),
    }
}
