//! Files that are not Python but may start or load it: manifests, shell, Docker, cron, systemd, CI and settings.

use std::rc::Rc;

use super::graph::{Level, Site, Use, User};
use super::named::tokens;
use super::survey::Survey;
use crate::files::kinds::{Kind, kind_of, names_linter};
use crate::files::path;
use crate::project::mentions::Words;
use crate::report::Location;
use crate::spelling::lists;

/// A larger file is data.
const MAX_FILE_BYTES: usize = 1 << 20;
/// No further file is read after this much. Launchers and settings come first.
const MAX_TOTAL_BYTES: usize = 64 << 20;
const MAX_QUOTED_BYTES: usize = 400;

pub const LAUNCHED: &str = "named by a launcher or a setting";

impl Survey<'_, '_> {
    pub fn read_launchers(&mut self, words: &Words) {
        let tree = &self.project.sources.tree;
        let mut files: Vec<_> = tree.paths().iter().filter_map(|file| Some((kind_of(file)?, file))).collect();
        files.retain(|&(kind, _)| kind != Kind::Manual || !self.is_application);
        files.sort_unstable();
        let mut total = 0;
        for (kind, file) in files {
            if total > MAX_TOTAL_BYTES || self.graph.unwired().next().is_none() {
                return;
            }
            let Ok(bytes) = tree.read(file) else { continue };
            total += bytes.len();
            if bytes.len() <= MAX_FILE_BYTES {
                // A stray byte in a comment must not hide the command below it.
                let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
                if words.appear_in(&text) {
                    self.read_launcher(file, kind, &text, words);
                }
            }
        }
    }

    fn read_launcher(&mut self, file: &str, kind: Kind, text: &str, words: &Words) {
        let is_for_tests = path::ancestors(file).any(|folder| lists("tests test", path::file_name(folder)));
        let (level, how) = match kind {
            _ if is_for_tests => (Level::Tests, "named"),
            Kind::Settings => (Level::Product, LAUNCHED),
            Kind::Manual => (Level::Outside, "documented as API"),
            Kind::OtherCode => (Level::Outside, "named"),
        };
        let has_sections = [".toml", ".cfg", ".ini"].iter().any(|ending| file.ends_with(ending));
        let mut is_about_linting = false;
        for (index, whole) in text.lines().enumerate() {
            let line = whole.split(" #").next().unwrap_or_default().trim();
            if has_sections && whole.starts_with('[') {
                is_about_linting = names_linter(line);
            }
            let is_live = match kind {
                Kind::Manual => {
                    [".. auto", ".. module::", ".. currentmodule::", "::: "].iter().any(|start| line.starts_with(start))
                }
                _ => {
                    !line.starts_with(['#', ';'])
                        && !line.starts_with("//")
                        && (!is_about_linting || line.contains("plugins"))
                }
            };
            if is_live && words.appear_in(line) {
                let code = &whole[..whole.floor_char_boundary(MAX_QUOTED_BYTES)];
                let used = Use::new(
                    User::Given(level),
                    Site::File(Rc::new(Location::line(file, index as u32 + 1, code))),
                    how,
                );
                self.read_command(line, &used);
                for word in tokens(line).flat_map(|token| token.split(['.', ':'])) {
                    self.link_bare_name(word, line, &used);
                }
            }
        }
    }
}
