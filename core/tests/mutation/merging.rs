use greenproof_core::report::Status;

use crate::*;

fn shard(index: u32, count: u32, run: &str, letters: &str) -> ReportFile {
    let mut report = stryker(&[("a.py", letters)]);
    report["config"]["shard"] = json!({"index": index, "count": count, "run": run});
    file(&format!("shard-{index}.json"), report)
}

fn merged(reports: &[ReportFile]) -> Result<Judged> {
    run(reports, None, MutationOptions::default())
}

#[test]
fn shards_add_up_to_the_whole_run() {
    let report = merged(&[shard(3, 3, "r", "    "), shard(1, 3, "r", "K S "), shard(2, 3, "r", " K K")]).unwrap();
    let whole = judge(stryker(&[("a.py", "KKSK")]));
    assert_eq!((report.detail, report.outcome.diagnostics), (whole.detail, whole.outcome.diagnostics));
}

#[test]
fn a_missing_shard_is_named_even_if_another_comes_twice() {
    let report = merged(&[shard(1, 3, "r", "K  "), shard(3, 3, "r", "  K"), shard(3, 3, "r", "  K")]).unwrap();
    assert_eq!((report.outcome.status, counts(&report)), (Status::Inconclusive, [2, 0, 0, 0, 0]));
    assert!(report.outcome.summary.contains("1 shard is missing: 2/3"));
    let failing = merged(&[shard(1, u32::MAX, "r", "KS")]).unwrap();
    assert_eq!((failing.outcome.status, failing.outcome.unchecked.len()), (Status::Fail, 1));
}

#[test]
fn shards_of_different_runs_are_refused() {
    for other in [shard(2, 2, "later", " K"), shard(2, 3, "r", " K")] {
        assert!(merged(&[shard(1, 2, "r", "K "), other]).unwrap_err().message.contains("different runs"));
    }
    assert!(merged(&[shard(0, 2, "r", "K")]).unwrap_err().message.contains("count from 1"));
}

#[test]
fn a_mutant_in_two_reports_has_its_worse_result() {
    let [one, other] = ["KIPK", "IKKS"].map(|letters| file(letters, stryker(&[("a.py", letters)])));
    assert_eq!(counts(&merged(&[one.clone(), other.clone()]).unwrap()), [3, 1, 0, 0, 0]);
    assert_eq!(counts(&merged(&[other, one]).unwrap()), [3, 1, 0, 0, 0]);
}

#[test]
fn an_empty_file_among_the_reports_withdraws_a_pass() {
    let report = merged(&[file("a.json", stryker(&[("a.py", "K")])), file("b.json", "")]).unwrap();
    assert_eq!((report.outcome.status, report.outcome.unchecked[0].path.as_str()), (Status::Inconclusive, "b.json"));
}
