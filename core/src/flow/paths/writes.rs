//! Who else writes an attribute or a global. It is told from the text, so few files are parsed, and it errs towards
//! yes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::library::{GROWING, SHRINKING};
use crate::project::mentions::{contains, occurrences};
use crate::project::{ClassRef, FunctionRef, ModuleId, Project, Role, Typed};
use crate::python::{Name, Span, in_word};

/// A name that more files than this mention is taken to be written anywhere.
const MAX_FILES_SEARCHED: usize = 24;
/// For a name in more files than this, classes are not parsed.
const MAX_FILES: usize = 10;
/// The statements and expressions that all the paths of one claim may take.
const MAX_STEPS: usize = 10_000;
/// What a search of every file for one word costs, in such steps.
const STEPS_TO_SEARCH: usize = 250;
const CONSTRUCTORS: [&str; 4] = ["__init__", "__post_init__", "__attrs_post_init__", "model_post_init"];

/// What has been found out about the whole project, for all the paths of a claim.
#[derive(Default)]
pub struct Survey<'s> {
    steps: Cell<usize>,
    files: RefCell<FxHashMap<Name, Rc<[ModuleId]>>>,
    writes: RefCell<FxHashMap<(ModuleId, Span, Name), Rc<Writes<'s>>>>,
    answers: RefCell<FxHashMap<(ModuleId, Span, Name), bool>>,
    pub(super) documents: RefCell<FxHashMap<String, Option<Rc<Json>>>>,
}

#[derive(Debug, Default)]
pub struct Writes<'s> {
    /// The methods, other than constructors, that assign it through `self`.
    pub writers: Vec<FunctionRef<'s>>,
    /// It is assigned somewhere else too.
    pub is_foreign: bool,
    /// By `+= 1`.
    pub rises: bool,
    pub grows: bool,
    pub shrinks: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Clone, Copy)]
enum Write {
    Assigns,
    Rises,
    Grows,
    Shrinks,
}

impl Writes<'_> {
    pub fn is_rebound(&self) -> bool {
        self.is_foreign || !self.writers.is_empty()
    }

    pub fn is_changeable(&self) -> bool {
        self.is_rebound() || self.rises || self.grows || self.shrinks
    }

    fn add(&mut self, write: Write) {
        *match write {
            Write::Assigns => &mut self.is_foreign,
            Write::Rises => &mut self.rises,
            Write::Grows => &mut self.grows,
            Write::Shrinks => &mut self.shrinks,
        } = true;
    }
}

