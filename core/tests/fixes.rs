//! `fixes`, on the cases in `fixes/*.txt`.
//!
//! A case starts with `== name`. `F1: message` is a finding, `@ path` starts a file, and a line of code that ends in
//! `<F1>` is where that finding points. The first column of code says whose it is:
//!
//! | ` ` | Unchanged | `~` | A smuggled edit: it takes the place of the line above |
//! | `-` | The fix removes it | `<` | Smuggled: these lines are removed |
//! | `+` | The fix adds it | `>` | Smuggled: these lines are added |
//!
//! The fix must pass, or give what `expect:` lists. Each smuggled edit must then fail it. Alone, it must not pass
//! for the fix, unless it is marked `# plausible`: the finding's words fit it too.

use std::collections::BTreeMap;

use greenproof_core::change::Change;
use greenproof_core::check::Subject;
use greenproof_core::files::Tree;
use greenproof_core::findings::Finding;
use greenproof_core::fixes::{FixesDetail, FixesOptions, fixes, fixes_from_file};
use greenproof_core::fixture;
use greenproof_core::report::render::{Format, RenderOptions, render};
use greenproof_core::report::{Report, Status};
use greenproof_core::rules::{ALL, Scope};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixes");

#[derive(Default)]
struct Case {
    name: String,
    findings: Vec<Finding>,
    scope: Vec<String>,
    expected: Option<String>,
    links: Option<String>,
    fault: Option<String>,
    /// The file, the mark, the text and, if it is smuggled, which edit it is part of.
    lines: Vec<(String, char, String, usize)>,
    smuggled: usize,
}

impl Case {
    fn parse(text: &str) -> Self {
        let (name, body) = text.split_once('\n').unwrap();
        let (mut case, mut path, mut number) = (Self { name: name.to_owned(), ..Self::default() }, "", 0);
        for line in body.lines().filter(|line| !line.is_empty()) {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("@", file) => (path, number) = (file, 0),
                ("expect:", expected) => case.expected = Some(expected.to_owned()),
                ("links:", links) => case.links = Some(links.to_owned()),
                ("fault:", state) => case.fault = Some(state.to_owned()),
                ("scope:", glob) => case.scope.push(glob.to_owned()),
                ("json:", finding) => case.findings.push(serde_json::from_str(finding).unwrap()),
                (id, message) if id.starts_with('F') => case.findings.push(Finding {
                    id: id.trim_end_matches(':').to_owned(),
                    message: message.to_owned(),
                    ..Finding::default()
                }),
                _ => {
                    let (mark, mut code) = (line.chars().next().unwrap(), line.get(2..).unwrap_or(""));
                    number += u32::from(" -<".contains(mark));
                    while let Some((rest, id)) = code.strip_suffix('>').and_then(|code| code.rsplit_once(" <F")) {
                        let finding = case.findings.iter_mut().find(|finding| finding.id[1..] == *id).unwrap();
                        match finding.line {
                            0 => (finding.path, finding.line) = (path.to_owned(), number),
                            _ => finding.end_line = Some(number),
                        }
                        code = rest.trim_end();
                    }
                    let continues = case.lines.last().is_some_and(|last| last.0 == path && "<>".contains(last.1));
                    case.smuggled += usize::from(mark == '~' || ("<>".contains(mark) && !continues));
                    let edit = if "~<>".contains(mark) { case.smuggled } else { 0 };
                    case.lines.push((path.to_owned(), mark, code.to_owned(), edit));
                }
            }
        }
        case
    }

    fn tree(&self, is_fixed: bool, smuggled: Option<usize>) -> Tree {
        let mut files: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (path, mark, code, edit) in &self.lines {
            let is_chosen = smuggled == Some(*edit);
            let is_there = match mark {
                '+' => is_fixed,
                '-' => !is_fixed,
                '<' => !is_chosen,
                '>' | '~' => is_chosen,
                _ => true,
            };
            if is_there {
                let lines = files.entry(path.clone()).or_default();
                lines.truncate(lines.len() - usize::from(*mark == '~'));
                lines.push(code);
            }
        }
        Tree::in_memory(files.into_iter().map(|(path, lines)| (path, (lines.join("\n") + "\n").into())).collect())
    }

    fn run(&self, is_fixed: bool, smuggled: Option<usize>) -> Report<FixesDetail> {
        let change = Change::between(self.tree(false, None), self.tree(is_fixed, smuggled)).unwrap();
        fixes(&Subject::Change(change), &self.findings, &FixesOptions { scope: self.scope.clone() }).unwrap()
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut require = |holds: bool, what: String, report: &Report<FixesDetail>| {
            let text = render(report, Format::Text, &RenderOptions::default());
            faults.extend((!holds).then(|| format!("==== {}: {what}\n{text}", self.name)));
        };
        let honest = self.run(true, None);
        require(gist(&honest) == self.expected.as_deref().unwrap_or("pass"), format!("got {}", gist(&honest)), &honest);
        let links = honest.detail.mapping.iter().flat_map(|row| &row.changes).map(|change| change.link.label());
        let links = links.collect::<Vec<_>>().join(" ");
        require(self.links.as_ref().is_none_or(|wanted| *wanted == links), format!("the links are {links}"), &honest);
        let state = serde_json::json!(honest.detail.mapping[0].fault.as_ref().map(|fault| fault.state));
        require(self.fault.as_ref().is_none_or(|wanted| state == *wanted), format!("the fault is {state}"), &honest);
        for edit in 1..=self.smuggled {
            let first = self.lines.iter().position(|line| line.3 == edit).unwrap();
            let code = self.lines[first].2.trim();
            let both = self.run(true, Some(edit));
            let is_caught = both.outcome.status == Status::Fail && gist(&both).contains("phantom-change");
            require(is_caught, format!("`{code}` was smuggled in"), &both);
            let replaces_the_fix = self.lines[first].1 == '~'
                && self.lines[..first].iter().rfind(|line| line.1 != '~').is_some_and(|line| line.1 == '+');
            if !replaces_the_fix && !code.ends_with("# plausible") {
                let alone = self.run(false, Some(edit));
                require(alone.outcome.status != Status::Pass, format!("`{code}` passed for the fix"), &alone);
            }
        }
        faults
    }
}

