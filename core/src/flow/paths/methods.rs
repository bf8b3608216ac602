//! What a method gives, going by its name, on an object whose class is not the project's.

use super::calls::Arguments;
use super::{Form, Id, Run, Type};
use crate::python::Expr;

/// A query with one of these always has a row.
const ALWAYS_A_ROW: [&str; 8] = ["count(", "sum(", "max(", "min(", "avg(", "exists", "returning", "pragma"];

impl<'s> Run<'_, 's> {
    pub(super) fn library_method(&mut self, owner: Id, name: &str, callee: &'s Expr, args: &Arguments) -> Option<Id> {
        let given: Vec<_> = args.positional.iter().map(|&value| self.current(value)).collect();
        let is_plain = args.keywords.is_empty() && args.spread.is_empty();
        let operands = [&[self.core(owner)], &given[..]].concat();
        let kind = match (name, given.as_slice()) {
            ("format", _) if self.kind(owner) == Type::Text => {
                return Some(self.filled(owner, &args.all()));
            }
            ("join", &[items]) if self.kind(owner) == Type::Text => {
                let Some(elements) = self.elements(items) else {
                    return Some(self.filled(owner, &[items]));
                };
                let pieces: Vec<_> = elements.into_iter().flat_map(|element| [owner, element]).skip(1).collect();
                return Some(self.joined(&pieces));
            }
            ("bindparams", _) => return Some(owner),
            ("sort", []) => return self.container_method(owner, name, &[]),
            ("split", &[separator]) if let Some(most) = args.keyword("maxsplit") => {
                return Some(self.pure(Form::Method, name, &[self.core(owner), separator, most], Type::Sequence));
            }
            ("open", _) if self.is_path(owner) => {
                return Some(self.fresh(Form::Function, "open", &[owner], Type::Unknown));
            }
            ("resolve" | "with_name" | "joinpath" | "absolute", _) if self.is_path(owner) => {
                return Some(self.fresh(Form::Function, "path", &operands, Type::Unknown));
            }
            ("read" | "read_text" | "readline", _) => {
                return Some(self.fresh(Form::Outside, name, &[owner], Type::Text));
            }
            ("readlines" | "fetchall" | "getlist", _) => {
                return Some(self.fresh(Form::Outside, name, &[owner], Type::Sequence));
            }
            ("json" | "get_json", _) => {
                return Some(self.make(Form::Outside, name, &[owner], Type::Unknown));
            }
            ("fetchone" | "first" | "one_or_none" | "scalar_one_or_none", []) if self.may_find_no_row() => {
                return Some(self.found_or_none(name, &[owner], Type::Unknown));
            }
            _ if !is_plain => return None,
            ("match" | "search" | "fullmatch", &[text])
                if self.form(owner) == Form::Function && self.label(owner).starts_with("pattern") =>
            {
                let way = if self.label(owner) == "pattern" { name } else { "search" };
                return Some(self.search(way, self.node(owner).parts[0], text));
            }
            ("issubset" | "issuperset", &[other]) => {
                let sides = if name == "issubset" { [owner, other] } else { [other, owner] };
                return Some(self.make(Form::Function, "subset", &sides, Type::Unknown));
            }
            ("partition" | "rpartition", [_]) => {
                let pieces = [(); 3].map(|()| self.fresh(Form::Function, "reworded", &operands[..1], Type::Text));
                return Some(self.sequence("tuple", &pieces));
            }
            (
                "strip" | "lstrip" | "rstrip" | "lower" | "upper" | "title" | "casefold" | "capitalize"
                | "removeprefix" | "removesuffix" | "decode" | "encode",
                _,
            )
            | ("replace", [_, _]) => Type::Text,
            ("split" | "rsplit" | "splitlines", _) => Type::Sequence,
            (
                "startswith" | "endswith" | "isdigit" | "isdecimal" | "isalpha" | "isalnum" | "isidentifier"
                | "isspace",
                _,
            ) => Type::Unknown,
            ("count" | "index", [_]) => {
                return Some(self.pure(Form::Method, name, &[owner, given[0]], Type::Whole));
            }
            ("get", _) if self.is_request(owner, callee, &given) => return None,
            // Any object may have an `add` or a `pop` of its own.
            ("add" | "update" | "clear", _) if self.kind(owner) == Type::Unknown => return None,
            _ => return self.container_method(owner, name, &given),
        };
        let result = self.pure(Form::Method, name, &operands, kind);
        // Each call of `split` makes a new list.
        let result = if self.current(result) == result {
            result
        } else {
            self.fresh(Form::Method, name, &self.parts(result), kind)
        };
        Some(self.folded(result))
    }

    fn is_path(&self, value: Id) -> bool {
        self.ancestry(value).iter().any(|&part| self.is(part, Form::Function, "path"))
    }

    fn may_find_no_row(&self) -> bool {
        let source = self.project.module(self.here.module);
        let code = self
            .frame()
            .function
            .map_or(source.text(), |function| source.source(function.def.span))
            .to_ascii_lowercase();
        !ALWAYS_A_ROW.iter().any(|word| code.contains(word)) && (code.contains("where") || code.contains("filter"))
    }

    /// Whether a `get` fetches from a server or a queue, rather than looks up a key.
    fn is_request(&self, owner: Id, callee: &Expr, given: &[Id]) -> bool {
        let receiver = callee
            .as_attribute()
            .and_then(|(receiver, _)| receiver.last_name())
            .unwrap_or_default()
            .to_ascii_lowercase();
        let key = given.first().map(|&key| self.spelling(key).to_ascii_lowercase()).unwrap_or_default();
        self.kind(owner) != Type::Mapping
            && (["client", "http", "api", "queue", "objects", "driver"].iter().any(|word| receiver.contains(word))
                || key.contains('/')
                || (receiver.ends_with("session") && !key.starts_with(['"', '\''])))
    }
}
