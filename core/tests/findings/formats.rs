//! Each format is read, and written again without its refuted findings.

use greenproof_core::findings::{ReviewFormat, read};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::judge;

const CHANGE: &str = "
    #- my app/old.py
    def stale():
        return gone
    #+ my app/pay.py
    import os
    def pay(amount):
        os.sync()
        return amount * RATE";

const REAL: (&str, u32, &str) = ("my app/pay.py", 4, "`RATE` is not defined.");
const FALSE: (&str, u32, &str) = ("my app/pay.py", 3, "`os` is not imported.");
const OLD: (&str, u32, &str) = ("my app/old.py", 2, "`gone` is not defined.");

fn assert_round_trip(format: ReviewFormat, review: &str) {
    let reasons = |review: &str| {
        let detail = judge(CHANGE, review).detail;
        assert_eq!(detail.format, format, "{review}");
        (detail.verdicts.into_iter().map(|verdict| verdict.reason).collect::<Vec<_>>(), detail.filtered)
    };
    let (first, filtered) = reasons(review);
    assert_eq!(first, ["fact", "symbol-exists", "pre-existing"], "{review}\n{:#?}", read("", review.as_bytes()));
    assert!(!filtered.contains("not imported") && filtered.matches("[pre-existing]").count() == 1, "{filtered}");
    assert_eq!(reasons(&filtered), (vec!["fact".to_owned(), "pre-existing".to_owned()], filtered));
    assert_eq!(reasons(&format!("\u{feff}{}", review.replace('\n', "\r\n"))).0, first);
}

fn items(item: impl Fn(&str, u32, &str) -> Value) -> Value {
    [REAL, FALSE, OLD].map(|(path, line, message)| item(path, line, message)).into_iter().collect()
}

fn lines(line: impl Fn(&str, u32, &str) -> String) -> String {
    [REAL, FALSE, OLD].map(|(path, number, message)| line(path, number, message)).concat()
}

#[test]
fn json_formats() {
    let native = items(|path, line, message| json!({ "path": path, "line": line, "message": message }));
    let diagnostic = |path: &str, line, message: &str| json!({ "message": message, "location": { "path": path, "range": { "start": { "line": line } } } });
    let results = items(|path, line, text| {
        let location =
            json!({ "artifactLocation": { "uri": path.replace(' ', "%20") }, "region": { "startLine": line } });
        json!({ "ruleId": "R1", "message": { "text": text }, "locations": [{ "physicalLocation": location }] })
    });
    let codex = items(|path, line, body| {
        let location =
            json!({ "absolute_file_path": format!("/ci/repo/{path}"), "line_range": { "start": line, "end": line } });
        json!({ "title": "[P1] Fix the name", "body": body, "priority": 1, "code_location": location })
    });
    let claude = items(
        |file, line, text| json!({ "file": file, "line": line, "description": text, "recommendation": "Use `x`." }),
    );
    let cca = items(
        |file, line, claim| json!({ "auditor": "bug-auditor", "file": file, "line": line, "claim": claim, "evidence": "seen at a.py:1" }),
    );
    let issues = items(
        |file, line, text| json!({ "relevant_file": format!("{file}\n"), "issue_header": "Possible Bug\n", "issue_content": text, "start_line": line, "end_line": line }),
    );
    let suggestions = items(
        |file, line, text| json!({ "relevant_file": file, "suggestion_content": text, "improved_code": "x", "relevant_lines_start": line }),
    );
    let comments =
        items(|path, line, body| json!({ "id": line, "path": path, "line": line, "start_line": null, "body": body }));
    for (format, review) in [
        (ReviewFormat::Native, format!("{native:#}")),
        (ReviewFormat::Native, format!("Here is my review:\n\n```json\n{native:#}\n```\nHope it helps.")),
        (ReviewFormat::Sarif, json!({ "version": "2.1.0", "runs": [{ "results": results }] }).to_string()),
        (ReviewFormat::Rdjson, json!({ "source": { "name": "x" }, "diagnostics": items(diagnostic) }).to_string()),
        (ReviewFormat::Rdjson, lines(|path, line, message| format!("{}\n", diagnostic(path, line, message)))),
        (ReviewFormat::Github, comments.to_string()),
        (ReviewFormat::Github, format!("[{}][{},{}]", comments[0], comments[1], comments[2])),
        (ReviewFormat::Codex, json!({ "findings": codex, "overall_correctness": "patch is incorrect" }).to_string()),
        (ReviewFormat::ClaudeSecurity, json!({ "findings": claude, "analysis_summary": {} }).to_string()),
        (ReviewFormat::CcaAudit, format!("{cca:#}\n\nI read two files.")),
        (ReviewFormat::PrAgent, json!({ "review": { "key_issues_to_review": issues } }).to_string()),
        (ReviewFormat::PrAgent, json!({ "code_suggestions": suggestions }).to_string()),
    ] {
        assert_round_trip(format, &review);
    }
}

