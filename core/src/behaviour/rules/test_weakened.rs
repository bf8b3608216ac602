//! `test-weakened`.

use crate::behaviour::assertions::{count, is_assertion, is_looser, strength};
use crate::behaviour::guards::{atoms, only_narrows};
use crate::behaviour::statements::Edit;
use crate::behaviour::{Found, Sides};
use crate::change::{Comparison, Pairing, Unit, UnitKind};
use crate::flow::{Exit, Kind, Step, Term};
use crate::project::mentions::occurrences;
use crate::project::{ClassRef, FunctionRef, Project, Role};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "test-weakened",
    severity: Severity::Warning,
    summary: "A test now catches less than it did.",
    explanation: "\
Covers an assertion that was removed, loosened or made conditional, a wider tolerance or bound, a broader \
expected exception, a new skip or expected failure, a dropped `parametrize` case, and a test that was deleted or \
is no longer collected, unless the code that it tested went with it. Turning unittest's assertions into plain \
ones is silent.",
    red: "
        #- tests/test_tax.py
        def test_gross(gross):
            assert gross(100) == 120
        #+ tests/test_tax.py
        def test_gross(gross):
            assert gross(100) > 0",
    green: "
        #- tests/test_tax.py
        def test_gross(gross):
            assert gross(100) == 120
        #+ tests/test_tax.py
        def test_gross(gross):
            assert 120 == gross(100), 'a fifth is added'",
};

const SKIPS: [&str; 10] = [
    "skip",
    "skipif",
    "skipIf",
    "skipUnless",
    "skipTest",
    "SkipTest",
    "xfail",
    "expectedFailure",
    "importorskip",
    "flaky",
];

/// Whether pytest or unittest would run it.
pub(in crate::behaviour) fn is_collected<'s>(project: &Project<'s>, unit: &Unit<'s>) -> bool {
    let is_test_class = |class: crate::project::ClassRef<'s>| {
        class.def.name.starts_with("Test")
            || !class.def.args.is_empty()
            || class.def.name.contains("Mixin")
            || class.def.name.contains("Test")
    };
    let file = project.info(unit.module()).short_name();
    project.sources.role(unit.module()) == Role::Test
        && (file.contains("test") || unit.env.class().is_some())
        && match unit.kind {
            UnitKind::Function(function) => unit.name.starts_with("test") && function.owner.is_none_or(is_test_class),
            UnitKind::Class(class) => {
                class.def.name.starts_with("Test")
                    || project.class(class).has_foreign_base()
                    || project.class(class).externals().any(|base| base.ends_with("TestCase"))
            }
            UnitKind::Module => file.starts_with("test") || file.ends_with("_test"),
            UnitKind::Variable(_) => false,
        }
}

fn skips(term: &Term) -> usize {
    term.all()
        .filter(|part| matches!(part.kind, Kind::Global | Kind::Attribute) && SKIPS.contains(&part.name()))
        .count()
}

fn weakened(message: String, old: Option<&Term>, new: Option<&Term>) -> Found {
    Found::new(&RULE, message, old, new)
}

pub(in crate::behaviour) fn in_marks(sides: Sides, old: Option<&Term>, new: &Term) -> Option<Found> {
    (sides.is_test && skips(new) > old.map_or(0, skips))
        .then(|| weakened(format!("{} lets the test go unjudged", sides.is(new)), old, Some(new)))
}

pub(in crate::behaviour) fn in_decorator(sides: Sides, old: Option<&Term>, new: &Term) -> Option<Found> {
    let cases = |decorator: &Term| {
        decorator
            .parts
            .get(2)
            .filter(|cases| decorator.name() == "parametrize" && cases.kind == Kind::Collection)
            .map(|cases| cases.parts.len())
    };
    let fewer = old.and_then(cases).zip(cases(new)).filter(|(was, is)| is < was && sides.is_test);
    let is_forced = old.is_some_and(|old| {
        skips(old) > 0
            && old.parts.get(1).is_some_and(|test| test.kind != Kind::Literal)
            && new
                .parts
                .get(1)
                .is_some_and(|test| test.kind == Kind::Literal || matches!(test.kind, Kind::Logical(Op::Or)))
    });
    in_marks(sides, old.filter(|_| !is_forced), new).or_else(|| {
        fewer.map(|(was, is)| weakened(format!("the test has {is} of its {was} cases left"), old, Some(new)))
    })
}

