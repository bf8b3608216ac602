//! Findings with one root cause.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Ruling;
use super::judge::Judged;

/// Two findings on one line that nothing was proven of are one if they share this much of their words.
const LEAST_OVERLAP: f64 = 0.75;
const MAX_COMPARED: usize = 50;

pub fn mark_duplicates(all: &mut [Judged]) {
    let mut earlier: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for index in 0..all.len() {
        let Some((cause, is_proven)) = cause_of(&all[index]) else { continue };
        let firsts = earlier.entry(cause).or_default();
        let is_same = |&&first: &&usize| is_proven || overlap(&all[first], &all[index]) >= LEAST_OVERLAP;
        match firsts.iter().take(MAX_COMPARED).find(is_same) {
            Some(&first) => all[index].verdict.duplicate_of = Some(all[first].verdict.id.clone()),
            None => firsts.push(index),
        }
    }
}

/// What findings with one cause have in common, and whether that alone shows them to be one.
fn cause_of(Judged { verdict, root, .. }: &Judged) -> Option<(String, bool)> {
    let (at, claims) = (verdict.location.as_ref()?, verdict.claims.join(" "));
    Some(match root {
        // One import mends every use of a name.
        Some(root) if verdict.verdict == Ruling::Confirmed && verdict.explanation.contains("NameError") => {
            (format!("{} {}", root.path, verdict.explanation), true)
        }
        Some(root) if verdict.verdict == Ruling::Confirmed => {
            (format!("{}:{}:{}:{} {claims}", root.path, root.line, root.column, root.end_column), true)
        }
        _ => {
            let is_proven = verdict.verdict == Ruling::Refuted && !claims.is_empty();
            let proof = if is_proven { verdict.explanation.as_str() } else { "" };
            (format!("{}:{} {} {claims} {proof}", at.path, at.line, verdict.reason), is_proven)
        }
    })
}

fn overlap(one: &Judged, other: &Judged) -> f64 {
    let words = |judged: &Judged| -> FxHashSet<String> {
        let words = judged.verdict.finding.message.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (one, other) = (words(one), words(other));
    one.intersection(&other).count() as f64 / one.union(&other).count().max(1) as f64
}
