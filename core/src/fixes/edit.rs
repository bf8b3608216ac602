//! The differences of a change, each with what is needed to tell whom it belongs to.

use rustc_hash::FxHashMap;

use super::clauses::{self, Clause, Names};
use super::site::Site;
use super::wording::{is_same_code, mentions, words};
use super::{ChangeLink, MappedChange, imports, inversions, temporaries};
use crate::behaviour::rules::{
    constant_change, default_drift, exception_swallowed, guard_bypassed, guard_removed, operation_dropped,
    operator_change, sign_flip, test_weakened,
};
use crate::behaviour::{self, Difference, Part, Places};
use crate::change::Comparison;
use crate::change::lines::{LineDiff, touches};
use crate::flow::Origin;
use crate::project::{ModuleId, Project, Role};
use crate::python::{Span, last_name};
use crate::report::Rule;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Added,
    Removed,
    /// A value, a sign or an operator was swapped for another. A smuggled change is most often one of these.
    Tweaked,
    Rewritten,
    /// The same text, which runs at another time or means something else.
    Displaced,
}

pub struct Edit<'s> {
    pub difference: Difference,
    pub shape: Shape,
    /// Its file: the later one, if it is on that side.
    pub path: &'s str,
    pub before: Option<Site<'s>>,
    pub after: Option<Site<'s>>,
    /// The text of the function, class or module that holds it, on each side. Empty where there is none.
    pub old_text: &'s str,
    pub new_text: &'s str,
    /// The words that its statement lost and gained.
    pub lost: Vec<&'s str>,
    pub gained: Vec<&'s str>,
    /// Of those, the ones that the code of its whole definition no longer has, and did not have.
    retired: Vec<&'s str>,
    introduced: Vec<&'s str>,
    /// The local variables that it binds, and that its function did not have.
    pub new_locals: Vec<&'s str>,
    pub is_in_test: bool,
    /// The runs of changed lines that it is in.
    hunks: Vec<usize>,
}

pub struct Edits<'c, 's> {
    pub comparison: &'c Comparison<'s>,
    pub all: Vec<Edit<'s>>,
    /// How many definitions were compared.
    pub compared: usize,
}

impl<'c, 's> Edits<'c, 's> {
    pub fn of(comparison: &'c Comparison<'s>) -> Self {
        let mut diff = behaviour::diff(comparison);
        let further = [imports::unreported, inversions::unreported, temporaries::unreported]
            .map(|find| find(comparison, &diff.differences));
        diff.differences.extend(further.into_iter().flatten());
        let mut line_diffs = FxHashMap::default();
        let mut all: Vec<_> = diff
            .differences
            .into_iter()
            .filter_map(|difference| Edit::new(comparison, difference, &mut line_diffs))
            .collect();
        // A constant that changed is one edit, however many statements read it.
        let constants: Vec<&str> =
            all.iter().filter(|edit| edit.is_constant()).flat_map(|edit| edit.site().names.writes.clone()).collect();
        all.retain(|edit| {
            let name = last_name(edit.site().text());
            edit.shape != Shape::Displaced || !constants.contains(&name)
        });
        Self { comparison, all, compared: diff.compared }
    }
}

