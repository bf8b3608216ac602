//! `prove`, on small projects under different settings.

use greenproof_core::contract::{self, WriteOptions};
use greenproof_core::files::Tree;
use greenproof_core::fixture;
use greenproof_core::mutation::ReportFile;
use greenproof_core::prove::{self, Ending, Harness, HarnessOptions, ProofState, ProveDetail};
use greenproof_core::report::{Report, Status};
use serde_json::json;

const SHOP: &str = "
#- shop/__init__.py
#- shop/cart.py
def total(prices):
    return sum(prices)
#- shop/tax.py
def add_tax(amount, rate=0.2):
    if rate < 0:
        raise ValueError(rate)
    return amount * (1 + rate)
#- tests/test_tax.py
from shop.tax import add_tax
def test_tax():
    assert add_tax(10) == 12
";

fn shop_with(file: &str, text: &str) -> Tree {
    fixture::tree(&format!("{SHOP}#- {file}\n{text}"))
}

fn in_state(report: &Report<ProveDetail>, state: ProofState) -> Vec<&str> {
    report.detail.proofs.iter().filter(|proof| proof.state == state).map(|proof| proof.rule.as_str()).collect()
}

fn passes(tree: &Tree) -> Report<ProveDetail> {
    let report = prove::prove(tree).unwrap();
    assert_eq!(report.outcome.status, Status::Pass, "{:#?}", report.outcome.diagnostics);
    report
}

#[test]
fn every_gate_goes_red_in_any_layout() {
    let projects = [
        SHOP.to_owned(),
        SHOP.replace("#- shop/", "#- src/shop/"),
        SHOP.replace("#- shop/__init__.py\n", ""),
        "#- app.py\ndef main(): ...".to_owned(),
        "#- shop/__init__.py\n__all__ = ['read']\ndef read(): ...\ndef total(): ...\ndef main(): ...".to_owned(),
        "#- my-script.py\nprint(1)".to_owned(),
        format!("{SHOP}#- shop/a_broken.py\ndef broken(:"),
    ];
    for project in projects {
        let report = passes(&fixture::tree(&project));
        let proven = in_state(&report, ProofState::Proven);
        let some =
            ["broken-call", "stale-mock", "sign-flip", "phantom-change", "confirmed-finding", "surviving-mutant"];
        assert!(some.iter().all(|rule| proven.contains(rule)), "{project}: {proven:?}");
    }
}

#[test]
fn the_planted_file_may_have_any_encoding_and_line_ending() {
    let bytes = b"# coding: latin-1\r\ndef caf\xe9():\r\n\treturn 1".to_vec();
    passes(&Tree::in_memory([("menu.py".to_owned(), bytes)].into()));
}

#[test]
fn contract_rules_are_proven_where_contracts_are_kept() {
    let tree = fixture::tree(SHOP);
    assert_eq!(in_state(&passes(&tree), ProofState::Unused), ["contract-drift", "contract-missing"]);
    let written = contract::write(&tree, &WriteOptions::default()).unwrap().detail.files;
    let generated =
        tree.with_edits(written.into_iter().map(|file| (file.path, Some(file.text.into_bytes()))).collect());
    for tree in [generated, shop_with("shop/INTERFACE.md", "- `total(prices)`\n- `add_tax(amount, rate=0.2)`")] {
        assert_eq!(in_state(&passes(&tree), ProofState::Unused), [""; 0]);
        let hidden = tree.with_edits([("greenproof.toml".to_owned(), Some(b"exclude = ['*.md']".to_vec()))].into());
        assert_eq!(
            in_state(&prove::prove(&hidden).unwrap(), ProofState::Blind),
            ["contract-drift", "contract-missing"]
        );
    }
}

#[test]
fn a_rule_that_is_off_or_lowered_fails_at_its_setting() {
    let cases = [
        ("broken-call", "off"),
        ("stale-mock", "warning"),
        ("guard-removed", "note"),
        ("orphan-finding", "off"),
        ("gate-weakened", "off"),
        ("unwired-code", "warning"),
    ];
    for (rule, level) in cases {
        let report =
            prove::prove(&shop_with("pyproject.toml", &format!("[tool.greenproof.severity]\n{rule} = '{level}'")))
                .unwrap();
        assert_eq!((report.outcome.status, in_state(&report, ProofState::Disabled)), (Status::Fail, vec![rule]));
        let location = &report.outcome.diagnostics[0].location;
        assert_eq!((location.path.as_str(), location.line), ("pyproject.toml", 2));
    }
}

