//! Resolves names and expressions to what they stand for. Whatever is not certain is `Unknown`.

use std::rc::Rc;

use super::value::FrameKind;
use super::{
    Binding, BindingKind, ClassRef, Condition, Env, FunctionRef, Member, ModuleId, Project, Receiver, Scope, Symbol,
    Typed, Value, known,
};
use crate::python::{
    Arg, Expr, ExprKind, Function, Op, Param, Span, Stmt, StmtKind, dotted, is_identifier, positional,
};

impl<'s> Project<'s> {
    /// The scopes around `span`. A definition's own span gives those around the definition.
    pub fn env_at(&self, module: ModuleId, span: Span) -> Env<'s> {
        let mut env = Env::of_module(module);
        let mut block: &'s [Stmt] = self.module(module).top_level();
        loop {
            let Some(stmt) = block.get(block.partition_point(|stmt| stmt.span.end < span.end)) else { return env };
            let holds = |inner: &[Stmt]| {
                inner.first().zip(inner.last()).is_some_and(|(first, last)| first.span.to(last.span).contains(span))
            };
            let mut next = None;
            match &stmt.kind {
                _ if stmt.span == span || !stmt.span.contains(span) => {}
                StmtKind::Function(def) => next = Some(self.module(module).body(def)).filter(|body| holds(body)),
                _ => stmt.for_each_block(&mut |inner| next = next.or(Some(inner).filter(|inner| holds(inner)))),
            }
            let Some(inner) = next else { return env };
            env = self.env_inside(&env, stmt);
            block = inner;
        }
    }

    /// The scopes in sight in the blocks of a statement.
    pub fn env_inside(&self, env: &Env<'s>, stmt: &'s Stmt) -> Env<'s> {
        match &stmt.kind {
            StmtKind::Function(def) => self.function_env(env, def),
            StmtKind::Class(def) => self.class(ClassRef { module: env.module, def }).env.clone(),
            _ => env.clone(),
        }
    }

    pub fn function_env(&self, outer: &Env<'s>, def: &'s Function) -> Env<'s> {
        let build = || Rc::new(Scope::of_function(&def.params, self.module(outer.module).body(def)));
        let scope = Rc::clone(self.function_scopes.borrow_mut().entry(def).or_insert_with(build));
        outer.enter(FrameKind::Function(FunctionRef { module: outer.module, def, owner: outer.class() }), scope)
    }

    /// What a name or an attribute refers to. An import statement is not followed.
    pub fn lookup(&self, env: &Env<'s>, expr: &'s Expr) -> Member<'s> {
        match &expr.kind {
            ExprKind::Name(name) => self.name(env, name, expr.span.start),
            ExprKind::Attribute { value, name } => self.attribute(&self.eval(env, value), name),
            _ => Member::OPAQUE,
        }
    }

    /// A name as it is read at `offset`.
    pub fn name(&self, env: &Env<'s>, name: &str, mut offset: u32) -> Member<'s> {
        let mut inner = env;
        while let Some(frame) = &inner.frame {
            let (bound, history) = frame.scope.get(name).unwrap_or_default();
            let bindings = match frame.kind {
                _ if history.len() > super::MAX_BINDINGS => return Member::OPAQUE,
                // A class's names are out of sight of the functions in it.
                FrameKind::Class(_) if !std::ptr::eq(inner, env) => Default::default(),
                FrameKind::Class(_) => super::scope::live(history, offset),
                _ if frame.scope.outer_names.contains(&name) => return Member::OPAQUE,
                FrameKind::Function(_) | FrameKind::Inline => {
                    offset = u32::MAX;
                    history.into()
                }
            };
            if !bindings.is_empty() {
                return Member::Bound(Symbol { env: inner.clone(), name: bound, bindings });
            }
            inner = &frame.outer;
        }
        match self.global(env.module, name, offset) {
            member if member.exists() => member,
            // An annotation, or a later turn of a loop, may read a name that is bound further down.
            _ if offset != u32::MAX && !known::is_builtin(name) => self.global(env.module, name, u32::MAX),
            _ if known::is_builtin(name) => Member::External(dotted("builtins", name)),
            member => member,
        }
    }

    pub fn attribute(&self, owner: &Value<'s>, name: &str) -> Member<'s> {
        match owner {
            Value::Module(module) => self.module_member(*module, name),
            Value::Class(typed) => self.class_member(typed.class, name),
            Value::Instance(typed) => self.instance_member(typed.class, name),
            Value::Super(class) => self.inherited(&self.class(*class).ancestors[1..], name),
            Value::External(path) => Member::External(dotted(path, name)),
            _ => Member::OPAQUE,
        }
    }

    pub fn eval(&self, env: &Env<'s>, expr: &'s Expr) -> Value<'s> {
        match &expr.kind {
            ExprKind::Name(_) => self.value_of(self.lookup(env, expr)),
            ExprKind::Attribute { value, name } => self.attribute_value(&self.eval(env, value), name),
            ExprKind::Call { callee, args } => self.call_result(env, callee, args, false),
            ExprKind::Await(call) => {
                call.as_call().map_or(Value::Unknown, |(callee, args)| self.call_result(env, callee, args, true))
            }
            ExprKind::Subscript { value, index } => match self.eval(env, value) {
                Value::Class(generic) if !self.class(generic.class).is_enum() && !self.has_metaclass(generic.class) => {
                    Value::Class(generic)
                }
                // A longer chain would be evaluated twice at every link.
                Value::Unknown if value.root_name().is_some() => self.indexed(env, value, index),
                _ => Value::Unknown,
            },
            ExprKind::Logical { op: Op::Or, operands } => self.either(env, operands),
            ExprKind::Conditional { then, otherwise, .. } => self.either(env, [&**then, otherwise]),
            _ => Value::Unknown,
        }
    }

    fn either(&self, env: &Env<'s>, choices: impl IntoIterator<Item = &'s Expr>) -> Value<'s> {
        agreed(choices.into_iter().filter(|choice| !choice.is_none()).map(|choice| self.eval(env, choice)))
    }

    pub fn attribute_value(&self, owner: &Value<'s>, name: &str) -> Value<'s> {
        let (receiver, on_instance) = match *owner {
            Value::Instance(typed) if name == "__class__" => return Value::Class(typed),
            Value::Class(typed) => (typed, false),
            Value::Instance(typed) => (typed, true),
            Value::Super(class) => (Typed::or_subclass(class), true),
            _ => return self.value_of(self.attribute(owner, name)),
        };
        let Member::Bound(symbol) = self.attribute(owner, name) else { return Value::Unknown };
        let is_in_class_body = symbol.bindings.iter().all(|binding| binding.method.is_none());
        let is_defined_here = symbol
            .bindings
            .iter()
            .all(|binding| matches!(binding.kind, BindingKind::Function(_) | BindingKind::Class(_)));
        if self.is_property(&symbol) {
            let getter = symbol.env.class().and_then(|class| self.class(class).scope.history(name).first()?.function());
            return getter
                .filter(|_| on_instance)
                .and_then(|def| def.returns.as_ref())
                .map_or(Value::Unknown, |returns| self.annotated(&symbol.env, returns));
        }
        match self.value_of(Member::Bound(symbol)) {
            // A subclass may set the attribute to anything; it would override a `def` in kind.
            Value::Class(_) | Value::Function(_) if !receiver.is_exact && !is_defined_here => Value::Unknown,
            Value::Function(function) if is_in_class_body => Value::Method { function, receiver, on_instance },
            // `name = Other.method` in a class body: a plain function again, unless it is bound already.
            Value::Method { function, on_instance: false, .. } if is_in_class_body => {
                match self.traits(function).receiver {
                    Receiver::Instance if receiver.is_exact => Value::Method { function, receiver, on_instance },
                    _ => Value::Unknown,
                }
            }
            Value::Instance(typed) if is_in_class_body && self.may_be_descriptor(typed.class) => Value::Unknown,
            Value::Instance(typed) => Value::Instance(Typed { is_exact: false, ..typed }),
            value => value,
        }
    }

    fn may_be_descriptor(&self, class: ClassRef<'s>) -> bool {
        !matches!(self.inherited(&self.class(class).ancestors, "__get__"), Member::Missing)
    }

    pub fn value_of(&self, member: Member<'s>) -> Value<'s> {
        match member {
            Member::Module(module) => Value::Module(module),
            Member::External(path) => Value::External(path),
            Member::Bound(symbol) => self.symbol_value(&symbol),
            Member::Missing | Member::Unknown(_) => Value::Unknown,
        }
    }

    /// The value on which all of a symbol's bindings agree.
    fn symbol_value(&self, symbol: &Symbol<'s>) -> Value<'s> {
        let is_rebound = symbol.env.class().is_none()
            && self.module(symbol.module()).outer_names().iter().any(|name| name == symbol.name);
        let runs = symbol.bindings.iter().any(|binding| binding.condition != Condition::TypeChecking);
        let is_overload = |binding: &Binding<'s>| {
            binding
                .function()
                .is_some_and(|def| def.decorators.iter().any(|decorator| decorator.last_name() == Some("overload")))
        };
        let relevant = symbol.bindings.iter().filter(|binding| {
            let is_placeholder = binding.annotation().is_none() && binding.value().is_some_and(Expr::is_none);
            let is_unused =
                matches!(binding.kind, BindingKind::Deleted) || (runs && binding.condition == Condition::TypeChecking);
            !is_placeholder && !is_unused && !is_overload(binding)
        });
        agreed(relevant.filter(|_| !is_rebound).map(|binding| self.binding_value(symbol, binding)))
    }

    pub fn binding_value(&self, symbol: &Symbol<'s>, binding: &Binding<'s>) -> Value<'s> {
        let module = symbol.module();
        match binding.kind {
            BindingKind::Function(def) => {
                return Value::Function(FunctionRef { module, def, owner: symbol.env.class() });
            }
            BindingKind::Class(def) => return Value::Class(Typed::exact(ClassRef { module, def })),
            BindingKind::Variable { annotation: None, value: None } => return Value::Unknown,
            _ => {}
        }
        self.remembered(module, binding.span, || {
            let env =
                binding.method.map_or_else(|| symbol.env.clone(), |method| self.function_env(&symbol.env, method));
            let declared =
                || binding.annotation().map_or(Value::Unknown, |annotation| self.annotated(&env, annotation));
            match binding.kind {
                BindingKind::Import(_) | BindingKind::From(_) => {
                    self.import_target(module, binding).map_or(Value::Unknown, |target| self.value_of(target))
                }
                BindingKind::Parameter(param) => self.parameter_value(&env, param),
                BindingKind::Temporary => binding.iterable.map_or(Value::Unknown, |items| self.iterated(&env, items)),
                BindingKind::Entered(manager) => self.entered(&env, manager),
                // A sentinel is declared so, in order that it may stand for anything until it is replaced.
                BindingKind::Variable { annotation: Some(any), .. } if any.last_name() == Some("Any") => Value::Unknown,
                BindingKind::Variable { value: Some(value), .. } => match self.eval(&env, value) {
                    // A proxy is annotated as what it stands for, and the type checker is told to look away.
                    Value::Unknown if self.module(module).lines_of(binding.statement).contains("type: ignore") => {
                        Value::Unknown
                    }
                    Value::Unknown => declared(),
                    value => value,
                },
                _ => declared(),
            }
        })
    }

    fn parameter_value(&self, env: &Env<'s>, param: &'s Param) -> Value<'s> {
        let Some((frame, FrameKind::Function(function))) = env.frame.as_ref().map(|frame| (frame, frame.kind)) else {
            return Value::Unknown;
        };
        let is_first = std::ptr::eq(param, &function.def.params[0]) && param.kind.takes_position();
        let receiver =
            function.owner.filter(|_| is_first).map(|class| (Typed::or_subclass(class), self.traits(function)));
        match receiver {
            _ if param.kind.is_variadic() => Value::Unknown,
            Some((_, traits)) if traits.is_opaque && !matches!(&*param.name, "self" | "cls") => Value::Unknown,
            Some((typed, traits)) if traits.receiver == Receiver::Class => Value::Class(typed),
            // Under another name, it is a helper of the class body or a decorator makes it something else.
            Some((typed, traits)) if traits.receiver == Receiver::Instance && param.name == "self" => {
                Value::Instance(typed)
            }
            _ => match (&param.annotation, self.fixture(function, &param.name)) {
                // A test's annotation may describe what a mock stands for.
                (_, Some(fixture))
                    if ["Mock", "mock"]
                        .iter()
                        .any(|word| self.module(fixture.module).source(fixture.def.span).contains(word)) =>
                {
                    Value::Unknown
                }
                (Some(annotation), _) => self.annotated(&frame.outer, annotation),
                (None, Some(fixture)) if !fixture.def.is_async => self.inferred_result(fixture),
                (None, _) => Value::Unknown,
            },
        }
    }

    /// The result of `with manager as name`, when `__enter__` returns the instance or a generator yields one.
    fn entered(&self, env: &Env<'s>, manager: &'s Expr) -> Value<'s> {
        if let Some(yielded) = manager.as_call().and_then(|(callee, _)| self.yielded_to_with(&self.eval(env, callee))) {
            return yielded;
        }
        let instance = self.eval(env, manager);
        let returns_itself = |hook| match self.attribute_value(&instance, hook) {
            Value::Method { function, .. } => matches!(self.module(function.module).body(function.def).last(),
                Some(Stmt { kind: StmtKind::Return(Some(value)), .. }) if value.as_name() == Some("self")),
            _ => false,
        };
        if returns_itself("__enter__") || returns_itself("__aenter__") { instance } else { Value::Unknown }
    }

    /// What a value with this annotation is.
    pub fn annotated(&self, env: &Env<'s>, annotation: &'s Expr) -> Value<'s> {
        let class = match &annotation.kind {
            ExprKind::Binary { first, rest } => match rest.as_slice() {
                [(Op::BitOr, second)] if second.is_none() => return self.annotated(env, first),
                [(Op::BitOr, second)] if first.is_none() => return self.annotated(env, second),
                _ => Value::Unknown,
            },
            ExprKind::Subscript { value, index } => match (self.eval(env, value), index.as_items()) {
                (Value::External(form), items) => {
                    return match (form.as_str(), items) {
                        ("typing.Optional" | "typing.Final" | "typing.ClassVar", None) => self.annotated(env, index),
                        ("builtins.type" | "typing.Type", None) => match self.annotated(env, index) {
                            Value::Instance(typed) => Value::Class(typed),
                            _ => Value::Unknown,
                        },
                        ("typing.Annotated", Some([inner, ..])) => self.annotated(env, inner),
                        ("typing.Union", Some([inner, none])) if none.is_none() => self.annotated(env, inner),
                        _ => Value::Unknown,
                    };
                }
                (generic, _) => generic,
            },
            ExprKind::Literal(_) => annotation.as_str().map_or(Value::Unknown, |text| self.quoted_type(env, text)),
            _ if self.is_another_type_for_checkers(env, annotation) => Value::Unknown,
            _ => match self.eval(env, annotation) {
                Value::Unknown => return self.aliased_type(env, annotation),
                class => class,
            },
        };
        match class {
            // A protocol or a `TypedDict` describes objects of other classes.
            Value::Class(typed) if !self.is_structural(typed.class) => Value::Instance(Typed::or_subclass(typed.class)),
            _ => Value::Unknown,
        }
    }

    /// An alias under `TYPE_CHECKING` says what is meant, and the one beside it only has to exist.
    fn is_another_type_for_checkers(&self, env: &Env<'s>, name: &'s Expr) -> bool {
        let is_for_checkers =
            |binding: &Binding| binding.condition == Condition::TypeChecking && binding.value().is_some();
        let symbol = self.definition(self.lookup(env, name)).symbol();
        symbol.is_some_and(|symbol| symbol.bindings.len() > 1 && symbol.bindings.iter().any(is_for_checkers))
    }

    /// Through an alias such as `Session = Annotated[Db, Depends()]`.
    fn aliased_type(&self, env: &Env<'s>, name: &'s Expr) -> Value<'s> {
        let (env, meant) = self.constant(env, name);
        let is_form = matches!(meant.kind, ExprKind::Subscript { .. } | ExprKind::Binary { .. });
        is_form.then(|| self.nested(|| self.annotated(&env, meant))).flatten().unwrap_or(Value::Unknown)
    }

    fn is_structural(&self, class: ClassRef<'s>) -> bool {
        self.class(class).externals().any(|base| base == "typing.TypedDict")
    }

    fn quoted_type(&self, env: &Env<'s>, text: &str) -> Value<'s> {
        let text = text.trim().trim_end_matches("| None").trim_end();
        let text = text.strip_prefix("Optional[").and_then(|inner| inner.strip_suffix(']')).unwrap_or(text);
        let mut parts = text.split('.');
        match parts.next().filter(|_| text.split('.').all(is_identifier)) {
            Some(first) => parts
                .fold(self.value_of(self.name(env, first, u32::MAX)), |owner, part| self.attribute_value(&owner, part)),
            None => Value::Unknown,
        }
    }

    fn call_result(&self, env: &Env<'s>, callee: &'s Expr, args: &'s [Arg], is_awaited: bool) -> Value<'s> {
        let mut given = positional(args).map(|arg| self.eval(env, arg));
        match self.eval(env, callee) {
            Value::Class(typed) if !is_awaited && self.makes_instances(typed.class) => Value::Instance(typed),
            Value::Function(function) => self.returned(function, None, is_awaited),
            Value::Method { function, receiver, .. } => self.returned(function, Some(receiver), is_awaited),
            Value::External(path) => match (path.as_str(), args.len()) {
                ("builtins.super", 0) => {
                    env.function().and_then(|function| function.owner).map_or(Value::Unknown, Value::Super)
                }
                ("builtins.super", 2) => match (given.next(), env.function().and_then(|function| function.owner)) {
                    (Some(Value::Class(named)), Some(owner)) if named.class == owner => Value::Super(owner),
                    _ => Value::Unknown,
                },
                ("builtins.type", 1) => match given.next() {
                    Some(Value::Instance(typed)) => Value::Class(typed),
                    _ => Value::Unknown,
                },
                _ => Value::Unknown,
            },
            _ => Value::Unknown,
        }
    }

    /// False if calling the class may give some other object.
    fn makes_instances(&self, class: ClassRef<'s>) -> bool {
        !self.metaclass_intercepts_calls(class)
            && self.class(class).lineage().all(|class| self.class(class).own("__new__").is_none())
    }

    /// The expression that a constant stands for, through any names that are bound just once.
    pub fn constant(&self, env: &Env<'s>, expr: &'s Expr) -> (Env<'s>, &'s Expr) {
        let mut current = (env.clone(), expr);
        for _ in 0..super::MAX_DEPTH {
            let Some(symbol) = self.definition(self.lookup(&current.0, current.1)).symbol() else { break };
            let is_fixed = !self.module(symbol.module()).outer_names().iter().any(|name| name == symbol.name)
                && !symbol.env.class().is_some_and(|class| self.class(class).is_enum());
            match symbol.bindings.as_slice() {
                [only @ Binding { method: None, .. }] if is_fixed && only.value().is_some() => {
                    current = (symbol.env.clone(), only.value().unwrap_or(expr))
                }
                _ => break,
            }
        }
        current
    }
}

/// What all of the values are.
fn agreed<'s>(mut values: impl Iterator<Item = Value<'s>>) -> Value<'s> {
    let mut agreed = values.next().unwrap_or(Value::Unknown);
    while agreed != Value::Unknown
        && let Some(next) = values.next()
    {
        agreed = match (agreed, next) {
            (Value::Instance(one), Value::Instance(other)) if one.class == other.class => {
                Value::Instance(Typed { is_exact: one.is_exact && other.is_exact, ..one })
            }
            (one, other) if one == other => one,
            _ => Value::Unknown,
        };
    }
    agreed
}
