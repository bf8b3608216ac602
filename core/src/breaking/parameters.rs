//! Finds calls that fitted a signature and now fail, or give a value to another parameter.

use super::variadics::Intake;
use super::witness::{call, required_count, shortest_call};
use super::{Break, Differ, Path, defaults};
use crate::change::Comparison;
use crate::project::{Parameter, Signature};
use crate::python::ParameterKind::{VarKeyword, VarPositional};
use crate::python::is_dunder;

/// What happened to a parameter, and a call that shows it.
struct Fault {
    how: String,
    witness: String,
    /// One edit displaces all the parameters behind it. Neighbours with the same cause are reported as one.
    cause: Option<Displacement>,
}

#[derive(PartialEq)]
enum Displacement {
    By(isize),
    ToKeyword,
}

impl Fault {
    fn new(how: impl Into<String>, witness: String) -> Self {
        Self { how: how.into(), witness, cause: None }
    }
}

impl<'s> Differ<'_, 's> {
    pub(super) fn signature(&mut self, path: &Path, old: &Signature<'s>, new: &Signature<'s>) {
        // Python calls special methods by position.
        let by_position_only = path.local.contains('.') && is_dunder(path.name()) && path.name() != "__call__";
        let pair = Pair { comparison: self.comparison, old, new, usage: &path.usage, by_position_only };
        let successors: Vec<_> =
            old.params.iter().enumerate().map(|(index, param)| pair.successor(index, param)).collect();
        let faults: Vec<_> = (0..old.params.len())
            .filter_map(|index| Some((index, pair.fault(index, &old.params[index], successors[index])?)))
            .collect();
        for run in faults.chunk_by(|(i, one), (j, next)| i + 1 == *j && one.cause.is_some() && one.cause == next.cause)
        {
            let (index, fault) = &run[0];
            let param = &old.params[*index];
            let stars = match param.kind {
                VarPositional => "*",
                VarKeyword => "**",
                _ => "",
            };
            let others = match run.len() - 1 {
                0 => String::new(),
                1 => ", and the next one with it".to_owned(),
                count => format!(", and the next {count} with it"),
            };
            let message = format!("parameter `{stars}{}` of `{}` {}{others}", param.name, path.local, fault.how);
            let found = Break { symbol: path.symbol.clone(), message, witness: fault.witness.clone() };
            let is = successors[*index].map_or((new.module, new.span), |successor| (successor.module, successor.span));
            self.report(found, (param.module, param.span), is);
        }
        for added in
            new.params.iter().filter(|added| !successors.iter().flatten().any(|kept| std::ptr::eq(*kept, *added)))
        {
            self.diff.has_additions = true;
            if added.is_required() && !pair.was_implicit(added) {
                let how = format!("has a new required parameter, `{}`", added.name);
                let found = path.broke(how, shortest_call(&path.usage, old));
                self.report(found, (old.module, old.span), (added.module, added.span));
            }
        }
    }
}

struct Pair<'a, 's> {
    comparison: &'a Comparison<'s>,
    old: &'a Signature<'s>,
    new: &'a Signature<'s>,
    usage: &'a str,
    by_position_only: bool,
}

impl<'a, 's> Pair<'a, 's> {
    /// The parameter that takes over from an old one: that of the same name, or else a new name in the same position.
    fn successor(&self, index: usize, param: &Parameter) -> Option<&'a Parameter<'s>> {
        if param.kind.is_variadic() {
            return self.new.variadic(param.kind);
        }
        let is_new_name = |other: &&Parameter| param.kind.takes_position() && self.old.named(other.name).is_none();
        self.new.named(param.name).or_else(|| self.new.positional().get(index).filter(is_new_name))
    }

