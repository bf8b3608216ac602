//! Compares two versions of a function: its decorators, its parameters and its body.

use super::bodies::Version;
use super::lens::View;
use super::rules::{behaviour_changed, default_drift, guard_removed, operation_dropped, test_weakened};
use super::visibility::is_introspected;
use super::{Differ, Found, Part, Sides, expressions};
use crate::change::Unit;
use crate::flow::{Builder, Kind, Origin, Term};
use crate::project::mentions::occurrences;
use crate::project::{Project, Role};
use crate::python::{Expr, Name, Param, Span};

/// These say something to a type checker, and nothing to Python.
const MARKERS: [&str; 3] = ["typing.override", "typing.final", "typing.no_type_check"];

impl<'d, 's> Differ<'d, 's> {
    pub(super) fn sides(&self, unit: &Unit, project: &Project) -> Sides<'d, 's> {
        Sides { comparison: self.comparison, is_test: project.sources.role(unit.module()) == Role::Test }
    }

    /// Builds a part of each of two definitions, resolving names only if they differ as written.
    pub(super) fn both(
        &self,
        old: &Unit<'s>,
        new: &Unit<'s>,
        build: impl Fn(&mut Builder<'_, 's>, bool) -> Vec<Term>,
    ) -> [Vec<Term>; 2] {
        let with = |view: View<'_, 's>| {
            [(&self.comparison.before, old, false), (&self.comparison.after, new, true)].map(
                |(project, unit, is_new)| {
                    let mut terms = build(&mut Builder::new(project, &view, unit.env.clone()), is_new);
                    terms.iter_mut().for_each(Term::seal);
                    terms
                },
            )
        };
        let as_written = self.translation.names_mean_the_same(self.comparison, old, new).then(|| with(View::Spelling));
        as_written
            .filter(|[old, new]| old.iter().map(|term| term.hash).eq(new.iter().map(|term| term.hash)))
            .unwrap_or_else(|| with(View::Meaning(self.translation)))
    }

    pub(super) fn function(&mut self, old: Version<'_, 's>, new: Version<'_, 's>) {
        let (sides, (was, is)) = (self.sides(old.0, &self.comparison.before), (old.1.def, new.1.def));
        let mut header = self.decorators(sides, (old.0, &was.decorators), (new.0, &is.decorators));
        if (was.is_async, was.is_generator) != (is.is_async, is.is_generator) {
            let kind = |is_async, is_generator| {
                [["a function", "a generator"], ["a coroutine", "an async generator"]][usize::from(is_async)]
                    [usize::from(is_generator)]
            };
            let message = format!(
                "`{}` was {} and is now {}",
                is.name,
                kind(was.is_async, was.is_generator),
                kind(is.is_async, is.is_generator)
            );
            header.push(Found::new(
                &behaviour_changed::RULE,
                message,
                Some(&marker(old.0, was.name_span)),
                Some(&marker(new.0, is.name_span)),
            ));
        }
        let names = self.parameters(sides, old, new, &mut header);
        // A decorator that we cannot see into may read annotations, as those of web frameworks do.
        let after = &self.comparison.after;
        let reader = || match after.traits(new.1).is_opaque {
            true => Some("its decorator"),
            false => is_introspected(after, new.1).then_some("what it is handed to"),
        };
        if !sides.is_test
            && self.annotations_differ(old, new)
            && let Some(reader) = reader()
        {
            let message = format!("its annotations changed, and {reader} may read them");
            header.push(Found::new(
                &behaviour_changed::RULE,
                message,
                Some(&marker(old.0, was.name_span)),
                Some(&marker(new.0, is.name_span)),
            ));
        }
        self.record(Part::Header, Some(old.0), Some(new.0), header);
        let body = self.body_differences(sides, old, new, &names);
        self.record(Part::Statement, Some(old.0), Some(new.0), body);
    }

    fn annotations_differ(&self, old: Version<'_, 's>, new: Version<'_, 's>) -> bool {
        let [was, is] = self.both(old.0, new.0, |builder, is_new| {
            let def = if is_new { new.1.def } else { old.1.def };
            def.params
                .iter()
                .filter_map(|param| param.annotation.as_ref())
                .chain(&def.returns)
                .map(|annotation| builder.expr(annotation))
                .collect()
        });
        !was.iter().map(|term| term.hash).eq(is.iter().map(|term| term.hash))
    }

