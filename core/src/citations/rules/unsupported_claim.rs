use crate::citations::SentenceVerdict;
use crate::citations::text::one_line;
use crate::report::{Diagnostic, Location, Rule, Severity};

pub const RULE: Rule = Rule {
    id: "unsupported-claim",
    severity: Severity::Error,
    summary: "A sentence is not backed by a record that it cites",
    explanation: "\
A sentence is withheld if it cites no supplied record; if one of its hard details (a version, date, commit, issue, \
number, identifier, name or quotation) is missing from what it cites, or belongs to another statement there; if its \
passage says otherwise, by a negation, an opposite, or swapped roles or direction; if the passage only asks, wishes \
or takes back what the sentence states; or if too much of it is in no passage.

Another spelling of the same value is accepted: `v2.4.1` for `2.4.1`, `March 9, 2021` for `2021-03-09`. So are common \
synonyms. A free paraphrase may be withheld though true; `--entail` lets a model judge those.

Correct the sentence, cite the record that says it, or leave it out.",
    red: r##"
#- answer.md
The startup crash was fixed in 2.4.0 [#412].
#- records.json
{"#412": "Fixed the crash at startup. Released in v2.4.1."}
"##,
    green: r##"
#- answer.md
The startup crash was fixed in 2.4.1 [#412].
#- records.json
{"#412": "Fixed the crash at startup. Released in v2.4.1."}
"##,
};

pub(in crate::citations) fn diagnose(location: Location, verdict: &SentenceVerdict) -> Diagnostic {
    let diagnostic = RULE.at(location, &verdict.reason);
    match verdict.evidence.first() {
        Some(quote) => diagnostic
            .evidence(Location::line(&quote.record, quote.line.max(1), one_line(&quote.text)), "closest passage"),
        None if verdict.citations.is_empty() => diagnostic.help("cite a supplied record by its id, in brackets"),
        None => diagnostic,
    }
}
