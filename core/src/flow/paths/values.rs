//! Symbolic values. Each is made once, so equal ids are one and the same value.

use smallvec::SmallVec;

use super::Run;
use crate::flow::Origin;
use crate::project::Value;
use crate::python::{Name, Op};

/// A value that is built from more steps than this is taken as opaque, which bounds every recursion over values.
const MAX_HEIGHT: u8 = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) u32);

/// Each form's parts are listed in order. A label is in `quotes`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    None,
    /// `repr`. Also `True` and `False`.
    Number,
    /// `the text`.
    Text,
    /// `dotted path` of an enum's member.
    Member,
    /// A module, class or function, or `dotted path` of something outside the project.
    Named,
    /// `name`: a parameter that the caller chooses.
    Input,
    /// `name`: what a request, the environment, a file or a database supplies; then whatever it is read from.
    Outside,
    /// Whatever it was made from.
    Opaque,
    /// As `Opaque`, but not `None`.
    Object,
    /// A lambda or a bound method: the objects that a call of it may alter.
    Closure,
    /// Made by a constructor on this path.
    Instance,
    /// `name`: the object.
    Attribute,
    /// The container and the key.
    Item,
    /// Any one of the container's elements.
    Element,
    /// The container, and any lower bound.
    Length,
    Arithmetic(Op),
    /// `name` of a library function without effects: the arguments.
    Function,
    /// `name` of a method without effects: the receiver, then the arguments.
    Method,
    /// The pieces of a string. With `template`, the first is filled in with the others.
    Joined,
    /// `list`, `tuple` or `set`: exactly these elements.
    Sequence,
    /// Exactly these keys and values, in turn.
    Mapping,
    /// A comprehension, `filtered` or not: what it runs over, and one of its elements unless it is empty.
    Made,
    /// A container after an assignment: the container, the key and the value.
    Stored,
    /// A container with one more element: the container and the element.
    Appended,
    /// What has only been added to. With `seen`, other paths show all that was added.
    Grown,
    /// The same object, after code that was not followed had it.
    Changed,

    Truthy,
    IsNone,
    Less,
    Equal,
    /// The container and the key.
    Contains,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Unknown,
    Whole,
    Number,
    Text,
    Sequence,
    Mapping,
}

impl Type {
    pub fn is_number(self) -> bool {
        matches!(self, Self::Whole | Self::Number)
    }
}

pub type Parts = SmallVec<[Id; 3]>;

#[derive(Debug, Clone)]
pub struct Node<'s> {
    pub form: Form,
    pub label: Name,
    pub parts: Parts,
    pub origin: Origin,
    pub kind: Type,
    /// What the resolver knows it to be.
    pub meaning: Value<'s>,
    /// The code itself says that it may be `None`.
    pub is_optional: bool,
    height: u8,
}

