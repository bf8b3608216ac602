//! Variables, and the values that modules give their globals as they are imported.

use super::run::{Flow, Frame, Jump};
use super::{Form, Id, Run, Type};
use crate::project::mentions::occurrences;
use crate::project::{Env, Member, ModuleId, Value};
use crate::python::{Expr, Stmt, StmtKind};

/// A global that is set by a longer statement is opaque.
const MAX_DEFINITION_BYTES: usize = 8000;
/// The label of a global that was not looked up. It may be a module.
pub const UNREAD: &str = "unread";
const FROM_OUTSIDE: [(&str, Type); 5] = [
    ("os.environ", Type::Mapping),
    ("sys.argv", Type::Sequence),
    ("flask.request", Type::Unknown),
    ("quart.request", Type::Unknown),
    ("bottle.request", Type::Unknown),
];

impl<'s> Run<'_, 's> {
    pub(super) fn variable(&mut self, expr: &'s Expr, name: &'s str) -> Flow {
        if let Some(&value) = self.frame().variables.get(name) {
            return Ok(value);
        }
        let env = self.frame().env.clone();
        if self.is_shared(name) {
            let key = (env.module, name.into());
            let known = self
                .globals
                .get(&key)
                .filter(|(_, era)| era.is_none_or(|era| era == self.era))
                .map(|&(value, _)| value);
            let value = known.unwrap_or_else(|| self.opaque(&[]));
            self.globals.insert(key, (value, Some(self.era)));
            return Ok(value);
        }
        let is_imported = || {
            self.project
                .lookup(&env, expr)
                .symbol()
                .is_some_and(|symbol| symbol.primary().is_import() || symbol.primary().value().is_some())
        };
        if self.slices[0].is_narrow && is_imported() {
            return Ok(self.fresh(Form::Opaque, UNREAD, &[], Type::Unknown));
        }
        let is_bound_later = env.is_module()
            && self.project.scope(env.module).history(name).iter().any(|binding| binding.span.start > expr.span.start);
        let value = match self.project.lookup(&env, expr) {
            _ if is_bound_later => self.opaque(&[]),
            Member::Bound(symbol)
                if !symbol.env.is_module()
                    && !symbol.bindings.iter().all(|binding| binding.is_import() || binding.is_definition()) =>
            {
                match (symbol.env.class(), symbol.bindings.as_slice()) {
                    (Some(_), [only]) if let Some(value) = only.value() => self.eval(value)?,
                    _ => self.opaque(&[]),
                }
            }
            member => return self.member_value(member),
        };
        self.frame_mut().variables.insert(name, value);
        Ok(value)
    }

    pub(super) fn bind(&mut self, name: &'s str, value: Id) {
        if self.is_shared(name) {
            self.frame_mut().variables.remove(name);
            self.globals.insert((self.frame().env.module, name.into()), (value, Some(self.era)));
        } else {
            self.frame_mut().variables.insert(name, value);
        }
    }

    /// Whether `global` or `nonlocal` lets other functions rebind the variable.
    fn is_shared(&self, name: &str) -> bool {
        let Some(function) = self.frame().function else {
            return false;
        };
        let source = self.project.module(function.module);
        source.outer_names().iter().any(|outer| outer == name)
            && source.source(function.def.span).lines().map(str::trim_start).any(|line| {
                (line.starts_with("global ") || line.starts_with("nonlocal "))
                    && occurrences(line, name).next().is_some()
            })
    }

    pub(super) fn member_value(&mut self, member: Member<'s>) -> Flow {
        let has_alternatives = member.clone().symbol().is_some_and(|symbol| {
            symbol.bindings.len() > 1 && symbol.bindings.iter().any(|binding| binding.value().is_some())
        });
        let definition = if has_alternatives { member.clone() } else { self.project.definition(member.clone()) };
        match definition {
            Member::Bound(symbol)
                if symbol.env.is_module() && !symbol.bindings.iter().all(|binding| binding.is_definition()) =>
            {
                self.global(symbol.module(), symbol.name)
            }
            _ => Ok(match self.project.value_of(member) {
                Value::External(path)
                    if let Some(&(_, kind)) = FROM_OUTSIDE.iter().find(|(known, _)| *known == path) =>
                {
                    self.make(Form::Outside, &path, &[], kind)
                }
                Value::Unknown | Value::Instance(_) => self.opaque(&[]),
                meaning => self.named(meaning),
            }),
        }
    }

    fn global(&mut self, module: ModuleId, name: &'s str) -> Flow {
        let key = (module, name.into());
        let known = self.globals.get(&key).copied();
        if let Some((value, _)) = known.filter(|(_, era)| era.is_none_or(|era| era == self.era)) {
            return Ok(value);
        }
        let writes = self.survey.global(self.project, module, name);
        let unknown = self.opaque(&[]);
        let value = match known {
            _ if writes.is_foreign => unknown,
            Some((value, _)) => self.worn(self.current(value), &writes),
            None => {
                // A definition that depends on itself finds this.
                self.globals.insert(key.clone(), (unknown, None));
                let value =
                    self.earlier(|run| run.within(Frame::new(Env::of_module(module)), |run| run.import(module, name)));
                let value = value.map_err(|_| Jump::Stop)?.map_or(unknown, |value| self.current(value));
                if self.touched.iter().any(|touched| touched == name) && self.kind(value) != Type::Unknown {
                    self.hand_over(value);
                }
                if matches!(self.kind(value), Type::Mapping | Type::Sequence) {
                    self.suppose(
                        value,
                        format!("nothing alters `{name}` under another name, or from outside the repository"),
                    );
                }
                self.worn(value, &writes)
            }
        };
        self.globals.insert(key, (value, writes.is_changeable().then_some(self.era)));
        Ok(value)
    }

    /// Runs the module's statements that bind, alter or check one name.
    fn import(&mut self, module: ModuleId, name: &'s str) -> Flow<Option<Id>> {
        let (source, scope) = (self.project.module(module), self.project.scope(module));
        let history = scope.history(name);
        let is_about_it = |stmt: &&Stmt| {
            let text = source.source(stmt.span);
            match &stmt.kind {
                _ if history.iter().any(|binding| stmt.span.contains(binding.span)) => true,
                StmtKind::Function(_) | StmtKind::Class(_) | StmtKind::Import(_) | StmtKind::ImportFrom { .. } => false,
                StmtKind::Assign { targets, .. } => {
                    targets.iter().any(|target| occurrences(source.source(target.span), name).next().is_some())
                }
                _ => !text.starts_with("if __name__") && occurrences(text, name).next().is_some(),
            }
        };
        let statements: Vec<_> = source.top_level().iter().filter(is_about_it).collect();
        // A star import further down may replace it, as local settings do.
        let is_replaced = scope.stars.iter().any(|star| history.first().is_some_and(|first| star.span > first.span));
        if is_replaced
            || history.iter().any(|binding| binding.is_import())
            || statements.iter().any(|stmt| stmt.span.range().len() > MAX_DEFINITION_BYTES)
        {
            return Ok(None);
        }
        for stmt in statements {
            self.statement(stmt)?;
        }
        Ok(self.frame().variables.get(name).copied())
    }
}