#[test]
fn pr_agent_yaml() {
    let issues = lines(|path, line, message| {
        format!(
            "    - relevant_file: |\n        {path}\n      issue_content: |\n        {message}\n      start_line: {line}\n"
        )
    });
    let review = format!("```yaml\nreview:\n  key_issues_to_review:\n{issues}  security_concerns: |\n    No\n```\n");
    assert_round_trip(ReviewFormat::PrAgent, &review);
    let concerned = read("", review.replace("    No\n", "    A token is logged.\n").as_bytes()).unwrap();
    assert_eq!(concerned[3].message, "A token is logged.");
    let suggestions = lines(|path, line, message| {
        format!("- relevant_file: {path}\n  suggestion_content: \"{message}\"\n  relevant_lines_start: {line}\n")
    });
    assert_round_trip(ReviewFormat::PrAgent, &format!("code_suggestions:\n{suggestions}"));
}

#[test]
fn pasted_text() {
    assert_round_trip(ReviewFormat::Lines, &lines(|path, line, message| format!("{path}:{line}: {message}\n")));
    assert_round_trip(
        ReviewFormat::Lines,
        &lines(|path, line, message| format!("{path}:{line}:5: error: {message}\n    x\n")),
    );
    assert_eq!(read("", "a.py:1:\u{a0}One.\ra.py:2: Two.\r".as_bytes()).unwrap()[1].message, "Two.");
    let styles: [fn(&str, u32, &str) -> String; 11] = [
        |path, line, message| format!("- `{path}:{line}` — {message}\n"),
        |path, line, message| {
            format!("1. **Bug** in `{path}` (line {line}): {message}\n   ```python\n   x = a.py:1\n   ```\n")
        },
        |path, line, message| format!("* [`{path}#L{line}-L{line}`](https://example.test/a): {message}\n"),
        |path, line, message| format!("- {message} See line {line} of `{path}`.\n"),
        |path, line, message| {
            format!("### BUG-00{line}: A name\n\n**Severity:** High\n**File:** `{path}:{line}`\n\n{message}\n\n")
        },
        |path, line, message| format!("## A name\n\n- **File:** `{path}`\n- **Line:** {line}\n\n{message}\n\n"),
        |path, line, message| format!("### `{path}`\n\n- Line {line}: {message}\n\n"),
        |path, line, message| format!("- `{path}`\n  - L{line}: {message}\n"),
        |path, line, message| format!("**`{path}:{line}`**\n\n{message}\n\n```python\nx = 1\n```\n\n"),
        |path, line, message| format!("| File | Line | Issue |\n|---|---|---|\n| `{path}` | {line} | {message} |\n\n"),
        |path, line, message| format!("### {line}. A name\n\nIn `{path}:{line}`, {message}\n\n"),
    ];
    for style in styles {
        assert_round_trip(
            ReviewFormat::Markdown,
            &format!("# Review\n\nI read the change.\n\n## Findings\n\n{}", lines(style)),
        );
    }
}

#[test]
fn an_item_with_no_place_stays_a_finding() {
    let found = read("", b"## Good\n- Clear names\n\n## Bad\n- a.py:1: One.\n- The design is racy.\n").unwrap();
    let places: Vec<_> = found.iter().map(|finding| (finding.path.as_str(), finding.message.as_str())).collect();
    assert_eq!(places, [("a.py", "One."), ("", "The design is racy.")]);
}

