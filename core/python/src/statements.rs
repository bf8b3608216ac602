//! A module as a flat list of statements and headers, nested by indentation.
//!
//! The grammar ignores bad indentation and misplaced clauses, so they are caught here.

use super::problem::{Parsed, invalid};
use super::scan::{Bracket, Ending, Scanner, Tok, Token};
use super::{Op, Span, repeats};

/// CPython's own limit.
const MAX_INDENTS: usize = 100;

/// A simple statement, a decorator or a block's header, found but not yet parsed.
#[derive(Debug, Clone, Copy)]
pub struct Statement {
    pub span: Span,
    /// Its first token, after any `async`.
    pub head: Tok,
    /// The index of the next statement that is not inside this one's block.
    pub after: u32,
    pub yields: bool,
    /// Whether it has `await`, `async`, `yield` or `:=`, which only some scopes allow.
    pub is_scoped: bool,
    /// Whether it may assign to an attribute.
    pub stores_attribute: bool,
}

/// Measured with tabs as 8 columns and as 1. Both must give the same nesting.
#[derive(Clone, Copy, Default, PartialEq)]
struct Indent {
    wide: u32,
    narrow: u32,
}

#[derive(Clone, Copy, Default)]
struct Block {
    header: Option<usize>,
    /// Unknown until its first statement.
    indent: Option<Indent>,
    is_inline: bool,
    is_match: bool,
    in_loop: bool,
    in_function: bool,
    /// The keyword of the compound statement under way, and the latest statement in this block.
    chain: Option<Tok>,
    latest: Option<usize>,
    /// How many statements in a row have started as the latest does.
    run: usize,
}

struct Splitter<'t> {
    scanner: Scanner<'t>,
    statements: Vec<Statement>,
    block: Block,
    outer: Vec<Block>,
}

pub fn split(text: &str) -> Parsed<Vec<Statement>> {
    if let Some(at) = memchr::memchr(0, text.as_bytes()) {
        return invalid(Span::new(at, at + 1), "source code cannot contain null bytes");
    }
    let mut splitter = Splitter {
        scanner: Scanner::new(text),
        statements: Vec::with_capacity(text.len() / 64),
        block: Block { indent: Some(Indent::default()), ..Block::default() },
        outer: Vec::new(),
    };
    while let Some(indent) = splitter.next_line() {
        splitter.nest(indent)?;
        splitter.line()?;
    }
    while !splitter.outer.is_empty() {
        splitter.close_block()?;
    }
    splitter.check_follows(None, Span::default())?;
    Ok(splitter.statements)
}

