//! A declaration as a contract writes it: Python's own, but with a dotted name and on one line.

use crate::python::{
    Expr, ExprKind, Module, Op, ParameterKind, StmtKind, is_identifier, is_keyword, last_name, unparse, unparse_args,
    unparse_type_params,
};

/// Longer text is not tried as Python.
const MAX_BYTES: usize = 100_000;
const TYPING_MODULES: [&str; 5] = ["typing", "typing_extensions", "t", "collections.abc", "builtins"];
const BUILTIN_ALIASES: [&str; 6] = ["List", "Dict", "Set", "FrozenSet", "Tuple", "Type"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Class,
    Callable,
    Variable,
}

/// The part that is not Python: all up to the end of the name.
#[derive(Debug, Clone)]
pub struct Head<'a> {
    pub decorators: Vec<&'a str>,
    pub is_async: bool,
    pub form: Form,
    /// It starts with `def` or `class`.
    pub has_keyword: bool,
    pub name: &'a str,
    pub rest: &'a str,
}

#[derive(Debug, Clone)]
pub struct Declaration<'a> {
    pub head: Head<'a>,
    pub type_params: String,
    pub params: Vec<Param>,
    /// Its parameters end with `...`.
    pub is_abridged: bool,
    /// None without parentheses.
    pub bases: Option<Vec<String>>,
    /// A return annotation, or a variable's.
    pub annotation: Option<Annotation>,
}

#[derive(Debug, Clone)]
pub struct Param {
    pub name: String,
    pub kind: ParameterKind,
    pub annotation: Option<Annotation>,
    pub default: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Annotation {
    pub written: String,
    /// Equal for `Optional["List[int]"]` and `list[int] | None`.
    pub meaning: String,
}

impl<'a> Head<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let (mut decorators, mut is_async, mut keyword) = (Vec::new(), false, None);
        let mut rest = text.trim();
        while let Some((word, after)) = rest.split_once(' ').filter(|_| keyword.is_none()) {
            match word {
                "async" => is_async = true,
                "def" => keyword = Some(Form::Callable),
                "class" => keyword = Some(Form::Class),
                "property" | "classmethod" | "staticmethod" if !after.starts_with('=') => decorators.push(word),
                _ if word.starts_with('@') => decorators.push(last_name(&word[1..])),
                _ => break,
            }
            rest = after.trim_start();
        }
        let length = rest.find(|c: char| c != '.' && !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len());
        let (name, rest) = rest.split_at(length);
        let form = keyword.unwrap_or(if rest.starts_with(['(', '[']) { Form::Callable } else { Form::Variable });
        let head = Self { decorators, is_async, form, has_keyword: keyword.is_some(), name, rest };
        name.split('.').all(|part| is_identifier(part) && !is_keyword(part)).then_some(head)
    }

    pub fn has(&self, decorator: &str) -> bool {
        self.decorators.contains(&decorator)
    }
}

impl<'a> Declaration<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        Self::of(Head::of(text).filter(|_| text.len() <= MAX_BYTES)?)
    }

    pub fn of(head: Head<'a>) -> Option<Self> {
        let rest = head.rest.trim_end().trim_end_matches(": ...").trim_end_matches(':').replace('→', "->");
        let elision = ["(...)", ", ...)", "(…)", ", …)"].into_iter().find(|elision| {
            let before_returns = rest.rsplit_once("->").map_or(&*rest, |(before, _)| before);
            before_returns.trim_end().ends_with(elision)
        });
        let source = |rest: &str| match head.form {
            Form::Class => format!("class C{rest}: ..."),
            Form::Callable => format!("def f{rest}: ..."),
            Form::Variable => format!("x{rest}"),
        };
        let (mut module, mut is_abridged) = (Module::from_text(source(&rest)), false);
        if let Some(elision) = elision.filter(|_| module.outline_problem().is_some()) {
            let closed = rest.replacen(elision, if elision.starts_with('(') { "()" } else { ")" }, 1);
            (module, is_abridged) = (Module::from_text(source(&closed)), true);
        }
        let [statement] = module.top_level() else { return None };
        let (type_params, params) = Default::default();
        let mut parsed = Self { head, type_params, params, is_abridged, bases: None, annotation: None };
        match &statement.kind {
            StmtKind::Function(def) => {
                parsed.type_params = unparse_type_params(&def.type_params);
                parsed.params = def.params.iter().map(Param::of).collect();
                parsed.annotation = def.returns.as_ref().map(Annotation::of);
            }
            StmtKind::Class(def) => {
                parsed.type_params = unparse_type_params(&def.type_params);
                let bases = def.args.chunks(1).map(unparse_args).filter(|base| base != "object");
                parsed.bases = rest.ends_with(')').then(|| bases.collect());
            }
            StmtKind::Assign { targets, annotation, .. } if targets[0].as_name().is_some() => {
                parsed.annotation = annotation.as_deref().map(Annotation::of);
            }
            StmtKind::Expr(_) if rest.is_empty() => {}
            _ => return None,
        }
        Some(parsed)
    }
}

impl Param {
    fn of(param: &crate::python::Param) -> Self {
        Self {
            name: param.name.to_string(),
            kind: param.kind,
            annotation: param.annotation.as_ref().map(Annotation::of),
            default: param.default.as_ref().map(unparse),
        }
    }
}

impl Annotation {
    fn of(expr: &Expr) -> Self {
        Self { written: unparse(expr), meaning: meaning(expr) }
    }
}

fn meaning(annotation: &Expr) -> String {
    let mut options = alternatives(annotation);
    options.sort_unstable();
    options.dedup();
    options.join(" | ")
}

fn alternatives(annotation: &Expr) -> Vec<String> {
    let listed = |items: &[Expr]| items.iter().map(meaning).collect::<Vec<_>>().join(", ");
    match &annotation.kind {
        ExprKind::Binary { first, rest } if rest.iter().all(|(op, _)| *op == Op::BitOr) => {
            std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).flat_map(alternatives).collect()
        }
        ExprKind::Subscript { value, index } => {
            let items = match &index.kind {
                ExprKind::Tuple(items) => items,
                _ => std::slice::from_ref(&**index),
            };
            match &*meaning(value) {
                "Optional" => items.iter().flat_map(alternatives).chain(["None".to_owned()]).collect(),
                "Union" => items.iter().flat_map(alternatives).collect(),
                // Their strings are values, not forward references.
                generic @ ("Literal" | "Annotated") => vec![format!("{generic}[{}]", unparse(index))],
                generic => vec![format!("{generic}[{}]", listed(items))],
            }
        }
        ExprKind::List(items) => vec![format!("[{}]", listed(items))],
        _ => annotation.as_str().and_then(forward_reference).unwrap_or_else(|| vec![plain_name(annotation)]),
    }
}

fn forward_reference(text: &str) -> Option<Vec<String>> {
    match Module::from_text(format!("({text})")).top_level() {
        [only] => match &only.kind {
            StmtKind::Expr(expr) => Some(alternatives(expr)),
            _ => None,
        },
        _ => None,
    }
}

fn plain_name(annotation: &Expr) -> String {
    let name = match annotation.as_attribute() {
        Some((module, name)) if TYPING_MODULES.contains(&&*unparse(module)) => name.to_owned(),
        _ => unparse(annotation),
    };
    if BUILTIN_ALIASES.contains(&&*name) { name.to_lowercase() } else { name }
}
