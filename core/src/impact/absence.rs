//! Proof that a name is not there.
//!
//! The best proof is that it was there and the change took it away. Without that, nothing anywhere in the project
//! may look as if it supplied the name.

use rustc_hash::FxHashMap;

use super::Analysis;
use super::broken_import::may_be_built;
use super::mocks::stand_ins;
use crate::change::Removal;
use crate::project::mentions::occurrences;
use crate::project::{Binding, ClassRef, Member, ModuleId, Place, Project, Role, Typed, Value};
use crate::python::{Expr, Name, Span, is_dunder, visit};
use crate::report::Diagnostic;

/// Words that show code to handle modules as objects.
const LOADERS: [&str; 6] = ["import_module", "load_module", "exec_module", "__import__", "sys.modules", "ModuleType"];

pub enum Absence {
    Removed(Removal),
    /// As far as can be told, it never existed.
    Unheard,
}

impl Absence {
    /// Adds the edit as evidence.
    pub fn explain(&self, diagnostic: Diagnostic) -> Diagnostic {
        let Self::Removed(removal) = self else { return diagnostic };
        let diagnostic = diagnostic.symbol(&removal.symbol).evidence(removal.location.clone(), &removal.note);
        match &removal.renamed_to {
            Some(name) => diagnostic.help(format!("use `{name}`")),
            None => diagnostic,
        }
    }

    pub fn is_removal(&self) -> bool {
        matches!(self, Self::Removed(_))
    }
}

/// For each name asked about, the places that look as if they supplied it.
pub type Supplied = FxHashMap<Name, Search>;

/// It goes only as far through the files as an answer needs.
#[derive(Default)]
pub struct Search {
    found: Vec<Supply>,
    /// How many of the layout's modules.
    searched: usize,
}

pub struct Supply {
    module: ModuleId,
    /// Where the name is written.
    span: Span,
    kind: SupplyKind,
}

#[derive(Clone, PartialEq)]
enum SupplyKind {
    /// Looks like `receiver.name = ...`, with the receiver's last word.
    Stored(Name),
    Quoted,
    /// `def name`, `class name`, or `name =` at the start of a line or in a call.
    Defined,
}

