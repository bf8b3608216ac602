//! Which files that are not Python may start or load it, by their names.

use super::path;
use crate::spelling::lists;

const SETTINGS: &str = "sh bash zsh fish ps1 bat cmd toml cfg ini conf config yml yaml env service timer socket cron \
    crontab tab dockerfile mk just tf tfvars hcl nix spec desktop plist properties zcml wsgi cgi pth bzl bazel cmake \
    build in j2 tpl tmpl template example sample dist";
const OTHER_CODE: &str = "json jsonc xml ipynb html jinja jinja2 mako kv pyx pxd pxi c cc cpp rs go js mjs cjs ts rb php \
    lua sql groovy";
const MANUALS: &str = "rst md";
/// They list files, or say how to lint them, without running them.
const INVENTORIES: &str = "CODEOWNERS MANIFEST.in RECORD METADATA PKG-INFO LICENSE NOTICE AUTHORS CHANGES CHANGELOG \
    NEWS README TODO package-lock.json pnpm-lock.yaml";
const LINTERS: &str = "ruff mypy pyright pyrightconfig flake8 pylint pylintrc isort black coverage coveragerc codecov \
    codespell bandit vulture importlinter pydocstyle greenproof gitignore gitattributes dockerignore labeler";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Settings,
    Manual,
    OtherCode,
}

pub fn kind_of(file: &str) -> Option<Kind> {
    let name = path::file_name(file);
    let extension = name.trim_start_matches('.').rsplit_once('.').map(|(_, extension)| extension);
    match extension {
        _ if lists(INVENTORIES, name)
            || names_linter(name)
            || file.starts_with(".greenproof")
            || name.contains(".min.") =>
        {
            None
        }
        Some("py") => None,
        _ if ["Dockerfile", "Containerfile", "Makefile", "Procfile", "crontab", ".env", "entry_points"]
            .iter()
            .any(|start| name.starts_with(start)) =>
        {
            Some(Kind::Settings)
        }
        None => Some(Kind::Settings),
        Some(extension) => [(SETTINGS, Kind::Settings), (OTHER_CODE, Kind::OtherCode), (MANUALS, Kind::Manual)]
            .into_iter()
            .find_map(|(list, kind)| lists(list, extension).then_some(kind)),
    }
}

/// `ruff.toml` and `[tool.mypy]` do; `[project.entry-points."flake8.extension"]` does not.
pub fn names_linter(title: &str) -> bool {
    let mut words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !matches!(*word, "" | "tool"));
    words.next().is_some_and(|word| lists(LINTERS, word)) && !title.contains("plugins")
}
