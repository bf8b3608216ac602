//! How the code's declaration differs from the documented one, in words.

use super::declaration::{Annotation, Declaration, Form, Param};
use crate::python::ParameterKind;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reading {
    /// What is left out is said not to be there.
    Exact,
    /// Only what is stated is compared. An author who states no default anywhere says nothing by leaving one out.
    AsStated { has_defaults: bool },
}

/// None if two lines of a generated contract say the same.
pub fn exact_difference(documented: &str, actual: &str) -> Option<String> {
    if documented == actual {
        return None;
    }
    match (Declaration::parse(documented), Declaration::parse(actual)) {
        (Some(documented), Some(actual)) => difference(&documented, &actual, Reading::Exact),
        (None, _) => Some("its entry is not a Python declaration".to_owned()),
        (_, None) => Some(format!("it is now `{actual}`")),
    }
}

pub fn difference(documented: &Declaration, actual: &Declaration, reading: Reading) -> Option<String> {
    if documented.head.form != actual.head.form {
        return Some(format!("it is {}, not {}", noun(actual.head.form), noun(documented.head.form)));
    }
    let mut differ = Differ { reading, found: Vec::new() };
    differ.heads(documented, actual);
    differ.params(documented, actual);
    let label = if actual.head.form == Form::Callable { "the return type" } else { "the type" };
    differ.annotation(label, documented.annotation.as_ref(), actual.annotation.as_ref());
    (!differ.found.is_empty()).then(|| differ.found.join("; "))
}

fn noun(form: Form) -> &'static str {
    match form {
        Form::Class => "a class",
        Form::Callable => "a function",
        Form::Variable => "a variable",
    }
}

struct Differ {
    reading: Reading,
    found: Vec<String>,
}

impl Differ {
    fn is_exact(&self) -> bool {
        self.reading == Reading::Exact
    }

    fn changed(&mut self, what: &str, documented: Option<&str>, actual: Option<&str>) {
        self.found.push(match (documented, actual) {
            (Some(documented), Some(actual)) => format!("{what} is `{actual}`, not `{documented}`"),
            (Some(documented), None) => format!("{what}, `{documented}`, is gone"),
            (None, actual) => format!("{what}, `{}`, is not in the contract", actual.unwrap_or_default()),
        });
    }

    fn heads(&mut self, documented: &Declaration, actual: &Declaration) {
        let (said, found) = (&documented.head, &actual.head);
        if said.is_async != found.is_async {
            self.found.push(if found.is_async { "it is async" } else { "it is not async" }.to_owned());
        }
        let is_compared = |name: &str| self.is_exact() || matches!(name, "staticmethod" | "classmethod" | "property");
        let lost = said.decorators.iter().filter(|name| !found.has(name) && is_compared(name));
        let gained = found.decorators.iter().filter(|name| !said.has(name) && self.is_exact());
        let decorators: Vec<_> = lost
            .map(|name| format!("it has no `@{name}`"))
            .chain(gained.map(|name| format!("it has `@{name}`")))
            .collect();
        self.found.extend(decorators);

        let type_params = |of: &Declaration| Some(of.type_params.clone()).filter(|params| !params.is_empty());
        if documented.type_params != actual.type_params && (self.is_exact() || !documented.type_params.is_empty()) {
            let (said, found) = (type_params(documented), type_params(actual));
            self.changed("the list of type parameters", said.as_deref(), found.as_deref());
        }
        let (said, found) = (documented.bases.as_deref().unwrap_or(&[]), actual.bases.as_deref().unwrap_or(&[]));
        let is_among = |base: &String| found.iter().any(|other| last_name(other) == last_name(base));
        if if self.is_exact() { said != found } else { !said.iter().all(is_among) } {
            let listed = |bases: &[String]| (!bases.is_empty()).then(|| bases.join(", "));
            self.changed("the list of bases", listed(said).as_deref(), listed(found).as_deref());
        }
    }

