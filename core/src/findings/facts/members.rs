//! "No such member": of a module, a class or an instance.

use super::bound::{END, is_bound_at};
use super::{Assertion, SYMBOL_EXISTS, path_in};
use crate::findings::answer::Answer;
use crate::findings::site::{NEAR, Site, Use};
use crate::project::mentions::occurrences;
use crate::project::{Binding, BindingKind, ClassRef, FromImport, Member, ModuleId, Project, Typed, Value, known};
use crate::python::{ExprKind, Literal, Span, StmtKind, is_dunder, last_name, unparse, visit};
use crate::report::Location;

/// `uses` are the nearest reads of the member's name.
pub fn check<'s>(site: &Site<'_, 's>, assertion: &Assertion, path: &str, uses: &[Use<'s>]) -> Option<Answer> {
    let is_meant = |one: &&Use| one.expr.as_name().is_none() && unparse(one.expr).ends_with(path);
    let mut meant: Vec<_> = uses.iter().filter(is_meant).collect();
    if meant.is_empty() {
        meant.extend(uses);
    }
    let said_of = assertion.owner.or_else(|| Some(path.rsplit_once('.')?.0));
    // "`self.path` does not exist" may be about a file, and "has no `close()`" about a call that is missing.
    let names_member =
        assertion.message.has("attribute-|method|member|field|property|function|constant|defined|define-|declared");
    let is_called = |one: &&Use| one.parents.first().is_some_and(|parent| parent.without_call().span == one.expr.span);
    let is_about_member = (names_member || meant.iter().all(is_called) || assertion.owner.is_some())
        && meant.iter().all(|one| site.distance(one.expr.span) <= NEAR);
    let answer = Answer::of_all(meant.into_iter().map(|one| {
        judge_use(site, one, said_of).unwrap_or_else(|| {
            Answer::undecided(format!("Whether the object has `{}` could not be told.", last_name(path)))
        })
    }))?;
    match answer.is_refuted() {
        true if !is_about_member => None,
        true if assertion.clause.has("set|sets|assigned|initiali-")
            && answer.evidence.iter().any(|one| one.location.code.contains("None")) =>
        {
            None
        }
        true if assertion.message.has("python|version|versions") => {
            Some(answer.doubted("But the finding may be about another version."))
        }
        _ => Some(answer),
    }
}

/// For a finding on the line of a `from` import.
pub fn check_import(site: &Site, assertion: &Assertion, path: &str) -> Option<Answer> {
    let answer = judge_import(site, last_name(path))?;
    let is_about_cycle = assertion.message.has("circular|cycle|cyclic|partially");
    Some(if is_about_cycle { answer.doubted("But the finding speaks of an import cycle.") } else { answer })
}

pub fn judge_import(site: &Site, name: &str) -> Option<Answer> {
    let project = site.project;
    let (stmt, import) =
        site.source().imports().iter().filter(|stmt| site.distance(stmt.span) == 0).find_map(|stmt| {
            let StmtKind::ImportFrom { level, module, names } = &stmt.kind else { return None };
            let alias = names.iter().find(|alias| alias.name == name || alias.bound_name() == name)?;
            Some((stmt, FromImport { level: *level, module, alias }))
        })?;
    let (name, at) = (import.alias.name.as_str(), site.locate(import.alias.span));
    let Member::Module(source) = project.import_module(site.module, import.level, import.module) else {
        return Some(Answer::undecided(format!("`{}` is not a module of this project.", import.module)));
    };
    let module = &project.info(source).name;
    let is_top_level = site.source().top_level().iter().any(|top| top.span == stmt.span);
    Some(match (in_module(project, source, name), project.import_member(site.module, import)) {
        (Some(defined), _) => exists(module, name, defined),
        (None, Member::Module(inner)) => exists(module, name, project.locate(inner, Span::default())),
        (None, Member::Missing) if is_top_level && !is_stored(project, name) => {
            let answer =
                Answer::confirmed(format!("`{module}` has no `{name}`, so this raises ImportError."), at.clone());
            answer
                .showing(at, "imported here")
                .showing(project.locate(source, Span::default()), "this does not define it")
        }
        _ => Answer::undecided(format!("Whether `{module}` has `{name}` could not be told.")),
    })
}

fn exists(owner: &str, name: &str, defined: Location) -> Answer {
    Answer::refuted(SYMBOL_EXISTS, format!("`{owner}` has `{name}`.")).showing(defined, "defined here")
}

