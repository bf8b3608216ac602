//! SQL injection: outside text in a statement, rather than beside it as a bound parameter.

use super::inquiry::Terms;
use super::scene::{Scene, Spot};
use super::{Judgement, sinks};
use crate::flow::paths::Reader;
use crate::python::{ArgKind, Expr, ExprKind, keyword, positional, visit};

const TERMS: Terms = Terms {
    fails: "the statement {} can hold text from outside",
    is_safe: "The statement {} is made only of fixed or checked text; any other values are bound as parameters",
    reason: Some("parameterized"),
};
const RUNNERS: [&str; 15] = [
    "execute",
    "executemany",
    "executescript",
    "exec_driver_sql",
    "raw",
    "RawSQL",
    "read_sql",
    "read_sql_query",
    "fetch",
    "fetchrow",
    "fetchval",
    "fetch_all",
    "fetch_one",
    "mogrify",
    "text",
];
const ORM_FILTERS: [&str; 7] = ["filter", "filter_by", "exclude", "where", "get", "get_or_create", "values"];
const ORM_ROOTS: [&str; 6] = ["objects", "query", "select", "update", "delete", "insert"];
/// These take a piece of SQL, or a column's name, from their arguments.
const ORM_ESCAPES: [&str; 9] = ["extra", "raw", "RawSQL", "text", "literal_column", "column", "op", "Func", "order_by"];

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let sites = sinks::sites(scene, &statement_of);
    let judgement = scene.inquire(&sites, &TERMS, &|_, run, values| sinks::judge_text(run, values[0], Reader::Sql));
    if sites.iter().any(|site| scene.is_cited(site.route[0].expr.span)) {
        return judgement;
    }
    let cited =
        || scene.spots.iter().filter(|spot| spot.parent.is_none() && scene.is_cited(spot.expr.span) && !spot.is_target);
    let query = cited().find(|spot| uses_orm(spot.expr)).filter(|_| cited().all(|spot| only_binds(spot.expr)));
    let bound = query.map(|query| {
        Judgement::refuted("parameterized", "The query is built by an ORM, which binds these values as parameters.")
            .showing(scene.locate(query.expr.span), "no SQL text is put together here")
            .assuming("the methods are those of Django's or SQLAlchemy's queries")
    });
    bound.or(judgement)
}

fn statement_of<'s>(spot: &Spot<'s>) -> Option<Vec<&'s Expr>> {
    let (callee, args) = spot
        .expr
        .as_call()
        .filter(|(callee, _)| callee.last_name().is_some_and(|name| RUNNERS.contains(&name) || name == "extra"))?;
    let named = ["sql", "query", "statement", "where"].iter().find_map(|name| keyword(args, name));
    let statement = positional(args).next().or(named)?;
    // `extra` has several arguments that are SQL.
    let is_whole = callee.last_name() != Some("extra")
        || args.iter().all(|arg| matches!(&arg.kind, ArgKind::Keyword(name) if name == "where" || name == "params"));
    let is_wrapped = statement.as_call().is_some_and(|(inner, _)| inner.last_name() == Some("text"));
    (!is_wrapped && !uses_orm(statement)).then(|| vec![if is_whole { statement } else { callee }])
}

fn uses_orm(expr: &Expr) -> bool {
    let (mut has_root, mut has_filter) = (false, false);
    visit::expressions(expr, &mut |part| {
        has_root |= part.last_name().is_some_and(|name| ORM_ROOTS.contains(&name))
            && (part.as_attribute().is_some() || part.as_name() != Some("query"));
        has_filter |= part
            .as_call()
            .and_then(|(callee, _)| callee.as_attribute())
            .is_some_and(|(_, name)| ORM_FILTERS.contains(&name));
    });
    has_root && has_filter
}

/// Whether each filter takes only keywords, comparisons and column methods, and nothing takes raw SQL.
fn only_binds(expr: &Expr) -> bool {
    let mut only_binds = true;
    visit::expressions(expr, &mut |part| {
        let Some((callee, args)) = part.as_call() else {
            return;
        };
        let name = callee.last_name().unwrap_or_default();
        let is_fixed = |value: &Expr| {
            value.as_str().is_some()
                || value.without_call().root_name().is_some_and(|root| root.starts_with(char::is_uppercase))
        };
        only_binds &= args.iter().all(|arg| match &arg.kind {
            _ if ORM_ESCAPES.contains(&name) => is_fixed(&arg.value),
            _ if !ORM_FILTERS.contains(&name) => true,
            ArgKind::Positional => {
                is_fixed(&arg.value) || matches!(arg.value.kind, ExprKind::Compare { .. }) || name == "get"
            }
            kind => *kind != ArgKind::Mapping,
        });
    });
    only_binds
}
