//! The little that needs to be known of a regular expression.

/// Whether the pattern surely needs at least one character.
pub fn needs_something(pattern: &str) -> bool {
    // For each open group: whether something in it is required so far.
    let mut groups = vec![false];
    let mut rest = pattern;
    while let Some(first) = rest.chars().next() {
        let (length, is_required) = match first {
            '|' => return false,
            '(' => {
                let header = ["(?:", "(?P<"].iter().find(|header| rest.starts_with(**header));
                if rest.starts_with("(?") && header.is_none() {
                    return false;
                }
                groups.push(false);
                rest = &rest[header.and_then(|_| rest.find([':', '>'])).map_or(1, |end| end + 1)..];
                continue;
            }
            ')' => (1, groups.pop() == Some(true)),
            '[' | '{' => {
                (rest.find(if first == '[' { ']' } else { '}' }).map_or(rest.len(), |end| end + 1), first == '[')
            }
            '\\' => rest[1..]
                .chars()
                .next()
                .map_or((1, false), |escaped| (1 + escaped.len_utf8(), !"AZbB123456789".contains(escaped))),
            _ => (first.len_utf8(), !"^$*+?".contains(first)),
        };
        rest = &rest[length..];
        let Some(group) = groups.last_mut() else {
            return false;
        };
        *group |= is_required && !["*", "?", "{0", "{,"].iter().any(|optional| rest.starts_with(optional));
    }
    groups == [true]
}

/// Whether no part of the pattern can match `~`.
pub fn refuses_tilde(pattern: &str) -> bool {
    let pattern = pattern.replace("\\.", "");
    needs_something(&pattern) && ![".", "[^", "\\S", "\\W", "\\D", "~", "\\x"].iter().any(|wide| pattern.contains(wide))
}

/// Whether all that `re.<way>` accepts is made of letters, digits, `_`, `.` and `-`.
pub fn admits_only_words(pattern: &str, way: &str) -> bool {
    let ends = pattern.strip_suffix('$').or_else(|| pattern.strip_suffix("\\Z"));
    let starts = ["^", "\\A"].iter().find_map(|anchor| ends.unwrap_or(pattern).strip_prefix(anchor));
    let is_whole = way == "fullmatch" || (way == "match" && ends.is_some() && !pattern.contains('|'));
    let mut body = starts.or(ends).unwrap_or(pattern).to_owned();
    for harmless in ["a-z", "A-Z", "0-9", "1-9", "a-f", "A-F", "\\w", "\\d", "\\.", "\\-", "(?:", "-]", "[-"] {
        body = body.replace(
            harmless,
            if harmless.contains(']') {
                "]"
            } else if harmless.contains('[') {
                "["
            } else {
                ""
            },
        );
    }
    let mut is_in_class = false;
    is_whole
        && body.chars().all(|letter| {
            is_in_class = (is_in_class || letter == '[') && letter != ']';
            letter.is_ascii_alphanumeric()
                || "_[]".contains(letter)
                || if is_in_class { letter == '.' } else { "+*?{},()|-".contains(letter) }
        })
}
