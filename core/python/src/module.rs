//! One Python file. Declarations are parsed at once, and each function's body when it is first needed.

use std::cell::OnceCell;

use super::blocks::{Builder, own_statements};
use super::scan::Tok;
use super::statements::{self, Statement};
use super::vocabulary::Vocabulary;
use super::{Function, Name, Problem, ProblemKind, Span, Stmt, StmtKind, compiler, decode, visit};

pub struct Module {
    text: String,
    decoding: Option<Box<Problem>>,
    outline: OnceCell<Outline>,
    syntax: OnceCell<Option<Box<Problem>>>,
    line_starts: OnceCell<Vec<u32>>,
    vocabulary: Vocabulary,
    star_imports: OnceCell<Vec<Span>>,
}

#[derive(Default)]
struct Outline {
    statements: Vec<Statement>,
    top_level: Vec<Stmt>,
    imports: OnceCell<Vec<Stmt>>,
    outer_names: OnceCell<Vec<Name>>,
    problem: Option<Box<Problem>>,
}

impl Module {
    /// Decodes a file. Nothing is parsed until something is asked.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let (text, decoding) = decode::decode(bytes);
        Self::new(text, decoding.err())
    }

    pub fn from_text(text: impl Into<String>) -> Self {
        Self::new(decode::with_newlines(text.into()), None)
    }

    /// Stands for a file whose bytes could not be had.
    pub fn unreadable(reason: String) -> Self {
        Self::new(
            String::new(),
            Some(Box::new(Problem { kind: ProblemKind::Unreadable, span: Span::default(), message: reason })),
        )
    }

    fn new(text: String, decoding: Option<Box<Problem>>) -> Self {
        Self {
            text,
            decoding,
            outline: OnceCell::new(),
            syntax: OnceCell::new(),
            line_starts: OnceCell::new(),
            vocabulary: Vocabulary::default(),
            star_imports: OnceCell::new(),
        }
    }

    /// Frees the syntax, which is ten times the size of the text. It is parsed again if it is needed.
    pub fn forget_syntax(&mut self) {
        self.outline.take();
    }

    /// With `\n` line endings. Spans are offsets in it.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn source(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// A vectorised search of the text, which `str::contains` is not in WebAssembly.
    pub fn mentions(&self, text: &str) -> bool {
        memchr::memmem::find(self.text.as_bytes(), text.as_bytes()).is_some()
    }

    /// The lines that read as star imports. They are told from the text alone, so one may be in a string.
    pub fn star_imports(&self) -> impl Iterator<Item = &str> {
        let find = || {
            let stars = memchr::memmem::find_iter(self.text.as_bytes(), "import *").map(|at| Span::new(at, at));
            stars.filter(|&star| !self.lines_of(star).trim_start().starts_with(['>', '#', '"', '\''])).collect()
        };
        self.star_imports.get_or_init(find).iter().map(|&star| self.lines_of(star))
    }

    /// False only if the text does not have this whole word.
    pub fn may_mention(&self, word: &str) -> bool {
        self.vocabulary.may_have(&self.text, word)
    }

    pub fn top_level(&self) -> &[Stmt] {
        &self.outline().top_level
    }

    pub fn body<'f>(&self, function: &'f Function) -> &'f [Stmt] {
        function.body.get_or_init(|| self.builder().block(function.statements.clone()))
    }

    /// What a function's declaration depends on, without parsing the rest of it: its docstring, then its
    /// `raise` statements and assignments to attributes, flattened.
    pub fn digest<'f>(&self, function: &'f Function) -> &'f [Stmt] {
        function.digest.get_or_init(|| {
            let statements = &self.outline().statements;
            let wanted = own_statements(statements, function.statements.clone()).filter(|&index| {
                let Statement { head, stores_attribute, .. } = statements[index];
                stores_attribute
                    || head == Tok::Raise
                    || (index == function.statements.start && matches!(head, Tok::Str | Tok::Open(_)))
            });
            self.parse_alone(wanted)
        })
    }

    /// Every import statement, those inside functions too.
    pub fn imports(&self) -> &[Stmt] {
        self.outline().imports.get_or_init(|| self.parse_all(&[Tok::Import, Tok::From]))
    }

    /// The names in `global` and `nonlocal` statements.
    pub fn outer_names(&self) -> &[Name] {
        self.outline().outer_names.get_or_init(|| {
            let names = self.parse_all(&[Tok::Global, Tok::Nonlocal]).into_iter().flat_map(|stmt| match stmt.kind {
                StmtKind::Global(names) | StmtKind::Nonlocal(names) => names,
                _ => Vec::new(),
            });
            names.collect()
        })
    }

    /// Where each statement starts that only some scopes allow.
    pub(super) fn scoped_statements(&self) -> Vec<u32> {
        let scoped = self.outline().statements.iter().filter(|statement| statement.is_scoped);
        scoped.map(|statement| statement.span.start).collect()
    }

    /// What keeps the file's declarations from being read. If there is a problem, it has none.
    pub fn outline_problem(&self) -> Option<&Problem> {
        self.outline().problem.as_deref()
    }

    /// What keeps the file's API from being known: its outline, or a bad statement where a method sets an attribute.
    pub fn api_problem(&self) -> Option<&Problem> {
        let mut is_damaged = false;
        visit::statements(self.top_level(), &mut |stmt| {
            let StmtKind::Class(class) = &stmt.kind else { return };
            visit::scope_statements(&class.body, &mut |member| {
                let StmtKind::Function(method) = &member.kind else { return };
                is_damaged |= self.digest(method).iter().any(|stmt| matches!(stmt.kind, StmtKind::Invalid));
            });
        });
        if is_damaged { self.syntax_error() } else { self.outline_problem() }
    }

    /// The first fault anywhere in the file. This parses every function's body.
    pub fn syntax_error(&self) -> Option<&Problem> {
        let find = || self.first_problem_in_bodies(self.top_level()).or_else(|| compiler::check(self).err());
        self.outline_problem().or_else(|| self.syntax.get_or_init(find).as_deref())
    }

    fn first_problem_in_bodies(&self, block: &[Stmt]) -> Option<Box<Problem>> {
        let mut problem = None;
        visit::statements(block, &mut |stmt| match &stmt.kind {
            _ if problem.is_some() => {}
            StmtKind::Function(function) => problem = self.first_problem_in_bodies(self.body(function)),
            StmtKind::Invalid => problem = self.problem_in(stmt.span),
            _ => {}
        });
        problem
    }

    /// A body keeps only the mark of a statement that does not parse, so this parses it again.
    fn problem_in(&self, span: Span) -> Option<Box<Problem>> {
        let statements = &self.outline().statements;
        let first = statements.partition_point(|statement| statement.span.start < span.start);
        let mut builder = self.builder();
        (first..statements.len()).take_while(|&index| span.contains(statements[index].span)).find_map(|index| {
            builder.alone(index);
            builder.problem.take()
        })
    }

    /// The line of an offset, counted from 1.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A line without its ending. Past the last line, an empty span.
    pub fn line_span(&self, line: u32) -> Span {
        let start_of = |line: u32| self.line_starts().get(line.saturating_sub(1) as usize).copied();
        let length = self.text.len() as u32;
        Span { start: start_of(line).unwrap_or(length), end: start_of(line.max(1) + 1).map_or(length, |next| next - 1) }
    }

    /// The whole lines that a span touches, with their comments.
    pub fn lines_of(&self, span: Span) -> &str {
        let start = memchr::memrchr(b'\n', &self.text.as_bytes()[..span.start as usize]).map_or(0, |at| at + 1);
        let rest = &self.text.as_bytes()[span.end as usize..];
        &self.text[start..span.end as usize + memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32 - u32::from(self.text.is_empty() || self.text.ends_with('\n'))
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1)).collect()
        })
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let statements = match self.decoding.clone().map_or_else(|| statements::split(&self.text), Err) {
                Ok(statements) => statements,
                Err(problem) => return Outline { problem: Some(problem), ..Outline::default() },
            };
            let mut builder = Builder::new(&self.text, &statements);
            let top_level = builder.block(0..statements.len());
            match builder.problem {
                None => Outline { statements, top_level, ..Outline::default() },
                problem => Outline { problem, ..Outline::default() },
            }
        })
    }

    fn builder(&self) -> Builder<'_> {
        Builder::new(&self.text, &self.outline().statements)
    }

    fn parse_all(&self, heads: &[Tok]) -> Vec<Stmt> {
        let statements = &self.outline().statements;
        self.parse_alone((0..statements.len()).filter(|&index| heads.contains(&statements[index].head)))
    }

    fn parse_alone(&self, indices: impl Iterator<Item = usize>) -> Vec<Stmt> {
        let mut builder = None;
        indices.filter_map(|index| builder.get_or_insert_with(|| self.builder()).alone(index)).collect()
    }
}
