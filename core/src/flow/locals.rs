//! Gives two bodies the same names for their variables. Any one-to-one renaming keeps the meaning.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Kind, Term, simplify};
use crate::python::Name;

/// A generated function with more than this keeps its names.
const MAX_VARIABLES: usize = 500;

/// The variables of a body, in the order in which they first appear.
fn local_names(body: &Term) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    let locals = body.all().filter(|term| term.kind == Kind::Local && !term.label.starts_with('#'));
    locals.map(|term| term.label.clone()).filter(|label| seen.insert(label.clone())).collect()
}

/// From the later body's names to the earlier one's.
#[derive(Default, PartialEq)]
pub struct Renaming(FxHashMap<Name, Name>);

impl Renaming {
    /// Keeps the names that both bodies have, and pairs the others in order. `fixed` pairs parameters.
    pub fn by_name(old: &Term, new: &Term, fixed: &[(Name, Name)]) -> Self {
        Self::pairing(old, new, fixed, true)
    }

    /// Pairs all in order, for a change that reuses a name for another variable.
    pub fn by_order(old: &Term, new: &Term, fixed: &[(Name, Name)]) -> Self {
        Self::pairing(old, new, fixed, false)
    }

    fn pairing(old: &Term, new: &Term, fixed: &[(Name, Name)], keeps_names: bool) -> Self {
        let (mut olds, mut news) = (local_names(old), local_names(new));
        if simplify::is_introspective(old) || simplify::is_introspective(new) || olds.len() > MAX_VARIABLES {
            return Self::default();
        }
        olds.retain(|name| !fixed.iter().any(|(old, _)| old == name));
        news.retain(|name| !fixed.iter().any(|(_, new)| new == name));
        let mut pairs: FxHashMap<Name, Name> = fixed.iter().map(|(old, new)| (new.clone(), old.clone())).collect();
        let mut pair_where = |is_match: &dyn Fn(&str, &str) -> bool| {
            news.retain(|new| match olds.iter().position(|old| is_match(old, new)) {
                Some(index) => pairs.insert(new.clone(), olds.remove(index)).is_some(),
                None => true,
            });
        };
        if keeps_names {
            pair_where(&|old, new| old == new);
            // An inlined helper's variable has a suffix.
            pair_where(&|old, new| old.split('\'').next() == new.split('\'').next());
        }
        pair_where(&|_, _| true);
        // What is left is new, and must not be taken for one of the earlier body's.
        pairs.extend(news.into_iter().map(|name| (name.clone(), format!("{name}+").into())));
        Self(pairs)
    }

    pub fn apply(&self, body: &mut Term) {
        body.rewrite(&mut |term| {
            if let Some(name) = self.0.get(&term.label).filter(|_| term.kind == Kind::Local) {
                term.label = name.clone();
            }
        });
    }
}
