//! Finds calls that fitted a signature and now fail, or give a value to another parameter.

use super::{Break, Differ, Path};
use crate::project::{Parameter, Signature};
use crate::python::ParameterKind::{VarKeyword, VarPositional};

impl<'s> Differ<'_, 's> {
    pub(super) fn signature(&mut self, path: &Path, old: &Signature<'s>, new: &Signature<'s>, by_position_only: bool) {
        let pair = Pair { old, new, usage: &path.usage, by_position_only };
        for (index, param) in old.params.iter().enumerate() {
            let successor = pair.successor(index, param);
            let changed_default =
                || self.changed_default(new, param, successor?).map(|how| (how, pair.call_without(index, param)));
            if let Some((how, witness)) = pair.broken_use(index, param, successor).or_else(changed_default) {
                let stars = match param.kind {
                    VarPositional => "*",
                    VarKeyword => "**",
                    _ => "",
                };
                let found =
                    Break { message: format!("parameter `{stars}{}` of `{}` {how}", param.name, path.local), witness };
                let now = successor.map_or((new.module, new.span), |successor| (successor.module, successor.span));
                self.report(path, found, self.new.locate(now.0, now.1), self.old.locate(param.module, param.span));
            }
        }
        let is_successor = |added: &Parameter| {
            old.params
                .iter()
                .enumerate()
                .any(|(index, param)| pair.successor(index, param).is_some_and(|found| found.name == added.name))
        };
        for added in new.params.iter().filter(|added| !is_successor(added)) {
            self.diff.has_additions = true;
            // What `*args` or `**kwargs` had to carry may only have got a name.
            let was_implicit = old.variadic(VarPositional).is_some()
                && added.kind.takes_position()
                && new.variadic(VarPositional).is_none();
            if added.is_required() && !was_implicit {
                let found = Break {
                    message: format!("`{}` has a new required parameter, `{}`", path.local, added.name),
                    witness: shortest_call(&path.usage, old),
                };
                self.report(
                    path,
                    found,
                    self.new.locate(added.module, added.span),
                    self.old.locate(old.module, old.span),
                );
            }
        }
    }
}

struct Pair<'a, 's> {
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
        let in_place = self
            .new
            .positional()
            .get(index)
            .filter(|other| param.kind.takes_position() && self.old.named(other.name).is_none());
        self.new.named(param.name).or(in_place)
    }

    /// What happened to a parameter, and a call that shows it.
    fn broken_use(&self, index: usize, param: &Parameter, successor: Option<&Parameter>) -> Option<(String, String)> {
        let takes_keyword = param.kind.takes_keyword() && !self.by_position_only && !param.name.starts_with('_');
        let (takes_any_position, takes_any_keyword) =
            (self.new.variadic(VarPositional).is_some(), self.new.variadic(VarKeyword).is_some());
        let by_position = || call(self.usage, self.old, index + 1, None);
        let by_keyword = || call(self.usage, self.old, self.required_count().min(index), Some(param.name));
        let position_now =
            |successor: &Parameter| self.new.positional().iter().position(|other| other.name == successor.name);
        let (how, witness) = match successor {
            None if param.kind.is_variadic() => return self.lost_variadic(param),
            _ if param.kind.is_variadic() => return None,
            None if param.kind.takes_position() && !(takes_any_position && index >= self.new.positional().len()) => {
                ("was removed".to_owned(), by_position())
            }
            None if takes_keyword && !takes_any_keyword => ("was removed".to_owned(), by_keyword()),
            None => return None,
            Some(successor) => match position_now(successor) {
                None if param.kind.takes_position() => ("is now keyword-only".to_owned(), by_position()),
                Some(position) if param.kind.takes_position() && position != index => {
                    (format!("moved from position {} to {}", index + 1, position + 1), by_position())
                }
                _ if takes_keyword
                    && successor.name != param.name
                    && (!takes_any_keyword || successor.is_required()) =>
                {
                    (format!("was renamed to `{}`", successor.name), by_keyword())
                }
                _ if takes_keyword
                    && !successor.kind.takes_keyword()
                    && (!takes_any_keyword || successor.is_required()) =>
                {
                    ("is now positional-only".to_owned(), by_keyword())
                }
                _ if successor.is_required() && !param.is_required() => {
                    ("is now required".to_owned(), self.call_without(index, param))
                }
                _ => return None,
            },
        };
        Some((how, witness))
    }

    /// Spelling out what `*args` or `**kwargs` carried breaks nothing that we can show.
    fn lost_variadic(&self, param: &Parameter) -> Option<(String, String)> {
        let has_new_names =
            self.new.params.iter().any(|other| !other.kind.is_variadic() && self.old.named(other.name).is_none());
        let witness = match param.kind {
            VarPositional => call(self.usage, self.old, self.old.positional().len() + 1, None),
            _ => call(self.usage, self.old, self.required_count(), Some("extra")),
        };
        (!has_new_names && !self.by_position_only).then(|| ("was removed".to_owned(), witness))
    }

    fn call_without(&self, index: usize, param: &Parameter) -> String {
        let count = if param.kind.takes_position() { self.required_count().min(index) } else { self.required_count() };
        call(self.usage, self.old, count, None)
    }

    fn required_count(&self) -> usize {
        self.old.positional().iter().filter(|param| param.is_required()).count()
    }
}

/// A call with just the required arguments.
pub(super) fn shortest_call(callee: &str, signature: &Signature) -> String {
    call(callee, signature, signature.positional().iter().filter(|param| param.is_required()).count(), None)
}

/// A call with `count` positional arguments, `keyword`, and by keyword whatever else is required.
fn call(callee: &str, signature: &Signature, count: usize, keyword: Option<&str>) -> String {
    let positional = signature.positional();
    let count = count.max(positional.iter().filter(|param| param.is_required() && !param.kind.takes_keyword()).count());
    let by_position = positional.iter().map(|param| param.name).chain(["extra"]).take(count).map(str::to_owned);
    let rest = signature
        .params
        .iter()
        .skip(count.min(positional.len()))
        .filter(|param| param.is_required() && Some(param.name) != keyword);
    let by_keyword = keyword.into_iter().chain(rest.map(|param| param.name)).map(|name| format!("{name}={name}"));
    format!("{callee}({})", by_position.chain(by_keyword).collect::<Vec<_>>().join(", "))
}
