//! Import cycles that fail, for `broken-import`. Most cycles work, so imports are played through in Python's order.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::guards::{self, Guard};
use super::{Analysis, attributes, broken_import};
use crate::project::{Condition, Member, ModuleId, Place, Project, Role, Value};
use crate::python::{ExprKind, Span, StmtKind};

/// Python's own recursion limit ends an import chain sooner.
const MAX_CHAIN: usize = 300;

/// Something that a module does as it is imported.
enum Step<'s> {
    Load {
        module: ModuleId,
        span: Span,
        is_guarded: bool,
    },
    /// Reads a name from a module, which may not have finished.
    Need {
        module: ModuleId,
        name: &'s str,
        span: Span,
    },
}

#[derive(Clone)]
struct Failure<'s> {
    user: ModuleId,
    span: Span,
    module: ModuleId,
    name: &'s str,
    /// The imports under way, from `module` on.
    chain: Vec<(ModuleId, Span)>,
}

#[derive(Clone)]
struct Interpreter {
    /// By each module's index.
    is_loaded: Vec<bool>,
    /// Each module that is being imported, and the step that it has reached.
    stack: Vec<(ModuleId, Span)>,
}

struct Player<'a, 's> {
    analysis: Analysis<'a, 's>,
    steps: FxHashMap<ModuleId, Rc<[Step<'s>]>>,
    /// The state after importing each top-level package, which every import inside it starts from.
    after_package: FxHashMap<ModuleId, Result<Interpreter, Failure<'s>>>,
}

/// For a change, `is_application` says whether users can import any public module first.
pub(super) fn check<'s>(analysis: &mut Analysis<'_, 's>, is_application: Option<bool>) {
    let project = analysis.project;
    let mut player = Player::new(project);
    let mut earlier = analysis.comparison().map(|comparison| (comparison, Player::new(&comparison.before)));
    let mut entries: Vec<ModuleId> = match analysis.comparison() {
        None => {
            project.sources.layout.files().filter(|&module| project.sources.role(module) == Role::Product).collect()
        }
        Some(comparison) => {
            let edited = comparison.edits().iter().filter_map(|edit| Some((edit.before, edit.after?)));
            edited
                .filter(|&(old, new)| old.is_none_or(|old| outline(&comparison.before, old) != outline(project, new)))
                .map(|(_, new)| new)
                .collect()
        }
    };
    if !analysis.is_audit() {
        entries = player.cycle_partners(&entries);
    }
    let mut reported = Vec::new();
    for entry in entries {
        let Err(failure) = player.import_first(entry) else { continue };
        let always_fails = failure.chain.iter().all(|&(member, _)| player.import_first(member).is_err());
        let is_imported_first = |is_application: bool| {
            let importers = || {
                project
                    .mentioning(project.info(entry).short_name())
                    .filter(|other| !failure.chain.iter().any(|(member, _)| member == other))
                    .collect::<Vec<_>>()
            };
            (!is_application && project.sources.is_public(entry))
                || importers().into_iter().any(|importer| Player::new(project).import_first(importer).is_err())
        };
        let failed_before = earlier.as_mut().is_some_and(|(comparison, player)| {
            comparison.earlier_module(entry).is_some_and(|old| player.import_first(old).is_err())
        });
        // One cycle fails at a different import for each module that it is entered by.
        let mut members: Vec<_> = failure.chain.iter().map(|&(member, _)| member).collect();
        members.sort_unstable();
        if failed_before
            || reported.contains(&members)
            || !(always_fails || is_application.is_some_and(is_imported_first))
            || super::type_only::is_type_only(project, failure.user)
        {
            continue;
        }
        reported.push(members);
        report(analysis, entry, &failure);
    }
}

