//! Comparing only the modules that a change can affect finds what comparing them all does.

use std::collections::BTreeSet;

use greenproof_core::change::Comparison;
use greenproof_core::project::{Project, Sources};
use greenproof_core::report::Diagnostic;
use greenproof_core::{api, breaking, fixture};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Each may import those before it.
const MODULES: [&str; 6] = ["p._a", "p.b", "p.sub._c", "p.sub", "p.d", "p"];

/// `X` is a name that no other statement binds.
const DEFINITIONS: [&str; 9] = [
    "def X(a): ...",
    "async def X(a, b=1): ...",
    "X = 1",
    "class X: ...",
    "class X:\n def m(self): ...",
    "class X:\n def __init__(self, a): self.v = a",
    "class X(abc.ABC):\n @abc.abstractmethod\n def m(self): ...",
    "@dataclasses.dataclass\nclass X:\n v: int",
    "pass",
];

/// `Y` is a name in the earlier module `M`.
const USES: [&str; 13] = [
    "from M import Y\nclass X(Y): ...",
    "from M import Y\nclass X(Y):\n def m(self, a): ...",
    "from M import Y\n@dataclasses.dataclass\nclass X(Y):\n w: int",
    "import M\nclass X(M.Y): ...",
    "import M\nX = M.Y",
    "from M import Y",
    "from M import (\n    Y,\n)  # noqa",
    "from M import Y as Y",
    "from M import Y as X  # noqa",
    "from M import *",
    "from M import Y\n__all__ = [\n    'Y',\n]",
    "import M as X\n__all__ = ['X']",
    "import M as X\n__all__ = []",
];

/// A statement's template, which name it reads, and whether the name that it binds is private.
type Choice = (&'static str, Index, bool);

/// The package's files, each a path and a text.
fn files(modules: &[Vec<Choice>]) -> Vec<(String, String)> {
    let mut bound = vec![("vendor", "Base".to_owned())];
    let mut files = Vec::new();
    for (number, (module, choices)) in MODULES.into_iter().zip(modules).enumerate() {
        let (mut text, earlier) = ("import abc, dataclasses\n".to_owned(), bound.len());
        for (slot, (template, read, is_private)) in choices.iter().enumerate() {
            let (source, name) = read.get(&bound[..earlier]).clone();
            let own = format!("{}N{number}n{slot}", if *is_private { "_" } else { "" });
            text += &(template.replace('X', &own).replace('Y', &name).replace('M', source) + "\n");
            bound.push((module, if template.starts_with("from") && !template.contains('X') { name } else { own }));
        }
        let is_package = MODULES.iter().any(|other| other.starts_with(&format!("{module}.")));
        files.push((module.replace('.', "/") + if is_package { "/__init__.py" } else { ".py" }, text));
    }
    files
}

/// A package, and a change that replaces one statement or deletes a module.
fn changes() -> impl Strategy<Value = (String, String)> {
    let choice = |module: usize| {
        let template = prop_oneof![2 => select(&DEFINITIONS[..]), 1 + 2 * module as u32 => select(&USES[..])];
        (template, any::<Index>(), prop::bool::weighted(0.2))
    };
    let modules: Vec<_> = (0..MODULES.len()).map(|module| prop::collection::vec(choice(module), 2)).collect();
    (modules, 0..MODULES.len() - 2, 0..2_usize, choice(0), prop::bool::weighted(0.1)).prop_map(
        |(mut modules, edited, slot, replacement, is_deleted)| {
            let tree = files(&modules).into_iter().map(|(path, text)| format!("#- {path}\n{text}")).collect();
            modules[edited][slot].0 = replacement.0;
            let (path, text) = files(&modules).swap_remove(edited);
            (tree, if is_deleted { format!("#x {path}") } else { format!("#+ {path}\n{text}") })
        },
    )
}

/// What the lazy comparison finds, then the full one.
fn compare(fixture: &str) -> (Vec<Diagnostic>, breaking::ApiDiff) {
    let change = fixture::change(fixture);
    let after = Sources::new(&change.after);
    let before = after.before(&change);
    let comparison = || Comparison::new(&change, Project::new(&before), Project::new(&after));
    let (lazy, everything) = (comparison(), MODULES.into_iter().map(Into::into).collect::<BTreeSet<_>>());
    (
        breaking::diff(&lazy, &api::affected(&lazy)).diagnostics,
        breaking::diff(&comparison(), &api::Affected { modules: everything, names: None }),
    )
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(cases) }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn lazy_and_full_comparison_agree((tree, edit) in changes()) {
        let (lazy, full) = compare(&format!("{tree}{edit}"));
        let messages = |found: &[Diagnostic]| found.iter().map(|one| format!("{:?} {}", one.symbol, one.message)).collect::<Vec<_>>();
        prop_assert_eq!(messages(&lazy), messages(&full.diagnostics), "\n{}{}", tree, edit);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_tree_compared_with_itself_reports_nothing((tree, _) in changes()) {
        // A comment makes every file differ, so that the two sides share nothing.
        let copy = tree.replace("#- ", "#+ ").replace("import abc", "# copy\nimport abc");
        let (_, full) = compare(&format!("{tree}{copy}"));
        prop_assert!(full.diagnostics.is_empty() && !full.has_additions, "\n{}{:#?}", tree, full);
    }
}
