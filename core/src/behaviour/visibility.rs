//! Whether a definition can be reached in ways that no call shows.

use super::functions::marker;
use super::rules::constant_change;
use super::{Differ, Found};
use crate::change::{Unit, UnitKind};
use crate::files::kinds::{Kind, kind_of};
use crate::project::mentions::occurrences;
use crate::project::{ClassRef, FunctionRef, Project, Role, known};
use crate::python::{is_dunder, last_name, visit};
use crate::spelling::lists;

/// Those nearest the top come first.
const MAX_SETTINGS_FILES: usize = 500;
const INTROSPECTORS: [&str; 7] =
    ["Depends(", "Security(", "Provide(", "typer.run(", "validate_call(", "get_type_hints(", "signature("];
const NAMED_BY_BASE: &str =
    "Model AbstractUser AbstractBaseUser SQLModel Document Migration BaseCommand AppCommand LabelCommand";

impl<'s> Differ<'_, 's> {
    /// The names that left `__all__` although the module still has them. One that went too is judged as a definition.
    pub(super) fn unlisted(&self, old: &Unit<'s>, new: &Unit<'s>) -> Vec<Found> {
        let (before, after) = (&self.comparison.before, &self.comparison.after);
        let (Some(was), Some(is)) = (before.exports(old.module()), after.exports(new.module())) else {
            return Vec::new();
        };
        let has_stayed = |name: &str| {
            after.global(new.module(), name, u32::MAX).exists() || !before.global(old.module(), name, u32::MAX).exists()
        };
        let mut names: Vec<_> = was.names.keys().filter(|name| !is.lists(name) && has_stayed(name)).collect();
        names.sort_unstable();
        let [was, is] = [(before, old), (after, new)].map(|(project, unit)| {
            project.scope(unit.module()).history("__all__").first().map(|binding| marker(unit, binding.statement))
        });
        let report = |name| {
            Found::new(&constant_change::RULE, format!("`{name}` is no longer in `__all__`"), was.as_ref(), is.as_ref())
        };
        names.into_iter().map(report).collect()
    }

    /// Whether code that we cannot resolve may still ask for a definition by the name that it had.
    pub(super) fn is_still_named(&self, old: &Unit<'s>) -> bool {
        let after = &self.comparison.after;
        let names_it = |module| {
            let text = after.module(module).text();
            let is_member =
                |before: &str| old.env.class().is_some() && (before.ends_with('.') || before.ends_with("def "));
            occurrences(text, old.name).any(|at| {
                is_member(&text[..at])
                    || (text[at + old.name.len()..].starts_with(['"', '\''])
                        && text[..at].ends_with(['"', '\'', '.', ':']))
            })
        };
        // A search and replace may have renamed calls of a dictionary's or a string's own method too.
        let is_common = old.env.class().is_some()
            && ["dict", "list", "set", "str"]
                .iter()
                .any(|class| known::class_has(&format!("builtins.{class}"), old.name) == Some(true));
        is_common
            || self.is_path_still_named(old)
            || !matches!(old.kind, UnitKind::Module)
                && !self.is_aliased(old)
                && after.mentioning(old.name).any(names_it)
    }

    /// Whether a setting, a launcher or a string has the dotted path that a definition or a module no longer answers to.
    pub(super) fn is_path_still_named(&self, old: &Unit<'s>) -> bool {
        let (after, module) = (&self.comparison.after, &self.comparison.before.info(old.module()).name);
        let inner = old.path.strip_prefix(module.as_str()).unwrap_or_default().trim_start_matches('.');
        let spellings = match old.kind {
            UnitKind::Module if !after.sources.layout.named(module).is_empty() || !module.contains('.') => {
                return false;
            }
            UnitKind::Module => [module.to_string(), self.comparison.before.info(old.module()).path.clone()],
            _ if self.is_aliased(old) || self.is_still_inherited(old) => return false,
            _ => [old.path.to_string(), format!("{module}:{inner}")],
        };
        let has_it = |text: &str, is_code: bool| {
            spellings.iter().any(|spelling| {
                occurrences(text, spelling).any(|at| {
                    let (before, rest) = (&text[..at], &text[at + spelling.len()..]);
                    // An import is for `broken-import`, and prose looks nothing up.
                    let is_a_value = before.ends_with(['"', '\'', '=', '/'])
                        || ["-m ", "= "].iter().any(|lead| before.ends_with(lead));
                    !before.ends_with('.') && !rest.starts_with(['.', ':']) && (is_a_value || !is_code)
                })
            })
        };
        let is_in_product = |other| after.sources.role(other) != Role::Test && has_it(after.module(other).text(), true);
        self.settings().iter().any(|text| has_it(text, false))
            || after.mentioning(last_name(&old.path)).any(is_in_product)
    }

    fn is_aliased(&self, old: &Unit<'s>) -> bool {
        let module = self.comparison.counterpart(&self.comparison.before, old.module());
        module.is_some_and(|module| {
            old.env.is_module() && self.comparison.after.global(module, old.name, u32::MAX).exists()
        })
    }

    fn is_still_inherited(&self, old: &Unit<'s>) -> bool {
        let (after, Some(class)) = (&self.comparison.after, old.env.class()) else { return false };
        let module = self.comparison.counterpart(&self.comparison.before, class.module);
        let owner = module.map(|module| after.value_of(after.global(module, &class.def.name, u32::MAX)));
        owner.is_some_and(|owner| after.attribute(&owner, old.name).exists())
    }

    fn settings(&self) -> &[String] {
        self.settings.get_or_init(|| {
            let tree = &self.comparison.after.sources.tree;
            let mut files: Vec<_> = tree
                .paths()
                .iter()
                .filter(|file| kind_of(file).is_some_and(|kind| kind == Kind::Settings || file.ends_with(".json")))
                .collect();
            files.sort_by_key(|file| file.matches('/').count());
            files.into_iter().take(MAX_SETTINGS_FILES).filter_map(|file| tree.read_text(file).ok()).collect()
        })
    }
}

