use greenproof_core::check::{self, Subject};
use greenproof_core::fixture;
use greenproof_core::init::baseline::{prune, update};
use greenproof_core::policy::baseline::FILE;
use greenproof_core::report::Status;

use crate::{PAY, expect, found, of_change, of_tree};

const CALLER: &str = "#- a.py\nfrom pay import pay\npay()\npay()\n";
const HEADER: &str = r#"{"greenproof_baseline":1}"#;

fn entry(code: &str, count: u32) -> String {
    format!(r#"{{"rule":"broken-call","symbol":"pay.pay","code":"{code}","count":{count}}}"#)
}

fn baselined(edits: &str) -> String {
    format!("{PAY}{CALLER}#- b.py\n#- {FILE}\n{HEADER}\n{}\n{edits}", entry("pay()", 2))
}

#[test]
fn update_writes_sorted_entries_with_counts() {
    let files = update(&fixture::tree(&format!("{PAY}x  =  pay()\n{CALLER}"))).unwrap().detail.changes.files;
    assert_eq!(files[0].text, format!("{HEADER}\n{}\n{}\n", entry("pay()", 2), entry("x = pay()", 1)));
    assert_eq!(update(&fixture::tree(&baselined(""))).unwrap().detail.changes.unchanged, [FILE]);
    assert_eq!(update(&fixture::tree(PAY)).unwrap().detail.changes, Default::default());
}

#[test]
fn an_entry_follows_its_fault_and_hides_no_other() {
    assert_eq!(of_tree(&baselined("")).checked["baselined"], 2);
    expect(
        |edits| found(&of_tree(&baselined(edits))),
        &[
            ("#+ a.py\n\n\nfrom pay import pay\nif True:\n    pay()\n#+ b.py\nfrom pay import pay\npay()", ""),
            ("#+ b.py\nfrom pay import pay\npay()", "broken-call b.py:2"),
            ("#+ a.py\nfrom pay import pay\npay(other=1)", "broken-call a.py:2"),
        ],
    );
}

#[test]
fn a_new_copy_of_a_baselined_fault_is_reported() {
    let copy = baselined("#- _0.py\n#+ _0.py\nfrom pay import pay\npay()");
    assert_eq!(found(&of_change(&copy)), "broken-call _0.py:2");
    let with_all =
        check::check(&Subject::Change(fixture::change(&copy)), &serde_json::from_str(r#"{"all": true}"#).unwrap());
    assert!(found(&with_all.unwrap().outcome).contains("broken-call _0.py:2"));
    let admitted = of_change(&format!("{copy}\n#+ {FILE}\n{HEADER}\n{}", entry("pay()", 3)));
    assert_eq!((found(&admitted), admitted.checked["baselined"]), (format!("gate-weakened {FILE}:2"), 1));
    assert_eq!(found(&of_change(&baselined(&format!("#+ {FILE}\n{HEADER}\n{}", entry("pay()", 1))))), "");
}

#[test]
fn prune_only_removes() {
    let tree = fixture::tree(&baselined("#+ a.py\nfrom pay import pay\npay()\npay(other=1)"));
    let pruned = prune(&tree).unwrap().detail;
    assert_eq!(pruned.changes.files[0].text, format!("{HEADER}\n{}\n", entry("pay()", 1)));
    assert_eq!((pruned.added.len(), update(&tree).unwrap().detail.added.len()), (0, 1));
    assert_eq!(prune(&fixture::tree(PAY)).unwrap().outcome.status, Status::Inconclusive);
}

#[test]
fn entries_that_were_not_looked_for_are_kept() {
    let blind =
        ["#+ a.py\n(", "#+ a.py\n# coding: nope", "#+ greenproof.toml\nexclude = ['*']", "#x a.py\n#x b.py\n#x pay.py"];
    for edits in blind.into_iter().chain(["#+ greenproof.toml\nseverity.broken-call = 'off'"]) {
        let tree = fixture::tree(&baselined(edits));
        assert_eq!(prune(&tree).unwrap().detail.changes.files, [], "{edits}");
        assert_eq!(update(&tree).unwrap().detail.removed, [], "{edits}");
    }
}

#[test]
fn a_newer_or_damaged_file_is_refused_by_every_command() {
    let cases = [
        (r#"{"greenproof_baseline":2}"#.to_owned(), "upgrade Greenproof"),
        (String::new(), ":1: the line with the format's version is missing"),
        (entry("pay()", 1), ":1: the line with the format's version is missing"),
        (format!("{HEADER}\n{}", &entry("pay()", 1)[..30]), ":2: this line is not an entry"),
        (format!("{HEADER}\n<<<<<<< HEAD"), ":2: a merge conflict"),
    ];
    for (text, cause) in cases {
        let tree = fixture::tree(&format!("{PAY}#- {FILE}\n{text}"));
        let init = greenproof_core::init::init(&tree, &Default::default(), None);
        for error in [update(&tree).err(), prune(&tree).err(), init.err(), check::audit(tree).err()] {
            assert!(error.is_some_and(|error| error.message.contains(cause)), "{text}");
        }
    }
}

#[test]
fn both_sides_of_a_merge_can_be_kept() {
    let merged = format!("{HEADER}\n{}\n\n{HEADER}\n{}\n{}", entry("x", 1), entry("pay()", 2), entry("pay()", 1));
    let tree = baselined(&format!("#+ {FILE}\n{merged}"));
    assert_eq!(found(&of_tree(&tree)), "");
    let pruned = prune(&fixture::tree(&tree)).unwrap().detail.changes;
    assert_eq!(pruned.files[0].text, format!("{HEADER}\n{}\n", entry("pay()", 2)));
}
