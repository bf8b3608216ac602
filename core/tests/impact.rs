//! `broken-call`, `possible-caller` and `broken-import`, on the tables in `impact/`.
//!
//! A table is a title after `==`, a fixture, a line `-`, and rows. Each row is appended to the fixture on its own, and
//! starts with its verdict: `!` an error, `?` a note, `.` silence, `~` silence on a break, which is a known limit.
//! `«old→new»` is an edit. `# <- text | text` marks the line to be reported, and what is to be said of it.
//! `tests/oracles/impact.py` checks the verdicts against CPython.

use greenproof_core::change::Comparison;
use greenproof_core::project::{Project, Sources};
use greenproof_core::report::{Diagnostic, Severity};
use greenproof_core::{fixture, impact};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// The text with one side of each `«old→new»`.
fn side(text: &str, is_new: bool) -> String {
    let parts = text.split(['«', '→', '»']).enumerate();
    parts.filter(|(index, _)| index % 3 != if is_new { 1 } else { 2 }).map(|(_, part)| part).collect()
}

/// Spells the edits out, as files that the change writes.
fn expand(text: &str) -> String {
    let text = format!("\n{text}");
    let edited = text.split("\n#").filter(|file| file.contains('«'));
    edited.fold(side(&text, false), |all, file| format!("{all}\n#+{}", side(&file[1..], true)))
}

/// What the change is blamed for. Reading all of the code must find the same.
fn check(fixture: &str) -> Result<Vec<Diagnostic>, String> {
    let change = fixture::change(fixture);
    let after = Sources::new(&change.after);
    let before = after.before(&change);
    let comparison = || Comparison::new(&change, Project::new(&before), Project::new(&after));
    let [focused, full] = [impact::of_change(&comparison(), false), impact::of_change_unfocused(&comparison())]
        .map(|impact| impact.diagnostics);
    match focused.len() == full.len() && focused.iter().all(|found| full.contains(found)) {
        true => Ok(focused),
        false => Err(format!("focused: {:?}\nfull: {:?}", summaries(&focused), summaries(&full))),
    }
}

fn summaries(found: &[Diagnostic]) -> Vec<String> {
    let summary = |one: &Diagnostic| {
        let notes: Vec<_> = one.evidence.iter().map(|evidence| &evidence.note).collect();
        format!("{} {}:{} {} {notes:?}", one.rule, one.location.path, one.location.line, one.message)
    };
    found.iter().map(summary).collect()
}

fn check_row(verdict: &str, text: &str) -> Result<(), String> {
    let found = check(&expand(text))?;
    let said = summaries(&found).join("\n");
    let is_as_marked = |one: &Diagnostic| {
        text.lines().find_map(|line| line.split_once("# <- ")).is_none_or(|(_, parts)| {
            one.location.code.contains("# <- ") && parts.split(" | ").all(|part| said.contains(part))
        })
    };
    let is_right = match (verdict, &found[..]) {
        ("." | "~", []) => true,
        ("!" | "?", [one]) => {
            // The edit is the evidence, or else the reported line itself.
            let names_its_cause = !one.evidence.is_empty()
                || text.lines().any(|line| line.contains('«') && side(line, true) == one.location.code);
            (one.severity == Severity::Error) == (verdict == "!") && is_as_marked(one) && names_its_cause
        }
        _ => false,
    };
    if is_right { Ok(()) } else { Err(format!("found: {said}")) }
}

