use greenproof_core::report::Status;

use crate::{PAY, expect, found, of_change, of_tree};

/// `W` stands for a sound waiver.
fn expand(fixture: &str) -> String {
    format!("{PAY}{}", fixture.replace("# W", "# greenproof: ignore[broken-call] it is patched"))
}

fn audited(code: &str) -> String {
    found(&of_tree(&expand(code))).replace(" pay.py", "")
}

fn changed(fixture: &str) -> String {
    found(&of_change(&expand(fixture)))
}

#[test]
fn a_waiver_covers_its_statement_or_the_next() {
    expect(
        audited,
        &[
            ("pay()  # W\npay()", "broken-call:3"),
            ("# W\n\n# more words\npay()\npay()", "broken-call:6"),
            ("x = [\n  pay(),\n  pay(),\n]  # W", ""),
            ("x = [  # W\n  pay(),\n]", ""),
            ("x = [\n  'a'\n  # W\n  'b', pay(),\n]\npay()", "broken-call:7"),
            ("x = 1 + \\\n  pay()  # W", ""),
            ("if 1: x = 1; pay()  # W", ""),
            ("if pay():  # W\n  pay()", "broken-call:3"),
            ("def f():\n  # W\n  pay()\n  pay()", "broken-call:5"),
            ("# W\n@print\n@print\ndef f(a=pay()):\n  pay()", "broken-call:6"),
            ("match 1:\n  case 1 if pay():  # W\n    pay()", "broken-call:4"),
            ("pay()  # noqa: E501  # W  # pragma: no cover", ""),
            ("pay()  #greenproof:ignore[ broken-call ]: see #12", ""),
            ("pay()\n# W", "broken-call:2, unused-waiver:3"),
            ("pay()  # greenproof: ignore[broken-import, broken-call] why", "unused-waiver:2"),
        ],
    );
    let outcome = of_tree(&expand("pay(), pay()  # W"));
    assert_eq!((outcome.status, outcome.checked["waived"]), (Status::Pass, 2));
    assert!(outcome.summary.ends_with("Not shown: 2 waived."), "{}", outcome.summary);
}

#[test]
fn only_a_real_comment_is_a_waiver() {
    expect(
        audited,
        &[
            ("pay(), '# W'", "broken-call:2"),
            ("x = '''\n# W\n''', pay()", "broken-call:4"),
            ("pay(), f'{1:#x} # W {\"# W\"}'", "broken-call:2"),
            ("pay(), '\\'# W'", "broken-call:2"),
            ("pay(), '#'  # W", ""),
            ("pay()  # write `# W` here", "broken-call:2"),
            ("x = 1  # greenproof: ignores nothing here", ""),
        ],
    );
}

#[test]
fn a_waiver_with_no_reason_or_no_known_rule_is_reported_and_does_not_waive() {
    let cases = [
        ("ignore[broken-call]", "gives no reason"),
        ("ignore[broken-call] -  # noqa", "gives no reason"),
        ("ignore[broken_call] why", "did you mean `broken-call`?"),
        ("ignore why", "names no rule"),
        ("ignore[] why", "names no rule"),
        ("ignore[broken-call why", "names no rule"),
        ("ignore[gate-weakened] why", "cannot be waived"),
    ];
    for (waiver, message) in cases {
        let outcome = of_change(&format!("{PAY}#- a.py\n#+ a.py\nfrom pay import pay\npay()  # greenproof: {waiver}"));
        assert_eq!(found(&outcome), "broken-call a.py:2, invalid-waiver a.py:2", "{waiver}");
        let invalid = outcome.diagnostics.iter().find(|found| found.rule == "invalid-waiver").unwrap();
        assert!(invalid.message.ends_with(message), "{}", invalid.message);
    }
    let old = "#- a.py\nfrom pay import pay\npay(1)  # greenproof: ignore[broken-call]\n";
    assert_eq!(changed(&format!("{old}#+ pay.py\ndef pay(amount, *_): return 1")), "");
    assert!(changed(&format!("{old}#+ pay.py\ndef pay(): ...")).contains("broken-call a.py:2, invalid-waiver a.py:2"));
}

#[test]
fn a_waiver_is_unused_only_where_the_run_looked() {
    expect(
        changed,
        &[
            ("#- a.py\nx = 1\n#+ a.py\nx = 1  # W", "gate-weakened a.py:1, unused-waiver a.py:1"),
            ("#- a.py\nx = 1  # W\n#+ a.py\nx = 1  # W\ny = 2", ""),
            ("#- a.py\nimport pay\npay.pay()\n#+ a.py\nimport pay\npay.pay()  # W", "gate-weakened a.py:2"),
            ("#- a.py\n#+ a.py\nx = 1  # W\n(", "gate-weakened a.py:1, syntax-error a.py:2"),
            (
                "#- a.py\nx = 1\n#+ a.py\nx = 1  # greenproof: ignore[breaking-change] why",
                "gate-weakened a.py:1, unused-waiver a.py:1",
            ),
        ],
    );
    expect(
        audited,
        &[
            ("x = 1  # W", "unused-waiver:2"),
            ("x = 1  # greenproof: ignore[breaking-change] why", ""),
            ("pay()  # W\n#- greenproof.toml\nseverity.broken-call = 'off'", ""),
        ],
    );
}

#[test]
fn faults_with_no_ordinary_statement_can_be_waived() {
    expect(
        changed,
        &[
            ("#- a.py\n#+ a.py\nx = $  # greenproof: ignore[syntax-error] a template", "gate-weakened a.py:1"),
            (
                "#- shop/__init__.py\n#+ shop/_later.py\n# Licence: MIT\n# greenproof: ignore[unwired-code] next week\nX = 1",
                "gate-weakened shop/_later.py:2",
            ),
            ("#+ pay.py\n# greenproof: ignore[breaking-change] gone in 2.0\n", "gate-weakened pay.py:1"),
        ],
    );
    let top = "# greenproof: ignore[breaking-change] gone in 2.0\nimport os\n";
    assert_eq!(changed(&format!("#- a.py\n{top}def f(): ...\n#+ a.py\n{top}")), "breaking-change a.py:3");
}

#[test]
fn a_waiver_that_moves_with_its_statement_is_not_new() {
    let moved = |edits: &str| changed(&format!("#- b.py\n#- a.py\nfrom pay import pay\npay()  # W\n{edits}"));
    expect(
        moved,
        &[
            ("#+ a.py\nimport os\nfrom pay import pay\n# W\npay( )", ""),
            ("#+ a.py\nfrom pay import pay\npay()  # greenproof: ignore[broken-call] other words", ""),
            ("#+ a.py\nfrom pay import pay\n_ = pay()  # W", ""),
            ("#+ a.py\n#+ b.py\nfrom pay import pay\npay()  # W", ""),
            ("#+ a.py\nfrom pay import pay\npay()  # W\npay()  # W", "gate-weakened a.py:3"),
            ("#+ a.py\nfrom pay import pay\npay(1)\ndef _f(): ...\n_f(limit=3)  # W", "gate-weakened a.py:4"),
        ],
    );
    let mended =
        "#- a.py\nimport pay\npay.pay()  # greenproof: ignore[broken-call]\n#+ a.py\nimport pay\npay.pay()  # W";
    assert_eq!(changed(mended), "gate-weakened a.py:2");
}