#[test]
fn settings_that_blind_nothing_pass() {
    let vendored = format!("exclude = ['vendor/', 'cart.py']\n#- vendor/big.py\n{}", "def f(): ...\n".repeat(100));
    for settings in
        ["severity.possible-caller = 'off'", "severity.sign-flip = 'error'", "application = true", &vendored]
    {
        passes(&shop_with("greenproof.toml", settings));
    }
}

#[test]
fn excluding_most_of_the_code_blinds_the_gates() {
    for patterns in ["'shop/'", "'*.py'", "'shop/tax.py'", "'shop/*', '!shop/__init__.py'"] {
        let report = prove::prove(&shop_with("greenproof.toml", &format!("exclude = [{patterns}]"))).unwrap();
        assert!(in_state(&report, ProofState::Blind).contains(&"broken-call"), "{patterns}");
        assert!(report.outcome.diagnostics.iter().all(|found| found.location.path == "greenproof.toml"), "{patterns}");
    }
    let report = prove::prove(&shop_with("greenproof.toml", "exclude = ['tests/']")).unwrap();
    assert_eq!(in_state(&report, ProofState::Blind), ["stale-mock", "test-weakened"]);
}

#[test]
fn a_gate_that_cannot_tell_is_a_warning() {
    let loader = "import importlib\ndef load(name):\n    return importlib.import_module(f'shop.{name}')";
    let report = passes(&shop_with("shop/plugins.py", loader));
    assert_eq!((in_state(&report, ProofState::Undecided), report.outcome.diagnostics.len()), (vec!["unwired-code"], 1));
}

#[test]
fn the_mutation_baseline_can_blind_its_gate() {
    let baseline = "{\"greenproof_mutation_baseline\": 1}\n{\"exclude\": \"shop\", \"reason\": \"slow\"}";
    let report = prove::prove(&shop_with("greenproof-mutation.jsonl", baseline)).unwrap();
    assert_eq!(in_state(&report, ProofState::Blind), ["surviving-mutant", "uncovered-mutant"]);
}

#[test]
fn a_folder_without_python_is_inconclusive() {
    assert_eq!(prove::prove(&fixture::tree("#- README.md")).unwrap().outcome.status, Status::Inconclusive);
}

#[test]
fn guards_are_planted_where_the_harness_looks() {
    let settings =
        "[cosmic-ray]\nmodule-path = 'shop/tax.py'\ntest-command = 'pytest tests/test_z.py'\n#- tests/test_z.py";
    let planted = Harness::plant(&shop_with("cr.toml", settings), &HarnessOptions::default()).unwrap();
    assert_eq!(planted.files.map(|(path, _)| path), ["shop/tax.py", "tests/test_z.py"]);
}

#[test]
fn a_harness_needs_a_survivor_of_the_unseen_guard_and_a_kill_of_the_tested_one() {
    let harness = Harness::plant(&fixture::tree(SHOP), &HarnessOptions::default()).unwrap();
    let (path, bytes) = &harness.files[0];
    let text = String::from_utf8_lossy(bytes);
    let lines: Vec<usize> =
        (1..).zip(text.lines()).filter(|(_, line)| line.contains("> limit")).map(|(n, _)| n).collect();
    let status = |unseen: &[&str], tested: &[&str]| {
        // The project's own mutants prove nothing.
        let placed = [(&["Killed", "Survived"][..], 1), (unseen, lines[0]), (tested, lines[1])];
        let mutants = placed.into_iter().flat_map(|(statuses, line)| {
            statuses.iter().map(move |status| json!({"status": status, "location": {"start": {"line": line}}}))
        });
        let bytes = json!({"files": {path: {"mutants": mutants.collect::<Vec<_>>()}}}).to_string().into_bytes();
        harness
            .judge("r.json", &[ReportFile { name: "r.json".into(), bytes }], &Ending::default())
            .unwrap()
            .outcome
            .status
    };
    assert_eq!(status(&["Survived"], &["Killed"]), Status::Pass);
    let broken: [(&[&str], &[&str]); 6] = [
        (&[], &[]),
        (&["Killed"], &["Killed"]),
        (&["Survived", "Killed"], &["Killed"]),
        (&["Survived"], &["Survived"]),
        (&["Survived"], &["Timeout"]),
        (&["NoCoverage"], &["Killed"]),
    ];
    for (unseen, tested) in broken {
        assert_eq!(status(unseen, tested), Status::Fail, "{unseen:?} {tested:?}");
    }
}
