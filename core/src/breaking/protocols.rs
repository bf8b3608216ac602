//! What syntax and built-ins can do with an instance: special methods, hashing and unpacking.

use super::{Break, Differ, Path};
use crate::project::{Ancestor, ClassRef, Project};
use crate::python::Expr;

/// Special methods that users reach through syntax or a built-in, how they do, and a method that stands in.
const PROTOCOL_METHODS: [(&str, &str, &str); 38] = [
    ("__len__", "len(@)", ""),
    ("__iter__", "iter(@)", "__getitem__"),
    ("__next__", "next(@)", ""),
    ("__reversed__", "reversed(@)", "__getitem__"),
    ("__contains__", "item in @", "__iter__"),
    ("__getitem__", "@[key]", ""),
    ("__setitem__", "@[key] = value", ""),
    ("__delitem__", "del @[key]", ""),
    ("__call__", "@()", ""),
    ("__enter__", "with @: ...", ""),
    ("__exit__", "with @: ...", ""),
    ("__aenter__", "async with @: ...", ""),
    ("__aexit__", "async with @: ...", ""),
    ("__aiter__", "aiter(@)", ""),
    ("__anext__", "anext(@)", ""),
    ("__await__", "await @", ""),
    ("__bool__", "bool(@)", "__len__"),
    ("__int__", "int(@)", "__index__"),
    ("__float__", "float(@)", "__index__"),
    ("__index__", "range(@)", ""),
    ("__bytes__", "bytes(@)", ""),
    ("__fspath__", "open(@)", ""),
    ("__eq__", "@ == other", ""),
    ("__lt__", "@ < other", "__gt__"),
    ("__le__", "@ <= other", "__ge__"),
    ("__gt__", "@ > other", "__lt__"),
    ("__ge__", "@ >= other", "__le__"),
    ("__neg__", "-@", ""),
    ("__abs__", "abs(@)", ""),
    ("__invert__", "~@", ""),
    ("__round__", "round(@)", ""),
    ("__getattr__", "@.anything", "__getattribute__"),
    ("__get__", "Owner().field", ""),
    ("__set__", "Owner().field = value", ""),
    ("__missing__", "@[key]", ""),
    ("__pos__", "+@", ""),
    ("__complex__", "complex(@)", "__float__"),
    ("__class_getitem__", "type(@)[int]", ""),
];

const OPERATOR_METHODS: [(&str, &str); 13] = [
    ("add", "+"),
    ("sub", "-"),
    ("mul", "*"),
    ("matmul", "@"),
    ("truediv", "/"),
    ("floordiv", "//"),
    ("mod", "%"),
    ("pow", "**"),
    ("and", "&"),
    ("or", "|"),
    ("xor", "^"),
    ("lshift", "<<"),
    ("rshift", ">>"),
];

impl<'s> Differ<'_, 's> {
    /// How users reached a special method, unless that still works on `class` without it.
    pub(super) fn protocol_use(&self, instance: &str, name: &str, class: ClassRef<'s>) -> Option<String> {
        let lacks = |method: &str| !self.new.instance_member(class, method).exists();
        if let Some((_, usage, stand_in)) = PROTOCOL_METHODS.iter().find(|(method, ..)| *method == name) {
            return lacks(stand_in).then(|| usage.replace('@', instance));
        }
        let name = name.trim_matches('_');
        OPERATOR_METHODS.iter().find_map(|(method, operator)| match name.strip_suffix(method)? {
            "" => Some(format!("{instance} {operator} other")),
            "r" => Some(format!("other {operator} {instance}")),
            "i" => lacks(&format!("__{method}__")).then(|| format!("{instance} {operator}= other")),
            _ => None,
        })
    }

    /// The breaks that no removed `def` shows.
    pub(super) fn lost_abilities(&self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) -> Vec<Break> {
        let (was, is, instance) = (self.old.class(old), self.new.class(new), path.instance());
        let mut breaks = Vec::new();
        // A class that is rewritten as a dataclass was a record all along, not something to hash by identity.
        let became_record = is.style.fields.is_some() && was.style.fields.is_none() && was.own("__hash__").is_none();
        if !became_record && decides_hashing(self.new, new) == Some(false) && is_hashable(self.old, old) == Some(true) {
            breaks.push(path.member("__hash__").broke("is now `None`", format!("hash({instance})")));
        }
        let is_ordered = ["__lt__", "__gt__"].iter().any(|name| self.new.instance_member(new, name).exists());
        if was.style.option("order") == Some(true)
            && !is_ordered
            && !is.has_foreign_base()
            && !is.style.has_unknown_decorator
        {
            breaks.push(path.member("__lt__").broke("is no longer generated", format!("{instance} < other")));
        }
        if let (Some(fields), Some(now)) = (tuple_fields(self.old, old), tuple_fields(self.new, new))
            && now.len() > fields.len()
            && fields.len() > 1
        {
            let how = format!("now unpacks to {} values, not {}", now.len(), fields.len());
            breaks.push(path.broke(how, format!("{} = {instance}", fields.join(", "))));
        }
        breaks
    }
}

fn tuple_fields<'s>(project: &Project<'s>, class: ClassRef<'s>) -> Option<Vec<&'s str>> {
    let constructor = project.is_named_tuple(&project.class(class)).then(|| project.generated_constructor(class))??;
    Some(constructor.params.iter().map(|param| param.name).collect())
}

fn is_hashable<'s>(project: &Project<'s>, class: ClassRef<'s>) -> Option<bool> {
    for ancestor in &project.class(class).ancestors {
        match ancestor {
            Ancestor::Class(class) if project.class(*class).style.has_unknown_decorator => return None,
            Ancestor::Class(class) => match decides_hashing(project, *class) {
                None => {}
                decided => return decided,
            },
            Ancestor::External(base) if matches!(base.as_str(), "abc.ABC" | "typing.Generic") => {}
            _ => return None,
        }
    }
    Some(true)
}

/// What the class's own body and decorators say. One that defines equality alone cannot be hashed.
fn decides_hashing<'s>(project: &Project<'s>, class: ClassRef<'s>) -> Option<bool> {
    let info = project.class(class);
    let style = &info.style;
    if let Some(hash) = info.own("__hash__") {
        return Some(!hash.primary().value().is_some_and(Expr::is_none));
    }
    let is_forced = ["unsafe_hash", "hash"].iter().any(|option| style.option(option) == Some(true));
    let compares = style.generates("__eq__") && style.option("cmp") != Some(false);
    if is_forced || (compares && style.is_frozen) {
        return Some(true);
    }
    let is_plain = !style.has_unknown_decorator && !project.has_metaclass(class);
    (is_plain && (compares || info.own("__eq__").is_some())).then_some(false)
}
