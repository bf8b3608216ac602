//! A file and a line in prose: `a.py:12`, `a.py#L12-L15`, `` `a.py` (line 12) ``, `line 12 of a.py`.

use crate::python::last_name;

use std::ops::Range;

/// With no line, only these make a word a file: `os.path` and `self.items` are not.
const EXTENSIONS: &str = "py pyi toml cfg ini yaml yml md rst txt json sql sh js ts tsx html";
const DECORATION: [char; 8] = [' ', '`', '*', '[', '(', '"', '\'', '|'];

#[derive(Debug, Clone, Default)]
pub struct Reference {
    pub path: String,
    /// 0 if none is given.
    pub line: u32,
    pub end_line: Option<u32>,
    /// Where it is written.
    pub span: Range<usize>,
}

/// The first reference that has a line, or else the first file.
pub fn find(text: &str) -> Option<Reference> {
    let mut first_file = None;
    for span in file_names(text) {
        let path = text[span.clone()].to_owned();
        let is_known = EXTENSIONS.split(' ').any(|known| known == last_name(&path));
        let after = line_after(&text[span.end..], is_known)
            .map(|(line, end, rest)| (line, end, span.start..text.len() - rest.len()));
        let before = || line_before(&text[..span.start]).map(|(line, end, start)| (line, end, start..span.end));
        match after.or_else(before) {
            Some((line, end_line, span)) => return Some(Reference { path, line, end_line, span }),
            None if is_known => first_file = first_file.or(Some(Reference { path, span, ..Reference::default() })),
            None => {}
        }
    }
    first_file
}

impl Reference {
    /// Whether nothing but decoration comes before it in `text`.
    pub fn leads(&self, text: &str) -> bool {
        !text[..self.span.start].contains(char::is_alphanumeric)
    }
}

fn file_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_-./\\~%+@".contains(c);
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + text[next..].find(is_in_path)?;
            next = text[start..].find(|c| !is_in_path(c)).map_or(text.len(), |length| start + length);
            let word = text[start..next].trim_end_matches(['.', '-', '_']);
            let Some((stem, extension)) = word.rsplit_once('.') else { continue };
            let is_extension =
                (1..=5).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase());
            if is_extension && !stem.is_empty() && !word.starts_with("//") {
                return Some(whole_path_start(text, start, start + word.len())..start + word.len());
            }
        }
    })
}

/// Takes in a drive letter, and the spaces of a path that fills a code span or starts a `path:line:` line.
fn whole_path_start(text: &str, start: usize, end: usize) -> usize {
    let before = &text[..start];
    if let [.., letter, b':'] = before.as_bytes()
        && letter.is_ascii_alphabetic()
        && text[start..].starts_with(['\\', '/'])
    {
        return start - 2;
    }
    let opening = before.rfind(['`', '\n']).map_or(0, |at| at + 1);
    let folders = &before[opening..];
    let is_listed = text[end..].starts_with(':')
        && text[opening..end].contains('/')
        && folders.split(' ').all(|word| !["in", "at", "on", "see", "of"].contains(&word.to_lowercase().as_str()));
    let is_enclosed = before.matches('`').count() % 2 == 1 || is_listed;
    let is_path = folders.split(' ').count() <= 3
        && folders.starts_with(|c: char| c.is_alphanumeric() || c == '/')
        && folders.chars().all(|c| c.is_alphanumeric() || "_-/\\ ".contains(c));
    if is_enclosed && is_path { opening } else { start }
}

/// `12`, `L12`, `12-15` or `L12–L15`, and the text after it.
pub fn line_range(text: &str) -> Option<(u32, Option<u32>, &str)> {
    fn number(text: &str) -> Option<(u32, &str)> {
        let text = text.strip_prefix('L').unwrap_or(text);
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        Some((digits.parse().ok()?, rest))
    }
    let (line, rest) = number(text)?;
    let ranges = ["-", "–", " - ", " – ", "..", " to "].into_iter().filter_map(|dash| number(rest.strip_prefix(dash)?));
    match ranges.into_iter().find(|&(end, _)| end >= line) {
        Some((end, rest)) => Some((line, Some(end).filter(|&end| end > line), rest)),
        None => Some((line, None, rest)),
    }
}

/// `line 12`, `Lines: 12-15` or `L12` at the start of the text.
pub fn named_line(text: &str) -> Option<(u32, Option<u32>, &str)> {
    let text = text.trim_start_matches(DECORATION);
    let word = ["line(s)", "lines", "line"]
        .into_iter()
        .find(|word| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)));
    match word {
        Some(word) => line_range(text[word.len()..].trim_start_matches([' ', ':', '*', '`', '~'])),
        None => line_range(text).filter(|_| text.starts_with('L')),
    }
}

fn line_after(text: &str, is_known_file: bool) -> Option<(u32, Option<u32>, &str)> {
    let closed = text.trim_start_matches(['`', '*', '"', '\'']);
    if let Some((line, end_line, rest)) = closed.strip_prefix([':', '#']).and_then(line_range) {
        let column = rest.strip_prefix(':').and_then(line_range).map(|(.., rest)| rest);
        return Some((line, end_line, column.unwrap_or(rest)));
    }
    let apart = closed.trim_start_matches([' ', ',', ':', '-', '–', '—', '*', '`']);
    let joined = ["at ", "on ", "around ", "near "].iter().find_map(|word| apart.strip_prefix(word)).unwrap_or(apart);
    let in_next_cell = || {
        let found = line_range(apart.strip_prefix('|')?.trim_start_matches(DECORATION))?;
        found.2.trim_start_matches([' ', '`']).starts_with('|').then_some(found)
    };
    named_line(joined).or_else(in_next_cell).filter(|_| is_known_file)
}

fn line_before(text: &str) -> Option<(u32, Option<u32>, usize)> {
    let joined = text.trim_end_matches(DECORATION);
    let rest = [" of", " in"].iter().find_map(|word| joined.strip_suffix(word))?;
    let start = rest.rfind("line").max(rest.rfind("Line"))?;
    named_line(&rest[start..]).filter(|(.., after)| after.is_empty()).map(|(line, end_line, _)| (line, end_line, start))
}
