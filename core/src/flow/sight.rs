//! The variables in sight as a body is built, and the label of each. A name that an import binds has none.

use rustc_hash::FxHashMap;

use crate::python::Name;

#[derive(Default)]
pub struct Sight<'s> {
    /// Innermost last, each with the index of the variable that it hides.
    variables: Vec<(&'s str, Option<Name>, Option<usize>)>,
    innermost: FxHashMap<&'s str, usize>,
    /// How many of them a lambda or a comprehension binds.
    pub numbered: usize,
}

impl<'s> Sight<'s> {
    pub fn depth(&self) -> usize {
        self.variables.len()
    }

    pub fn has(&self, name: &str) -> bool {
        self.innermost.contains_key(name)
    }

    pub fn label(&self, name: &str) -> Option<Name> {
        self.variables[*self.innermost.get(name)?].1.clone()
    }

    pub fn add(&mut self, name: &'s str, label: Option<Name>) {
        let hidden = self.innermost.insert(name, self.variables.len());
        self.variables.push((name, label, hidden));
    }

    pub fn return_to(&mut self, depth: usize) {
        for (name, _, hidden) in self.variables.drain(depth..).rev() {
            match hidden {
                Some(index) => self.innermost.insert(name, index),
                None => self.innermost.remove(name),
            };
        }
    }
}
