//! Numbers, quantities and versions. Numbers stay decimal strings, so none is rounded or overflows.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::value::{SHORT_SHA, Unit};
use super::{Cursor, Value};

const MOST_GROUPED_DIGITS: usize = 30;

/// A value, and a second reading when the spelling allows one: `3.0` is a version or a number.
pub type Readings = (Value, Option<Value>);

/// A number in digits, with its scale and unit, or a version.
pub fn from_digits(cursor: &mut Cursor, sign: &str) -> Option<Readings> {
    if let Some(version) = cursor.attempt(|cursor| version(cursor, 3)) {
        return Some((version, None));
    }
    let mut whole = cursor.digits().to_owned();
    let ungrouped = whole.len();
    while let Some(group) =
        cursor.attempt(|cursor| thousands(cursor).filter(|_| ungrouped <= 3 && whole.len() < MOST_GROUPED_DIGITS))
    {
        whole.push_str(group);
    }
    let dotted = cursor.0.starts_with('.');
    let fraction = cursor.attempt(fraction).unwrap_or("");
    let scale = cursor.attempt(scale).unwrap_or(0);
    let unit = cursor.attempt(unit).unwrap_or(Unit::Unstated);
    cursor.attempt(|cursor| matches!(cursor.letters(), "st" | "nd" | "rd" | "th" | "x").then_some(()));
    if !cursor.at_boundary() {
        return None;
    }
    let number = Value::Number(decimal(sign, &whole, fraction, scale), unit);
    if scale > 0 || unit != Unit::Unstated || !sign.is_empty() || whole.len() > ungrouped {
        return Some((number, None));
    }
    Some(if dotted && !fraction.is_empty() {
        // Python 3.10 is not Python 3.1.
        let as_number = if fraction == "0" { number } else { plain(format_smolstr!("{whole}.{fraction}")) };
        (as_number, Some(Value::Version(format_smolstr!("{whole}.{fraction}"))))
    } else {
        (number, (SHORT_SHA..=40).contains(&whole.len()).then(|| Value::Sha(whole.into())))
    })
}

/// At least `fewest_parts` dotted numbers, or two with a suffix: `2.4.1`, `5.2rc1`, `1.0.0-beta.2`, `2.x`.
pub fn version(cursor: &mut Cursor, fewest_parts: usize) -> Option<Value> {
    let mut parts = vec![Some(cursor.digits()).filter(|digits| !digits.is_empty())?];
    while let Some(part) = cursor.attempt(|cursor| (cursor.eat(".") && cursor.at_digit()).then(|| cursor.digits())) {
        parts.push(part);
    }
    let mut suffix = String::new();
    while let Some(stage) = cursor.attempt(|cursor| stage(cursor, parts.len())) {
        suffix.push_str(&stage);
    }
    if parts.len() < fewest_parts && suffix.is_empty() {
        return None;
    }
    // A letter release, as in OpenSSL 1.1.1k.
    suffix.push_str(cursor.take_while(|c| c.is_ascii_alphanumeric() && parts.len() > 2));
    parts.resize(parts.len().max(2), "0");
    while parts.len() > 2 && parts.last() == Some(&"0") && suffix != ".x" {
        parts.pop();
    }
    cursor.at_boundary().then(|| Value::Version(format_smolstr!("{}{suffix}", parts.join("."))))
}

fn stage(cursor: &mut Cursor, parts: usize) -> Option<String> {
    let dotted = cursor.eat(".");
    let dashed = !dotted && cursor.eat("-");
    let (name, needs_number) = match cursor.letters() {
        "x" if dotted => return Some(".x".to_owned()),
        _ if parts < 2 => return None,
        name @ ("a" | "b") if !dashed => (name, true),
        "alpha" => ("a", false),
        "beta" => ("b", false),
        "rc" | "RC" => ("rc", false),
        name @ ("dev" | "post") => (name, false),
        _ => return None,
    };
    let number = cursor.attempt(|cursor| {
        cursor.eat(".");
        cursor.at_digit().then(|| cursor.digits())
    });
    (number.is_some() || !needs_number).then(|| format!("{name}{}", number.unwrap_or("")))
}

fn thousands<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    (cursor.eat(",") || cursor.eat("_")).then(|| cursor.digits()).filter(|group| group.len() == 3)
}

/// After a point, or after a comma that is not part of a list such as `1,2,3`.
fn fraction<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    if cursor.eat(".") {
        return cursor.at_digit().then(|| cursor.digits());
    }
    cursor.expect(",")?;
    let digits = cursor.digits();
    let mut rest = *cursor;
    let listed = (rest.eat(",") || rest.eat(".")) && rest.at_digit();
    (matches!(digits.len(), 1 | 2) && !listed).then_some(digits)
}

