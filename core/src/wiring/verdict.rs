//! Turns a finished survey into diagnostics, and into the classification of modules.

use std::collections::BTreeMap;

use super::graph::{Definition, Level, Node, Use, User};
use super::survey::Survey;
use super::{ModuleReach, RULE, Reach, conventions};
use crate::project::{BindingKind, ModuleId};
use crate::python::Span;
use crate::report::{Diagnostic, Severity, Unchecked};

impl Survey<'_, '_> {
    /// With `is_new`, the items are those that a change added.
    pub fn diagnostics(&self, is_new: bool) -> Vec<Diagnostic> {
        let unwired = self.graph.unwired().map(|(node, _)| &self.graph.nodes[node]);
        unwired.filter(|node| self.is_reported(node)).map(|node| self.diagnostic(node, is_new)).collect()
    }

    /// What is inside an unwired module or class is not reported again.
    fn is_reported(&self, node: &Node) -> bool {
        let (graph, module) = (&self.graph, node.item.module);
        let is_wired = |node: usize| graph.nodes[node].level.is_wired();
        let Some(definition) = node.item.definition else { return self.has_product_code(module) };
        let mut around = graph
            .defined_in(module)
            .filter(|(_, outer)| outer.span != definition.span && outer.span.contains(definition.span));
        graph.module(module).is_none_or(is_wired) && around.all(|(outer, _)| is_wired(outer))
    }

    pub fn has_product_code(&self, module: ModuleId) -> bool {
        !conventions::is_hollow(self.project, module) && !conventions::is_test_support(self.project, module)
    }

    fn diagnostic(&self, node: &Node, is_new: bool) -> Diagnostic {
        let (project, item) = (self.project, node.item);
        let (kind, name) = match item.definition {
            None => ("module", project.info(item.module).name.as_str()),
            Some(Definition { name, kind: BindingKind::Class(_), .. }) => ("class", name),
            Some(Definition { name, owner, .. }) => (if owner.is_some() { "method" } else { "function" }, name),
        };
        let has_unwired_user = node.evidence.iter().any(|used| matches!(used.user, User::Node(_)));
        let who = match (node.evidence.iter().any(|used| used.user == User::Given(Level::Tests)), has_unwired_user) {
            (true, true) => "only tests and other unwired code reach",
            (true, false) => "only tests reach",
            (false, true) => "only other unwired code reaches",
            (false, false) => "nothing reaches",
        };
        let location =
            project.locate(item.module, item.definition.map_or(Span::default(), |definition| definition.name_span));
        let message = format!("{who} the {}{kind} `{name}`", if is_new { "new " } else { "" });
        let help = match item.definition {
            None => "import it from the code that needs it, declare it as an entry point, or delete it",
            Some(_) => "use it in the code that needs it, export it, or delete it",
        };
        let mut diagnostic = RULE.at(location, message).symbol(item.symbol(project)).help(help);
        for used in &node.evidence {
            let note = match used.user {
                User::Node(user) => {
                    format!("{} by `{}`, which is unwired too", used.how, self.graph.nodes[user].item.symbol(project))
                }
                User::Given(_) => format!("{} by a test", used.how),
            };
            if let Some(location) = used.site.locate(project) {
                diagnostic = diagnostic.evidence(location, note);
            }
        }
        if is_new && item.definition.is_none() && (self.is_application || !self.may_be_api(node)) {
            diagnostic.severity = Severity::Error;
        }
        diagnostic
    }

    /// Whether it is public, or leans on an unwired public module that outside code may import after all.
    fn may_be_api(&self, node: &Node) -> bool {
        let is_public = |module| self.project.sources.is_public(module);
        let has_unwired_user = node.evidence.iter().any(|used| matches!(used.user, User::Node(_)));
        is_public(node.item.module)
            || has_unwired_user
                && self.graph.unwired().any(|(_, item)| item.definition.is_none() && is_public(item.module))
    }

    /// One entry for each place that keeps something from being judged.
    pub fn unchecked(&self) -> Vec<Unchecked> {
        let mut by_site: BTreeMap<_, Vec<&Node>> = BTreeMap::new();
        for node in self.graph.nodes.iter().filter(|node| node.level == Level::Doubt) {
            let cause = node.cause.as_ref().filter(|cause| cause.limit == Level::Doubt);
            if let Some((cause, location)) = cause.and_then(|cause| Some((cause, cause.site.locate(self.project)?))) {
                by_site.entry((location.path, location.line, cause.how)).or_default().push(node);
            }
        }
        let entry = |((path, line, how), nodes): ((String, u32, &str), Vec<&Node>)| {
            let others = if nodes.len() > 1 { format!(" and {} more are", nodes.len() - 1) } else { " is".to_owned() };
            let first = nodes[0].item.symbol(self.project);
            Unchecked { path, reason: format!("line {line}: `{first}`{others} {how}, so {} cannot tell", RULE.id) }
        };
        by_site.into_iter().map(entry).collect()
    }

    pub fn classify(&self) -> Vec<ModuleReach> {
        let project = self.project;
        let explain = |cause: &Use| match cause.site.locate(project) {
            Some(location) => format!("{} at {}:{}", cause.how, location.path, location.line),
            None => cause.how.to_owned(),
        };
        let classify = |module| {
            let node = self.graph.module(module).map(|node| &self.graph.nodes[node]);
            let is_test =
                node.is_none_or(|node| !node.level.is_wired() && conventions::is_test_support(project, module));
            let reach = match node.filter(|_| !is_test).map_or(Level::Tests, |node| node.level) {
                Level::Nothing => Reach::Dead,
                Level::Tests => Reach::TestOnly,
                Level::Doubt => Reach::Unchecked,
                Level::Outside | Level::Product => Reach::Reached,
            };
            let info = project.info(module);
            let reason = node.and_then(|node| node.cause.as_ref()).map(explain);
            ModuleReach { module: info.name.to_string(), path: info.path.clone(), reach, is_test, reason }
        };
        project.sources.layout.files().map(classify).collect()
    }
}
