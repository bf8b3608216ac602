//! Reads a contract that a person or another tool wrote, and holds it against the code.
//!
//! Section titles are never interpreted, so they may be in any language.

mod agreement;
mod places;
mod statement;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::agreement::{member_difference, offer_difference};
use self::places::{Placed, Placer, Subject, kind_by_form};
pub use self::statement::Statement;
use super::code::{Code, Offer, owner_of};
use super::declaration::Form;
use super::difference::Reading;
use super::document::Contract;
use super::verdict::{Fault, Verdict};
use crate::api::EntryKind;
use crate::project::{Member, ModuleId};
use crate::python::{is_dunder, last_name};

/// A contract is held to list all of a kind once it lists one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    TopLevel(EntryKind),
    Member(EntryKind),
    Constructor,
    Special,
}

impl Kind {
    fn of(name: &str, kind: EntryKind) -> Self {
        match (name.rsplit_once('.'), kind) {
            (Some((_, "__init__" | "__new__")), _) => Self::Constructor,
            _ if is_dunder(last_name(name)) => Self::Special,
            (Some(_), kind) => Self::Member(kind),
            (None, kind) => Self::TopLevel(kind),
        }
    }
}

/// The claims of a hand-written contract, each tied to a module.
pub struct Reader<'a, 'p, 's> {
    placer: Placer<'a, 'p, 's>,
    contract: &'a Rc<Contract>,
    claims: IndexMap<Subject, Vec<Placed<'a, 'a>>, FxBuildHasher>,
    headings: Vec<(usize, Subject)>,
    kinds: FxHashSet<Kind>,
    /// The definitions that are documented, by whichever path.
    origins: FxHashSet<String>,
}

pub fn statements(contract: &Contract) -> Vec<Option<Statement<'_>>> {
    contract.blocks.iter().map(Statement::of).collect()
}