    pub(super) fn decorators(
        &self,
        sides: Sides,
        old: (&Unit<'s>, &'s [Expr]),
        new: (&Unit<'s>, &'s [Expr]),
    ) -> Vec<Found> {
        let [was, is] = self.both(old.0, new.0, |builder, is_new| {
            let terms = if is_new { new.1 } else { old.1 }.iter().map(|decorator| builder.expr(decorator));
            terms.filter(|term| !MARKERS.contains(&term.label.as_str())).collect()
        });
        let mut found = Vec::new();
        expressions::each_change(
            &was,
            &is,
            |one, other| one.name() == other.name(),
            |old, new| match (old, new) {
                (Some(old), Some(new)) if old.hash == new.hash => found.push(sides.moved(old, new)),
                (Some(old), Some(new)) => match test_weakened::in_decorator(sides, Some(old), new) {
                    Some(weakened) => found.push(weakened),
                    None => expressions::differences(sides, old, new, &mut found),
                },
                (Some(old), None) => {
                    let rule = match () {
                        () if sides.is_test => &behaviour_changed::RULE,
                        () if super::guards::names_a_check(old.name()) => &guard_removed::RULE,
                        () => &operation_dropped::RULE,
                    };
                    found.push(Found::new(
                        rule,
                        format!("the decorator {} was removed", sides.was(old)),
                        Some(old),
                        None,
                    ));
                }
                (None, Some(new)) => found.push(test_weakened::in_decorator(sides, None, new).unwrap_or_else(|| {
                    Found::new(
                        &behaviour_changed::RULE,
                        format!("the decorator {} was added", sides.is(new)),
                        None,
                        Some(new),
                    )
                })),
                (None, None) => {}
            },
        );
        found
    }

    /// Returns the pairs of names that stand for one parameter.
    fn parameters(
        &self,
        sides: Sides,
        old: Version<'_, 's>,
        new: Version<'_, 's>,
        found: &mut Vec<Found>,
    ) -> Vec<(Name, Name)> {
        // A test that leaves its class loses `self`.
        let skipped = |version: Version<'_, 's>, other: Version<'_, 's>| {
            usize::from(sides.is_test && version.1.owner.is_some() && other.1.owner.is_none())
        };
        let params = [(old, new), (new, old)]
            .map(|(version, other)| version.1.def.params.get(skipped(version, other)..).unwrap_or_default());
        let [was, mut is] = self.both(old.0, new.0, |builder, is_new| builder.parameters(params[usize::from(is_new)]));
        let has = |params: &[Param], name: &str| params.iter().any(|param| param.name == name);
        let mut names: Vec<_> = params[0]
            .iter()
            .filter(|param| has(params[1], &param.name))
            .map(|param| (param.name.clone(), param.name.clone()))
            .collect();
        for (index, (earlier, later)) in params[0].iter().zip(params[1]).enumerate() {
            if earlier.kind == later.kind && !has(params[1], &earlier.name) && !has(params[0], &later.name) {
                names.push((earlier.name.clone(), later.name.clone()));
                if self.is_unseen_rename(new, (index, later), earlier) {
                    is[index].label = earlier.name.clone();
                    is[index].seal();
                }
            }
        }
        let changed = |message, old, new| Found::new(&behaviour_changed::RULE, message, old, new);
        let is_same = |one: &Term, other: &Term| {
            one.label == other.label || names.iter().any(|(old, new)| *old == one.label && *new == other.label)
        };
        expressions::each_change(&was, &is, is_same, |old, new| match (old, new) {
            (Some(old), Some(new)) => {
                let drift = default_drift::of_parameter(sides, old, new);
                if old.label != new.label {
                    found.push(changed(
                        format!("parameter `{}` was renamed to `{}`", old.label, new.label),
                        Some(old),
                        Some(new),
                    ));
                } else if drift.is_none() || old.parts[0].hash != new.parts[0].hash {
                    found.push(changed(
                        format!("parameter `{}` is passed in another way or place", new.label),
                        Some(old),
                        Some(new),
                    ));
                }
                found.extend(drift);
            }
            (Some(old), None) => found.push(changed(format!("parameter `{}` was removed", old.label), Some(old), None)),
            (None, Some(new)) => found.push(changed(format!("parameter `{}` was added", new.label), None, Some(new))),
            (None, None) => {}
        });
        // One that is on a single side is paired with no variable of the other.
        let unpaired = params
            .iter()
            .flat_map(|params| params.iter())
            .filter(|param| !names.iter().any(|(old, new)| *old == param.name || *new == param.name));
        let unpaired: Vec<_> = unpaired.map(|param| (param.name.clone(), param.name.clone())).collect();
        [names, unpaired].concat()
    }

    /// Whether no caller can tell that a parameter has another name.
    fn is_unseen_rename(
        &self,
        (unit, function): Version<'_, 's>,
        (index, param): (usize, &Param),
        earlier: &Param,
    ) -> bool {
        let after = &self.comparison.after;
        let is_receiver = index == 0
            && function.owner.is_some()
            && after.traits(function).receiver != crate::project::Receiver::Static;
        let is_passed_by_name = || {
            after.mentioning(unit.name).any(|module| {
                let text = after.module(module).text();
                occurrences(text, &earlier.name).any(|at| text[at + earlier.name.len()..].starts_with(['=', '"', '\'']))
            })
        };
        let is_private =
            unit.name.starts_with('_') && !crate::python::is_dunder(unit.name) && function.def.decorators.is_empty();
        is_receiver
            || !param.kind.takes_keyword()
            || (is_private && !is_passed_by_name() && !is_introspected(after, function))
    }
}

/// A term that is only a place.
pub fn marker(unit: &Unit, span: Span) -> Term {
    Term::of(Kind::Other, Vec::new(), Origin { module: unit.module(), span })
}
