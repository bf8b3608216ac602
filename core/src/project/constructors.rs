//! What calling a class accepts: written constructors, and those that dataclasses, attrs and `NamedTuple` generate.

use std::rc::Rc;

use indexmap::IndexMap;

use super::decorators::FieldStyle;
use super::{
    Ancestor, Binding, ClassInfo, ClassRef, Condition, Fallback, Member, Parameter, Project, Signature, Symbol, Value,
};
use crate::python::{Expr, ExprKind, ParameterKind, argument, keyword, last_name, positional, unparse};

const FIELD_MAKERS: [&str; 6] =
    ["dataclasses.field", "attrs.field", "attr.field", "attr.ib", "attr.attrib", "attr.attr"];

type Fields<'s> = IndexMap<&'s str, Field<'s>>;

#[derive(Clone)]
struct Field<'s> {
    parameter: Parameter<'s>,
    is_in_init: bool,
}

impl<'s> Project<'s> {
    /// The signatures of `__init__` and `__new__`, as far as they can be told.
    pub fn constructors(&self, class: ClassRef<'s>) -> Vec<Signature<'s>> {
        let info = self.class(class);
        if info.is_enum() || self.metaclass_intercepts_calls(class) {
            return Vec::new();
        }
        let [init, new] = ["__init__", "__new__"].map(|name| self.inherited(&info.ancestors, name));
        let is_from_object =
            |member: &Member| matches!(member, Member::External(path) if path.starts_with("builtins.object."));
        // What type checkers are told need not be all that runs: a pydantic model also takes its fields' aliases.
        let is_only_declared =
            |symbol: Symbol| symbol.bindings.iter().all(|it| it.condition == Condition::TypeChecking);
        if init.clone().symbol().is_some_and(is_only_declared) {
            return Vec::new();
        }
        let is_decorated = |class| self.class(class).style.has_unknown_decorator;
        if info.lineage().any(is_decorated) || self.is_set_on_subclassing(class, "__init__") {
            return Vec::new();
        }
        if is_from_object(&init) && is_from_object(&new) {
            let is_plain = !self.has_metaclass(class)
                && info.lineage().all(|class| self.class(class).own("__init_subclass__").is_none());
            let takes_nothing =
                Signature { params: Vec::new(), function: None, module: class.module, span: class.def.name_span };
            return is_plain.then_some(takes_nothing).into_iter().collect();
        }
        let written = |member: Member<'s>| match self.value_of(member) {
            Value::Function(function) => self.signature(function, false).map(Signature::bound),
            _ => None,
        };
        // `__new__` may return another object, and then `__init__` does not run.
        let is_init_certain = !matches!(new, Member::Bound(_));
        let init = self.generated_constructor(class).or_else(|| written(init));
        match (written(new), init) {
            (Some(new), Some(init))
                if new.params.iter().all(|param| param.kind.is_variadic()) && self.new_is_plain(&new) =>
            {
                vec![init]
            }
            (Some(new), _) => vec![new],
            (None, init) => init.filter(|_| is_init_certain).into_iter().collect(),
        }
    }

    /// Whether a `__new__` has a single way out, as a singleton's or a counter's has.
    fn new_is_plain(&self, new: &Signature<'s>) -> bool {
        new.function.is_some_and(|function| {
            let text = self.module(function.module).source(function.def.span);
            text.matches("return ").count() == 1 && text.contains("__new__(cls)")
        })
    }

    pub(super) fn metaclass_intercepts_calls(&self, class: ClassRef<'s>) -> bool {
        self.class(class).lineage().any(|class| match &self.class(class).metaclass {
            Some(Value::Class(metaclass)) => {
                self.class(metaclass.class).has_foreign_base()
                    || self.class(metaclass.class).lineage().any(|meta| self.class(meta).own("__call__").is_some())
            }
            Some(metaclass) => metaclass.external() != "abc.ABCMeta",
            None => false,
        })
    }

