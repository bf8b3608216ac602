use greenproof_core::check::{self, Subject};
use greenproof_core::files::Tree;
use greenproof_core::report::{Severity, Status};
use greenproof_core::settings::Settings;
use greenproof_core::{contract, fixture};

use crate::{PAY, expect, found, of_change, of_tree};

#[test]
fn a_mistake_is_named_with_its_line_and_its_remedy() {
    let error =
        |fixture: &str| Settings::read(&fixture::tree(fixture)).err().map(|error| error.message).unwrap_or_default();
    expect(
        error,
        &[
            (
                "#- greenproof.toml\n\nexcludes = []",
                "greenproof.toml:2: unknown setting `excludes`; did you mean `exclude`?",
            ),
            (
                "#- pyproject.toml\n[tool.greenproof.severity]\nstale_mocks = 'off'",
                "pyproject.toml:2: unknown rule `stale_mocks`; did you mean `stale-mock`?",
            ),
            (
                "#- greenproof.toml\nseverity.stale-mock = 'warn'",
                "greenproof.toml:1: 'warn' is not a severity; did you mean `warning`?",
            ),
            (
                "#- greenproof.toml\nseverity.stale-mock = false",
                "greenproof.toml:1: false is not a severity; use one of error, warning, note, off",
            ),
            (
                "#- greenproof.toml\nstale-mock = 'off'",
                "greenproof.toml:1: unknown setting `stale-mock`; to set this rule's severity, write `severity.stale-mock`",
            ),
            (
                "#- greenproof.toml\n[severity]\nexclude = []",
                "greenproof.toml:2: `exclude` is not a rule; move it above the `severity` table",
            ),
            (
                "#- greenproof.toml\napplication = 'true'",
                "greenproof.toml:1: `application` must be true or false, without quotes",
            ),
            (
                "#- greenproof.toml\nexclude = ['src\\gen']",
                "greenproof.toml:1: cannot exclude `src\\gen`: write `/` between folders, on Windows too",
            ),
            (
                "#- greenproof.toml\n[tool.greenproof]",
                "greenproof.toml:1: settings go at the top level here; leave out `tool.greenproof`",
            ),
            (
                "#- greenproof.toml\n#- pyproject.toml\n[tool.greenproof]",
                "pyproject.toml:1: there are settings in greenproof.toml too; keep only one of the two",
            ),
            ("#- greenproof.toml\n#- pyproject.toml\n[dependency-groups]\ndev = ['greenproof']", ""),
            ("#- pyproject.toml\n[project\nname = {{ name }}", ""),
        ],
    );
    assert!(error("#- pyproject.toml\n[tool.greenproof]\nexclude = [").contains(":2: not valid TOML"));
    for pattern in ["", "/", "../other", "a[", "a//b"] {
        assert!(error(&format!("#- greenproof.toml\nexclude = ['{pattern}']")).contains("cannot exclude"), "{pattern}");
    }
}

#[test]
fn settings_are_read_as_windows_saves_them() {
    let text = "\u{feff}[tool.greenproof]\r\napplication = true\r\n";
    let read = |bytes: Vec<u8>| Settings::read(&Tree::in_memory([("pyproject.toml".to_owned(), bytes)].into()));
    assert!(read(text.into()).unwrap().application);
    assert!(read(text.encode_utf16().flat_map(u16::to_le_bytes).collect()).unwrap().application);
    assert_eq!(read(b"author = 'Ren\xe9'".to_vec()), Ok(Settings::default()));
}

#[test]
fn severity_is_set_for_each_rule() {
    let run = |level| of_tree(&format!("{PAY}pay()\n#- greenproof.toml\nseverity.broken-call = '{level}'"));
    assert_eq!(run("error").status, Status::Fail);
    assert_eq!((run("warning").status, run("warning").diagnostics[0].severity), (Status::Pass, Severity::Warning));
    assert_eq!(found(&run("off")), "");
    let raised = format!("{PAY}#- greenproof.toml\nseverity.breaking-change = 'error'\n#+ pay.py\n");
    assert_eq!(of_change(&raised).status, Status::Fail);
}

