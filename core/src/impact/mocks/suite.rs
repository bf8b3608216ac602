//! The tests that run under a patch, each with its fixtures, its helpers and all that they patch.

use std::rc::Rc;

use super::patches::{PatchCall, Patcher};
use super::reads::{Read, Route, slot_at};
use super::{Index, Patch};
use crate::files::path;
use crate::project::{ClassRef, Env, FunctionRef, ModuleId, Project, Role, Value, is_autouse, is_fixture};
use crate::python::{Expr, Name, Span, last_name};

/// How many tests are looked at for one patch, and how many fixtures and helpers for one test.
const MAX_TESTS: usize = 300;
const MAX_FUNCTIONS: usize = 100;
const SET_UPS: [&str; 9] = [
    "setUp",
    "asyncSetUp",
    "setUpClass",
    "setUpModule",
    "setup",
    "setup_method",
    "setup_class",
    "setup_function",
    "setup_module",
];
/// With these, a test may import the code anew while the patch is in force.
const REIMPORTS: [&str; 5] = ["reload(", "import_module(", "__import__(", "runpy", "sys.modules"];

pub struct Test<'s> {
    pub function: FunctionRef<'s>,
    /// The test, then its set-up, fixtures and helpers.
    pub parts: Vec<FunctionRef<'s>>,
    patches: Vec<(ModuleId, Span)>,
    /// The slots that it replaces, and whether the real function still runs behind each.
    slots: Vec<(Name, bool)>,
    has_computed_target: bool,
}

/// Where nothing is seen to use a patch, the function that holds it stands in for the test.
pub fn tests_under<'s>(project: &Project<'s>, index: &Index<'s>, patch: &Patch<'s>) -> Vec<Rc<Test<'s>>> {
    let alone = |host: FunctionRef<'s>| vec![Test::new(project, host, host.owner).into()];
    if let Some(test) = patch.host.filter(|&host| is_test(host)) {
        return alone(test);
    }
    let source = project.info(patch.module);
    let class = patch.host.and_then(|host| host.owner).or(patch.class);
    let shared_as = class.map(|class| &class.def.name).or(patch.host.map(|host| &host.def.name));
    let is_for_folder = source.short_name() == "conftest" && patch.host.is_some_and(is_autouse);
    let is_user = |&module: &ModuleId| {
        let is_below =
            || path::ancestors(&project.info(module).path).any(|folder| folder == path::parent(&source.path));
        module != patch.module
            && project.sources.role(module) == Role::Test
            && (shared_as.is_some_and(|name| project.module(module).mentions(name)) || (is_for_folder && is_below()))
    };
    let modules = std::iter::once(patch.module).chain(project.sources.layout.files().filter(is_user));
    let tests = modules.flat_map(|module| index.tests(project, module)).take(MAX_TESTS);
    let users: Vec<_> = tests.filter(|test| test.patches.contains(&(patch.module, patch.span))).collect();
    match patch.host {
        _ if !users.is_empty() => users,
        Some(host) => alone(host),
        None => index.tests(project, patch.module),
    }
}

pub fn is_test(function: FunctionRef) -> bool {
    function.def.name.starts_with("test") && !is_fixture(function)
}

impl<'s> Test<'s> {
    pub fn all_in(project: &Project<'s>, module: ModuleId) -> impl Iterator<Item = Self> {
        let methods = project
            .classes_in(module)
            .into_iter()
            .flat_map(|class| project.functions_of_class(class).into_iter().map(move |method| (method, Some(class))));
        let functions = project.functions_of_module(module).into_iter().map(|function| (function, None));
        functions.chain(methods).filter(|&(test, _)| is_test(test)).map(|(test, class)| Self::new(project, test, class))
    }

    /// `class` is the one that it is run for, which may have inherited it.
    fn new(project: &Project<'s>, function: FunctionRef<'s>, class: Option<ClassRef<'s>>) -> Self {
        let mut test = Self {
            function,
            parts: vec![function],
            patches: Vec::new(),
            slots: Vec::new(),
            has_computed_target: false,
        };
        let lineage: Vec<_> =
            class.into_iter().flat_map(|class| project.class(class).lineage().collect::<Vec<_>>()).collect();
        let module = class.map_or(function.module, |class| class.module);
        let around = lineage.iter().flat_map(|&class| project.functions_of_class(class));
        let set_ups =
            around.chain(project.functions_of_module(module)).filter(|found| SET_UPS.contains(&&*found.def.name));
        set_ups.chain(project.unasked_fixtures(function, class)).for_each(|part| test.add(project, part));
        for class in lineage {
            let env = project.env_at(class.module, class.def.span);
            class.def.decorators.iter().for_each(|decorator| test.note(project, &env, decorator));
        }
        for next in 0..MAX_FUNCTIONS {
            let Some(&part) = test.parts.get(next) else { break };
            for param in &part.def.params {
                let fixtures = project.fixtures_named(module, class, &param.name);
                fixtures
                    .into_iter()
                    .find(|&fixture| fixture != part)
                    .into_iter()
                    .for_each(|found| test.add(project, found));
            }
            let env = project.env_at(part.module, part.def.span);
            part.def.decorators.iter().for_each(|decorator| test.note(project, &env, decorator));
            project.walk_function(part, &mut |place| match place.expr {
                Some(expr) if place.is_target() && expr.as_attribute().is_some() => {
                    test.slots.extend(slot_at(project, place.env, expr).map(|slot| (slot, false)));
                }
                Some(expr) => test.note(project, place.env, expr),
                None => {}
            });
        }
        test
    }

