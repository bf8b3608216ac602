//! An answer as a list of statements, and the same answer with only those that stand.

use super::claim::{Claim, Piece};
use super::library::{Library, SourceId};
use super::markers::{self, Marker, Target};
use super::terms::Stems;
use super::text::{Block, BlockKind, Layout, LineBreaks, Lines, Span, Splitter, within};

/// A longer "sentence" is withheld unread.
pub const MAX_SENTENCE_BYTES: usize = 4_000;
/// A heading or lead-in with more words than this is a claim.
const MOST_LABEL_WORDS: usize = 4;
const SOURCE_LABELS: &[&str] = &["", "source", "sources", "reference", "references"];

pub struct Answer<'a> {
    pub text: &'a str,
    pub lines: Lines,
    pub statements: Vec<Statement>,
    /// Short headings and lead-ins without a citation or a detail. They are neither judged nor passed on.
    pub labels: Vec<Span>,
    layout: Layout,
    markers: Vec<Marker>,
}

/// A sentence, a table row or a code block.
pub struct Statement {
    pub span: Span,
    /// None if it is too long to read.
    pub claim: Option<Claim>,
    /// Where its citations are. A code block has those of the sentence before it.
    cited_in: Span,
    block: usize,
}

impl<'a> Answer<'a> {
    pub fn new(text: &'a str, library: &Library, stems: &mut Stems) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let layout = Layout::new(text);
        let markers = markers::find(text, &layout, library);
        let mut answer = Self { text, lines: Lines::new(text), statements: vec![], labels: vec![], layout, markers };
        (answer.statements, answer.labels) = answer.read(stems);
        answer
    }

    fn read(&self, stems: &mut Stems) -> (Vec<Statement>, Vec<Span>) {
        let citations: Vec<Span> = self.markers.iter().map(|marker| marker.span.clone()).collect();
        let links = self.layout.links.iter().map(|link| &link.whole);
        let mut opaque: Vec<Span> = self.layout.code_spans.iter().chain(links).cloned().collect();
        opaque.sort_by_key(|span| span.start);
        let splitter =
            Splitter { text: self.text, opaque: &opaque, citations: &citations, line_breaks: LineBreaks::Soft };

        let (mut statements, mut labels) = (Vec::<Statement>::new(), Vec::new());
        for (index, block) in self.layout.blocks.iter().enumerate() {
            let spans = match block.kind {
                BlockKind::Definition => continue,
                BlockKind::Code => {
                    let claim = Some(Claim::new(&[Piece::Code(&self.text[block.content.clone()])], stems));
                    let lead_in = statements.last().filter(|last| last.block + 1 == index && !self.is_code(last));
                    let cited_in = lead_in.map_or(0..0, |last| last.cited_in.clone());
                    statements.push(Statement { span: block.whole.clone(), claim, cited_in, block: index });
                    continue;
                }
                BlockKind::Prose => splitter.split(block.content.clone()),
                _ => vec![block.content.clone()],
            };
            for span in spans {
                if says_nothing(&self.pieces(&span)) {
                    // Citations on a line of their own belong to what they follow.
                    let follows =
                        |last: &&mut Statement| last.block == index || (last.block + 1 == index && self.is_code(last));
                    if let Some(last) = statements.last_mut().filter(follows)
                        && !self.markers(&span).is_empty()
                    {
                        last.cited_in = last.span.start.max(block.content.start)..span.end;
                        last.span.end = span.end;
                    }
                    continue;
                }
                let claim = self.claim(&span, stems);
                if claim.as_ref().is_some_and(|claim| self.is_label(block, &span, claim)) {
                    labels.push(span);
                } else {
                    statements.push(Statement { cited_in: span.clone(), span, claim, block: index });
                }
            }
        }
        (statements, labels)
    }

    /// None if the span is too long to read.
    pub fn claim(&self, span: &Span, stems: &mut Stems) -> Option<Claim> {
        (span.len() <= MAX_SENTENCE_BYTES).then(|| Claim::new(&self.pieces(span), stems))
    }

    fn is_code(&self, statement: &Statement) -> bool {
        self.layout.blocks[statement.block].kind == BlockKind::Code
    }

    fn is_label(&self, block: &Block, span: &Span, claim: &Claim) -> bool {
        let text = &self.text[span.clone()];
        let bold = text.starts_with("**") && text.ends_with("**") && !text.ends_with(".**");
        let lead_in = text.trim_end_matches('*').ends_with([':', '：']);
        let most_words = match block.kind {
            BlockKind::TableHead => MOST_LABEL_WORDS * text.matches('|').count(),
            BlockKind::Heading(_) => MOST_LABEL_WORDS,
            BlockKind::Prose if bold || lead_in => MOST_LABEL_WORDS,
            _ => return false,
        };
        self.markers(span).is_empty() && !claim.has_details() && claim.parts.len() <= most_words
    }

    fn markers(&self, span: &Span) -> &[Marker] {
        within(&self.markers, span, |marker| marker.span.start)
    }

