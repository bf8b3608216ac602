//! Words in lists, and what a misspelt one was meant to be.

const LEAST_SIMILARITY: f64 = 0.8;

/// "did you mean `x`?" if one of `known` is close, or else all of them.
pub fn hint<'k>(given: &str, known: impl IntoIterator<Item = &'k str>) -> String {
    let given = given.chars().take(64).collect::<String>().to_lowercase().replace(['_', ' '], "-");
    let known: Vec<&str> = known.into_iter().collect();
    let similarity = |name: &str| match name.split('-').any(|word| word == given) {
        true => LEAST_SIMILARITY,
        false => strsim::jaro_winkler(&given, name),
    };
    let closest = known.iter().rev().map(|name| (similarity(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((LEAST_SIMILARITY.., name)) => format!("did you mean `{name}`?"),
        _ => format!("use one of {}", known.join(", ")),
    }
}

/// Whether a list of words, with spaces between them, has this one.
pub fn lists(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}
