//! Which other records back a sentence that its own citations do not.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::claim::{Claim, Need};
use super::library::{Library, SourceId};
use super::source::stated;
use super::terms::{Stems, Value, scan};
use super::verdict::judge;

/// The search reads every record, so it is not made in more than this.
pub const MAX_SEARCHED_BYTES: usize = 16 << 20;
/// Of the records that have a value, how many are scored; and of those, how many are judged.
const MOST_SCORED: usize = 64;
const MOST_JUDGED: usize = 4;

/// The records that state each value. It is built when the first sentence fails.
#[derive(Default)]
pub struct Catalogue(Option<FxHashMap<Value, Vec<SourceId>>>);

impl Catalogue {
    pub fn supporters(
        &mut self,
        claim: &Claim,
        cited: &[SourceId],
        library: &Library,
        stems: &mut Stems,
    ) -> Vec<SourceId> {
        if library.len() <= cited.len() || library.bytes() > MAX_SEARCHED_BYTES {
            return Vec::new();
        }
        let index = self.0.get_or_insert_with(|| {
            let mut index = FxHashMap::<Value, Vec<SourceId>>::default();
            for source in library.all() {
                library
                    .source(source, stems)
                    .values()
                    .for_each(|value| index.entry(value.clone()).or_default().push(source));
            }
            index
        });
        let mut scores = FxHashMap::<SourceId, usize>::default();
        for sources in values(claim, stems).iter().filter_map(|value| index.get(value)) {
            let rarity = 1 + MOST_SCORED / sources.len();
            sources.iter().take(MOST_SCORED).for_each(|&source| *scores.entry(source).or_default() += rarity);
        }
        let mut likely: Vec<SourceId> = scores.keys().copied().filter(|source| !cited.contains(source)).collect();
        likely.sort_unstable_by_key(|source| (Reverse(scores[source]), *source));
        likely.truncate(MOST_JUDGED);
        likely.retain(|&source| judge(Some(claim), &[source], library, stems).stands());
        likely
    }
}

fn values(claim: &Claim, stems: &mut Stems) -> Vec<Value> {
    let mut values = Vec::new();
    for part in &claim.parts {
        match &part.need {
            Need::AnyOf(any) => values.extend_from_slice(any),
            Need::Phrase(_) => {
                for term in scan(&part.text, stems) {
                    stated(term.text, term.value, term.or, stems, &mut |value| values.push(value));
                }
            }
        }
    }
    values
}