impl<'s> Run<'_, 's> {
    pub fn node(&self, id: Id) -> &Node<'s> {
        &self.nodes[id.0 as usize]
    }

    pub(super) fn node_mut(&mut self, id: Id) -> &mut Node<'s> {
        &mut self.nodes[id.0 as usize]
    }

    pub fn form(&self, id: Id) -> Form {
        self.node(id).form
    }

    pub fn label(&self, id: Id) -> &str {
        &self.node(id).label
    }

    pub fn parts(&self, id: Id) -> Parts {
        self.node(id).parts.clone()
    }

    pub fn kind(&self, id: Id) -> Type {
        self.node(id).kind
    }

    pub fn is(&self, id: Id, form: Form, label: &str) -> bool {
        self.form(id) == form && self.label(id) == label
    }

    /// A value that is not the same as any other.
    pub(super) fn fresh(&mut self, form: Form, label: &str, parts: &[Id], kind: Type) -> Id {
        let height = parts.iter().map(|&part| self.node(part).height + 1).max().unwrap_or(0);
        if height > MAX_HEIGHT {
            self.is_doubtful = true;
            // A test keeps its parts: it is never the part of another value.
            if !matches!(form, Form::Truthy | Form::IsNone | Form::Less | Form::Equal | Form::Contains) {
                return self.fresh(Form::Opaque, "", &[], Type::Unknown);
            }
        }
        let (label, parts, origin) = (label.into(), parts.into(), self.here);
        self.nodes.push(Node { form, label, parts, origin, kind, meaning: Value::Unknown, is_optional: false, height });
        Id(self.nodes.len() as u32 - 1)
    }

    pub(super) fn make(&mut self, form: Form, label: &str, parts: &[Id], kind: Type) -> Id {
        let key = (form, Name::from(label), Parts::from(parts));
        if let Some(&known) = self.made.get(&key) {
            return known;
        }
        let id = self.fresh(form, label, parts, kind);
        self.made.insert(key, id);
        id
    }

    pub(super) fn opaque(&mut self, sources: &[Id]) -> Id {
        self.fresh(Form::Opaque, "", sources, Type::Unknown)
    }

    pub(super) fn none(&mut self) -> Id {
        self.fresh(Form::None, "None", &[], Type::Unknown)
    }

    pub(super) fn boolean(&mut self, value: bool) -> Id {
        self.fresh(Form::Number, if value { "True" } else { "False" }, &[], Type::Whole)
    }

    pub fn whole(&mut self, value: f64) -> Id {
        self.fresh(Form::Number, &value.to_string(), &[], Type::Whole)
    }

    pub fn text(&mut self, text: &str) -> Id {
        self.fresh(Form::Text, text, &[], Type::Text)
    }

    pub(super) fn sequence(&mut self, label: &str, elements: &[Id]) -> Id {
        self.fresh(Form::Sequence, label, elements, Type::Sequence)
    }

    pub(super) fn named(&mut self, meaning: Value<'s>) -> Id {
        let id = match meaning.external() {
            "" => self.fresh(Form::Named, "", &[], Type::Unknown),
            path => self.make(Form::Named, path, &[], Type::Unknown),
        };
        self.node_mut(id).meaning = meaning;
        id
    }

    /// Constants are made afresh, to keep where each is written. This is the one id for all that are spelt alike.
    pub(super) fn shared(&mut self, id: Id) -> Id {
        let (form, label, kind) = (self.form(id), self.node(id).label.clone(), self.kind(id));
        if self.is_constant(id) { self.make(form, &label, &[], kind) } else { self.core(id) }
    }

    pub fn is_constant(&self, id: Id) -> bool {
        matches!(self.form(id), Form::None | Form::Number | Form::Text | Form::Member)
    }

    pub fn as_number(&self, id: Id) -> Option<f64> {
        match self.label(id) {
            _ if self.form(id) != Form::Number => None,
            "True" => Some(1.0),
            "False" => Some(0.0),
            label => label.parse().ok(),
        }
    }

    pub fn as_text(&self, id: Id) -> Option<&str> {
        (self.form(id) == Form::Text).then(|| self.label(id))
    }

    /// The object as it is now, after all that has been done to it.
    pub fn current(&self, id: Id) -> Id {
        std::iter::successors(Some(id), |id| self.successors.get(id).copied()).last().unwrap_or(id)
    }

    /// The value as it was before unknown code had it: still right for a number, a string or an identity.
    pub fn core(&self, id: Id) -> Id {
        if self.form(id) == Form::Changed { self.node(id).parts[0] } else { id }
    }

    /// The container as it was first made.
    pub fn first(&self, mut id: Id) -> Id {
        while matches!(self.form(id), Form::Changed | Form::Stored | Form::Appended | Form::Grown) {
            id = self.node(id).parts[0];
        }
        id
    }

    /// The value and all that it is made from, each once.
    pub fn ancestry(&self, id: Id) -> Vec<Id> {
        let (mut found, mut seen, mut next) = (vec![id], rustc_hash::FxHashSet::default(), 0);
        while let Some(&id) = found.get(next) {
            found.extend(self.node(id).parts.iter().filter(|&&part| seen.insert(part)));
            next += 1;
        }
        found
    }

    /// The unknowns that a value depends on.
    pub(super) fn sources(&self, id: Id) -> Vec<Id> {
        let is_unknown = |&id: &Id| {
            matches!(
                self.form(id),
                Form::Input | Form::Outside | Form::Opaque | Form::Object | Form::Element | Form::Grown | Form::Changed
            )
        };
        self.ancestry(id).into_iter().filter(is_unknown).collect()
    }

    /// The first line of the code that made the value.
    pub fn spelling(&self, id: Id) -> &str {
        let node = self.node(id);
        match node.form {
            Form::Input => &node.label,
            Form::Outside if node.parts.is_empty() && node.label.contains('.') => &node.label,
            _ => self.project.module(node.origin.module).source(node.origin.span).lines().next().unwrap_or_default(),
        }
    }
}