impl<'s> Edit<'s> {
    fn new(
        comparison: &Comparison<'s>,
        difference: Difference,
        line_diffs: &mut FxHashMap<(ModuleId, ModuleId), LineDiff>,
    ) -> Option<Self> {
        let (earlier, later) = (&comparison.before, &comparison.after);
        let is_one_sided = difference.before.exact.is_none() || difference.after.exact.is_none();
        let before = Site::new(earlier, &difference.before, difference.part, is_one_sided);
        let after = Site::new(later, &difference.after, difference.part, is_one_sided);
        let (project, module) =
            after.as_ref().map(|site| (later, site.module)).or(before.as_ref().map(|site| (earlier, site.module)))?;
        if project.sources.is_excluded(module) {
            return None;
        }
        let holder = |project: &Project<'s>, places: &Places| {
            places.definition.map_or("", |origin| project.module(origin.module).source(origin.span))
        };
        let mut hunks = [Vec::new(), Vec::new()];
        if let Some((old, new)) = difference.before.definition.zip(difference.after.definition) {
            let diff = line_diffs.entry((old.module, new.module)).or_insert_with(|| {
                LineDiff::of_code(earlier.module(old.module).text(), later.module(new.module).text())
            });
            let is_in = |site: &Option<Site>, range| site.as_ref().is_some_and(|site| touches(range, &site.lines()));
            for (index, hunk) in diff.hunks.iter().enumerate() {
                hunks[0].extend(is_in(&before, &hunk.old).then_some(index));
                hunks[1].extend(is_in(&after, &hunk.new).then_some(index));
            }
        }
        let shape = shape(&difference, before.as_ref(), after.as_ref(), &hunks);
        let [was, is] = [&before, &after].map(|site| site.as_ref().map_or("", Site::statement_text));
        let (lost, gained) = (surplus(was, is), surplus(is, was));
        Some(Self {
            shape,
            path: &project.info(module).path,
            new_locals: new_locals(earlier, &difference.before, after.as_ref()),
            retired: missing_from(later, &difference.after, &lost),
            introduced: missing_from(earlier, &difference.before, &gained),
            old_text: holder(earlier, &difference.before),
            new_text: holder(later, &difference.after),
            lost,
            gained,
            is_in_test: project.sources.role(module) == Role::Test,
            difference,
            before,
            after,
            hunks: hunks.concat(),
        })
    }

    /// The later side, if it is there.
    pub fn site(&self) -> &Site<'s> {
        self.after.as_ref().or(self.before.as_ref()).expect("an edit is on one side at least")
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site<'s>> {
        self.before.iter().chain(&self.after)
    }

    pub fn part(&self) -> Part {
        self.difference.part
    }

    pub fn has_rule(&self, rule: &Rule) -> bool {
        self.difference.rule.is_some_and(|own| own.id == rule.id)
    }

    /// Whether it takes away a check, an operation, an exception or a part of a test.
    pub fn weakens(&self) -> bool {
        let rules = [
            &guard_removed::RULE,
            &guard_bypassed::RULE,
            &operation_dropped::RULE,
            &exception_swallowed::RULE,
            &test_weakened::RULE,
        ];
        rules.iter().any(|rule| self.has_rule(rule))
    }

    /// The last name of the function, class or variable that holds it.
    pub fn owner(&self) -> &str {
        last_name(&self.difference.symbol)
    }

    /// Whether it changes the value of a module's or a class's variable.
    pub fn is_constant(&self) -> bool {
        self.part() == Part::Statement
            && matches!(self.shape, Shape::Tweaked | Shape::Rewritten)
            && !self.site().path.iter().any(Clause::is_function)
    }

    pub fn is_beside(&self, other: &Self) -> bool {
        self.difference.symbol == other.difference.symbol
    }

    /// Whether no unchanged line lies between the two.
    pub fn adjoins(&self, other: &Self) -> bool {
        self.is_beside(other) && self.hunks.iter().any(|hunk| other.hunks.contains(hunk))
    }

    /// Whether the definition that holds it did not have this name before.
    pub fn introduces(&self, name: &str) -> bool {
        self.introduced.contains(&name)
    }

    /// Whether the definition that holds it no longer has this name.
    pub fn retires(&self, name: &str) -> bool {
        self.retired.contains(&name)
    }

    pub fn mapped(&self, comparison: &Comparison, link: ChangeLink) -> MappedChange {
        let before = self.before.as_ref().map(|site| comparison.before.locate(site.module, site.exact));
        let after = self.after.as_ref().map(|site| comparison.after.locate(site.module, site.exact));
        MappedChange {
            location: after.clone().or(before.clone()).unwrap_or_default(),
            before: after.and(before),
            symbol: Some(self.difference.symbol.to_string()),
            rule: self.difference.rule.map(|rule| rule.id.to_owned()),
            message: self.difference.message.clone(),
            link,
        }
    }
}

