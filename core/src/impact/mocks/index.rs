//! What is found once, for all the patches that ask.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::reads::{self, Read};
use super::suite::Test;
use crate::project::{ModuleId, Project, Role};
use crate::python::Name;
use crate::report::Side;

#[derive(Default)]
pub struct Index<'s> {
    mentions: RefCell<FxHashMap<Name, Vec<ModuleId>>>,
    reads: RefCell<FxHashMap<(Side, ModuleId, Name), Vec<Read<'s>>>>,
    tests: RefCell<FxHashMap<ModuleId, Vec<Rc<Test<'s>>>>>,
}

impl<'s> Index<'s> {
    /// The modules outside the tests that have the word.
    pub(super) fn mentioning(&self, project: &Project<'s>, name: &str) -> Vec<ModuleId> {
        let find = || project.mentioning(name).filter(|&module| project.sources.role(module) != Role::Test).collect();
        self.mentions.borrow_mut().entry(name.into()).or_insert_with(find).clone()
    }

    pub(super) fn reads(&self, project: &Project<'s>, module: ModuleId, name: &Name) -> Vec<Read<'s>> {
        let find =
            || if project.module(module).mentions(name) { reads::find(project, module, name) } else { Vec::new() };
        self.reads.borrow_mut().entry((project.sources.side, module, name.clone())).or_insert_with(find).clone()
    }

    pub(super) fn tests(&self, project: &Project<'s>, module: ModuleId) -> Vec<Rc<Test<'s>>> {
        let find = || Test::all_in(project, module).map(Rc::new).collect();
        self.tests.borrow_mut().entry(module).or_insert_with(find).clone()
    }
}
