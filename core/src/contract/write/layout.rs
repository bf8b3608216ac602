//! The text of a generated contract's parts.

use std::collections::BTreeMap;

use crate::api::{EntryKind, ModuleSummary};
use crate::contract::code::{Offer, Offers};
use crate::contract::document::{Form, MARKER, Marker, VERSION};
use crate::report::render::escape::{markdown, markdown_code};

/// Comes between an entry and its notes, which are in italics.
pub const DASH: &str = "—";
/// The paragraphs of notes under a module's heading start with these, and go on in italics.
pub const LABELS: [&str; 3] = ["Summary:", "Imports:", "Imported By:"];
pub const COUNTED: [&str; 3] = [" modules", " public APIs", " lines"];

const MAX_SUMMARY_CHARS: usize = 160;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Classes,
    Functions,
    Constants,
    Attributes,
}

impl Group {
    pub const ALL: [Self; 4] = [Self::Classes, Self::Functions, Self::Constants, Self::Attributes];

    pub fn title(self) -> &'static str {
        match self {
            Self::Classes => "Classes",
            Self::Functions => "Functions",
            Self::Constants => "Constants",
            Self::Attributes => "Attributes",
        }
    }

    /// A member is in the group of its class.
    pub fn of(name: &str, offer: &Offer) -> Self {
        match offer.entry.kind {
            _ if name.contains('.') => Self::Classes,
            EntryKind::Class => Self::Classes,
            EntryKind::Function | EntryKind::Method | EntryKind::Property => Self::Functions,
            EntryKind::Constant => Self::Constants,
            EntryKind::Attribute | EntryKind::Module => Self::Attributes,
        }
    }
}

/// What a contract is to say of one module.
pub struct Subject<'a> {
    /// As this contract calls it.
    pub name: String,
    pub path: &'a str,
    pub lines: u32,
    pub offers: std::rc::Rc<Offers>,
    /// Only in a contract with details.
    pub summary: Option<&'a ModuleSummary>,
}

pub fn marker(marker: &Marker) -> String {
    let form = if marker.form == Form::Package { "package" } else { "module" };
    let subject = format!("{form} {}", marker.name);
    format!("{MARKER}{VERSION}: {}{} -->\n", subject.trim_end(), if marker.has_details { ", details" } else { "" })
}

/// All that comes before the first module.
pub fn header(stated: &Marker, subjects: &[Subject]) -> String {
    let advice = "<!-- Update with `greenproof contract write`, which keeps any prose that you add. -->\n";
    let title = match stated.name.as_str() {
        _ if stated.form == Form::Module => return format!("{}\n{advice}", marker(stated)),
        "" => "# Interface".to_owned(),
        name => format!("# Interface of {}", markdown_code(name)),
    };
    format!("{title}\n\n{}\n\n{}\n{advice}", counts(subjects), marker(stated))
}

pub fn counts(subjects: &[Subject]) -> String {
    let names: usize = subjects.iter().map(|subject| subject.offers.by_name.len()).sum();
    let lines: usize = subjects.iter().map(|subject| subject.lines as usize).sum();
    let counts = [subjects.len(), names, lines].into_iter().zip(COUNTED);
    counts.map(|(count, noun)| format!("{count}{noun}")).collect::<Vec<_>>().join(" | ")
}

pub fn module_level(form: Form) -> usize {
    if form == Form::Package { 2 } else { 1 }
}