fn report<'s>(analysis: &mut Analysis<'_, 's>, entry: ModuleId, failure: &Failure<'s>) {
    let project = analysis.project;
    let module = &project.info(failure.module).name;
    let message = format!(
        "import cycle: `{module}` has not defined `{}` yet, so `import {}` fails",
        failure.name,
        project.info(entry).name
    );
    // Of the cycle's imports, the one to blame is the one that the change wrote.
    let is_new = |&&(member, span): &&(ModuleId, Span)| {
        let source = project.module(member);
        let line = format!("\n{}\n", source.source(source.line_span(source.line_of(span.start))));
        analysis.comparison().is_some_and(|comparison| {
            comparison
                .earlier_module(member)
                .is_none_or(|old| !format!("\n{}\n", comparison.before.module(old).text()).contains(&line))
        })
    };
    let (blamed, span) = failure.chain.iter().rev().find(is_new).copied().unwrap_or((failure.user, failure.span));
    let diagnostic =
        broken_import::RULE.at(project.locate(blamed, span), message).symbol(format!("{module}.{}", failure.name));
    let others = failure.chain.iter().filter(|&&step| step != (blamed, span));
    let diagnostic = others.fold(diagnostic, |diagnostic, &(member, span)| {
        diagnostic.evidence(
            project.locate(member, span),
            if member == failure.user { "needed here" } else { "the cycle passes through here" },
        )
    });
    analysis.report(
        blamed,
        diagnostic.help("import it inside the function that uses it, or move what both need to a third module"),
        "",
        true,
    );
}

/// The order of a module's imports and definitions. While it stays the same, so does every cycle.
fn outline<'s>(project: &Project<'s>, module: ModuleId) -> Vec<&'s str> {
    let (source, block) = (project.module(module), project.module(module).top_level());
    let texts = block.iter().map(|stmt| match &stmt.kind {
        StmtKind::Function(def) => {
            source.source(def.span.to(def.decorators.last().map_or(def.name_span, |last| last.span)))
        }
        StmtKind::Class(def) => source.source(def.span.to(def.args.last().map_or(def.name_span, |last| last.span))),
        StmtKind::Assign { value: Some(value), .. } if matches!(value.kind, ExprKind::Literal(_)) => "",
        _ => source.source(stmt.span),
    });
    let last_import = block.iter().rposition(|stmt| {
        source.source(stmt.span).contains("import ") && !matches!(stmt.kind, StmtKind::Function(_) | StmtKind::Class(_))
    });
    // Past the last import, only what reads another module's attribute can fail.
    texts
        .enumerate()
        .filter(|&(index, text)| Some(index) <= last_import || text.contains('.'))
        .map(|(_, text)| text)
        .collect()
}

impl<'a, 's> Player<'a, 's> {
    fn new(project: &'a Project<'s>) -> Self {
        Self {
            analysis: Analysis::new(project, super::Mode::Audit),
            steps: FxHashMap::default(),
            after_package: FxHashMap::default(),
        }
    }

    /// The given modules, and all that they import and that import them in turn.
    fn cycle_partners(&mut self, modules: &[ModuleId]) -> Vec<ModuleId> {
        let mut importers: FxHashMap<ModuleId, Vec<ModuleId>> =
            modules.iter().map(|&module| (module, Vec::new())).collect();
        let mut pending = modules.to_vec();
        while let Some(module) = pending.pop() {
            for step in self.steps(module).iter() {
                if let Step::Load { module: loaded, .. } = *step {
                    pending.extend((!importers.contains_key(&loaded)).then_some(loaded));
                    importers.entry(loaded).or_default().push(module);
                }
            }
        }
        let mut partners = modules.to_vec();
        let mut next = 0;
        while let Some(module) = partners.get(next) {
            let found = importers.remove(module).unwrap_or_default();
            found.into_iter().for_each(|importer| partners.extend((!partners.contains(&importer)).then_some(importer)));
            next += 1;
        }
        partners
    }

