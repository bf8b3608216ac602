//! Class hierarchies, and looking members up in them.

use std::cell::OnceCell;
use std::rc::Rc;

use super::decorators::ClassStyle;
use super::value::FrameKind;
use super::{Binding, BindingKind, ClassRef, Condition, Doubt, Env, Member, Project, Scope, Symbol, Value, known};
use crate::python::{Expr, Function, Name, StmtKind, dotted, is_dunder, keyword, positional, visit};

/// Each class lists all of its own, so a longer line would take quadratic memory.
const MAX_ANCESTORS: usize = 200;

/// Ways in which a class's code can add attributes that no statement shows.
const DYNAMIC_BINDERS: [&str; 6] =
    ["setattr(", "__dict__", "vars(self)", "locals()", "__setattr__(", "update_wrapper("];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ancestor<'s> {
    Class(ClassRef<'s>),
    External(Name),
    Unknown,
}

#[derive(Debug)]
pub struct ClassInfo<'s> {
    pub class: ClassRef<'s>,
    /// The scopes around its `class` statement, and inside its body.
    pub outer: Env<'s>,
    pub env: Env<'s>,
    pub scope: Rc<Scope<'s>>,
    /// The method resolution order, starting with the class itself and leaving out `object`.
    pub ancestors: Vec<Ancestor<'s>>,
    pub style: ClassStyle<'s>,
    /// Named by its own `metaclass` keyword.
    pub metaclass: Option<Value<'s>>,
    instance_scope: OnceCell<Scope<'s>>,
    is_dynamic: OnceCell<bool>,
    /// The attributes that its module assigns from outside the class.
    patched: OnceCell<Vec<&'s str>>,
}

impl<'s> ClassInfo<'s> {
    /// The project's classes among its ancestors, itself first.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = ClassRef<'s>> {
        self.ancestors.iter().filter_map(|ancestor| match ancestor {
            Ancestor::Class(class) => Some(*class),
            _ => None,
        })
    }

    pub fn externals(&self) -> impl Iterator<Item = &str> {
        self.ancestors.iter().filter_map(|ancestor| match ancestor {
            Ancestor::External(path) => Some(path.as_str()),
            _ => None,
        })
    }

    pub fn is_enum(&self) -> bool {
        self.externals().any(|base| base.starts_with("enum.") && !base.ends_with("Meta") && !base.ends_with("Type"))
    }

    /// Whether some ancestor's members are unknown.
    pub fn has_foreign_base(&self) -> bool {
        self.ancestors.contains(&Ancestor::Unknown) || self.externals().any(|base| known::class_has(base, "").is_none())
    }

    /// A name that its body binds.
    pub fn own(&self, name: &str) -> Option<Symbol<'s>> {
        let (name, history) = self.scope.get(name)?;
        Some(Symbol { env: self.env.clone(), name, bindings: super::scope::live(history, u32::MAX) })
            .filter(|symbol| !symbol.bindings.is_empty())
    }
}

impl<'s> Project<'s> {
    pub fn class(&self, class: ClassRef<'s>) -> Rc<ClassInfo<'s>> {
        if let Some(info) = self.classes.borrow().get(&class) {
            return Rc::clone(info);
        }
        let outer = self.env_at(class.module, class.def.span);
        let scope = Rc::new(Scope::of_block(&class.def.body));
        let info = |ancestors, style, metaclass| {
            let env = outer.enter(FrameKind::Class(class), Rc::clone(&scope));
            let (instance_scope, is_dynamic, patched) = Default::default();
            let info = Rc::new(ClassInfo {
                class,
                outer: outer.clone(),
                env,
                scope: Rc::clone(&scope),
                ancestors,
                style,
                metaclass,
                instance_scope,
                is_dynamic,
                patched,
            });
            self.classes.borrow_mut().insert(class, Rc::clone(&info));
            info
        };
        // Stands in while the bases are resolved, in case they lead back here.
        let provisional = info(vec![Ancestor::Class(class), Ancestor::Unknown], ClassStyle::default(), None);
        let resolve = || {
            let bases: Vec<_> = positional(&class.def.args).map(|base| self.base(&outer, base)).collect();
            let metaclass = keyword(&class.def.args, "metaclass").map(|metaclass| self.eval(&outer, metaclass));
            let mut ancestors = self.linearize(class, bases);
            if metaclass.as_ref().is_some_and(|metaclass| self.replaces_bases(metaclass)) {
                ancestors.insert(1, Ancestor::Unknown);
            }
            if ancestors.len() > MAX_ANCESTORS {
                ancestors.truncate(MAX_ANCESTORS);
                ancestors.push(Ancestor::Unknown);
            }
            info(ancestors, self.class_style(&outer, class.def), metaclass)
        };
        self.nested(resolve).unwrap_or(provisional)
    }

    /// The scopes inside a class's body. Unlike `class`, this resolves no bases, and so parses no other module.
    pub fn class_body(&self, class: ClassRef<'s>, outer: &Env<'s>) -> Env<'s> {
        outer.enter(FrameKind::Class(class), Rc::new(Scope::of_block(&class.def.body)))
    }

