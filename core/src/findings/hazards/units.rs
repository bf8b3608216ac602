//! A quantity in the wrong unit, going by names such as `timeout_ms` and `risk_bps`.

use super::Judgement;
use super::quantities::{Dimension, MAX_STEPS, Quantity, UNITS, constant, quantity, unit_of};
use super::scene::{Scene, Spot};
use crate::project::mentions::occurrences;
use crate::python::{ArgKind, Expr, ExprKind, Op, Span, StmtKind};

const TAKE_SECONDS: [&str; 6] = [
    "time.sleep",
    "asyncio.sleep",
    "socket.setdefaulttimeout",
    "signal.alarm",
    "datetime.datetime.fromtimestamp",
    "threading.Timer",
];
/// Their `timeout` is in seconds.
const TIMEOUT_IN_SECONDS: [&str; 6] = ["requests.", "subprocess.", "asyncio.", "httpx.", "urllib.", "socket."];
/// A quantity, the scale that its use calls for, and that use in words.
struct Use<'s> {
    expr: &'s Expr,
    found: Quantity<'s>,
    wanted: f64,
    purpose: String,
}

pub fn judge<'s>(scene: &Scene<'_, 's>) -> Option<Judgement> {
    let cited: Vec<_> = scene.spots.iter().filter(|spot| scene.is_cited(spot.expr.span)).collect();
    let mut uses: Vec<_> = cited.iter().flat_map(|spot| uses_at(scene, spot)).collect();
    // A variable with no unit in its name is judged where it is used.
    for made in cited.iter().filter(|spot| spot.is_target && uses.is_empty()).collect::<Vec<_>>() {
        let later = scene.spots.iter().flat_map(|spot| uses_at(scene, spot));
        uses.extend(later.filter(|found| made.stmt.span.contains(found.found.source.span)));
    }
    let is_named =
        |found: &Use| found.found.source.without_call().last_name().is_some_and(|name| scene.wording.has_word(name));
    if uses.iter().any(is_named) {
        uses.retain(is_named);
    }
    let judgement = Judgement::of_all(uses.iter().map(|found| judge_use(scene, found)))?;
    // The claim may be about a quantity on these lines whose use could not be told.
    let is_left_out = |spot: &&&Spot| {
        !spot.is_target
            && spot.expr.last_name().is_some_and(|name| unit_of(name).is_some() && scene.wording.has_word(name))
            && !uses.iter().any(|found| {
                scene.source.lines_of(found.expr.span).contains(scene.text(spot.expr))
                    || found.found.source.span == spot.expr.span
            })
    };
    let is_partial = judgement.verdict == super::Verdict::Refuted && cited.iter().any(|spot| is_left_out(&spot));
    Some(if is_partial { Judgement::undecided("Not every unit on these lines could be told.") } else { judgement })
}

