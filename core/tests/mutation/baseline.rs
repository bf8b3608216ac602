use greenproof_core::report::Status;

use crate::*;

fn saving(reason: Option<&str>) -> MutationOptions {
    MutationOptions { save: Some(true), reason: reason.map(str::to_owned), ..Default::default() }
}

fn amended(report: &Value, baseline: Option<&str>, options: MutationOptions) -> std::result::Result<String, String> {
    let report = run(&[file("report", report)], baseline, options).map_err(|error| error.message)?;
    Ok(report.detail.baseline.unwrap())
}

fn saved(report: &Value) -> String {
    amended(report, None, saving(None)).unwrap()
}

fn against(report: &Value, baseline: &str) -> Judged {
    run(&[file("report", report)], Some(baseline), MutationOptions::default()).unwrap()
}

fn one(letters: &str) -> Value {
    stryker(&[("shop/tax.py", letters)])
}

#[test]
fn the_run_that_scored_100_with_no_kill_fails_against_its_earlier_run() {
    let totals =
        |killed, timeout| json!({"killed": killed, "survived": 0, "timeout": timeout, "total": killed + timeout});
    let report = against(&totals(0, 603), &totals(20, 310).to_string());
    assert_eq!(errors(&report), ["kills-collapsed", "no-kills", "unexplained-timeout"]);
    assert_eq!((report.detail.score, report.detail.claimed_score), (Some(0.0), Some(100.0)));
}

#[test]
fn only_the_saved_survivors_are_accepted() {
    let baseline = saved(&one("KKKSN"));
    assert_eq!(against(&one("KKKNS"), &baseline).outcome.status, Status::Pass);
    assert_eq!(errors(&against(&one("SNKKK"), &baseline)), ["surviving-mutant", "uncovered-mutant"]);
    assert_eq!(amended(&one("KKKSN"), Some(&baseline), saving(None)), Ok(baseline));
}

#[test]
fn a_survivor_is_known_when_it_moves_and_not_when_its_code_changes() {
    let stryker = |line: usize, code: &str| {
        let at = |line| json!({"start": {"line": line, "column": 1}, "end": {"line": line, "column": 2}});
        let mutants = json!([{"status": "Killed", "location": at(1)}, {"status": "Survived", "location": at(line)}]);
        json!({"files": {"a.py": {"source": format!("x{}{code}", "\n".repeat(line - 1)), "mutants": mutants}}})
    };
    let cosmic_ray = |line: usize, code: &str| {
        let row = |outcome, diff: String| {
            let item = json!({"module_path": "a.py", "occurrence": line, "start_pos": [line, 0]});
            json!([item, {"worker_outcome": "normal", "test_outcome": outcome, "diff": diff}])
        };
        json!([row("killed", String::new()), row("survived", format!("@@ -{line} @@\n-{code}\n+not {code}"))])
    };
    let mutmut = |line: usize, code: &str| {
        let codes = json!({"a.x_f__mutmut_1": 1, "a.x_f__mutmut_2": 0});
        json!({"exit_code_by_key": codes, "hash_by_function_name": {"x_f": code}, "source_span_by_key": {"a.x_f__mutmut_2": [line]}})
    };
    let formats: [fn(usize, &str) -> Value; 3] = [stryker, cosmic_ray, mutmut];
    for report in formats {
        let baseline = saved(&report(2, "a < b"));
        assert_eq!(against(&report(9, "a < b"), &baseline).outcome.status, Status::Pass);
        assert_eq!(errors(&against(&report(2, "a < c"), &baseline)), ["surviving-mutant"]);
    }
}

#[test]
fn totals_are_held_to_the_saved_count() {
    let totals = |survived| json!({"killed": 9, "survived": survived});
    let baseline = saved(&totals(3));
    assert_eq!(against(&totals(3), &baseline).outcome.status, Status::Pass);
    assert!(against(&totals(4), &baseline).outcome.diagnostics[0].message.contains("1 mutant beyond"));
}

#[test]
fn kills_collapse_at_half_or_in_one_file() {
    let baseline = saved(&stryker(&[("a.py", "KKKKK"), ("b.py", "KKKKKKK")]));
    assert_eq!(against(&stryker(&[("b.py", "KKKKKKK")]), &baseline).outcome.status, Status::Pass);
    assert_eq!(errors(&against(&stryker(&[("b.py", "KKKKKK")]), &baseline)), ["kills-collapsed"]);
    let skipped = against(&stryker(&[("a.py", "IIIII"), ("b.py", "KKKKKKK")]), &baseline);
    assert_eq!(
        (errors(&skipped), skipped.outcome.diagnostics[0].location.path.as_str()),
        (vec!["kills-collapsed"], "a.py")
    );
    let partial = MutationOptions { partial: Some(true), ..Default::default() };
    assert_eq!(run(&[file("report", one("K"))], Some(&baseline), partial).unwrap().outcome.status, Status::Pass);
}

