//! Modules that run without being imported: programs, and the files that frameworks and tools look for.

use super::graph::Level;
use crate::files::path;
use crate::project::mentions::{assigns, contains};
use crate::project::{BindingKind, Condition, Form, ModuleId, Project, Role, for_each_conditional_block};
use crate::python::{Function, Stmt, StmtKind, is_dunder, is_identifier};
use crate::spelling::lists;

/// Found in each installed app by Django, or by a popular extension of it.
const DJANGO_MODULES: &str = "models admin apps search_indexes wagtail_hooks cms_apps cms_menus cms_plugins \
    cms_toolbars translation documents dynamic_preferences_registry";
const TOOL_MODULES: &str = "wsgi asgi passenger_wsgi celeryconfig sitecustomize usercustomize locustfile conanfile \
    pavement toxfile pdm_build";
const TOOL_FOLDERS: &str = "migrations templatetags dags spiders custom_components settings";
/// What hosting platforms and `flask run` start when they are told nothing.
const DEFAULT_PROGRAMS: &str = "main app application lambda_function function_app streamlit_app";
const ENVIRONMENTS: &str = "dev development prod production stage staging local test testing default";
const APPLICATION_CLASSES: &str = "Flask Quart FastAPI Starlette Litestar Sanic Bottle Chalice Celery Dash DAG";
const FOREIGN_FOLDERS: &str = "vendor vendored vendors third_party thirdparty extern external generated \
    testdata test_data fixtures templates static resources";
const TEST_LIBRARIES: &str = "pytest _pytest unittest mock hypothesis factory";
const TEST_WORDS: &str = "test tests testing testutil testutils testcase testcases fake fakes mock mocks";

pub const STARTED: &str = "run as a program";

/// Why a module needs no importer.
pub struct Root {
    pub how: &'static str,
    pub level: Level,
}

pub fn root(project: &Project, module: ModuleId) -> Option<Root> {
    let info = project.info(module);
    let (how, level) = if matches!(path::file_name(&info.path), "__main__.py" | "manage.py") {
        (STARTED, Level::Product)
    } else if project.sources.role(module) == Role::Script {
        ("a script", Level::Outside)
    } else if is_foreign(project, module) {
        ("vendored, generated or data", Level::Outside)
    } else if is_read_by_tool(project, module) || is_discovered(project, module) {
        ("found by a framework or tool", Level::Product)
    } else if is_program(project, module) {
        (STARTED, Level::Product)
    } else if !is_importable(project, module) {
        ("not importable by its name", Level::Outside)
    } else {
        return None;
    };
    Some(Root { how, level })
}

/// A tool loads the file and takes from it whatever names it knows.
pub fn is_read_by_tool(project: &Project, module: ModuleId) -> bool {
    let (info, text) = (project.info(module), project.module(module).text());
    let (name, folder) = (path::file_name(&info.location), path::parent(&info.location));
    let is_django_settings = || name.contains("settings") && has_file_above(project, module, "manage.py");
    lists(TOOL_MODULES, name)
        || is_dunder(name) && name != "__main__"
        || name.starts_with("gunicorn")
        || name.starts_with("jupyter_") && name.ends_with("_config")
        || is_django_settings()
        || in_folder(&info.path, TOOL_FOLDERS) && is_tool_folder(project, module)
        || folder.ends_with("management/commands") && !name.starts_with('_')
        || lists(ENVIRONMENTS, name) && lists("config configs conf environments", path::file_name(folder))
        || name == "formats" && in_folder(&info.path, "locale formats")
        || contains(text, "def load_ipython_extension(")
        || name == "env" && contains(text, "alembic")
        || name == "conf" && (assigns(text, "extensions") || assigns(text, "project"))
        || contains(text, "down_revision") && assigns(text, "revision") | contains(text, "revision:")
}

/// A `settings` folder may as well be a feature, with views and forms of its own.
fn is_tool_folder(project: &Project, module: ModuleId) -> bool {
    !in_folder(&project.info(module).path, "settings") || project.classes_in(module).is_empty()
}

/// A framework imports it for what it registers.
fn is_discovered(project: &Project, module: ModuleId) -> bool {
    let (info, text) = (project.info(module), project.module(module).text());
    let beside = |name| project.sources.tree.contains(&path::join(path::parent(&info.location), name));
    match info.short_name() {
        "tasks" => info.form == Form::Package || contains(text, "task"),
        "celery" => true,
        name => {
            lists(DJANGO_MODULES, name)
                && (contains(text, "django") || beside("apps.py") || has_file_above(project, module, "manage.py"))
        }
    }
}

