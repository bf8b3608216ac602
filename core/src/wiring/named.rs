//! Code that is named in text: `shop.jobs:run`, `jobs/nightly.py`, `-m worker`.

use super::conventions;
use super::graph::{Site, Use};
use super::survey::Survey;
use crate::files::path;
use crate::project::mentions::occurrences;
use crate::project::{Form, Member, ModuleId};
use crate::python::is_identifier;
use crate::spelling::lists;

/// The word after one of these is a module, even without a dot.
const MODULE_FLAGS: &str = "-m -A -p --app --module --config import from";

impl<'s> Survey<'_, 's> {
    /// A string in Python code.
    pub fn read_literal(&mut self, module: ModuleId, text: &str, used: &Use) {
        let project = self.project;
        let path = text.trim_start_matches('.');
        let dots = (text.len() - path.len()) as u32;
        if is_identifier(path) && dots == 0 {
            self.link_bare_name(text, project.module(module).text(), used);
            let inside = project.sources.layout.submodule(module, text);
            let top_level = project.sources.layout.named(text).iter().copied();
            inside.into_iter().chain(top_level).for_each(|found| self.link_whole(found, used));
        } else if dots > 0 && path.split(['.', ':']).all(is_identifier) {
            let parts: Vec<_> = path.split(['.', ':']).collect();
            for end in 1..=parts.len() {
                if let Member::Module(found) = project.import_module(module, dots, &parts[..end].join(".")) {
                    self.link_path(found, &parts[end..], used);
                }
            }
        } else {
            self.read_command(text, used);
            // A quoted annotation, such as `list[Row] | None`.
            if text.contains(['[', '|']) && !text.contains('\n') {
                for word in text.split(|c: char| c != '_' && !c.is_alphanumeric()).filter(|word| is_identifier(word)) {
                    let origins = self.origins(module, project.global(module, word, u32::MAX));
                    origins
                        .iter()
                        .filter(|origin| !matches!(origin, Member::Module(_)))
                        .for_each(|origin| self.link_member(origin, used));
                }
            }
        }
    }

    /// Finds the paths and dotted names in a command line or a setting.
    pub fn read_command(&mut self, text: &str, used: &Use) {
        let mut previous = "";
        for token in tokens(text) {
            let (name, attribute) = token.split_once(".py:").map_or((token, None), |(file, name)| (file, Some(name)));
            let file = if attribute.is_some() { Some(name) } else { name.strip_suffix(".py") };
            let parts: Vec<_> =
                file.unwrap_or(name).split(['.', ':', '/', '\\']).filter(|part| !part.is_empty()).collect();
            if file.is_some() {
                let attribute = attribute.map(|name| name.trim_start_matches(':'));
                self.files_like(&parts).into_iter().for_each(|found| self.link_path(found, attribute.as_slice(), used));
            } else if !path::file_name(token).contains(['.', ':']) && token.contains('/') {
                // A folder or a URL, such as `/api/orders`.
            } else if parts.len() > 1 {
                self.link_dotted(&parts, used);
            } else if lists(MODULE_FLAGS, previous)
                || text.trim_end_matches(['"', '\'', ' ']).strip_suffix(token).is_some_and(is_assignment)
            {
                let top_level = self.project.sources.layout.named(token);
                top_level.iter().for_each(|&found| self.link_whole(found, used));
            }
            previous = token;
        }
    }

    /// A name on its own means a definition only if it is unusual, or if its module is in sight in `context`.
    pub fn link_bare_name(&mut self, name: &str, context: &str, used: &Use) {
        let is_unusual = name.contains('_') || name.chars().filter(|c| c.is_uppercase()).count() > 1;
        let is_in_sight = |home: ModuleId| {
            matches!(used.site, Site::Python(reader, _) if reader == home)
                || occurrences(context, self.project.info(home).short_name()).next().is_some()
        };
        let found =
            self.graph.named(name).map(|(node, _)| node).filter(|&node| self.graph.nodes[node].level < used.limit);
        let found = found.filter(|&node| is_unusual || is_in_sight(self.graph.nodes[node].item.module));
        self.graph.link_all(found.collect(), used);
    }

    fn link_dotted(&mut self, parts: &[&str], used: &Use) {
        let project = self.project;
        for end in (1..=parts.len()).rev() {
            let (path, rest) = parts.split_at(end);
            // One word, or a path under a folder that we do not know, must be borne out by what follows it.
            let defines_rest =
                |&module: &ModuleId| rest.first().is_some_and(|name| project.scope(module).get(name).is_some());
            let mut found: Vec<_> = self
                .modules_ending_with(path)
                .filter(|&module| end > 1 || project.info(module).name == path[0])
                .collect();
            if found.is_empty() && rest.len() == 1 {
                found = self.files_like(path).into_iter().filter(defines_rest).collect();
            }
            if !found.is_empty() {
                return found.into_iter().for_each(|module| self.link_path(module, rest, used));
            }
        }
    }

    fn link_path(&mut self, module: ModuleId, attributes: &[&str], used: &Use) {
        let Some(name) = attributes.first() else { return self.link_whole(module, used) };
        self.graph.link_module(module, used);
        if let Some(method) = attributes.get(1) {
            let methods = self.graph.named(method).filter(|(_, definition)| definition.owner.is_some());
            self.graph.link_all(methods.map(|(node, _)| node).collect(), used);
        }
        for origin in self.origins(module, self.project.module_member(module, name)) {
            self.link_member(&origin, used);
        }
    }

    /// Whoever loads a module by name may call its functions by name too, unless it just runs it.
    fn link_whole(&mut self, module: ModuleId, used: &Use) {
        self.graph.link_module(module, used);
        if self.graph.defined_in(module).next().is_some() && !conventions::runs_as_main(self.project, module) {
            self.graph.link_public_names(module, used);
        }
    }

    pub fn modules_ending_with(&self, parts: &[&str]) -> impl Iterator<Item = ModuleId> {
        let named = self.modules_called(parts.last().unwrap_or(&"")).iter().copied();
        named.filter(move |&module| self.shared_parts(module, parts) == parts.len())
    }

    /// The files of that name whose folders agree best. A container or a server keeps them under another root.
    fn files_like(&self, parts: &[&str]) -> Vec<ModuleId> {
        let named = self.modules_called(parts.last().unwrap_or(&"")).iter().copied();
        let files = named.filter(|&module| self.project.info(module).form == Form::File);
        let best = files.clone().map(|module| self.shared_parts(module, parts)).max();
        files.filter(|&module| Some(self.shared_parts(module, parts)) == best).collect()
    }

    /// How many of the last parts match the module's path or dotted name.
    fn shared_parts(&self, module: ModuleId, parts: &[&str]) -> usize {
        let info = self.project.info(module);
        let shared =
            |own: &str| own.rsplit(['/', '.']).zip(parts.iter().rev()).take_while(|(own, part)| own == *part).count();
        shared(&info.location).max(shared(&info.name))
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"_-./\\:".contains(c));
    pieces.map(|piece| piece.trim_end_matches(['.', ':', '\\'])).filter(|piece| !piece.is_empty())
}

fn is_assignment(before: &str) -> bool {
    before.trim_end_matches(['"', '\'', ' ']).ends_with(['=', ':'])
}
