//! Reads the calls of `patch`, `mocker` and `monkeypatch`.

use super::reads::slot_of;
use crate::project::{Binding, BindingKind, Env, ModuleId, Project, Value};
use crate::python::{Arg, ArgKind, Expr, Name, argument, keyword, positional, unparse};

/// The keywords of `patch.multiple` that name no attribute.
const MULTIPLE_OPTIONS: [&str; 6] = ["target", "spec", "create", "spec_set", "autospec", "new_callable"];

#[derive(Clone, Copy, PartialEq)]
pub enum Patcher {
    Patch,
    Object,
    Multiple,
    /// Changes the target's items, and leaves its binding alone.
    Dict,
    Spy,
    Monkeypatch,
}

pub struct PatchCall<'s> {
    pub patcher: Patcher,
    pub args: &'s [Arg],
}

/// One attribute that a call replaces.
pub struct Target<'s> {
    pub owner: Owner<'s>,
    pub name: String,
}

pub enum Owner<'s> {
    Dotted(String),
    Object(&'s Expr),
}

impl<'s> PatchCall<'s> {
    pub fn of(project: &Project<'s>, env: &Env<'s>, expr: &'s Expr) -> Option<Self> {
        let (callee, args) = expr.as_call()?;
        let may_be_alias = |name| {
            let is_alias = |binding: &Binding| binding.is_import() || binding.value().is_some();
            name == "patch" || project.scope(env.module).history(name).iter().any(is_alias)
        };
        match callee.as_attribute() {
            Some((receiver, "setattr" | "delattr")) if is_monkeypatch(project, env, receiver) => {
                return Some(Self { patcher: Patcher::Monkeypatch, args });
            }
            Some((_, "patch" | "object" | "multiple" | "dict" | "spy" | "context_manager")) => {}
            _ if callee.as_name().is_some_and(may_be_alias) => {}
            _ => return None,
        }
        let patcher = match mock_function(project, env, callee)?.as_str() {
            "patch" => Patcher::Patch,
            "patch.object" | "patch.context_manager" => Patcher::Object,
            "patch.multiple" => Patcher::Multiple,
            "patch.dict" => Patcher::Dict,
            "spy" => Patcher::Spy,
            _ => return None,
        };
        Some(Self { patcher, args })
    }

    /// Empty if they are computed as the test runs.
    pub fn targets(&self, project: &Project<'s>, env: &Env<'s>) -> Vec<Target<'s>> {
        let Some(first) = argument(self.args, 0, "target") else { return Vec::new() };
        let text = project.string(env, first);
        let on_first = |name| Target { owner: text.clone().map_or(Owner::Object(first), Owner::Dotted), name };
        match (self.patcher, text.as_deref().and_then(|text| text.rsplit_once('.'))) {
            (Patcher::Multiple, _) => {
                let names = self.args.iter().filter_map(|arg| match &arg.kind {
                    ArgKind::Keyword(name) if !MULTIPLE_OPTIONS.contains(&name.as_str()) => Some(name.to_string()),
                    _ => None,
                });
                names.map(on_first).collect()
            }
            (Patcher::Patch | Patcher::Dict | Patcher::Monkeypatch, Some((owner, name))) => {
                vec![Target { owner: Owner::Dotted(owner.to_owned()), name: name.to_owned() }]
            }
            (Patcher::Object | Patcher::Spy | Patcher::Monkeypatch, None) => {
                let name = argument(self.args, 1, "attribute").or_else(|| keyword(self.args, "name"));
                name.and_then(|name| project.string(env, name)).map(on_first).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// Whether the target is allowed to be missing.
    pub fn may_create(&self) -> bool {
        keyword(self.args, "create").is_some_and(|value| value.as_bool() != Some(false))
            || keyword(self.args, "raising").is_some_and(|value| value.as_bool() != Some(true))
            || positional(self.args).nth(3).is_some()
            || self.args.iter().any(|arg| arg.kind == ArgKind::Mapping && arg.value.as_name().is_some())
    }

    /// Whether the real function still runs behind the mock.
    pub fn passes_through(&self) -> bool {
        self.patcher == Patcher::Spy || keyword(self.args, "wraps").is_some()
    }

    /// Whether, as a decorator, it adds a positional argument.
    pub fn passes_mock(&self) -> bool {
        match self.patcher {
            Patcher::Patch => argument(self.args, 1, "new").is_none(),
            Patcher::Object => argument(self.args, 2, "new").is_none(),
            _ => false,
        }
    }
}

impl<'s> Target<'s> {
    pub fn owner(&self, project: &Project<'s>, env: &Env<'s>) -> Value<'s> {
        match &self.owner {
            Owner::Dotted(path) => project.resolve_dotted(env.module, path).unwrap_or(Value::Unknown),
            Owner::Object(owner) => project.eval(env, owner),
        }
    }

    pub fn slot(&self, project: &Project<'s>, env: &Env<'s>) -> Option<Name> {
        slot_of(project, &self.owner(project, env), &self.name)
    }

    /// As the test spells it.
    pub fn written(&self) -> String {
        match &self.owner {
            Owner::Dotted(path) => format!("{path}.{}", self.name),
            Owner::Object(owner) => format!("{}.{}", unparse(owner), self.name),
        }
    }

    /// The project's modules on the way to the target: `shop` and `shop.cart` in `shop.cart.time.sleep`.
    pub fn named_modules(&self, project: &Project<'s>, env: &Env<'s>) -> Vec<ModuleId> {
        let steps: Vec<_> = match &self.owner {
            Owner::Dotted(path) => {
                let ends = path.match_indices('.').map(|(end, _)| end).chain([path.len()]);
                ends.filter_map(|end| project.resolve_dotted(env.module, &path[..end]).ok()).collect()
            }
            Owner::Object(owner) => std::iter::successors(Some(*owner), |expr| Some(expr.as_attribute()?.0))
                .map(|expr| project.eval(env, expr))
                .collect(),
        };
        steps
            .into_iter()
            .filter_map(|step| if let Value::Module(module) = step { Some(module) } else { None })
            .collect()
    }
}

/// The function of `unittest.mock` that `callee` is, directly or through pytest-mock: `patch.object`, `Mock`.
pub fn mock_function<'s>(project: &Project<'s>, env: &Env<'s>, callee: &'s Expr) -> Option<String> {
    if let Some(name) = project.eval(env, callee).external().strip_prefix("unittest.mock.") {
        return Some(name.trim_start_matches("mock.").to_owned());
    }
    let written = unparse(callee);
    let (fixture, name) = written.split_once("mocker.")?;
    matches!(fixture, "" | "self." | "self._" | "class_" | "module_" | "package_" | "session_").then(|| name.to_owned())
}

fn is_monkeypatch<'s>(project: &Project<'s>, env: &Env<'s>, receiver: &'s Expr) -> bool {
    let names_it = |expr: &Expr| unparse(expr).to_ascii_lowercase().contains("monkeypatch");
    names_it(receiver)
        || project.lookup(env, receiver).symbol().is_some_and(|symbol| {
            symbol.bindings.iter().any(|binding| match binding.kind {
                BindingKind::Entered(manager) => names_it(manager),
                _ => binding.value().or(binding.annotation()).is_some_and(names_it),
            })
        })
}
