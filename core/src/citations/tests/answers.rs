use super::check;
use crate::ErrorKind;
use crate::citations::rules::{unknown_citation, unsupported_claim};
use crate::citations::{BatchRow, ClaimId, MAX_ANSWER_BYTES, REFUSAL, Record, cite, cite_batch, read_records};
use crate::report::Status;

const RECORDS: &[(&str, &str)] = &[
    ("1", "# Changes\n\n## 3.0.0\n- Removed the SQLite backend.\n- Added retries.\n\n## 2.0.0\n- Added logs.\n"),
    ("2", "Install it with:\n\n    pip install tern\n\nThe dashboard listens on port 8710."),
];

fn kept(answer: &str) -> String {
    check(answer, RECORDS).detail.answer
}

#[test]
fn statuses() {
    let outcome = |answer| {
        let report = check(answer, RECORDS);
        (report.outcome.status, report.detail.refused)
    };
    assert_eq!(outcome("Retries were added [1]."), (Status::Pass, false));
    assert_eq!(outcome("Retries were added [1, 9]."), (Status::Pass, false));
    assert_eq!(outcome("Retries were added [1]. They are great."), (Status::Fail, false));
    assert_eq!(outcome("Retries were added [2]."), (Status::Fail, true));
    assert_eq!(outcome("Retries were added [9]."), (Status::Fail, true));
    assert_eq!(outcome(" \n"), (Status::Inconclusive, true));
    assert_eq!(outcome("# Summary\n[1]"), (Status::Inconclusive, true));
    assert_eq!(kept("Retries were added."), REFUSAL);
}

#[test]
fn evidence_is_the_passage_and_its_heading() {
    let verdict = check("The SQLite backend was removed in 3.0 [1].", RECORDS).detail.verdicts.remove(0);
    let quotes: Vec<_> = verdict.evidence.iter().map(|quote| (&*quote.record, quote.line, &*quote.text)).collect();
    assert_eq!(quotes, [("1", 4, "Removed the SQLite backend."), ("1", 3, "3.0.0")]);
}

#[test]
fn a_diagnostic_points_at_its_sentence() {
    let report = check("Logs were added [1].\r\n\r\n😀 logs [1]. It listens on port 80 [2].\r\n", RECORDS);
    let [diagnostic] = &report.outcome.diagnostics[..] else { panic!("{report:#?}") };
    let location = &diagnostic.location;
    assert_eq!((location.line, location.column, location.end_column), (3, 13, 39));
    assert_eq!(diagnostic.message, "the number 80 is not in [2]");
    assert_eq!(diagnostic.evidence[0].location.code, "The dashboard listens on port 8710.");
}

#[test]
fn the_answer_keeps_its_layout_and_loses_what_was_not_checked() {
    assert_eq!(
        kept(
            "# Great news\n\nIt is fast. Logs were added [1, 9]. Retries were added [8][1] [7].\n\n- Slow\n- Logs [1]\n- Retries [1]"
        ),
        "Logs were added [1]. Retries were added [1].\n\n- Logs [1]\n- Retries [1]"
    );
    assert_eq!(
        kept("| Change | Source |\n|---|---|\n| Magic | [1] |\n| Logs | [1] |\n| Retries | [1] |"),
        "| Change | Source |\n|---|---|\n| Logs | [1] |\n| Retries | [1] |"
    );
}

#[test]
fn a_heading_with_a_detail_is_a_claim() {
    assert_eq!(check("# Broken since 4.2\n\nLogs were added [1].", RECORDS).outcome.status, Status::Fail);
}

#[test]
fn a_code_block_is_a_quotation_of_what_its_lead_in_cites() {
    let answer = "Install it with pip [2]:\n\n```sh\npip install tern\n```";
    assert_eq!(kept(answer), answer);
    assert_eq!(kept(&answer.replace("tern", "tarn")), "Install it with pip [2]:");
}

#[test]
fn several_records() {
    assert_ne!(kept("Retries were added, and the dashboard listens on 8710 [1, 2]."), REFUSAL);
    let verdict = check("The backend was removed after 8710 retries [1, 2].", RECORDS).detail.verdicts.remove(0);
    assert!(verdict.reason.contains("about something else"), "{verdict:?}");
    let chunks = [("a.md", "Added logs."), ("a.md", "Removed the cache.")];
    assert_eq!(check("Logs were added [a.md]. The cache was removed [a.md].", &chunks).outcome.status, Status::Pass);
}

#[test]
fn fields_and_ids_are_part_of_a_record() {
    let (author, date) = (Some("Ana".to_owned()), Some("2021-03-09T10:00:00Z".to_owned()));
    let records = [Record { author, date, ..Record::new("#7", "Fix the leak") }];
    let report = cite("In #7, Ana fixed the leak on March 9, 2021 [#7].", &records).unwrap();
    assert_eq!(report.outcome.status, Status::Pass, "{report:#?}");
    assert_eq!(kept("It added 1 log [1]."), REFUSAL);
}

#[test]
fn a_batch_row_stands_only_if_all_its_sentences_do() {
    let row = |id, claim: &str| BatchRow {
        id: ClaimId::Number(id),
        claim: claim.to_owned(),
        records: vec![Record::new("1", RECORDS[0].1)],
    };
    let rows = [row(7, "Logs were added [4]."), row(8, "The SQLite backend was removed. Nobody cared."), row(9, "")];
    let report = cite_batch(&rows).unwrap();
    let verdicts: Vec<_> =
        report.detail.verdicts.iter().map(|verdict| (verdict.id.to_string(), verdict.supported)).collect();
    assert_eq!(verdicts, [("7".to_owned(), true), ("8".to_owned(), false), ("9".to_owned(), false)]);
    assert_eq!(cite_batch(&[]).unwrap().outcome.status, Status::Inconclusive);
    assert!(cite_batch(&[row(1, "a"), row(1, "b")]).unwrap_err().message.contains("row 2: the id 1 is used twice"));
}

#[test]
fn limits() {
    assert_eq!(cite(&" ".repeat(MAX_ANSWER_BYTES + 1), &[]).unwrap_err().kind, ErrorKind::Limit);
    assert_eq!(cite("a", &[Record::new("1", " ".repeat(17 << 20))]).unwrap_err().kind, ErrorKind::Limit);
    let verdict = check(&format!("{} [1].", "logs ".repeat(900)), RECORDS).detail.verdicts.remove(0);
    assert!(!verdict.supported && verdict.reason.contains("too long"));
}

#[test]
fn rule_examples() {
    let rules_raised = |fixture: &str| {
        let (answer, records) = fixture.split_once("#- answer.md\n").unwrap().1.split_once("#- records.json").unwrap();
        let report = cite(answer, &read_records("records.json", records.as_bytes()).unwrap()).unwrap();
        report.outcome.diagnostics.into_iter().map(|diagnostic| diagnostic.rule).collect::<Vec<_>>()
    };
    for rule in [unsupported_claim::RULE, unknown_citation::RULE] {
        assert_eq!(rules_raised(rule.red), [rule.id]);
        assert_eq!(rules_raised(rule.green), [""; 0]);
    }
}
