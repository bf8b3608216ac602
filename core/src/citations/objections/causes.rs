//! A reason that the record does not give.

use super::{Case, Objection, object};
use crate::citations::claim::FULL_WORD;
use crate::citations::grammar::Axis;
use crate::citations::lexicon::Cue::{self, *};
use crate::citations::verdict::shorten;

/// Any of these can tie a cause to its effect.
const CONNECTIVES: &[Cue] = &[Because, So, Purpose, Since, Infinitive, If, When, After, Break];

pub fn invented(case: &Case) -> Option<Objection> {
    let (claim, reading) = (case.claim, &case.claim.reading);
    let clause =
        (0..reading.clauses.len()).find(|&clause| matches!(reading.clauses[clause].opener, Some(Because | So)))?;
    let tokens: Vec<usize> = reading.in_clause(clause).collect();
    let weight = claim.weigh(tokens.iter().copied());
    let backed = claim.weigh(tokens.iter().copied().filter(|&token| case.covers(claim.part_of[token])));
    let words = tokens.iter().map(|&token| claim.part(token).text.as_str()).collect::<Vec<_>>().join(" ");
    let what = if reading.tokens[*tokens.first()?].on(Axis::Cause) < 0 { "cause" } else { "effect" };
    let reason = || object(format!("{} does not give \"{}\" as the {what}", case.records, shorten(&words)));
    if weight >= FULL_WORD && backed * if case.sums_up() { 3 } else { 2 } <= weight {
        return reason();
    }
    // Both halves are there, in separate sentences that nothing ties together.
    let other = (0..reading.clauses.len())
        .filter(|&other| other != clause)
        .max_by_key(|&other| claim.weigh(reading.in_clause(other)))?;
    let (ours, theirs) =
        (&case.pairings[case.alignment.anchors[clause]?], &case.pairings[case.alignment.anchors[other]?]);
    let source = case.sources[ours.at().0];
    let explains_title =
        ours.at().0 == theirs.at().0 && source.in_context(ours.at().1).any(|above| above == theirs.at().1);
    let same_entry = source.entry(ours.at().1).is_some()
        && ours.at().0 == theirs.at().0
        && source.entry(ours.at().1) == source.entry(theirs.at().1);
    let near = ours.at().0 == theirs.at().0 && ours.at().1.abs_diff(theirs.at().1) <= 1;
    let tied = ours.passage.has(&[Because, So, Purpose, Since])
        || (near && (ours.passage.has(CONNECTIVES) || theirs.passage.has(CONNECTIVES)));
    if ours.at() == theirs.at() || case.sums_up() || explains_title || same_entry || tied { None } else { reason() }
}
