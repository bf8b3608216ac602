//! What is declared about each public function: by its contract if it has one, and by its own text.

use rustc_hash::FxHashMap;

use super::returns::Accepted;
use crate::api::{self, EntryKind, Object};
use crate::contract::code::{Code, owner_of};
use crate::contract::declaration::{Annotation, Declaration};
use crate::contract::document::Contract;
use crate::contract::generated::sections;
use crate::contract::handwritten::{Reader, statements};
use crate::contract::shelf::Shelf;
use crate::project::{ModuleId, Project};
use crate::report::{Location, Unchecked};

/// These leave what a function returns as it is, so its contract speaks of the very value that is seen.
const TRANSPARENT: [&str; 7] =
    ["staticmethod", "classmethod", "property", "cached_property", "lru_cache", "cache", "setter"];

pub struct Promise {
    pub symbol: String,
    pub location: Location,
    /// Each as its file and `line name`, where the line is that of its first decorator.
    pub definitions: Vec<(String, String)>,
    pub returns: Option<(String, Accepted)>,
    /// Where a contract lists it.
    pub entry: Option<Location>,
    /// All that may name its exceptions and effects.
    pub prose: String,
}

/// An entry of a contract.
struct Stated {
    returns: Option<Annotation>,
    prose: String,
    location: Location,
}

/// One for each definition, however many names it has.
pub fn promises(project: &Project, unreadable: &mut Vec<Unchecked>) -> Vec<Promise> {
    let code = Code::new(project);
    let mut stated = contract_entries(&code, unreadable);
    let (mut promises, mut known) = (Vec::<Promise>::new(), FxHashMap::default());
    for module in api::public_modules(project) {
        let offers = code.offers(module);
        for (name, offer) in &offers.by_name {
            let entry = &offer.entry;
            if !matches!(entry.kind, EntryKind::Function | EntryKind::Method | EntryKind::Property) {
                continue;
            }
            let (variants, is_overloaded) = match Object::of(project, code.member(module, name)) {
                Object::Function { variants, overloads, .. } => (variants, !overloads.is_empty()),
                Object::Property { getter: Some(getter), .. } => (vec![getter], false),
                _ => continue,
            };
            let (home, has) = (variants[0].module, |name: &str| entry.decorators.iter().any(|it| it.contains(name)));
            let index = *known.entry((home, variants[0].def.span)).or_insert(promises.len());
            if index == promises.len() {
                let definitions = variants.iter().map(|function| {
                    let line = project.module(function.module).line_of(function.def.span.start);
                    (project.info(function.module).path.clone(), format!("{line} {}", function.def.name))
                });
                let written = Declaration::parse(offer.declaration()).and_then(|declared| declared.annotation);
                // Where the platform chooses among several, the annotation is that of the first alone.
                let written = written.filter(|_| variants.len() == 1);
                promises.push(Promise {
                    symbol: entry.symbol.clone(),
                    location: project.locate(home, variants[0].def.name_span),
                    definitions: definitions.collect(),
                    returns: written.map(|it| (it.written, Accepted::of(project, home, &it.meaning))),
                    entry: None,
                    prose: [entry.raises.join(" "), entry.doc.clone().unwrap_or_default()].join("\n"),
                });
            }
            let promise = &mut promises[index];
            if entry.defined_as.is_none() {
                promise.symbol.clone_from(&entry.symbol);
            }
            let class = owner_of(name).and_then(|owner| offers.by_name.get(owner)?.entry.doc.as_deref());
            promise.prose.extend(["\n", class.unwrap_or_default()]);
            let Some(Stated { returns, prose, location }) = stated.remove(&(module, name.clone())) else { continue };
            promise.prose.extend(["\n", &prose]);
            promise.entry.get_or_insert(location);
            let is_direct = TRANSPARENT.iter().filter(|name| has(name)).count() >= entry.decorators.len();
            if let Some(it) = returns.filter(|_| is_direct && !is_overloaded && variants.len() == 1) {
                promise.returns = Some((it.written, Accepted::of(project, home, &it.meaning)));
            }
        }
    }
    promises
}

fn contract_entries(code: &Code, unreadable: &mut Vec<Unchecked>) -> FxHashMap<(ModuleId, String), Stated> {
    let (sources, mut entries) = (code.project.sources, FxHashMap::default());
    let shelf = Shelf::new(sources);
    for (file, read) in shelf.paths().filter_map(|file| Some((file, shelf.get(file)?))) {
        let contract = match read {
            Ok(contract) => contract,
            Err(error) => {
                unreadable.push(Unchecked { path: file.to_owned(), reason: error.message });
                continue;
            }
        };
        let mut add = |module, name: &str, block, returns| {
            let (prose, location) = (prose_of(&contract, block).to_owned(), contract.locate_block(Some(block)));
            entries.insert((module, name.to_owned()), Stated { returns, prose, location });
        };
        if let Some(marker) = &contract.marker {
            for section in sections(&contract) {
                let Some(module) = section.module(code.project, &contract, marker) else { continue };
                for (name, claim) in
                    section.claims(&contract).iter().filter_map(|(name, all)| Some((name, all.last()?)))
                {
                    add(module, name, claim.block, Declaration::parse(claim.text).and_then(|it| it.annotation));
                }
            }
        } else {
            let near: Vec<_> = sources.layout.files().filter(|&module| shelf.may_cover(file, module)).collect();
            let public: Vec<_> = near.iter().copied().filter(|&module| sources.is_public(module)).collect();
            let statements = statements(&contract);
            for (module, name, block, statement) in Reader::new(code, &contract, &statements, &near, &public).entries()
            {
                add(module, name, block, statement.declaration.annotation.clone());
            }
        }
    }
    entries
}

/// A list item with all that is nested in it, or a heading with all up to the next.
fn prose_of(contract: &Contract, block: usize) -> &str {
    let (own, later) = (&contract.blocks[block], &contract.blocks[block + 1..]);
    let next_heading = || later.iter().find(|it| it.level().is_some()).map_or(contract.text.len(), |it| it.range.start);
    &contract.text[own.range.start..if own.level().is_some() { next_heading() } else { own.range.end }]
}
