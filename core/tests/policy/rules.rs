use std::path::Path;

use greenproof_core::report::render::{Format, RenderOptions, render};
use greenproof_core::rules::{self, ALL};

use crate::{found, of_change};

const REFERENCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/rules.md");
const HEADER: &str = "# Rules

<!-- Generated from each rule's own file. Run `UPDATE=1 cargo test --test policy` after editing one. -->

`greenproof explain RULE` prints one of these. [Settings](settings.md) says how to change a severity or waive a fault.

";

#[test]
fn each_rule_of_check_reports_its_red_example_and_not_its_green_one() {
    for (rule, _) in ALL.iter().filter(|(_, scope)| scope.command() == "check") {
        let reports = |example| of_change(example).diagnostics.iter().any(|found| found.rule == rule.id);
        assert!(reports(rule.red), "{} is silent on its red example: {}", rule.id, found(&of_change(rule.red)));
        assert!(!reports(rule.green), "{} reports its green example", rule.id);
    }
}

#[test]
fn every_rule_in_the_source_is_listed_once() {
    fn defined(folder: &Path) -> Vec<String> {
        let ids = |path: &Path| {
            let text = std::fs::read_to_string(path).unwrap_or_default();
            let rests = text.split(": Rule = Rule {").skip(1);
            rests.map(|rest| rest.split('"').nth(1).unwrap().to_owned()).collect()
        };
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.flat_map(|path| if path.is_dir() { defined(&path) } else { ids(&path) }).collect()
    }
    let mut defined = defined(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let mut listed: Vec<_> = ALL.iter().map(|(rule, _)| rule.id).collect();
    defined.sort();
    listed.sort();
    assert_eq!(listed, defined, "core/src/rules.rs needs one line for each rule");
}

#[test]
fn the_reference_is_current() {
    let markdown = render(&rules::explain(None).unwrap(), Format::Markdown, &RenderOptions::default());
    let current = format!("{HEADER}{}", &markdown[markdown.find("| Rule |").unwrap()..]);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(REFERENCE, &current).unwrap();
    }
    let committed = std::fs::read_to_string(REFERENCE).unwrap().replace("\r\n", "\n");
    assert!(committed == current, "docs/rules.md is stale: run `UPDATE=1 cargo test --test policy`");
}

#[test]
fn a_misspelt_rule_is_corrected() {
    for (given, meant) in [("stale_mock", "stale-mock"), ("Broken-Calls", "broken-call"), ("mock", "stale-mock")] {
        let message = rules::explain(Some(given)).unwrap_err().message;
        assert!(message.ends_with(&format!("did you mean `{meant}`?")), "{message}");
    }
    assert!(rules::explain(Some("E501")).unwrap_err().message.contains("use one of syntax-error, "));
}