fn shape(difference: &Difference, before: Option<&Site>, after: Option<&Site>, hunks: &[Vec<usize>; 2]) -> Shape {
    let (old, new) = match (before, after) {
        (Some(old), Some(new)) => (old, new),
        (None, _) => return Shape::Added,
        (_, None) => return Shape::Removed,
    };
    // In a rewritten block, a statement that went may be paired with a similar one that came somewhere else.
    let is_transplanted = || {
        let is_apart = hunks.iter().all(|own| !own.is_empty()) && hunks[0].iter().all(|hunk| !hunks[1].contains(hunk));
        let is_within =
            |site: &Site, head: &str| site.path.iter().any(|clause| site.source.source(clause.head) == head);
        let changed_blocks = old.parent().zip(new.parent()).is_some_and(|(was, is)| {
            let definition = difference.after.definition.filter(|origin| origin.module == new.module);
            let is_still_there = definition.is_some_and(|origin| new.source.source(origin.span).contains(was));
            is_still_there && !is_within(new, was) && !is_within(old, is)
        });
        is_apart || changed_blocks
    };
    match () {
        () if is_same_code(old.statement_text(), new.statement_text()) => Shape::Displaced,
        () if is_swap(difference) && !is_transplanted() => Shape::Tweaked,
        () => Shape::Rewritten,
    }
}

/// Whether its rule is one for a value, a sign or an operator.
pub fn is_swap(difference: &Difference) -> bool {
    let rules = [&sign_flip::RULE, &operator_change::RULE, &default_drift::RULE, &constant_change::RULE];
    difference.rule.is_some_and(|own| rules.iter().any(|rule| rule.id == own.id))
}

fn new_locals<'s>(earlier: &Project<'s>, before: &Places, after: Option<&Site<'s>>) -> Vec<&'s str> {
    let in_function = after.filter(|site| site.path.iter().any(Clause::is_function));
    let Some((site, Origin { module, span })) = in_function.zip(before.definition) else { return Vec::new() };
    let known = Names::of(&clauses::around(earlier.module(module), span), span).locals;
    site.names.writes.iter().copied().filter(|name| site.names.locals.contains(name) && !known.contains(name)).collect()
}

/// The words that a definition does not have as names. A function's prose and strings do not count.
fn missing_from<'s>(project: &Project, places: &Places, words: &[&'s str]) -> Vec<&'s str> {
    let Some(Origin { module, span }) = places.definition else { return words.to_vec() };
    let source = project.module(module);
    let outer = clauses::around(source, Span { end: span.start + 1, ..span });
    let mut missing = words.to_vec();
    if !outer.iter().any(|clause| clause.is_function() && clause.whole == span) {
        missing.retain(|word| !mentions(source.source(span), word));
        return missing;
    }
    let clauses = clauses::around(source, span);
    let bound = Names::of(&clauses, span).writes;
    missing.retain(|word| !bound.contains(word));
    for clause in clauses.iter().filter(|clause| span.contains(clause.head)) {
        clause.each_expr(&mut |expr| missing.retain(|word| expr.last_name() != Some(word)));
    }
    missing
}

/// The words that `text` has more often than `other`.
fn surplus<'s>(text: &'s str, other: &'s str) -> Vec<&'s str> {
    let mut balance: FxHashMap<&str, i32> = FxHashMap::default();
    words(text).for_each(|word| *balance.entry(word).or_default() += 1);
    words(other).for_each(|word| *balance.entry(word).or_default() -= 1);
    let mut surplus: Vec<_> = balance.into_iter().filter(|&(_, count)| count > 0).map(|(word, _)| word).collect();
    surplus.sort_unstable();
    surplus
}
