//! Rewrites a file's import statements so that they bind the replacements of names that are gone.

use super::moves::{Moves, Replacement};
use super::{Splices, margin};
use crate::project::Place;
use crate::python::{Alias, Module, Span, Stmt, StmtKind, last_name};

/// Gives `local` what was at the dotted path `old`.
#[derive(Debug, Clone, PartialEq)]
pub struct Binding {
    pub old: String,
    pub local: String,
    pub replacement: Replacement,
}

#[derive(Default)]
pub struct Imports<'s> {
    statements: Vec<Import<'s>>,
    /// Those that no one import statement can hold, each with the top-level statement that needs it.
    loose: Vec<(Span, Binding)>,
}

struct Import<'s> {
    stmt: &'s Stmt,
    /// The function that it is in.
    scope: Option<Span>,
    is_top_level: bool,
    kept: Vec<&'s Alias>,
    /// The names that it bound to modules that are gone.
    dropped: Vec<&'s str>,
    bindings: Vec<Binding>,
}

impl<'s> Imports<'s> {
    /// False if the statement takes something that has no replacement from a module that is gone.
    pub fn add(&mut self, place: &Place<'_, 's>, moves: &Moves, may_change: bool) -> bool {
        let scope = place.env.function().map(|function| function.def.span);
        let is_top_level = place.outer.is_none();
        let mut import =
            Import { stmt: place.stmt, scope, is_top_level, kept: vec![], dropped: vec![], bindings: vec![] };
        let mut is_complete = true;
        let from = import.module();
        for alias in import.aliases() {
            let old = from.map_or_else(|| alias.name.to_string(), |module| format!("{module}.{}", alias.name));
            let local = alias.bound_name();
            match (moves.replace)(&old).filter(|_| from.is_some() || alias.alias.is_some() || !old.contains('.')) {
                _ if !may_change || from == Some("") => import.kept.push(alias),
                Some(replacement) if alias.name != "*" => {
                    import.bindings.push(Binding { old, local: local.to_owned(), replacement });
                }
                _ if !moves.is_gone(&old) => import.kept.push(alias),
                // `import flask.ext.cache` also binds `flask`, which is still there.
                _ if from.is_none() && alias.alias.is_none() && !moves.is_gone(local) => is_complete = false,
                _ => import.dropped.push(local),
            }
        }
        self.statements.push(import);
        is_complete
    }

    pub fn drops(&self, name: &str) -> bool {
        self.statements.iter().any(|import| import.dropped.contains(&name))
    }

    /// For a name that nothing in the file binds.
    pub fn take_from_star(&mut self, name: &str, moves: &Moves) {
        for import in self.statements.iter_mut().filter(|import| import.aliases().iter().any(|it| it.name == "*")) {
            let old = format!("{}.{name}", import.module().unwrap_or_default());
            if let Some(replacement) = (moves.replace)(&old).filter(|it| !matches!(it, Replacement::Builtin(_))) {
                push_new(&mut import.bindings, Binding { old, local: name.to_owned(), replacement });
            }
        }
    }

    /// Puts a binding beside the import that the attribute at `place` came by, so that it is as lazy as that was.
    pub fn bind_for(&mut self, place: &Place<'_, 's>, binding: Binding) {
        let (span, root) = (place.span(), place.expr.and_then(|expr| expr.root_name()));
        let supplies = |import: &Import| {
            import.scope.is_none_or(|scope| scope.contains(span))
                && import.aliases().iter().any(|alias| Some(alias.bound_name()) == root)
        };
        let innermost = self.statements.iter().rfind(|import| supplies(import)).map(|import| import.scope);
        let mut rivals = self.statements.iter_mut().filter(|it| supplies(it) && Some(it.scope) == innermost);
        match (rivals.next(), rivals.next_back()) {
            (Some(only), None) => push_new(&mut only.bindings, binding),
            // `import a` and `import a.b`, one after the other.
            (Some(first), Some(_)) if first.is_top_level => {
                push_new(&mut first.bindings, binding);
            }
            _ if self.loose.iter().any(|(_, known)| *known == binding) => {}
            _ => self.loose.push((place.enclosing().last().map_or(span, |outermost| outermost.span()), binding)),
        }
    }

    /// The bindings that bring code of their own.
    pub fn definitions(&self) -> impl Iterator<Item = &Binding> {
        let all = self.statements.iter().flat_map(|import| &import.bindings).chain(self.loose.iter().map(|it| &it.1));
        all.filter(|binding| !binding.define("", "").is_empty())
    }

