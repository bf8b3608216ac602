//! Narrows a difference between two terms down to the parts that differ.

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::rules::{behaviour_changed, constant_change, default_drift, operation_dropped, operator_change, sign_flip};
use super::{Found, Sides, statements};
use crate::flow::{Kind, Term};

/// Of a table with more changed items than this, only the first is shown.
const MAX_CHANGED_ITEMS: usize = 200;

pub fn differences(sides: Sides, old: &Term, new: &Term, found: &mut Vec<Found>) {
    if old.hash == new.hash {
        return;
    }
    let start = found.len();
    let named = sign_flip::between(sides, old, new)
        .or_else(|| operator_change::between(sides, old, new))
        .or_else(|| default_drift::between(sides, old, new))
        .or_else(|| constant_change::between(sides, old, new))
        .or_else(|| operation_dropped::from_chain(sides, old, new));
    match (named, old.kind) {
        (Some(named), _) => found.push(named),
        (None, _) if old.kind != new.kind || old.label != new.label => {}
        (None, Kind::Block) => found.extend(statements::differences(sides, old, new, None)),
        (None, Kind::Compare(_))
            if new.parts[0].hash == old.parts[1].hash || new.parts[1].hash == old.parts[0].hash =>
        {
            old.parts.iter().zip(new.parts.iter().rev()).for_each(|(old, new)| differences(sides, old, new, found));
        }
        (None, Kind::Binary) if old.parts.len() == new.parts.len() => {
            for (index, (was, is)) in
                old.parts.iter().zip(&new.parts).enumerate().filter(|(_, (was, is))| was.hash != is.hash)
            {
                match index % 2 {
                    0 => differences(sides, was, is, found),
                    _ => found.push(sides.became(sign_flip::for_operators(was.kind, is.kind), old, new)),
                }
            }
        }
        (None, Kind::Binary) => {}
        (None, _) => each_change(
            &old.parts,
            &new.parts,
            |one, other| one.kind != Kind::Keyword || one.label == other.label,
            |was, is| match (was, is) {
                (Some(was), Some(is)) if was.hash != is.hash => differences(sides, was, is, found),
                (Some(was), None) if was.has_effects() => found.push(operation_dropped::of(sides, was, Some(new))),
                _ => found.push(item_change(sides, (old, was), (new, is))),
            },
        ),
    }
    if found.len() == start {
        found.push(if old.has_effects() {
            operation_dropped::of(sides, old, Some(new))
        } else {
            sides.became(&behaviour_changed::RULE, old, new)
        });
    }
    found.dedup_by(|one, other| one.message == other.message && one.after.exact == other.after.exact);
}

/// An item or argument that came, went or changed places.
fn item_change(sides: Sides, (old, was): (&Term, Option<&Term>), (new, is): (&Term, Option<&Term>)) -> Found {
    let is_data = old.kind == Kind::Collection
        && was.or(is).is_some_and(|item| {
            item.all().all(|part| matches!(part.kind, Kind::Literal | Kind::Collection | Kind::Other))
        });
    let rule = if is_data { &constant_change::RULE } else { &behaviour_changed::RULE };
    match (was, is) {
        (Some(was), None) => {
            Found::new(rule, format!("{} was removed from {}", sides.was(was), sides.is(new)), Some(was), Some(new))
        }
        (None, Some(is)) => {
            Found::new(rule, format!("{} was added to {}", sides.is(is), sides.was(old)), Some(old), Some(is))
        }
        _ => sides.became(rule, old, new),
    }
}

/// Visits the items of two lists that differ: as a pair if one took the other's place, or moved, and else alone.
pub fn each_change<'t>(
    old: &'t [Term],
    new: &'t [Term],
    can_pair: impl Fn(&Term, &Term) -> bool,
    mut visit: impl FnMut(Option<&'t Term>, Option<&'t Term>),
) {
    let hashes = [old, new].map(|terms| terms.iter().map(|term| term.hash).collect::<Vec<_>>());
    let in_place: Vec<_> = old.iter().zip(new).filter(|(was, is)| was.hash != is.hash).collect();
    if old.len() == new.len() && in_place.len() <= 1 && in_place.iter().all(|(was, is)| can_pair(was, is)) {
        return in_place.into_iter().for_each(|(was, is)| visit(Some(was), Some(is)));
    }
    let start = old.iter().zip(new).take_while(|(was, is)| was.hash == is.hash).count();
    let known: FxHashSet<u64> = hashes[0].iter().copied().collect();
    let shared = hashes[1].iter().filter(|hash| known.contains(hash)).count();
    if old.len().max(new.len()) > shared + MAX_CHANGED_ITEMS {
        return visit(old.get(start), new.get(start));
    }
    let (mut removed, mut added): (Vec<&Term>, Vec<&Term>) = Default::default();
    for operation in capture_diff_slices(Algorithm::Myers, &hashes[0], &hashes[1])
        .into_iter()
        .filter(|operation| !matches!(operation, DiffOp::Equal { .. }))
    {
        let mut arrivals: Vec<_> = new[operation.new_range()].iter().collect();
        for was in &old[operation.old_range()] {
            match arrivals.iter().position(|is| can_pair(was, is)) {
                Some(index) => visit(Some(was), Some(arrivals.remove(index))),
                None => removed.push(was),
            }
        }
        added.append(&mut arrivals);
    }
    for was in removed {
        visit(Some(was), added.iter().position(|is| is.hash == was.hash).map(|index| added.remove(index)));
    }
    added.into_iter().for_each(|is| visit(None, Some(is)));
}