#[test]
fn github_threads_and_hunks() {
    let comment = |id: u32, hunk: &str, body: &str| json!({ "id": id, "path": REAL.0, "line": null, "original_line": 9, "diff_hunk": hunk, "body": body });
    let review = json!([
        comment(1, "@@ -0,0 +1,9 @@\n+    os.sync()", FALSE.2),
        { "id": 2, "in_reply_to_id": 1, "path": REAL.0, "body": "It is." },
        comment(3, "@@ -0,0 +1,9 @@\n+    os.fsync()", FALSE.2),
        comment(4, "@@ -9 +0,0 @@\n-    check(amount)", "Why is this gone?"),
    ]);
    let detail = judge(CHANGE, &review.to_string()).detail;
    let verdicts: Vec<_> = detail.verdicts.iter().map(crate::described).collect();
    assert_eq!(verdicts, ["refuted symbol-exists @ my app/pay.py:3", "undecided unproven", "undecided unproven"]);
    assert_eq!(serde_json::from_str::<Value>(&detail.filtered).unwrap(), json!([review[2], review[3]]));
}

#[test]
fn sarif_indirections() {
    let location =
        json!([{ "physicalLocation": { "artifactLocation": { "index": 0 }, "region": { "startLine": 4 } } }]);
    let result = json!({ "ruleIndex": 0, "message": { "id": "m", "arguments": ["RATE"] }, "locations": location });
    let run = json!({
        "tool": { "driver": { "rules": [{ "id": "U1", "messageStrings": { "m": { "text": "`{0}` is not defined." } } }] } },
        "originalUriBaseIds": { "APP": { "uri": "my%20app/" } },
        "artifacts": [{ "location": { "uri": "pay.py", "uriBaseId": "APP" } }],
        "results": [result, { "kind": "pass" }, { "suppressions": [{ "kind": "inSource" }] }],
    });
    let found = read("", json!({ "runs": [run] }).to_string().as_bytes()).unwrap();
    assert_eq!(found.iter().map(|one| (one.path.as_str(), one.line, one.message.as_str())).collect::<Vec<_>>(), [REAL]);
}

#[test]
fn ids_are_unique() {
    let found = read(
        "",
        br#"[{"id": 7, "message": "a"}, {"id": 7, "message": "b"}, {"message": "c"}, {"id": "F3", "message": "d"}]"#,
    );
    assert_eq!(found.unwrap().iter().map(|finding| finding.id.as_str()).collect::<Vec<_>>(), ["7", "7.2", "F3+", "F3"]);
}

#[test]
fn bad_input_is_named() {
    for (review, cause) in [
        ("", "is empty"),
        ("[\n{\"path\": \"a.py\",]", "not valid JSON at line 2"),
        ("[{\"path\": \"a.py\", \"line\": 1}]", "finding 1: it has no message"),
        ("[{\"message\": \"m\", \"line\": -4}]", "-4 is not a line number"),
        ("{\"answer\": 1}", "no list of findings"),
        ("{\"message\": \"Not Found\", \"status\": \"404\"}", "no list of findings"),
        ("// mine\n[{\"message\": \"a.py:1: m\"}]", "not valid JSON at line 1"),
        ("\x1b[1ma.py\x1b[0m:1: m", "colour codes"),
        ("Looks good to me.", "no finding was recognised"),
    ] {
        let message = read("r.json", review.as_bytes()).unwrap_err().message;
        assert!(message.starts_with("r.json") && message.contains(cause), "{message}");
    }
}

const PIECES: [&str; 44] = [
    "\n",
    "\n\n",
    " ",
    "  ",
    "- ",
    "1. ",
    "# ",
    "### ",
    "| ",
    "|---|---|\n",
    "`",
    "```",
    "**",
    "'",
    "\"",
    "“",
    "é",
    "İ",
    "—",
    ":",
    ",",
    "(",
    ")",
    "[",
    "> ",
    "my app/pay.py",
    ":3",
    ":0",
    ":4294967295",
    "-9",
    "line 2",
    "File:",
    "`os`",
    "`pay()`",
    "`a.b(`",
    "is not imported",
    "unused",
    "has no",
    "unreachable",
    "and",
    "too many arguments",
    "SyntaxError",
    "<details>",
    "...",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: proptest::test_runner::RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 1..24), line in 0..8u32) {
        let text = pieces.concat();
        if read("", text.as_bytes()).is_ok() {
            judge(CHANGE, &text);
        }
        let finding = |quote: &str| json!({ "path": REAL.0, "line": line, "end_line": line * 600_000_000, "message": text, "quote": quote });
        prop_assert_eq!(judge(CHANGE, &json!([finding(""), finding(&text)]).to_string()).detail.verdicts.len(), 2);
    }
}