impl<'s> Analysis<'_, 's> {
    /// `found` is what looking `owner.name` up gave, and `user` the module that does so.
    pub(super) fn absence(&self, user: ModuleId, owner: &Value<'s>, name: &str, found: &Member<'s>) -> Option<Absence> {
        if found.exists() || matches!(found, Member::Unknown(crate::project::Doubt::Opaque)) {
            return None;
        }
        let project = self.project;
        if let Some(removal) = self.comparison().and_then(|comparison| comparison.removal(owner, name, found)) {
            let is_set_elsewhere = self.has_supply(name, |supply| {
                let is_near = supply.module == user || project.sources.role(supply.module) != Role::Test;
                is_near && (self.may_store_on(supply, owner) || self.is_in_setattr(supply))
            });
            let is_pushed_down = matches!(owner, Value::Class(typed) | Value::Instance(typed) if !typed.is_exact && self.product_subclass_defines(typed.class, name));
            return (!is_set_elsewhere && !is_pushed_down).then_some(Absence::Removed(removal));
        }
        let is_certain = match owner {
            _ if !matches!(found, Member::Missing) || name.starts_with("__") || is_dunder(name) => false,
            Value::Module(module) if project.may_be_rebound_by_package(*module) => false,
            Value::Module(_) => !self.has_supply(name, |supply| {
                let sets_on_modules = || project.module(supply.module).mentions("setattr(sys.modules[");
                self.may_store_on(supply, owner)
                    || (supply.kind == SupplyKind::Quoted && (supply.module == user || sets_on_modules()))
            }),
            Value::Class(Typed { is_exact: true, .. }) | Value::Instance(Typed { is_exact: true, .. }) => {
                // A name-mangled private member is written with its class's name in front.
                !name.contains("__") && !self.has_supply(name, |supply| supply.kind != SupplyKind::Defined)
            }
            Value::Class(typed) | Value::Instance(typed) => {
                !name.contains("__") && !self.has_supply(name, |_| true) && self.is_used_as_it_is(typed.class)
            }
            _ => false,
        };
        is_certain.then_some(Absence::Unheard)
    }

    /// As `absence`, for a patch's target. Tests name it in strings and set it on other mocks, which supplies nothing.
    pub(super) fn absence_of_target(
        &self,
        user: ModuleId,
        owner: &Value<'s>,
        name: &str,
        found: &Member<'s>,
    ) -> Option<Absence> {
        let is_product = |supply: &Supply| self.project.sources.role(supply.module) != Role::Test;
        let is_certain = || match owner {
            _ if !matches!(found, Member::Missing)
                || name.contains("__")
                || self.project.module(user).mentions("create=True")
                || self.project.module(user).mentions("raising=False") =>
            {
                false
            }
            Value::Module(_) => !self.has_supply(name, |supply| self.may_store_on(supply, owner)),
            Value::Class(typed) | Value::Instance(typed) => {
                typed.is_exact
                    && !self.has_supply(name, |supply| {
                        self.may_store_on(supply, owner) || (is_product(supply) && supply.kind == SupplyKind::Quoted)
                    })
            }
            _ => false,
        };
        let absence = self.absence(user, owner, name, found).or_else(|| is_certain().then_some(Absence::Unheard));
        absence.filter(|absence| absence.is_removal() || !may_be_built(self.project, user, owner, name))
    }

    /// Whether code assigns to the attribute that is called here, or a test has put a plain mock in its place.
    pub(super) fn is_patched(&self, place: &Place<'_, 's>, callee: &'s Expr) -> bool {
        let is_mocked = |owner: &Value<'s>, name| {
            stand_ins::patching(self.project, place, owner, name).is_some_and(|code| !code.contains("autospec"))
        };
        let called = self.project.eval(place.env, callee);
        if matches!(called, Value::Class(_)) && is_mocked(&called, "__init__") {
            return true;
        }
        let Some((receiver, name)) = callee.as_attribute() else { return false };
        let owner = self.project.eval(place.env, receiver);
        is_mocked(&owner, name)
            || self.is_named_by_class_decorator(&owner, name)
            || self.has_supply(name, |supply| match &supply.kind {
                SupplyKind::Stored(receiver) => {
                    let is_shared = receiver != "self" && self.project.sources.role(supply.module) != Role::Test;
                    (supply.module == place.env.module || is_shared) && self.stores_on(supply, receiver, &owner)
                }
                _ => false,
            })
    }

    /// As in `@delegate("client", ["send"])`, which may replace the method.
    fn is_named_by_class_decorator(&self, owner: &Value<'s>, name: &str) -> bool {
        let (Value::Class(typed) | Value::Instance(typed)) = owner else { return false };
        self.project.class(typed.class).lineage().any(|class| {
            let mut decorators =
                class.def.decorators.iter().map(|it| self.project.module(class.module).source(it.span));
            decorators.any(|text| supplies(text, name).any(|(_, kind)| kind == SupplyKind::Quoted))
        })
    }

    /// Whether some test puts a `PropertyMock`, which can be assigned, in place of this property.
    pub(super) fn has_property_mock(&self, owner: &Value<'s>, name: &str) -> bool {
        self.has_supply(name, |supply| {
            supply.kind == SupplyKind::Quoted
                && self.project.module(supply.module).mentions("PropertyMock")
                && !stand_ins::aims_elsewhere(self.project, supply.module, supply.span.start, owner, name)
        })
    }

    /// Whether code adds this name to the built-ins, or a loader of plug-ins sets it on the modules that it loads.
    pub(super) fn is_injected(&self, name: &str) -> bool {
        self.has_supply(name, |supply| matches!(&supply.kind, SupplyKind::Stored(receiver) if receiver == "builtins"))
            || self.has_supply(name, |supply| {
                matches!(&supply.kind, SupplyKind::Stored(receiver) if receiver != "self")
                    && self.project.sources.role(supply.module) != Role::Test
                    && LOADERS.iter().any(|word| self.project.module(supply.module).mentions(word))
                    && matches!(assigned_object(self.project, supply), Some(Value::Unknown))
            })
    }

    /// Whether anything in the project looks as if it defined or assigned the name.
    pub(super) fn is_supplied(&self, name: &str) -> bool {
        self.has_supply(name, |supply| supply.kind != SupplyKind::Quoted)
    }

    pub(super) fn is_stored_on(&self, owner: &Value<'s>, name: &str) -> bool {
        self.has_supply(name, |supply| self.may_store_on(supply, owner))
    }

    /// False for a class that may be only a part of others, which supply what it lacks.
    pub(super) fn is_used_as_it_is(&self, class: ClassRef<'s>) -> bool {
        let name = class.def.name.as_str();
        let is_constructed = || {
            self.project.mentioning(name).any(|module| {
                let text = self.project.module(module).text();
                occurrences(text, name)
                    .any(|at| text[at + name.len()..].starts_with('(') && !text[..at].ends_with("class "))
            })
        };
        !["Mixin", "MixIn", "Base", "Abstract"].iter().any(|word| name.contains(word))
            && !self.project.is_subclassed(class)
            && is_constructed()
    }

    fn product_subclass_defines(&self, class: ClassRef<'s>, name: &str) -> bool {
        // An override that was left behind under the old name does not help the base's own instances.
        let is_new = |subclass: ClassRef<'s>| {
            let earlier =
                self.comparison().and_then(|comparison| Some((comparison, comparison.earlier_class(subclass)?)));
            earlier.is_none_or(|(comparison, old)| {
                comparison.before.class(old).own(name).is_none() && comparison.before.assigned(old, name).is_none()
            })
        };
        let is_renamed = || {
            self.comparison().is_some_and(|comparison| {
                comparison.earlier_class(class).is_some_and(|old| comparison.renamed_method(old, class, name).is_some())
            })
        };
        let subclasses = self.project.subclasses_defining(class, name);
        subclasses.iter().any(|&subclass| {
            self.project.sources.role(subclass.module) != Role::Test && (is_new(subclass) || !is_renamed())
        })
    }

    /// What a class assigns through `self` is among its members already.
    fn may_store_on(&self, supply: &Supply, owner: &Value<'s>) -> bool {
        matches!(&supply.kind, SupplyKind::Stored(receiver) if receiver != "self" && self.stores_on(supply, receiver, owner))
    }

    fn stores_on(&self, supply: &Supply, receiver: &str, owner: &Value<'s>) -> bool {
        let project = self.project;
        let is_import = || project.scope(supply.module).history(receiver).iter().any(Binding::is_import);
        match (assigned_object(project, supply), owner) {
            // Code in a string may be run.
            (None, Value::Module(module)) => {
                let line = project.module(supply.module).lines_of(supply.span).trim_start();
                receiver == project.info(*module).short_name()
                    && project.sources.role(supply.module) == Role::Test
                    && line.starts_with(receiver)
            }
            (None, _) => false,
            (Some(Value::Unknown), Value::Module(module)) => {
                receiver == project.info(*module).short_name() || is_import()
            }
            (Some(Value::Unknown), _) => true,
            (Some(Value::Class(one) | Value::Instance(one)), Value::Class(other) | Value::Instance(other)) => {
                project.is_subclass(one.class, other.class) || project.is_subclass(other.class, one.class)
            }
            (Some(object), _) => object == *owner,
        }
    }

    /// Python's own `setattr`: that of `monkeypatch` needs the attribute to exist.
    fn is_in_setattr(&self, supply: &Supply) -> bool {
        let line = self.project.module(supply.module).lines_of(supply.span);
        supply.kind == SupplyKind::Quoted && line.trim_start().starts_with("setattr(")
    }

    fn has_supply(&self, name: &str, matters: impl Fn(&Supply) -> bool) -> bool {
        let (project, mut search) = (self.project, self.supplied.borrow_mut().remove(name).unwrap_or_default());
        let mut has_it = search.found.iter().any(&matters);
        if !has_it {
            let rest = project.sources.layout.all().skip(search.searched).inspect(|_| search.searched += 1);
            let rest = rest.filter(|&module| project.info(module).has_source());
            has_it = project.mentioning_among(rest, name).any(|module| {
                let supply = |(at, kind)| Supply { module, span: Span::new(at, at + name.len()), kind };
                let known = search.found.len();
                search.found.extend(supplies(project.module(module).text(), name).map(supply));
                search.found[known..].iter().any(&matters)
            });
        }
        self.supplied.borrow_mut().insert(name.into(), search);
        has_it
    }
}