impl Splitter<'_> {
    /// Moves to the first token of the next line that has one.
    fn next_line(&mut self) -> Option<Indent> {
        let mut indent = Indent::default();
        loop {
            match self.scanner.peek(0)? {
                b' ' => indent = Indent { wide: indent.wide + 1, narrow: indent.narrow + 1 },
                b'\t' => indent = Indent { wide: (indent.wide / 8 + 1) * 8, narrow: indent.narrow + 1 },
                b'\n' | b'\x0c' => indent = Indent::default(),
                b'\\' if indent.wide == 0 && self.scanner.peek(1) == Some(b'\n') && self.scanner.peek(2).is_some() => {}
                _ if self.has_more_on_line() => return Some(indent),
                _ => continue,
            }
            self.scanner.at += 1;
        }
    }

    fn has_more_on_line(&mut self) -> bool {
        self.scanner.skip_trivia();
        !matches!(self.scanner.peek(0), None | Some(b'\n'))
    }

    fn nest(&mut self, indent: Indent) -> Parsed<()> {
        let here = Span::new(self.scanner.at, self.scanner.at);
        let mixed = || invalid(here, "inconsistent use of tabs and spaces in indentation");
        let Some(mut current) = self.block.indent else {
            let outer = self.outer.last().and_then(|block| block.indent).unwrap_or_default();
            if indent.wide <= outer.wide {
                return invalid(here, "expected an indented block");
            }
            if self.outer.len() >= MAX_INDENTS {
                return invalid(here, format!("too many levels of indentation: Python's limit is {MAX_INDENTS}"));
            }
            self.block.indent = Some(indent);
            return if indent.narrow <= outer.narrow { mixed() } else { Ok(()) };
        };
        if indent.wide > current.wide {
            return if indent.narrow <= current.narrow { mixed() } else { invalid(here, "unexpected indent") };
        }
        while indent.wide < current.wide {
            self.close_block()?;
            current = self.block.indent.unwrap_or_default();
        }
        if indent.wide != current.wide {
            return invalid(here, "this indentation does not match any outer level");
        }
        if indent == current { Ok(()) } else { mixed() }
    }

    fn line(&mut self) -> Parsed<()> {
        let mut is_first = true;
        loop {
            let start = self.scanner.at;
            let ending = self.scanner.statement(start, self.block.is_match)?;
            self.add_statement(start, ending, is_first)?;
            is_first = false;
            if !self.has_more_on_line() {
                return if self.block.is_inline { self.close_block() } else { Ok(()) };
            }
            self.block.is_inline |= ending == Ending::Colon;
        }
    }

    fn add_statement(&mut self, start: usize, ending: Ending, is_first: bool) -> Parsed<()> {
        let tokens = self.scanner.tokens.as_slice();
        let (Some(&first), Some(&last)) = (tokens.first(), tokens.last()) else {
            return invalid(Span::new(start, start + 1), "unexpected `;`");
        };
        let is_async = first.kind == Tok::Async;
        let head = tokens.get(usize::from(is_async)).map_or(first.kind, |token| token.kind);
        let is_header = first.kind.opens_block();
        if is_header && ending != Ending::Colon {
            return invalid(last.span, "expected `:` after this");
        }
        if (is_header || head == Tok::Decorator) && (!is_first || ending == Ending::Semicolon) {
            return invalid(first.span, "this statement needs a line of its own");
        }
        let index = self.statements.len();
        let is_scoped =
            tokens.iter().any(|token| matches!(token.kind, Tok::Await | Tok::Async | Tok::Yield | Tok::Walrus));
        let statement = Statement {
            span: first.span.to(last.span),
            head,
            after: index as u32 + 1,
            yields: is_scoped && tokens.iter().any(|token| token.kind == Tok::Yield),
            is_scoped,
            stores_attribute: stores_attribute(head, tokens),
        };
        self.check_context(head, first.span)?;
        self.check_follows(Some(head), first.span)?;
        let is_like_latest = self.block.latest.is_some_and(|latest| self.statements[latest].head == head);
        self.block.run = if is_like_latest { self.block.run + 1 } else { 1 };
        repeats::check(head, tokens, self.block.run, first.span)?;
        self.statements.push(statement);
        self.block.latest = Some(index);
        if !matches!(head, Tok::Elif | Tok::Else | Tok::Except | Tok::Finally) {
            self.block.chain = Some(head);
        }
        if is_header {
            self.open_block(index, head);
        }
        Ok(())
    }

    fn open_block(&mut self, header: usize, head: Tok) {
        let outer = self.block;
        let is_scope = matches!(head, Tok::Def | Tok::Class);
        self.outer.push(outer);
        self.block = Block {
            header: Some(header),
            is_match: head == Tok::Match,
            in_loop: matches!(head, Tok::For | Tok::While) || (outer.in_loop && !is_scope),
            in_function: if is_scope { head == Tok::Def } else { outer.in_function },
            ..Block::default()
        };
    }

    fn close_block(&mut self) -> Parsed<()> {
        self.check_follows(None, Span::default())?;
        if let Some(header) = self.block.header {
            if self.block.latest.is_none() {
                return invalid(self.statements[header].span, "expected an indented block after this");
            }
            self.statements[header].after = self.statements.len() as u32;
        }
        self.block = self.outer.pop().unwrap_or_default();
        Ok(())
    }

    /// Whether `next`, or the end of the block, may come after the block's latest statement.
    fn check_follows(&self, next: Option<Tok>, span: Span) -> Parsed<()> {
        let latest = self.block.latest.map(|index| self.statements[index]);
        match (latest, next) {
            (Some(Statement { head: Tok::Try, .. }), Some(Tok::Except | Tok::Finally)) => return Ok(()),
            (Some(Statement { head: Tok::Try, span, .. }), _) => {
                return invalid(span, "`try` needs an `except` or `finally`");
            }
            (Some(Statement { head: Tok::Decorator, .. }), Some(Tok::Decorator | Tok::Def | Tok::Class)) => {
                return Ok(());
            }
            (Some(Statement { head: Tok::Decorator, span, .. }), _) => {
                return invalid(span, "a decorator needs a `def` or `class`");
            }
            _ => {}
        }
        let latest = latest.map(|statement| statement.head);
        let fits = match next {
            Some(Tok::Elif) => matches!(latest, Some(Tok::If | Tok::Elif)),
            Some(Tok::Else) => matches!(latest, Some(Tok::If | Tok::Elif | Tok::For | Tok::While | Tok::Except)),
            Some(Tok::Except) => latest == Some(Tok::Except),
            Some(Tok::Finally) => self.block.chain == Some(Tok::Try) && latest != Some(Tok::Finally),
            Some(head) if self.block.is_match && head != Tok::Case => return invalid(span, "expected `case`"),
            _ => true,
        };
        if fits {
            Ok(())
        } else {
            invalid(span, format!("this `{}` continues no statement", &self.scanner.text[span.range()]))
        }
    }

    fn check_context(&self, head: Tok, span: Span) -> Parsed<()> {
        match head {
            Tok::Return if !self.block.in_function => invalid(span, "`return` outside a function"),
            Tok::Break | Tok::Continue if !self.block.in_loop => invalid(span, "this statement is outside a loop"),
            _ => Ok(()),
        }
    }
}

fn stores_attribute(head: Tok, tokens: &[Token]) -> bool {
    let is_attribute = |token: &Token| matches!(token.kind, Tok::Dotted | Tok::Dot);
    match head {
        Tok::With => tokens.iter().skip_while(|token| token.kind != Tok::As).any(is_attribute),
        Tok::For => tokens.iter().take_while(|token| token.kind != Tok::Op(Op::In)).any(is_attribute),
        Tok::Name | Tok::Dotted | Tok::Unpack | Tok::Open(Bracket::Round | Bracket::Square) => {
            let (mut depth, mut seen) = (0, false);
            tokens.iter().any(|token| {
                match token.kind {
                    Tok::Open(_) => depth += 1,
                    Tok::Close(_) => depth -= 1,
                    Tok::Equal | Tok::Colon => return depth == 0 && seen,
                    _ => seen |= is_attribute(token),
                }
                false
            })
        }
        _ => false,
    }
}
