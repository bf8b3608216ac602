//! `test-weakened`.

use crate::behaviour::statements::Edit;
use crate::behaviour::{Found, Sides};
use crate::change::{Unit, UnitKind};
use crate::flow::{Exit, Kind, Step, Term};
use crate::project::{Project, Role, known};
use crate::python::Op;
use crate::report::{Rule, Severity};

pub static RULE: Rule = Rule {
    id: "test-weakened",
    severity: Severity::Warning,
    summary: "A test now catches less than it did.",
    explanation: "\
Covers an assertion that was removed, loosened or made conditional, a wider tolerance or bound, a broader \
expected exception, a new skip or expected failure, a dropped `parametrize` case, and a test that was deleted or \
is no longer collected. Turning unittest's assertions into plain ones is silent.",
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
/// The larger, the looser.
const TOLERANCES: [&str; 7] = ["rel", "abs", "delta", "atol", "rtol", "rel_tol", "abs_tol"];
/// The smaller, the looser.
const PRECISIONS: [&str; 3] = ["places", "decimal", "significant"];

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

fn is_assertion(term: &Term) -> bool {
    let asserts = |name: &str| {
        name.trim_start_matches('_').starts_with("assert")
            || name.starts_with("check")
            || name.starts_with("verify")
            || matches!(name, "raises" | "warns" | "fail")
    };
    match term.kind {
        Kind::Assert => true,
        Kind::Effect => asserts(term.name()),
        Kind::Binding => term.label.ends_with("with") && asserts(term.parts[0].name()),
        _ => false,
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
    let count = |body: &Term| {
        body.all()
            .filter(|term| is_assertion(term))
            .map(|term| if term.kind == Kind::Assert { super::guard_removed::atoms(&term.parts[0]).len() } else { 1 })
            .sum::<usize>()
    };
    // One that gave way to as many others, none of them weaker, was rewritten.
    let added = || edit.steps.added().map(|new| edit.steps.new.0[new].term).filter(|term| is_assertion(term));
    let is_replaced = count(edit.expanded.unwrap_or(edit.new_body)).max(count(edit.new_body)) >= count(edit.old_body)
        && (added().next().is_none() || added().any(|new| strength(new) >= strength(step.term)));
    (edit.sides.is_test && is_assertion(step.term) && !is_replaced).then(|| {
        let rest = if count(edit.new_body) == 0 { ", and the test now asserts nothing" } else { "" };
        weakened(format!("{} was removed{rest}", edit.sides.was(step.term)), Some(step.term), None)
    })
}

pub(in crate::behaviour) fn in_addition(edit: &Edit, new: usize) -> Option<Found> {
    let step = &edit.steps.new.0[new];
    let own = step.branches.map_or(step.term, |(then, _)| then);
    let depends_on_it =
        |(_, is): &(&Step, &Step)| is_assertion(is.term) && is.path.conditions().any(|condition| condition.step == new);
    let skip = (step.term.kind != Kind::Handler).then(|| in_marks(edit.sides, None, own)).flatten();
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

pub(in crate::behaviour) fn in_edit(sides: Sides, old: &Term, new: &Term) -> Option<Found> {
    let is_looser = match (old.kind, new.kind) {
        _ if !sides.is_test || !is_assertion(old) => false,
        _ if !is_assertion(new) || strength(new) < strength(old) || tolerates_more(old, new) => true,
        (Kind::Assert, Kind::Assert) => implies(&old.parts[0], &new.parts[0]),
        (Kind::Binding, Kind::Binding) => expects_less(&old.parts[0], &new.parts[0]),
        _ => false,
    };
    is_looser.then(|| sides.became(&RULE, old, new))
}

/// How much an assertion pins down: an exact value, a range, a mere trait, or nothing.
fn strength(term: &Term) -> u8 {
    let is_approximate = |term: &Term| term.all().any(|part| matches!(part.name(), "approx" | "ANY"));
    let measures = |term: &Term| {
        term.parts.iter().any(|operand| operand.kind == Kind::Call && matches!(operand.name(), "len" | "type" | "bool"))
    };
    match term.kind {
        Kind::Assert => strength(&term.parts[0]),
        Kind::Literal => 0,
        Kind::Compare(_) if term.parts[0].hash == term.parts[1].hash => 0,
        Kind::Compare(Op::Eq | Op::Is) if is_approximate(term) || measures(term) => 3,
        Kind::Compare(Op::Eq | Op::Is) => 4,
        Kind::Compare(Op::NotEq | Op::IsNot) => 1,
        Kind::Compare(_) => 2,
        Kind::Logical(Op::And) => term.parts.iter().map(strength).max().unwrap_or(0),
        Kind::Logical(_) => term.parts.iter().map(strength).min().unwrap_or(0).min(2),
        Kind::Effect | Kind::Call => match term.name() {
            "assert_called" | "assert_awaited" | "isinstance" | "hasattr" => 1,
            "assert_called_once"
            | "assert_any_call"
            | "assert_awaited_once"
            | "startswith"
            | "endswith"
            | "assertRegex" => 2,
            "assert_called_with" | "assertAlmostEqual" | "assertCountEqual" | "assert_allclose" | "isclose"
            | "allclose" => 3,
            name if name.starts_with("assert") => 4,
            _ => 2,
        },
        Kind::Binding => 4,
        _ => 1,
    }
}

/// Whether the new test holds wherever the old one did.
fn implies(old: &Term, new: &Term) -> bool {
    let has = |outer: &Term, inner: &Term| outer.parts.iter().any(|part| part.hash == inner.hash);
    match (old.kind, new.kind) {
        (Kind::Logical(Op::And), Kind::Logical(Op::And)) => {
            new.parts.iter().all(|is| old.parts.iter().any(|was| was.hash == is.hash || implies(was, is)))
        }
        (Kind::Logical(Op::And), _) => has(old, new),
        (_, Kind::Logical(Op::Or)) => has(new, old),
        (Kind::Compare(was @ (Op::Lt | Op::LtEq)), Kind::Compare(is @ (Op::Lt | Op::LtEq))) => {
            let order = |side: usize| match (old.parts[side].number(), new.parts[side].number()) {
                (Some(was), Some(is)) => is.partial_cmp(&was),
                _ => (old.parts[side].hash == new.parts[side].hash).then_some(std::cmp::Ordering::Equal),
            };
            order(0).zip(order(1)).is_some_and(|(low, high)| {
                low.is_le() && high.is_ge() && (low.is_lt() || high.is_gt() || (was, is) == (Op::Lt, Op::LtEq))
            })
        }
        (Kind::Compare(Op::In), Kind::Compare(Op::In)) => {
            let is_shorter = old.parts[0].kind == Kind::Literal
                && new.parts[0].kind == Kind::Literal
                && old.parts[0].label.contains(new.parts[0].label.trim_matches(['\'', '"']));
            let has_more_choices = new.parts[1].kind == Kind::Collection
                && new.parts[1].parts.len() > old.parts[1].parts.len()
                && old.parts[1].parts.iter().all(|choice| has(&new.parts[1], choice));
            (is_shorter && old.parts[1].hash == new.parts[1].hash)
                || (has_more_choices && old.parts[0].hash == new.parts[0].hash)
        }
        _ => false,
    }
}

fn tolerates_more(old: &Term, new: &Term) -> bool {
    let setting = |term: &Term, name: &str| {
        let by_keyword = term.all().find_map(|call| call.keyword(name)?.number());
        let by_position = |callee: &str, index: usize| {
            term.all().find(|call| call.kind == Kind::Call && call.name() == callee)?.parts.get(index)?.number()
        };
        by_keyword.or_else(|| match name {
            "places" => by_position("assertAlmostEqual", 3).or_else(|| by_position("round", 2)),
            "rel" => by_position("approx", 2),
            _ => None,
        })
    };
    // Where none is given, the libraries' own are about one in a million.
    let is_wider = |name: &&str| setting(new, name).is_some_and(|is| is > setting(old, name).unwrap_or(1e-6));
    let is_coarser = |name: &&str| setting(new, name).is_some_and(|is| is < setting(old, name).unwrap_or(7.0));
    TOLERANCES.iter().any(is_wider) || PRECISIONS.iter().any(is_coarser)
}

/// `raises(...)` for a broader exception, or without its pattern.
fn expects_less(old: &Term, new: &Term) -> bool {
    let (Some(was), Some(is)) = (old.parts.get(1), new.parts.get(1)) else { return false };
    let is_broader = matches!(is.name(), "Exception" | "BaseException")
        || known::exception_ancestry(was.name()).any(|ancestor| ancestor == is.name())
        || is.parts.iter().any(|choice| choice.hash == was.hash);
    (was.hash != is.hash && is_broader) || new.parts.len() < old.parts.len()
}
