//! The status, the plan, duplicates and what a person decides.

use greenproof_core::check::Subject;
use greenproof_core::findings::{self, DECISIONS_FILE, Decision, FindingsOptions, Review, UndecidedPolicy, read};
use greenproof_core::fixture;
use greenproof_core::report::Status;
use greenproof_core::rules::{ALL, Scope};

use crate::{judge, judge_with};

const STOCK: &str = "#+ stock.py
import os
def take(stock, item):
    if item not in stock:
        return None
    stock[item] -= 1
def sell(stock):
    take(stock, os.sep)
    return Decimal(1) + Decimal(2)
def refund():
    return Decimal(3)
";
const RACE: &str = "stock.py:5: Two workers can take the last item.\n";
const REAL: &str = "stock.py:7: `Decimal` is not imported.\n";
const FALSE: &str = "stock.py:7: `os` is not imported.\n";

fn deciding(accept: &[&str], dismiss: &[&str]) -> FindingsOptions {
    let ids = |ids: &[&str]| Some(ids.iter().map(|&id| id.to_owned()).collect());
    FindingsOptions { accept: ids(accept), dismiss: ids(dismiss), ..FindingsOptions::default() }
}

fn remembering(change: &str, decisions: &str) -> String {
    format!("{change}#+ {DECISIONS_FILE}\n{decisions}")
}

#[test]
fn the_status_follows_the_worst_verdict() {
    let status = |review: &[&str]| judge(STOCK, &review.concat()).outcome.status;
    assert_eq!(status(&[FALSE]), Status::Pass);
    assert_eq!(status(&[FALSE, RACE]), Status::Inconclusive);
    assert_eq!(status(&[FALSE, RACE, REAL]), Status::Fail);
    assert_eq!(status(&["[]"]), Status::Inconclusive);
    assert_eq!(status(&["a.py:1: x\nb.py:1: y\nc.py:1: z"]), Status::Inconclusive, "the wrong folder must not pass");
}

#[test]
fn an_undecided_finding_comes_with_its_guards_and_callers() {
    let verdict = judge(STOCK, RACE).detail.verdicts.remove(0);
    let notes: Vec<_> = verdict.evidence.iter().map(|one| (one.location.line, one.note.as_str())).collect();
    assert_eq!(notes, [(2, "in this function"), (3, "this leaves first"), (7, "called here")]);
}

#[test]
fn one_cause_is_planned_once_at_its_real_place() {
    let report = judge(STOCK, &[REAL, RACE, "stock.py:10: Undefined name `Decimal`\n", RACE].concat());
    let duplicates: Vec<_> = report.detail.verdicts.iter().map(|verdict| verdict.duplicate_of.as_deref()).collect();
    assert_eq!(duplicates, [None, None, Some("F1"), Some("F2")]);
    assert_eq!(report.outcome.diagnostics.len(), 2);
    let plan = read("plan", report.detail.plan_text().as_bytes()).unwrap();
    assert_eq!(plan.iter().map(|one| (one.id.as_str(), one.line)).collect::<Vec<_>>(), [("F1", 8)]);
}

#[test]
fn dropping_leaves_the_undecided_out() {
    let options = FindingsOptions { undecided: Some(UndecidedPolicy::Drop), ..FindingsOptions::default() };
    let report = judge_with(STOCK, &[FALSE, RACE].concat(), &options);
    assert_eq!((report.outcome.status, report.detail.filtered.as_str()), (Status::Pass, ""));
    assert!(report.outcome.summary.contains("Dropped 1"), "{}", report.outcome.summary);
}

#[test]
fn a_decision_is_remembered_by_content() {
    let accepted = judge_with(STOCK, RACE, &deciding(&["F1"], &[]));
    assert_eq!((accepted.outcome.status, accepted.detail.plan.len()), (Status::Fail, 1));
    let decisions = judge_with(STOCK, RACE, &deciding(&[], &["F1"])).detail.decisions.unwrap();

    let shifted = remembering(&STOCK.replace("import os\n", "import os\n\n"), &decisions);
    let later = judge(&shifted, &[FALSE, &RACE.replace(":5:", ":6:")].concat());
    assert_eq!((later.outcome.status, later.detail.verdicts[1].decision), (Status::Pass, Some(Decision::Dismissed)));

    let edited = remembering(&STOCK.replace("-= 1", "-= 2"), &decisions);
    assert_eq!(judge(&edited, RACE).outcome.status, Status::Inconclusive);
}

#[test]
fn a_dismissal_lapses_once_the_finding_is_proven() {
    let review = "stock.py:8: `Decimal` is not imported.";
    let unsure = STOCK.replace("import os", "from os import *");
    let decisions = judge_with(&unsure, review, &deciding(&[], &["F1"])).detail.decisions.unwrap();
    assert_eq!(judge(&remembering(&unsure, &decisions), review).outcome.status, Status::Pass);
    assert_eq!(judge(&remembering(STOCK, &decisions), review).outcome.status, Status::Fail);
    assert_eq!(judge_with(STOCK, review, &deciding(&[], &["F1"])).outcome.status, Status::Pass);
}

#[test]
fn bad_decisions_are_refused() {
    let (subject, review) = (Subject::Tree(fixture::tree(STOCK)), Review::read("", RACE.as_bytes()).unwrap());
    for (stored, options, cause) in [
        ("", deciding(&["F9"], &[]), "no finding has the id `F9`"),
        ("", deciding(&["F1"], &["F1"]), "both accepted and dismissed"),
        ("{\"greenproof_decisions\":2}", deciding(&[], &[]), "another version"),
        ("{\"greenproof_decisions\":1}\n<<<<<<< HEAD", deciding(&[], &[]), "line 2: a merge conflict"),
    ] {
        let error = findings::findings(&subject, &review, Some(stored.as_bytes()), &options).unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
}

#[test]
fn an_uncommitted_review_file_is_no_change_to_blame() {
    let change = fixture::change(&format!("{}#+ review.txt\n{REAL}", STOCK.replace("#+", "#-")));
    let review = Review::read("", REAL.as_bytes()).unwrap();
    let report = findings::findings(&Subject::Uncommitted(change), &review, None, &FindingsOptions::default());
    assert_eq!(report.unwrap().outcome.status, Status::Fail);
}

#[test]
fn each_rule_reports_its_red_example_and_not_its_green_one() {
    for (rule, scope) in ALL.iter().filter(|(_, scope)| matches!(scope, Scope::Command("findings" | "traps"))) {
        let reports = |example| {
            let review = fixture::tree(example).read_text("review.json").unwrap();
            let outcome = if scope.command() == "traps" {
                crate::traps::score("sizer", &review).outcome
            } else {
                judge(example, &review).outcome
            };
            outcome.diagnostics.iter().any(|found| found.rule == rule.id)
        };
        assert!(reports(rule.red) && !reports(rule.green), "{}", rule.id);
    }
}
