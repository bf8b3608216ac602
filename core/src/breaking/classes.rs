//! Compares a class's bases, constructor, abstract methods and members.

use super::{Break, Differ, Path, parameters};
use crate::api::{Exposed, Object, public_members};
use crate::project::{Ancestor, ClassInfo, ClassRef, Member, Value, known};
use crate::python::is_dunder;

/// Bases that say nothing to `isinstance`, or nothing that users rely on.
const MARKER_BASES: [&str; 4] = ["abc.ABC", "typing.Generic", "typing.Protocol", "typing.TypedDict"];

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
    pub(super) fn class(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) {
        let (was, is) = (self.old.class(old), self.new.class(new));
        let instance = instance_name(&path.local);
        let mut breaks: Vec<_> = self
            .lost_bases(&was, &is)
            .map(|base| Break {
                message: format!("`{}` no longer inherits from `{base}`", path.local),
                witness: format!("isinstance({instance}, {base})"),
            })
            .collect();
        if is.style.is_frozen && !was.style.is_frozen {
            let field = public_members(self.old, old, path.shown_in)
                .into_iter()
                .find(|member| matches!(Object::of(self.old, member.member.clone()), Object::Variable(_)));
            breaks.extend(field.map(|field| Break {
                message: format!("`{}` is now frozen", path.local),
                witness: format!("{instance}.{} = value", field.name),
            }));
        }
        for found in breaks {
            self.report(
                path,
                found,
                self.new.locate(new.module, new.def.name_span),
                self.old.locate(old.module, old.def.name_span),
            );
        }
        self.constructor(path, old, new);
        self.new_abstract_methods(path, old, new);
        let members = public_members(self.old, old, path.shown_in);
        self.diff.has_additions |=
            is.scope.names().any(|name| !name.starts_with('_') && !self.old.instance_member(old, name).exists());
        for member in members
            .into_iter()
            .filter(|member| !matches!(member.name, "__init__" | "__new__" | "__post_init__" | "__attrs_post_init__"))
        {
            let owner =
                if was.is_enum() || member.name.starts_with(char::is_uppercase) { &path.local } else { &instance };
            self.member(&path.member(member.name, format!("{owner}.{}", member.name)), member, old, new);
        }
    }

    fn member(&mut self, path: &Path, exposed: Exposed<'s>, old: ClassRef<'s>, new: ClassRef<'s>) {
        self.diff.compared += 1;
        let name = exposed.name;
        let is_method = matches!(&exposed.member, Member::Bound(symbol) if symbol.primary().method.is_none());
        let in_class =
            Some(self.new.inherited(&self.new.class(new).ancestors, name)).filter(|found| is_method && found.exists());
        let found = in_class.unwrap_or_else(|| self.new.instance_member(new, name));
        if found.exists() {
            // Only a class's own nested classes are entered, as others may contain it in turn.
            let is_borrowed = matches!(Object::of(self.old, exposed.member.clone()), Object::Class(inner) if inner == old || !old.def.span.contains(inner.def.span));
            if !is_borrowed {
                self.object(path, exposed.member, found);
            }
            return;
        }
        let witness = if is_dunder(name) { self.protocol_use(path, name, new) } else { Some(path.usage.clone()) };
        match witness {
            Some(witness) if self.comparison.is_gone_from_class(old, new, name, &found) => {
                let found = Break { message: format!("`{}` was removed", path.local), witness };
                self.report_removal(path, found, self.old.locate(exposed.module, exposed.span));
            }
            Some(_) => self.diff.unresolved += 1,
            None => {}
        }
    }

    /// How users reached a special method, unless that still works without it.
    fn protocol_use(&self, path: &Path, name: &str, class: ClassRef<'s>) -> Option<String> {
        let instance = path.usage.split('.').next()?;
        if let Some((_, usage, stand_in)) = PROTOCOL_METHODS.iter().find(|(method, ..)| *method == name) {
            return (!self.new.instance_member(class, stand_in).exists()).then(|| usage.replace('@', instance));
        }
        let name = name.trim_matches('_');
        OPERATOR_METHODS.iter().find_map(|(method, operator)| match name.strip_suffix(method)? {
            "" => Some(format!("{instance} {operator} other")),
            "r" => Some(format!("other {operator} {instance}")),
            "i" => (!self.new.instance_member(class, &format!("__{method}__")).exists())
                .then(|| format!("{instance} {operator}= other")),
            _ => None,
        })
    }

    fn constructor(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) {
        let (was, is) = (self.old.constructors(old), self.new.constructors(new));
        let (Some(was), Some(is)) = (was.first(), is.first()) else { return };
        // A base that users can reach answers for the constructor that it passes down.
        let is_inherited =
            |project: &crate::project::Project<'s>, class: ClassRef<'s>, signature: &crate::project::Signature<'s>| {
                signature
                    .function
                    .and_then(|function| function.owner)
                    .filter(|&owner| owner != class)
                    .map(|owner| project.class_path(owner))
            };
        let same_base =
            is_inherited(self.old, old, was).filter(|base| Some(base) == is_inherited(self.new, new, is).as_ref());
        let name = was.function.map_or("__init__", |function| &function.def.name);
        if same_base.is_none() || public_members(self.old, old, path.shown_in).iter().any(|member| member.name == name)
        {
            self.signature(
                &Path { symbol: format!("{}.{name}", path.symbol), usage: path.local.clone(), ..path.clone() },
                was,
                is,
                false,
            );
        }
    }

    fn new_abstract_methods(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) {
        let (Some(was), Some(is)) = (self.old.abstract_methods(old), self.new.abstract_methods(new)) else { return };
        for method in is.iter().filter(|method| !was.iter().any(|earlier| earlier.name == method.name)) {
            let witness = match self.old.constructors(old).first().filter(|_| was.is_empty()) {
                Some(constructor) => parameters::shortest_call(&path.local, constructor),
                None => format!("Subclass()  # of {}, with no {}", path.local, method.name),
            };
            let found =
                Break { message: format!("`{}` has a new abstract method, `{}`", path.local, method.name), witness };
            let now = self.new.locate(method.module(), method.primary().span);
            self.report(
                &path.member(method.name, String::new()),
                found,
                now,
                self.old.locate(old.module, old.def.name_span),
            );
        }
    }

    /// The names of the public bases that `isinstance` no longer finds. What a lost base itself inherits goes unsaid.
    fn lost_bases(&self, was: &ClassInfo<'s>, is: &ClassInfo<'s>) -> impl Iterator<Item = String> {
        let has_new_foreign_base = is.ancestors.contains(&Ancestor::Unknown)
            || is
                .externals()
                .any(|base| known::class_has(base, "").is_none() && !was.externals().any(|old| old == base));
        let short = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
        let is_kept = |name: &str| {
            is.lineage().any(|class| class.def.name == name)
                || is.externals().any(|base| known::implied_bases(base).iter().any(|implied| short(implied) == name))
        };
        let is_renamed = |class: ClassRef<'s>| {
            let successor = self
                .comparison
                .counterpart(self.old, class.module)
                .map(|module| self.new.value_of(self.new.module_member(module, &class.def.name)));
            // A base that is gone altogether is reported where it was defined.
            !matches!(successor, Some(Value::Class(typed)) if !is.lineage().any(|ancestor| ancestor == typed.class))
                && self.old.sources.is_public(class.module)
                && !matches!(successor, Some(Value::Unknown) | None)
        };
        let mut lost: Vec<String> = Vec::new();
        let mut implied: Vec<Ancestor<'s>> = Vec::new();
        for ancestor in was.ancestors.iter().skip(1).filter(|_| !has_new_foreign_base) {
            match ancestor {
                _ if implied.contains(ancestor) => {}
                Ancestor::Class(class) if is_kept(&class.def.name) => {}
                Ancestor::Class(class) if self.is_offered(*class) && !is_renamed(*class) => {
                    lost.push(class.def.name.to_string());
                    implied.extend(self.old.class(*class).ancestors.iter().cloned());
                }
                Ancestor::External(base) if !MARKER_BASES.contains(&base.as_str()) && !is_kept(&short(base)) => {
                    lost.push(short(base))
                }
                _ => {}
            }
        }
        lost.into_iter()
    }

    /// Whether users could name a class of the earlier side.
    fn is_offered(&self, class: ClassRef<'s>) -> bool {
        let name = class.def.name.as_str();
        let mut modules = std::iter::successors(Some(class.module), |&module| self.old.sources.layout.parent(module));
        !name.starts_with('_')
            && modules.any(|module| self.old.sources.is_public(module) && self.old.module_member(module, name).exists())
    }
}

/// `http_client` for `HTTPClient`.
fn instance_name(class: &str) -> String {
    let letters: Vec<char> = class.rsplit('.').next().unwrap_or_default().chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = index > 0
            && letter.is_uppercase()
            && (letters[index - 1].is_lowercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase()));
        name.extend(starts_word.then_some('_').into_iter().chain(letter.to_lowercase()));
    }
    if name == class || crate::python::is_keyword(&name) { "instance".to_owned() } else { name }
}
