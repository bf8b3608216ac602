//! Attributes. One that no code on the path has set holds what the constructor, or any method that sets it, left there.

use super::calls::{Arguments, Missing};
use super::constructors::is_model;
use super::library::{GROWING, SHRINKING};
use super::run::{Flow, Frame, Jump};
use super::writes::Writes;
use super::{Form, Id, Run, Type};
use crate::project::{ClassRef, FunctionRef, Symbol, Typed, Value};
use crate::python::{Expr, dotted};

const MAX_WRITERS: usize = 4;
/// The attributes of a request that routing or middleware decides.
const SET_BY_THE_SERVER: [&str; 10] =
    ["path", "path_info", "url", "method", "scheme", "endpoint", "user", "state", "app", "view_args"];

impl<'s> Run<'_, 's> {
    /// What the value is known to be, from this path or else from annotations.
    pub(super) fn meaning_of(&mut self, value: Id, expr: &'s Expr) -> Value<'s> {
        if self.node(value).meaning == Value::Unknown
            && self.is_open(value)
            && self.frame().follows
            && let Value::Instance(typed) = self.project.eval(&self.frame().env, expr)
        {
            self.node_mut(value).meaning = Value::Instance(Typed::or_subclass(typed.class));
        }
        self.node(value).meaning.clone()
    }

    pub(super) fn attribute(&mut self, owner: Id, owner_expr: &'s Expr, name: &'s str) -> Flow {
        let meaning = self.meaning_of(owner, owner_expr);
        if let Some(known) = self.known_field(owner, name) {
            return Ok(known);
        }
        let value = match meaning {
            Value::Module(_) | Value::External(_) => {
                return self.member_value(self.project.attribute(&meaning, name));
            }
            Value::Class(typed) if self.project.class(typed.class).is_enum() => {
                return Ok(self.member(typed.class, name));
            }
            Value::Class(typed) => self.class_attribute(typed, name)?,
            Value::Instance(typed) => self.instance_attribute(owner, typed, name)?,
            _ => self.untyped_attribute(owner, name)?,
        };
        self.set_field(owner, name, value);
        Ok(value)
    }

    pub(super) fn member(&mut self, class: ClassRef<'s>, name: &str) -> Id {
        self.fresh(Form::Member, &dotted(&class.def.name, name), &[], Type::Unknown)
    }

    pub(super) fn set_field(&mut self, owner: Id, name: &str, value: Id) {
        self.fields.insert((self.identity(owner), name.into()), (value, self.current(owner)));
    }

    /// A class is named afresh each time that it is mentioned.
    pub(super) fn identity(&self, owner: Id) -> Id {
        let is_same = |node: &super::values::Node| node.form == Form::Named && node.meaning == self.node(owner).meaning;
        let first = (self.form(owner) == Form::Named).then(|| self.nodes.iter().position(is_same)).flatten();
        first.map_or_else(|| self.first(owner), |index| Id(index as u32))
    }

    fn known_field(&mut self, owner: Id, name: &str) -> Option<Id> {
        let &(value, state) = self.fields.get(&(self.identity(owner), name.into()))?;
        let value = self.current(value);
        if state == self.current(owner) || self.form(owner) == Form::Named {
            return Some(value);
        }
        // Unknown code has had the object since.
        let value = match self.node(owner).meaning {
            Value::Instance(typed) if !self.is_property(typed, name) => {
                let writes = self.survey.attribute(self.project, typed.class, name);
                if writes.is_rebound() { self.opaque(&[value]) } else { self.worn(value, &writes) }
            }
            _ => self.opaque(&[value]),
        };
        self.set_field(owner, name, value);
        Some(value)
    }

    /// The value after any of these writes, none of which replaces it.
    pub(super) fn worn(&mut self, value: Id, writes: &Writes<'s>) -> Id {
        if writes.shrinks {
            self.hand_over(value);
        } else if writes.rises {
            return if self.kind(value).is_number() {
                self.fresh(Form::Grown, "", &[value], Type::Number)
            } else {
                self.opaque(&[value])
            };
        } else if writes.grows && !self.is_constant(value) {
            let grown = self.grown(value, "shared");
            self.alter(value, grown);
        }
        self.current(value)
    }

    fn is_property(&self, typed: Typed<'s>, name: &str) -> bool {
        self.project.instance_member(typed.class, name).symbol().is_some_and(|symbol| self.project.is_property(&symbol))
    }

    /// A property's getter, or its setter.
    fn accessor(&self, typed: Typed<'s>, symbol: &Symbol<'s>, is_setter: bool) -> Option<FunctionRef<'s>> {
        let class = symbol.env.class()?;
        let scope = self.project.class(class).scope.clone();
        let defs = scope.history(symbol.name).iter().filter_map(|binding| binding.function());
        let def = defs
            .into_iter()
            .find(|def| def.decorators.iter().any(|decorator| decorator.last_name() == Some("setter")) == is_setter)?;
        Some(FunctionRef { module: class.module, def, owner: Some(class) }).filter(|&function| {
            self.frame().follows
                && self.can_follow(function)
                && !self.survey.is_overridden(self.project, typed, symbol.name)
        })
    }

    pub(super) fn store_attribute(&mut self, owner: Id, name: &str, value: Id) -> Flow<()> {
        // What properties gave before may be out of date.
        if let Value::Instance(typed) = self.node(owner).meaning {
            let (object, mut fields) = (self.identity(owner), std::mem::take(&mut self.fields));
            fields.retain(|(holder, field), _| *holder != object || !self.computed.contains(field));
            self.fields = fields;
            let symbol = self.project.class_member(typed.class, name).symbol();
            if let Some(symbol) = symbol.filter(|symbol| self.project.is_property(symbol)) {
                match self.accessor(typed, &symbol, true) {
                    Some(setter) => {
                        return self.invoke(setter, &Arguments::of(&[owner, value], Missing::Default), None).map(drop);
                    }
                    None => [owner, value].into_iter().for_each(|value| self.hand_over(value)),
                }
                return Ok(());
            }
        }
        self.set_field(owner, name, value);
        Ok(())
    }

    fn untyped_attribute(&mut self, owner: Id, name: &'s str) -> Flow {
        let from_outside = self
            .ancestry(owner)
            .iter()
            .any(|&part| self.form(part) == Form::Outside || self.is(part, Form::Input, "request"));
        if GROWING.contains(&name) || SHRINKING.contains(&name) {
            return Ok(self.fresh(Form::Closure, "", &[owner], Type::Unknown));
        }
        if self.frame().follows && self.is_free(owner) && !(from_outside && SET_BY_THE_SERVER.contains(&name)) {
            match self.survey.classes_with(self.project, name).as_deref() {
                _ if from_outside => {
                    return Ok(self.make(Form::Attribute, name, &[owner], Type::Unknown));
                }
                Some([]) => return Ok(self.make(Form::Attribute, name, &[owner], Type::Unknown)),
                Some(&[class]) => {
                    let (typed, assumption) = (
                        Typed::or_subclass(class),
                        format!("`{}` is a `{}`, the only class with `{name}`", self.spelling(owner), class.def.name),
                    );
                    self.node_mut(owner).meaning = Value::Instance(typed);
                    let value = self.instance_attribute(owner, typed, name)?;
                    self.suppose(value, assumption);
                    return Ok(value);
                }
                _ => {}
            }
        }
        Ok(self.opaque(&[owner]))
    }

    fn class_attribute(&mut self, typed: Typed<'s>, name: &str) -> Flow {
        let Some(symbol) = self.project.class_member(typed.class, name).symbol() else {
            return Ok(self.opaque(&[]));
        };
        let value = match symbol.bindings.as_slice() {
            [only] if only.is_definition() => {
                return Ok(self.named(self.project.attribute_value(&Value::Class(typed), name)));
            }
            [only] if self.frame().follows && !self.survey.is_overridden(self.project, typed, name) => only.value(),
            _ => None,
        };
        let Some(value) = value else {
            return Ok(self.opaque(&[]));
        };
        let writes = self.survey.attribute(self.project, typed.class, name);
        if writes.is_rebound() {
            return Ok(self.opaque(&[]));
        }
        let value = self.within(Frame::new(symbol.env.clone()), |run| run.eval(value))?;
        Ok(self.worn(value, &writes))
    }

    fn instance_attribute(&mut self, owner: Id, typed: Typed<'s>, name: &'s str) -> Flow {
        let Some(symbol) = self.project.instance_member(typed.class, name).symbol().filter(|_| self.frame().follows)
        else {
            return Ok(self.opaque(&[owner]));
        };
        if self.project.is_property(&symbol) {
            self.computed.push(name.into());
            return match self.accessor(typed, &symbol, false) {
                Some(getter) => self.invoke(getter, &Arguments::of(&[owner], Missing::Default), None),
                None => Ok(self.opaque(&[owner])),
            };
        }
        if symbol.bindings.iter().all(|binding| binding.is_definition()) {
            return Ok(self.fresh(Form::Function, "method", &[], Type::Unknown));
        }
        let is_in_body_only =
            symbol.bindings.iter().all(|binding| binding.method.is_none() && binding.annotation().is_none());
        let is_field = self.project.class(typed.class).style.fields.is_some()
            && symbol.primary().value().is_some_and(|value| value.as_call().is_some());
        if is_in_body_only && !is_field {
            // A call in a class body may make a descriptor, as a Django field is.
            return match symbol.primary().value().and_then(Expr::as_call) {
                Some((callee, _)) if !matches!(callee.last_name(), Some("compile" | "frozenset" | "dict")) => {
                    Ok(self.opaque(&[owner]))
                }
                _ => self.class_attribute(typed, name),
            };
        }
        let writes = self.survey.attribute(self.project, typed.class, name);
        let is_unknowable = self.form(self.first(owner)) == Form::Instance
            || self.twins.get(&self.first(owner)) == Some(&None)
            || writes.is_foreign
            || writes.writers.len() > MAX_WRITERS
            || self.touched.iter().any(|touched| touched == name) && writes.is_changeable()
            || self.survey.is_overridden(self.project, typed, name);
        if is_unknowable {
            return Ok(self.opaque(&[owner]));
        }
        let value = self.left_by_earlier_code(owner, typed, name, &writes)?;
        let class = &typed.class.def.name;
        self.suppose(
            value,
            format!(
                "each `{class}` is made by its constructor, and no code outside the repository alters its `{name}`"
            ),
        );
        Ok(value)
    }

    fn left_by_earlier_code(&mut self, owner: Id, typed: Typed<'s>, name: &str, writes: &Writes<'s>) -> Flow {
        let writer = self.choose(1 + writes.writers.len()).checked_sub(1).map(|index| writes.writers[index]);
        let is_worn = (writes.grows || writes.shrinks || writes.rises) && self.choose(2) == 1;
        self.changeable += u32::from(writes.is_changeable());
        self.has_history |= writer.is_some() || is_worn;
        // One method may set several attributes, and unknown code may have called any.
        self.is_doubtful |=
            (self.has_history && self.changeable > 1) || (writes.is_changeable() && owner != self.first(owner));
        let holder = self.earlier(|run| match writer {
            Some(writer) => run.after(writer, typed),
            None => run.twin(owner, typed),
        });
        let holder = holder.map_err(|_| Jump::Stop)?.map(|holder| self.current(holder));
        match holder.map(|holder| self.known_field(holder, name)) {
            Some(Some(value)) if is_worn => Ok(self.worn(value, writes)),
            Some(Some(value)) => Ok(value),
            Some(None) if writer.is_some() => Err(Jump::Stop),
            _ => Ok(self.opaque(&[owner])),
        }
    }

    /// An object of which nothing is known but what this method did to it.
    fn after(&mut self, writer: FunctionRef<'s>, typed: Typed<'s>) -> Flow<Option<Id>> {
        if !self.can_follow(writer) {
            return Ok(None);
        }
        let blank = self.opaque(&[]);
        self.node_mut(blank).meaning = Value::Instance(typed);
        self.twins.insert(blank, None);
        let is_for_outsiders =
            !writer.def.name.starts_with('_') && !self.survey.is_called(self.project, &writer.def.name);
        self.is_doubtful |= !is_for_outsiders;
        self.invoke(writer, &Arguments::of(&[blank], Missing::Input), None)?;
        Ok(Some(blank))
    }

    /// An object of the same class, fresh from its constructor.
    fn twin(&mut self, owner: Id, typed: Typed<'s>) -> Flow<Option<Id>> {
        let owner = self.first(owner);
        if let Some(&twin) = self.twins.get(&owner) {
            return Ok(twin);
        }
        self.twins.insert(owner, None);
        let entry = self.question.route[0].function;
        if entry.is_some_and(|entry| self.survey.runs_while_constructing(self.project, entry)) {
            return Ok(None);
        }
        let skips_validation =
            || ["model_construct", "model_copy"].iter().any(|word| !self.survey.files(self.project, word).is_empty());
        if is_model(&self.project.class(typed.class)) && skips_validation() {
            return Ok(None);
        }
        let is_free = self.is_free(owner) && !self.survey.is_built_by_project(self.project, typed.class);
        let twin =
            self.construct(typed, &Arguments::of(&[], if is_free { Missing::Input } else { Missing::Opaque }))?;
        // What the project's own code does to an object before it gets here is not known.
        self.is_doubtful |= !is_free;
        self.twins.insert(owner, twin);
        Ok(twin)
    }
}
