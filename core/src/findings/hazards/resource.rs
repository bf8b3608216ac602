//! A file, socket, connection or lock that is left open on some path.

use super::Judgement;
use super::closing::{CLOSERS, Watch, Way};
use super::scene::{Scene, Site, Spot};
use super::wording::Mention;
use crate::project::Value;
use crate::python::{Expr, ExprKind, Span, StmtKind};

const OPENERS: [&str; 14] = [
    "open",
    "connect",
    "socket",
    "create_connection",
    "urlopen",
    "Session",
    "ClientSession",
    "TemporaryFile",
    "NamedTemporaryFile",
    "ZipFile",
    "cursor",
    "fdopen",
    "SMTP",
    "acquire",
];
/// A `with` on one of their connections ends a transaction, and leaves the connection open.
const NOT_CLOSED_BY_WITH: [&str; 2] = ["sqlite3.connect", "psycopg2.connect"];

pub fn judge<'s>(scene: &Scene<'_, 's>) -> Option<Judgement> {
    let calls = scene.spots.iter().filter_map(|spot| {
        let name = spot.expr.as_call()?.0.last_name()?;
        if !OPENERS.contains(&name) && (!scene.is_cited(spot.expr.span) || opened_by_helper(scene, spot).is_none()) {
            return None;
        }
        let is_named = variable_of(scene, spot)
            .is_some_and(|variable| scene.wording.mention(variable) != Mention::Absent)
            || (name != "open" && scene.wording.has_word(name));
        Some(Site {
            mention: if is_named { Mention::Whole } else { Mention::Absent },
            ..scene.site(spot, spot.expr, Vec::new())
        })
    });
    let calls: Vec<_> = calls.collect();
    // The claim may be on the `return` that skips the close.
    let sites = Some(scene.meant(calls.clone())).filter(|sites| !sites.is_empty()).unwrap_or(calls);
    let judgement = Judgement::of_all(
        sites.iter().filter_map(|site| scene.spot(site.subject)).map(|spot| judge_opening(scene, spot)),
    )?;
    // Or it may be on a call that opens something in a way that is not known here.
    let may_open = |spot: &Spot| {
        scene.is_cited(spot.expr.span)
            && spot.parent.is_none()
            && spot.expr.as_call().is_some()
            && matches!(spot.stmt.kind, StmtKind::Assign { .. })
    };
    let is_located = sites.iter().any(|site| site.mention != Mention::Absent || scene.is_cited(site.subject.span))
        || !scene.spots.iter().any(may_open);
    Some(judgement).filter(|judgement| is_located || judgement.verdict != super::Verdict::Refuted)
}

/// For a call of a function that only opens something and returns it: what that function calls.
fn opened_by_helper<'s>(scene: &Scene<'_, 's>, call: &Spot<'s>) -> Option<Value<'s>> {
    let project = scene.project;
    let (Value::Function(helper) | Value::Method { function: helper, .. }) =
        project.eval(&call.env, call.expr.without_call())
    else {
        return None;
    };
    let [Some(result)] = project.returned_values(helper)[..] else {
        return None;
    };
    let (env, result) = project.constant(&project.env_at(helper.module, result.span), result);
    let (opener, _) =
        result.as_call().filter(|(opener, _)| opener.last_name().is_some_and(|name| OPENERS.contains(&name)))?;
    // One that is cached or kept in a global is shared, and meant to stay open.
    (helper.def.decorators.is_empty()
        && env.function() == Some(helper)
        && !project.module(helper.module).source(helper.def.span).contains("self."))
    .then(|| project.eval(&env, opener))
}

fn variable_of<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>) -> Option<&'s str> {
    let is_whole = opening.parent.is_none_or(|parent| matches!(parent.kind, ExprKind::Await(_)));
    match &opening.stmt.kind {
        StmtKind::Expr(_) if is_whole => opening
            .expr
            .without_call()
            .as_attribute()
            .filter(|(_, name)| *name == "acquire")
            .map(|(lock, _)| scene.text(lock)),
        StmtKind::Assign { targets, .. } if is_whole => targets[0].as_name(),
        StmtKind::With { items, .. } => {
            items.iter().find(|item| item.manager.span == opening.expr.span)?.target.as_ref()?.as_name()
        }
        _ => None,
    }
}

