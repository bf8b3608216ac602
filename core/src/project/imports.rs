//! The edges of the import graph.

use super::{Member, ModuleId, Project};
use crate::python::{Name, Span, Stmt, StmtKind};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dependency {
    /// Absolute where that can be told.
    pub name: Name,
    /// Set if it is the project's.
    pub module: Option<ModuleId>,
    pub span: Span,
}

impl<'s> Project<'s> {
    /// The modules that a module imports anywhere, in functions and under conditions too.
    pub fn dependencies(&self, module: ModuleId) -> Vec<Dependency> {
        self.module(module).imports().iter().flat_map(|stmt| self.imported_by_statement(module, stmt)).collect()
    }

    /// `from package import name` gives the submodule if `name` is one, and else the package.
    pub fn imported_by_statement(&self, importer: ModuleId, stmt: &Stmt) -> Vec<Dependency> {
        let own = |module, span| Dependency { name: self.info(module).name.clone(), module: Some(module), span };
        let resolve = |level: u32, path: &str, span| match self.import_module(importer, level, path) {
            Member::Module(module) => own(module, span),
            _ => Dependency { name: self.absolute_name(importer, level, path), module: None, span },
        };
        match &stmt.kind {
            StmtKind::Import(aliases) => aliases.iter().map(|alias| resolve(0, &alias.name, alias.span)).collect(),
            StmtKind::ImportFrom { level, module, names } => {
                let source = resolve(*level, module, stmt.span);
                let submodule = |name| self.sources.layout.submodule(source.module?, name);
                let mut found: Vec<_> = names
                    .iter()
                    .map(|alias| submodule(&alias.name).map_or_else(|| source.clone(), |inner| own(inner, alias.span)))
                    .collect();
                found.dedup();
                found
            }
            _ => Vec::new(),
        }
    }

    /// The dotted name that an import stands for, whether or not there is such a module.
    pub fn absolute_name(&self, importer: ModuleId, level: u32, path: &str) -> Name {
        match self.sources.layout.relative_base(importer, level) {
            Some(base) if path.is_empty() => self.info(base).name.clone(),
            Some(base) => crate::python::dotted(&self.info(base).name, path),
            None => format!("{}{path}", ".".repeat(level as usize)).into(),
        }
    }
}
