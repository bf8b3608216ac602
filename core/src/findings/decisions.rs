//! What people have said of findings, as JSON Lines: a version, then one sorted decision a line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Decision, FindingVerdict, FindingsOptions, Ruling};
use crate::files::decode_text;
use crate::{Error, Result, spelling};

pub const FILE: &str = "greenproof-decisions.jsonl";
const VERSION: u64 = 1;

#[derive(Default)]
pub struct Decisions {
    /// With the verdict that the person had before them.
    entries: BTreeMap<Key, (Decision, Ruling)>,
}

/// A finding's content. It has no id or line, so it outlives edits elsewhere and lapses when its own code changes.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    path: String,
    /// The function or class that holds the code.
    symbol: String,
    code: String,
    message: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    greenproof_decisions: u64,
}

#[derive(Serialize, Deserialize)]
struct Row {
    decision: Decision,
    verdict: Ruling,
    #[serde(flatten)]
    key: Key,
}

impl Key {
    pub fn new(path: &str, symbol: &str, code: &str, message: &str) -> Self {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        Self { path: path.to_owned(), symbol: symbol.to_owned(), code: spaced(code), message: spaced(message) }
    }
}

impl Decisions {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode_text(FILE, bytes)?;
        let fault = |index: usize, cause: &str| Error::input(format!("{FILE}, line {}: {cause}", index + 1));
        let mut lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
        match lines.next().map(|(index, line)| (index, serde_json::from_str(line))) {
            None | Some((_, Ok(Header { greenproof_decisions: VERSION }))) => {}
            Some((index, Ok(_))) => return Err(fault(index, "it is of another version; upgrade Greenproof")),
            Some((index, Err(_))) => {
                return Err(fault(index, &format!("expected {{\"greenproof_decisions\":{VERSION}}}")));
            }
        }
        let mut decisions = Self::default();
        for (index, line) in lines {
            let row: Row = serde_json::from_str(line).map_err(|error| match line.starts_with(['<', '=', '>']) {
                true => fault(index, "a merge conflict; keep the lines of both sides, and delete the markers"),
                false => fault(index, &format!("not a decision ({error}); mend or delete the line")),
            })?;
            decisions.entries.insert(row.key, (row.decision, row.verdict));
        }
        Ok(decisions)
    }

    /// Records what the options say. Returns the file's new text if they say anything.
    pub fn record(
        &mut self,
        options: &FindingsOptions,
        verdicts: &[FindingVerdict],
        keys: &[Key],
    ) -> Result<Option<String>> {
        let (accepted, dismissed) =
            (options.accept.as_deref().unwrap_or_default(), options.dismiss.as_deref().unwrap_or_default());
        if let Some(id) = accepted.iter().find(|id| dismissed.contains(id)) {
            return Err(Error::usage(format!("`{id}` is both accepted and dismissed; choose one")));
        }
        for (ids, decision) in [(accepted, Decision::Accepted), (dismissed, Decision::Dismissed)] {
            for id in ids {
                if verdicts.iter().all(|verdict| verdict.id != *id) {
                    let hint = spelling::hint(id, verdicts.iter().take(20).map(|verdict| verdict.id.as_str()));
                    return Err(Error::usage(format!("no finding has the id `{id}`; {hint}")));
                }
                let cause = verdicts.iter().find(|verdict| verdict.id == *id).map(FindingVerdict::cause);
                for (verdict, key) in verdicts.iter().zip(keys).filter(|(verdict, _)| Some(verdict.cause()) == cause) {
                    self.entries.insert(key.clone(), (decision, verdict.verdict));
                }
            }
        }
        Ok((accepted.len() + dismissed.len() > 0).then(|| self.text()))
    }

    /// A decision lapses when a proof against it turns up that the person had not seen.
    pub fn of(&self, key: &Key, verdict: &FindingVerdict) -> Option<Decision> {
        let &(decision, seen) = self.entries.get(key)?;
        let is_contradicted = match decision {
            Decision::Dismissed => verdict.verdict == Ruling::Confirmed,
            Decision::Accepted => verdict.verdict == Ruling::Refuted,
        };
        (seen == verdict.verdict || !is_contradicted).then_some(decision)
    }

    fn text(&self) -> String {
        let rows = self.entries.iter().map(|(key, &(decision, verdict))| Row { decision, verdict, key: key.clone() });
        let header = serde_json::to_string(&Header { greenproof_decisions: VERSION });
        [header]
            .into_iter()
            .chain(rows.map(|row| serde_json::to_string(&row)))
            .flatten()
            .map(|line| line + "\n")
            .collect()
    }
}
