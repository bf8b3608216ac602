//! Reads a generated contract, and holds it against the code.
//!
//! A heading ``Module `name` `` opens a module's section. An entry is a list item that starts with a declaration in
//! a code span. All else is prose.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::code::Code;
use super::declaration::Head;
use super::difference::exact_difference;
use super::document::{Contract, Form, Marker, module_file};
use super::markdown::{Block, Kind};
use super::verdict::{Fault, Verdict};
use crate::files::path;
use crate::project::{ModuleId, Project};

/// All that a contract says of one module. A merge may have left that under several headings.
pub struct Section<'c> {
    pub name: &'c str,
    pub headings: Vec<usize>,
    /// The blocks from each heading up to the next module's.
    spans: Vec<std::ops::Range<usize>>,
}

#[derive(Debug, Clone, Copy)]
pub struct Claim<'c> {
    pub block: usize,
    pub text: &'c str,
}

pub type Claims<'c> = IndexMap<&'c str, Vec<Claim<'c>>, FxBuildHasher>;

pub fn sections(contract: &Contract) -> Vec<Section<'_>> {
    let blocks = contract.blocks.iter().enumerate();
    let headings: Vec<_> = blocks.filter_map(|(index, block)| Some((index, module_name(block)?))).collect();
    let mut sections: IndexMap<&str, Section, FxBuildHasher> = IndexMap::default();
    for (position, &(heading, name)) in headings.iter().enumerate() {
        let end = headings.get(position + 1).map_or(contract.blocks.len(), |(next, _)| *next);
        let section = sections.entry(name).or_insert(Section { name, headings: Vec::new(), spans: Vec::new() });
        section.headings.push(heading);
        section.spans.push(heading + 1..end);
    }
    sections.into_values().collect()
}

fn module_name(block: &Block) -> Option<&str> {
    let (lead, name, _) = block.around_code().filter(|_| block.level().is_some())?;
    (lead == "Module ").then_some(name)
}

/// The name and the declaration, if the block is an entry.
pub fn entry(block: &Block) -> Option<(&str, &str)> {
    let (_, text, _) = block.around_code().filter(|(lead, ..)| block.kind == Kind::Item && lead.is_empty())?;
    Head::of(text).filter(|head| head.has_keyword || head.rest.ends_with("= ...")).map(|head| (head.name, text))
}

impl<'c> Section<'c> {
    pub fn blocks(&self) -> impl Iterator<Item = usize> {
        self.spans.iter().cloned().flatten()
    }

    pub fn claims(&self, contract: &'c Contract) -> Claims<'c> {
        let mut claims = Claims::default();
        for block in self.blocks() {
            if let Some((name, text)) = entry(&contract.blocks[block]) {
                claims.entry(name).or_default().push(Claim { block, text });
            }
        }
        claims
    }

    pub fn module(&self, project: &Project, contract: &Contract, marker: &Marker) -> Option<ModuleId> {
        self.file(project, contract, marker).filter(|&module| project.sources.is_public(module))
    }

    /// Found by place rather than by name, so that a contract holds whichever folder is given as DIR.
    pub fn file(&self, project: &Project, contract: &Contract, marker: &Marker) -> Option<ModuleId> {
        let layout = &project.sources.layout;
        match (marker.form, marker.name.as_str()) {
            (Form::Module, _) if module_file(&contract.path).is_some() => layout.at_path(&module_file(&contract.path)?),
            (Form::Module, _) | (_, "") => {
                let named = layout.named(self.name).iter().copied().filter(|&module| project.info(module).has_source());
                let inside = |module: &ModuleId| path::relative_to(&project.info(*module).path, contract.folder());
                named.min_by_key(|module| inside(module).map_or(usize::MAX, str::len))
            }
            (Form::Package, package) => {
                let inner =
                    self.name.strip_prefix(package).filter(|inner| inner.is_empty() || inner.starts_with('.'))?;
                let location = format!("{}{}", contract.folder(), inner.replace('.', "/"));
                let location = location.trim_start_matches('/');
                let file = || layout.at_path(&format!("{location}.py")).filter(|_| !inner.is_empty());
                layout.at_path(&path::join(location, "__init__.py")).or_else(file)
            }
        }
    }

    /// Whether the module has been given another name, and not merely been reached from another folder.
    pub fn is_misnamed(&self, project: &Project, module: ModuleId) -> bool {
        let actual = project.info(module).name.as_str();
        let ends = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|outer| outer.ends_with('.'));
        let is_named_by_checkout = project.info(module).root.is_empty() && project.sources.tree.contains("__init__.py");
        !(actual == self.name || ends(actual, self.name) || ends(self.name, actual) || is_named_by_checkout)
    }

    pub fn judge(&self, code: &Code, contract: &Rc<Contract>, module: Option<ModuleId>) -> Verdict {
        let name = module.map_or(self.name, |module| &code.project.info(module).name);
        let mut verdict = Verdict::new(contract, module, name, Some(self.headings[0]));
        let claims = self.claims(contract);
        let offers = module.map(|module| code.offers(module));
        verdict.doc_count = claims.len();
        verdict.code_count = offers.as_ref().map_or(0, |offers| offers.by_name.len());
        for (name, offer) in offers.iter().flat_map(|offers| &offers.by_name) {
            let Some(claims) = claims.get(name.as_str()) else {
                verdict.add(name, None, Fault::MissingInDoc);
                continue;
            };
            if let Some((block, fault)) =
                Pairing::new(claims, &offer.declarations).fault(claims[0], offer.declaration())
            {
                verdict.add(name, Some(block), fault);
            }
        }
        for (&name, claims) in &claims {
            if !offers.as_ref().is_some_and(|offers| offers.by_name.contains_key(name)) {
                verdict.add(name, Some(claims[0].block), Fault::MissingInCode);
            }
        }
        verdict
    }
}

/// One name's entries against its declarations, of which there are several if it has overloads.
#[derive(Default)]
pub struct Pairing<'a> {
    pub false_claims: Vec<Claim<'a>>,
    /// True, but said before.
    pub repeated: Vec<Claim<'a>>,
    pub unclaimed: Vec<&'a str>,
}

impl<'a> Pairing<'a> {
    pub fn new(claims: &[Claim<'a>], declarations: &'a [String]) -> Self {
        let mut pairing = Self { unclaimed: declarations.iter().map(String::as_str).collect(), ..Self::default() };
        for &claim in claims {
            let says = |declaration: &str| exact_difference(claim.text, declaration).is_none();
            let same_text = pairing.unclaimed.iter().position(|&declaration| declaration == claim.text);
            match same_text.or_else(|| pairing.unclaimed.iter().position(|declaration| says(declaration))) {
                Some(position) => drop(pairing.unclaimed.remove(position)),
                None if declarations.iter().any(|declaration| says(declaration)) => pairing.repeated.push(claim),
                None => pairing.false_claims.push(claim),
            }
        }
        pairing
    }

    fn fault(&self, first: Claim, actual: &str) -> Option<(usize, Fault)> {
        let (claim, actual, difference) = match (self.false_claims.first(), self.unclaimed.first()) {
            (None, None) => return None,
            (Some(&claim), Some(&actual)) => (claim, actual, exact_difference(claim.text, actual)?),
            (Some(&claim), None) => (claim, actual, format!("the code has no `{}`", claim.text)),
            (None, Some(&actual)) => (first, actual, format!("`{actual}` is not in the contract")),
        };
        Some((claim.block, Fault::changed(claim.text, actual, difference)))
    }
}
