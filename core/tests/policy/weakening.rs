use greenproof_core::report::{Severity, Side, Status};

use crate::{PAY, expect, found, of_change};

/// The messages for settings given as `before -> after`.
fn messages(edit: &str) -> String {
    let (before, after) = edit.split_once("->").unwrap();
    let files = "#- gen/a.py\n#- gen/keep.py\n";
    let outcome = of_change(&format!("{PAY}{files}#- greenproof.toml\n{before}\n#+ greenproof.toml\n{after}"));
    outcome.diagnostics.iter().map(|found| found.message.as_str()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn each_weaker_setting_is_reported_and_no_stricter_one() {
    expect(
        messages,
        &[
            (
                "-> exclude = ['gen', 'docs']",
                "new exclude `gen` hides 2 more Python files | new exclude `docs` hides 0 more Python files",
            ),
            ("exclude = ['gen', 'x'] -> exclude = ['x', 'gen']", ""),
            ("exclude = ['gen/*'] -> exclude = ['gen/*', '!keep.py']", ""),
            (
                "exclude = ['gen/*', '!keep.py'] -> exclude = ['gen/*']",
                "`exclude` now hides 1 more Python file, such as gen/keep.py",
            ),
            (
                "exclude = ['gen/*', '!keep.py'] -> exclude = ['!keep.py', 'gen/*']",
                "`exclude` now hides 1 more Python file, such as gen/keep.py",
            ),
            ("exclude = ['gen'] ->", ""),
            ("-> severity.stale-mock = 'note'", "`stale-mock` is lowered from error to note"),
            ("-> severity.stale-mock = 'error'", ""),
            ("-> severity.unwired-code = 'warning'", "`unwired-code` is lowered from error to warning"),
            (
                "severity.unwired-code = 'error' ->",
                "this setting is removed, so `unwired-code` is lowered from error to warning",
            ),
            ("severity.stale-mock = 'off' -> severity.stale-mock = 'warning'", ""),
            ("-> application = true", "`application = true` switches off `breaking-change`"),
            ("-> application = false", ""),
            ("severity.gate-weakened = 'off' -> exclude = ['gen']", ""),
        ],
    );
}

#[test]
fn removed_settings_are_reported_where_they_were() {
    let settings = "#- pyproject.toml\n[tool.greenproof]\napplication = true\nseverity.breaking-change = 'error'\n";
    let outcome = of_change(&format!("{PAY}{settings}#x pyproject.toml"));
    assert_eq!(found(&outcome), "gate-weakened pyproject.toml:2, gate-weakened pyproject.toml:3");
    assert!(outcome.diagnostics.iter().all(|found| found.location.side == Side::Before));
    let moved = "#x pyproject.toml\n#+ greenproof.toml\napplication = true\n[severity]\nbreaking-change = 'error'";
    assert_eq!(found(&of_change(&format!("{PAY}{settings}{moved}"))), "");
}

#[test]
fn the_change_has_no_say_over_this_rule() {
    let strict = "#- greenproof.toml\nseverity.gate-weakened = 'error'\n";
    let attempts = [
        "#+ greenproof.toml\nseverity.gate-weakened = 'off'",
        "#x greenproof.toml",
        "#+ greenproof.toml\nseverity.gate-weakened = 'error'\nexclude = ['*']",
        "#+ pay.py\ndef pay(amount, *_): ...\npay()  # greenproof: ignore[broken-call, gate-weakened] why",
        "#+ greenproof-baseline.jsonl\n{\"greenproof_baseline\":1}\n\
         {\"rule\":\"gate-weakened\",\"symbol\":\"x\",\"code\":\"\",\"count\":9}",
    ];
    for attempt in attempts {
        assert_eq!(of_change(&format!("{PAY}{strict}{attempt}")).status, Status::Fail, "{attempt}");
    }
    let raised = of_change(&format!("{PAY}#+ greenproof.toml\nseverity.gate-weakened = 'error'\nexclude = ['x']"));
    assert_eq!(raised.diagnostics[0].severity, Severity::Warning);
}

#[test]
fn a_change_may_mend_broken_settings_and_their_sound_part_still_holds() {
    let broken = "#- greenproof.toml\nexclud = []\nseverity.gate-weakened = 'error'\n";
    let status = |after: &str| of_change(&format!("{PAY}{broken}#+ greenproof.toml\n{after}")).status;
    assert_eq!((status("severity.gate-weakened = 'error'"), status("")), (Status::Pass, Status::Fail));
}
