//! Where a definition is used, under its own name or an alias. Only functions that mention one are parsed.

use super::find::Target;
use super::{SymbolUse, UseKind};
use crate::api::CONSTRUCTORS;
use crate::project::mentions::Words;
use crate::project::{FromImport, Member, Place, Project, Typed, Value};
use crate::python::{Expr, ExprKind, Name, Span, StmtKind, last_name, positional};
use crate::report::Location;

/// Each further name costs a search of the project.
const MAX_NAMES: usize = 32;

pub fn of<'s>(project: &Project<'s>, target: &Target<'s>) -> Vec<SymbolUse> {
    let constructed = target.owner().filter(|_| CONSTRUCTORS.contains(&target.name()));
    let mut search = Search { project, target, names: vec![target.name().into()], uses: Vec::new() };
    search.names.extend(constructed.map(|class| class.def.name.clone()));
    let mut next = 0;
    while let Some(name) = search.names.get(next).filter(|_| next < MAX_NAMES).cloned() {
        let mut focus = Words::default();
        focus.insert(&name);
        for module in project.mentioning(&name) {
            project.walk(module, Some(&focus), &mut |place| search.visit(place, &name));
        }
        next += 1;
    }
    let mut uses = search.uses;
    let definition =
        target.member.clone().symbol().map(|symbol| project.locate(symbol.module(), symbol.primary().span));
    let is_definition = |at: &Location| {
        definition
            .as_ref()
            .is_some_and(|own| (&own.path, own.line, own.end_column) == (&at.path, at.line, at.end_column))
    };
    uses.retain(|found| !is_definition(&found.location));
    uses.sort_by_cached_key(|found| {
        (found.kind, found.location.path.clone(), found.location.line, found.location.column)
    });
    uses.dedup();
    uses
}

struct Search<'p, 's> {
    project: &'p Project<'s>,
    target: &'p Target<'s>,
    names: Vec<Name>,
    uses: Vec<SymbolUse>,
}

impl<'s> Search<'_, 's> {
    fn visit(&mut self, place: &Place<'_, 's>, name: &str) {
        match place.expr {
            None => self.imports(place, name),
            Some(Expr { kind: ExprKind::Call { args, .. }, .. }) => {
                positional(args).take(1).for_each(|first| self.dotted_string(place, first, name));
            }
            Some(expr @ Expr { kind: ExprKind::Name(last) | ExprKind::Attribute { name: last, .. }, .. })
                if last == name && (name == self.target.name() || !place.is_target()) =>
            {
                self.mention(place, expr);
            }
            Some(_) => {}
        }
    }

    fn imports(&mut self, place: &Place<'_, 's>, name: &str) {
        let (project, importer) = (self.project, place.env.module);
        let is_imported_whole = matches!(self.target.member, Member::Module(_))
            && project
                .imported_by_statement(importer, place.stmt)
                .iter()
                .any(|it| it.module == Some(self.target.module));
        if is_imported_whole {
            self.add(UseKind::Import, place, place.stmt.span);
        }
        let (StmtKind::Import(names) | StmtKind::ImportFrom { names, .. }) = &place.stmt.kind else { return };
        for alias in names.iter().filter(|alias| last_name(&alias.name) == name) {
            let member = match &place.stmt.kind {
                StmtKind::ImportFrom { level, module, .. } => {
                    project.import_member(importer, FromImport { level: *level, module, alias })
                }
                _ => project.import_module(importer, 0, &alias.name),
            };
            let is_target = self.is_target(member.clone());
            if is_target && !is_imported_whole {
                self.add(UseKind::Import, place, alias.span);
            }
            if let Some(other) = alias.alias.as_ref().filter(|_| is_target || self.constructs(member)) {
                self.also_called(other);
            }
        }
    }

    /// As in `mock.patch("shop.tax.add_tax")`.
    fn dotted_string(&mut self, place: &Place<'_, 's>, string: &Expr, name: &str) {
        let path = string.as_str().and_then(|text| text.rsplit_once('.')).filter(|&(_, last)| last == name);
        let owner = path.and_then(|(owner, _)| self.project.resolve_dotted(place.env.module, owner).ok());
        if owner.is_some_and(|owner| self.is_target(self.project.attribute(&owner, name))) {
            self.add(UseKind::Reference, place, string.span);
        }
    }

    fn mention(&mut self, place: &Place<'_, 's>, expr: &'s Expr) {
        let is_this = |other: &Expr| std::ptr::eq(other, expr);
        let is_called = match &place.stmt.kind {
            _ if place.parent_expr().and_then(Expr::as_call).is_some_and(|(callee, _)| is_this(callee)) => true,
            StmtKind::Function(def) => def.decorators.iter().any(is_this),
            StmtKind::Class(def) => def.decorators.iter().any(is_this),
            _ => false,
        };
        let member = self.project.lookup(place.env, expr);
        if let (StmtKind::Class(heir), false) = (&place.stmt.kind, is_called)
            && self.constructs(member.clone())
        {
            self.also_called(&heir.name);
        }
        let kind = match member {
            _ if self.is_target(member.clone()) && is_called => UseKind::Call,
            _ if self.is_target(member.clone()) => UseKind::Reference,
            _ if is_called && self.constructs(member.clone()) => UseKind::Call,
            _ if self.may_reach(place, expr, &member) => UseKind::Possible,
            _ => return,
        };
        let last_name = Span { start: expr.span.end - expr.last_name().map_or(0, str::len) as u32, ..expr.span };
        self.add(kind, place, last_name);
        if kind == UseKind::Reference && place.parent_expr().is_none() && !place.is_target() {
            place
                .stmt
                .for_each_target(&mut |other| other.as_name().into_iter().for_each(|name| self.also_called(name)));
        }
    }

    fn is_target(&self, member: Member<'s>) -> bool {
        Target::of(self.project, member).is_some_and(|found| found.is(self.target))
    }

    /// Whether this is a class whose constructor is the target.
    fn constructs(&self, member: Member<'s>) -> bool {
        CONSTRUCTORS.contains(&self.target.name())
            && matches!(self.project.value_of(member), class @ Value::Class(_)
                if self.is_target(self.project.attribute(&class, self.target.name())))
    }

    /// The receiver is unknown, or of a base class whose member the target overrides.
    fn may_reach(&self, place: &Place<'_, 's>, expr: &'s Expr, member: &Member<'s>) -> bool {
        let (Some(owner), Some((receiver, name))) = (self.target.owner(), expr.as_attribute()) else { return false };
        name == self.target.name()
            && match self.project.eval(place.env, receiver) {
                Value::Unknown => true,
                Value::Instance(Typed { class, is_exact: false }) | Value::Class(Typed { class, is_exact: false }) => {
                    self.project.is_subclass(owner, class) || matches!(member, Member::Unknown(_))
                }
                _ => false,
            }
    }

    fn also_called(&mut self, name: &str) {
        if !self.names.iter().any(|known| known == name) {
            self.names.push(name.into());
        }
    }

    fn add(&mut self, kind: UseKind, place: &Place<'_, 's>, span: Span) {
        let (project, module) = (self.project, place.env.module);
        let within = project.path_of(module, span).to_string();
        self.uses.push(SymbolUse { kind, location: project.locate(module, span), within });
    }
}
