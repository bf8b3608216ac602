//! A quantity in the wrong unit, going by names such as `timeout_ms` and `risk_bps`.

use super::Judgement;
use super::scene::{Scene, Spot};
use crate::project::Env;
use crate::python::{ArgKind, Expr, ExprKind, Literal, Op, StmtKind, visit};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Dimension {
    Ratio,
    Time,
    Money,
    Size,
}

/// Each unit's name, the last words that stand for it, and how much one of it is.
const UNITS: [(&str, &str, Dimension, f64); 16] = [
    ("basis points", "bps bp", Dimension::Ratio, 1e-4),
    ("percent", "pct percent percentage", Dimension::Ratio, 1e-2),
    ("a fraction", "fraction frac ratio", Dimension::Ratio, 1.0),
    ("nanoseconds", "ns nanos nanoseconds", Dimension::Time, 1e-9),
    ("microseconds", "us micros microseconds", Dimension::Time, 1e-6),
    ("milliseconds", "ms millis msec milliseconds", Dimension::Time, 1e-3),
    ("seconds", "s sec secs seconds", Dimension::Time, 1.0),
    ("minutes", "mins minutes", Dimension::Time, 60.0),
    ("hours", "hrs hours", Dimension::Time, 3600.0),
    ("days", "days", Dimension::Time, 86400.0),
    ("cents", "cents pence", Dimension::Money, 1e-2),
    ("whole units of currency", "dollars usd eur euros gbp", Dimension::Money, 1.0),
    ("bytes", "bytes", Dimension::Size, 1.0),
    ("kilobytes", "kb kib", Dimension::Size, 1024.0),
    ("megabytes", "mb mib", Dimension::Size, 1_048_576.0),
    ("gigabytes", "gb gib", Dimension::Size, 1_073_741_824.0),
];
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
const GIVE_SECONDS: [&str; 3] = ["time.time", "time.monotonic", "time.perf_counter"];
const MAX_STEPS: u32 = 6;

#[derive(Clone, Copy)]
struct Quantity<'s> {
    dimension: Dimension,
    /// How much one of it is.
    scale: f64,
    /// The name that the unit comes from, and that unit.
    source: &'s Expr,
    unit: &'static str,
    /// Whether it is multiplied by something of no known unit.
    has_other_factor: bool,
    is_converted: bool,
}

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
    if !is_slip || (quantity.has_other_factor && quantity.dimension != Dimension::Ratio) {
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
    let siblings = scene.spots.iter().flat_map(|spot| uses_at(scene, spot));
    let mut right = siblings.filter(|other| {
        other.found.unit == quantity.unit
            && other.found.is_converted
            && (other.wanted / other.found.scale - 1.0).abs() < 1e-6
    });
    right.next().into_iter().fold(judgement, |judgement, sibling| {
        judgement.showing(scene.locate(sibling.expr.span), "converted rightly here")
    })
}

fn unit_of(name: &str) -> Option<(&'static str, Dimension, f64)> {
    let name = name.to_ascii_lowercase();
    let last = name
        .rsplit('_')
        .next()
        .filter(|last| (name.contains('_') || last.len() > 2) && !name.contains("per_") && !name.contains("_in_one"))?;
    let last = if name.ends_with("basis_points") { "bps" } else { last };
    UNITS
        .iter()
        .find(|(_, words, ..)| words.split(' ').any(|word| word == last))
        .map(|&(unit, _, dimension, scale)| (unit, dimension, scale))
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
        let Some((first, wanted)) = known.next() else { return };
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
    let found = quantity(scene, &spot.env, spot.expr, MAX_STEPS)
        .filter(|found| found.dimension == Dimension::Ratio && found.has_other_factor)?;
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

fn constant<'s>(scene: &Scene<'_, 's>, env: &Env<'s>, expr: &'s Expr) -> Option<f64> {
    constant_within(scene, env, expr, MAX_STEPS)
}

fn constant_within<'s>(scene: &Scene<'_, 's>, env: &Env<'s>, expr: &'s Expr, steps: u32) -> Option<f64> {
    let (env, expr) = scene.project.constant(env, expr);
    let part = |part| constant_within(scene, &env, part, steps.checked_sub(1)?);
    match &expr.kind {
        ExprKind::Literal(Literal::Number(repr)) => repr.parse().ok(),
        ExprKind::Call { callee, args } if callee.last_name() == Some("Decimal") && args.len() == 1 => {
            args[0].value.as_str().map_or_else(|| part(&args[0].value), |text| text.parse().ok())
        }
        ExprKind::Binary { first, rest } if rest.len() <= 3 => {
            rest.iter().try_fold(part(first)?, |value, (op, operand)| match op {
                Op::Mul => Some(value * part(operand)?),
                Op::Div => Some(value / part(operand)?),
                Op::Pow => Some(value.powf(part(operand)?)),
                _ => None,
            })
        }
        _ => None,
    }
    .filter(|value: &f64| value.is_normal())
}