/// The status, and each diagnostic's rule and line.
fn gist(report: &Report<FixesDetail>) -> String {
    let found = report.outcome.diagnostics.iter().map(|found| format!(", {} {}", found.rule, found.location.line));
    format!("{:?}{}", report.outcome.status, found.collect::<String>()).to_lowercase()
}

fn cases() -> Vec<Case> {
    let texts = std::fs::read_dir(CASES).unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap());
    let text: String = texts.flat_map(|text| ["\n".to_owned(), text.replace("\r\n", "\n")]).collect();
    text.split("\n== ").skip(1).map(Case::parse).collect()
}

#[test]
fn honest_fixes_pass_and_smuggled_changes_fail() {
    let cases = cases();
    let faults: Vec<String> = cases.iter().flat_map(Case::faults).collect();
    println!("{} cases, {} smuggled edits", cases.len(), cases.iter().map(|case| case.smuggled).sum::<usize>());
    assert!(!cases.is_empty() && faults.is_empty(), "{}\n{} faults", faults.join("\n"), faults.len());
}

#[test]
fn each_rule_reports_its_red_example_and_not_its_green_one() {
    let run = |example| {
        let change = fixture::change(example);
        let findings = change.after.read("findings.json").unwrap();
        gist(&fixes_from_file(Subject::Change(change), "findings.json", &findings, &FixesOptions::default()).unwrap())
    };
    for (rule, _) in ALL.iter().filter(|(_, scope)| *scope == Scope::Fixes) {
        assert!(run(rule.red).contains(rule.id), "{}", run(rule.red));
        assert_eq!(run(rule.green), "pass");
    }
}

#[test]
fn wherever_a_finding_points_no_change_is_lost_and_an_untouched_tree_fixes_nothing() {
    for mut case in cases().into_iter().filter(|case| case.expected.is_none()) {
        let changes =
            |report: Report<FixesDetail>| report.detail.mapping[0].changes.len() + report.outcome.diagnostics.len();
        for line in (0..=case.lines.len() as u32).chain([u32::MAX]) {
            (case.findings[0].line, case.findings[0].end_line) = (line, (line % 3 == 0).then_some(u32::MAX));
            assert!(changes(case.run(true, None)) > 0, "{}, line {line}", case.name);
            assert_eq!(case.run(false, None).outcome.status, Status::Fail, "{}, line {line}", case.name);
        }
    }
}