fn judge_opening<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>) -> Judgement {
    let (shown, at) = (scene.shown(opening.expr), scene.locate(opening.expr.span));
    let undecided = || {
        Judgement::undecided(format!("Code that was not followed may close what {shown} opens."))
            .showing(at.clone(), "opened here")
    };
    let called = opened_by_helper(scene, opening)
        .unwrap_or_else(|| scene.project.eval(&opening.env, opening.expr.without_call()));
    let is_closed_by_with = !NOT_CLOSED_BY_WITH.contains(&called.external());
    let wrapper = opening.parent.and_then(Expr::as_call).and_then(|(callee, _)| callee.last_name());
    let is_entered = matches!(opening.stmt.kind, StmtKind::With { .. })
        && if opening.parent.is_none() { is_closed_by_with } else { matches!(wrapper, Some("closing" | "aclosing")) };
    if is_entered || (matches!(wrapper, Some("enter_context" | "enter_async_context")) && is_closed_by_with) {
        return Judgement::refuted("handled", format!("A `with` statement closes what {shown} opens, on every path."))
            .showing(at, "managed here");
    }
    // Only a library's own opener surely gives something that needs closing.
    let is_sure = matches!(called, Value::External(_)) || opening.expr.without_call().last_name() == Some("acquire");
    let Some((variable, function)) = variable_of(scene, opening).zip(opening.env.function()) else {
        let is_dropped = match opening.parent.map(|parent| &parent.kind) {
            Some(ExprKind::Attribute { name, .. }) => !CLOSERS.contains(&name.as_str()) && name != "__enter__",
            Some(ExprKind::Call { .. }) => {
                matches!(wrapper, Some("load" | "dump" | "safe_load" | "list" | "reader" | "DictReader"))
            }
            Some(kind) => matches!(kind, ExprKind::Comprehension(_)),
            None => matches!(opening.stmt.kind, StmtKind::For { .. }),
        };
        let explanation = format!("Nothing keeps what {shown} opens, so only the garbage collector can close it.");
        return if is_dropped && is_sure {
            Judgement::confirmed(at.clone(), explanation).showing(at, "opened here")
        } else {
            undecided()
        };
    };
    let mut watch = Watch { scene, opening: opening.stmt.span, variable, exits: Vec::new(), closes: Vec::new() };
    let body = scene.source.body(function.def);
    if watch.block(body, false, is_closed_by_with) {
        watch.exits.push((Way::Plainly, body.last().map_or(function.def.span, |last| last.span)));
    }
    let refuted = || {
        let judgement = Judgement::refuted("handled", format!("`{variable}` is closed on every path."));
        watch.closes.iter().fold(judgement, |judgement, &close| judgement.showing(scene.locate(close), "closed here"))
    };
    let fears_failure = scene.wording.says("exception*/error*/raise*/throw*/fail*/finally");
    let (way, exit) = match watch.exits.iter().min() {
        None if watch.closes.is_empty() => return undecided(),
        None => return refuted(),
        Some((Way::Failure, _))
            if !fears_failure
                && (scene.wording.says("early/return*/branch*")
                    || (scene.wording.says("never/not closed/t closed")
                        && !scene.wording.says("context manager/with statement/with block"))) =>
        {
            return refuted().assuming("nothing raises while it is open");
        }
        Some(&exit) => exit,
    };
    if !is_sure
        || (way == Way::Failure && !fears_failure)
        || may_be_closed_elsewhere(scene, opening, variable, &watch.closes)
    {
        return undecided();
    }
    let (how, note) = if way == Way::Failure {
        ("if an exception is raised", "this can raise")
    } else {
        ("on some path", "this leaves it open")
    };
    Judgement::confirmed(at.clone(), format!("`{variable}` is not closed {how}."))
        .showing(at, "opened here")
        .showing(scene.locate(exit), note)
}

/// Whether other code gets hold of it, or it is opened and closed under conditions that may go together.
fn may_be_closed_elsewhere<'s>(scene: &Scene<'_, 's>, opening: &Spot<'s>, variable: &str, closes: &[Span]) -> bool {
    let is_under_if = |span: Span| {
        scene.spots.iter().any(|spot| {
            matches!(spot.stmt.kind, StmtKind::If { .. })
                && spot.stmt.span.contains(span)
                && !closes.iter().chain([&opening.expr.span]).all(|&all| spot.stmt.span.contains(all))
        })
    };
    let uses = scene.spots.iter().filter(|spot| {
        scene.text(spot.expr) == variable && spot.expr.span.start > opening.expr.span.end && !spot.is_target
    });
    let escapes = |spot: &Spot<'s>| match (spot.parent.map(|parent| &parent.kind), &spot.stmt.kind) {
        _ if spot.env.function() != opening.env.function() => true,
        // `atexit.register(handle.close)`
        (Some(ExprKind::Attribute { name, .. }), _) => {
            CLOSERS.contains(&name.as_str())
                && spot.parent.is_some_and(|method| !scene.source.text()[method.span.end as usize..].starts_with('('))
        }
        (Some(ExprKind::Call { callee, .. }), _) => match scene.project.eval(&spot.env, callee) {
            Value::External(path) => !["json.", "csv.", "pickle.", "yaml.", "tomllib.", "builtins.", "shutil."]
                .iter()
                .any(|reader| path.starts_with(reader)),
            Value::Function(function) => ["close", "with ", "append", "global "]
                .iter()
                .any(|word| scene.project.module(function.module).source(function.def.span).contains(word)),
            _ => true,
        },
        (Some(ExprKind::Compare { .. } | ExprKind::Unary { .. } | ExprKind::Comprehension(_)), _) => false,
        (None, kind) => !matches!(kind, StmtKind::For { .. } | StmtKind::If { .. } | StmtKind::With { .. }),
        _ => true,
    };
    let is_shared = opening.env.scope().is_some_and(|scope| scope.outer_names.contains(&variable))
        || (opening.expr.without_call().last_name() == Some("acquire") && closes.is_empty());
    is_shared
        || uses.into_iter().any(escapes)
        || (is_under_if(opening.expr.span) && closes.iter().any(|&close| is_under_if(close)))
}