    /// The constructor that a decorator or `NamedTuple` writes for this class, or for the ancestor it inherits one from.
    pub fn generated_constructor(&self, class: ClassRef<'s>) -> Option<Signature<'s>> {
        let maker = self.class(class).lineage().map(|class| self.class(class)).find(|info| {
            info.style.generates("__init__")
                || self.is_named_tuple(info)
                || ["__init__", "__new__"].iter().any(|name| info.own(name).is_some())
        })?;
        // A dataclass keeps an `__init__` that its body defines.
        if maker.own("__init__").is_some()
            || !(maker.style.generates("__init__") || self.is_named_tuple(&maker))
            || maker.has_foreign_base()
        {
            return None;
        }
        let fields = self.fields(&maker);
        let mut params: Vec<_> =
            fields.into_values().filter(|field| field.is_in_init).map(|field| field.parameter).collect();
        params.sort_by_key(|param| param.kind);
        Some(Signature { params, function: None, module: maker.class.module, span: maker.class.def.name_span })
    }

    /// A class's fields, with those that it inherits.
    fn fields(&self, maker: &ClassInfo<'s>) -> Fields<'s> {
        let mut collected: Vec<(ClassRef<'s>, Fields<'s>)> = Vec::new();
        let has_fields = |info: &Rc<ClassInfo<'s>>| info.style.fields.is_some() || self.is_named_tuple(info);
        for info in maker.lineage().rev().map(|class| self.class(class)).filter(has_fields) {
            let is_dataclass = info.style.fields == Some(FieldStyle::Dataclass);
            // Each library sees only the fields that it made.
            let is_kindred = |base| is_dataclass == (self.class(base).style.fields == Some(FieldStyle::Dataclass));
            let bases = collected.iter().filter(|(base, _)| self.is_subclass(info.class, *base) && is_kindred(*base));
            let inherited = bases.flat_map(|(_, fields)| fields.clone());
            let mut fields = Fields::new();
            for (name, field) in inherited.chain(self.own_fields(&info)) {
                // attrs moves a redefined field to the end; a dataclass leaves it in place.
                if !is_dataclass {
                    fields.shift_remove(name);
                }
                fields.insert(name, field);
            }
            collected.push((info.class, fields));
        }
        collected.pop().map(|(_, fields)| fields).unwrap_or_default()
    }

    pub fn is_named_tuple(&self, info: &ClassInfo<'s>) -> bool {
        positional(&info.class.def.args)
            .any(|base| matches!(self.base(&info.outer, base), Ancestor::External(path) if path == "typing.NamedTuple"))
    }

    fn own_fields(&self, info: &ClassInfo<'s>) -> Vec<(&'s str, Field<'s>)> {
        let maker_args = |binding: &Binding<'s>| {
            let (callee, args) = binding.value()?.as_call()?;
            FIELD_MAKERS.contains(&self.eval(&info.env, callee).external()).then_some(args)
        };
        let mut bindings: Vec<_> = info
            .scope
            .names()
            .filter_map(|name| {
                let history = info.scope.history(name);
                Some((
                    name,
                    history.iter().rfind(|binding| binding.annotation().is_some() || maker_args(binding).is_some())?,
                ))
            })
            .collect();
        // A name that is annotated twice keeps its first place.
        let first_annotation = |name| info.scope.history(name).iter().find(|binding| binding.annotation().is_some());
        bindings.sort_by_key(|&(name, binding)| first_annotation(name).unwrap_or(binding).span);
        let is_attrs = matches!(info.style.fields, Some(FieldStyle::Attrs | FieldStyle::ClassicAttrs));
        let all_annotated = || {
            info.style.fields == Some(FieldStyle::Attrs)
                && bindings.iter().all(|(_, binding)| binding.annotation().is_some())
        };
        let annotations_are_fields = !is_attrs || info.style.option("auto_attribs").unwrap_or_else(all_annotated);

        let mut is_keyword_only = info.style.option("kw_only") == Some(true);
        let mut fields = Vec::new();
        for &(name, binding) in &bindings {
            let args = maker_args(binding);
            let marker = binding
                .annotation()
                .map(|annotation| self.constant(&info.env, annotation).1)
                .map(|annotation| annotation.as_str().map_or_else(|| unparse(annotation), str::to_owned));
            match marker.as_deref().and_then(|text| text.split('[').next()).map(last_name) {
                Some("ClassVar") => continue,
                Some("KW_ONLY") => {
                    is_keyword_only = true;
                    continue;
                }
                _ if args.is_none() && !annotations_are_fields => continue,
                _ => {}
            }
            let option = |name| keyword(args.unwrap_or_default(), name);
            let default = match args {
                Some(args) => option("default_factory")
                    .or_else(|| option("factory"))
                    .map(Fallback::Factory)
                    .or_else(|| argument(args, 0, "default").map(fallback)),
                None => self.plain_default(info, name).map(fallback),
            };
            let is_computed =
                || self.module(info.class.module).source(info.class.def.span).contains(&format!("@{name}.default"));
            let parameter = Parameter {
                name: option("alias").and_then(Expr::as_str).unwrap_or(if is_attrs {
                    name.trim_start_matches('_')
                } else {
                    name
                }),
                kind: match option("kw_only").and_then(Expr::as_bool).unwrap_or(is_keyword_only) {
                    true => ParameterKind::KeywordOnly,
                    false => ParameterKind::PositionalOrKeyword,
                },
                annotation: binding.annotation(),
                default: default.or_else(|| (is_attrs && is_computed()).then_some(Fallback::Computed)),
                module: info.class.module,
                span: binding.span,
            };
            fields.push((name, Field { parameter, is_in_init: option("init").and_then(Expr::as_bool) != Some(false) }));
        }
        fields
    }

    /// A dataclass takes a field's default from the class, so a base may supply it.
    fn plain_default(&self, info: &ClassInfo<'s>, name: &str) -> Option<&'s Expr> {
        let searched = if info.style.fields == Some(FieldStyle::Dataclass) { usize::MAX } else { 1 };
        info.lineage()
            .take(searched)
            .find_map(|class| self.class(class).scope.history(name).iter().rev().find_map(Binding::value))
    }
}

fn fallback(default: &Expr) -> Fallback<'_> {
    match &default.kind {
        ExprKind::Call { callee, args } if callee.last_name() == Some("Factory") => {
            positional(args).next().map_or(Fallback::Computed, Fallback::Factory)
        }
        _ => Fallback::Value(default),
    }
}
