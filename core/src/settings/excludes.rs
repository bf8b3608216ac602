//! The `exclude` setting: patterns as in a `.gitignore`.

use crate::files::path;
use crate::report::Location;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Excludes {
    pub patterns: Vec<Pattern>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    /// As it was written.
    pub text: String,
    pub location: Location,
    /// It starts with `!`.
    pub brings_back: bool,
    glob: String,
    is_anchored: bool,
    needs_folder: bool,
}

impl Excludes {
    pub fn has_file(&self, file: &str) -> bool {
        self.has(file, false)
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        self.has(folder, true)
    }

    /// The last pattern that matches decides, and nothing comes back from inside an excluded folder.
    fn has(&self, target: &str, is_folder: bool) -> bool {
        let decides = |target: &str, is_folder| {
            self.patterns
                .iter()
                .rfind(|pattern| pattern.matches(target, is_folder))
                .is_some_and(|last| !last.brings_back)
        };
        !self.patterns.is_empty()
            && (decides(target, is_folder) || path::ancestors(target).any(|folder| decides(folder, true)))
    }
}

impl Pattern {
    /// The error says what is wrong with it.
    pub fn parse(text: &str, location: Location) -> Result<Self, String> {
        let positive = text.strip_prefix('!').unwrap_or(text);
        let body = positive.strip_suffix('/').unwrap_or(positive);
        let glob = body.strip_prefix("./").or_else(|| body.strip_prefix('/')).unwrap_or(body);
        if glob.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err("it is not a path inside the project, such as `vendor/` or `*_pb2.py`".to_owned());
        }
        if glob.split('\\').skip(1).any(|rest| !rest.starts_with(['[', ']', '{', '}', '!', '#', ' '])) {
            return Err("write `/` between folders, on Windows too".to_owned());
        }
        // To the library, a leading `!` is a negation of its own.
        let glob = if glob.starts_with('!') { format!("\\{glob}") } else { glob.to_owned() };
        fast_glob::validate(&glob).map_err(|error| error.to_string())?;
        Ok(Self {
            text: text.to_owned(),
            location,
            brings_back: text.starts_with('!'),
            glob,
            is_anchored: body.contains('/'),
            needs_folder: positive.ends_with('/'),
        })
    }

    /// Whether it matches the file, or a folder that holds it.
    pub fn reaches(&self, file: &str) -> bool {
        self.matches(file, false) || path::ancestors(file).any(|folder| self.matches(folder, true))
    }

    fn matches(&self, target: &str, is_folder: bool) -> bool {
        let seen = if self.is_anchored { target } else { path::file_name(target) };
        !target.is_empty() && (is_folder || !self.needs_folder) && fast_glob::glob_match(&self.glob, seen)
    }
}