impl<'s> Survey<'s> {
    /// Returns false once the claim has had its share of work.
    pub fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MAX_STEPS
    }

    pub(super) fn spent(&self) -> usize {
        self.steps.get()
    }

    /// The files that mention a word, tests aside.
    pub(super) fn files(&self, project: &Project<'s>, word: &str) -> Rc<[ModuleId]> {
        let find = || {
            project
                .mentioning(word)
                .filter(|&module| project.sources.role(module) != Role::Test)
                .take(MAX_FILES_SEARCHED + 1)
                .collect()
        };
        let mut files = self.files.borrow_mut();
        let found = files.entry(word.into()).or_insert_with(|| {
            self.spend(STEPS_TO_SEARCH.min(project.sources.tree.paths().len()));
            find()
        });
        found.clone()
    }

    fn remembered(
        &self,
        project: &Project<'s>,
        key: (ModuleId, Span, Name),
        find: impl FnOnce(&mut Writes<'s>),
    ) -> Rc<Writes<'s>> {
        if let Some(known) = self.writes.borrow().get(&key) {
            return known.clone();
        }
        let mut writes =
            Writes { is_foreign: self.files(project, &key.2).len() > MAX_FILES_SEARCHED, ..Writes::default() };
        if !writes.is_foreign {
            find(&mut writes);
        }
        self.writes.borrow_mut().entry(key).or_insert(Rc::new(writes)).clone()
    }

    fn answer(&self, class: ClassRef<'s>, question: &str, find: &dyn Fn() -> bool) -> bool {
        let key = (class.module, class.def.span, Name::from(question));
        let known = self.answers.borrow().get(&key).copied();
        let answer = known.unwrap_or_else(find);
        self.answers.borrow_mut().insert(key, answer);
        answer
    }

    pub(super) fn global(&self, project: &Project<'s>, home: ModuleId, name: &str) -> Rc<Writes<'s>> {
        self.remembered(project, (home, Span::default(), name.into()), |writes| {
            writes.is_foreign = project.module(home).outer_names().iter().any(|outer| outer == name);
            for &module in self.files(project, name).iter() {
                let text = project.module(module).text();
                for (at, write) in occurrences(text, name).filter_map(|at| Some((at, write_at(text, at, name)?))) {
                    let is_namesake = matches!(write, Write::Assigns | Write::Rises)
                        && (!text[..at].ends_with('.') || receiver(text, at) == "self");
                    // What runs on import is followed as the global is read.
                    let is_on_import =
                        || module == home && project.env_at(module, Span::new(at, at + name.len())).is_module();
                    if !is_namesake && !is_on_import() {
                        writes.add(write);
                    }
                }
            }
        })
    }

    pub(super) fn attribute(&self, project: &Project<'s>, class: ClassRef<'s>, name: &str) -> Rc<Writes<'s>> {
        self.remembered(project, (class.module, class.def.span, name.into()), |writes| {
            let lineage: Vec<_> = project.class(class).lineage().collect();
            let body = |class: &ClassRef<'s>| project.module(class.module).source(class.def.span);
            writes.is_foreign =
                lineage.iter().any(|class| ["setattr", "__dict__"].iter().any(|word| contains(body(class), word)));
            let mut files = self.files(project, name).to_vec();
            files.extend(
                lineage.iter().map(|class| class.module).filter(|&module| project.sources.role(module) == Role::Test),
            );
            for module in files {
                let text = project.module(module).text();
                for at in occurrences(text, name) {
                    let span = Span::new(at, at + name.len());
                    writes.is_foreign |=
                        text[..at].ends_with(['"', '\'']) && project.module(module).lines_of(span).contains("setattr");
                    let Some(write) = write_at(text, at, name).filter(|_| text[..at].ends_with('.')) else {
                        continue;
                    };
                    let is_inside = lineage.iter().any(|class| class.module == module && class.def.span.contains(span));
                    match (receiver(text, at), is_inside) {
                        ("self", true) => match project.env_at(module, span).function() {
                            Some(method) if CONSTRUCTORS.contains(&method.def.name.as_str()) => {}
                            Some(method) if write == Write::Assigns && method.owner.is_some() => {
                                writes.writers.extend((!writes.writers.contains(&method)).then_some(method))
                            }
                            _ => writes.add(write),
                        },
                        ("self", false) if !self.is_subclassed(project, class) => {}
                        _ => writes.add(write),
                    }
                }
            }
        })
    }

    pub(super) fn is_subclassed(&self, project: &Project<'s>, class: ClassRef<'s>) -> bool {
        self.answer(class, "", &|| project.is_subclassed(class))
    }

    pub(super) fn is_overridden(&self, project: &Project<'s>, receiver: Typed<'s>, name: &str) -> bool {
        !receiver.is_exact
            && self.is_subclassed(project, receiver.class)
            && self.answer(receiver.class, name, &|| {
                self.files(project, name).len() > MAX_FILES
                    || project
                        .subclasses_defining(receiver.class, name)
                        .iter()
                        .any(|class| project.sources.role(class.module) != Role::Test)
            })
    }

    /// The classes that have a member of this name. `None` if there are too many places to look.
    pub(super) fn classes_with(&self, project: &Project<'s>, name: &str) -> Option<Vec<ClassRef<'s>>> {
        let files = self.files(project, name);
        let classes = files.iter().flat_map(|&module| project.classes_in(module));
        let has_it = |&class: &ClassRef<'s>| {
            contains(project.module(class.module).source(class.def.span), name)
                && (project.class(class).own(name).is_some() || project.assigned(class, name).is_some())
        };
        (files.len() <= MAX_FILES).then(|| classes.filter(has_it).collect())
    }

    pub(super) fn is_called(&self, project: &Project<'s>, name: &str) -> bool {
        self.call_texts(project, name, &|_| true)
    }

    /// Whether the project's own code chooses the arguments of the class's constructor.
    pub(super) fn is_built_by_project(&self, project: &Project<'s>, class: ClassRef<'s>) -> bool {
        self.is_subclassed(project, class)
            || contains(project.module(class.module).source(class.def.span), "cls(")
            || self.call_texts(project, &class.def.name, &|arguments| !arguments.starts_with("**"))
    }

    /// Whether `accept` holds for the text after the bracket of some call of this name.
    fn call_texts(&self, project: &Project<'s>, name: &str, accept: &dyn Fn(&str) -> bool) -> bool {
        self.files(project, name).iter().map(|&module| project.module(module).text()).any(|text| {
            occurrences(text, name).any(|at| {
                !text[..at].ends_with("def ")
                    && !text[..at].ends_with("class ")
                    && text[at + name.len()..].strip_prefix('(').is_some_and(accept)
            })
        })
    }

    /// Whether a constructor uses the method, which may then see an object that is not yet checked.
    pub(super) fn runs_while_constructing(&self, project: &Project<'s>, method: FunctionRef<'s>) -> bool {
        let Some(owner) = method.owner else {
            return false;
        };
        let (info, source) = (project.class(owner), project.module(owner.module));
        let mut constructors =
            CONSTRUCTORS.iter().flat_map(|name| info.scope.history(name)).filter_map(|binding| binding.function());
        constructors.any(|def| contains(source.source(def.span), &format!("self.{}", method.def.name)))
    }
}

