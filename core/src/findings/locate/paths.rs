//! Which file of the tree a reviewer's path means.

use percent_encoding::percent_decode_str;

use crate::files::{Tree, path};
use crate::findings::FindingsOptions;

pub enum Resolved<'t> {
    File(&'t str),
    /// Files with such a name, the likeliest first. One is meant only if the finding's code is in it.
    Namesakes(Vec<&'t str>),
    /// It would be in the tree, at this path, and is not.
    Missing(String),
    /// It may be in a folder that is out of sight.
    Outside,
}

pub fn resolve<'t>(tree: &'t Tree, given: &str, options: &FindingsOptions) -> Resolved<'t> {
    let given = normal(given);
    let listed = |path: &str| tree.starting_with(path).first().filter(|found| *found == path).map(String::as_str);
    let roots =
        [&options.root, &options.folder].map(|root| root.as_deref().map(normal).filter(|root| !root.is_empty()));
    let inside = roots.iter().flatten().find_map(|root| path::relative_to(&given, root));
    let unprefixed = given.strip_prefix("a/").or(given.strip_prefix("b/"));
    if let Some(file) = [Some(given.as_str()), inside, unprefixed].into_iter().flatten().find_map(listed) {
        return Resolved::File(file);
    }
    let is_absolute = given.starts_with('/') || given.get(1..3) == Some(":/");
    let tails = || given.match_indices('/').map(|(at, _)| &given[at + 1..]);
    // Another machine's checkout, or a path from the top of a repository that holds the tree.
    let is_outer = |tail: &str| is_absolute || (roots[1].is_none() && tail.contains('/'));
    let is_here = roots[0]
        .as_ref()
        .zip(roots[1].as_ref())
        .is_some_and(|(root, folder)| root.strip_suffix(folder.as_str()).is_some_and(|top| given.starts_with(top)));
    if let Some(file) = tails().filter(|tail| inside.is_none() && !is_here && is_outer(tail)).find_map(listed) {
        return Resolved::File(file);
    }
    // A word of the sentence may have been taken for the start of a path with spaces.
    if let Some(file) = given.match_indices(' ').find_map(|(at, _)| listed(&given[at + 1..])) {
        return Resolved::File(file);
    }
    let lower = given.to_lowercase();
    let as_module = format!("{}.py", lower.replace('.', "/"));
    let names = [path::file_name(&lower), path::file_name(&as_module)];
    let mut namesakes: Vec<&str> = tree.paths().iter().map(String::as_str).collect();
    namesakes.retain(|file| names.iter().any(|name| path::file_name(file).eq_ignore_ascii_case(name)));
    let shared = |file: &str| {
        file.rsplit('/').zip(lower.rsplit('/')).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count()
    };
    namesakes.sort_by_key(|file| std::cmp::Reverse(shared(file)));
    let ends_so = |file: &&&str| shared(file) == lower.split('/').count();
    let has_top =
        |given: &str| given.split_once('/').is_none_or(|(top, _)| !tree.starting_with(&format!("{top}/")).is_empty());
    match (&namesakes.iter().filter(ends_so).collect::<Vec<_>>()[..], inside) {
        ([only], _) if roots[1].is_none() => Resolved::File(only),
        _ if !namesakes.is_empty() => Resolved::Namesakes(namesakes),
        (_, Some(inside)) => Resolved::Missing(inside.to_owned()),
        _ if is_absolute => match tails().find(|tail| tail.contains('/') && has_top(tail)).filter(|_| !is_here) {
            Some(tail) => Resolved::Missing(tail.to_owned()),
            None => Resolved::Outside,
        },
        _ if given.starts_with("../") || (roots[1].is_some() && !has_top(&given)) => Resolved::Outside,
        _ => Resolved::Missing(given.clone()),
    }
}

/// With `/` alone between the parts, and no `.` among them.
fn normal(given: &str) -> String {
    let given = given.trim().trim_matches(['`', '"', '\'']);
    let plain = given.strip_prefix("file://").map_or(given.into(), |uri| percent_decode_str(uri).decode_utf8_lossy());
    let mut parts = Vec::new();
    for part in plain.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let has_drive = parts.first().is_some_and(|first| first.ends_with(':'));
    format!("{}{}", if plain.starts_with(['/', '\\']) && !has_drive { "/" } else { "" }, parts.join("/"))
}
