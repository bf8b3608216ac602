//! The definitions that a name may stand for.

use crate::api::Object;
use crate::project::{ClassRef, Member, ModuleId, Project, Typed, Value};
use crate::python::{Name, last_name};

/// A definition in the project. Two are the same if their modules and paths are.
pub struct Target<'s> {
    pub module: ModuleId,
    pub path: Name,
    pub member: Member<'s>,
}

impl<'s> Target<'s> {
    /// Follows imports and aliases. A local variable is no target.
    pub fn of(project: &Project<'s>, member: Member<'s>) -> Option<Self> {
        let member = project.definition(member);
        let (module, path) = match Object::of(project, member.clone()) {
            Object::Module(module) => (module, project.info(module).name.clone()),
            Object::Class(class) => (class.module, project.class_path(class)),
            Object::Function { variants, .. } => (variants[0].module, project.function_path(variants[0])),
            Object::Property { symbol, .. } | Object::Variable(symbol) => {
                (symbol.env.is_module() || symbol.env.class().is_some()).then_some(())?;
                (symbol.module(), project.symbol_path(&symbol))
            }
            Object::External(_) | Object::Unknown => return None,
        };
        Some(Self { module, path, member })
    }

    pub fn is(&self, other: &Self) -> bool {
        self.module == other.module && self.path == other.path
    }

    pub fn name(&self) -> &str {
        last_name(&self.path)
    }

    pub fn owner(&self) -> Option<ClassRef<'s>> {
        self.member.clone().symbol()?.env.class()
    }

    /// Several projects of one repository may each have the same path.
    pub fn full_name(&self, project: &Project) -> String {
        format!("{} ({})", self.path, project.info(self.module).path)
    }
}

/// A path that can be imported wins over those that merely end like it.
pub fn named<'s>(project: &Project<'s>, name: &str) -> Vec<Target<'s>> {
    let layout = &project.sources.layout;
    let prefixes = std::iter::successors(Some(name), |prefix| Some(prefix.rsplit_once('.')?.0));
    let starts = prefixes.flat_map(|prefix| layout.named(prefix).iter().map(move |&module| (module, prefix.len())));
    let mut found: Vec<_> =
        starts.filter_map(|(module, length)| follow(project, Member::Module(module), &name[length..])).collect();
    if found.is_empty() {
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        found.extend(definitions(project, first).into_iter().filter_map(|start| follow(project, start, rest)));
    }
    found.sort_by(|one, other| (&one.path, one.module).cmp(&(&other.path, other.module)));
    found.dedup_by(|one, other| one.is(other));
    found
}

fn follow<'s>(project: &Project<'s>, start: Member<'s>, rest: &str) -> Option<Target<'s>> {
    let end = rest.split('.').skip(1).try_fold(start, |member, name| match Object::of(project, member) {
        Object::Module(module) => match project.module_member(module, name) {
            found if found.exists() => Some(found),
            _ => project.sources.layout.submodule(module, name).map(Member::Module),
        },
        Object::Class(class) => Some(project.attribute(&Value::Instance(Typed::exact(class)), name)),
        _ => None,
    });
    Target::of(project, end?)
}

/// Every module, module-level name and member of a class that is called `name`.
fn definitions<'s>(project: &Project<'s>, name: &str) -> Vec<Member<'s>> {
    let layout = &project.sources.layout;
    let mut found: Vec<_> =
        layout.files().filter(|&id| layout.info(id).short_name() == name).map(Member::Module).collect();
    for module in project.mentioning(name) {
        if project.scope(module).history(name).iter().any(|binding| !binding.is_import()) {
            found.push(project.module_member(module, name));
        }
        let member = |class| project.class(class).own(name).or_else(|| project.assigned(class, name));
        found.extend(project.classes_in(module).into_iter().filter_map(member).map(Member::Bound));
    }
    found
}
