//! Writes the code that shows a break.

use crate::project::Signature;
use crate::python::is_keyword;

/// A call with just the required arguments.
pub(super) fn shortest_call(callee: &str, signature: &Signature) -> String {
    call(callee, signature, required_count(signature), None)
}

/// How many arguments the shortest call gives by position.
pub(super) fn required_count(signature: &Signature) -> usize {
    signature.positional().iter().filter(|param| param.is_required()).count()
}

/// A call with `count` positional arguments, `keyword`, and by keyword whatever else is required.
pub(super) fn call(callee: &str, signature: &Signature, count: usize, keyword: Option<&str>) -> String {
    let positional = signature.positional();
    let count = count.max(positional.iter().filter(|param| param.is_required() && !param.kind.takes_keyword()).count());
    let by_position =
        positional.iter().map(|param| param.name).chain(std::iter::repeat("extra")).take(count).map(str::to_owned);
    let rest = signature
        .params
        .iter()
        .skip(count.min(positional.len()))
        .filter(|param| param.is_required() && Some(param.name) != keyword);
    let by_keyword = keyword.into_iter().chain(rest.map(|param| param.name)).map(|name| format!("{name}={name}"));
    format!("{callee}({})", by_position.chain(by_keyword).collect::<Vec<_>>().join(", "))
}

/// `http_client` for `HTTPClient`.
pub(super) fn instance_name(class: &str) -> String {
    let letters: Vec<char> = class.chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let starts_word = index > 0
            && letter.is_uppercase()
            && (letters[index - 1].is_lowercase() || letters.get(index + 1).is_some_and(|next| next.is_lowercase()));
        name.extend(starts_word.then_some('_').into_iter().chain(letter.to_lowercase()));
    }
    if name == class || is_keyword(&name) { "instance".to_owned() } else { name }
}