/// The word before the dot that comes before `at`.
fn receiver(text: &str, at: usize) -> &str {
    let before = text[..at].strip_suffix('.').unwrap_or_default();
    &before[before.bytes().rposition(|byte| !in_word(byte)).map_or(0, |end| end + 1)..]
}

/// Also what is done to it under another name, as after `items = self.items`.
fn write_at(text: &str, at: usize, name: &str) -> Option<Write> {
    direct_write(text, at, name).or_else(|| {
        let line = text[..at].rsplit('\n').next().filter(|_| text[at + name.len()..].starts_with('\n'))?;
        let alias = line
            .trim_start()
            .split_once(" = ")
            .map(|(alias, _)| alias)
            .filter(|alias| *alias != name || line.ends_with('.'))?;
        let rest = &text[at + name.len()..];
        let rest = &rest[..rest.find("def ").unwrap_or(rest.len())];
        occurrences(rest, alias)
            .filter_map(|at| direct_write(rest, at, alias))
            .filter(|write| *write >= Write::Grows)
            .max()
    })
}

fn direct_write(text: &str, at: usize, name: &str) -> Option<Write> {
    let before = text[..at].rsplit('\n').next().unwrap_or_default().trim_start();
    let mut after = text[at + name.len()..].split('\n').next().unwrap_or_default();
    let is_item = after.starts_with('[');
    while after.starts_with('[') {
        let mut depth = 0;
        let end = after.find(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            depth == 0
        });
        let Some(end) = end else {
            return Some(Write::Shrinks);
        };
        if after[..end].contains(':') && !after[..end].contains(['"', '\'']) && assigns(before, &after[end + 1..]) {
            return Some(Write::Shrinks);
        }
        after = &after[end + 1..];
    }
    let method = after.strip_prefix('.').and_then(|call| call.split(['(', ')', ',', ' ']).next()).unwrap_or_default();
    let is_counted = after.trim_start().strip_prefix("+=").is_some_and(|amount| amount.trim().parse::<u32>().is_ok());
    match is_item {
        _ if before.starts_with('#') => None,
        _ if before.starts_with("del ") || (before.contains("import ") && after.starts_with(" as ")) => {
            Some(Write::Shrinks)
        }
        true if assigns(before, after) || GROWING.contains(&method) || SHRINKING.contains(&method) => {
            Some(Write::Grows)
        }
        false if is_counted => Some(Write::Rises),
        false if assigns(before, after) => Some(Write::Assigns),
        false if GROWING.contains(&method) => Some(Write::Grows),
        false if SHRINKING.contains(&method) || before.contains("heappop(") => Some(Write::Shrinks),
        false if before.contains("heappush(") || before.contains("insort(") => Some(Write::Grows),
        _ => None,
    }
}

/// Whether what stands between these parts of a line is the target of an assignment, a loop or a `with`.
fn assigns(before: &str, after: &str) -> bool {
    let after = after.trim_start();
    let operator = after.trim_start_matches(['+', '-', '*', '/', '%', '&', '|', '^']);
    let is_one_of_several = after.starts_with([',', ')', ':']) && !before.contains(" = ") && after.contains(" = ");
    let last_word = before.split_whitespace().rev().nth(1);
    (operator.starts_with('=') && !operator.starts_with("=="))
        || after.starts_with("<<=")
        || after.starts_with(">>=")
        || is_one_of_several
        || (matches!(last_word, Some("for" | "as")) && !after.starts_with('.'))
}
