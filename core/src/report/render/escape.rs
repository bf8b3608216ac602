//! Keeps users' text from acting on a terminal, a Markdown page or a workflow.

/// Controls, and the marks that reorder or break the text around them.
pub fn is_unsafe(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One visible line. Each character stays one character, so columns still hold.
pub fn visible(text: &str) -> String {
    let stand_in = |c: char| match c {
        '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(stand_in).collect()
}

/// Keeps the line breaks.
pub fn visible_lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// Prose that was wrapped, on one line.
pub fn unwrapped(text: &str) -> String {
    visible(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// Inline Markdown that shows `text` as it is, except that what it quotes in backticks is set as code.
pub fn markdown(text: &str) -> String {
    let text = unwrapped(text);
    let parts: Vec<&str> = text.split('`').collect();
    let inner = parts.get(1..parts.len() - 1).unwrap_or_default();
    if parts.len().is_multiple_of(2) || inner.iter().any(|part| part.is_empty()) {
        return markdown_prose(&text);
    }
    let set = |(index, part): (usize, &&str)| if index % 2 == 0 { markdown_prose(part) } else { markdown_code(part) };
    parts.iter().enumerate().map(set).collect()
}

fn markdown_prose(text: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let starts_link = (c == ':' && text[at..].starts_with("://")) || (c == '.' && text[..at].ends_with("www"));
        if starts_link || "\\`*_[]<>&|~#$".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
        if c == '@' {
            // GitHub notifies a mentioned account even when the sign is escaped.
            escaped.push_str("&#8203;");
        }
    }
    escaped
}

pub fn markdown_code(text: &str) -> String {
    let ticks = ticks_around(text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{ticks}{padding}{}{padding}{ticks}", visible(text))
}

pub fn markdown_block(language: &str, code: &str) -> String {
    let fence = ticks_around(code, 3);
    format!("{fence}{language}\n{}\n{fence}", visible_lines(code))
}

fn ticks_around(text: &str, least: usize) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest_run + 1))
}

/// The message of a workflow command.
pub fn workflow_data(text: &str) -> String {
    visible_lines(text).replace('%', "%25").replace('\n', "%0A")
}

pub fn workflow_property(text: &str) -> String {
    workflow_data(text).replace(':', "%3A").replace(',', "%2C")
}
