//! Variables, and definitions that were added, removed, renamed or moved.

use super::functions::marker;
use super::lens::View;
use super::rules::{behaviour_changed, constant_change, default_drift, operation_dropped, test_weakened};
use super::visibility::{has_fields, is_found_by_name};
use super::{Differ, Found, Part, expressions};
use crate::change::{Unit, UnitKind};
use crate::flow::{Builder, Kind, Term};
use crate::project::mentions::occurrences;
use crate::project::{Member, Project, Role, is_fixture};
use crate::python::{Stmt, is_dunder};

/// Calling these only makes a value.
const MAKERS: [&str; 16] = [
    "getLogger",
    "compile",
    "TypeVar",
    "ParamSpec",
    "NewType",
    "frozenset",
    "set",
    "tuple",
    "object",
    "namedtuple",
    "Decimal",
    "Fraction",
    "timedelta",
    "Path",
    "range",
    "float",
];

impl<'s> Differ<'_, 's> {
    pub(super) fn variable(&mut self, old: (&Unit<'s>, &'s Stmt), new: (&Unit<'s>, &'s Stmt)) {
        let sides = self.sides(old.0, &self.comparison.before);
        let is_field = new.0.env.class().is_some_and(|class| has_fields(&self.comparison.after, class));
        let [was, is] = self.both(old.0, new.0, |builder, is_new| {
            let stmt = if is_new { new.1 } else { old.1 };
            let parts = builder
                .declarations([stmt], stmt.span)
                .parts
                .into_iter()
                .flat_map(|assignment| assignment.parts)
                .skip(1);
            parts.filter(|part| is_field || !part.is(Kind::Other, "annotation")).collect()
        });
        let mut found = Vec::new();
        expressions::each_change(
            &was,
            &is,
            |one, other| one.is(Kind::Other, "annotation") == other.is(Kind::Other, "annotation"),
            |old, new| match (old, new) {
                (Some(old), Some(new)) => expressions::differences(sides, old, new, &mut found),
                (old, new) => found.push(Found::new(
                    &behaviour_changed::RULE,
                    "it gained or lost its value or annotation",
                    old,
                    new,
                )),
            },
        );
        let is_enum = new.0.env.class().is_some_and(|class| self.comparison.after.class(class).is_enum());
        let is_default = new.0.env.class().is_some()
            && !is_enum
            && new.0.name.contains(char::is_lowercase)
            && !is_dunder(new.0.name);
        let is_data = |term: &Term| {
            term.all().all(|part| matches!(part.kind, Kind::Literal | Kind::Collection | Kind::Other | Kind::Global))
        };
        for found in &mut found {
            let is_in_value =
                is.last().zip(found.after.exact).is_none_or(|(value, exact)| value.origin.span.contains(exact.span));
            let is_plain = found.rule.id == constant_change::RULE.id
                || (found.rule.id == behaviour_changed::RULE.id && is.last().is_some_and(is_data));
            if is_in_value
                && (is_plain || (is_default && is_field && is.last().is_some_and(|value| value.kind != Kind::Call)))
            {
                found.rule = if is_default { &default_drift::RULE } else { &constant_change::RULE };
            }
            found.message = format!("`{}`: {}", new.0.name, found.message);
            (found.before.statement, found.after.statement) =
                (Some(marker(old.0, old.0.span).origin), Some(marker(new.0, new.0.span).origin));
        }
        let skip = is
            .last()
            .filter(|_| new.0.name == "pytestmark")
            .and_then(|marks| test_weakened::in_marks(sides, was.last(), marks));
        // `unlisted` compares what `__all__` lists, in any order.
        let found = skip.map_or(found, |skip| vec![skip]).into_iter().filter(|_| new.0.name != "__all__");
        self.record(Part::Statement, Some(old.0), Some(new.0), found);
    }

    /// Whether being renamed, or moved to another class, changed what a definition does.
    pub(super) fn identity(&mut self, old: usize, new: usize) {
        let (pairing, before, after) = (self.pairing, &self.comparison.before, &self.comparison.after);
        let (was, is) = (&pairing.old[old], &pairing.new[new]);
        let has_stayed = pairing.stayed(old, new);
        let is_rebased =
            || was.class().zip(is.class()).is_some_and(|(old, new)| old.def.args.len() > new.def.args.len());
        let at = |rule, message: String| {
            Found::new(rule, message, Some(&marker(was, was.name_span)), Some(&marker(is, is.name_span)))
        };
        let is_command = || was.name == "Command" && was.path.contains("management.commands.");
        if was.path != is.path && (is_command() || self.is_path_still_named(was)) {
            let message = format!("`{}` is now `{}`, and is looked up by its old path", was.path, is.path);
            return self.record(Part::Header, Some(was), Some(is), [at(&behaviour_changed::RULE, message)]);
        }
        if has_stayed && was.name == is.name && !(is_rebased() && test_weakened::is_collected(before, was)) {
            return;
        }
        let successor_class =
            was.parent.and_then(|parent| pairing.successors[parent]).and_then(|parent| pairing.new[parent].class());
        let is_still_found = || match successor_class {
            Some(class) => after
                .inherited(&after.class(class).ancestors, was.name)
                .symbol()
                .is_some_and(|symbol| symbol.env.class() == is.env.class()),
            None => was.env.is_module() == is.env.is_module(),
        };
        let found = if test_weakened::is_collected(before, was) {
            (!test_weakened::is_collected(after, is) && test_weakened::holds_tests(after, is))
                .then(|| at(&test_weakened::RULE, format!("`{}` is no longer collected as a test", is.name)))
        } else if !has_stayed && (was.env.class().is_some() || is.env.class().is_some()) && !is_still_found() {
            Some(at(&behaviour_changed::RULE, format!("`{}` moved to `{}`", was.path, is.path)))
        } else {
            (was.name != is.name
                && (is_found_by_name(before, was) || is_found_by_name(after, is) || self.is_still_named(was)))
            .then(|| {
                at(
                    &behaviour_changed::RULE,
                    format!("`{}` was renamed to `{}`, and may be looked up by its name", was.name, is.name),
                )
            })
        };
        self.record(Part::Header, Some(was), Some(is), found);
    }

    pub(super) fn removed(&mut self, old: usize) {
        let (pairing, before, after) = (self.pairing, &self.comparison.before, &self.comparison.after);
        let unit = &pairing.old[old];
        let parent = unit.parent.and_then(|parent| pairing.successors[parent]).map(|parent| &pairing.new[parent]);
        if matches!(unit.kind, UnitKind::Module) {
            return self.container(Some(old), None);
        }
        let is_test = matches!(unit.kind, UnitKind::Function(_)) && test_weakened::is_collected(before, unit);
        // A class that is gone stands for its members, and one whose members all went elsewhere was only their holder.
        let is_emptied = || {
            pairing
                .old
                .iter()
                .zip(&pairing.successors)
                .all(|(member, successor)| member.parent != Some(old) || successor.is_some())
        };
        let is_test_class = unit.class().is_some() && before.sources.role(unit.module()) == Role::Test;
        if (unit.env.class().is_some() && parent.is_none() && !is_test)
            || (is_test_class
                && test_weakened::is_collected(before, unit)
                && (is_emptied() || unit.text(before).contains("def test")))
        {
            return;
        }
        let is_offered = before.sources.is_public(unit.module())
            && !unit.path.split('.').any(|part| part.starts_with('_'))
            && !self.was_folded_in(unit);
        let is_replaced = || {
            parent.is_some_and(|parent| {
                parent.class().is_none()
                    && matches!(
                        after.global(parent.module(), unit.name, u32::MAX),
                        Member::Bound(_) | Member::External(_)
                    )
            })
        };
        let rule = match () {
            () if is_test && test_weakened::is_excused(self.comparison, pairing, unit) => {
                Some(&behaviour_changed::RULE)
            }
            () if is_test => Some(&test_weakened::RULE),
            () if self.has_effects(before, unit) => Some(&operation_dropped::RULE),
            () if unit.name == "__all__" || unit.name == "pytestmark" => None,
            () if is_offered || is_replaced() || is_found_by_name(before, unit) || self.is_still_named(unit) => {
                Some(&behaviour_changed::RULE)
            }
            () => None,
        };
        let message = format!("{}`{}` was removed", if is_test { "the test " } else { "" }, unit.name);
        let mut found = Found::new(&behaviour_changed::RULE, message, Some(&marker(unit, unit.name_span)), None);
        found.before.statement = Some(marker(unit, unit.span).origin);
        self.push(Part::Definition, Some(unit), None, rule, found);
    }

    /// A helper that its callers now spell out, or a constant that they now give as a literal.
    fn was_folded_in(&self, unit: &Unit<'s>) -> bool {
        match unit.kind {
            UnitKind::Function(function) => self.inlined.contains(&function),
            _ => {
                matches!(unit.kind, UnitKind::Variable(_))
                    && occurrences(self.comparison.before.module(unit.module()).text(), unit.name).nth(1).is_some()
            }
        }
    }

    pub(super) fn added(&mut self, new: usize) {
        let (pairing, before, after) = (self.pairing, &self.comparison.before, &self.comparison.after);
        let unit = &pairing.new[new];
        let parent = unit.parent.and_then(|parent| pairing.predecessors[parent]).map(|parent| &pairing.old[parent]);
        if matches!(unit.kind, UnitKind::Module) {
            return self.container(None, Some(new));
        }
        if unit.env.class().is_some() && parent.is_none() {
            return;
        }
        let sides = self.sides(unit, after);
        let shadows = || match parent.map(|parent| (parent.class(), parent.module())) {
            Some((Some(class), _)) => {
                before.instance_member(class, unit.name).exists()
                    || (self.is_read_elsewhere(unit)
                        && unit
                            .env
                            .class()
                            .is_some_and(|class| !after.subclasses_defining(class, unit.name).is_empty()))
            }
            Some((None, module)) => {
                before.global(module, unit.name, u32::MAX).exists()
                    || (crate::project::known::is_builtin(unit.name)
                        && occurrences(before.module(module).text(), unit.name).next().is_some())
            }
            None => false,
        };
        let is_helper = matches!(unit.kind, UnitKind::Function(function) if self.inlined.contains(&function));
        let is_new_test = sides.is_test
            && (test_weakened::is_collected(after, unit)
                || matches!(unit.kind, UnitKind::Function(function) if is_fixture(function) && !unit.text(after).contains("autouse")));
        let marks = self.value(after, unit).filter(|_| unit.name == "pytestmark" && parent.is_some());
        let skip = marks.and_then(|marks| test_weakened::in_marks(sides, None, &marks));
        let rule = match () {
            () if skip.is_some() => Some(&test_weakened::RULE),
            () if unit.name == "__all__" || (sides.is_test && parent.is_none()) => None,
            () if shadows() => Some(&behaviour_changed::RULE),
            () if !is_helper && !is_new_test && (self.has_effects(after, unit) || is_found_by_name(after, unit)) => {
                Some(&behaviour_changed::RULE)
            }
            () => None,
        };
        let mut found = skip.unwrap_or_else(|| {
            Found::new(
                &behaviour_changed::RULE,
                format!("`{}` was added", unit.name),
                None,
                Some(&marker(unit, unit.name_span)),
            )
        });
        found.after.statement = Some(marker(unit, unit.span).origin);
        self.push(Part::Definition, None, Some(unit), rule, found);
    }

    fn is_read_elsewhere(&self, unit: &Unit<'s>) -> bool {
        self.comparison.before.mentioning(unit.name).next().is_some()
    }

    fn value(&self, project: &Project<'s>, unit: &Unit<'s>) -> Option<Term> {
        let UnitKind::Variable(stmt) = unit.kind else { return None };
        Builder::new(project, &View::Spelling, unit.env.clone())
            .declarations([stmt], stmt.span)
            .parts
            .pop()?
            .parts
            .pop()
    }

    /// Whether running a variable's statement does more than make a value.
    pub(super) fn has_effects(&self, project: &Project<'s>, unit: &Unit<'s>) -> bool {
        self.value(project, unit)
            .is_some_and(|value| value.all().any(|part| part.kind == Kind::Call && !MAKERS.contains(&part.name())))
    }
}
