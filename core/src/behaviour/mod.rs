//! A diff of meaning: pairs definitions across a change, puts each in a normal form, and names what is left.

mod alignment;
mod assertions;
mod bodies;
mod containers;
mod definitions;
mod expressions;
mod functions;
mod guards;
mod lens;
mod ordering;
pub mod rules;
mod statements;
mod visibility;

use std::cell::OnceCell;

use self::lens::Translation;
use crate::change::{Change, Comparison, Pairing, Unit, UnitKind};
use crate::flow::{Origin, Term};
use crate::project::Project;
use crate::python::Name;
use crate::report::{Diagnostic, Rule, Unchecked};

/// One thing that a change did.
#[derive(Clone)]
pub struct Difference {
    /// `None` for a definition that came or went without changing what existing code does.
    pub rule: Option<&'static Rule>,
    pub message: String,
    /// The dotted path of the definition that it is in, on the later side if it is there.
    pub symbol: Name,
    pub part: Part,
    pub before: Places,
    pub after: Places,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Statement,
    /// A parameter, its default, a decorator, a base class.
    Header,
    /// A whole function, class or variable.
    Definition,
    Import,
}

/// Where a difference is on one side. What was only added has no `exact` place before, and what was removed none after.
#[derive(Debug, Clone, Copy, Default)]
pub struct Places {
    pub exact: Option<Origin>,
    /// The statement or statements that hold it.
    pub statement: Option<Origin>,
    /// The function, class, variable or module that holds it, and that one's name.
    pub definition: Option<Origin>,
    pub name: Option<Origin>,
}

#[derive(Default)]
pub struct BehaviourDiff {
    pub differences: Vec<Difference>,
    /// How many definitions were compared in normal form.
    pub compared: usize,
}

pub fn diff(comparison: &Comparison) -> BehaviourDiff {
    let pairing = Pairing::of(comparison);
    let mut differ = Differ {
        comparison,
        pairing: &pairing,
        translation: &Translation::of(comparison, &pairing),
        diff: BehaviourDiff::default(),
        inlined: Vec::new(),
        settings: OnceCell::new(),
    };
    for (old, new) in pairing.successors.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?))) {
        differ.pair(old, new);
    }
    (0..pairing.old.len()).filter(|&old| pairing.successors[old].is_none()).for_each(|old| differ.removed(old));
    (0..pairing.new.len()).filter(|&new| pairing.predecessors[new].is_none()).for_each(|new| differ.added(new));
    differ.diff
}

/// The changed files whose meaning is out of our sight.
pub fn other_files(change: &Change) -> impl Iterator<Item = Unchecked> {
    let others = change.paths.iter().filter(|path| !path.ends_with(".py"));
    others.map(|path| Unchecked {
        path: path.clone(),
        reason: "it is not Python, so its behaviour was not compared".to_owned(),
    })
}

impl Difference {
    /// At the later place, with the earlier one as evidence.
    pub fn diagnostic(&self, comparison: &Comparison, rule: &Rule) -> Option<Diagnostic> {
        let locate = |project: &Project, origin: Origin| project.locate(origin.module, origin.span);
        let earlier = self.before.exact.map(|origin| locate(&comparison.before, origin));
        Some(
            match (self.after.exact.or(self.after.name), earlier) {
                (Some(now), Some(earlier)) => {
                    rule.at(locate(&comparison.after, now), &self.message).evidence(earlier, "before the change")
                }
                (Some(now), None) => rule.at(locate(&comparison.after, now), &self.message),
                (None, earlier) => rule.at(earlier?, &self.message),
            }
            .symbol(self.symbol.as_str()),
        )
    }
}

/// A difference within one pair of definitions.
struct Found {
    rule: &'static Rule,
    message: String,
    before: Places,
    after: Places,
}

impl Found {
    fn new(rule: &'static Rule, message: impl Into<String>, old: Option<&Term>, new: Option<&Term>) -> Self {
        let places = |term: Option<&Term>| Places {
            exact: term.map(|term| term.origin),
            statement: term.map(|term| term.origin),
            ..Places::default()
        };
        Self { rule, message: message.into(), before: places(old), after: places(new) }
    }
}

