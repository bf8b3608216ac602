//! SARIF 2.1.0.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::json::Slot;
use super::shapes::{lines, text};
use super::{Entry, Parsed};
use crate::findings::Finding;

pub fn read(log: &Value, entries: &mut Vec<Entry>, slots: &mut Vec<Slot>) -> Parsed<()> {
    let runs = log["runs"].as_array().ok_or("its `runs` is not a list, so the tool that wrote it did not run")?;
    for (number, run) in runs.iter().enumerate() {
        let results = run["results"].as_array().into_iter().flatten().enumerate();
        for (index, result) in results.filter(|(_, result)| reports_a_problem(result)) {
            let finding = finding(run, result).map_err(|cause| format!("result {}: {cause}", index + 1))?;
            let (list, labelled) = (format!("/runs/{number}/results"), &["/message/text", "/message/markdown"]);
            slots.push(Slot { list, index, entry: entries.len(), labelled });
            entries.push(Entry { finding, ..Entry::default() });
        }
    }
    Ok(())
}

/// The other results stay in the file and are not judged.
fn reports_a_problem(result: &Value) -> bool {
    let suppressions = result["suppressions"].as_array().map_or(&[][..], Vec::as_slice);
    let is_suppressed = !suppressions.is_empty()
        && suppressions.iter().all(|one| one["status"].is_null() || one["status"] == "accepted");
    !matches!(result["kind"].as_str(), Some("pass" | "notApplicable" | "informational"))
        && result["baselineState"] != "absent"
        && !is_suppressed
}

fn finding(run: &Value, result: &Value) -> Parsed<Finding> {
    let place = &result["locations"][0]["physicalLocation"];
    let rule_id = text(result, &["/ruleId", "/rule/id"]);
    let rules = &run["tool"]["driver"]["rules"];
    let by_id = || rules.as_array()?.iter().find(|rule| rule["id"].as_str() == rule_id.as_deref());
    let rule = at_index(rules, &result["ruleIndex"]).or_else(by_id).unwrap_or(&Value::Null);
    let line = lines(place, &["/region/startLine"])?.0;
    Ok(Finding {
        id: text(result, &["/properties/id", "/guid"]).unwrap_or_default(),
        path: path(run, &place["artifactLocation"]),
        line,
        end_line: Some(lines(place, &["/region/endLine"])?.0).filter(|&end| end > line),
        message: message(run, rule, &result["message"]).ok_or("it has no message")?,
        quote: text(place, &["/region/snippet/text"]),
        category: rule_id.or_else(|| text(rule, &["/id"])),
        severity: text(result, &["/level"]).or_else(|| text(rule, &["/defaultConfiguration/level"])),
        changes: None,
    })
}

fn at_index<'v>(list: &'v Value, index: &Value) -> Option<&'v Value> {
    list.get(usize::try_from(index.as_u64()?).ok()?)
}

fn path(run: &Value, artifact: &Value) -> String {
    let listed = || at_index(&run["artifacts"], &artifact["index"]).map(|listed| &listed["location"]);
    let artifact = Some(artifact).filter(|artifact| artifact["uri"].is_string()).or_else(listed).unwrap_or(artifact);
    let base = &run["originalUriBaseIds"][artifact["uriBaseId"].as_str().unwrap_or_default()];
    // An absolute base is a folder of the machine that ran the tool.
    let base = base["uri"].as_str().filter(|base| !base.contains(':') && !base.starts_with('/')).unwrap_or_default();
    let uri = format!("{base}{}", artifact["uri"].as_str().unwrap_or_default());
    percent_decode_str(uri.strip_prefix("file://").unwrap_or(&uri)).decode_utf8_lossy().into_owned()
}

/// Its own text, or one that its rule or its tool holds, with `{0}` and the like filled in.
fn message(run: &Value, rule: &Value, message: &Value) -> Option<String> {
    let id = message["id"].as_str().unwrap_or_default();
    let holders = [message, &rule["messageStrings"][id], &run["tool"]["driver"]["globalMessageStrings"][id]];
    let template = holders.iter().find_map(|holder| text(holder, &["/text", "/markdown"]))?;
    let arguments = message["arguments"].as_array().into_iter().flatten().filter_map(Value::as_str).take(16);
    let fill = |text: String, (index, argument)| text.replacen(&format!("{{{index}}}"), argument, 2);
    Some(arguments.enumerate().fold(template, fill))
}
