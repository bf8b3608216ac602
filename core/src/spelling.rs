//! What a misspelt name was meant to be.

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