struct Differ<'d, 's> {
    comparison: &'d Comparison<'s>,
    pairing: &'d Pairing<'s>,
    translation: &'d Translation<'s>,
    diff: BehaviourDiff,
    /// The helpers that have been compared as part of their callers.
    inlined: Vec<crate::project::FunctionRef<'s>>,
    /// The text of the later side's settings and launchers.
    settings: OnceCell<Vec<String>>,
}

impl<'s> Differ<'_, 's> {
    fn pair(&mut self, old: usize, new: usize) {
        let (was, is) = (&self.pairing.old[old], &self.pairing.new[new]);
        self.identity(old, new);
        if was.text(&self.comparison.before) == is.text(&self.comparison.after)
            && self.translation.names_mean_the_same(self.comparison, was, is)
        {
            return;
        }
        let found = self.diff.differences.len();
        match (was.kind, is.kind) {
            (UnitKind::Function(before), UnitKind::Function(after)) => self.function((was, before), (is, after)),
            (UnitKind::Variable(before), UnitKind::Variable(after)) => self.variable((was, before), (is, after)),
            _ => self.container(Some(old), Some(new)),
        }
        // A module or a class is not edited just because something in it is.
        let is_leaf = matches!(is.kind, UnitKind::Function(_) | UnitKind::Variable(_));
        self.diff.compared += usize::from(is_leaf || self.diff.differences.len() > found);
    }

    fn record(
        &mut self,
        part: Part,
        old: Option<&Unit<'s>>,
        new: Option<&Unit<'s>>,
        found: impl IntoIterator<Item = Found>,
    ) {
        for found in found {
            self.push(part, old, new, Some(found.rule), found);
        }
    }

    fn push(
        &mut self,
        part: Part,
        old: Option<&Unit<'s>>,
        new: Option<&Unit<'s>>,
        rule: Option<&'static Rule>,
        found: Found,
    ) {
        let within = |places: Places, unit: Option<&Unit>| Places {
            definition: unit.map(|unit| Origin { module: unit.module(), span: unit.span }),
            name: unit.map(|unit| Origin { module: unit.module(), span: unit.name_span }),
            ..places
        };
        let symbol = new.or(old).map(|unit| unit.path.clone()).unwrap_or_default();
        self.diff.differences.push(Difference {
            rule,
            message: found.message,
            symbol,
            part,
            before: within(found.before, old),
            after: within(found.after, new),
        });
    }
}

/// The two sides, for the rules that word a difference.
#[derive(Clone, Copy)]
struct Sides<'a, 's> {
    comparison: &'a Comparison<'s>,
    is_test: bool,
}

impl Sides<'_, '_> {
    fn was(self, term: &Term) -> String {
        quote(&self.comparison.before, term)
    }

    fn is(self, term: &Term) -> String {
        quote(&self.comparison.after, term)
    }

    fn moved(self, old: &Term, new: &Term) -> Found {
        let message = format!("{} has another place in the order", self.is(new));
        Found::new(&rules::behaviour_changed::RULE, message, Some(old), Some(new))
    }

    fn became(self, rule: &'static Rule, old: &Term, new: &Term) -> Found {
        let message = match (self.was(old), self.is(new)) {
            (was, is) if was == is && [old.kind, new.kind].contains(&crate::flow::Kind::Local) => {
                format!("{is} is now another variable")
            }
            (was, is) if was == is && old.label != new.label => {
                format!("{is} was `{}` and is now `{}`", old.label, new.label)
            }
            (was, is) => format!("{was} became {is}"),
        };
        Found::new(rule, message, Some(old), Some(new))
    }
}

/// A term's source on one short line, with the value of a constant beside its name.
fn quote(project: &Project, term: &Term) -> String {
    const MAX_CHARS: usize = 70;
    let source = project.module(term.origin.module).source(term.origin.span);
    let mut text = source.split_whitespace().take(MAX_CHARS).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARS) {
        text.replace_range(end.., "…");
    }
    let is_named = term.kind == crate::flow::Kind::Literal
        && text != term.label
        && text.split('.').all(crate::python::is_identifier)
        && term.label.len() < MAX_CHARS;
    if is_named { format!("`{text}` ({})", term.label) } else { format!("`{text}`") }
}
