//! A tree's Python files, each read when it is first needed.

use std::cell::OnceCell;
use std::rc::Rc;

use super::roots::Roots;
use super::{Form, Layout, ModuleId, ModuleInfo, Role};
use crate::Result;
use crate::change::Change;
use crate::files::Tree;
use crate::python::{Module, Span, WordFilter};
use crate::report::{Location, Side};
use crate::settings::{Excludes, Settings};

/// Longer lines, such as generated data, are cut short in reports.
const MAX_QUOTED_BYTES: usize = 400;

pub struct Sources {
    pub tree: Tree,
    pub layout: Layout,
    pub side: Side,
    /// Those of the later side, on both sides, so that a change of the setting is no change of the API.
    pub excludes: Rc<Excludes>,
    excluded: Vec<OnceCell<bool>>,
    pub(super) files: Vec<Rc<File>>,
    pub(super) roles: Vec<OnceCell<Role>>,
}

#[derive(Default)]
pub(super) struct File {
    module: OnceCell<Module>,
    pub filter: OnceCell<Option<WordFilter>>,
}

impl File {
    /// The one that an earlier run worked on, if the host keeps files and this one is unchanged.
    fn kept(tree: &Tree, info: &ModuleInfo) -> Option<Rc<Self>> {
        let slot = info.has_source().then(|| tree.source().slot(&info.path))??;
        Rc::clone(slot.get_or_init(|| Rc::new(Self::default()))).downcast().ok()
    }
}

impl Drop for Sources {
    fn drop(&mut self) {
        if self.tree.source().is_last_run() {
            std::mem::forget(std::mem::take(&mut self.files));
        }
    }
}

impl Sources {
    pub fn new(tree: &Tree) -> Self {
        Self::with_layout(
            tree,
            Layout::new(tree, Roots::new(tree)),
            Side::After,
            Settings::salvage(tree).exclude.into(),
        )
    }

    /// As `new`, but a fault in the settings is an error.
    pub fn read(tree: &Tree) -> Result<Self> {
        Settings::read(tree).map(|_| Self::new(tree))
    }

    /// An excluded module still resolves imports, but is not API and is not reported on.
    pub fn is_excluded(&self, module: ModuleId) -> bool {
        *self.excluded[module.index()].get_or_init(|| match self.info(module) {
            info if info.form == Form::Namespace => self.excludes.has_folder(&info.path),
            info => self.excludes.has_file(&info.path),
        })
    }

    /// The other side of the change that led to these sources. Files that it left alone are parsed once for both.
    pub fn before(&self, change: &Change) -> Self {
        let layout = Layout::new(&change.before, self.layout.roots.for_tree(&change.before));
        let mut before = Self::with_layout(&change.before, layout, Side::Before, Rc::clone(&self.excludes));
        for module in before.layout.files() {
            let path = &before.layout.info(module).path;
            if let Some(same) = self.layout.at_path(path).filter(|_| !change.touches(path)) {
                before.files[module.index()] = Rc::clone(&self.files[same.index()]);
            }
        }
        before
    }

    fn with_layout(tree: &Tree, layout: Layout, side: Side, excludes: Rc<Excludes>) -> Self {
        let files = layout.all().map(|module| File::kept(tree, layout.info(module)).unwrap_or_default()).collect();
        let roles = layout.all().map(|_| OnceCell::new()).collect();
        let excluded = layout.all().map(|_| OnceCell::new()).collect();
        Self { tree: tree.clone(), layout, side, excludes, excluded, files, roles }
    }

    pub fn info(&self, module: ModuleId) -> &ModuleInfo {
        self.layout.info(module)
    }

    /// Empty for a module that has no source.
    pub fn module(&self, module: ModuleId) -> &Module {
        self.files[module.index()].module.get_or_init(|| match self.info(module) {
            info if info.has_source() => {
                self.tree.read(&info.path).map_or_else(|error| Module::unreadable(error.message), Module::from_bytes)
            }
            _ => Module::from_text(""),
        })
    }

    /// Leaves alone a file that the host or another side also holds.
    pub fn forget_syntax(&mut self, module: ModuleId) {
        if let Some(module) = Rc::get_mut(&mut self.files[module.index()]).and_then(|file| file.module.get_mut()) {
            module.forget_syntax();
        }
    }

    /// The first line of `span`, as a report shows it.
    pub fn locate(&self, module: ModuleId, span: Span) -> Location {
        let source = self.module(module);
        let line = source.line_of(span.start);
        let whole = source.line_span(line);
        let code = source.source(whole);
        let code = &code[..code.floor_char_boundary(MAX_QUOTED_BYTES)];
        let column = |offset: u32| {
            code[..code.floor_char_boundary(offset.saturating_sub(whole.start) as usize)].chars().count() as u32 + 1
        };
        let (column, end_column) =
            if span == Span::default() { (0, 0) } else { (column(span.start), column(span.end)) };
        Location {
            path: self.info(module).path.clone(),
            line,
            column,
            end_column,
            side: self.side,
            code: code.to_owned(),
        }
    }
}