/// `said_of` is what the reviewer takes the object for.
fn judge_use<'s>(site: &Site<'_, 's>, one: &Use<'s>, said_of: Option<&str>) -> Option<Answer> {
    let (project, (receiver, name)) = (site.project, one.expr.as_attribute()?);
    let said_of = said_of.map(|owner| path_in(owner.trim_end_matches(".py")));
    let (owner, assumption) = match project.eval(&one.env, receiver) {
        Value::Unknown => match built_in_type(project, one) {
            Some(class) => return judge_built_in(site, one, class),
            None => named_class(site, one, said_of?)?,
        },
        owner @ Value::Instance(Typed { class, is_exact: false }) if receiver.as_name() != Some("self") => {
            (owner, Some(format!("`{}` is a `{}`, as it is declared", unparse(receiver), class.def.name)))
        }
        owner => (owner, None),
    };
    let (title, home, defined) = match owner {
        Value::Module(module) => (
            project.info(module).name.as_str(),
            project.locate(module, Span::default()),
            in_module(project, module, name),
        ),
        Value::Class(Typed { class, .. }) | Value::Instance(Typed { class, .. }) => {
            let defined = in_class(project, class, name, one, matches!(owner, Value::Instance(_)));
            (class.def.name.as_str(), project.locate(class.module, class.def.name_span), defined)
        }
        _ => return None,
    };
    let is_this = |said: &str| {
        let said = last_name(said.rsplit('/').next().unwrap_or(said));
        let is_ancestor = matches!(owner, Value::Class(typed) | Value::Instance(typed)
            if project.class(typed.class).lineage().any(|class| class.def.name.eq_ignore_ascii_case(said)));
        is_ancestor || last_name(title) == said || receiver.without_call().last_name() == Some(said)
    };
    let mut answer = match defined {
        Some(defined) if said_of.is_none_or(is_this) => exists(title, name, defined),
        Some(defined) => exists(title, name, defined).doubted("But the finding takes the object for something else."),
        None if is_absent(site, one, &owner, name) => {
            let at = one.locate(project);
            let answer =
                Answer::confirmed(format!("`{title}` has no `{name}`, so this raises AttributeError."), at.clone());
            answer.showing(at, "read here").showing(home, "this does not define it, and nothing sets it")
        }
        None => return None,
    };
    answer.assumptions.extend(assumption);
    Some(answer)
}

/// The class that the reviewer names, for a parameter that has no annotation.
fn named_class<'s>(site: &Site<'_, 's>, one: &Use<'s>, name: &str) -> Option<(Value<'s>, Option<String>)> {
    let (project, receiver) = (site.project, one.expr.as_attribute()?.0);
    let symbol = project.lookup(&one.env, receiver).symbol()?;
    let is_plain = matches!(symbol.bindings[..], [Binding { kind: BindingKind::Parameter(param), .. }] if param.annotation.is_none());
    let classes = project.mentioning(name).flat_map(|module| project.classes_in(module));
    let [class] = classes.filter(|class| is_plain && class.def.name == name).collect::<Vec<_>>()[..] else {
        return None;
    };
    let assumption = format!("`{}` is a `{name}`, as the finding says", symbol.name);
    Some((Value::Instance(Typed::or_subclass(class)), Some(assumption)))
}

/// For a literal, or a name that is bound once, to a literal.
fn built_in_type<'s>(project: &Project<'s>, one: &Use<'s>) -> Option<&'static str> {
    match &project.constant(&one.env, one.expr.as_attribute()?.0).1.kind {
        ExprKind::Literal(Literal::Str(_)) | ExprKind::Formatted { is_template: false, .. } => Some("str"),
        ExprKind::List(_) => Some("list"),
        ExprKind::Dict(_) => Some("dict"),
        ExprKind::Set(_) => Some("set"),
        ExprKind::Tuple(_) => Some("tuple"),
        _ => None,
    }
}

fn judge_built_in(site: &Site, one: &Use, class: &str) -> Option<Answer> {
    let (name, at) = (one.expr.last_name()?, one.locate(site.project));
    match known::class_has(&format!("builtins.{class}"), name).filter(|_| !is_dunder(name))? {
        true => Some(
            Answer::refuted(SYMBOL_EXISTS, format!("`{class}` has `{name}`."))
                .showing(at, format!("this is a `{class}`")),
        ),
        false => (!one.is_sheltered).then(|| {
            Answer::confirmed(format!("`{class}` has no `{name}`, so this raises AttributeError."), at.clone())
                .showing(at, format!("this is a `{class}`"))
        }),
    }
}

fn in_module(project: &Project, module: ModuleId, name: &str) -> Option<Location> {
    let symbol = project.module_member(module, name).symbol()?;
    let (home, target) = (symbol.module(), project.definition(Member::Bound(symbol.clone())));
    let is_bound = is_bound_at(project.module(home).top_level(), project.scope(home).history(name), END);
    (is_bound && target.exists()).then(|| project.locate(home, symbol.primary().span))
}

