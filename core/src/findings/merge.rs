//! Findings with one root cause.

use rustc_hash::FxHashMap;

use super::judge::Judged;

pub fn mark_duplicates(all: &mut [Judged]) {
    let mut firsts = FxHashMap::default();
    for judged in all {
        let Some(root) = judged.root.clone() else { continue };
        let first: &String = firsts.entry(root).or_insert_with(|| judged.verdict.id.clone());
        judged.verdict.duplicate_of = Some(first.clone()).filter(|first| *first != judged.verdict.id);
    }
}