    pub fn base(&self, env: &Env<'s>, base: &'s Expr) -> Ancestor<'s> {
        match self.eval(env, base.without_subscript()) {
            Value::Class(base) if base.is_exact => Ancestor::Class(base.class),
            Value::External(path) => Ancestor::External(path),
            _ => Ancestor::Unknown,
        }
    }

    /// Whether a metaclass's `__new__` gives its parameter for the bases another value.
    fn replaces_bases(&self, metaclass: &Value<'s>) -> bool {
        let Value::Class(typed) = metaclass else { return false };
        let info = self.class(typed.class);
        let Some(new) = info.own("__new__").and_then(|symbol| symbol.primary().function()) else { return false };
        let env = self.function_env(&info.env, new);
        new.params.get(2).zip(env.scope()).is_some_and(|(bases, scope)| scope.history(&bases.name).len() > 1)
    }

    /// C3, taking the first head where the bases cannot be ordered.
    fn linearize(&self, class: ClassRef<'s>, mut bases: Vec<Ancestor<'s>>) -> Vec<Ancestor<'s>> {
        bases.retain(|base| {
            !matches!(base, Ancestor::External(path) if path == "builtins.object") && *base != Ancestor::Class(class)
        });
        let order_of = |base: &Ancestor<'s>| match base {
            Ancestor::Class(base) => self.class(*base).ancestors.clone(),
            other => vec![other.clone()],
        };
        let mut orders: Vec<_> = bases.iter().map(order_of).collect();
        let mut merged = vec![Ancestor::Class(class)];
        if let [only] = orders.as_mut_slice() {
            merged.append(only);
            return merged;
        }
        orders.push(bases);
        loop {
            let mut heads = orders.iter().filter_map(|order| order.first());
            let is_free =
                |head: &&Ancestor<'s>| !orders.iter().any(|order| order.iter().skip(1).any(|later| later == *head));
            let Some(next) = heads.clone().find(is_free).or_else(|| heads.next()).cloned() else { return merged };
            orders.iter_mut().for_each(|order| order.retain(|ancestor| *ancestor != next));
            merged.push(next);
        }
    }

    pub fn is_subclass(&self, class: ClassRef<'s>, base: ClassRef<'s>) -> bool {
        self.class(class).ancestors.contains(&Ancestor::Class(base))
    }

    /// What the class bodies among `ancestors` say of a name.
    pub fn inherited(&self, ancestors: &[Ancestor<'s>], name: &str) -> Member<'s> {
        // A zope interface only describes its members, and calling it adapts some other object.
        if ancestors.iter().any(|base| matches!(base, Ancestor::External(path) if path == "zope.interface.Interface")) {
            return Member::External(dotted("overridable", name));
        }
        let mut is_past_unknown = false;
        for ancestor in ancestors {
            let found = match ancestor {
                Ancestor::Class(class) => {
                    let info = self.class(*class);
                    let generated = || {
                        (info.style.generates(name) || has_slot(&info, name))
                            .then(|| Member::External(dotted("generated", name)))
                    };
                    info.own(name).map(Member::Bound).or_else(generated)
                }
                Ancestor::External(path) => {
                    let has = known::class_has(path, name);
                    is_past_unknown |= has.is_none();
                    (has == Some(true)).then(|| Member::External(dotted(path, name)))
                }
                Ancestor::Unknown => {
                    is_past_unknown = true;
                    None
                }
            };
            match found {
                // It exists, but an unknown base may override it.
                Some(_) if is_past_unknown => return Member::External(dotted("overridable", name)),
                Some(member) => return member,
                None => {}
            }
        }
        match known::class_has("builtins.object", name) {
            Some(true) if is_past_unknown => Member::External(dotted("overridable", name)),
            Some(true) => Member::External(dotted("builtins.object", name)),
            _ if is_past_unknown => Member::Unknown(Doubt::Foreign),
            _ => Member::Missing,
        }
    }

    /// `Class.name`.
    pub fn class_member(&self, class: ClassRef<'s>, name: &str) -> Member<'s> {
        let info = self.class(class);
        match self.inherited(&info.ancestors, name) {
            member if member.exists() => member,
            _ if known::class_has("abc.ABCMeta", name) == Some(true) => Member::External(dotted("builtins.type", name)),
            _ if self.has_metaclass(class) => Member::OPAQUE,
            member => self.with_doubts(&info, member, name),
        }
    }

    /// `instance.name`.
    pub fn instance_member(&self, class: ClassRef<'s>, name: &str) -> Member<'s> {
        let info = self.class(class);
        let in_class = self.inherited(&info.ancestors, name);
        let mut assigned = info.lineage().filter_map(|ancestor| self.assigned(ancestor, name));
        match (in_class, assigned.next()) {
            (Member::Bound(symbol), _) if self.is_property(&symbol) => Member::Bound(symbol),
            // The attribute may hold any of the values that it is given anywhere.
            (in_class, Some(mut symbol)) => {
                for other in assigned.chain(in_class.symbol()) {
                    let is_foreign = other.env.class() != symbol.env.class();
                    // A symbol's places are all in its own module.
                    let unknown =
                        Binding { kind: BindingKind::Variable { annotation: None, value: None }, ..symbol.bindings[0] };
                    let relevant = other.bindings.iter().filter(|binding| !binding.value().is_some_and(Expr::is_none));
                    symbol.bindings.extend(relevant.map(|&binding| if is_foreign { unknown } else { binding }));
                }
                Member::Bound(symbol)
            }
            (member, None) if member.exists() => member,
            _ if !is_dunder(name)
                && ["__getattr__", "__getattribute__"]
                    .iter()
                    .any(|hook| info.lineage().any(|class| self.class(class).own(hook).is_some())) =>
            {
                Member::Unknown(Doubt::Getattr)
            }
            (member, None) => self.with_doubts(&info, member, name),
        }
    }

    fn with_doubts(&self, info: &ClassInfo<'s>, member: Member<'s>, name: &str) -> Member<'s> {
        let is_patched = |class: ClassRef<'s>| {
            let find =
                || super::mentions::assigned_attributes(self.module(class.module).text(), &class.def.name).collect();
            self.class(class).patched.get_or_init(find).contains(&name)
        };
        match member {
            _ if info.lineage().any(is_patched) => Member::OPAQUE,
            Member::Missing
                if self.has_metaclass(info.class) || info.lineage().any(|class| self.is_dynamic_class(class)) =>
            {
                Member::Unknown(Doubt::Dynamic)
            }
            member => member,
        }
    }

    fn is_dynamic_class(&self, class: ClassRef<'s>) -> bool {
        let info = self.class(class);
        *info.is_dynamic.get_or_init(|| {
            let source = self.module(class.module);
            info.style.has_unknown_decorator
                || info.own("__init_subclass__").is_some()
                || DYNAMIC_BINDERS.iter().any(|binder| super::mentions::contains(source.source(class.def.span), binder))
                || source.mentions(&format!("setattr({}", class.def.name))
        })
    }

    /// Whether a metaclass other than `ABCMeta` has a say in what the class is.
    pub fn has_metaclass(&self, class: ClassRef<'s>) -> bool {
        self.class(class).lineage().any(|class| {
            self.class(class).metaclass.as_ref().is_some_and(|metaclass| metaclass.external() != "abc.ABCMeta")
        })
    }

    /// The attributes that the class's own methods assign through their first parameter.
    pub fn instance_scope<'i>(&self, info: &'i ClassInfo<'s>) -> &'i Scope<'s> {
        info.instance_scope.get_or_init(|| {
            let mut scope = Scope::default();
            visit::scope_statements(&info.class.def.body, &mut |stmt| {
                if let StmtKind::Function(method) = &stmt.kind {
                    self.bind_attributes(info.class, method, &mut scope);
                }
            });
            scope
        })
    }

    fn bind_attributes(&self, class: ClassRef<'s>, method: &'s Function, scope: &mut Scope<'s>) {
        let is_static = method.decorators.iter().any(|decorator| decorator.as_name() == Some("staticmethod"));
        let Some(receiver) = method.params.first().filter(|_| !is_static) else { return };
        for stmt in self.module(class.module).digest(method) {
            stmt.for_each_target(&mut |target| {
                let Some((owner, name)) = target.as_attribute() else { return };
                // `__new__` builds the instance in a variable of any name.
                if owner.as_name().is_some_and(|owner| owner == receiver.name || method.name == "__new__") {
                    let kind = match &stmt.kind {
                        StmtKind::Assign { targets, annotation, value }
                            if targets.iter().any(|whole| whole.span == target.span) =>
                        {
                            BindingKind::Variable { annotation: annotation.as_deref(), value: value.as_ref() }
                        }
                        _ => BindingKind::Variable { annotation: None, value: None },
                    };
                    scope.bind(
                        name,
                        Binding {
                            method: Some(method),
                            ..Binding::new(kind, target.span, stmt.span, Condition::Sometimes)
                        },
                    );
                }
            });
        }
    }

    /// An attribute that the class's own methods assign.
    pub fn assigned(&self, class: ClassRef<'s>, name: &str) -> Option<Symbol<'s>> {
        let info = self.class(class);
        let (name, bindings) = self.instance_scope(&info).get(name)?;
        Some(Symbol { env: info.env.clone(), name, bindings: bindings.into() })
    }

    /// The abstract methods that keep the class from being instantiated, if that can be told.
    pub fn abstract_methods(&self, class: ClassRef<'s>) -> Option<Vec<Symbol<'s>>> {
        let info = self.class(class);
        let uses_abc_meta = info
            .externals()
            .any(|base| matches!(base, "abc.ABC" | "typing.Protocol") || base.starts_with("collections.abc."))
            || info.lineage().any(|class| {
                self.class(class).metaclass.as_ref().is_some_and(|metaclass| metaclass.external() == "abc.ABCMeta")
            });
        if info.has_foreign_base()
            || self.has_metaclass(class)
            || info.lineage().any(|class| self.class(class).style.has_unknown_decorator)
        {
            return None;
        }
        let mut methods: Vec<Symbol<'s>> = Vec::new();
        for ancestor in info.lineage().filter(|_| uses_abc_meta) {
            let scope = Rc::clone(&self.class(ancestor).scope);
            let decorated = scope.names().filter(|name| {
                scope
                    .history(name)
                    .iter()
                    .any(|binding| binding.function().is_some_and(|def| !def.decorators.is_empty()))
            });
            let in_force = decorated.filter_map(|name| self.inherited(&info.ancestors, name).symbol());
            methods.extend(in_force.filter(|symbol| {
                symbol.env.class() == Some(ancestor)
                    && self
                        .function_of(symbol, &symbol.primary())
                        .is_some_and(|function| self.traits(function).is_abstract)
            }));
        }
        methods.retain(|method| !self.is_set_on_subclassing(class, method.name));
        Some(methods)
    }

    /// Whether a base's `__init_subclass__` may put something else under this name.
    pub(super) fn is_set_on_subclassing(&self, class: ClassRef<'s>, name: &str) -> bool {
        self.class(class).lineage().skip(1).any(|base| {
            let scope = &self.class(base).scope;
            scope.history("__init_subclass__").iter().filter_map(|binding| binding.function()).any(|hook| {
                let code = self.module(base.module).source(hook.span);
                let receiver = hook.params.first().map_or("cls", |param| &param.name);
                code.contains("setattr(") || super::mentions::assigns(code, &format!("{receiver}.{name}"))
            })
        })
    }
}

fn has_slot(info: &ClassInfo, name: &str) -> bool {
    let slots = info.scope.history("__slots__").iter().filter_map(Binding::value);
    slots
        .flat_map(|slots| slots.as_items().unwrap_or(std::slice::from_ref(slots)))
        .any(|slot| slot.as_str() == Some(name))
}
