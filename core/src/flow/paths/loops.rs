//! Loops and comprehensions.
//!
//! A few known elements are taken one by one. Any other loop has three paths: no turn, exactly one, and any turn at
//! all,
//! before and after which all that the loop assigns is unknown.

use super::run::{Flow, Jump};
use super::{Form, Id, Run, Type};
use crate::python::{Comprehension, ComprehensionKind, Expr, Op, Stmt};
use crate::spelling::lists;

/// These run a generator before they return.
const CONSUMERS: &str = "all any dict frozenset join list max min next set sorted sum tuple";

const MAX_UNROLLED: usize = 8;

impl<'s> Run<'_, 's> {
    pub(super) fn for_loop(
        &mut self,
        whole: &'s Stmt,
        target: &'s Expr,
        iterable: &'s Expr,
        body: &'s [Stmt],
        orelse: &'s [Stmt],
    ) -> Flow<()> {
        let items = self.eval(iterable)?;
        if let Some(elements) = self.few_elements(items) {
            let is_broken = self.unroll(self.holds_goal(whole.span), |run| {
                for element in elements {
                    run.assign(target, element)?;
                    if run.turn(body)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            })?;
            return if is_broken { Ok(()) } else { self.block(orelse) };
        }
        let (count, zero, one) = (self.length(items), self.whole(0.0), self.whole(1.0));
        if self.step(iterable.span, |run| Ok(run.compare(zero, Op::Lt, count)))? {
            let is_only_turn = self.choose(2) == 0;
            if !is_only_turn {
                self.forget_turns(whole, body);
            }
            let element = self.step(target.span, |run| run.element(items, is_only_turn))?;
            self.assign(target, element)?;
            if self.turn(body)? {
                return Ok(());
            }
            match is_only_turn {
                true => self.step(iterable.span, |run| run.require(count, Op::Eq, one))?,
                false => self.forget_turns(whole, body),
            }
        }
        self.block(orelse)
    }

    pub(super) fn while_loop(
        &mut self,
        whole: &'s Stmt,
        test: &'s Expr,
        body: &'s [Stmt],
        orelse: &'s [Stmt],
    ) -> Flow<()> {
        if self.condition(test)? {
            let is_only_turn = self.choose(2) == 0;
            let repeated = std::slice::from_ref(whole);
            if !is_only_turn {
                self.forget_turns(whole, repeated);
                self.expect(test, true)?;
            }
            if self.turn(body)? {
                return Ok(());
            }
            if !is_only_turn {
                self.forget_turns(whole, repeated);
            }
            self.expect(test, false)?;
        }
        self.block(orelse)
    }

    /// Returns whether the turn ended in `break`.
    fn turn(&mut self, body: &'s [Stmt]) -> Flow<bool> {
        match self.block(body) {
            Ok(()) | Err(Jump::Continue) => Ok(false),
            Err(Jump::Break) => Ok(true),
            Err(other) => Err(other),
        }
    }

    /// Whatever some turn adds to a container is seen after the loop, on the path through that turn.
    fn forget_turns(&mut self, whole: &Stmt, body: &'s [Stmt]) {
        self.forget_as(body, if self.holds_goal(whole.span) { "" } else { "seen" });
    }

    fn expect(&mut self, test: &'s Expr, holds: bool) -> Flow<()> {
        self.frame_mut().follows = !self.slices[0].is_narrow;
        if self.condition(test)? == holds { Ok(()) } else { Err(Jump::Stop) }
    }

    fn unroll<T>(&mut self, holds_goal: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        self.unrolled += u32::from(holds_goal);
        let result = run(self);
        self.unrolled -= u32::from(holds_goal);
        result
    }

    fn few_elements(&mut self, items: Id) -> Option<Vec<Id>> {
        self.elements(items).filter(|elements| elements.len() <= MAX_UNROLLED && !self.slices[0].is_narrow)
    }

    /// One element of a container that is not empty.
    fn element(&mut self, items: Id, is_first: bool) -> Flow {
        let (parts, label) = (self.parts(items), self.node(items).label.clone());
        let zero = self.whole(0.0);
        match (self.form(items), label.as_str(), parts.as_slice()) {
            (Form::Function, "range", &[start, _]) if is_first => Ok(start),
            (Form::Function, "range", &[start, end]) => self.position(start, end),
            (Form::Function, "enumerate", &[inner, start]) => {
                let count = self.length(inner);
                let position = if is_first { zero } else { self.position(zero, count)? };
                let pair = [self.arithmetic(Op::Add, start, position), self.element(inner, is_first)?];
                Ok(self.sequence("tuple", &pair))
            }
            (Form::Function, "zip", _) => {
                let elements: Vec<_> = parts.iter().map(|&inner| self.element(inner, is_first)).collect::<Flow<_>>()?;
                Ok(self.sequence("tuple", &elements))
            }
            (Form::Function, "copy" | "set", &[inner]) | (Form::Method, "keys", &[inner]) => self.element(inner, false),
            (Form::Method, "items" | "values", &[mapping]) => {
                let key = self.element(mapping, false)?;
                let value = self.item(mapping, key);
                Ok(if label == "items" { self.sequence("tuple", &[key, value]) } else { value })
            }
            (Form::Made, _, &[_, element]) if !self.sampled.contains(&items) => {
                self.sampled.push(items);
                Ok(element)
            }
            _ => {
                let element = self.fresh(Form::Element, "", &[items], self.element_kind(items));
                self.require(element, Op::In, items)?;
                // Neither a word nor a line with its ending is empty.
                if self.is_file(items) || (self.is(items, Form::Method, "split") && parts.len() == 1) {
                    let length = self.length(element);
                    self.require(zero, Op::Lt, length)?;
                }
                Ok(element)
            }
        }
    }

    pub(super) fn element_kind(&self, items: Id) -> Type {
        let is_text = self.form(items) == Form::Method && self.label(items).contains("split");
        if is_text || self.is_file(items) || self.kind(items) == Type::Text { Type::Text } else { Type::Unknown }
    }

    fn is_file(&self, items: Id) -> bool {
        self.is(items, Form::Function, "open") || self.is(items, Form::Outside, "readlines")
    }

    /// Any whole number from `start` up to `end`.
    fn position(&mut self, start: Id, end: Id) -> Flow {
        let position = self.fresh(Form::Element, "position", &[], Type::Whole);
        self.require(start, Op::LtEq, position)?;
        self.require(position, Op::Lt, end)?;
        Ok(position)
    }

    pub(super) fn comprehension(&mut self, whole: &'s Expr, comprehension: &'s Comprehension) -> Flow {
        let mut names = Vec::new();
        for clause in &comprehension.clauses {
            clause.target.for_each_unpacked(&mut |target| names.extend(target.as_name()));
        }
        let items = self.eval(&comprehension.clauses[0].iterable)?;
        let kind = match comprehension.kind {
            ComprehensionKind::Dict => Type::Mapping,
            _ => Type::Sequence,
        };
        let make = |run: &mut Self| {
            if let Some(elements) = run.few_elements(items).filter(|_| comprehension.clauses.len() == 1) {
                let mut made = Vec::new();
                run.unroll(run.holds_goal(whole.span), |run| {
                    elements.into_iter().try_for_each(|element| {
                        made.extend(run.produce(comprehension, element)?.into_iter().flatten());
                        Ok(())
                    })
                })?;
                return Ok(match comprehension.kind {
                    ComprehensionKind::Dict => run.mapping(&made),
                    ComprehensionKind::Set => run.sequence("set", &made),
                    _ => run.sequence("list", &made),
                });
            }
            let is_filtered = !matches!(comprehension.clauses.as_slice(), [only] if only.conditions.is_empty());
            let merges = matches!(comprehension.kind, ComprehensionKind::Set | ComprehensionKind::Dict);
            let label = if is_filtered || merges { "filtered" } else { "" };
            let (count, zero) = (run.length(items), run.whole(0.0));
            let mut parts = vec![items];
            if run.compare(zero, Op::Lt, count) && (!is_filtered || run.choose(2) == 0) {
                let element = run.step(comprehension.clauses[0].target.span, |run| run.element(items, false))?;
                let produced = run.produce(comprehension, element)?.ok_or(Jump::Stop)?;
                parts.push(produced[0]);
            }
            let made = run.fresh(Form::Made, label, &parts, kind);
            let length = run.length(made);
            run.require(zero, if parts.len() == 1 { Op::Eq } else { Op::Lt }, length)?;
            Ok(made)
        };
        let text = &self.project.module(self.frame().env.module).text()[..whole.span.start as usize];
        let taker = text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        match comprehension.kind == ComprehensionKind::Generator
            && self.holds_goal(whole.span)
            && !lists(CONSUMERS, taker)
        {
            true => self.later(whole, |run| run.shadowing(&names, make)),
            false => self.shadowing(&names, make),
        }
    }

    /// What one element of the first clause gives, its key first, unless a condition turns it down.
    fn produce(&mut self, comprehension: &'s Comprehension, first: Id) -> Flow<Option<Vec<Id>>> {
        for (index, clause) in comprehension.clauses.iter().enumerate() {
            let element = match index {
                0 => first,
                _ => self.eval(&clause.iterable).and_then(|items| self.element(items, false))?,
            };
            self.assign(&clause.target, element)?;
            for test in &clause.conditions {
                if !self.condition(test)? {
                    return Ok(None);
                }
            }
        }
        comprehension
            .key
            .iter()
            .chain([&comprehension.element])
            .map(|part| self.eval(part))
            .collect::<Flow<_>>()
            .map(Some)
    }

    /// Runs with variables of a comprehension or a lambda, which hide any others of their names.
    pub(super) fn shadowing(&mut self, names: &[&'s str], run: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mut scope = crate::project::Scope::default();
        names.iter().for_each(|name| scope.bind(name, crate::project::Binding::temporary(self.here.span)));
        let inner = self.frame().env.inline(scope);
        let outer = std::mem::replace(&mut self.frame_mut().env, inner);
        let hidden: Vec<_> = names.iter().map(|&name| (name, self.frame_mut().variables.remove(name))).collect();
        let result = run(self);
        let frame = self.frame_mut();
        frame.env = outer;
        for (name, value) in hidden.into_iter().rev() {
            frame.variables.remove(name);
            frame.variables.extend(value.map(|value| (name, value)));
        }
        result
    }
}
