//! Turns expressions and functions into terms.

use super::sight::Sight;
use super::{Kind, Origin, Term, assertions, idioms, operators};
use crate::project::{Binding, Env, FunctionRef, ModuleId, Project, Role, Scope, Symbol};
use crate::python::{
    Arg, ArgKind, Comprehension, Expr, ExprKind, Function, Name, Op, Param, Span, Stmt, StringPart, unparse,
};

/// What to see through while terms are built.
pub trait Lens<'s> {
    /// Whether a global name is followed to what it stands for. That can mean parsing other modules.
    fn resolves(&self) -> bool {
        true
    }

    /// False if no function of this name is inlined, which saves resolving its calls.
    fn may_inline(&self, _name: &str) -> bool {
        self.resolves()
    }

    /// Whether calls of this function are replaced by its body.
    fn inlines(&self, function: FunctionRef<'s>) -> bool;

    /// Whether the constant at this dotted path is replaced by its value.
    fn substitutes(&self, path: &str) -> bool;

    /// What to call the definition at this dotted path.
    fn path(&self, path: Name) -> Name {
        path
    }

    /// What to call a member, on any object.
    fn member<'n>(&'n self, name: &'n str) -> &'n str {
        name
    }
}

pub struct Builder<'b, 's> {
    pub(super) project: &'b Project<'s>,
    pub(super) lens: &'b dyn Lens<'s>,
    pub(super) env: Env<'s>,
    pub(super) variables: Sight<'s>,
    /// The helpers that are being inlined.
    pub(super) callers: Vec<FunctionRef<'s>>,
    pub(super) inlined: Vec<FunctionRef<'s>>,
    /// How often a helper's body has been built, whether or not it could then be used.
    pub(super) attempts: usize,
    /// The calls whose helpers were put in front of their statement, and the variable that holds each result.
    pub(super) hoisted: Vec<(Span, Name)>,
    /// The constants that were replaced by their values.
    pub(super) constants: Vec<Symbol<'s>>,
    pub(super) is_test: bool,
    /// Inside a `try`, where an import that fails is part of the logic.
    pub(super) is_trying: bool,
}

impl<'b, 's> Builder<'b, 's> {
    pub fn new(project: &'b Project<'s>, lens: &'b dyn Lens<'s>, env: Env<'s>) -> Self {
        let is_test = project.sources.role(env.module) == Role::Test;
        Self {
            project,
            lens,
            env,
            variables: Sight::default(),
            callers: Vec::new(),
            inlined: Vec::new(),
            attempts: 0,
            hoisted: Vec::new(),
            constants: Vec::new(),
            is_test,
            is_trying: false,
        }
    }

    /// A function's body, not yet simplified or sealed.
    pub fn body(&mut self, def: &'s Function) -> Term {
        let body = self.project.module(self.module()).body(def);
        let mut block = self.inside(def, "", |builder| builder.block(body, def.span));
        if self.is_test {
            assertions::plain_exceptions(&mut block);
        }
        block
    }

    pub fn enter(&mut self, env: Env<'s>) {
        self.env = env;
    }

    /// The helpers whose bodies have been taken in.
    pub fn inlined(&self) -> &[FunctionRef<'s>] {
        &self.inlined
    }

    /// The constants whose values have been taken in.
    pub fn constants(&self) -> &[Symbol<'s>] {
        &self.constants
    }

    /// Runs `build` with the function's variables in sight, each labelled with `suffix`.
    pub(super) fn inside<T>(&mut self, def: &'s Function, suffix: &str, build: impl FnOnce(&mut Self) -> T) -> T {
        let env = self.project.function_env(&self.env, def);
        let scope: &Scope<'s> = env.scope().unwrap_or_else(|| self.project.scope(self.module()));
        let depth = self.variables.depth();
        let own = scope.names().filter(|name| !scope.outer_names.contains(name));
        for name in own {
            let is_imported = scope.history(name).iter().any(Binding::is_import);
            self.variables.add(name, (!is_imported).then(|| [name, suffix].into_iter().collect()));
        }
        let outer = std::mem::replace(&mut self.env, env);
        let built = build(self);
        self.env = outer;
        self.variables.return_to(depth);
        built
    }

    pub(super) fn module(&self) -> ModuleId {
        self.env.module
    }

