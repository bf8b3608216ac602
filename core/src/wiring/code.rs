//! The uses that one Python file makes: imports, names, attributes and strings.

use super::graph::{Level, Site, Use, User};
use super::survey::Survey;
use crate::files::path;
use crate::project::mentions::{Words, occurrences};
use crate::project::{Env, Form, FromImport, Member, ModuleId, Place, Role, known};
use crate::python::{Alias, Expr, ExprKind, Span, Stmt, StmtKind, StringPart, last_name};

/// Bounds the search through names that are imported in several ways, or in a circle.
const MAX_ORIGINS: usize = 64;

impl<'s> Survey<'_, 's> {
    pub fn read_module(&mut self, module: ModuleId, words: &Words) {
        let source = self.project.module(module);
        if source.outline_problem().is_some() {
            return self.read_unparsed(module, Span::new(0, source.text().len()), words);
        }
        let mut renamed = Vec::new();
        for stmt in source.imports().iter().filter(|stmt| words.appear_in(source.source(stmt.span))) {
            self.read_import(module, stmt);
            if let StmtKind::Import(aliases) | StmtKind::ImportFrom { names: aliases, .. } = &stmt.kind {
                let is_wanted = |alias: &&Alias| words.contains(last_name(&alias.name));
                renamed.extend(aliases.iter().filter(is_wanted).filter_map(|alias| alias.alias.as_deref()));
            }
        }
        let mut words = std::borrow::Cow::Borrowed(words);
        if !renamed.is_empty() {
            words.to_mut().extend(renamed);
        }
        self.project.walk(module, Some(&words), &mut |place| self.read_place(place, &words));
    }

    fn read_unparsed(&mut self, module: ModuleId, span: Span, words: &Words) {
        let used =
            Use::new(self.module_user(module), Site::Python(module, span), "mentioned by code that does not parse")
                .doubtful();
        words.any(self.project.module(module).source(span), |_, word| {
            let modules = self.modules_called(word).iter().filter_map(|&module| self.graph.module(module));
            self.graph.link_all(modules.chain(self.graph.named(word).map(|(node, _)| node)).collect(), &used);
            false
        });
    }

    fn read_import(&mut self, module: ModuleId, stmt: &'s Stmt) {
        let project = self.project;
        let used = Use::new(self.module_user(module), Site::Python(module, stmt.span), "imported");
        for dependency in project.imported_by_statement(module, stmt) {
            let found =
                dependency.module.map_or_else(|| self.on_extended_path(module, &dependency.name), |found| vec![found]);
            found.into_iter().for_each(|found| self.graph.link_module(found, &used));
        }
        let StmtKind::ImportFrom { level, module: source, names } = &stmt.kind else { return };
        for alias in names {
            let import = FromImport { level: *level, module: source, alias };
            if alias.name == "*" {
                let passes_on = !self.is_application || project.info(module).form == Form::Package;
                for origin in self.origins(module, project.import_module(module, *level, source)) {
                    match origin {
                        Member::Module(origin) if passes_on && self.is_product(module) => {
                            self.graph.link_public_names(origin, &used)
                        }
                        _ => {}
                    }
                }
                continue;
            }
            let is_wanted = self.graph.named(&alias.name).next().is_some() && self.is_export(module, stmt, alias);
            if is_wanted || !self.modules_called(&alias.name).is_empty() {
                for origin in self.origins(module, project.import_member(module, import)) {
                    if is_wanted || matches!(origin, Member::Module(_)) {
                        self.link_member(&origin, &Use { site: Site::Python(module, alias.span), ..used });
                    }
                }
            }
        }
    }

    /// Whether the import is a use in itself. Otherwise only the uses of the name that it binds are.
    fn is_export(&self, module: ModuleId, stmt: &Stmt, alias: &Alias) -> bool {
        let (project, source) = (self.project, self.project.module(module));
        let lines = source.source(stmt.span.to(source.line_span(source.line_of(stmt.span.end))));
        let is_for_others = || !alias.name.starts_with('_') && occurrences(source.text(), &alias.name).count() == 1;
        alias.alias.is_some()
            || project.info(module).form == Form::Package
            || !self.is_product(module)
            || lines.contains("noqa")
            || lines.contains("unused-import")
            || !self.is_application && is_for_others()
    }

    fn read_place(&mut self, place: &Place<'_, 's>, words: &Words) {
        let mut read_literal = |child: &'s Expr| {
            if let Some(text) = child.as_str() {
                self.read_string(place, child.span, text, words);
            }
        };
        let Some(expr) = place.expr else {
            match place.stmt.kind {
                // A docstring.
                StmtKind::Expr(_) => {}
                StmtKind::Invalid => self.read_unparsed(place.env.module, place.stmt.span, words),
                _ => place.stmt.for_each_expr(&mut read_literal),
            }
            return;
        };
        expr.for_each_child(&mut read_literal);
        match &expr.kind {
            ExprKind::Name(name) | ExprKind::Attribute { name, .. } if words.contains(name) => {
                self.read_name(place, expr, name)
            }
            ExprKind::Call { callee, args } if self.is_product(place.env.module) => {
                self.read_loader(place, callee, args)
            }
            ExprKind::Formatted { parts, .. } => {
                for part in parts {
                    if let StringPart::Text(text) = part {
                        self.read_string(place, expr.span, text, words);
                    }
                }
            }
            _ => {}
        }
    }

    fn read_name(&mut self, place: &Place<'_, 's>, expr: &'s Expr, name: &str) {
        let module = place.env.module;
        let used = Use::new(self.user_at(module, expr.span), Site::Python(module, expr.span), "used");
        let members = self.meanings(place.env, expr);
        // A method is called on objects of unknown types, so its name is all there is to go by.
        let is_unknown = members.iter().all(|member| !member.exists());
        let is_on_self = matches!(expr.as_attribute().and_then(|(owner, _)| owner.as_name()), Some("self" | "cls"));
        let may_be =
            |is_method| is_method || is_unknown && !is_on_self && (name.starts_with('_') || expr.as_name().is_some());
        let by_name = self.graph.named(name).filter(|(_, definition)| may_be(definition.owner.is_some()));
        self.graph.link_all(by_name.map(|(node, _)| node).collect(), &used);

        let attribute = place.parent_expr().and_then(Expr::as_attribute).map(|(_, attribute)| attribute);
        for member in members {
            match member {
                Member::Module(whole) if attribute.is_none_or(|name| name == "__dict__") => {
                    self.graph.link_public_names(whole, &used)
                }
                Member::Module(_) => {}
                _ => self.link_member(&member, &used),
            }
        }
    }

    fn read_string(&mut self, place: &Place<'_, 's>, span: Span, text: &str, words: &Words) {
        let module = place.env.module;
        if !words.appear_in(text) || is_logger_name(place) {
            return;
        }
        let site = Site::Python(module, span);
        // Its strings declare the entry points.
        if path::file_name(&self.project.info(module).path) == "setup.py" && text.contains('=') {
            return self.read_command(text, &Use::new(User::Given(Level::Product), site, super::launchers::LAUNCHED));
        }
        self.read_literal(module, text, &Use::new(self.user_at(module, span), site, "named in a string"));
    }

    /// Everything that a name or an attribute may stand for, whichever of its imports is in force.
    pub fn meanings(&self, env: &Env<'s>, expr: &'s Expr) -> Vec<Member<'s>> {
        let mut found = self.origins(env.module, self.project.lookup(env, expr));
        let is_unknown = found.iter().all(|member| !member.exists());
        if let Some((owner, name)) = expr.as_attribute().filter(|(owner, _)| is_unknown && owner.as_name().is_some()) {
            for owner in self.meanings(env, owner) {
                if let Member::Module(owner) = owner {
                    found.extend(self.origins(owner, self.project.module_member(owner, name)));
                }
            }
        }
        found
    }

    /// The member, and all that it is imported from.
    pub fn origins(&self, reader: ModuleId, member: Member<'s>) -> Vec<Member<'s>> {
        let mut found = vec![member];
        for next in 0..MAX_ORIGINS {
            match found.get(next).cloned() {
                Some(Member::Bound(symbol)) => found.extend(
                    symbol.bindings.iter().filter_map(|binding| self.project.import_target(symbol.module(), binding)),
                ),
                Some(Member::External(path)) => {
                    found.extend(self.on_extended_path(reader, &path).into_iter().map(Member::Module));
                    let (owner, name) = path.rsplit_once('.').unwrap_or_default();
                    let members = self
                        .on_extended_path(reader, owner)
                        .into_iter()
                        .map(|owner| self.project.module_member(owner, name));
                    found.extend(members);
                }
                Some(_) => {}
                None => break,
            }
        }
        found
    }

    /// The modules that an import which leads outside the project would find if `sys.path` had another folder.
    fn on_extended_path(&self, importer: ModuleId, name: &str) -> Vec<ModuleId> {
        let (project, parts) = (self.project, name.split('.').collect::<Vec<_>>());
        if known::is_stdlib_module(parts[0]) {
            return Vec::new();
        }
        let may_be_on_path = |&module: &ModuleId| {
            let folder = path::parent(&project.info(module).location);
            parts.len() > 1
                || folder == path::parent(&project.info(importer).path)
                || !project.sources.tree.contains(&path::join(folder, "__init__.py"))
                || project.module(importer).mentions("sys.path")
        };
        self.modules_ending_with(&parts).filter(may_be_on_path).collect()
    }

    pub fn link_member(&mut self, member: &Member<'s>, used: &Use) {
        match member {
            Member::Bound(symbol) if symbol.env.is_module() => {
                self.graph.link_global(symbol.module(), symbol.name, used)
            }
            Member::Module(module) => self.graph.link_module(*module, used),
            _ => {}
        }
    }

    fn is_product(&self, module: ModuleId) -> bool {
        self.project.sources.role(module) != Role::Test
    }
}

fn is_logger_name(place: &Place) -> bool {
    place
        .expr
        .and_then(Expr::as_call)
        .is_some_and(|(callee, _)| matches!(callee.last_name(), Some("getLogger" | "get_logger")))
}