    /// Not those that a code block borrows.
    fn own_markers(&self, statement: &Statement) -> impl Iterator<Item = &Marker> {
        self.markers(&statement.cited_in).iter().filter(|marker| marker.span.start >= statement.span.start)
    }

    fn pieces(&self, span: &Span) -> Vec<Piece<'a>> {
        let gap = |span: Span| (span, Piece::Prose(" "));
        let mut cuts: Vec<_> = self.markers(span).iter().map(|marker| gap(marker.span.clone())).collect();
        for code in within(&self.layout.code_spans, span, |code| code.start) {
            cuts.push((code.clone(), Piece::Code(self.text[code.clone()].trim_matches('`'))));
        }
        for link in within(&self.layout.links, span, |link| link.whole.start).iter().filter(|link| !link.by_reference) {
            cuts.extend([gap(link.whole.start..link.label.start), gap(link.label.end..link.whole.end)]);
        }
        cuts.sort_by_key(|(cut, _)| cut.start);
        let (mut pieces, mut at) = (Vec::new(), span.start);
        for (cut, piece) in cuts {
            pieces.extend([Piece::Prose(&self.text[at..cut.start.max(at)]), piece]);
            at = cut.end.clamp(at, span.end);
        }
        pieces.push(Piece::Prose(&self.text[at..span.end]));
        pieces
    }

    /// The supplied records that a statement cites, each once.
    pub fn cited(&self, statement: &Statement) -> Vec<SourceId> {
        let targets = self.markers(&statement.cited_in).iter().flat_map(|marker| &marker.targets);
        targets.filter_map(|target| target.source).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// Its citations of records that were not supplied, and where they are.
    pub fn dropped(&self, statement: &Statement) -> Vec<(&Span, &Target)> {
        let targets = self
            .own_markers(statement)
            .flat_map(|marker| marker.targets.iter().map(move |target| (&marker.span, target)));
        targets.filter(|(_, target)| target.source.is_none()).collect()
    }

    /// The given statements, with their bullets, paragraph breaks and table headers.
    pub fn keep(&self, standing: &[&Statement]) -> String {
        let blocks = &self.layout.blocks;
        let mut kept = String::new();
        let mut previous: Option<&Statement> = None;
        for statement in standing {
            let between = &self.text[previous.map_or(0, |last| last.span.end)..statement.span.start];
            if previous.is_some_and(|last| last.block == statement.block) {
                kept.push_str(if between.contains('\n') {
                    "\n"
                } else if between.is_empty() {
                    ""
                } else {
                    " "
                });
            } else {
                if previous.is_some() {
                    kept.push_str(if has_blank_line(between) { "\n\n" } else { "\n" });
                }
                self.push_table_head(&mut kept, previous.map_or(0, |last| last.block), statement.block);
                let start = blocks[statement.block].whole.start;
                kept.push_str(&self.text[self.lines.span(start).start..start]);
            }
            self.push_without_dropped(&mut kept, statement);
            previous = Some(statement);
        }
        kept.replace("\r\n", "\n")
    }

    /// Before the first row that stands, its table's header and the rule under it.
    fn push_table_head(&self, kept: &mut String, last_kept: usize, row: usize) {
        let is_row = |block: &Block| block.kind == BlockKind::TableRow;
        let blocks = &self.layout.blocks;
        let above = blocks[last_kept..row].iter().rfind(|block| !is_row(block));
        let Some(head) = above.filter(|head| head.kind == BlockKind::TableHead && is_row(&blocks[row])) else { return };
        let line = self.lines.span(head.whole.start);
        let rule = &self.text[self.lines.span(line.end + 1)];
        if self.labels.binary_search_by_key(&head.whole.start, |label| label.start).is_ok() {
            kept.extend([&self.text[line], "\n"]);
        }
        kept.extend([rule, "\n"]);
    }

    fn push_without_dropped(&self, kept: &mut String, statement: &Statement) {
        let mut at = statement.span.start;
        for marker in self.own_markers(statement) {
            let supplied = marker.targets.iter().filter(|target| target.source.is_some());
            let supplied: Vec<&str> = supplied.map(|target| target.written.as_str()).collect();
            if supplied.len() == marker.targets.len() {
                continue;
            }
            let before = &self.text[at..marker.span.start.max(at)];
            at = marker.span.end.clamp(at, statement.span.end);
            if !supplied.is_empty() {
                kept.extend([before, "[", &supplied.join(", "), "]"]);
            } else if self.text[at..].starts_with('[') {
                kept.push_str(before);
            } else {
                kept.push_str(before.trim_end_matches([' ', ',']));
            }
        }
        kept.push_str(&self.text[at..statement.span.end]);
    }
}

fn has_blank_line(text: &str) -> bool {
    text.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && line.trim().is_empty())
}

/// Punctuation and citations, perhaps after "Sources:".
fn says_nothing(pieces: &[Piece]) -> bool {
    let mut letters = String::new();
    for piece in pieces {
        match piece {
            Piece::Code(_) => return false,
            Piece::Prose(text) => letters.extend(text.chars().filter(|c| c.is_alphanumeric())),
        }
    }
    SOURCE_LABELS.iter().any(|label| letters.eq_ignore_ascii_case(label))
}
