//! The unit of an expression, going by the names in it and the constants that scale them.

use super::scene::Scene;
use crate::project::Env;
use crate::python::{Expr, ExprKind, Literal, Op, visit};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dimension {
    Ratio,
    Time,
    Money,
    Size,
}

/// Each unit's name, the last words that stand for it, and how much one of it is.
pub const UNITS: [(&str, &str, Dimension, f64); 16] = [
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
const GIVE_SECONDS: [&str; 3] = ["time.time", "time.monotonic", "time.perf_counter"];
pub const MAX_STEPS: u32 = 6;

#[derive(Clone, Copy)]
pub struct Quantity<'s> {
    pub dimension: Dimension,
    /// How much one of it is.
    pub scale: f64,
    /// The name that the unit comes from, and that unit.
    pub source: &'s Expr,
    pub unit: &'static str,
    /// Whether it is multiplied by something of no known unit.
    pub has_other_factor: bool,
    pub is_converted: bool,
}

pub fn unit_of(name: &str) -> Option<(&'static str, Dimension, f64)> {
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

pub fn constant<'s>(scene: &Scene<'_, 's>, env: &Env<'s>, expr: &'s Expr) -> Option<f64> {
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

pub fn quantity<'s>(scene: &Scene<'_, 's>, env: &Env<'s>, expr: &'s Expr, steps: u32) -> Option<Quantity<'s>> {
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
            "min" | "max" => {
                let mut known = args.iter().filter_map(|arg| part(&arg.value));
                known.next().filter(|first| known.all(|other| other.scale == first.scale))
            }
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
