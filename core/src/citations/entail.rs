//! A second opinion from an entailment model. The host runs the model; what to ask it, and what follows, is here.

use super::Quote;
use super::claim::Claim;
use super::objections::Grounds;
use super::terms::is_english;
use super::text::one_line;
use super::verdict::{Footing, Judgement};
use crate::Result;

/// The least probability with which a sentence stands: one withheld for its wording, one that stood with a word of
/// its own, and one put together from several passages, which small models are slow to accept.
const TO_RESTORE: f32 = 0.95;
const IF_REWORDED: f32 = 0.5;
const IF_PIECED: f32 = 0.01;
const LONGEST_PREMISE: usize = 1_200;

pub trait Model {
    /// That `hypothesis` follows from `premise`. None if they are too long for the model.
    fn probability(&self, premise: &str, hypothesis: &str) -> Result<Option<f32>>;
}

/// The model is asked only where words alone leave doubt. It never overrules a detail, or a passage that says otherwise.
pub fn review(model: &dyn Model, claim: &Claim, judgement: Judgement) -> Result<Judgement> {
    let least = match (judgement.grounds, judgement.footing) {
        _ if judgement.evidence.is_empty() || !is_english(&claim.text) => return Ok(judgement),
        (Some(Grounds::Wording), _) => TO_RESTORE,
        (None, Footing::Reworded) => IF_REWORDED,
        (None, Footing::Pieced) => IF_PIECED,
        (Some(Grounds::Detail | Grounds::Meaning), _) | (None, Footing::Plain) => return Ok(judgement),
    };
    let Some(probability) = model.probability(&premise(&judgement.evidence), &plain(&claim.text))? else {
        return Ok(judgement);
    };
    let percent = (probability * 100.).round() as u8;
    let (grounds, reason) = match (judgement.stands(), probability >= least) {
        (false, true) => (None, format!("the model finds that it follows ({percent}%)")),
        (true, false) => (Some(Grounds::Wording), format!("the model does not find that it follows ({percent}%)")),
        _ => (judgement.grounds, judgement.reason),
    };
    Ok(Judgement { grounds, reason, entailment: Some(percent), ..judgement })
}

/// The closest passages that fit, in the order of their records.
fn premise(evidence: &[Quote]) -> String {
    let mut length = 0;
    let fits = |quote: &&Quote| {
        length += quote.text.len();
        length <= LONGEST_PREMISE
    };
    let mut quotes: Vec<&Quote> = evidence.iter().take_while(fits).collect();
    quotes.sort_by_key(|quote| (&quote.record, quote.line));
    let sentences = quotes.iter().map(|quote| {
        let text = plain(&quote.text);
        if text.ends_with(['.', '?', '!', ':']) { text } else { text + "." }
    });
    sentences.collect::<Vec<_>>().join(" ")
}

fn plain(markdown: &str) -> String {
    one_line(&markdown.replace('`', "").replace("**", ""))
}
