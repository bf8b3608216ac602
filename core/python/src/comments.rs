//! A module's comments, told from the same characters inside strings.

use super::scan::{Ending, Scanner, Tok};
use super::{Module, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Comment {
    /// From the `#` to the end of the line.
    pub span: Span,
    /// The statement that it is in or beside or, if it stands alone, the next one. Of a compound statement, only
    /// the header; above a decorator, down to the end of the header. Empty if nothing follows.
    pub statement: Span,
    /// It comes before any code in the file.
    pub is_at_top: bool,
}

impl Module {
    /// Also works on a file that does not parse, by starting again at the line after each fault.
    pub fn comments(&self) -> Vec<Comment> {
        let mut scanner = Scanner::new(self.text());
        let mut comments: Vec<Comment> = Vec::new();
        let (mut start, mut is_at_top) = (0, true);
        // The comments from `waiting` on have no statement yet; those in `alone` have not seen the end of theirs.
        let (mut waiting, mut alone) = (0, Vec::new());
        while start < self.text().len() {
            let line = logical_line(&mut scanner, start);
            start = line.end + 1;
            let Some(statement) = line.code else {
                alone.extend(comments.len()..comments.len() + line.comments.len());
                comments.extend(line.comments.iter().map(|&span| Comment {
                    span,
                    statement: Span::default(),
                    is_at_top,
                }));
                continue;
            };
            comments[waiting..].iter_mut().for_each(|comment| comment.statement = statement);
            if !line.is_decorator {
                alone.drain(..).for_each(|index| comments[index].statement.end = statement.end);
            }
            is_at_top = false;
            comments.extend(line.comments.iter().map(|&span| Comment { span, statement, is_at_top }));
            waiting = comments.len();
        }
        comments
    }
}

#[derive(Default)]
struct LogicalLine {
    code: Option<Span>,
    is_decorator: bool,
    comments: Vec<Span>,
    /// The offset of its newline.
    end: usize,
}

fn logical_line(scanner: &mut Scanner, start: usize) -> LogicalLine {
    let bytes = scanner.text.as_bytes();
    let line_end = |at: usize| {
        let at = at.min(bytes.len());
        memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
    };
    let mut line = LogicalLine { end: start, ..LogicalLine::default() };
    loop {
        let from = line.end;
        let ending = scanner.statement(from, false).ok();
        line.end = if ending.is_some() { scanner.at } else { line_end(scanner.at) };
        let code = match ending {
            Some(_) => scanner.tokens.first().zip(scanner.tokens.last()).map(|(first, last)| first.span.to(last.span)),
            None => Some(Span::new(from, line.end)),
        };
        line.is_decorator |= scanner.tokens.first().is_some_and(|token| token.kind == Tok::Decorator);
        line.code = code.map(|code| line.code.unwrap_or(code).to(code)).or(line.code);
        let mut covered = from;
        for at in memchr::memchr_iter(b'#', &bytes[from..line.end]).map(|offset| from + offset) {
            let piece = scanner.pieces.get(scanner.pieces.partition_point(|piece| piece.span.end as usize <= at));
            if at >= covered && piece.is_none_or(|piece| at < piece.span.start as usize) {
                covered = line_end(at);
                line.comments.push(Span::new(at, covered));
            }
        }
        if matches!(ending, None | Some(Ending::Newline)) {
            return line;
        }
    }
}
