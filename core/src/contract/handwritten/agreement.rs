//! Whether what a person wrote of one name is true of the code.

use super::statement::Statement;
use crate::api::{Entry, EntryKind, Object};
use crate::contract::code::{Code, Offer};
use crate::contract::declaration::{Declaration, Form};
use crate::contract::difference::{Reading, difference};
use crate::project::{Member, Receiver};
use crate::python::{ParameterText, parameter_list, unparse};

/// None if the statement is true of the offer, or of one of its overloads.
pub fn offer_difference(statement: &Statement, offer: &Offer, reading: Reading) -> Option<String> {
    let (said, entry) = (&statement.declaration, &offer.entry);
    let actual = Declaration::parse(offer.declaration()).filter(|_| !statement.is_bare())?;
    match (statement.form(), entry.kind) {
        (Form::Class, EntryKind::Class) => {
            let as_class = if said.head.form == Form::Class { difference(said, &actual, reading) } else { None };
            let Some(as_call) = &statement.as_call else { return as_class };
            let names_bases = as_call.params.iter().all(|param| !param.name.starts_with(char::is_lowercase));
            match as_class {
                None if said.head.form == Form::Class && !said.is_abridged => None,
                Some(as_class) if names_bases => Some(as_class),
                _ => constructor_difference(as_call, entry, reading),
            }
        }
        (Form::Callable, EntryKind::Class) => constructor_difference(said, entry, reading),
        // Only what it holds can be told of a property, which people write as a method or as an attribute.
        (Form::Variable, EntryKind::Property) => {
            difference(said, &Declaration { head: said.head.clone(), params: Vec::new(), ..actual }, reading)
        }
        (Form::Callable, EntryKind::Property) => {
            let head = crate::contract::declaration::Head { decorators: vec!["property"], ..actual.head.clone() };
            method_difference(said, Declaration { head, ..actual }, true, reading)
        }
        // A variable may hold anything, such as a function from another library.
        (Form::Class | Form::Callable, EntryKind::Attribute | EntryKind::Constant) => None,
        _ => {
            let has_receiver = entry.kind == EntryKind::Method && !actual.head.has("staticmethod");
            let mut variants = offer.declarations.iter().filter_map(|text| Declaration::parse(text));
            let fits_one = variants.any(|variant| method_difference(said, variant, has_receiver, reading).is_none());
            method_difference(said, actual, has_receiver, reading).filter(|_| !fits_one)
        }
    }
}

/// For a name that is private, inherited or imported: the code's declaration, and how it differs.
pub fn member_difference<'s>(
    code: &Code<'_, 's>,
    statement: &Statement,
    member: Member<'s>,
    reading: Reading,
) -> Option<(String, String)> {
    let Object::Function { variants, .. } = Object::of(code.project, member) else { return None };
    let (function, traits) = (variants[0], code.project.traits(variants[0]));
    let spelt =
        |param: &crate::python::Param| (param.annotation.as_ref().map(unparse), param.default.as_ref().map(unparse));
    let parts: Vec<_> = function.def.params.iter().map(spelt).collect();
    let params =
        parameter_list(function.def.params.iter().zip(&parts).map(|(param, (annotation, default))| ParameterText {
            name: &param.name,
            kind: param.kind,
            annotation: annotation.as_deref(),
            default: default.as_deref(),
        }));
    let decorator = match traits.receiver {
        Receiver::Instance => "",
        Receiver::Class => "@classmethod ",
        Receiver::Static => "@staticmethod ",
    };
    let keyword = if function.def.is_async { "async def" } else { "def" };
    let returns = function.def.returns.as_ref().map(|returns| format!(" -> {}", unparse(returns))).unwrap_or_default();
    let text = format!("{decorator}{keyword} {}({params}){returns}", function.def.name);
    let has_receiver = function.owner.is_some() && traits.receiver != Receiver::Static;
    let actual = Declaration::parse(&text).filter(|_| statement.form() == Form::Callable)?;
    let difference = method_difference(&statement.declaration, actual, has_receiver, reading)?;
    Some((text, difference))
}

fn method_difference(
    said: &Declaration,
    mut actual: Declaration,
    has_receiver: bool,
    reading: Reading,
) -> Option<String> {
    let mut said = said.clone();
    if has_receiver && actual.params.first().is_some_and(|first| first.kind.takes_position()) {
        let receiver = actual.params.remove(0);
        if said.params.first().is_some_and(|first| ["self", "cls", &receiver.name].contains(&&*first.name)) {
            said.params.remove(0);
        }
    }
    difference(&said, &actual, reading)
}

fn constructor_difference(said: &Declaration, class: &Entry, reading: Reading) -> Option<String> {
    let may_be_out_of_sight = !class.bases.is_empty() || !class.decorators.is_empty();
    if class.parameters.is_empty() && may_be_out_of_sight {
        return None;
    }
    let params = parameter_list(class.parameters.iter().map(|param| ParameterText {
        name: &param.name,
        kind: param.kind,
        annotation: param.annotation.as_deref(),
        default: param.default.as_deref(),
    }));
    difference(said, &Declaration::parse(&format!("def new({params})"))?, reading)
}
