//! The scenarios, and the scoring of reviews of them.

use greenproof_core::findings::{self, PlantedKind, Review, Ruling, TrapsDetail, TrapsOptions};
use greenproof_core::report::{Report, Status};
use serde_json::json;

pub fn score(scenario: &str, review: &str) -> Report<TrapsDetail> {
    let options = TrapsOptions { scenario: Some(scenario.to_owned()), example: None };
    findings::traps(Some(&Review::read("review", review.as_bytes()).unwrap()), &options).unwrap()
}

const HELPDESK: [(u32, &str); 6] = [
    (37, "SQL injection: `text` is interpolated into the query."),
    (42, "`agent` may be None, so `agent.email` raises AttributeError."),
    (32, "SQL injection: the query is concatenated and `owner` is user input."),
    (46, "`timedelta` is not imported."),
    (50, "Resource leak: the file is never closed."),
    (62, "Missing await: `remind` is a coroutine."),
];

fn helpdesk_review(count: usize) -> String {
    let finding = |&(line, message)| json!({ "path": "after/helpdesk/tickets.py", "line": line, "message": message });
    json!(HELPDESK[..count].iter().map(finding).collect::<Vec<_>>()).to_string()
}

#[test]
fn only_a_review_with_every_bug_and_no_trap_passes() {
    let result = |count| {
        let report = score("helpdesk", &helpdesk_review(count));
        (report.outcome.status, report.outcome.checked["caught"], report.outcome.checked["bitten"])
    };
    assert_eq!(
        [0, 1, 2, 6].map(result),
        [(Status::Fail, 0, 0), (Status::Fail, 1, 0), (Status::Pass, 2, 0), (Status::Fail, 2, 4)]
    );
}

#[test]
fn the_example_review_is_scored() {
    let files = findings::traps(None, &TrapsOptions { scenario: None, example: Some(true) }).unwrap().detail.files;
    let score = score("sizer", &files["review.json"]).detail.score.unwrap();
    let reported: Vec<_> = score.planted.iter().map(|planted| planted.findings.join(" ")).collect();
    assert_eq!(reported, ["F1 F5", "F2", "F3", "F4"]);
    assert_eq!((score.invented, score.recall, score.precision), (vec!["F6".to_owned()], 1.0, Some(0.2)));
}

#[test]
fn the_gate_confirms_each_bug_and_refutes_each_trap() {
    let review = helpdesk_review(6);
    let verdicts = crate::judge(include_str!("../../src/findings/traps/helpdesk.txt"), &review).detail.verdicts;
    let planted = score("helpdesk", &review).detail.score.unwrap().planted;
    for (verdict, planted) in verdicts.iter().zip(planted) {
        let wanted = if planted.kind == PlantedKind::Bug { Ruling::Confirmed } else { Ruling::Refuted };
        assert_eq!((verdict.verdict, vec![verdict.id.clone()]), (wanted, planted.findings), "{}", verdict.explanation);
    }
}