fn is_program(project: &Project, module: ModuleId) -> bool {
    let (info, source) = (project.info(module), project.module(module));
    let is_loose =
        info.form == Form::File && !project.sources.tree.contains(&path::join(path::parent(&info.path), "__init__.py"));
    let is_own = |name: &str| project.scope(module).history(name).iter().any(|binding| binding.function().is_some());
    let starts_work = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Expr(expr) => expr.as_call().is_some_and(|(callee, _)| {
            is_loose && !info.name.contains('.')
                || callee.as_name().is_some_and(|name| name == "print" || lists("main run cli", name) && is_own(name))
                || matches!(callee.last_name(), Some("run" | "exit" | "mainloop" | "run_forever" | "serve_forever"))
        }),
        StmtKind::Assign { value: Some(value), .. } => {
            value.as_call().and_then(|(callee, _)| callee.last_name()).is_some_and(|name| {
                lists(APPLICATION_CLASSES, name) || lists("create_app make_app parse_args Mangum", name)
            })
        }
        StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::With { .. } => is_loose,
        StmtKind::Function(def) => is_cloud_handler(def) || lists("create_app make_app", &def.name),
        StmtKind::Import(aliases) => {
            aliases.iter().any(|alias| alias.name == "streamlit") && in_folder(&info.path, "pages")
        }
        _ => false,
    };
    is_loose && lists(DEFAULT_PROGRAMS, info.short_name())
        || runs_as_main(project, module)
        || source.top_level().iter().any(starts_work)
}

/// It has a shebang, or asks whether it is `__main__`.
pub fn runs_as_main(project: &Project, module: ModuleId) -> bool {
    let source = project.module(module);
    let is_guard = |stmt: &Stmt| {
        let mut is_guard = false;
        for_each_conditional_block(stmt, &mut |_, when| is_guard |= when == Condition::Main);
        is_guard
            || matches!(&stmt.kind, StmtKind::If { branches, .. } if source.source(branches[0].test.span).contains("__main__"))
    };
    source.text().starts_with("#!") || source.mentions("__main__") && source.top_level().iter().any(is_guard)
}

pub fn is_cloud_handler(def: &Function) -> bool {
    let names: Vec<&str> = def.params.iter().map(|param| param.name.trim_start_matches('_')).collect();
    def.name == "lambda_handler" || !def.name.starts_with('_') && names == ["event", "context"]
}

fn is_importable(project: &Project, module: ModuleId) -> bool {
    let name = &project.info(module).name;
    name.split('.').all(is_identifier) && project.sources.layout.named(name).contains(&module)
}

/// Code that the project holds but did not write, or does not run.
pub fn is_foreign(project: &Project, module: ModuleId) -> bool {
    let (info, text) = (project.info(module), project.module(module).text());
    let header = text.lines().take(5).filter(|line| line.starts_with(['#', '"'])).collect::<String>().to_lowercase();
    let is_foreign_folder = |folder: &str| match path::file_name(folder).trim_start_matches('_') {
        // These are also common names for packages of ordinary code.
        "resources" | "external" | "templates" | "fixtures" | "vendors" => {
            !project.sources.tree.contains(&path::join(folder, "__init__.py"))
        }
        name => lists(FOREIGN_FOLDERS, name),
    };
    path::ancestors(&info.path).any(is_foreign_folder)
        || ["_pb2", "_pb2_grpc"].iter().any(|ending| info.name.ends_with(ending))
        || info.short_name() == "_version"
        || ["do not edit", "@generated", "generated by"].iter().any(|mark| header.contains(mark))
}

/// Factories, fakes and fixtures that live beside the product.
pub fn is_test_support(project: &Project, module: ModuleId) -> bool {
    let is_for_tests = |stmt: &Stmt| {
        let is_library =
            |name: &str| name == "django.test" || lists(TEST_LIBRARIES, name.split('.').next().unwrap_or(name));
        match &stmt.kind {
            StmtKind::Import(aliases) => aliases.iter().any(|alias| is_library(&alias.name)),
            StmtKind::ImportFrom { level: 0, module, .. } => is_library(module),
            StmtKind::Function(def) => def.name.starts_with("pytest_"),
            _ => false,
        }
    };
    project.info(module).name.split('.').any(|part| is_named_for_tests(part) || part == "fixtures")
        || project.module(module).top_level().iter().any(is_for_tests)
}

pub fn is_named_for_tests(name: &str) -> bool {
    let is_double = |prefix| {
        name.trim_start_matches('_').strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase))
    };
    name.split('_').any(|word| lists(TEST_WORDS, word)) || ["Fake", "Mock", "Test"].into_iter().any(is_double)
}

/// It defines nothing, as an empty `__init__.py` or a template's placeholder does.
pub fn is_hollow(project: &Project, module: ModuleId) -> bool {
    let scope = project.scope(module);
    let is_filler = |name: &str| {
        let is_variable = |kind| matches!(kind, BindingKind::Variable { .. });
        scope.history(name).iter().all(|binding| binding.is_import() || is_dunder(name) && is_variable(binding.kind))
    };
    scope.names().all(is_filler)
}

fn in_folder(file: &str, names: &str) -> bool {
    path::ancestors(file).any(|folder| lists(names, path::file_name(folder)))
}

fn has_file_above(project: &Project, module: ModuleId, name: &str) -> bool {
    path::ancestors(&project.info(module).path).any(|folder| project.sources.tree.contains(&path::join(folder, name)))
}
