//! A body as a list of steps, each with the conditions that hold on every path to it.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Exit, Kind, Term};

/// A simple statement, a test, or the head of a loop, a `with`, a handler or a case.
#[derive(Debug)]
pub struct Step<'t> {
    pub term: &'t Term,
    pub path: Path,
    /// For a test: the blocks that run when it holds and when it does not. The second is `None` before an `elif`.
    pub branches: Option<(&'t Term, Option<&'t Term>)>,
}

/// That a test came out one way, or that control is inside a loop, a `with`, a handler, or a `try` with that handler.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Condition {
    /// The index of the step.
    pub step: usize,
    /// For a handler: true inside it, and false inside the block that it guards.
    pub holds: bool,
}

/// Conditions, the latest first. Paths share their beginnings.
#[derive(Debug, Clone, Default)]
pub struct Path(Option<Rc<(Condition, Path)>>);

impl Path {
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        std::iter::successors(self.0.as_deref(), |(_, earlier)| earlier.0.as_deref()).map(|(condition, _)| *condition)
    }

    /// Whether one run could pass through both places, loops aside.
    pub fn is_compatible(&self, other: &Self, steps: &Steps) -> bool {
        let is_test = |condition: &Condition| steps.0[condition.step].branches.is_some();
        !self
            .conditions()
            .filter(is_test)
            .any(|one| other.conditions().any(|two| one.step == two.step && one.holds != two.holds))
    }

    fn and(&self, step: usize, holds: bool) -> Self {
        Self(Some(Rc::new((Condition { step, holds }, self.clone()))))
    }
}

impl Drop for Path {
    /// A ladder of branches makes a list too long to drop by recursion.
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some((_, mut earlier)) = next.and_then(Rc::into_inner) {
            next = earlier.0.take();
        }
    }
}

/// In source order.
#[derive(Debug, Default)]
pub struct Steps<'t>(pub Vec<Step<'t>>, OnceCell<Vec<[Vec<usize>; 2]>>);

impl<'t> Step<'t> {
    /// For a test that stands in front of an exit: the outcome that takes the exit, and what kind it is.
    pub fn guard(&self) -> Option<(bool, Exit)> {
        let (then, otherwise) = self.branches?;
        let exits = [(true, then.exit()), (false, otherwise.and_then(Term::exit))];
        exits.into_iter().filter_map(|(outcome, exit)| Some((outcome, exit?))).min_by_key(|&(_, exit)| exit)
    }
}

impl<'t> Steps<'t> {
    pub fn of(body: &'t Term) -> Self {
        let mut steps = Self::default();
        steps.block(body, Path::default());
        steps
    }

    /// The indices of the steps that run only under a condition.
    pub fn behind(&self, condition: Condition) -> &[usize] {
        let index = self.1.get_or_init(|| {
            let mut index = vec![[Vec::new(), Vec::new()]; self.0.len()];
            for (inner, step) in self.0.iter().enumerate() {
                step.path.conditions().for_each(|it| index[it.step][usize::from(it.holds)].push(inner));
            }
            index
        });
        &index[condition.step][usize::from(condition.holds)]
    }

    fn add(&mut self, term: &'t Term, path: &Path) -> usize {
        self.0.push(Step { term, path: path.clone(), branches: None });
        self.0.len() - 1
    }

    /// Returns the path at the block's end, if it can be reached.
    fn block(&mut self, block: &'t Term, path: Path) -> Option<Path> {
        block.parts.iter().try_fold(path, |path, stmt| self.statement(stmt, path))
    }

    fn statement(&mut self, stmt: &'t Term, path: Path) -> Option<Path> {
        match stmt.kind {
            Kind::If => return self.branches(stmt, path),
            Kind::Leave => return None,
            Kind::Inlined => {
                // What holds at the helper's end holds afterwards only if there is no other way out.
                let start = self.0.len();
                self.block(&stmt.parts[0], path.clone());
                let first_leave = stmt.all().find(|term| term.kind == Kind::Leave).map(|leave| leave.origin);
                let before_it =
                    self.0[start..].iter().enumerate().take_while(|(_, step)| Some(step.term.origin) < first_leave);
                let guards = before_it.filter(|(_, step)| {
                    step.path.conditions().all(|condition| {
                        condition.step < start
                            || self.0[condition.step].guard() == Some((!condition.holds, Exit::Raises))
                    })
                });
                return Some(guards.fold(path, |path, (offset, step)| match step.guard() {
                    Some((outcome, Exit::Raises)) => path.and(start + offset, !outcome),
                    _ => path,
                }));
            }
            Kind::While | Kind::For | Kind::With => {
                let head = self.add(&stmt.parts[0], &path);
                if stmt.kind == Kind::While {
                    self.0[head].branches = Some((&stmt.parts[2], None));
                }
                self.block(&stmt.parts[1], path.and(head, true));
                stmt.parts.get(2).and_then(|orelse| self.block(orelse, path.and(head, false)));
            }
            Kind::Try => {
                let [body, handlers @ .., orelse, finally] = stmt.parts.as_slice() else { return Some(path) };
                let heads: Vec<_> = handlers.iter().map(|handler| self.add(handler, &path)).collect();
                self.block(body, heads.iter().fold(path.clone(), |path, &head| path.and(head, false)));
                handlers
                    .iter()
                    .zip(heads)
                    .for_each(|(handler, head)| drop(self.block(&handler.parts[2], path.and(head, true))));
                self.block(orelse, path.clone());
                return self.block(finally, path);
            }
            Kind::Match => {
                self.add(&stmt.parts[0], &path);
                for case in stmt.parts[1..].chunks(2) {
                    let head = self.add(&case[0], &path);
                    self.block(&case[1], path.and(head, true));
                }
            }
            _ => {
                self.add(stmt, &path);
                return stmt.exit().is_none().then_some(path);
            }
        }
        Some(path)
    }

    fn branches(&mut self, stmt: &'t Term, path: Path) -> Option<Path> {
        let (branches, otherwise) = stmt.parts.split_at(stmt.parts.len() - 1);
        let mut rest = path.clone();
        let mut ends = Vec::new();
        for (index, branch) in branches.chunks(2).enumerate() {
            let test = self.add(&branch[0], &rest);
            self.0[test].branches = Some((&branch[1], (2 * index + 2 == branches.len()).then_some(&otherwise[0])));
            ends.extend(self.block(&branch[1], rest.and(test, true)));
            rest = rest.and(test, false);
        }
        ends.extend(self.block(&otherwise[0], rest));
        ends.into_iter().reduce(|one, other| common_start(one, &other))
    }
}

fn common_start(mut one: Path, other: &Path) -> Path {
    let mut other = other.clone();
    // Later conditions have higher steps, so dropping the later head always moves towards what is shared.
    while let (Some(left), Some(right)) = (&one.0, &other.0) {
        match left.0.step.cmp(&right.0.step) {
            _ if Rc::ptr_eq(left, right) => return one,
            std::cmp::Ordering::Less => other = right.1.clone(),
            _ => one = left.1.clone(),
        }
    }
    Path::default()
}