/// Whether something reads the function's parameters and annotations, as FastAPI does those of a dependency.
pub fn is_introspected<'s>(project: &Project<'s>, function: FunctionRef<'s>) -> bool {
    let name = match function.owner {
        Some(class) if matches!(function.def.name.as_str(), "__init__" | "__call__") => &class.def.name,
        _ => &function.def.name,
    };
    let is_handed_over = |module| {
        let text = project.module(module).text();
        occurrences(text, name).any(|at| {
            let owner = text[..at].trim_end_matches(|c: char| c.is_alphanumeric() || "_.".contains(c)).trim_end();
            INTROSPECTORS.iter().any(|call| owner.trim_end_matches("dependency=").ends_with(call))
                || text[at + name.len()..].trim_start_matches([',', ' ', '=']).starts_with("Depends()")
        })
    };
    let mut has_marker = false;
    for annotation in function.def.params.iter().flat_map(|param| &param.annotation) {
        visit::expressions(annotation, &mut |part| {
            has_marker |= matches!(part.without_call().last_name(), Some("Depends" | "Security"))
        });
    }
    has_marker || project.mentioning(name).any(is_handed_over)
}

/// Whether a framework takes a command's, a table's or a migration's identity from the class's name or place.
fn is_named_for_framework<'s>(project: &Project<'s>, class: ClassRef<'s>) -> bool {
    project.class(class).externals().any(|base| lists(NAMED_BY_BASE, last_name(base)))
}

/// Whether the class's variables are fields or members, which count by their names, order and annotations.
pub fn has_fields<'s>(project: &Project<'s>, class: ClassRef<'s>) -> bool {
    let info = project.class(class);
    !class.def.decorators.is_empty()
        || info.has_foreign_base()
        || info.is_enum()
        || project.has_metaclass(class)
        || info.externals().any(|base| matches!(base, "typing.NamedTuple" | "typing.TypedDict" | "pydantic.BaseModel"))
}

/// Whether Python, a base class, a decorator or a dispatcher may pick a definition up without any code naming it.
pub fn is_found_by_name<'s>(project: &Project<'s>, unit: &Unit<'s>) -> bool {
    let is_registered = match unit.kind {
        UnitKind::Function(function) => project.traits(function).is_opaque,
        UnitKind::Class(class) => {
            project.class(class).style.has_unknown_decorator
                || project.has_metaclass(class)
                || is_named_for_framework(project, class)
        }
        UnitKind::Variable(_) => {
            unit.env.class().is_some_and(|class| has_fields(project, class)) && !unit.name.starts_with('_')
        }
        UnitKind::Module => return false,
    };
    let is_dispatched = |class: ClassRef<'s>| {
        let info = project.class(class);
        let has_base_for_it = info.has_foreign_base() || project.inherited(&info.ancestors[1..], unit.name).exists();
        let builds_names =
            || info.lineage().any(|class| project.module(class.module).source(class.def.span).contains("getattr(self"));
        (has_base_for_it && !unit.name.starts_with('_'))
            || project.inherited(&info.ancestors[1..], unit.name).exists()
            || (!unit.name.starts_with('_') && builds_names())
    };
    let is_setting = matches!(unit.kind, UnitKind::Variable(_))
        && ["settings", "conf", "config", "conftest"]
            .iter()
            .any(|name| project.info(unit.module()).name.split('.').any(|part| part == *name))
        && project.mentioning(unit.name).nth(1).is_none()
        && occurrences(project.module(unit.module()).text(), unit.name).nth(1).is_none();
    is_dunder(unit.name) || is_registered || is_setting || unit.env.class().is_some_and(is_dispatched)
}