fn judge_use<'s>(scene: &Scene<'_, 's>, found: &Use<'s>) -> Judgement {
    let Use { expr, found: quantity, wanted, purpose } = found;
    let (source, at) = (scene.shown(quantity.source), scene.locate(expr.span));
    let error = wanted / quantity.scale;
    let factor = error.max(1.0 / error);
    // A kilobyte is 1,000 or 1,024 bytes.
    let tolerance = if quantity.dimension == Dimension::Size { 1.08 } else { 1.000_001 };
    let named = "names state their units truly";
    if factor < tolerance {
        let explanation = format!("{source} is in {}, and comes out right {purpose}.", quantity.unit);
        return Judgement::refuted("handled", explanation).showing(at, "the units agree here").assuming(named);
    }
    // Doubling a delay is no slip of units.
    let is_slip = UNITS
        .iter()
        .any(|one| UNITS.iter().any(|other| one.2 == other.2 && (one.3 / other.3 / factor - 1.0).abs() < 0.08))
        || (factor.log10() - factor.log10().round()).abs() < 1e-6;
    let is_misnamed = quantity.unit == "percent" && !quantity.is_converted && holds_fraction(scene, quantity.source);
    if !is_slip || is_misnamed || (quantity.has_other_factor && quantity.dimension != Dimension::Ratio) {
        return Judgement::undecided(format!("{source} is scaled by something that may or may not be a conversion."))
            .showing(at, "used here");
    }
    let factor = (factor * 1e3).round() / 1e3;
    let mut explanation = format!(
        "{source} is in {}, so {} is {factor} times too {} {purpose}.",
        quantity.unit,
        scene.shown(expr),
        if error > 1.0 { "large" } else { "small" }
    );
    let stated = scene.wording.factors();
    if let Some(stated) = stated.first().filter(|_| !stated.iter().any(|stated| (stated / factor - 1.0).abs() < 0.08)) {
        explanation += &format!(
            " The finding says {stated} times, which {}states it.",
            if *stated > factor { "over" } else { "under" }
        );
    }
    let judgement = Judgement::confirmed(at.clone(), explanation).showing(at, "the wrong scale").assuming(named);
    let sibling = sibling(scene, quantity.unit).filter(|_| quantity.dimension == Dimension::Ratio);
    let judgement = sibling
        .into_iter()
        .fold(judgement, |judgement, span| judgement.showing(scene.locate(span), "converted rightly here"));
    let siblings = scene.spots.iter().filter(|_| sibling.is_none()).flat_map(|spot| uses_at(scene, spot));
    let mut right = siblings.filter(|other| {
        other.found.unit == quantity.unit
            && other.found.is_converted
            && (other.wanted / other.found.scale - 1.0).abs() < 1e-6
    });
    right.next().into_iter().fold(judgement, |judgement, sibling| {
        judgement.showing(scene.locate(sibling.expr.span), "converted rightly here")
    })
}

/// A place in the module that turns the unit into a plain fraction.
fn sibling(scene: &Scene, unit: &str) -> Option<Span> {
    let mut found = None;
    scene.project.walk(scene.claim.module, None, &mut |place| {
        let Some(expr) = place.expr.filter(|expr| found.is_none() && matches!(expr.kind, ExprKind::Binary { .. }))
        else {
            return;
        };
        let is_right = |other: &Quantity| other.unit == unit && other.is_converted && (other.scale - 1.0).abs() < 1e-9;
        found = quantity(scene, place.env, expr, 2).filter(is_right).map(|_| expr.span);
    });
    found
}

/// Whether a default or a bound shows that a name such as `rate_pct` holds a fraction after all.
fn holds_fraction(scene: &Scene, source: &Expr) -> bool {
    let (name, text) = (source.last_name().unwrap_or_default(), scene.source.text());
    occurrences(text, name).any(|at| {
        let rest =
            text[at + name.len()..].lines().next().unwrap_or_default().replace([' ', '='], "").replace(":float", "");
        let bound =
            rest.trim_start_matches(['<', '>']).split(|letter: char| !letter.is_ascii_digit() && letter != '.').next();
        bound.and_then(|bound| bound.parse::<f64>().ok()).is_some_and(|bound| bound > 0.0 && bound <= 1.0)
    })
}