impl<'a, 'p, 's> Reader<'a, 'p, 's> {
    pub fn new(
        code: &'a Code<'p, 's>,
        contract: &'a Rc<Contract>,
        statements: &'a [Option<Statement<'a>>],
        nameable: &'a [ModuleId],
        searched: &'a [ModuleId],
    ) -> Self {
        let mut params = statements.iter().flatten().flat_map(|statement| &statement.declaration.params);
        let reading = Reading::AsStated { has_defaults: params.any(|param| param.default.is_some()) };
        let placer = Placer { code, nameable, searched, reading };
        let (placed, headings) = placer.place(contract, statements);
        let (claims, kinds, origins) = Default::default();
        let mut reader = Self { placer, contract, claims, headings, kinds, origins };
        placed.into_iter().for_each(|claim| reader.add(claim));
        reader
    }

    fn add(&mut self, claim: Placed<'a, 'a>) {
        let module = if let Subject::Module(module) = claim.subject { Some(module) } else { None };
        let offers = module.map(|module| self.placer.code.offers(module));
        let kind = offers.as_ref().and_then(|offers| Some(offers.by_name.get(&claim.name)?.entry.kind));
        let stated = match (kind_by_form(claim.statement.form()), owner_of(&claim.name)) {
            (EntryKind::Function, Some(_)) => EntryKind::Method,
            (EntryKind::Constant, Some(_)) => EntryKind::Attribute,
            (stated, _) => stated,
        };
        // A passing mention of a function, or a name that is not public, does not promise a list of them all.
        let is_listed = claim.statement.is_certain || claim.statement.is_code && claim.statement.description.is_empty();
        let is_variable = matches!(kind, Some(EntryKind::Constant | EntryKind::Attribute | EntryKind::Property));
        let is_unlisted = || module.is_some_and(|module| self.placer.code.member(module, &claim.name).exists());
        let is_described = !claim.statement.is_in_sentence();
        if (is_listed || is_variable && is_described && claim.statement.is_code) && (kind.is_some() || !is_unlisted()) {
            self.kinds.insert(Kind::of(&claim.name, kind.unwrap_or(stated)));
        }
        if let Some(module) = module {
            self.origins.extend(self.placer.origin(module, &claim.name));
            let gives_constructor = claim.statement.form() == Form::Callable || claim.statement.as_call.is_some();
            if kind == Some(EntryKind::Class) && gives_constructor {
                self.origins.extend(self.placer.origin(module, &format!("{}.__init__", claim.name)));
            }
        }
        self.claims.entry(claim.subject.clone()).or_default().push(claim);
    }

    /// Each claim about a module that is there, with its name and its block.
    pub fn entries(&self) -> impl Iterator<Item = (ModuleId, &str, usize, &Statement<'a>)> {
        self.claims.values().flatten().filter_map(|claim| match claim.subject {
            Subject::Module(module) => Some((module, claim.name.as_str(), claim.block, claim.statement)),
            _ => None,
        })
    }

    /// Whether no signature could be read from it.
    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn names(&self, module: ModuleId) -> bool {
        self.headings.iter().any(|(_, named)| *named == Subject::Module(module))
    }

    pub fn named_count(&self) -> usize {
        self.headings.iter().map(|(_, named)| named).collect::<FxHashSet<_>>().len()
    }

    /// Whether it has a heading or an entry for the module.
    pub fn speaks_of(&self, module: ModuleId) -> bool {
        self.names(module) || self.claims.contains_key(&Subject::Module(module))
    }

    pub fn gone_modules(&self) -> impl Iterator<Item = Verdict> {
        self.claims.iter().filter_map(|(subject, claims)| {
            let Subject::Gone(name) = subject else { return None };
            let mut verdict = Verdict::new(self.contract, None, name, self.heading(subject));
            verdict.doc_count = claims.len();
            claims.iter().for_each(|claim| verdict.add(&claim.name, Some(claim.block), Fault::MissingInCode));
            Some(verdict)
        })
    }

    fn heading(&self, subject: &Subject) -> Option<usize> {
        self.headings.iter().find(|(_, named)| named == subject).map(|(block, _)| *block)
    }

    pub fn judge(&self, module: ModuleId) -> Verdict {
        let (code, subject) = (self.placer.code, Subject::Module(module));
        let mut verdict =
            Verdict::new(self.contract, Some(module), &code.project.info(module).name, self.heading(&subject));
        let mut by_name: IndexMap<&str, Vec<&Placed>, FxBuildHasher> = IndexMap::default();
        for claim in self.claims.get(&subject).into_iter().flatten().filter(|_| !self.is_empty()) {
            by_name.entry(&claim.name).or_default().push(claim);
        }
        let offers = code.offers(module);
        let lists_reexports =
            by_name.keys().filter_map(|&name| offers.by_name.get(name)).any(|offer| self.is_reexport(module, offer));
        for (name, offer) in &offers.by_name {
            let is_due = || {
                (self.is_empty() || self.kinds.contains(&Kind::of(name, offer.entry.kind)))
                    && (lists_reexports || self.is_empty() || !self.is_reexport(module, offer))
                    && (self.is_empty()
                        || !self.placer.origin(module, name).is_some_and(|origin| self.origins.contains(&origin)))
            };
            if by_name.contains_key(name.as_str()) {
                verdict.code_count += 1;
            } else if is_due() {
                verdict.code_count += 1;
                verdict.add(name, None, Fault::MissingInDoc);
            }
        }
        verdict.doc_count = by_name.len();
        for (name, claims) in by_name {
            self.judge_name(&mut verdict, module, offers.by_name.get(name), &claims);
        }
        verdict
    }

    /// Whether users can also find it where it is defined.
    fn is_reexport(&self, module: ModuleId, offer: &Offer) -> bool {
        let sources = self.placer.code.project.sources;
        sources.layout.at_path(&offer.entry.path).is_some_and(|home| home != module && sources.is_public(home))
    }

    fn judge_name(&self, verdict: &mut Verdict, module: ModuleId, offer: Option<&Offer>, claims: &[&Placed]) {
        let (code, reading, name) = (self.placer.code, self.placer.reading, &claims[0].name);
        let member = || code.member(module, name);
        match offer.is_none().then(member) {
            Some(Member::Missing) => return verdict.add(name, Some(claims[0].block), Fault::MissingInCode),
            Some(Member::Unknown(_)) => return verdict.unresolved.push(name.clone()),
            _ => {}
        }
        let fault = |claim: &Placed| {
            let (actual, difference) = match offer {
                Some(offer) => (offer.declaration().to_owned(), offer_difference(claim.statement, offer, reading)?),
                None => member_difference(code, claim.statement, member(), reading)?,
            };
            Some((claim.block, Fault::changed(claim.statement.text, &actual, difference)))
        };
        // The fullest statement is the signature. The others may be examples of a call.
        let fullness = |claim: &&&Placed| {
            let said = &claim.statement.declaration;
            (
                said.head.has_keyword,
                said.annotation.is_some(),
                !said.is_abridged,
                said.params.len(),
                said.head.rest.len(),
            )
        };
        let is_declared = |claim: &Placed| claim.statement.declaration.head.has_keyword;
        let signatures = claims.iter().filter(|claim| is_declared(claim)).chain(claims.iter().max_by_key(fullness));
        if let Some((block, fault)) = signatures.into_iter().find_map(|claim| fault(claim)) {
            verdict.add(name, Some(block), fault);
        }
    }
}