fn check_tables(tables: &str) {
    let mut failures = Vec::new();
    for table in tables.split("== ").skip(1) {
        let (head, body) = table.split_once("\n-\n").expect("a line `-` before the rows");
        let (title, files) = head.split_once('\n').expect("a title");
        let mut rows: Vec<(&str, String)> = Vec::new();
        for (verdict, code) in body.lines().filter_map(|line| line.split_at_checked(2)) {
            match (verdict.trim(), rows.last_mut()) {
                ("", Some((_, row))) => *row += &format!("\n{code}"),
                (verdict, _) => rows.push((verdict, code.to_owned())),
            }
        }
        for (verdict, row) in rows {
            let failure = check_row(verdict, &format!("{files}\n{row}")).err();
            failures.extend(failure.map(|failure| format!("{title}\n{verdict} {row}\n{failure}\n")));
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn calls() {
    check_tables(include_str!("impact/calls.txt"));
}

#[test]
fn attributes() {
    check_tables(include_str!("impact/attributes.txt"));
}

#[test]
fn imports() {
    check_tables(include_str!("impact/imports.txt"));
}

/// Each may import those before it.
const MODULES: [&str; 5] = ["p._a", "p.sub.b", "p.sub", "p", "app"];

/// `X` is a name that no other statement binds.
const DEFINITIONS: [&str; 11] = [
    "def X(): ...",
    "def X(a): ...",
    "async def X(): ...",
    "class X: ...",
    "class X:\n def m(self): ...",
    "class X:\n def m(self, a): ...",
    "class X:\n def __init__(self, a): self.m = a",
    "class X(abc.ABC):\n @abc.abstractmethod\n def m(self): ...",
    "@dataclasses.dataclass\nclass X:\n m: int",
    "X = 1",
    "pass",
];

/// `Y` is a name in the earlier module `M`.
const USES: [&str; 14] = [
    "from M import Y",
    "from M import Y as X",
    "from M import *\nX = Y",
    "import M\nX = M.Y",
    "from M import Y\nX = Y()",
    "from M import Y\nclass X(Y): ...",
    "import M\nclass X(M.Y):\n def __init__(self): super().__init__()\n def n(self): self.m()",
    "from M import Y\nclass X(Y):\n @classmethod\n def n(cls): return cls()",
    "from M import Y\ndef X(): Y()",
    "from M import Y\ndef X(): return Y()",
    "from M import Y\ndef X(): Y().m()",
    "import M\ndef X(it: M.Y): it.m()",
    "def X():\n from M import Y as local\n local.m()",
    "from M import Y\nclass X:\n def __init__(self): self.it = Y()\n def m(self): self.it.m()",
];

/// The project's files, each a path and a text.
fn files(modules: &[Vec<(&str, Index)>]) -> Vec<(String, String)> {
    let mut bound = vec![("vendor", "Base".to_owned())];
    let mut files = Vec::new();
    for (number, (module, choices)) in MODULES.into_iter().zip(modules).enumerate() {
        let (mut text, earlier) = ("import abc, dataclasses\n".to_owned(), bound.len());
        for (slot, (template, read)) in choices.iter().enumerate() {
            let ((source, name), own) = (read.get(&bound[..earlier]).clone(), format!("N{number}n{slot}"));
            text += &(template.replace('X', &own).replace('Y', &name).replace('M', source) + "\n");
            bound.extend((*template != "pass").then_some((module, if *template == USES[0] { name } else { own })));
        }
        let is_package = MODULES.iter().any(|other| other.starts_with(&format!("{module}.")));
        files.push((module.replace('.', "/") + if is_package { "/__init__.py" } else { ".py" }, text));
    }
    files
}

/// A project, and a change that replaces one statement or deletes a module.
fn changes() -> impl Strategy<Value = (String, String)> {
    let choice =
        |module: u32| (prop_oneof![3 => select(&DEFINITIONS[..]), 1 + 6 * module => select(&USES[..])], any::<Index>());
    let modules: Vec<_> = (0..MODULES.len() as u32).map(|module| prop::collection::vec(choice(module), 2)).collect();
    (modules, 0..2_usize, 0..2_usize, choice(0), prop::bool::weighted(0.1)).prop_map(
        |(mut modules, edited, slot, replacement, is_deleted)| {
            let tree = files(&modules).into_iter().map(|(path, text)| format!("#- {path}\n{text}")).collect();
            modules[edited][slot].0 = replacement.0;
            let (path, text) = files(&modules).swap_remove(edited);
            (tree, if is_deleted { format!("#x {path}") } else { format!("#+ {path}\n{text}") })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(600) })]

    #[test]
    fn focused_and_full_analysis_agree((tree, edit) in changes()) {
        let found = check(&format!("{tree}{edit}"));
        prop_assert!(found.is_ok(), "\n{}{}\n{}", tree, edit, found.unwrap_err());
    }

    #[test]
    fn a_tree_compared_with_itself_reports_nothing((tree, _) in changes()) {
        // A comment makes every file differ, and moves every line.
        let copy = tree.replace("#- ", "#+ ").replace("import abc", "# copy\nimport abc");
        let found = check(&format!("{tree}{copy}")).map(|found| summaries(&found));
        prop_assert_eq!(found, Ok(Vec::new()), "\n{}", tree);
    }
}

fn errors(text: &str) -> Vec<String> {
    check(text).unwrap().into_iter().map(|found| found.message).collect()
}

#[test]
fn a_new_package_hides_the_module_of_its_name() {
    let shop = "#- shop/__init__.py\n#- shop/tax.py\ndef add(): ...\n#- shop/cart.py\nfrom shop.tax import add\n";
    assert_eq!(errors(&format!("{shop}#+ shop/tax/__init__.py\nRATE = 1\n")), ["`shop.tax` no longer has `add`"]);
    assert_eq!(errors(&format!("{shop}#+ shop/tax/__init__.py\ndef add(): ...\n")), [""; 0]);
}

#[test]
fn a_member_of_a_frameworks_enumeration_is_renamed() {
    let models = |base: &str, member: &str| {
        format!(
            "models.py\nfrom django.db import models\nclass State(models.{base}):\n    {member} = 'c', 'Gone'\nState.CANCELED\n"
        )
    };
    let renamed = |base| errors(&format!("#- {}#+ {}", models(base, "CANCELED"), models(base, "CANCELLED")));
    assert_eq!(renamed("TextChoices"), ["`State` no longer has the attribute `CANCELED`"]);
    assert_eq!(renamed("Manager"), [""; 0]);
}

#[test]
fn a_name_that_is_gone_is_blamed_on_the_rule_for_what_bound_it() {
    let rule =
        |binding: &str| check(&format!("#- use.py\n{binding}\ndump()\n#+ use.py\ndump()\n")).unwrap().remove(0).rule;
    assert_eq!([rule("from json import dump"), rule("def dump(): ...")], ["broken-import", "broken-call"]);
}

#[test]
fn a_deleted_copy_gives_way_to_a_requirement_and_not_to_the_projects_own_name() {
    let deleted = |line: &str| {
        errors(&format!("#- pyproject.toml\n[project]\n{line}\n#- six.py\n#- use.py\nimport six\n#x six.py"))
    };
    assert_eq!(deleted("dependencies = ['six']"), [""; 0]);
    assert_eq!(deleted("name = 'six'"), ["module `six` no longer exists"]);
}

#[test]
fn a_cycle_that_fails_from_one_end_matters_if_users_may_start_there() {
    let cycle = |first: &str| {
        errors(&format!(
            "#- shop/__init__.py\n#- shop/{first}.py\nA = 1\n#- shop/_b.py\nB = 1\nfrom .{first} import A\n\
             #+ shop/{first}.py\nfrom ._b import B\nA = 1\n"
        ))
    };
    assert_eq!([cycle("a").len(), cycle("_a").len()], [1, 0]);
}

#[test]
fn a_name_that_is_bound_past_the_limit_is_unknown() {
    let rebound = |times: usize| errors(&format!("#+ use.py\n{}def f(): ...\nf(1)\n", "f = 1\n".repeat(times))).len();
    assert_eq!([rebound(1999), rebound(2000)], [1, 0]);
}
