//! Decides whether two function bodies mean the same, looking no harder than it must.

use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::marker;
use super::lens::View;
use super::rules::behaviour_changed;
use super::{Differ, Found, Sides, statements};
use crate::change::Unit;
use crate::flow::{Builder, Kind, Renaming, Term, is_set_elsewhere, simplify, unbound_reads};
use crate::project::{FunctionRef, Project, Symbol};
use crate::python::Name;

pub type Version<'u, 's> = (&'u Unit<'s>, FunctionRef<'s>);

/// Both bodies, sealed, with their variables under the same names.
struct Bodies {
    old: Term,
    new: Term,
}

impl Bodies {
    fn are_equal(&self) -> bool {
        self.old.hash == self.new.hash
    }
}

impl<'s> Differ<'_, 's> {
    /// `parameters` pairs their names, the earlier first.
    pub(super) fn body_differences(
        &mut self,
        sides: Sides<'_, 's>,
        old: Version<'_, 's>,
        new: Version<'_, 's>,
        parameters: &[(Name, Name)],
    ) -> Vec<Found> {
        let (before, after) = (&self.comparison.before, &self.comparison.after);
        let mut inlined: Vec<FunctionRef<'s>> = Vec::new();
        let mut constants: [Vec<Symbol<'s>>; 2] = Default::default();
        let mut build = |view: View<'_, 's>| {
            [(before, old, 0), (after, new, 1)].map(
                |(project, (unit, function), side): (&Project<'s>, Version<'_, 's>, usize)| {
                    let mut builder = Builder::new(project, &view, unit.env.clone());
                    let body = builder.body(function.def);
                    inlined.extend(builder.inlined());
                    constants[side] = builder.constants().to_vec();
                    body
                },
            )
        };
        let simplified = |mut bodies: [Term; 2]| {
            for (body, (_, function)) in bodies.iter_mut().zip([old, new]) {
                simplify(body, &function.def.params.iter().map(|param| param.name.as_str()).collect::<Vec<_>>());
            }
            aligned(bodies, parameters)
        };
        if self.translation.names_mean_the_same(self.comparison, old.0, new.0)
            && aligned(build(View::Spelling), parameters).are_equal()
        {
            return Vec::new();
        }
        let written = build(View::Meaning(self.translation));
        let simple = simplified(written.clone());
        let one_sided = if simple.are_equal() { FxHashSet::default() } else { called_on_one_side(&simple) };
        let deep = (!one_sided.is_empty()).then(|| simplified(build(View::Deep(self.translation, &one_sided))));
        let has_helpers = !inlined.is_empty();
        self.inlined.extend(inlined);
        let is_equal = simple.are_equal() || deep.as_ref().is_some_and(Bodies::are_equal);
        let written = (!is_equal).then(|| aligned(written, parameters)).filter(|written| !written.are_equal());
        let Some(written) = written else {
            let unbound = has_helpers.then(|| self.passed_too_early(sides, old, new)).flatten();
            return unbound.or_else(|| self.unsteady_constant(old, new, &constants)).into_iter().collect();
        };
        // As written, differences fall on the right lines. Simplified, they may be fewer.
        let explain = |bodies: &Bodies| {
            statements::differences(sides, &bodies.old, &bodies.new, deep.as_ref().map(|deep| &deep.new))
        };
        let found = explain(&written);
        let is_vague = found.len() > 1 || found.iter().any(|found| std::ptr::eq(found.rule, &behaviour_changed::RULE));
        let cost = |found: &[Found]| {
            (found.len(), found.iter().filter(|found| std::ptr::eq(found.rule, &behaviour_changed::RULE)).count())
        };
        is_vague.then(|| explain(&simple)).filter(|fewer| cost(fewer) < cost(&found)).unwrap_or(found)
    }

    /// An argument is read at the call, which may be before the code that moved into the helper read it.
    fn passed_too_early(&self, sides: Sides, old: Version<'_, 's>, new: Version<'_, 's>) -> Option<Found> {
        let [was, is] =
            [(&self.comparison.before, old), (&self.comparison.after, new)].map(|(project, (unit, function))| {
                let body = Builder::new(project, &View::Spelling, unit.env.clone()).body(function.def);
                let params: Vec<_> = function.def.params.iter().map(|param| param.name.as_str()).collect();
                unbound_reads(&body, &params).into_iter().cloned().collect::<Vec<_>>()
            });
        let read = is.iter().find(|read| was.iter().all(|known| known.label != read.label))?;
        let message = format!("{} may now be read before it has a value", sides.is(read));
        Some(Found::new(&behaviour_changed::RULE, message, None, Some(read)))
    }

    /// A constant that one side has in place of its value, although it does not always have that value.
    fn unsteady_constant(
        &self,
        old: Version<'_, 's>,
        new: Version<'_, 's>,
        constants: &[Vec<Symbol<'s>>; 2],
    ) -> Option<Found> {
        let uses = |side: usize, name: &str| constants[side].iter().filter(|symbol| symbol.name == name).count();
        let sides = [&self.comparison.before, &self.comparison.after].into_iter().zip(constants);
        let mut all = sides.flat_map(|(project, symbols)| symbols.iter().map(move |symbol| (project, symbol)));
        let (_, symbol) =
            all.find(|(project, it)| uses(0, it.name) != uses(1, it.name) && is_set_elsewhere(project, it))?;
        let message = format!("`{}` and its value changed places, but it is also set elsewhere", symbol.name);
        let [was, is] = [old, new].map(|(unit, _)| marker(unit, unit.name_span));
        Some(Found::new(&behaviour_changed::RULE, message, Some(&was), Some(&is)))
    }
}

fn aligned([mut old, new]: [Term; 2], parameters: &[(Name, Name)]) -> Bodies {
    old.seal_body();
    let renamed = |renaming: &Renaming, mut body: Term| {
        renaming.apply(&mut body);
        body.seal_body();
        body
    };
    let (by_name, by_order) = (Renaming::by_name(&old, &new, parameters), Renaming::by_order(&old, &new, parameters));
    let reordered = (by_order != by_name).then(|| renamed(&by_order, new.clone())).filter(|body| body.hash == old.hash);
    Bodies { new: reordered.unwrap_or_else(|| renamed(&by_name, new)), old }
}

/// The functions that one body calls more often than the other: code may have moved into or out of them.
fn called_on_one_side(bodies: &Bodies) -> FxHashSet<Name> {
    let mut balance: FxHashMap<&str, i32> = FxHashMap::default();
    for (body, weight) in [(&bodies.old, 1), (&bodies.new, -1)] {
        let calls = body.all().filter(|term| {
            term.kind == Kind::Call
                && term.parts[0].kind == Kind::Global
                && !term.parts[0].label.starts_with("builtins.")
        });
        calls.for_each(|call| *balance.entry(call.name()).or_default() += weight);
    }
    balance.into_iter().filter(|&(_, count)| count != 0).map(|(name, _)| name.into()).collect()
}
