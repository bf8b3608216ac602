//! Parameters and type parameters.

use rustc_hash::FxHashSet;

use super::{Lowering, Tree};
use crate::ParameterKind::{KeywordOnly, PositionalOnly, PositionalOrKeyword, VarKeyword, VarPositional};
use crate::grammar::Kind;
use crate::problem::{Parsed, invalid};
use crate::scan::Tok;
use crate::{Op, Param, ParameterKind, TypeParam, compiler};

impl Lowering<'_> {
    pub(super) fn parameters(&self, list: Tree) -> Parsed<Vec<Param>> {
        let mut params: Vec<Param> = Vec::with_capacity(list.children().count());
        let mut plain_kind = PositionalOrKeyword;
        let mut bare_star = None;
        for node in list.children() {
            let span = self.span(node);
            let last = params.last();
            if last.is_some_and(|last| last.kind == VarKeyword) {
                return invalid(span, "no parameter can follow `**`");
            }
            let has_star = node.kind() == Kind::KeywordSeparator || self.before(node) == Some(Tok::Unpack);
            if has_star && std::mem::replace(&mut plain_kind, KeywordOnly) == KeywordOnly {
                return invalid(span, "`*` can appear only once among parameters");
            }
            match node.kind() {
                Kind::KeywordSeparator => bare_star = Some(span),
                Kind::PositionalSeparator => {
                    let is_first = params.first().is_some_and(|first| first.kind == PositionalOrKeyword);
                    if !is_first || plain_kind == KeywordOnly || self.token(node.first()) != Some(Tok::Op(Op::Div)) {
                        return self.unexpected(node);
                    }
                    params.iter_mut().for_each(|param| param.kind = PositionalOnly);
                }
                _ => {
                    let param = self.parameter(node, plain_kind)?;
                    if param.kind == PositionalOrKeyword
                        && param.default.is_none()
                        && last.is_some_and(|last| last.default.is_some())
                    {
                        return invalid(span, "a parameter without a default follows one with a default");
                    }
                    bare_star = bare_star.filter(|_| param.kind != KeywordOnly);
                    params.push(param);
                }
            }
        }
        let mut names: Vec<_> = params.iter().map(|param| (&param.name, param.span)).collect();
        names.sort_unstable();
        if let Some(pair) = names.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return invalid(pair[1].1, format!("parameter `{}` is repeated", pair[1].0));
        }
        bare_star.map_or(Ok(params), |span| invalid(span, "named parameters must follow a bare `*`"))
    }

    fn parameter(&self, node: Tree, plain_kind: ParameterKind) -> Parsed<Param> {
        let mut parts = node.children();
        let has_parts = matches!(node.kind(), Kind::TypedParameter | Kind::DefaultParameter);
        let name = parts.next().filter(|_| has_parts).unwrap_or(node);
        let (name, kind) = match name.kind() {
            Kind::DoubleStar => (self.parts::<1>(name)?[0], VarKeyword),
            _ if self.place(node, Tok::Unpack) => (name, VarPositional),
            _ => (name, plain_kind),
        };
        let mut param =
            Param { name: self.identifier(name)?, span: self.span(node), kind, annotation: None, default: None };
        for part in parts {
            match (part.kind(), kind) {
                (Kind::Annotation, VarPositional) => param.annotation = Some(self.starred(part)?),
                (Kind::Annotation, _) => param.annotation = Some(self.expr(part)?),
                (_, VarPositional) => return invalid(param.span, "a starred parameter cannot have a default"),
                _ => param.default = Some(self.expr(part)?),
            }
        }
        Ok(param)
    }

    /// The grammar saw each name, bound and default as an item of its own.
    pub(super) fn type_parameters(&self, list: Tree) -> Parsed<Vec<TypeParam>> {
        let mut params: Vec<TypeParam> = Vec::new();
        for node in list.children() {
            let is_starred = self.before(node) == Some(Tok::Unpack);
            match (self.token(node.first() - 1 - usize::from(is_starred)), params.last_mut()) {
                (Some(Tok::Colon), Some(TypeParam { name, bound: bound @ None, default: None }))
                    if !name.starts_with('*') =>
                {
                    *bound = Some(self.expr(node)?)
                }
                (Some(Tok::Equal), Some(TypeParam { name, default: default @ None, .. })) => {
                    let is_tuple = name.starts_with('*') && !name.starts_with("**");
                    *default = Some(if is_tuple { self.starred(node)? } else { self.expr(node)? })
                }
                (Some(Tok::Colon | Tok::Equal), _) => return self.unexpected(node),
                (before, _) => {
                    let stars = if self.place(node, Tok::Unpack) {
                        "*"
                    } else if before == Some(Tok::Op(Op::Pow)) {
                        "**"
                    } else {
                        ""
                    };
                    params.push(TypeParam {
                        name: format!("{stars}{}", self.identifier(node)?).into(),
                        bound: None,
                        default: None,
                    });
                }
            }
        }
        match self.token(list.end() - 2) {
            Some(Tok::Colon | Tok::Equal) => self.unexpected(list),
            _ => self.check_type_parameters(&params, list).map(|()| params),
        }
    }

    fn check_type_parameters(&self, params: &[TypeParam], list: Tree) -> Parsed<()> {
        let mut names = FxHashSet::default();
        if let Some(repeated) = params.iter().find(|param| !names.insert(param.name.trim_start_matches('*'))) {
            return invalid(self.span(list), format!("type parameter `{}` is repeated", repeated.name));
        }
        if params.windows(2).any(|pair| pair[0].default.is_some() && pair[1].default.is_none()) {
            return invalid(self.span(list), "a type parameter without a default follows one with a default");
        }
        params.iter().flat_map(|param| param.bound.iter().chain(&param.default)).try_for_each(compiler::check_type)
    }
}