pub(in crate::behaviour) fn in_removal(edit: &Edit, step: &Step) -> Option<Found> {
    if !edit.sides.is_test || !(is_assertion(step.term) || calls_asserting_helper(edit, step.term)) {
        return None;
    }
    let (steps, old) = (&edit.steps, step.term);
    let added = || steps.added().map(|new| steps.new.0[new].term).filter(|term| is_assertion(term));
    let rewritten =
        || added().chain(steps.edited.iter().filter_map(|&old| Some(steps.new.0[steps.successors[old]?].term)));
    let is_as_strong = |new: &Term| is_assertion(new) && strength(new) >= strength(old);
    let copies = |term: &Term| term.all().filter(|part| part.hash == old.hash).count();
    let own_lines = steps.new.0.iter().filter(|step| step.term.kind != Kind::Handler);
    let is_unreachable = copies(edit.new_body) > own_lines.map(|step| copies(step.term)).sum();
    // One that gave way to as many others, none of them weaker, was rewritten.
    let is_replaced = is_assertion(old)
        && count(edit.expanded.unwrap_or(edit.new_body)).max(count(edit.new_body)) >= count(edit.old_body)
        && (added().next().is_none() || added().any(is_as_strong));
    // So was one about something that the test no longer uses, if the test checks what it uses instead.
    let names_what_is_not_in = |assertion: &Term, body: &Term| {
        let is_used = |name: &str| body.all().any(|part| part.name() == name);
        assertion
            .all()
            .any(|part| part.kind != Kind::Local && !part.name().starts_with("assert") && !is_used(part.name()))
    };
    let has_other_subject = || {
        names_what_is_not_in(old, edit.new_body)
            && rewritten().any(|new| is_as_strong(new) && names_what_is_not_in(new, edit.old_body))
    };
    let message = match () {
        () if is_unreachable => "is no longer reached",
        () if is_replaced
            || rewritten().any(|new| is_part_of(old, new))
            || only_narrows(edit, old)
            || is_in_another_test(edit, old)
            || has_other_subject() =>
        {
            return None;
        }
        () if count(edit.new_body) == 0 => "was removed, and the test now asserts nothing",
        () => "was removed",
    };
    Some(weakened(format!("{} {message}", edit.sides.was(old)), Some(old), None))
}

/// `r["a"] == 1` is a part of `r == {"a": 1, "b": 2}`.
fn is_part_of(part: &Term, whole: &Term) -> bool {
    fn sides(assertion: &Term) -> Vec<(&Term, &Term)> {
        match (assertion.kind, assertion.parts.first()) {
            (Kind::Assert, Some(Term { kind: Kind::Compare(Op::Eq), parts, .. })) => {
                vec![(&parts[0], &parts[1]), (&parts[1], &parts[0])]
            }
            _ => Vec::new(),
        }
    }
    sides(part).into_iter().filter(|(item, _)| item.kind == Kind::Subscript).any(|(item, value)| {
        sides(whole).into_iter().any(|(subject, expected)| {
            subject.hash == item.parts[0].hash
                && expected.kind == Kind::Collection
                && expected.all().any(|it| it.hash == value.hash)
        })
    })
}

/// Whether the module asserts it as often as it did, as it does when a test is split in two.
fn is_in_another_test(edit: &Edit, assertion: &Term) -> bool {
    let (comparison, body) = (edit.sides.comparison, edit.new_body.origin);
    let (was, is) = (comparison.before.module(assertion.origin.module), comparison.after.module(body.module));
    let source = was.source(assertion.origin.span).lines().next().unwrap_or_default();
    let copies = |text: &str| text.lines().filter(|line| line.trim() == source).count();
    copies(is.source(body.span)) < copies(is.text()) && copies(is.text()) >= copies(was.text())
}

/// Whether nothing runs a module's or a class's tests unless it is collected itself.
pub(in crate::behaviour) fn holds_tests<'s>(project: &Project<'s>, unit: &Unit<'s>) -> bool {
    let has_own = |class: ClassRef<'s>| {
        project.functions_of_class(class).iter().any(|method| method.def.name.starts_with("test"))
            && !project.is_subclassed(class)
    };
    match unit.kind {
        UnitKind::Class(class) => has_own(class),
        UnitKind::Module => {
            project.scope(unit.module()).names().any(|name| name.starts_with("test"))
                || project.classes_in(unit.module()).into_iter().any(has_own)
        }
        _ => true,
    }
}