impl Subject<'_> {
    pub fn section(&self, level: usize) -> String {
        let mut text = format!("{} Module {}\n{}", "#".repeat(level), markdown_code(&self.name), self.notes());
        for (group, names) in self.groups() {
            text += &format!("\n{}", self.group(level + 1, group, &names));
        }
        text
    }

    /// Paragraphs, each after an empty line.
    pub fn notes(&self) -> String {
        let listed = |names: &[String]| names.iter().map(|name| markdown_code(name)).collect::<Vec<_>>().join(", ");
        let notes = [
            summary(self.offers.doc.as_deref()),
            self.summary.map(|summary| listed(&summary.dependencies)),
            self.summary.map(|summary| listed(&summary.imported_by)),
        ];
        let notes =
            LABELS.iter().zip(notes).filter_map(|(label, note)| Some((label, note.filter(|note| !note.is_empty())?)));
        notes.map(|(label, note)| format!("\n{label} _{note}_\n")).collect()
    }

    /// By name rather than by place in the source, so that functions added at the end of a file on two branches
    /// seldom become neighbours. A class is followed by its members, by kind.
    pub fn groups(&self) -> BTreeMap<Group, Vec<&str>> {
        let mut groups: BTreeMap<Group, Vec<&str>> = BTreeMap::new();
        for (name, offer) in &self.offers.by_name {
            groups.entry(Group::of(name, offer)).or_default().push(name);
        }
        let rank = |path: &str| match self.offers.by_name.get(path).map(|offer| offer.entry.kind) {
            _ if path.ends_with(".__init__") || path.ends_with(".__new__") => 0,
            Some(EntryKind::Constant) => 1,
            Some(EntryKind::Attribute | EntryKind::Module) => 2,
            Some(EntryKind::Property) => 3,
            Some(EntryKind::Method | EntryKind::Function) => 4,
            Some(EntryKind::Class) | None => 5,
        };
        for names in groups.values_mut() {
            names.sort_by_cached_key(|&name| {
                let ends = name.match_indices('.').map(|(dot, _)| dot).chain([name.len()]);
                ends.map(|end| (rank(&name[..end]), &name[..end])).collect::<Vec<_>>()
            });
        }
        groups
    }

    pub fn group(&self, level: usize, group: Group, names: &[&str]) -> String {
        let items: String =
            names.iter().map(|name| self.items(name, if name.contains('.') { "  - " } else { "- " })).collect();
        format!("{} {}\n\n{items}", "#".repeat(level.min(6)), group.title())
    }

    /// One line for each declaration of a name. Each stands alone, so that a merge cannot give it another class.
    pub fn items(&self, name: &str, bullet: &str) -> String {
        let offer = &self.offers.by_name[name];
        offer.declarations.iter().map(|declaration| self.item(offer, declaration, bullet)).collect()
    }

    pub fn item(&self, offer: &Offer, declaration: &str, bullet: &str) -> String {
        format!("{bullet}{}{}\n", markdown_code(declaration), self.entry_notes(offer, declaration))
    }

    pub fn entry_notes(&self, offer: &Offer, declaration: &str) -> String {
        let entry = &offer.entry;
        let raised: Vec<_> = entry.raises.iter().map(|name| markdown_code(name)).collect();
        let file = if entry.path == self.path { String::new() } else { format!(" of {}", markdown_code(&entry.path)) };
        let notes = [
            summary(entry.doc.as_deref()),
            (!raised.is_empty()).then(|| format!("Raises {}.", raised.join(", "))),
            self.summary.map(|_| format!("Line {}{file}.", entry.line)),
        ];
        let notes = notes.into_iter().flatten().collect::<Vec<_>>().join(" ");
        if notes.is_empty() || declaration != offer.declaration() {
            String::new()
        } else {
            format!(" {DASH} _{notes}_")
        }
    }
}

/// A docstring's first sentence.
fn summary(doc: Option<&str>) -> Option<String> {
    let paragraph = doc?.trim().lines().take_while(|line| !line.trim().is_empty());
    let text = paragraph.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace("``", "`");
    let is_end = |&(at, _): &(usize, &str)| text[at + 2..].starts_with(char::is_uppercase);
    let sentence = text.match_indices(". ").find(is_end).map_or(&*text, |(at, _)| &text[..=at]);
    let shown = match sentence.char_indices().nth(MAX_SUMMARY_CHARS) {
        Some((cut, _)) => format!("{}…", &sentence[..sentence[..cut].rfind(' ').unwrap_or(cut)]),
        None => sentence.to_owned(),
    };
    Some(markdown(&shown)).filter(|shown| !shown.is_empty())
}