    pub(super) fn origin(&self, span: Span) -> Origin {
        Origin { module: self.module(), span }
    }

    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'s Expr>) -> Vec<Term> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn optional(&mut self, expr: Option<&'s Expr>, span: Span) -> Term {
        expr.map_or(Term::leaf(Kind::Literal, "None", self.origin(span)), |expr| self.expr(expr))
    }

    pub fn expr(&mut self, expr: &'s Expr) -> Term {
        let origin = self.origin(expr.span);
        let other = |label: &str, parts| Term::new(Kind::Other, label, parts, origin);
        let collection = |label: &str, parts| Term::new(Kind::Collection, label, parts, origin);
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Attribute { .. } => self.reference(expr),
            ExprKind::Literal(_) => Term::leaf(Kind::Literal, unparse(expr), origin),
            ExprKind::Call { .. }
                if let Some((_, result)) = self.hoisted.iter().find(|(call, _)| *call == expr.span) =>
            {
                Term::leaf(Kind::Local, result.clone(), origin)
            }
            ExprKind::Call { callee, args } => self
                .inlined_value(expr)
                .or_else(|| self.formatted(callee, args, origin))
                .unwrap_or_else(|| self.call(callee, args, origin)),
            ExprKind::Subscript { value, index } => Term::of(Kind::Subscript, self.exprs([&**value, &**index]), origin),
            ExprKind::Slice(bounds) => {
                other("slice", bounds.iter().map(|bound| self.optional(bound.as_ref(), expr.span)).collect())
            }
            ExprKind::Formatted { is_template, parts } => {
                let parts = self.string_parts(parts, origin);
                if *is_template { other("template", parts) } else { idioms::format(parts, origin) }
            }
            ExprKind::Tuple(items) => collection("tuple", self.exprs(items)),
            ExprKind::List(items) => collection("list", self.exprs(items)),
            ExprKind::Set(items) => collection("set", self.exprs(items)),
            ExprKind::Dict(items) => {
                let item = |(key, value): &'s (Option<Expr>, Expr)| {
                    let origin = self.origin(key.as_ref().unwrap_or(value).span.to(value.span));
                    Term::new(Kind::Other, "item", self.exprs(key.iter().chain([value])), origin)
                };
                collection("dict", items.iter().map(item).collect())
            }
            ExprKind::Starred(value) => other("*", self.exprs([&**value])),
            ExprKind::Named { name, value } => other(":=", vec![self.variable(name, expr.span), self.expr(value)]),
            ExprKind::Unary { op, operand } => operators::unary(*op, self.expr(operand), origin),
            ExprKind::Binary { first, rest } => {
                let first = self.expr(first);
                operators::binary(first, rest.iter().map(|(op, operand)| (*op, self.expr(operand))).collect(), origin)
            }
            ExprKind::Compare { first, rest } => {
                let first = self.expr(first);
                let operand = |(op, operand): &'s (Op, Expr)| match op {
                    Op::In | Op::NotIn => (*op, self.searched(operand)),
                    _ => (*op, self.expr(operand)),
                };
                operators::chain(first, rest.iter().map(operand).collect(), origin)
            }
            ExprKind::Logical { op, operands } => operators::logical(*op, self.exprs(operands), origin),
            ExprKind::Conditional { test, then, otherwise } => {
                Term::of(Kind::Conditional, self.exprs([&**test, &**then, &**otherwise]), origin)
            }
            ExprKind::Lambda { params, body } => {
                let mut parts = self.parameters(params);
                parts.push(
                    self.with_variables(params.iter().map(|param| param.name.as_str()), |builder| builder.expr(body)),
                );
                // A lambda is called by position, unless it has defaults.
                parts
                    .iter_mut()
                    .filter(|part| part.kind == Kind::Keyword && part.parts.len() == 1)
                    .for_each(|part| part.label = Name::default());
                Term::new(Kind::Deferred, "lambda", parts, origin)
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension, origin),
            ExprKind::Await(value) => other("await", self.exprs([&**value])),
            ExprKind::Yield(value) => other("yield", vec![self.optional(value.as_deref(), expr.span)]),
            ExprKind::YieldFrom(value) => other("yield from", self.exprs([&**value])),
        }
    }

    /// Each is a `Keyword` that holds the parameter's kind, then any default.
    pub fn parameters(&mut self, params: &'s [Param]) -> Vec<Term> {
        let parameter = |param: &'s Param| {
            let origin = self.origin(param.span);
            let kind = Term::leaf(Kind::Other, format!("{:?}", param.kind), origin);
            Term::new(
                Kind::Keyword,
                param.name.clone(),
                [kind].into_iter().chain(self.exprs(&param.default)).collect(),
                origin,
            )
        };
        params.iter().map(parameter).collect()
    }

    pub fn arguments(&mut self, args: &'s [Arg]) -> Vec<Term> {
        let argument = |arg: &'s Arg| match (&arg.kind, self.expr(&arg.value)) {
            (ArgKind::Positional, value) => value,
            (ArgKind::Keyword(name), value) => {
                Term::new(Kind::Keyword, name.clone(), vec![value], self.origin(arg.span))
            }
            (ArgKind::Mapping, value) => Term::new(Kind::Other, "**", vec![value], self.origin(arg.span)),
        };
        args.iter().map(argument).collect()
    }

    fn call(&mut self, callee: &'s Expr, args: &'s [Arg], origin: Origin) -> Term {
        let mut parts = vec![self.expr(callee)];
        parts.extend(self.arguments(args));
        let has_keywords = self.lens.resolves() && parts.iter().any(|part| part.kind == Kind::Keyword);
        if let Some(signature) =
            has_keywords.then(|| self.project.signatures(&self.project.eval(&self.env, callee)).pop()).flatten()
        {
            // An argument that could be given by position is.
            for (part, param) in parts[1..].iter_mut().zip(signature.positional()) {
                match part.kind {
                    Kind::Keyword if part.label == param.name && param.kind.takes_keyword() => {
                        *part = part.parts.remove(0)
                    }
                    Kind::Keyword => break,
                    Kind::Other if part.label.starts_with('*') => break,
                    _ => {}
                }
            }
        }
        operators::call(
            parts,
            self.env.function().and_then(|function| function.owner).map(|class| class.def.name.as_str()),
            origin,
        )
    }

    fn string_parts(&mut self, parts: &'s [StringPart], origin: Origin) -> Vec<Term> {
        let mut terms: Vec<Term> = Vec::new();
        for part in parts {
            let term = match part {
                StringPart::Text(text) => Term::leaf(Kind::Literal, crate::python::string_repr(text), origin),
                StringPart::Value(value) => self.expr(value),
                // `{x=}` prints its own source.
                StringPart::Format(format) if format.trim_start().starts_with('=') => {
                    let field = terms.last().map_or("", |value| {
                        let (text, span) = (self.project.module(value.origin.module).text(), value.origin.span.range());
                        let end = text[span.end..].find('=').map_or(span.end, |offset| span.end + offset);
                        &text[text[..span.start].rfind('{').unwrap_or(span.start)..end]
                    });
                    Term::leaf(Kind::Literal, [field, format].concat(), origin)
                }
                StringPart::Format(format) => Term::leaf(Kind::Literal, format, origin),
            };
            terms.push(term);
        }
        terms
    }

    /// The parts are each clause's binding and conditions, then the key and the element.
    fn comprehension(&mut self, comprehension: &'s Comprehension, origin: Origin) -> Term {
        let mut outermost = Some(self.searched(&comprehension.clauses[0].iterable));
        let mut names = Vec::new();
        for clause in &comprehension.clauses {
            clause.target.for_each_unpacked(&mut |target| names.extend(target.as_name()));
        }
        let parts = self.with_variables(names.into_iter(), |builder| {
            let mut parts = Vec::new();
            for clause in &comprehension.clauses {
                let iterable = outermost.take().unwrap_or_else(|| builder.expr(&clause.iterable));
                let binding = vec![builder.expr(&clause.target), operators::iterated(iterable)];
                parts.push(Term::new(
                    Kind::Binding,
                    if clause.is_async { "async" } else { "" },
                    binding,
                    builder.origin(clause.target.span.to(clause.iterable.span)),
                ));
                parts.extend(
                    builder
                        .exprs(&clause.conditions)
                        .into_iter()
                        .map(|test| Term::new(Kind::Other, "if", vec![test.clone()], test.origin)),
                );
            }
            parts.extend(builder.exprs(comprehension.key.iter().chain([&comprehension.element])));
            parts
        });
        Term::new(Kind::Deferred, format!("{:?}", comprehension.kind), parts, origin)
    }

    /// These variables are numbered, so their names never matter.
    fn with_variables<T>(&mut self, names: impl Iterator<Item = &'s str>, build: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.variables.depth();
        let numbered = self.variables.numbered;
        let mut scope = Scope::default();
        for name in names {
            self.variables.add(name, Some(format!("#{}", self.variables.numbered).into()));
            self.variables.numbered += 1;
            scope.bind(name, Binding::temporary(Span::default()));
        }
        let inner = self.env.inline(scope);
        let outer = std::mem::replace(&mut self.env, inner);
        let built = build(self);
        (self.env, self.variables.numbered) = (outer, numbered);
        self.variables.return_to(depth);
        built
    }

    /// Statements of any scope, as a block.
    pub fn declarations(&mut self, stmts: impl IntoIterator<Item = &'s Stmt>, span: Span) -> Term {
        let mut parts = Vec::new();
        stmts.into_iter().for_each(|stmt| self.statement(stmt, &mut parts));
        Term::of(Kind::Block, parts, self.origin(span))
    }
}
