//! Small questions that every layer asks of the syntax.

use super::{Alias, Arg, ArgKind, Expr, ExprKind, Literal, Name, ParameterKind, Stmt, StmtKind};

impl Expr {
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Literal(Literal::Str(value)) => Some(value),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.kind {
            ExprKind::Literal(Literal::Bool(value)) => Some(value),
            _ => None,
        }
    }

    pub fn is_none(&self) -> bool {
        matches!(self.kind, ExprKind::Literal(Literal::None))
    }

    pub fn as_call(&self) -> Option<(&Expr, &[Arg])> {
        match &self.kind {
            ExprKind::Call { callee, args } => Some((callee, args)),
            _ => None,
        }
    }

    pub fn as_attribute(&self) -> Option<(&Expr, &str)> {
        match &self.kind {
            ExprKind::Attribute { value, name } => Some((value, name)),
            _ => None,
        }
    }

    /// The items of a tuple, list or set.
    pub fn as_items(&self) -> Option<&[Expr]> {
        match &self.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => Some(items),
            _ => None,
        }
    }

    /// `c` for `c` and for `a.b.c`.
    pub fn last_name(&self) -> Option<&str> {
        self.as_name().or_else(|| self.as_attribute().map(|(_, name)| name))
    }

    /// `a` for `a` and for `a.b.c`.
    pub fn root_name(&self) -> Option<&str> {
        self.as_attribute().map_or_else(|| self.as_name(), |(value, _)| value.root_name())
    }

    /// `f` for `f` and for `f(...)`, as a decorator or an exception may be written.
    pub fn without_call(&self) -> &Expr {
        self.as_call().map_or(self, |(callee, _)| callee)
    }

    /// `List` for `List` and for `List[int]`.
    pub fn without_subscript(&self) -> &Expr {
        match &self.kind {
            ExprKind::Subscript { value, .. } => value,
            _ => self,
        }
    }
}

impl Alias {
    /// The name that the import binds: `a` for `import a.b`.
    pub fn bound_name(&self) -> &str {
        self.alias.as_deref().unwrap_or_else(|| self.name.split('.').next().unwrap_or_default())
    }
}

impl ParameterKind {
    pub fn takes_position(self) -> bool {
        matches!(self, Self::PositionalOnly | Self::PositionalOrKeyword)
    }

    pub fn takes_keyword(self) -> bool {
        matches!(self, Self::PositionalOrKeyword | Self::KeywordOnly)
    }

    pub fn is_variadic(self) -> bool {
        matches!(self, Self::VarPositional | Self::VarKeyword)
    }
}

pub fn keyword<'a>(args: &'a [Arg], name: &str) -> Option<&'a Expr> {
    args.iter().find(|arg| matches!(&arg.kind, ArgKind::Keyword(given) if given == name)).map(|arg| &arg.value)
}

pub fn positional(args: &[Arg]) -> impl Iterator<Item = &Expr> {
    args.iter().filter(|arg| arg.kind == ArgKind::Positional).map(|arg| &arg.value)
}

/// The argument for a parameter that can be given either way.
pub fn argument<'a>(args: &'a [Arg], position: usize, name: &str) -> Option<&'a Expr> {
    positional(args).nth(position).or_else(|| keyword(args, name))
}

/// A block's docstring, with its margin removed as `inspect.cleandoc` does.
pub fn docstring(block: &[Stmt]) -> Option<String> {
    let StmtKind::Expr(first) = &block.first()?.kind else { return None };
    let text = first.as_str()?;
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin =
        text.split('\n').skip(1).filter(|line| indent(line) < line.len()).map(indent).min().unwrap_or(usize::MAX);
    let mut cleaned = String::with_capacity(text.len());
    for (number, line) in text.split('\n').enumerate() {
        cleaned.push_str(&line[if number == 0 { indent(line) } else { margin.min(indent(line)) }..]);
        cleaned.push('\n');
    }
    cleaned.truncate(cleaned.trim_end().len());
    cleaned.drain(..cleaned.len() - cleaned.trim_start_matches('\n').len());
    Some(cleaned)
}

pub fn is_identifier(text: &str) -> bool {
    let mut chars = text.chars();
    chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && chars.all(unicode_ident::is_xid_continue)
}

pub fn is_keyword(word: &str) -> bool {
    super::scan::Tok::of_word(word.as_bytes()) != super::scan::Tok::Name
}

pub fn is_dunder(name: &str) -> bool {
    name.len() > 4 && name.starts_with("__") && name.ends_with("__")
}

/// Joins the parts of a dotted path, of which the first may be empty.
pub fn dotted(parent: &str, name: &str) -> Name {
    if parent.is_empty() { name.into() } else { [parent, ".", name].into_iter().collect() }
}

/// `sleep` for `time.sleep`.
pub fn last_name(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'.').map_or(0, |dot| dot + 1)..]
}