const VENDORED: &str = "#- greenproof.toml\nexclude = ['vendor/']\n#- shop/__init__.py\n\
#- shop/cart.py\nfrom shop.vendor.six import moves\ndef total(): return moves(1)\n\
#- shop/vendor/__init__.py\n#- shop/vendor/py2.py\nprint 'old'\n#- shop/vendor/six.py\ndef moves(a): ...\nmoves()\n";

#[test]
fn an_excluded_file_resolves_imports_and_is_not_reported_on() {
    assert_eq!(found(&of_tree(VENDORED)), "");
    let audit = check::check(&Subject::Tree(fixture::tree(VENDORED)), &Default::default()).unwrap();
    assert_eq!((audit.outcome.checked["excluded"], audit.detail.modules.len()), (3, 2));
    let breaks_a_caller = of_change(&format!("{VENDORED}#+ shop/vendor/six.py\ndef moves(): ..."));
    assert_eq!(
        (found(&breaks_a_caller).as_str(), breaks_a_caller.status),
        ("broken-call shop/cart.py:2", Status::Fail)
    );
}

#[test]
fn a_run_with_nothing_left_to_check_is_not_green() {
    let status = |edits: &str| of_change(&format!("{VENDORED}{edits}")).status;
    assert_eq!(status("#+ shop/vendor/py2.py\nprint 'new'"), Status::Inconclusive);
    assert_eq!(status("#+ shop/vendor/py2.py\nprint 'new'\n#+ shop/__init__.py\nA = 1"), Status::Pass);
    assert_eq!(status("#+ README.md\nhello"), Status::Pass);
    assert_eq!(status("#+ greenproof.toml\nexclude = ['*']\n#+ shop/cart.py\n("), Status::Inconclusive);
    assert_eq!(of_tree(&format!("{VENDORED}#+ greenproof.toml\nexclude = ['shop']")).status, Status::Inconclusive);
}

#[test]
fn an_excluded_file_is_not_api() {
    let tree = fixture::tree(VENDORED);
    let shown = contract::show(&tree).unwrap();
    assert_eq!(
        shown.detail.modules.iter().map(|module| module.module.as_str()).collect::<Vec<_>>(),
        ["shop", "shop.cart"]
    );
    let written = contract::write(&tree, &Default::default()).unwrap();
    let file = &written.detail.files[0];
    assert!(file.text.contains("total") && !file.text.contains("six"), "{}", file.text);
    let tree = tree.with_edits([(file.path.clone(), Some(file.text.clone().into()))].into());
    let verified = contract::verify(&tree, &Default::default()).unwrap();
    assert_eq!([shown.outcome.status, written.outcome.status, verified.outcome.status], [Status::Pass; 3]);
    assert!(contract::show(&fixture::tree("#- a.py\n#- greenproof.toml\nexclud = []")).is_err());
}

#[test]
fn excluding_a_module_neither_breaks_the_api_nor_its_contract() {
    let before = "#- shop/__init__.py\n#- shop/a.py\ndef a(): ...\n#- shop/gen.py\ndef b(): ...\n";
    let contract = &contract::write(&fixture::tree(before), &Default::default()).unwrap().detail.files[0];
    let change = format!("{before}#- {}\n{}\n#+ greenproof.toml\nexclude = ['gen.py']\n", contract.path, contract.text);
    assert_eq!(found(&of_change(&change)), "gate-weakened greenproof.toml:1");
    assert_eq!(found(&of_tree(&change)), "");
    let rewritten = contract::write(&fixture::tree(&change), &Default::default()).unwrap().detail.files;
    assert!(!rewritten[0].text.contains("shop.gen"));
    let edited = format!("{change}#+ shop/gen.py\ndef c(): ...\n#+ shop/a.py\ndef a(): return 1");
    assert_eq!(found(&of_change(&edited)), "gate-weakened greenproof.toml:1");
}
