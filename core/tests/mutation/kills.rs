//! What counts as a kill, and what a run must have to pass.

use greenproof_core::report::Status;

use crate::*;

const FAILED: (&str, &str) = ("killed", "F\nFAILED tests/test_tax.py::test_rate - assert 1 == 2\n1 failed in 0.02s\n");
const IMPORT_BROKEN: &str = "ERROR collecting tests/test_tax.py\nshop/tax.py:3: in <module>\nE   TypeError: bad operand\n\
!!! Interrupted: 1 error during collection !!!\n1 error in 0.05s\n";

fn cosmic_ray(results: &[(&str, &str)]) -> String {
    let rows = results.iter().zip(0..).map(|((outcome, output), occurrence)| {
        let item = json!({"mutations": [{"module_path": "shop/tax.py", "operator_name": "core/AddNot", "occurrence": occurrence}]});
        format!("{}\n", json!([item, {"worker_outcome": "normal", "test_outcome": outcome, "output": output}]))
    });
    rows.collect()
}

#[test]
fn a_kill_is_false_if_its_output_shows_no_failing_test() {
    let outputs = [
        "",
        "\nno tests ran in 0.00s\n",
        "\x1b[33m\x1b[1mno tests\x1b[0m ran\x1b[0m in 0.00s\n",
        "ERROR: file or directory not found: test\n",
        "/usr/bin/python3: No module named pytest\n",
        "sh: 1: pytest: not found\n",
        "Ran 0 tests in 0.000s\n\nNO TESTS RAN\n",
        "===== 12 deselected in 0.01s =====\n",
        "FAIL Required test coverage of 100% not reached.\n===== 4 passed, 1 xfailed in 0.10s =====\n",
        "ERROR: Coverage failure: total of 80 is less than fail-under=100\n4 passed in 0.10s\n",
        "ERROR collecting tests/test_tax.py\nE   ModuleNotFoundError: No module named 'requests'\n1 error in 0.1s\n",
        "INTERNALERROR> KeyError: 'plugin'\n",
    ];
    for output in outputs {
        let report = judge(cosmic_ray(&[FAILED, ("killed", output)]));
        assert_eq!((errors(&report), counts(&report)), (vec!["false-kill"], [1, 0, 0, 0, 1]), "{output}");
        assert_eq!((report.detail.score, report.detail.claimed_score), (Some(50.0), Some(100.0)));
    }
}

#[test]
fn a_failing_test_may_print_anything() {
    let outputs = [
        "E   AssertionError: 'command not found' != 'no tests ran'\n1 failed, 3 passed in 0.1s\n",
        "FAIL: test_rate (tests.TaxTest)\nModuleNotFoundError: No module named 'x'\nFAILED (failures=1)\n",
        "ERROR: test_rate (tests.TaxTest)\nRan 3 tests in 0.001s\n\nFAILED (errors=1)\n",
        "expected 3, got 4\n",
    ];
    for output in outputs {
        assert_eq!(judge(cosmic_ray(&[("killed", output)])).outcome.status, Status::Pass, "{output}");
    }
}

#[test]
fn an_import_error_is_a_kill_only_where_the_tests_can_otherwise_run() {
    assert_eq!(counts(&judge(cosmic_ray(&[FAILED, ("killed", IMPORT_BROKEN)]))), [2, 0, 0, 0, 0]);
    assert_eq!(errors(&judge(cosmic_ray(&[("killed", IMPORT_BROKEN); 3]))), ["false-kill", "no-kills"]);
}

#[test]
fn strange_output_is_a_kill_only_if_it_depends_on_the_mutant() {
    let killed = |outputs: [&str; 2]| counts(&judge(cosmic_ray(&outputs.map(|output| ("killed", output)))))[0];
    assert_eq!(killed(["no database after 1.2s", "no database after 1.4s"]), 0);
    assert_eq!(killed(["rate is wrong", "total is wrong"]), 2);
}

#[test]
fn silence_means_nothing_where_a_passing_run_is_silent_too() {
    assert_eq!(counts(&judge(cosmic_ray(&[("killed", ""), ("survived", "")]))), [1, 1, 0, 0, 0]);
    assert_eq!(counts(&judge(cosmic_ray(&[("killed", ""), ("survived", "4 passed in 0.1s")]))), [0, 1, 0, 0, 1]);
}

#[test]
fn a_stryker_kill_needs_a_test() {
    let with = |fields: Value, runner: &str| {
        let mut report = stryker(&[("a.js", "KK")]);
        report["config"]["testRunner"] = runner.into();
        report["files"]["a.js"]["mutants"][0].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        judge(report).outcome.status
    };
    let unstarted = json!({"killedBy": ["0"], "statusReason": "/bin/sh: 1: mocha: not found"});
    assert_eq!(with(json!({"testsCompleted": 0}), "jest"), Status::Fail);
    assert_eq!(with(unstarted.clone(), "command"), Status::Fail);
    assert_eq!(with(unstarted, "jest"), Status::Pass);
}

#[test]
fn a_run_that_judged_nothing_is_inconclusive() {
    for report in [String::new(), "[]".to_owned(), stryker(&[]).to_string(), stryker(&[("a.py", "III")]).to_string()] {
        let report = judge(report);
        assert_eq!((report.outcome.status, report.detail.score), (Status::Inconclusive, None));
    }
    assert_eq!(judge(stryker(&[("a.py", "KKP")])).outcome.status, Status::Inconclusive);
    assert_eq!(
        judge(cosmic_ray(&[FAILED]) + r#"[{"module_path": "a.py"}, null]"#).outcome.status,
        Status::Inconclusive
    );
}

#[test]
fn one_timeout_or_crash_in_twenty_is_a_warning_and_more_is_an_error() {
    for (letter, rule) in [("T", "unexplained-timeout"), ("E", "unexplained-crash")] {
        let with_kills = |kills| judge(stryker(&[("a.py", &("K".repeat(kills) + letter))]));
        let (tolerated, too_many) = (with_kills(19), with_kills(18));
        assert_eq!(
            (tolerated.outcome.status, tolerated.outcome.diagnostics[0].severity),
            (Status::Pass, Severity::Warning)
        );
        assert_eq!(errors(&too_many), [rule]);
    }
}

#[test]
fn a_timeout_is_explained_only_by_a_record_of_where_it_hung() {
    let with = |letters, reason: &str| {
        let mut report = stryker(&[("a.py", letters)]);
        report["files"]["a.py"]["mutants"][0]["statusReason"] = reason.into();
        judge(report)
    };
    for reason in ["hung at shop/tax.py:7 in rate", "File \"tax.py\", line 7", "Hit limit reached (501/500)"] {
        let report = with("TK", reason);
        assert_eq!((report.outcome.status, report.detail.score), (Status::Pass, Some(50.0)));
        assert_eq!(report.detail.excused[0].evidence, reason);
        assert_eq!(errors(&with("T", reason)), ["no-kills"]);
    }
    for reason in ["", "timed out", "Timeout after 5.0s at 12:30"] {
        assert_eq!(errors(&with("TK", reason)), ["unexplained-timeout"], "{reason}");
    }
}