    /// Imports a module in a fresh interpreter.
    fn import_first(&mut self, module: ModuleId) -> Result<Interpreter, Failure<'s>> {
        let layout = &self.analysis.project.sources.layout;
        let top = std::iter::successors(Some(module), |&inner| layout.parent(inner)).last().unwrap_or(module);
        if !self.after_package.contains_key(&top) {
            let mut interpreter = Interpreter { is_loaded: vec![false; layout.all().count()], stack: Vec::new() };
            let result = self.load(&mut interpreter, top).map(|()| interpreter);
            self.after_package.insert(top, result);
        }
        let mut interpreter = self.after_package[&top].clone()?;
        self.load(&mut interpreter, module).map(|()| interpreter)
    }

    fn load(&mut self, interpreter: &mut Interpreter, module: ModuleId) -> Result<(), Failure<'s>> {
        let project = self.analysis.project;
        if interpreter.is_loaded[module.index()] {
            return Ok(());
        }
        if let Some(parent) = project.sources.layout.parent(module) {
            self.load(interpreter, parent)?;
        }
        if interpreter.stack.len() > MAX_CHAIN || std::mem::replace(&mut interpreter.is_loaded[module.index()], true) {
            return Ok(());
        }
        let depth = interpreter.stack.len();
        for step in self.steps(module).iter() {
            let (Step::Load { span, .. } | Step::Need { span, .. }) = *step;
            interpreter.stack.truncate(depth);
            interpreter.stack.push((module, span));
            match *step {
                Step::Load { module: inner, is_guarded, .. } => {
                    self.load(interpreter, inner).or_else(|failure| if is_guarded { Ok(()) } else { Err(failure) })?
                }
                Step::Need { module: source, name, .. } => {
                    let Some(start) =
                        interpreter.stack.iter().position(|&(running, _)| running == source && source != module)
                    else {
                        continue;
                    };
                    let reached = interpreter.stack[start].1.start;
                    let has_shim = project.global(source, "__getattr__", reached).exists();
                    if !has_shim
                        && matches!(project.global(source, name, reached), Member::Missing)
                        && project.global(source, name, u32::MAX).exists()
                    {
                        return Err(Failure {
                            user: module,
                            span,
                            module: source,
                            name,
                            chain: interpreter.stack[start..].to_vec(),
                        });
                    }
                }
            }
        }
        interpreter.stack.truncate(depth);
        Ok(())
    }

    fn steps(&mut self, module: ModuleId) -> Rc<[Step<'s>]> {
        let analysis = &self.analysis;
        let record = || {
            let mut steps = Vec::new();
            analysis.project.walk_declarations(module, &mut |place| add_steps(analysis, place, &mut steps));
            steps.into()
        };
        Rc::clone(self.steps.entry(module).or_insert_with(record))
    }
}

fn add_steps<'s>(analysis: &Analysis<'_, 's>, place: &Place<'_, 's>, steps: &mut Vec<Step<'s>>) {
    let (project, importer) = (analysis.project, place.env.module);
    let is_certain = || {
        let is_optional = |outer: &Place| {
            matches!(
                outer.expr.map(|expr| &expr.kind),
                Some(ExprKind::Conditional { .. } | ExprKind::Logical { .. } | ExprKind::Comprehension(_))
            )
        };
        let is_in_branch = |outer: &Place| match &outer.stmt.kind {
            StmtKind::Try { body, .. } => !body.iter().any(|stmt| stmt.span.contains(place.span())),
            kind => matches!(
                kind,
                StmtKind::If { .. } | StmtKind::For { .. } | StmtKind::While { .. } | StmtKind::Match { .. }
            ),
        };
        place.condition <= Condition::Sometimes
            && place.runs_on_import()
            && !place.enclosing().any(|outer| is_optional(outer) || is_in_branch(outer))
    };
    let is_guarded = |error| guards::against(analysis, place, error) != Guard::Absent;
    let load = |module, span| Step::Load { module, span, is_guarded: is_guarded("ImportError") };
    match (place.expr.map(|expr| &expr.kind), &place.stmt.kind) {
        (None, StmtKind::Import(_)) if is_certain() => {
            steps.extend(
                project
                    .imported_by_statement(importer, place.stmt)
                    .into_iter()
                    .filter_map(|found| Some(load(found.module?, place.stmt.span))),
            );
        }
        (None, StmtKind::ImportFrom { level, module, names }) if is_certain() => {
            let Member::Module(source) = project.import_module(importer, *level, module) else { return };
            steps.push(load(source, place.stmt.span));
            for alias in names.iter().filter(|alias| alias.name != "*") {
                match project.sources.layout.submodule(source, &alias.name) {
                    Some(submodule) => steps.push(load(submodule, place.stmt.span)),
                    None if is_guarded("ImportError") => {}
                    None => steps.push(Step::Need { module: source, name: &alias.name, span: place.stmt.span }),
                }
            }
        }
        (Some(ExprKind::Attribute { value, name }), _)
            if is_module_path(project, place, value) && is_certain() && !place.is_target() =>
        {
            if let Value::Module(module) = project.eval(place.env, value)
                && project.sources.layout.submodule(module, name).is_none()
                && !is_guarded("AttributeError")
                && !attributes::is_unevaluated(analysis, place)
            {
                steps.push(Step::Need { module, name, span: place.span() });
            }
        }
        _ => {}
    }
}

fn is_module_path(project: &Project, place: &Place, value: &crate::python::Expr) -> bool {
    value.root_name().is_some_and(|root| {
        project.scope(place.env.module).history(root).iter().any(crate::project::Binding::is_import)
    })
}
