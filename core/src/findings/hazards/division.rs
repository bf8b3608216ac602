//! Division by zero, with `/`, `//`, `%` or `divmod`.

use super::Judgement;
use super::inquiry::Terms;
use super::scene::Scene;
use super::wording::Mention;
use crate::flow::paths::{Exception, Form, Outcome, Type};
use crate::python::{Expr, ExprKind, Op, StmtKind, visit};

const TERMS: Terms = Terms { fails: "{} can be zero", is_safe: "{} is never zero here", reason: None };

pub fn judge(scene: &Scene) -> Option<Judgement> {
    let divides = |op: &Op| matches!(op, Op::Div | Op::FloorDiv | Op::Mod);
    let mut sites = Vec::new();
    for spot in &scene.spots {
        let pairs: Vec<(&Expr, &Expr)> = match (&spot.expr.kind, &spot.stmt.kind) {
            (_, StmtKind::AugAssign { target, op, value }) if divides(op) && std::ptr::eq(&**target, spot.expr) => {
                vec![(target, value)]
            }
            (ExprKind::Binary { first, rest }, _) => {
                rest.iter().filter(|(op, _)| divides(op)).map(|(_, divisor)| (&**first, divisor)).collect()
            }
            (ExprKind::Call { callee, args }, _) if callee.as_name() == Some("divmod") && args.len() == 2 => {
                vec![(&args[0].value, &args[1].value)]
            }
            _ => Vec::new(),
        };
        for (dividend, divisor) in
            pairs.into_iter().filter(|(dividend, divisor)| dividend.as_str().is_none() && divisor.as_str().is_none())
        {
            let mut site = scene.site(spot, divisor, vec![dividend, divisor]);
            site.mention = site.mention.max(names_part_of(scene, divisor));
            // The operation ends with its divisor, even in `x /= n`.
            if !spot.expr.span.contains(divisor.span) {
                site.route[0].expr = divisor;
            }
            sites.push(site);
        }
    }
    // A divisor that is plainly a constant is not what a reviewer means, if there is another.
    let mut sites = scene.meant(sites);
    if sites.iter().any(|site| !matches!(site.subject.kind, ExprKind::Literal(_))) {
        sites.retain(|site| {
            !matches!(site.subject.kind, ExprKind::Literal(_))
                || scene.text(site.subject).trim_matches(['0', '.']).is_empty()
        });
    }
    scene.inquire(&sites, &TERMS, &|_, run, values| {
        let (dividend, divisor, zero) = (values[0], values[1], run.whole(0.0));
        let is_array = run
            .ancestry(dividend)
            .iter()
            .any(|&part| run.label(part).starts_with("numpy") || run.label(part).starts_with("pandas"));
        let claim = run.comparison(divisor, Op::Eq, zero);
        let outcome = match run.judge(divisor, &[claim]) {
            // Formatting, joining paths and array arithmetic raise no such error.
            Outcome::Fails(_)
                if is_array || run.kind(dividend) == Type::Text || run.is(dividend, Form::Function, "path") =>
            {
                Outcome::Unknown
            }
            Outcome::Safe(_) if run.form(divisor) == Form::None => Outcome::Unknown,
            Outcome::Safe(mut proof)
                if run
                    .ancestry(divisor)
                    .iter()
                    .any(|&part| matches!(run.form(part), Form::Arithmetic(_)) && run.kind(part) != Type::Whole) =>
            {
                proof.assume("no floating-point underflow or rounding makes it zero");
                Outcome::Safe(proof)
            }
            outcome => outcome,
        };
        scene.unless_caught(run, outcome, &Exception::external("ZeroDivisionError"))
    })
}

fn names_part_of(scene: &Scene, divisor: &Expr) -> Mention {
    let mut mention = Mention::Absent;
    visit::expressions(divisor, &mut |part| {
        if part.last_name().is_some_and(|name| {
            !matches!(name, "len" | "sum" | "self") && scene.wording.mention(name) == Mention::Whole
        }) {
            mention = Mention::Whole;
        }
    });
    mention
}
