//! Finds, for an object of the later side, what it was before the change.

use super::Comparison;
use crate::project::{BindingKind, ClassRef, Doubt, FunctionRef, Member, ModuleId, Scope, Symbol, Typed, Value};
use crate::report::Location;

/// What the change did to a name that is now gone.
pub struct Removal {
    /// The dotted path that it had.
    pub symbol: String,
    pub location: Location,
    pub note: String,
    pub renamed_to: Option<String>,
    pub was_import: bool,
}

impl<'s> Comparison<'s> {
    /// The object that had the same dotted path.
    pub fn earlier(&self, value: &Value<'s>) -> Value<'s> {
        let typed = |typed: Typed<'s>| Some(Typed { class: self.earlier_class(typed.class)?, ..typed });
        let found = match *value {
            Value::Module(module) => self.earlier_module(module).map(Value::Module),
            Value::Class(class) => typed(class).map(Value::Class),
            Value::Instance(class) => typed(class).map(Value::Instance),
            Value::Super(class) => self.earlier_class(class).map(Value::Super),
            Value::Function(function) => self.earlier_function(function).map(Value::Function),
            Value::Method { function, receiver, on_instance } => typed(receiver).map(|receiver| {
                let owner = if on_instance { Value::Instance(receiver) } else { Value::Class(receiver) };
                match self.earlier_function(function) {
                    Some(function) => Value::Method { function, receiver, on_instance },
                    None => self.before.attribute_value(&owner, &function.def.name),
                }
            }),
            _ => None,
        };
        found.unwrap_or(Value::Unknown)
    }

    pub fn earlier_module(&self, module: ModuleId) -> Option<ModuleId> {
        self.counterpart(&self.after, module)
            .or_else(|| self.before.sources.layout.named(&self.after.info(module).name).first().copied())
    }

    /// The deleted file that a new one has the name of.
    pub fn moved_from(&self, module: ModuleId) -> Option<ModuleId> {
        let deleted = self.edits().iter().filter(|edit| edit.after.is_none()).filter_map(|edit| edit.before);
        deleted
            .filter(|_| self.earlier_module(module).is_none())
            .find(|&old| self.before.info(old).short_name() == self.after.info(module).short_name())
    }

    pub fn earlier_class(&self, class: ClassRef<'s>) -> Option<ClassRef<'s>> {
        match self.earlier_definition(class.module, self.after.class(class).outer.clone(), &class.def.name)? {
            Value::Class(typed) => Some(typed.class),
            _ => None,
        }
    }

    pub fn earlier_function(&self, function: FunctionRef<'s>) -> Option<FunctionRef<'s>> {
        match self.earlier_definition(
            function.module,
            self.after.env_at(function.module, function.def.span),
            &function.def.name,
        )? {
            Value::Function(earlier) => Some(earlier),
            _ => None,
        }
    }

    fn earlier_definition(&self, module: ModuleId, env: crate::project::Env<'s>, name: &str) -> Option<Value<'s>> {
        let member = match env.class() {
            Some(owner) => Member::Bound(self.before.class(self.earlier_class(owner)?).own(name)?),
            None if env.is_module() => {
                // A definition that is new to its module may have moved from another that the change edited.
                let moved_from =
                    self.edits().iter().filter(|edit| edit.names.contains(name)).filter_map(|edit| edit.before);
                let mut candidates = self
                    .earlier_module(module)
                    .into_iter()
                    .chain(moved_from)
                    .map(|old| self.before.global(old, name, u32::MAX));
                candidates.find(Member::exists)?
            }
            None => return None,
        };
        Some(self.before.value_of(member))
    }

    /// Set if `owner.name` existed before the change and is gone for certain. `found` is what looking it up gives now.
    pub fn removal(&self, owner: &Value<'s>, name: &str, found: &Member<'s>) -> Option<Removal> {
        let earlier = self.earlier(owner);
        let symbol = match self.before.attribute(&earlier, name) {
            Member::Bound(symbol) => symbol,
            Member::Module(module) => return self.module_removal(module),
            _ => return None,
        };
        let renamed = match (&earlier, owner) {
            (Value::Module(old), Value::Module(new)) if self.is_gone_from_module(*old, *new, name, found) => {
                self.renamed_global(&symbol)
            }
            (
                Value::Class(Typed { class: old, .. }) | Value::Instance(Typed { class: old, .. }) | Value::Super(old),
                Value::Class(Typed { class: new, .. }) | Value::Instance(Typed { class: new, .. }) | Value::Super(new),
            ) if self.is_gone_from_class(*old, *new, name, found) || self.is_renamed_field(*new, &symbol, found) => {
                self.renamed_method(*old, *new, name)
                    .map(|(module, def)| (def.name.as_str(), self.after.locate(module, def.name_span)))
                    .or_else(|| self.renamed_attribute(*new, &symbol))
            }
            _ => return None,
        };
        let binding = symbol.primary();
        let is_still_defined = symbol.env.is_module()
            && self
                .counterpart(&self.before, symbol.module())
                .is_some_and(|module| self.after.global(module, name, u32::MAX).exists());
        let (location, note) = match &renamed {
            Some((new_name, location)) => (location.clone(), format!("`{name}` was renamed to `{new_name}` here")),
            None if is_still_defined => (
                self.before.locate(symbol.module(), binding.span),
                format!("`{name}` is no longer passed on from here"),
            ),
            None => (self.before.locate(symbol.module(), binding.span), format!("`{name}` was removed here")),
        };
        let path = self.before.symbol_path(&symbol).to_string();
        Some(Removal {
            symbol: path,
            location,
            note,
            renamed_to: renamed.map(|(name, _)| name.to_owned()),
            was_import: binding.is_import(),
        })
    }

    /// Set if the function used to have a parameter or a variable of this name.
    pub fn local_removal(&self, function: FunctionRef<'s>, name: &str) -> Option<Removal> {
        let (before, earlier) = (&self.before, self.earlier_function(function)?);
        let env = before.function_env(&before.env_at(earlier.module, earlier.def.span), earlier.def);
        let binding = before.name(&env, name, u32::MAX).symbol().filter(|symbol| !symbol.env.is_module())?.primary();
        Some(Removal {
            symbol: self.after.function_path(function).to_string(),
            location: before.locate(earlier.module, binding.span),
            note: format!("`{name}` was removed here"),
            renamed_to: None,
            was_import: binding.is_import(),
        })
    }

    /// Set if a module of the earlier side has no successor.
    pub fn module_removal(&self, old: ModuleId) -> Option<Removal> {
        let (info, text) = (self.before.info(old), self.before.module(old).text());
        if !self.after.sources.layout.named(&info.name).is_empty() && self.counterpart(&self.before, old).is_some()
            || self.after.sources.tree.contains(&info.path)
        {
            return None;
        }
        let added = || self.edits().iter().filter(|edit| edit.before.is_none()).filter_map(|edit| edit.after);
        let same_text = added().find(|&new| !text.trim().is_empty() && self.after.module(new).text() == text);
        let moved = same_text.or_else(|| added().find(|&new| self.after.info(new).short_name() == info.short_name()));
        let renamed_to = moved.map(|new| self.after.info(new).name.to_string());
        let (location, note) = match moved {
            Some(new) => (self.after.locate(new, Default::default()), format!("`{}` moved here", info.name)),
            None => (self.before.locate(old, Default::default()), format!("`{}` was deleted", info.name)),
        };
        Some(Removal { symbol: info.name.to_string(), location, note, renamed_to, was_import: false })
    }

    /// A model's field under a new name. Its unknown base does not supply the old one.
    fn is_renamed_field(&self, class: ClassRef<'s>, symbol: &Symbol<'s>, found: &Member<'s>) -> bool {
        let binding = symbol.primary();
        let has_choices =
            || self.after.class(class).externals().any(|base| base.ends_with("Choices") || base.ends_with("Enum"));
        let is_field =
            binding.value().map_or(binding.annotation().is_some(), |value| value.as_call().is_some() || has_choices());
        matches!(found, Member::Unknown(Doubt::Foreign))
            && is_field
            && binding.method.is_none()
            && self
                .earlier_class(class)
                .is_some_and(|old| self.before.class(old).externals().eq(self.after.class(class).externals()))
            && !self.after.class(class).lineage().any(|class| self.after.quotes(class.module, symbol.name))
            && self.renamed_attribute(class, symbol).is_some()
    }

    fn renamed_global(&self, symbol: &Symbol<'s>) -> Option<(&'s str, Location)> {
        let new = self.counterpart(&self.before, symbol.module())?;
        self.twin(symbol, self.before.scope(symbol.module()), new, self.after.scope(new))
    }

    fn renamed_attribute(&self, class: ClassRef<'s>, symbol: &Symbol<'s>) -> Option<(&'s str, Location)> {
        let old = self.before.class(symbol.env.class()?);
        let owner = self.after.class(class).lineage().find(|class| class.def.name == old.class.def.name)?;
        let new = self.after.class(owner);
        match symbol.primary().method {
            Some(_) => {
                self.twin(symbol, self.before.instance_scope(&old), owner.module, self.after.instance_scope(&new))
            }
            None => self.twin(symbol, &old.scope, owner.module, &new.scope),
        }
    }

    /// The name that is new to a scope, and whose statement is the symbol's but for the name.
    fn twin(
        &self,
        symbol: &Symbol<'s>,
        was: &Scope<'s>,
        module: ModuleId,
        scope: &Scope<'s>,
    ) -> Option<(&'s str, Location)> {
        let (old, binding) = (symbol.module(), symbol.primary());
        let text = self.before.module(old).source(binding.statement);
        scope.names().filter(|name| was.get(name).is_none()).find_map(|name| {
            let twin = scope.history(name).first()?;
            let is_twin = match (binding.kind, twin.kind) {
                (BindingKind::Function(def), BindingKind::Function(other)) => {
                    self.is_renamed((old, def), (module, other))
                }
                _ => {
                    !twin.is_import()
                        && self.after.module(module).source(twin.statement).replace(name, symbol.name)
                            == text.replace(name, symbol.name)
                }
            };
            is_twin.then(|| (name, self.after.locate(module, twin.span)))
        })
    }
}