fn quantity<'s>(scene: &Scene<'_, 's>, env: &Env<'s>, expr: &'s Expr, steps: u32) -> Option<Quantity<'s>> {
    let part = |part| quantity(scene, env, part, steps.checked_sub(1)?);
    let named = |name: &str| {
        unit_of(name).map(|(unit, dimension, scale)| Quantity {
            dimension,
            scale,
            source: expr,
            unit,
            has_other_factor: false,
            is_converted: false,
        })
    };
    match &expr.kind {
        // A variable that is rebound may have been converted in place.
        ExprKind::Name(name) => match env.scope().map_or(&[][..], |scope| scope.history(name)) {
            [_, _, ..]
                if scene.spots.iter().any(|spot| {
                    spot.is_target
                        && spot.expr.as_name() == Some(name)
                        && spot.stmt.span.end < expr.span.start
                        && scene.source.source(spot.stmt.span).contains(['*', '/'])
                }) =>
            {
                None
            }
            [only] if unit_of(name).is_none() => part(only.value()?),
            _ => named(name),
        },
        ExprKind::Attribute { name, .. } => named(name),
        ExprKind::Subscript { index, .. } => named(index.as_str()?),
        ExprKind::Call { callee, args } => match callee.last_name()? {
            "int" | "float" | "round" | "abs" | "Decimal" | "ceil" | "floor" => part(&args.first()?.value),
            "get" => named(args.first()?.value.as_str()?),
            _ if GIVE_SECONDS.contains(&scene.project.eval(env, callee).external()) => named("seconds"),
            name => named(name),
        },
        ExprKind::Binary { first, rest } if matches!(rest[0].0, Op::Add | Op::Sub) => {
            let operands: Vec<_> = [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect();
            let known: Vec<_> = operands.iter().filter_map(|operand| part(operand)).collect();
            // `100 - pct` is in percent, and `1 - pct` is the slip that is being looked for.
            let first = *known.first().filter(|first| {
                known.iter().all(|other| other.dimension == first.dimension && other.scale == first.scale)
            })?;
            let whole = operands
                .iter()
                .find_map(|operand| constant(scene, env, operand))
                .filter(|_| first.dimension == Dimension::Ratio);
            whole.is_none_or(|whole| whole == 1.0 || (whole * first.scale - 1.0).abs() < 1e-9).then_some(first)
        }
        ExprKind::Binary { first, rest } => {
            let (mut found, mut multiplier, mut has_other_factor) = (None::<Quantity>, 1.0, false);
            for (op, operand) in
                [(Op::Mul, &**first)].into_iter().chain(rest.iter().map(|(op, operand)| (*op, operand)))
            {
                let is_product = match op {
                    Op::Mul => true,
                    Op::Div | Op::FloorDiv => false,
                    _ => return None,
                };
                // `TIMEOUT_MS * 2` is a quantity, but the `BPS` in `fee_bps / BPS` is a factor.
                let is_factor = operand
                    .last_name()
                    .and_then(unit_of)
                    .is_none_or(|(_, dimension, _)| found.is_some_and(|known| known.dimension == dimension));
                match (constant(scene, env, operand).filter(|_| is_factor), part(operand), found) {
                    (Some(value), ..) => multiplier *= if is_product { value } else { 1.0 / value },
                    (None, Some(next), None) if is_product => found = Some(next),
                    (None, Some(next), Some(known))
                        if is_product
                            && (next.dimension == Dimension::Ratio) != (known.dimension == Dimension::Ratio) =>
                    {
                        let (share, amount) =
                            if next.dimension == Dimension::Ratio { (next, known) } else { (known, next) };
                        found =
                            Some(Quantity { dimension: amount.dimension, scale: share.scale * amount.scale, ..share });
                    }
                    (None, None, _) if is_product && !hides_conversion(operand) => has_other_factor = true,
                    _ => return None,
                }
            }
            found.map(|found| Quantity {
                scale: found.scale / multiplier,
                has_other_factor: found.has_other_factor || has_other_factor,
                is_converted: found.is_converted || multiplier != 1.0,
                ..found
            })
        }
        _ => None,
    }
}

/// Whether an operand of no known value may itself be, or hold, a conversion factor.
fn hides_conversion(operand: &Expr) -> bool {
    let mut hides = false;
    visit::expressions(operand, &mut |part| {
        let name = part.last_name().unwrap_or_default();
        hides |= matches!(part.kind, ExprKind::Literal(Literal::Number(_)))
            || (!name.is_empty() && !name.contains(char::is_lowercase))
            || ["scale", "factor", "unit_"].iter().any(|word| name.contains(word));
    });
    hides
}
