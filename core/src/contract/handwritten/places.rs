//! Which module, and which name in it, each statement of a hand-written contract is about.

use rustc_hash::{FxHashMap, FxHashSet};

use super::agreement::offer_difference;
use super::statement::Statement;
use crate::api::EntryKind;
use crate::contract::code::{Code, owner_of};
use crate::contract::declaration::{Declaration, Form};
use crate::contract::difference::Reading;
use crate::contract::document::Contract;
use crate::contract::markdown::{Block, Kind};
use crate::files::path;
use crate::project::{self, ModuleId, known, mentions};
use crate::python::{dotted, is_identifier};

/// A module that the contract speaks of.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Module(ModuleId),
    Gone(String),
}

pub struct Placed<'a, 'c> {
    pub block: usize,
    pub statement: &'a Statement<'c>,
    pub subject: Subject,
    pub name: String,
}

/// What the headings and list items around a block have said.
#[derive(Clone, Default)]
struct Context {
    module: Option<Subject>,
    class: Option<(Subject, String)>,
    /// Names here are parameters and exceptions.
    is_in_function: bool,
}

pub struct Placer<'a, 'p, 's> {
    pub code: &'a Code<'p, 's>,
    /// The modules that a heading may name, and those in which a name without one is looked for.
    pub nameable: &'a [ModuleId],
    pub searched: &'a [ModuleId],
    pub reading: Reading,
}