/// `None` if the text only looked like an assignment, as a dictionary's key or a format specification does.
fn assigned_object<'s>(project: &Project<'s>, supply: &Supply) -> Option<Value<'s>> {
    let (source, env) = (project.module(supply.module), project.env_at(supply.module, supply.span));
    let mut object = None;
    visit::statements(env.function().map_or(source.top_level(), |function| source.body(function.def)), &mut |stmt| {
        stmt.for_each_target(&mut |target| {
            object = object.or(target.as_attribute().filter(|_| target.span.end == supply.span.end));
        });
    });
    object.map(|(object, _)| project.eval(&env, object))
}

fn supplies<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = (usize, SupplyKind)> {
    occurrences(text, name).filter_map(move |at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let rest_of_line = after.split('\n').next().unwrap_or_default().trim_start();
        let assigns = |text: &str| text.starts_with('=') && !text.starts_with("==");
        let is_unpacked = rest_of_line.starts_with(',')
            && rest_of_line.split('(').next().is_some_and(|targets| targets.contains(" = "));
        let is_declared = rest_of_line.strip_prefix(':').is_some_and(|annotation| !annotation.trim().is_empty());
        let is_assigned = assigns(rest_of_line) || is_unpacked || is_declared;
        let kind = match before.strip_suffix('.') {
            _ if after.starts_with(['"', '\'']) && before.ends_with(['"', '\'', '.']) => Some(SupplyKind::Quoted),
            Some(receiver) => {
                let start = receiver.bytes().rposition(|byte| !crate::python::in_word(byte)).map_or(0, |end| end + 1);
                is_assigned.then(|| SupplyKind::Stored(receiver[start..].into()))
            }
            None => {
                (is_assigned || before.ends_with("def ") || before.ends_with("class ")).then_some(SupplyKind::Defined)
            }
        };
        Some((at, kind?))
    })
}
