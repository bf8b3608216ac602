//! The lines that open blocks. Their statements come back with empty blocks, for the caller to fill.

use std::cell::OnceCell;

use super::expressions::check_target;
use super::{Lowering, Tree};
use crate::grammar::Kind;
use crate::problem::{Parsed, invalid};
use crate::scan::{Bracket, Tok};
use crate::{Branch, Case, Class, Expr, ExprKind, Function, Handler, Span, StmtKind, WithItem, unparse};

pub enum Line {
    Statement(StmtKind),
    Decorator(Expr),
    Elif(Expr),
    Else,
    Except(Handler),
    Finally,
    Case(Box<Case>),
}

impl Lowering<'_> {
    pub(super) fn line(&self, node: Tree) -> Parsed<Line> {
        let is_async = self.tokens[0].kind == Tok::Async;
        let test = || self.named(self.parts::<1>(node)?[0]);
        let none = Vec::new;
        Ok(Line::Statement(match self.token(usize::from(is_async)) {
            Some(Tok::Def) => self.function(node, is_async)?,
            Some(Tok::With) => StmtKind::With { is_async, items: self.with_items(node)?, body: none() },
            Some(Tok::For) => {
                let [target, iterable] = self.parts(node)?;
                let (target, iterable) = (Box::new(self.target(target)?), self.boxed(iterable)?);
                StmtKind::For { is_async, target, iterable, body: none(), orelse: none() }
            }
            _ if is_async => return self.unexpected(node),
            Some(Tok::Decorator) => return test().map(Line::Decorator),
            Some(Tok::Elif) => return test().map(Line::Elif),
            Some(Tok::Else) => return Ok(Line::Else),
            Some(Tok::Except) => return self.handler(node).map(Line::Except),
            Some(Tok::Finally) => return Ok(Line::Finally),
            Some(Tok::Case) => return self.case(node).map(|case| Line::Case(Box::new(case))),
            Some(Tok::Class) => self.class(node)?,
            Some(Tok::If) => StmtKind::If { branches: vec![Branch { test: test()?, body: none() }], orelse: none() },
            Some(Tok::While) => StmtKind::While { test: test()?, body: none(), orelse: none() },
            Some(Tok::Try) => StmtKind::Try { body: none(), handlers: Vec::new(), orelse: none(), finally: none() },
            Some(Tok::Match) => {
                let subject = self.expression_list(node, self.tokens.len() - 1, |item| self.named(item))?;
                StmtKind::Match { subject, cases: Vec::new() }
            }
            _ => self.simple(node)?,
        }))
    }

    fn function(&self, node: Tree, is_async: bool) -> Parsed<StmtKind> {
        let mut parts = node.children();
        let name = parts.next().unwrap_or(node);
        let mut function = Box::new(Function {
            name: self.identifier(name)?,
            name_span: self.span(name),
            span: Span::default(),
            is_async,
            is_generator: false,
            decorators: Vec::new(),
            type_params: Vec::new(),
            params: Vec::new(),
            returns: None,
            statements: 0..0,
            body: OnceCell::new(),
            digest: OnceCell::new(),
        });
        for part in parts {
            match part.kind() {
                Kind::TypeParameters => function.type_params = self.type_parameters(part)?,
                Kind::Parameters => function.params = self.parameters(part)?,
                _ => function.returns = Some(self.expr(part)?),
            }
        }
        Ok(StmtKind::Function(function))
    }

    fn class(&self, node: Tree) -> Parsed<StmtKind> {
        let mut parts = node.children();
        let name = parts.next().unwrap_or(node);
        let mut class = Box::new(Class {
            name: self.identifier(name)?,
            name_span: self.span(name),
            span: Span::default(),
            decorators: Vec::new(),
            type_params: Vec::new(),
            args: Vec::new(),
            body: Vec::new(),
        });
        for part in parts {
            match part.kind() {
                Kind::TypeParameters => class.type_params = self.type_parameters(part)?,
                _ => class.args = self.arguments(part)?,
            }
        }
        Ok(StmtKind::Class(class))
    }

    /// The grammar saw each `as` as a comma.
    fn with_items(&self, node: Tree) -> Parsed<Vec<WithItem>> {
        let [clause] = self.parts(node)?;
        self.no_comma(clause, 1)?;
        let mut values: Vec<Tree> = clause.children().flat_map(Tree::children).collect();
        if let [only] = values[..]
            && only.kind() == Kind::Parenthesized
            && only.children().next().is_some_and(|first| first.kind() != Kind::Yield)
        {
            values = only.children().collect();
        }
        let mut items: Vec<WithItem> = Vec::with_capacity(1);
        for value in values {
            match items.last_mut() {
                Some(WithItem { target: target @ None, .. }) if self.place(value, Tok::As) => {
                    check_target(target.insert(self.expr(value)?))?;
                }
                _ => items.push(WithItem { manager: self.named(value)?, target: None }),
            }
        }
        Ok(items)
    }

    fn handler(&self, node: Tree) -> Parsed<Handler> {
        let span = self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span);
        let mut values: Vec<Tree> = node.children().collect();
        let is_group = values.first().is_some_and(|&first| self.place(first, Tok::Unpack));
        let name = values.pop_if(|last| self.place(*last, Tok::As)).map(|name| self.identifier(name)).transpose()?;
        let mut exceptions = self.each(values.into_iter(), |value| self.expr(value))?;
        let exception = match exceptions.len() {
            0 | 1 => exceptions.pop(),
            _ if name.is_some() => return invalid(span, "several exceptions need parentheses before `as`"),
            _ => Some(Expr { span, kind: ExprKind::Tuple(exceptions) }),
        };
        Ok(Handler { span, is_group, exception, name, body: Vec::new() })
    }

    fn case(&self, node: Tree) -> Parsed<Case> {
        let guard = node.children().find(|part| part.kind() == Kind::IfClause);
        let pattern = 1..guard.map_or(self.tokens.len() - 1, Tree::first);
        let mut case = Case {
            span: self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span),
            pattern: String::new(),
            values: Vec::new(),
            captures: Vec::new(),
            matches_anything: self.check_pattern(pattern.clone())?,
            guard: guard.map(|guard| self.named(self.parts::<1>(guard)?[0])).transpose()?,
            body: Vec::new(),
        };
        for index in pattern {
            let (kind, word) = (self.tokens[index].kind, self.word(index));
            match (kind, self.token(index + 1)) {
                (Tok::Comma, Some(Tok::Close(Bracket::Square | Bracket::Curly))) => continue,
                (Tok::Unpack, _) => self.placed.set(self.placed.get() + 1),
                (Tok::Name, Some(Tok::Equal)) => {}
                (Tok::Name, Some(Tok::Open(Bracket::Round))) | (Tok::Dotted, _) => case.values.push(self.atom(index)?),
                (Tok::Name, _) if word != "_" => case.captures.push(word.into()),
                _ => {}
            }
            case.pattern += &if kind.is_atom() { unparse(&self.atom(index)?) } else { word.to_owned() };
            case.pattern.push(' ');
        }
        Ok(case)
    }
}