/// What this expression's place demands of it.
fn uses_at<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>) -> Vec<Use<'s>> {
    let measure = |expr| quantity(scene, &spot.env, expr, MAX_STEPS);
    let named = |expr: &'s Expr, name: &str, purpose: String| {
        let (found, (_, dimension, wanted)) = (measure(expr)?, unit_of(name)?);
        (found.dimension == dimension).then_some(Use { expr, found, wanted, purpose })
    };
    let mut uses = Vec::new();
    let mut agree = |operands: Vec<&'s Expr>| {
        let mut known = operands
            .into_iter()
            .filter_map(|operand| Some((operand, measure(operand)?)))
            .filter(|(_, found)| !found.has_other_factor || found.dimension != Dimension::Ratio);
        let Some((first, wanted)) = known.next() else {
            return;
        };
        for (expr, found) in known.filter(|(_, found)| found.dimension == wanted.dimension) {
            uses.push(Use { expr, found, wanted: wanted.scale, purpose: format!("beside {}", scene.shown(first)) });
        }
    };
    match &spot.expr.kind {
        ExprKind::Compare { first, rest } => {
            agree([&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect())
        }
        ExprKind::Binary { first, rest } if matches!(rest[0].0, Op::Add | Op::Sub) => {
            agree([&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect())
        }
        ExprKind::Call { callee, args } => {
            let called = scene.project.eval(&spot.env, callee);
            let signature = scene.project.signatures(&called).pop();
            for (index, arg) in args.iter().enumerate() {
                let parameter = match &arg.kind {
                    ArgKind::Keyword(name)
                        if name == "timeout"
                            && TIMEOUT_IN_SECONDS.iter().any(|module| called.external().starts_with(module)) =>
                    {
                        Some("seconds")
                    }
                    ArgKind::Keyword(name) => Some(name.as_str()),
                    _ if index == 0
                        && (TAKE_SECONDS.contains(&called.external()) || callee.last_name() == Some("settimeout")) =>
                    {
                        Some("seconds")
                    }
                    _ => signature
                        .as_ref()
                        .and_then(|signature| signature.positional().get(index))
                        .map(|param| param.name),
                };
                uses.extend(parameter.and_then(|name| {
                    named(&arg.value, name, format!("for {}, which takes {}", scene.shown(callee), unit_of(name)?.0))
                }));
            }
        }
        _ => {}
    }
    let destination = match (&spot.stmt.kind, spot.parent.is_none() && !spot.is_target) {
        (StmtKind::Assign { targets, .. }, true) => targets[0].last_name(),
        (StmtKind::AugAssign { target, op: Op::Add | Op::Sub, .. }, true) => target.last_name(),
        (StmtKind::Return(_), true) => spot.env.function().map(|function| function.def.name.as_str()),
        _ => None,
    };
    uses.extend(
        destination.and_then(|name| {
            named(spot.expr, name, format!("for `{name}`")).or_else(|| as_fraction(scene, spot, name))
        }),
    );
    uses
}

/// A share of an amount, as in `equity * risk_bps / 100`, must be a plain fraction.
fn as_fraction<'s>(scene: &Scene<'_, 's>, spot: &Spot<'s>, destination: &str) -> Option<Use<'s>> {
    let found = quantity(scene, &spot.env, spot.expr, MAX_STEPS).filter(|found| found.dimension == Dimension::Ratio)?;
    // On its own, `fee_bps / 100` may be meant as a percentage, unless the module converts the same unit otherwise.
    let is_odd_one_out =
        || found.is_converted && !scene.source.text().contains('%') && sibling(scene, found.unit).is_some();
    if !found.has_other_factor && !is_odd_one_out() {
        return None;
    }
    let is_rescaled = |later: &Spot<'s>| {
        let is_operand = later.expr.last_name() == Some(destination) && later.expr.span.start > spot.expr.span.end;
        let mut has_constant =
            matches!(later.stmt.kind, StmtKind::AugAssign { op: Op::Div | Op::FloorDiv | Op::Mul, .. });
        if let Some(Expr { kind: ExprKind::Binary { rest, .. }, .. }) = later.parent.filter(|_| is_operand) {
            has_constant |= rest.iter().any(|(op, operand)| {
                matches!(op, Op::Div | Op::FloorDiv | Op::Mul) && constant(scene, &later.env, operand).is_some()
            });
        }
        is_operand && has_constant
    };
    let is_right = (found.scale - 1.0).abs() < 1e-9;
    // With a unit in its name, the result may be meant to be scaled, as cents from dollars are.
    let is_plain =
        unit_of(destination).is_none_or(|(_, _, scale)| scale == 1.0 || is_right) && !destination.contains("weighted");
    (is_plain && !scene.spots.iter().any(is_rescaled)).then(|| Use {
        expr: spot.expr,
        found,
        wanted: 1.0,
        purpose: "as a share of an amount".to_owned(),
    })
}