/// "twelve", "twenty-five", "two hundred and five", "three million". The cursor is past the first word.
pub fn from_words(cursor: &mut Cursor, first: u8) -> Value {
    let next = |cursor: &mut Cursor| {
        (cursor.eat("-") || cursor.spaces()).then_some(())?;
        number_named(cursor.letters())
    };
    let below_hundred = |cursor: &mut Cursor, tens: u8| {
        let ones = cursor.attempt(|cursor| next(cursor).filter(|ones| tens >= 20 && (1..10).contains(ones)));
        u32::from(tens + ones.unwrap_or(0))
    };
    let mut number = below_hundred(cursor, first);
    if cursor.attempt(|cursor| (cursor.spaces() && cursor.letters() == "hundred").then_some(())).is_some() {
        let rest = cursor.attempt(|cursor| {
            cursor.eat(" and");
            next(cursor).map(|tens| below_hundred(cursor, tens))
        });
        number = number * 100 + rest.unwrap_or(0);
    }
    let scale = cursor.attempt(scale).unwrap_or(0);
    Value::Number(decimal("", &number.to_string(), "", scale), cursor.attempt(unit).unwrap_or(Unit::Unstated))
}

pub fn number_named(lower: &str) -> Option<u8> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
        fifteen sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    static NAMED: LazyLock<FxHashMap<&str, u8>> =
        LazyLock::new(|| SMALL.split(' ').zip(0..).chain(TENS.split(' ').zip((20..100).step_by(10))).collect());
    NAMED.get(lower).copied()
}

/// The power of ten.
fn scale(cursor: &mut Cursor) -> Option<usize> {
    let marks = [("천", 3), ("千", 3), ("만", 4), ("万", 4), ("억", 8), ("億", 8), ("亿", 8)];
    if let Some((_, power)) = marks.into_iter().find(|(mark, _)| cursor.eat(mark)) {
        return Some(power);
    }
    match (cursor.spaces(), cursor.letters()) {
        (_, "thousand") | (false, "k" | "K") => Some(3),
        (_, "million") | (false, "M") => Some(6),
        (_, "billion" | "bn") => Some(9),
        (_, "trillion") => Some(12),
        _ => None,
    }
}

fn unit(cursor: &mut Cursor) -> Option<Unit> {
    const MARKS: &[(&str, &str)] = &[
        ("%", "%"),
        ("per cent", "%"),
        ("밀리초", "ms"),
        ("毫秒", "ms"),
        ("ミリ秒", "ms"),
        ("초", "s"),
        ("秒", "s"),
        ("분", "min"),
        ("分", "min"),
        ("시간", "h"),
        ("時間", "h"),
        ("小时", "h"),
    ];
    let apart = cursor.eat(" ") || cursor.eat("-") || cursor.eat("\n") || cursor.eat("\r\n");
    if let Some((_, unit)) = MARKS.iter().find(|(mark, _)| cursor.eat(mark)) {
        return Some(Unit::Named(unit));
    }
    let unit = match cursor.letters().to_lowercase().as_str() {
        "percent" => "%",
        "ns" | "nanosecond" | "nanoseconds" => "ns",
        "µs" | "μs" | "microsecond" | "microseconds" => "µs",
        "us" if !apart => "µs",
        "ms" | "msec" | "millisecond" | "milliseconds" => "ms",
        "s" | "sec" | "secs" | "second" | "seconds" => "s",
        "min" | "mins" | "minute" | "minutes" => "min",
        "h" | "hr" | "hrs" | "hour" | "hours" => "h",
        "day" | "days" => "day",
        "week" | "weeks" => "week",
        "month" | "months" => "month",
        "year" | "years" => "year",
        "bit" | "bits" => "bit",
        "byte" | "bytes" => "B",
        "kb" | "kib" | "kilobyte" | "kilobytes" => "kB",
        "mb" | "mib" | "megabyte" | "megabytes" => "MB",
        "gb" | "gib" | "gigabyte" | "gigabytes" => "GB",
        "tb" | "tib" | "terabyte" | "terabytes" => "TB",
        "mhz" => "MHz",
        "ghz" => "GHz",
        "px" | "pixel" | "pixels" => "px",
        "mm" => "mm",
        "cm" => "cm",
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => "km",
        "mile" | "miles" => "mile",
        "mg" | "milligram" | "milligrams" => "mg",
        "g" | "gram" | "grams" => "g",
        "kg" | "kilogram" | "kilograms" => "kg",
        _ => return None,
    };
    cursor.at_boundary().then_some(Unit::Named(unit))
}

pub fn plain(digits: impl Into<SmolStr>) -> Value {
    Value::Number(digits.into(), Unit::Unstated)
}

fn decimal(sign: &str, whole: &str, fraction: &str, scale: usize) -> SmolStr {
    let (moved, fraction) = fraction.split_at(scale.min(fraction.len()));
    let whole = format!("{whole}{moved:0<scale$}");
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    match fraction.trim_end_matches('0') {
        "" => format_smolstr!("{sign}{whole}"),
        fraction => format_smolstr!("{sign}{whole}.{fraction}"),
    }
}