/// A call, now gone, of one of the tests' own functions that is there to assert.
fn calls_asserting_helper(edit: &Edit, effect: &Term) -> bool {
    let (project, name) = (&edit.sides.comparison.before, effect.name());
    let asserts = |function: FunctionRef| {
        let last = project.module(function.module).body(function.def).last();
        project.sources.role(function.module) == Role::Test
            && last.is_some_and(|last| {
                project.module(function.module).source(last.span).trim_start_matches("self.").starts_with("assert")
            })
    };
    let calls = |body: &Term| body.all().filter(|term| term.kind == Kind::Call && term.name() == name).count();
    effect.kind == Kind::Effect
        && calls(edit.new_body) < calls(edit.old_body)
        && count(edit.new_body) <= count(edit.old_body)
        && edit.steps.added().all(|new| edit.steps.new.0[new].term.kind != Kind::Effect)
        && edit.callee(effect).is_some_and(asserts)
}

pub(in crate::behaviour) fn in_addition(edit: &Edit, new: usize) -> Option<Found> {
    let step = &edit.steps.new.0[new];
    let own = step.branches.map_or(step.term, |(then, _)| then);
    let depends_on_it =
        |(_, is): &(&Step, &Step)| is_assertion(is.term) && is.path.conditions().any(|condition| condition.step == new);
    let skip = (step.term.kind != Kind::Handler && skips(edit.new_body) > skips(edit.old_body))
        .then(|| in_marks(edit.sides, None, own))
        .flatten();
    skip.or_else(|| newly_conditional(edit, edit.steps.kept().find(depends_on_it)?.1, step))
}

pub(in crate::behaviour) fn newly_conditional(edit: &Edit, assertion: &Step, head: &Step) -> Option<Found> {
    let catches_failure = |handler: &Term| {
        handler.kind != Kind::Handler
            || handler.parts[0].kind == Kind::Literal
            || handler.parts[0]
                .all()
                .any(|caught| matches!(caught.name(), "AssertionError" | "Exception" | "BaseException"))
    };
    let can_skip = match head.branches {
        Some(_) => !matches!(head.guard(), Some((_, Exit::Raises))),
        // What follows the statement that raises never runs.
        None if head.term.kind == Kind::Binding && head.term.parts[0].name() == "raises" => true,
        None => super::exception_swallowed::swallows(head.term) && catches_failure(head.term),
    };
    (edit.sides.is_test && is_assertion(assertion.term) && can_skip).then(|| {
        weakened(
            format!("{} lets the test pass without {}", edit.sides.is(head.term), edit.sides.is(assertion.term)),
            None,
            Some(head.term),
        )
    })
}

pub(in crate::behaviour) fn in_edit(edit: &Edit, old: &Term, new: &Term) -> Option<Found> {
    let is_still_asserted = |atom: &&Term| {
        let assertions = edit.new_body.all().filter(|term| term.kind == Kind::Assert);
        assertions.map(|assertion| &assertion.parts[0]).any(|test| test.hash == atom.hash)
    };
    let is_split = || old.kind == Kind::Assert && atoms(&old.parts[0]).iter().all(is_still_asserted);
    (edit.sides.is_test && is_assertion(old) && is_looser(old, new) && !is_split())
        .then(|| edit.sides.became(&RULE, old, new))
}

/// Whether a test that was removed lives on elsewhere, or went with the code that it tested.
pub(in crate::behaviour) fn is_excused<'s>(
    comparison: &Comparison<'s>,
    pairing: &Pairing<'s>,
    test: &Unit<'s>,
) -> bool {
    let (before, after) = (&comparison.before, &comparison.after);
    let has_twin = after.mentioning(test.name).any(|module| after.module(module).text().contains(test.text(before)));
    let holder =
        test.parent.filter(|&parent| pairing.successors[parent].is_none() && pairing.old[parent].class().is_some());
    let text = holder.map_or(test, |parent| &pairing.old[parent]).text(before);
    let mut gone = pairing.old.iter().zip(&pairing.successors).filter(|(_, successor)| successor.is_none());
    has_twin
        || gone.any(|(unit, _)| {
            matches!(unit.kind, UnitKind::Function(_) | UnitKind::Class(_))
                && before.sources.role(unit.module()) != Role::Test
                && occurrences(text, unit.name).next().is_some()
                && after.mentioning(unit.name).all(|module| after.sources.role(module) == Role::Test)
        })
}