    fn params(&mut self, documented: &Declaration, actual: &Declaration) {
        let (said, found) = (&documented.params, &actual.params);
        let named = |params: &[Param], name: &str| params.iter().position(|param| param.name == name);
        let mut renamed = Vec::new();
        for (position, param) in said.iter().enumerate() {
            let successor = found.get(position).filter(|other| named(said, &other.name).is_none());
            match (named(found, &param.name), successor) {
                (Some(same), _) => self.param(param, &found[same]),
                (None, Some(successor)) => {
                    self.found.push(format!("parameter `{}` is named `{}`", param.name, successor.name));
                    self.param(param, successor);
                    renamed.push(position);
                }
                (None, None) => self.found.push(format!("there is no parameter `{}`", param.name)),
            }
        }
        for (position, param) in found.iter().enumerate() {
            if named(said, &param.name).is_none() && !renamed.contains(&position) && !documented.is_abridged {
                self.found.push(format!("parameter `{}` is not in the contract", param.name));
            }
        }
        let order = |params: &[Param], others: &[Param]| {
            let is_positional = |param: &&Param| {
                param.kind.takes_position()
                    && named(others, &param.name).is_some_and(|other| others[other].kind.takes_position())
            };
            params.iter().filter(is_positional).map(|param| param.name.as_str()).collect::<Vec<_>>().join(", ")
        };
        if order(said, found) != order(found, said) {
            self.changed("the order of the parameters", Some(&order(said, found)), Some(&order(found, said)));
        }
    }

    fn param(&mut self, documented: &Param, actual: &Param) {
        let name = &actual.name;
        let omits_slash = !self.is_exact()
            && (documented.kind, actual.kind) == (ParameterKind::PositionalOrKeyword, ParameterKind::PositionalOnly);
        if documented.kind != actual.kind && !omits_slash {
            self.found.push(format!("`{name}` is {}, not {}", kind(actual.kind), kind(documented.kind)));
        }
        self.annotation(&format!("the type of `{name}`"), documented.annotation.as_ref(), actual.annotation.as_ref());
        let (said, found) = (documented.default.as_deref(), actual.default.as_deref());
        let is_unstated = match (self.reading, said) {
            (Reading::AsStated { has_defaults }, None) => !has_defaults,
            (Reading::AsStated { .. }, Some("...")) => found.is_some(),
            _ => false,
        };
        if said != found && !is_unstated {
            self.changed(&format!("the default of `{name}`"), said, found);
        }
    }

    fn annotation(&mut self, what: &str, documented: Option<&Annotation>, actual: Option<&Annotation>) {
        let agrees = match (documented, actual) {
            (Some(said), Some(found)) if self.is_exact() => said.meaning == found.meaning,
            (Some(said), Some(found)) => {
                let (said, found) = (unqualified(&said.meaning), unqualified(&found.meaning));
                said == found || said == without_arguments(&found)
            }
            (None, None) => true,
            _ => !self.is_exact(),
        };
        if !agrees {
            self.changed(what, documented.map(|said| &*said.written), actual.map(|found| &*found.written));
        }
    }
}

fn kind(kind: ParameterKind) -> &'static str {
    match kind {
        ParameterKind::PositionalOnly => "positional-only",
        ParameterKind::PositionalOrKeyword => "positional or keyword",
        ParameterKind::VarPositional => "a `*` parameter",
        ParameterKind::KeywordOnly => "keyword-only",
        ParameterKind::VarKeyword => "a `**` parameter",
    }
}

/// `Mapping` for `abc.Mapping[str, int]`.
fn last_name(base: &str) -> String {
    unqualified(&without_arguments(base))
}

/// `list[Path]` for `list[pathlib.Path]`.
fn unqualified(annotation: &str) -> String {
    annotation.chars().fold(String::new(), |mut short, c| {
        match c {
            '.' if short.ends_with(unicode_ident::is_xid_continue) => {
                short.truncate(short.trim_end_matches(unicode_ident::is_xid_continue).len());
            }
            _ => short.push(c),
        }
        short
    })
}

/// `None | list` for `None | list[int]`.
fn without_arguments(annotation: &str) -> String {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0 && c != ']'
    };
    annotation.chars().filter(is_outside).collect()
}