impl Placer<'_, '_, '_> {
    /// The statements that are claims, and the headings that name modules.
    pub fn place<'a, 'c>(
        &self,
        contract: &Contract,
        statements: &'a [Option<Statement<'c>>],
    ) -> (Vec<Placed<'a, 'c>>, Vec<(usize, Subject)>) {
        let popularity = self.popularity(statements);
        let favourite =
            self.searched.iter().copied().max_by_key(|module| (popularity[module], !self.is_package(*module)));
        let (mut placed, mut headings) = (Vec::<Placed>::new(), Vec::new());
        let mut contexts: Vec<Context> = Vec::new();
        let mut taken = FxHashSet::default();
        for (index, (block, statement)) in contract.blocks.iter().zip(statements).enumerate() {
            let mut context = block.parent.map(|parent| contexts[parent].clone()).unwrap_or_default();
            let statement = statement.as_ref();
            if let Some(subject) = self.named_module(block, statement, &context) {
                headings.extend(block.level().map(|_| (index, subject.clone())));
                context = Context { module: Some(subject), ..Context::default() };
            } else if let Some(statement) =
                statement.filter(|statement| statement.is_certain || !context.is_in_function)
            {
                let found = self.find(statement, &context, &popularity, &taken);
                let likeliest = placed.last().map(|last| last.subject.clone()).or(favourite.map(Subject::Module));
                if let Some((subject, name)) = found.or_else(|| self.lost(statement, &context, likeliest)) {
                    match self.kind(&subject, &name).unwrap_or(kind_by_form(statement.form())) {
                        EntryKind::Class => context.class = Some((subject.clone(), name.clone())),
                        _ => context.is_in_function = true,
                    }
                    if let Subject::Module(module) = subject {
                        taken.extend(self.origin(module, &name));
                    }
                    placed.push(Placed { block: index, statement, subject, name });
                }
            }
            contexts.push(context);
        }
        (placed, headings)
    }

    fn kind(&self, subject: &Subject, name: &str) -> Option<EntryKind> {
        let Subject::Module(module) = subject else { return None };
        Some(self.code.offers(*module).by_name.get(name)?.entry.kind)
    }

    /// The same for a definition and each of its re-exports.
    pub fn origin(&self, module: ModuleId, name: &str) -> Option<String> {
        let offers = self.code.offers(module);
        let entry = &offers.by_name.get(name)?.entry;
        Some(format!("{}:{}:{name}", entry.path, entry.line))
    }

    fn offers(&self, module: ModuleId, name: &str) -> bool {
        // Most modules are ruled out without being parsed.
        let text = self.code.project.module(module).text();
        (text.contains(name.split('.').next().unwrap_or(name)) || text.contains("import *"))
            && self.code.offers(module).by_name.contains_key(name)
    }

    /// How many of the contract's names each module offers.
    fn popularity(&self, statements: &[Option<Statement>]) -> FxHashMap<ModuleId, usize> {
        let names = || statements.iter().flatten().filter(|statement| statement.is_certain).map(Statement::name);
        self.searched.iter().map(|&module| (module, names().filter(|name| self.offers(module, name)).count())).collect()
    }

    /// The module that a dotted name or a file's name stands for.
    fn module_called(&self, word: &str) -> Option<ModuleId> {
        let is_called = |module: &ModuleId| {
            let info = self.code.project.info(*module);
            let (whole, separator) = if word.ends_with(".py") { (&*info.path, '/') } else { (&*info.name, '.') };
            let ends = |long: &str, short| long.strip_suffix(short).is_some_and(|outer| outer.ends_with(separator));
            whole == word || ends(whole, word) || ends(word, whole)
        };
        let distance = |module: &ModuleId| {
            let info = self.code.project.info(*module);
            (info.name != word && info.path != word, info.path.matches('/').count())
        };
        self.nameable.iter().copied().filter(is_called).min_by_key(distance)
    }

    fn named_module(&self, block: &Block, statement: Option<&Statement>, context: &Context) -> Option<Subject> {
        if statement.is_some_and(|statement| statement.is_certain)
            || (block.level().is_none() && block.kind != Kind::Item)
        {
            return None;
        }
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '/' | '-');
        let pieces = block.text.split(|c: char| !is_in_word(c) && !c.is_lowercase());
        let words: Vec<_> =
            pieces.map(|word| word.trim_matches(['.', '/', '-'])).filter(|word| !word.is_empty()).collect();
        let searched = if block.kind == Kind::Item { &words[..words.len().min(1)] } else { &words };
        if let Some(file) = searched.iter().find(|word| word.ends_with(".py")) {
            let gone = || Subject::Gone(file.trim_end_matches(".py").replace('/', "."));
            return Some(self.module_called(file).map_or_else(gone, Subject::Module))
                .filter(|_| !self.nameable.is_empty());
        }
        // A word in a longer title, or one that the module above offers, is not a module's name.
        let is_offered = |word: &str| context.module.as_ref().is_some_and(|module| self.kind(module, word).is_some());
        let is_code = |word: &str| block.around_code().is_some_and(|(_, code, _)| code == word);
        let is_inside = matches!(context.module, Some(Subject::Module(outer)) if !self.is_package(outer));
        let is_name = |word: &&&str| {
            (word.contains('.') || is_code(word) || (words.len() <= 2 && !is_inside)) && !is_offered(word)
        };
        let names = searched.iter().filter(is_name).filter(|_| block.kind != Kind::Item && context.class.is_none());
        names.into_iter().find_map(|word| self.module_called(word)).map(Subject::Module)
    }

    fn is_package(&self, module: ModuleId) -> bool {
        self.code.project.info(module).form == project::Form::Package
    }

    /// Under a package's heading a name may be in any of its modules.
    fn candidates(&self, context: &Context) -> Vec<ModuleId> {
        let project = self.code.project;
        match context.module {
            None => self.searched.to_vec(),
            Some(Subject::Gone(_)) => Vec::new(),
            Some(Subject::Module(named)) => {
                let is_inside = |&other: &ModuleId| {
                    self.is_package(named)
                        && path::relative_to(&project.info(other).path, &project.info(named).location).is_some()
                };
                std::iter::once(named).chain(self.searched.iter().copied().filter(is_inside)).collect()
            }
        }
    }

    /// Where the code has the statement's name.
    fn find(
        &self,
        statement: &Statement,
        context: &Context,
        popularity: &FxHashMap<ModuleId, usize>,
        taken: &FxHashSet<String>,
    ) -> Option<(Subject, String)> {
        let name = statement.name().trim_start_matches("self.");
        if let Some((Subject::Module(module), class)) = &context.class {
            let member = dotted(class, name);
            let is_inherited = || statement.is_certain && self.code.member(*module, &member).exists();
            if self.offers(*module, &member) || is_inherited() {
                return Some((Subject::Module(*module), member.into()));
            }
        }
        let rank = |module: &ModuleId| {
            let offers = self.code.offers(*module);
            let offer = &offers.by_name[name];
            (
                offer_difference(statement, offer, self.reading).is_some(),
                self.origin(*module, name).is_some_and(|origin| taken.contains(&origin)),
                context.module != Some(Subject::Module(*module)) || self.is_package(*module),
                std::cmp::Reverse(popularity.get(module).copied()),
                offer.entry.path != self.code.project.info(*module).path,
            )
        };
        let candidates = self.candidates(context);
        let offering = |name| candidates.iter().copied().filter(move |&module| self.offers(module, name));
        if let Some(module) = offering(name).min_by_key(rank) {
            return Some((Subject::Module(module), name.to_owned()));
        }
        // A member of a class that the code has, or a name given with its module's.
        let of_class = offering(name.split('.').next()?).next().map(|module| (module, name));
        let qualified = || {
            name.rmatch_indices('.').find_map(|(dot, _)| Some((self.module_called(&name[..dot])?, &name[dot + 1..])))
        };
        let (module, name) = of_class.or_else(qualified)?;
        // In `grid.place(mid)`, `grid` may be an instance as well as a module.
        let is_method = |other: &String| other.ends_with(&format!(".{name}"));
        let is_example = of_class.is_none()
            && (statement.is_in_sentence() || self.code.offers(module).by_name.keys().any(is_method));
        let is_claim = self.offers(module, name) || (statement.is_certain || statement.is_code) && !is_example;
        is_claim.then(|| (Subject::Module(module), name.to_owned()))
    }

    /// Where a name that nothing offers should be, if the statement is a claim at all.
    fn lost(&self, statement: &Statement, context: &Context, likeliest: Option<Subject>) -> Option<(Subject, String)> {
        let name = statement.name();
        let mentions =
            |&module: &ModuleId| mentions::occurrences(self.code.project.module(module).text(), name).next().is_some();
        let mentioning: Vec<_> = self.candidates(context).into_iter().filter(mentions).collect();
        if !is_claim(statement, context, !mentioning.is_empty()) {
            return None;
        }
        if let Some(&module) = mentioning.iter().find(|&&module| self.code.member(module, name).exists()) {
            return Some((Subject::Module(module), name.to_owned()));
        }
        if let Some((subject, class)) = context.class.as_ref().filter(|_| statement.form() != Form::Class) {
            let is_qualified = name.strip_prefix(class.as_str()).is_some_and(|rest| rest.starts_with('.'));
            return Some((subject.clone(), if is_qualified { name.to_owned() } else { dotted(class, name).into() }));
        }
        let is_package = |named: &Subject| matches!(named, Subject::Module(module) if self.is_package(*module));
        let named = context.module.clone().filter(|named| !is_package(named));
        Some((named.or(likeliest).or_else(|| context.module.clone())?, name.to_owned()))
    }
}

