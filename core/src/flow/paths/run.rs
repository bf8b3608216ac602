//! The state of one path.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::exceptions::{Catcher, Exception};
use super::facts::Fact;
use super::slice::Slice;
use super::values::{Form, Id, Node, Parts};
use super::{Answer, Outcome, Question, Survey};
use crate::flow::Origin;
use crate::project::{Binding, Env, FunctionRef, ModuleId, Project};
use crate::python::{Expr, Name, Span, visit};

/// How deep the evaluation of statements, expressions and calls may nest, all told.
const MAX_NESTING: u32 = 60;
const MAX_EFFORT: u32 = 10_000;

pub struct Run<'r, 's> {
    pub project: &'r Project<'s>,
    pub(super) survey: &'r Survey<'s>,
    pub(super) question: &'r Question<'r, 's>,
    pub(super) slices: &'r [Rc<Slice>],
    /// Each choice that was made, and how many ways there were.
    choices: Vec<(usize, usize)>,
    chosen: usize,

    nesting: u32,
    is_exhausted: bool,
    pub(super) nodes: Vec<Node<'s>>,
    pub(super) made: FxHashMap<(Form, Name, Parts), Id>,
    /// What a container became when it was altered.
    pub(super) successors: FxHashMap<Id, Id>,
    pub(super) facts: Vec<Fact>,
    pub(super) frames: Vec<Frame<'s>>,
    /// By object and name: the value, and the state of the object when it was set.
    pub(super) fields: FxHashMap<(Id, Name), (Id, Id)>,
    /// For an object that came from outside, one that its constructor built on this path.
    pub(super) twins: FxHashMap<Id, Option<Id>>,
    /// The value of a module's variable, and, if functions alter it, the `era` in which it was seen.
    pub(super) globals: FxHashMap<(ModuleId, Name), (Id, Option<u32>)>,
    /// Counts the times that unknown code has run.
    pub(super) era: u32,
    /// Attributes and globals that skipped code may have altered before they were first read.
    pub(super) touched: Vec<Name>,
    /// Values that unknown code has had, and so may have checked.
    pub(super) handed: Vec<Id>,
    /// Comprehensions whose one known element has been handed out.
    pub(super) sampled: Vec<Id>,
    pub(super) catchers: Vec<Catcher<'s>>,
    /// The loops being taken element by element, in which the place may be reached again.
    pub(super) unrolled: u32,
    /// Whether this path may be one that the program never takes.
    pub(super) is_doubtful: bool,
    /// Whether an attribute has been given the value that some method leaves in it.
    pub(super) has_history: bool,
    pub(super) assumptions: Vec<(Id, String)>,
    /// The expression under the `await` that is being evaluated.
    pub(super) awaiting: Option<Span>,
    /// The values that were read from each data file.
    pub(super) documents: Vec<(std::ops::Range<Id>, String)>,
    /// How many attributes have been read that methods alter.
    pub(super) changeable: u32,
    /// Inputs that a framework has turned into numbers.
    pub checked_numbers: Vec<Id>,
    /// The names among the fields that are properties.
    pub(super) computed: Vec<Name>,
    /// How many more values may be worked out from samples.
    pub(super) effort: std::cell::Cell<u32>,
    pub(super) here: Origin,
    seen: Vec<Id>,
    outcomes: Vec<Outcome>,
}

pub struct Frame<'s> {
    pub env: Env<'s>,
    pub function: Option<FunctionRef<'s>>,
    pub variables: FxHashMap<&'s str, Id>,
    /// Its index in the route, if it is on it.
    pub leg: Option<usize>,
    pub slice: Option<Rc<Slice>>,
    /// Whether the current statement matters enough for its calls to be followed.
    pub follows: bool,
}

/// Why a statement or an expression did not simply end.
#[derive(Debug)]
pub enum Jump {
    Return(Id),
    Raise(Exception),
    Break,
    Continue,
    /// The path is impossible, or has nothing more to show.
    Stop,
}

pub type Flow<T = Id> = Result<T, Jump>;

impl<'r, 's> Run<'r, 's> {
    pub(super) fn new(
        project: &'r Project<'s>,
        survey: &'r Survey<'s>,
        question: &'r Question<'r, 's>,
        slices: &'r [Rc<Slice>],
        choices: Vec<(usize, usize)>,
    ) -> Self {
        Self {
            project,
            survey,
            question,
            slices,
            choices,
            chosen: 0,

            nesting: 0,
            is_exhausted: false,
            nodes: Vec::new(),
            made: FxHashMap::default(),
            successors: FxHashMap::default(),
            facts: Vec::new(),
            frames: Vec::new(),
            fields: FxHashMap::default(),
            twins: FxHashMap::default(),
            globals: FxHashMap::default(),
            era: 0,
            touched: Vec::new(),
            handed: Vec::new(),
            sampled: Vec::new(),
            catchers: Vec::new(),
            unrolled: 0,
            is_doubtful: slices[0].is_narrow,
            has_history: false,
            assumptions: Vec::new(),
            effort: MAX_EFFORT.into(),
            computed: Vec::new(),
            checked_numbers: Vec::new(),
            awaiting: None,
            documents: Vec::new(),
            changeable: 0,
            here: Origin { module: question.route[0].module, span: Span::default() },
            seen: Vec::new(),
            outcomes: Vec::new(),
        }
    }

