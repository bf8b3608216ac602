//! An object of the API in plain sentences, so that a claim can be aligned with it as with any record.

use crate::api::{Entry, EntryKind, Parameter, ParameterKind};
use crate::report::plural;

pub fn of(entry: &Entry) -> Vec<String> {
    let noun = match entry.kind {
        EntryKind::Module => "module",
        EntryKind::Class => "class",
        EntryKind::Function => "function",
        EntryKind::Method => "method",
        EntryKind::Property => "property",
        EntryKind::Attribute => "attribute",
        EntryKind::Constant => "constant",
    };
    let manner = if entry.is_async { "async " } else { "" };
    let mut facts = vec![format!("The {manner}{noun} `{}`, defined in `{}`", entry.symbol, entry.path)];
    facts.push(format!("Its signature is `{}`", entry.signature));
    let is_callable = matches!(entry.kind, EntryKind::Class | EntryKind::Function | EntryKind::Method);
    if is_callable {
        facts.push(match entry.parameters.len() {
            0 => "It takes no parameters".to_owned(),
            count => format!("It takes {}", plural(count, "parameter")),
        });
    }
    facts.extend(entry.parameters.iter().map(parameter));
    let verb = if is_callable || entry.kind == EntryKind::Property { "returns" } else { "has the type" };
    facts.extend(entry.returns.iter().map(|returns| format!("It {verb} `{returns}`")));
    facts.extend(entry.raises.iter().map(|exception| format!("It raises the exception `{exception}`")));
    facts.extend(entry.bases.iter().map(|base| format!("It inherits from `{base}`, and is its subclass")));
    facts.extend(entry.decorators.iter().map(|decorator| format!("It is decorated with `@{decorator}`")));
    facts
}

fn parameter(Parameter { name, kind, annotation, default }: &Parameter) -> String {
    let (stars, manner) = match kind {
        ParameterKind::VarPositional => ("*", "variadic positional "),
        ParameterKind::VarKeyword => ("**", "variadic keyword "),
        ParameterKind::PositionalOnly => ("", "positional-only "),
        ParameterKind::KeywordOnly => ("", "keyword-only "),
        _ => ("", ""),
    };
    let need = if default.is_none() && stars.is_empty() { "required" } else { "optional" };
    let typed = annotation.as_ref().map_or(String::new(), |annotation| format!(" of type `{annotation}`"));
    let default = match default {
        Some(value) => format!(", and `{name}` defaults to `{value}` (`{name}={value}`)"),
        None if stars.is_empty() => format!(", and `{name}` has no default"),
        None => String::new(),
    };
    format!("It takes the {need} {manner}parameter `{stars}{name}`{typed}{default}")
}
