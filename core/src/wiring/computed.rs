//! Imports whose target is worked out as the program runs. What they may load cannot be called unwired.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::graph::{Site, Use};
use super::survey::Survey;
use crate::files::path;
use crate::project::mentions::occurrences;
use crate::project::{Env, Form, Member, ModuleId, Place, Role, Value};
use crate::python::{Arg, Expr, ExprKind, Op, StringPart, argument, visit};
use crate::spelling::lists;

/// Calls that load a module by its name or path, or that list or load a package's modules.
pub const IMPORTERS: &str = "import_module __import__ import_string import_object import_from_string run_module \
    run_path spec_from_file_location SourceFileLoader load_source load_module iter_modules walk_packages find_modules \
    autodiscover_modules scan";
static IS_IMPORTER: LazyLock<FxHashSet<&str>> = LazyLock::new(|| IMPORTERS.split(' ').collect());
const TAKES_NAME: &str = "import_module __import__ import_string import_object import_from_string run_module";
/// Stands for the part of a name that is not known.
const HOLE: char = '*';
/// How many variables and nested expressions are followed.
const MAX_STEPS: u32 = 6;

impl<'s> Survey<'_, 's> {
    pub fn read_loader(&mut self, place: &Place<'_, 's>, callee: &'s Expr, args: &'s [Arg]) {
        let (project, env) = (self.project, place.env);
        let name = callee.last_name().unwrap_or_default();
        let site = Site::Python(env.module, place.span());
        let used = Use::new(self.module_user(env.module), site, "within reach of a computed import").doubtful();
        let mentions = |word| occurrences(project.module(env.module).text(), word).next().is_some();
        if !IS_IMPORTER.contains(name) || name == "scan" && !mentions("pyramid") && !mentions("venusian") {
            // One of the project's own loaders, or a library's, may be handed a package.
            if ["load", "discover", "import", "plugin", "register"].iter().any(|verb| name.contains(verb))
                && name != "autodiscover_tasks"
            {
                let packages = args.iter().flat_map(|arg| self.packages_in(env, &arg.value)).collect();
                self.link_contents(packages, &used);
            }
            return;
        }
        let pattern = match (name, argument(args, 0, "name")) {
            ("autodiscover_modules", Some(last)) => format!("{HOLE}.{}", self.pattern(env, last, MAX_STEPS)),
            (_, Some(first)) if lists(TAKES_NAME, name) => {
                self.absolute_pattern(env, first, argument(args, 1, "package"))
            }
            _ => HOLE.to_string(),
        };
        // All but Python's own importers also take the name of an object in a module.
        let may_name_object = name.starts_with("import_") && name != "import_module";
        let Some((start, rest)) = pattern.split_once(HOLE) else {
            return self.read_command(&pattern, &Use::new(used.user, used.site, "imported by name"));
        };
        let end = rest.rsplit(HOLE).next().unwrap_or_default();
        let end = end.rsplit_once(['.', ':']).filter(|_| may_name_object).map_or(end, |(module, _)| module);
        if start.len() > 1 || end.len() > 1 {
            let fits = |name: &str| {
                name.starts_with(start) && name.ends_with(end)
                    || may_name_object && matches!(start.strip_prefix(name), Some("." | ":"))
            };
            let found: Vec<_> =
                project.sources.layout.files().filter(|&module| fits(&project.info(module).name)).collect();
            if !found.is_empty() || start.len() > 1 {
                return self.link_loaded(found, &used);
            }
        }
        let listed: Vec<_> = args.iter().flat_map(|arg| self.packages_in(env, &arg.value)).collect();
        if !listed.is_empty() {
            return self.link_contents(listed, &used);
        }
        self.link_open_ended(env.module, &used);
    }

    /// With nothing to go by, it may load from its own package, or from another folder that its file names.
    fn link_open_ended(&mut self, loader: ModuleId, used: &Use) {
        let (project, layout) = (self.project, &self.project.sources.layout);
        let text = project.module(loader).text();
        let is_named = |&folder: &ModuleId| {
            let (info, name) = (project.info(folder), project.info(folder).short_name());
            info.form != Form::File
                && path::relative_to(&project.info(loader).path, &info.location).is_none()
                && project.module(loader).may_mention(name)
                && occurrences(text, name).any(|at| {
                    let rest = &text[at + name.len()..];
                    rest.starts_with(['"', '\'', '/']) || rest.starts_with(".__")
                })
        };
        if project.sources.role(loader) == Role::Script && project.info(loader).short_name() != "__main__" {
            return;
        }
        self.link_contents(layout.all().filter(is_named).collect(), used);
        self.link_folder(path::parent(&project.info(loader).path), used);
    }

    fn link_contents(&mut self, packages: Vec<ModuleId>, used: &Use) {
        packages.into_iter().for_each(|package| self.link_folder(&self.project.info(package).location, used));
    }

    fn link_folder(&mut self, folder: &str, used: &Use) {
        let sources = self.project.sources;
        let inside =
            sources.tree.starting_with(&path::join(folder, "")).iter().filter_map(|file| sources.layout.at_path(file));
        self.link_loaded(inside.collect(), used);
    }

    fn link_loaded(&mut self, modules: Vec<ModuleId>, used: &Use) {
        for module in modules {
            self.graph.link_module(module, used);
            self.graph.link_public_names(module, used);
        }
    }

    /// The packages that an argument names, as `plugins`, `plugins.__path__` or `"shop.plugins"` do.
    fn packages_in(&self, env: &Env<'s>, argument: &'s Expr) -> Vec<ModuleId> {
        let project = self.project;
        let mut found = Vec::new();
        visit::expressions(argument, &mut |expr| {
            if let Some((package, "__path__" | "__file__")) = expr.as_attribute() {
                found.extend(self.module_of(env, package));
            }
        });
        found.extend(self.module_of(env, argument));
        if let Some(name) = project.string(env, argument) {
            found.extend(self.modules_ending_with(&name.split(['.', '/']).collect::<Vec<_>>()));
        }
        found
    }

    fn module_of(&self, env: &Env<'s>, expr: &'s Expr) -> Option<ModuleId> {
        match self.project.eval(env, expr) {
            Value::Module(module) => Some(module),
            _ => None,
        }
    }

    fn absolute_pattern(&self, env: &Env<'s>, name: &'s Expr, package: Option<&'s Expr>) -> String {
        let pattern = self.pattern(env, name, MAX_STEPS);
        let relative = pattern.trim_start_matches('.');
        let Some(package) = package.filter(|_| relative.len() < pattern.len()) else { return pattern };
        let package = self.pattern(env, package, MAX_STEPS);
        let base = package.rsplitn(pattern.len() - relative.len(), '.').last().unwrap_or_default();
        format!("{base}.{relative}")
    }

    /// The string that `expr` builds, with a hole for each part that is not constant.
    fn pattern(&self, env: &Env<'s>, expr: &'s Expr, steps: u32) -> String {
        let project = self.project;
        let (env, expr) = project.constant(env, expr);
        if let Some(text) = project.string(&env, expr) {
            return text;
        }
        let part = |expr| if steps == 0 { HOLE.to_string() } else { self.pattern(&env, expr, steps - 1) };
        let with_holes = |template: String, opening: char, closing: &[char]| {
            let mut pieces = template.split(opening);
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |text, piece| format!("{text}{HOLE}{}", piece.split_once(closing).unwrap_or_default().1))
        };
        match &expr.kind {
            ExprKind::Name(name) if name == "__package__" => match project.import_module(env.module, 1, "") {
                Member::Module(package) => project.info(package).name.to_string(),
                _ => HOLE.to_string(),
            },
            ExprKind::Formatted { parts, .. } => parts
                .iter()
                .map(|piece| match piece {
                    StringPart::Text(text) => text.clone(),
                    StringPart::Value(value) => part(value),
                    StringPart::Format(_) => String::new(),
                })
                .collect(),
            ExprKind::Binary { first, rest } if rest[0].0 == Op::Mod => with_holes(part(first), '%', &['s', 'd']),
            ExprKind::Binary { first, rest } if rest[0].0 == Op::Add => {
                rest.iter().fold(part(first), |text, (_, next)| text + &part(next))
            }
            ExprKind::Call { callee, .. } => match callee.as_attribute() {
                Some((template, "format")) => with_holes(part(template), '{', &['}']),
                _ => HOLE.to_string(),
            },
            _ => HOLE.to_string(),
        }
    }
}