    fn fault(&self, index: usize, param: &Parameter<'s>, successor: Option<&Parameter<'s>>) -> Option<Fault> {
        if param.kind.is_variadic() {
            return self.narrowed_variadic(param, successor.is_some());
        }
        let by_position = || call(self.usage, self.old, (index + 1).max(required_count(self.old)), None);
        let by_keyword = || call(self.usage, self.old, required_count(self.old).min(index), Some(param.name));
        let without = || shortest_call(self.usage, self.old);
        let takes_keyword = param.kind.takes_keyword() && !self.by_position_only && !param.name.starts_with('_');
        let takes_any_keyword = self.new.variadic(VarKeyword).is_some();
        let Some(successor) = successor else {
            let is_absorbed = self.new.variadic(VarPositional).is_some() && index >= self.new.positional().len();
            if param.kind.takes_position() && !is_absorbed {
                return Some(Fault::new("was removed", by_position()));
            }
            return (takes_keyword && !takes_any_keyword).then(|| Fault::new("was removed", by_keyword()));
        };
        let loses_keyword = || takes_keyword && (successor.is_required() || !self.may_absorb(param.name));
        let displaced = |how, cause| Fault { cause: Some(cause), ..Fault::new(how, by_position()) };
        Some(match self.new.positional().iter().position(|other| other.name == successor.name) {
            None if param.kind.takes_position() => displaced("is now keyword-only".to_owned(), Displacement::ToKeyword),
            Some(position) if param.kind.takes_position() && position != index => displaced(
                format!("moved from position {} to {}", index + 1, position + 1),
                Displacement::By(position as isize - index as isize),
            ),
            _ if successor.name != param.name && loses_keyword() => {
                Fault::new(format!("was renamed to `{}`", successor.name), by_keyword())
            }
            _ if !successor.kind.takes_keyword() && loses_keyword() => {
                Fault::new("is now positional-only", by_keyword())
            }
            _ if successor.is_required() && !param.is_required() => Fault::new("is now required", without()),
            _ => Fault::new(defaults::change(self.comparison, (self.old, param), (self.new, successor))?, without()),
        })
    }

    /// Whether `**kwargs` may keep an old keyword working: it came with the change, or the code spells the name out.
    fn may_absorb(&self, name: &str) -> bool {
        self.new.variadic(VarKeyword).is_some()
            && (self.old.variadic(VarKeyword).is_none() || self.comparison.after.quotes(self.new.module, name))
    }

    /// Spelling out what `*args` or `**kwargs` carried breaks nothing. Taking less than the function used does.
    fn narrowed_variadic(&self, param: &Parameter<'s>, is_kept: bool) -> Option<Fault> {
        let (before, now) = (self.old.positional().len(), self.new.positional().len());
        if self.by_position_only || (is_kept && (param.kind == VarKeyword || now <= before)) {
            return None;
        }
        let intake = Intake::of(&self.comparison.before, self.old, param);
        let with_keyword = |name| call(self.usage, self.old, required_count(self.old), Some(name));
        if is_kept {
            // A required one is reported as such.
            let first = &self.new.positional()[before];
            let how = format!("now loses its first value to `{}`", first.name);
            let is_taken = intake.is_open && !first.is_required();
            return is_taken.then(|| Fault::new(how, call(self.usage, self.old, before + 1, None)));
        }
        if let Some(key) = intake.keys.iter().find(|key| self.new.named(key).is_none()) {
            return Some(Fault::new("was removed", with_keyword(key)));
        }
        let has_new_names =
            self.new.params.iter().any(|other| !other.kind.is_variadic() && self.old.named(other.name).is_none());
        let owner = |signature: &Signature<'s>| Some(&signature.function?.owner?.def.name);
        let is_now_inherited = intake.is_forwarded && owner(self.old) != owner(self.new);
        let witness = match param.kind {
            VarPositional => call(self.usage, self.old, before.max(now) + 1, None),
            _ => with_keyword("extra"),
        };
        (intake.is_open || !(has_new_names || is_now_inherited)).then(|| Fault::new("was removed", witness))
    }

    /// Whether a new required parameter may only name what `*args` or `**kwargs` already had to carry.
    fn was_implicit(&self, added: &Parameter) -> bool {
        self.old.params.iter().filter(|param| param.kind.is_variadic()).any(|param| {
            let intake = Intake::of(&self.comparison.before, self.old, param);
            let is_spelled_out = self.new.variadic(param.kind).is_none();
            intake.keys.contains(&added.name)
                || (is_spelled_out && param.kind == VarPositional && added.kind.takes_position())
                || (is_spelled_out && intake.is_forwarded)
        })
    }
}
