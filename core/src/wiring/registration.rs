//! Definitions that are found without their name being written: by a decorator, a base class or reflection.

use std::cell::OnceCell;

use super::conventions;
use super::graph::Definition;
use crate::project::{Ancestor, BindingKind, ClassRef, Env, FunctionRef, ModuleId, Place, Project, Role, Value, known};
use crate::python::{Expr, StmtKind, last_name};
use crate::spelling::lists;

/// Functions that a tool looks up in whatever module it is pointed at.
const HOOKS: &str = "setup teardown includeme create_app make_app load_tests load_ipython_extension \
    unload_ipython_extension _jupyter_server_extension_points _jupyter_server_extension_paths \
    _jupyter_labextension_paths _jupyter_nbextension_paths _load_jupyter_server_extension";
/// Outside the standard library, these decorators only wrap.
const WRAPPERS: &str = "login_required permission_required user_passes_test staff_member_required csrf_exempt \
    require_GET require_POST require_safe require_http_methods never_cache cache_page api_view atomic retry cached \
    define frozen dataclass";
/// With any of these, a module may reach its own names by computing them.
const MODULE_REFLECTION: [&str; 8] = [
    "globals()",
    "vars()",
    "modules[__name__]",
    "modules.get(__name__",
    "import_module(__name__)",
    "eval(",
    "exec(",
    "Fire()",
];
const CLASS_REFLECTION: [&str; 6] = ["getattr(", "dir(", "vars(", "getmembers", "__dict__", "methodcaller"];

pub struct Registration<'p, 's> {
    project: &'p Project<'s>,
    lists_subclasses: OnceCell<bool>,
}

impl<'p, 's> Registration<'p, 's> {
    pub fn new(project: &'p Project<'s>) -> Self {
        Self { project, lists_subclasses: OnceCell::new() }
    }

    /// Whether running the module may be enough to put the definition to use.
    pub fn may_register(&self, module: ModuleId, definition: Definition<'s>) -> bool {
        let project = self.project;
        let env = project.env_at(module, definition.span);
        let registers = |decorators: &'s [Expr]| decorators.iter().any(|decorator| !self.only_wraps(&env, decorator));
        let is_found = match (definition.kind, definition.owner) {
            (BindingKind::Function(def), Some(class)) => return registers(&def.decorators) || !self.is_closed(class),
            (BindingKind::Function(def), None) => {
                lists(HOOKS, &def.name)
                    || def.name.starts_with("pytest_")
                    || conventions::is_cloud_handler(def)
                    || registers(&def.decorators)
            }
            (BindingKind::Class(def), _) => {
                registers(&def.decorators) || self.has_watchful_base(ClassRef { module, def })
            }
            _ => false,
        };
        is_found
            || MODULE_REFLECTION.iter().any(|call| uses(project.module(module).text(), call))
            || !definition.name.starts_with('_') && conventions::is_read_by_tool(project, module)
    }

    fn only_wraps(&self, env: &Env<'s>, decorator: &'s Expr) -> bool {
        match self.project.eval(env, decorator.without_call()) {
            Value::External(path) => {
                let name = last_name(&path);
                lists(WRAPPERS, name) || is_standard(&path) && !name.starts_with("register")
            }
            Value::Function(function) => !self.keeps_argument(function, decorator.as_call().is_some()),
            _ => false,
        }
    }

    /// Whether one of the project's decorators does more with a function, or its wrapper, than call and return it.
    fn keeps_argument(&self, decorator: FunctionRef<'s>, is_factory: bool) -> bool {
        let first_parameter = |def: &'s crate::python::Function| def.params.first().map(|param| param.name.as_str());
        let mut functions: Vec<&str> = first_parameter(decorator.def).filter(|_| !is_factory).into_iter().collect();
        let (mut keeps, mut wraps) = (!decorator.def.decorators.is_empty(), false);
        self.project.walk_function(decorator, &mut |place| match (place.expr, &place.stmt.kind) {
            (None, StmtKind::Function(def)) => {
                let is_outermost = place.env.function() == Some(decorator);
                functions.push(&def.name);
                functions.extend(first_parameter(def).filter(|_| is_factory && is_outermost));
                wraps |= !(is_factory && is_outermost);
                keeps |= def.decorators.iter().any(|inner| inner.without_call().last_name() != Some("wraps"));
            }
            (Some(expr), _) if expr.as_name().is_some_and(|name| functions.contains(&name)) => {
                keeps |= !is_passing_use(place, expr)
            }
            _ => {}
        });
        keeps || !wraps
    }

    /// A base that may keep a list of its subclasses, as those of ORMs and plug-in systems do.
    fn has_watchful_base(&self, class: ClassRef<'s>) -> bool {
        let project = self.project;
        let lists_subclasses = || {
            *self.lists_subclasses.get_or_init(|| {
                project.mentioning("__subclasses__").any(|module| project.sources.role(module) != Role::Test)
            })
        };
        project.has_metaclass(class)
            || project.class(class).ancestors[1..].iter().any(|ancestor| match ancestor {
                Ancestor::Class(base) => {
                    let base = project.class(*base);
                    base.own("__init_subclass__").is_some() || base.style.has_unknown_decorator || lists_subclasses()
                }
                Ancestor::External(path) => {
                    path.starts_with("unittest.") || !is_standard(path) && !path.starts_with("pydantic")
                }
                _ => true,
            })
    }

    /// Whether all code that could call a private method is in sight, and calls methods by name.
    fn is_closed(&self, class: ClassRef<'s>) -> bool {
        let (project, info) = (self.project, self.project.class(class));
        let reflects =
            |class: ClassRef| CLASS_REFLECTION.iter().any(|call| uses(project.module(class.module).text(), call));
        let is_plain = |ancestor: &Ancestor<'s>| match ancestor {
            Ancestor::Class(base) => !reflects(*base),
            Ancestor::External(path) => lists("builtins.object abc.ABC typing.Generic", path),
            _ => false,
        };
        info.ancestors.iter().all(is_plain)
            && !info.style.has_unknown_decorator
            && !project.has_metaclass(class)
            && !class.def.name.ends_with("Mixin")
            && !project.is_subclassed(class)
    }
}

fn is_passing_use(place: &Place, function: &Expr) -> bool {
    match place.parent_expr() {
        None => matches!(place.stmt.kind, StmtKind::Return(_)),
        Some(parent) => match parent.as_call() {
            Some((callee, _)) => {
                std::ptr::eq(callee, function) || matches!(callee.last_name(), Some("wraps" | "update_wrapper"))
            }
            None => parent.as_attribute().is_some_and(|(_, name)| matches!(name, "__name__" | "__qualname__")),
        },
    }
}

fn is_standard(path: &str) -> bool {
    known::is_stdlib_module(path.split('.').next().unwrap_or_default())
}

/// Tells `eval(` from `literal_eval(`.
fn uses(text: &str, call: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), call)
        .any(|at| !text[..at].bytes().next_back().is_some_and(crate::python::in_word))
}