    /// Returns false if the path could not be followed to its end.
    pub(super) fn walk(&mut self, answer: &mut Answer) -> bool {
        drop(self.enter());
        let turn = self.facts.last().map(|fact| fact.origin).filter(|_| self.outcomes.is_empty());
        if let Some(turn) = turn.filter(|turn| !answer.turns.contains(turn)) {
            answer.turns.push(turn);
        }
        answer.outcomes.append(&mut self.outcomes);
        !self.is_exhausted
    }

    /// The choices that lead down the next path, if there is one.
    pub(super) fn next_choices(mut self) -> Option<Vec<(usize, usize)>> {
        let last = self.choices.iter().rposition(|&(taken, ways)| taken + 1 < ways)?;
        self.choices.truncate(last + 1);
        self.choices[last].0 += 1;
        Some(self.choices)
    }

    pub(super) fn choose(&mut self, ways: usize) -> usize {
        if self.chosen == self.choices.len() {
            self.choices.push((0, ways));
        }
        self.chosen += 1;
        self.choices[self.chosen - 1].0
    }

    /// Takes one step at `span`, within the limits.
    pub(super) fn step<T>(&mut self, span: Span, take: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if !self.survey.spend(1) || self.nesting > MAX_NESTING {
            return self.give_up();
        }
        let origin = self.origin(span);
        let outer = std::mem::replace(&mut self.here, origin);
        self.nesting += 1;
        let result = take(self);
        self.nesting -= 1;
        self.here = outer;
        result
    }

    pub(super) fn give_up<T>(&mut self) -> Flow<T> {
        self.is_exhausted = true;
        Err(Jump::Stop)
    }

    pub(super) fn frame(&self) -> &Frame<'s> {
        &self.frames[self.frames.len() - 1]
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame<'s> {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    pub(super) fn within<T>(&mut self, frame: Frame<'s>, run: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(frame);
        let result = run(self);
        self.frames.pop();
        result
    }

    /// Runs code that really ran before this path began, under none of its handlers.
    pub(super) fn earlier<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let (catchers, era) = (std::mem::take(&mut self.catchers), self.era);
        let result = run(self);
        (self.catchers, self.era) = (catchers, era);
        result
    }

    /// Runs code that may really run after the handlers around it have been left, and its variables rebound.
    pub(super) fn later(&mut self, code: &Expr, run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let may_follow = |binding: &Binding| binding.span.start > code.span.end || binding.iterable.is_some();
        let (env, mut is_rebound) = (&self.frame().env, false);
        visit::expressions(code, &mut |part| {
            let history = part.as_name().zip(env.scope()).map(|(name, scope)| scope.history(name));
            is_rebound |= history.is_some_and(|history| history.iter().any(may_follow));
        });
        if is_rebound {
            return self.give_up();
        }
        let hidden = std::mem::take(&mut self.catchers);
        self.is_doubtful |= !hidden.is_empty();
        let result = run(self);
        self.catchers = hidden;
        result
    }

    pub(super) fn origin(&self, span: Span) -> Origin {
        Origin { module: self.frame().env.module, span }
    }

    /// The expression in this frame that the route leads to.
    pub(super) fn goal(&self) -> Option<Span> {
        Some(self.question.route[self.frame().leg?].expr.span)
    }

    pub(super) fn holds_goal(&self, span: Span) -> bool {
        self.goal().is_some_and(|goal| span.contains(goal))
    }

    /// Notes a value that the question asks about, and inspects them once all are known.
    pub(super) fn observe(&mut self, expr: &Expr, value: Id) -> Flow<()> {
        let question = self.question;
        let position = question.watched.iter().position(|&watched| std::ptr::eq(watched, expr));
        let Some(position) = position.filter(|_| self.frame().leg == Some(question.route.len() - 1)) else {
            return Ok(());
        };
        self.seen.resize(position, value);
        self.seen.push(value);
        if self.seen.len() < question.watched.len() {
            return Ok(());
        }
        let values: Vec<_> = self.seen.iter().map(|&value| self.current(value)).collect();
        let outcome = (question.inspect)(self, &values);
        self.outcomes.push(outcome);
        self.arrived()
    }

    /// Ends the path, unless it may come round to the place again.
    pub(super) fn arrived(&self) -> Flow<()> {
        if self.unrolled == 0 { Err(Jump::Stop) } else { Ok(()) }
    }

    /// Notes what must be so for `value` to be what it is taken for.
    pub(super) fn suppose(&mut self, value: Id, assumption: String) {
        self.assumptions.push((value, assumption));
    }

    /// What was supposed of these values, and of all that they are made from.
    pub fn suppositions(&self, values: &[Id]) -> Vec<String> {
        let used: Vec<_> = values.iter().flat_map(|&value| self.ancestry(value)).collect();
        let own = self.assumptions.iter().filter(|(value, _)| used.contains(value)).map(|(_, text)| text.clone());
        let files = used.iter().filter_map(|&value| self.document_of(value));
        let mut all: Vec<_> =
            own.chain(files.map(|path| format!("{path} is deployed as it is in the repository"))).collect();
        all.sort();
        all.dedup();
        all
    }
}

impl<'s> Frame<'s> {
    pub fn new(env: Env<'s>) -> Self {
        Self { function: env.function(), env, variables: FxHashMap::default(), leg: None, slice: None, follows: true }
    }
}
