//! A reviewer's message as words and code spans.

const MAX_HEADLINE_CHARS: usize = 240;

/// The start of a message, on one line.
pub fn headline(message: &str) -> String {
    let text = message.split("```").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MAX_HEADLINE_CHARS) {
        Some((at, _)) => format!("{}…", &text[..at]),
        None => text,
    }
}
