//! Tests that a module imports, and has each name and signature of its contract.

use crate::api::{EntryKind, Object};
use crate::contract::code::{Code, Offer, owner_of};
use crate::project::{BindingKind, Condition, Member, ModuleId, Symbol};
use crate::python::{Function, string_repr};

/// How much of a declaration can be seen on the imported module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    /// It is set on instances, or only under some condition.
    Nothing,
    Name,
    /// Its signature, if a decorator has kept that within reach.
    Wrapped,
    Signature,
}

pub fn tests(code: &Code, module: ModuleId) -> String {
    let (name, offers) = (&code.project.info(module).name, code.offers(module));
    let mut text = format!(
        "\"\"\"`{name}` provides what its contract states.\"\"\"\n\nimport pytest\n\nMODULE = {}\n\n\n\
         def test_imports(provider):\n    provider.load(MODULE)\n",
        string_repr(name)
    );
    let tests = [
        (Sight::Signature, "test_signature", "declaration", "assert_declares(declaration)"),
        (Sight::Wrapped, "test_decorated", "declaration", "assert_declares(declaration, may_be_wrapped=True)"),
        (Sight::Name, "test_exists", "name", "find(name)"),
    ];
    let seen: Vec<_> =
        offers.by_name.iter().map(|(name, offer)| (sight(code, module, name, offer), name, offer)).collect();
    for (wanted, test, parameter, call) in tests {
        let case = |(_, name, offer): &(Sight, &String, &Offer)| {
            let value = if wanted == Sight::Name { name } else { offer.declaration() };
            format!("        pytest.param({}, id={}),\n", string_repr(value), string_repr(name))
        };
        let cases: String = seen.iter().filter(|(sight, ..)| *sight == wanted).map(case).collect();
        if !cases.is_empty() {
            text += &format!(
                "\n\n@pytest.mark.parametrize(\n    '{parameter}',\n    [\n{cases}    ],\n)\n\
                 def {test}(provider, {parameter}):\n    provider(MODULE).{call}\n"
            );
        }
    }
    text
}

pub fn sight(code: &Code, module: ModuleId, name: &str, offer: &Offer) -> Sight {
    let (project, entry) = (code.project, &offer.entry);
    let owner = owner_of(name).map(|owner| (owner, Object::of(project, code.member(module, owner))));
    let (member, limit) = match owner {
        None => (project.module_member(module, name), Sight::Signature),
        Some((owner, Object::Class(class))) => {
            let (offers, info) = (code.offers(module), project.class(class));
            if offers.by_name.get(owner).is_none_or(|offer| sight(code, module, owner, offer) < Sight::Signature) {
                return Sight::Nothing;
            }
            let short = &name[owner.len() + 1..];
            if info.own(short).is_none()
                && matches!(short, "__init__" | "__new__")
                && project.generated_constructor(class).is_some()
            {
                return Sight::Signature;
            }
            // Fields are taken off a class by whatever processes it, and methods may be wrapped.
            let is_processed = project.has_metaclass(class) || info.has_foreign_base();
            let has_fields = info.lineage().any(|class| project.class(class).style.fields.is_some());
            let limit = match entry.kind {
                EntryKind::Attribute | EntryKind::Constant if (is_processed || has_fields) && !info.is_enum() => {
                    Sight::Nothing
                }
                EntryKind::Class if is_processed => Sight::Nothing,
                _ if info.is_enum() && short == "__new__" => Sight::Nothing,
                _ if is_processed => Sight::Wrapped,
                _ => Sight::Signature,
            };
            let Some(symbol) = project.inherited(&info.ancestors, short).symbol() else { return Sight::Nothing };
            (Member::Bound(symbol), limit)
        }
        Some(_) => return Sight::Nothing,
    };
    let definition = project.definition(member.clone());
    let is_there =
        |member: &Member| if let Member::Bound(symbol) = member { is_always_bound(symbol) } else { member.exists() };
    if !is_there(&member) || !is_there(&definition) {
        return Sight::Nothing;
    }
    limit.min(match Object::of(project, member) {
        Object::Class(class) if !project.class(class).style.has_unknown_decorator => Sight::Signature,
        Object::Function { variants, is_rebound: false, .. } if variants.len() == 1 => {
            match project.traits(variants[0]) {
                traits if traits.is_overload || extends_itself(variants[0].def) => Sight::Name,
                traits
                    if traits.is_opaque
                        || traits.wraps_result
                        || entry.defined_as.is_some() && owner_of(name).is_some() =>
                {
                    Sight::Wrapped
                }
                _ => Sight::Signature,
            }
        }
        Object::Property { getter: Some(_), .. } if entry.decorators.iter().any(|written| written == "property") => {
            let is_plain = |written: &String| {
                written == "property"
                    || written.ends_with("abstractmethod")
                    || written.ends_with(".setter")
                    || written.ends_with(".deleter")
            };
            if entry.decorators.iter().all(is_plain) { Sight::Signature } else { Sight::Wrapped }
        }
        Object::Property { getter: Some(_), .. }
            if entry.decorators.first().is_some_and(|first| first.ends_with("property")) =>
        {
            Sight::Wrapped
        }
        _ => Sight::Name,
    })
}

/// As in `@size.classlevel def size(cls)`, where the name holds several functions.
fn extends_itself(def: &Function) -> bool {
    def.decorators.iter().any(|decorator| decorator.without_call().root_name() == Some(&def.name))
}

fn is_always_bound(symbol: &Symbol) -> bool {
    symbol.bindings.iter().all(|binding| {
        binding.condition == Condition::Always
            && binding.method.is_none()
            && !matches!(binding.kind, BindingKind::Declaration(_))
    })
}
