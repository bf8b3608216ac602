//! Is the fault really gone? Its claim is judged on both sides of the change.

use super::anchor::Anchor;
use super::edit::{Edit, Edits, Shape};
use super::wording::mentions;
use super::{FaultCheck, FaultState};
use crate::behaviour::Part;
use crate::change::lines::Lines;
use crate::findings::hazards::{self, Claim, Hazard, Verdict};
use crate::project::ModuleId;

fn claim<'c>(anchor: &'c Anchor, module: ModuleId, lines: &Lines) -> Claim<'c> {
    let finding = anchor.finding;
    Claim {
        module,
        lines: lines.clone(),
        message: &finding.message,
        category: finding.category.as_deref(),
        quote: finding.quote.as_deref(),
    }
}

/// Whether the finding's kind is one that no change of a number or a sign can mend.
pub fn needs_more_than_a_value(anchor: &Anchor) -> bool {
    let kind = anchor
        .code
        .as_ref()
        .zip(anchor.lines.as_ref())
        .and_then(|(code, lines)| hazards::kind_of(&claim(anchor, code.module, lines)));
    kind.is_some_and(|kind| !matches!(kind, Hazard::IndexOutOfRange | Hazard::UnitMismatch))
}

/// `None` if the finding is of no kind that can be analysed, or its code is nowhere to be found.
pub fn check(edits: &Edits, anchor: &Anchor) -> Option<FaultCheck> {
    let comparison = edits.comparison;
    let (code, lines) = anchor.code.as_ref().zip(anchor.lines.as_ref())?;
    let before = hazards::judge(&comparison.before, &claim(anchor, code.module, lines))?;
    let after = code.successor.as_ref().and_then(|(module, lines)| {
        let source = comparison.after.module(*module);
        let mut claim = claim(anchor, *module, lines);
        claim.quote = claim.quote.filter(|quote| source.mentions(quote));
        let judgement = source.syntax_error().is_none().then(|| hazards::judge(&comparison.after, &claim))??;
        // Code that is no longer on its line may have moved into a new helper, fault and all.
        let text = source.source(source.line_span(*lines.start()).to(source.line_span(*lines.end())));
        let is_new_helper =
            |edit: &Edit| edit.part() == Part::Definition && edit.shape == Shape::Added && mentions(text, edit.owner());
        (judgement.reason != "no-such-code" || !edits.all.iter().any(is_new_helper)).then_some(judgement)
    });
    let was_false = before.verdict == Verdict::Refuted;
    let (state, judgement) = match after {
        Some(after) if after.verdict == Verdict::Confirmed => (FaultState::Remains, after),
        _ if was_false => (FaultState::NeverThere, before),
        Some(after) if after.verdict == Verdict::Refuted => (FaultState::Gone, after),
        Some(after) => (FaultState::Unproven, after),
        None => {
            let explanation = "its statement is no longer there to be judged".to_owned();
            return Some(FaultCheck {
                state: FaultState::Unproven,
                explanation,
                evidence: Vec::new(),
                assumptions: Vec::new(),
            });
        }
    };
    Some(FaultCheck {
        state,
        explanation: judgement.explanation,
        evidence: judgement.evidence,
        assumptions: judgement.assumptions,
    })
}
