//! The contents of the JSON, TOML and YAML files that the code loads from the repository.

use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value as Json;

use super::{Form, Id, Run};
use crate::files::{Tree, path};
use crate::python::last_name;

const MAX_BYTES: usize = 64 * 1024;
const MAX_DEPTH: usize = 16;

impl Run<'_, '_> {
    /// The data behind an open file, or behind text read from one, if its path is fixed and is one file of the tree.
    pub(super) fn document(&mut self, source: Id) -> Option<Id> {
        let mut made_from = self.ancestry(source);
        made_from.sort();
        let is_chosen = |&part: &Id| match self.form(part) {
            Form::Outside => !matches!(self.label(part), "read" | "read_text"),
            Form::Opaque => {
                !self.node(part).parts.is_empty()
                    && self.label(part).is_empty()
                    && !self.ancestry(part).iter().any(|&inner| self.is(inner, Form::Function, "path"))
            }
            form => form == Form::Input,
        };
        let texts: Vec<_> = made_from.iter().filter_map(|&part| self.as_text(part)).collect();
        let written =
            *texts.iter().find(|text| [".json", ".toml", ".yaml", ".yml"].iter().any(|end| text.ends_with(end)))?;
        if made_from.iter().any(is_chosen) || (written.starts_with('/') && texts.len() == 1) {
            return None;
        }
        let tree = &self.project.sources.tree;
        let mut files: Vec<_> =
            tree.paths().iter().filter(|file| path::file_name(file) == path::file_name(written)).collect();
        let own_folder = path::parent(&self.project.info(self.here.module).path);
        // Each folder on the way to the file is either the module's own or is named by the code.
        files.retain(|file| {
            let is_named = |folder: &str| {
                own_folder.split('/').any(|own| own == folder)
                    || texts.iter().any(|text| text.split('/').any(|part| part == folder))
            };
            path::parent(file).split('/').all(|folder| folder.is_empty() || is_named(folder))
                && file.ends_with(written.trim_start_matches(['.', '/']))
        });
        let [file] = files[..] else { return None };
        let data = self
            .survey
            .documents
            .borrow_mut()
            .entry(file.clone())
            .or_insert_with(|| read(tree, file).map(Rc::new))
            .clone()?;
        let first = Id(self.nodes.len() as u32);
        let value = self.data(&data, 0);
        self.documents.push((first..Id(self.nodes.len() as u32), file.clone()));
        Some(value)
    }

    pub fn document_of(&self, value: Id) -> Option<&str> {
        self.documents.iter().find(|(values, _)| values.contains(&value)).map(|(_, path)| path.as_str())
    }

    fn data(&mut self, data: &Json, depth: usize) -> Id {
        match data {
            _ if depth > MAX_DEPTH => self.opaque(&[]),
            Json::Null => self.none(),
            Json::Bool(value) => self.boolean(*value),
            Json::Number(number) => self.number(number.as_f64().unwrap_or(f64::NAN), !number.is_f64()),
            Json::String(text) => self.text(text),
            Json::Array(items) => {
                let items: Vec<_> = items.iter().map(|item| self.data(item, depth + 1)).collect();
                self.sequence("list", &items)
            }
            Json::Object(entries) => {
                let entries: Vec<_> =
                    entries.iter().flat_map(|(key, value)| [self.text(key), self.data(value, depth + 1)]).collect();
                self.fresh(Form::Mapping, "", &entries, super::Type::Mapping)
            }
        }
    }
}

fn read(tree: &Tree, file: &str) -> Option<Json> {
    let text = tree.read_text(file).ok().filter(|text| text.len() <= MAX_BYTES)?;
    match last_name(file) {
        "json" => serde_json::from_str(&text).ok(),
        "toml" => text.parse().ok().map(|table| from_toml(toml::Value::Table(table))),
        _ => {
            let events: Vec<_> = Parser::new_from_str(&text)
                .map(|event| event.map(|(event, _)| event))
                .collect::<Result<_, _>>()
                .ok()?;
            let mut events = events.into_iter().skip(2);
            from_yaml(events.next()?, &mut events, 0)
        }
    }
}

fn from_toml(value: toml::Value) -> Json {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) if number.is_finite() => number.into(),
        toml::Value::Boolean(value) => value.into(),
        toml::Value::Array(items) => items.into_iter().map(from_toml).collect(),
        toml::Value::Table(entries) => {
            Json::Object(entries.into_iter().map(|(key, value)| (key, from_toml(value))).collect())
        }
        _ => "date or infinity".into(),
    }
}

/// `None` for aliases, merges, tags and keys that are not strings.
fn from_yaml<'t>(event: Event<'t>, rest: &mut dyn Iterator<Item = Event<'t>>, depth: usize) -> Option<Json> {
    let mut children = || {
        let mut children = Vec::new();
        loop {
            match rest.next().filter(|_| depth < MAX_DEPTH)? {
                Event::SequenceEnd | Event::MappingEnd => return Some(children),
                child => children.push(from_yaml(child, rest, depth + 1)?),
            }
        }
    };
    match event {
        // As PyYAML reads them.
        Event::Scalar(text, ScalarStyle::Plain, _, None) => Some(match text.to_ascii_lowercase().as_str() {
            "" | "~" | "null" => Json::Null,
            "true" | "yes" | "on" => true.into(),
            "false" | "no" | "off" => false.into(),
            "<<" => return None,
            word => serde_json::from_str(word).ok().filter(Json::is_number).unwrap_or_else(|| text.into()),
        }),
        Event::Scalar(text, _, _, None) => Some(text.into()),
        Event::SequenceStart(_, None) => children().map(Json::Array),
        Event::MappingStart(_, None) => {
            let entry = |pair: &[Json]| Some((pair[0].as_str()?.to_owned(), pair.get(1)?.clone()));
            children()?.chunks(2).map(entry).collect::<Option<_>>().map(Json::Object)
        }
        _ => None,
    }
}
