//! Pairs of quotation marks.

use super::Span;

/// Marks further apart than this are taken for strays.
const MAX_QUOTATION_BYTES: usize = 2_000;

/// The outermost quotations, with their marks, in order.
pub fn quotations(text: &str) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    // At most one for each kind of mark: where it opened, and what closes it.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for (at, mark) in text.char_indices().filter(|(_, c)| !c.is_alphanumeric() && *c != ' ') {
        let end = at + mark.len_utf8();
        let (before, after) = (text[..at].chars().next_back(), text[end..].chars().next());
        if let Some(depth) = open.iter().position(|(_, closers)| closers.contains(mark))
            && can_close(mark, before, after)
        {
            let start = open[depth].0;
            open.truncate(depth);
            if end - start <= MAX_QUOTATION_BYTES {
                found.truncate(found.partition_point(|inner| inner.start < start));
                found.push(start..end);
            }
        } else if let Some(closers) = opens(mark, before, after) {
            open.retain(|(_, other)| *other != closers);
            open.push((at, closers));
        }
    }
    found
}

fn opens(mark: char, before: Option<char>, after: Option<char>) -> Option<&'static str> {
    let starts_word = !before.is_some_and(|c| c.is_ascii_alphanumeric());
    let starts_phrase = before.is_none_or(|c| c.is_whitespace() || c == '(') && after.is_some_and(char::is_alphabetic);
    match mark {
        '"' if starts_word && after.is_some_and(|c| !c.is_whitespace()) => Some("\""),
        '\'' if starts_phrase => Some("'"),
        '‘' => Some("’"),
        '“' => Some("”"),
        '„' => Some("“”"),
        '«' => Some("»"),
        '「' => Some("」"),
        '『' => Some("』"),
        _ => None,
    }
}

fn can_close(mark: char, before: Option<char>, after: Option<char>) -> bool {
    match mark {
        '\'' | '’' => !after.is_some_and(|c| c.is_ascii_alphanumeric()) && before != Some(' '),
        _ => true,
    }
}
