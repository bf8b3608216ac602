//! Whether a project looks like an application. It is only ever proposed: a wrong guess would hide breaking changes.

use crate::files::{Tree, path};
use crate::settings::PYPROJECT;

/// Beside packaging metadata, these prove nothing.
const LAUNCHERS: [&str; 9] = [
    "manage.py",
    "main.py",
    "app.py",
    "wsgi.py",
    "asgi.py",
    "app/main.py",
    "Dockerfile",
    "docker-compose.yml",
    "compose.yaml",
];

/// The reason, if it does.
pub fn evidence(tree: &Tree) -> Option<String> {
    let table = |file: &str| tree.read_text(file).ok()?.parse::<toml::Table>().ok();
    let pyproject = tree.contains(PYPROJECT).then(|| table(PYPROJECT)).flatten();
    let is_off = |tool: &str, key: &str| {
        pyproject.as_ref().and_then(|table| table.get("tool")?.get(tool)?.get(key)?.as_bool()) == Some(false)
    };
    let near = |name: &'static str, depth: usize| {
        tree.paths().iter().filter(move |file| path::file_name(file) == name && file.matches('/').count() <= depth)
    };
    let is_packaged = || {
        near("setup.py", 2).next().is_some()
            || near(PYPROJECT, 2).any(|file| table(file).is_none_or(|table| table.contains_key("build-system")))
    };
    let is_served = || near("wsgi.py", 1).chain(near("asgi.py", 1)).any(|file| !file.starts_with("test"));
    if is_off("uv", "package") || is_off("poetry", "package-mode") {
        Some(format!("{PYPROJECT} says that it is not a package"))
    } else if tree.contains("Procfile") {
        Some("it has a Procfile".to_owned())
    } else if tree.contains("manage.py") && is_served() && !tree.contains("setup.py") {
        Some("it is a Django site".to_owned())
    } else {
        let launcher = LAUNCHERS.iter().find(|file| tree.contains(file)).filter(|_| !is_packaged())?;
        Some(format!("it has {launcher} and is not built as a package"))
    }
}