/// Whether a statement of something that the code does not offer is an entry, rather than prose.
fn is_claim(statement: &Statement, context: &Context, is_mentioned_in_code: bool) -> bool {
    let Declaration { head, annotation, .. } = &statement.declaration;
    match head.form {
        _ if head.has_keyword || (head.form == Form::Callable && annotation.is_some()) => statement.is_certain,
        // Not a call of something else: `print(x)`, `os.getcwd()`, `client.get(url)`.
        Form::Callable | Form::Class => {
            let is_foreign = match owner_of(head.name) {
                Some(owner) => !owner.starts_with(char::is_uppercase),
                None => known::is_builtin(head.name) && (context.class.is_none() || statement.is_in_sentence()),
            };
            statement.is_certain && !is_foreign && !context.is_in_function
        }
        // The code would at least mention an environment variable or a key.
        Form::Variable => {
            let is_constant = head.name.contains('_') && !head.name.contains(char::is_lowercase);
            let is_spelt_out = annotation.is_some() || head.rest.starts_with(" = ");
            let is_gone = is_identifier(head.name) && (is_constant || is_spelt_out) && !is_mentioned_in_code;
            statement.is_code && (is_gone || context.class.is_some() && is_spelt_out)
        }
    }
}

pub fn kind_by_form(form: Form) -> EntryKind {
    match form {
        Form::Class => EntryKind::Class,
        Form::Callable => EntryKind::Function,
        Form::Variable => EntryKind::Constant,
    }
}