#[test]
fn a_degenerate_run_is_never_a_baseline() {
    for letters in ["", "III", "SSS", "TTT", "KKT", "KKE", "KKP"] {
        let refusal = amended(&one(letters), None, saving(Some("please"))).unwrap_err();
        assert!(refusal.contains("cannot be saved as a baseline"), "{letters}: {refusal}");
    }
    assert!(amended(&one("K"), None, MutationOptions { partial: Some(true), ..saving(None) }).is_err());
    let earlier = run(&[file("report", one("K"))], Some(&one("TT").to_string()), Default::default());
    assert!(earlier.unwrap_err().message.contains("cannot be a baseline"));
    assert!(amended(&one("K"), Some(&one("K").to_string()), saving(None)).unwrap_err().contains("never written to"));
}

#[test]
fn loosening_needs_a_reason_which_is_kept() {
    let baseline = saved(&one("KKKS"));
    for looser in ["KKKSS", "KKIS"] {
        for no_reason in [None, Some(" ")] {
            assert!(amended(&one(looser), Some(&baseline), saving(no_reason)).unwrap_err().contains("would loosen"));
        }
        let loosened = amended(&one(looser), Some(&baseline), saving(Some("the \"retry\" is gone"))).unwrap();
        let again = amended(&one(looser), Some(&loosened), saving(None)).unwrap();
        assert_eq!(again.matches(r#"the \"retry\" is gone"#).count(), 1, "{again}");
    }
    assert!(!amended(&one("KKKK"), Some(&baseline), saving(None)).unwrap().contains("accept"));
}

#[test]
fn an_excuse_covers_one_timeout_and_makes_it_no_kill() {
    let ids =
        |report: Judged| report.outcome.diagnostics.into_iter().filter_map(|found| found.symbol).collect::<Vec<_>>();
    let excusing = |id: &str, evidence: Option<&str>| MutationOptions {
        excuse: Some(id.to_owned()),
        save: None,
        ..saving(evidence)
    };
    let (report, evidence) = (one("KTT"), Some("the counter never reaches 0"));
    let [first, second] = <[String; 2]>::try_from(ids(judge(&report))).unwrap();
    assert!(amended(&report, None, excusing(&first, None)).unwrap_err().contains("needs evidence"));
    assert!(amended(&report, None, excusing("*", evidence)).unwrap_err().contains("no mutant has the id"));
    assert!(
        amended(&one("KST"), None, excusing(&first, evidence)).unwrap_err().contains("nothing else can be excused")
    );
    let baseline = amended(&report, None, excusing(&first, evidence)).unwrap();
    assert_eq!(errors(&against(&report, &baseline)), ["unexplained-timeout"]);
    let baseline = amended(&report, Some(&baseline), excusing(&second, evidence)).unwrap();
    let excused = against(&report, &baseline);
    assert_eq!(
        (excused.outcome.status, excused.detail.score, excused.detail.excused.len()),
        (Status::Pass, Some(33.33), 2)
    );
    assert_eq!(errors(&against(&one("KST"), &baseline)), ["surviving-mutant"]);
}

#[test]
fn a_package_is_excluded_by_name_with_a_reason_and_stays_visible() {
    let excluding =
        |name: &str, reason| MutationOptions { exclude: Some(name.to_owned()), save: None, ..saving(reason) };
    let report = stryker(&[("src/shop/gen/api.py", "STT"), ("src/shop/general.py", "KK")]);
    for (name, reason) in [("shop.gen", None), ("shop/*", Some("slow")), (".", Some("slow")), ("gen", Some("slow"))] {
        assert!(amended(&report, None, excluding(name, reason)).is_err(), "{name}");
    }
    for name in ["shop.gen", "src/shop/gen/", "shop.gen.api"] {
        let judged = against(&report, &amended(&report, None, excluding(name, Some("generated"))).unwrap());
        assert_eq!((judged.outcome.status, counts(&judged)), (Status::Pass, [2, 0, 0, 0, 0]));
        assert_eq!(
            (judged.detail.excluded[0].counts.timeout, judged.detail.excluded[0].reason.as_str()),
            (2, "generated")
        );
    }
    let blind = amended(&report, None, excluding("shop", Some("slow"))).unwrap();
    assert_eq!(against(&report, &blind).outcome.status, Status::Inconclusive);
}

#[test]
fn a_baseline_edited_by_hand_is_held_to_the_same_rules() {
    let rows = [
        (r#"{"accept": "0123"}"#, "`reason` must be given"),
        (r#"{"excuse": "0123", "evidence": " "}"#, "`evidence` must be given"),
        (r#"{"exclude": "shop/*", "reason": "slow"}"#, "not a package's name"),
        ("<<<<<<< HEAD", "merge conflict"),
    ];
    for (row, expected) in rows {
        let baseline = format!("{{\"greenproof_mutation_baseline\": 1}}\r\n{row}\r\n");
        let refusal = run(&[file("report", one("K"))], Some(&baseline), Default::default()).unwrap_err().message;
        assert!(refusal.starts_with("baseline:2: ") && refusal.contains(expected), "{refusal}");
    }
    assert!(
        run(&[file("report", one("K"))], Some(r#"{"greenproof_mutation_baseline": 2}"#), Default::default()).is_err()
    );
}