    /// `shared` is the module that holds the definitions, if not this one. None if a statement shares its line.
    pub fn write(&self, source: &Module, shared: Option<&str>, splices: &mut Splices) -> Option<()> {
        let step = if source.mentions("\n\t") && !source.mentions("\n    ") { "\t" } else { "    " };
        for import in &self.statements {
            let is_intact = import.kept.len() == import.aliases().len();
            if is_intact && import.bindings.is_empty() {
                continue;
            }
            let (span, mut lines) = (import.stmt.span, lines(&import.bindings, shared, step));
            if !is_intact && !import.kept.is_empty() {
                lines.insert(0, import.remainder());
            }
            let end = source.line_span(source.line_of(span.end)).end;
            let rest = source.source(Span { start: span.end, end }).trim();
            let Some(margin) = margin(source, span).filter(|_| rest.is_empty() || rest.starts_with('#')) else {
                let is_simple = lines.iter().all(|line| !line.ends_with(':'));
                let own = is_intact.then(|| source.source(span).to_owned());
                let joined = own.into_iter().chain(lines).collect::<Vec<_>>().join("; ");
                splices.replace(span, is_simple.then_some(if joined.is_empty() { "pass" } else { &joined })?);
                continue;
            };
            let text = indented(&lines, margin);
            match () {
                () if is_intact => splices.insert(end, text),
                () if !lines.is_empty() => splices.replace(span, text.trim_start()),
                () if !margin.is_empty() => splices.replace(span, "pass"),
                () => splices.replace(Span { end: source.line_span(source.line_of(end) + 1).start, ..span }, ""),
            }
        }
        for (user, binding) in &self.loose {
            splices.insert(user.start, lines(std::slice::from_ref(binding), shared, step).join("\n") + "\n");
        }
        Some(())
    }
}

fn push_new(bindings: &mut Vec<Binding>, binding: Binding) {
    if !bindings.contains(&binding) {
        bindings.push(binding);
    }
}

fn indented(lines: &[String], margin: &str) -> String {
    lines.iter().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("\n{margin}{line}") }).collect()
}

impl<'s> Import<'s> {
    fn aliases(&self) -> &'s [Alias] {
        match &self.stmt.kind {
            StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => names,
            _ => &[],
        }
    }

    /// What follows `from`: empty for a relative import.
    fn module(&self) -> Option<&'s str> {
        match &self.stmt.kind {
            StmtKind::ImportFrom { level, module, .. } => Some(if *level == 0 { module } else { "" }),
            _ => None,
        }
    }

    fn remainder(&self) -> String {
        let names = self.kept.iter().map(|it| it.alias.as_ref().map_or(it.name.to_string(), |to| named(&it.name, to)));
        let head = self.module().map_or(String::new(), |module| format!("from {module} "));
        format!("{head}import {}", names.collect::<Vec<_>>().join(", "))
    }
}

fn lines(bindings: &[Binding], shared: Option<&str>, step: &str) -> Vec<String> {
    let (mut lines, mut plain, mut tried) = (Vec::new(), Vec::new(), Vec::new());
    for binding @ Binding { old, local, replacement } in bindings {
        match (replacement, shared) {
            (Replacement::Moved(new), _) => tried.push(((new.clone(), local), (old.clone(), local))),
            (Replacement::Also(new), _) => plain.push((new.clone(), local)),
            (Replacement::Renamed(new), _) => plain.push((format!("{}.{new}", parent(old)), local)),
            (Replacement::Builtin(new), _) if new == local => {}
            (Replacement::Builtin(new), _) => plain.push((format!("builtins.{new}"), local)),
            (_, Some(shared)) => plain.push((format!("{shared}.{}", binding.name()), local)),
            (_, None) => {
                let is_new = |line: &String| !line.starts_with("from ") || !lines.contains(line);
                lines.extend(binding.define(local, step).into_iter().filter(is_new).collect::<Vec<_>>());
            }
        }
    }
    let mut head = statements(&plain, "");
    // Names that moved together are tried together.
    for group in tried.chunk_by(|(a, _), (b, _)| parent(&a.0) == parent(&b.0)) {
        let (new, old): (Vec<_>, Vec<_>) = group.iter().cloned().unzip();
        head.extend([vec!["try:".to_owned()], statements(&new, step)].concat());
        head.extend([vec!["except ImportError:".to_owned()], statements(&old, step)].concat());
    }
    [head, lines].concat()
}

/// Imports each dotted path under its local name.
fn statements(imports: &[(String, &String)], margin: &str) -> Vec<String> {
    let groups = imports.chunk_by(|a, b| parent(&a.0) == parent(&b.0));
    let statement = |group: &[(String, &String)]| {
        let names = group.iter().map(|(path, local)| named(last_name(path), local));
        let head = Some(parent(&group[0].0)).filter(|it| !it.is_empty()).map(|module| format!("from {module} "));
        format!("{margin}{}import {}", head.unwrap_or_default(), names.collect::<Vec<_>>().join(", "))
    };
    groups.map(statement).collect()
}

fn named(name: &str, local: &str) -> String {
    if name == local { name.to_owned() } else { format!("{name} as {local}") }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

impl Binding {
    pub fn name(&self) -> &str {
        last_name(&self.old)
    }

    /// The lines of its own code, defining `local`.
    pub fn define(&self, local: &str, step: &str) -> Vec<String> {
        let code = |code: &str, margin: &str| -> Vec<String> {
            let code = code.trim_matches('\n').replace("NAME", local);
            let line = |line: &str| if line.is_empty() { String::new() } else { format!("{margin}{line}") };
            code.replace("    ", step).lines().map(line).collect()
        };
        match &self.replacement {
            Replacement::Shim(shim) => {
                let original = statements(&[(self.old.clone(), &local.to_owned())], step);
                [vec!["try:".to_owned()], original, vec!["except ImportError:".to_owned()], code(shim, step)].concat()
            }
            Replacement::Wrapper(wrapper) => code(wrapper, ""),
            Replacement::Code(own) => code(own, ""),
            _ => Vec::new(),
        }
    }
}
