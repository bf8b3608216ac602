//! The passages of cited code: what the API says, docstrings as prose, and the rest line by line.

use super::Code;
use crate::citations::passages::{Passage, pieces};
use crate::citations::text::{LineBreaks, Lines, Span, Splitter, trim};

const DOCSTRING_QUOTES: &str = "\"\"\"";

impl Code {
    pub fn cut<'a>(&'a self, passages: &mut Vec<Passage<'a>>) {
        let (record, text) = (&self.record, self.record.text.as_str());
        let blank =
            Passage { record, text: &record.id, line: 0, context: None, entry: None, is_code: false, is_to_do: false };
        let id = Some(passages.len() as u32);
        passages.push(blank);
        let mut definitions = Vec::new();
        for (entry, facts) in self.entries.iter().zip(&self.facts) {
            let (line, definition) = (entry.line, Some(passages.len() as u32));
            definitions.push((line, definition));
            passages.push(Passage { text: &facts[0], line, context: id, ..blank });
            for text in facts[1..].iter().map(|fact| &fact[pieces(fact, 0..fact.len()).remove(0)]) {
                passages.push(Passage { text, line, context: definition, entry: Some(passages.len() as u32), ..blank });
            }
            // Cited lines have their own docstrings.
            if let Some(doc) = entry.doc.as_ref().filter(|_| text.is_empty()) {
                let spans = sentences(doc, 0..doc.len()).into_iter();
                passages.extend(spans.map(|span| Passage { text: &doc[span], line, context: definition, ..blank }));
            }
        }

        let (lines, mut start) = (Lines::new(text), 0);
        for (index, run) in text.split(DOCSTRING_QUOTES).enumerate() {
            let is_prose = (index % 2 == 1) != self.in_docstring;
            let whole = start..start + run.len();
            start = whole.end + DOCSTRING_QUOTES.len();
            for span in if is_prose { sentences(text, whole) } else { each_line(text, whole) } {
                let line = self.first_line + lines.number(span.start) - 1;
                let above = &definitions[..definitions.partition_point(|&(defined, _)| defined <= line)];
                let context = above.last().map_or(id, |&(_, definition)| definition);
                let is_code = !is_prose && !text[span.clone()].contains('#');
                passages.push(Passage { text: &text[span], line, context, is_code, ..blank });
            }
        }
    }
}

fn sentences(text: &str, span: Span) -> Vec<Span> {
    let splitter = Splitter { text, opaque: &[], citations: &[], line_breaks: LineBreaks::Significant };
    splitter.split(span).into_iter().flat_map(|sentence| pieces(text, sentence)).collect()
}

fn each_line(text: &str, span: Span) -> Vec<Span> {
    let mut start = span.start;
    let lines = text[span].split_inclusive('\n').map(|line| {
        start += line.len();
        trim(text, start - line.len()..start)
    });
    lines.filter(|line| !line.is_empty()).flat_map(|line| pieces(text, line)).collect()
}