/// Where the member is defined, if it is sure to be there by the time of the use.
fn in_class<'s>(
    project: &Project<'s>,
    class: ClassRef<'s>,
    name: &str,
    one: &Use<'s>,
    on_instance: bool,
) -> Option<Location> {
    let info = project.class(class);
    let user = one.env.function().and_then(|function| function.owner);
    let is_deleted = || info.lineage().any(|class| project.module(class.module).mentions(&format!("del self.{name}")));
    let is_mangled = |owner: ClassRef<'s>| name.starts_with("__") && !is_dunder(name) && user != Some(owner);
    let declared = info.lineage().find_map(|owner| {
        let declares = project.class(owner);
        let bindings = declares.scope.history(name);
        let has_fields = declares.style.fields.is_some()
            || declares.externals().any(|base| base.ends_with("NamedTuple") || base.starts_with("pydantic."));
        let is_field = on_instance
            && has_fields
            && !project.module(owner.module).source(bindings.first()?.statement).contains("init=False");
        (!is_mangled(owner) && (is_field || is_bound_at(&owner.def.body, bindings, END)))
            .then(|| project.locate(owner.module, bindings[0].span))
    });
    if declared.is_some() || !on_instance || is_deleted() {
        return declared;
    }
    let is_own_method = user.is_some_and(|user| project.is_subclass(class, user));
    for owner in info.lineage() {
        let initialisers = project.class(owner);
        let hook = if initialisers.style.fields.is_some() { "__post_init__" } else { "__init__" };
        let Some(init) = initialisers.own(hook).and_then(|symbol| symbol.primary().function()) else { continue };
        let (source, body) = (project.module(owner.module), project.module(owner.module).body(init));
        let assigned = project.assigned(owner, name).map(|symbol| symbol.bindings).unwrap_or_default();
        let own: Vec<_> = assigned.into_iter().filter(|binding| init.span.contains(binding.span)).collect();
        let is_inside = one.env.module == owner.module && init.span.contains(one.expr.span);
        if let Some(first) = own.first().filter(|_| !is_mangled(owner)) {
            let mut may_skip = false;
            visit::statements(body, &mut |stmt| {
                let text = source.source(stmt.span);
                let calls_method =
                    is_own_method && initialisers.scope.names().any(|method| text.contains(&format!("self.{method}(")));
                may_skip |= stmt.span.start <= first.statement.start
                    && (matches!(stmt.kind, StmtKind::Return(_)) || calls_method);
                may_skip |= stmt.span == first.statement && matches!(stmt.kind, StmtKind::Assign { value: None, .. });
            });
            let is_set = !may_skip && is_bound_at(body, &own, if is_inside { one.expr.span } else { END });
            return is_set.then(|| project.locate(owner.module, first.span));
        }
        let passes_on = |stmt: &&crate::python::Stmt| {
            matches!(stmt.kind, StmtKind::Expr(_))
                && source.source(stmt.span).starts_with("super(")
                && source.source(stmt.span).contains(hook)
        };
        body.iter().find(passes_on).filter(|call| !is_inside || call.span.end < one.expr.span.start)?;
    }
    None
}

fn is_absent<'s>(site: &Site<'_, 's>, one: &Use<'s>, owner: &Value<'s>, name: &str) -> bool {
    let project = site.project;
    let may_be_subclass = match owner {
        Value::Class(Typed { class, is_exact: false }) | Value::Instance(Typed { class, is_exact: false }) => {
            // A mixin's other bases, or the object's real class, may be any that defines it.
            let is_defined_somewhere = || {
                let mut classes = project.mentioning(name).flat_map(|module| project.classes_in(module));
                classes.any(|other| project.class(other).own(name).is_some() || project.assigned(other, name).is_some())
            };
            let is_narrowed =
                site.function().is_some_and(|user| site.source().source(user.def.span).contains("isinstance("));
            ["Mixin", "Base", "Abstract"].iter().any(|word| class.def.name.contains(word))
                || ((project.is_subclassed(*class) || is_narrowed) && is_defined_somewhere())
        }
        _ => false,
    };
    matches!(project.attribute(owner, name), Member::Missing)
        && !(one.is_sheltered || one.is_in_annotation || name.contains("__") || may_be_subclass)
        && !is_stored(project, name)
}

/// Whether any code may set the attribute from outside, or asks for it by name as `hasattr` does.
fn is_stored(project: &Project, name: &str) -> bool {
    project.mentioning(name).any(|module| {
        let source = project.module(module);
        let is_by_name = occurrences(source.text(), name).any(|at| {
            source.text()[..at].ends_with(['"', '\'']) && source.lines_of(Span::new(at, at)).contains("attr")
        });
        let is_own = |one: &Use| one.expr.as_attribute().is_none_or(|(receiver, _)| receiver.as_name() == Some("self"));
        is_by_name || Use::all(project, module, name).iter().any(|one| one.is_target && !is_own(one))
    })
}
