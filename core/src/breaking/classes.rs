//! Compares a class's constructor, abstract methods and members.

use super::witness::shortest_call;
use super::{Break, Differ, Path, Place};
use crate::api::{CONSTRUCTORS, Exposed, Object, public_members};
use crate::project::{ClassRef, Member, Parameter, Project, Signature, known};
use crate::python::{Expr, ExprKind, is_dunder, unparse};

fn place(class: ClassRef) -> Place {
    (class.module, class.def.name_span)
}

impl<'s> Differ<'_, 's> {
    pub(super) fn class(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) {
        let (was, is) = (self.old.class(old), self.new.class(new));
        let mut members = public_members(self.old, old, path.shown_in);
        let lost_base = |base| {
            path.broke(format!("no longer inherits from `{base}`"), format!("isinstance({}, {base})", path.instance()))
        };
        let mut breaks: Vec<_> = self.lost_bases(&was, &is).into_iter().map(lost_base).collect();
        breaks.extend(self.lost_abilities(path, old, new));
        if is.style.is_frozen && !was.style.is_frozen && !self.old.is_named_tuple(&was) {
            let is_field =
                |member: &&Exposed<'s>| matches!(Object::of(self.old, member.member.clone()), Object::Variable(_));
            let assignment = |field: &Exposed| format!("{} = value", path.member(field.name).usage);
            breaks.extend(members.iter().find(is_field).map(|field| path.broke("is now frozen", assignment(field))));
        }
        breaks.into_iter().for_each(|found| self.report(found, place(old), place(new)));
        self.constructor(path, old, new, &members);
        self.new_abstract_methods(path, old, new);

        for now in public_members(self.new, new, new.module) {
            match self.old.instance_member(old, now.name) {
                _ if members.iter().any(|member| member.name == now.name) => {}
                // A new override has to serve the callers of what the class inherited.
                Member::Bound(symbol) if is.own(now.name).is_some() && symbol.primary().function().is_some() => {
                    let (module, span) = (symbol.module(), symbol.primary().span);
                    members.push(Exposed { name: symbol.name, member: Member::Bound(symbol), module, span });
                }
                earlier => self.diff.has_additions |= !earlier.exists(),
            }
        }
        // The keys of a `TypedDict` are annotations, which no running code can miss.
        if !was.externals().any(|base| base == "typing.TypedDict") {
            for member in members.into_iter().filter(|member| !CONSTRUCTORS.contains(&member.name)) {
                self.member(path, member, old, new);
            }
        }
    }

    fn member(&mut self, class: &Path, exposed: Exposed<'s>, old: ClassRef<'s>, new: ClassRef<'s>) {
        self.diff.compared += 1;
        let (name, was) = (exposed.name, (exposed.module, exposed.span));
        let object = Object::of(self.old, exposed.member.clone());
        let is_enum_member = self.old.class(old).is_enum() && matches!(object, Object::Variable(_));
        let path = class.member(name);
        let path = if is_enum_member || name.starts_with(char::is_uppercase) { path.on_class() } else { path };
        let was_in_body = matches!(&exposed.member, Member::Bound(symbol) if symbol.primary().method.is_none());
        let found = match self.new.inherited(&self.new.class(new).ancestors, name) {
            in_body if was_in_body && in_body.exists() => in_body,
            _ => self.new.instance_member(new, name),
        };
        let is_disabled = is_dunder(name)
            && name != "__hash__"
            && matches!(&found, Member::Bound(symbol) if symbol.primary().value().is_some_and(Expr::is_none));
        if found.exists() && !is_disabled {
            if let Some(found) = is_enum_member.then(|| self.lost_enum_value(class, name, old, new)).flatten() {
                self.report(found, was, place(new));
            }
            // Only nested classes are entered, as a class that a member merely names may contain this one in turn.
            if !matches!(object, Object::Class(inner) if !inner.is_nested_in(old)) {
                self.object(&path, exposed.member, found);
            }
            return;
        }
        let witness =
            if is_dunder(name) { self.protocol_use(&class.instance(), name, new) } else { Some(path.usage.clone()) };
        match witness {
            Some(witness) if is_disabled || self.comparison.is_gone_from_class(old, new, name, &found) => {
                self.report_removal(path.broke("was removed", witness), was);
            }
            Some(_) => self.diff.unresolved += 1,
            None => {}
        }
    }

    /// Stored values are looked up as `Status("open")`.
    fn lost_enum_value(&self, class: &Path, name: &str, old: ClassRef<'s>, new: ClassRef<'s>) -> Option<Break> {
        let literal = |project: &Project<'s>, class, name| {
            let value = project.class(class).own(name)?.primary().value()?;
            matches!(value.kind, ExprKind::Literal(_)).then(|| unparse(value))
        };
        let (was, is) = (literal(self.old, old, name)?, literal(self.new, new, name)?);
        let has_fallback =
            || self.new.class(new).lineage().any(|class| self.new.class(class).own("_missing_").is_some());
        (was != is && !has_fallback()).then(|| {
            class
                .member(name)
                .broke(format!("now has the value `{is}`, not `{was}`"), format!("{}({was})", class.local))
        })
    }

    fn constructor(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>, members: &[Exposed]) {
        let Some(is) = self.new.constructors(new).pop() else { return };
        let at = |method: &str| Path { symbol: path.member(method).symbol, ..path.on_class() };
        let Some(was) = self.old.constructors(old).pop() else {
            if let Some(added) = self.beyond_message(old, &is) {
                let how = format!("has a new required parameter, `{}`", added.name);
                let found = at("__init__").broke(how, format!("{}(message)", path.local));
                self.report(found, place(old), (added.module, added.span));
            }
            return;
        };
        let provider = |project: &Project<'s>, class: ClassRef<'s>, signature: &Signature<'s>| {
            signature.function?.owner.filter(|&owner| owner != class).map(|owner| project.class_path(owner))
        };
        let name = was.function.map_or("__init__", |function| &function.def.name);
        // A base that users can reach answers for the constructor that it passes down.
        let is_passed_down = provider(self.old, old, &was)
            .is_some_and(|base| Some(base) == provider(self.new, new, &is))
            && !members.iter().any(|member| member.name == name);
        if !is_passed_down {
            self.signature(&at(name), &was, &is);
        }
    }

    /// For an exception that had the built-in constructor, what it now needs besides a message.
    fn beyond_message<'a>(&self, old: ClassRef<'s>, new: &'a Signature<'s>) -> Option<&'a Parameter<'s>> {
        let info = self.old.class(old);
        let is_builtin = |name| match self.old.inherited(&info.ancestors, name) {
            Member::External(path) => path
                .strip_prefix("builtins.")
                .and_then(|rest| rest.split('.').next())
                .is_some_and(|class| known::exception_ancestry(class).any(|ancestor| ancestor == "BaseException")),
            _ => false,
        };
        let skipped = usize::from(!new.positional().is_empty());
        let needed = new.params[skipped..].iter().find(|param| param.is_required());
        needed.filter(|_| is_builtin("__init__") && is_builtin("__new__") && !info.style.has_unknown_decorator)
    }

    fn new_abstract_methods(&mut self, path: &Path, old: ClassRef<'s>, new: ClassRef<'s>) {
        let (Some(was), Some(is)) = (self.old.abstract_methods(old), self.new.abstract_methods(new)) else { return };
        for method in is.iter().filter(|method| !was.iter().any(|earlier| earlier.name == method.name)) {
            let witness = match self.old.constructors(old).first().filter(|_| was.is_empty()) {
                Some(constructor) => shortest_call(&path.local, constructor),
                None => format!("Subclass()  # of {}, with no {}", path.local, method.name),
            };
            let found = path.broke(format!("has a new abstract method, `{}`", method.name), witness);
            let found = Break { symbol: path.member(method.name).symbol, ..found };
            self.report(found, place(old), (method.module(), method.primary().span));
        }
    }
}