    fn add(&mut self, project: &Project<'s>, part: FunctionRef<'s>) {
        if project.sources.role(part.module) == Role::Test && !self.parts.contains(&part) {
            self.parts.push(part);
        }
    }

    fn note(&mut self, project: &Project<'s>, env: &Env<'s>, expr: &'s Expr) {
        if expr.last_name().is_some()
            && let Value::Function(function) | Value::Method { function, .. } = project.eval(env, expr)
        {
            return self.add(project, function);
        }
        // A patcher may be kept in a variable of the module or the class.
        let (env, expr) = project.constant(env, expr);
        let Some(call) = PatchCall::of(project, &env, expr).filter(|call| call.patcher != Patcher::Dict) else {
            // A project's own wrapper, such as `self.patch(...)`.
            let callee = expr.as_call().and_then(|(callee, _)| callee.last_name()).unwrap_or_default();
            self.has_computed_target |= callee.contains("patch") || callee == "setattr";
            return;
        };
        self.patches.push((env.module, expr.span));
        let slots: Vec<_> = call.targets(project, &env).iter().map(|target| target.slot(project, &env)).collect();
        self.has_computed_target |= slots.is_empty() || slots.contains(&None);
        self.slots.extend(slots.into_iter().flatten().map(|slot| (slot, call.passes_through())));
    }

    pub fn says(&self, project: &Project<'s>, text: &str) -> bool {
        self.parts.iter().any(|part| project.module(part.module).source(part.def.span).contains(text))
    }

    /// Whether a mock stands in for what the slot holds, so that it never runs.
    pub fn blocks(&self, slot: &str) -> bool {
        self.slots.iter().any(|(patched, passes_through)| patched == slot && !passes_through)
    }

    /// Whether the test may keep this read from the real object by other means than `patch`.
    pub fn covers(&self, project: &Project<'s>, patch: &Patch<'s>, read: &Read<'s>) -> bool {
        let name = last_name(&read.slot);
        let says = |text: &str| self.says(project, text);
        let is_supplied = match read.route {
            Route::Declared => !name.is_empty() && says(&format!("{name}=")),
            Route::Kept => says(name),
            Route::Copied => says(&format!(".{name} =")) || says(&format!("{name}=")),
            Route::Global | Route::Member => false,
        };
        self.slots.iter().any(|(slot, _)| read.goes_through(slot) || read.owner_slot.as_ref() == Some(slot))
            || (self.has_computed_target && self.quotes_elsewhere(project, patch, name))
            || is_supplied
            || REIMPORTS.iter().any(|word| says(word))
            || self.imports_late(project, patch, read.module)
    }

    /// Whether a string other than the patch's own target ends with the name.
    fn quotes_elsewhere(&self, project: &Project<'s>, patch: &Patch<'s>, name: &str) -> bool {
        let quoted = |text: &str| ["\"", "'"].map(|quote| text.matches(&format!("{name}{quote}")).count()).iter().sum();
        let in_parts: usize =
            self.parts.iter().map(|part| quoted(project.module(part.module).source(part.def.span))).sum();
        let in_patch: usize = quoted(project.module(patch.module).source(patch.span));
        in_parts > in_patch
    }

    /// A module that is first imported while the patch is in force binds the mock.
    fn imports_late(&self, project: &Project<'s>, patch: &Patch<'s>, module: ModuleId) -> bool {
        let source = project.module(self.function.module);
        let mut imports = source.imports().iter().filter(|stmt| {
            project.imported_by_statement(self.function.module, stmt).iter().any(|found| found.module == Some(module))
        });
        let is_late = |span: Span| {
            let is_in_part = |part: &FunctionRef| part.module == self.function.module && part.def.span.contains(span);
            self.parts.iter().any(is_in_part) && (patch.host != Some(self.function) || span > patch.span)
        };
        imports.clone().all(|stmt| !project.env_at(self.function.module, stmt.span).is_module())
            && imports.any(|stmt| is_late(stmt.span))
    }
}
