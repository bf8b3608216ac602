//! Whether linear inequalities can all hold, by Fourier-Motzkin elimination.

use super::Id;

/// Past these, a system is taken to have a solution.
const MAX_INEQUALITIES: usize = 120;
const MAX_CASES: u32 = 400;

/// A sum of multiples of unknowns, and a constant.
#[derive(Debug, Clone, Default)]
pub struct Sum {
    pub terms: Vec<(Id, f64)>,
    pub constant: f64,
}

/// `sum > 0`, or `sum >= 0`.
#[derive(Debug, Clone)]
pub struct Inequality {
    pub sum: Sum,
    pub is_strict: bool,
}

/// All the inequalities of at least one of the cases hold.
pub type Cases = Vec<Vec<Inequality>>;

impl Sum {
    pub fn of(unknown: Id) -> Self {
        Self { terms: vec![(unknown, 1.0)], constant: 0.0 }
    }

    pub fn fixed(constant: f64) -> Self {
        Self { terms: Vec::new(), constant }
    }

    pub fn times(&self, factor: f64) -> Self {
        Self::default().plus(self, factor)
    }

    /// `self + other * factor`.
    pub fn plus(&self, other: &Self, factor: f64) -> Self {
        // What rounding leaves of terms that cancel is nothing.
        let add = |one: f64, other: f64| {
            if (one + other).abs() <= one.abs() * 1e-14 { 0.0 } else { one + other }
        };
        let mut sum = Self { terms: self.terms.clone(), constant: add(self.constant, other.constant * factor) };
        for &(unknown, multiple) in &other.terms {
            match sum.terms.iter_mut().find(|(known, _)| *known == unknown) {
                Some((_, known)) => *known = add(*known, multiple * factor),
                None => sum.terms.push((unknown, multiple * factor)),
            }
        }
        sum.terms.retain(|&(_, multiple)| multiple != 0.0);
        sum
    }

    pub fn above(&self, other: &Self) -> Inequality {
        Inequality { sum: self.plus(other, -1.0), is_strict: true }
    }

    pub fn at_least(&self, other: &Self) -> Inequality {
        Inequality { sum: self.plus(other, -1.0), is_strict: false }
    }

    pub fn equals(&self, other: &Self) -> Vec<Inequality> {
        vec![self.at_least(other), other.at_least(self)]
    }

    pub fn differs(&self, other: &Self) -> Cases {
        vec![vec![self.above(other)], vec![other.above(self)]]
    }

    fn multiple(&self, unknown: Id) -> f64 {
        self.terms.iter().find(|(known, _)| *known == unknown).map_or(0.0, |&(_, multiple)| multiple)
    }
}

/// False only if there is no solution. `is_whole` tells which unknowns are integers.
pub fn may_hold(mut system: Vec<&Cases>, is_whole: &dyn Fn(Id) -> bool) -> bool {
    system.sort_by_key(|cases| cases.len());
    let mut cases_left = MAX_CASES;
    search(&system, &mut Vec::new(), is_whole, &mut cases_left)
}

fn search(system: &[&Cases], taken: &mut Vec<Inequality>, is_whole: &dyn Fn(Id) -> bool, cases_left: &mut u32) -> bool {
    let certain = system.iter().take_while(|cases| cases.len() == 1).count();
    taken.extend(system[..certain].iter().flat_map(|cases| cases[0].iter().cloned()));
    let Some(left) = cases_left.checked_sub(1) else {
        return true;
    };
    *cases_left = left;
    let depth = taken.len();
    is_solvable(taken.clone(), is_whole)
        && system[certain..].split_first().is_none_or(|(cases, rest)| {
            cases.iter().any(|case| {
                taken.truncate(depth);
                taken.extend(case.iter().cloned());
                search(rest, taken, is_whole, cases_left)
            })
        })
}

fn is_solvable(mut system: Vec<Inequality>, is_whole: &dyn Fn(Id) -> bool) -> bool {
    loop {
        for Inequality { sum, is_strict } in &mut system {
            if sum.terms.is_empty() && (sum.constant < 0.0 || (sum.constant == 0.0 && *is_strict)) {
                return false;
            }
            if !sum.terms.is_empty()
                && sum.terms.iter().all(|&(unknown, multiple)| is_whole(unknown) && multiple.fract() == 0.0)
            {
                sum.constant = if std::mem::take(is_strict) { sum.constant.ceil() - 1.0 } else { sum.constant.floor() };
            }
        }
        system.retain(|inequality| !inequality.sum.terms.is_empty());
        // Whole numbers go last, so that their bounds are rounded.
        let unknowns = system.iter().flat_map(|inequality| &inequality.sum.terms).map(|&(unknown, _)| unknown);
        let Some(unknown) =
            unknowns.min_by_key(|&unknown| is_whole(unknown)).filter(|_| system.len() <= MAX_INEQUALITIES)
        else {
            return true;
        };
        let (bounds, mut rest): (Vec<_>, Vec<_>) =
            system.into_iter().partition(|inequality| inequality.sum.multiple(unknown) != 0.0);
        for lower in bounds.iter().filter(|bound| bound.sum.multiple(unknown) > 0.0) {
            for upper in bounds.iter().filter(|bound| bound.sum.multiple(unknown) < 0.0) {
                let sum = lower.sum.times(-upper.sum.multiple(unknown)).plus(&upper.sum, lower.sum.multiple(unknown));
                rest.push(Inequality { sum, is_strict: lower.is_strict || upper.is_strict });
            }
        }
        if rest.iter().any(|inequality| inequality.sum.multiple(unknown) != 0.0) {
            return true;
        }
        system = rest;
    }
}
